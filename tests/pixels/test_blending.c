// Blends, materials, order-independent transparency and the canvas.
#include "rig.h"

RIG_TEST(each_blend_follows_its_formula)
{
    // C = (1, 0.5, 0) and A = 0.5 over D = 0.4.
    static const struct {
        fleck_blend blend;
        int color[3];
    } cases[] = {
        {FLECK_BLEND_ALPHA, {179, 115, 51}},   {FLECK_BLEND_ADDITIVE, {230, 166, 102}},
        {FLECK_BLEND_MULTIPLY, {102, 77, 51}}, {FLECK_BLEND_OPAQUE, {255, 128, 0}},
        {FLECK_BLEND_SCREEN, {179, 140, 102}}, {FLECK_BLEND_PREMULTIPLIED, {179, 115, 51}}};
    r->look.background = (fleck_color){0.4F, 0.4F, 0.4F, 1};
    fleck_material *material = add_quad(r, ORIGIN, 4, (fleck_color){1, 0.5F, 0, 0.5F});
    // A lone particle looks the same without sorting.
    for (int i = 0; i < 12; i++) {
        const int *color = cases[i / 2].color;
        material->blend = cases[i / 2].blend;
        r->list.transparency = i & 1 ? FLECK_TRANSPARENCY_OIT : FLECK_TRANSPARENCY_SORT;
        render(r);
        assert_pixel(r, 50, 50, color[0], color[1], color[2]);
        assert_pixel(r, 5, 5, 102, 102, 102);
    }
}

RIG_TEST(textures_are_premultiplied_in_the_colour_space)
{
    static const fleck_image grey = {7, 1, 1, (const uint8_t *)"\x80\x80\x80\x80"};
    fleck_material *material = add_quad(r, ORIGIN, 4, WHITE);
    material->image = &grey;
    render(r);
    assert_pixel(r, 50, 50, 64, 64, 64);
    r->look.color_space = FLECK_LINEAR; // 0.2159 × 0.502 = 0.1084, whose code is 93
    render(r);
    assert_pixel(r, 50, 50, 93, 93, 93);
    material->blend = FLECK_BLEND_PREMULTIPLIED;
    render(r);
    assert_pixel(r, 50, 50, 128, 128, 128);
}

RIG_TEST(light_on_a_transparent_picture_gets_the_least_alpha)
{
    r->look.background.a = 0;
    add_quad(r, ORIGIN, 4, (fleck_color){0.5F, 0.25F, 0, 1})->blend = FLECK_BLEND_ADDITIVE;
    render(r);
    assert_pixel(r, 50, 50, 255, 128, 0);
    assert_near(r->pixels[50][50][3], 128, 1);
    assert_int_equal(r->pixels[5][5][3], 0);
}

RIG_TEST(unsorted_panes_mix_the_same_in_either_order)
{
    r->list.transparency = FLECK_TRANSPARENCY_OIT;
    add_quad(r, ORIGIN, 4, (fleck_color){1, 0, 0, 0.5F});
    add_quad(r, ORIGIN, 4, (fleck_color){0, 1, 0, 0.5F});
    render(r);
    assert_pixel(r, 50, 50, 96, 96, 0); // they share a coverage of 0.75
    // Depths span 6 with the panes' radii, so the weight halves with each unit: 4 to 1.
    r->records[0].position[2] = 2;
    for (int i = 0; i < 2; i++) {
        render(r);
        assert_pixel(r, 50, 50, 153, 38, 0);
        fleck_record first = r->records[0];
        r->records[0] = r->records[1];
        r->records[1] = first;
    }
}

// So many that their depths are found four at a time, and they are copied past the caches.
RIG_TEST(a_large_list_weighs_and_draws_as_a_small_one)
{
    enum { COUNT = 4099 };
    static fleck_record records[COUNT];
    r->list.transparency = FLECK_TRANSPARENCY_OIT;
    add_quad(r, ORIGIN, 0, (fleck_color){0, 0, 0, 0});
    add_quad(r, fleck_xyz(0, 0, 2), 4, (fleck_color){1, 0, 0, 0.5F});
    add_quad(r, ORIGIN, 4, (fleck_color){0, 1, 0, 0.5F});
    add_quad(r, fleck_xyz(4, 4, 0), 1, WHITE);
    for (int i = 0; i < COUNT; i++)
        records[i] = r->records[0];
    records[1001] = r->records[1];
    records[3003] = r->records[2];
    records[COUNT - 1] = r->records[3];

    r->list.records = records;
    r->list.record_count = r->batches[0].count = COUNT;
    r->list.batch_count = 1;
    render(r);
    assert_pixel(r, 50, 50, 153, 38, 0);
    assert_pixel(r, 90, 10, 255, 255, 255);
}

RIG_TEST(unsorted_layers_keep_their_order)
{
    r->list.transparency = FLECK_TRANSPARENCY_OIT;
    add_quad(r, fleck_xyz(0, 0, 3), 4, (fleck_color){1, 0, 0, 1});
    add_quad(r, ORIGIN, 4, (fleck_color){0, 1, 0, 0.75F});
    r->batches[1].layer = 1;
    render(r);
    assert_pixel(r, 50, 50, 64, 191, 0);
}

RIG_TEST(opaque_particles_hide_what_is_behind)
{
    add_quad(r, fleck_xyz(0, 0, 1), 2, (fleck_color){0, 0, 1, 1})->blend = FLECK_BLEND_OPAQUE;
    add_quad(r, ORIGIN, 6, (fleck_color){1, 0, 0, 1});
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        render(r);
        assert_pixel(r, 50, 50, 0, 0, 255);
        assert_pixel(r, 75, 50, 255, 0, 0);
    }
}

RIG_TEST(a_mask_erodes)
{
    fleck_material *material = add_quad(r, ORIGIN, 10, (fleck_color){1, 1, 1, 0.5F});
    material->mask = ramp_image();
    material->erosion_softness = 0.2F;
    render(r);
    // (m − 1 + 0.5 × 1.2) / 0.2, with m = (column + 0.5) / 100
    assert_pixel(r, 39, 50, 0, 0, 0);
    assert_near(r->pixels[50][49][0], 121, 4);
    assert_pixel(r, 61, 50, 255, 255, 255);
}

RIG_TEST(particles_fade_near_the_camera)
{
    fleck_material *material = add_quad(r, fleck_xyz(0, 0, 8), 4, WHITE);
    material->near_fade[0] = 1;
    material->near_fade[1] = 5;
    material->emissive = 2;
    render(r);
    assert_pixel(r, 50, 50, 128, 128, 128);
}

RIG_TEST(lit_surfaces_take_the_sun_and_point_lights)
{
    r->look.color_space = FLECK_LINEAR;
    r->options.toward_sun = fleck_xyz(0, 0, 2);
    r->options.sun_color = fleck_xyz(0.4F, 0, 0);
    r->options.ambient_color = fleck_xyz(0.1F, 0, 0);
    const fleck_light lamp = {{0, 0, 2}, 4, {0, 2, 0}}; // (1 − 2/4)² × 2 = 0.5
    r->list.lights = &lamp;
    r->list.light_count = 1;
    fleck_material *material = add_quad(r, ORIGIN, 4, WHITE);
    material->lit = true;
    material->form = FLECK_FORM_POSE;
    render(r);
    assert_pixel(r, 50, 50, 188, 188, 0);
}

RIG_TEST(distortion_shifts_the_scene_along_the_slope)
{
    add_haze_over_red(r);
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        r->batches[1].layer = i;
        render(r);
        assert_haze_over_red(r);
        assert_pixel(r, 43, 27, 0, 0, 0);
    }
}

RIG_TEST(overdraw_counts_fragments_that_show_nothing)
{
    r->look.overdraw = r->options.overdraw = true;
    add_quad(r, ORIGIN, 8, (fleck_color){0, 0, 0, 0});
    add_quad(r, ORIGIN, 2, WHITE);
    render(r);
    assert_pixel(r, 2, 2, 0, 0, 0);
    assert_pixel(r, 20, 20, 13, 26, 128);
    assert_pixel(r, 50, 50, 0, 115, 204);
}

RIG_TEST(supersampling_covers_an_edge_by_its_fraction)
{
    r->look.supersample = 4;
    add_quad(r, fleck_xyz(0.025F, 0, 0), 2, (fleck_color){8, 8, 8, 1});
    render(r);
    assert_pixel(r, 60, 50, 64, 64, 64);
    assert_pixel(r, 40, 50, 191, 191, 191);
}

RIG_TEST(bloom_spreads_only_bright_light)
{
    r->look.bloom = 1;
    fleck_material *material = add_quad(r, ORIGIN, 1, (fleck_color){0.25F, 0, 0, 1});
    render(r);
    assert_int_equal(count_lit(r), 100);
    material->emissive = 32;
    render(r);
    assert_true(r->pixels[50][58][0] > r->pixels[50][62][0] && r->pixels[50][62][0] > 0);
    assert_int_equal(r->pixels[50][58][1], 0);
}

RIG_TEST(tone_mapping_keeps_the_low_range_and_rolls_off_the_high)
{
    r->look.tone_map = true;
    r->look.exposure = 2;
    add_quad(r, ORIGIN, 4, (fleck_color){0.5F, 0.25F, 0, 1});
    render(r);
    assert_pixel(r, 50, 50, 217, 128, 0); // 1 − 0.3² / 0.6 = 0.85
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(each_blend_follows_its_formula),
        RIG_CASE(textures_are_premultiplied_in_the_colour_space),
        RIG_CASE(light_on_a_transparent_picture_gets_the_least_alpha),
        RIG_CASE(unsorted_panes_mix_the_same_in_either_order),
        RIG_CASE(a_large_list_weighs_and_draws_as_a_small_one),
        RIG_CASE(unsorted_layers_keep_their_order),
        RIG_CASE(opaque_particles_hide_what_is_behind),
        RIG_CASE(a_mask_erodes),
        RIG_CASE(particles_fade_near_the_camera),
        RIG_CASE(lit_surfaces_take_the_sun_and_point_lights),
        RIG_CASE(distortion_shifts_the_scene_along_the_slope),
        RIG_CASE(overdraw_counts_fragments_that_show_nothing),
        RIG_CASE(supersampling_covers_an_edge_by_its_fraction),
        RIG_CASE(bloom_spreads_only_bright_light),
        RIG_CASE(tone_mapping_keeps_the_low_range_and_rolls_off_the_high),
    };
    return RUN_ON_EACH_API(tests);
}
