// Sorts the records of a layer by depth, with exact ties. Records are written once, in the order of
// their sources, while an entry for each is put in a bucket of depth that fits the cache. Each
// bucket is then radix-sorted on its own, on any thread, and fetches its records to their places.
#ifndef FLECK_SORT_H
#define FLECK_SORT_H

#include "core/base/scheduler.h"
#include "core/particles/draw_source.h"

#define FLECK_MAX_BUCKETS 1024

typedef struct fleck_sorter {
    // Depths fall in the even bins of `bins`, and runs of bins make the buckets.
    fleck_bins bins;
    uint16_t bucket_of_bin[FLECK_SORT_BINS];
    int bucket_count, workers;
    int pages_used;
    int appended; // with one bucket there are no pages, and its entries follow each other
    uint32_t *source_starts; // the first record of each source, rising; the caller fills these
    int source_count;

    fleck_buffer memory;
    fleck_record *records;
    fleck_extra *extras;
    fleck_values *values;
    uint32_t *ties;        // by record
    uint64_t *paged;       // entries, a depth's key above a record's index, in pages of one bucket
    uint64_t *entries[2];  // room to sort each bucket in
    uint64_t *own_entries; // the same for each worker, for any bucket that is not too large
    uint16_t *page_buckets;
    uint32_t *page_fills, *bucket_pages;
    uint32_t *next_paged; // [worker][bucket]; at the start of a page, a new one is needed
    size_t starts[FLECK_MAX_BUCKETS + 1]; // of each bucket's records in the output
    uint32_t first_pages[FLECK_MAX_BUCKETS + 1];
} fleck_sorter;

bool fleck_sorter_reserve(fleck_sorter *sorter, const fleck_allocator *allocator, size_t records,
                          size_t sources, int workers, bool extras, bool values);

// Begins a sort of up to `expected` records. If it has several buckets, they must then be cut.
void fleck_sorter_open(fleck_sorter *sorter, size_t expected);
// `samples` are the depths of a few of the records.
void fleck_sorter_cut_buckets(fleck_sorter *sorter, const float *samples, int sample_count);

// Takes the records that were just written at the output's `count`.
void fleck_sorter_add(const fleck_output *output, const fleck_sort_keys *keys);

// What sorting and batching need to know of a material.
typedef struct fleck_material_kind {
    _Alignas(8) uint16_t batch; // the first of the materials that can share a batch with it
    bool extras, values, layered;
} fleck_material_kind;

static inline void batch_admit(fleck_batch *batch, fleck_material_kind kind)
{
    batch->extras |= kind.extras;
    batch->values |= kind.values;
    batch->layered |= kind.layered;
}

// Where the sorted records go; `extras`, `values` and `materials` may be NULL.
typedef struct fleck_sorted {
    fleck_record *records;
    fleck_extra *extras;
    fleck_values *values;
    uint16_t *materials;
    const fleck_material_kind *kinds;
    bool streaming;
} fleck_sorted;

// Returns how many there were.
size_t fleck_sorter_finish(fleck_sorter *sorter, const fleck_scheduler *scheduler,
                           const fleck_sorted *output);

#endif
