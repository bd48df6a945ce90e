#include "uniforms.h"

#include "core/base/macros.h"

fleck_affine fleck_matrix_before(const fleck_uniforms *uniforms, float left)
{
    const fleck_travel *travel = uniforms->travel;
    if (!travel || !(left > 0 && uniforms->step > 0))
        return uniforms->matrix;
    const fleck_transform then =
        fleck_transform_mix(&travel->from, &travel->to, FLECK_MAX(1 - left / uniforms->step, 0));
    return upright_matrix(uniforms->environment, &then);
}

fleck_affine fleck_drawn_matrix(const fleck_uniforms *uniforms)
{
    const fleck_environment *environment = uniforms->environment;
    const fleck_travel *travel = uniforms->travel;
    if (!travel || environment->fixed_step == 0)
        return uniforms->matrix;
    const fleck_transform between =
        fleck_transform_mix(&travel->before, &travel->to, 1 - environment_lag(environment));
    return upright_matrix(environment, &between);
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
