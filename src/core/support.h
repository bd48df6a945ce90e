// Memory, errors and hashing, for the core and the libraries built on it.
#ifndef FLECK_SUPPORT_H
#define FLECK_SUPPORT_H

#include "fleck/base.h"

#if defined(__GNUC__) && !defined(_WIN32)
#define FLECK_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define FLECK_PRINTF(format_index)
#endif

#define FLECK_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define FLECK_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FLECK_MAX(a, b) ((a) > (b) ? (a) : (b))
#define FLECK_CLAMP(value, low, high) FLECK_MIN(FLECK_MAX(value, low), high) // NaN gives `low`

// Not cleared. Blocks of 64 bytes or more are aligned to 64. `allocator` may be NULL.
FLECK_API void *fleck_allocate(const fleck_allocator *allocator, size_t bytes);
FLECK_API void fleck_release(const fleck_allocator *allocator, void *memory, size_t bytes);

// Writes "name: place: cause", leaving out parts that are NULL or empty. Returns false.
FLECK_API bool fleck_fail(fleck_error *error, fleck_status status, const char *name,
                          const char *place, const char *format, ...) FLECK_PRINTF(5);
FLECK_API bool fleck_fail_memory(fleck_error *error, const char *name);

// Lays a caller's struct, which begins with its size and may be NULL or of an older release, over
// the defaults in `ours`.
FLECK_API void fleck_adopt(void *ours, size_t our_size, const void *theirs);
// The other way: fills as much of the caller's struct as its size says.
void fleck_hand_over(void *theirs, const void *ours, size_t our_size);

// Equal but for ASCII letter case, in any locale.
FLECK_API bool fleck_same_word(const char *a, const char *b);

// The same on every machine. Chain calls by passing the last result as `hash`.
FLECK_API uint64_t fleck_hash_bytes(uint64_t hash, const void *bytes, size_t size);

// A growing array whose contents are not kept when it grows, unless asked.
typedef struct fleck_buffer {
    void *data;
    size_t bytes;
} fleck_buffer;

bool fleck_buffer_reserve(fleck_buffer *buffer, const fleck_allocator *allocator, size_t bytes,
                          bool keep);
void fleck_buffer_release(fleck_buffer *buffer, const fleck_allocator *allocator);

#endif
