// Puts the entries of one of the sorter's buckets in their exact order. An entry is a key above the
// index of a record.
#ifndef FLECK_RADIX_H
#define FLECK_RADIX_H

#include "sort.h"

// A load that follows a store whose place is still being looked up may have to wait for it. So
// the sort's loops take a batch of entries at a time, and make all their loads before their stores.
#define SORT_BATCH 4

// Makes a `call` for whole batches from `i` on, and then for batches of one.
// NOLINTBEGIN(bugprone-macro-parentheses): `i` and `batch` are names that it declares
#define IN_BATCHES(i, batch, first, end, call)                                \
    do {                                                                      \
        size_t i = (first);                                                   \
        for (const size_t batch = SORT_BATCH; i + batch <= (end); i += batch) \
            call;                                                             \
        for (const size_t batch = 1; i < (end); i++)                          \
            call;                                                             \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

// The least and the most of some entries.
void fleck_find_ends(const uint64_t *entries, size_t count, uint64_t ends[2]);

// `room` holds as many entries again, and `ends` are the least and the most of them. The keys are
// not kept.
void fleck_order_entries(const fleck_sorter *sorter, uint64_t *entries, uint64_t *room,
                         size_t count, const uint64_t ends[2]);

#endif
