#include "sort.h"

#include "radix.h"

// A bucket of about so many records is sorted within the first-level cache.
#define BUCKET_RECORDS 2048
// One thread sorts up to so many as one bucket, which spares it a pass.
#define UNBUCKETED_RECORDS 32768
#define OWN_ENTRIES 32768
#define PAGE_ENTRIES 256
#define FETCH_AHEAD 24

static int buckets_for(size_t records)
{
    return (int)FLECK_MIN(records / BUCKET_RECORDS + 1, FLECK_MAX_BUCKETS);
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
        sorter->records = carve(block, &used, records, sizeof(fleck_record));
        sorter->extras = carve(block, &used, extras ? records : 0, sizeof(fleck_extra));
        sorter->values = carve(block, &used, values ? records : 0, sizeof(fleck_values));
        sorter->ties = carve(block, &used, records, sizeof(uint32_t));
        sorter->paged = carve(block, &used, pages * PAGE_ENTRIES, sizeof(uint64_t));
        sorter->entries[0] = carve(block, &used, records, sizeof(uint64_t));
        sorter->entries[1] = carve(block, &used, records, sizeof(uint64_t));
        sorter->own_entries = carve(
            block, &used, (size_t)workers * 2 * FLECK_MIN(records, OWN_ENTRIES), sizeof(uint64_t));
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

void fleck_sorter_open(fleck_sorter *sorter, size_t expected)
{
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

// Buckets the entries of the records from `at` on, of which the block's first is record `first`.
static FLECK_INLINE void bucket_entries(fleck_sorter *sorter, uint32_t *next_paged,
                                        const fleck_sort_keys *keys, size_t first, size_t at,
                                        size_t batch)
{
    uint64_t *paged = sorter->paged;
    uint32_t places[SORT_BATCH], depths[SORT_BATCH];
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++) {
        places[k] = sorter->bucket_of_bin[keys->bin[at + k]];
        depths[k] = keys->key[at + k];
    }
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++) {
        const uint32_t bucket = places[k];
        places[k] = next_paged[bucket];
        if (places[k] % PAGE_ENTRIES == 0)
            places[k] = open_page(sorter, bucket);
        next_paged[bucket] = places[k] + 1;
    }
    FLECK_UNROLL
    for (size_t k = 0; k < batch; k++) {
        // There are too many pages under way for the processor to foresee.
        FLECK_PREFETCH(paged + places[k] + 8);
        paged[places[k]] = (uint64_t)depths[k] << 32 | (first + at + k);
    }
}

static void append_entries(fleck_sorter *sorter, const fleck_sort_keys *keys, uint32_t first)
{
    int count = keys->all_visible ? keys->count : 0;
    for (int word = 0; word * 64 < keys->count && !keys->all_visible; word++)
        count += bit_count(keys->visible[word]);
    uint64_t *entries =
        sorter->entries[0] + (sorter->workers > 1 ? fleck_atomic_add(&sorter->appended, count)
                                                  : (sorter->appended += count) - count);

    if (keys->all_visible) {
        for (int i = 0; i < count; i++)
            entries[i] = (uint64_t)keys->key[i] << 32 | (first + (uint32_t)i);
        return;
    }
    for (int word = 0; word * 64 < keys->count; word++) {
        for (uint64_t bits = keys->visible[word]; bits; bits &= bits - 1) {
            const int i = 64 * word + fleck_lowest_bit(bits);
            *entries++ = (uint64_t)keys->key[i] << 32 | (first + (uint32_t)i);
        }
    }
}

void fleck_sorter_add(const fleck_output *output, const fleck_sort_keys *keys)
{
    fleck_sorter *sorter = output->sorter;
    uint32_t *next_paged = sorter->next_paged + output->worker * FLECK_MAX_BUCKETS;
    const size_t first = output->count, count = (size_t)keys->count;
    memcpy(sorter->ties + first, keys->tie, count * sizeof *keys->tie);
    if (sorter->bucket_count == 1)
        append_entries(sorter, keys, (uint32_t)first);
    else if (keys->all_visible)
        IN_BATCHES(i, batch, 0, count, bucket_entries(sorter, next_paged, keys, first, i, batch));
    else
        for (size_t i = 0; i < count; i++)
            if (record_is_visible(keys, (int)i))
                bucket_entries(sorter, next_paged, keys, first, i, 1);
}

// Copies a bucket's pages to `entries`, and finds the least and the most of them.
static void collect_bucket(const fleck_sorter *sorter, int bucket, uint64_t *entries,
                           uint64_t ends[2])
{
    const uint32_t *pages = sorter->bucket_pages;
    uint64_t least = UINT64_MAX, most = 0;
    for (uint32_t page = sorter->first_pages[bucket]; page < sorter->first_pages[bucket + 1];
         page++) {
        const uint64_t *paged = sorter->paged + (size_t)pages[page] * PAGE_ENTRIES;
        const uint64_t *upcoming =
            sorter->paged +
            (size_t)pages[FLECK_MIN((int)page + 1, sorter->pages_used - 1)] * PAGE_ENTRIES;
        for (size_t i = 0, fill = sorter->page_fills[pages[page]]; i < fill; i++) {
            const uint64_t entry = paged[i];
            FLECK_PREFETCH(upcoming + i);
            least = FLECK_MIN(entry, least);
            most = FLECK_MAX(entry, most);
            *entries++ = entry;
        }
    }
    ends[0] = least;
    ends[1] = most;
}

typedef struct sort_work {
    const fleck_sorter *sorter;
    const fleck_sorted *output;
} sort_work;

// Fetches the records of `entries` to their places from `first` on. Lists those that have extras in
// `posed`, as a place above a record, and returns how many they are. The flags are constants.
static FLECK_INLINE size_t fetch_loop(const fleck_sorted *output, size_t first,
                                      const fleck_record *records, const uint64_t *entries,
                                      size_t count, uint64_t *posed, bool streaming, bool materials,
                                      bool extras)
{
    const fleck_sorted to = *output;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = (uint32_t)entries[i];
        const uint16_t material = records[index].material;
        if (i + FETCH_AHEAD < count)
            FLECK_PREFETCH(records + (uint32_t)entries[i + FETCH_AHEAD]);
        copy_row(to.records + first + i, records + index, streaming);
        if (materials)
            to.materials[first + i] = material;
        if (extras) {
            posed[found] = (uint64_t)(first + i) << 32 | index;
            found += to.kinds[material].extras;
        }
    }
    return found;
}

static FLECK_INLINE size_t fetch_records(const fleck_sorted *output, size_t first,
                                         const fleck_record *records, const uint64_t *entries,
                                         size_t count, uint64_t *posed, bool streaming)
{
    if (output->materials)
        return fetch_loop(output, first, records, entries, count, posed, streaming, true,
                          output->extras != NULL);
    if (output->extras)
        return fetch_loop(output, first, records, entries, count, posed, streaming, false, true);
    return fetch_loop(output, first, records, entries, count, posed, streaming, false, false);
}

static void fetch_extras(fleck_extra *to, const fleck_extra *extras, const uint64_t *posed,
                         size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i + FETCH_AHEAD < count) {
            FLECK_PREFETCH(extras + (uint32_t)posed[i + FETCH_AHEAD]);
            FLECK_PREFETCH(to + (posed[i + FETCH_AHEAD] >> 32));
        }
        to[posed[i] >> 32] = extras[(uint32_t)posed[i]];
    }
}

static void fetch_values(const fleck_sorter *sorter, const fleck_sorted *output, size_t first,
                         const uint64_t *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = (uint32_t)entries[i];
        if (output->kinds[sorter->records[index].material].values)
            output->values[first + i] = sorter->values[index];
    }
}

// Orders some entries, and fetches their records to the output from `first` on.
static void place_entries(const fleck_sorter *sorter, const fleck_sorted *output, size_t first,
                          uint64_t *entries, uint64_t *room, size_t count, const uint64_t ends[2])
{
    fleck_order_entries(sorter, entries, room, count, ends);
    const size_t posed =
        output->streaming
            ? fetch_records(output, first, sorter->records, entries, count, room, true)
            : fetch_records(output, first, sorter->records, entries, count, room, false);
    fetch_extras(output->extras, sorter->extras, room, posed);
    if (output->values)
        fetch_values(sorter, output, first, entries, count);
    fleck_end_streaming();
}

static void finish_bucket(int bucket, int worker, void *data)
{
    const fleck_sorter *sorter = ((const sort_work *)data)->sorter;

    const size_t first = sorter->starts[bucket], count = sorter->starts[bucket + 1] - first;
    const size_t own_room = FLECK_MIN(sorter->starts[sorter->bucket_count], OWN_ENTRIES);
    if (!count)
        return;
    // A worker's own entries are still in its cache from its last bucket.
    uint64_t *entries = count <= own_room ? sorter->own_entries + (size_t)worker * 2 * own_room
                                          : sorter->entries[0] + first;
    uint64_t *room = count <= own_room ? entries + count : sorter->entries[1] + first, ends[2];
    collect_bucket(sorter, bucket, entries, ends);
    place_entries(sorter, ((const sort_work *)data)->output, first, entries, room, count, ends);
}

size_t fleck_sorter_finish(fleck_sorter *sorter, const fleck_scheduler *scheduler,
                           const fleck_sorted *output)
{
    const int buckets = sorter->bucket_count;
    if (buckets == 1) {
        const size_t count = (size_t)sorter->appended;
        uint64_t ends[2];
        fleck_find_ends(sorter->entries[0], count, ends);
        if (count)
            place_entries(sorter, output, 0, sorter->entries[0], sorter->entries[1], count, ends);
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
