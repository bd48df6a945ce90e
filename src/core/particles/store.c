#include "store.h"

#include <string.h>

// So few particles are moved one by one, and more column by column.
#define FEW_HOLES 48

static size_t mark_words(int stride)
{
    // A vector that is read from the end of the last column runs on into these.
    return (size_t)stride / 512 * 8 + 8;
}

fleck_store fleck_store_layout(const fleck_emitter *emitter, uint64_t columns, int capacity)
{
    fleck_store store = {.columns = columns,
                         .capacity = capacity,
                         .width = bit_count(columns) + emitter->plan.extra_columns};
    if (!capacity)
        return store;
    store.stride = (capacity + FLECK_MAX_LANES - 1) / FLECK_MAX_LANES * FLECK_MAX_LANES;
#ifdef FLECK_NO_SCALAR
    store.stride += FLECK_MAX_LANES; // no narrower kernels can finish a run
#else
    store.stride += capacity > FLECK_SMALL_STORE ? FLECK_MAX_LANES : 0;
#endif
    // Columns that are a whole number of pages apart would fight over the same lines of the cache.
    if (store.stride > 1024)
        store.stride += (1024 + 112 - store.stride % 1024) % 1024;
    uint64_t bytes = (uint64_t)store.stride * sizeof(float) *
                         (uint64_t)(store.width + emitter->plan.scratch_columns) +
                     mark_words(store.stride) * sizeof(uint64_t);
    store.bytes = (size_t)FLECK_MIN(bytes, SIZE_MAX);
    return store;
}

void fleck_store_attach(fleck_store *store, void *memory)
{
    store->data = memory;
    store->marks = (uint64_t *)((char *)memory + store->bytes) - mark_words(store->stride);
}

void fleck_store_copy(const fleck_emitter *emitter, const fleck_store *from, fleck_store *to)
{
    FLECK_ASSERT(from->count <= to->capacity);
    const size_t bytes = (size_t)from->count * sizeof(float);
    to->count = from->count;
    if (!bytes)
        return;

    for (uint64_t kinds = to->columns; kinds; kinds &= kinds - 1) {
        const int kind = fleck_lowest_bit(kinds);
        if (store_has(from, kind))
            memcpy(store_column(to, kind), store_column(from, kind), bytes);
        else
            memset(store_column(to, kind), 0, bytes);
    }
    for (int i = 0; i < emitter->plan.extra_columns; i++)
        memcpy(store_extra(to, emitter, i), store_extra(from, emitter, i), bytes);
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

// Copies one particle's columns, which are `from_stride` and `to_stride` apart.
static FLECK_INLINE void copy_particle(float *to, size_t to_stride, const float *from,
                                       size_t from_stride, int columns)
{
    FLECK_UNROLL_FOUR
    for (size_t column = 0; column < (size_t)columns; column++)
        memmove(to + column * to_stride, from + column * from_stride, sizeof *to);
}

// Column by column. Holes are gathered first, so that the misses of a batch are in flight together.
static FLECK_NOINLINE void fill_many_holes(const fleck_store *store, float *first, int low_word,
                                           int word, int last, int columns)
{
    enum { BATCH = 256 };
    int holes[BATCH + 64];
    while (word >= low_word) {
        int count = 0;
        for (; count < BATCH && word >= low_word; word--) {
            for (uint64_t bits = store->marks[word]; bits; count++) {
                int bit = fleck_highest_bit(bits);
                holes[count] = 64 * word + bit;
                bits ^= (uint64_t)1 << bit;
            }
        }
        float *values = first;
        for (int column = 0; column < columns; column++, values += store->stride) {
            const float *next = column + 1 < columns ? values + store->stride : values;
            for (int i = 0; i < count; i++) {
                FLECK_PREFETCH(next + holes[i]);
                memmove(values + holes[i], values + last - i, sizeof *values);
            }
        }
        last -= count;
    }
}

void fleck_store_fill_holes(const fleck_store *store, int first, int from, int to, int first_column,
                            int end_column)
{
    FLECK_ASSERT((from - first) % 64 == 0 && to <= store->count);
    float *values = store_at(store, first_column) + first;
    const size_t stride = (size_t)store->stride;
    const int low_word = (from - first) / 64, columns = end_column - first_column;
    int word = (to - first - 1) / 64, last = store->count - first - 1;
    for (const int few = last - FEW_HOLES; FLECK_SHORTCUTS && word >= low_word && last > few;
         word--) {
        for (uint64_t bits = store->marks[word]; bits; last--) {
            const int bit = fleck_highest_bit(bits);
            copy_particle(values + 64 * word + bit, stride, values + last, stride, columns);
            bits ^= (uint64_t)1 << bit;
        }
    }
    if (word >= low_word)
        fill_many_holes(store, values, low_word, word, last, columns);
}

void fleck_store_remove_in_two(fleck_store *store, int split, int marked)
{
    const int tail = store->count - split, shift = split % 64;
    FLECK_ASSERT(tail > 0 && tail <= FLECK_MAX_TAIL);
    uint64_t *word = store->marks + split / 64, tail_marks = *word >> shift;
    if (shift + tail > 64)
        tail_marks |= word[1] << (64 - shift);
    *word &= ((uint64_t)1 << shift) - 1;

    const int tail_marked = tail_marks ? bit_count(tail_marks) : 0,
              kept = split - (marked - tail_marked);
    if (kept < split) {
        store->count = split;
        fleck_store_fill_holes(store, 0, 0, split, 0, store->width);
        for (int i = 0; i < tail; i++)
            copy_particle(store->data + kept + i, (size_t)store->stride, store->data + split + i,
                          (size_t)store->stride, store->width);
    }
    store->count = kept + tail;
    if (!tail_marks)
        return;
    store->marks[0] = tail_marks;
    fleck_store_fill_holes(store, kept, kept, store->count, 0, store->width);
    store->count -= tail_marked;
}

void fleck_store_compact(const fleck_store *store, int first, int first_column, int end_column)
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

// One that died by flying out of all bounds leaves nothing to draw.
static bool is_within_bounds(const fleck_store *store, int index)
{
    float reach = 0;
    for (int column = 0; column < FLECK_BORN; column++)
        reach += fabsf(store_at(store, column)[index]);
    return reach < FLECK_FAR;
}

static void append_particles(const fleck_store *store, const int *indices, int count,
                             fleck_store *target)
{
    const bool by_particle = FLECK_SHORTCUTS && count <= FEW_HOLES;
    for (int i = 0; i < count && by_particle; i++)
        copy_particle(target->data + target->count + i, (size_t)target->stride,
                      store->data + indices[i], (size_t)store->stride, store->width);
    for (int column = 0; column < store->width && !by_particle; column++) {
        const float *values = store_at(store, column);
        float *copies = store_at(target, column) + target->count;
        for (int i = 0; i < count; i++)
            memcpy(copies + i, values + indices[i], sizeof *copies);
    }
    target->count += count;
}

void fleck_store_copy_marked(const fleck_store *store, int first, int from, int to, bool in_order,
                             fleck_store *target)
{
    FLECK_ASSERT(store->columns == target->columns && (from - first) % 64 == 0);
    enum { BATCH = 64 };
    const int low = (from - first) / 64, high = (to - first - 1) / 64;
    int indices[BATCH + 64] = {0}, count = 0;
    for (int n = 0; n <= high - low; n++) {
        const int word = in_order ? low + n : high - n;
        for (uint64_t bits = store->marks[word]; bits;) {
            const int bit = in_order ? fleck_lowest_bit(bits) : fleck_highest_bit(bits);
            bits ^= (uint64_t)1 << bit;
            indices[count++] = first + 64 * word + bit;
        }
        if (count < BATCH && n < high - low)
            continue;

        int kept = 0;
        for (int i = 0; i < count; i++) {
            indices[kept] = indices[i];
            kept += is_within_bounds(store, indices[i]);
        }
        append_particles(store, indices, FLECK_MIN(kept, target->capacity - target->count), target);
        count = 0;
    }
}
