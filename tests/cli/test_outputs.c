// No command's output costs the user a file, whatever its name and however the command ends.
#include "shell.h"

#include <stdio.h>

#define SMALL " --size 8x8 "
#define FINGERPRINT "find . -type f ! -name .output ! -name .messages | sort | xargs cksum | cksum"

// fire.json uses look.json, which uses art0.png.
static void write_project(void)
{
    write_json("plain.json", "{'emitters': [{'emission': {'rate': 50}}]}");
    write_json("look.json", "{'texture': 'art0.png'}");
    write_json("fire.json", "{'emitters': [{'render': {'material': 'look.json'}}]}");
    expect(0, "fleck render plain.json --time 1" SMALL "-o art0.png");
}

// Runs a line that must end with this status and these words, and leave every file as it was.
static void expect_no_change(int status, const char *line, const char *words)
{
    char before[64];
    snprintf(before, sizeof before, "%.60s", expect(0, FINGERPRINT));
    expect_message(status, line, words);
    assert_string_equal(expect(0, FINGERPRINT), before);
}

static void expect_refusal(const char *line)
{
    expect_no_change(1, line, "would replace the input");
}

TEST(no_command_writes_over_what_it_read)
{
    write_project();
    expect(0, "mkdir in; ln art0.png hard.png; ln -s ../art0.png in/soft.gif; ln -s .. in/up; "
              "ln art0.png f2.png");
    expect_refusal("fleck render fire.json -o art0.png");
    expect_refusal("fleck render plain.json fire.json -o hard.png");
    expect_refusal("fleck render fire.json -o in/up/art0.png");
    expect_refusal("fleck bake fire.json -o art0.png");
    expect_refusal("fleck bake fire.json -o in/soft.gif");
    expect_refusal("fleck bake fire.json -o look.png"); // its atlas
    expect_refusal("fleck bake fire.json --frames 3 -o f%d.png");
    expect_refusal("fleck pack fire.json -o look.json");
    expect_refusal("fleck import fire.json -o fire.json");
    expect_refusal("fleck import fire.json -o hard.png");
    expect_refusal("fleck sim fire.json --time 1 --save look.json");
    expect_refusal("fleck play fire.json --frames 1 --screenshot art0.png");
    expect_refusal("fleck play fire.json plain.json --frames 1 --screenshot plain.json");

    expect(0, "fleck bake fire.json --frames 2" SMALL "-o f%d.png");
    expect(0, "fleck sim fire.json --time 1 --count --save state && "
              "fleck sim fire.json --time 2 --count --resume state --save state");
}

TEST(an_import_guards_the_files_that_it_used_and_not_those_that_it_searched)
{
    write_project();
    write_json("rain.json", "{'lifetime': {'min': 1, 'max': 1}, 'frequency': 0.1, 'behaviors': "
                            "[{'type': 'textureSingle', 'config': {'texture': 'drop'}}]}");
    write_json("sprites.json", "{'frames': {'drop': {'frame': {'x': 0, 'y': 0, 'w': 4, 'h': 4}}},"
                               "'meta': {'image': 'art0.png'}}");
    expect_refusal("fleck import rain.json -o sprites.json");
    expect_refusal("fleck render rain.json -o art0.png");
    expect(0, "rm sprites.json; for i in 1 2; do fleck import rain.json -o out.json || exit; done");
}

TEST(a_sheets_atlas_replaces_only_one_of_flecks)
{
    write_project();
    write_json("hero.json", "{'frames': {}, 'meta': {'app': 'https://www.aseprite.org/'}}");
    expect_no_change(1, "fleck bake plain.json -o hero.png", "another tool wrote");
    expect_no_change(1, "fleck bake plain.json -o fire.png", "no atlas");
    expect(0, "for i in 1 2; do fleck bake plain.json --frames $i" SMALL "-o a.png || exit; done");
}

TEST(files_that_belong_together_land_together)
{
    // Under a limit of 8 KiB a file, the pictures fit and the JSON does not.
    write_project();
    expect(0, "fleck bake plain.json --frames 1" SMALL "-o a.png");
    expect_no_change(1,
                     "ulimit -f 8; MESA_SHADER_CACHE_DISABLE=true "
                     "fleck bake plain.json --frames 100 --size 1x1 -o a.png",
                     "a.json: cannot write it");

    expect(0,
           "mkdir out; sed -i \"s/^{/{\\\"comment\\\": \\\"$(seq -s ' ' 3000)\\\",/\" fire.json");
    expect_no_change(1, "ulimit -f 8; fleck import fire.json -o out/a.json", "cannot write it");
}

TEST(an_interrupt_leaves_no_temporary_file)
{
    // So many materials that the signal comes while their temporary files are being written.
    expect(0, "mkdir out; for i in $(seq 250); do echo \"{\\\"emissive\\\": $i}\" > m$i.json; "
              "all=\"$all{\\\"render\\\": {\\\"material\\\": \\\"m$i.json\\\"}},\"; done; "
              "echo \"{\\\"emitters\\\": [$all]}\" > many.json");
    expect(0, "for try in $(seq 20); do rm -f out/*; fleck import many.json -o out/a.json & "
              "while kill -0 $! && [ ! -e out/.fleck-0.tmp ]; do :; done; kill $!; wait $!; "
              "[ $? = 143 ] && [ ! -e out/a.json ] && exit; done; exit 1");
    assert_string_equal(expect(0, "ls -A out"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_CASE(no_command_writes_over_what_it_read),
        SHELL_CASE(an_import_guards_the_files_that_it_used_and_not_those_that_it_searched),
        SHELL_CASE(a_sheets_atlas_replaces_only_one_of_flecks),
        SHELL_CASE(files_that_belong_together_land_together),
        SHELL_CASE(an_interrupt_leaves_no_temporary_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
