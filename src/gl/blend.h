// Blending and colour masks. Where each draw buffer has its own, only those in use are touched:
// the plain calls would set all of them.
#ifndef FLECK_GL_BLEND_H
#define FLECK_GL_BLEND_H

#include "device.h"

// The source and destination factors for colour, and then for alpha.
typedef struct gl_blend_factors {
    GLint source, destination, source_alpha, destination_alpha;
} gl_blend_factors;

#define BLEND_OVER \
    ((gl_blend_factors){GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA})

// Of one draw buffer.
typedef struct gl_blend_state {
    bool enabled;
    gl_blend_factors factors;
    GLint equation, alpha_equation;
    GLint color_mask[4];
} gl_blend_state;

gl_blend_state fleck_gl_get_blend_state(const gl_device *gl, int buffer);
void fleck_gl_set_blend_state(const gl_device *gl, int buffer, const gl_blend_state *state);

void fleck_gl_set_blend_enabled(const gl_device *gl, int buffer, bool enabled);
void fleck_gl_set_blend_factors(const gl_device *gl, int buffer, gl_blend_factors factors);

#endif
