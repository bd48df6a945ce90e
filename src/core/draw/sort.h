// Sorts the records of a layer by depth, with exact ties. Records are written once, in the order of
// their sources, while their ranks are dealt into buckets of depth that each fit the cache. Each
// bucket is then radix-sorted on its own, on any thread, and fetches its records to their places.
#ifndef FLECK_SORT_H
#define FLECK_SORT_H

#include "source.h"

#ifdef FLECK_X86
#include <emmintrin.h>
#endif

#define FLECK_MOST_BUCKETS 1024
#define FLECK_PAGE_RANKS 256
#define FLECK_OWN_ENTRIES 32768

// What puts a record in order.
typedef struct fleck_rank {
    uint32_t key, tie;
    uint32_t record;
    uint32_t source; // its `order`
} fleck_rank;

typedef struct fleck_sorter {
    // Depths fall in the even bins of `bins`, and runs of bins make the buckets.
    fleck_bins bins;
    uint16_t bucket_of_bin[FLECK_SORT_BINS];
    uint16_t first_bins[FLECK_MOST_BUCKETS + 1];
    int bucket_count, workers;
    int pages_used;

    fleck_buffer memory;
    fleck_record *records;
    fleck_extra *extras;
    fleck_rank *ranks;     // in pages, each of one bucket
    uint64_t *entries[2];  // a sort key above a rank's index
    uint64_t *own_entries; // the same for each worker, for a bucket of up to FLECK_OWN_ENTRIES
    uint16_t *page_buckets;
    uint32_t *page_fills, *bucket_pages;
    uint32_t *next_ranks; // [worker][bucket]; at the start of a page, a new one is needed
    size_t starts[FLECK_MOST_BUCKETS + 1]; // of each bucket's records in the output
    uint32_t first_pages[FLECK_MOST_BUCKETS + 1];
} fleck_sorter;

// Room for so many records.
bool fleck_sorter_reserve(fleck_sorter *sorter, const fleck_allocator *allocator, size_t records,
                          int workers, bool extras);

// Begins a sort of up to `expected` records. `samples` are the depths of a few of them.
void fleck_sorter_open(fleck_sorter *sorter, size_t expected, const float *samples,
                       int sample_count);

// Stores that pass the cache by are seen by other threads only after this.
static inline void fleck_end_streaming(void)
{
#ifdef FLECK_X86
    _mm_sfence();
#endif
}

// Where the sorted records go; `extras` and `materials` may be NULL.
typedef struct fleck_sorted {
    fleck_record *records;
    fleck_extra *extras;
    uint16_t *materials;

    bool streaming;
} fleck_sorted;

// Returns how many there were.
size_t fleck_sorter_finish(fleck_sorter *sorter, const fleck_world *world,
                           const fleck_sorted *output);

#endif
