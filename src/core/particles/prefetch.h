// The prefetch queue.
#ifndef FLECK_PREFETCH_H
#define FLECK_PREFETCH_H

#include "core/base/macros.h"
#include "core/base/platform.h"
#include "fleck/fields.h"

// Lines of memory that will be needed soon. A processor can wait for only a few at once, so the
// loops over a block each ask for some of them as they go, two for every sixteen particles.
#define FLECK_PREFETCHES_PER_LOOP (FLECK_BLOCK / 8)

typedef struct fleck_prefetch_queue {
    const void *lines[8 * FLECK_PREFETCHES_PER_LOOP];
    int count, done;
} fleck_prefetch_queue;

static FLECK_INLINE void add_prefetches(fleck_prefetch_queue *prefetches, const void *first,
                                        int lines)
{
    const void **to = prefetches->lines + prefetches->count;
    lines = FLECK_MIN(lines, FLECK_COUNT_OF(prefetches->lines) - prefetches->count);
    for (int i = 0; i < lines; i++)
        to[i] = (const char *)first + 64 * i;
    prefetches->count += lines;
}

#endif
