// Checks one saved instance, finds its memory, and loads it.
#include "restore.h"

#include "detail.h"
#include "game_mesh.h"
#include "validate.h"

#include <string.h>

static fleck_effect *find_saved_effect(fleck_restore *work, uint64_t fingerprint, fleck_instance id)
{
    const fleck_world *world = work->world;
    // Of two effects that read the same, an instance keeps the one that it has.
    const fleck_instance_state *same = fleck_find_instance(world, id);
    if (same && same->effect->fingerprint == fingerprint)
        return same->effect;
    for (int i = 0; i < work->definition.effect_count; i++)
        if (work->definition.effects[i] && work->definition.effects[i]->fingerprint == fingerprint)
            return work->definition.effects[i];
    for (int i = 0; i < world->order_count &&
                    !(work->last_effect && work->last_effect->fingerprint == fingerprint);
         i++)
        if (world->order[i].instance)
            work->last_effect = world->order[i].instance->effect;
    return work->last_effect && work->last_effect->fingerprint == fingerprint ? work->last_effect
                                                                              : NULL;
}

static bool instance_is_valid(const fleck_restore *work, const fleck_saved_instance *saved,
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

// An outline stands where its effect first occurs. Later instances point back to it.
static bool pass_outline(fleck_archive *archive, size_t *outline_at)
{
    uint64_t at;
    FLECK_SERIALIZE(archive, at);
    *outline_at = (size_t)FLECK_MIN(at, archive->at);
    fleck_outline outline;
    return at < archive->at || (at == archive->at && fleck_read_outline(archive, &outline));
}

// What an older version lacks is as if it had always been seen.
static bool read_unchecked_record(fleck_archive *archive, fleck_instance_record *record)
{
    *record = (fleck_instance_record){
        .saved = {.density = 1, .disturbed_at = -FLECK_NEVER, .textured = true, .altered = true}};
    FLECK_SERIALIZE(archive, record->fingerprint);
    if (archive->version >= 2 && !pass_outline(archive, &record->outline_at))
        return false;

    fleck_serialize_instance(archive, &record->saved, &record->dormant);
    if (archive->version < 2)
        record->saved.stop_time = record->saved.time;
    return !archive->overrun;
}

bool fleck_read_instance_record(const fleck_restore *work, fleck_archive *archive,
                                fleck_instance_record *record)
{
    if (!read_unchecked_record(archive, record))
        return false;
    const fleck_instance id = record->saved.id;
    const int table = id_table_of(id);
    return id.index < work->header.id_slot_count[table] && id.generation &&
           saved_id_slot(work, table, id.index).generation == id.generation &&
           instance_is_valid(work, &record->saved, record->dormant);
}

static bool pass_numbers(fleck_archive *archive, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float number = 0;
        FLECK_SERIALIZE(archive, number);
        if (archive->overrun || !number_is_valid(number))
            return false;
    }
    return true;
}

bool fleck_check_given_values(fleck_archive *archive, int parameter_floats, uint32_t counts[2])
{
    counts[0] = counts[1] = 0;
    if (!pass_numbers(archive, (size_t)parameter_floats))
        return false;
    if (archive->version >= 2)
        fleck_serialize_bytes(archive, counts, 2 * sizeof *counts);
    if (!counts[0] && !counts[1])
        return !archive->overrun;

    float progress;
    FLECK_SERIALIZE(archive, progress);
    if (!mesh_counts_are_valid(counts[0], counts[1]) || !(progress >= 0 && progress <= 1) ||
        !pass_numbers(archive, (size_t)counts[0] * FLECK_POSE_FLOATS))
        return false;
    for (uint32_t i = 0; i < counts[1]; i++) {
        uint32_t index;
        FLECK_SERIALIZE(archive, index);
        if (archive->overrun || index >= counts[0])
            return false;
    }
    return true;
}

bool fleck_read_emitter_record(fleck_archive *archive, fleck_emitter_state *record)
{
    *record = (fleck_emitter_state){0};
    fleck_serialize_emitter(archive, record);

    const fleck_store *live = &record->live, *lingering = &record->lingering;
    const fleck_counters *counters = &record->counters;
    return !archive->overrun && !(live->columns >> FLECK_COLUMN_KINDS) && live->count >= 0 &&
           live->count <= live->capacity && live->capacity <= FLECK_MAX_PARTICLES &&
           lingering->count >= 0 && lingering->count <= lingering->capacity &&
           lingering->capacity <= FLECK_MAX_PARTICLES && fabs(record->origin) < 1e18 &&
           fabs(counters->by_time.carry) <= 1 && fabs(counters->by_distance.carry) <= 1 &&
           (counters->next_burst == FLECK_NEVER ||
            (counters->next_burst >= 0 && counters->next_burst < 1e18));
}

// The columns of a store that a saved one is loaded into. The game may have given it sizes or
// colours of its own.
static uint64_t loaded_columns(const fleck_restore *work, const fleck_emitter *emitter,
                               double period, uint64_t saved)
{
    const uint64_t size = FLECK_COLUMNS(FLECK_SIZE, emitter->start.size.same ? 1 : 3),
                   color = FLECK_COLUMNS(FLECK_COLOR, 4);
    return fleck_emitter_columns(work->world, emitter, period) |
           ((saved & size) == size ? size : 0) | ((saved & color) == color ? color : 0);
}

// Reads the record of a known emitter, and passes over its columns.
static bool read_known_emitter(const fleck_restore *work, fleck_archive *archive,
                               fleck_emitter_state *record, const fleck_emitter *emitter,
                               double period)
{
    fleck_store *live = &record->live, *lingering = &record->lingering;
    if (!fleck_read_emitter_record(archive, record))
        return false;

    // Version 1 has no headings, and keeps the previous values of ballistic particles too.
    uint64_t migrated = 0;
    if (archive->version < 2)
        migrated = FLECK_COLUMNS(FLECK_HEADING, 3) |
                   (emitter->plan.ballistic ? FLECK_PREVIOUS_COLUMNS : 0);
    const uint64_t columns = loaded_columns(work, emitter, period, live->columns);
    const int most = emitter->enabled ? FLECK_MAX_PARTICLES : 0;
    if ((live->columns ^ columns) & ~migrated || live->capacity > most ||
        lingering->capacity > most ||
        (emitter->capacity && !record->was_on_gpu &&
         live->capacity != FLECK_MIN(emitter->capacity, most)))
        return false;

    lingering->width = live->width = bit_count(live->columns) + emitter->plan.extra_columns;
    fleck_serialize_columns(archive, live);
    fleck_serialize_columns(archive, lingering);
    lingering->columns = live->columns = columns;
    return !archive->overrun;
}

bool fleck_entry_fits(const fleck_restore *work, const fleck_snapshot_entry *entry,
                      const fleck_effect *effect)
{
    fleck_archive archive = archive_at(work, entry->at);
    fleck_instance_record record;
    read_unchecked_record(&archive, &record);
    const fleck_saved_instance *saved = &record.saved;

    archive.at = entry->emitters_at;
    for (int i = 0; i < effect->emitters.count; i++) {
        const fleck_emitter *emitter = effect_emitter(effect, i);
        fleck_emitter_state state;
        if (!read_known_emitter(work, &archive, &state, emitter, saved->period) ||
            first_key(&state, saved->period) != fleck_mix2(saved->seed, emitter->salt))
            return false;
    }
    return archive.at == entry->end &&
           entry->outline.parameter_count == (uint32_t)effect->parameter_count;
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

// Whatever it has made is left in `pending`, also when memory runs out.
static bool create_pending(fleck_restore *work, fleck_effect *effect, double period, bool dormant,
                           const uint32_t mesh_counts[2], fleck_instance_state **pending)
{
    *pending = fleck_create_instance(work->world, effect, period, dormant);
    if (*pending && mesh_counts[0])
        (*pending)->uniforms.mesh =
            fleck_create_game_mesh(work->world, mesh_counts[0], mesh_counts[1]);
    const bool made = *pending && (!mesh_counts[0] || (*pending)->uniforms.mesh);
    if (!made)
        fleck_fail_memory(work->error, NULL);
    return made;
}

// It is loaded into the living instance of that id if its memory will do, or else into a new one.
static bool prepare_to_load(fleck_restore *work, const fleck_instance_record *record,
                            fleck_effect *effect, fleck_instance_state **pending)
{
    fleck_world *world = work->world;
    const fleck_saved_instance *saved = &record->saved;
    uint32_t mesh_counts[2];
    if ((saved->asleep && effect->plan.raises_events) ||
        (saved->parameters_moved && !(effect->plan.needs & FLECK_NEEDS_PARAMETERS_BEFORE)) ||
        !fleck_check_given_values(
            &work->archive, saved_parameter_floats(effect->parameter_count, saved), mesh_counts))
        return refuse_damage(work);

    fleck_instance_state *living = fleck_find_instance(world, saved->id);
    bool fits = living && living->effect == effect && record->dormant == !living->emitters &&
                mesh_has_counts(living->uniforms.mesh, mesh_counts[0], mesh_counts[1]);
    fleck_archive again = work->archive;
    const int emitters = record->dormant ? 0 : effect->emitters.count;
    fleck_emitter_state state;
    for (int i = 0; i < emitters; i++) {
        if (!read_known_emitter(work, &work->archive, &state, effect_emitter(effect, i),
                                saved->period))
            return refuse_damage(work);
        fits = fits && store_can_hold(&living->emitters[i].live, &state.live) &&
               store_can_hold(&living->emitters[i].lingering, &state.lingering);
    }
    if (fits) {
        *pending = living;
        return true;
    }

    if (!create_pending(work, effect, saved->period, record->dormant, mesh_counts, pending))
        return false;
    for (int i = 0; i < emitters; i++) {
        const fleck_emitter *emitter = effect_emitter(effect, i);
        read_known_emitter(work, &again, &state, emitter, saved->period);
        if (!shape_store(world, emitter, &(*pending)->emitters[i].live, &state.live) ||
            !shape_store(world, emitter, &(*pending)->emitters[i].lingering, &state.lingering))
            return fleck_fail_memory(work->error, NULL);
    }
    return true;
}

static bool prepare_to_replay(fleck_restore *work, const fleck_instance_record *record,
                              const fleck_snapshot_entry *entry, fleck_instance_state **pending)
{
    const fleck_saved_instance *saved = &record->saved;
    fleck_effect *effect = entry->change.effect;
    uint32_t mesh_counts[2];
    fleck_check_given_values(&work->archive,
                             saved_parameter_floats((int)entry->outline.parameter_count, saved),
                             mesh_counts);
    return create_pending(work, effect, saved->period, takes_over_dormant(saved, effect),
                          mesh_counts, pending);
}

bool fleck_prepare_instance(fleck_restore *work, int index)
{
    fleck_instance_state **pending = &work->world->order[index].pending;
    const size_t at = work->archive.at;
    fleck_instance_record record;
    if (!fleck_read_instance_record(work, &work->archive, &record))
        return refuse_damage(work);
    const fleck_instance id = record.saved.id;
    bool *claimed = &work->world->ids[id_table_of(id)].slots[id.index].claimed;
    if (*claimed)
        return refuse_damage(work);
    *claimed = true;

    fleck_effect *effect = find_saved_effect(work, record.fingerprint, id);
    if (effect)
        return prepare_to_load(work, &record, effect, pending);

    if (!work->entries && !fleck_index_snapshot(work))
        return false;
    const fleck_snapshot_entry *entry = &work->entries[index];
    if (entry->at != at)
        return refuse_damage(work);
    if (!fleck_resolve_entry(work, index, &record))
        return false;
    if (entry->method == FLECK_RESTORE_LOAD)
        return prepare_to_load(work, &record, entry->change.effect, pending);

    const bool prepared =
        entry->method == FLECK_RESTORE_END || prepare_to_replay(work, &record, entry, pending);
    work->archive.at = entry->end;
    return prepared;
}

void fleck_load_game_mesh(fleck_archive *archive, fleck_instance_state *instance)
{
    fleck_serialize_game_mesh(archive, instance->uniforms.mesh);
    fleck_weigh_game_mesh(instance);
}

// `saved` is the kinds of column that the snapshot has.
static void load_columns(fleck_restore *work, const fleck_emitter *emitter,
                         const fleck_store *store, uint64_t saved)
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

static void load_emitter(fleck_restore *work, fleck_emitter_state *state)
{
    const fleck_store live = state->live, lingering = state->lingering;
    state->ribbon = 0;
    state->thinned = 0;
    fleck_serialize_emitter(&work->archive, state);
    // Particles that were saved on the CPU go on there.
    if (state->gpu && !state->was_on_gpu)
        work->world->gpu->calls->release(work->world->gpu, state);
    const uint64_t saved = state->live.columns;
    state->live.columns = live.columns;
    state->live.capacity = live.capacity;
    state->lingering.capacity = lingering.capacity;

    load_columns(work, state->emitter, &state->live, saved);
    load_columns(work, state->emitter, &state->lingering, saved);
}

void fleck_load_instance(fleck_restore *work, fleck_instance_state *instance)
{
    fleck_world *world = work->world;
    fleck_clear_instance(world, instance);
    if (instance->triggers)
        instance->triggers->count = 0;

    fleck_instance_record record;
    read_unchecked_record(&work->archive, &record);
    instance->saved = record.saved;
    instance->saved.essential |= instance->effect->plan.raises_events;
    instance->uniforms.detail = instance->saved.density;
    instance->tick.interval = 0;
    instance->sphere_is_stale = true;
    fleck_update_rank(world, instance);
    fleck_serialize_bytes(
        &work->archive, instance->parameters,
        (size_t)saved_parameter_floats(instance->effect->parameter_count, &instance->saved) *
            sizeof(float));
    fleck_load_game_mesh(&work->archive, instance);
    for (int i = 0; i < instance->emitter_count; i++) {
        load_emitter(work, &instance->emitters[i]);
        world_count_particles(world, &instance->uniforms, instance->emitters[i].live.count);
    }

    instance->goal = instance->saved.transform;
    instance->tick.end = instance->saved.time;
    instance->tick.start = instance->saved.time - instance->saved.last_step;
    fleck_update_uniforms(instance);
}
