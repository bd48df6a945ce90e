#include "sort.h"

#include "../tasks.h"

// A bucket of about so many records is sorted within the first-level cache.
#define BUCKET_RECORDS 2048
#define OWN_ENTRIES 32768
#define PAGE_ENTRIES 256
#define MOST_DIGIT_BITS 11

// A load that follows a store whose place is still being looked up may have to wait for it. So
// these loops take a batch of entries at a time, and make all their loads before their stores.
#define BATCH 4

// Makes a `call` for whole batches from `i` on, and then for batches of one.
// NOLINTBEGIN(bugprone-macro-parentheses): `i` and `batch` are names that it declares
#define IN_BATCHES(i, batch, first, end, call)                           \
    do {                                                                 \
        size_t i = (first);                                              \
        for (const size_t batch = BATCH; i + batch <= (end); i += batch) \
            call;                                                        \
        for (const size_t batch = 1; i < (end); i++)                     \
            call;                                                        \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

static int buckets_for(size_t records)
{
    return (int)FLECK_MIN(records / BUCKET_RECORDS + 1, FLECK_MOST_BUCKETS);
}

// Takes the next part of one block of memory; with no block it only adds up the sizes.
static void *carve(char *block, size_t *used, size_t count, size_t size)
{
    size_t at = *used;
    *used += (count * size + 63) & ~(size_t)63;
    return block ? block + at : NULL;
}

bool fleck_sorter_reserve(fleck_sorter *sorter, const fleck_allocator *allocator, size_t records,
                          size_t sources, int workers, bool extras)
{
    const size_t pages =
        records / PAGE_ENTRIES + 2 + (size_t)workers * (size_t)buckets_for(records);
    if (records > UINT32_MAX / 4 || records > SIZE_MAX / 256)
        return false;
    sorter->workers = workers;
    for (int measured = 0; measured < 2; measured++) {
        char *block = measured ? sorter->memory.data : NULL;
        size_t used = 0;
        sorter->records = carve(block, &used, records, sizeof(fleck_record));
        sorter->extras = carve(block, &used, extras ? records : 0, sizeof(fleck_extra));
        sorter->ties = carve(block, &used, records, sizeof(uint32_t));
        sorter->dealt = carve(block, &used, pages * PAGE_ENTRIES, sizeof(uint64_t));
        sorter->entries[0] = carve(block, &used, records, sizeof(uint64_t));
        sorter->entries[1] = carve(block, &used, records, sizeof(uint64_t));
        sorter->own_entries = carve(
            block, &used, (size_t)workers * 2 * FLECK_MIN(records, OWN_ENTRIES), sizeof(uint64_t));
        sorter->page_buckets = carve(block, &used, pages, sizeof(uint16_t));
        sorter->page_fills = carve(block, &used, pages, sizeof(uint32_t));
        sorter->bucket_pages = carve(block, &used, pages, sizeof(uint32_t));
        sorter->next_dealt =
            carve(block, &used, (size_t)workers * FLECK_MOST_BUCKETS, sizeof(uint32_t));
        sorter->source_starts = carve(block, &used, sources, sizeof(uint32_t));
        if (!fleck_buffer_reserve(&sorter->memory, allocator, used, false))
            return false;
    }
    return true;
}

void fleck_sorter_open(fleck_sorter *sorter, size_t expected, const float *samples,
                       int sample_count)
{
    const int buckets = sorter->bucket_count = buckets_for(expected);
    uint16_t *bins = sorter->bucket_of_bin;
    sorter->pages_used = 0;
    for (int worker = 0; worker < sorter->workers; worker++)
        memset(sorter->next_dealt + worker * FLECK_MOST_BUCKETS, 0,
               (size_t)buckets * sizeof *sorter->next_dealt);
    sorter->bins = (fleck_bins){0, 0};
    bins[0] = 0;
    if (buckets == 1)
        return;
    float nearest = FLECK_FAR, farthest = -FLECK_FAR;
    for (int i = 0; i < sample_count; i++) {
        nearest = FLECK_MIN(samples[i], nearest);
        farthest = FLECK_MAX(samples[i], farthest);
    }
    sorter->bins =
        (fleck_bins){farthest, (FLECK_SORT_BINS - 1) / FLECK_MAX(farthest - nearest, 1e-6F)};
    // Each bucket gets an equal share of the samples, as nearly as whole bins allow. Whatever they
    // say, the order is exact.
    memset(bins, 0, sizeof sorter->bucket_of_bin);
    for (int i = 0; i < sample_count; i++) {
        float bin = (farthest - samples[i]) * sorter->bins.per_unit;
        bins[(int)FLECK_CLAMP(bin, 0, FLECK_SORT_BINS - 1)]++;
    }
    for (int bin = 0, before = 0, bucket = 0; bin < FLECK_SORT_BINS; bin++) {
        while (before * buckets >= (bucket + 1) * (sample_count + 1))
            bucket++;
        before += bins[bin];
        bins[bin] = (uint16_t)bucket;
    }
}

static FLECK_APART uint32_t open_page(fleck_sorter *sorter, uint32_t bucket)
{
    uint32_t page = (uint32_t)fleck_atomic_add(&sorter->pages_used, 1);
    sorter->page_buckets[page] = (uint16_t)bucket;
    sorter->page_fills[page] = PAGE_ENTRIES;
    return page * PAGE_ENTRIES;
}

// Deals the entries of the records from `at` on, of which the block's first is record `first`.
static FLECK_INLINE void deal_entries(fleck_sorter *sorter, uint32_t *next_dealt,
                                      const fleck_made *made, size_t first, size_t at, size_t batch)
{
    uint64_t *dealt = sorter->dealt;
    uint32_t places[BATCH], keys[BATCH];
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++) {
        places[k] = sorter->bucket_of_bin[made->bin[at + k]];
        keys[k] = made->key[at + k];
    }
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++) {
        const uint32_t bucket = places[k];
        places[k] = next_dealt[bucket];
        if (places[k] % PAGE_ENTRIES == 0)
            places[k] = open_page(sorter, bucket);
        next_dealt[bucket] = places[k] + 1;
    }
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++) {
        // There are too many pages under way for the processor to foresee.
        FLECK_PREFETCH(dealt + places[k] + 8);
        dealt[places[k]] = (uint64_t)keys[k] << 32 | (first + at + k);
    }
}

void fleck_sorter_add(const fleck_output *output, const fleck_made *made)
{
    fleck_sorter *sorter = output->sorter;
    uint32_t *next_dealt = sorter->next_dealt + output->worker * FLECK_MOST_BUCKETS;
    const size_t first = output->count, count = (size_t)made->count;
    memcpy(sorter->ties + first, made->tie, count * sizeof *made->tie);
    if (made->all_visible)
        IN_BATCHES(i, batch, 0, count, deal_entries(sorter, next_dealt, made, first, i, batch));
    else
        for (size_t i = 0; i < count; i++)
            if (made_shows(made, (int)i))
                deal_entries(sorter, next_dealt, made, first, i, 1);
}

static int source_of(const fleck_sorter *sorter, uint32_t record)
{
    int low = 0;
    for (int high = sorter->source_count; high - low > 1;) {
        int middle = (low + high) / 2;
        *(sorter->source_starts[middle] <= record ? &low : &high) = middle;
    }
    return low;
}

// At one depth, sources keep their order, and a source's records go by their ties.
static FLECK_INLINE bool comes_before(const fleck_sorter *sorter, uint64_t a, uint64_t b)
{
    if ((a ^ b) >> 32 || source_of(sorter, (uint32_t)a) != source_of(sorter, (uint32_t)b))
        return a < b;
    const uint32_t first = sorter->ties[(uint32_t)a], second = sorter->ties[(uint32_t)b];
    return first != second ? first < second : a < b;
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

// Adds to a list of `found` the entries from `at` on that are like the one before them. Counting
// with no branch saves a wrong guess for each.
static FLECK_INLINE size_t list_alike(uint64_t *list, size_t found, const uint64_t *entries,
                                      size_t at, int shift, size_t batch)
{
    bool alike[BATCH];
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
// fetched together, and orders each.
static void order_runs(const fleck_sorter *sorter, uint64_t *entries, uint64_t *room, size_t count,
                       int shift)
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
        // The part of the list that has been read is longer than the half that merging needs.
        order_run(sorter, entries + first, room, length);
        fetched = FLECK_MAX(fetched, at);
    }
}

// Copies a bucket's pages to `entries`, and finds the least and the most of them.
static void collect_bucket(const fleck_sorter *sorter, int bucket, uint64_t *entries,
                           uint64_t ends[2])
{
    const uint32_t *pages = sorter->bucket_pages;
    uint64_t least = UINT64_MAX, most = 0;
    for (uint32_t page = sorter->first_pages[bucket]; page < sorter->first_pages[bucket + 1];
         page++) {
        const uint64_t *dealt = sorter->dealt + (size_t)pages[page] * PAGE_ENTRIES;
        const uint64_t *coming =
            sorter->dealt +
            (size_t)pages[FLECK_MIN((int)page + 1, sorter->pages_used - 1)] * PAGE_ENTRIES;
        for (size_t i = 0, fill = sorter->page_fills[pages[page]]; i < fill; i++) {
            const uint64_t entry = dealt[i];
            FLECK_PREFETCH(coming + i);
            least = FLECK_MIN(entry, least);
            most = FLECK_MAX(entry, most);
            *entries++ = entry;
        }
    }
    ends[0] = least;
    ends[1] = most;
}

static FLECK_INLINE void count_digits(uint32_t *lows, uint32_t *highs, const uint64_t *from,
                                      uint64_t base, int low, int bits, size_t batch)
{
    uint32_t digits[BATCH];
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
    uint64_t entries[BATCH];
    uint32_t places[BATCH];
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

// Two digits, from the top of the span of the bucket's keys, leave few runs to put in order.
static void order_bucket(const fleck_sorter *sorter, int bucket, uint64_t *entries, uint64_t *room,
                         size_t count)
{
    uint64_t ends[2];
    collect_bucket(sorter, bucket, entries, ends);
    const uint64_t base = ends[0] >> 32 << 32;
    int bits = 3;
    while (bits < MOST_DIGIT_BITS && (size_t)1 << 2 * bits < 64 * count)
        bits++;
    const int low = FLECK_MAX(fleck_highest_bit((ends[1] - base) | 1) + 1 - 2 * bits, 32),
              high = low + bits;
    const uint64_t mask = ((uint64_t)1 << bits) - 1;
    uint32_t starts[2][1 << MOST_DIGIT_BITS];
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
    const fleck_record *records = sorter->records;
    IN_BATCHES(i, batch, 0, count,
               scatter(room, entries + i, starts[0], base, low, mask, records, batch));
    IN_BATCHES(i, batch, 0, count,
               scatter(entries, room + i, starts[1], 0, high, UINT64_MAX, NULL, batch));
    order_runs(sorter, entries, room, count, low);
}

typedef struct sort_work {
    const fleck_sorter *sorter;
    const fleck_sorted *output;
} sort_work;

// `streaming` is a constant.
static FLECK_INLINE void fetch_rows(void *to, const void *rows, const uint64_t *entries,
                                    size_t count, bool streaming)
{
    const size_t ahead = 12, size = sizeof(fleck_record);
    for (size_t i = 0; i < count; i++) {
        FLECK_PREFETCH((const char *)rows +
                       (uint32_t)entries[FLECK_MIN(i + ahead, count - 1)] * size);
        copy_row((char *)to + i * size, (const char *)rows + (uint32_t)entries[i] * size,
                 streaming);
    }
}

static void finish_bucket(int bucket, int worker, void *data)
{
    const fleck_sorter *sorter = ((const sort_work *)data)->sorter;
    const fleck_sorted output = *((const sort_work *)data)->output;
    const size_t first = sorter->starts[bucket], count = sorter->starts[bucket + 1] - first;
    const size_t own_room = FLECK_MIN(sorter->starts[sorter->bucket_count], OWN_ENTRIES);
    if (!count)
        return;
    // A worker's own entries are still in its cache from its last bucket.
    uint64_t *entries = count <= own_room ? sorter->own_entries + (size_t)worker * 2 * own_room
                                          : sorter->entries[0] + first;
    order_bucket(sorter, bucket, entries,
                 count <= own_room ? entries + count : sorter->entries[1] + first, count);
    if (output.streaming)
        fetch_rows(output.records + first, sorter->records, entries, count, true);
    else
        fetch_rows(output.records + first, sorter->records, entries, count, false);
    for (size_t i = 0; i < count && output.materials; i++)
        output.materials[first + i] = sorter->records[(uint32_t)entries[i]].material;
    if (output.extras)
        fetch_rows(output.extras + first, sorter->extras, entries, count, false);
    fleck_end_streaming();
}

size_t fleck_sorter_finish(fleck_sorter *sorter, const fleck_world *world,
                           const fleck_sorted *output)
{
    const int buckets = sorter->bucket_count;
    for (int worker = 0; worker < sorter->workers; worker++) {
        for (int bucket = 0; bucket < buckets; bucket++) {
            uint32_t next = sorter->next_dealt[worker * FLECK_MOST_BUCKETS + bucket];
            if (next % PAGE_ENTRIES)
                sorter->page_fills[next / PAGE_ENTRIES] = next % PAGE_ENTRIES;
        }
    }
    // A counting sort of the pages by their buckets.
    memset(sorter->starts, 0, (size_t)(buckets + 1) * sizeof *sorter->starts);
    memset(sorter->first_pages, 0, (size_t)(buckets + 1) * sizeof *sorter->first_pages);
    for (int page = 0; page < sorter->pages_used; page++) {
        sorter->starts[sorter->page_buckets[page] + 1] += sorter->page_fills[page];
        sorter->first_pages[sorter->page_buckets[page]]++;
    }
    for (int bucket = 1; bucket <= buckets; bucket++) {
        sorter->starts[bucket] += sorter->starts[bucket - 1];
        sorter->first_pages[bucket] += sorter->first_pages[bucket - 1];
    }
    for (int page = sorter->pages_used - 1; page >= 0; page--)
        sorter->bucket_pages[--sorter->first_pages[sorter->page_buckets[page]]] = (uint32_t)page;
    fleck_for_each(world, buckets, finish_bucket, &(sort_work){sorter, output});
    return sorter->starts[buckets];
}
