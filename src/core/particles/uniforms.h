// The values of an instance that are the same for all of its particles. The world works them out
// from the instance's state, and they are all that a kernel sees of either.
#ifndef FLECK_UNIFORMS_H
#define FLECK_UNIFORMS_H

#include "environment.h"
#include "game_mesh.h"

#include "core/effect/effect.h"

// Motion that is not exact at any step takes substeps of at most so many seconds.
#define FLECK_MAX_SUBSTEP (1.0 / 30)
// A `start.age` that needs more of them takes longer ones.
#define FLECK_MAX_AGE_STEPS 512

// How an instance moves in the tick under way.
typedef struct fleck_travel {
    fleck_transform before;   // at the start of the tick
    fleck_transform from, to; // at the start and the end of the substep
    fleck_vec3 move;          // over the whole tick
    double seconds;           // of the whole tick
} fleck_travel;

typedef struct fleck_uniforms {
    const fleck_environment *environment;
    const float *parameters;
    const fleck_travel *travel; // NULL while it stands still
    double last_step;           // its seconds in the world's last tick
    fleck_affine matrix;        // from the instance to the world
    fleck_color tint;
    float scale, max_scale; // the mean over the axes, and the largest
    float density;          // the fraction of its particles that its distance has left it
    float now;              // `time`, counted from the epoch
    fleck_color_space color_space;
    bool flat, mirrored;
    bool upside_down; // it is flat, and its scale turns y over

    // The substep under way, or the last one.
    bool first_substep; // of its tick
    float step;
    float epoch_shift; // how far the epoch has just moved
    float linger;      // how long the dead are kept, to be drawn between fixed steps
    float quality,
        detail; // of the world, and for its distance: the fractions of births that happen
    int rank; // under the budget, the higher the sooner it is served; negative if it is not counted
    uint32_t seed;
    float max_given_life; // of the particles that were emitted by hand
    double from_time, time;
    double period;
    uint64_t user;

    // Colliders of the world, and parameters that place colliders, go from where they were to where
    // the game has put them. This is how far they have come at the substep's start and at its end.
    float arrival[2];
    const float *parameters_before;   // NULL if they have not changed
    fleck_game_mesh *mesh;            // or NULL. It arrives as they do, and is the instance's own.
    const fleck_placement *placement; // NULL unless they have been placed for an emitter
} fleck_uniforms;

FLECK_API void fleck_place_uniforms(fleck_uniforms *placed, const fleck_uniforms *whole,
                                    const fleck_emitter *emitter);

// An instance's uniforms as one emitter has them: in the space, the seconds and the colours of the
// file that it comes from. The world hands on the instance's own, and each kernel begins with this.
static FLECK_INLINE const fleck_uniforms *
emitter_uniforms(const fleck_uniforms *whole, const fleck_emitter *emitter, fleck_uniforms *room)
{
    if (!emitter->placement)
        return whole;
    fleck_place_uniforms(room, whole, emitter);
    return room;
}

// Ballistic particles are drawn between fixed steps by going back in closed form. Under drag that
// magnifies rounding, so it goes back only until the drag times the seconds is this.
#define FLECK_MAX_REWIND 8

// The axis along which a flat effect has no extent, in the space of an emitter's simulation.
static inline int depth_axis(const fleck_uniforms *uniforms, const fleck_emitter *emitter)
{
    return uniforms->environment->z_up && !emitter->local ? 1 : 2;
}

// A vector of that space, without its depth if the effect is flat.
static inline fleck_vec3 flattened(const fleck_uniforms *uniforms, const fleck_emitter *emitter,
                                   fleck_vec3 vector)
{
    if (!uniforms->flat)
        return vector;
    return emitter->local ? fleck_xyz(vector.x, vector.y, 0)
                          : without_depth(uniforms->environment, vector);
}

// An emitter's constant forces, in the space of its simulation.
static FLECK_INLINE fleck_vec3 steady_acceleration(const fleck_uniforms *uniforms,
                                                   const fleck_emitter *emitter)
{
    fleck_vec3 own = emitter->plan.steady_forces[FLECK_INSTANCE_SPACE],
               outer = vec3_scale(emitter->plan.steady_forces[FLECK_WORLD_SPACE], uniforms->scale);
    outer = upright_vector(uniforms->environment, outer);
    if (emitter->local && !vec3_equal(outer, fleck_xyz(0, 0, 0))) {
        const fleck_affine inward = fleck_affine_inverse(&uniforms->matrix);
        outer = affine_vector(&inward, outer);
    } else if (!emitter->local && !vec3_equal(own, fleck_xyz(0, 0, 0))) {
        own = affine_vector(&uniforms->matrix, own);
    }
    return flattened(uniforms, emitter, vec3_add(own, outer));
}

// A particle is kept if its sample of this salt is below the fraction to keep. So lower detail is a
// subset of higher.
#define FLECK_THINNING_SALT 0x6C8E9CF5U

static inline float kept_fraction(const fleck_uniforms *uniforms, const fleck_emitter *emitter)
{
    return uniforms->quality * FLECK_MAX(uniforms->detail, emitter->plan.min_density);
}

// What multiplies an emitter's sizes. Fewer particles are larger, so that they cover as much.
static inline float size_scale(const fleck_uniforms *uniforms, const fleck_emitter *emitter)
{
    if (uniforms->density == 1 || !emitter->plan.is_thinned)
        return uniforms->scale;
    return uniforms->scale / sqrtf(FLECK_MAX(uniforms->density, emitter->plan.min_density));
}

static inline bool share_a_space(const fleck_emitter *a, const fleck_emitter *b)
{
    return a->local == b->local && (!a->local || a->placement == b->placement);
}

// The instance's matrix so many seconds before the end of its substep.
FLECK_API fleck_affine fleck_matrix_before(const fleck_uniforms *uniforms, float left);
// How many steps take the newborn through their `start.age`, and the `seconds` of each. They lie at
// the same times for all particles, so that none depends on which others are in its block.
FLECK_API int fleck_age_steps(const fleck_uniforms *uniforms, const fleck_emitter *emitter,
                              double *seconds);
// The uniforms of the one that ends `back` of them before the substep.
FLECK_API fleck_uniforms fleck_past_uniforms(const fleck_uniforms *present, double seconds,
                                             int back);
// From one emitter's space of simulation to another's, so many of the instance's seconds before it.
FLECK_API fleck_affine fleck_matrix_between(const fleck_uniforms *whole, const fleck_emitter *from,
                                            const fleck_emitter *to, float left);
// The instance's matrix as it is drawn.
FLECK_API fleck_affine fleck_drawn_matrix(const fleck_uniforms *uniforms);

#endif
