// What the worlds on one device share: the tape, the shaders, and the GPU's memory.
#ifndef FLECK_COMPUTE_INTERNAL_H
#define FLECK_COMPUTE_INTERNAL_H

#include "device.h"
#include "kernels/layout.h"

#include "core/base/support.h"

typedef enum fleck_fixed_shader {
    FLECK_SUM_SHADER,
    FLECK_COUNT_DIGITS_SHADER,
    FLECK_SCATTER_DIGITS_SHADER,
    FLECK_COPY_DEPTH_SHADER,
    FLECK_FIXED_SHADERS,
} fleck_fixed_shader;

typedef struct fleck_recorded_shader {
    uint64_t hash;      // of its tapes
    uint64_t text_hash; // tapes that differ only in dead code share a shader
    uint64_t shader;
    bool borrowed;
    fleck_tape_program program;
} fleck_recorded_shader;

// Something that has been said of an emitter.
typedef struct fleck_notice {
    uint64_t effect; // its fingerprint
    int emitter;
    const char *topic;
} fleck_notice;

struct fleck_compute {
    fleck_compute_definition definition;
    fleck_device *device; // or NULL
    bool lost;            // with all that was made on it
    char lacks[160];
    char fault[200]; // why the last dispatch could not be run

    fleck_tape tape;
    fleck_buffer shaders; // the recorded ones, by rising hash
    uint64_t fixed[FLECK_FIXED_SHADERS];
    fleck_buffer notices;

    size_t bytes;
    size_t promised; // to pools, with what their records will take
    int compiled, worlds;
    uint64_t dispatches;
};

// The buffers of a dispatch, by binding.
typedef struct fleck_bindings {
    const fleck_device_buffer *buffers[FLECK_BUFFERS];
} fleck_bindings;

// So many threads; or if `indirect` is not NULL, the workgroups at that word of it.
typedef struct fleck_threads {
    uint32_t count;
    const fleck_device_buffer *indirect;
    uint32_t word;
} fleck_threads;

// compute.c

// With at least so many words. False if the device has no memory for it.
bool fleck_create_buffer(fleck_compute *compute, fleck_device_buffer *buffer, size_t words,
                         bool readable);
void fleck_destroy_buffer(fleck_compute *compute, fleck_device_buffer *buffer);
// Replaces a buffer that is too small, with one that has a sixteenth to spare. Its contents are
// lost.
bool fleck_reserve_words(fleck_compute *compute, fleck_device_buffer *buffer, size_t words,
                         bool readable);
void fleck_copy_words(fleck_compute *compute, const fleck_device_buffer *from, size_t first,
                      const fleck_device_buffer *to, size_t to_first, size_t words);

// Topics are compared by address.
bool fleck_has_notice(const fleck_compute *compute, const fleck_effect *effect,
                      const fleck_emitter *emitter, const char *topic);
// Warns, unless it has of this topic and emitter before.
void fleck_give_notice(fleck_compute *compute, const fleck_effect *effect,
                       const fleck_emitter *emitter, const char *topic, const char *format, ...)
    FLECK_PRINTF(5);

// shaders.c

// Dispatches what was last recorded on the tape. False, with the reason in `fault`, if it cannot.
bool fleck_run_tape(fleck_compute *compute, const fleck_bindings *bindings, fleck_threads threads);
bool fleck_run_fixed(fleck_compute *compute, fleck_fixed_shader shader, fleck_dispatch dispatch,
                     uint32_t groups);
void fleck_destroy_shaders(fleck_compute *compute);

// primitives.c

bool fleck_clear_words(fleck_compute *compute, const fleck_device_buffer *buffer, uint32_t first,
                       uint32_t count);

// Writes `count` + 1 words from `target` on, which may be `source`: the sum of those before each.
typedef struct fleck_running_sum {
    const fleck_device_buffer *buffer;
    uint32_t source, target, count;
    bool of_bits;
    uint32_t room; // sum_room(count) words that it may use
} fleck_running_sum;

static inline uint32_t sum_room(uint32_t count)
{
    return count / 1024 + 2;
}

bool fleck_sum(fleck_compute *compute, const fleck_running_sum *sum);

// Replaces each key, but for FLECK_NO_KEY, with its place in the rising order. Equals keep theirs.
typedef struct fleck_key_sort {
    const fleck_device_buffer *buffer;
    uint32_t keys, count;
    int bytes; // of a key that count, from 2 to 4
    // sort_room(count) words of `buffer`. Word sorted_count(count) of them gets the keys' number.
    uint32_t room;
    const fleck_device_buffer *spare;
    uint32_t pairs; // four words of `spare` for each key
} fleck_key_sort;

static inline uint32_t sorted_count(uint32_t keys)
{
    return 256 * ((keys + 2047) / 2048);
}

static inline uint32_t sort_room(uint32_t keys)
{
    return sorted_count(keys) + 1 + sum_room(sorted_count(keys));
}

bool fleck_sort(fleck_compute *compute, const fleck_key_sort *sort);

static inline bool can_compute(const fleck_compute *compute)
{
    return compute->device && !compute->device->failed;
}

// Up to a whole number of workgroups.
static inline uint32_t whole_groups(uint32_t threads)
{
    return (threads + FLECK_GROUP_THREADS - 1) / FLECK_GROUP_THREADS * FLECK_GROUP_THREADS;
}

#endif
