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

// Three white squares, at columns 20, 50 and 80: behind the wall, soft by 4 at 1 in front of it,
// and plain. The assertion wants them black, a quarter grey, and white.
void add_depth_probes(rig *r);
#define assert_depth_probes(r)                  \
    do {                                        \
        assert_pixel(r, 20, 50, 0, 0, 0);       \
        assert_pixel(r, 50, 50, 64, 64, 64);    \
        assert_pixel(r, 80, 50, 255, 255, 255); \
    } while (0)

// Red from column 50 on, under a haze from column 30 to 69 that reads 10 pixels to its right.
void add_haze_over_red(rig *r);
#define assert_haze_over_red(r)             \
    do {                                    \
        assert_pixel(r, 36, 50, 0, 0, 0);   \
        assert_pixel(r, 43, 50, 255, 0, 0); \
        assert_pixel(r, 66, 50, 255, 0, 0); \
    } while (0)

#endif
