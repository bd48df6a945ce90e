// Snapshots: a header, and then the walk over the world. Restoring checks all of it and finds all
// the memory that it needs before it changes anything.
#include "sanity.h"
#include "walk.h"

#include <string.h>

#define SNAPSHOT_VERSION 1

typedef struct snapshot_header {
    char magic[8];
    uint32_t version, unused;
    uint64_t size;     // of the whole snapshot
    uint64_t checksum; // of what follows the header; 0 in one for memory
} snapshot_header;

// They differ in several bits, so that no small damage turns the checksum off.
static const char *const SNAPSHOT_MAGICS[] = {"FLECKSNP", "FLECKmem"};

size_t fleck_world_save(const fleck_world *world, fleck_snapshot_kind kind, void *bytes,
                        size_t capacity)
{
    snapshot_header header = {.version = SNAPSHOT_VERSION};
    fleck_walk measure = {.mode = FLECK_SAVING, .at = sizeof header};
    fleck_walk_world(&measure, world);
    if (!bytes || measure.at > capacity)
        return measure.at;
    fleck_walk walk = {.mode = FLECK_SAVING, .bytes = bytes, .at = sizeof header};
    fleck_walk_world(&walk, world);
    memcpy(header.magic, SNAPSHOT_MAGICS[kind == FLECK_SNAPSHOT_MEMORY], sizeof header.magic);
    header.size = walk.at;
    if (kind != FLECK_SNAPSHOT_MEMORY)
        header.checksum = fleck_hash_bytes(0, walk.bytes + sizeof header, walk.at - sizeof header);
    memcpy(bytes, &header, sizeof header);
    return walk.at;
}

typedef struct restoring {
    fleck_world *world;
    fleck_effect *const *effects;
    int effect_count;
    fleck_error *error;
    fleck_walk walk;
    fleck_world_facts facts;
    size_t berths_at, players_at;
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

static bool check_header(restoring *work)
{
    snapshot_header header;
    FLECK_WALK(&work->walk, header);
    bool checked = !memcmp(header.magic, SNAPSHOT_MAGICS[0], sizeof header.magic);
    if (!checked && memcmp(header.magic, SNAPSHOT_MAGICS[1], sizeof header.magic) != 0)
        return refuse_snapshot(work, "this is not a snapshot, or it is damaged");
    if (header.version > SNAPSHOT_VERSION)
        return fleck_fail(work->error, FLECK_ERROR_VERSION, NULL, NULL,
                          "the snapshot is of version %u, and needs a newer Fleck",
                          (unsigned)header.version);
    if (header.size != work->walk.size)
        return refuse_snapshot(work,
                               "the snapshot is damaged: it is cut off, or has more than it says");
    uint64_t checksum = checked ? fleck_hash_bytes(0, work->walk.bytes + sizeof header,
                                                   work->walk.size - sizeof header)
                                : 0;
    return (header.version && !header.unused && header.checksum == checksum) ||
           refuse_snapshot(work, "the snapshot is damaged: its checksum is wrong");
}

static bool check_facts(restoring *work)
{
    fleck_world_facts *facts = &work->facts;
    fleck_walk_facts(&work->walk, facts);
    if (facts->fixed_step != work->world->definition.fixed_step ||
        facts->y_down != work->world->definition.y_down)
        return refuse_snapshot(work,
                               "the snapshot is of a world with another `fixed_step` or `y_down`");
    bool sane = facts->lead >= 0 && facts->lead <= facts->fixed_step &&
                facts->berth_count <= (work->walk.size - work->walk.at) / 8 &&
                facts->player_count <= facts->berth_count;
    for (int i = 0; i < FLECK_MAX_FORCES; i++)
        sane &= force_is_sane(&facts->forces[i]);
    for (int i = 0; i < FLECK_MAX_COLLIDERS; i++)
        sane &= collider_is_sane(&facts->colliders[i]);
    work->berths_at = work->walk.at;
    work->players_at = work->berths_at + (size_t)facts->berth_count * 8;
    return (sane && !work->walk.overrun) || refuse_damage(work);
}

static fleck_berth saved_berth(const restoring *work, uint32_t index)
{
    fleck_walk walk = work->walk;
    fleck_berth berth = {0};
    walk.at = work->berths_at + (size_t)index * 8;
    fleck_walk_berth(&walk, &berth);
    return berth;
}

static fleck_effect *find_saved_effect(restoring *work, uint64_t fingerprint, fleck_instance id)
{
    const fleck_world *world = work->world;
    // Of two effects that read the same, an instance keeps the one that it has.
    const fleck_player *same = fleck_find_player(world, id);
    if (same && same->effect->fingerprint == fingerprint)
        return same->effect;
    for (int i = 0; i < work->effect_count; i++)
        if (work->effects[i] && work->effects[i]->fingerprint == fingerprint)
            return work->effects[i];
    for (int i = 0; i < world->seat_count &&
                    !(work->last_effect && work->last_effect->fingerprint == fingerprint);
         i++)
        if (world->seats[i].player)
            work->last_effect = world->seats[i].player->effect;
    return work->last_effect && work->last_effect->fingerprint == fingerprint ? work->last_effect
                                                                              : NULL;
}

static bool player_is_sane(const fleck_player *player)
{
    return fabs(player->time) < 1e18 && player->time - player->epoch >= 0 &&
           player->time - player->epoch <= 2 * FLECK_EPOCH_SECONDS &&
           period_is_sane(player->period) && fabs(player->next_period) < 1e18 &&
           player->time_scale >= 0 && number_is_sane(player->time_scale) &&
           player->longest_given_life >= 0 && color_is_sane(player->tint) &&
           player->layer >= -FLECK_MOST_LAYER && player->layer <= FLECK_MOST_LAYER &&
           transform_is_sane(&player->transform) && transform_is_sane(&player->target) &&
           transform_is_sane(&player->before) && player->age <= FLECK_LONGEST_STEP &&
           duration_is_sane(player->last_step);
}

static bool stream_is_sane(const restoring *work, const fleck_stream *stream,
                           const fleck_emitter *emitter, double period)
{
    const uint64_t own = fleck_stream_columns(work->world, emitter, period),
                   columns = stream->live.columns;
    const uint64_t size = FLECK_COLUMNS(FLECK_SIZE, emitter->start.size.same ? 1 : 3),
                   color = FLECK_COLUMNS(FLECK_COLOR, 4);
    const fleck_store *live = &stream->live, *ghosts = &stream->ghosts;
    const fleck_counters *counters = &stream->counters;
    const int most = !emitter->enabled   ? 0
                     : emitter->capacity ? emitter->capacity
                                         : FLECK_MAX_PARTICLES;
    const int most_ghosts = !emitter->enabled   ? 0
                            : emitter->capacity ? fleck_fixed_ghost_capacity(work->world, emitter)
                                                : FLECK_MAX_PARTICLES;
    return (columns == own || columns == (own | size) || columns == (own | color) ||
            columns == (own | size | color)) &&
           live->count >= 0 && live->count <= live->capacity && live->capacity <= most &&
           ghosts->count >= 0 && ghosts->count <= ghosts->capacity &&
           ghosts->capacity <= most_ghosts &&
           (!emitter->capacity || (live->capacity == most && ghosts->capacity == most_ghosts)) &&
           fabs(stream->origin) < 1e18 && fabs(counters->by_time.carry) <= 1 &&
           fabs(counters->by_distance.carry) <= 1 &&
           (counters->next_burst == FLECK_NEVER ||
            (counters->next_burst >= 0 && counters->next_burst < 1e18));
}

// Reads a stream's record, and passes over its columns.
static bool read_stream_record(restoring *work, fleck_stream *record, const fleck_emitter *emitter,
                               double period)
{
    *record = (fleck_stream){0};
    fleck_walk_stream(&work->walk, record);
    if (!stream_is_sane(work, record, emitter, period))
        return false;
    record->ghosts.columns = record->live.columns;
    record->ghosts.width = record->live.width =
        bit_count(record->live.columns) + emitter->extra_columns;
    fleck_walk_columns(&work->walk, &record->live);
    fleck_walk_columns(&work->walk, &record->ghosts);
    return !work->walk.overrun;
}

static bool store_can_hold(const fleck_store *store, const fleck_store *record)
{
    return store->columns == record->columns && store->capacity >= record->count;
}

static bool shape_store(fleck_world *world, const fleck_emitter *emitter, fleck_store *store,
                        const fleck_store *record)
{
    // The capacity that it had is the likeliest to be among the spares; an absurd one is not asked
    // for.
    int capacity = emitter->capacity || record->capacity <= 8 * (int64_t)record->count + 65536
                       ? record->capacity
                       : record->count;
    return store_can_hold(store, record) ||
           fleck_store_reshape(world, emitter, store, record->columns, capacity);
}

// Finds the player that a saved one will be loaded into: the living one of that id if its stores
// will do, or else a new one.
static bool cast_player(restoring *work, fleck_player **cast)
{
    fleck_world *world = work->world;
    fleck_player record = {0};
    uint64_t fingerprint;
    FLECK_WALK(&work->walk, fingerprint);
    fleck_walk_player(&work->walk, &record);
    if (work->walk.overrun || !player_is_sane(&record) ||
        record.id.index >= work->facts.berth_count || !record.id.generation ||
        saved_berth(work, record.id.index).generation != record.id.generation ||
        world->berths[record.id.index].claimed)
        return refuse_damage(work);
    fleck_effect *effect = find_saved_effect(work, fingerprint, record.id);
    if (!effect)
        return refuse_snapshot(
            work, "the snapshot is of another effect, or of this one before it was changed");
    for (int i = 0; i < 4 * effect->parameter_count; i++) {
        float parameter;
        FLECK_WALK(&work->walk, parameter);
        if (!number_is_sane(parameter))
            return refuse_damage(work);
    }
    const size_t streams_at = work->walk.at;
    fleck_player *player = fleck_find_player(world, record.id);
    fleck_stream stream;
    for (int i = 0; i < effect->emitters.count; i++) {
        if (!read_stream_record(work, &stream, effect_emitter(effect, i), record.period))
            return refuse_damage(work);
        if (player &&
            (player->effect != effect || !store_can_hold(&player->streams[i].live, &stream.live) ||
             !store_can_hold(&player->streams[i].ghosts, &stream.ghosts)))
            player = NULL;
    }
    world->berths[record.id.index].claimed = true;
    *cast = player ? player : fleck_player_create(world, effect, record.period);
    if (player || !*cast)
        return player || fleck_fail_memory(work->error, NULL);
    (*cast)->seat = -1;
    work->walk.at = streams_at;
    for (int i = 0; i < effect->emitters.count; i++) {
        const fleck_emitter *emitter = effect_emitter(effect, i);
        read_stream_record(work, &stream, emitter, record.period);
        if (!shape_store(world, emitter, &(*cast)->streams[i].live, &stream.live) ||
            !shape_store(world, emitter, &(*cast)->streams[i].ghosts, &stream.ghosts))
            return fleck_fail_memory(work->error, NULL);
    }
    return true;
}

// The free list must go once through each berth that no player has.
static bool check_free_list(restoring *work)
{
    uint32_t free_count = 0;
    for (uint32_t next = work->facts.first_free; next;
         next = saved_berth(work, next - 1).next_free, free_count++) {
        if (next > work->facts.berth_count || work->world->berths[next - 1].claimed ||
            !saved_berth(work, next - 1).generation)
            return false;
        work->world->berths[next - 1].claimed = true;
    }
    return free_count + work->facts.player_count == work->facts.berth_count;
}

static void load_player(restoring *work, fleck_player *player)
{
    fleck_world *world = work->world;
    fleck_player_clear(world, player);
    work->walk.at += sizeof player->effect->fingerprint;
    fleck_walk_player(&work->walk, player);
    fleck_walk_bytes(&work->walk, player->parameters,
                     (size_t)player->effect->parameter_count * 4 * sizeof(float));
    for (int i = 0; i < player->effect->emitters.count; i++) {
        fleck_stream *stream = &player->streams[i];
        const int capacity = stream->live.capacity, ghost_capacity = stream->ghosts.capacity;
        fleck_walk_stream(&work->walk, stream);
        stream->live.capacity = capacity;
        stream->ghosts.capacity = ghost_capacity;
        fleck_walk_columns(&work->walk, &stream->live);
        fleck_walk_columns(&work->walk, &stream->ghosts);
        world_count_particles(world, stream->live.count);
    }
    player->now = (float)(player->time - player->epoch);
    player->goal = player->transform;
    player->tick_end = player->time;
    player->tick_start = player->time - player->last_step;
    fleck_player_reframe(world, player);
}

static void commit_snapshot(restoring *work)
{
    fleck_world *world = work->world;
    const fleck_world_facts *facts = &work->facts;
    for (uint32_t i = 0; i < facts->player_count; i++)
        if (world->seats[i].understudy->seat >= 0)
            world->seats[world->seats[i].understudy->seat].player = NULL;
    for (int i = 0; i < world->seat_count; i++)
        if (world->seats[i].player)
            fleck_player_destroy(world, world->seats[i].player);
    world->berth_count = (int)facts->berth_count;
    for (uint32_t i = 0; i < facts->berth_count; i++)
        world->berths[i] = saved_berth(work, i);
    world->seat_count = (int)facts->player_count;
    work->walk.at = work->players_at;
    for (int i = 0; i < world->seat_count; i++) {
        fleck_player *player = world->seats[i].understudy;
        load_player(work, player);
        player->seat = i;
        world->seats[i] = (fleck_seat){.player = player, .weight = player_particles(player)};
        world->berths[player->id.index].player = player;
    }
    world->first_free = facts->first_free;
    world->lead = facts->lead;
    world->plays = facts->plays;
    world->definition.seed = facts->seed;
    world->dropped = facts->dropped;
    world->shed = facts->shed;
    world->dropped_events = facts->dropped_events;
    world->force_slots = facts->force_slots;
    world->collider_slots = facts->collider_slots;
    memcpy(world->forces, facts->forces, sizeof world->forces);
    memcpy(world->colliders, facts->colliders, sizeof world->colliders);
    world->event_count = 0;
    world->departures = 1;
    world->has_stale = true;
}

bool fleck_world_restore(fleck_world *world, const void *bytes, size_t size,
                         fleck_effect *const *effects, int effect_count, fleck_error *error)
{
    restoring work = {
        .world = world,
        .effects = effects,
        .effect_count = effect_count,
        .error = error,
        .walk = {.mode = FLECK_LOADING, .bytes = (unsigned char *)bytes, .size = bytes ? size : 0}};
    if (!check_header(&work) || !check_facts(&work))
        return false;
    const int count = (int)work.facts.player_count;
    if (work.facts.berth_count > 1U << 25 ||
        !fleck_world_make_room(world, count, (int)work.facts.berth_count))
        return fleck_fail_memory(error, NULL);

    // Until all is known to be well, each saved player's memory waits in a seat's `understudy`.
    for (uint32_t i = 0; i < work.facts.berth_count; i++)
        world->berths[i].claimed = false;
    for (int i = 0; i < count; i++)
        world->seats[i].understudy = NULL;
    work.walk.at = work.players_at;
    bool sound = true;
    for (int i = 0; i < count && sound; i++)
        sound = cast_player(&work, &world->seats[i].understudy);
    if (sound &&
        ((work.walk.at == work.walk.size && check_free_list(&work)) || refuse_damage(&work))) {
        commit_snapshot(&work);
        return true;
    }
    for (int i = 0; i < count; i++)
        if (world->seats[i].understudy && world->seats[i].understudy->seat < 0)
            fleck_player_destroy(world, world->seats[i].understudy);
    return false;
}
