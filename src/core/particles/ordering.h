// What the sorter hands to the kernels that order records and move them to their places.
#ifndef FLECK_ORDERING_H
#define FLECK_ORDERING_H

#include "core/base/platform.h"
#include "fleck/draw.h"

#include <float.h>
#include <string.h>

// A record's place in the order. Keys are finite, and rise toward the eye.
typedef struct fleck_entry {
    float key;
    uint32_t record; // its index, below the two flags
} fleck_entry;

#define FLECK_ENTRY_EXTRAS 0x80000000U
#define FLECK_ENTRY_VALUES 0x40000000U

_Static_assert(sizeof(fleck_entry) == 2 * sizeof(float), "keys are read as every other float");

static inline uint32_t entry_index(fleck_entry entry)
{
    return entry.record & (FLECK_ENTRY_VALUES - 1);
}

// Entries that are in the right place as a whole, and in no order among themselves.
typedef struct fleck_entry_run {
    uint32_t first, count;
} fleck_entry_run;

// Each array of an ordering has room for so many more on either side.
#define FLECK_ORDER_MARGIN 64

typedef struct fleck_ordering {
    fleck_entry *entries, *room;
    uint32_t *bins;        // one for each entry
    fleck_entry_run *runs; // that are still to be ordered; one for every two entries
    size_t run_count;
} fleck_ordering;

// What the kernel that ranks quads fills. Each array has a word for each record, and a margin.
typedef struct fleck_ranking {
    // Right but for the runs that it leaves in `ordering`, whose entries and `ties` it writes. What
    // does not show goes past the end.
    uint32_t *places;
    uint32_t *ties, *room;
    fleck_ordering *ordering;
} fleck_ranking;

// A row's place is its index times this, so that an addressing mode can scale it to bytes.
#define FLECK_PLACES_PER_ROW 4

static FLECK_INLINE void *row_at(void *stream, uint32_t place)
{
    _Static_assert(sizeof(fleck_record) == FLECK_PLACES_PER_ROW * sizeof(uint64_t),
                   "a place is a word");
    return (uint64_t *)stream + place;
}

// What sorting and batching need to know of a material.
typedef struct fleck_material_kind {
    _Alignas(8) uint16_t batch; // the first of the materials that can share a batch with it
    bool extras, values, layered;
} fleck_material_kind;

// A kind's first word: its `batch`, and above that its `extras`.
static inline uint32_t kind_tag(const fleck_material_kind *kind)
{
    _Static_assert(offsetof(fleck_material_kind, extras) == 2, "the tag's third byte");
    uint32_t tag;
    memcpy(&tag, kind, sizeof tag);
    return tag;
}

// The three streams of a list.
typedef struct fleck_streams {
    fleck_record *records;
    fleck_extra *extras;
    fleck_values *values;
} fleck_streams;

// Where the sorted records go. Only the first stream must be there.
typedef struct fleck_sorted {
    fleck_streams streams;
    // For each record, or NULL: the tag of its material's kind; and with that its material, if the
    // records themselves may not be read.
    uint16_t *materials;
    uint32_t *tags;
    const fleck_material_kind *kinds;
    bool streaming;
    bool many_extras; // so many records have one that it is quicker to write one for each
} fleck_sorted;

#endif
