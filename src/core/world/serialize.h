// Serializes a world's state: the same code hashes, saves and restores it.
#ifndef FLECK_SERIALIZE_H
#define FLECK_SERIALIZE_H

#include "outline.h"
#include "world.h"

#define FLECK_SNAPSHOT_VERSION 2

typedef enum fleck_archive_mode { FLECK_HASHING, FLECK_SAVING, FLECK_LOADING } fleck_archive_mode;

typedef struct fleck_archive {
    fleck_archive_mode mode;
    uint32_t version; // of the format
    uint64_t hash;
    unsigned char *bytes; // NULL: saving only measures
    size_t at, size;
    bool overrun; // loading asked for more than there is, and got zeros
} fleck_archive;

// A world's own state, apart from its id slots and instances.
typedef struct fleck_world_header {
    double fixed_step, lead;
    uint64_t plays, dropped, shed, dropped_events;
    uint64_t thinned, refused;
    double clock;
    double first_origin[3];
    uint32_t seed, axes, instance_count;
    uint32_t id_slot_count[2], first_free[2]; // of each table
    uint32_t force_slots;
    uint64_t collider_slots, moving_colliders;
    fleck_force forces[FLECK_MAX_FORCES];
    fleck_collider colliders[FLECK_MAX_COLLIDERS], colliders_before[FLECK_MAX_COLLIDERS];
} fleck_world_header;

static inline uint32_t saved_axes(const fleck_world_definition *definition)
{
    return (definition->y_down ? 1U : 0) | (definition->z_up ? 2U : 0) |
           (definition->left_handed ? 4U : 0);
}

// Hashing and saving only read what they are given; with NULL `data`, loading passes over it.
void fleck_serialize_bytes(fleck_archive *archive, void *data, size_t size);
#define FLECK_SERIALIZE(archive, value) fleck_serialize_bytes(archive, &(value), sizeof(value))

void fleck_serialize_header(fleck_archive *archive, fleck_world_header *header);
void fleck_serialize_id_slot(fleck_archive *archive, fleck_id_slot *slot);
// `dormant` says that no emitters follow its parameters.
void fleck_serialize_instance(fleck_archive *archive, fleck_saved_instance *saved, bool *dormant);
// The mesh may be NULL. To load one, it must have the counts that were saved.
void fleck_serialize_game_mesh(fleck_archive *archive, fleck_game_mesh *mesh);
void fleck_serialize_emitter(fleck_archive *archive, fleck_emitter_state *state);
void fleck_serialize_columns(fleck_archive *archive, const fleck_store *store);

// The floats of an instance's parameters, with those before if they have moved.
static inline int saved_parameter_floats(int parameter_count, const fleck_saved_instance *saved)
{
    return (saved->parameters_moved ? 8 : 4) * parameter_count;
}

// All of the above in order: the header, each id slot, and for each instance its effect's
// fingerprint, where that effect's outline is (and the outline, if that is here), itself, its
// parameters, its mesh, and each emitter followed by its columns and those of its lingering
// particles.
void fleck_serialize_world(fleck_archive *archive, const fleck_world *world);

#endif
