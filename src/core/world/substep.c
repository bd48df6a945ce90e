// One player's way through a tick.
#include "step.h"

#include "../tasks.h"

#define LONGEST_SUBSTEP (1.0 / 30)
#define SHORTEST_SKIP 2
#define MOST_PERIODS_PLAYED 4096 // in one tick, since each takes a substep

enum { UPDATE_SECONDS, BIRTH_SECONDS, REMOVAL_SECONDS };

static void turn_period(fleck_player *player)
{
    double start = floor((player->time + 4 * FLECK_INSTANT) / player->period);
    player->next_period = (start + 1) * player->period;
    if (player->next_period <= player->time)
        player->next_period = player->time + player->period;
    for (int i = 0; i < player->effect->emitters.count; i++)
        fleck_emission_rewind(player, &player->streams[i], start * player->period);
}

// Nothing that is alive now, or is born before `time`, will see the end of the tick.
static void skip_to(fleck_world *world, fleck_player *player, double time)
{
    double from = player->time;
    fleck_player_clear(world, player);
    player->time = time;
    if (player->period > 0 && time >= player->next_period) {
        turn_period(player);
        from = player->next_period - player->period;
    }
    for (int i = 0; i < player->effect->emitters.count; i++)
        fleck_emission_skip(player, &player->streams[i], from, time);
}

bool fleck_open_tick(fleck_world *world, fleck_player *player, const fleck_tick *tick)
{
    const fleck_effect *effect = player->effect;
    double seconds = !tick->scaled    ? tick->seconds
                     : player->paused ? 0
                                      : tick->seconds * player->time_scale;
    seconds = FLECK_MIN(seconds, FLECK_LONGEST_STEP);
    if (player->ended)
        return false;
    if (tick->scaled && seconds == 0) {
        // Time stands still for it, but it goes where it is put. The picture holds the last tick's
        // end.
        if (player->moved)
            fleck_player_place(world, player, &player->target);
        player->last_step = 0;
        return false;
    }
    if (player->travels)
        player->before = player->transform;
    player->travels = player->moved && tick->travel > 0;
    if (player->travels)
        player->goal = fleck_transform_mix(&player->transform, &player->target, tick->travel);
    player->moved &= tick->travel < 1;
    player->fresh &= !tick->scaled;
    player->opens_tick = true;
    player->last_step = seconds;
    player->from_time = player->tick_start = player->time;
    player->tick_end = player->time + seconds;
    double chain = effect->longest_chain + player->longest_given_life;
    if (player->period > 0)
        chain = FLECK_MIN(chain, MOST_PERIODS_PLAYED * player->period);
    // A step of a few seconds is taken whole, so that the game hears of all that happens in it.
    if (seconds > chain + SHORTEST_SKIP)
        skip_to(world, player, player->tick_end - chain - LONGEST_SUBSTEP);

    double longest = effect->needs & FLECK_NEEDS_SUBSTEPS ? LONGEST_SUBSTEP : FLECK_LONGEST_STEP;
    player->substep = player->tick_end - player->time;
    if (player->substep > longest)
        player->substep /=
            FLECK_CLAMP(-floor(1e-6 - player->substep / longest), 1, effect->most_substeps);
    return true;
}

static void prepare_stream(const fleck_world *world, const fleck_player *player,
                           fleck_stream *stream)
{
    const fleck_emitter *emitter = stream->emitter;
    const fleck_shape_type *shape = world->kernels->shapes[emitter->shape.type];
    if (shape->prepare)
        shape->prepare(emitter->shape.data, world, player, stream);
    for (int i = 0; i < emitter->phase_start[FLECK_PHASES]; i++) {
        const fleck_slot *slot = &emitter->running[i];
        if (!slot->game && world->kernels->modules[slot->type]->prepare)
            world->kernels->modules[slot->type]->prepare(slot->data, world, player, stream);
    }
}

// Drops the ghosts that have nothing more to show, and starts the bounds from the rest.
static void lay_ghosts(const fleck_world *world, const fleck_player *player, fleck_stream *stream)
{
    fleck_store *ghosts = &stream->ghosts;
    float *born = store_at(ghosts, FLECK_BORN);
    const float *lifetime = store_at(ghosts, FLECK_LIFETIME);
    const double shown =
        (world->definition.fixed_step > 0 ? player->tick_start : player->time) - player->epoch;
    int gone = 0;
    for (int i = 0; i < ghosts->count; i++) {
        born[i] -= player->shift;
        bool over =
            !((float)shown - born[i] - lifetime[i] < (float)stream->emitter->trail_lifetime);
        ghosts->marks[i / 64] = (i % 64 ? ghosts->marks[i / 64] : 0) | (uint64_t)over << (i % 64);
        gone += over;
    }
    if (gone)
        fleck_store_close_ranks(ghosts, 0, 0, ghosts->width);
    ghosts->count -= gone;
    world->kernels->enclose(ghosts, stream->emitter, &stream->bounds);
}

void fleck_open_substep(fleck_world *world, fleck_player *player)
{
    if (player->period > 0 && player->time >= player->next_period - 4 * FLECK_INSTANT)
        turn_period(player);
    const double from = player->from_time = player->time;
    double to = from + player->substep;
    if (to + player->substep * 1e-3 >= player->tick_end || to <= from)
        to = player->tick_end;
    if (player->period > 0 && player->next_period > from &&
        player->next_period < to - 4 * FLECK_INSTANT)
        to = player->next_period;
    player->time = to;
    player->step = (float)(to - from);
    player->shift = 0;
    if (to - player->epoch >= FLECK_EPOCH_SECONDS) {
        double shift = floor((to - player->epoch) / FLECK_EPOCH_SECONDS) * FLECK_EPOCH_SECONDS;
        player->epoch += shift;
        player->shift = (float)shift;
    }
    player->now = (float)(to - player->epoch);
    if (player->travels) {
        double length = FLECK_MAX(player->tick_end - player->tick_start, 1e-300);
        player->from = fleck_transform_mix(&player->before, &player->goal,
                                           (float)((from - player->tick_start) / length));
        player->transform = fleck_transform_mix(
            &player->before, &player->goal,
            to == player->tick_end ? 1 : (float)((to - player->tick_start) / length));
        fleck_player_reframe(world, player);
    }
    for (int i = 0; i < player->effect->emitters.count; i++) {
        fleck_stream *stream = &player->streams[i];
        stream->bounds = FLECK_EMPTY_BOX;
        stream->fastest = 0;
        stream->deaths = 0;
        stream->settled = -1;
        if (world->definition.clock && player->opens_tick)
            stream->seconds[UPDATE_SECONDS] = stream->seconds[BIRTH_SECONDS] =
                stream->seconds[REMOVAL_SECONDS] = 0;
        if (stream->ghosts.count)
            lay_ghosts(world, player, stream);
        if (stream->emitter->needs & FLECK_NEEDS_PREPARING)
            prepare_stream(world, player, stream);
    }
}

static bool leaves_ghosts(const fleck_stream *stream)
{
    return stream->emitter->ring_size || store_has(&stream->live, FLECK_PREVIOUS);
}

static void update_run(const fleck_world *world, const fleck_player *player, fleck_stream *stream,
                       int first, bool newborn, const fleck_stream *coming)
{
    fleck_pass pass;
    plan_pass(&pass, world, player, stream, first, stream->live.count - first, newborn);
    pass.coming = coming && coming->live.count ? &coming->live : NULL;
    (newborn ? kernels_for_run(world, &stream->live, first, pass.count) : world->kernels)
        ->update(&pass);
    merge_pass(stream, &pass);
}

// Where nothing needs the dead, one thread can remove them from each part while it is in the
// cache. Going from the last part to the first, that moves the same particles as doing it
// afterwards.
static void update_and_remove(fleck_world *world, const fleck_player *player, fleck_stream *stream)
{
    enum { PART = 32 * FLECK_BLOCK };
    fleck_store *live = &stream->live;
    for (int end = live->count, first = (end - 1) / PART * PART; first >= 0;
         end = first, first -= PART) {
        fleck_pass pass;
        plan_pass(&pass, world, player, stream, first, end - first, false);
        world->kernels->update(&pass);
        fleck_store_fill_holes(live, 0, first, end, 0, live->width);
        live->count -= pass.deaths;
        pass.deaths = 0;
        merge_pass(stream, &pass);
    }
}

void fleck_update_player(fleck_world *world, fleck_player *player, const fleck_player *next)
{
    for (int i = 0, count = player->effect->emitters.count; i < count; i++) {
        fleck_stream *stream = &player->streams[i];
        if (!stream->live.count)
            continue;
        double began = world_clock(world);
        const unsigned needs_dead = FLECK_NEEDS_HARVEST | FLECK_NEEDS_ORDER | FLECK_NEEDS_PREPARING;
        if (stream->live.count > FLECK_JOB_PARTICLES && !(stream->emitter->needs & needs_dead) &&
            !leaves_ghosts(stream) && !world->budgeted)
            update_and_remove(world, player, stream);
        else
            update_run(world, player, stream, 0, false,
                       i + 1 < count ? stream + 1
                       : next        ? next->streams
                                     : NULL);
        if (world->definition.clock)
            stream->seconds[UPDATE_SECONDS] += world_clock(world) - began;
    }
}

typedef struct removal {
    const fleck_stream *stream;
    int first, parts;
} removal;

static void remove_from_columns(int part, int worker, void *data)
{
    (void)worker;
    const removal *work = data;
    const fleck_store *store = &work->stream->live;
    int first_column = part ? store->width * part / work->parts : 0;
    int end_column =
        part + 1 < work->parts ? store->width * (part + 1) / work->parts : store->width;
    if (work->stream->emitter->needs & FLECK_NEEDS_ORDER)
        fleck_store_close_ranks(store, work->first, first_column, end_column);
    else
        fleck_store_fill_holes(store, work->first, work->first, store->count, first_column,
                               end_column);
}

// Harvests the particles that the last pass went over, from `first` on, and removes their dead.
static void reap(fleck_world *world, fleck_player *player, fleck_stream *stream, int first,
                 bool newborn, bool in_task)
{
    fleck_store *live = &stream->live, *ghosts = &stream->ghosts;
    const double began = world_clock(world);
    if ((stream->emitter->needs & FLECK_NEEDS_HARVEST) && first < live->count)
        kernels_for_run(world, live, first, live->count - first)
            ->harvest(world, player, stream, first, newborn);
    if (stream->deaths) {
        int wanted = FLECK_MIN(ghosts->count + stream->deaths, FLECK_MAX_PARTICLES);
        // If there is no memory for more, a trail only ends with its particle.
        if (leaves_ghosts(stream) && wanted > ghosts->capacity && !stream->emitter->capacity &&
            !in_task)
            fleck_store_reshape(world, stream->emitter, ghosts, live->columns,
                                FLECK_MIN(2 * wanted + 16, FLECK_MAX_PARTICLES));
        if (leaves_ghosts(stream))
            fleck_store_copy_marked(live, first, ghosts);
        bool shared = !in_task && live->count - first > 8 * FLECK_JOB_PARTICLES;
        removal work = {stream, first,
                        shared ? FLECK_MIN(world->definition.threads, live->width) : 1};
        if (shared)
            fleck_for_each(world, work.parts, remove_from_columns, &work);
        else
            remove_from_columns(0, 0, &work);
        live->count -= stream->deaths;
        world_count_particles(world, -stream->deaths);
        stream->deaths = 0;
    }
    stream->settled = live->count;
    if (world->definition.clock)
        stream->seconds[REMOVAL_SECONDS] += world_clock(world) - began;
}

// Gives the newborn the rest of their step. Parents come first, so that children are all there.
static void raise_newborn(fleck_world *world, fleck_player *player, bool emit, bool in_task)
{
    for (int i = 0; i < player->effect->emitters.count; i++) {
        fleck_stream *stream = &player->streams[player->effect->order[i]];
        const double began = world_clock(world);
        if (emit)
            fleck_emit(world, player, stream);
        int count = stream->live.count - stream->settled;
        if (count > 2 * FLECK_JOB_PARTICLES && !in_task && world->jobs)
            fleck_update_in_jobs(world, player, stream, stream->settled);
        else if (count)
            update_run(world, player, stream, stream->settled, true, NULL);
        if (world->definition.clock)
            stream->seconds[BIRTH_SECONDS] += world_clock(world) - began;
        if (count)
            reap(world, player, stream, stream->settled, true, in_task);
    }
}

// Whether settling is sure to stay inside the player, and inside the memory that it has.
static bool settles_alone(const fleck_player *player)
{
    for (int i = 0; i < player->effect->emitters.count; i++) {
        const fleck_stream *stream = &player->streams[i];
        const fleck_store *live = &stream->live, *ghosts = &stream->ghosts;
        int room = live->capacity - live->count + stream->deaths;
        if (stream->emitter->capacity)
            continue;
        // Any of the newborn may die at once and need a ghost.
        if (leaves_ghosts(stream))
            room = FLECK_MIN(room, ghosts->capacity - ghosts->count - stream->deaths);
        if (room < 0 || !fleck_emission_fits(player, stream, room))
            return false;
    }
    return true;
}

bool fleck_settle_player(fleck_world *world, fleck_player *player, bool in_task)
{
    const fleck_effect *effect = player->effect;
    if (in_task && !settles_alone(player))
        return false;
    // Children first: their dead make room before their parents' harvest fills it.
    for (int i = effect->emitters.count - 1; i >= 0; i--)
        reap(world, player, &player->streams[effect->order[i]], 0, false, in_task);
    raise_newborn(world, player, true, in_task);
    player->opens_tick = false;
    return true;
}

void fleck_settle_newborn(fleck_world *world, fleck_player *player)
{
    raise_newborn(world, player, false, false);
}
