#include "rig.h"

#include "common/gpu.h"
#include "common/headless.h"
#include "compute/compute.h"

#include <stdio.h>

test_device device;
static headless context;
static frame_renderer renderer;

static void note_warning(void *user, const char *place, const char *message)
{
    (void)user;
    (void)place;
    const size_t length = strlen(device.warnings);
    snprintf(device.warnings + length, sizeof device.warnings - length, "%s\n", message);
    device.warning_count++;
}

void open_device(test_api api, const fleck_compute_definition *definition)
{
    fleck_compute_definition own = fleck_compute_defaults();
    own.all = true;
    if (definition)
        own = *definition;
    own.warn = note_warning;

    fleck_error error;
    if (!(api == TEST_VULKAN ? frame_renderer_open_offscreen(&renderer, RENDERER_VULKAN, &error)
                             : headless_open(&context, api == TEST_ES, &error) &&
                                   frame_renderer_open(&renderer, headless_loader, &error)))
        fail_msg("%s", error.message);
    device =
        (test_device){.compute = gpu_create(&renderer, own, &error), .offscreen = renderer.other};
    assert_non_null(device.compute);
}

void close_device(void)
{
    assert_int_equal(device_stats().bytes, 0);
    fleck_compute_destroy(device.compute);
    frame_renderer_close(&renderer);
    headless_close(&context);
}

int open_gl(void **state)
{
    (void)state;
    open_device(TEST_GL, NULL);
    return 0;
}

int close_gl(void **state)
{
    (void)state;
    close_device();
    return 0;
}

fleck_compute_stats device_stats(void)
{
    fleck_compute_stats stats = {.size = sizeof stats};
    fleck_compute_measure(device.compute, &stats);
    return stats;
}

void check_rows_of_workgroups(void)
{
    enum { WORDS = 32768 * FLECK_GROUP_THREADS + 1000 };
    const size_t bytes = (WORDS + 1) * sizeof(uint32_t);
    uint32_t *words = malloc(bytes);
    assert_non_null(words);
    fleck_compute *compute = device.compute;
    fleck_device *gpu = compute->device;
    fleck_device_buffer buffer, readable;
    assert_true(fleck_create_buffer(compute, &buffer, WORDS + 1, false));
    assert_true(fleck_create_buffer(compute, &readable, WORDS + 1, true));

    gpu->calls->write(gpu, &buffer, 0, memset(words, 1, bytes), bytes);
    assert_true(fleck_clear_words(compute, &buffer, 0, WORDS));
    fleck_copy_words(compute, &buffer, 0, &readable, 0, WORDS + 1);
    gpu->calls->fence(gpu, &readable);
    assert_true(gpu->calls->read(gpu, &readable, 0, words, bytes, true));

    size_t cleared = 0;
    while (cleared <= WORDS && !words[cleared])
        cleared++;
    assert_int_equal(cleared, WORDS);
    fleck_destroy_buffer(compute, &buffer);
    fleck_destroy_buffer(compute, &readable);
    free(words);
}

enum { SIDE = 96 };

static void take_picture(const scene *stage, fleck_transparency transparency, uint8_t *pixels)
{
    const fleck_camera camera = camera_at(2, 3, 9);
    const fleck_gl_look look = fleck_gl_look_defaults();
    fleck_error error;
    fleck_compute_wait(stage->world);
    if (!frame_renderer_draw(&renderer, stage->world, &camera, &look, transparency, &error) ||
        !frame_renderer_read(&renderer, pixels, &error))
        fail_msg("%s", error.message);
}

void assert_same_picture(twins *pair, fleck_transparency transparency)
{
    static uint8_t expected[SIDE * SIDE * 4], found[SIDE * SIDE * 4];
    take_picture(&pair->cpu, transparency, expected);
    take_picture(&pair->gpu, transparency, found);
    assert_string_equal(device.warnings, "");

    int covered = 0, different = 0;
    for (int i = 0; i < SIDE * SIDE * 4; i += 4) {
        bool differs = abs(found[i + 3] - expected[i + 3]) > 8;
        for (int channel = i; channel < i + 3; channel++)
            differs |= abs(found[channel] - expected[channel]) * expected[i + 3] > 8 * 255;
        covered += expected[i + 3] > 8;
        different += differs;
    }
    assert_true(covered > 400);
    assert_in_range(different, 0, covered / 100);
}
