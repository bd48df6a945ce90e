// The game's framebuffer, for the length of one call.
#ifndef FLECK_GL_TARGET_H
#define FLECK_GL_TARGET_H

#include "state.h"

enum { MAX_DRAW_BUFFERS = 16 };

typedef struct gl_target {
    const gl_state *state; // has its name, viewport and scissor
    GLenum draw_buffers[MAX_DRAW_BUFFERS];
    int draw_buffer_count; // up to the last one that is on
    bool described;
    gl_format_traits color, depth;     // no bits where nothing is attached
    GLenum color_format, depth_format; // where the game has told them; or else 0
} gl_target;

// Checks that the bound framebuffer can be drawn to, and turns off its draw buffers but the first:
// the shaders have one output, and WebGL refuses to draw with fewer outputs than buffers.
bool fleck_gl_target_open(const gl_device *gl, gl_target *target, const gl_state *state,
                          fleck_error *error);
// In place of opening it, for a stateless draw.
bool fleck_gl_target_assume(gl_target *target, const gl_state *state, const fleck_gl_frame *frame,
                            fleck_error *error);
// Turns them on again. It does no harm after a failure to open.
void fleck_gl_target_close(const gl_device *gl, const gl_target *target);

// These two need the target to be bound. The first sets `color` and `depth`.
void fleck_gl_target_describe(const gl_device *gl, gl_target *target);
bool fleck_gl_target_has_depth_texture(const gl_device *gl, const gl_target *target,
                                       GLuint texture);

// The attachment or window buffer that is drawn to, as glReadBuffer names it.
GLenum fleck_gl_target_color_buffer(const gl_device *gl, const gl_target *target);

// Sizes a texture so that it can be read at the target's own pixel coordinates.
void fleck_gl_target_fit(const gl_device *gl, const gl_target *target, gl_texture *texture,
                         GLenum format);

#endif
