#include "runs.h"

// From this length on, a run of one key is given new keys, and not sorted by comparing.
#define LONG_RUN 48
#define FEW_TIES 8

// An array's length, with its margins.
static size_t with_margins(size_t count)
{
    return (count + 15) / 16 * 16 + 2 * FLECK_ORDER_MARGIN;
}

size_t fleck_ordering_bytes(size_t count)
{
    return with_margins(count) *
           (2 * sizeof(fleck_entry) + sizeof(uint32_t) + sizeof(fleck_entry_run) / 2);
}

fleck_ordering fleck_open_ordering(void *memory, size_t count)
{
    const size_t length = with_margins(count);
    fleck_entry *entries = memory;
    uint32_t *bins = (uint32_t *)(entries + 2 * length);
    return (fleck_ordering){entries + FLECK_ORDER_MARGIN, entries + length + FLECK_ORDER_MARGIN,
                            bins + FLECK_ORDER_MARGIN, (fleck_entry_run *)(bins + length), 0};
}

static FLECK_INLINE int source_of(const fleck_sorter *sorter, uint32_t record)
{
    int low = 0;
    for (int left = sorter->source_count; left > 1; left -= left / 2)
        low += sorter->source_starts[low + left / 2] <= record ? left / 2 : 0;
    return low;
}

// At one depth, sources keep their order, and a source's records go by their ties.
static FLECK_INLINE uint64_t tie_rank(const fleck_sorter *sorter, fleck_entry entry)
{
    const uint32_t record = entry_index(entry);
    return (uint64_t)source_of(sorter, record) << 32 | sorter->ties[record];
}

// Records of one rank go by their indices.
static FLECK_INLINE bool ranks_before(fleck_entry one, uint64_t rank, fleck_entry other,
                                      uint64_t other_rank)
{
    return rank < other_rank + (entry_index(one) < entry_index(other));
}

static FLECK_INLINE bool comes_before(const fleck_sorter *sorter, fleck_entry one,
                                      fleck_entry other)
{
    return ranks_before(one, tie_rank(sorter, one), other, tie_rank(sorter, other));
}

// Each goes after those that come before it, so that no branch depends on them.
static FLECK_INLINE void order_few_ties(const fleck_sorter *sorter, fleck_entry *entries,
                                        size_t count)
{
    fleck_entry copies[FEW_TIES];
    uint64_t ranks[FEW_TIES];
    for (size_t i = 0; i < count; i++) {
        copies[i] = entries[i];
        ranks[i] = tie_rank(sorter, entries[i]);
    }
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        for (size_t other = 0; other < count; other++)
            place += ranks_before(copies[other], ranks[other], copies[i], ranks[i]);
        entries[place] = copies[i];
    }
}

// A merge sort, which is quick where the entries are in order already, as the particles of one
// emitter often are.
static void merge_ties(const fleck_sorter *sorter, fleck_entry *entries, fleck_entry *room,
                       size_t count)
{
    if (count <= FEW_TIES) {
        order_few_ties(sorter, entries, count);
        return;
    }
    const size_t half = count / 2;
    merge_ties(sorter, entries, room, half);
    merge_ties(sorter, entries + half, room, count - half);
    if (!comes_before(sorter, entries[half], entries[half - 1]))
        return;
    memcpy(room, entries, half * sizeof *room);
    for (size_t left = 0, right = half, at = 0; left < half; at++)
        entries[at] = right < count && comes_before(sorter, entries[right], room[left])
                          ? entries[right++]
                          : room[left++];
}

// Gives entries of one depth new keys that rise with their sources and ties, as finely as a float
// can tell them apart.
static void key_by_ties(const fleck_sorter *sorter, fleck_entry *entries, size_t count)
{
    uint32_t least = UINT32_MAX, most = 0, lowest = UINT32_MAX, highest = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t record = entry_index(entries[i]);
        least = FLECK_MIN(sorter->ties[record], least);
        most = FLECK_MAX(sorter->ties[record], most);
        lowest = FLECK_MIN(record, lowest);
        highest = FLECK_MAX(record, highest);
    }

    const int first = source_of(sorter, lowest), last = source_of(sorter, highest);
    const int64_t span = (int64_t)(most - least) + 1;
    for (size_t i = 0; i < count; i++) {
        const uint32_t record = entry_index(entries[i]);
        const int source = first == last ? 0 : source_of(sorter, record) - first;
        entries[i].key = (float)(source * span + (sorter->ties[record] - least));
    }
}

// In a large crowd many runs are pairs at one depth, whose ties lie anywhere.
static FLECK_INLINE void prefetch_ties(const fleck_sorter *sorter, const fleck_ordering *ordering)
{
    enum { AHEAD = 8 };
    if (ordering->run_count < AHEAD)
        return;
    const fleck_entry_run run = ordering->runs[ordering->run_count - AHEAD];
    const fleck_entry *entries = ordering->entries + run.first;
    FLECK_PREFETCH(sorter->ties + entry_index(entries[0]));
    FLECK_PREFETCH(sorter->ties + entry_index(entries[1]));
    FLECK_PREFETCH(sorter->ties + entry_index(entries[run.count - 1]));
}

// Orders a run and all the runs that it leaves. A flat effect that faces the camera has all its
// records at one depth; `by_ties` says that key_by_ties has made the keys of such a run.
static void order_run(const fleck_sorter *sorter, fleck_ordering *ordering, fleck_entry_run whole,
                      bool by_ties)
{
    const size_t others = ordering->run_count;
    ordering->runs[ordering->run_count++] = whole;
    while (ordering->run_count > others) {
        const fleck_entry_run run = ordering->runs[--ordering->run_count];
        fleck_entry *entries = ordering->entries + run.first;
        prefetch_ties(sorter, ordering);
        if (FLECK_SHORTCUTS && run.count == 2 && entries[0].key == entries[1].key) {
            order_few_ties(sorter, entries, 2);
            continue;
        }
        bool tied = run.count <= FEW_TIES;
        for (size_t i = 1; i < run.count && tied; i++)
            tied = entries[i].key == entries[0].key;
        if (!tied && sorter->kernels->order(ordering, run))
            continue;
        if (by_ties || run.count < LONG_RUN) {
            merge_ties(sorter, entries, ordering->room, run.count);
        } else {
            key_by_ties(sorter, entries, run.count);
            order_run(sorter, ordering, run, true);
        }
    }
}

void fleck_order_entries(const fleck_sorter *sorter, fleck_ordering *ordering, size_t count)
{
    order_run(sorter, ordering, (fleck_entry_run){0, (uint32_t)count}, false);
}

void fleck_place_runs(const fleck_sorter *sorter, fleck_ordering *ordering, uint32_t *places)
{
    while (ordering->run_count) {
        const fleck_entry_run run = ordering->runs[--ordering->run_count];
        order_run(sorter, ordering, run, false);
        for (uint32_t i = run.first; i < run.first + run.count; i++)
            places[ordering->entries[i].record] = i * FLECK_PLACES_PER_ROW;
    }
}
