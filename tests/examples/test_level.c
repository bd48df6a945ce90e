#include "robot.h"

const int FRAME_MILLISECONDS = 20;

enum { SCENERY = 2000, TIGHT_BUDGET = 1000 };

static int batches;

const fleck_draw_list *count_batches(fleck_view *view, const fleck_world *world,
                                     const fleck_camera *camera) INSTEAD_OF(fleck_view_draw);
const fleck_draw_list *make_list(fleck_view *view, const fleck_world *world,
                                 const fleck_camera *camera) ORIGINAL(fleck_view_draw);

const fleck_draw_list *count_batches(fleck_view *view, const fleck_world *world,
                                     const fleck_camera *camera)
{
    const fleck_draw_list *list = make_list(view, world, camera);
    batches = list->batch_count;
    return list;
}

// The picture holds fires, and every one that is awake is already burning.
static void check_scenery(const char *name)
{
    robot_look(name);
    assert_true(robot_count((SDL_Rect){0, 0, 800, 450}, is_fiery) > 300);

    // A sector of 85° and 70 m holds about 56 of the 2,000.
    int awake = 0;
    fleck_instance instance = {0};
    for (int i = 0; i < SCENERY; i++) {
        instance = fleck_instance_next(robot_world(), instance);
        fleck_instance_stats stats = {.size = sizeof stats};
        assert_true(fleck_instance_measure(robot_world(), instance, &stats));
        awake += !stats.asleep;
        assert_true(stats.asleep || stats.particles > 0);
    }
    assert_in_range(awake, 30, 160);
}

static size_t essential_particles(void)
{
    size_t count = 0;
    fleck_instance_stats stats = {.size = sizeof stats};
    fleck_instance instance = fleck_instance_next(robot_world(), (fleck_instance){0});
    for (; fleck_instance_measure(robot_world(), instance, &stats);
         instance = fleck_instance_next(robot_world(), instance))
        count += stats.essential ? stats.particles : 0;
    return count;
}

void on_frame(int frame)
{
    static size_t at_full_quality;
    assert_in_range(batches, 1, 16);
    switch (frame) {
    case 1:
        check_scenery("level");
        at_full_quality = robot_particles();
        robot_key(SDLK_RIGHT, true);
        break;
    case 2:
        check_scenery("level_turned");
        robot_key(SDLK_q, true);
        robot_key(SDLK_LEFT, true);
        break;
    case 3: // back where it first looked, at a quality of 0.4
        assert_near((double)robot_particles() / (double)at_full_quality, 0.4, 0.15);
        robot_key(SDLK_b, true);
        robot_key(SDLK_SPACE, true);
        break;
    case 4:
        robot_look("level_shot");
        assert_int_equal(robot_instances(), SCENERY + 2);
        assert_in_range(robot_particles(), TIGHT_BUDGET * 0.8, TIGHT_BUDGET);
        assert_true(essential_particles() > 0);
        robot_quit();
        break;
    default:
        break;
    }
}
