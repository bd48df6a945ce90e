// Pictures through Vulkan or SDL's GPU API, with no window: what a fleck_gl_canvas is to OpenGL.
#ifndef OFFSCREEN_OFFSCREEN_H
#define OFFSCREEN_OFFSCREEN_H

#include "core/base/support.h"
#include "fleck/render.h"

typedef struct offscreen_frame {
    int width, height; // of the picture
    fleck_look look;
    fleck_color background; // premultiplied, in the look's colour space
    bool reversed_depth;
} offscreen_frame;

typedef struct offscreen offscreen;

struct offscreen {
    // Clears the scene. A frame that was begun and not read is dropped.
    bool (*begin)(offscreen *self, const offscreen_frame *frame, fleck_error *error);
    bool (*draw)(offscreen *self, const fleck_draw_list *list, const fleck_draw_options *options,
                 fleck_error *error);
    // Ends the frame, waits for it, and gives RGBA with the top row first.
    bool (*read)(offscreen *self, uint8_t *pixels, fleck_error *error);
    void (*measure)(const offscreen *self, fleck_render_stats *stats);
    void (*close)(offscreen *self);
    const char *device;
};

// `compile` may be NULL. It is for the game's shaders.
typedef offscreen *offscreen_open_function(fleck_shader_compiler *compile, fleck_error *error);

offscreen_open_function offscreen_open_vulkan;
offscreen_open_function offscreen_open_sdl;

static inline int offscreen_supersample(const offscreen_frame *frame)
{
    return FLECK_CLAMP(frame->look.supersample, 1, 8);
}

// `limit` is the longest side of the device's images.
static inline bool offscreen_check_size(const offscreen_frame *frame, int limit, fleck_error *error)
{
    const int samples = offscreen_supersample(frame);
    if (FLECK_MIN(frame->width, frame->height) >= 1 &&
        FLECK_MAX(frame->width, frame->height) <= limit / samples)
        return true;
    return fleck_fail(
        error, FLECK_ERROR_ARGUMENT, NULL, NULL,
        "a picture of %dx%d with %d samples a side is past this device's limit of %d pixels",
        frame->width, frame->height, samples, limit);
}

#endif
