// Building, reading and editing a description's tree.
#include "testing.h"

#include "fleck/effect.h"

#include <string.h>

static int set_up(void **state)
{
    *state = fleck_description_create("test", NULL, NULL);
    return !*state;
}

static int tear_down(void **state)
{
    fleck_description_destroy(*state);
    return 0;
}

static double number_at(const fleck_node *node, const char *path)
{
    return fleck_node_number(fleck_node_find(node, path), NAN);
}

TEST(a_path_makes_the_objects_and_lists_on_its_way)
{
    fleck_node *root = fleck_description_root(*state);
    fleck_node_set_number(root, "emitters[+].modules[1].acceleration[2]", -9.8);
    assert_near(number_at(root, "emitters[0].modules[1].acceleration[2]"), -9.8, 0);
    assert_int_equal(fleck_node_count(fleck_node_find(root, "emitters[0].modules")), 2);
    assert_int_equal(fleck_node_kind_of(fleck_node_find(root, "emitters[0].modules[0]")),
                     FLECK_NODE_NULL);
    assert_null(fleck_node_find(root, "emitters[1]"));
    assert_null(fleck_node_find(root, "emitters[+]"));
    assert_true(fleck_description_intact(*state, NULL));
}

TEST(an_exact_key_comes_before_one_in_another_case)
{
    fleck_node *root = fleck_description_root(*state);
    fleck_node_set_number(fleck_node_add(root, "Heat"), "", 1);
    fleck_node_set_number(fleck_node_add(root, "heat"), "", 2);
    assert_near(number_at(root, "heat"), 2, 0);
    assert_near(number_at(root, "HEAT"), 1, 0);
    assert_null(fleck_node_find(root, "hea"));
    assert_null(fleck_node_find(root, "heats"));
}

TEST(a_malformed_path_changes_nothing_and_is_reported)
{
    static const char *const paths[] = {
        "a..b", "a.", ".a", "a[", "a[]", "a[-1]", "a[1]b", "a]", "a[99999999999]", NULL};
    for (int i = 0; i < (int)(sizeof paths / sizeof *paths); i++) {
        fleck_description *description = fleck_description_create("test", NULL, NULL);
        fleck_error error;
        assert_null(fleck_node_set_number(fleck_description_root(description), paths[i], 1));
        assert_int_equal(fleck_node_count(fleck_description_root(description)), 0);
        assert_null(fleck_effect_compile(description, NULL, &error));
        assert_int_equal(error.status, FLECK_ERROR_ARGUMENT);
        fleck_description_destroy(description);
    }
}

TEST(a_copy_may_come_from_above_or_below_its_target)
{
    fleck_node *root = fleck_description_root(*state);
    fleck_node_set_text(root, "a.b.c", "deep");
    fleck_node_set_copy(root, "a.b.again", fleck_node_find(root, "a"));
    assert_string_equal(fleck_node_text(fleck_node_find(root, "a.b.again.b.c"), ""), "deep");
    assert_null(fleck_node_find(root, "a.b.again.b.again"));
    fleck_node_set_copy(root, "a", fleck_node_find(root, "a.b.again.b"));
    fleck_node_set_text(root, "a", fleck_node_text(fleck_node_find(root, "a.c"), ""));
    assert_string_equal(fleck_node_text(fleck_node_find(root, "a"), ""), "deep");
}

TEST(children_are_reordered_renamed_and_removed)
{
    fleck_node *root = fleck_description_root(*state);
    fleck_node *list = fleck_node_set_numbers(root, "list", (double[]){0, 1, 2, 3}, 4);
    fleck_node_reorder(fleck_node_child(list, 0), 2);   // 1 2 0 3
    fleck_node_reorder(fleck_node_child(list, 3), -10); // 3 1 2 0
    fleck_node_remove(fleck_node_child(list, 1));       // 3 2 0
    fleck_node_rename(list, "renamed");
    assert_int_equal(fleck_node_count(list), 3);
    assert_near(100 * number_at(root, "renamed[0]") + 10 * number_at(list, "[1]") +
                    number_at(list, "[2]"),
                320, 0);
}

TEST(nesting_stops_at_64_levels)
{
    fleck_node *node = fleck_description_root(*state);
    for (int i = 0; i < FLECK_MAX_NESTING; i++)
        assert_non_null(node = fleck_node_add(node, "in"));
    fleck_error error;
    assert_null(fleck_node_add(node, "in"));
    assert_false(fleck_description_intact(*state, &error));
    assert_non_null(strstr(error.message, "nesting"));
}

TEST(assets_are_copied_and_known_by_content)
{
    uint8_t pixels[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    assert_true(
        fleck_description_add_image(*state, "art\\a.png", &(fleck_image){0, 2, 1, pixels}, NULL));
    assert_true(
        fleck_description_add_image(*state, "same.png", &(fleck_image){0, 2, 1, pixels}, NULL));
    assert_true(
        fleck_description_add_image(*state, "tall.png", &(fleck_image){0, 1, 2, pixels}, NULL));
    pixels[0] = 99;
    const fleck_image *image = fleck_description_image(*state, "art/a.png");
    assert_int_equal(image->pixels[0], 1);
    assert_int_equal(image->id, fleck_description_image(*state, "same.png")->id);
    assert_int_not_equal(image->id, fleck_description_image(*state, "tall.png")->id);
    // An asset may be replaced by itself, under its own name.
    assert_true(fleck_description_add_image(
        *state, fleck_description_asset_name(*state, FLECK_ASSET_IMAGE, 0), image, NULL));
    fleck_description_remove_asset(*state, FLECK_ASSET_IMAGE, "same.png");
    assert_string_equal(fleck_description_asset_name(*state, FLECK_ASSET_IMAGE, 1), "tall.png");
    assert_null(fleck_description_asset_name(*state, FLECK_ASSET_IMAGE, 2));
}

TEST(faulty_assets_are_refused)
{
    const uint8_t pixels[4] = {0};
    assert_false(fleck_description_add_image(*state, "a", &(fleck_image){0, 0, 1, pixels}, NULL));
    assert_false(fleck_description_add_image(
        *state, "a", &(fleck_image){0, 1, FLECK_MAX_IMAGE_SIDE + 1, pixels}, NULL));
    fleck_mesh_vertex vertices[3] = {0};
    uint32_t indices[3] = {0, 1, 3};
    fleck_mesh mesh = {0, 3, 3, vertices, indices, NULL};
    assert_false(fleck_description_add_mesh(*state, "a", &mesh, NULL));
    indices[2] = 2;
    vertices[1].uv[1] = NAN;
    assert_false(fleck_description_add_mesh(*state, "a", &mesh, NULL));
    vertices[1].uv[1] = 0;
    assert_true(fleck_description_add_mesh(*state, "a", &mesh, NULL));
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_path_makes_the_objects_and_lists_on_its_way),
        CASE(an_exact_key_comes_before_one_in_another_case),
        CASE(a_malformed_path_changes_nothing_and_is_reported),
        CASE(a_copy_may_come_from_above_or_below_its_target),
        CASE(children_are_reordered_renamed_and_removed),
        CASE(nesting_stops_at_64_levels),
        CASE(assets_are_copied_and_known_by_content),
        CASE(faulty_assets_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
