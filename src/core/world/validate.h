// The numbers that a world accepts, from a game or from a snapshot.
#ifndef FLECK_VALIDATE_H
#define FLECK_VALIDATE_H

#include "world.h"

#define FLECK_MIN_PERIOD 1e-3

// False for NaN.
static inline bool number_is_valid(double number)
{
    return fabs(number) <= FLECK_HUGE;
}

static inline bool vector_is_valid(fleck_vec3 vector)
{
    return number_is_valid(vector.x) && number_is_valid(vector.y) && number_is_valid(vector.z);
}

static inline bool color_is_valid(fleck_color color)
{
    return vector_is_valid(fleck_xyz(color.r, color.g, color.b)) && number_is_valid(color.a);
}

static inline bool rotation_is_valid(fleck_quat turn)
{
    return color_is_valid((fleck_color){turn.x, turn.y, turn.z, turn.w});
}

static inline bool transform_is_valid(const fleck_transform *transform)
{
    return vector_is_valid(transform->position) && vector_is_valid(transform->scale) &&
           rotation_is_valid(transform->rotation);
}

static inline bool duration_is_valid(double seconds)
{
    return seconds >= 0 && seconds <= FLECK_MAX_STEP;
}

static inline bool period_is_valid(double seconds)
{
    return seconds == 0 || (seconds >= FLECK_MIN_PERIOD && seconds <= FLECK_MAX_STEP);
}

static inline bool force_is_valid(const fleck_force *force)
{
    return (unsigned)force->kind <= FLECK_FORCE_VORTEX && vector_is_valid(force->position) &&
           vector_is_valid(force->direction) && number_is_valid(force->strength) &&
           number_is_valid(force->radius) && force->radius >= 0;
}

static inline bool collider_is_valid(const fleck_collider *collider)
{
    return (unsigned)collider->kind <= FLECK_COLLIDER_BOX && vector_is_valid(collider->position) &&
           vector_is_valid(collider->normal) && vector_is_valid(collider->full_size) &&
           rotation_is_valid(collider->rotation) && number_is_valid(collider->radius) &&
           collider->radius >= 0;
}

#endif
