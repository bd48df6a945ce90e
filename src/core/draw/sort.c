#include "sort.h"

#include "runs.h"

// A bucket of about so many records is sorted within the first-level cache.
#define BUCKET_RECORDS 2048
// One thread sorts up to so many as one bucket, which spares it a pass.
#define UNBUCKETED_RECORDS 65536
#define OWN_ENTRIES 32768
#define PAGE_ENTRIES 256

static int buckets_for(size_t records)
{
    return FLECK_SHORTCUTS ? (int)FLECK_MIN(records / BUCKET_RECORDS + 1, FLECK_MAX_BUCKETS) : 1;
}

// Where the ordering of a bucket starts, that has so many records and buckets before it.
static size_t ordering_offset(size_t records, int buckets)
{
    return fleck_ordering_bytes(records) + (size_t)buckets * fleck_ordering_bytes(1);
}

// Takes the next part of one block of memory; with no block it only adds up the sizes.
static void *carve(char *block, size_t *used, size_t count, size_t size)
{
    size_t at = *used;
    *used += (count * size + 63) & ~(size_t)63;
    return block ? block + at : NULL;
}

bool fleck_sorter_reserve(fleck_sorter *sorter, const fleck_allocator *allocator, size_t records,
                          size_t sources, int workers, bool extras, bool values)
{
    const size_t pages =
        records / PAGE_ENTRIES + 2 + (size_t)workers * (size_t)buckets_for(records);
    if (records > UINT32_MAX / 4 || records > SIZE_MAX / 256)
        return false;
    sorter->workers = workers;
    for (int measured = 0; measured < 2; measured++) {
        char *block = measured ? sorter->memory.data : NULL;
        size_t used = 0;
        sorter->streams.records = carve(block, &used, records, sizeof(fleck_record));
        sorter->streams.extras = carve(block, &used, extras ? records : 0, sizeof(fleck_extra));
        sorter->streams.values = carve(block, &used, values ? records : 0, sizeof(fleck_values));
        sorter->ties = carve(block, &used, records + FLECK_MAX_LANES, sizeof(uint32_t));
        sorter->paged = carve(block, &used, pages * PAGE_ENTRIES, sizeof(fleck_entry));
        sorter->orderings = carve(block, &used, 1, ordering_offset(records, buckets_for(records)));
        sorter->own_orderings = carve(block, &used, (size_t)workers,
                                      fleck_ordering_bytes(FLECK_MIN(records, OWN_ENTRIES)));
        sorter->page_buckets = carve(block, &used, pages, sizeof(uint16_t));
        sorter->page_fills = carve(block, &used, pages, sizeof(uint32_t));
        sorter->bucket_pages = carve(block, &used, pages, sizeof(uint32_t));
        sorter->next_paged =
            carve(block, &used, (size_t)workers * FLECK_MAX_BUCKETS, sizeof(uint32_t));
        sorter->source_starts = carve(block, &used, sources, sizeof(uint32_t));
        if (!fleck_buffer_reserve(&sorter->memory, allocator, used, false))
            return false;
    }
    return true;
}

void fleck_sorter_open(fleck_sorter *sorter, const fleck_kernels *kernels, size_t expected)
{
    sorter->kernels = kernels;
    sorter->whole = fleck_open_ordering(sorter->orderings, expected);
    sorter->bucket_count =
        sorter->workers == 1 && expected <= UNBUCKETED_RECORDS ? 1 : buckets_for(expected);
    sorter->pages_used = sorter->appended = 0;
    sorter->bins = (fleck_bins){0, 0};
}

void fleck_sorter_cut_buckets(fleck_sorter *sorter, const float *samples, int sample_count)
{
    const int buckets = sorter->bucket_count;
    uint16_t *bins = sorter->bucket_of_bin;
    for (int worker = 0; worker < sorter->workers; worker++)
        memset(sorter->next_paged + worker * FLECK_MAX_BUCKETS, 0,
               (size_t)buckets * sizeof *sorter->next_paged);

    float nearest = FLECK_FAR, farthest = -FLECK_FAR;
    for (int i = 0; i < sample_count; i++) {
        nearest = FLECK_MIN(samples[i], nearest);
        farthest = FLECK_MAX(samples[i], farthest);
    }
    sorter->bins =
        (fleck_bins){farthest, (FLECK_SORT_BINS - 1) / FLECK_MAX(farthest - nearest, 1e-6F)};
    // Each bucket gets an equal fraction of the samples, as nearly as whole bins allow. Whatever
    // they say, the order is exact.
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

static FLECK_NOINLINE uint32_t open_page(fleck_sorter *sorter, uint32_t bucket)
{
    uint32_t page = (uint32_t)fleck_atomic_add(&sorter->pages_used, 1);
    sorter->page_buckets[page] = (uint16_t)bucket;
    sorter->page_fills[page] = PAGE_ENTRIES;
    return page * PAGE_ENTRIES;
}

// Returns the place of the next entry of a bucket.
static FLECK_INLINE uint32_t take_place(fleck_sorter *sorter, uint32_t *next_paged, uint32_t bucket)
{
    uint32_t place = next_paged[bucket];
    if (place % PAGE_ENTRIES == 0)
        place = open_page(sorter, bucket);
    next_paged[bucket] = place + 1;
    return place;
}

// A loop for each stage, since a load is slow to pass a store whose address is still to come.
static void bucket_entries(fleck_sorter *sorter, uint32_t *next_paged, const fleck_entry *entries,
                           const uint32_t *bins, ptrdiff_t count)
{
    uint32_t places[FLECK_BLOCK];
    fleck_entry *paged = sorter->paged;
    FLECK_UNROLL_FOUR
    for (ptrdiff_t i = 0; i < count; i++)
        places[i] = sorter->bucket_of_bin[bins[i]];
    FLECK_UNROLL_FOUR
    for (ptrdiff_t i = 0; i < count; i++)
        places[i] = take_place(sorter, next_paged, places[i]);
    FLECK_UNROLL_FOUR
    for (ptrdiff_t i = 0; i < count; i++) {
        // There are too many pages under way for the processor to foresee.
        FLECK_PREFETCH(paged + places[i] + 8);
        paged[places[i]] = entries[i];
    }
}

static FLECK_NOINLINE void bucket_visible_entries(fleck_sorter *sorter, uint32_t *next_paged,
                                                  const fleck_sort_keys *keys)
{
    fleck_entry entries[FLECK_BLOCK];
    uint32_t bins[FLECK_BLOCK];
    ptrdiff_t count = 0;
    for (int word = 0; word * 64 < keys->count; word++) {
        for (uint64_t bits = keys->visible[word]; bits; bits &= bits - 1, count++) {
            entries[count] = keys->entries[64 * word + fleck_lowest_bit(bits)];
            bins[count] = keys->bin[64 * word + fleck_lowest_bit(bits)];
        }
    }
    bucket_entries(sorter, next_paged, entries, bins, count);
}

static void append_entries(fleck_sorter *sorter, const fleck_sort_keys *keys)
{
    int count = keys->all_visible ? keys->count : 0;
    for (int word = 0; word * 64 < keys->count && !keys->all_visible; word++)
        count += bit_count(keys->visible[word]);
    fleck_entry *entries =
        sorter->whole.entries + (sorter->workers > 1 ? fleck_atomic_add(&sorter->appended, count)
                                                     : (sorter->appended += count) - count);

    if (keys->all_visible) {
        memcpy(entries, keys->entries, (size_t)count * sizeof *entries);
        return;
    }
    for (int word = 0; word * 64 < keys->count; word++)
        for (uint64_t bits = keys->visible[word]; bits; bits &= bits - 1)
            *entries++ = keys->entries[64 * word + fleck_lowest_bit(bits)];
}

void fleck_sorter_add(const fleck_output *output, const fleck_sort_keys *keys)
{
    fleck_sorter *sorter = output->sorter;
    uint32_t *next_paged = sorter->next_paged + output->worker * FLECK_MAX_BUCKETS;
    const int count = keys->count;
    memcpy(sorter->ties + output->count, keys->tie, (size_t)count * sizeof *keys->tie);
    if (!sorter_has_buckets(sorter))
        append_entries(sorter, keys);
    else if (keys->all_visible)
        bucket_entries(sorter, next_paged, keys->entries, keys->bin, count);
    else
        bucket_visible_entries(sorter, next_paged, keys);
}

static void collect_bucket(const fleck_sorter *sorter, int bucket, fleck_entry *entries)
{
    const uint32_t *pages = sorter->bucket_pages;
    for (uint32_t page = sorter->first_pages[bucket]; page < sorter->first_pages[bucket + 1];
         page++) {
        const fleck_entry *upcoming =
            sorter->paged +
            (size_t)pages[FLECK_MIN((int)page + 1, sorter->pages_used - 1)] * PAGE_ENTRIES;
        for (size_t i = 0; i < PAGE_ENTRIES; i += 64 / sizeof *upcoming)
            FLECK_PREFETCH(upcoming + i);

        const size_t fill = sorter->page_fills[pages[page]];
        memcpy(entries, sorter->paged + (size_t)pages[page] * PAGE_ENTRIES, fill * sizeof *entries);
        entries += fill;
    }
}

typedef struct sort_work {
    const fleck_sorter *sorter;
    const fleck_sorted *output;
} sort_work;

// Orders some entries, and fetches their records to the output from `first` on.
static void place_entries(const fleck_sorter *sorter, const fleck_sorted *output, size_t first,
                          fleck_ordering *ordering, size_t count)
{
    // Fetching looks ahead.
    memset(ordering->entries + count, 0, FLECK_ORDER_MARGIN * sizeof *ordering->entries);
    fleck_order_entries(sorter, ordering, count);
    sorter->kernels->fetch(output, first, &sorter->streams, ordering->entries, (int)count);
    fleck_end_streaming();
}

static void finish_bucket(int bucket, int worker, void *data)
{
    const fleck_sorter *sorter = ((const sort_work *)data)->sorter;

    const size_t first = sorter->starts[bucket], count = sorter->starts[bucket + 1] - first;
    const size_t own_room = FLECK_MIN(sorter->starts[sorter->bucket_count], OWN_ENTRIES);
    if (!count)
        return;
    // A worker's own memory is still in its cache from its last bucket.
    fleck_ordering ordering = fleck_open_ordering(
        count <= own_room ? sorter->own_orderings + (size_t)worker * fleck_ordering_bytes(own_room)
                          : sorter->orderings + ordering_offset(first, bucket),
        count);
    collect_bucket(sorter, bucket, ordering.entries);

    place_entries(sorter, ((const sort_work *)data)->output, first, &ordering, count);
}

size_t fleck_sorter_place(fleck_sorter *sorter, const fleck_piece *pieces, int piece_count,
                          size_t records, const fleck_frustum *frustum, const uint32_t **places)
{
    FLECK_ASSERT(sorter->bucket_count == 1);
    // One bucket has no use for pages.
    _Static_assert(PAGE_ENTRIES >= FLECK_ORDER_MARGIN, "the spare pages give the margins");
    uint32_t *words = (uint32_t *)sorter->paged;
    const fleck_ranking ranking = {words, sorter->ties, words + records + FLECK_ORDER_MARGIN,
                                   &sorter->whole};
    const size_t count = sorter->kernels->rank(pieces, piece_count, frustum, &ranking);
    fleck_place_runs(sorter, &sorter->whole, ranking.places);
    *places = ranking.places;
    return count;
}

size_t fleck_sorter_finish(fleck_sorter *sorter, const fleck_scheduler *scheduler,
                           const fleck_sorted *output)
{
    const int buckets = sorter->bucket_count;
    if (!sorter_has_buckets(sorter)) {
        const size_t count = (size_t)sorter->appended;
        if (count)
            place_entries(sorter, output, 0, &sorter->whole, count);
        return count;
    }

    for (int worker = 0; worker < sorter->workers; worker++) {
        for (int bucket = 0; bucket < buckets; bucket++) {
            uint32_t next = sorter->next_paged[worker * FLECK_MAX_BUCKETS + bucket];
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
    fleck_parallel_for(scheduler, buckets, finish_bucket, &(sort_work){sorter, output});
    return sorter->starts[buckets];
}
