// Normal maps, six-way lighting, motion vectors, decals, and the scene's depth.
#include "rig.h"

// By the sRGB specification.
static int encoded(double light)
{
    return (int)lrint(255 *
                      (light < 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055));
}

#define assert_light(r, light) \
    assert_pixel(r, 50, 50, encoded(light), encoded(light), encoded(light))

static fleck_layers *set_lit_square(rig *r, square_kind kind)
{
    fleck_layers *layers = set_square(r, kind, WHITE);
    r->materials[0].lit = true;
    r->look.color_space = FLECK_LINEAR;
    r->options.sun_color = fleck_xyz(1, 1, 1);
    r->options.ambient_color = ORIGIN;
    return layers;
}

static void render_in_sun(rig *r, float x, float y, float z)
{
    r->options.toward_sun = fleck_xyz(x, y, z);
    render(r);
}

// (0.48, 0.6, 0.64). A surface gets (n · l + 0.3) / 1.3 of a light.
static const fleck_image slope = TEXEL_IMAGE(40, "\xBD\xCC\xD1\xFF");

RIG_TEST(a_normal_map_has_red_to_the_right_and_green_up)
{
    FOR_EACH_KIND(kind) {
        fleck_layers *layers = set_lit_square(r, kind);
        layers->normal_map = &slope;
        render_in_sun(r, 1, 0, 0);
        assert_light(r, 0.78 / 1.3);
        render_in_sun(r, 0, 1, 0);
        assert_light(r, 0.9 / 1.3);
        render_in_sun(r, 0, -1, 0);
        assert_light(r, 0);

        layers->normal_strength = 0;
        render_in_sun(r, 0, 1, 0);
        assert_light(r, 0.3 / 1.3);
    }
}

RIG_TEST(a_normal_map_turns_and_mirrors_with_its_particle)
{
    for (square_kind kind = AS_QUAD; kind <= AS_MESH; kind++) {
        set_lit_square(r, kind)->normal_map = &slope;
        r->records[0].rotation = 16384;
        render_in_sun(r, 0, 1, 0);
        assert_light(r, 0.78 / 1.3);
        render_in_sun(r, -1, 0, 0);
        assert_light(r, 0.9 / 1.3);

        r->records[0].rotation = 0;
        r->records[0].size[0] = half_of(-10);
        render_in_sun(r, -1, 0, 0);
        assert_light(r, 0.78 / 1.3);
        render_in_sun(r, 0, 0, 1);
        assert_light(r, 0.94 / 1.3);
    }
}

RIG_TEST(six_way_maps_give_the_light_from_each_side)
{
    static const fleck_image positive = TEXEL_IMAGE(41, "\x33\x66\x99\xFF"); // 0.2, 0.4, 0.6
    static const fleck_image negative = TEXEL_IMAGE(42, "\xCC\xFF\x1A\x80"); // 0.8, 1, 0.1
    static const fleck_image to_red = {43, 2, 1, (const uint8_t *)"\0\0\0\xFF\xFF\0\0\xFF"};
    static const float cases[][4] = {{1, 0, 0, 0.2F},
                                     {0, 1, 0, 0.4F},
                                     {0, 0, -1, 0.6F},
                                     {-1, 0, 0, 0.8F},
                                     {0, -1, 0, 1},
                                     {0, 0, 1, 0.102F},
                                     {0.6F, -0.8F, 0, 0.36F * 0.2F + 0.64F}};
    FOR_EACH_KIND(kind) {
        fleck_layers *layers = set_lit_square(r, kind);
        layers->six_way[0] = &positive;
        layers->six_way[1] = &negative;
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            render_in_sun(r, cases[i][0], cases[i][1], cases[i][2]);
            assert_light(r, cases[i][3]);
        }

        // Ambient light gets the mean of the six. The glow is read at a half, and doubled.
        r->options.sun_color = ORIGIN;
        r->options.ambient_color = fleck_xyz(0, 1, 0);
        layers->glow = (fleck_ramp){&to_red, 1};
        r->values[0].glow = half_of(2);
        render(r);
        assert_pixel(r, 50, 50, encoded(2 * 0.2159), encoded(3.102 / 6), 0);
    }
}

// Two frames side by side. Along u or along v, red rises in the first and green in the second.
static const fleck_image *rising_frames(bool along_v)
{
    static uint8_t pixels[2][64][128][4];
    static const fleck_image images[2] = {{44, 128, 64, pixels[0][0][0]},
                                          {45, 128, 64, pixels[1][0][0]}};
    for (int row = 0; row < 64; row++) {
        for (int column = 0; column < 128; column++) {
            uint8_t *pixel = pixels[along_v][row][column];
            pixel[column / 64] = (uint8_t)(4 * (along_v ? row : column % 64) + 2);
            pixel[3] = 255;
        }
    }
    return &images[along_v];
}

RIG_TEST(motion_vectors_slide_each_frame_toward_the_other)
{
    static const fleck_image right = TEXEL_IMAGE(46, "\xFF\x80\0\xFF"),
                             up = TEXEL_IMAGE(47, "\x80\xFF\0\xFF");
    for (square_kind kind = AS_QUAD; kind <= AS_MESH; kind++) {
        fleck_layers *layers = set_square(r, kind, WHITE);
        r->materials[0].columns = r->materials[0].frames = 2;
        r->records[0].frame = 0.25F;
        layers->motion_strength = 0.25F;

        // The first has moved on by 1/16, and the second back by 3/16.
        r->materials[0].image = rising_frames(false);
        layers->motion = &right;
        render(r);
        assert_pixel(r, 50, 50, 85, 44, 0); // 0.75 × (129 − 16), and 0.25 × (129 + 48)

        r->materials[0].image = rising_frames(true);
        layers->motion = &up;
        render(r);
        assert_pixel(r, 50, 50, 109, 20, 0);
    }
}

// Draws a blue wall at this z, and then the rig's list.
static void render_over_wall(rig *r, float z)
{
    const fleck_draw_list list = r->list;
    const int index = list.batch_count;
    add_quad(r, fleck_xyz(0, 0, z), 30, (fleck_color){0, 0, 1, 1})->blend = FLECK_BLEND_OPAQUE;

    fleck_draw_list wall = r->list;
    wall.color_space = r->look.color_space;
    wall.batches = &r->batches[index];
    wall.batch_count = 1;
    r->list = list;

    begin(r);
    assert_true(draw_list(r, &wall, NULL));
    draw(r);
    end(r);
}

// Four units wide, and its box reaches so many of its widths to either side.
static void add_decal(rig *r, float depth)
{
    fleck_material *material = add_quad(r, ORIGIN, 4, WHITE);
    material->form = FLECK_FORM_POSE;
    material->image = uv_image();
    add_layers(r, 0)->decal_depth = depth;
    set_perspective(r);
}

RIG_TEST(a_decal_lies_on_the_surfaces_in_its_box)
{
    add_decal(r, 0.5F);
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        render_over_wall(r, -1);
        assert_pixel(r, 60, 44, 202, 89, 0); // it sees (1.155, 0.605) of the wall
        assert_pixel(r, 69, 50, 0, 0, 255);  // the quad itself is here, but x is 2.145

        // A surface in front does not hide it.
        render_over_wall(r, 1);
        assert_pixel(r, 70, 44, 246, 96, 0); // (1.845, 0.495)
        render_over_wall(r, -3);
        assert_pixel(r, 50, 50, 0, 0, 255);
    }
}

RIG_TEST(a_decal_shows_from_inside_its_box)
{
    add_decal(r, 3);
    render_over_wall(r, -1);
    assert_pixel(r, 60, 44, 202, 89, 0);
    assert_pixel(r, 69, 50, 0, 0, 255);
}

RIG_TEST(a_decal_with_no_surface_shows_only_in_a_preview)
{
    add_decal(r, 0.5F);
    render(r);
    assert_int_equal(count_lit(r), 0);

    r->options.decal_planes = true;
    render(r);
    assert_pixel(r, 60, 44, 195, 93, 0); // (1.05, 0.55)
    assert_int_equal(count_lit(r), 1600);
}

RIG_TEST(a_decal_is_lit_as_the_surface_is)
{
    add_decal(r, 0.5F);
    r->materials[0].image = &(fleck_image)TEXEL_IMAGE(48, "\xFF\xFF\xFF\xFF");
    r->materials[0].lit = true;
    r->extras[0].pose.right[0] = 0.8F;
    r->extras[0].pose.right[2] = 0.6F;
    r->look.color_space = FLECK_LINEAR;
    r->options.toward_sun = fleck_xyz(0.8F, 0, 0.6F);
    r->options.sun_color = fleck_xyz(1, 1, 1);
    r->options.ambient_color = ORIGIN;
    render_over_wall(r, -0.5F);
    assert_light(r, 0.9 / 1.3);
}

RIG_TEST(the_scenes_depth_hides_and_softens)
{
    add_depth_probes(r);
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        render_over_wall(r, 0);
        assert_pixel(r, 20, 50, 0, 0, 255);
        assert_pixel(r, 50, 50, 64, 64, 255);
        assert_pixel(r, 80, 50, 255, 255, 255);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(a_normal_map_has_red_to_the_right_and_green_up),
        RIG_CASE(a_normal_map_turns_and_mirrors_with_its_particle),
        RIG_CASE(six_way_maps_give_the_light_from_each_side),
        RIG_CASE(motion_vectors_slide_each_frame_toward_the_other),
        RIG_CASE(a_decal_lies_on_the_surfaces_in_its_box),
        RIG_CASE(a_decal_shows_from_inside_its_box),
        RIG_CASE(a_decal_with_no_surface_shows_only_in_a_preview),
        RIG_CASE(a_decal_is_lit_as_the_surface_is),
        RIG_CASE(the_scenes_depth_hides_and_softens),
    };
    return RUN_ON_EACH_API(tests);
}
