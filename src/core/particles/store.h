// The particles of one emitter: columns of four-byte values, the live ones a dense prefix.
#ifndef FLECK_STORE_H
#define FLECK_STORE_H

#include "core/effect/effect.h"

// Kernels work on whole vectors. A column is a whole number of the widest, and but for a small
// store's has one to spare, for runs that start in the middle of one.
#define FLECK_MAX_LANES 16

// A particle that gets this far from the origin dies, so that no state is infinite.
#define FLECK_FAR 1e15F

typedef struct fleck_store {
    float *data;
    uint64_t *marks;  // a bit for each particle that a pass found dead
    uint64_t columns; // a bit for each fleck_column that it has
    int count, capacity;
    int stride; // from one column to the next
    int width;  // the columns that are state; scratch columns follow them
    size_t bytes;
} fleck_store;

static inline int bit_count(uint64_t bits)
{
    bits -= (bits >> 1) & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + ((bits >> 2) & 0x3333333333333333U);
    return (int)((((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U) >> 56);
}

static inline float *store_at(const fleck_store *store, int index)
{
    FLECK_ASSERT(index >= 0);
    return store->data + (size_t)index * store->stride;
}

static inline bool store_has(const fleck_store *store, int kind)
{
    return store->columns >> kind & 1;
}

// NULL if it has no such column.
static inline float *store_column(const fleck_store *store, int kind)
{
    if (kind <= FLECK_KEY)
        return store_at(store, kind);
    return store_has(store, kind)
               ? store_at(store, bit_count(store->columns & FLECK_COLUMNS(0, kind)))
               : NULL;
}

static inline float *store_extra(const fleck_store *store, const fleck_emitter *emitter, int index)
{
    FLECK_ASSERT(index >= 0 && index < emitter->plan.extra_columns);
    return store_at(store, store->width - emitter->plan.extra_columns + index);
}

static inline float *store_scratch(const fleck_store *store, int index)
{
    return store_at(store, store->width + index);
}

// A store of up to so many particles is over before the processor sees a pattern in its reads.
#define FLECK_SMALL_STORE 128

// Asks for sixteen particles ahead of their use: for all that a step needs, or only a draw.
static FLECK_INLINE void store_prefetch(const fleck_store *store, int first, bool velocities)
{
    FLECK_UNROLL
    for (int column = 0; column <= FLECK_KEY; column++)
        if (velocities || column < FLECK_VELOCITY || column >= FLECK_BORN)
            FLECK_PREFETCH(store_at(store, column) + first);
    if (velocities)
        FLECK_PREFETCH(store->marks);
}

// An empty store with its layout worked out, and no memory yet.
FLECK_API fleck_store fleck_store_layout(const fleck_emitter *emitter, uint64_t columns,
                                         int capacity);

// Copies the particles to an empty store of another capacity, or of more columns; those start at 0.
void fleck_store_copy(const fleck_emitter *emitter, const fleck_store *from, fleck_store *to);
// Points a laid-out store at its memory.
FLECK_API void fleck_store_attach(fleck_store *store, void *memory);

// Marks count from index `first`. These remove the marked particles from some of the columns, and
// leave the count as it is. Holes from index `to` down to `from`, a whole number of blocks past
// `first`, are each filled by what is then the last particle; compacting keeps the order.
void fleck_store_fill_holes(const fleck_store *store, int first, int from, int to, int first_column,
                            int end_column);
void fleck_store_compact(const fleck_store *store, int first, int first_column, int end_column);

// Removes a store's marked particles, which are so many. It leaves the order that would come of
// filling the holes before `split`, and then appending the rest and filling those among them. There
// are at most FLECK_MAX_TAIL of the rest.
#define FLECK_MAX_TAIL 32
void fleck_store_remove_in_two(fleck_store *store, int split, int marked);

// Appends the marked particles from `from` to `to` to another store of the same columns, while it
// has room: `in_order`, or else from the last to the first.
void fleck_store_copy_marked(const fleck_store *store, int first, int from, int to, bool in_order,
                             fleck_store *target);

#endif
