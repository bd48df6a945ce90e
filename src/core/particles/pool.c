// The bare pool: one block that holds the header, the columns and the keys.
#include "fleck/pool.h"

#include "core/base/support.h"
#include "fleck/effect.h"

#include <string.h>

enum { POOL_MAX_COLUMNS = 1024, POOL_HEADER_BYTES = 128, POOL_LINE_FLOATS = 16 };

struct fleck_pool {
    fleck_allocator allocator;
    size_t bytes;
    size_t stride; // floats from one column to the next
    float *columns;
    uint32_t *keys;
    uint32_t next_key;
    int count, capacity, column_count;
};

_Static_assert(sizeof(fleck_pool) <= POOL_HEADER_BYTES, "the columns would overlap the header");

// A bijection, so no key repeats within 2^32 births.
static uint32_t pool_scramble(uint32_t bits)
{
    bits = (bits ^ (bits >> 16)) * 0x85EBCA6BU;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35U;
    return bits ^ (bits >> 16);
}

fleck_pool *fleck_pool_create(const fleck_pool_definition *definition, fleck_error *error)
{
    fleck_pool_definition ours = fleck_pool_defaults(0, 0);
    fleck_adopt(&ours, sizeof ours, definition);
    if (ours.capacity < 1 || ours.capacity > FLECK_MAX_PARTICLES || ours.columns < 0 ||
        ours.columns > POOL_MAX_COLUMNS) {
        fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                   "a pool needs a capacity of 1 to %d and at most %d columns, not %d and %d",
                   FLECK_MAX_PARTICLES, POOL_MAX_COLUMNS, ours.capacity, ours.columns);
        return NULL;
    }
    // An odd number of cache lines, so that the columns fall in different cache sets.
    size_t lines = ((size_t)ours.capacity + POOL_LINE_FLOATS - 1) / POOL_LINE_FLOATS;
    size_t stride = (lines | 1) * POOL_LINE_FLOATS;
    uint64_t wanted = POOL_HEADER_BYTES + (uint64_t)stride * 4 * (uint64_t)(ours.columns + 1);
    size_t bytes = (size_t)wanted;
    fleck_pool *pool = bytes == wanted ? fleck_allocate(&ours.allocator, bytes) : NULL;
    if (!pool) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }
    memset(pool, 0, bytes);
    float *columns = (void *)((char *)pool + POOL_HEADER_BYTES);
    *pool = (fleck_pool){.allocator = ours.allocator,
                         .bytes = bytes,
                         .stride = stride,
                         .columns = columns,
                         .keys = (void *)(columns + stride * (size_t)ours.columns),
                         .next_key = pool_scramble(ours.seed),
                         .capacity = ours.capacity,
                         .column_count = ours.columns};
    return pool;
}

void fleck_pool_destroy(fleck_pool *pool)
{
    if (!pool)
        return;
    fleck_allocator allocator = pool->allocator;
    fleck_release(&allocator, pool, pool->bytes);
}

float *fleck_pool_column(fleck_pool *pool, int column)
{
    bool held = column >= 0 && column < pool->column_count;
    return held ? pool->columns + pool->stride * (size_t)column : NULL;
}

int fleck_pool_spawn(fleck_pool *pool)
{
    if (pool->count == pool->capacity)
        return -1;
    int slot = pool->count++;
    float *column = pool->columns;
    for (int i = 0; i < pool->column_count; i++, column += pool->stride)
        column[slot] = 0;
    pool->keys[slot] = pool_scramble(pool->next_key++);
    return slot;
}

void fleck_pool_kill(fleck_pool *pool, int slot)
{
    if (slot < 0 || slot >= pool->count)
        return;
    int last = --pool->count;
    float *column = pool->columns;
    for (int i = 0; i < pool->column_count; i++, column += pool->stride)
        column[slot] = column[last];
    pool->keys[slot] = pool->keys[last];
}

void fleck_pool_clear(fleck_pool *pool)
{
    pool->count = 0;
}

int fleck_pool_count(const fleck_pool *pool)
{
    return pool->count;
}

const uint32_t *fleck_pool_keys(const fleck_pool *pool)
{
    return pool->keys;
}
