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
