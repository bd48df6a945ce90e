// Copies the game's depth and colour, which a shader may not read while it draws to them.
#ifndef FLECK_GL_SCENE_COPY_H
#define FLECK_GL_SCENE_COPY_H

#include "target.h"

typedef struct gl_scene_copy {
    gl_texture texture;
    gl_format_traits source; // of the last buffer that was copied to it
    bool verified;           // the driver has taken this copy during the present draw
} gl_scene_copy;

// Copies `buffer`, which is GL_COLOR_BUFFER_BIT or GL_DEPTH_BUFFER_BIT, through `framebuffer`. The
// target must have been described, and is bound again afterwards. The copy is bound to UNIT_SCENE.
bool fleck_gl_copy_scene(const gl_device *gl, const gl_target *target, GLbitfield buffer,
                         const int rect[4], GLuint framebuffer, gl_scene_copy *copy,
                         fleck_error *error);

#endif
