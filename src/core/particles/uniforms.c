#include "uniforms.h"

#include "core/base/macros.h"

static fleck_affine placed_matrix(const fleck_placement *placement, fleck_affine matrix)
{
    return placement ? fleck_affine_multiply(&matrix, &placement->matrix) : matrix;
}

void fleck_place_uniforms(fleck_uniforms *placed, const fleck_uniforms *whole,
                          const fleck_emitter *emitter)
{
    const fleck_placement *placement = emitter->placement;
    const double speed = emitter->speed;
    FLECK_ASSERT(placement && !whole->placement);
    *placed = *whole;
    placed->placement = placement;
    placed->color_space = placement->color_space;
    placed->matrix = placed_matrix(placement, whole->matrix);
    placed->scale *= placement->scale;
    placed->max_scale *= placement->scale;

    placed->time *= speed;
    placed->from_time *= speed;
    placed->last_step *= speed;
    placed->period *= speed;
    placed->now = (float)(whole->now * speed);
    placed->step = (float)(whole->step * speed);
    placed->linger = (float)(whole->linger * speed);
    placed->epoch_shift = (float)(whole->epoch_shift * speed);
}

fleck_affine fleck_matrix_before(const fleck_uniforms *uniforms, float left)
{
    const fleck_travel *travel = uniforms->travel;
    if (!travel || !(left > 0 && uniforms->step > 0))
        return uniforms->matrix;
    const fleck_transform then =
        fleck_transform_mix(&travel->from, &travel->to, FLECK_MAX(1 - left / uniforms->step, 0));
    return placed_matrix(uniforms->placement, upright_matrix(uniforms->environment, &then));
}

fleck_affine fleck_matrix_between(const fleck_uniforms *whole, const fleck_emitter *from,
                                  const fleck_emitter *to, float left)
{
    if (share_a_space(from, to))
        return FLECK_IDENTITY;

    const fleck_affine matrix = fleck_matrix_before(whole, left);
    const fleck_affine outward = placed_matrix(from->placement, matrix);
    if (!to->local)
        return outward;
    const fleck_affine of_target = placed_matrix(to->placement, matrix);
    const fleck_affine inward = fleck_affine_inverse(&of_target);
    return from->local ? fleck_affine_multiply(&inward, &outward) : inward;
}

fleck_affine fleck_drawn_matrix(const fleck_uniforms *uniforms)
{
    const fleck_environment *environment = uniforms->environment;
    const fleck_travel *travel = uniforms->travel;
    if (!travel || environment->fixed_step == 0)
        return uniforms->matrix;
    const fleck_transform between =
        fleck_transform_mix(&travel->before, &travel->to, 1 - environment_lag(environment));
    return placed_matrix(uniforms->placement, upright_matrix(environment, &between));
}

int fleck_age_steps(const fleck_uniforms *uniforms, const fleck_emitter *emitter, double *seconds)
{
    const double oldest =
        fleck_emitter_span(emitter, &emitter->start.age, uniforms->parameters).high;
    *seconds = FLECK_MAX(oldest / FLECK_MAX_AGE_STEPS, FLECK_MAX_SUBSTEP);
    return (int)FLECK_CLAMP(ceil(oldest / FLECK_MAX_SUBSTEP), 0, FLECK_MAX_AGE_STEPS);
}

fleck_uniforms fleck_past_uniforms(const fleck_uniforms *present, double seconds, int back)
{
    fleck_uniforms past = *present;
    past.travel = NULL;
    past.parameters_before = NULL;
    past.arrival[1] = past.arrival[0];
    past.step = (float)seconds;
    past.time = present->from_time - back * seconds;
    past.from_time = past.time - seconds;
    past.now = present->now - (float)(present->time - past.time);
    return past;
}
