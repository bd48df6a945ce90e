// Finds the part of a picture that frames cover, and has a camera show just that.
#ifndef COMMON_CROP_H
#define COMMON_CROP_H

#include "bitmap.h"
#include "fleck/draw.h"

// In fractions of a picture, from its top left.
typedef struct crop {
    float left, top, right, bottom;
} crop;

#define CROP_WHOLE ((crop){0, 0, 1, 1})

// Gives each pixel of `coverage` the higher of its alpha and the frame's.
void coverage_add(bitmap *coverage, const bitmap *frame);

// The box round all that is covered, with a margin. Haze and stray specks are left out where they
// cover less than `trim` of what the densest part does; `trimmed` says whether any was. False if
// nothing is covered.
bool crop_to_coverage(const bitmap *coverage, float trim, crop *box, bool *trimmed);

// Grows the box about its middle until it is `aspect` times as wide as it is high.
crop crop_to_aspect(crop box, float aspect);
// Narrows the camera's projection to the box.
void crop_camera(crop box, fleck_camera *camera);

// Fades a frame out toward its edges, so that what was trimmed ends in no hard line.
void feather_edges(bitmap *frame);

#endif
