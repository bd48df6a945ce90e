// One round of one scene, or of the floor.
#include "gpu_bench.h"

#include "compute/compute.h"
#include "fleck/file.h"

#include <stdio.h>
#include <stdlib.h>

// Frames are timed in runs, so that the device never idles within one, and each has one search
// for bounds.
enum { RUNS = 3, FRAMES_IN_A_RUN = 8, WARM_STEPS = 15, HOST_FRAMES = 200 };
static const double particles_at_scale_1 = 1e5;

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_in(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static fleck_compute *open_compute(frame_renderer *renderer)
{
    fleck_error error;
    const simulation_plan plan = {.all_on_gpu = true};
    fleck_compute *compute = gpu_create(renderer, gpu_definition(&plan, GPU_RUNS_FREE), &error);
    if (compute && can_compute(compute))
        return compute;

    fprintf(stderr, "%s\n", compute ? compute->lacks : error.message);
    fleck_compute_destroy(compute);
    return NULL;
}

static double finished_at(fleck_compute *compute)
{
    fleck_compute_finish(compute);
    return clock_seconds();
}

// False if the GPU did not draw it.
static bool run_frame(fleck_world *world, fleck_view *view)
{
    fleck_camera camera = fleck_camera_defaults(1920, 1080);
    fleck_camera_look_at(&camera, fleck_xyz(0, 2, 20), fleck_xyz(0, 2, 0), fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 60, 0.1F, 1000);
    fleck_world_step(world, 1 / 60.0);
    return fleck_view_draw(view, world, &camera)->gpu_count == 1;
}

static void drop_dispatch(fleck_device *device, const fleck_dispatch *dispatch)
{
    (void)device, (void)dispatch;
}

static void drop_copy(fleck_device *device, const fleck_device_buffer *from, size_t from_offset,
                      const fleck_device_buffer *to, size_t to_offset, size_t bytes)
{
    (void)device, (void)from, (void)from_offset, (void)to, (void)to_offset, (void)bytes;
}

static void drop_fence(fleck_device *device, fleck_device_buffer *readable)
{
    (void)device, (void)readable;
}

// The frames' work is made as ever, and dropped where the driver would take it. Timing around the
// driver would not do: one in software empties the processor's caches.
static double time_host(fleck_device *device, fleck_world *world, fleck_view *view)
{
    const fleck_device_calls *real = device->calls;
    fleck_device_calls dropping = *real;
    dropping.dispatch = drop_dispatch;
    dropping.copy = drop_copy;
    dropping.fence = drop_fence;
    device->calls = &dropping;

    double times[HOST_FRAMES];
    for (int i = 0; i < HOST_FRAMES; i++) {
        const double start = clock_seconds();
        run_frame(world, view);
        times[i] = clock_seconds() - start;
    }
    device->calls = real;
    return median_in(times, HOST_FRAMES);
}

static gpu_figures time_frames(fleck_compute *compute, fleck_world *world, fleck_view *view)
{
    // The first run compiles what the warm-up has not, and does not count.
    double frames[RUNS + 1];
    bool drawn = true;
    for (int run = 0; run <= RUNS; run++) {
        const double start = finished_at(compute);
        for (int i = 0; i < FRAMES_IN_A_RUN; i++)
            drawn &= run_frame(world, view);
        frames[run] = (finished_at(compute) - start) / FRAMES_IN_A_RUN;
    }

    fleck_world_stats stats = {.size = sizeof stats};
    fleck_compute_wait(world);
    fleck_world_measure(world, &stats);
    if (!drawn || stats.shed)
        return (gpu_figures){0};
    gpu_figures figures = {.particles = (double)stats.particles,
                           .frame = median_in(frames + 1, RUNS),
                           .bytes = (double)compute->bytes};
    figures.host = time_host(compute->device, world, view);
    return figures;
}

gpu_figures measure_scene(frame_renderer *renderer, const char *scene, double particles)
{
    fleck_compute *compute = open_compute(renderer);
    if (!compute)
        return (gpu_figures){0};
    char path[4096];
    snprintf(path, sizeof path, "%s/bench/scenes/%s.fleck.json", FLECK_SOURCE_DIR, scene);
    fleck_error error;
    fleck_effect *effect = fleck_effect_load(path, NULL, &error);
    fleck_world *world = effect ? fleck_world_create(NULL, &error) : NULL;
    fleck_view *view = world ? fleck_view_create(NULL, &error) : NULL;

    gpu_figures figures = {0};
    if (view && fleck_world_attach_compute(world, compute, &error)) {
        fleck_instance_set_number(world, fleck_play(world, effect, fleck_at(0, 0, 0)), "scale",
                                  (float)(particles / particles_at_scale_1));
        // Three seconds bring it to its steady state, and the last of them are in a game's steps.
        for (int i = 0; i < 2 * WARM_STEPS; i++) {
            fleck_world_step(world, i < WARM_STEPS ? 2.75 / WARM_STEPS : 1 / 60.0);
            fleck_compute_finish(compute);
        }
        figures = time_frames(compute, world, view);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }

    fleck_view_destroy(view);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    fleck_compute_destroy(compute);
    return figures;
}

// A fountain stores nine columns, of which a step changes the position and the velocity.
enum { COLUMNS = 9, CHANGED_COLUMNS = 6 };

static uint32_t with_number(fleck_tape *tape, fleck_tape_operation operation, uint32_t input,
                            uint32_t number)
{
    return fleck_tape_add(tape, operation, 0, input, fleck_tape_value(tape, number, false), 0);
}

// Reads each column, writes those that change, and writes a record of 32 bytes.
static void record_floor(fleck_tape *tape, uint32_t stride)
{
    fleck_tape_open(tape);
    const uint32_t thread = fleck_tape_add(tape, FLECK_TAPE_THREAD, 0, 0, 0, 0);
    fleck_tape_add(tape, FLECK_TAPE_IF, 0, with_number(tape, FLECK_TAPE_BITS_LESS, thread, stride),
                   0, 0);

    uint32_t words[COLUMNS], addresses[COLUMNS], pairs[4];
    for (uint32_t i = 0; i < COLUMNS; i++) {
        addresses[i] = with_number(tape, FLECK_TAPE_BITS_ADD, thread, i * stride);
        words[i] = fleck_tape_add(tape, FLECK_TAPE_LOAD, FLECK_POOL_BUFFER, addresses[i], 0, 0);
    }
    for (int i = 0; i < CHANGED_COLUMNS; i++)
        fleck_tape_add(tape, FLECK_TAPE_STORE, FLECK_POOL_BUFFER, addresses[i],
                       words[COLUMNS - 1 - i], 0);

    for (size_t i = 0; i < 4; i++)
        pairs[i] = fleck_tape_add(tape, FLECK_TAPE_PAIR, 0, words[2 * i], words[2 * i + 1], 0);
    const uint32_t first = with_number(tape, FLECK_TAPE_BITS_LEFT, thread, 1);
    fleck_tape_add(tape, FLECK_TAPE_STORE_FOUR, FLECK_RECORD_BUFFER, first, pairs[0], pairs[1]);
    fleck_tape_add(tape, FLECK_TAPE_STORE_FOUR, FLECK_RECORD_BUFFER,
                   with_number(tape, FLECK_TAPE_BITS_ADD, first, 1), pairs[2], pairs[3]);
    fleck_tape_add(tape, FLECK_TAPE_END, 0, 0, 0, 0);
}

double measure_floor(frame_renderer *renderer, double particles)
{
    fleck_compute *compute = open_compute(renderer);
    if (!compute)
        return 0;
    const uint32_t count = whole_groups((uint32_t)particles);
    fleck_device_buffer pool = {0}, records = {0};
    const fleck_bindings bindings = {
        .buffers = {[FLECK_POOL_BUFFER] = &pool, [FLECK_RECORD_BUFFER] = &records}};
    bool ran =
        fleck_create_buffer(compute, &pool, (size_t)count * COLUMNS, false) &&
        fleck_create_buffer(compute, &records, (size_t)count * FLECK_WORDS(fleck_record), false);
    record_floor(&compute->tape, count);

    double frames[RUNS + 1] = {0};
    for (int run = 0; run <= RUNS && ran; run++) {
        const double start = finished_at(compute);
        for (int i = 0; i < FRAMES_IN_A_RUN && ran; i++)
            ran = fleck_run_tape(compute, &bindings, (fleck_threads){.count = count});
        frames[run] = (finished_at(compute) - start) / FRAMES_IN_A_RUN;
    }

    fleck_destroy_buffer(compute, &pool);
    fleck_destroy_buffer(compute, &records);
    fleck_compute_destroy(compute);
    return ran ? median_in(frames + 1, RUNS) : 0;
}
