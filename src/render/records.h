// The loops that touch every record. fleck_copy_to_device is the other.
#ifndef FLECK_RENDER_RECORDS_H
#define FLECK_RENDER_RECORDS_H

#include "fleck/frame_plan.h"

typedef struct depth_span {
    float nearest, farthest;
} depth_span;

// Widens a span to hold a batch's records, each as a ball. A segment counts as a point.
void fleck_span_batch(depth_span *span, const fleck_draw_list *list, const fleck_batch *batch);

#endif
