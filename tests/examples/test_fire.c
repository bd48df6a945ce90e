#include "robot.h"

const int FRAME_MILLISECONDS = 50;

static int circles;

int count_circle(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from,
                 const SDL_FRect *to) INSTEAD_OF(SDL_RenderCopyF);
int draw_circle(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from,
                const SDL_FRect *to) ORIGINAL(SDL_RenderCopyF);

int count_circle(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from,
                 const SDL_FRect *to)
{
    circles++;
    return draw_circle(renderer, texture, from, to);
}

void on_frame(int frame)
{
    const SDL_Rect above_middle = {260, 200, 120, 140}, above_left = {40, 200, 120, 140};
    assert_int_equal(circles, 200);
    circles = 0;
    if (frame == 40) {
        robot_look("fire");
        assert_true(robot_count(above_middle, is_fiery) > 1500);
        assert_int_equal(robot_count(above_left, is_fiery), 0);
        robot_point(100, 380);
    }
    // The longest life, 1.3 s, later.
    if (frame == 68) {
        robot_look("fire_moved");
        assert_int_equal(robot_count(above_middle, is_fiery), 0);
        assert_true(robot_count(above_left, is_fiery) > 1500);
        robot_quit();
    }
}
