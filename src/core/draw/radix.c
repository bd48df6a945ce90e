#include "radix.h"

#define MAX_DIGIT_BITS 11
// From this length on, a run is sorted by digits and not by comparing.
#define LONG_RUN 48
// Eight octaves of depth, as a difference between entries.
#define NEAR_SPAN ((uint64_t)8 << 23 << 32)
// So many records can wait in the cache while their order is worked out.
#define CACHED_RECORDS 4096

static FLECK_INLINE int source_of(const fleck_sorter *sorter, uint32_t record)
{
    int low = 0;
    for (int left = sorter->source_count; left > 1; left -= left / 2)
        low += sorter->source_starts[low + left / 2] <= record ? left / 2 : 0;
    return low;
}

static bool share_a_source(const fleck_sorter *sorter, uint32_t a, uint32_t b)
{
    const int next = source_of(sorter, FLECK_MIN(a, b)) + 1;
    return next == sorter->source_count || FLECK_MAX(a, b) < sorter->source_starts[next];
}

// At one depth, sources keep their order, and a source's records go by their ties.
static FLECK_INLINE bool comes_before(const fleck_sorter *sorter, uint64_t a, uint64_t b)
{
    if ((a ^ b) >> 32)
        return a < b;
    const uint32_t first = sorter->ties[(uint32_t)a], second = sorter->ties[(uint32_t)b];
    const bool turned = first != second && (first < second) != (a < b);
    return (a < b) != (turned && share_a_source(sorter, (uint32_t)a, (uint32_t)b));
}

// The exact order of entries that the radix sort could not tell apart. A merge sort, which is quick
// where they are in order already, as the particles of one emitter often are.
static void order_run(const fleck_sorter *sorter, uint64_t *entries, uint64_t *room, size_t count)
{
    if (count <= 8) {
        for (size_t i = 1; i < count; i++) {
            uint64_t entry = entries[i];
            size_t at = i;
            for (; at && comes_before(sorter, entry, entries[at - 1]); at--)
                entries[at] = entries[at - 1];
            entries[at] = entry;
        }
        return;
    }
    const size_t half = count / 2;
    order_run(sorter, entries, room, half);
    order_run(sorter, entries + half, room, count - half);
    if (!comes_before(sorter, entries[half], entries[half - 1]))
        return;
    memcpy(room, entries, half * sizeof *room);
    for (size_t left = 0, right = half, at = 0; left < half; at++)
        entries[at] = right < count && comes_before(sorter, entries[right], room[left])
                          ? entries[right++]
                          : room[left++];
}

static FLECK_INLINE void count_digits(uint32_t *lows, uint32_t *highs, const uint64_t *from,
                                      uint64_t base, int low, int bits, size_t batch)
{
    uint32_t digits[SORT_BATCH];
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++)
        digits[k] = (uint32_t)((from[k] - base) >> low);
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++) {
        lows[digits[k] & ((1U << bits) - 1)]++;
        highs[digits[k] >> bits]++;
    }
}

// Moves entries to the places of their digits, less `base`, and asks for their `records` if any.
static FLECK_INLINE void scatter(uint64_t *to, const uint64_t *from, uint32_t *starts,
                                 uint64_t base, int shift, uint64_t mask,
                                 const fleck_record *records, size_t batch)
{
    uint64_t entries[SORT_BATCH];
    uint32_t places[SORT_BATCH];
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++)
        entries[k] = from[k] - base;
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++)
        places[k] = starts[entries[k] >> shift & mask]++;
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++) {
        to[places[k]] = entries[k];
        if (records)
            FLECK_PREFETCH_FAR(records + (uint32_t)entries[k]);
    }
}

// Two digits, from the top of the span of the keys, leave few runs to put in order. `ends` are the
// least and the most entry. Returns the lowest bit that is in order.
static FLECK_NOINLINE int sort_by_digits(uint64_t *entries, uint64_t *room, size_t count,
                                         const uint64_t ends[2], const fleck_record *records)
{
    const uint64_t base = ends[0] >> 32 << 32;
    int bits = 3;
    while (bits < MAX_DIGIT_BITS && (size_t)1 << 2 * bits < 64 * count)
        bits++;
    const int low = FLECK_MAX(fleck_highest_bit((ends[1] - base) | 1) + 1 - 2 * bits, 32),
              high = low + bits;
    const uint64_t mask = ((uint64_t)1 << bits) - 1;
    uint32_t starts[2][1 << MAX_DIGIT_BITS];
    memset(starts[0], 0, sizeof **starts << bits);
    memset(starts[1], 0, sizeof **starts << bits);
    IN_BATCHES(i, batch, 0, count,
               count_digits(starts[0], starts[1], entries + i, base, low, bits, batch));
    for (uint32_t digit = 0, lows = 0, highs = 0; digit <= mask; digit++) {
        lows += starts[0][digit];
        highs += starts[1][digit];
        starts[0][digit] = lows - starts[0][digit];
        starts[1][digit] = highs - starts[1][digit];
    }
    // The records are on their way while their order is worked out.
    IN_BATCHES(i, batch, 0, count,
               scatter(room, entries + i, starts[0], base, low, mask, records, batch));
    IN_BATCHES(i, batch, 0, count,
               scatter(entries, room + i, starts[1], 0, high, UINT64_MAX, NULL, batch));
    return low;
}

static void order_runs(const fleck_sorter *sorter, uint64_t *entries, uint64_t *room, size_t count,
                       int shift, bool by_ties);

static FLECK_INLINE void include_ends(uint64_t *least, uint64_t *most, const uint64_t *entries,
                                      size_t batch)
{
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++) {
        least[k] = FLECK_MIN(entries[k], least[k]);
        most[k] = FLECK_MAX(entries[k], most[k]);
    }
}

void fleck_find_ends(const uint64_t *entries, size_t count, uint64_t ends[2])
{
    uint64_t least[SORT_BATCH], most[SORT_BATCH] = {0};
    memset(least, 0xFF, sizeof least);
    IN_BATCHES(i, batch, 0, count, include_ends(least, most, entries + i, batch));
    ends[0] = UINT64_MAX;
    ends[1] = 0;
    for (int k = 0; k < SORT_BATCH; k++) {
        ends[0] = FLECK_MIN(least[k], ends[0]);
        ends[1] = FLECK_MAX(most[k], ends[1]);
    }
}

// Gives entries of one depth new keys that rise with their sources and ties, as finely as fits.
static void key_by_ties(const fleck_sorter *sorter, uint64_t *entries, size_t count,
                        const uint64_t ends[2])
{
    const int first = source_of(sorter, (uint32_t)ends[0]),
              last = source_of(sorter, (uint32_t)ends[1]);
    uint32_t least = UINT32_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = FLECK_MIN(sorter->ties[(uint32_t)entries[i]], least);
        most = FLECK_MAX(sorter->ties[(uint32_t)entries[i]], most);
    }
    const uint64_t span = (uint64_t)(most - least) + 1;
    const int shift = FLECK_MAX(fleck_highest_bit(span * (uint64_t)(last - first + 1)) - 31, 0);
    for (size_t i = 0; i < count; i++) {
        const uint32_t record = (uint32_t)entries[i];
        const uint64_t source = first == last ? 0 : (uint64_t)(source_of(sorter, record) - first);
        entries[i] = (source * span + (sorter->ties[record] - least)) >> shift << 32 | record;
    }
}

// A flat effect that faces the camera has all its records at one depth, and a stray can squeeze the
// rest into one digit. Such a run is sorted by digits again.
static void order_long_run(const fleck_sorter *sorter, uint64_t *entries, uint64_t *room,
                           size_t count, bool by_ties)
{
    uint64_t ends[2];
    fleck_find_ends(entries, count, ends);
    if (ends[0] >> 32 == ends[1] >> 32) {
        if (by_ties) {
            order_run(sorter, entries, room, count);
            return;
        }
        by_ties = true;
        key_by_ties(sorter, entries, count, ends);
        fleck_find_ends(entries, count, ends);
    }
    order_runs(sorter, entries, room, count, sort_by_digits(entries, room, count, ends, NULL),
               by_ties);
}

// Adds to a list of `found` the entries from `at` on that are like the one before them. Counting
// with no branch saves a wrong guess for each.
static FLECK_INLINE size_t list_alike(uint64_t *list, size_t found, const uint64_t *entries,
                                      size_t at, int shift, size_t batch)
{
    bool alike[SORT_BATCH];
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++)
        alike[k] = (entries[at + k] ^ entries[at + k - 1]) < (uint64_t)1 << shift;
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++) {
        list[found] = at + k;
        found += alike[k];
    }
    return found;
}

// Finds the runs of entries that are the same above `shift`, all first so that their ties are
// fetched together, and orders each. `by_ties` says that key_by_ties made their keys.
static void order_runs(const fleck_sorter *sorter, uint64_t *entries, uint64_t *room, size_t count,
                       int shift, bool by_ties)
{
    size_t found = 0;
    IN_BATCHES(i, batch, 1, count, found = list_alike(room, found, entries, i, shift, batch));
    for (size_t at = 0, fetched = 0; at < found;) {
        for (; fetched < FLECK_MIN(at + 16, found); fetched++) {
            FLECK_PREFETCH(sorter->ties + (uint32_t)entries[room[fetched] - 1]);
            FLECK_PREFETCH(sorter->ties + (uint32_t)entries[room[fetched]]);
        }
        const size_t first = (size_t)room[at] - 1;
        size_t length = 2;
        while (++at < found && room[at] == first + length)
            length++;
        // The part of the list that has been read is room for all of the run but one entry.
        const uint64_t borrowed = room[length - 1];
        if (length < LONG_RUN)
            order_run(sorter, entries + first, room, length);
        else
            order_long_run(sorter, entries + first, room, length, by_ties);
        room[length - 1] = borrowed;
        fetched = FLECK_MAX(fetched, at);
    }
}

// Puts the entries that are below `limit` first, and returns how many they are.
static size_t partition(uint64_t *entries, uint64_t *room, size_t count, uint64_t limit)
{
    size_t below = 0, above = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t entry = entries[i];
        entries[below] = room[above] = entry;
        below += entry < limit;
        above += entry >= limit;
    }
    memcpy(entries + below, room, above * sizeof *room);
    return below;
}

void fleck_order_entries(const fleck_sorter *sorter, uint64_t *entries, uint64_t *room,
                         size_t count, const uint64_t ends[2])
{
    const fleck_record *records = count <= CACHED_RECORDS ? sorter->records : NULL;
    uint64_t part_ends[2] = {ends[0], ends[1]};
    size_t first = 0;
    // Keys are floats, so a few records at the eye or behind it would take most of the digits'
    // range.
    if (ends[1] - ends[0] > 2 * NEAR_SPAN) {
        part_ends[1] = (ends[0] >> 32 << 32) + NEAR_SPAN - 1;
        first = partition(entries, room, count, part_ends[1] + 1);
        order_runs(sorter, entries, room, first,
                   sort_by_digits(entries, room, first, part_ends, records), false);
        fleck_find_ends(entries + first, count - first, part_ends);
    }
    order_runs(sorter, entries + first, room, count - first,
               sort_by_digits(entries + first, room, count - first, part_ends, records), false);
}
