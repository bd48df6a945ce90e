// A height field as a world keeps it, and segments traced against it.
#ifndef FLECK_HEIGHT_GRID_H
#define FLECK_HEIGHT_GRID_H

#include "core/base/maths.h"

typedef struct fleck_height_grid {
    float *heights; // NULL if the slot is empty
    int columns, rows;
    fleck_vec3 origin;
    // An offset from the origin, dotted with these, gives a column, a row and a height.
    fleck_vec3 to_column, to_row, to_height;
    float heights_per_unit, highest;
    bool one_sided;
    uint32_t surface;
} fleck_height_grid;

typedef struct fleck_grid_hit {
    float fraction;
    float depth; // along the normal, if it began inside
    fleck_vec3 normal;
} fleck_grid_hit;

// Where the lowest point of a ball first meets the grid, in world space. One that begins less than
// `slack` under a one-sided grid counts as lying on it.
FLECK_API bool fleck_height_grid_trace(const fleck_height_grid *grid, fleck_vec3 from,
                                       fleck_vec3 to, float radius, float slack,
                                       fleck_grid_hit *hit);

#endif
