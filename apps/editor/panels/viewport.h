// The camera, the tool and the switches of the viewport.
#ifndef EDITOR_VIEWPORT_H
#define EDITOR_VIEWPORT_H

#include "model.h"
#include "widgets.h"

struct View {
    orbit camera = orbit_defaults(3);
    int tool = TOOL_MOVE;
    bool grid = true, outlines = true, bounds = false, bloom = true, overdraw = false;
    bool wants_framing = true;
    float background[3] = {0.07F, 0.075F, 0.09F};
    int handle = -1; // that is being dragged
    double handle_start = 0;
    ImVec2 handle_direction; // the pixels that one unit of its value spans
    unsigned texture = 0;
    uint64_t drawn_hash = 0; // a hash of all that the texture shows
};

constexpr int TOOL_DRAG = TOOL_SIZE + 1;

#endif
