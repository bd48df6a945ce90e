// The state of a world: its instances, their order and ids, and its memory.
#ifndef FLECK_CORE_WORLD_H
#define FLECK_CORE_WORLD_H

#include "gpu.h"

#include "core/base/scheduler.h"
#include "core/kernels/kernels.h"
#include "fleck/detail.h"

// An entry in the play order.
typedef struct fleck_order_entry {
    fleck_instance_state *instance; // NULL once it is gone
    int weight;                     // its particles after its last step
    int progress;                   // through the tick under way
    const fleck_effect *effect;     // the instance's, to find those of one effect quickly
    double expires;                // if it is asleep: when it will have ended, on the world's clock
    uint64_t serial;               // rises through the order
    fleck_instance_state *pending; // while a snapshot is being checked: the one that will be here
} fleck_order_entry;

// What an id's index names.
typedef struct fleck_id_slot {
    fleck_instance_state *instance;
    uint32_t generation;
    uint32_t next_free;   // an index plus one
    uint64_t last_serial; // of the instance of the generation before
    bool claimed;         // while a snapshot is being checked
} fleck_id_slot;

// Essential instances have a table of their own, so that their ids do not depend on when others
// end. Their generations have this bit set.
#define FLECK_ESSENTIAL_GENERATION 0x80000000U

typedef struct fleck_id_table {
    fleck_id_slot *slots;
    int count, capacity;
    uint32_t first_free; // an index plus one
} fleck_id_table;

// What the game has said of detail, and what follows from it for each entry of the order.
typedef struct fleck_visibility {
    fleck_frustum viewers[FLECK_MAX_VIEWERS];
    unsigned viewer_slots;
    bool in_use; // there are viewers, or instances have not yet recovered from the last one
    float quality, fitted_quality;
    double clock; // the seconds that the world has simulated
    double next_expiry;

    // These share the order's memory, and have room for as many entries: a multiple of 64.
    float *spheres[4]; // x, y, z and radius of all that each instance can show
    uint64_t *listed;  // a bit for each that a step must look at: all but the sleepers at rest
    uint64_t *seen;
    fleck_order_entry *stepping; // copies of the entries that are awake
} fleck_visibility;

// Two for each priority, and then that of essential instances.
#define FLECK_RANKS (2 * (2 * FLECK_MAX_PRIORITY + 1) + 1)
#define FLECK_MAX_WARM_STATES 64

typedef struct fleck_free_block {
    struct fleck_free_block *next;
    size_t bytes;
} fleck_free_block;

typedef struct fleck_slab {
    struct fleck_slab *next;
    size_t bytes, used;
} fleck_slab;

struct fleck_world {
    fleck_world_definition definition;
    const fleck_kernels *kernels;
    fleck_gpu *gpu; // or NULL
    fleck_scheduler scheduler;
    struct fleck_job *jobs; // NULL with one thread

    fleck_order_entry *order;
    int order_count, order_capacity;
    fleck_id_table ids[2]; // of other instances, and of essential ones
    int removals;          // entries to take out of the order before the next step
    bool has_stale;
    uint64_t plays;
    double ticks_run; // fixed ones, which idle instances wait on

    bool budgeted;
    int budget;
    int ranked_particles[FLECK_RANKS]; // of the awake, while there is a budget

    fleck_event_queue events;
    bool muted, replaying;
    uint64_t dropped, shed, thinned; // by emitters that are gone
    uint64_t refused;

    fleck_environment environment;
    fleck_visibility visibility;
    struct fleck_warm_state *warm_states[FLECK_MAX_WARM_STATES]; // the last used first
    int warm_state_count;

    size_t bytes, free_bytes;
    fleck_free_block *free_lists[64];
    fleck_slab *slabs; // the newest first
};

// The world's memory, under its cap. What is recycled is kept for the next request of that size.
void *fleck_world_allocate(fleck_world *world, size_t bytes);
void fleck_world_recycle(fleck_world *world, void *memory, size_t bytes);
void fleck_world_free(fleck_world *world, void *memory, size_t bytes);
// Frees what was recycled.
void fleck_world_trim(fleck_world *world, bool slabs_too);

// Gives a laid-out store its memory. False if the world has none to give.
bool fleck_store_acquire(fleck_world *world, fleck_store *store);
void fleck_store_release(fleck_world *world, fleck_store *store);

// Moves the particles to a store of another capacity, or of more columns; those start at zero.
// `into` has its memory, and takes the place of `store`.
void fleck_store_move(fleck_world *world, const fleck_emitter *emitter, fleck_store *store,
                      const fleck_store *into);
// The same, finding the memory first.
bool fleck_store_reshape(fleck_world *world, const fleck_emitter *emitter, fleck_store *store,
                         uint64_t columns, int capacity);

// Room for so many order entries, or id slots.
bool fleck_reserve_order(fleck_world *world, int entries);
bool fleck_reserve_ids(fleck_world *world, fleck_id_table *table, int slots);
void fleck_free_order(fleck_world *world);
// Frees the id of an instance that is gone, whose order entry had this serial.
void fleck_retire_id(fleck_world *world, fleck_instance id, uint64_t serial);
// Ends an instance at once.
void fleck_kill_instance(fleck_world *world, fleck_instance_state *instance);
// Closes the gaps in the play order, and with `ended_too` removes the instances that have ended.
void fleck_compact_order(fleck_world *world, bool ended_too);

// Takes a snapshot's origin. Viewers are no part of a snapshot, and go on seeing the same place.
void fleck_restore_origin(fleck_world *world, const double first_origin[3]);

// NULL if the id is out of date. The instance may have ended in the last step.
fleck_instance_state *fleck_find_instance(const fleck_world *world, fleck_instance id);

// Spawns births within the capacity, the budget and the memory cap.
fleck_birth_sink fleck_world_birth_sink(fleck_world *world);

// Tasks may call this: their sum is the same in any order.
static inline void world_count_particles(fleck_world *world, const fleck_uniforms *uniforms,
                                         int change)
{
    if (world->budgeted && uniforms->rank >= 0)
        fleck_atomic_add(&world->ranked_particles[uniforms->rank], change);
}

static inline int id_table_of(fleck_instance id)
{
    return (id.generation & FLECK_ESSENTIAL_GENERATION) != 0;
}

static inline bool is_listed(const fleck_world *world, int entry)
{
    return world->visibility.listed[entry / 64] >> (entry % 64) & 1;
}

static inline void set_listed(fleck_world *world, int entry, bool listed)
{
    FLECK_ASSERT(entry >= 0 && entry < world->order_capacity);
    uint64_t *word = &world->visibility.listed[entry / 64];
    *word = (*word & ~((uint64_t)1 << (entry % 64))) | (uint64_t)listed << (entry % 64);
}

// The first listed entry from `entry` on, or the number of entries.
static inline int next_listed(const fleck_world *world, int entry)
{
    for (; entry < world->order_count; entry += 64 - entry % 64) {
        const uint64_t bits = world->visibility.listed[entry / 64] >> (entry % 64);
        if (bits)
            return FLECK_MIN(entry + fleck_lowest_bit(bits), world->order_count);
    }
    return world->order_count;
}

#endif
