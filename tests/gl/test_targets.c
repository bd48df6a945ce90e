// The game's colour buffers: their formats, their number, and the part that may be drawn to.
#include "framebuffers.h"

enum { FRAMEBUFFER_SRGB = 0x8DB9, UPPER_LEFT = 0x8CA2, NEGATIVE_ONE_TO_ONE = 0x935E };

RIG_TEST(distortion_reads_any_format_with_any_samples)
{
    static const GLenum formats[] = {GL_RGB565,  GL_RGBA4,    GL_RGB5_A1,      GL_RGB8,
                                     GL_RGBA8,   GL_RGB10_A2, GL_R8,           GL_RG8,
                                     GL_RGBA16F, GL_RG16F,    GL_SRGB8_ALPHA8, GL_R11F_G11F_B10F};
    add_haze_over_red(r);

    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        for (int samples = 0; samples <= 4; samples += 4) {
            target screen = bind_target(formats[i], GL_DEPTH_COMPONENT16, samples, 1);
            draw(r);
            read_target(r, screen);
            assert_haze_over_red(r);
        }
    }
}

// The second buffer is blue, and is the one that is read.
static target bind_two_buffers(void)
{
    target screen = bind_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0, 1);
    attach_buffer(GL_COLOR_ATTACHMENT1, GL_RGBA8, 0);
    glDrawBuffers(2, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glClearBufferfv(GL_COLOR, 1, (const float[]){0, 0, 1, 1});
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    return screen;
}

// Then reads the first.
static void check_second_buffer_untouched(rig *r, target screen)
{
    GLint buffer;
    glGetIntegerv(GL_DRAW_BUFFER1, &buffer);
    assert_int_equal(buffer, GL_COLOR_ATTACHMENT1);
    read_target(r, screen);
    assert_pixel(r, 43, 50, 0, 0, 255);
    assert_pixel(r, 80, 50, 0, 0, 255);

    glReadBuffer(GL_COLOR_ATTACHMENT0);
    read_target(r, screen);
}

RIG_TEST(of_two_draw_buffers_only_the_first_is_drawn_and_read)
{
    add_haze_over_red(r);
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        target screen = bind_two_buffers();
        draw(r);
        check_second_buffer_untouched(r, screen);
        assert_haze_over_red(r);
    }

    render(r);
    target screen = bind_two_buffers();
    fleck_gl_canvas_show(r->canvas);
    check_second_buffer_untouched(r, screen);
    assert_haze_over_red(r);
}

RIG_TEST(a_canvas_shows_the_same_bytes_on_any_target)
{
    // Dark enough for the straight part of the sRGB curve, the middle, and near the top.
    r->look.background = (fleck_color){8 / 255.0F, 128 / 255.0F, 240 / 255.0F, 1};
    render(r);

    bool has_switch = is_desktop(r) || has_extension("GL_EXT_sRGB_write_control");
    for (int i = 0; i < 4; i++) {
        target screen = bind_target(i % 2 ? GL_SRGB8_ALPHA8 : GL_RGBA8, GL_DEPTH_COMPONENT16, 0, 1);
        bool encodes = i < 2;
        if (has_switch && encodes)
            glEnable(FRAMEBUFFER_SRGB);
        else if (has_switch)
            glDisable(FRAMEBUFFER_SRGB);

        fleck_gl_canvas_show(r->canvas);
        assert_true(fleck_gl_canvas_check(r->canvas, NULL));
        if (has_switch)
            assert_int_equal(glIsEnabled(FRAMEBUFFER_SRGB), encodes);
        read_target(r, screen);
        assert_pixel(r, 50, 50, 8, 128, 240);
    }
}

RIG_TEST(a_linear_list_is_encoded_by_an_srgb_target)
{
    r->look.color_space = FLECK_LINEAR;
    add_quad(r, ORIGIN, 4, (fleck_color){1, 1, 1, 0.5F});
    if (is_desktop(r))
        glEnable(FRAMEBUFFER_SRGB);

    target screen = bind_target(GL_SRGB8_ALPHA8, GL_DEPTH_COMPONENT16, 0, 1);
    draw(r);
    read_target(r, screen);
    assert_pixel(r, 50, 50, 188, 188, 188);
}

RIG_TEST(a_split_screen_keeps_to_its_viewport_and_scissor)
{
    add_quad(r, ORIGIN, 20, WHITE);
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        target screen = bind_target(GL_RGBA8, GL_DEPTH_COMPONENT24, 0, 1);
        glViewport(50, 20, 50, 50);
        glScissor(0, 0, 90, 100);
        glEnable(GL_SCISSOR_TEST);
        draw(r);
        glDisable(GL_SCISSOR_TEST);

        read_target(r, screen);
        assert_int_equal(count_lit(r), 40 * 50);
        assert_pixel(r, 50, 20, 255, 255, 255);
    }
}

RIG_TEST(only_what_particles_cover_marks_the_stencil)
{
    add_quad(r, ORIGIN, 2, (fleck_color){1, 0, 0, 1});
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        target screen = bind_target(GL_RGBA8, GL_DEPTH24_STENCIL8, 0, 1);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                  screen.depth);
        glClearBufferiv(GL_STENCIL, 0, (const GLint[]){0});

        // Each pixel takes the first draw that reaches it.
        glEnable(GL_STENCIL_TEST);
        glStencilFunc(GL_EQUAL, 0, 0xFF);
        glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
        for (int pass = 0; pass < 2; pass++) {
            r->records[0].size[0] = half_of(pass ? 8 : 2);
            set_halves(r->records[0].color, pass ? WHITE : (fleck_color){1, 0, 0, 1}, 4);
            draw(r);
        }

        read_target(r, screen);
        assert_pixel(r, 50, 50, 255, 0, 0);
        assert_pixel(r, 80, 50, 255, 255, 255);
    }
}

RIG_TEST(an_upper_left_clip_origin_turns_all_of_the_picture_over)
{
    if (!is_desktop(r))
        skip();
    add_haze_over_red(r);
    r->materials[1].distortion = 0.04F; // reads 1 pixel to its right
    r->records[0].position[1] = r->records[1].position[1] = 3;
    LOAD_GL(void, glClipControl, (GLenum, GLenum));
    glClipControl(UPPER_LEFT, NEGATIVE_ONE_TO_ONE);

    // What lay at row 20 lies at row 79, and so does its glow.
    render(r);
    assert_pixel(r, 48, 90, 0, 0, 0);
    assert_pixel(r, 49, 90, 255, 0, 0);
    r->look.bloom = 1;
    r->materials[0].emissive = 4;
    render(r);
    assert_true(r->pixels[79][46][0] > r->pixels[20][46][0] + 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(distortion_reads_any_format_with_any_samples),
        RIG_CASE(of_two_draw_buffers_only_the_first_is_drawn_and_read),
        RIG_CASE(a_canvas_shows_the_same_bytes_on_any_target),
        RIG_CASE(a_linear_list_is_encoded_by_an_srgb_target),
        RIG_CASE(a_split_screen_keeps_to_its_viewport_and_scissor),
        RIG_CASE(only_what_particles_cover_marks_the_stencil),
        RIG_CASE(an_upper_left_clip_origin_turns_all_of_the_picture_over),
    };
    return RUN_ON_EACH_API(tests);
}
