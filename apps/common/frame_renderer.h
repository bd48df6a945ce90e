// Draws a world to a canvas: what playing, editing and baking all do for a frame.
#ifndef COMMON_FRAME_RENDERER_H
#define COMMON_FRAME_RENDERER_H

#include "fleck/gl.h"

typedef struct frame_renderer {
    fleck_gl *gl;
    fleck_gl_canvas *canvas;
    fleck_view *view;
    fleck_view_definition view_definition;
    const fleck_draw_list *backdrop; // drawn first, unless it is NULL
} frame_renderer;

// In the current GL context. Closing is harmless after a failure, and for all zeros.
bool frame_renderer_open(frame_renderer *renderer, fleck_gl_loader *loader, fleck_error *error);
void frame_renderer_close(frame_renderer *renderer);

// The picture has the camera's size; fleck_gl_canvas_end, _show and _read then give it.
bool frame_renderer_draw(frame_renderer *renderer, const fleck_world *world,
                         const fleck_camera *camera, const fleck_gl_look *look,
                         fleck_transparency transparency, fleck_error *error);

#endif
