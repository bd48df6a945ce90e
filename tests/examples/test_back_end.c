#include "robot.h"

#include <SDL_opengl.h>

const int FRAME_MILLISECONDS = 500;

void on_frame(int frame)
{
    assert_int_equal(glGetError(), GL_NO_ERROR);
    if (frame < 4)
        return;

    robot_look("back_end");
    assert_true(robot_count((SDL_Rect){220, 200, 200, 220}, is_fiery) > 3000);
    assert_int_equal(robot_count((SDL_Rect){0, 400, 100, 80}, is_fiery), 0);
    robot_quit();
}
