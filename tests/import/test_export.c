// Telling formats apart, and saving an effect with its assets.
#include "rig.h"

TEST(the_content_tells_the_format_and_not_the_name)
{
    static const char *const files[][2] = {
        {"{'emitters': [{'comment': 'frequency', 'start': {'lifetime': 1}}]}", "fleck"},
        {"{'lifetime': {'min': 1, 'max': 1}, 'frequency': 1}", "pixi"},
        {"\xEF\xBB\xBF\r\n<particleEmitterConfig/>", "pex"},
        {"<?xml version='1.0'?><plist/>", "plist"},
        {"smoke\r\n- Delay -\r\n", "gdx"},
        {"[gd_scene format=3]", "godot"},
        {"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n", "unity"},
    };
    for (int i = 0; i < FLECK_COUNT_OF(files); i++) {
        write_text("any.txt", files[i][0]);
        assert_string_equal(fleck_import_format("any.txt"), files[i][1]);
    }
    write_png("any.txt", 1, 1, 0);
    assert_null(fleck_import_format("any.txt"));
    assert_import_fails("any.txt", "not an effect");
}

TEST(assets_land_beside_the_effect_and_overwrite_nothing)
{
    write_text("in/fire.json", "{'emitters': [{'emission': {'rate': 9}, 'render': ["
                               "{'material': '../looks/glow.json'}, {'texture': 'art/dot.png'}, "
                               "{'texture': 'same.png'}]}]}");
    write_text("looks/glow.json", "{'texture': 'dot.png'}");
    write_png("looks/dot.png", 1, 1, 0x111111FF);
    write_png("in/art/dot.png", 2, 2, 0x222222FF);
    write_png("in/same.png", 3, 3, 0x333333FF);
    write_png("out/same.png", 3, 3, 0x333333FF);
    write_text("out/dot.png", "precious");
    fleck_description *description = fleck_description_import("in/fire.json", NULL, NULL);
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fleck_fetch_file;
    uint64_t hash = hash_of(fleck_effect_compile(description, &definition, NULL));
    for (int again = 0; again < 2; again++) {
        assert_true(fleck_description_export(description, "out/fire.json", NULL));
        assert_int_equal(count_entries("out"), 6);
    }
    fleck_description_destroy(description);
    assert_string_equal(read_text("out/dot.png"), "precious");
    assert_holds(read_text("out/glow.json"), "\"dot-2.png\"");
    assert_holds(read_text("out/fire.json"), "\"dot-3.png\"");
    assert_int_equal(hash_of(fleck_effect_load("out/fire.json", NULL, NULL)), hash);
}

TEST(inner_effects_are_copied_with_their_assets)
{
    write_text("in/fire.json", "{'effects': [{'file': 'parts/flame.fleck.json'}]}");
    write_text("in/parts/flame.fleck.json",
               "{'emitters': [{'emission': {'rate': 9}, 'start': "
               "{'speed': 1}, 'render': {'material': 'a/glow.json'}}]}");
    write_text("in/parts/a/glow.json", "{'texture': 'dot.png'}");
    write_png("in/parts/a/dot.png", 1, 1, 0x111111FF);
    write_text("out/keep", "");
    fleck_description *description = fleck_description_import("in/fire.json", NULL, NULL);
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fleck_fetch_file;
    const uint64_t hash = hash_of(fleck_effect_compile(description, &definition, NULL));

    assert_true(fleck_description_export(description, "out/fire.json", NULL));
    fleck_description_destroy(description);
    assert_int_equal(count_entries("out"), 5);
    assert_int_equal(hash_of(fleck_effect_load("out/fire.json", NULL, NULL)), hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(the_content_tells_the_format_and_not_the_name),
        SCRATCH_CASE(inner_effects_are_copied_with_their_assets),
        SCRATCH_CASE(assets_land_beside_the_effect_and_overwrite_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
