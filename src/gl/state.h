// Saves the game's GL state, sets what the renderer relies on, and puts the game's back.
#ifndef FLECK_GL_STATE_H
#define FLECK_GL_STATE_H

#include "blend.h"
#include "texture.h"

enum { MAX_CAPABILITIES = 32, MAX_PIXEL_STORES = 16 };

// All that the renderer changes, but for the viewport, which only a canvas does.
typedef struct gl_state {
    GLint program, vertex_array, array_buffer, pack_buffer, unpack_buffer;
    GLint draw_framebuffer, read_framebuffer, viewport[4];
    GLint active_texture, textures[UNIT_COUNT], samplers[UNIT_COUNT];
    GLint depth_function, depth_mask, front_face, polygon_modes[2];
    GLint clip_origin, clip_depth_mode;
    GLint pixel_stores[MAX_PIXEL_STORES];
    bool capabilities[MAX_CAPABILITIES];
    bool depth_test, scissor_test, srgb_writes;
    bool feedback_paused; // by the renderer
    gl_blend_state blends[MAX_COLOR_TARGETS];
    int blend_count;
} gl_state;

static inline bool depth_is_reversed(const gl_state *state)
{
    return state->depth_function == GL_GREATER || state->depth_function == GL_GEQUAL;
}

// Afterwards filled triangles reach every channel of the first `draw_buffers` buffers, blended
// with BLEND_OVER, and pixels move in packed rows. The game's viewport, scissor, stencil, depth
// and clip settings and GL_FRAMEBUFFER_SRGB stay in force.
void fleck_gl_save_state(const gl_device *gl, gl_state *state, int draw_buffers);
void fleck_gl_restore_state(const gl_device *gl, const gl_state *state);

// In place of saving it, for a stateless draw. Nothing can be restored from this.
void fleck_gl_assume_state(const gl_device *gl, gl_state *state, const fleck_gl_frame *frame);

#endif
