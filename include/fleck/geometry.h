// The game's own geometry: a mesh to emit from, particles to emit, and height fields to collide
// with. Each call copies what it is given. docs/geometry.md has examples.
#ifndef FLECK_GEOMETRY_H
#define FLECK_GEOMETRY_H

#include "fleck/instance.h"

#define FLECK_MAX_HEIGHT_FIELDS 16

#ifdef __cplusplus
extern "C" {
#endif

// A mesh as it stands in this frame, in the space of the instance's transform.
typedef struct fleck_mesh_pose {
    size_t size;
    const fleck_vec3 *positions;
    const fleck_vec3 *normals; // or NULL: those of the faces, (b - a) × (c - a)
    size_t stride;             // bytes from one vertex to the next, in both; 0 if they are packed
    const void *indices;       // three for each triangle; or NULL: the vertices in their order
    uint32_t vertex_count, index_count;
    bool short_indices; // they are uint16_t, and not uint32_t
    bool teleport;      // it has jumped to this pose, so no velocity is inherited
} fleck_mesh_pose;

FLECK_INLINE_API fleck_mesh_pose fleck_mesh_pose_defaults(void)
{
    fleck_mesh_pose pose = {sizeof pose, NULL, NULL, 0, NULL, 0, 0, false, false};
    return pose;
}

// Takes the place of the `file` of the instance's `mesh` shapes, but for those of sub-emitters;
// NULL gives them their own back. If it has as many vertices and indices as the last, it travels to
// this pose during the next step, and `inherit_velocity` takes the velocity of its surface. False,
// with nothing changed, for a number that is not finite or an index that is out of range.
FLECK_API bool fleck_instance_set_mesh(fleck_world *world, fleck_instance instance,
                                       const fleck_mesh_pose *pose, fleck_error *error);

// The start values of many particles, as in a fleck_birth. Where an array is NULL, the emitter's
// own value stands.
typedef struct fleck_birth_arrays {
    size_t size;
    const fleck_vec3 *positions, *velocities;
    const float *lifetimes, *widths;
    const fleck_color *colors;
    size_t stride; // bytes from one particle to the next, in each array; 0 if they are packed
} fleck_birth_arrays;

FLECK_INLINE_API fleck_birth_arrays fleck_birth_arrays_defaults(void)
{
    fleck_birth_arrays arrays = {sizeof arrays, NULL, NULL, NULL, NULL, NULL, 0};
    return arrays;
}

// Emits `count` particles now, and returns how many found room. If any number is not finite it
// emits none, and returns 0.
FLECK_API int fleck_instance_emit_many(fleck_world *world, fleck_instance instance, int emitter,
                                       int count, const fleck_birth_arrays *births);

// A grid of heights. The sample in column c of row r stands at
//     position + c × column_step + r × row_step + heights[r × columns + c] × up
// and each cell is two triangles, which meet on the diagonal from (c, r) to (c + 1, r + 1).
typedef struct fleck_height_field {
    size_t size;
    const float *heights;
    int columns, rows; // a single row is a profile, which is the same at any depth
    fleck_vec3 position;
    // Each that is all zeros is an effect's own axis, a unit long: +X, +Z and +Y.
    fleck_vec3 column_step, row_step, up;
    bool one_sided;   // a roof, which stops only what comes from above; else all below is solid
    uint32_t surface; // handed back in events
} fleck_height_field;

FLECK_INLINE_API fleck_height_field fleck_height_field_defaults(void)
{
    fleck_height_field field = {sizeof field, NULL,      0,         0,     {0, 0, 0},
                                {0, 0, 0},    {0, 0, 0}, {0, 0, 0}, false, 0};
    return field;
}

// Fills a slot below FLECK_MAX_HEIGHT_FIELDS, or with NULL empties it. It stops every emitter that
// has a `collide` module of shape `scene`. It is part of the level: no snapshot holds it.
// False, with nothing changed, for a bad slot or value.
FLECK_API bool fleck_world_set_height_field(fleck_world *world, int slot,
                                            const fleck_height_field *field, fleck_error *error);

#ifdef __cplusplus
}
#endif
#endif
