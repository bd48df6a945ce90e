// Who is playing: ids, the play order, and instances that come, go or change their effect.
#include "sanity.h"

#include <string.h>

fleck_player *fleck_find_player(const fleck_world *world, fleck_instance instance)
{
    if (instance.index >= (uint32_t)world->berth_count ||
        world->berths[instance.index].generation != instance.generation)
        return NULL;
    return world->berths[instance.index].player;
}

static void dismiss(fleck_world *world, fleck_player *player)
{
    fleck_berth *berth = &world->berths[player->id.index];
    *berth = (fleck_berth){NULL, berth->generation == UINT32_MAX ? 1 : berth->generation + 1,
                           world->first_free, false};
    world->first_free = player->id.index + 1;
    world->seats[player->seat] = (fleck_seat){0};
    fleck_player_destroy(world, player);
}

void fleck_world_clear_departures(fleck_world *world, bool ended_too)
{
    int kept = 0;
    for (int i = 0; i < world->seat_count; i++) {
        fleck_player *player = world->seats[i].player;
        // One that has particles has not ended, so its memory need not be touched.
        if (player && ended_too && !world->seats[i].weight && player->ended) {
            dismiss(world, player);
        } else if (player) {
            if (kept != i)
                player->seat = kept;
            world->seats[kept++] = world->seats[i];
        }
    }
    world->seat_count = kept;
    world->departures *= !ended_too;
}

static bool find_seat_and_berth(fleck_world *world)
{
    if (world->seat_count == world->seat_room && world->departures > world->seat_room / 2) {
        fleck_world_clear_departures(world, false);
        world->departures = 1;
    }
    return fleck_world_make_room(world, world->seat_count + 1,
                                 world->berth_count + !world->first_free);
}

static void admit(fleck_world *world, fleck_player *player)
{
    uint32_t index = world->first_free ? world->first_free - 1 : (uint32_t)world->berth_count++;
    fleck_berth *berth = &world->berths[index];
    uint32_t generation = world->first_free ? berth->generation : 1;
    world->first_free = world->first_free ? berth->next_free : 0;
    *berth = (fleck_berth){player, generation, 0, false};
    player->id = (fleck_instance){index, generation};
    player->seat = world->seat_count++;
    world->seats[player->seat] = (fleck_seat){.player = player};
}

fleck_instance fleck_play_with(fleck_world *world, fleck_effect *effect,
                               const fleck_play_definition *definition, fleck_error *error)
{
    fleck_play_definition own = fleck_play_defaults();
    fleck_adopt(&own, sizeof own, definition);
    const char *fault = !effect                              ? "there is no effect to play"
                        : !transform_is_sane(&own.transform) ? "the transform is not finite"
                        : !duration_is_sane(own.age)         ? "`age` must be from 0 to 1e9 seconds"
                        : !period_is_sane(own.period)
                            ? "`period` must be 0, or from 0.001 to 1e9 seconds"
                            : NULL;
    if (fault) {
        fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "%s", fault);
        return (fleck_instance){0};
    }
    fleck_player *player =
        find_seat_and_berth(world) ? fleck_player_create(world, effect, own.period) : NULL;
    if (!player) {
        fleck_fail_memory(error, effect->name);
        return (fleck_instance){0};
    }
    world->plays++;
    player->seed =
        own.seeded ? own.seed
                   : fleck_mix2(fleck_mix2(world->definition.seed, (uint32_t)(world->plays >> 32)),
                                (uint32_t)world->plays);
    player->keep = own.keep;
    player->user = own.user;
    admit(world, player);
    fleck_player_place(world, player, &own.transform);
    fleck_player_begin(world, player, own.age > 0 ? own.age : -1);
    return player->id;
}

fleck_instance fleck_play(fleck_world *world, fleck_effect *effect, fleck_transform transform)
{
    fleck_play_definition definition = fleck_play_defaults();
    definition.transform = transform;
    return fleck_play_with(world, effect, &definition, NULL);
}

void fleck_instance_kill(fleck_world *world, fleck_instance instance)
{
    fleck_player *player = fleck_find_player(world, instance);
    if (!player)
        return;
    dismiss(world, player);
    world->departures++;
}

bool fleck_instance_alive(const fleck_world *world, fleck_instance instance)
{
    const fleck_player *player = fleck_find_player(world, instance);
    return player && !player->ended;
}

fleck_instance fleck_instance_next(const fleck_world *world, fleck_instance instance)
{
    const fleck_player *player = fleck_find_player(world, instance);
    if (!player && instance.generation)
        return (fleck_instance){0};
    for (int i = player ? player->seat + 1 : 0; i < world->seat_count; i++)
        if (world->seats[i].player && !world->seats[i].player->ended)
            return world->seats[i].player->id;
    return (fleck_instance){0};
}

// What the game has set goes by name to the new effect; what it has left alone takes the new value.
static void pass_on_settings(const fleck_player *old, fleck_player *heir)
{
    for (int i = 0; i < old->effect->parameter_count; i++) {
        const fleck_parameter_info *was = &old->effect->parameters[i];
        bool changed = false;
        for (int part = 0; part < 4; part++)
            changed |= old->parameters[4 * i + part] != was->initial[part];
        for (int j = 0; changed && j < heir->effect->parameter_count; j++)
            if (heir->effect->parameters[j].kind == was->kind &&
                !strcmp(heir->effect->parameters[j].name, was->name))
                memcpy(heir->parameters + 4 * j, old->parameters + 4 * i, sizeof was->initial);
    }
    for (int i = 0; i < old->effect->emitters.count; i++) {
        int same = fleck_effect_find_emitter(heir->effect, old->streams[i].emitter->name);
        if (same >= 0)
            heir->streams[same].texture = old->streams[i].texture;
    }
    heir->time_scale = old->time_scale;
    heir->paused = old->paused;
    heir->keep = old->keep;
    heir->tint = old->tint;
    heir->layer = old->layer;
    heir->user = old->user;
    heir->seed = old->seed;
    heir->id = old->id;
    heir->seat = old->seat;
}

bool fleck_world_replace_effect(fleck_world *world, const fleck_effect *old,
                                fleck_effect *replacement, fleck_error *error)
{
    if (!replacement)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "there is no effect to put in its place");
    for (int i = 0; i < world->seat_count && old != replacement; i++) {
        fleck_player *player = world->seats[i].player;
        // One that was stopped plays out as it is: replaying it would start it again.
        if (!player || player->effect != old || player->stopped)
            continue;
        fleck_player *heir = fleck_player_create(world, replacement, player->period);
        if (!heir)
            return fleck_fail_memory(error, replacement->name);
        pass_on_settings(player, heir);
        fleck_player_place(world, heir, &player->target);
        double age = player->fresh ? player->age : FLECK_CLAMP(player->time, 0, FLECK_LONGEST_STEP);
        world->seats[i].player = world->berths[heir->id.index].player = heir;
        fleck_player_destroy(world, player);
        fleck_player_begin(world, heir, age);
    }
    return true;
}
