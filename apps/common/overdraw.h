// How often the pixels of a picture are drawn, worked out from triangles with no renderer.
#ifndef COMMON_OVERDRAW_H
#define COMMON_OVERDRAW_H

#include "fleck/draw.h"

// The pixels that a view's last list draws, over those of the picture; NaN if it is too large.
double measure_overdraw(fleck_view *view, const fleck_draw_list *list);

#endif
