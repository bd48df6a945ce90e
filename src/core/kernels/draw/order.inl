// Orders entries by their keys. One counting sort, into an even bin for every two entries,
// leaves each near its place. Comparing it with its neighbours then says just where that is.

// A bin of more entries than this is left as a run, to be ordered by itself.
#define BIN_ENTRIES 8
// A run of up to so many is not binned: each is compared with all the others.
#define FEW_ENTRIES 32
#define MAX_BINS (1 << 20)

_Static_assert(FEW_ENTRIES + FLECK_MAX_LANES <= FLECK_ORDER_MARGIN, "a window reads the margins");

static FLECK_INLINE wide load_keys(const fleck_entry *entries)
{
    return wide_load_evens(&entries->key);
}

typedef struct {
    float least, span;
    int last; // of the bins
} bin_scale;

static FLECK_INLINE bin_scale measure_keys(const fleck_entry *entries, int count)
{
    wide least = wide_splat(entries->key), most = least;
    const int whole = count - count % WIDE_LANES;
    FOR_LANES(i, whole) {
        least = wide_min(load_keys(entries + i), least);
        most = wide_max(load_keys(entries + i), most);
    }
    const wide rest = wide_select(mask_first(count - whole), load_keys(entries + whole), least);
    const float lowest = wide_lowest(wide_min(rest, least));
    return (bin_scale){lowest, wide_highest(wide_max(rest, most)) - lowest,
                       FLECK_MIN(count / 2, MAX_BINS) - 1};
}

static BLOCK_INLINE void find_bins(uint32_t *bins, const fleck_entry *entries, int count,
                                   bin_scale scale)
{
    FOR_LANES(i, count) {
        const wide beyond = wide_sub(load_keys(entries + i), wide_splat(scale.least));
        bits_store(bins + i, wide_to_bits(wide_scale(wide_div(beyond, wide_splat(scale.span)),
                                                     (float)scale.last)));
    }
}

// Turns the bins' counts into their starts, which it returns, and lists the crowded bins as runs
// from `first` on. The starts lie a vector lower, so that no count is lost before it is read.
static FLECK_INLINE uint32_t *find_starts(fleck_ordering *ordering, uint32_t first, int bin_count)
{
    const uint32_t *counts = ordering->bins;
    uint32_t *starts = ordering->bins - WIDE_LANES;
    wide_bits start = bits_splat(0);
    FOR_LANES(i, bin_count) {
        wide_bits passed = bits_load(counts + i - 1);
        FLECK_UNROLL
        for (int back = 2; back <= WIDE_LANES; back++)
            passed = bits_add(passed, bits_load(counts + i - back));
        start = bits_add(start, passed);
        bits_store(starts + i, start);

        unsigned crowded =
            mask_bits(wide_greater(wide_from_bits(bits_load(counts + i)), wide_splat(BIN_ENTRIES)));
        for (; crowded; crowded &= crowded - 1) {
            const int bin = i + fleck_lowest_bit(crowded);
            ordering->runs[ordering->run_count++] =
                (fleck_entry_run){first + starts[bin], counts[bin]};
        }
    }
    return starts;
}

// By fours, since a load is slow to pass a store whose address is still to come.
static FLECK_INLINE void scatter_entries(fleck_entry *to, const uint32_t *places,
                                         const fleck_entry *entries, int count)
{
    ptrdiff_t i = 0;
    for (; i + 4 <= count && !WIDE_SMALL_CODE; i += 4) {
        const size_t a = places[i], b = places[i + 1], c = places[i + 2], d = places[i + 3];
        const fleck_entry first = entries[i], second = entries[i + 1], third = entries[i + 2],
                          fourth = entries[i + 3];
        to[a] = first;
        to[b] = second;
        to[c] = third;
        to[d] = fourth;
    }
    for (; i < count; i++)
        to[places[i]] = entries[i];
}

// Copies a run to the room, bin after bin.
static FLECK_INLINE void bin_entries(fleck_ordering *ordering, fleck_entry_run run, bin_scale scale)
{
    const fleck_entry *entries = ordering->entries + run.first;
    const int count = (int)run.count;
    fleck_entry *room = ordering->room;
    uint32_t *counts = ordering->bins, bins[FLECK_BLOCK];
    memset(counts - WIDE_LANES, 0, (size_t)(scale.last + 1 + 2 * WIDE_LANES) * sizeof *counts);
    for (int first = 0; first < count; first += FLECK_BLOCK) {
        const int size = FLECK_MIN(count - first, FLECK_BLOCK);
        find_bins(bins, entries + first, size, scale);
        FOR_UNROLLED(i, size)
        counts[bins[i]]++;
    }

    uint32_t *starts = find_starts(ordering, run.first, scale.last + 1);
    for (int first = 0; first < count; first += FLECK_BLOCK, entries += FLECK_BLOCK) {
        const int size = FLECK_MIN(count - first, FLECK_BLOCK);
        find_bins(bins, entries, size, scale);
        FOR_UNROLLED(i, size)
        bins[i] = starts[bins[i]]++;
        scatter_entries(room, bins, entries, size);
    }
}

// Where a vector of entries belong, that are at `index` now. None may have one that it is out of
// order with more than `reach` away. It also marks those whose key comes again.
static FLECK_INLINE wide_bits compare_neighbours(const float *keys, wide_bits index, int reach,
                                                 wide_mask *tied)
{
    const wide key = wide_load(keys);
    wide_bits earlier = bits_splat(0);
    *tied = wide_less(key, key);
    for (int away = 1; away <= reach; away++) {
        const wide next = wide_load(keys + away);
        index = bits_count_if(index, wide_greater(key, next));
        earlier = bits_count_if(earlier, wide_less(key, wide_load(keys - away)));
        *tied = mask_or(*tied, wide_equal(key, next));
    }
    return bits_sub(index, earlier);
}

// Moves the entries of `from` between two indices to their places in `to`.
static BLOCK_INLINE void place_among_neighbours(fleck_entry *to, const fleck_entry *from, int first,
                                                int end, int reach)
{
    _Alignas(64) float window[FLECK_BLOCK + 2 * FLECK_ORDER_MARGIN];
    uint32_t places[FLECK_BLOCK];
    float *keys = window + FLECK_ORDER_MARGIN;
    const int margin = (reach + WIDE_LANES - 1) / WIDE_LANES * WIDE_LANES;
    for (; first < end; first += FLECK_BLOCK) {
        const int size = FLECK_MIN(end - first, FLECK_BLOCK);
        FOR_LANES(i, size + 2 * margin)
            wide_store(keys - margin + i, load_keys(from + first - margin + i));
        wide_bits index = bits_add(wide_to_bits(wide_steps()), bits_splat(first));
        FOR_LANES(i, size) {
            wide_mask tied;
            bits_store(places + i, compare_neighbours(keys + i, index, reach, &tied));
            index = bits_add(index, bits_splat(WIDE_LANES));
        }
        scatter_entries(to, places, from + first, size);
    }
}

// Lists the runs of one key among ordered entries.
static void list_ties(fleck_ordering *ordering, uint32_t first, int count)
{
    const fleck_entry *entries = ordering->entries + first;
    fleck_entry_run *starts = ordering->runs + ordering->run_count, *ends = starts;
    uint64_t before = 0;
    for (int done = 0; done < count; done += 64, entries += 64, first += 64) {
        // A bit for each entry whose key the next one has.
        const int pairs = FLECK_MIN(count - 1 - done, 64);
        uint64_t tied = 0;
        FOR_LANES(i, pairs)
            tied |= (uint64_t)mask_bits(
                        wide_at_most(load_keys(entries + i + 1), load_keys(entries + i)))
                    << i;
        tied &= pairs ? UINT64_MAX >> (64 - pairs) : 0;

        const uint64_t follows = tied << 1 | before;
        for (uint64_t bits = tied & ~follows; bits; bits &= bits - 1)
            starts++->first = first + (uint32_t)fleck_lowest_bit(bits);
        for (uint64_t bits = follows & ~tied; bits; bits &= bits - 1, ends++)
            ends->count = first + (uint32_t)fleck_lowest_bit(bits) + 1 - ends->first;
        before = tied >> 63;
    }
    FLECK_ASSERT(starts == ends);
    ordering->run_count = (size_t)(ends - ordering->runs);
}

// So that what lies beside the room's entries is in order with all of them.
static BLOCK_INLINE void fence_room(fleck_entry *room, int count, int reach)
{
    for (int i = 0; i < reach; i++) {
        room[-1 - i] = (fleck_entry){-FLT_MAX, 0};
        room[count + i] = (fleck_entry){FLT_MAX, 0};
    }
}

static bool order_kernel(fleck_ordering *ordering, fleck_entry_run run)
{
    fleck_entry *entries = ordering->entries + run.first, *room = ordering->room;
    const int count = (int)run.count;
    const bin_scale scale = measure_keys(entries, count);
    if (!(scale.span > 0))
        return false;
    if (count <= FEW_ENTRIES) {
        memcpy(room, entries, run.count * sizeof *room);
        fence_room(room, count, count - 1);
        place_among_neighbours(entries, room, 0, count, count - 1);
        list_ties(ordering, run.first, count);
        return true;
    }

    const fleck_entry_run *crowded = ordering->runs + ordering->run_count;
    bin_entries(ordering, run, scale);
    fence_room(room, count, BIN_ENTRIES - 1);
    const fleck_entry_run *last = ordering->runs + ordering->run_count;
    for (int done = 0;; crowded++) {
        const int end = crowded < last ? (int)(crowded->first - run.first) : count;
        place_among_neighbours(entries, room, done, end, BIN_ENTRIES - 1);
        list_ties(ordering, run.first + (uint32_t)done, end - done);
        if (crowded == last)
            return true;
        memcpy(entries + end, room + end, crowded->count * sizeof *room);
        done = end + (int)crowded->count;
    }
}
