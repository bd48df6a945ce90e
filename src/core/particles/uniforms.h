// The values of an instance that are the same for all of its particles. The world works them out
// from the instance's state, and they are all that a kernel sees of either.
#ifndef FLECK_UNIFORMS_H
#define FLECK_UNIFORMS_H

#include "environment.h"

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
    float now;              // `time`, counted from the epoch
    fleck_color_space color_space;
    bool flat, mirrored;

    // The substep under way, or the last one.
    bool first_substep; // of its tick
    float step;
    float epoch_shift; // how far the epoch has just moved
    uint32_t seed;
    double from_time, time;
    double period;
    uint64_t user;
} fleck_uniforms;

// The instance's matrix so many seconds before the end of its substep.
fleck_affine fleck_matrix_before(const fleck_uniforms *uniforms, float left);
// The instance's matrix as it is drawn.
fleck_affine fleck_drawn_matrix(const fleck_uniforms *uniforms);

#endif
