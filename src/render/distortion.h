// How much of the picture a batch that distorts can read.
#ifndef FLECK_RENDER_DISTORTION_H
#define FLECK_RENDER_DISTORTION_H

#include "fleck/frame_plan.h"

// Haze that is sorted among flames makes many small batches, so each copies only its own part.
// Gives x, y, width and height in the target.
void fleck_distortion_bounds(const fleck_draw_list *list, const fleck_batch *batch,
                             const fleck_plan_target *target, int rect[4]);

#endif
