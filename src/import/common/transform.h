// Affine transforms of scene trees, and a shape's position, rotation and scale from one.
#ifndef FLECK_IMPORT_TRANSFORM_H
#define FLECK_IMPORT_TRANSFORM_H

#include "import/common/importer.h"

typedef struct fleck_scene_transform {
    double axes[3][3]; // where X, Y and Z go
    double origin[3];
} fleck_scene_transform;

fleck_scene_transform fleck_scene_transform_scaling(double x, double y, double z);
fleck_scene_transform fleck_scene_transform_rotation(int axis, double angle_degrees);
// A rotation that takes +Y to `direction`.
fleck_scene_transform fleck_scene_transform_from_up(const double direction[3]);

// `inner` first, then `outer`.
fleck_scene_transform fleck_scene_transform_multiply(const fleck_scene_transform *outer,
                                                     const fleck_scene_transform *inner);
// The same transform in a space where one axis runs the other way.
fleck_scene_transform fleck_scene_transform_mirrored(const fleck_scene_transform *transform,
                                                     int axis);
// Without its scale and origin; a mirroring stays.
fleck_scene_transform fleck_scene_transform_without_scale(const fleck_scene_transform *transform);

void fleck_scene_transform_apply(const fleck_scene_transform *transform,
                                 double vector[3]); // not its origin
double fleck_scene_transform_scale_of(const fleck_scene_transform *transform, int axis);
bool fleck_scene_transform_is_mirrored(const fleck_scene_transform *rotation);
double fleck_length(const double vector[3]);

// Euler angles about the fixed axes: X, then Y, then Z.
void fleck_scene_transform_euler_angles(const fleck_scene_transform *transform, double degrees[3]);

void fleck_put_transform(fleck_node *shape, const fleck_scene_transform *transform);

#endif
