// Sorts the records of a layer by depth, with exact ties. Records are dealt, as they are made, into
// buckets of depth that each fit the cache; each bucket is then radix-sorted on its own, on any
// thread, and its records are copied to their final places.
#ifndef FLECK_SORT_H
#define FLECK_SORT_H

#include "source.h"

#define FLECK_SORT_BINS 4096
#define FLECK_MOST_BUCKETS 1024
#define FLECK_OWN_ENTRIES 32768
#define FLECK_PAGE_RECORDS 128

// What puts a record in order.
typedef struct fleck_rank {
    float depth;
    uint32_t source; // its `order`
    uint32_t tie;
} fleck_rank;

// The page that one worker is filling for one bucket.
typedef struct fleck_open_page {
    uint32_t next, end; // record slots
} fleck_open_page;

typedef struct fleck_sorter {
    // Depths from `farthest` toward the eye fall in even bins, and runs of bins make the buckets.
    float farthest, bins_per_unit;
    uint16_t bucket_of_bin[FLECK_SORT_BINS];
    int bucket_count, workers;
    int pages_used;

    fleck_buffer memory;
    fleck_record *records;
    fleck_extra *extras;
    fleck_rank *ranks;
    uint64_t *entries[2];  // a sort key above a record's slot
    uint64_t *own_entries; // the same for each worker, for a bucket of up to FLECK_OWN_ENTRIES
    uint16_t *page_buckets;
    uint32_t *page_fills, *bucket_pages;
    fleck_open_page *open_pages;           // [worker][bucket]
    size_t starts[FLECK_MOST_BUCKETS + 1]; // of each bucket's records in the output
    uint32_t first_pages[FLECK_MOST_BUCKETS + 1];
} fleck_sorter;

// Room for so many records.
bool fleck_sorter_reserve(fleck_sorter *sorter, const fleck_allocator *allocator, size_t records,
                          int workers, bool extras);

// Begins a sort of up to `expected` records. `samples` are the depths of a few of them.
void fleck_sorter_open(fleck_sorter *sorter, size_t expected, const float *samples,
                       int sample_count);
void fleck_sorter_add(fleck_sorter *sorter, int worker, const fleck_source *source,
                      const fleck_made *made, bool only_visible);

// Where the sorted records go; `extras` and `materials` may be NULL.
typedef struct fleck_sorted {
    fleck_record *records;
    fleck_extra *extras;
    uint16_t *materials;
    const fleck_material *forms; // by a record's material
    bool streaming;
} fleck_sorted;

// Returns how many there were.
size_t fleck_sorter_finish(fleck_sorter *sorter, const fleck_world *world,
                           const fleck_sorted *output);

#endif
