// When an emitter's own particles are born.
#ifndef FLECK_EMISSION_H
#define FLECK_EMISSION_H

#include "world.h"

// The emitter's own births in the instance's substep.
void fleck_emit(fleck_world *world, fleck_instance_state *instance, fleck_emitter_state *state);
// The same, if the substep's births are a steady flow and are sure to fit `room`. Otherwise it does
// nothing, and returns false.
bool fleck_emit_within(fleck_world *world, fleck_instance_state *instance,
                       fleck_emitter_state *state, double room);
// Whether those are sure to be no more than `room`.
bool fleck_emission_fits(const fleck_instance_state *instance, const fleck_emitter_state *state,
                         int room);
// Moves the counters on between two of the instance's times, as if those births had come and gone.
void fleck_emission_skip(const fleck_instance_state *instance, fleck_emitter_state *state,
                         double from, double to);
// Sets the emitter's clock to 0 at one of the instance's times.
void fleck_emission_rewind(const fleck_instance_state *instance, fleck_emitter_state *state,
                           double origin);
bool fleck_emission_is_over(const fleck_instance_state *instance, const fleck_emitter_state *state);

#endif
