// The order of this file's fields is the snapshot format: a change to it needs a new version.
#include "serialize.h"

#include <string.h>

void fleck_serialize_bytes(fleck_archive *archive, void *data, size_t size)
{
    if (archive->mode == FLECK_HASHING) {
        archive->hash = fleck_hash_bytes(archive->hash, data, size);
        return;
    }
    if (archive->mode == FLECK_LOADING && size > archive->size - archive->at) {
        archive->overrun = true;
        if (data)
            memset(data, 0, size);
        return;
    }
    if (archive->bytes && data && size)
        memcpy(archive->mode == FLECK_SAVING ? archive->bytes + archive->at : data,
               archive->mode == FLECK_SAVING ? data : archive->bytes + archive->at, size);
    archive->at += size;
}

static void serialize_flag(fleck_archive *archive, bool *flag)
{
    uint8_t byte = archive->mode != FLECK_LOADING && *flag;
    FLECK_SERIALIZE(archive, byte);
    if (archive->mode == FLECK_LOADING)
        *flag = byte != 0;
}

_Static_assert(sizeof(fleck_force_kind) == 4 && sizeof(fleck_collider_kind) == 4,
               "enums are stored as four bytes");

static void serialize_colliders(fleck_archive *archive, fleck_collider *colliders, uint64_t slots)
{
    for (; slots; slots &= slots - 1) {
        fleck_collider *collider = &colliders[fleck_lowest_bit(slots)];
        FLECK_SERIALIZE(archive, collider->kind);
        FLECK_SERIALIZE(archive, collider->position);
        FLECK_SERIALIZE(archive, collider->normal);
        FLECK_SERIALIZE(archive, collider->radius);
        FLECK_SERIALIZE(archive, collider->full_size);
        FLECK_SERIALIZE(archive, collider->rotation);
        FLECK_SERIALIZE(archive, collider->surface);
    }
}

void fleck_serialize_header(fleck_archive *archive, fleck_world_header *header)
{
    FLECK_SERIALIZE(archive, header->fixed_step);
    // These differ between runs that simulate the same, so they are no part of the hash.
    if (archive->mode != FLECK_HASHING) {
        FLECK_SERIALIZE(archive, header->lead);
        FLECK_SERIALIZE(archive, header->dropped);
        FLECK_SERIALIZE(archive, header->shed);
        FLECK_SERIALIZE(archive, header->dropped_events);
    }
    FLECK_SERIALIZE(archive, header->plays);
    FLECK_SERIALIZE(archive, header->seed);
    FLECK_SERIALIZE(archive, header->axes);
    FLECK_SERIALIZE(archive, header->id_slot_count[0]);
    FLECK_SERIALIZE(archive, header->first_free[0]);
    FLECK_SERIALIZE(archive, header->instance_count);
    FLECK_SERIALIZE(archive, header->force_slots);
    FLECK_SERIALIZE(archive, header->collider_slots);
    for (uint32_t slots = header->force_slots; slots; slots &= slots - 1) {
        fleck_force *force = &header->forces[fleck_lowest_bit(slots)];
        FLECK_SERIALIZE(archive, force->kind);
        FLECK_SERIALIZE(archive, force->position);
        FLECK_SERIALIZE(archive, force->direction);
        FLECK_SERIALIZE(archive, force->strength);
        FLECK_SERIALIZE(archive, force->radius);
    }
    serialize_colliders(archive, header->colliders, header->collider_slots);
    if (archive->version < 2)
        return;

    FLECK_SERIALIZE(archive, header->moving_colliders);
    serialize_colliders(archive, header->colliders_before, header->moving_colliders);
    FLECK_SERIALIZE(archive, header->id_slot_count[1]);
    FLECK_SERIALIZE(archive, header->first_free[1]);
    const double *origin = header->first_origin;
    if (archive->mode != FLECK_HASHING || origin[0] != 0 || origin[1] != 0 || origin[2] != 0)
        FLECK_SERIALIZE(archive, header->first_origin);
    if (archive->mode == FLECK_HASHING)
        return;
    FLECK_SERIALIZE(archive, header->clock);
    FLECK_SERIALIZE(archive, header->thinned);
    FLECK_SERIALIZE(archive, header->refused);
}

void fleck_serialize_id_slot(fleck_archive *archive, fleck_id_slot *slot)
{
    FLECK_SERIALIZE(archive, slot->generation);
    FLECK_SERIALIZE(archive, slot->next_free);
}

void fleck_serialize_instance(fleck_archive *archive, fleck_saved_instance *saved, bool *dormant)
{
    FLECK_SERIALIZE(archive, saved->id);
    FLECK_SERIALIZE(archive, saved->seed);
    FLECK_SERIALIZE(archive, saved->time);
    FLECK_SERIALIZE(archive, saved->epoch);
    FLECK_SERIALIZE(archive, saved->period);
    FLECK_SERIALIZE(archive, saved->next_period);
    FLECK_SERIALIZE(archive, saved->time_scale);
    FLECK_SERIALIZE(archive, saved->max_given_life);
    FLECK_SERIALIZE(archive, saved->tint);
    FLECK_SERIALIZE(archive, saved->layer);
    FLECK_SERIALIZE(archive, saved->transform);
    FLECK_SERIALIZE(archive, saved->target);
    serialize_flag(archive, &saved->paused);
    serialize_flag(archive, &saved->stopped);
    serialize_flag(archive, &saved->keep);
    serialize_flag(archive, &saved->ended);
    if (archive->version >= 2) {
        serialize_flag(archive, &saved->parameters_moved);
        serialize_flag(archive, &saved->essential);
        serialize_flag(archive, &saved->asleep);
        serialize_flag(archive, dormant);
        FLECK_SERIALIZE(archive, saved->priority);
        FLECK_SERIALIZE(archive, saved->owed);
    }
    // How it got here, and the game's own word, which may be a pointer.
    if (archive->mode == FLECK_HASHING)
        return;
    FLECK_SERIALIZE(archive, saved->user);
    FLECK_SERIALIZE(archive, saved->age);
    FLECK_SERIALIZE(archive, saved->last_step);
    FLECK_SERIALIZE(archive, saved->before);
    serialize_flag(archive, &saved->fresh);
    serialize_flag(archive, &saved->stale);
    serialize_flag(archive, &saved->moved);
    serialize_flag(archive, &saved->travels);
    if (archive->version < 2)
        return;

    serialize_flag(archive, &saved->textured);
    serialize_flag(archive, &saved->altered);
    FLECK_SERIALIZE(archive, saved->stop_time);
    FLECK_SERIALIZE(archive, saved->forgiven);
    FLECK_SERIALIZE(archive, saved->slept_at);
    FLECK_SERIALIZE(archive, saved->disturbed_at);
    FLECK_SERIALIZE(archive, saved->density);
}

void fleck_serialize_game_mesh(fleck_archive *archive, fleck_game_mesh *mesh)
{
    if (archive->version < 2 || (!mesh && archive->mode == FLECK_HASHING))
        return;
    uint32_t counts[2] = {mesh ? mesh->vertex_count : 0, mesh ? mesh->index_count : 0};
    FLECK_SERIALIZE(archive, counts);
    if (!mesh)
        return;

    FLECK_ASSERT(counts[0] == mesh->vertex_count && counts[1] == mesh->index_count);
    FLECK_SERIALIZE(archive, mesh->progress);
    fleck_serialize_bytes(archive, mesh->vertices,
                          (size_t)mesh->vertex_count * FLECK_POSE_FLOATS * sizeof(float));
    fleck_serialize_bytes(archive, mesh->indices, mesh->index_count * sizeof(uint32_t));
}

void fleck_serialize_emitter(fleck_archive *archive, fleck_emitter_state *state)
{
    FLECK_SERIALIZE(archive, state->live.columns);
    FLECK_SERIALIZE(archive, state->live.count);
    FLECK_SERIALIZE(archive, state->lingering.count);
    FLECK_SERIALIZE(archive, state->key_base);
    FLECK_SERIALIZE(archive, state->key_offset);
    FLECK_SERIALIZE(archive, state->origin);
    FLECK_SERIALIZE(archive, state->births);
    FLECK_SERIALIZE(archive, state->counters.by_time);
    FLECK_SERIALIZE(archive, state->counters.by_distance);
    FLECK_SERIALIZE(archive, state->counters.next_burst);
    FLECK_SERIALIZE(archive, state->counters.bursts);
    FLECK_SERIALIZE(archive, state->anchors);
    if (archive->version >= 2)
        FLECK_SERIALIZE(archive, state->ribbon);
    // What only drawing, memory and statistics go by.
    if (archive->mode == FLECK_HASHING)
        return;
    // An emitter on the GPU has none of its particles here, and says so by a capacity of -1.
    int capacity = state->gpu ? -1 : state->live.capacity;
    FLECK_SERIALIZE(archive, capacity);
    if (archive->mode == FLECK_LOADING) {
        state->was_on_gpu = capacity == -1;
        state->live.capacity = state->was_on_gpu ? 0 : capacity;
    }
    FLECK_SERIALIZE(archive, state->lingering.capacity);
    FLECK_SERIALIZE(archive, state->bounds);
    FLECK_SERIALIZE(archive, state->largest);
    FLECK_SERIALIZE(archive, state->fastest);
    FLECK_SERIALIZE(archive, state->texture);
    FLECK_SERIALIZE(archive, state->dropped);
    FLECK_SERIALIZE(archive, state->shed);
    if (archive->version < 2) {
        state->bend = FLECK_FAR;
        return;
    }
    FLECK_SERIALIZE(archive, state->thinned);
    FLECK_SERIALIZE(archive, state->bend);
}

void fleck_serialize_columns(fleck_archive *archive, const fleck_store *store)
{
    for (int column = 0; store->count && column < store->width; column++)
        fleck_serialize_bytes(archive, store->data ? store_at(store, column) : NULL,
                              (size_t)store->count * sizeof(float));
}

static void serialize_whole_instance(fleck_archive *archive, fleck_instance_state *instance)
{
    bool dormant = !instance->emitters;
    fleck_serialize_instance(archive, &instance->saved, &dormant);
    fleck_serialize_bytes(
        archive, instance->parameters,
        (size_t)saved_parameter_floats(instance->effect->parameter_count, &instance->saved) *
            sizeof(float));
    fleck_serialize_game_mesh(archive, instance->uniforms.mesh);
    for (int i = 0; i < instance->emitter_count; i++) {
        if (instance->emitters[i].gpu && archive->mode == FLECK_HASHING)
            continue;
        fleck_serialize_emitter(archive, &instance->emitters[i]);
        fleck_serialize_columns(archive, &instance->emitters[i].live);
        fleck_serialize_columns(archive, &instance->emitters[i].lingering);
    }
}

// The outlines that were written last. Saving may not allocate, so past so many effects some are
// written again.
typedef struct written_outlines {
    const fleck_effect *effects[64];
    uint64_t offsets[64];
    int count; // of all that were written
} written_outlines;

static void save_effect(fleck_archive *archive, fleck_effect *effect, written_outlines *written)
{
    const int room = FLECK_COUNT_OF(written->effects);
    FLECK_SERIALIZE(archive, effect->fingerprint);
    for (int i = 0; i < FLECK_MIN(written->count, room); i++) {
        if (written->effects[i] == effect) {
            FLECK_SERIALIZE(archive, written->offsets[i]);
            return;
        }
    }

    const int slot = written->count++ % room;
    written->effects[slot] = effect;
    written->offsets[slot] = archive->at + sizeof *written->offsets;
    FLECK_SERIALIZE(archive, written->offsets[slot]);
    fleck_write_outline(archive, effect);
}

void fleck_serialize_world(fleck_archive *archive, const fleck_world *world)
{
    fleck_world_header header = {
        .fixed_step = world->definition.fixed_step,
        .lead = world->environment.lead,
        .plays = world->plays,
        .dropped = world->dropped,
        .shed = world->shed,
        .dropped_events = world->events.dropped,
        .seed = world->definition.seed,
        .axes = saved_axes(&world->definition),
        .thinned = world->thinned,
        .refused = world->refused,
        .clock = world->visibility.clock,
        .id_slot_count = {(uint32_t)world->ids[0].count, (uint32_t)world->ids[1].count},
        .first_free = {world->ids[0].first_free, world->ids[1].first_free},
        .force_slots = world->environment.force_slots,
        .collider_slots = world->environment.collider_slots,
        .moving_colliders = world->environment.moving_colliders};
    memcpy(header.first_origin, world->environment.first_origin, sizeof header.first_origin);
    memcpy(header.forces, world->environment.forces, sizeof header.forces);
    memcpy(header.colliders, world->environment.colliders, sizeof header.colliders);
    memcpy(header.colliders_before, world->environment.colliders_before, sizeof header.colliders);
    for (int i = 0; i < world->order_count; i++)
        header.instance_count += world->order[i].instance != NULL;
    fleck_serialize_header(archive, &header);
    for (const fleck_id_table *table = world->ids; table < world->ids + 2; table++)
        for (int i = 0; i < table->count; i++)
            fleck_serialize_id_slot(archive, &table->slots[i]);

    written_outlines written = {.count = 0};
    for (int i = 0; i < world->order_count; i++) {
        fleck_instance_state *instance = world->order[i].instance;
        if (instance && archive->mode == FLECK_SAVING)
            save_effect(archive, instance->effect, &written);
        if (instance)
            serialize_whole_instance(archive, instance);
    }
}

uint64_t fleck_world_hash(const fleck_world *world)
{
    fleck_archive archive = {.mode = FLECK_HASHING, .version = FLECK_SNAPSHOT_VERSION};
    fleck_serialize_world(&archive, world);
    return archive.hash;
}

uint64_t fleck_world_essential_hash(const fleck_world *world)
{
    fleck_archive archive = {.mode = FLECK_HASHING, .version = FLECK_SNAPSHOT_VERSION};
    for (int i = next_listed(world, 0); i < world->order_count; i = next_listed(world, i + 1))
        if (world->order[i].instance->saved.essential)
            serialize_whole_instance(&archive, world->order[i].instance);
    return archive.hash;
}
