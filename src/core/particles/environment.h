// What a world sets for all of its instances.
#ifndef FLECK_ENVIRONMENT_H
#define FLECK_ENVIRONMENT_H

#include "height_grid.h"

#include "fleck/geometry.h"

typedef struct fleck_environment {
    // An effect's X is the world's. Its Y and Z are the world's times these signs, and with `z_up`
    // the other way round.
    float y_sign, z_sign;
    bool z_up, left_handed;
    fleck_affine axes; // the same as a matrix

    double fixed_step;
    double lead;               // time given but not yet simulated, less than a fixed step
    bool has_gpu, all_on_gpu;  // compute is attached; and takes emitters that do not ask for it
    bool has_store_prefetcher; // of the processor

    // Where shifts have taken the world's first origin, from which effect files count their
    // positions. It is in an effect's axes.
    double first_origin[3];

    fleck_trace_function *trace;
    void *trace_user;
    uint32_t force_slots, height_field_slots;
    uint64_t collider_slots;
    uint64_t moving_colliders; // those that are not yet where the game has put them
    fleck_force forces[FLECK_MAX_FORCES];
    fleck_collider colliders[FLECK_MAX_COLLIDERS];
    fleck_collider colliders_before[FLECK_MAX_COLLIDERS]; // where those stand between ticks
    fleck_height_grid height_fields[FLECK_MAX_HEIGHT_FIELDS];
} fleck_environment;

// A collider a fraction of the way between two of the same kind.
FLECK_API fleck_collider fleck_collider_mix(const fleck_collider *from, const fleck_collider *to,
                                            float fraction);

void fleck_set_axes(fleck_environment *environment, const fleck_world_definition *definition);

// Lengths along an effect's axes as those along the world's, or the other way.
static inline fleck_vec3 upright_sizes(const fleck_environment *environment, fleck_vec3 sizes)
{
    return environment->z_up ? (fleck_vec3){sizes.x, sizes.z, sizes.y} : sizes;
}

// From an effect's axes, in which +Y is up, to the world's.
static inline fleck_vec3 upright_vector(const fleck_environment *environment, fleck_vec3 vector)
{
    return upright_sizes(environment, (fleck_vec3){vector.x, vector.y * environment->y_sign,
                                                   vector.z * environment->z_sign});
}

// And back.
static inline fleck_vec3 effect_vector(const fleck_environment *environment, fleck_vec3 vector)
{
    vector = upright_sizes(environment, vector);
    return (fleck_vec3){vector.x, vector.y * environment->y_sign, vector.z * environment->z_sign};
}

// Flat effects lie in the plane through the world's origin that this projects to.
static inline fleck_vec3 without_depth(const fleck_environment *environment, fleck_vec3 vector)
{
    return environment->z_up ? fleck_xyz(vector.x, 0, vector.z) : fleck_xyz(vector.x, vector.y, 0);
}

// A matrix that takes the world's axes, made to take an effect's.
static inline fleck_affine upright_axes(const fleck_environment *environment, fleck_affine matrix)
{
    return (fleck_affine){
        matrix.x, vec3_scale(environment->z_up ? matrix.z : matrix.y, environment->y_sign),
        vec3_scale(environment->z_up ? matrix.y : matrix.z, environment->z_sign), matrix.origin};
}

// From an effect's axes to the world, for an instance at `transform`.
static inline fleck_affine upright_matrix(const fleck_environment *environment,
                                          const fleck_transform *transform)
{
    return upright_axes(environment, fleck_affine_of(transform));
}

// Under a fixed step, the fraction of a step by which the picture trails the simulation.
static inline float environment_lag(const fleck_environment *environment)
{
    const double step = environment->fixed_step;
    return step > 0 ? (float)(1 - environment->lead / step) : 0;
}

#endif
