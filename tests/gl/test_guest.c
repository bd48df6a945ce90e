// Drawing inside a game: its framebuffer, depth, textures and state.
#include "rig.h"

#include <string.h>

static const fleck_vec3 origin = {0, 0, 0};
static const fleck_color white = {1, 1, 1, 1};

typedef struct target {
    GLuint framebuffer, buffers[2];
} target;

// Black, with the depth of a wall that fills the view.
static target bind_target(int samples, GLenum depth_format, float depth)
{
    target made;
    const GLenum formats[2] = {GL_RGBA8, depth_format};
    const GLenum places[2] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    glGenFramebuffers(1, &made.framebuffer);
    glGenRenderbuffers(2, made.buffers);
    glBindFramebuffer(GL_FRAMEBUFFER, made.framebuffer);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, made.buffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, formats[i], SIDE, SIDE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, places[i], GL_RENDERBUFFER, made.buffers[i]);
    }
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    glViewport(0, 0, SIDE, SIDE);
    glClearBufferfv(GL_COLOR, 0, (const float[]){0, 0, 0, 1});
    glClearBufferfv(GL_DEPTH, 0, &depth);
    return made;
}

// Reads it, with the bottom row first, and deletes it.
static void finish_target(rig *r, target drawn)
{
    target plain = bind_target(0, GL_DEPTH_COMPONENT16, 1);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, drawn.framebuffer);
    glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, plain.framebuffer);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, r->pixels);
    glDeleteFramebuffers(2, (GLuint[]){drawn.framebuffer, plain.framebuffer});
    glDeleteRenderbuffers(2, drawn.buffers);
    glDeleteRenderbuffers(2, plain.buffers);
}

static GLuint make_texture(GLint format, GLenum layout, GLenum type, int side, const void *pixels)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, side, side, 0, layout, type, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

RIG_TEST(the_games_depth_hides_and_softens_in_any_format)
{
    static const GLenum formats[] = {GL_DEPTH_COMPONENT16, GL_DEPTH24_STENCIL8,
                                     GL_DEPTH_COMPONENT32F};
    add_quad(r, fleck_xyz(-3, 0, -1), 2, white);
    add_quad(r, fleck_xyz(0, 0, 1), 2, white)->soft = 4;
    add_quad(r, fleck_xyz(3, 0, 1), 2, white);
    for (int i = 0; i < 12; i++) {
        r->list.transparency = (fleck_transparency)(i & 1);
        target wall = bind_target(i & 2 ? 4 : 0, formats[i / 4], 0.5F); // at z = 0
        draw(r);
        finish_target(r, wall);
        assert_pixel(r, 20, 50, 0, 0, 0);
        assert_pixel(r, 50, 50, 64, 64, 64);
        assert_pixel(r, 80, 50, 255, 255, 255);
    }
}

RIG_TEST(reversed_depth_is_followed)
{
    r->list.projection[10] *= -1;
    r->list.projection[14] *= -1;
    add_quad(r, fleck_xyz(-3, 0, -1), 2, white);
    add_quad(r, fleck_xyz(0, 0, 1), 2, white)->soft = 4;
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        target wall = bind_target(0, GL_DEPTH_COMPONENT32F, 0.5F);
        glDepthFunc(GL_GREATER);
        draw(r);
        glDepthFunc(GL_LESS);
        finish_target(r, wall);
        assert_pixel(r, 20, 50, 0, 0, 0);
        assert_pixel(r, 50, 50, 64, 64, 64);
    }
}

RIG_TEST(a_depth_texture_softens_in_perspective)
{
    static float depths[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        depths[i] = (1 - 1 / 13.0F) / (1 - 1 / 100.0F); // 13 away, between planes at 1 and 100
    r->options.depth_texture =
        make_texture(GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, SIDE, depths);
    set_perspective(r);
    add_quad(r, origin, 4, white)->soft = 4;
    paint(r);
    assert_pixel(r, 50, 50, 191, 191, 191);
    glDeleteTextures(1, &r->options.depth_texture);
}

RIG_TEST(a_games_texture_takes_the_place_of_the_image)
{
    GLuint texture =
        make_texture(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 32, quarters_image(16)->pixels);
    fleck_material *material = add_quad(r, origin, 8, (fleck_color){1, 1, 1, 0.5F});
    material->texture = texture;
    material->columns = material->rows = 2;
    material->frames = 4;
    r->records[0].frame = 2;
    paint(r);
    assert_pixel(r, 89, 10, 0, 0, 128);
    glDeleteTextures(1, &texture);
}

RIG_TEST(a_split_screen_keeps_to_its_viewport_and_scissor)
{
    add_quad(r, origin, 20, white);
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        target screen = bind_target(0, GL_DEPTH_COMPONENT24, 1);
        glViewport(50, 20, 50, 50);
        glScissor(0, 0, 90, 100);
        glEnable(GL_SCISSOR_TEST);
        draw(r);
        glDisable(GL_SCISSOR_TEST);
        finish_target(r, screen);
        assert_int_equal(count_lit(r), 40 * 50);
        assert_pixel(r, 50, 20, 255, 255, 255);
    }
}

enum { STATE_SIZE = 256 };

static void read_state(GLint state[STATE_SIZE])
{
    static const GLenum names[] = {GL_ACTIVE_TEXTURE,
                                   GL_CURRENT_PROGRAM,
                                   GL_VERTEX_ARRAY_BINDING,
                                   GL_ARRAY_BUFFER_BINDING,
                                   GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                   GL_PIXEL_UNPACK_BUFFER_BINDING,
                                   GL_PIXEL_PACK_BUFFER_BINDING,
                                   GL_DRAW_FRAMEBUFFER_BINDING,
                                   GL_READ_FRAMEBUFFER_BINDING,
                                   GL_RENDERBUFFER_BINDING,
                                   GL_VIEWPORT,
                                   GL_SCISSOR_BOX,
                                   GL_SCISSOR_TEST,
                                   GL_BLEND,
                                   GL_BLEND_SRC_RGB,
                                   GL_BLEND_DST_RGB,
                                   GL_BLEND_SRC_ALPHA,
                                   GL_BLEND_DST_ALPHA,
                                   GL_BLEND_EQUATION_RGB,
                                   GL_BLEND_EQUATION_ALPHA,
                                   GL_COLOR_WRITEMASK,
                                   GL_DEPTH_TEST,
                                   GL_DEPTH_FUNC,
                                   GL_DEPTH_WRITEMASK,
                                   GL_CULL_FACE,
                                   GL_FRONT_FACE,
                                   GL_DITHER,
                                   GL_UNPACK_ALIGNMENT,
                                   GL_UNPACK_ROW_LENGTH,
                                   GL_UNPACK_SKIP_ROWS,
                                   GL_PACK_ALIGNMENT,
                                   GL_DRAW_BUFFER0,
                                   GL_READ_BUFFER,
                                   GL_COLOR_CLEAR_VALUE};
    memset(state, 0, STATE_SIZE * sizeof *state);
    GLint *at = state;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++, at += 4)
        glGetIntegerv(names[i], at);
    for (int unit = 0; unit < 8; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, at++);
        glGetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, at++);
        glGetIntegerv(GL_SAMPLER_BINDING, at++);
    }
    glActiveTexture(state[0]);
}

RIG_TEST(odd_state_does_no_harm_and_is_left_as_it_was)
{
    add_quad(r, origin, 8, white)->image = quarters_image(16);
    r->materials[0].soft = 1;
    add_quad(r, origin, 2, white)->distortion = 0.1F;
    r->list.transparency = FLECK_TRANSPARENCY_OIT;
    r->look.bloom = 1;
    bind_target(0, GL_DEPTH_COMPONENT24, 1);
    GLuint buffer, sampler, array;
    glGenBuffers(1, &buffer);
    glGenSamplers(1, &sampler);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    for (int unit = 0; unit < 7; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        make_texture(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 1, NULL);
        glBindSampler(unit, sampler);
    }
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 3);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glEnable(GL_CULL_FACE);
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_DEPTH_TEST);
    glFrontFace(GL_CW);
    glViewport(1, 2, 30, 40);
    glBlendEquation(GL_FUNC_SUBTRACT);
    glBlendFunc(GL_DST_COLOR, GL_SRC_ALPHA);
    glColorMask(0, 1, 0, 1);
    glDepthFunc(GL_NEVER);

    GLint before[STATE_SIZE], after[STATE_SIZE];
    read_state(before);
    draw(r);
    read_state(after);
    assert_memory_equal(before, after, sizeof before);
    paint(r);
    read_state(after);
    assert_memory_equal(before, after, sizeof before);
    assert_pixel(r, 15, 15, 255, 0, 0);
}

static void *load_nothing(const char *name)
{
    (void)name;
    return NULL;
}

RIG_TEST(what_cannot_be_done_is_refused_with_its_cause)
{
    fleck_error error;
    assert_null(fleck_gl_create(load_nothing, NULL, &error));
    assert_non_null(strstr(error.message, "is missing"));
    assert_false(fleck_gl_canvas_begin(r->canvas, 1 << 20, 10, NULL, &error));
    assert_non_null(strstr(error.message, "1048576x10"));
    const fleck_image wide = {3, 1 << 20, 1, NULL};
    add_quad(r, origin, 1, white)->image = &wide;
    assert_false(fleck_gl_draw_with(r->renderer, &r->list, NULL, &error));
    assert_int_equal(error.status, FLECK_ERROR_UNSUPPORTED);
}

int main(void)
{
    // The one with odd state comes last, since it leaves the context so.
    const struct CMUnitTest tests[] = {
        RIG_CASE(the_games_depth_hides_and_softens_in_any_format),
        RIG_CASE(reversed_depth_is_followed),
        RIG_CASE(a_depth_texture_softens_in_perspective),
        RIG_CASE(a_games_texture_takes_the_place_of_the_image),
        RIG_CASE(a_split_screen_keeps_to_its_viewport_and_scissor),
        RIG_CASE(what_cannot_be_done_is_refused_with_its_cause),
        RIG_CASE(odd_state_does_no_harm_and_is_left_as_it_was),
    };
    return RUN_ON_BOTH(tests);
}
