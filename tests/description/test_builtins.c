// What the manual says of the built-in textures holds of their pixels.
#include "samples.h"

#include <stdio.h>

enum { RED, GREEN, BLUE, ALPHA };

static fleck_description *made;

static const fleck_image *builtin(const char *stem, const char *suffix)
{
    char name[64];
    snprintf(name, sizeof name, "builtin:%s%s", stem, suffix);
    assert_true(fleck_description_add_builtin(made, FLECK_ASSET_IMAGE, name, NULL));
    return fleck_description_image(made, name);
}

// From 0 to 1. The image repeats.
static double texel(const fleck_image *image, int x, int y, int channel)
{
    const int at = y % image->height * image->width + x % image->width;
    return image->pixels[4 * at + channel] / 255.;
}

// The sum of the differences between a column or a row and the next.
static double contrast(const fleck_image *image, bool columns, int line)
{
    double sum = 0;
    for (int i = 0; i < image->width; i++)
        for (int channel = RED; channel <= ALPHA; channel++)
            sum += columns
                       ? fabs(texel(image, line, i, channel) - texel(image, line + 1, i, channel))
                       : fabs(texel(image, i, line, channel) - texel(image, i, line + 1, channel));
    return sum;
}

TEST(patterns_have_no_seam)
{
    const char *const names[] = {"clouds", "ripples", "streaks", "rays",
                                 "cells",  "veins",   "hexagons"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const fleck_image *image = builtin(names[i], "");
        for (int columns = 0; columns < 2; columns++) {
            double most = 0;
            for (int line = 0; line < image->width - 1; line++)
                most = fmax(most, contrast(image, columns, line));
            assert_true(most > 0);
            assert_true(contrast(image, columns, image->width - 1) <= 1.1 * most);
        }
    }
}

TEST(sprites_are_clear_along_their_edges)
{
    const char *const names[] = {"burst", "puff",      "scorch", "drop",   "cracks",
                                 "runes", "rune_ring", "sigil",  "billow", "fireball"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const fleck_image *image = builtin(names[i], "");
        const int last = image->width - 1;
        for (int along = 0; along <= last; along++)
            assert_near(texel(image, along, 0, ALPHA) + texel(image, along, last, ALPHA) +
                            texel(image, 0, along, ALPHA) + texel(image, last, along, ALPHA),
                        0, 0.05);
    }
}

// Over the solid part of a sheet's middle frames: how a channel grows to the right, or upward.
static double trend(const char *sheet, const char *map, int channel, bool upward)
{
    const fleck_image *shape = builtin(sheet, ""), *image = builtin(sheet, map);
    const int side = image->width / 4;
    double count = 0, offsets = 0, values = 0, products = 0;
    for (int y = side; y < 2 * side; y++)
        for (int x = 0; x < image->width; x++) {
            const double offset = upward ? -(double)y / side : (double)(x % side) / side;
            const double weight = texel(shape, x, y, ALPHA), value = texel(image, x, y, channel);
            count += weight;
            offsets += weight * offset;
            values += weight * value;
            products += weight * offset * value;
        }
    return products / count - offsets * values / (count * count);
}

TEST(the_maps_of_a_cloud_are_those_of_a_ball_that_swells)
{
    const char *const sheets[] = {"billow", "fireball"};
    for (int i = 0; i < 2; i++)
        for (int upward = 0; upward < 2; upward++) {
            const int channel = upward ? GREEN : RED;
            assert_true(trend(sheets[i], "_normal", channel, upward) > 0.005);
            assert_true(trend(sheets[i], "_motion", channel, upward) > 0.001);
            assert_true(trend(sheets[i], "_positive", channel, upward) > 0.005);
            assert_true(trend(sheets[i], "_negative", channel, upward) < -0.005);
        }
}

TEST(a_fireball_cools)
{
    const fleck_image *map = builtin("fireball", "_negative");
    const int side = map->width / 4;
    assert_true(texel(map, side / 2, side / 2, ALPHA) > 0.6);
    assert_true(texel(map, map->width - side / 2, map->width - side / 2, ALPHA) < 0.3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_have_no_seam),
        cmocka_unit_test(sprites_are_clear_along_their_edges),
        cmocka_unit_test(the_maps_of_a_cloud_are_those_of_a_ball_that_swells),
        cmocka_unit_test(a_fireball_cools),
    };

    made = fleck_description_create("", NULL, NULL);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    fleck_description_destroy(made);
    return failures;
}
