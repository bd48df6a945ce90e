// A game's own framebuffers and textures, for the rig to draw into.
#ifndef FRAMEBUFFERS_H
#define FRAMEBUFFERS_H

#include "rig.h"

typedef struct target {
    GLuint framebuffer, color, depth;
    GLenum color_format;
} target;

// Binds a black one, with the depth of a wall that fills the view. At 0.5, the wall is at z = 0.
target bind_target(GLenum color_format, GLenum depth_format, int samples, float depth);

// Gives the bound framebuffer a renderbuffer.
GLuint attach_buffer(GLenum attachment, GLenum format, int samples);

// Reads its read buffer into the rig's pixels, with the bottom row first.
void read_target(rig *r, target drawn);

// Square, unfiltered, and left bound.
GLuint make_texture(GLint format, GLenum layout, GLenum type, int side, const void *pixels);

#endif
