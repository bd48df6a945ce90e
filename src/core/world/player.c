// A player's life: its memory, its place, and its start.
#include "step.h"

#include <string.h>

#define SEEK_STEP (1.0 / 60)
// A seek replays this much besides the longest chain of lifetimes, step by step; what lies
// before that is skipped.
#define SEEK_REPLAYED_SECONDS 10

uint64_t fleck_stream_columns(const fleck_world *world, const fleck_emitter *emitter, double period)
{
    uint64_t columns = emitter->columns | (period > 0 ? FLECK_COLUMNS(FLECK_ID, 1) : 0);
    if (world->definition.fixed_step == 0)
        return columns;
    uint64_t moving = FLECK_COLUMNS(FLECK_POSITION, 6) | FLECK_COLUMNS(FLECK_MOTION, 3);
    if (emitter->has_game_module)
        moving |= FLECK_COLUMNS(FLECK_SIZE, FLECK_MOTION - FLECK_SIZE);
    if (emitter->needs & FLECK_NEEDS_SPIN)
        moving |= FLECK_COLUMNS(FLECK_ROTATION, 1);
    return columns | (columns & moving) << FLECK_PREVIOUS;
}

int fleck_fixed_ghost_capacity(const fleck_world *world, const fleck_emitter *emitter)
{
    if (!emitter->ring_size && world->definition.fixed_step == 0)
        return 0;
    // A slot can leave one ghost for each life that it has in a trail's time.
    double lives = 1 + floor(emitter->trail_lifetime / emitter->longest_life);
    return (int)FLECK_MIN(emitter->capacity * FLECK_MIN(lives, 4), FLECK_MAX_PARTICLES);
}

fleck_player *fleck_player_create(fleck_world *world, fleck_effect *effect, double period)
{
    const size_t parameter_bytes = (size_t)effect->parameter_count * 4 * sizeof(float);
    const size_t bytes = sizeof(fleck_player) +
                         (size_t)effect->emitters.count * sizeof(fleck_stream) + parameter_bytes;
    fleck_player *player = fleck_world_take(world, bytes);
    if (!player)
        return NULL;
    memset(player, 0, bytes);
    player->effect = fleck_effect_retain(effect);
    player->parameters = memcpy(player->streams + effect->emitters.count,
                                effect->initial_parameters, parameter_bytes);
    player->bytes = bytes;
    player->period = period;
    player->time_scale = 1;
    player->tint = (fleck_color){1, 1, 1, 1};
    // Pools that cannot all fit are refused before any is filled.
    size_t room = world->definition.memory_cap;
    bool fits = true;
    for (int i = 0; i < effect->emitters.count; i++) {
        fleck_stream *stream = &player->streams[i];
        const fleck_emitter *emitter = stream->emitter = effect_emitter(effect, i);
        const uint64_t columns = fleck_stream_columns(world, emitter, period);
        stream->live =
            fleck_store_layout(emitter, columns, emitter->enabled ? emitter->capacity : 0);
        stream->ghosts = fleck_store_layout(
            emitter, columns, emitter->enabled ? fleck_fixed_ghost_capacity(world, emitter) : 0);
        fits =
            fits && stream->live.bytes <= room && stream->ghosts.bytes <= room - stream->live.bytes;
        room -= stream->live.bytes + stream->ghosts.bytes;
    }
    for (int i = 0; fits && i < effect->emitters.count; i++)
        fits = fleck_store_acquire(world, &player->streams[i].live) &&
               fleck_store_acquire(world, &player->streams[i].ghosts);
    if (fits)
        return player;
    fleck_player_destroy(world, player);
    return NULL;
}

void fleck_player_clear(fleck_world *world, fleck_player *player)
{
    for (int i = 0; i < player->effect->emitters.count; i++) {
        fleck_stream *stream = &player->streams[i];
        world_count_particles(world, -stream->live.count);
        stream->live.count = stream->ghosts.count = stream->settled = 0;
        stream->bounds = FLECK_EMPTY_BOX;
        stream->largest[0] = stream->largest[1] = stream->largest[2] = 0;
    }
}

void fleck_player_destroy(fleck_world *world, fleck_player *player)
{
    fleck_player_clear(world, player);
    for (int i = 0; i < player->effect->emitters.count; i++) {
        fleck_stream *stream = &player->streams[i];
        world->dropped += stream->dropped;
        world->shed += stream->shed;
        fleck_store_release(world, &stream->live);
        fleck_store_release(world, &stream->ghosts);
    }
    fleck_effect_release(player->effect);
    fleck_world_retire(world, player, player->bytes);
}

static fleck_affine upright_frame(const fleck_world *world, const fleck_transform *transform)
{
    fleck_affine frame = fleck_affine_of(transform);
    if (world->definition.y_down)
        frame.y = vec3_scale(frame.y, -1);
    return frame;
}

void fleck_player_reframe(const fleck_world *world, fleck_player *player)
{
    const fleck_vec3 scale = player->transform.scale;
    const bool flat = player->effect->dimensions == 2;
    const float x = fabsf(scale.x), y = fabsf(scale.y), z = fabsf(scale.z);
    player->frame = upright_frame(world, &player->transform);
    // A flat effect has no use for a depth, and a game may leave its scale at 0.
    if (flat && z == 0)
        player->frame.z = fleck_xyz(0, 0, 1);
    player->scale = flat ? (x + y) / 2 : x + ((y - x) + (z - x)) / 3;
    player->mirrored = ((scale.x < 0) != (scale.y < 0)) != (scale.z < 0 && !flat);
}

void fleck_player_place(const fleck_world *world, fleck_player *player,
                        const fleck_transform *transform)
{
    player->transform = player->target = player->before = *transform;
    player->moved = player->travels = false;
    fleck_player_reframe(world, player);
}

fleck_affine fleck_frame_before(const fleck_world *world, const fleck_player *player, float left)
{
    if (!player->travels || !(left > 0 && player->step > 0))
        return player->frame;
    fleck_transform then = fleck_transform_mix(&player->from, &player->transform,
                                               FLECK_MAX(1 - left / player->step, 0));
    return upright_frame(world, &then);
}

fleck_affine fleck_drawn_frame(const fleck_world *world, const fleck_player *player)
{
    if (!player->travels || world->definition.fixed_step == 0)
        return player->frame;
    fleck_transform between =
        fleck_transform_mix(&player->before, &player->transform, 1 - world_lag(world));
    return upright_frame(world, &between);
}

bool fleck_player_is_spent(const fleck_player *player)
{
    if (player->keep && !player->stopped)
        return false;
    for (int i = 0; i < player->effect->emitters.count; i++) {
        const fleck_stream *stream = &player->streams[i];
        if (stream->live.count || stream->ghosts.count || !fleck_emission_is_over(player, stream))
            return false;
    }
    return true;
}

static void run_alone(fleck_world *world, fleck_player *player, double seconds)
{
    fleck_seat seat = {.player = player, .weight = player_particles(player)};
    fleck_run_tick(world, &seat, 1, &(fleck_tick){seconds, 0, false});
}

// Takes the steps that a world would have, so that it gets the bits that playing would give.
static void replay(fleck_world *world, fleck_player *player, double seconds)
{
    const double step = world->definition.fixed_step > 0 ? world->definition.fixed_step : SEEK_STEP;
    const double replayed = floor((player->effect->longest_chain + SEEK_REPLAYED_SECONDS) / step);
    const double all = floor((seconds + FLECK_INSTANT) / step), rest = seconds - all * step;
    const int steps = (int)FLECK_MIN(FLECK_MIN(all, replayed), 2 * player->effect->most_substeps);
    if (all > steps)
        run_alone(world, player, (all - steps) * step);
    for (int i = 0; i < steps && !player->ended; i++)
        run_alone(world, player, step);
    if (rest > FLECK_INSTANT || all == 0)
        run_alone(world, player, FLECK_MAX(rest, 0));
}

void fleck_player_begin(fleck_world *world, fleck_player *player, double age)
{
    const fleck_effect *effect = player->effect;
    const double warm_up = player->period > 0
                               ? -floor(-effect->prewarm / player->period) * player->period
                               : effect->prewarm;
    const bool was_replaying = world->replaying;
    fleck_player_clear(world, player);
    player->time = player->next_period = 0 - warm_up;
    player->epoch = floor(player->time / FLECK_EPOCH_SECONDS) * FLECK_EPOCH_SECONDS;
    player->now = (float)(player->time - player->epoch);
    player->age = age;
    player->longest_given_life = 0;
    player->fresh = true;
    player->stale = player->stopped = player->ended = false;
    for (int i = 0; i < effect->emitters.count; i++) {
        fleck_stream *stream = &player->streams[i];
        stream->births = 0;
        stream->counters.bursts = 0;
        stream->anchors[0] = stream->anchors[1] = fleck_xyz(0, 0, 0);
        stream->key_base = stream->key_offset = fleck_mix2(player->seed, stream->emitter->salt);
        fleck_emission_rewind(player, stream, 0 - stream->emitter->prewarm);
    }
    world->replaying = true;
    if (warm_up > 0)
        run_alone(world, player, warm_up);
    if (age >= 0)
        replay(world, player, age);
    world->replaying = was_replaying;
    player->last_step = 0;
    world->seats[player->seat].weight = player_particles(player);
}
