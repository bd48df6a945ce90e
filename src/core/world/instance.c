// Steering an instance.
#include "sanity.h"
#include "step.h"

#include <string.h>

static fleck_player *living_player(const fleck_world *world, fleck_instance instance)
{
    fleck_player *player = fleck_find_player(world, instance);
    return player && !player->ended ? player : NULL;
}

// What changes before the first step counts from the start, so any warming up is done again.
static void note_change(fleck_world *world, fleck_player *player)
{
    if (player->fresh && (player->age >= 0 || player->effect->prewarm > 0))
        player->stale = world->has_stale = true;
}

void fleck_instance_move(fleck_world *world, fleck_instance instance, fleck_transform transform)
{
    fleck_player *player = fleck_find_player(world, instance);
    if (!player || !transform_is_sane(&transform))
        return;
    player->target = transform;
    const fleck_quat to = transform.rotation, from = player->transform.rotation;
    player->moved = !vec3_equal(transform.position, player->transform.position) ||
                    !vec3_equal(transform.scale, player->transform.scale) || to.x != from.x ||
                    to.y != from.y || to.z != from.z || to.w != from.w;
}

void fleck_instance_teleport(fleck_world *world, fleck_instance instance, fleck_transform transform)
{
    fleck_player *player = fleck_find_player(world, instance);
    if (!player || !transform_is_sane(&transform))
        return;
    fleck_player_place(world, player, &transform);
    note_change(world, player);
}

void fleck_instance_stop(fleck_world *world, fleck_instance instance)
{
    fleck_player *player = living_player(world, instance);
    if (player) {
        player->stopped = true;
        player->fresh = player->stale = false;
    }
}

void fleck_instance_pause(fleck_world *world, fleck_instance instance, bool paused)
{
    fleck_player *player = living_player(world, instance);
    if (player && player->paused && !paused)
        fleck_player_place(world, player, &player->target);
    if (player)
        player->paused = paused;
}

static void begin_again(fleck_world *world, fleck_instance instance, double age)
{
    fleck_player *player = fleck_find_player(world, instance);
    if (!player)
        return;
    fleck_player_place(world, player, &player->target);
    fleck_player_begin(world, player, age);
}

void fleck_instance_restart(fleck_world *world, fleck_instance instance)
{
    begin_again(world, instance, -1);
}

void fleck_instance_seek(fleck_world *world, fleck_instance instance, double seconds)
{
    if (duration_is_sane(seconds))
        begin_again(world, instance, seconds);
}

void fleck_instance_retrigger(fleck_world *world, fleck_instance instance)
{
    fleck_player *player = fleck_find_player(world, instance);
    if (!player)
        return;
    if (player->stopped || player->ended)
        fleck_player_place(world, player, &player->target);
    player->stopped = player->ended = player->fresh = player->stale = false;
    for (int i = 0; i < player->effect->emitters.count; i++) {
        fleck_stream *stream = &player->streams[i];
        // Each trigger draws its own counts and chances.
        if (player->period == 0)
            stream->key_base = fleck_mix(stream->key_base + 1);
        fleck_emission_rewind(player, stream, player->time);
    }
}

void fleck_instance_set_time_scale(fleck_world *world, fleck_instance instance, float scale)
{
    fleck_player *player = living_player(world, instance);
    if (player && scale >= 0 && number_is_sane(scale))
        player->time_scale = scale;
}

void fleck_instance_set_tint(fleck_world *world, fleck_instance instance, fleck_color tint)
{
    fleck_player *player = living_player(world, instance);
    if (player && color_is_sane(tint))
        player->tint = tint;
}

void fleck_instance_set_layer(fleck_world *world, fleck_instance instance, int layer)
{
    fleck_player *player = living_player(world, instance);
    if (player)
        player->layer = FLECK_CLAMP(layer, -FLECK_MOST_LAYER, FLECK_MOST_LAYER);
}

void fleck_instance_set_texture(fleck_world *world, fleck_instance instance, int emitter,
                                uint64_t texture)
{
    fleck_player *player = living_player(world, instance);
    for (int i = 0; player && i < player->effect->emitters.count; i++)
        if (emitter == -1 || emitter == i)
            player->streams[i].texture = texture;
}

// Three numbers in a file may be meant as a vector or as a colour, so those two stand for each
// other.
static bool set_parameter(fleck_world *world, fleck_instance instance, const char *name,
                          bool number, fleck_color value)
{
    fleck_player *player = living_player(world, instance);
    for (int i = 0; player && name && color_is_sane(value) && i < player->effect->parameter_count;
         i++) {
        const fleck_parameter_info *parameter = &player->effect->parameters[i];
        if ((parameter->kind == FLECK_PARAMETER_NUMBER) != number ||
            strcmp(parameter->name, name) != 0)
            continue;
        const float parts[4] = {value.r, value.g, value.b, value.a};
        for (int part = 0; part < 4; part++) {
            float snapped = fabsf(parts[part]) < 1e-18F ? 0 : parts[part];
            if (player->parameters[4 * i + part] != snapped)
                note_change(world, player);
            player->parameters[4 * i + part] = snapped;
        }
        return true;
    }
    return false;
}

bool fleck_instance_set_number(fleck_world *world, fleck_instance instance, const char *name,
                               float value)
{
    return set_parameter(world, instance, name, true, (fleck_color){value, 0, 0, 1});
}

bool fleck_instance_set_vector(fleck_world *world, fleck_instance instance, const char *name,
                               fleck_vec3 value)
{
    return set_parameter(
        world, instance, name, false,
        (fleck_color){value.x, world->definition.y_down ? -value.y : value.y, value.z, 1});
}

bool fleck_instance_set_color(fleck_world *world, fleck_instance instance, const char *name,
                              fleck_color value)
{
    return set_parameter(world, instance, name, false, value);
}

// A size or a colour of the game's own needs a column, where the emitter may have had none.
static bool gain_columns(fleck_world *world, const fleck_player *player, fleck_stream *stream,
                         unsigned given)
{
    const fleck_emitter *emitter = stream->emitter;
    uint64_t wanted =
        (given & FLECK_BIRTH_WIDTH ? FLECK_COLUMNS(FLECK_SIZE, emitter->start.size.same ? 1 : 3)
                                   : 0) |
        (given & FLECK_BIRTH_COLOR ? FLECK_COLUMNS(FLECK_COLOR, 4) : 0);
    uint64_t gained = wanted & ~stream->live.columns;
    if (!gained)
        return true;
    fleck_store ghosts =
        fleck_store_layout(emitter, stream->live.columns | gained, stream->ghosts.capacity);
    if (!fleck_store_acquire(world, &ghosts))
        return false;
    // The ghosts' memory was taken first so that both stores change or neither does.
    if (!fleck_store_reshape(world, emitter, &stream->live, ghosts.columns,
                             stream->live.capacity)) {
        fleck_store_release(world, &ghosts);
        return false;
    }
    fleck_store_move(world, emitter, &stream->ghosts, &ghosts);
    world->kernels->backfill(world, player, stream, &stream->live, gained);
    world->kernels->backfill(world, player, stream, &stream->ghosts, gained);
    for (int axis = 0; axis < 3; axis++)
        if (gained >> (FLECK_SIZE + axis) & 1)
            stream->largest[axis] = emitter->size_reach[axis];
    return true;
}

int fleck_instance_emit(fleck_world *world, fleck_instance instance, int emitter, int count,
                        const fleck_birth *birth)
{
    fleck_birth own = fleck_birth_defaults();
    fleck_adopt(&own, sizeof own, birth);
    fleck_player *player = living_player(world, instance);
    if (!player || emitter < 0 || emitter >= player->effect->emitters.count || count <= 0 ||
        !player->streams[emitter].emitter->enabled || !vector_is_sane(own.position) ||
        !vector_is_sane(own.velocity) || !color_is_sane(own.color) ||
        !number_is_sane(own.lifetime) || !number_is_sane(own.width))
        return 0;
    if (player->stale)
        fleck_player_begin(world, player, player->age);
    fleck_stream *stream = &player->streams[emitter];
    if (!gain_columns(world, player, stream, own.given)) {
        stream->dropped += (uint64_t)count;
        stream->shed += (uint64_t)count;
        return 0;
    }
    if (stream->emitter->local) {
        fleck_affine inward = fleck_affine_inverse(&player->frame);
        own.position = affine_point(&inward, own.position);
        own.velocity = affine_vector(&inward, own.velocity);
    }
    if (own.given & FLECK_BIRTH_LIFETIME)
        player->longest_given_life = FLECK_MAX(player->longest_given_life, own.lifetime);

    // They are born in a substep of no length, at the end of the last one.
    player->fresh = player->ended = false;
    player->from_time = player->time;
    player->step = player->shift = 0;
    player->from = player->transform;
    for (int i = 0; i < player->effect->emitters.count; i++)
        player->streams[i].settled = player->streams[i].live.count;
    fleck_births births;
    fleck_births_open(&births, world, player, stream);
    births.by_hand = &own;
    int added = 0;
    for (; added < count && !births.full; added++)
        fleck_births_add(&births, 0, 0, count > 1 ? (uint64_t)added : stream->births,
                         count > 1 ? count : 0);
    fleck_births_deliver(&births);
    fleck_births_drop(&births, (uint64_t)(count - added));
    fleck_settle_newborn(world, player);
    world->seats[player->seat].weight = player_particles(player);
    return births.delivered;
}
