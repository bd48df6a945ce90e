#include "sort.h"

#include "../tasks.h"

#include <string.h>
#ifdef FLECK_X86
#include <emmintrin.h>
#endif

// A bucket of about so many records is sorted within the second-level cache.
#define BUCKET_RECORDS 8192
#define SORT_DIGIT_BITS 11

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
    const size_t open = (size_t)workers * (size_t)buckets_for(records),
                 pages = records / FLECK_PAGE_RECORDS + 1 + open;
    const size_t slots = pages * FLECK_PAGE_RECORDS;
    if (slots > UINT32_MAX / 2 || slots > SIZE_MAX / 256)
        return false;
    sorter->workers = workers;
    for (int measured = 0; measured < 2; measured++) {
        char *block = measured ? sorter->memory.data : NULL;
        size_t used = 0;
        sorter->records = carve(block, &used, slots * sizeof *sorter->records);
        sorter->extras = carve(block, &used, extras ? slots * sizeof *sorter->extras : 0);
        sorter->ranks = carve(block, &used, slots * sizeof *sorter->ranks);
        sorter->entries[0] = carve(block, &used, records * sizeof(uint64_t));
        sorter->entries[1] = carve(block, &used, records * sizeof(uint64_t));
        sorter->own_entries =
            carve(block, &used, (size_t)workers * 2 * FLECK_OWN_ENTRIES * sizeof(uint64_t));
        sorter->page_buckets = carve(block, &used, pages * sizeof *sorter->page_buckets);
        sorter->page_fills = carve(block, &used, pages * sizeof *sorter->page_fills);
        sorter->bucket_pages = carve(block, &used, pages * sizeof *sorter->bucket_pages);
        sorter->open_pages =
            carve(block, &used, (size_t)workers * FLECK_MOST_BUCKETS * sizeof *sorter->open_pages);
        if (!fleck_buffer_reserve(&sorter->memory, allocator, used, false))
            return false;
    }
    return true;
}

// Never rises with the depth, so the buckets' order agrees with the records'.
static int bin_of(const fleck_sorter *sorter, float depth)
{
    float bin = (sorter->farthest - depth) * sorter->bins_per_unit;
    return (int)FLECK_CLAMP(bin, 0, FLECK_SORT_BINS - 1);
}

void fleck_sorter_open(fleck_sorter *sorter, size_t expected, const float *samples,
                       int sample_count)
{
    sorter->bucket_count = sample_count ? buckets_for(expected) : 1;
    sorter->pages_used = 0;
    for (int worker = 0; worker < sorter->workers; worker++)
        memset(sorter->open_pages + worker * FLECK_MOST_BUCKETS, 0,
               (size_t)sorter->bucket_count * sizeof *sorter->open_pages);
    float nearest = FLECK_FAR;
    sorter->farthest = -FLECK_FAR;
    for (int i = 0; i < sample_count; i++) {
        nearest = FLECK_MIN(samples[i], nearest);
        sorter->farthest = FLECK_MAX(samples[i], sorter->farthest);
    }
    sorter->bins_per_unit = sorter->bucket_count > 1
                                ? FLECK_SORT_BINS / FLECK_MAX(sorter->farthest - nearest, 1e-9F)
                                : 0;
    uint16_t *bins = sorter->bucket_of_bin;
    bins[0] = 0;
    if (sorter->bucket_count == 1)
        return;
    // Each bucket gets an equal share of the samples, as nearly as whole bins allow.
    memset(bins, 0, sizeof sorter->bucket_of_bin);
    for (int i = 0; i < sample_count; i++)
        bins[bin_of(sorter, samples[i])]++;
    for (int bin = 0, before = 0; bin < FLECK_SORT_BINS; bin++) {
        int here = bins[bin];
        bins[bin] = (uint16_t)(before * sorter->bucket_count / (sample_count + 1));
        before += here;
    }
}

static void open_page(fleck_sorter *sorter, fleck_open_page *open, int bucket)
{
    uint32_t page = (uint32_t)fleck_atomic_add(&sorter->pages_used, 1);
    sorter->page_buckets[page] = (uint16_t)bucket;
    sorter->page_fills[page] = FLECK_PAGE_RECORDS;
    *open = (fleck_open_page){page * FLECK_PAGE_RECORDS, (page + 1) * FLECK_PAGE_RECORDS};
}

void fleck_sorter_add(fleck_sorter *sorter, int worker, const fleck_source *source,
                      const fleck_made *made, bool only_visible)
{
    fleck_open_page *pages = sorter->open_pages + worker * FLECK_MOST_BUCKETS;
    fleck_record *records = sorter->records;
    fleck_rank *ranks = sorter->ranks;
    const bool extras = source->render->material.form != FLECK_FORM_CAMERA;
    const uint32_t order = source->order;
    for (int i = 0, count = made->count; i < count; i++) {
        if (only_visible && !(made->visible[i >> 6] >> (i & 63) & 1))
            continue;
        const float depth = FLECK_CLAMP(made->depth[i], -FLECK_FAR, FLECK_FAR);
        const int bucket = sorter->bucket_of_bin[bin_of(sorter, depth)];
        if (pages[bucket].next == pages[bucket].end)
            open_page(sorter, &pages[bucket], bucket);
        const uint32_t slot = pages[bucket].next++;
        // There are too many pages under way for the processor to foresee.
        FLECK_PREFETCH(records + slot + 4);
        FLECK_PREFETCH(ranks + slot + 8);
        records[slot] = made->records[i];
        ranks[slot] = (fleck_rank){depth, order, made->tie[i]};
        if (extras)
            sorter->extras[slot] = made->extras[i];
    }
}

static FLECK_INLINE bool comes_before(const fleck_rank *ranks, uint64_t entry, uint64_t other)
{
    const fleck_rank *a = &ranks[(uint32_t)entry], *b = &ranks[(uint32_t)other];
    if (a->depth != b->depth)
        return a->depth > b->depth;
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

static FLECK_INLINE void radix_pass(const uint64_t *from, uint64_t *to, size_t count,
                                    uint32_t *counts, int shift, int bits)
{
    const uint32_t mask = (1U << bits) - 1;
    for (uint32_t digit = 0, before = 0; digit <= mask; digit++) {
        uint32_t here = counts[digit];
        counts[digit] = before;
        before += here;
    }
    for (size_t i = 0; i < count; i++)
        to[counts[from[i] >> shift & mask]++] = from[i];
}

// Leaves a bucket's entries in order in `entries`.
static void order_bucket(const fleck_sorter *sorter, int bucket, uint64_t *entries, uint64_t *room,
                         size_t count)
{
    const fleck_rank *ranks = sorter->ranks;
    const uint32_t *pages = sorter->bucket_pages + sorter->first_pages[bucket];
    const uint32_t page_count = sorter->first_pages[bucket + 1] - sorter->first_pages[bucket];
    float nearest = FLECK_FAR, farthest = -FLECK_FAR;
    for (uint32_t page = 0; page < page_count; page++) {
        const fleck_rank *rank = ranks + (size_t)pages[page] * FLECK_PAGE_RECORDS;
        const char *next =
            (const char *)(ranks +
                           (size_t)pages[FLECK_MIN(page + 1, page_count - 1)] * FLECK_PAGE_RECORDS);
        for (size_t at = 0; at < FLECK_PAGE_RECORDS * sizeof *rank; at += 64)
            FLECK_PREFETCH(next + at);
        for (uint32_t i = 0, fill = sorter->page_fills[pages[page]]; i < fill; i++) {
            nearest = FLECK_MIN(rank[i].depth, nearest);
            farthest = FLECK_MAX(rank[i].depth, farthest);
        }
    }
    // Two digits, of about 64 steps of depth for each record, leave few ties.
    int bits = 3;
    while (bits < SORT_DIGIT_BITS && (size_t)1 << 2 * bits < 64 * count)
        bits++;
    const uint32_t mask = (1U << bits) - 1;
    const float last = (float)((1 << 2 * bits) - 1),
                scale = last / FLECK_MAX(farthest - nearest, 1e-20F);
    uint32_t counts[2][1 << SORT_DIGIT_BITS];
    memset(counts[0], 0, sizeof **counts << bits);
    memset(counts[1], 0, sizeof **counts << bits);
    uint64_t *entry = entries;
    for (uint32_t page = 0; page < page_count; page++) {
        for (uint32_t slot = pages[page] * FLECK_PAGE_RECORDS,
                      end = slot + sorter->page_fills[pages[page]];
             slot < end; slot++) {
            float step = (farthest - ranks[slot].depth) * scale;
            uint32_t key = (uint32_t)(int32_t)FLECK_MIN(step, last);
            // The records are on their way while their order is worked out.
            FLECK_PREFETCH_FAR(sorter->records + slot);
            counts[0][key & mask]++;
            counts[1][key >> bits]++;
            *entry++ = (uint64_t)key << 32 | slot;
        }
    }
    radix_pass(entries, room, count, counts[0], 32, bits);
    radix_pass(room, entries, count, counts[1], 32 + bits, bits);
    for (size_t i = 1; i < count; i++) {
        if ((entries[i] ^ entries[i - 1]) >> 32)
            continue;
        size_t first = i - 1;
        while (i + 1 < count && !((entries[i + 1] ^ entries[first]) >> 32))
            i++;
        order_ties(ranks, entries + first, room, i + 1 - first);
    }
}

static FLECK_INLINE void copy_record(fleck_record *to, const fleck_record *from, bool streaming)
{
#ifdef FLECK_X86
    if (streaming) {
        _mm_stream_si128((__m128i *)to, _mm_loadu_si128((const __m128i *)from));
        _mm_stream_si128((__m128i *)to + 1, _mm_loadu_si128((const __m128i *)from + 1));
        return;
    }
#endif
    (void)streaming;
    *to = *from;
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
    const fleck_record *records = sorter->records;
    for (size_t i = 0; i < count; i++)
        copy_record(output.records + first + i, records + (uint32_t)entries[i], output.streaming);
#ifdef FLECK_X86
    _mm_sfence();
#endif
    for (size_t i = 0; i < count && (output.materials || output.extras); i++) {
        const uint32_t slot = (uint32_t)entries[i];
        if (output.materials)
            output.materials[first + i] = records[slot].material;
        if (output.extras && output.forms[records[slot].material].form != FLECK_FORM_CAMERA)
            output.extras[first + i] = sorter->extras[slot];
    }
}

size_t fleck_sorter_finish(fleck_sorter *sorter, const fleck_world *world,
                           const fleck_sorted *output)
{
    const int buckets = sorter->bucket_count;
    for (int worker = 0; worker < sorter->workers; worker++) {
        for (int bucket = 0; bucket < buckets; bucket++) {
            fleck_open_page open = sorter->open_pages[worker * FLECK_MOST_BUCKETS + bucket];
            if (open.end)
                sorter->page_fills[open.end / FLECK_PAGE_RECORDS - 1] -= open.end - open.next;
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

void fleck_output_take(fleck_output *output, const fleck_source *source, const fleck_made *made,
                       bool only_visible)
{
    if (output->sorter) {
        fleck_sorter_add(output->sorter, output->worker, source, made, only_visible);
        return;
    }
    // A strip is drawn from its tail, so that its head lies on top.
    const fleck_form form = source->render->material.form;
    const bool backward = source->reversed || form == FLECK_FORM_SEGMENT;
    for (int n = 0; n < made->count; n++) {
        int i = backward ? made->count - 1 - n : n;
        if (only_visible && !(made->visible[i >> 6] >> (i & 63) & 1))
            continue;
        if (form != FLECK_FORM_CAMERA)
            output->extras[output->count] = made->extras[i];
        output->records[output->count++] = made->records[i];
    }
}
