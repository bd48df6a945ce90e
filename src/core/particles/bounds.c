// How much room an emitter's picture takes. The step keeps a box of the positions; the sizes are
// bounded from the effect's values, so that no particle is looked at.
#include "bounds.h"

// The most that a particle's size can be along an axis, in the effect's units.
static FLECK_NOINLINE float varying_size(const fleck_uniforms *uniforms,
                                         const fleck_emitter_state *state, int axis)
{
    const fleck_emitter *emitter = state->emitter;
    const fleck_unknowns unknowns = live_unknowns(uniforms, emitter);
    const float start = store_has(&state->live, FLECK_SIZE)
                            ? state->largest[store_has(&state->live, FLECK_SIZE + axis) ? axis : 0]
                            : emitter->plan.size_reach[axis];
    return start * (emitter->plan.size_varies ? (float)fleck_size_factor(emitter, axis, &unknowns)
                                              : emitter->plan.size_factor[axis]);
}

float fleck_render_radius(const fleck_uniforms *uniforms, const fleck_emitter_state *state,
                          const fleck_render *render)
{
    fleck_uniforms room;
    uniforms = emitter_uniforms(uniforms, state->emitter, &room);
    const fleck_emitter *emitter = state->emitter;
    const fleck_emitter_plan *plan = &emitter->plan;
    const bool varies = plan->size_varies || store_has(&state->live, FLECK_SIZE);
    const float scale = size_scale(uniforms, emitter);
    float size[3] = {FLECK_HUGE, FLECK_HUGE, FLECK_HUGE};
    for (int axis = 0; axis < 3 && !plan->size_unknown; axis++) {
        const float reach = scale * (varies ? varying_size(uniforms, state, axis)
                                            : plan->size_reach[axis] * plan->size_factor[axis]);
        size[axis] = FLECK_MIN(reach, FLECK_HUGE);
    }

    if (render->plan.material.form == FLECK_FORM_SEGMENT) {
        const fleck_unknowns unknowns = live_unknowns(uniforms, emitter);
        fleck_span width = fleck_scalar_span(&render->trail.width, &unknowns);
        return (render->trail.inherit_width ? size[0] : uniforms->scale) *
               (float)FLECK_MAX(-width.low, width.high) * FLECK_MAX_MITRE / 2;
    }
    if (render->facing == FLECK_FACE_VELOCITY) {
        const float most = uniforms->max_scale;
        size[1] += (float)fabs(render->stretch) * state->fastest * (emitter->local ? most : 1);
    }
    if (render->type == FLECK_MESH)
        return render->plan.mesh_reach * FLECK_MAX(FLECK_MAX(size[0], size[1]), size[2]);
    const float *pivot = render->plan.material.pivot;
    float across = size[0] * (0.5F + fabsf(pivot[0])), up = size[1] * (0.5F + fabsf(pivot[1]));
    const float depth = size[0] * (float)render->decal;
    // A record's half floats round by up to a part in 2,048.
    return sqrtf(across * across + up * up + depth * depth) * 1.0005F + render->plan.material.snap;
}

// Between fixed steps, how far a ballistic particle can be drawn outside the box of its moves:
// where it turned round on an axis.
static float rewind_reach(const fleck_uniforms *uniforms, const fleck_emitter_state *state)
{
    if (!state->emitter->plan.ballistic)
        return 0;
    const float seconds = (float)uniforms->last_step,
                push = vec3_length(steady_acceleration(uniforms, state->emitter));
    return FLECK_MIN(push * seconds * seconds / 2, FLECK_FAR);
}

fleck_box fleck_transform_box(const fleck_box *box, const fleck_affine *matrix)
{
    if (!(box->min.x <= box->max.x))
        return *box;
    const fleck_vec3 middle = vec3_mix(box->min, box->max, 0.5F), half = vec3_sub(box->max, middle);
    const fleck_affine spread = {
        vec3_abs(matrix->x), vec3_abs(matrix->y), vec3_abs(matrix->z), {0, 0, 0}};
    const fleck_vec3 center = affine_point(matrix, middle), reach = affine_vector(&spread, half);
    return (fleck_box){vec3_sub(center, reach), vec3_add(center, reach)};
}

fleck_box fleck_emitter_box(const fleck_uniforms *uniforms, const fleck_emitter_state *state)
{
    fleck_uniforms room;
    uniforms = emitter_uniforms(uniforms, state->emitter, &room);
    fleck_box box = state->bounds;
    if (uniforms->environment->fixed_step > 0 && box.min.x <= box.max.x)
        box = box_padded(&box, rewind_reach(uniforms, state));
    if (!state->emitter->local)
        return box;
    const fleck_affine matrix = fleck_drawn_matrix(uniforms);
    return fleck_transform_box(&box, &matrix);
}
