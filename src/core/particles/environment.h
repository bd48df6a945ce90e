// What a world sets for all of its instances.
#ifndef FLECK_ENVIRONMENT_H
#define FLECK_ENVIRONMENT_H

#include "core/base/maths.h"
#include "fleck/world.h"

typedef struct fleck_environment {
    float up; // the y of an effect's +Y in the world: 1, or -1 under `y_down`
    double fixed_step;
    double lead;               // time given but not yet simulated, less than a fixed step
    bool has_store_prefetcher; // of the processor

    fleck_trace_function *trace;
    void *trace_user;
    uint32_t force_slots;
    uint64_t collider_slots;
    uint64_t moving_colliders; // those that are not yet where the game has put them
    fleck_force forces[FLECK_MAX_FORCES];
    fleck_collider colliders[FLECK_MAX_COLLIDERS];
    fleck_collider colliders_before[FLECK_MAX_COLLIDERS]; // where those stand between ticks
} fleck_environment;

// A collider a fraction of the way between two of the same kind.
fleck_collider fleck_collider_mix(const fleck_collider *from, const fleck_collider *to,
                                  float fraction);

// From an effect's axes, in which +Y is up, to the world's; and back.
static inline fleck_vec3 upright_vector(const fleck_environment *environment, fleck_vec3 vector)
{
    return (fleck_vec3){vector.x, vector.y * environment->up, vector.z};
}

// From an effect's axes to the world, for an instance at `transform`.
static inline fleck_affine upright_matrix(const fleck_environment *environment,
                                          const fleck_transform *transform)
{
    fleck_affine matrix = fleck_affine_of(transform);
    matrix.y = vec3_scale(matrix.y, environment->up);
    return matrix;
}

// Under a fixed step, the fraction of a step by which the picture trails the simulation.
static inline float environment_lag(const fleck_environment *environment)
{
    const double step = environment->fixed_step;
    return step > 0 ? (float)(1 - environment->lead / step) : 0;
}

#endif
