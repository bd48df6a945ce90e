// A step of the world is one tick, or under a fixed step several. Each instance cuts a tick into
// substeps, and each substep has three parts: begin, update (in parallel) and finish.
#ifndef FLECK_STEP_H
#define FLECK_STEP_H

#include "emission.h"

// A large emitter is split into jobs of so many particles.
#define FLECK_JOB_PARTICLES (64 * FLECK_BLOCK)
#define FLECK_MAX_JOBS 256

// A step of a few seconds is taken whole, so that the game hears of all that happens in it.
#define FLECK_MIN_SKIP 2

// The parts of an emitter's `seconds`.
enum { UPDATE_SECONDS, BIRTH_SECONDS, REMOVAL_SECONDS };

typedef struct fleck_tick {
    double seconds;
    float travel; // the fraction of the distance to its target that an instance goes
    bool scaled;  // by each instance's time scale, and stopped by its pause
    bool unseen;  // it is not drawn between fixed steps
    bool coarse;  // it is catching up, where time matters more than precision
} fleck_tick;

typedef struct fleck_job {
    int first_entry, end_entry; // whole small instances, or if there are none:
    fleck_emitter_state *state;
    fleck_pass pass;
    double seconds;
} fleck_job;

// Of so many ticks to come, skips those whose particles will all be gone by the last. Returns how
// many it skipped. `travel` is the fraction of the distance to its target that one tick covers.
double fleck_skip_ticks(fleck_world *world, fleck_instance_state *instance, double ticks,
                        double travel);

// Keeps the particles that the last pass marked from `from` to `to`, as far as they are still
// drawn. Its marks count from `first`. In a task the store must have room.
void fleck_keep_lingering(fleck_world *world, const fleck_instance_state *instance,
                          fleck_emitter_state *state, int first, int from, int to, int deaths);
// Drops those that have nothing more to show, and widens the bounds to the rest.
void fleck_age_lingering(const fleck_world *world, const fleck_instance_state *instance,
                         fleck_emitter_state *state);

static inline bool keeps_lingering(const fleck_instance_state *instance,
                                   const fleck_emitter_state *state)
{
    return state->emitter->plan.ring_size || instance->uniforms.linger > 0;
}

// False if the instance has nothing to do in this tick.
bool fleck_begin_tick(fleck_world *world, fleck_instance_state *instance, const fleck_tick *tick);
void fleck_begin_substep(fleck_world *world, fleck_instance_state *instance);
void fleck_end_tick(fleck_instance_state *instance);

// A pass over part of an emitter may run on any thread; what it found is merged on one.
static FLECK_INLINE void plan_pass(fleck_pass *pass, const fleck_instance_state *instance,
                                   const fleck_emitter_state *state, int first, int count,
                                   bool newborn)
{
    pass->uniforms = &instance->uniforms;
    pass->state = state;
    pass->first = first;
    pass->count = count;
    pass->mark_base = newborn ? state->substep.updated : 0;
    pass->newborn = newborn;
    pass->newborn_from = FLECK_NONE_NEWBORN;
    pass->upcoming = NULL;

    pass->fastest = pass->bend = pass->largest[0] = pass->largest[1] = pass->largest[2] = 0;
}

static FLECK_INLINE void merge_pass(fleck_emitter_state *state, const fleck_pass *pass)
{
    state->substep.deaths += pass->deaths;
    box_include(&state->bounds, &pass->bounds);
    state->fastest = FLECK_MAX(pass->fastest, state->fastest);
    state->bend = FLECK_MAX(pass->bend, state->bend);
    if (!state->emitter->plan.has_game_module)
        return;
    for (int axis = 0; axis < 3; axis++)
        state->largest[axis] = FLECK_MAX(pass->largest[axis], state->largest[axis]);
}

// A few newborn fill a vector badly, and a pass takes long to start. Where it changes no result,
// they are born before the update and go along with the others.
void fleck_emit_early(fleck_world *world, fleck_instance_state *instance);
// `next` is an instance that this thread will soon come to, or NULL.
void fleck_update_instance(fleck_world *world, fleck_instance_state *instance,
                           const fleck_instance_state *next);

// Collects events, removes dead particles and spawns new ones. In a task it may not allocate: where
// it might have to, it does nothing and returns false. A task may not finish an effect that has
// events or sub-emitters.
bool fleck_finish_substep(fleck_world *world, fleck_instance_state *instance, bool in_task);
// The same for particles that were just emitted by hand.
void fleck_finish_births(fleck_world *world, fleck_instance_state *instance);

// Moves the children from `first` on as their parents have moved, and marks those that end with
// them. Marks count from `first`.
void fleck_follow_parents(const fleck_instance_state *instance, fleck_emitter_state *state,
                          int first);

// Runs a tick for some order entries, which need not be the world's own.
void fleck_run_tick(fleck_world *world, fleck_order_entry *order, int count,
                    const fleck_tick *tick);
// Updates the particles from `first` on, on all threads if they are many.
void fleck_update_in_jobs(fleck_world *world, const fleck_instance_state *instance,
                          fleck_emitter_state *state, int first);

static inline double world_clock(const fleck_world *world)
{
    return world->definition.clock ? world->definition.clock(world->definition.clock_user) : 0;
}

#endif
