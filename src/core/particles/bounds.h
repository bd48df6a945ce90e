// Boxes, and how much room an emitter's picture takes.
#ifndef FLECK_BOUNDS_H
#define FLECK_BOUNDS_H

#include "emitter_state.h"
#include "uniforms.h"

// A mitre is at most so many times as wide as its strip, which it is at a turn of 120°.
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

static inline fleck_box box_padded(const fleck_box *box, float margin)
{
    const fleck_vec3 pad = {margin, margin, margin};
    return (fleck_box){vec3_sub(box->min, pad), vec3_add(box->max, pad)};
}

fleck_box fleck_transform_box(const fleck_box *box, const fleck_affine *matrix);

// What the values of an emitter's live particles may depend on.
static inline fleck_unknowns live_unknowns(const fleck_uniforms *uniforms,
                                           const fleck_emitter *emitter)
{
    return (fleck_unknowns){
        .parameters = uniforms->parameters,
        .attributes = emitter->plan.attribute_spans,
        .max_life = FLECK_MAX(emitter->plan.max_life, (double)uniforms->max_given_life)};
}

// How far a particle's picture can reach from its position.
float fleck_render_radius(const fleck_uniforms *uniforms, const fleck_emitter_state *state,
                          const fleck_render *render);
// The box in the world that holds all positions, as they are drawn.
fleck_box fleck_emitter_box(const fleck_uniforms *uniforms, const fleck_emitter_state *state);

#endif
