#include "import/common/transform.h"

#include <math.h>
#include <string.h>

fleck_scene_transform fleck_scene_transform_scaling(double x, double y, double z)
{
    return (fleck_scene_transform){{{x, 0, 0}, {0, y, 0}, {0, 0, z}}, {0}};
}

fleck_scene_transform fleck_scene_transform_rotation(int axis, double angle_degrees)
{
    fleck_scene_transform rotation = fleck_scene_transform_scaling(1, 1, 1);
    int first = (axis + 1) % 3;
    int second = (axis + 2) % 3;
    // Quarter turns are exact, or an axis that is scaled to nothing would keep a false direction.
    double rest = fabs(remainder(angle_degrees, 180));
    rotation.axes[first][first] = rotation.axes[second][second] =
        rest == 90 ? 0 : cos(angle_degrees / FLECK_DEGREES);
    rotation.axes[first][second] = rest == 0 ? 0 : sin(angle_degrees / FLECK_DEGREES);
    rotation.axes[second][first] = -rotation.axes[first][second];
    return rotation;
}

fleck_scene_transform fleck_scene_transform_from_up(const double direction[3])
{
    double tilt = atan2(hypot(direction[0], direction[2]), direction[1]) * FLECK_DEGREES;
    fleck_scene_transform down = fleck_scene_transform_rotation(0, tilt);
    fleck_scene_transform around =
        fleck_scene_transform_rotation(1, atan2(direction[0], direction[2]) * FLECK_DEGREES);
    return fleck_scene_transform_multiply(&around, &down);
}

void fleck_scene_transform_apply(const fleck_scene_transform *transform, double vector[3])
{
    double result[3] = {0};
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 3; i++)
            result[i] += transform->axes[axis][i] * vector[axis];
    memcpy(vector, result, sizeof result);
}

fleck_scene_transform fleck_scene_transform_multiply(const fleck_scene_transform *outer,
                                                     const fleck_scene_transform *inner)
{
    fleck_scene_transform product = *inner;
    fleck_scene_transform_apply(outer, product.origin);
    for (int i = 0; i < 3; i++) {
        fleck_scene_transform_apply(outer, product.axes[i]);
        product.origin[i] += outer->origin[i];
    }
    return product;
}

fleck_scene_transform fleck_scene_transform_mirrored(const fleck_scene_transform *transform,
                                                     int axis)
{
    fleck_scene_transform mirror = fleck_scene_transform_scaling(1, 1, 1);
    mirror.axes[axis][axis] = -1;
    fleck_scene_transform inner = fleck_scene_transform_multiply(transform, &mirror);
    return fleck_scene_transform_multiply(&mirror, &inner);
}

double fleck_length(const double vector[3])
{
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

double fleck_scene_transform_scale_of(const fleck_scene_transform *transform, int axis)
{
    return fleck_length(transform->axes[axis]);
}

static void cross(const double a[3], const double b[3], double result[3])
{
    for (int i = 0; i < 3; i++)
        result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

fleck_scene_transform fleck_scene_transform_without_scale(const fleck_scene_transform *transform)
{
    fleck_scene_transform rotation = fleck_scene_transform_scaling(1, 1, 1);
    for (int axis = 0; axis < 3; axis++) {
        double length = fleck_scene_transform_scale_of(transform, axis);
        for (int i = 0; length > 0 && i < 3; i++)
            rotation.axes[axis][i] = transform->axes[axis][i] / length;
    }
    // An axis that has been flattened to nothing follows from the other two.
    for (int axis = 0; axis < 3; axis++)
        if (fleck_scene_transform_scale_of(transform, axis) == 0)
            cross(rotation.axes[(axis + 1) % 3], rotation.axes[(axis + 2) % 3],
                  rotation.axes[axis]);
    return rotation;
}

bool fleck_scene_transform_is_mirrored(const fleck_scene_transform *rotation)
{
    double z[3];
    cross(rotation->axes[0], rotation->axes[1], z);
    return z[0] * rotation->axes[2][0] + z[1] * rotation->axes[2][1] + z[2] * rotation->axes[2][2] <
           0;
}

// A mirror image counts as a rotation of what has been mirrored in X.
void fleck_scene_transform_euler_angles(const fleck_scene_transform *transform, double degrees[3])
{
    fleck_scene_transform rotation = fleck_scene_transform_without_scale(transform);
    double sign = fleck_scene_transform_is_mirrored(&rotation) ? -1 : 1;
    const double x[3] = {sign * rotation.axes[0][0], sign * rotation.axes[0][1],
                         sign * rotation.axes[0][2]};
    const double *y = rotation.axes[1];
    double level = hypot(x[0], x[1]);
    bool locked = level < 1e-5; // X points along Z, and only the sum of the other two angles shows
    degrees[0] = locked ? 0 : atan2(y[2], rotation.axes[2][2]);
    degrees[1] = atan2(-x[2], level);
    degrees[2] = locked ? atan2(-y[0], y[1]) : atan2(x[1], x[0]);
    for (int i = 0; i < 3; i++)
        degrees[i] = round(degrees[i] * FLECK_DEGREES * 1e3) / 1e3;
}

void fleck_put_transform(fleck_node *shape, const fleck_scene_transform *transform)
{
    double degrees[3];
    double scale[3];
    fleck_scene_transform_euler_angles(transform, degrees);
    for (int i = 0; i < 3; i++)
        scale[i] = fleck_number_round(fleck_scene_transform_scale_of(transform, i), 5);
    fleck_scene_transform rotation = fleck_scene_transform_without_scale(transform);
    scale[0] *= fleck_scene_transform_is_mirrored(&rotation) ? -1 : 1;
    fleck_node_set_numbers(shape, "position", transform->origin, 3);
    fleck_node_set_numbers(shape, "rotation", degrees, 3);
    if (scale[0] == scale[1] && scale[0] == scale[2])
        fleck_node_set_number(shape, "scale", scale[0]);
    else
        fleck_node_set_numbers(shape, "scale", scale, 3);
}
