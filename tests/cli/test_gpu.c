// --gpu, "simulation": "gpu" and FLECK_DEVICE.
#include "shell.h"

#include <stdlib.h>
#include <string.h>

// Twenty squares a second, each of which lives for 2 s.
static void write_stream(void)
{
    write_json("e.json",
               "{'emitters': [{'name': 'stream', 'emission': {'rate': 20},"
               "'start': {'lifetime': 2, 'speed': 2}, 'render': {'texture': 'builtin:square'}}]}");
}

static void expect_same_pictures(const char *cpu_line, const char *gpu_line)
{
    expect(0, cpu_line);
    assert_string_equal(expect(0, gpu_line), "");
    const image cpu = read_png("cpu.png");
    assert_true(count_covered(cpu) > 100);
    assert_true(alpha_difference(cpu, read_png("gpu.png")) < 0.001);
}

TEST(sim_reads_back_and_a_snapshot_goes_on_at_its_time)
{
    write_stream();
    assert_string_equal(expect(0, "fleck sim e.json --time 1.01 --gpu --count --save s 2>&1"),
                        "20\n");
    assert_string_equal(
        expect(0, "fleck sim e.json --time 1.51 --gpu --resume s | tail -n 1 | cut -d, -f1,2"),
        "stream,29\n");
    assert_string_equal(expect(0, "fleck sim e.json --time 1.51 --resume s --count"), "30\n");
}

TEST(render_bake_and_play_frame_and_draw_the_same)
{
    write_stream();
    expect_same_pictures("fleck render e.json --size 48x48 -o cpu.png",
                         "fleck render e.json --size 48x48 --gpu -o gpu.png 2>&1");
    expect_same_pictures(
        "fleck bake e.json --size 32x32 --loop --frames 4 --fps 4 -o cpu.png",
        "fleck bake e.json --size 32x32 --loop --frames 4 --fps 4 --gpu -o gpu.png 2>&1");
    expect_same_pictures("xvfb-run -a fleck play e.json --size 48x48 --frames 9 --fps 5 "
                         "--background transparent --screenshot cpu.png",
                         "xvfb-run -a fleck play e.json --size 48x48 --frames 9 --fps 5 "
                         "--background transparent --gpu --screenshot gpu.png");
}

TEST(profile_says_which_emitters_are_on_the_gpu)
{
    write_json("e.json",
               "{'emitters': [{'name': 'far', 'simulation': 'gpu', 'emission': {'rate': 20}},"
               "{'name': 'near', 'emission': {'rate': 20}}]}");
    assert_string_equal(
        expect(0, "fleck profile e.json --brief --frames 3 | grep 'on the GPU' | cut -d' ' -f1"),
        "far\n");
}

TEST(what_stays_on_the_cpu_is_named_once)
{
    write_json("e.json",
               "{'emitters': [{'name': 'lamp', 'emission': {'rate': 20}, 'light': {'count': 1}}]}");
    assert_string_equal(expect(0, "fleck bake e.json --frames 9 --size 16x16 --gpu -o a.png 2>&1 | "
                                  "grep -c 'lamp.*CPU.*lights'"),
                        "1\n");

    write_stream();
    expect_message(0, "__EGL_VENDOR_LIBRARY_FILENAMES=none fleck sim e.json --time 1 --gpu",
                   "\"stream\" runs on the CPU");
}

TEST(the_environment_chooses_the_device)
{
    write_stream();
    assert_non_null(
        strstr(expect(0, "FLECK_DEVICE=software fleck profile e.json --brief --frames 1 --gl"),
               "llvmpipe"));
    expect_message(2, "FLECK_DEVICE=abacus fleck sim e.json --time 1 --gpu",
                   "\"abacus\" is no device");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_CASE(sim_reads_back_and_a_snapshot_goes_on_at_its_time),
        SHELL_CASE(render_bake_and_play_frame_and_draw_the_same),
        SHELL_CASE(profile_says_which_emitters_are_on_the_gpu),
        SHELL_CASE(what_stays_on_the_cpu_is_named_once),
        SHELL_CASE(the_environment_chooses_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
