// A snapshot that is being restored. All of it is checked, and all the memory that it needs is
// found, before anything changes.
#ifndef FLECK_RESTORE_H
#define FLECK_RESTORE_H

#include "serialize.h"

// What a snapshot holds of an instance before its parameters.
typedef struct fleck_instance_record {
    uint64_t fingerprint;
    size_t outline_at; // 0 in version 1
    fleck_saved_instance saved;
    bool dormant;
} fleck_instance_record;

typedef enum fleck_restore_method {
    FLECK_RESTORE_LOAD,
    FLECK_RESTORE_REPLAY, // under another effect
    FLECK_RESTORE_END,
} fleck_restore_method;

// Where an instance lies in a snapshot, and what that tells of its effect.
typedef struct fleck_snapshot_entry {
    size_t at, emitters_at, end;
    uint64_t fingerprint;
    fleck_outline outline;   // in version 1, as far as the instance shows it
    uint32_t signature_seed; // of the outline's signature

    bool matched;        // `match` has been looked for
    fleck_effect *match; // the likeliest later version of its effect, or NULL
    fleck_restore_method method;
    bool reported;
    fleck_changed_instance change;
} fleck_snapshot_entry;

typedef struct fleck_restore {
    fleck_world *world;
    fleck_restore_definition definition;
    fleck_error *error;
    fleck_archive archive;
    fleck_world_header header;
    size_t id_slots_at, instances_at;
    fleck_effect *last_effect;
    fleck_snapshot_entry *entries; // NULL until an effect is not found
} fleck_restore;

static inline bool refuse_damage(const fleck_restore *work)
{
    return fleck_fail(work->error, FLECK_ERROR_INVALID, NULL, NULL,
                      "the snapshot is damaged: it holds a state that no world can have");
}

static inline fleck_archive archive_at(const fleck_restore *work, size_t at)
{
    FLECK_ASSERT(at <= work->archive.size);
    fleck_archive archive = work->archive;
    archive.at = at;
    archive.overrun = false;
    return archive;
}

static inline fleck_id_slot saved_id_slot(const fleck_restore *work, int table, uint32_t index)
{
    const size_t before = (size_t)index + (table ? work->header.id_slot_count[0] : 0);
    fleck_archive archive = archive_at(work, work->id_slots_at + before * 8);
    fleck_id_slot slot = {0};
    fleck_serialize_id_slot(&archive, &slot);
    return slot;
}

static inline fleck_restore_method restore_method(const fleck_restore *work, int index)
{
    return work->entries ? work->entries[index].method : FLECK_RESTORE_LOAD;
}

// The key that an emitter had at its instance's start: fleck_mix2 of the seed and its salt. A
// period moves the offset, and a trigger the base.
static inline uint32_t first_key(const fleck_emitter_state *state, double period)
{
    return period > 0 ? state->key_base : state->key_offset;
}

// restore_instance.c

// These read a part and move past it. They are false if no world can have it.
bool fleck_read_instance_record(const fleck_restore *work, fleck_archive *archive,
                                fleck_instance_record *record);
bool fleck_read_emitter_record(fleck_archive *archive, fleck_emitter_state *record);
// Passes over the parameters and the mesh, whose vertices and indices it counts.
bool fleck_check_given_values(fleck_archive *archive, int parameter_floats, uint32_t counts[2]);

// Whether the emitters of an entry are laid out as those of an effect.
bool fleck_entry_fits(const fleck_restore *work, const fleck_snapshot_entry *entry,
                      const fleck_effect *effect);
// Checks the next instance, and leaves its memory in the `pending` of that order entry.
bool fleck_prepare_instance(fleck_restore *work, int index);
void fleck_load_instance(fleck_restore *work, fleck_instance_state *instance);
void fleck_load_game_mesh(fleck_archive *archive, fleck_instance_state *instance);

// snapshot_index.c

// Makes `entries`, with no help from any effect.
bool fleck_index_snapshot(fleck_restore *work);
void fleck_free_index(fleck_restore *work);
// Reads an emitter's record of an entry, and passes over its columns.
bool fleck_pass_emitter(const fleck_restore *work, fleck_archive *archive,
                        const fleck_snapshot_entry *entry, uint32_t emitter,
                        fleck_emitter_state *record);

// restore_changed.c

// Settles what becomes of an instance whose effect was not found. False if that refuses the
// snapshot.
bool fleck_resolve_entry(fleck_restore *work, int index, const fleck_instance_record *record);
// Replays a new instance, which is in the order, to the time of its entry.
void fleck_replay_entry(const fleck_restore *work, int index);

#endif
