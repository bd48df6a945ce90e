// The state of a world: its instances, their order and ids, and its memory.
#ifndef FLECK_CORE_WORLD_H
#define FLECK_CORE_WORLD_H

#include "instance.h"

#include "core/base/scheduler.h"
#include "core/kernels/kernels.h"

// An entry in the play order.
typedef struct fleck_order_entry {
    fleck_instance_state *instance; // NULL once it is gone
    int weight;                     // its particles after its last step
    int progress;                   // through the tick under way
    uint64_t serial;                // rises through the order
    fleck_instance_state *pending;  // while a snapshot is being checked: the one that will be here
} fleck_order_entry;

// What an id's index names.
typedef struct fleck_id_slot {
    fleck_instance_state *instance;
    uint32_t generation;
    uint32_t next_free;   // an index plus one
    uint64_t last_serial; // of the instance of the generation before
    bool claimed;         // while a snapshot is being checked
} fleck_id_slot;

typedef struct fleck_free_block {
    struct fleck_free_block *next;
    size_t bytes;
} fleck_free_block;

struct fleck_world {
    fleck_world_definition definition;
    const fleck_kernels *kernels;
    fleck_scheduler scheduler;
    struct fleck_job *jobs; // NULL with one thread

    fleck_order_entry *order;
    int order_count, order_capacity;
    fleck_id_slot *id_slots;
    int id_slot_count, id_slot_capacity;
    uint32_t first_free; // an index plus one
    int removals;        // entries to take out of the order before the next step
    bool has_stale;
    uint64_t plays;
    double ticks_run; // fixed ones, which idle instances wait on

    bool budgeted;
    int budget_left;

    fleck_event_queue events;
    bool muted, replaying;
    uint64_t dropped, shed; // by instances that are gone

    fleck_environment environment;

    size_t bytes, free_bytes;
    fleck_free_block *free_lists[64];
    fleck_free_block *slabs; // the newest first, each with the bytes that have been cut from it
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

// Room for so many order entries and id slots.
bool fleck_world_make_room(fleck_world *world, int entries, int id_slots);
// Closes the gaps in the play order, and with `ended_too` removes the instances that have ended.
void fleck_compact_order(fleck_world *world, bool ended_too);

// NULL if the id is out of date. The instance may have ended in the last step.
fleck_instance_state *fleck_find_instance(const fleck_world *world, fleck_instance id);

// Spawns births within the capacity, the budget and the memory cap.
fleck_birth_sink fleck_world_birth_sink(fleck_world *world);

// Tasks may call this: their sum is the same in any order.
static inline void world_count_particles(fleck_world *world, int change)
{
    if (world->budgeted)
        fleck_atomic_add(&world->budget_left, -change);
}

#endif
