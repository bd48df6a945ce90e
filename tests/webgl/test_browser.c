// What only a browser has: its canvas, its upload flags, and a context that can be lost on demand.
#include "gl/framebuffers.h"
#include "webgl.h"

enum { UNPACK_FLIP_Y_WEBGL = 0x9240, UNPACK_PREMULTIPLY_ALPHA_WEBGL = 0x9241 };

// Each bit of `kind` turns on one attribute. The canvas is black, with a wall at this depth.
static void use_canvas(rig *r, int kind, float depth)
{
    context_close();
    assert_true(context_open_canvas(
        (canvas_attributes){.antialias = kind & 1, .alpha = kind & 2, .stencil = kind & 4}));
    assert_true(fleck_gl_rebuild(r->renderer, context_loader, NULL));

    glClearColor(0, 0, 0, 1);
    glClearDepthf(depth);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void draw_and_read(rig *r)
{
    draw(r);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, r->pixels);
}

RIG_TEST(the_canvas_depth_hides_and_softens)
{
    add_depth_probes(r);
    for (int i = 0; i < 16; i++) {
        use_canvas(r, i / 2, 0.5F);
        r->list.transparency = (fleck_transparency)(i % 2);
        draw_and_read(r);
        assert_depth_probes(r);
    }
}

RIG_TEST(distortion_reads_the_canvas)
{
    add_haze_over_red(r);
    for (int kind = 0; kind < 4; kind++) {
        use_canvas(r, kind, 1);
        draw_and_read(r);
        assert_haze_over_red(r);
    }
}

RIG_TEST(upload_flags_do_no_harm_and_are_left_set)
{
    add_quad(r, ORIGIN, 8, WHITE)->image = quarters_image(16);
    glPixelStorei(UNPACK_FLIP_Y_WEBGL, GL_TRUE);
    glPixelStorei(UNPACK_PREMULTIPLY_ALPHA_WEBGL, GL_TRUE);
    render(r);
    assert_pixel(r, 30, 30, 255, 0, 0);

    GLint flips, premultiplies;
    glGetIntegerv(UNPACK_FLIP_Y_WEBGL, &flips);
    glGetIntegerv(UNPACK_PREMULTIPLY_ALPHA_WEBGL, &premultiplies);
    assert_true(flips && premultiplies);
}

RIG_TEST(every_draw_in_a_lost_context_fails)
{
    add_haze_over_red(r);
    render(r);
    begin(r);
    context_lose();

    // WebGL reports the loss only once.
    for (int i = 0; i < 3; i++) {
        fleck_error error;
        assert_false(try_draw(r, &error));
        assert_mentions(error.message, "lost");
    }
    assert_int_equal(fleck_gl_canvas_end(r->canvas), 0);
    assert_false(fleck_gl_canvas_begin(r->canvas, SIDE, SIDE, NULL, NULL));

    use_canvas(r, 0, 1);
    draw_and_read(r);
    assert_haze_over_red(r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(the_canvas_depth_hides_and_softens),
        RIG_CASE(distortion_reads_the_canvas),
        RIG_CASE(upload_flags_do_no_harm_and_are_left_set),
        RIG_CASE(every_draw_in_a_lost_context_fails),
    };
    return RUN_ON_EACH_API(tests);
}
