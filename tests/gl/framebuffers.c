#include "framebuffers.h"

GLuint attach_buffer(GLenum attachment, GLenum format, int samples)
{
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);

    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    return buffer;
}

target bind_target(GLenum color_format, GLenum depth_format, int samples, float depth)
{
    target made = {.color_format = color_format};
    glGenFramebuffers(1, &made.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, made.framebuffer);
    made.color = attach_buffer(GL_COLOR_ATTACHMENT0, color_format, samples);
    made.depth = attach_buffer(GL_DEPTH_ATTACHMENT, depth_format, samples);

    glViewport(0, 0, SIDE, SIDE);
    glClearBufferfv(GL_COLOR, 0, (const float[]){0, 0, 0, 1});
    glClearBufferfv(GL_DEPTH, 0, &depth);
    return made;
}

static target copy_target(target from, GLenum color_format)
{
    target copy = bind_target(color_format, GL_DEPTH_COMPONENT16, 0, 1);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from.framebuffer);
    glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return copy;
}

void read_target(rig *r, target drawn)
{
    // Samples resolve only to their own format, and ES reads bytes only from a format of bytes.
    target copy = copy_target(drawn, drawn.color_format);
    if (drawn.color_format != GL_RGBA8 && drawn.color_format != GL_SRGB8_ALPHA8)
        copy = copy_target(copy, GL_RGBA8);

    glBindFramebuffer(GL_READ_FRAMEBUFFER, copy.framebuffer);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, r->pixels);
    glBindFramebuffer(GL_FRAMEBUFFER, drawn.framebuffer);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

GLuint make_texture(GLint format, GLenum layout, GLenum type, int side, const void *pixels)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, side, side, 0, layout, type, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}
