// One walk over a world's state, which hashing, saving and restoring share.
#ifndef FLECK_WALK_H
#define FLECK_WALK_H

#include "state.h"

typedef enum fleck_walk_mode { FLECK_HASHING, FLECK_SAVING, FLECK_LOADING } fleck_walk_mode;

typedef struct fleck_walk {
    fleck_walk_mode mode;
    uint64_t hash;
    unsigned char *bytes; // NULL: saving only measures
    size_t at, size;
    bool overrun; // loading asked for more than there is, and got zeros
} fleck_walk;

// A world's own state, apart from its berths and players.
typedef struct fleck_world_facts {
    double fixed_step, lead;
    uint64_t plays, dropped, shed, dropped_events;
    uint32_t seed, y_down, berth_count, first_free, player_count;
    uint32_t force_slots;
    uint64_t collider_slots;
    fleck_force forces[FLECK_MAX_FORCES];
    fleck_collider colliders[FLECK_MAX_COLLIDERS];
} fleck_world_facts;

// Hashing and saving only read what they are given; with NULL `data`, loading passes over it.
void fleck_walk_bytes(fleck_walk *walk, void *data, size_t size);
#define FLECK_WALK(walk, value) fleck_walk_bytes(walk, &(value), sizeof(value))

void fleck_walk_facts(fleck_walk *walk, fleck_world_facts *facts);
void fleck_walk_berth(fleck_walk *walk, fleck_berth *berth);
void fleck_walk_player(fleck_walk *walk, fleck_player *player);
void fleck_walk_stream(fleck_walk *walk, fleck_stream *stream);
void fleck_walk_columns(fleck_walk *walk, const fleck_store *store);

// All of the above in order: the facts, each berth, and for each player its effect's fingerprint,
// itself, its parameters, and each stream followed by its columns and its ghosts'.
void fleck_walk_world(fleck_walk *walk, const fleck_world *world);

#endif
