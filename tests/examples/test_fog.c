#include "robot.h"

const int FRAME_MILLISECONDS = 500;

static bool is_soapy(SDL_Color color)
{
    return color.g > color.r + 20 && color.g > color.b;
}

void on_frame(int frame)
{
    const SDL_Rect near_fire = {0, 0, 330, 450}, far_fires = {540, 0, 260, 450},
                   all = {0, 0, 800, 450};
    static int far_in_fog;
    if (frame == 4) {
        robot_look("fog");
        assert_true(robot_count(near_fire, is_fiery) > 1000);
        far_in_fog = robot_count(far_fires, is_fiery);
        robot_key(SDLK_SPACE, true);
    } else if (frame == 5) {
        robot_look("fog_off");
        assert_true(robot_count(far_fires, is_fiery) > 2 * far_in_fog + 200);
        assert_true(robot_count(all, is_soapy) > 200);
        robot_quit();
    }
}
