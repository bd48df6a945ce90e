// One round of one trial.
#include "bench.h"

#include "fleck/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { USUAL_FRAMES = 121, MOST_FRAMES = 60001, MOST_INSTANCES = 5000, MOST_PROCESSES = 64 };

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

fleck_simd best_simd(void)
{
    fleck_simd best = FLECK_SIMD_WASM;
    while (!fleck_simd_available(best))
        best--;
    return best;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_of(const double *values, int count)
{
    static double sorted[MOST_FRAMES];
    memcpy(sorted, values, (size_t)count * sizeof *values);
    qsort(sorted, (size_t)count, sizeof *sorted, ascending);
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

typedef struct arena {
    fleck_world *world;
    fleck_view *view;
    fleck_effect *effects[MOST_EFFECTS];
    fleck_instance instances[MOST_INSTANCES];
    int instance_count;
} arena;

// The instances stand on a grid, and start at different moments so that they do not move in step.
static bool set_up(arena *scene, const trial *subject, double *figures)
{
    fleck_error error;
    fleck_world_definition world = fleck_world_defaults();
    fleck_view_definition view = fleck_view_defaults();
    world.simd = subject->simd;
    world.threads = subject->cores == ALL_THREADS ? fleck_processor_count() : 1;
    view.cull = false;
    scene->world = fleck_world_create(&world, &error);
    scene->view = fleck_view_create(&view, &error);
    int kinds = 0;
    bool ready = scene->world && scene->view;
    for (; ready && subject->effects[kinds]; kinds++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s.fleck.json", FLECK_SOURCE_DIR, subject->effects[kinds]);
        ready = (scene->effects[kinds] = fleck_effect_load(path, NULL, &error)) != NULL;
    }
    if (!ready) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    scene->instance_count = kinds * FLECK_MAX(subject->instances, 1);
    for (int i = 0; i < scene->instance_count; i++) {
        const int column = i % 10, row = i / 10;
        double began = nanoseconds();
        scene->instances[i] = fleck_play(scene->world, scene->effects[i % kinds],
                                         fleck_at((float)column * 3, 0, (float)row * -0.5F));
        figures[PLAY] += (nanoseconds() - began) / scene->instance_count;
        fleck_instance_set_number(scene->world, scene->instances[i], "scale",
                                  (float)subject->scale);
        fleck_instance_set_number(scene->world, scene->instances[i], "side",
                                  (float)cbrt(subject->scale));
        if (subject->instances)
            fleck_instance_seek(scene->world, scene->instances[i],
                                fleck_random((uint32_t)i, 0) * (kinds > 1 ? 2 : 0.05));
    }
    return true;
}

static void step_scene(arena *scene, const trial *subject, double seconds)
{
    fleck_world_step(scene->world, seconds);
    for (int i = 0; subject->effects[1] && i < scene->instance_count; i++)
        if (!fleck_instance_alive(scene->world, scene->instances[i]))
            fleck_instance_restart(scene->world, scene->instances[i]);
}

static double rollback_cost(fleck_world *world)
{
    const size_t size = fleck_world_save(world, FLECK_SNAPSHOT_MEMORY, NULL, 0);
    char *bytes = malloc(2 * size);
    double ratios[9] = {0};
    for (int i = 0; bytes && i < FLECK_COUNT_OF(ratios); i++) {
        double began = nanoseconds();
        fleck_world_save(world, FLECK_SNAPSHOT_MEMORY, bytes, size);
        fleck_world_restore(world, bytes, size, NULL, 0, NULL);
        double restored = nanoseconds();
        for (int way = 0; way < 2; way++) {
            memcpy(bytes + !way * size, bytes + way * size, size);
            __asm__ volatile("" : : "r"(bytes) : "memory"); // keeps the copy
        }
        ratios[i] = (restored - began) / (nanoseconds() - restored);
    }
    free(bytes);
    return median_of(ratios, FLECK_COUNT_OF(ratios));
}

static bool measure_scene(const trial *subject, double *figures)
{
    static arena scene;
    memset(&scene, 0, sizeof scene);
    if (!set_up(&scene, subject, figures))
        return false;
    fleck_camera camera = fleck_camera_defaults(1920, 1080);
    fleck_camera_look_at(&camera, fleck_xyz(0, 2, 20), fleck_xyz(0, 2, 0), fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 60, 0.1F, 1000);
    // Three seconds bring a scene to its steady state; the largest take them in longer steps.
    const int warm_steps = subject->scale >= 100 ? 15 : subject->scale >= 10 ? 90 : 180;
    const int fewest = subject->scale >= 100 ? 9 : subject->scale >= 10 ? 41 : USUAL_FRAMES;
    for (int i = 0; i < warm_steps; i++)
        step_scene(&scene, subject, 3.0 / warm_steps);

    // A peer is timed over seconds, and a shared machine changes its speed within those, so these
    // frames go on about as long.
    static double steps[MOST_FRAMES], wholes[MOST_FRAMES];
    const double end = nanoseconds() + (subject->evolves ? 0 : 2e9);
    double worst = 0;
    int frames = -2;
    fleck_world_stats stats = {.size = sizeof stats};
    for (; frames < fewest || (frames < MOST_FRAMES && nanoseconds() < end); frames++) {
        double began = nanoseconds();
        step_scene(&scene, subject, 1 / 60.0);
        double stepped = nanoseconds();
        fleck_view_draw(scene.view, scene.world, &camera);
        double drawn = nanoseconds();
        fleck_world_measure(scene.world, &stats);
        if (frames < 0)
            continue;
        steps[frames] = (stepped - began) / (double)stats.particles;
        wholes[frames] = (drawn - began) / (double)stats.particles;
        worst = frames < fewest ? fmax(worst, wholes[frames]) : worst;
    }
    figures[STEP] = median_of(steps, frames);
    figures[FRAME] = median_of(wholes, frames);
    figures[WORST_FRAME] = worst / median_of(wholes, fewest);
    figures[PARTICLES] = (double)stats.particles;
    figures[SLOT_BYTES] = (double)stats.bytes / (double)stats.slots;
    figures[PARTICLE_BYTES] = (double)stats.bytes / (double)stats.particles;
    figures[ROLLBACK] = subject->scale <= 1 ? rollback_cost(scene.world) : 0;
    fleck_view_destroy(scene.view);
    fleck_world_destroy(scene.world);
    for (int i = 0; i < MOST_EFFECTS; i++)
        fleck_effect_release(scene.effects[i]);
    return true;
}

// A process on each core runs the whole scene. Their times are merged into that of one particle.
static bool measure_processes(const trial *subject, double *figures)
{
    const int processes = FLECK_MIN(fleck_processor_count(), MOST_PROCESSES);
    int ends[2], reported = 0;
    if (pipe(ends))
        return false;
    for (int i = 0; i < processes; i++)
        if (fork() == 0)
            _exit(!measure_scene(subject, figures) ||
                  write(ends[1], figures, FIGURES * sizeof *figures) < 0);
    close(ends[1]);
    double theirs[FIGURES], steps = 0, frames = 0;
    for (; read(ends[0], theirs, sizeof theirs) == (ssize_t)sizeof theirs; reported++) {
        steps += 1 / theirs[STEP];
        frames += 1 / theirs[FRAME];
        figures[PARTICLES] += theirs[PARTICLES];
    }
    close(ends[0]);
    while (wait(NULL) > 0)
        continue;
    figures[STEP] = 1 / steps;
    figures[FRAME] = 1 / frames;
    return reported == processes;
}

static bool measure_peer(const trial *subject, double *figures)
{
    char command[128], line[256] = "";
    snprintf(command, sizeof command, "\"$FLECK_PEERS\" %s %.0f", subject->peer, subject->scale);
    setenv("FLECK_PEERS", FLECK_SOURCE_DIR "/bench/peers/run", 1);
    FILE *peer = popen(command, "r");
    if (!peer)
        return false;
    bool answered = fgets(line, sizeof line, peer) && strrchr(line, ' ');
    figures[PARTICLES] = subject->scale;
    figures[strcmp(subject->peer, "love") ? FRAME : STEP] =
        answered ? strtod(strrchr(line, ' '), NULL) : 0;
    return pclose(peer) == 0 && answered;
}

bool measure_trial(trial *subject)
{
    double figures[FIGURES] = {0};
    if (!(subject->peer                     ? measure_peer
          : subject->cores == ALL_PROCESSES ? measure_processes
                                            : measure_scene)(subject, figures)) {
        fprintf(stderr, "the trial \"%s\" could not be run\n", subject->name);
        return false;
    }
    for (int i = 0; i < FIGURES; i++)
        subject->rounds[i][subject->round_count] = figures[i];
    subject->round_count++;
    return true;
}
