// What the plan and its submission cost, as rows of a table. It is linked to each back end in turn.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier): for clock_gettime

#include "back_end.h"

#include "core/base/support.h"
#include "fleck/file.h"
#include "fleck/fleck.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DRAWN_FRAMES = 5, RECORDED_FRAMES = 1001 };

// The budget.
static const double RECORD_SECONDS = 3e-9, BATCH_SECONDS = 2e-6;

// Two emitters, whose particles interleave in depth.
static const struct scene {
    const char *name;
    int count;                // of each
    const char *other_render; // the second's
    fleck_transparency transparency;
} scenes[] = {
    {"plain", 50000, "\"blend\": \"additive\"", FLECK_TRANSPARENCY_SORT},
    {"half layered", 50000, "\"erosion\": 0.2", FLECK_TRANSPARENCY_SORT},
    {"order-independent", 50000, "\"blend\": \"additive\"", FLECK_TRANSPARENCY_OIT},
    {"two blends in turn", 1000, "\"blend\": \"multiply\"", FLECK_TRANSPARENCY_SORT},
};

double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void require(bool holds, const fleck_error *error)
{
    if (!holds) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

static int compare(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double median(double *times, size_t count)
{
    qsort(times, count, sizeof *times, compare);
    return times[count / 2];
}

static fleck_world *play_scene(const struct scene *scene)
{
#define EMITTER                                                                          \
    "{\"emission\": {\"bursts\": [{\"count\": %d}]}, \"shape\": {\"type\": \"sphere\", " \
    "\"radius\": 3}, "                                                                   \
    "\"start\": {\"lifetime\": 9, \"size\": 0.03}, \"render\": {%s}}"
    char text[1024];
    snprintf(text, sizeof text, "{\"emitters\": [" EMITTER ", " EMITTER "]}", scene->count, "",
             scene->count, scene->other_render);
#undef EMITTER

    fleck_error error;
    fleck_effect *effect = fleck_effect_load_memory(text, strlen(text), scene->name, NULL, &error);
    fleck_world *world = fleck_world_create(NULL, &error);
    require(effect && world, &error);
    fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_effect_release(effect);
    return world;
}

static void measure_scene(const char *back_end, const struct scene *scene)
{
    fleck_error error;
    fleck_world *world = play_scene(scene);
    fleck_view_definition definition = fleck_view_defaults();
    definition.transparency = scene->transparency;
    fleck_view *view = fleck_view_create(&definition, &error);
    require(view, &error);
    fleck_camera camera = fleck_camera_defaults(WIDTH, HEIGHT);
    fleck_camera_look_at(&camera, fleck_xyz(0, 0, 10), fleck_xyz(0, 0, 0), fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 50, 0.1F, 100);

    double cpu[RECORDED_FRAMES], gpu[DRAWN_FRAMES];
    const fleck_draw_list *list = NULL;
    for (int frame = 0; frame < DRAWN_FRAMES + RECORDED_FRAMES; frame++) {
        fleck_world_step(world, 0.5 / RECORDED_FRAMES);
        list = fleck_view_draw(view, world, &camera);
        if (frame < DRAWN_FRAMES)
            gpu[frame] = back_end_draw(list);
        else
            cpu[frame - DRAWN_FRAMES] = back_end_record(list);
    }

    const double spent = median(cpu, RECORDED_FRAMES);
    const double budget =
        (double)list->record_count * RECORD_SECONDS + list->batch_count * BATCH_SECONDS;
    printf("| %s | %s | %zu | %d | %.0f µs | %.2f | ", back_end, scene->name, list->record_count,
           list->batch_count, spent * 1e6, spent / budget);
    if (isnan(gpu[0]))
        puts("|");
    else
        printf("%.0f ms |\n", median(gpu, DRAWN_FRAMES) * 1e3);

    fleck_view_destroy(view);
    fleck_world_destroy(world);
}

int main(void)
{
    const char *device, *name = back_end_open(&device);
    fprintf(stderr, "%s on %s\n", name, device);
    for (int i = 0; i < FLECK_COUNT_OF(scenes); i++)
        measure_scene(name, &scenes[i]);
    back_end_close();
    return 0;
}
