// The commands that need no GL, and the command line itself.
#include "shell.h"

#include <stdlib.h>
#include <string.h>

static void write_stream(void)
{
    write_json(
        "e.json",
        "{'parameters': {'heat': 1, 'wind': [0, 0, 0], 'tint': '#ffffff'}, 'emitters': [{"
        "'name': 'spray', 'emission': {'rate': {'value': 100, 'times': 'heat'}},"
        "'start': {'lifetime': 2, 'speed': {'min': 0, 'max': 1}, 'color': {'parameter': 'tint'}},"
        "'modules': [{'type': 'force', 'acceleration': {'parameter': 'wind'}}]}]}");
}

TEST(every_command_has_help_with_an_example)
{
    const char *count = expect(
        0, "set -e; n=0; for name in $(fleck --help | awk '/^  [a-z]+ +[A-Z]/ {print $1}'); do "
           "fleck $name --help | grep -A1 '^example:' | grep -q \"fleck $name\"; n=$((n + 1)); "
           "done; echo $n");
    assert_true(strtol(count, NULL, 10) >= 7);
}

TEST(wrong_usage_is_status_2_and_names_the_cause)
{
    static const char *const cases[][2] = {
        {"fleck", "usage"},
        {"fleck simulate", "simulate"},
        {"fleck sim --time 1", "file"},
        {"fleck sim e.json", "--time"},
        {"fleck sim e.json --time", "needs a value"},
        {"fleck sim e.json --time nan", "nan"},
        {"fleck sim e.json --time 1s", "1s"},
        {"fleck sim e.json --time 1e9", "steps"},
        {"fleck sim e.json e.json --time 1", "too many"},
        {"fleck sim e.json --time 1 --threads 1.5", "whole"},
        {"fleck sim e.json --time 1 --detail 1.01", "--detail"},
        {"fleck sim e.json --time 1 --detail -0.1", "--detail"},
        {"fleck sim e.json --time 1 --detail nan", "--detail"},
        {"fleck sim e.json --time 1 --simd mmx", "avx2"},
        {"fleck sim e.json --time 1 --move 1", "VX,VY,VZ"},
        {"fleck sim e.json --time 1 --set cold=1", "heat, wind, tint"},
        {"fleck sim e.json --time 1 --set heat=1,2", "a number"},
        {"fleck render e.json -o a.png --size 0x4", "WxH"},
        {"fleck render e.json -o a.png --background mud", "mud"},
        {"fleck render e.json -o a.png --eye 0,0,0", "one point"},
        {"fleck render e.json -o a.jpg", ".png"},
        {"fleck bake e.json -o a.avi", ".webp"},
        {"fleck bake e.json -o a.png --shard 1/2", "sequence"},
        {"fleck bake e.json -o a%d.png --shard 3/2", "I/N"},
    };
    write_stream();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_message(2, cases[i][0], cases[i][1]);
}

TEST(rows_go_by_emitter_and_id_and_names_stay_text)
{
    write_json(
        "e.json",
        "{'emitters': ["
        "{'name': '=a,b', 'emission': {'bursts': [{'count': 2}]}, 'attributes': {'mass': 3}},"
        "{'name': 'c', 'emission': {'bursts': [{'count': 1}]}, 'attributes': {'-q': 4, 'mass': 5},"
        " 'start': {'velocity': [2, 0, 0]}}]}");
    assert_string_equal(
        expect(0, "fleck sim e.json --time=0.5 --fps 4"),
        "emitter,id,age,lifetime,x,y,z,vx,vy,vz,width,height,rotation,r,g,b,a,frame,mass,'-q\n"
        "\"'=a,b\",0,0.5,1,0,0,0,0,0,0,1,1,0,1,1,1,1,0,3,\n"
        "\"'=a,b\",1,0.5,1,0,0,0,0,0,0,1,1,0,1,1,1,1,0,3,\n"
        "c,0,0.5,1,1,0,0,2,0,0,1,1,0,1,1,1,1,0,5,4\n");
    assert_string_equal(expect(0, "fleck sim e.json --time 0 --count"), "3\n");
    expect_message(1, "fleck sim e.json --time 0 > /dev/full", "cannot write");
}

TEST(no_two_columns_have_one_name)
{
    write_json("e.json", "{'emitters': [{'attributes': {'age': 1, 'ag': 2, 'frame': 3}}]}");
    assert_string_equal(expect(0, "fleck sim e.json --time 0 | cut -d, -f18-"),
                        "frame,attributes.age,ag,attributes.frame\n");
}

TEST(pools_that_do_not_fit_name_the_file)
{
    // 256 pools of 16,777,216 particles take 144 GiB, far past the command's cap.
    expect(0, "(echo '{\"emitters\": ['; yes '{\"capacity\": 16777216},' | head -256; echo ']}') > "
              "vast.json");
    expect_message(1, "fleck sim vast.json --time 0", "vast.json: out of memory");
}

TEST(settings_reach_the_parameters)
{
    write_stream();
    assert_string_equal(expect(0, "fleck sim e.json --time 1.001 --count --set heat=2.5"), "250\n");
    assert_string_equal(
        expect(0, "fleck sim e.json --time 0.015 --set 'tint=#00ff00' | tail -1 | cut -d, -f14-16"),
        "0,1,0\n");
    const char *speed =
        expect(0, "fleck sim e.json --time 1.01 --set wind=0,1000 | sed -n 2p | cut -d, -f9");
    assert_near(strtod(speed, NULL), 1000, 1.1);
}

TEST(a_run_that_is_cut_in_two_ends_the_same)
{
    write_stream();
    expect(0, "set -e; fleck sim e.json --time 0.7 --seed 5 --move 1,0,0 --count --save state; "
              "fleck sim e.json --time 2.51 --seed 5 --move 1,0,0 --hash > whole; "
              "fleck sim e.json --time 2.51 --resume state --move 1,0,0 --hash | cmp - whole");
    expect(0, "set -e; for step in 0.03 0.25 0.004; do run=\"fleck sim e.json --move 1,0,0 --hash "
              "--fixed-step $step\"; "
              "$run --time 0.7 --save fixed; test $($run --time 2.51) = $($run --time 2.51 "
              "--resume fixed); done");
    expect_message(2, "fleck sim e.json --time 0.5 --resume state", "0.7");
    expect_message(1, "fleck sim e.json --time 1 --resume whole", "whole");
    expect_message(1, "fleck sim e.json --time 1 --resume .", "plain file");
}

TEST(less_detail_is_a_subset_of_the_particles)
{
    write_json("e.json", "{'emitters': [{'prewarm': 2, 'emission': {'rate': 1000}, "
                         "'start': {'lifetime': 2, 'speed': 1}}]}");
    // A quarter of 2,000, within four standard deviations.
    const char *count = expect(0, "fleck sim e.json --time 0.5 --detail 0.25 --count");
    assert_in_range(strtol(count, NULL, 10), 420, 580);
    assert_string_equal(expect(0, "fleck sim e.json --time 0.5 --detail 0 --count"), "0\n");

    expect(0, "set -e; run='fleck sim e.json --time 0.5'; $run > all; $run --detail 1 | cmp - all; "
              "$run --detail 0.25 | cut -d, -f2,5-7 | sort > some; "
              "test -z \"$(cut -d, -f2,5-7 all | sort | comm -13 - some)\"");
    expect(0, "set -e; run='fleck sim e.json --detail 0.25 --hash'; $run --time 0.5 --save state; "
              "test $($run --time 1) = $($run --time 1 --resume state)");
}

TEST(check_goes_on_past_a_bad_file_and_warns)
{
    write_json("small.fleck.json", "{'emitters': [{'capacity': 3, 'emission': {'rate': 100}}]}");
    write_json("bad.fleck.json", "{'emitters': [{'render': {'texture': 'gone.png'}}]}");
    expect_message(0, "fleck check small.fleck.json", "warning");
    expect_message(1, "fleck check .", "gone.png");
    assert_non_null(strstr(expect(1, "fleck check ."), "small.fleck.json: valid"));
}

TEST(new_copies_a_preset_and_overwrites_nothing)
{
    assert_string_equal(expect(0, "fleck new mine --from campfire"), "mine.fleck.json\n");
    expect(0, "fleck check mine.fleck.json && grep '\"name\": \"mine\"' mine.fleck.json");
    expect_message(1, "fleck new mine", "exists");
    expect_message(2, "fleck new other --from bonfire", "campfire");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_CASE(every_command_has_help_with_an_example),
        SHELL_CASE(wrong_usage_is_status_2_and_names_the_cause),
        SHELL_CASE(rows_go_by_emitter_and_id_and_names_stay_text),
        SHELL_CASE(no_two_columns_have_one_name),
        SHELL_CASE(pools_that_do_not_fit_name_the_file),
        SHELL_CASE(settings_reach_the_parameters),
        SHELL_CASE(a_run_that_is_cut_in_two_ends_the_same),
        SHELL_CASE(less_detail_is_a_subset_of_the_particles),
        SHELL_CASE(check_goes_on_past_a_bad_file_and_warns),
        SHELL_CASE(new_copies_a_preset_and_overwrites_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
