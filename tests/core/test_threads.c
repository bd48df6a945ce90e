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

// Frame N lies in view N % 2 from when the game has `drawn` it until the renderer has `shown` it.
enum { RENDERED_FRAMES = 40 };

typedef struct frame_queue {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    int drawn, shown;
    fleck_view *views[2];
    const fleck_draw_list *lists[2];
    uint64_t hash;
    size_t records;
} frame_queue;

static void wait_for(frame_queue *queue, const int *counter, int least)
{
    pthread_mutex_lock(&queue->mutex);
    while (*counter < least)
        pthread_cond_wait(&queue->changed, &queue->mutex);
    pthread_mutex_unlock(&queue->mutex);
}

static void count_frame(frame_queue *queue, int *counter)
{
    pthread_mutex_lock(&queue->mutex);
    ++*counter;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->mutex);
}

// Reads all that a back end does: records, lights, pixels, meshes and triangles.
static void show_frame(frame_queue *queue, int frame)
{
    const fleck_draw_list *list = queue->lists[frame % 2];
    uint64_t hash = hash_list(queue->hash, list);
    for (int i = 0; i < list->batch_count; i++) {
        const fleck_material *material = fleck_list_material(
            list, fleck_list_record(list, fleck_list_batch(list, i)->first)->material);
        const fleck_image *image = material->image;
        const fleck_mesh *mesh = material->mesh;
        if (image)
            hash = fleck_hash_bytes(hash, image->pixels, (size_t)image->width * 4);
        if (mesh)
            hash = fleck_hash_bytes(hash, mesh->indices, mesh->index_count * sizeof(uint32_t));
    }

    const fleck_triangles *triangles = fleck_view_triangles(queue->views[frame % 2]);
    queue->hash =
        fleck_hash_bytes(hash, triangles->vertices, triangles->vertex_count * sizeof(fleck_vertex));
    queue->records += list->record_count;
}

static void destroy_views(frame_queue *queue)
{
    fleck_view_destroy(queue->views[0]);
    fleck_view_destroy(queue->views[1]);
}

static void *render_frames(void *data)
{
    frame_queue *queue = data;
    for (int frame = 0; frame < RENDERED_FRAMES; frame++) {
        wait_for(queue, &queue->drawn, frame + 1);
        show_frame(queue, frame);
        count_frame(queue, &queue->shown);
    }
    destroy_views(queue);
    return NULL;
}

// Reloads, and so frees, the effect whose frame is being shown.
static void step_and_reload(scene *stage, int frame)
{
    if (frame % 4 == 3) {
        fleck_effect *reloaded = effect_of(BUSY_EFFECT);
        assert_true(fleck_world_replace_effect(stage->world, stage->effect, reloaded, NULL));
        fleck_effect_release(stage->effect);
        stage->effect = reloaded;
    }
    if (frame % 10 == 9) {
        fleck_instance_kill(stage->world, stage->instance);
        stage->instance = fleck_play(stage->world, stage->effect, fleck_at(1, 0, 0));
    }
    fleck_world_step(stage->world, 1 / 30.0);
}

static uint64_t play_and_render(bool threaded)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.threads = 2;
    scene stage = scene_in(&definition, effect_of(BUSY_EFFECT));
    frame_queue queue = {.mutex = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER,
                         .views = {fleck_view_create(NULL, NULL), fleck_view_create(NULL, NULL)}};
    fleck_camera camera = fleck_camera_defaults(100, 100);
    fleck_camera_look_at(&camera, fleck_xyz(0, 0, 20), fleck_xyz(0, 0, 0), fleck_xyz(0, 1, 0));
    fleck_camera_orthographic(&camera, 20, 0, 100);
    pthread_t renderer;
    if (threaded)
        assert_int_equal(pthread_create(&renderer, NULL, render_frames, &queue), 0);

    for (int frame = 0; frame < RENDERED_FRAMES; frame++) {
        step_and_reload(&stage, frame);
        if (threaded)
            wait_for(&queue, &queue.shown, frame - 1);
        queue.lists[frame % 2] = fleck_view_draw(queue.views[frame % 2], stage.world, &camera);
        count_frame(&queue, &queue.drawn);
        if (!threaded)
            show_frame(&queue, frame);
    }

    // The last lists outlive the world.
    scene_end(&stage);
    if (threaded)
        pthread_join(renderer, NULL);
    else
        destroy_views(&queue);
    assert_true(queue.records > 100 * RENDERED_FRAMES);
    return queue.hash;
}

TEST(a_render_thread_shows_a_frame_while_the_game_steps_and_reloads)
{
    assert_true(play_and_render(true) == play_and_render(false));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_threads_give_the_same_result),
        cmocka_unit_test(worlds_on_two_threads_share_an_effect),
        cmocka_unit_test(a_render_thread_shows_a_frame_while_the_game_steps_and_reloads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
