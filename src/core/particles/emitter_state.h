// One emitter of one instance: its particles and its counters.
#ifndef FLECK_EMITTER_STATE_H
#define FLECK_EMITTER_STATE_H

#include "store.h"

// Instants that are this close are one instant, so that no birth depends on how steps add up.
#define FLECK_INSTANT 1e-9
#define FLECK_NEVER 1e300

// A rate's integral, as the births that it has given and what is left over.
typedef struct fleck_rate_counter {
    double carry;
    uint64_t births;
} fleck_rate_counter;

typedef struct fleck_counters {
    fleck_rate_counter by_time, by_distance;
    double next_burst; // on the emitter's clock
    uint32_t bursts;   // fired so far; a ribbon runs through each
} fleck_counters;

// Scratch for the substep under way. It is never saved.
typedef struct fleck_emitter_substep {
    int updated;                 // the particles before this index have had the substep
    int deaths;                  // that the last pass marked
    int early_births;            // that its update is to take along; -1 if it has not emitted yet
    int measured_points;         // how many of its trails' newest to include in its bounds and bend
    fleck_vec3 anchor_shifts[2]; // how far a line's ends move
} fleck_emitter_substep;

// What the host knows of an emitter whose particles are on the GPU. It learns the rest late.
typedef struct fleck_gpu_emitter {
    int bound;          // no more slots than this are in use
    double alive_until; // the instance's time by which all are sure to be gone
    int particles, slots;
    size_t bytes;
    int64_t more_births; // than the host has counted: children, less those that were dropped
} fleck_gpu_emitter;

// What every draw reads comes first, and then what every step does: with thousands of instances,
// their cache lines are much of the cost.
typedef struct fleck_emitter_state {
    _Alignas(64) const fleck_emitter *emitter;
    fleck_store live;
    uint64_t texture;
    fleck_gpu_emitter *gpu; // or NULL
    // The dead that are still drawn: for their trails, or until a fixed step has been shown.
    fleck_store lingering;
    float largest[3]; // of the stored sizes
    float fastest;
    fleck_box bounds; // of the positions, in the space of the simulation
    float bend;       // the square of the largest second difference of its trails' points

    uint32_t key_base, key_offset;
    double origin; // the instance's time at which the emitter's clock reads 0
    uint64_t births;
    fleck_counters counters;
    fleck_emitter_substep substep;

    uint32_t ribbon;        // changes where a ribbon must not go on, as at a teleport
    bool was_on_gpu;        // in the snapshot that it is being restored from
    uint64_t dropped, shed; // the second are those of the first that lacked memory
    uint64_t thinned;
    fleck_vec3 anchors[2]; // where a line's ends stood when the step began
    double seconds[3];     // spent on updates, births and removal
} fleck_emitter_state;

#endif
