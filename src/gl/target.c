#include "target.h"

static bool is_window(const gl_target *target)
{
    return target->state->draw_framebuffer == 0;
}

bool fleck_gl_target_open(const gl_device *gl, gl_target *target, const gl_state *state,
                          fleck_error *error)
{
    *target = (gl_target){.state = state};

    // A lost context reports its error once, but never has a complete framebuffer.
    GLenum status = gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
    if (status != GL_FRAMEBUFFER_COMPLETE)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "the bound framebuffer is not complete (status 0x%X), or the OpenGL "
                          "context is lost or not current",
                          status);

    int count = is_window(target) ? 1 : FLECK_MIN(gl->max_draw_buffers, MAX_DRAW_BUFFERS);
    int used = 0;
    for (int i = 0; i < count; i++) {
        GLint buffer = GL_NONE;
        gl->GetIntegerv(GL_DRAW_BUFFER0 + i, &buffer);
        target->draw_buffers[i] = (GLenum)buffer;
        if (buffer != GL_NONE)
            used = i + 1;
    }
    if (used > 1 && target->draw_buffers[0] == GL_NONE)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "particles go to draw buffer 0, and the bound framebuffer has it off");

    target->draw_buffer_count = used;
    if (used > 1)
        gl->DrawBuffers(1, target->draw_buffers);
    return true;
}

static bool find_traits(GLenum name, bool depth, gl_format_traits *traits, fleck_error *error)
{
    const gl_format *format = fleck_gl_format_named(name);
    if (format && fleck_gl_is_depth(format) == depth)
        *traits = format->traits;
    else if (name)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "%s_format 0x%X is not a sized internal format of that kind",
                          depth ? "depth" : "color", name);
    return true;
}

bool fleck_gl_target_assume(gl_target *target, const gl_state *state, const fleck_gl_frame *frame,
                            fleck_error *error)
{
    *target = (gl_target){.state = state,
                          .described = true,
                          .color_format = frame->color_format,
                          .depth_format = frame->depth_format};
    return find_traits(frame->color_format, false, &target->color, error) &&
           find_traits(frame->depth_format, true, &target->depth, error);
}

void fleck_gl_target_close(const gl_device *gl, const gl_target *target)
{
    if (target->draw_buffer_count <= 1)
        return;

    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, target->state->draw_framebuffer);
    gl->DrawBuffers(target->draw_buffer_count, target->draw_buffers);
}

GLenum fleck_gl_target_color_buffer(const gl_device *gl, const gl_target *target)
{
    GLenum buffer = target->draw_buffers[0];
    if (buffer == GL_NONE || !is_window(target) || !fleck_gl_has(gl, FEATURE_DESKTOP))
        return buffer;

    // These names stand for several buffers.
    if (buffer == GL_BACK)
        return GL_BACK_LEFT;
    if (buffer == GL_FRONT || buffer == GL_LEFT || buffer == GL_FRONT_AND_BACK)
        return GL_FRONT_LEFT;
    return buffer == GL_RIGHT ? GL_FRONT_RIGHT : buffer;
}

static GLint attachment_value(const gl_device *gl, GLenum attachment, GLenum name)
{
    GLint value = 0;
    gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
    return value;
}

static GLint attachment_type(const gl_device *gl, GLenum attachment)
{
    return attachment_value(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
}

// `first_size` names the first of `channels` sizes, which GL numbers one after another.
static gl_format_traits describe(const gl_device *gl, GLenum attachment, GLenum first_size,
                                 int channels)
{
    gl_format_traits traits = {0};
    if (attachment == GL_NONE || attachment_type(gl, attachment) == GL_NONE)
        return traits;

    for (int i = 0; i < channels; i++)
        traits.bits[i] = attachment_value(gl, attachment, first_size + i);
    traits.floating =
        attachment_value(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
    return traits;
}

void fleck_gl_target_describe(const gl_device *gl, gl_target *target)
{
    if (target->described)
        return;
    target->described = true;

    GLenum color = fleck_gl_target_color_buffer(gl, target);
    target->color = describe(gl, color, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE, 4);
    if (target->color.bits[0] && target->state->srgb_writes)
        target->color.srgb =
            attachment_value(gl, color, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;

    GLenum depth = is_window(target) ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
    target->depth = describe(gl, depth, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE, 2);

    // A browser's canvas has stencil bits beside its depth, and may not say so.
    if (is_window(target) && fleck_gl_has(gl, FEATURE_WEBGL) && target->depth.bits[0] == 24)
        target->depth.bits[1] = 8;
}

bool fleck_gl_target_has_depth_texture(const gl_device *gl, const gl_target *target, GLuint texture)
{
    if (is_window(target) || attachment_type(gl, GL_DEPTH_ATTACHMENT) != GL_TEXTURE)
        return false;

    GLint name = attachment_value(gl, GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    return (GLuint)name == texture;
}

void fleck_gl_target_fit(const gl_device *gl, const gl_target *target, gl_texture *texture,
                         GLenum format)
{
    // It never shrinks, so that the cameras of a split screen share it.
    const GLint *viewport = target->state->viewport;
    int width = FLECK_MAX(texture->width, viewport[0] + viewport[2]);
    int height = FLECK_MAX(texture->height, viewport[1] + viewport[3]);

    fleck_gl_texture_resize(gl, texture, FLECK_CLAMP(width, 1, gl->max_side),
                            FLECK_CLAMP(height, 1, gl->max_side), format);
}
