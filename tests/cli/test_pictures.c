// fleck render and fleck bake.
#include "shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <webp/demux.h>

#define CAMERA " --size 40x40 --ortho 10 "

// A square of 1 that starts at x = -4 and moves by one unit each tenth of a second.
static void write_runner(void)
{
    write_json("e.fleck.json",
               "{'emitters': [{'loop': false, 'emission': {'bursts': [{'count': 1}]},"
               "'shape': {'type': 'point', 'position': [-4, 0, 0]},"
               "'start': {'velocity': [10, 0, 0], 'color': '#ff8000'}, 'render': {'texture': "
               "'builtin:square'}}]}");
}

static void write_puff(void)
{
    write_json("e.fleck.json",
               "{'emitters': [{'emission': {'rate': 23}, 'duration': 0.7,"
               "'start': {'lifetime': 1.3, 'speed': {'min': 1, 'max': 3}, 'size': 2},"
               "'modules': [{'type': 'noise', 'strength': 1, 'scroll': 1},"
               "{'type': 'opacity', 'alpha': {'curve': [[0, 0], [0.3, 1], [1, 0]]}}]}]}");
}

TEST(cameras_put_a_particle_where_it_belongs)
{
    write_runner();
    // At 0.6 s it is at x = 2; from behind at 90°, 5 away, that is 8 pixels left of the middle.
    expect(0, "fleck render e.fleck.json --time 0.6 --size 40x40 --eye 0,0,-5 --fov 90 -o a.png");
    image picture = read_png("a.png");
    assert_int_equal(count_covered(picture), 16);
    assert_memory_equal(pixel_at(picture, 12, 20), "\xFF\x80\x00\xFF", 4);
    expect(0, "fleck render e.fleck.json --time 0" CAMERA
              "--target -4,1,0 --background '#102030' -o a.png");
    picture = read_png("a.png");
    assert_memory_equal(pixel_at(picture, 20, 24), "\xFF\x80\x00\xFF", 4);
    assert_memory_equal(pixel_at(picture, 20, 20), "\x10\x20\x30\xFF", 4);
}

TEST(framing_shows_something_of_any_effect)
{
    static const struct {
        double radius, size, place, stray;
        int least_pixels;
    } cases[] = {{1e-3, 2e-4, 0, 0, 300},
                 {1e4, 2e3, 0, 0, 300},
                 {1, 0.2, 1e4, 1e4, 300},
                 {1, 0.2, 0, 1e6, 300},
                 {1000, 0.01, 0, 0, 4}};
    for (int i = 0; i < 10; i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "{'dimensions': %d, 'emitters': [{'emission': {'bursts': [{'count': 200}]}, "
                 "'start': {'size': %g},"
                 "'shape': {'type': 'sphere', 'radius': %g, 'position': [%g, 0]}},"
                 "{'emission': {'bursts': [{'count': 2}]}, 'start': {'size': %g}, 'shape': "
                 "{'type': 'point', 'position': [%g, 0]}}]}",
                 2 + i % 2, cases[i / 2].size, cases[i / 2].radius, cases[i / 2].place,
                 cases[i / 2].size, cases[i / 2].stray);
        write_json("e.fleck.json", text);
        expect(0, "fleck render e.fleck.json --time 0.1 --size 64x48 -o a.png");
        assert_in_range(count_covered(read_png("a.png")), cases[i / 2].least_pixels,
                        64 * 48 * 3 / 4);
    }
}

TEST(a_sheet_holds_its_frames_by_rows_and_an_atlas_names_them)
{
    write_runner();
    expect(0, "fleck bake e.fleck.json --start 0.1 --frames 5 --fps 10 --columns 3" CAMERA
              "-o 'a\"b.png'");
    image sheet = read_png("a\"b.png");
    assert_int_equal(sheet.width, 120);
    assert_int_equal(sheet.height, 80);
    assert_int_equal(count_covered(sheet), 5 * 16);
    for (int i = 0; i < 5; i++)
        assert_int_equal(pixel_at(sheet, i % 3 * 40 + 8 + i * 4, i / 3 * 40 + 20)[3], 255);
    assert_non_null(strstr(expect(0, "tr -d ' \\n' < 'a\"b.json'"),
                           "\"a\\\"b_0004.png\":{\"frame\":{\"x\":40,\"y\":40,\"w\":40,\"h\":40}"));
    expect(0, "fleck bake e.fleck.json --frames 1" CAMERA "-o 'a\"b.png'");
}

TEST(a_bake_is_refused_before_it_harms_anything)
{
    write_runner();
    expect_message(1, "fleck bake e.fleck.json --frames 10000 -o big.png", "16384");
    expect_message(1, "fleck bake e.fleck.json --size 16384x1 -o wide.webp", "16383");
    expect_message(1, "fleck bake e.fleck.json -o nowhere/a.gif", "nowhere/a.gif");
    assert_string_equal(expect(0, "ls"), "e.fleck.json\n");
}

TEST(framing_holds_every_frame_of_a_bake)
{
    write_runner();
    expect(0, "fleck bake e.fleck.json --fps 10 --size 100x30 -o %s%d.png");
    image first = read_png("%s0.png"), last = read_png("%s9.png");
    assert_int_equal(pixel_at(first, 6, 15)[3] & pixel_at(last, 93, 15)[3], 255);
    assert_int_equal(pixel_at(first, 0, 15)[3] | pixel_at(last, 99, 15)[3], 0);
}

TEST(a_bake_fills_its_cells_with_what_can_be_seen)
{
    // A bar of 1 by 4, in a haze that is ten times as wide.
    write_json(
        "e.fleck.json",
        "{'dimensions': 2, 'emitters': ["
        "{'emission': {'bursts': [{'count': 1}]}, 'start': {'size': [2, 8]},"
        " 'render': {'texture': 'builtin:square'}},"
        "{'emission': {'bursts': [{'count': 1}]}, 'start': {'size': 20, 'color': '#ffffff08'},"
        " 'render': {'texture': 'builtin:square'}}]}");
    expect(0, "bake='fleck bake e.fleck.json --frames 1 --size 100x100'; $bake -o a.png && "
              "$bake --trim 0 -o whole.png && $bake --fit-shape -o narrow.png");
    image picture = read_png("a.png");
    assert_int_equal(pixel_at(picture, 50, 12)[3] & pixel_at(picture, 50, 87)[3], 255);
    assert_int_equal(pixel_at(picture, 0, 50)[3] | pixel_at(picture, 50, 99)[3], 0);
    picture = read_png("whole.png");
    assert_int_equal(pixel_at(picture, 50, 25)[3] & pixel_at(picture, 4, 4)[3], 8);
    picture = read_png("narrow.png");
    assert_in_range(picture.width, 28, 36);
    assert_int_equal(picture.height, 100);
    assert_int_equal(pixel_at(picture, picture.width / 2 + 8, 12)[3], 255);
    assert_in_range(pixel_at(picture, picture.width / 2 + 13, 12)[3], 0, 8);
}

TEST(a_loop_repeats_exactly)
{
    write_puff();
    // Started half a period later, it must show the same frames in another order.
    expect(0,
           "fleck bake e.fleck.json --loop --frames 10 --fps 20" CAMERA "-o a%d.png && "
           "fleck bake e.fleck.json --loop --frames 10 --fps 20 --start 0.25" CAMERA "-o b%d.png");
    assert_near(alpha_difference(read_png("a0.png"), read_png("b5.png")), 0, 0.05);
    assert_near(alpha_difference(read_png("a3.png"), read_png("b8.png")), 0, 0.05);
    assert_true(alpha_difference(read_png("a0.png"), read_png("b0.png")) > 1);
}

TEST(shards_under_gnu_parallel_make_the_same_files)
{
    write_puff();
    expect(0, "set -e; mkdir whole parts; bake='fleck bake e.fleck.json --start 1 --frames 7 "
              "--size 32x32'; "
              "$bake -o whole/f%04d.png; HOME=$PWD parallel --halt now,fail=1 $bake --shard {}/3 "
              "-o parts/f%04d.png ::: 1 2 3; "
              "diff -r whole parts; $bake --shard 2/3 -o f%d.png");
    assert_string_equal(expect(0, "ls whole | wc -l; echo f*.png"), "7\nf1.png f4.png\n");
}

TEST(an_interrupted_bake_leaves_no_half_file)
{
    write_puff();
    expect(143, "fleck bake e.fleck.json --frames 100000" CAMERA "-o f%06d.png & "
                "while kill -0 $! && [ ! -e f000003.png ]; do sleep 0.02; done; kill $!; wait $!");
    char last[32];
    snprintf(last, sizeof last, "%.11s", expect(0, "ls f*.png | tail -1"));
    assert_int_equal(read_png(last).width, 40);
    expect(124, "rm f*.png; echo old > a.gif; timeout -s INT 0.7 fleck bake e.fleck.json --frames "
                "100000" CAMERA "-o a.gif");
    assert_string_equal(expect(0, "cat a.gif; ls -A | wc -l"), "old\n4\n"); // with the shell's two
}

static WebPAnimDecoder *open_webp(const char *path)
{
    static uint8_t bytes[8192];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    WebPData data = {bytes, fread(bytes, 1, sizeof bytes, file)};
    fclose(file);
    return WebPAnimDecoderNew(&data, NULL);
}

TEST(no_webp_frame_is_so_short_that_browsers_stretch_it)
{
    write_runner();
    expect_message(0, "fleck bake e.fleck.json --frames 8 --fps 120" CAMERA "-o a.webp",
                   "90 frames a second");
    WebPAnimDecoder *decoder = open_webp("a.webp");
    uint8_t *pixels = NULL;
    int start = 0, end = 0;
    while (WebPAnimDecoderGetNext(decoder, &pixels, &end)) {
        assert_true(end - start > 10);
        start = end;
    }
    assert_int_equal(end, 89); // 8 frames at 90 a second
    WebPAnimDecoderDelete(decoder);
}

TEST(a_slow_fade_leaves_nothing_behind_in_a_lossy_webp)
{
    // The runner at the top makes each frame differ from the last.
    write_json(
        "e.fleck.json",
        "{'dimensions': 2, 'emitters': [{'loop': false, 'emission': {'bursts': [{'count': 1}]},"
        "'start': {'size': 20, 'color': '#404040'}, 'render': {'texture': 'builtin:square'},"
        "'modules': [{'type': 'opacity', 'alpha': {'from': 1, 'to': 0}}]},"
        "{'emission': {'bursts': [{'count': 1}]}, 'shape': {'position': [-4, 4.5, 0]},"
        "'start': {'velocity': [8, 0, 0]}}]}");
    expect(0, "fleck bake e.fleck.json --frames 33 --fps 30 --quality 50 --background '#000'" CAMERA
              "-o a.webp");

    WebPAnimDecoder *decoder = open_webp("a.webp");
    uint8_t *pixels = NULL;
    int end = 0;
    while (WebPAnimDecoderHasMoreFrames(decoder))
        assert_true(WebPAnimDecoderGetNext(decoder, &pixels, &end));
    assert_in_range(pixels ? pixels[4 * (40 * 36 + 20)] : 255, 0, 3);
    WebPAnimDecoderDelete(decoder);
}

TEST(animations_decode_to_their_frames)
{
    write_runner();
    expect(0, "fleck bake e.fleck.json --frames 8 --fps 10" CAMERA "-o a.webp");
    uint8_t *pixels = NULL;
    WebPAnimDecoder *decoder = open_webp("a.webp");
    for (int i = 0, end = 0; i < 8; i++) {
        assert_true(WebPAnimDecoderGetNext(decoder, &pixels, &end));
        assert_int_equal(end, 100 * (i + 1));
        assert_memory_equal(pixels + (20 * 40 + 4 + i * 4) * 4, "\xFF\x80\x00\xFF", 4);
    }
    WebPAnimDecoderDelete(decoder);

    // The effect reader decodes a GIF's first frame, so one can be shown as a texture.
    expect(0, "fleck bake e.fleck.json --frames 8 --fps 10" CAMERA "-o a.gif");
    write_json("show.json",
               "{'emitters': [{'emission': {'bursts': [{'count': 1}]}, 'start': {'size': 10},"
               "'render': {'texture': 'a.gif', 'filter': 'nearest'}}]}");
    expect(0, "fleck render show.json --time 0" CAMERA "-o a.png");
    image first = read_png("a.png");
    assert_int_equal(count_covered(first), 16);
    assert_near(pixel_at(first, 4, 20)[1], 128, 2);
}

TEST(each_renderer_makes_the_same_pictures)
{
    static const char *const renderers[] = {
#ifdef FLECK_HAS_VULKAN
        "vulkan",
#endif
#ifdef FLECK_HAS_SDL_MODULE
        "sdl",
#endif
        "gl"};
    write_puff();
    expect(0, "fleck bake e.fleck.json --frames 4 --start 1" CAMERA "-o plain.png");
    assert_true(count_covered(read_png("plain.png")) > 100);

    for (size_t i = 0; i < sizeof renderers / sizeof *renderers; i++) {
        char line[256];
        snprintf(line, sizeof line,
                 "fleck bake e.fleck.json --frames 4 --start 1" CAMERA "-o other.png --renderer %s",
                 renderers[i]);
        expect(0, line);
        assert_near(alpha_difference(read_png("plain.png"), read_png("other.png")), 0, 0.5);
        snprintf(line, sizeof line,
                 "fleck profile e.fleck.json --frames 1 --brief --json --renderer %s",
                 renderers[i]);
        assert_non_null(strstr(expect(0, line), "\"draw_calls\": 1"));
    }

    expect_message(2, "VK_ICD_FILENAMES=/none fleck render e.fleck.json --renderer vulkan -o a.png",
                   "Vulkan");
    expect_message(2, "VK_ICD_FILENAMES=/none fleck render e.fleck.json --renderer sdl -o a.png",
                   "SDL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_CASE(cameras_put_a_particle_where_it_belongs),
        SHELL_CASE(each_renderer_makes_the_same_pictures),
        SHELL_CASE(framing_shows_something_of_any_effect),
        SHELL_CASE(a_sheet_holds_its_frames_by_rows_and_an_atlas_names_them),
        SHELL_CASE(a_bake_is_refused_before_it_harms_anything),
        SHELL_CASE(framing_holds_every_frame_of_a_bake),
        SHELL_CASE(a_bake_fills_its_cells_with_what_can_be_seen),
        SHELL_CASE(a_loop_repeats_exactly),
        SHELL_CASE(shards_under_gnu_parallel_make_the_same_files),
        SHELL_CASE(an_interrupted_bake_leaves_no_half_file),
        SHELL_CASE(no_webp_frame_is_so_short_that_browsers_stretch_it),
        SHELL_CASE(a_slow_fade_leaves_nothing_behind_in_a_lossy_webp),
        SHELL_CASE(animations_decode_to_their_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
