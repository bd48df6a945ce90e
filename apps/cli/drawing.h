// The flags that say how a picture looks, and drawing with no window.
#ifndef CLI_DRAWING_H
#define CLI_DRAWING_H

#include "common/bake.h"
#include "options.h"

typedef struct drawing_options {
    int size[2];
    const char *background;
    int transparency, supersample;
    fleck_vec3 eye, target;
    double fov, ortho, bloom, exposure;
    bool tone_map, overdraw;
} drawing_options;

extern const option drawing_option_table[];

// Lays the flags over a job's defaults, and returns an exit status.
int apply_drawing_options(const drawing_options *options, bake_job *job);

typedef bool headless_function(frame_renderer *renderer, void *user, fleck_error *error);

// Runs `work` with a renderer that has no window, and returns an exit status.
int with_headless_renderer(renderer_kind kind, headless_function *work, void *user);

// Writes the frame that was last drawn.
bool save_frame(frame_renderer *renderer, const fleck_camera *camera, const fleck_inputs *inputs,
                const char *path, fleck_error *error);

#endif
