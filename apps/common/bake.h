// Turns effects into frames: a sheet, a numbered sequence, a GIF or a WebP.
#ifndef COMMON_BAKE_H
#define COMMON_BAKE_H

#include "crop.h"
#include "frame_renderer.h"
#include "orbit.h"
#include "output.h"
#include "simulation.h"

#define BAKE_MAX_FRAMES 100000
#define BAKE_DEFAULT_TRIM 0.1

typedef enum bake_kind { BAKE_UNKNOWN, BAKE_SHEET, BAKE_SEQUENCE, BAKE_GIF, BAKE_WEBP } bake_kind;

// Told the fraction that is done, between frames. Returning false cancels the bake.
typedef bool bake_progress_function(void *user, double fraction);

// Given each frame in turn. Returning false fails the bake.
typedef bool bake_frame_function(void *user, int index, bitmap *frame, fleck_error *error);

typedef struct bake_job {
    simulation_plan plan; // its fps is that of the frames; the bake makes its own `compute`
    const char *output;
    const fleck_inputs *inputs; // files that the bake may not replace; or NULL
    double start;
    int frames;  // 0: to the end of a one-shot, or 2 seconds
    int columns; // of a sheet; 0 for a square one
    bool loop;
    int shard, shard_count; // of a sequence: makes the frames where i mod shard_count = shard - 1
    int quality;            // of a WebP; 100 is lossless
    int width, height;      // of a frame
    orbit camera;
    bool fit_camera; // moves it, along its own direction, to hold every frame
    float trim;      // when fitting, as in crop_to_coverage
    bool fit_shape;  // when fitting, the width or the height shrinks to that of the effect
    crop window;     // the part of the camera's picture that a frame shows
    bool feather;    // transparent frames fade toward their edges
    fleck_gl_look look;
    fleck_transparency transparency;
    bake_progress_function *progress;
    void *progress_user;
    fleck_world_stats *stats; // if not NULL, gets those of the last frame
} bake_job;

// 256 pixels square, transparent, and framed to fit.
bake_job bake_defaults(const simulation_plan *plan, const char *output);
bake_kind bake_kind_of(const char *output);

// The most frames a second that browsers play from such a file, or 0 for no limit. A faster bake
// plays at this rate, and so is slow.
int bake_max_fps(bake_kind kind);

// Refuses an output that cannot be written, or would replace an input or another tool's atlas.
bool bake_check_output(const bake_job *job, fleck_error *error);

// Settles `frames` and `columns`, and refuses a job that cannot be done. It needs no GL.
bool bake_prepare(bake_job *job, fleck_error *error);

// Settles `frames` and `columns` alone.
void bake_count_frames(bake_job *job);
// If the job has `fit_camera`, settles the camera and turns that off. The frames must be counted.
bool bake_fit(bake_job *job, frame_renderer *renderer, fleck_error *error);
fleck_camera bake_camera(const bake_job *job);

// Draws the frames of a job that is counted and fitted, and writes nothing.
bool bake_frames(const bake_job *job, frame_renderer *renderer, bake_frame_function *take,
                 void *user, fleck_error *error);

// Does all of the above. Every file is written whole or not at all. A cancelled bake fails with the
// status FLECK_OK.
bool bake_run(const bake_job *job, frame_renderer *renderer, fleck_error *error);

#endif
