// A blit of depth, or from a multisampled buffer, needs the same format on both sides. GL tells
// only a buffer's traits, and not always truly, so formats are tried until the driver takes one.
#include "scene_copy.h"

#include <string.h>

typedef struct blit {
    const gl_device *gl;
    const gl_target *target;
    GLbitfield buffer;
    GLuint framebuffer;
    gl_texture *texture;
    int min[2], max[2]; // in pixels
} blit;

// The driver may refuse this, with a GL error.
static void run_blit(const blit *job, GLenum format)
{
    const gl_device *gl = job->gl;
    const gl_state *state = job->target->state;
    bool color = job->buffer == GL_COLOR_BUFFER_BIT;

    fleck_gl_target_fit(gl, job->target, job->texture, format);
    if (color)
        fleck_gl_attach(gl, job->framebuffer, job->texture, 1, NULL);
    else
        fleck_gl_attach(gl, job->framebuffer, NULL, 0, job->texture);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, state->draw_framebuffer);

    // The game may read from another buffer than it draws to.
    GLint read_buffer = GL_NONE;
    bool switches = color && !gl->unchecked;
    if (switches) {
        gl->GetIntegerv(GL_READ_BUFFER, &read_buffer);
        gl->ReadBuffer(fleck_gl_target_color_buffer(gl, job->target));
    }

    gl->Disable(GL_SCISSOR_TEST);
    gl->BlitFramebuffer(job->min[0], job->min[1], job->max[0], job->max[1], job->min[0],
                        job->min[1], job->max[0], job->max[1], job->buffer, GL_NEAREST);
    fleck_gl_set_enabled(gl, GL_SCISSOR_TEST, state->scissor_test);

    if (switches)
        gl->ReadBuffer((GLenum)read_buffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, state->draw_framebuffer);
}

static GLenum try_blit(const blit *job, GLenum format)
{
    run_blit(job, format);
    return fleck_gl_take_error(job->gl);
}

// Whether another format may fare better.
static bool is_mismatch(GLenum code)
{
    return code != GL_NO_ERROR && code != GL_OUT_OF_MEMORY && code != GL_CONTEXT_LOST;
}

static bool same_traits(const gl_format_traits *a, const gl_format_traits *b)
{
    return memcmp(a->bits, b->bits, sizeof a->bits) == 0 && a->floating == b->floating &&
           a->srgb == b->srgb;
}

// Tries the formats that have the traits, or those that do not. Returns the last one's error.
static GLenum try_formats(const blit *job, const gl_format_traits *traits, bool matching)
{
    GLenum code = GL_INVALID_OPERATION;

    for (int i = 0; fleck_gl_format(i) && is_mismatch(code); i++) {
        const gl_format *format = fleck_gl_format(i);
        bool usable = fleck_gl_is_depth(format) == (job->buffer == GL_DEPTH_BUFFER_BIT) &&
                      fleck_gl_has(job->gl, format->features);
        if (usable && same_traits(&format->traits, traits) == matching)
            code = try_blit(job, format->name);
    }
    return code;
}

bool fleck_gl_copy_scene(const gl_device *gl, const gl_target *target, GLbitfield buffer,
                         const int rect[4], GLuint framebuffer, gl_scene_copy *copy,
                         fleck_error *error)
{
    FLECK_ASSERT(target->described);
    blit job = {.gl = gl,
                .target = target,
                .buffer = buffer,
                .framebuffer = framebuffer,
                .texture = &copy->texture,
                .min = {rect[0], rect[1]},
                .max = {rect[0] + rect[2], rect[1] + rect[3]}};

    bool depth = buffer == GL_DEPTH_BUFFER_BIT;
    GLenum told = depth ? target->depth_format : target->color_format;
    if (told) {
        run_blit(&job, told);
        return true;
    }
    if (copy->verified) {
        run_blit(&job, copy->texture.format);
        return true;
    }

    // An earlier error must not pass for a refused format.
    if (!fleck_gl_check(gl, "draw the particles", error))
        return false;

    const gl_format_traits *traits = depth ? &target->depth : &target->color;
    GLenum code = GL_INVALID_OPERATION;
    if (copy->texture.name && same_traits(&copy->source, traits))
        code = try_blit(&job, copy->texture.format);
    if (is_mismatch(code))
        code = try_formats(&job, traits, true);
    if (is_mismatch(code))
        code = try_formats(&job, traits, false);

    if (code == GL_NO_ERROR) {
        copy->source = *traits;
        copy->verified = true;
        return true;
    }

    fleck_gl_texture_release(gl, &copy->texture);
    if (!is_mismatch(code))
        return fleck_gl_fail(code, "copy the framebuffer", error);
    return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL, "%s",
                      depth ? "the driver cannot copy the framebuffer's depth, which soft and "
                              "unsorted particles read; give a depth_texture in the options"
                            : "the driver cannot copy the framebuffer's colour, which distortion "
                              "reads; draw to another format, or with no multisampling");
}
