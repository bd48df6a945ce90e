// fleck profile. Each effect has one part that costs most of its frame, so timing noise cannot hide
// it.
#include "shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect_words(const char *report, const char *words)
{
    if (!strstr(report, words))
        fail_msg("no \"%s\" in:\n%s", words, report);
}

// The number after the first `key` that follows `from`.
static double number_after(const char *report, const char *from, const char *key)
{
    expect_words(report, from);
    expect_words(strstr(report, from), key);
    return strtod(strstr(strstr(report, from), key) + strlen(key), NULL);
}

TEST(profile_counts_every_instance)
{
    write_json(
        "e.json",
        "{'emitters': [{'name': 'spray', 'emission': {'rate': 100}, 'start': {'lifetime': 2}}]}");
    const char *report = expect(
        0, "fleck profile e.json --json --instances 3 --time 3.001 --frames 5 --simd scalar");
    assert_non_null(strstr(report, "\"particles\": 600"));
    assert_non_null(strstr(report, "\"simd\": \"scalar\""));
    assert_non_null(strstr(report, "\"step_ns\""));
    assert_non_null(strstr(expect(0, "fleck profile e.json --frames 2"), "spray"));
}

TEST(the_slow_module_is_named_first)
{
    write_json("e.json", "{'emitters': [{'name': 'dust', 'emission': {'rate': 3000}, "
                         "'start': {'speed': 1}, 'render': {'blend': 'additive'}, 'modules': ["
                         "{'type': 'force', 'acceleration': [0, 1, 0]}, "
                         "{'type': 'noise', 'octaves': 4}]}]}");
    const char *report = expect(0, "fleck profile e.json --frames 30 | grep -A1 'makes it slow'");
    expect_words(report, "noise: \"dust\", modules[1]");
    assert_null(strstr(expect(0, "fleck profile e.json --frames 2 --brief --json"), "causes"));

    // A frame of a fifth of a second takes six substeps.
    report = expect(0, "fleck profile e.json --frames 20 --fps 5 --json");
    assert_true(number_after(report, "\"substeps\"", "\"share\":") > 0.4);
}

TEST(each_render_has_its_own_share)
{
    write_json("e.json", "{'emitters': [{'emission': {'rate': 500}, 'start': {'speed': 1, "
                         "'size': 0.01}, 'render': [{'blend': 'additive'}, {'type': 'trail', "
                         "'blend': 'additive', 'trail': {'segments': 32}}]}]}");
    const char *report = expect(0, "fleck profile e.json --frames 30 --json");
    assert_near(number_after(report, "\"quad\"", "\"records\":"), 500, 2);
    assert_true(number_after(report, "\"trail\"", "\"share\":") > 0.5);
    assert_true(number_after(report, "\"quad\"", "\"share\":") < 0.5);
    expect_words(report, "\"trails\"");
}

TEST(overdraw_and_lights_are_counted)
{
    // Quads on top of each other are framed alike, however many there are.
    write_json("e.json", "{'parameters': {'n': 1}, 'emitters': [{'loop': false, 'emission': "
                         "{'bursts': [{'count': {'parameter': 'n'}}]}, 'light': {'count': 3}}]}");
    const double one = number_after(expect(0, "fleck profile e.json --frames 2 --json"),
                                    "\"renders\"", "\"overdraw\":");
    assert_true(one > 0.05 && one <= 720.0 / 1280);

    const char *report = expect(0, "fleck profile e.json --frames 2 --json --set n=40");
    assert_near(number_after(report, "\"renders\"", "\"overdraw\":"), 40 * one, 0.1);
    expect_words(report, "\"cause\": \"overdraw\"");
    expect_words(report, "It adds 3,");
}

TEST(it_says_why_an_effect_does_not_sleep_or_thin)
{
    static const char *const cases[][3] = {
        {"", "'thin': true", "it sleeps"},
        {"", "'thin': true", "Every emitter thins"},
        {"", "'thin': false", "does not thin: its `thin` is false"},
        {"", "'render': {'type': 'ribbon'}", "does not thin: a ribbon"},
        {"", "'events': {'death': true}", "does not sleep: it raises `events`"},
        {"'detail': {'unseen': 'run'},", "'thin': true", "does not sleep: its `detail.unseen`"},
        {"", "'shape': {'type': 'line', 'end_space': 'world'}", "set `detail.radius`"},
        {"'detail': {'radius': 5},", "'shape': {'type': 'line', 'end_space': 'world'}",
         "it sleeps"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[256];
        snprintf(text, sizeof text, "{%s 'emitters': [{'emission': {'rate': 50}, %s}]}",
                 cases[i][0], cases[i][1]);
        write_json("e.json", text);
        expect_words(expect(0, "fleck profile e.json --frames 2"), cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_CASE(profile_counts_every_instance),
        SHELL_CASE(the_slow_module_is_named_first),
        SHELL_CASE(each_render_has_its_own_share),
        SHELL_CASE(overdraw_and_lights_are_counted),
        SHELL_CASE(it_says_why_an_effect_does_not_sleep_or_thin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
