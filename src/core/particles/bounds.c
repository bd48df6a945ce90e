// How much room an emitter's picture takes. The step keeps a box of the positions; the sizes are
// bounded from the effect's values, so that no particle is looked at.
#include "bounds.h"

float fleck_render_radius(const fleck_uniforms *uniforms, const fleck_emitter_state *state,
                          const fleck_render *render)
{
    const fleck_emitter *emitter = state->emitter;
    const fleck_unknowns unknowns = {uniforms->parameters, emitter->plan.attribute_spans};
    float size[3];
    for (int axis = 0; axis < 3; axis++) {
        bool stored = store_has(&state->live, FLECK_SIZE);
        float start = !stored
                          ? emitter->plan.size_reach[axis]
                          : state->largest[store_has(&state->live, FLECK_SIZE + axis) ? axis : 0];
        float factor = emitter->plan.size_varies
                           ? (float)fleck_size_factor(emitter, axis, &unknowns)
                           : emitter->plan.size_factor[axis];
        float reach = emitter->plan.size_unknown ? FLECK_HUGE : start * factor * uniforms->scale;
        size[axis] = FLECK_MIN(reach, FLECK_HUGE);
    }
    if (render->plan.material.form == FLECK_FORM_SEGMENT) {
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
    // A record's half floats round by up to a part in 2,048.
    return sqrtf(across * across + up * up) * 1.0005F + render->plan.material.snap;
}

// How far a ballistic particle can be drawn from where it is, between fixed steps.
static float rewind_reach(const fleck_uniforms *uniforms, const fleck_emitter_state *state)
{
    const fleck_emitter_plan *plan = &state->emitter->plan;
    float seconds = environment_lag(uniforms->environment) * (float)uniforms->last_step;
    if (!plan->ballistic || !(seconds > 0))
        return 0;
    if (plan->steady_drag > 0)
        seconds = FLECK_MIN(seconds, FLECK_MAX_REWIND / plan->steady_drag);
    const float growth = (float)fleck_exp((double)plan->steady_drag * seconds);
    const float push = vec3_length(steady_acceleration(uniforms, state->emitter));
    return FLECK_MIN((state->fastest + push * seconds / 2) * seconds * growth, FLECK_FAR);
}

fleck_box fleck_emitter_box(const fleck_uniforms *uniforms, const fleck_emitter_state *state)
{
    if (!(state->bounds.min.x <= state->bounds.max.x))
        return state->bounds;
    const fleck_box padded = box_padded(&state->bounds, rewind_reach(uniforms, state)),
                    *box = &padded;
    if (!state->emitter->local)
        return padded;
    const fleck_affine matrix = fleck_drawn_matrix(uniforms);
    fleck_box turned = FLECK_EMPTY_BOX;
    for (int corner = 0; corner < 8; corner++) {
        fleck_vec3 place = affine_point(&matrix, fleck_xyz(corner & 1 ? box->max.x : box->min.x,
                                                           corner & 2 ? box->max.y : box->min.y,
                                                           corner & 4 ? box->max.z : box->min.z));
        box_include(&turned, &(fleck_box){place, place});
    }
    return turned;
}
