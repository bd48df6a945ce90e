// Sorts the records of a layer by depth, with exact ties. Records are written once, in the order of
// their sources, while an entry for each is put in a bucket of depth that fits the cache. Each
// bucket is then ordered on its own, on any thread, and fetches its records to their places.
#ifndef FLECK_SORT_H
#define FLECK_SORT_H

#include "core/base/scheduler.h"
#include "core/kernels/kernels.h"

#define FLECK_MAX_BUCKETS 1024

typedef struct fleck_sorter {
    // Depths fall in the even bins of `bins`, and runs of bins make the buckets.
    fleck_bins bins;
    uint16_t bucket_of_bin[FLECK_SORT_BINS];
    int bucket_count, workers;
    int pages_used;
    // With one bucket there are no pages, and its entries are appended to this.
    fleck_ordering whole;
    int appended;
    const fleck_kernels *kernels;
    uint32_t *source_starts; // the first record of each source, rising; the caller fills these
    int source_count;

    fleck_buffer memory;
    fleck_streams streams;
    uint32_t *ties;      // by record
    fleck_entry *paged;  // in pages of one bucket
    char *orderings;     // room for one of each bucket
    char *own_orderings; // and of each worker, for any bucket that is not too large
    uint16_t *page_buckets;
    uint32_t *page_fills, *bucket_pages;
    uint32_t *next_paged; // [worker][bucket]; at the start of a page, a new one is needed
    size_t starts[FLECK_MAX_BUCKETS + 1]; // of each bucket's records in the output
    uint32_t first_pages[FLECK_MAX_BUCKETS + 1];
} fleck_sorter;

bool fleck_sorter_reserve(fleck_sorter *sorter, const fleck_allocator *allocator, size_t records,
                          size_t sources, int workers, bool extras, bool values);

// Begins a sort of up to `expected` records. If it has several buckets, they must then be cut.
void fleck_sorter_open(fleck_sorter *sorter, const fleck_kernels *kernels, size_t expected);
// `samples` are the depths of a few of the records.
void fleck_sorter_cut_buckets(fleck_sorter *sorter, const float *samples, int sample_count);

// Takes the records that were just written at the output's `count`.
void fleck_sorter_add(const fleck_output *output, const fleck_sort_keys *keys);

static inline void batch_admit(fleck_batch *batch, fleck_material_kind kind)
{
    batch->extras |= kind.extras;
    batch->values |= kind.values;
    batch->layered |= kind.layered;
}

// The other way to sort, for one bucket of quads: finds the row that each of the pieces' `records`
// will go to, and returns how many of them show. The others get the row after the last.
size_t fleck_sorter_place(fleck_sorter *sorter, const fleck_piece *pieces, int piece_count,
                          size_t records, const fleck_frustum *frustum, const uint32_t **places);

// Returns how many there were.
size_t fleck_sorter_finish(fleck_sorter *sorter, const fleck_scheduler *scheduler,
                           const fleck_sorted *output);

static inline bool sorter_has_buckets(const fleck_sorter *sorter)
{
    return FLECK_SHORTCUTS && sorter->bucket_count > 1;
}

#endif
