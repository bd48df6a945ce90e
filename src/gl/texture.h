// Texture units, formats, and the 2D textures that the renderer draws into.
#ifndef FLECK_GL_TEXTURE_H
#define FLECK_GL_TEXTURE_H

#include "device.h"

#include "fleck/frame_plan.h"

// A unit is the plan's binding. The game's own come later, and are not touched.
enum {
    UNIT_DEPTH = FLECK_BINDING_DEPTH,
    UNIT_SCENE = FLECK_BINDING_SCENE,
    UNIT_COUNT = FLECK_BINDING_GAME,
};

static inline bool unit_has_array(int unit)
{
    return unit == FLECK_BINDING_ATLAS || unit == FLECK_BINDING_DATA_ATLAS;
}

// The most that the renderer draws to at once.
enum { MAX_COLOR_TARGETS = FLECK_SUM_COUNT };

// What GL tells of a framebuffer's attachment. It does not tell the format.
typedef struct gl_format_traits {
    GLint bits[4]; // red, green, blue and alpha; or depth and stencil
    bool floating, srgb;
} gl_format_traits;

typedef struct gl_format {
    GLenum name;
    GLenum layout, type; // ES wants these even with no pixels to upload
    gl_format_traits traits;
    unsigned features; // that the device must have
} gl_format;

// Every format that a texture here can have, by index. NULL past the last.
const gl_format *fleck_gl_format(int index);
// NULL if it is not one of them.
const gl_format *fleck_gl_format_named(GLenum name);

static inline bool fleck_gl_is_depth(const gl_format *format)
{
    return format->layout == GL_DEPTH_COMPONENT || format->layout == GL_DEPTH_STENCIL;
}

typedef struct gl_texture {
    GLuint name;
    int width, height;
    GLenum format;
} gl_texture;

void fleck_gl_bind_texture(const gl_device *gl, int unit, GLuint name);
// Sets the filters of the bound texture, and clamps it.
void fleck_gl_set_filters(const gl_device *gl, GLenum target, GLint minified, GLint magnified);

// Gives a texture this size and format, unless it has them. It is left bound to UNIT_SCENE.
void fleck_gl_texture_resize(const gl_device *gl, gl_texture *texture, int width, int height,
                             GLenum format);
void fleck_gl_texture_release(const gl_device *gl, gl_texture *texture);

// Binds `framebuffer`, with `count` colour textures and a depth texture or NULL. False if the
// device cannot draw to them.
bool fleck_gl_attach(const gl_device *gl, GLuint framebuffer, const gl_texture *colors, int count,
                     const gl_texture *depth);

#endif
