// The same bits, events and records on any threads, the game's included.
#include "rig.h"

#include <pthread.h>

// A job system of the plainest kind: a thread for each task, started last one first.
typedef struct task_thread {
    pthread_t thread;
    fleck_task_function *task;
    void *data;
    int index;
} task_thread;

static void *run_task(void *data)
{
    const task_thread *mine = data;
    mine->task(mine->index, mine->data);
    return NULL;
}

static void *enqueue(void *user, fleck_task_function *task, int count, void *data)
{
    task_thread *threads = calloc((size_t)count + 1, sizeof *threads);
    ++*(int *)user;
    for (int i = count - 1; i >= 0; i--) {
        threads[i] = (task_thread){.task = task, .data = data, .index = i};
        pthread_create(&threads[i].thread, NULL, run_task, &threads[i]);
    }
    return threads;
}

static void finish(void *user, void *handle)
{
    (void)user;
    for (task_thread *each = handle; each->task; each++)
        pthread_join(each->thread, NULL);
    free(handle);
}

// One large instance, a few busy ones and many small ones: a hash of all that the game would see.
static uint64_t play_crowd(fleck_world_definition definition)
{
    scene stage = scene_in(
        &definition,
        effect_of("'emission':{'rate':9000,'bursts':[{'count':140000}]},'start':{'lifetime':{'min':"
                  "0.05,'max':2},'speed':{'min':1,'max':300}},'modules':[" GRAVITY "]"));
    fleck_effect *busy = effect_of(BUSY_EFFECT),
                 *small = effect_of(
                     FLOW(300) "'loop':false,'duration':0.1,'start':{'lifetime':0.06,'speed':1},'"
                               "render':{'type':'trail','trail':{'lifetime':0.02}}");
    uint64_t hash = 0;
    for (int frame = 0; frame < 8; frame++) {
        for (int i = 0; i < 60; i++)
            fleck_play(stage.world, i ? small : busy, fleck_at((float)i, 0, (float)frame));
        fleck_world_step(stage.world, 0.05);
        hash = hash_list(hash ^ fleck_world_hash(stage.world), draw(&stage));
        for (int i = 0; fleck_world_event(stage.world, i); i++)
            hash = fleck_hash_bytes(hash, &fleck_world_event(stage.world, i)->position,
                                    sizeof(fleck_vec3));
    }
    assert_non_null(fleck_world_event(stage.world, 0));
    scene_end(&stage);
    fleck_effect_release(busy);
    fleck_effect_release(small);
    return hash;
}

TEST(any_threads_give_the_same_result)
{
    for (int budgeted = 0; budgeted < 2; budgeted++) {
        fleck_world_definition definition = fleck_world_defaults();
        definition.particle_budget = budgeted ? 141000 : SIZE_MAX;
        const uint64_t alone = play_crowd(definition);
        definition.threads = 5;
        assert_true(play_crowd(definition) == alone);
        int calls = 0;
        definition.threads = 3;
        definition.tasks = (fleck_task_hooks){enqueue, finish, &calls};
        assert_true(play_crowd(definition) == alone);
        assert_true(calls > 8);
    }
}

static void *play_apart(void *effect)
{
    fleck_world *world = fleck_world_create(NULL, NULL);
    for (int i = 0; i < 200; i++) {
        fleck_play(world, effect, fleck_at(0, 0, 0));
        fleck_world_step(world, 0.05);
    }
    size_t left = world_stats(world).particles;
    fleck_world_destroy(world);
    return left == 10 ? effect : NULL;
}

TEST(worlds_on_two_threads_share_an_effect)
{
    fleck_effect *effect = effect_of(BURST(5) "'start':{'lifetime':0.12}");
    pthread_t other;
    void *result = NULL;
    pthread_create(&other, NULL, play_apart, effect);
    assert_non_null(play_apart(effect));
    pthread_join(other, &result);
    assert_non_null(result);
    fleck_effect_release(effect);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_threads_give_the_same_result),
        cmocka_unit_test(worlds_on_two_threads_share_an_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
