#include "blend.h"

static void query(const gl_device *gl, unsigned indexed_feature, GLenum name, int buffer,
                  GLint *values)
{
    if (fleck_gl_has(gl, indexed_feature))
        gl->GetIntegeri_v(name, (GLuint)buffer, values);
    else
        gl->GetIntegerv(name, values);
}

gl_blend_state fleck_gl_get_blend_state(const gl_device *gl, int buffer)
{
    gl_blend_state state = {0};

    if (fleck_gl_has(gl, FEATURE_INDEXED_MASK))
        state.enabled = gl->IsEnabledi(GL_BLEND, (GLuint)buffer);
    else
        state.enabled = gl->IsEnabled(GL_BLEND);
    query(gl, FEATURE_INDEXED_MASK, GL_COLOR_WRITEMASK, buffer, state.color_mask);

    query(gl, FEATURE_INDEXED_BLEND, GL_BLEND_SRC_RGB, buffer, &state.factors.source);
    query(gl, FEATURE_INDEXED_BLEND, GL_BLEND_DST_RGB, buffer, &state.factors.destination);
    query(gl, FEATURE_INDEXED_BLEND, GL_BLEND_SRC_ALPHA, buffer, &state.factors.source_alpha);
    query(gl, FEATURE_INDEXED_BLEND, GL_BLEND_DST_ALPHA, buffer, &state.factors.destination_alpha);
    query(gl, FEATURE_INDEXED_BLEND, GL_BLEND_EQUATION_RGB, buffer, &state.equation);
    query(gl, FEATURE_INDEXED_BLEND, GL_BLEND_EQUATION_ALPHA, buffer, &state.alpha_equation);
    return state;
}

void fleck_gl_set_blend_enabled(const gl_device *gl, int buffer, bool enabled)
{
    if (!fleck_gl_has(gl, FEATURE_INDEXED_MASK))
        fleck_gl_set_enabled(gl, GL_BLEND, enabled);
    else if (enabled)
        gl->Enablei(GL_BLEND, (GLuint)buffer);
    else
        gl->Disablei(GL_BLEND, (GLuint)buffer);
}

void fleck_gl_set_blend_factors(const gl_device *gl, int buffer, gl_blend_factors factors)
{
    if (fleck_gl_has(gl, FEATURE_INDEXED_BLEND))
        gl->BlendFuncSeparatei((GLuint)buffer, factors.source, factors.destination,
                               factors.source_alpha, factors.destination_alpha);
    else
        gl->BlendFuncSeparate(factors.source, factors.destination, factors.source_alpha,
                              factors.destination_alpha);
}

// The `Separate` calls refuse an advanced equation, such as GL_MULTIPLY_KHR.
static void set_equations(const gl_device *gl, int buffer, GLenum color, GLenum alpha)
{
    bool indexed = fleck_gl_has(gl, FEATURE_INDEXED_BLEND);

    if (color == alpha && indexed)
        gl->BlendEquationi((GLuint)buffer, color);
    else if (color == alpha)
        gl->BlendEquation(color);
    else if (indexed)
        gl->BlendEquationSeparatei((GLuint)buffer, color, alpha);
    else
        gl->BlendEquationSeparate(color, alpha);
}

void fleck_gl_set_blend_state(const gl_device *gl, int buffer, const gl_blend_state *state)
{
    fleck_gl_set_blend_enabled(gl, buffer, state->enabled);
    fleck_gl_set_blend_factors(gl, buffer, state->factors);
    set_equations(gl, buffer, state->equation, state->alpha_equation);

    const GLint *mask = state->color_mask;
    if (fleck_gl_has(gl, FEATURE_INDEXED_MASK))
        gl->ColorMaski((GLuint)buffer, mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    else
        gl->ColorMask(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
}
