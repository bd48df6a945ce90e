// The first shot is red. Aimed to the left of the lone yellow ball, it joins the five red ones that
// the yellow hangs from.
#include "robot.h"

const int FRAME_MILLISECONDS = 20;

enum { WIDTH = 504, HEIGHT = 640, POPPED = 6 };

static int popped_at;

static bool is_red(SDL_Color color)
{
    return color.r > 70 && color.r > 2 * color.g && color.r > 2 * color.b;
}

static bool is_yellow(SDL_Color color)
{
    return color.g > 70 && color.r > color.g && color.g > 2 * color.b;
}

static void check_debris(int *shattered, int *falling)
{
    *shattered = *falling = 0;
    for (fleck_instance debris = {0};
         (debris = fleck_instance_next(robot_world(), debris)).generation;) {
        int count;
        const fleck_particle *parts = robot_read(debris, 0, &count);
        const bool whole = count == 1 && parts[0].size.x == 48;
        *shattered += count == 36;
        *falling += whole;
        for (int i = 0; i < count && !whole; i++) {
            assert_near(parts[i].frame, (double)parts[i].id, 0);
            assert_near(parts[i].position.x, WIDTH / 2.0, WIDTH / 2.0);
            assert_near(parts[i].position.y, HEIGHT / 2.0, HEIGHT / 2.0);
        }
    }
}

void on_frame(int frame)
{
    const SDL_Rect below_board = {0, 260, WIDTH, 180};
    int shattered, falling;
    check_debris(&shattered, &falling);
    if (frame == 0) {
        robot_look("bubbles");
        assert_int_equal(robot_count(below_board, is_red), 0);
        robot_point(150, 190);
        robot_click();
    }
    if (!popped_at && robot_instances()) {
        popped_at = frame;
        robot_look("bubbles_popped");
        assert_int_equal(shattered, POPPED);
        assert_int_equal(falling, 1);
    }
    if (popped_at && frame == popped_at + 10)
        robot_look("bubbles_flying");
    if (popped_at && frame == popped_at + 32) {
        robot_look("bubbles_falling");
        assert_true(robot_count(below_board, is_red) > 2000);
        assert_true(robot_count(below_board, is_yellow) > 1000);
    }
    // The shards would live for 10 s if they stayed inside.
    if (frame == 130) {
        assert_true(popped_at);
        assert_int_equal(robot_instances(), 0);
        robot_quit();
    }
}
