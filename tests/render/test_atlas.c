// Packing and scaling images, which need no GL.
#include "testing.h"

#include "render/atlas.h"

enum { MAX_IMAGES = 64 };

static const atlas_limits roomy = {16384, 256};

// Packing reads no pixels.
static bool add_image(texture_atlas *atlas, uint64_t id, int width, int height, uint64_t draw,
                      atlas_limits limits)
{
    const fleck_image image = {id, width, height, (const uint8_t *)""};
    return fleck_atlas_add(atlas, &image, IMAGE_STRAIGHT, draw, limits, NULL) &&
           fleck_atlas_settle(atlas, draw, limits, NULL);
}

static void check_layout(const texture_atlas *atlas, atlas_limits limits)
{
    const atlas_entry *entries = atlas->entries.data;
    assert_true(atlas->size.width <= limits.max_side && atlas->size.height <= limits.max_side);

    for (const atlas_entry *a = entries; a < entries + atlas->entry_count; a++) {
        assert_in_range(a->x, 0, atlas->size.width - a->width);
        assert_in_range(a->y, 0, atlas->size.height - a->height);
        assert_in_range(a->layer, 0, atlas->size.layers - 1);
        for (const atlas_entry *b = entries; b < a; b++)
            assert_true(a->layer != b->layer || a->x >= b->x + b->width ||
                        b->x >= a->x + a->width || a->y >= b->y + b->height ||
                        b->y >= a->y + a->height);
    }
}

static int random_side(uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return 1 + (int)(*seed >> 8 & 0xFFFF) % (8 << (*seed >> 24) % 11);
}

TEST(random_images_stay_inside_and_apart_with_few_repacks)
{
    for (uint32_t run = 0; run < 100; run++) {
        const atlas_limits limits = {2048 << run % 3, 256};
        texture_atlas atlas = {0};
        uint32_t seed = run;
        int repacks = 0;

        for (int i = 0; i < MAX_IMAGES; i++) {
            int width = random_side(&seed);
            atlas.allocated = true;
            assert_true(add_image(&atlas, i, width, random_side(&seed), 1, limits));
            check_layout(&atlas, limits);
            repacks += atlas.allocated ? 0 : 1;
        }

        assert_int_equal(atlas.entry_count, MAX_IMAGES);
        assert_in_range(repacks, 1, MAX_IMAGES / 3);
        fleck_buffer_release(&atlas.entries, NULL);
    }
}

TEST(a_large_image_and_a_sprite_take_about_their_own_memory)
{
    static const int sizes[][2] = {{2560, 128},  {128, 2560}, {3000, 300},
                                   {2100, 2100}, {8192, 64},  {1024, 1024}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        texture_atlas atlas = {0};
        assert_true(add_image(&atlas, 1, 64, 64, 1, roomy));
        assert_true(add_image(&atlas, 2, sizes[i][0], sizes[i][1], 1, roomy));

        size_t own = (size_t)sizes[i][0] * sizes[i][1] * 4;
        assert_in_range(fleck_atlas_bytes(&atlas), own, own * 2);
        fleck_buffer_release(&atlas.entries, NULL);
    }
}

TEST(stale_images_make_room_and_a_full_device_refuses)
{
    const atlas_limits two_layers = {2048, 2};
    texture_atlas atlas = {0};
    assert_true(add_image(&atlas, 1, 2048, 2048, 1, two_layers));
    assert_true(add_image(&atlas, 2, 2048, 2048, STALE_AFTER_DRAWS, two_layers));
    assert_true(add_image(&atlas, 3, 2048, 2048, STALE_AFTER_DRAWS + 2, two_layers));
    assert_int_equal(atlas.entry_count, 2);

    assert_false(add_image(&atlas, 4, 2048, 2048, STALE_AFTER_DRAWS + 3, two_layers));
    assert_true(add_image(&atlas, 4, 2048, 2048, STALE_AFTER_DRAWS + 4, two_layers));
    check_layout(&atlas, two_layers);
    fleck_buffer_release(&atlas.entries, NULL);
}

static void check_scaled(image_use use, fleck_color_space space, const uint8_t expected[8])
{
    // White, black, and a red that does not show. Each texel covers one and a half of them.
    static const uint8_t pixels[] = {255, 255, 255, 255, 0, 0, 0, 255, 255, 0, 0, 0};
    const fleck_image images[] = {{1, 3, 1, pixels}, {2, 1, 3, pixels}};
    texel_converter converter;
    uint8_t texels[8];

    fleck_texels_begin(&converter, &images[0], use, space, 2, 1);
    fleck_texels_convert_row(&converter, 0, texels);
    assert_memory_equal(texels, expected, 8);

    fleck_texels_begin(&converter, &images[1], use, space, 1, 2);
    fleck_texels_convert_row(&converter, 0, texels);
    fleck_texels_convert_row(&converter, 1, texels + 4);
    assert_memory_equal(texels, expected, 8);
}

TEST(scaling_averages_premultiplied_colour_by_area)
{
    // Two thirds of 255 is 170, and the sRGB code of two thirds is 213.
    check_scaled(IMAGE_STRAIGHT, FLECK_GAMMA, (const uint8_t[]){170, 170, 170, 255, 0, 0, 0, 85});
    check_scaled(IMAGE_STRAIGHT, FLECK_LINEAR, (const uint8_t[]){213, 213, 213, 255, 0, 0, 0, 85});
    check_scaled(IMAGE_MASK, FLECK_GAMMA, (const uint8_t[]){170, 170, 170, 170, 170, 0, 0, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_images_stay_inside_and_apart_with_few_repacks),
        cmocka_unit_test(a_large_image_and_a_sprite_take_about_their_own_memory),
        cmocka_unit_test(stale_images_make_room_and_a_full_device_refuses),
        cmocka_unit_test(scaling_averages_premultiplied_colour_by_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
