// What a game needs to place effects in a world of its own axes.
#include "validate.h"

fleck_vec3 fleck_world_upright(const fleck_world *world, fleck_vec3 vector)
{
    return upright_vector(&world->environment, vector);
}

fleck_transform fleck_on_surface(const fleck_world *world, fleck_vec3 position, fleck_vec3 normal)
{
    const fleck_affine *axes = &world->environment.axes;
    fleck_transform transform = fleck_at(position.x, position.y, position.z);

    // In doubles, the square of any float is finite, and is zero only if it is.
    const fleck_vec3 across = vec3_cross(axes->y, normal);
    const double along = vec3_dot(axes->y, normal);
    const double sideways = sqrt((double)across.x * across.x + (double)across.y * across.y +
                                 (double)across.z * across.z);
    const double length = sqrt(sideways * sideways + along * along);
    if (!(length > 0 && length < INFINITY))
        return transform;

    // No turn to straight down is the shortest. This one keeps a flat effect in its plane.
    if (sideways == 0 && along < 0) {
        transform.rotation = (fleck_quat){axes->z.x, axes->z.y, axes->z.z, 0};
        return transform;
    }

    // The quaternion is (up × normal, length + along), made of unit length. Toward down that sum
    // would cancel.
    const double real = along >= 0 ? length + along : sideways * sideways / (length - along);
    const double size = sqrt(sideways * sideways + real * real);
    transform.rotation = (fleck_quat){(float)(across.x / size), (float)(across.y / size),
                                      (float)(across.z / size), (float)(real / size)};
    return transform;
}
