#include "rig.h"

#include "common/headless.h"

#include <stdio.h>

test_device device;
static headless context;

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
    if (!headless_open(&context, api == TEST_ES, &error))
        fail_msg("%s", error.message);
    device = (test_device){.compute = fleck_compute_create_gl(headless_loader, &own, &error)};
    assert_non_null(device.compute);
}

void close_device(void)
{
    assert_int_equal(device_stats().bytes, 0);
    fleck_compute_destroy(device.compute);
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
