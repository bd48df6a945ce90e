// Expands a draw list to plain triangles.
#ifndef FLECK_TRIANGLES_H
#define FLECK_TRIANGLES_H

#include "core/base/support.h"
#include "fleck/draw.h"

typedef struct fleck_expansion {
    fleck_buffer vertices, indices, runs;
    fleck_triangles triangles;
} fleck_expansion;

// False if memory runs out.
bool fleck_expand(fleck_expansion *expansion, const fleck_allocator *allocator,
                  const fleck_draw_list *list);

#endif
