// Steps a whole world: shares the players' substeps out among threads, and keeps their results in
// play order.
#include "step.h"

#include "../tasks.h"
#include "sanity.h"

// A seat's progress through a tick.
enum { SEAT_WAITING, SEAT_BETWEEN_SUBSTEPS, SEAT_UPDATED, SEAT_DONE };

// What a player costs besides its particles, in particles.
#define PLAYER_WEIGHT 128
// Of a step that is very many fixed steps, only so many are taken one by one.
#define MOST_FIXED_TICKS 1e6

typedef struct tick_work {
    fleck_world *world;
    fleck_seat *seats;
    const fleck_tick *tick;
    int job_count;
} tick_work;

static bool open_seat(const tick_work *work, fleck_seat *seat)
{
    if (seat->progress == SEAT_WAITING &&
        (!seat->player || !fleck_open_tick(work->world, seat->player, work->tick)))
        seat->progress = SEAT_DONE;
    if (seat->progress == SEAT_DONE)
        return false;
    fleck_open_substep(work->world, seat->player);
    seat->progress = SEAT_UPDATED;
    return true;
}

static void settle_seat(fleck_world *world, fleck_seat *seat, bool in_task)
{
    fleck_player *player = seat->player;
    if (!fleck_settle_player(world, player, in_task))
        return;
    seat->weight = player_particles(player);
    seat->progress = player->time < player->tick_end ? SEAT_BETWEEN_SUBSTEPS : SEAT_DONE;
    if (seat->progress == SEAT_DONE && !seat->weight && fleck_player_is_spent(player)) {
        player->ended = true;
        fleck_atomic_add(&world->departures, 1);
    }
}

// Small players go through their whole substep in one visit, while they are in the cache, unless
// the order among players matters to it: for events, or for the budget.
static void step_seats(const tick_work *work, int first, int end, bool in_task)
{
    // Last first, so that the draw which follows begins with what is still in the cache.
    for (int i = end - 1; i >= first; i--) {
        fleck_seat *seat = &work->seats[i];
        // The next player's own memory has arrived by now, and says where its particles are.
        const fleck_player *next = i - 1 >= first ? seat[-1].player : NULL;
        if (i - 3 >= first && seat[-3].player)
            player_prefetch(seat[-3].player, true);
        if (!open_seat(work, seat))
            continue;
        fleck_update_player(work->world, seat->player, next);
        if (!work->world->budgeted && !(seat->player->effect->needs & FLECK_NEEDS_HARVEST))
            settle_seat(work->world, seat, in_task);
    }
}

static void run_job(int index, int worker, void *data)
{
    (void)worker;
    const tick_work *work = data;
    fleck_job *job = &work->world->jobs[index];
    if (!job->stream) {
        step_seats(work, job->first_seat, job->end_seat, true);
        return;
    }
    double began = world_clock(work->world);
    work->world->kernels->update(&job->pass);
    job->seconds = world_clock(work->world) - began;
}

static void run_jobs(tick_work *work)
{
    fleck_for_each(work->world, work->job_count, run_job, work);
    for (int i = 0; i < work->job_count; i++) {
        fleck_job *job = &work->world->jobs[i];
        if (!job->stream)
            continue;
        merge_pass(job->stream, &job->pass);
        job->stream->seconds[0] += job->pass.newborn ? 0 : job->seconds;
    }
    work->job_count = 0;
}

static void add_job(tick_work *work, fleck_job job)
{
    work->world->jobs[work->job_count++] = job;
    if (work->job_count == FLECK_MOST_JOBS)
        run_jobs(work);
}

static void add_passes(tick_work *work, const fleck_player *player, fleck_stream *stream, int first,
                       bool newborn)
{
    for (; first < stream->live.count; first += FLECK_JOB_PARTICLES) {
        int count = FLECK_MIN(stream->live.count - first, FLECK_JOB_PARTICLES);
        fleck_job job = {.stream = stream};
        plan_pass(&job.pass, work->world, player, stream, first, count, newborn);
        add_job(work, job);
    }
}

void fleck_update_in_jobs(fleck_world *world, const fleck_player *player, fleck_stream *stream,
                          int first)
{
    tick_work work = {.world = world};
    add_passes(&work, player, stream, first, true);
    run_jobs(&work);
}

// Large players are split into passes, and runs of small ones are grouped.
static void share_out(tick_work *work, int count)
{
    for (int i = 0, first = 0, weight = 0; i < count; i++) {
        fleck_seat *seat = &work->seats[i];
        bool large = seat->weight > FLECK_JOB_PARTICLES;
        weight += large || seat->progress == SEAT_DONE ? 0 : seat->weight + PLAYER_WEIGHT;
        if (large || weight >= FLECK_JOB_PARTICLES || i + 1 == count) {
            if (weight)
                add_job(work, (fleck_job){.first_seat = first, .end_seat = i + !large});
            first = i + 1;
            weight = 0;
        }
        if (large && open_seat(work, seat))
            for (int emitter = 0; emitter < seat->player->effect->emitters.count; emitter++)
                add_passes(work, seat->player, &seat->player->streams[emitter], 0, false);
    }
    run_jobs(work);
}

void fleck_run_tick(fleck_world *world, fleck_seat *seats, int count, const fleck_tick *tick)
{
    tick_work work = {world, seats, tick, 0};
    for (int i = 0; i < count; i++)
        seats[i].progress = SEAT_WAITING;
    for (bool more = count > 0; more;) {
        if (world->jobs)
            share_out(&work, count);
        else
            step_seats(&work, 0, count, false);
        more = false;
        for (int i = 0; i < count; i++) {
            if (seats[i].progress == SEAT_UPDATED)
                settle_seat(world, &seats[i], false);
            more |= seats[i].progress != SEAT_DONE;
        }
    }
}

static void rewarm_stale_players(fleck_world *world)
{
    for (int i = 0; i < world->seat_count; i++) {
        fleck_player *player = world->seats[i].player;
        if (player && player->stale)
            fleck_player_begin(world, player, player->age);
    }
    world->has_stale = false;
}

// Ended instances go at a tick and not at a call, so that ids do not depend on the frame rate.
static void tick_world(fleck_world *world, const fleck_tick *tick)
{
    if (world->departures)
        fleck_world_clear_departures(world, true);
    fleck_run_tick(world, world->seats, world->seat_count, tick);
}

static void run_fixed_ticks(fleck_world *world, double seconds)
{
    const double step = world->definition.fixed_step;
    double available = world->lead + seconds, ticks = floor((available + FLECK_INSTANT) / step);
    while (ticks > 0) {
        double taken = ticks > MOST_FIXED_TICKS ? ticks - MOST_FIXED_TICKS / 1000 : 1,
               length = taken * step;
        bool arrives = available - length <= FLECK_INSTANT;
        tick_world(world, &(fleck_tick){length, arrives ? 1 : (float)(length / available), true});
        available -= length;
        ticks -= taken;
    }
    world->lead = FLECK_CLAMP(available, 0, step);
}

bool fleck_world_step(fleck_world *world, double seconds)
{
    if (!duration_is_sane(seconds))
        return false;
    world->event_count = 0;
    if (world->has_stale)
        rewarm_stale_players(world);
    if (seconds == 0)
        return true;

    if (world->definition.fixed_step > 0)
        run_fixed_ticks(world, seconds);
    else
        tick_world(world, &(fleck_tick){seconds, 1, true});
    return true;
}
