// A bare pool, for a program that moves its particles itself: columns of floats in which the live
// particles are a dense prefix. It allocates once, when it is created.
#ifndef FLECK_POOL_H
#define FLECK_POOL_H

#include "fleck/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fleck_pool fleck_pool;

typedef struct fleck_pool_definition {
    size_t size;
    fleck_allocator allocator;
    int capacity;
    int columns;
    uint32_t seed;
} fleck_pool_definition;

FLECK_INLINE_API fleck_pool_definition fleck_pool_defaults(int capacity, int columns)
{
    fleck_pool_definition definition = {
        sizeof definition, {NULL, NULL, NULL}, capacity, columns, 1};
    return definition;
}

FLECK_API fleck_pool *fleck_pool_create(const fleck_pool_definition *definition,
                                        fleck_error *error);
FLECK_API void fleck_pool_destroy(fleck_pool *pool);

// Returns the new particle's slot, with its columns at zero and a fresh key; -1 if the pool is
// full.
FLECK_API int fleck_pool_spawn(fleck_pool *pool);

// The last particle takes the slot, so kill while walking from the last slot to the first.
FLECK_API void fleck_pool_kill(fleck_pool *pool, int slot);
FLECK_API void fleck_pool_clear(fleck_pool *pool);
FLECK_API int fleck_pool_count(const fleck_pool *pool);

// Aligned to 64 bytes, and at the same address for the pool's whole life; NULL past the last.
FLECK_API float *fleck_pool_column(fleck_pool *pool, int column);
FLECK_API const uint32_t *fleck_pool_keys(const fleck_pool *pool);

// Uniform in [0, 1): always the same for a key and a salt, and independent between salts.
FLECK_API float fleck_random(uint32_t key, uint32_t salt);

#ifdef __cplusplus
}
#endif
#endif
