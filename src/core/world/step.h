// A step of the world is one tick, or under a fixed step several. Each player cuts a tick into
// substeps, and each substep goes: open, update (in parallel), settle.
#ifndef FLECK_STEP_H
#define FLECK_STEP_H

#include "../kernels.h"

// A large emitter is split into jobs of so many particles.
#define FLECK_JOB_PARTICLES (64 * FLECK_BLOCK)
#define FLECK_MOST_JOBS 256

typedef struct fleck_tick {
    double seconds;
    float travel; // the share of its way to its target that an instance goes
    bool scaled;  // by each instance's time scale, and stopped by its pause
} fleck_tick;

typedef struct fleck_job {
    int first_seat, end_seat; // whole small players, or if there are none:
    fleck_stream *stream;
    fleck_pass pass;
    double seconds;
} fleck_job;

// False if the player has nothing to do in this tick.
bool fleck_open_tick(fleck_world *world, fleck_player *player, const fleck_tick *tick);
void fleck_open_substep(fleck_world *world, fleck_player *player);

// A pass over part of a stream may run on any thread; what it found is merged on one.
static FLECK_INLINE void plan_pass(fleck_pass *pass, const fleck_world *world,
                                   const fleck_player *player, const fleck_stream *stream,
                                   int first, int count, bool newborn)
{
    pass->world = world;
    pass->player = player;
    pass->stream = stream;
    pass->first = first;
    pass->count = count;
    pass->mark_base = newborn ? stream->settled : 0;
    pass->newborn = newborn;
    pass->coming = NULL;
    pass->bounds = FLECK_EMPTY_BOX;
    pass->fastest = pass->largest[0] = pass->largest[1] = pass->largest[2] = 0;
}

static FLECK_INLINE void merge_pass(fleck_stream *stream, const fleck_pass *pass)
{
    stream->deaths += pass->deaths;
    box_include(&stream->bounds, &pass->bounds);
    stream->fastest = FLECK_MAX(pass->fastest, stream->fastest);
    for (int axis = 0; axis < 3 && stream->emitter->has_game_module; axis++)
        stream->largest[axis] = FLECK_MAX(pass->largest[axis], stream->largest[axis]);
}

// `next` is the player that this thread will come to, or NULL.
void fleck_update_player(fleck_world *world, fleck_player *player, const fleck_player *next);

// Harvests, removes the dead, and bears the new. In a task it may not allocate: where it might
// have to, it does nothing and returns false. A task may not settle an effect that has a harvest.
bool fleck_settle_player(fleck_world *world, fleck_player *player, bool in_task);
// The same for particles that were just emitted by hand.
void fleck_settle_newborn(fleck_world *world, fleck_player *player);

// Runs a tick for some seats, which need not be the world's own.
void fleck_run_tick(fleck_world *world, fleck_seat *seats, int count, const fleck_tick *tick);
// Updates the particles from `first` on, on all threads if they are many.
void fleck_update_in_jobs(fleck_world *world, const fleck_player *player, fleck_stream *stream,
                          int first);

static inline double world_clock(const fleck_world *world)
{
    return world->definition.clock ? world->definition.clock(world->definition.clock_user) : 0;
}

#endif
