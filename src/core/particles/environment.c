#include "environment.h"

void fleck_set_axes(fleck_environment *environment, const fleck_world_definition *definition)
{
    const float y = definition->y_down ? -1.F : 1.F;
    const float z = definition->z_up != definition->left_handed ? -1.F : 1.F;

    environment->y_sign = y;
    environment->z_sign = z;
    environment->z_up = definition->z_up;
    environment->left_handed = definition->left_handed;
    environment->axes = (fleck_affine){{1, 0, 0},
                                       upright_sizes(environment, fleck_xyz(0, y, 0)),
                                       upright_sizes(environment, fleck_xyz(0, 0, z)),
                                       {0, 0, 0}};
}

fleck_collider fleck_collider_mix(const fleck_collider *from, const fleck_collider *to,
                                  float fraction)
{
    if (fraction >= 1)
        return *to;
    const fleck_transform first = {from->position, from->rotation, from->full_size},
                          last = {to->position, to->rotation, to->full_size},
                          between = fleck_transform_mix(&first, &last, fraction);
    fleck_collider mixed = *to;
    mixed.position = between.position;
    mixed.rotation = between.rotation;
    mixed.full_size = between.scale;
    mixed.normal = vec3_mix(from->normal, to->normal, fraction);
    mixed.radius = from->radius + (to->radius - from->radius) * fraction;
    return mixed;
}
