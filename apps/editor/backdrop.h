// Lines on the screen as a draw list, so that they can be drawn to the canvas before the particles.
#ifndef EDITOR_BACKDROP_H
#define EDITOR_BACKDROP_H

#include "fleck/draw.h"

#ifdef __cplusplus
extern "C" {
#endif

// A thin, smooth line between two pixels, counted from the top left.
fleck_record backdrop_line(const float ends[2][2], fleck_color color);

// The list points into `lines`.
fleck_draw_list backdrop_list(const fleck_record *lines, size_t count, fleck_batch *batch,
                              const fleck_camera *camera, fleck_color_space space);

#ifdef __cplusplus
}
#endif
#endif
