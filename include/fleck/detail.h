// Spending time where it shows: viewers, quality and budgets. None of it touches an instance that
// is played as `essential` or raises events. docs/levels.md says how it works together.
#ifndef FLECK_DETAIL_H
#define FLECK_DETAIL_H

#include "fleck/draw.h"

#define FLECK_MAX_VIEWERS 8

#ifdef __cplusplus
extern "C" {
#endif

// Tells the world what a camera sees; NULL empties the slot. While any slot is filled, instances
// that are not `essential` may sleep and thin. One that is in sight and 16 pixels or more across is
// at full detail, unless its effect asks otherwise. It counts from the next step. False, with
// nothing changed, for a bad slot or a camera that is not finite or has no size.
FLECK_API bool fleck_world_set_viewer(fleck_world *world, int slot, const fleck_camera *camera);

// From 0 to 1: the fraction of births that happen. False, with nothing changed, for any other
// value.
FLECK_API bool fleck_world_set_quality(fleck_world *world, float quality);

// Replaces the definition's `particle_budget`; SIZE_MAX for none. If there are more particles, the
// next step removes some, of the lowest priority first.
FLECK_API void fleck_world_set_budget(fleck_world *world, size_t particles);

// Call once a frame with the time that particles took, on the CPU or the GPU, and the time that
// they may take. The world lowers its quality until they fit, and raises it when there is room. A
// `budget` of 0 ends that. False, with nothing changed, if either is negative or not finite.
FLECK_API bool fleck_world_fit_time(fleck_world *world, double spent, double budget);

// With a viewer, the first play of an effect warms it up once for all later ones. This does that
// now, behind a loading screen. False if memory runs out.
FLECK_API bool fleck_world_prepare_effect(fleck_world *world, fleck_effect *effect);

// Like fleck_world_hash, but of the essential instances alone. It is the same in worlds with the
// same calls and any viewers and quality, as on a server and its clients.
FLECK_API uint64_t fleck_world_essential_hash(const fleck_world *world);

#ifdef __cplusplus
}
#endif
#endif
