#include "environment.h"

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
