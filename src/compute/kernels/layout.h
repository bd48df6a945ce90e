// Where things lie in the GPU's buffers. Every buffer is an array of 32-bit words.
#ifndef FLECK_LAYOUT_H
#define FLECK_LAYOUT_H

#include "core/particles/store.h"

// The bindings of a dispatch.
enum {
    FLECK_STATUS_BUFFER, // the counters of all pools of a world
    FLECK_POOL_BUFFER,
    FLECK_TABLE_BUFFER, // what gathers read: curves, meshes and images
    FLECK_ROW_BUFFER,   // the tape's rows
    FLECK_WORK_BUFFER,  // a parent's pool, or the scratch of a draw
    FLECK_RECORD_BUFFER,
    FLECK_EXTRA_BUFFER,
    FLECK_VALUE_BUFFER,
    // A step draws nothing, and has these in their place.
    FLECK_DEPTH_BUFFER = FLECK_RECORD_BUFFER,
    FLECK_EVENT_BUFFER = FLECK_EXTRA_BUFFER,
};

// The counters of one pool. Only the GPU writes them, and the host sees them some frames later.
typedef struct fleck_pool_status {
    uint32_t count;   // of the slots in use: the living, and the dead that linger or are marked
    uint32_t alive;   // of those
    uint32_t settled; // the slots from here on were filled in the substep under way
    uint32_t ranked;  // alive at its start
    uint32_t births, key_shift;
    uint32_t dropped, shed, thinned;
    uint32_t batch_first, batch_count, batch_number; // the births that were last admitted
    uint32_t count_before;                           // the last removal
    // Workgroups of indirect dispatches.
    uint32_t batch_groups[3], newborn_groups[3], removal_groups[3];
    // These are sortable words, of which the highest is kept: the box's low corner is negated.
    uint32_t low[3], high[3], fastest, largest[3];
} fleck_pool_status;

#define FLECK_WORDS(type) ((uint32_t)(sizeof(type) / sizeof(uint32_t)))
#define FLECK_WORD_OF(type, member) ((uint32_t)(offsetof(type, member) / sizeof(uint32_t)))

// An emitter's particles: the columns of its store, and what only the GPU needs.
typedef struct fleck_pool_layout {
    uint32_t status; // its first word in the status buffer
    uint32_t slots, stride;
    // The dead stay in the pool while they are drawn, and a column after the store's flags them.
    bool lingers;
    // It keeps the order of birth, by copying the living from `state` to `spare` and swapping them.
    bool ordered;
    // It has `spawn` modules, and a column before that flag for each particle's rank.
    bool is_parent;
    uint32_t columns; // that are state
    // The first words of its parts.
    uint32_t state, spare, scratch;
    uint32_t children; // a column for each `spawn` module: how many the parent of each rank has now
    uint32_t parents;  // the slot of each rank that has any
    uint32_t marks;    // a bit for each slot that is to be freed
    uint32_t ended;    // a bit for each rank that has died, and then for each that never lived
    uint32_t marks_before, ended_before, sums;
    uint32_t flock; // keys, and room to sort them
    uint32_t words;
} fleck_pool_layout;

// One birth, or many at even or evenly changing intervals. The kth of them is born at
// left − (k − jitter × sample) × interval × 2 / (1 + √(1 + curvature × (k − jitter × sample))).
typedef struct fleck_birth_row {
    uint32_t start;  // the births of the rows before it
    uint32_t single; // the host has worked out `x`, `order` and `key`
    float left[2];   // two floats whose sum has more digits than one
    float interval[2], curvature, jitter;
    uint32_t salt, index; // the first one's number in its flow or its burst
    float x, order;       // for many: how many durations and sweeps have passed at `left`
    uint32_t slot, slots; // of an even spacing
    float thinnable;
    // From a parent or from the game.
    uint32_t key;
    float position[3], velocity[3], normal[3], color[4], size, lifetime;
} fleck_birth_row;

// The event buffer begins with the number of events, of which it may hold fewer.
typedef struct fleck_event_row {
    uint32_t substep, kind, instance[2], emitter, user[2], particle, surface;
    float position[3], velocity[3], normal[3];
} fleck_event_row;

// What a sort leaves out.
#define FLECK_NO_KEY 0xFFFFFFFFU

// A float as a word that rises with it, and back.
static inline uint32_t sortable_word(uint32_t word)
{
    return word >> 31 ? ~word : word | 0x80000000U;
}

static inline uint32_t unsortable_word(uint32_t word)
{
    return word >> 31 ? word & 0x7FFFFFFFU : ~word;
}

#endif
