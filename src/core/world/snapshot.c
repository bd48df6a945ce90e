// Snapshots: a header, and then the serialized world.
#include "detail.h"
#include "restore.h"
#include "validate.h"

#include <string.h>

typedef struct snapshot_prefix {
    char magic[8];
    uint32_t version, unused;
    uint64_t size;     // of the whole snapshot
    uint64_t checksum; // of what follows the prefix; 0 in one for memory
} snapshot_prefix;

// They differ in several bits, so that no small damage turns the checksum off.
static const char *const SNAPSHOT_MAGICS[] = {"FLECKSNP", "FLECKmem"};

size_t fleck_world_save(const fleck_world *world, fleck_snapshot_kind kind, void *bytes,
                        size_t capacity)
{
    snapshot_prefix prefix = {.version = FLECK_SNAPSHOT_VERSION};
    fleck_archive measure = {.mode = FLECK_SAVING, .version = prefix.version, .at = sizeof prefix};
    fleck_serialize_world(&measure, world);
    if (!bytes || measure.at > capacity)
        return measure.at;
    fleck_archive archive = {
        .mode = FLECK_SAVING, .version = prefix.version, .bytes = bytes, .at = sizeof prefix};
    fleck_serialize_world(&archive, world);
    memcpy(prefix.magic, SNAPSHOT_MAGICS[kind == FLECK_SNAPSHOT_MEMORY], sizeof prefix.magic);
    prefix.size = archive.at;
    if (kind != FLECK_SNAPSHOT_MEMORY)
        prefix.checksum =
            fleck_hash_bytes(0, archive.bytes + sizeof prefix, archive.at - sizeof prefix);
    memcpy(bytes, &prefix, sizeof prefix);
    return archive.at;
}

static bool refuse_snapshot(const fleck_restore *work, const char *cause)
{
    return fleck_fail(work->error, FLECK_ERROR_INVALID, NULL, NULL, "%s", cause);
}

static bool check_prefix(fleck_restore *work)
{
    snapshot_prefix prefix;
    FLECK_SERIALIZE(&work->archive, prefix);
    bool checked = !memcmp(prefix.magic, SNAPSHOT_MAGICS[0], sizeof prefix.magic);
    if (!checked && memcmp(prefix.magic, SNAPSHOT_MAGICS[1], sizeof prefix.magic) != 0)
        return refuse_snapshot(work, "this is not a snapshot, or it is damaged");
    if (prefix.version > FLECK_SNAPSHOT_VERSION)
        return fleck_fail(work->error, FLECK_ERROR_VERSION, NULL, NULL,
                          "the snapshot is of version %u, and needs a newer Fleck",
                          (unsigned)prefix.version);
    work->archive.version = prefix.version;
    if (prefix.size != work->archive.size)
        return refuse_snapshot(work,
                               "the snapshot is damaged: it is cut off, or has more than it says");
    uint64_t checksum = checked ? fleck_hash_bytes(0, work->archive.bytes + sizeof prefix,
                                                   work->archive.size - sizeof prefix)
                                : 0;
    return (prefix.version && !prefix.unused && prefix.checksum == checksum) ||
           refuse_snapshot(work, "the snapshot is damaged: its checksum is wrong");
}

static bool check_world_header(fleck_restore *work)
{
    fleck_world_header *header = &work->header;
    fleck_serialize_header(&work->archive, header);
    if (header->fixed_step != work->world->definition.fixed_step ||
        header->axes != saved_axes(&work->world->definition))
        return refuse_snapshot(work, "the snapshot is of a world with another `fixed_step`, "
                                     "`y_down`, `z_up` or `left_handed`");
    const uint64_t id_slots = (uint64_t)header->id_slot_count[0] + header->id_slot_count[1];
    bool valid = header->clock >= 0 && header->clock < 1e18 && header->lead >= 0 &&
                 header->lead <= header->fixed_step &&
                 id_slots <= (work->archive.size - work->archive.at) / 8 &&
                 header->instance_count <= id_slots && header->instance_count <= header->plays &&
                 !(header->moving_colliders & ~header->collider_slots);
    for (int axis = 0; axis < 3; axis++)
        valid &= number_is_valid(header->first_origin[axis]);
    for (int i = 0; i < FLECK_MAX_FORCES; i++)
        valid &= force_is_valid(&header->forces[i]);
    for (int i = 0; i < FLECK_MAX_COLLIDERS; i++)
        valid &= collider_is_valid(&header->colliders[i]) &&
                 collider_is_valid(&header->colliders_before[i]);
    work->id_slots_at = work->archive.at;
    work->instances_at = work->id_slots_at + (size_t)id_slots * 8;
    return (valid && !work->archive.overrun) || refuse_damage(work);
}

// The free lists must go once through each id slot that no instance has.
static bool check_free_lists(fleck_restore *work)
{
    const fleck_world_header *header = &work->header;
    uint32_t free_count = 0;
    for (int table = 0; table < 2; table++) {
        fleck_id_slot *slots = work->world->ids[table].slots;
        for (uint32_t next = header->first_free[table]; next; free_count++) {
            if (next > header->id_slot_count[table] || slots[next - 1].claimed)
                return false;
            const fleck_id_slot saved = saved_id_slot(work, table, next - 1);
            if (!saved.generation || id_table_of((fleck_instance){0, saved.generation}) != table)
                return false;
            slots[next - 1].claimed = true;
            next = saved.next_free;
        }
    }
    return free_count + header->instance_count ==
           header->id_slot_count[0] + header->id_slot_count[1];
}

static void commit_instance(fleck_restore *work, int index)
{
    fleck_world *world = work->world;
    fleck_order_entry *entry = &world->order[index];
    fleck_instance_state *instance = entry->pending;
    *entry = (fleck_order_entry){.expires = FLECK_NEVER, .serial = (uint64_t)index + 1};

    if (restore_method(work, index) == FLECK_RESTORE_LOAD) {
        fleck_load_instance(work, instance);
    } else {
        const fleck_instance id = work->entries[index].change.instance;
        work->archive.at = work->entries[index].end;
        if (!instance) {
            fleck_retire_id(world, id, entry->serial);
            set_listed(world, index, false);
            return;
        }
        instance->saved.id = id;
    }

    instance->order_index = index;
    entry->instance = instance;
    entry->weight = instance_particles(instance);
    entry->effect = instance->effect;
    world->ids[id_table_of(instance->saved.id)].slots[instance->saved.id.index].instance = instance;
    fleck_schedule_expiry(world, instance);
    world->visibility.in_use |= instance->saved.asleep || instance->saved.density < 1;
}

static void commit_snapshot(fleck_restore *work)
{
    fleck_world *world = work->world;
    const fleck_world_header *header = &work->header;
    for (uint32_t i = 0; i < header->instance_count; i++)
        if (world->order[i].pending && world->order[i].pending->order_index >= 0)
            world->order[world->order[i].pending->order_index].instance = NULL;
    for (int i = 0; i < world->order_count; i++)
        if (world->order[i].instance)
            fleck_destroy_instance(world, world->order[i].instance);

    for (int table = 0; table < 2; table++) {
        world->ids[table].count = (int)header->id_slot_count[table];
        world->ids[table].first_free = header->first_free[table];
        for (uint32_t i = 0; i < header->id_slot_count[table]; i++)
            world->ids[table].slots[i] = saved_id_slot(work, table, i);
    }
    for (int i = 0; i < FLECK_MAX(world->order_count, (int)header->instance_count); i++)
        set_listed(world, i, i < (int)header->instance_count);

    world->order_count = (int)header->instance_count;
    world->visibility.clock = header->clock;
    work->archive.at = work->instances_at;
    for (int i = 0; i < world->order_count; i++)
        commit_instance(work, i);

    world->thinned = header->thinned;
    world->refused = header->refused;
    world->environment.lead = header->lead;
    fleck_restore_origin(world, header->first_origin);
    world->plays = header->plays;
    world->definition.seed = header->seed;
    world->dropped = header->dropped;
    world->shed = header->shed;
    world->events.dropped = header->dropped_events;
    world->environment.force_slots = header->force_slots;
    world->environment.collider_slots = header->collider_slots;
    memcpy(world->environment.forces, header->forces, sizeof world->environment.forces);
    memcpy(world->environment.colliders, header->colliders, sizeof world->environment.colliders);
    world->environment.moving_colliders = header->moving_colliders;
    memcpy(world->environment.colliders_before, header->colliders_before,
           sizeof header->colliders_before);
    world->events.count = 0;
    world->removals = 1;
    world->has_stale = true;
}

// A replay needs the restored forces and colliders, and the game may use the world as it is told.
static void finish_changed_instances(const fleck_restore *work)
{
    const int count = (int)work->header.instance_count;
    for (int i = 0; i < count; i++)
        if (work->entries[i].method == FLECK_RESTORE_REPLAY)
            fleck_replay_entry(work, i);
    if (work->world->budgeted)
        fleck_enforce_budget(work->world);

    // Killing one instance must not free the effect that the game is told of next.
    for (int i = 0; i < count; i++)
        if (work->entries[i].reported && work->entries[i].change.effect)
            fleck_effect_retain(work->entries[i].change.effect);
    for (int i = 0; i < count; i++) {
        const fleck_snapshot_entry *entry = &work->entries[i];
        if (entry->reported && work->definition.report)
            work->definition.report(work->definition.user, &entry->change);
        if (entry->reported)
            fleck_effect_release(entry->change.effect);
    }
}

static void restore_gpu_emitters(fleck_world *world, fleck_instance_state *instance)
{
    bool replays = false;
    instance->on_gpu = false;
    for (int i = 0; i < instance->emitter_count; i++) {
        replays |= instance->emitters[i].was_on_gpu;
        instance->on_gpu |= instance->emitters[i].gpu != NULL;
    }
    if (replays)
        fleck_replay_gpu_emitters(world, instance);
}

static bool reserve_entries_and_ids(const fleck_restore *work)
{
    fleck_world *world = work->world;
    for (int table = 0; table < 2; table++) {
        const uint32_t slots = work->header.id_slot_count[table];
        if (slots > 1U << 25 || !fleck_reserve_ids(world, &world->ids[table], (int)slots))
            return fleck_fail_memory(work->error, NULL);
        for (uint32_t i = 0; i < slots; i++)
            world->ids[table].slots[i].claimed = false;
    }
    return fleck_reserve_order(world, (int)work->header.instance_count) ||
           fleck_fail_memory(work->error, NULL);
}

// Until all is known to be well, each saved instance's memory waits in an order entry's `pending`.
static bool prepare_instances(fleck_restore *work)
{
    fleck_order_entry *order = work->world->order;
    const int count = (int)work->header.instance_count;
    for (int i = 0; i < count; i++)
        order[i].pending = NULL;

    work->archive.at = work->instances_at;
    bool valid = true;
    for (int i = 0; i < count && valid; i++)
        valid = fleck_prepare_instance(work, i);
    if (valid &&
        ((work->archive.at == work->archive.size && check_free_lists(work)) || refuse_damage(work)))
        return true;

    for (int i = 0; i < count; i++)
        if (order[i].pending && order[i].pending->order_index < 0)
            fleck_destroy_instance(work->world, order[i].pending);
    return false;
}

bool fleck_world_restore_with(fleck_world *world, const void *bytes, size_t size,
                              const fleck_restore_definition *definition, fleck_error *error)
{
    fleck_restore work = {.world = world,
                          .definition = fleck_restore_defaults(),
                          .error = error,
                          .archive = {.mode = FLECK_LOADING,
                                      .bytes = (unsigned char *)bytes,
                                      .size = bytes ? size : 0}};
    fleck_adopt(&work.definition, sizeof work.definition, definition);

    const bool prepared = check_prefix(&work) && check_world_header(&work) &&
                          reserve_entries_and_ids(&work) && prepare_instances(&work);
    if (prepared)
        commit_snapshot(&work);
    for (int i = 0; prepared && i < world->order_count; i++)
        if (world->order[i].instance)
            restore_gpu_emitters(world, world->order[i].instance);
    if (prepared && work.entries)
        finish_changed_instances(&work);
    fleck_free_index(&work);
    return prepared;
}

bool fleck_world_restore(fleck_world *world, const void *bytes, size_t size,
                         fleck_effect *const *effects, int effect_count, fleck_error *error)
{
    const fleck_restore_definition definition = {
        .size = sizeof definition, .effects = effects, .effect_count = effect_count};
    return fleck_world_restore_with(world, bytes, size, &definition, error);
}
