// Affine transforms of scene trees, and a shape's place, turn and scale from one.
#ifndef FLECK_IMPORT_PLACEMENT_H
#define FLECK_IMPORT_PLACEMENT_H

#include "import/common/importer.h"

typedef struct fleck_placement {
    double axes[3][3]; // where X, Y and Z go
    double origin[3];
} fleck_placement;

fleck_placement fleck_placement_scaling(double x, double y, double z);
fleck_placement fleck_placement_turning(int axis, double angle_degrees);
// A turn that takes +Y to `direction`.
fleck_placement fleck_placement_aiming(const double direction[3]);

// `inner` first, then `outer`.
fleck_placement fleck_placement_join(const fleck_placement *outer, const fleck_placement *inner);
// The same transform in a space where one axis runs the other way.
fleck_placement fleck_placement_mirrored(const fleck_placement *placement, int axis);
// Without its scale and origin; a mirror image stays one.
fleck_placement fleck_placement_turn_only(const fleck_placement *placement);

void fleck_placement_carry(const fleck_placement *placement, double vector[3]); // not its origin
double fleck_placement_stretch(const fleck_placement *placement, int axis);
bool fleck_placement_mirrors(const fleck_placement *turn);
double fleck_length(const double vector[3]);

// Euler angles about the fixed axes: X, then Y, then Z.
void fleck_placement_angles(const fleck_placement *placement, double degrees[3]);

void fleck_put_placement(fleck_node *shape, const fleck_placement *placement);

#endif
