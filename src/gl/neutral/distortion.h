// How much of the picture a batch that distorts can read.
#ifndef FLECK_GL_DISTORTION_H
#define FLECK_GL_DISTORTION_H

#include "fleck/draw.h"

// In normalized device x and y, which run from -1 to 1 over the viewport.
typedef struct ndc_rect {
    float min[2], max[2];
} ndc_rect;

#define WHOLE_VIEWPORT ((ndc_rect){{-1, -1}, {1, 1}})

// Haze that is sorted among flames makes many small batches, so each copies only its own part.
ndc_rect fleck_distortion_bounds(const fleck_draw_list *list, const fleck_batch *batch);

#endif
