// Snapshots: a header, and then the serialized world. Restoring checks all of it and finds all
// the memory that it needs before it changes anything.
#include "detail.h"
#include "serialize.h"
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

typedef struct restoring {
    fleck_world *world;
    fleck_effect *const *effects;
    int effect_count;
    fleck_error *error;
    fleck_archive archive;
    fleck_world_header header;
    size_t id_slots_at, instances_at;
    fleck_effect *last_effect;
} restoring;

static bool refuse_snapshot(const restoring *work, const char *cause)
{
    return fleck_fail(work->error, FLECK_ERROR_INVALID, NULL, NULL, "%s", cause);
}

static bool refuse_damage(const restoring *work)
{
    return refuse_snapshot(work,
                           "the snapshot is damaged: it holds a state that no world can have");
}

static bool check_prefix(restoring *work)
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

static bool check_world_header(restoring *work)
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

static fleck_id_slot saved_id_slot(const restoring *work, int table, uint32_t index)
{
    fleck_archive archive = work->archive;
    fleck_id_slot slot = {0};
    archive.at =
        work->id_slots_at + ((size_t)index + (table ? work->header.id_slot_count[0] : 0)) * 8;
    fleck_serialize_id_slot(&archive, &slot);
    return slot;
}

static fleck_effect *find_saved_effect(restoring *work, uint64_t fingerprint, fleck_instance id)
{
    const fleck_world *world = work->world;
    // Of two effects that read the same, an instance keeps the one that it has.
    const fleck_instance_state *same = fleck_find_instance(world, id);
    if (same && same->effect->fingerprint == fingerprint)
        return same->effect;
    for (int i = 0; i < work->effect_count; i++)
        if (work->effects[i] && work->effects[i]->fingerprint == fingerprint)
            return work->effects[i];
    for (int i = 0; i < world->order_count &&
                    !(work->last_effect && work->last_effect->fingerprint == fingerprint);
         i++)
        if (world->order[i].instance)
            work->last_effect = world->order[i].instance->effect;
    return work->last_effect && work->last_effect->fingerprint == fingerprint ? work->last_effect
                                                                              : NULL;
}

static bool instance_is_valid(const restoring *work, const fleck_saved_instance *saved,
                              bool dormant)
{
    const bool clock = fabs(saved->time) < 1e18 && saved->time - saved->epoch >= 0 &&
                       saved->time - saved->epoch <= 2 * FLECK_EPOCH_SECONDS &&
                       period_is_valid(saved->period) && fabs(saved->next_period) < 1e18 &&
                       saved->time_scale >= 0 && number_is_valid(saved->time_scale) &&
                       saved->age <= FLECK_MAX_STEP && duration_is_valid(saved->last_step) &&
                       fabs(saved->stop_time) < 1e18;
    const bool sleep = duration_is_valid(saved->owed) && fabs(saved->forgiven) < 1e18 &&
                       saved->slept_at >= 0 && saved->slept_at <= work->header.clock &&
                       saved->disturbed_at <= work->header.clock && saved->density > 0 &&
                       saved->density <= 1 && !(saved->asleep && saved->essential) &&
                       (!dormant || (saved->asleep && !saved->textured));
    return clock && sleep && saved->max_given_life >= 0 && color_is_valid(saved->tint) &&
           saved->layer >= -FLECK_MAX_LAYER && saved->layer <= FLECK_MAX_LAYER &&
           saved->priority >= -FLECK_MAX_PRIORITY && saved->priority <= FLECK_MAX_PRIORITY &&
           transform_is_valid(&saved->transform) && transform_is_valid(&saved->target) &&
           transform_is_valid(&saved->before);
}

// Reads an instance's own record. What an older version lacks is as if it had always been seen.
static void read_instance_record(restoring *work, fleck_instance_state *instance, bool *dormant)
{
    instance->saved = (fleck_saved_instance){
        .density = 1, .disturbed_at = -FLECK_NEVER, .textured = true, .altered = true};
    *dormant = false;
    fleck_serialize_instance(&work->archive, instance, dormant);
    if (work->archive.version < 2)
        instance->saved.stop_time = instance->saved.time;
}

// The columns of a store that a saved one is loaded into. The game may have given it sizes or
// colours of its own.
static uint64_t loaded_columns(const restoring *work, const fleck_emitter *emitter, double period,
                               uint64_t saved)
{
    const uint64_t size = FLECK_COLUMNS(FLECK_SIZE, emitter->start.size.same ? 1 : 3),
                   color = FLECK_COLUMNS(FLECK_COLOR, 4);
    return fleck_emitter_columns(work->world, emitter, period) |
           ((saved & size) == size ? size : 0) | ((saved & color) == color ? color : 0);
}

static bool emitter_state_is_valid(const restoring *work, const fleck_emitter_state *state,
                                   const fleck_emitter *emitter, double period)
{
    const fleck_store *live = &state->live, *lingering = &state->lingering;
    const fleck_counters *counters = &state->counters;
    // Version 1 has no headings, and keeps the previous values of ballistic particles too.
    uint64_t migrated = 0;
    if (work->archive.version < 2)
        migrated = FLECK_COLUMNS(FLECK_HEADING, 3) |
                   (emitter->plan.ballistic ? FLECK_PREVIOUS_COLUMNS : 0);
    const int most = emitter->enabled ? FLECK_MAX_PARTICLES : 0;

    return !((live->columns ^ loaded_columns(work, emitter, period, live->columns)) & ~migrated) &&
           live->count >= 0 && live->count <= live->capacity && live->capacity <= most &&
           (!emitter->capacity || live->capacity == FLECK_MIN(emitter->capacity, most)) &&
           lingering->count >= 0 && lingering->count <= lingering->capacity &&
           lingering->capacity <= most && fabs(state->origin) < 1e18 &&
           fabs(counters->by_time.carry) <= 1 && fabs(counters->by_distance.carry) <= 1 &&
           (counters->next_burst == FLECK_NEVER ||
            (counters->next_burst >= 0 && counters->next_burst < 1e18));
}

// Reads an emitter's record, and passes over its columns.
static bool read_emitter_record(restoring *work, fleck_emitter_state *record,
                                const fleck_emitter *emitter, double period)
{
    *record = (fleck_emitter_state){0};
    fleck_serialize_emitter(&work->archive, record);
    if (!emitter_state_is_valid(work, record, emitter, period))
        return false;
    record->lingering.columns = record->live.columns;
    record->lingering.width = record->live.width =
        bit_count(record->live.columns) + emitter->plan.extra_columns;
    fleck_serialize_columns(&work->archive, &record->live);
    fleck_serialize_columns(&work->archive, &record->lingering);
    record->lingering.columns = record->live.columns =
        loaded_columns(work, emitter, period, record->live.columns);
    return !work->archive.overrun;
}

static bool store_can_hold(const fleck_store *store, const fleck_store *record)
{
    return store->columns == record->columns && store->capacity >= record->count;
}

static bool shape_store(fleck_world *world, const fleck_emitter *emitter, fleck_store *store,
                        const fleck_store *record)
{
    // The capacity that it had is the likeliest to be in the free lists; an absurd one is not asked
    // for. A fixed pool has its own already.
    const int likely =
        record->capacity <= 8 * (int64_t)record->count + 65536 ? record->capacity : record->count;
    return store_can_hold(store, record) ||
           fleck_store_reshape(world, emitter, store, record->columns,
                               FLECK_MAX(likely, store->capacity));
}

// Finds the instance that a saved one will be loaded into: the living one of that id if its stores
// will do, or else a new one.
static bool find_pending_instance(restoring *work, fleck_instance_state **pending)
{
    fleck_world *world = work->world;
    fleck_instance_state record = {0};
    uint64_t fingerprint;
    FLECK_SERIALIZE(&work->archive, fingerprint);
    bool dormant;
    read_instance_record(work, &record, &dormant);
    const fleck_instance id = record.saved.id;
    const int table = id_table_of(id);
    if (work->archive.overrun || !instance_is_valid(work, &record.saved, dormant) ||
        id.index >= work->header.id_slot_count[table] || !id.generation ||
        saved_id_slot(work, table, id.index).generation != id.generation ||
        world->ids[table].slots[id.index].claimed)
        return refuse_damage(work);

    fleck_effect *effect = find_saved_effect(work, fingerprint, record.saved.id);
    if (!effect)
        return refuse_snapshot(
            work, "the snapshot is of another effect, or of this one before it was changed");
    if (record.saved.asleep && effect->plan.raises_events)
        return refuse_damage(work);
    if (record.saved.parameters_moved && !(effect->plan.needs & FLECK_NEEDS_PARAMETERS_BEFORE))
        return refuse_damage(work);
    for (int i = 0; i < saved_parameter_floats(effect, &record.saved); i++) {
        float parameter;
        FLECK_SERIALIZE(&work->archive, parameter);
        if (!number_is_valid(parameter))
            return refuse_damage(work);
    }
    const size_t emitters_at = work->archive.at;
    fleck_instance_state *instance = fleck_find_instance(world, record.saved.id);
    if (instance && (instance->effect != effect || dormant != !instance->emitters))
        instance = NULL;
    const int emitters = dormant ? 0 : effect->emitters.count;
    fleck_emitter_state state;
    for (int i = 0; i < emitters; i++) {
        if (!read_emitter_record(work, &state, effect_emitter(effect, i), record.saved.period))
            return refuse_damage(work);
        if (instance && (!store_can_hold(&instance->emitters[i].live, &state.live) ||
                         !store_can_hold(&instance->emitters[i].lingering, &state.lingering)))
            instance = NULL;
    }
    world->ids[table].slots[id.index].claimed = true;
    *pending =
        instance ? instance : fleck_create_instance(world, effect, record.saved.period, dormant);
    if (instance || !*pending)
        return instance || fleck_fail_memory(work->error, NULL);
    work->archive.at = emitters_at;
    for (int i = 0; i < emitters; i++) {
        const fleck_emitter *emitter = effect_emitter(effect, i);
        read_emitter_record(work, &state, emitter, record.saved.period);
        if (!shape_store(world, emitter, &(*pending)->emitters[i].live, &state.live) ||
            !shape_store(world, emitter, &(*pending)->emitters[i].lingering, &state.lingering))
            return fleck_fail_memory(work->error, NULL);
    }
    return true;
}

// The free lists must go once through each id slot that no instance has.
static bool check_free_lists(restoring *work)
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

// `saved` is the kinds of column that the snapshot has.
static void load_columns(restoring *work, const fleck_emitter *emitter, const fleck_store *store,
                         uint64_t saved)
{
    const size_t bytes = (size_t)store->count * sizeof(float);
    if (!bytes)
        return;
    for (uint64_t kinds = saved; kinds; kinds &= kinds - 1)
        fleck_serialize_bytes(&work->archive, store_column(store, fleck_lowest_bit(kinds)), bytes);
    for (int i = 0; i < emitter->plan.extra_columns; i++)
        fleck_serialize_bytes(&work->archive, store_extra(store, emitter, i), bytes);

    for (int axis = 0; axis < 3; axis++)
        if (store_has(store, FLECK_HEADING + axis) && !(saved >> (FLECK_HEADING + axis) & 1))
            memcpy(store_column(store, FLECK_HEADING + axis),
                   store_at(store, FLECK_VELOCITY + axis), bytes);
}

static void load_emitter(restoring *work, fleck_emitter_state *state)
{
    const fleck_store live = state->live, lingering = state->lingering;
    state->ribbon = 0;
    state->thinned = 0;
    fleck_serialize_emitter(&work->archive, state);
    const uint64_t saved = state->live.columns;
    state->live.columns = live.columns;
    state->live.capacity = live.capacity;
    state->lingering.capacity = lingering.capacity;

    load_columns(work, state->emitter, &state->live, saved);
    load_columns(work, state->emitter, &state->lingering, saved);
}

static void load_instance(restoring *work, fleck_instance_state *instance)
{
    fleck_world *world = work->world;
    fleck_clear_instance(world, instance);
    if (instance->triggers)
        instance->triggers->count = 0;

    work->archive.at += sizeof instance->effect->fingerprint;
    bool dormant;
    read_instance_record(work, instance, &dormant);
    instance->saved.essential |= instance->effect->plan.raises_events;
    instance->uniforms.detail = instance->saved.density;
    instance->tick.interval = 0;
    instance->sphere_is_stale = true;
    fleck_update_rank(world, instance);
    fleck_serialize_bytes(&work->archive, instance->parameters,
                          (size_t)saved_parameter_floats(instance->effect, &instance->saved) *
                              sizeof(float));
    for (int i = 0; i < instance->emitter_count; i++) {
        load_emitter(work, &instance->emitters[i]);
        world_count_particles(world, &instance->uniforms, instance->emitters[i].live.count);
    }

    instance->tick.goal = instance->saved.transform;
    instance->tick.end = instance->saved.time;
    instance->tick.start = instance->saved.time - instance->saved.last_step;
    fleck_update_uniforms(instance);
}

static void commit_snapshot(restoring *work)
{
    fleck_world *world = work->world;
    const fleck_world_header *header = &work->header;
    for (uint32_t i = 0; i < header->instance_count; i++)
        if (world->order[i].pending->order_index >= 0)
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
    for (int i = 0; i < world->order_count; i++) {
        fleck_instance_state *instance = world->order[i].pending;
        load_instance(work, instance);
        instance->order_index = i;
        world->order[i] = (fleck_order_entry){.instance = instance,
                                              .weight = instance_particles(instance),
                                              .effect = instance->effect,
                                              .serial = (uint64_t)i + 1};
        world->ids[id_table_of(instance->saved.id)].slots[instance->saved.id.index].instance =
            instance;
        fleck_schedule_expiry(world, instance);
        world->visibility.in_use |= instance->saved.asleep || instance->saved.density < 1;
    }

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

bool fleck_world_restore(fleck_world *world, const void *bytes, size_t size,
                         fleck_effect *const *effects, int effect_count, fleck_error *error)
{
    restoring work = {.world = world,
                      .effects = effects,
                      .effect_count = effect_count,
                      .error = error,
                      .archive = {.mode = FLECK_LOADING,
                                  .bytes = (unsigned char *)bytes,
                                  .size = bytes ? size : 0}};
    if (!check_prefix(&work) || !check_world_header(&work))
        return false;
    const int count = (int)work.header.instance_count;
    for (int table = 0; table < 2; table++) {
        const uint32_t slots = work.header.id_slot_count[table];
        if (slots > 1U << 25 || !fleck_reserve_ids(world, &world->ids[table], (int)slots))
            return fleck_fail_memory(error, NULL);
        for (uint32_t i = 0; i < slots; i++)
            world->ids[table].slots[i].claimed = false;
    }
    if (!fleck_reserve_order(world, count))
        return fleck_fail_memory(error, NULL);

    // Until all is known to be well, each saved instance's memory waits in an order entry's
    // `pending`.
    for (int i = 0; i < count; i++)
        world->order[i].pending = NULL;
    work.archive.at = work.instances_at;
    bool valid = true;
    for (int i = 0; i < count && valid; i++)
        valid = find_pending_instance(&work, &world->order[i].pending);
    if (valid && ((work.archive.at == work.archive.size && check_free_lists(&work)) ||
                  refuse_damage(&work))) {
        commit_snapshot(&work);
        return true;
    }
    for (int i = 0; i < count; i++)
        if (world->order[i].pending && world->order[i].pending->order_index < 0)
            fleck_destroy_instance(world, world->order[i].pending);
    return false;
}
