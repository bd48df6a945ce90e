// Draws a world to a canvas: what the player, the editor and the baker all do for a frame.
#ifndef COMMON_PAINTER_H
#define COMMON_PAINTER_H

#include "fleck/gl.h"

typedef struct painter {
    fleck_gl *renderer;
    fleck_gl_canvas *canvas;
    fleck_view *view;
    fleck_view_definition view_definition;
    const fleck_draw_list *backdrop; // drawn first, unless it is NULL
} painter;

// In the current GL context. Closing is harmless after a failure, and for all zeros.
bool painter_open(painter *artist, fleck_gl_loader *loader, fleck_error *error);
void painter_close(painter *artist);

// The picture has the camera's size; fleck_gl_canvas_end, _show and _read then give it.
bool painter_paint(painter *artist, const fleck_world *world, const fleck_camera *camera,
                   const fleck_gl_look *look, fleck_transparency transparency, fleck_error *error);

#endif
