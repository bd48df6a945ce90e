// The mesh that the game has given an instance, in the effect's axes. It is one block of memory.
#ifndef FLECK_GAME_MESH_H
#define FLECK_GAME_MESH_H

#include "core/effect/effect.h"

#define FLECK_MAX_POSE_VERTICES (1U << 24)
#define FLECK_MAX_POSE_INDICES (3U << 22)

// The floats of a vertex: where it is going, where it set out from, and its normal or zeros.
enum { FLECK_POSE_TO = 0, FLECK_POSE_FROM = 3, FLECK_POSE_NORMAL = 6, FLECK_POSE_FLOATS = 9 };

typedef struct fleck_game_mesh {
    uint32_t vertex_count, index_count;
    float progress; // the fraction of the way that its vertices have gone, between ticks
    float *vertices;
    uint32_t *indices;

    // These follow from the rest.
    float reach; // of its furthest vertex
    // The fraction of all area before each triangle, and of all length before each edge; 2 past the
    // last. Each has room for a power of two, and is filled only if an emitter samples it.
    float *face_starts, *edge_starts;
    int face_room, edge_room;
    size_t bytes;
} fleck_game_mesh;

static inline bool takes_game_mesh(const fleck_emitter *emitter)
{
    return emitter->plan.mesh_parts && !emitter->plan.is_child;
}

#endif
