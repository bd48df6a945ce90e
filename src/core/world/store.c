#include "state.h"

#include <string.h>

static size_t mark_words(int stride)
{
    // A vector that is read from the end of the last column runs on into these.
    return (size_t)stride / 512 * 8 + 8;
}

fleck_store fleck_store_layout(const fleck_emitter *emitter, uint64_t columns, int capacity)
{
    fleck_store store = {.columns = columns,
                         .capacity = capacity,
                         .width = bit_count(columns) + emitter->extra_columns};
    if (!capacity)
        return store;
    store.stride = (capacity + FLECK_WIDEST - 1) / FLECK_WIDEST * FLECK_WIDEST;
    store.stride += capacity > FLECK_SMALL_STORE ? FLECK_WIDEST : 0;
    // Columns that are a whole number of pages apart would fight over the same lines of the cache.
    if (store.stride > 1024)
        store.stride += (1024 + 112 - store.stride % 1024) % 1024;
    uint64_t bytes = (uint64_t)store.stride * sizeof(float) *
                         (uint64_t)(store.width + emitter->scratch_columns) +
                     mark_words(store.stride) * sizeof(uint64_t);
    store.bytes = (size_t)FLECK_MIN(bytes, SIZE_MAX);
    return store;
}

bool fleck_store_acquire(fleck_world *world, fleck_store *store)
{
    if (!store->capacity)
        return true;
    store->data = fleck_world_take(world, store->bytes);
    if (store->data)
        store->marks = (uint64_t *)((char *)store->data + store->bytes) - mark_words(store->stride);
    return store->data != NULL;
}

void fleck_store_release(fleck_world *world, fleck_store *store)
{
    fleck_world_retire(world, store->data, store->bytes);
    *store = (fleck_store){.columns = store->columns, .width = store->width};
}

void fleck_store_move(fleck_world *world, const fleck_emitter *emitter, fleck_store *store,
                      const fleck_store *into)
{
    fleck_store made = *into;
    made.count = store->count;
    const size_t bytes = (size_t)store->count * sizeof(float);
    for (uint64_t kinds = bytes ? made.columns : 0; kinds; kinds &= kinds - 1) {
        int kind = fleck_lowest_bit(kinds);
        if (store_has(store, kind))
            memcpy(store_column(&made, kind), store_column(store, kind), bytes);
        else
            memset(store_column(&made, kind), 0, bytes);
    }
    for (int i = 0; bytes && i < emitter->extra_columns; i++)
        memcpy(store_extra(&made, emitter, i), store_extra(store, emitter, i), bytes);
    // A large store that was outgrown is of a size that nothing will ask for again.
    if (store->bytes > 65536)
        fleck_world_free(world, store->data, store->bytes);
    else
        fleck_world_retire(world, store->data, store->bytes);
    *store = made;
}

bool fleck_store_reshape(fleck_world *world, const fleck_emitter *emitter, fleck_store *store,
                         uint64_t columns, int capacity)
{
    fleck_store made = fleck_store_layout(emitter, columns, capacity);
    if (!fleck_store_acquire(world, &made))
        return false;
    fleck_store_move(world, emitter, store, &made);
    return true;
}

// Walks the marks below `end` in rising order.
typedef struct mark_walk {
    const uint64_t *marks;
    uint64_t bits;
    int word, end;
} mark_walk;

static mark_walk walk_marks(const uint64_t *marks, int end)
{
    return (mark_walk){marks, end > 0 ? marks[0] : 0, 0, end};
}

// `end` when there are no more.
static FLECK_INLINE int next_mark(mark_walk *walk)
{
    while (!walk->bits) {
        if (++walk->word * 64 >= walk->end)
            return walk->end;
        walk->bits = walk->marks[walk->word];
    }
    int index = walk->word * 64 + fleck_lowest_bit(walk->bits);
    walk->bits &= walk->bits - 1;
    return FLECK_MIN(index, walk->end);
}

void fleck_store_fill_holes(const fleck_store *store, int first, int from, int to, int first_column,
                            int end_column)
{
    // Holes are gathered first, so that the misses of a whole batch are in flight together.
    enum { BATCH = 256 };
    int holes[BATCH + 64], last = store->count - first - 1;
    for (int word = (to - first - 1) / 64; word >= (from - first) / 64;) {
        int count = 0;
        for (; count < BATCH && word >= (from - first) / 64; word--) {
            for (uint64_t bits = store->marks[word]; bits; count++) {
                int bit = fleck_highest_bit(bits);
                holes[count] = 64 * word + bit;
                bits ^= (uint64_t)1 << bit;
            }
        }
        float *values = store_at(store, first_column) + first;
        for (int column = first_column; column < end_column; column++, values += store->stride) {
            const float *next = column + 1 < end_column ? values + store->stride : values;
            for (int i = 0; i < count; i++) {
                FLECK_PREFETCH(next + holes[i]);
                memmove(values + holes[i], values + last - i, sizeof *values);
            }
        }
        last -= count;
    }
}

void fleck_store_close_ranks(const fleck_store *store, int first, int first_column, int end_column)
{
    mark_walk walk = walk_marks(store->marks, store->count - first);
    int hole = next_mark(&walk);
    for (int target = hole; hole < walk.end;) {
        int start = hole + 1;
        hole = next_mark(&walk);
        for (int column = first_column; column < end_column && hole > start; column++) {
            float *values = store_at(store, column) + first;
            memmove(values + target, values + start, (size_t)(hole - start) * sizeof *values);
        }
        target += hole - start;
    }
}

void fleck_store_copy_marked(const fleck_store *store, int first, fleck_store *target)
{
    mark_walk walk = walk_marks(store->marks, store->count - first);
    for (int index; target->count < target->capacity && (index = next_mark(&walk)) < walk.end;) {
        // One that died by flying out of all bounds leaves nothing to draw.
        float reach = 0;
        for (int column = 0; column < FLECK_BORN; column++)
            reach += fabsf(store_at(store, column)[first + index]);
        if (!(reach < FLECK_FAR))
            continue;
        for (int column = 0; column < store->width; column++)
            memcpy(store_at(target, column) + target->count,
                   store_at(store, column) + first + index, sizeof(float));
        target->count++;
    }
}
