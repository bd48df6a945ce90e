// Making and ending a compute, its memory, and what it tells the game.
#include "compute.h"

#include <stdarg.h>
#include <stdio.h>

fleck_compute *fleck_create_compute(const fleck_compute_definition *definition, fleck_error *error)
{
    fleck_compute_definition own = fleck_compute_defaults();
    fleck_adopt(&own, sizeof own, definition);
    fleck_compute *compute = fleck_allocate(&own.allocator, sizeof *compute);
    if (!compute) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }

    *compute = (fleck_compute){.definition = own};
    compute->tape.allocator = &compute->definition.allocator;
    fleck_tape_open(&compute->tape);
    if (!compute->tape.refusal)
        return compute;
    fleck_compute_destroy(compute);
    fleck_fail_memory(error, NULL);
    return NULL;
}

const fleck_allocator *fleck_compute_allocator(const fleck_compute *compute)
{
    return &compute->definition.allocator;
}

void fleck_give_device(fleck_compute *compute, fleck_device *device, const char *lacks)
{
    compute->device = device;
    snprintf(compute->lacks, sizeof compute->lacks, "%s",
             device ? "the device was lost, or has failed" : lacks);
}

void fleck_compute_abandon(fleck_compute *compute)
{
    if (!compute->device)
        return;
    compute->device->failed = true;
    compute->lost = !compute->device->frees_when_lost;
}

void fleck_compute_finish(fleck_compute *compute)
{
    if (can_compute(compute))
        compute->device->calls->finish(compute->device);
}

void fleck_compute_destroy(fleck_compute *compute)
{
    if (!compute)
        return;
    FLECK_ASSERT(!compute->worlds);
    if (compute->device && !compute->lost)
        compute->device->calls->finish(compute->device);
    fleck_destroy_shaders(compute);
    if (compute->device)
        compute->device->calls->destroy(compute->device, compute->lost);

    const fleck_allocator allocator = compute->definition.allocator;
    fleck_tape_release(&compute->tape);
    fleck_buffer_release(&compute->notices, &allocator);
    fleck_release(&allocator, compute, sizeof *compute);
}

void fleck_compute_measure(const fleck_compute *compute, fleck_compute_stats *stats)
{
    const fleck_compute_stats own = {.size = stats->size,
                                     .lacks = can_compute(compute) ? NULL : compute->lacks,
                                     .bytes = compute->bytes,
                                     .shaders = compute->compiled,
                                     .dispatches = compute->dispatches};
    memcpy(stats, &own, FLECK_MIN(stats->size, sizeof own));
}

bool fleck_create_buffer(fleck_compute *compute, fleck_device_buffer *buffer, size_t words,
                         bool readable)
{
    *buffer = (fleck_device_buffer){0};
    if (!can_compute(compute) || words > compute->device->max_buffer_bytes / sizeof(uint32_t))
        return false;
    const size_t bytes = (FLECK_MAX(words, 1) + 3) / 4 * 4 * sizeof(uint32_t);
    if (!compute->device->calls->create_buffer(compute->device, buffer, bytes, readable))
        return false;

    buffer->bytes = bytes;
    compute->bytes += bytes;
    return true;
}

void fleck_destroy_buffer(fleck_compute *compute, fleck_device_buffer *buffer)
{
    if (buffer->handle && !compute->lost)
        compute->device->calls->destroy_buffer(compute->device, buffer);
    compute->bytes -= buffer->bytes;
    *buffer = (fleck_device_buffer){0};
}

bool fleck_reserve_words(fleck_compute *compute, fleck_device_buffer *buffer, size_t words,
                         bool readable)
{
    if (buffer->handle && words <= buffer->bytes / sizeof(uint32_t))
        return true;

    // Small ones double, since what they waste is nothing.
    fleck_destroy_buffer(compute, buffer);
    return fleck_create_buffer(compute, buffer,
                               words + FLECK_MAX(words / 16, FLECK_MIN(words, 16384)), readable) ||
           fleck_create_buffer(compute, buffer, words, readable);
}

void fleck_copy_words(fleck_compute *compute, const fleck_device_buffer *from, size_t first,
                      const fleck_device_buffer *to, size_t to_first, size_t words)
{
    const size_t size = sizeof(uint32_t);
    FLECK_ASSERT((first + words) * size <= from->bytes && (to_first + words) * size <= to->bytes);
    if (words && can_compute(compute))
        compute->device->calls->copy(compute->device, from, first * size, to, to_first * size,
                                     words * size);
}

bool fleck_has_notice(const fleck_compute *compute, const fleck_effect *effect,
                      const fleck_emitter *emitter, const char *topic)
{
    const fleck_notice *notices = compute->notices.data;
    for (size_t i = 0; i < compute->notices.used / sizeof *notices; i++)
        if (notices[i].effect == effect->fingerprint && notices[i].emitter == emitter->index &&
            notices[i].topic == topic)
            return true;
    return false;
}

void fleck_give_notice(fleck_compute *compute, const fleck_effect *effect,
                       const fleck_emitter *emitter, const char *topic, const char *format, ...)
{
    const fleck_compute_definition *definition = &compute->definition;
    const fleck_notice notice = {effect->fingerprint, emitter->index, topic};
    if (fleck_has_notice(compute, effect, emitter, topic) ||
        !fleck_buffer_append(&compute->notices, &definition->allocator, &notice, sizeof notice) ||
        !definition->warn)
        return;

    char text[300];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    char message[400];
    snprintf(message, sizeof message, "emitter \"%.64s\" %s", emitter->name, text);
    definition->warn(definition->warn_user, effect->name, message);
}
