// The four kinds of 3D world, written out from their definitions: X is to the right, and an
// effect's +Z is toward one who faces it.
#ifndef TESTS_AXES_H
#define TESTS_AXES_H

#include "fleck/fleck.h"

typedef struct game_axes {
    bool z_up, left_handed;
    fleck_vec3 up, front;
} game_axes;

static const game_axes ALL_AXES[] = {{false, false, {0, 1, 0}, {0, 0, 1}},
                                     {false, true, {0, 1, 0}, {0, 0, -1}},
                                     {true, false, {0, 0, 1}, {0, -1, 0}},
                                     {true, true, {0, 0, 1}, {0, 1, 0}}};
enum { AXES_COUNT = sizeof ALL_AXES / sizeof *ALL_AXES };

static inline fleck_world_definition world_with(const game_axes *axes)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.z_up = axes->z_up;
    definition.left_handed = axes->left_handed;
    return definition;
}

static inline fleck_vec3 vector_in(const game_axes *axes, float right, float up, float front)
{
    return fleck_xyz(right, up * axes->up.y + front * axes->front.y,
                     up * axes->up.z + front * axes->front.z);
}

static inline fleck_vec3 sizes_in(const game_axes *axes, fleck_vec3 sizes)
{
    return axes->z_up ? fleck_xyz(sizes.x, sizes.z, sizes.y) : sizes;
}

// In a mirror, the same turn is about the opposite axis.
static inline fleck_transform transform_in(const game_axes *axes, fleck_transform from)
{
    const float hand = axes->left_handed ? -1.F : 1.F;
    const fleck_quat turn = from.rotation;
    const fleck_vec3 axis = vector_in(axes, hand * turn.x, hand * turn.y, hand * turn.z);
    return (fleck_transform){vector_in(axes, from.position.x, from.position.y, from.position.z),
                             {axis.x, axis.y, axis.z, turn.w},
                             sizes_in(axes, from.scale)};
}

#endif
