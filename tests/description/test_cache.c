// Effects share their assets through a cache, and otherwise depend on nothing.
#include "samples.h"

#include <stdio.h>

// NULL if memory runs out.
static fleck_effect *compile_with(fleck_asset_cache *cache, const fleck_allocator *allocator)
{
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.cache = cache;
    if (allocator)
        definition.allocator = *allocator;

    fleck_description *description = describe(allocator);
    fleck_effect *effect = fleck_effect_compile(description, &definition, NULL);
    fleck_description_destroy(description);
    return effect;
}

TEST(effects_share_images_meshes_and_built_in_textures_and_outlive_the_cache)
{
    fleck_asset_cache *cache = fleck_asset_cache_create(NULL, NULL);
    fleck_effect *first = compile_with(cache, NULL), *second = compile_with(cache, NULL);
    fleck_asset_cache_destroy(cache);

    assert_ptr_equal(material_of(first, 0).mesh->indices, material_of(second, 0).mesh->indices);
    for (int i = 0; i < 2; i++)
        assert_ptr_equal(material_of(first, i).image->pixels, material_of(second, i).image->pixels);

    fleck_effect_release(first);
    assert_int_equal(material_of(second, 0).image->pixels[0], 9);
    assert_int_equal(hash_and_release(second), hash_and_release(compile_with(NULL, NULL)));
}

TEST(a_built_in_texture_is_made_once)
{
    ration limit = {-1, 0};
    const fleck_allocator allocator = rationed(&limit);
    fleck_asset_cache *cache = fleck_asset_cache_create(NULL, NULL);
    int allocations[2];

    for (int i = 0; i < 2; i++) {
        limit.left = -1;
        fleck_effect_release(compile_with(cache, &allocator));
        allocations[i] = -1 - limit.left;
    }
    assert_true(allocations[1] < allocations[0]);
    fleck_asset_cache_destroy(cache);
}

// The fingerprint of an effect that emits from one rests on its pixels, and so do its snapshots.
TEST(built_in_textures_have_the_pixels_of_the_first_release)
{
    fleck_description *description = fleck_description_create("", NULL, NULL);
    uint64_t all = 0;
    for (int i = 0; i < 21; i++) {
        char name[64];
        snprintf(name, sizeof name, "builtin:%s", fleck_builtin_name(FLECK_ASSET_IMAGE, i));
        assert_true(fleck_description_add_builtin(description, FLECK_ASSET_IMAGE, name, NULL));
        all = all * 31 + fleck_description_image(description, name)->id;
    }

    assert_int_equal(all, 0x38710407E40D53DEU);
    fleck_description_destroy(description);
}

TEST(trimming_frees_only_what_nothing_uses)
{
    ration limit = {-1, 0};
    const fleck_allocator allocator = rationed(&limit);
    fleck_asset_cache *cache = fleck_asset_cache_create(&allocator, NULL);
    fleck_effect *effect = compile_with(cache, NULL);

    // One pixel, a triangle, and the smoke of 128 by 128.
    const size_t bytes = 4 + 3 * (sizeof(fleck_mesh_vertex) + 4) + 128 * 128 * 4;
    assert_int_equal(fleck_asset_cache_trim(cache), bytes);
    fleck_effect_release(effect);
    assert_true(limit.held > bytes);
    assert_int_equal(fleck_asset_cache_trim(cache), 0);
    assert_true(limit.held < 4096);

    fleck_asset_cache_destroy(cache);
    assert_int_equal(limit.held, 0);
}

TEST(an_effect_keeps_nothing_from_a_description_with_another_allocator)
{
    ration scratch = {-1, 0};
    const fleck_allocator allocator = rationed(&scratch);
    fleck_description *description = describe(&allocator);
    fleck_effect *effect = fleck_effect_compile(description, NULL, NULL);
    fleck_description_destroy(description);

    assert_int_equal(scratch.held, 0);
    assert_int_equal(material_of(effect, 0).image->pixels[0], 9);
    fleck_effect_release(effect);
}

TEST(a_failed_allocation_leaks_nothing_and_leaves_the_cache_usable)
{
    ration limit = {-1, 0};
    const fleck_allocator allocator = rationed(&limit);
    const uint64_t hash = hash_and_release(compile_with(NULL, NULL));

    for (int failing = 0, failed = true; failed; failing++) {
        limit.left = failing;
        fleck_asset_cache *cache = fleck_asset_cache_create(&allocator, NULL);
        fleck_effect_release(compile_with(cache, NULL));
        failed = limit.left < 0;

        limit.left = -1;
        assert_int_equal(hash_and_release(compile_with(cache, NULL)), hash);
        fleck_asset_cache_destroy(cache);
        assert_int_equal(limit.held, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(effects_share_images_meshes_and_built_in_textures_and_outlive_the_cache),
        cmocka_unit_test(a_built_in_texture_is_made_once),
        cmocka_unit_test(built_in_textures_have_the_pixels_of_the_first_release),
        cmocka_unit_test(trimming_frees_only_what_nothing_uses),
        cmocka_unit_test(an_effect_keeps_nothing_from_a_description_with_another_allocator),
        cmocka_unit_test(a_failed_allocation_leaks_nothing_and_leaves_the_cache_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
