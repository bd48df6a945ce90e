// Spending time where it shows: who is seen, who sleeps, and who gets the budget.
#ifndef FLECK_CORE_DETAIL_H
#define FLECK_CORE_DETAIL_H

#include "world.h"

typedef struct fleck_sphere {
    fleck_vec3 center;
    float radius;
} fleck_sphere;

// visibility.c

// Wakes what is seen, puts to sleep what is not, and sets the detail of each.
void fleck_update_visibility(fleck_world *world);
// The distance from the nearest viewer; 0 if there is none.
float fleck_viewer_distance(const fleck_world *world, fleck_vec3 position);
// The game has moved an instance, or changed its parameters.
void fleck_disturb(fleck_world *world, fleck_instance_state *instance);

// controls.c

// Disturbs it. What changes before the first step counts from the start, so any warming up is done
// again.
void fleck_note_change(fleck_world *world, fleck_instance_state *instance);

// sleep.c

void fleck_put_to_sleep(fleck_world *world, fleck_instance_state *instance);
// Puts it to sleep with no particles, to start at `age` when it wakes.
void fleck_make_dormant(fleck_world *world, fleck_instance_state *instance, double age);
// Takes it back to its start, and on to `age` unless that is negative: now, or when it is seen.
void fleck_restart_instance(fleck_world *world, fleck_instance_state *instance, double age);
// Brings it to its present, if it sleeps or owes time. False if memory runs out, and it sleeps on.
bool fleck_wake(fleck_world *world, fleck_instance_state *instance);
// Gives a thinned instance the particles of its present detail, if a replay can.
void fleck_refill(fleck_world *world, fleck_instance_state *instance);
// Adds a sleeper's time so far to what it owes. Call before its clock's pace changes.
void fleck_count_sleep(fleck_world *world, fleck_instance_state *instance);
void fleck_schedule_expiry(fleck_world *world, const fleck_instance_state *instance);
// Ends the sleepers whose particles would all be gone by now.
void fleck_expire_sleepers(fleck_world *world);
// Removes its particles, and has the next tick remove it.
void fleck_end_instance(fleck_world *world, fleck_instance_state *instance);
// Its time as the game sees it, with what it owes or was forgiven.
double fleck_apparent_time(const fleck_world *world, const fleck_instance_state *instance);
// From its start until it has settled; or, if it does not loop, until it has ended.
double fleck_settling_time(const fleck_instance_state *instance);

// warm.c

#define FLECK_WARM_MOMENTS 7

// A run of an effect, which others with the same parameters and surroundings can start from.
typedef struct fleck_warm_state {
    fleck_instance_state *start; // just after its prewarm
    // If it settles: moments after that, so that those which wake together are not twins.
    fleck_instance_state *settled[FLECK_WARM_MOMENTS];
    int settled_count;
    fleck_sphere sphere; // of all that it showed; the radius is negative if that tells nothing
    fleck_vec3 wind;     // of the world's forces, where it ran
} fleck_warm_state;

static inline bool can_be_copied(const fleck_instance_state *instance)
{
    const fleck_environment *environment = instance->uniforms.environment;
    if (environment->all_on_gpu || (environment->has_gpu && instance->effect->info.asks_for_gpu))
        return false;
    return !(instance->effect->plan.ties & (FLECK_TIED_TO_POSITION | FLECK_UNBOUNDED)) &&
           instance->saved.period == 0 && !instance->uniforms.mesh &&
           fabsf(affine_determinant(&instance->uniforms.matrix)) > 1e-18F;
}

// NULL if there is none that fits. With `make`, only if there can be none.
const fleck_warm_state *fleck_find_warm_state(fleck_world *world,
                                              const fleck_instance_state *instance, bool make);
// Makes one for an effect that has none yet, so that the cost falls on its first play.
void fleck_warm_first_play(fleck_world *world, const fleck_instance_state *instance);
// From the world around a warm state's instance to the world around another.
fleck_affine fleck_relative_matrix(const fleck_instance_state *from,
                                   const fleck_instance_state *to);
// Gives a rewound instance the clock and the particles of another. False if memory runs out.
bool fleck_copy_instance(fleck_world *world, const fleck_instance_state *from,
                         fleck_instance_state *to);
// Frees the warm states of effects that nothing else holds, or all of them.
void fleck_drop_warm_states(fleck_world *world, bool all);

// budget.c

// Sets an instance's rank from its priority, or to none while it sleeps, and moves its count there.
void fleck_update_rank(fleck_world *world, fleck_instance_state *instance);
// The particles that a rank may add: lower ranks give way.
int fleck_budget_room(const fleck_world *world, int rank);
// Removes particles of the lowest ranks until the rest fit the budget.
void fleck_enforce_budget(fleck_world *world);
// Makes room under an effect's `max_instances`. False if all that play matter more.
bool fleck_admit(fleck_world *world, const fleck_effect *effect, bool essential, int priority,
                 fleck_vec3 position);

#endif
