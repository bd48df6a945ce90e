// Tidying, saving, and writing files whole or not at all.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for symlink

#include "scratch.h"

#include "file/write.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *tidied(const char *text)
{
    write_text("in.json", text);
    fleck_description *description = fleck_description_load("in.json", NULL, NULL);
    assert_non_null(description);
    fleck_description_tidy(description, NULL);
    assert_true(fleck_node_save(fleck_description_root(description), "out.json", NULL));
    fleck_description_destroy(description);
    return read_text("out.json");
}

TEST(tidying_spells_orders_and_leaves_out_and_changes_no_particle)
{
    const char *text = tidied(
        "{'Emitters': [{'render': {'Blend': 'ALPHA', 'sort': 'oldest_first'}, 'comment': 'hot',"
        " 'MODULES': [{'scale': {'curve': [[1, 0], [0, '1']]}, 'Type': 'Size', 'enabled': true},"
        "  {'type': 'force', 'acceleration': [0, -9.80], 'space': 'world'}],"
        " 'start': {'speed': {'MAX': 2, 'min': '1.5'}, 'color': '#FFF', 'size': 1, 'spin': null},"
        " 'loop': true, 'emission': {'rate': 20, 'bursts': []}, 'name': '007', 'seed': '12'}],"
        " 'editor': {'Zoom': 1}, 'parameters': {'Heat': '2'}, 'dimensions': 2, 'version': 1}");
    assert_string_equal(text,
                        "{\n"
                        "  \"version\": 1,\n"
                        "  \"dimensions\": 2,\n"
                        "  \"parameters\": {\"Heat\": 2},\n"
                        "  \"emitters\": [\n"
                        "    {\n"
                        "      \"name\": \"007\",\n"
                        "      \"seed\": \"12\",\n"
                        "      \"emission\": {\"rate\": 20},\n"
                        "      \"start\": {\"speed\": {\"min\": 1.5, \"max\": 2}},\n"
                        "      \"modules\": [\n"
                        "        {\"type\": \"size\", \"scale\": {\"curve\": [[0, 1], [1, 0]]}},\n"
                        "        {\"type\": \"force\", \"acceleration\": [0, -9.8]}\n"
                        "      ],\n"
                        "      \"comment\": \"hot\"\n"
                        "    }\n"
                        "  ],\n"
                        "  \"editor\": {\"Zoom\": 1}\n"
                        "}\n");
    assert_int_equal(hash_of(fleck_effect_load("in.json", NULL, NULL)),
                     hash_of(fleck_effect_load("out.json", NULL, NULL)));
}

TEST(tidying_keeps_what_only_looks_like_a_default_and_what_it_does_not_know)
{
    const char *text =
        tidied("{'emitters': [{'shape': {'direction': [0, 1, 0]}, 'tpyo': 1, 'render': ["
               "{'material': 'glow.json', 'blend': 'alpha'},"
               "{'type': 'mesh', 'texture': 'builtin:soft', 'flipbook': {}}]},"
               "{'render': [], 'modules': [{'Type': 'nosie', 'Strength': 1}]}]}");
    static const char *const kept[] = {"direction", "tpyo",           "\"alpha\"", "builtin:soft",
                                       "flipbook",  "\"render\": []", "Strength"};
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        assert_holds(text, kept[i]);
}

TEST(a_failed_write_leaves_the_old_file_and_no_other)
{
    static const char large[8192] = {0};
    write_text("effect.json", "old");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max}); // as a full disk would
    fleck_error error;
    bool written = fleck_file_write("effect.json", large, sizeof large, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(written);
    assert_holds(error.message, "effect.json: cannot write");
    assert_string_equal(read_text("effect.json"), "old");
    assert_false(fleck_file_write("missing/effect.json", "new", 3, NULL));
    assert_false(fleck_file_write(".", "new", 3, NULL));
    assert_int_equal(count_entries("."), 1);
}

TEST(a_write_follows_a_link_and_keeps_the_permissions)
{
    write_text("real.json", "old");
    assert_int_equal(chmod("real.json", 0640) | symlink("real.json", "link.json"), 0);
    assert_true(fleck_file_write("link.json", "new", 3, NULL));
    assert_string_equal(read_text("real.json"), "new");
    struct stat about;
    assert_int_equal(stat("real.json", &about), 0);
    assert_int_equal(about.st_mode & 0777, 0640);
}

TEST(a_number_that_could_not_be_read_back_is_not_saved)
{
    fleck_description *description = fleck_description_create("", NULL, NULL);
    fleck_node_set_number(fleck_description_root(description), "emitters[0].duration", INFINITY);
    assert_false(fleck_node_save(fleck_description_root(description), "out.json", NULL));
    assert_int_equal(count_entries("."), 0);
    fleck_description_destroy(description);
}

TEST(a_batch_whose_last_rename_fails_puts_the_old_files_back)
{
    write_text("old", "before");
    fleck_write_batch batch = {0};
    assert_true(fleck_batch_add(&batch, "old", "after", 5, NULL));
    assert_true(fleck_batch_add(&batch, "new", "after", 5, NULL));
    assert_true(fleck_batch_add(&batch, "blocked", "after", 5, NULL));
    write_text("blocked/file", ""); // a folder takes the name meanwhile

    fleck_error error;
    assert_false(fleck_batch_finish(&batch, true, &error));
    assert_holds(error.message, "blocked: cannot write it");
    assert_string_equal(read_text("old"), "before");
    assert_int_equal(count_entries("."), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(a_batch_whose_last_rename_fails_puts_the_old_files_back),
        SCRATCH_CASE(tidying_spells_orders_and_leaves_out_and_changes_no_particle),
        SCRATCH_CASE(tidying_keeps_what_only_looks_like_a_default_and_what_it_does_not_know),
        SCRATCH_CASE(a_failed_write_leaves_the_old_file_and_no_other),
        SCRATCH_CASE(a_write_follows_a_link_and_keeps_the_permissions),
        SCRATCH_CASE(a_number_that_could_not_be_read_back_is_not_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
