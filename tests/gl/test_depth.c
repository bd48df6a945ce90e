// The game's depth: its formats, its conventions, and a texture of it.
#include "framebuffers.h"

enum {
    DEPTH_COMPONENT32 = 0x81A7,
    LOWER_LEFT = 0x8CA1,
    ZERO_TO_ONE = 0x935F,
};

// Sorted and not, on a wall of this depth.
static void check_wall(rig *r, GLenum format, int samples, float depth)
{
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        target wall = bind_target(GL_RGBA8, format, samples, depth);
        draw(r);
        read_target(r, wall);
        assert_depth_probes(r);
    }
}

RIG_TEST(depth_hides_and_softens_in_any_format)
{
    static const GLenum formats[] = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24,
                                     GL_DEPTH24_STENCIL8,  GL_DEPTH_COMPONENT32F,
                                     GL_DEPTH32F_STENCIL8, DEPTH_COMPONENT32};
    add_depth_probes(r);

    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (formats[i] == DEPTH_COMPONENT32 && !is_desktop(r))
            continue;
        check_wall(r, formats[i], 0, 0.5F);
        check_wall(r, formats[i], 4, 0.5F);
    }
}

RIG_TEST(reversed_depth_is_followed)
{
    add_depth_probes(r);
    r->list.projection[10] *= -1;
    r->list.projection[14] *= -1;
    glDepthFunc(GL_GREATER);
    check_wall(r, GL_DEPTH_COMPONENT32F, 0, 0.5F);
}

RIG_TEST(the_depth_range_is_followed)
{
    add_depth_probes(r);
    glDepthRangef(0.1F, 1);
    check_wall(r, GL_DEPTH_COMPONENT24, 0, 0.55F);
    glDepthRangef(0.2F, 0.4F);
    check_wall(r, GL_DEPTH_COMPONENT24, 0, 0.3F);

    // WebGL has no range that runs backward.
    if (r->api != API_WEBGL) {
        glDepthRangef(0.8F, 0);
        glDepthFunc(GL_GEQUAL);
        check_wall(r, GL_DEPTH_COMPONENT24, 0, 0.4F);
    }
}

RIG_TEST(the_end_of_the_depth_range_is_no_surface)
{
    // The far plane is at z = -10, so a surface there would leave a quarter of this one.
    add_quad(r, fleck_xyz(0, 0, -9), 2, WHITE)->soft = 4;
    glDepthRangef(0, 0.5F);
    target sky = bind_target(GL_RGBA8, GL_DEPTH_COMPONENT32F, 0, 0.5F);

    draw(r);
    read_target(r, sky);
    assert_pixel(r, 50, 50, 255, 255, 255);
}

RIG_TEST(clip_depth_from_zero_to_one_is_followed)
{
    if (!is_desktop(r))
        skip();
    LOAD_GL(void, glClipControl, (GLenum, GLenum));
    glClipControl(LOWER_LEFT, ZERO_TO_ONE);

    add_depth_probes(r);
    r->list.projection[10] = -1 / 20.0F;
    r->list.projection[14] = 0;
    check_wall(r, GL_DEPTH_COMPONENT32F, 0, 0.5F);
}

// Leaves the texture attached to the bound framebuffer, and bound.
static GLuint attach_depth_texture(float depth)
{
    GLuint texture = make_texture(GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, SIDE, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture, 0);
    glClearBufferfv(GL_DEPTH, 0, &depth);
    return texture;
}

RIG_TEST(a_depth_texture_softens_in_perspective_whatever_its_sampling)
{
    // 13 away, between planes at 1 and 100.
    bind_target(GL_RGBA8, GL_DEPTH_COMPONENT16, 0, 1);
    r->options.depth_texture = attach_depth_texture((1 - 1 / 13.0F) / (1 - 1 / 100.0F));
    set_perspective(r);
    add_quad(r, ORIGIN, 4, WHITE)->soft = 4;
    render(r);
    assert_pixel(r, 50, 50, 191, 191, 191);

    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    render(r);
    assert_pixel(r, 50, 50, 191, 191, 191);
}

RIG_TEST(a_depth_texture_may_be_attached)
{
    add_depth_probes(r);
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        target wall = bind_target(GL_RGBA8, GL_DEPTH_COMPONENT16, 0, 1);
        r->options.depth_texture = attach_depth_texture(0.5F);

        draw(r);
        read_target(r, wall);
        assert_depth_probes(r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(depth_hides_and_softens_in_any_format),
        RIG_CASE(reversed_depth_is_followed),
        RIG_CASE(the_depth_range_is_followed),
        RIG_CASE(the_end_of_the_depth_range_is_no_surface),
        RIG_CASE(clip_depth_from_zero_to_one_is_followed),
        RIG_CASE(a_depth_texture_softens_in_perspective_whatever_its_sampling),
        RIG_CASE(a_depth_texture_may_be_attached),
    };
    return RUN_ON_EACH_API(tests);
}
