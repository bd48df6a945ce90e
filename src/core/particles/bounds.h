// Boxes, and how much room an emitter's picture takes.
#ifndef FLECK_BOUNDS_H
#define FLECK_BOUNDS_H

#include "emitter_state.h"
#include "uniforms.h"

// At a turn, a strip is at most so many times as wide.
#define FLECK_MAX_MITRE 2.F

#define FLECK_EMPTY_BOX \
    ((fleck_box){{FLECK_FAR, FLECK_FAR, FLECK_FAR}, {-FLECK_FAR, -FLECK_FAR, -FLECK_FAR}})

static inline void box_include(fleck_box *box, const fleck_box *other)
{
    box->min =
        (fleck_vec3){FLECK_MIN(other->min.x, box->min.x), FLECK_MIN(other->min.y, box->min.y),
                     FLECK_MIN(other->min.z, box->min.z)};
    box->max =
        (fleck_vec3){FLECK_MAX(other->max.x, box->max.x), FLECK_MAX(other->max.y, box->max.y),
                     FLECK_MAX(other->max.z, box->max.z)};
}

// How far a particle's picture can reach from its position.
float fleck_render_radius(const fleck_uniforms *uniforms, const fleck_emitter_state *state,
                          const fleck_render *render);
// The box in the world that holds all positions, as they are drawn.
fleck_box fleck_emitter_box(const fleck_uniforms *uniforms, const fleck_emitter_state *state);

#endif
