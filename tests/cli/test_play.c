// The player's window, with real key and mouse events.
#include "shell.h"

TEST(the_window_pauses_pans_reloads_and_steps_through_files)
{
    // A server that resets when xdotool leaves may refuse a window that is just opening.
    expect(0, "xvfb-run -a -s '-screen 0 1280x1024x24 -noreset' bash '" FLECK_SOURCE_DIR
              "/tests/cli/play.sh'");
    // The square of 40 pixels was dragged 50 to the right, and saved as green.
    image last = read_png("last.png");
    assert_memory_equal(pixel_at(last, 150, 50), "\x00\xFF\x00\xFF", 4);
    assert_memory_equal(pixel_at(last, 100, 50), "\x00\x00\x00\xFF", 4);
}

TEST(a_one_shot_plays_again)
{
    write_json(
        "e.json",
        "{'emitters': [{'loop': false, 'duration': 0.1, 'emission': {'bursts': [{'count': 1}]},"
        "'start': {'size': 4}, 'render': {'texture': 'builtin:square'}}]}");
    expect(0, "xvfb-run -a fleck play e.json --fps 10 --frames 20 --size 64x64 --screenshot a.png");
    assert_memory_equal(pixel_at(read_png("a.png"), 32, 32), "\xFF\xFF\xFF\xFF", 4);
    expect_message(
        1, "env -u DISPLAY -u WAYLAND_DISPLAY SDL_VIDEODRIVER=x11 fleck play e.json --frames 1",
        "fleck render");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_CASE(the_window_pauses_pans_reloads_and_steps_through_files),
        SHELL_CASE(a_one_shot_plays_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
