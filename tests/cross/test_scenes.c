// The list of hashes proves only what its scenes use.
#include "testing.h"

#include "fleck/file.h"

#include <glob.h>
#include <string.h>

static bool has_type(const fleck_node *node, const char *type)
{
    return !strcmp(fleck_node_text(fleck_node_find(node, "type"), "point"), type);
}

static bool uses_shape(const fleck_node *emitter, const char *type)
{
    return has_type(fleck_node_find(emitter, "shape"), type);
}

static bool uses_module(const fleck_node *emitter, const char *type)
{
    const fleck_node *modules = fleck_node_find(emitter, "modules");
    for (int i = 0; i < fleck_node_count(modules); i++)
        if (has_type(fleck_node_child(modules, i), type))
            return true;
    return false;
}

static void assert_used(const char *type, bool (*uses)(const fleck_node *, const char *))
{
    glob_t scenes;
    bool used = false;
    assert_int_equal(glob(FLECK_SOURCE_DIR "/tests/cross/scenes/*.json", 0, NULL, &scenes), 0);
    for (size_t i = 0; i < scenes.gl_pathc; i++) {
        fleck_description *scene = fleck_description_load(scenes.gl_pathv[i], NULL, NULL);
        assert_non_null(scene);
        const fleck_node *emitters = fleck_node_find(fleck_description_root(scene), "emitters");
        for (int j = 0; j < fleck_node_count(emitters); j++)
            used |= uses(fleck_node_child(emitters, j), type);
        fleck_description_destroy(scene);
    }
    globfree(&scenes);
    if (!used)
        fail_msg("no scene uses \"%s\"; add it to one, and run ./dev cross --record", type);
}

TEST(the_scenes_use_every_shape_and_module)
{
    for (int i = 0; fleck_shape_table(i); i++)
        assert_used(fleck_shape_table(i)->name, uses_shape);
    for (int i = 0; fleck_module_table(i); i++)
        assert_used(fleck_module_table(i)->name, uses_module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_scenes_use_every_shape_and_module)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
