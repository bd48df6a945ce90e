// An instance's share in the game's mesh: its memory, its weights and its travel.
#ifndef FLECK_WORLD_GAME_MESH_H
#define FLECK_WORLD_GAME_MESH_H

#include "world.h"

static inline bool mesh_counts_are_valid(uint32_t vertices, uint32_t indices)
{
    return vertices && vertices <= FLECK_MAX_POSE_VERTICES && indices && indices % 3 == 0 &&
           indices <= FLECK_MAX_POSE_INDICES;
}

// Whether a mesh, which may be NULL, has these counts; none has those of 0.
static inline bool mesh_has_counts(const fleck_game_mesh *mesh, uint32_t vertices, uint32_t indices)
{
    return mesh ? mesh->vertex_count == vertices && mesh->index_count == indices : !vertices;
}

// Its vertices and indices are yet to be written. NULL if memory runs out.
fleck_game_mesh *fleck_create_game_mesh(fleck_world *world, uint32_t vertices, uint32_t indices);
void fleck_drop_game_mesh(fleck_world *world, fleck_instance_state *instance);
// Works out what follows from the vertices, if it has a mesh. Call when they or its effect change.
void fleck_weigh_game_mesh(fleck_instance_state *instance);
// How far the mesh adds to the reach of its births, in the instance's units.
float fleck_game_mesh_reach(const fleck_instance_state *instance);

#endif
