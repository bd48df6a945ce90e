#include "import/common/placement.h"

#include <math.h>
#include <string.h>

fleck_placement fleck_placement_scaling(double x, double y, double z)
{
    return (fleck_placement){{{x, 0, 0}, {0, y, 0}, {0, 0, z}}, {0}};
}

fleck_placement fleck_placement_turning(int axis, double angle_degrees)
{
    fleck_placement turn = fleck_placement_scaling(1, 1, 1);
    int first = (axis + 1) % 3;
    int second = (axis + 2) % 3;
    // Quarter turns are exact, or an axis that is scaled to nothing would keep a false direction.
    double rest = fabs(remainder(angle_degrees, 180));
    turn.axes[first][first] = turn.axes[second][second] =
        rest == 90 ? 0 : cos(angle_degrees / FLECK_DEGREES);
    turn.axes[first][second] = rest == 0 ? 0 : sin(angle_degrees / FLECK_DEGREES);
    turn.axes[second][first] = -turn.axes[first][second];
    return turn;
}

fleck_placement fleck_placement_aiming(const double direction[3])
{
    double tilt = atan2(hypot(direction[0], direction[2]), direction[1]) * FLECK_DEGREES;
    fleck_placement down = fleck_placement_turning(0, tilt);
    fleck_placement around =
        fleck_placement_turning(1, atan2(direction[0], direction[2]) * FLECK_DEGREES);
    return fleck_placement_join(&around, &down);
}

void fleck_placement_carry(const fleck_placement *placement, double vector[3])
{
    double carried[3] = {0};
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 3; i++)
            carried[i] += placement->axes[axis][i] * vector[axis];
    memcpy(vector, carried, sizeof carried);
}

fleck_placement fleck_placement_join(const fleck_placement *outer, const fleck_placement *inner)
{
    fleck_placement joined = *inner;
    fleck_placement_carry(outer, joined.origin);
    for (int i = 0; i < 3; i++) {
        fleck_placement_carry(outer, joined.axes[i]);
        joined.origin[i] += outer->origin[i];
    }
    return joined;
}

fleck_placement fleck_placement_mirrored(const fleck_placement *placement, int axis)
{
    fleck_placement mirror = fleck_placement_scaling(1, 1, 1);
    mirror.axes[axis][axis] = -1;
    fleck_placement inner = fleck_placement_join(placement, &mirror);
    return fleck_placement_join(&mirror, &inner);
}

double fleck_length(const double vector[3])
{
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

double fleck_placement_stretch(const fleck_placement *placement, int axis)
{
    return fleck_length(placement->axes[axis]);
}

static void cross(const double a[3], const double b[3], double result[3])
{
    for (int i = 0; i < 3; i++)
        result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

fleck_placement fleck_placement_turn_only(const fleck_placement *placement)
{
    fleck_placement turn = fleck_placement_scaling(1, 1, 1);
    for (int axis = 0; axis < 3; axis++) {
        double length = fleck_placement_stretch(placement, axis);
        for (int i = 0; length > 0 && i < 3; i++)
            turn.axes[axis][i] = placement->axes[axis][i] / length;
    }
    // An axis that has been flattened to nothing follows from the other two.
    for (int axis = 0; axis < 3; axis++)
        if (fleck_placement_stretch(placement, axis) == 0)
            cross(turn.axes[(axis + 1) % 3], turn.axes[(axis + 2) % 3], turn.axes[axis]);
    return turn;
}

bool fleck_placement_mirrors(const fleck_placement *turn)
{
    double z[3];
    cross(turn->axes[0], turn->axes[1], z);
    return z[0] * turn->axes[2][0] + z[1] * turn->axes[2][1] + z[2] * turn->axes[2][2] < 0;
}

// A mirror image counts as a turn of what has been mirrored in X.
void fleck_placement_angles(const fleck_placement *placement, double degrees[3])
{
    fleck_placement turn = fleck_placement_turn_only(placement);
    double sign = fleck_placement_mirrors(&turn) ? -1 : 1;
    const double x[3] = {sign * turn.axes[0][0], sign * turn.axes[0][1], sign * turn.axes[0][2]};
    const double *y = turn.axes[1];
    double level = hypot(x[0], x[1]);
    bool locked = level < 1e-5; // X points along Z, and only the sum of the other two angles shows
    degrees[0] = locked ? 0 : atan2(y[2], turn.axes[2][2]);
    degrees[1] = atan2(-x[2], level);
    degrees[2] = locked ? atan2(-y[0], y[1]) : atan2(x[1], x[0]);
    for (int i = 0; i < 3; i++)
        degrees[i] = round(degrees[i] * FLECK_DEGREES * 1e3) / 1e3;
}

void fleck_put_placement(fleck_node *shape, const fleck_placement *placement)
{
    double degrees[3];
    double scale[3];
    fleck_placement_angles(placement, degrees);
    for (int i = 0; i < 3; i++)
        scale[i] = fleck_number_round(fleck_placement_stretch(placement, i), 5);
    fleck_placement turn = fleck_placement_turn_only(placement);
    scale[0] *= fleck_placement_mirrors(&turn) ? -1 : 1;
    fleck_node_set_numbers(shape, "position", placement->origin, 3);
    fleck_node_set_numbers(shape, "rotation", degrees, 3);
    if (scale[0] == scale[1] && scale[0] == scale[2])
        fleck_node_set_number(shape, "scale", scale[0]);
    else
        fleck_node_set_numbers(shape, "scale", scale, 3);
}
