// The order of this file's walks is the snapshot format: a change to it needs a new version.
#include "walk.h"

#include <string.h>

void fleck_walk_bytes(fleck_walk *walk, void *data, size_t size)
{
    if (walk->mode == FLECK_HASHING) {
        walk->hash = fleck_hash_bytes(walk->hash, data, size);
        return;
    }
    if (walk->mode == FLECK_LOADING && size > walk->size - walk->at) {
        walk->overrun = true;
        if (data)
            memset(data, 0, size);
        return;
    }
    if (walk->bytes && data && size)
        memcpy(walk->mode == FLECK_SAVING ? walk->bytes + walk->at : data,
               walk->mode == FLECK_SAVING ? data : walk->bytes + walk->at, size);
    walk->at += size;
}

static void walk_flag(fleck_walk *walk, bool *flag)
{
    uint8_t byte = walk->mode != FLECK_LOADING && *flag;
    FLECK_WALK(walk, byte);
    if (walk->mode == FLECK_LOADING)
        *flag = byte != 0;
}

_Static_assert(sizeof(fleck_force_kind) == 4 && sizeof(fleck_collider_kind) == 4,
               "enums are stored as four bytes");

void fleck_walk_facts(fleck_walk *walk, fleck_world_facts *facts)
{
    FLECK_WALK(walk, facts->fixed_step);
    // These differ between runs that simulate the same, so they are no part of the hash.
    if (walk->mode != FLECK_HASHING) {
        FLECK_WALK(walk, facts->lead);
        FLECK_WALK(walk, facts->dropped);
        FLECK_WALK(walk, facts->shed);
        FLECK_WALK(walk, facts->dropped_events);
    }
    FLECK_WALK(walk, facts->plays);
    FLECK_WALK(walk, facts->seed);
    FLECK_WALK(walk, facts->y_down);
    FLECK_WALK(walk, facts->berth_count);
    FLECK_WALK(walk, facts->first_free);
    FLECK_WALK(walk, facts->player_count);
    FLECK_WALK(walk, facts->force_slots);
    FLECK_WALK(walk, facts->collider_slots);
    for (uint32_t slots = facts->force_slots; slots; slots &= slots - 1) {
        fleck_force *force = &facts->forces[fleck_lowest_bit(slots)];
        FLECK_WALK(walk, force->kind);
        FLECK_WALK(walk, force->position);
        FLECK_WALK(walk, force->direction);
        FLECK_WALK(walk, force->strength);
        FLECK_WALK(walk, force->radius);
    }
    for (uint64_t slots = facts->collider_slots; slots; slots &= slots - 1) {
        fleck_collider *collider = &facts->colliders[fleck_lowest_bit(slots)];
        FLECK_WALK(walk, collider->kind);
        FLECK_WALK(walk, collider->position);
        FLECK_WALK(walk, collider->normal);
        FLECK_WALK(walk, collider->radius);
        FLECK_WALK(walk, collider->full_size);
        FLECK_WALK(walk, collider->rotation);
        FLECK_WALK(walk, collider->surface);
    }
}

void fleck_walk_berth(fleck_walk *walk, fleck_berth *berth)
{
    FLECK_WALK(walk, berth->generation);
    FLECK_WALK(walk, berth->next_free);
}

void fleck_walk_player(fleck_walk *walk, fleck_player *player)
{
    FLECK_WALK(walk, player->id);
    FLECK_WALK(walk, player->seed);
    FLECK_WALK(walk, player->time);
    FLECK_WALK(walk, player->epoch);
    FLECK_WALK(walk, player->period);
    FLECK_WALK(walk, player->next_period);
    FLECK_WALK(walk, player->time_scale);
    FLECK_WALK(walk, player->longest_given_life);
    FLECK_WALK(walk, player->tint);
    FLECK_WALK(walk, player->layer);
    FLECK_WALK(walk, player->transform);
    FLECK_WALK(walk, player->target);
    walk_flag(walk, &player->paused);
    walk_flag(walk, &player->stopped);
    walk_flag(walk, &player->keep);
    walk_flag(walk, &player->ended);
    // How it got here, and the game's own word, which may be a pointer.
    if (walk->mode == FLECK_HASHING)
        return;
    FLECK_WALK(walk, player->user);
    FLECK_WALK(walk, player->age);
    FLECK_WALK(walk, player->last_step);
    FLECK_WALK(walk, player->before);
    walk_flag(walk, &player->fresh);
    walk_flag(walk, &player->stale);
    walk_flag(walk, &player->moved);
    walk_flag(walk, &player->travels);
}

void fleck_walk_stream(fleck_walk *walk, fleck_stream *stream)
{
    FLECK_WALK(walk, stream->live.columns);
    FLECK_WALK(walk, stream->live.count);
    FLECK_WALK(walk, stream->ghosts.count);
    FLECK_WALK(walk, stream->key_base);
    FLECK_WALK(walk, stream->key_offset);
    FLECK_WALK(walk, stream->origin);
    FLECK_WALK(walk, stream->births);
    FLECK_WALK(walk, stream->counters.by_time);
    FLECK_WALK(walk, stream->counters.by_distance);
    FLECK_WALK(walk, stream->counters.next_burst);
    FLECK_WALK(walk, stream->counters.bursts);
    FLECK_WALK(walk, stream->anchors);
    // What only drawing, memory and statistics go by.
    if (walk->mode == FLECK_HASHING)
        return;
    FLECK_WALK(walk, stream->live.capacity);
    FLECK_WALK(walk, stream->ghosts.capacity);
    FLECK_WALK(walk, stream->bounds);
    FLECK_WALK(walk, stream->largest);
    FLECK_WALK(walk, stream->fastest);
    FLECK_WALK(walk, stream->texture);
    FLECK_WALK(walk, stream->dropped);
    FLECK_WALK(walk, stream->shed);
}

void fleck_walk_columns(fleck_walk *walk, const fleck_store *store)
{
    for (int column = 0; store->count && column < store->width; column++)
        fleck_walk_bytes(walk, store->data ? store_at(store, column) : NULL,
                         (size_t)store->count * sizeof(float));
}

void fleck_walk_world(fleck_walk *walk, const fleck_world *world)
{
    fleck_world_facts facts = {.fixed_step = world->definition.fixed_step,
                               .lead = world->lead,
                               .plays = world->plays,
                               .dropped = world->dropped,
                               .shed = world->shed,
                               .dropped_events = world->dropped_events,
                               .seed = world->definition.seed,
                               .y_down = world->definition.y_down,
                               .berth_count = (uint32_t)world->berth_count,
                               .first_free = world->first_free,
                               .force_slots = world->force_slots,
                               .collider_slots = world->collider_slots};
    memcpy(facts.forces, world->forces, sizeof facts.forces);
    memcpy(facts.colliders, world->colliders, sizeof facts.colliders);
    for (int i = 0; i < world->seat_count; i++)
        facts.player_count += world->seats[i].player != NULL;
    fleck_walk_facts(walk, &facts);
    for (int i = 0; i < world->berth_count; i++)
        fleck_walk_berth(walk, &world->berths[i]);
    for (int i = 0; i < world->seat_count; i++) {
        fleck_player *player = world->seats[i].player;
        if (!player)
            continue;
        if (walk->mode != FLECK_HASHING)
            FLECK_WALK(walk, player->effect->fingerprint);
        fleck_walk_player(walk, player);
        fleck_walk_bytes(walk, player->parameters,
                         (size_t)player->effect->parameter_count * 4 * sizeof(float));
        for (int j = 0; j < player->effect->emitters.count; j++) {
            fleck_walk_stream(walk, &player->streams[j]);
            fleck_walk_columns(walk, &player->streams[j].live);
            fleck_walk_columns(walk, &player->streams[j].ghosts);
        }
    }
}

uint64_t fleck_world_hash(const fleck_world *world)
{
    fleck_walk walk = {.mode = FLECK_HASHING};
    fleck_walk_world(&walk, world);
    return walk.hash;
}
