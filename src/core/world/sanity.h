// The numbers that a world accepts, from a game or from a snapshot.
#ifndef FLECK_SANITY_H
#define FLECK_SANITY_H

#include "state.h"

#define FLECK_SHORTEST_PERIOD 1e-3

// False for NaN.
static inline bool number_is_sane(double number)
{
    return fabs(number) <= FLECK_HUGE;
}

static inline bool vector_is_sane(fleck_vec3 vector)
{
    return number_is_sane(vector.x) && number_is_sane(vector.y) && number_is_sane(vector.z);
}

static inline bool color_is_sane(fleck_color color)
{
    return vector_is_sane(fleck_xyz(color.r, color.g, color.b)) && number_is_sane(color.a);
}

static inline bool rotation_is_sane(fleck_quat turn)
{
    return color_is_sane((fleck_color){turn.x, turn.y, turn.z, turn.w});
}

static inline bool transform_is_sane(const fleck_transform *transform)
{
    return vector_is_sane(transform->position) && vector_is_sane(transform->scale) &&
           rotation_is_sane(transform->rotation);
}

static inline bool duration_is_sane(double seconds)
{
    return seconds >= 0 && seconds <= FLECK_LONGEST_STEP;
}

static inline bool period_is_sane(double seconds)
{
    return seconds == 0 || (seconds >= FLECK_SHORTEST_PERIOD && seconds <= FLECK_LONGEST_STEP);
}

static inline bool force_is_sane(const fleck_force *force)
{
    return (unsigned)force->kind <= FLECK_FORCE_VORTEX && vector_is_sane(force->position) &&
           vector_is_sane(force->direction) && number_is_sane(force->strength) &&
           number_is_sane(force->radius) && force->radius >= 0;
}

static inline bool collider_is_sane(const fleck_collider *collider)
{
    return (unsigned)collider->kind <= FLECK_COLLIDER_BOX && vector_is_sane(collider->position) &&
           vector_is_sane(collider->normal) && vector_is_sane(collider->full_size) &&
           rotation_is_sane(collider->rotation) && number_is_sane(collider->radius) &&
           collider->radius >= 0;
}

#endif
