#include "robot.h"

const int FRAME_MILLISECONDS = 20;

enum { FLAME, BURST };

// Works back from each particle to its start: gravity has added 40 × age downward, and its size and
// alpha have fallen in line with its age.
static int check_emitter(int emitter, double widest_angle, const double speed[2],
                         const double life[2], const double size[2])
{
    int count;
    const fleck_particle *particle =
        robot_read(fleck_instance_next(robot_world(), (fleck_instance){0}), emitter, &count);
    for (const fleck_particle *end = particle + count; particle < end; particle++) {
        const double upward = 40 * particle->age - particle->velocity.y;
        const double left = 1 - particle->age / particle->lifetime;
        assert_near(atan2(particle->velocity.x, upward), 0, widest_angle + 1e-4);
        assert_near(hypot(particle->velocity.x, upward), (speed[0] + speed[1]) / 2,
                    (speed[1] - speed[0]) / 2 + 0.01);
        assert_near(particle->lifetime, (life[0] + life[1]) / 2, (life[1] - life[0]) / 2 + 1e-6);
        assert_near(particle->size.x, left * (size[0] + size[1]) / 2,
                    left * (size[1] - size[0]) / 2 + 0.01);
        assert_near(particle->color.a, left, 0.01);
    }
    return count;
}

void on_frame(int frame)
{
    const int flames =
        check_emitter(FLAME, 0.4, (double[]){40, 120}, (double[]){0.3, 0.8}, (double[]){5, 14});
    const int sparks =
        check_emitter(BURST, 3.1416, (double[]){60, 260}, (double[]){0.6, 1.4}, (double[]){4, 10});
    switch (frame) {
    case 5:
        assert_int_equal(flames + sparks, 0);
        robot_key(SDLK_SPACE, true);
        break;
    case 18: // 0.26 s at 80 a second, and none has died yet
        assert_int_equal(flames, 20);
        break;
    case 45:
        robot_look("flame");
        assert_true(robot_count((SDL_Rect){360, 320, 80, 80}, is_fiery) > 200);
        assert_int_equal(robot_count((SDL_Rect){0, 410, 800, 190}, is_fiery), 0);
        robot_key(SDLK_RETURN, true);
        break;
    case 60:
        assert_int_equal(sparks, 40);
        robot_look("flame_burst");
        for (int press = 0; press < 5; press++)
            robot_key(SDLK_RETURN, true);
        break;
    case 61: // the budget, less those that died in this frame and were not replaced
        assert_in_range(flames + sparks, 196, 200);
        robot_key(SDLK_SPACE, false);
        break;
    case 135:
        assert_int_equal(flames + sparks, 0);
        robot_quit();
        break;
    default:
        assert_true(flames + sparks <= 200);
    }
}
