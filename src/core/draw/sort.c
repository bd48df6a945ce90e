#include "sort.h"

#include "../tasks.h"

#include <string.h>

// A bucket of about so many records is sorted within the first-level cache.
#define BUCKET_RECORDS 2048
#define SORT_DIGIT_BITS 11
#define FETCH_AHEAD 24

static int buckets_for(size_t records)
{
    return (int)FLECK_MIN(records / BUCKET_RECORDS + 1, FLECK_MOST_BUCKETS);
}

// Takes the next part of one block of memory; with no block it only adds up the sizes.
static void *carve(char *block, size_t *used, size_t bytes)
{
    size_t at = *used;
    *used += (bytes + 63) & ~(size_t)63;
    return block ? block + at : NULL;
}

bool fleck_sorter_reserve(fleck_sorter *sorter, const fleck_allocator *allocator, size_t records,
                          int workers, bool extras)
{
    const size_t pages =
        records / FLECK_PAGE_RANKS + 2 + (size_t)workers * (size_t)buckets_for(records);
    const size_t slots = pages * FLECK_PAGE_RANKS;
    if (slots > UINT32_MAX / 2 || slots > SIZE_MAX / 256)
        return false;
    sorter->workers = workers;
    for (int measured = 0; measured < 2; measured++) {
        char *block = measured ? sorter->memory.data : NULL;
        size_t used = 0;
        sorter->records = carve(block, &used, records * sizeof *sorter->records);
        sorter->extras = carve(block, &used, extras ? records * sizeof *sorter->extras : 0);
        sorter->ranks = carve(block, &used, slots * sizeof *sorter->ranks);
        sorter->entries[0] = carve(block, &used, records * sizeof(uint64_t));
        sorter->entries[1] = carve(block, &used, records * sizeof(uint64_t));
        sorter->own_entries =
            carve(block, &used, (size_t)workers * 2 * FLECK_OWN_ENTRIES * sizeof(uint64_t));
        sorter->page_buckets = carve(block, &used, pages * sizeof *sorter->page_buckets);
        sorter->page_fills = carve(block, &used, pages * sizeof *sorter->page_fills);
        sorter->bucket_pages = carve(block, &used, pages * sizeof *sorter->bucket_pages);
        sorter->next_ranks =
            carve(block, &used, (size_t)workers * FLECK_MOST_BUCKETS * sizeof *sorter->next_ranks);
        if (!fleck_buffer_reserve(&sorter->memory, allocator, used, false))
            return false;
    }
    return true;
}

void fleck_sorter_open(fleck_sorter *sorter, size_t expected, const float *samples,
                       int sample_count)
{
    const int buckets = sorter->bucket_count = buckets_for(expected);
    sorter->pages_used = 0;
    for (int worker = 0; worker < sorter->workers; worker++)
        memset(sorter->next_ranks + worker * FLECK_MOST_BUCKETS, 0,
               (size_t)buckets * sizeof *sorter->next_ranks);
    float nearest = FLECK_FAR, farthest = -FLECK_FAR;
    for (int i = 0; i < sample_count; i++) {
        nearest = FLECK_MIN(samples[i], nearest);
        farthest = FLECK_MAX(samples[i], farthest);
    }
    // The margin takes in most of what the samples missed. Whatever they say, the order is exact.
    const float margin = FLECK_MAX(farthest - nearest, 1e-6F) / 8;
    sorter->bins = (fleck_bins){farthest + margin, FLECK_SORT_BINS / (10 * margin)};

    // Each bucket gets an equal share of the samples, as nearly as whole bins allow.
    uint16_t *bins = sorter->bucket_of_bin;
    memset(bins, 0, sizeof sorter->bucket_of_bin);
    for (int i = 0; i < sample_count && buckets > 1; i++) {
        float bin = (sorter->bins.farthest - samples[i]) * sorter->bins.per_unit;
        bins[(int)FLECK_CLAMP(bin, 0, FLECK_SORT_BINS - 1)]++;
    }
    int bucket = 0;
    sorter->first_bins[0] = 0;
    for (int bin = 0, before = 0; bin < FLECK_SORT_BINS && buckets > 1; bin++) {
        while (before * buckets >= (bucket + 1) * (sample_count + 1))
            sorter->first_bins[++bucket] = (uint16_t)bin;
        before += bins[bin];
        bins[bin] = (uint16_t)bucket;
    }
    while (bucket < buckets)
        sorter->first_bins[++bucket] = FLECK_SORT_BINS;
}

static FLECK_APART uint32_t open_page(fleck_sorter *sorter, uint32_t bucket)
{
    uint32_t page = (uint32_t)fleck_atomic_add(&sorter->pages_used, 1);
    sorter->page_buckets[page] = (uint16_t)bucket;
    sorter->page_fills[page] = FLECK_PAGE_RANKS;
    return page * FLECK_PAGE_RANKS;
}

// `all` is a constant.
static FLECK_INLINE void deal_ranks(const fleck_output *output, uint32_t order,
                                    const fleck_made *made, bool all)
{
    fleck_sorter *sorter = output->sorter;
    uint32_t *next_ranks = sorter->next_ranks + output->worker * FLECK_MOST_BUCKETS;
    fleck_rank *ranks = sorter->ranks;
    const uint32_t first = (uint32_t)output->count;
    for (uint32_t i = 0, count = (uint32_t)made->count; i < count; i++) {
        if (!all && !made_shows(made, (int)i))
            continue;
        const uint32_t bucket = sorter->bucket_of_bin[made->bin[i]];
        uint32_t at = next_ranks[bucket];
        if (at % FLECK_PAGE_RANKS == 0)
            at = open_page(sorter, bucket);
        next_ranks[bucket] = at + 1;
        // There are too many pages under way for the processor to foresee.
        FLECK_PREFETCH(ranks + at + 6);
        ranks[at] = (fleck_rank){made->key[i], made->tie[i], first + i, order};
    }
}

void fleck_sorter_add(const fleck_output *output, const fleck_source *source,
                      const fleck_made *made)
{
    if (made->all_visible)
        deal_ranks(output, source->order, made, true);
    else
        deal_ranks(output, source->order, made, false);
}

static FLECK_INLINE bool comes_before(const fleck_rank *ranks, uint64_t entry, uint64_t other)
{
    const fleck_rank *a = &ranks[(uint32_t)entry], *b = &ranks[(uint32_t)other];
    if (a->key != b->key)
        return a->key < b->key;
    return a->source != b->source ? a->source < b->source : a->tie < b->tie;
}

// The exact order of entries that the radix sort could not tell apart. A merge sort, which is quick
// where they are in order already, as the particles of one emitter often are.
static void order_ties(const fleck_rank *ranks, uint64_t *entries, uint64_t *room, size_t count)
{
    if (count <= 8) {
        for (size_t i = 1; i < count; i++) {
            uint64_t entry = entries[i];
            size_t at = i;
            for (; at && comes_before(ranks, entry, entries[at - 1]); at--)
                entries[at] = entries[at - 1];
            entries[at] = entry;
        }
        return;
    }
    const size_t half = count / 2;
    order_ties(ranks, entries, room, half);
    order_ties(ranks, entries + half, room, count - half);
    if (!comes_before(ranks, entries[half], entries[half - 1]))
        return;
    memcpy(room, entries, half * sizeof *room);
    for (size_t left = 0, right = half, at = 0; left < half; at++)
        entries[at] = right < count && comes_before(ranks, entries[right], room[left])
                          ? entries[right++]
                          : room[left++];
}

// The digits of a bucket's keys, and how many ranks have each.
typedef struct digit_counts {
    int bits;
    uint32_t of[2][1 << SORT_DIGIT_BITS];
} digit_counts;

// The key of the depth at which a bin begins; a bin reaches half a step each way.
static int64_t key_at_bin(const fleck_sorter *sorter, int bin)
{
    float depth = sorter->bins.farthest - ((float)bin - 0.5F) / sorter->bins.per_unit;
    uint32_t bits;
    memcpy(&bits, &depth, sizeof bits);
    return bits >> 31 ? bits : bits ^ 0x7FFFFFFF;
}

// Makes an entry of each of a bucket's ranks: two digits of its key, above its index.
static void list_entries(const fleck_sorter *sorter, int bucket, uint64_t *entries,
                         digit_counts *counts)
{
    const uint32_t *pages = sorter->bucket_pages + sorter->first_pages[bucket];
    const uint32_t page_count = sorter->first_pages[bucket + 1] - sorter->first_pages[bucket];
    const int bits = counts->bits;
    const int64_t least = key_at_bin(sorter, sorter->first_bins[bucket]),
                  last = (1 << 2 * bits) - 1, mask = (1 << bits) - 1;
    const int64_t span = key_at_bin(sorter, sorter->first_bins[bucket + 1]) - least;
    const int64_t scale = (last << 24) / FLECK_MAX(span, last);
    for (int digit = 0; digit < 2; digit++)
        memset(counts->of[digit], 0, sizeof **counts->of << bits);
    for (uint32_t page = 0; page < page_count; page++) {
        const size_t start = (size_t)pages[page] * FLECK_PAGE_RANKS,
                     fill = sorter->page_fills[pages[page]];
        const fleck_rank *ranks = sorter->ranks + start;
        const fleck_rank *coming =
            sorter->ranks + (size_t)pages[FLECK_MIN(page + 1, page_count - 1)] * FLECK_PAGE_RANKS;
        for (size_t i = 0; i < fill; i++) {
            int64_t key =
                (int64_t)((uint64_t)(FLECK_MAX(ranks[i].key, least) - least) * (uint64_t)scale >>
                          24);
            key = FLECK_MIN(key, last);
            FLECK_PREFETCH(coming + i);
            counts->of[0][key & mask]++;
            counts->of[1][key >> bits]++;
            *entries++ = (uint64_t)key << 32 | (start + i);
        }
    }
    for (uint32_t digit = 0, low = 0, high = 0; digit <= mask; digit++) {
        const uint32_t low_here = counts->of[0][digit], high_here = counts->of[1][digit];
        counts->of[0][digit] = low;
        counts->of[1][digit] = high;
        low += low_here;
        high += high_here;
    }
}

// Leaves a bucket's entries in order in `entries`.
static void order_bucket(const fleck_sorter *sorter, int bucket, uint64_t *entries, uint64_t *room,
                         size_t count)
{
    const fleck_rank *ranks = sorter->ranks;
    const fleck_record *records = sorter->records;
    // About a hundred steps of depth for each record leave few ties.
    digit_counts counts;
    for (counts.bits = 3;
         counts.bits < SORT_DIGIT_BITS && (size_t)1 << 2 * counts.bits < 64 * count;)
        counts.bits++;
    list_entries(sorter, bucket, entries, &counts);
    const uint64_t mask = ((uint64_t)1 << counts.bits) - 1, shift = 32 + (uint64_t)counts.bits;
    // The records are on their way while their order is worked out.
    for (size_t i = 0; i < count; i++) {
        const uint64_t entry = entries[i];
        FLECK_PREFETCH_FAR(records + ranks[(uint32_t)entry].record);
        room[counts.of[0][entry >> 32 & mask]++] = entry;
    }
    for (size_t i = 0; i < count; i++)
        entries[counts.of[1][room[i] >> shift]++] = room[i];
    for (size_t i = 1; i < count; i++) {
        if ((entries[i] ^ entries[i - 1]) >> 32)
            continue;
        size_t first = i - 1;
        while (i + 1 < count && !((entries[i + 1] ^ entries[first]) >> 32))
            i++;
        order_ties(ranks, entries + first, room, i + 1 - first);
    }
}

static FLECK_INLINE void copy_row(void *to, const void *from, bool streaming)
{
#ifdef FLECK_X86
    if (streaming) {
        _mm_stream_si128((__m128i *)to, _mm_loadu_si128((const __m128i *)from));
        _mm_stream_si128((__m128i *)to + 1, _mm_loadu_si128((const __m128i *)from + 1));
        return;
    }
#endif
    (void)streaming;
    memcpy(to, from, sizeof(fleck_record));
}

typedef struct sort_work {
    const fleck_sorter *sorter;
    const fleck_sorted *output;
} sort_work;

static void finish_bucket(int bucket, int worker, void *data)
{
    const fleck_sorter *sorter = ((const sort_work *)data)->sorter;
    const fleck_sorted output = *((const sort_work *)data)->output;
    const size_t first = sorter->starts[bucket], count = sorter->starts[bucket + 1] - first;
    if (!count)
        return;
    // A worker's own entries are still in its cache from its last bucket.
    uint64_t *own = sorter->own_entries + (size_t)worker * 2 * FLECK_OWN_ENTRIES;
    uint64_t *entries = count <= FLECK_OWN_ENTRIES ? own : sorter->entries[0] + first;
    order_bucket(sorter, bucket, entries,
                 count <= FLECK_OWN_ENTRIES ? own + count : sorter->entries[1] + first, count);
    const fleck_rank *ranks = sorter->ranks;
    const fleck_record *records = sorter->records;
    const fleck_extra *extras = sorter->extras;
    if (output.streaming)
        for (size_t i = 0; i < count; i++)
            copy_row(output.records + first + i, records + ranks[(uint32_t)entries[i]].record,
                     true);
    else
        for (size_t i = 0; i < count; i++)
            output.records[first + i] = records[ranks[(uint32_t)entries[i]].record];
    for (size_t i = 0; i < count && output.materials; i++)
        output.materials[first + i] = records[ranks[(uint32_t)entries[i]].record].material;
    for (size_t i = 0; i < count && output.extras; i++) {
        FLECK_PREFETCH(extras +
                       ranks[(uint32_t)entries[FLECK_MIN(i + FETCH_AHEAD, count - 1)]].record);
        copy_row(output.extras + first + i, extras + ranks[(uint32_t)entries[i]].record,
                 output.streaming);
    }
    fleck_end_streaming();
}

size_t fleck_sorter_finish(fleck_sorter *sorter, const fleck_world *world,
                           const fleck_sorted *output)
{
    const int buckets = sorter->bucket_count;
    for (int worker = 0; worker < sorter->workers; worker++) {
        for (int bucket = 0; bucket < buckets; bucket++) {
            uint32_t next = sorter->next_ranks[worker * FLECK_MOST_BUCKETS + bucket];
            if (next % FLECK_PAGE_RANKS)
                sorter->page_fills[next / FLECK_PAGE_RANKS] = next % FLECK_PAGE_RANKS;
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
