// Puts the entries of one of the sorter's buckets in their exact order.
#ifndef FLECK_RUNS_H
#define FLECK_RUNS_H

#include "sort.h"

// The bytes that an ordering of so many entries takes: a whole number of cache lines.
size_t fleck_ordering_bytes(size_t count);
fleck_ordering fleck_open_ordering(void *memory, size_t count);

// The keys are not kept.
void fleck_order_entries(const fleck_sorter *sorter, fleck_ordering *ordering, size_t count);
// Orders the runs that are listed, and notes the places of their records.
void fleck_place_runs(const fleck_sorter *sorter, fleck_ordering *ordering, uint32_t *places);

#endif
