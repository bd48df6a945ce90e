// Textures of awkward sizes, and the game's own.
#include "rig.h"

#include <stdlib.h>

// Red and then green along its longer side. Free its pixels.
static fleck_image make_strip(int width, int height)
{
    uint8_t *pixels = calloc((size_t)width * height, 4);
    assert_non_null(pixels);

    for (int i = 0; pixels && i < width * height; i++) {
        bool second = width > height ? i % width >= width / 2 : i / width >= height / 2;
        pixels[i * 4 + (second ? 1 : 0)] = pixels[i * 4 + 3] = 255;
    }
    return (fleck_image){(uint64_t)width << 32 | (uint64_t)height, width, height, pixels};
}

RIG_TEST(a_texture_past_the_limit_is_scaled_down_with_one_warning)
{
    renew_renderer(r);
    fleck_image strip = make_strip(max_texture_side(r) * 2 + 6, 2);
    fleck_material *flipbook = add_quad(r, ORIGIN, 4, WHITE);
    flipbook->image = &strip;
    flipbook->columns = flipbook->frames = 2;
    add_quad(r, fleck_xyz(4, 0, 0), 1, WHITE);

    // Each frame is whole up to its edge, and the other texture is drawn too.
    render(r);
    assert_pixel(r, 69, 50, 255, 0, 0);
    assert_pixel(r, 90, 50, 255, 255, 255);
    r->records[0].frame = 1;
    render(r);
    assert_pixel(r, 30, 50, 0, 255, 0);

    assert_int_equal(r->warning_count, 1);
    assert_mentions(r->warning, "scaled down");
    assert_int_equal(measure_renderer(r).scaled_textures, 1);
    free((void *)strip.pixels);
}

static void check_strip(rig *r, int width, int height)
{
    renew_renderer(r);
    fleck_image strip = make_strip(width, height);
    add_quad(r, ORIGIN, 8, WHITE)->image = &strip;
    render(r);
    free((void *)strip.pixels);

    assert_pixel(r, 30, 30, 255, 0, 0);
    assert_pixel(r, 70, 70, 0, 255, 0);
    assert_int_equal(measure_renderer(r).atlas_bytes, width * height * 4);
    assert_int_equal(r->warning_count, 0);
}

RIG_TEST(a_wide_strip_takes_its_own_size)
{
    check_strip(r, 2560, 128);
}

RIG_TEST(a_tall_strip_takes_its_own_size)
{
    check_strip(r, 128, 2560);
}

RIG_TEST(a_texture_comes_back_after_another_list_has_repacked_the_atlas)
{
    fleck_image strip = make_strip(2560, 128);
    fleck_material *material = add_quad(r, ORIGIN, 8, WHITE);

    for (int i = 0; i < 2; i++) {
        material->image = quarters_image(16);
        render(r);
        assert_pixel(r, 30, 70, 0, 0, 255);
        material->image = &strip;
        render(r);
        assert_pixel(r, 30, 70, 255, 0, 0);
    }
    free((void *)strip.pixels);
}

RIG_TEST(a_new_texture_uploads_only_itself_and_its_own_mipmaps)
{
    renew_renderer(r);
    fleck_image strip = make_strip(200, 200);
    add_quad(r, ORIGIN, 8, WHITE)->image = &strip;
    render(r);
    free((void *)strip.pixels);

    add_quad(r, ORIGIN, 8, WHITE)->image = quarters_image(8);
    render(r);
    assert_pixel(r, 30, 70, 0, 0, 255);
    const size_t bytes = measure_renderer(r).uploaded_bytes;
    assert_true(bytes > 16 * 16 * 4 && bytes <= 16 * 16 * 4 * 4 / 3);

    render(r);
    assert_int_equal(measure_renderer(r).uploaded_bytes, 0);
}

RIG_TEST(a_games_texture_takes_the_place_of_the_image)
{
    fleck_material *material = add_quad(r, ORIGIN, 8, (fleck_color){1, 1, 1, 0.5F});
    material->texture = make_game_texture(r, quarters_image(16));
    material->columns = material->rows = 2;
    material->frames = 4;
    r->records[0].frame = 2;

    render(r);
    assert_pixel(r, 89, 10, 0, 0, 128);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(a_texture_past_the_limit_is_scaled_down_with_one_warning),
        RIG_CASE(a_wide_strip_takes_its_own_size),
        RIG_CASE(a_tall_strip_takes_its_own_size),
        RIG_CASE(a_texture_comes_back_after_another_list_has_repacked_the_atlas),
        RIG_CASE(a_new_texture_uploads_only_itself_and_its_own_mipmaps),
        RIG_CASE(a_games_texture_takes_the_place_of_the_image),
    };
    return RUN_ON_EACH_API(tests);
}
