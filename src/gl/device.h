// The GL context: its functions, what it can do, and its errors.
#ifndef FLECK_GL_DEVICE_H
#define FLECK_GL_DEVICE_H

#include "core/base/support.h"
#include "opengl.h"

#include "fleck/gl.h"

// What a context may or may not have.
enum {
    FEATURE_DESKTOP = 1 << 0, // not OpenGL ES or WebGL
    FEATURE_COMPATIBILITY = 1 << 1,
    FEATURE_WEBGL = 1 << 2,
    FEATURE_SRGB_SWITCH = 1 << 3, // GL_FRAMEBUFFER_SRGB
    FEATURE_SAMPLE_MASK = 1 << 4,
    FEATURE_CLIP_DISTANCE = 1 << 5,
    FEATURE_CLIP_CONTROL = 1 << 6,
    FEATURE_PAUSE_FEEDBACK = 1 << 7,
    FEATURE_INDEXED_MASK = 1 << 8,  // each draw buffer has its own colour mask and GL_BLEND
    FEATURE_INDEXED_BLEND = 1 << 9, // and its own factors and equations
    FEATURE_INDIRECT = 1 << 10,
};

// NOLINTBEGIN(bugprone-macro-parentheses)
typedef struct gl_device {
#define X(result, name, parameters) result(GL_CALL *name) parameters;
    GL_FUNCTIONS(X)
#undef X
#define X(feature, result, name, parameters) result(GL_CALL *name) parameters;
    GL_OPTIONAL_FUNCTIONS(X)
#undef X
    unsigned features;
    bool unchecked; // during a stateless draw, GL is not asked about errors
    GLint max_side, max_layers, max_draw_buffers;
    char name[256]; // GL_RENDERER
} gl_device;
// NOLINTEND(bugprone-macro-parentheses)

bool fleck_gl_device_open(gl_device *gl, fleck_gl_loader *loader, fleck_error *error);

// Whether it has all of them.
static inline bool fleck_gl_has(const gl_device *gl, unsigned features)
{
    return (gl->features & features) == features;
}

void fleck_gl_set_enabled(const gl_device *gl, GLenum capability, bool enabled);

// Clears GL's error flags, and returns the gravest.
GLenum fleck_gl_take_error(const gl_device *gl);
const char *fleck_gl_error_name(GLenum code);

// False if GL has an error. `action` completes "the driver refused to".
bool fleck_gl_check(const gl_device *gl, const char *action, fleck_error *error);
bool fleck_gl_fail(GLenum code, const char *action, fleck_error *error);

#endif
