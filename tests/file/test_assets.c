// Textures and materials, from files and from a game's own storage.
#include "scratch.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

TEST(paths_are_relative_to_the_file_that_holds_them)
{
    write_text("fx/fire.json",
               "{'emitters': [{'render': {'material': '..\\\\looks\\\\glow.json'}}]}");
    write_text("looks/glow.json", "{'texture': 'art/dot.png'} // shared");
    write_png("looks/art/dot.png", 3, 2, 0x10203040);
    fleck_description *description = fleck_description_load("fx/fire.json", NULL, NULL);
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fleck_fetch_file;
    hash_of(fleck_effect_compile(description, &definition, NULL));
    const fleck_image *image = fleck_description_image(description, "../looks/art/dot.png");
    assert_int_equal(image->width * 10 + image->height, 32);
    assert_memory_equal(image->pixels, "\x10\x20\x30\x40", 4);
    fleck_description_destroy(description);
}

TEST(from_memory_only_the_definition_finds_assets)
{
    static const char text[] = "{\"emitters\": [{\"render\": {\"texture\": \"dot.png\"}}]}";
    write_png("art/dot.png", 1, 1, 0);
    fleck_error error;
    assert_null(fleck_effect_load_memory(text, strlen(text), "art/fire.json", NULL, &error));
    assert_holds(error.message, "dot.png");
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fleck_fetch_file;
    definition.fetch_user = "art";
    hash_of(fleck_effect_load_memory(text, strlen(text), "fire", &definition, NULL));
}

static void assert_texture_refused(fleck_status status, const char *words)
{
    write_text("fire.json", "{'emitters': [{'render': {'texture': 'dot.png'}}]}");
    fleck_error error;
    assert_null(fleck_effect_load("fire.json", NULL, &error));
    assert_holds(error.message, "fire.json: emitters[0].render.texture: dot.png: ");
    assert_holds(error.message, words);
    assert_int_equal(error.status, status);
}

TEST(a_bad_texture_is_named_with_its_place)
{
    assert_int_equal(mkfifo("dot.png", 0600), 0); // reading it would wait for ever
    assert_texture_refused(FLECK_ERROR_FILE, "no such file");
    assert_int_equal(rename("dot.png", "pipe"), 0);
    write_text("dot.png", "only words");
    assert_texture_refused(FLECK_ERROR_INVALID, "not a PNG");
    write_png("dot.png", FLECK_MAX_IMAGE_SIDE + 1, 1, 0);
    assert_texture_refused(FLECK_ERROR_INVALID, "8192");
    write_png("dot.png", 64, 64, 0);
    write_bytes("dot.png", read_text("dot.png"), 60);
    assert_texture_refused(FLECK_ERROR_INVALID, "damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(paths_are_relative_to_the_file_that_holds_them),
        SCRATCH_CASE(from_memory_only_the_definition_finds_assets),
        SCRATCH_CASE(a_bad_texture_is_named_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
