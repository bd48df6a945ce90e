// Regions in pixels, and textures of the game's in place of images.
#include "samples.h"

#include <string.h>

#define assert_region(region, left, top, width, height)        \
    do {                                                       \
        const double expected[4] = {left, top, width, height}; \
        for (int i = 0; i < 4; i++)                            \
            assert_near((region)[i], expected[i], 1e-6);       \
    } while (0)

// One particle of "sheet.png", which has 40 by 20 pixels if `has_image`.
static fleck_description *describe_sprite(bool has_image)
{
    static const uint8_t pixels[40 * 20 * 4] = {0};
    fleck_description *description = fleck_description_create("sprite", NULL, NULL);
    fleck_node *emitter = fleck_node_at(fleck_description_root(description), "emitters[+]");
    fleck_node_set_number(emitter, "emission.bursts[0].count", 1);
    fleck_node_set_text(emitter, "render.texture", "sheet.png");
    if (has_image)
        fleck_description_add_image(description, "sheet.png", &(fleck_image){0, 40, 20, pixels},
                                    NULL);
    return description;
}

static fleck_description *with(fleck_description *description, const char *key,
                               const double region[4])
{
    fleck_node *render = fleck_node_find(fleck_description_root(description), "emitters[0].render");
    fleck_node_set_numbers(render, key, region, 4);
    return description;
}

// Gives every name the texture at `user`, and refuses if that has no handle.
static bool resolve_to(void *user, const char *name, bool is_mask, fleck_game_texture *texture,
                       fleck_error *error)
{
    (void)name;
    (void)is_mask;
    (void)error;
    *texture = *(const fleck_game_texture *)user;
    return texture->handle != 0;
}

// Destroys the description. `game` may be NULL.
static fleck_effect *compile(fleck_description *description, fleck_game_texture *game,
                             fleck_error *error)
{
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.resolve = game ? resolve_to : NULL;
    definition.resolve_user = game;
    fleck_effect *effect = fleck_effect_compile(description, &definition, error);
    fleck_description_destroy(description);
    return effect;
}

// Its pointers are not to be followed.
static fleck_material material_with(fleck_description *description, fleck_game_texture *game)
{
    fleck_effect *effect = compile(description, game, NULL);
    const fleck_material material = material_of(effect, 0);
    fleck_effect_release(effect);
    return material;
}

static void expect_refusal(fleck_description *description, fleck_game_texture *game,
                           const char *words)
{
    fleck_error error;
    assert_null(compile(description, game, &error));
    if (!strstr(error.message, words))
        fail_msg("\"%s\" lacks \"%s\"", error.message, words);
}

static const double part[4] = {10, 5, 20, 15};

TEST(a_region_in_pixels_is_a_part_of_the_image)
{
    assert_region(material_with(with(describe_sprite(true), "region_pixels", part), NULL).region,
                  0.25, 0.25, 0.5, 0.75);

    expect_refusal(with(describe_sprite(true), "region_pixels", (double[]){10, 5, 20, 16}), NULL,
                   "render.region_pixels: [left, top, width, height] must be a part of the "
                   "texture, which has 40 by 20");
    expect_refusal(with(describe_sprite(true), "region_pixels", (double[]){10, 5, 0, 1}), NULL,
                   "must be a part");
    expect_refusal(with(with(describe_sprite(true), "region_pixels", part), "region",
                        (double[]){0, 0, 0.5, 1}),
                   NULL, "either");
}

TEST(a_region_lies_inside_the_games_region)
{
    fleck_game_texture atlas = {7, 200, 100, {100, 40, 40, 20}};
    const fleck_material material =
        material_with(with(describe_sprite(false), "region_pixels", part), &atlas);
    assert_int_equal(material.texture, 7);
    assert_region(material.region, 110.0 / 200, 45.0 / 100, 20.0 / 200, 15.0 / 100);
}

TEST(pixels_stay_the_artists_when_the_game_has_halved_a_banks_texture)
{
    unsigned char bytes[1024];
    fleck_description *source = with(describe_sprite(true), "region_pixels", part);
    const size_t size = fleck_bank_pack(&source, (const char *[]){"sprite"}, 1,
                                        FLECK_BANK_NO_TEXTURES, bytes, sizeof bytes, NULL);
    fleck_description_destroy(source);
    assert_in_range(size, 1, sizeof bytes);

    fleck_bank *bank = fleck_bank_open(bytes, size, NULL, NULL);
    fleck_game_texture halved = {.handle = 7, .width = 20, .height = 10};
    assert_region(material_with(fleck_bank_description(bank, "sprite", NULL, NULL), &halved).region,
                  0.25, 0.25, 0.5, 0.75);
    fleck_bank_release(bank);
}

TEST(what_the_game_gives_is_checked)
{
    expect_refusal(describe_sprite(true), &(fleck_game_texture){0},
                   "render.texture: the game has no texture \"sheet.png\"");
    expect_refusal(describe_sprite(true), &(fleck_game_texture){7, 64, 64, {60, 0, 5, 5}},
                   "is no part of its texture");
    expect_refusal(describe_sprite(true), &(fleck_game_texture){7, 0, 0, {0, 0, 5, 5}},
                   "is no part of its texture");
    expect_refusal(with(describe_sprite(false), "region_pixels", part),
                   &(fleck_game_texture){.handle = 7}, "must give the texture's size");
}

TEST(triangles_stay_inside_the_games_region_until_an_instance_has_its_own_texture)
{
    fleck_game_texture atlas = {7, 200, 100, {100, 40, 40, 20}};
    fleck_effect *effect = compile(describe_sprite(false), &atlas, NULL);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_view *view = fleck_view_create(NULL, NULL);
    const fleck_camera camera = fleck_camera_defaults(8, 8);
    const fleck_instance instance = fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.1);

    // Half a texel in. A back end that knows no handles still finds pixels.
    assert_non_null(fleck_list_material(fleck_view_draw(view, world, &camera), 0)->image->pixels);
    const fleck_vertex *corners = fleck_view_triangles(view)->vertices;
    assert_near(corners[0].uv[0], 100.5 / 200, 1e-6);
    assert_near(corners[3].uv[1], 59.5 / 100, 1e-6);

    fleck_instance_set_texture(world, instance, -1, 9);
    assert_int_equal(fleck_list_material(fleck_view_draw(view, world, &camera), 0)->texture, 9);
    corners = fleck_view_triangles(view)->vertices;
    assert_near(corners[0].uv[0], 0, 0);
    assert_near(corners[3].uv[1], 1, 0);

    fleck_view_destroy(view);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_region_in_pixels_is_a_part_of_the_image),
        cmocka_unit_test(a_region_lies_inside_the_games_region),
        cmocka_unit_test(pixels_stay_the_artists_when_the_game_has_halved_a_banks_texture),
        cmocka_unit_test(what_the_game_gives_is_checked),
        cmocka_unit_test(
            triangles_stay_inside_the_games_region_until_an_instance_has_its_own_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
