// What a frame of the preview would cost a game, counted as `fleck profile` does.
#ifndef EDITOR_COST_H
#define EDITOR_COST_H

#include "preview.h"

// Start from {0}.
typedef struct cost {
    double step_seconds, list_seconds;
    double overdraw; // the pixels that are drawn over those of the picture; NaN if not counted
    int draw_calls;
    size_t particles, bytes;
    fleck_view *view;
} cost;

void cost_measure(cost *frame, const preview *play, const fleck_camera *camera);
void cost_release(cost *frame);

#endif
