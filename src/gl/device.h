// The GL context: its functions, the saving of its state, and targets to draw into.
#ifndef FLECK_GL_DEVICE_H
#define FLECK_GL_DEVICE_H

#include "core/base/support.h"
#include "opengl.h"

#include "fleck/gl.h"

// What each texture unit is for. The atlas is an array; the others are 2D.
enum { UNIT_ATLAS, UNIT_MATERIALS, UNIT_COLOR, UNIT_DEPTH, UNIT_SCENE, UNIT_COUNT };

typedef struct gl_device {
#define X(result, name, parameters) \
    result(GL_CALL *name) parameters; // NOLINT(bugprone-macro-parentheses)
    GL_FUNCTIONS(X)
#undef X
    bool embedded; // OpenGL ES
    GLint max_side, max_layers;
} gl_device;

bool fleck_gl_device_open(gl_device *gl, fleck_gl_loader *loader, fleck_error *error);

enum { GL_SWITCH_COUNT = 5, GL_STORE_COUNT = 10 };

// All that the renderer ever changes.
typedef struct gl_state {
    GLint program, vertex_array, array_buffer, pack_buffer, unpack_buffer;
    GLint draw_framebuffer, read_framebuffer, viewport[4];
    GLint active_texture, textures[UNIT_COUNT], samplers[UNIT_COUNT];
    GLint blend_factors[4], blend_equations[2], color_mask[4];
    GLint depth_function, depth_mask, front_face;
    GLint stores[GL_STORE_COUNT];
    GLboolean switches[GL_SWITCH_COUNT];
} gl_state;

// Saves the state, and then sets what every pass takes for granted: no culling, samplers or pixel
// buffers, packed rows, all colour channels, and blending that adds.
void fleck_gl_enter(const gl_device *gl, gl_state *state);
void fleck_gl_leave(const gl_device *gl, const gl_state *state);

void fleck_gl_switch(const gl_device *gl, GLenum capability, bool on);
void fleck_gl_bind(const gl_device *gl, int unit, GLuint texture);
// Sets the filters of the bound texture, and clamps it.
void fleck_gl_filter(const gl_device *gl, GLenum target, GLint minified, GLint magnified);

typedef struct gl_surface {
    GLuint texture;
    int width, height;
    GLenum format;
} gl_surface;

// Gives a surface this size and format, unless it has them. It is left bound to UNIT_SCENE.
void fleck_gl_surface_fit(const gl_device *gl, gl_surface *surface, int width, int height,
                          GLenum format);
void fleck_gl_surface_release(const gl_device *gl, gl_surface *surface);

// Binds `framebuffer`, with up to three colour surfaces and a depth surface or NULL.
// False if the device cannot draw to them.
bool fleck_gl_attach(const gl_device *gl, GLuint framebuffer, const gl_surface *colors, int count,
                     const gl_surface *depth);

#endif
