#include "texture.h"

// clang-format off
#define UNORM(...) {{__VA_ARGS__}, false, false}
#define FLOAT(...) {{__VA_ARGS__}, true, false}
#define SRGB(...) {{__VA_ARGS__}, false, true}

// A copy of a format that is not listed takes the first one that works, so the wide ones lead.
static const gl_format formats[] = {
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, FLOAT(16, 16, 16, 16), 0},
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, UNORM(8, 8, 8, 8), 0},
    {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE, UNORM(8, 8, 8), 0},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, SRGB(8, 8, 8, 8), 0},
    {GL_RGBA32F, GL_RGBA, GL_FLOAT, FLOAT(32, 32, 32, 32), 0},
    {GL_RGB16F, GL_RGB, GL_HALF_FLOAT, FLOAT(16, 16, 16), 0},
    {GL_R11F_G11F_B10F, GL_RGB, GL_HALF_FLOAT, FLOAT(11, 11, 10), 0},
    {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, UNORM(16, 16, 16, 16), 0},
    {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, UNORM(10, 10, 10, 2), 0},
    {GL_RGB565, GL_RGB, GL_UNSIGNED_BYTE, UNORM(5, 6, 5), 0},
    {GL_RGB5_A1, GL_RGBA, GL_UNSIGNED_BYTE, UNORM(5, 5, 5, 1), 0},
    {GL_RGBA4, GL_RGBA, GL_UNSIGNED_BYTE, UNORM(4, 4, 4, 4), 0},
    {GL_RG32F, GL_RG, GL_FLOAT, FLOAT(32, 32), 0},
    {GL_RG16F, GL_RG, GL_HALF_FLOAT, FLOAT(16, 16), 0},
    {GL_RG8, GL_RG, GL_UNSIGNED_BYTE, UNORM(8, 8), 0},
    {GL_R32F, GL_RED, GL_FLOAT, FLOAT(32), 0},
    {GL_R16F, GL_RED, GL_HALF_FLOAT, FLOAT(16), 0},
    {GL_R8, GL_RED, GL_UNSIGNED_BYTE, UNORM(8), 0},

    {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, UNORM(24, 8), 0},
    {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, UNORM(24), 0},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, FLOAT(32), 0},
    {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, FLOAT(32, 8), 0},
    {GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, UNORM(32), FEATURE_DESKTOP},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, UNORM(16), 0},
};
// clang-format on

const gl_format *fleck_gl_format(int index)
{
    FLECK_ASSERT(index >= 0);
    return index < FLECK_COUNT_OF(formats) ? &formats[index] : NULL;
}

const gl_format *fleck_gl_format_named(GLenum name)
{
    for (int i = 0; i < FLECK_COUNT_OF(formats); i++)
        if (formats[i].name == name)
            return &formats[i];
    return NULL;
}

void fleck_gl_bind_texture(const gl_device *gl, int unit, GLuint name)
{
    FLECK_ASSERT(unit >= 0 && unit < UNIT_COUNT); // no other unit is restored
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    gl->BindTexture(unit_has_array(unit) ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D, name);
}

void fleck_gl_set_filters(const gl_device *gl, GLenum target, GLint minified, GLint magnified)
{
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, minified);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, magnified);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

// On ES, a texture that is set to a filter that it cannot have reads as black.
static bool can_filter(const gl_device *gl, const gl_format *format)
{
    if (fleck_gl_is_depth(format))
        return false;
    return format->type != GL_FLOAT || fleck_gl_has(gl, FEATURE_DESKTOP);
}

void fleck_gl_texture_resize(const gl_device *gl, gl_texture *texture, int width, int height,
                             GLenum format)
{
    if (!texture->name)
        gl->GenTextures(1, &texture->name);
    fleck_gl_bind_texture(gl, UNIT_SCENE, texture->name);
    if (texture->width == width && texture->height == height && texture->format == format)
        return;

    const gl_format *details = fleck_gl_format_named(format);
    FLECK_ASSERT(details);
    *texture = (gl_texture){texture->name, width, height, format};
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, details->layout,
                   details->type, NULL);

    GLint filter = can_filter(gl, details) ? GL_LINEAR : GL_NEAREST;
    fleck_gl_set_filters(gl, GL_TEXTURE_2D, filter, filter);
}

void fleck_gl_texture_release(const gl_device *gl, gl_texture *texture)
{
    gl->DeleteTextures(1, &texture->name);
    *texture = (gl_texture){0};
}

bool fleck_gl_attach(const gl_device *gl, GLuint framebuffer, const gl_texture *colors, int count,
                     const gl_texture *depth)
{
    FLECK_ASSERT(count <= MAX_COLOR_TARGETS);
    GLenum buffers[MAX_COLOR_TARGETS];
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);

    for (int i = 0; i < MAX_COLOR_TARGETS; i++) {
        buffers[i] = i < count ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, GL_TEXTURE_2D,
                                 i < count ? colors[i].name : 0, 0);
    }
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                             depth ? depth->name : 0, 0);

    gl->DrawBuffers(MAX_COLOR_TARGETS, buffers);
    gl->ReadBuffer(buffers[0]);
    return gl->unchecked || gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}
