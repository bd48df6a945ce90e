#include "robot.h"

const int FRAME_MILLISECONDS = 200;

static int strikes[4], tasks;

void *count_tasks(void *user, fleck_task_function *task, int count, void *data)
    INSTEAD_OF(jobs_enqueue);
void *enqueue_tasks(void *user, fleck_task_function *task, int count, void *data)
    ORIGINAL(jobs_enqueue);

void *count_tasks(void *user, fleck_task_function *task, int count, void *data)
{
    tasks += count;
    return enqueue_tasks(user, task, count, data);
}

static void check_flock(fleck_instance flock)
{
    int count, circling = 0;
    const fleck_particle *birds = robot_read(flock, 0, &count);
    for (const fleck_particle *bird = birds; bird < birds + count; bird++)
        circling += bird->position.z * bird->velocity.x - bird->position.x * bird->velocity.z > 2;
    assert_true(circling > 1100);
}

static void check_sparks(fleck_instance sparks, double seconds)
{
    fleck_instance_stats stats = {.size = sizeof stats};
    assert_true(fleck_instance_measure(robot_world(), sparks, &stats));
    assert_near(stats.transform.position.x, 2.8 * cos(0.7 * seconds), 1e-3);
    int count;
    const fleck_particle *particles = robot_read(sparks, 0, &count);
    for (const fleck_particle *spark = particles; spark < particles + count; spark++)
        assert_true(spark->position.y > -1e-3 || fabsf(spark->position.x) > 4.9F ||
                    fabsf(spark->position.z) > 4.9F);
}

void on_frame(int frame)
{
    const fleck_instance flock = fleck_instance_next(robot_world(), (fleck_instance){0});
    const fleck_event *event;
    for (int i = 0; (event = fleck_world_event(robot_world(), i)); i++) {
        assert_in_range(event->surface, 0, 3);
        strikes[event->surface]++;
    }
    if (frame < 2 || frame == 9)
        robot_key(SDLK_SPACE, true); // two more drones, and later the end of the first
    if (frame == 9) {
        robot_look("scene");
        assert_true(robot_count((SDL_Rect){0, 200, 800, 300}, is_fiery) > 2000);
        assert_true(strikes[0] && strikes[1] && strikes[2] && strikes[3]);
        assert_true(tasks > 0);
        check_sparks(fleck_instance_next(robot_world(), flock), 1.8);
    }
    if (frame == 12) // its sparks outlive it
        assert_int_equal(robot_instances(), 4);
    if (frame == 19) {
        assert_int_equal(robot_instances(), 3);
        check_flock(flock);
        robot_quit();
    }
}
