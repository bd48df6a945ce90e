// Places a camera so that it shows what a world draws, at one moment or many.
#ifndef COMMON_FRAMING_H
#define COMMON_FRAMING_H

#include "orbit.h"
#include "simulation.h"

typedef struct framing framing;

// The camera keeps its direction and its projection. NULL if memory runs out; the calls below
// accept that, and leave the camera as it is.
framing *framing_create(const orbit *camera);
void framing_destroy(framing *framer);

// It sees no particles on the GPU: give it the world of a simulation_sketch.
void framing_add(framing *framer, const fleck_world *world);

// Leaves out outliers, which lie far from all the rest. With `keep_all` they must lie much farther,
// and the fit is tighter. False if nothing was seen.
bool framing_fit(framing *framer, bool keep_all, int width, int height, orbit *camera);

// Plays a plan through in a simulation of its own, and fits the camera to all of that.
void framing_fit_plan(const simulation_plan *plan, int width, int height, orbit *camera);

#endif
