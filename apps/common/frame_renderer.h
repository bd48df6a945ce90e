// Draws a world to a canvas: what playing, editing and baking all do for a frame.
#ifndef COMMON_FRAME_RENDERER_H
#define COMMON_FRAME_RENDERER_H

#include "fleck/gl.h"
#include "renderers.h"

enum { MAX_BACKDROPS = 4 };

// What `lit` materials get, as in fleck_gl_options.
typedef struct sunlight {
    fleck_vec3 toward_sun, sun_color, ambient_color;
} sunlight;

typedef struct frame_renderer {
    renderer_kind kind;
    fleck_gl_loader *loader;
    fleck_gl *gl;
    fleck_gl_canvas *canvas;
    offscreen *other; // not NULL: another API, in place of those two
    fleck_view *view;
    fleck_view_definition view_definition;
    // With OpenGL alone: backdrops that are not NULL are drawn first, under the world's lights.
    const fleck_draw_list *backdrops[MAX_BACKDROPS];
    const sunlight *sun; // or NULL for the renderer's own
} frame_renderer;

// In the current GL context. Closing is harmless after a failure, and for all zeros.
bool frame_renderer_open(frame_renderer *renderer, fleck_gl_loader *loader, fleck_error *error);
bool frame_renderer_open_offscreen(frame_renderer *renderer, renderer_kind kind,
                                   fleck_error *error);
void frame_renderer_close(frame_renderer *renderer);

// The picture has the camera's size. With OpenGL, fleck_gl_canvas_end and _show then give it.
bool frame_renderer_draw(frame_renderer *renderer, const fleck_world *world,
                         const fleck_camera *camera, const fleck_gl_look *look,
                         fleck_transparency transparency, fleck_error *error);
// Gives the picture that was just drawn, once, with the top row first.
bool frame_renderer_read(frame_renderer *renderer, uint8_t *pixels, fleck_error *error);

// Returns the device's name, and gives the calls of the last draw.
const char *frame_renderer_measure(const frame_renderer *renderer, int *draw_calls);

#endif
