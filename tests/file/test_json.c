// The syntax of effect files: what people's editors do to them, and what is refused.
#include "scratch.h"

#include "file/text.h"

#include <string.h>

static uint64_t hash_of_bytes(const void *bytes, size_t size)
{
    return hash_of(fleck_effect_load_memory(bytes, size, "test", NULL, NULL));
}

TEST(comments_commas_marks_and_line_ends_change_nothing)
{
    static const char *const texts[] = {
        "{\"emitters\": [{\"name\": \"é😀\", \"emission\": {\"rate\": 20.5}}]}",
        "\xEF\xBB\xBF{\"emitters\":\r\n[{\"name\": \"é😀\",\r\"emission\": {\"rate\": "
        "2.05e1}}]}\r\n",
        "// it's \xE9 {\n{\"emitters\": [{\"name\": \"\\u00e9\\ud83d\\ude00\", /* \" */ "
        "\"emission\": {\"rate\": 20.5,},},],} // end",
        "/** a **/{\"emitters\": [{\"name\": \"é😀\", /** b **/ \"emission\": {\"rate\": 20.5} "
        "/**/}]}",
    };
    uint64_t hash = hash_of_bytes(texts[0], strlen(texts[0]));
    for (int i = 1; i < FLECK_COUNT_OF(texts); i++)
        assert_int_equal(hash_of_bytes(texts[i], strlen(texts[i])), hash);
    uint16_t wide[] = u"\uFEFF{\"emitters\": [{\"name\": \"é😀\", \"emission\": {\"rate\": 20.5}}]}";
    for (int swapped = 0; swapped < 2; swapped++) {
        assert_int_equal(hash_of_bytes(wide, sizeof wide - 2), hash);
        assert_int_equal(hash_of_bytes(wide + 1, sizeof wide - 4), hash);
        for (int i = 0; i < FLECK_COUNT_OF(wide); i++)
            wide[i] = (uint16_t)(wide[i] << 8 | wide[i] >> 8);
    }
}

static void assert_refused(const char *text, size_t size, const char *place, const char *words)
{
    fleck_error error;
    assert_null(fleck_description_load_memory(text, size, "bad.json", NULL, &error));
    assert_holds(error.message, "bad.json: ");
    assert_holds(error.message, words);
    if (place)
        assert_string_equal(error.place, place);
}

TEST(a_fault_is_named_with_its_line_and_column)
{
    static const char *const cases[][3] = {
        {"", "1:1", "empty"},
        {"[]", "1:1", "object"},
        {"{\n  \"é\": NaN}", "2:8", "finite"},
        {"{\"a\": -Infinity}", "1:7", "finite"},
        {"{\"a\": 1e999}", "1:7", "finite"},
        {"{\"a\": 100000000000000000000000}", "1:7", "exponent"},
        {"{\"a\": 1,\n \"b\": {\"a\": 2}, \"a\": 3}", "2:17", "twice"},
        {"{\"a\": 1} {}", "1:10", "follows"},
        {"{\"a\": 1\n\"b\": 2}", "2:1", "comma"},
        {"{\"a\": 1,5}", "1:9", "decimal point"},
        {"{\"a\": \"art\\smoke.png\"}", "1:12", "escape"},
        {"{\"a\": \"\xE9\"}", "1:8", "UTF-8"},
        {"{\"a\": \"\\u0000\"}", "1:8", "zero"},
        {"{a: 1}", "1:2", "quotes"},
        {"{\"a\": 1} /* ", "1:10", "never closed"},
        {"{\"a\": 1e}", "1:7", "not a number"},
        {"{\"a\" 1, \"b\": NaN}", "1:6", "colon"},
        {"{\"a\": [1, 2", "1:12", "ends too soon"},
    };
    for (int i = 0; i < FLECK_COUNT_OF(cases); i++)
        assert_refused(cases[i][0], strlen(cases[i][0]), cases[i][1], cases[i][2]);
}

TEST(a_file_that_is_cut_anywhere_is_refused)
{
    static const char text[] = "{\"a\": [1.5e3, true, null, \"x\\n\"], /* c */ \"b\": {\"c\": -2}}";
    for (size_t size = 0; size < sizeof text - 1; size++)
        assert_refused(text, size, NULL, ":");
}

static void assert_repeats_refused(const char *part, int count, const char *words)
{
    fleck_text text = {0};
    fleck_text_add(&text, "{\"a\": [");
    for (int i = 0; i < count; i++)
        fleck_text_add(&text, part);
    assert_refused(text.data, text.size, NULL, words);
    fleck_text_free(&text);
}

TEST(the_limits_hold)
{
    assert_repeats_refused("[", 63, "nesting");
    assert_repeats_refused("[", 62, "ends too soon");
    assert_repeats_refused("{},", 250000, "objects");
    assert_repeats_refused("                ", 1 << 20, "16 MiB");
}

TEST(parsing_into_a_node_is_all_or_nothing)
{
    fleck_description *description = fleck_description_create("", NULL, NULL);
    fleck_node *root = fleck_description_root(description);
    fleck_node *node = fleck_node_set_number(root, "kept", 1);
    assert_false(fleck_node_parse(node, "[2, 3", 5, NULL, NULL));
    assert_false(fleck_node_parse(root, "[2]", 3, NULL, NULL));
    assert_near(fleck_node_number(fleck_node_find(root, "kept"), 0), 1, 0);
    assert_true(fleck_node_parse(node, "2.5", 3, NULL, NULL));
    assert_near(fleck_node_number(node, 0), 2.5, 0);
    assert_true(fleck_description_intact(description, NULL));
    fleck_description_destroy(description);
}

TEST(any_number_and_any_text_is_printed_so_that_it_reads_back)
{
    fleck_description *description = fleck_description_create("", NULL, NULL);
    fleck_node *node = fleck_node_at(fleck_description_root(description), "value");
    char text[1024];
    uint64_t bits = 1;
    for (int i = 0; i < 2000; i++) {
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        double value = ldexp((double)(int64_t)bits, (int)(bits % 200) - 160);
        size_t size = fleck_node_print(fleck_node_set_number(node, "", value), text, sizeof text);
        assert_true(fleck_node_parse(node, text, size, NULL, NULL));
        assert_near(fleck_node_number(node, NAN), value, 0);
    }
    char letters[128] = {0};
    for (int i = 1; i < 128; i++)
        letters[i - 1] = (char)i;
    size_t size = fleck_node_print(fleck_node_set_text(node, "", letters), text, sizeof text);
    assert_true(fleck_node_parse(node, text, size, NULL, NULL));
    assert_string_equal(fleck_node_text(node, ""), letters);
    assert_int_equal(fleck_node_print(fleck_node_set_number(node, "", 0.125), text, 4), 6);
    assert_string_equal(text, "0.1");
    fleck_description_destroy(description);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comments_commas_marks_and_line_ends_change_nothing),
        cmocka_unit_test(a_fault_is_named_with_its_line_and_column),
        cmocka_unit_test(a_file_that_is_cut_anywhere_is_refused),
        cmocka_unit_test(the_limits_hold),
        cmocka_unit_test(parsing_into_a_node_is_all_or_nothing),
        cmocka_unit_test(any_number_and_any_text_is_printed_so_that_it_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
