// The state of a world: its players (the instances), and their streams (the emitters).
#ifndef FLECK_STATE_H
#define FLECK_STATE_H

#include "store.h"

#include "fleck/instance.h"

// Instants that are this close are one instant, so that no birth depends on how steps add up.
#define FLECK_INSTANT 1e-9
#define FLECK_MOST_LAYER 1000000000
#define FLECK_NEVER 1e300
#define FLECK_LONGEST_STEP 1e9
// Birth instants stay within this many seconds of the epoch, where a float is fine enough.
#define FLECK_EPOCH_SECONDS 4
// A particle that gets this far from the origin dies, so that no state is infinite.
#define FLECK_FAR 1e15F

#define FLECK_EMPTY_BOX \
    ((fleck_box){{FLECK_FAR, FLECK_FAR, FLECK_FAR}, {-FLECK_FAR, -FLECK_FAR, -FLECK_FAR}})

// A rate's integral, as the births that it has given and what is left over.
typedef struct fleck_tally {
    double carry;
    uint64_t births;
} fleck_tally;

typedef struct fleck_counters {
    fleck_tally by_time, by_distance;
    double next_burst; // on the emitter's clock
    uint32_t bursts;   // fired so far; a ribbon runs through each
} fleck_counters;

// In this struct and the next, what every draw reads comes first, and then what every step does:
// with thousands of instances, their lines of cache are much of the cost.
typedef struct fleck_stream {
    _Alignas(64) const fleck_emitter *emitter;
    fleck_store live;
    uint64_t texture;
    // The dead that are still drawn: for their trails, or until a fixed step has been shown.
    fleck_store ghosts;
    float largest[3]; // of the stored sizes
    float fastest;
    fleck_box bounds; // of the places, in the space of the simulation

    int settled; // during a step: the particles before this slot have had it
    int deaths;  // during a step: how many the last pass marked
    uint32_t key_base, key_offset;
    double origin; // the instance's time at which the emitter's clock reads 0
    uint64_t births;
    fleck_counters counters;
    uint64_t dropped, shed; // the second are those of the first that lacked memory

    fleck_vec3 anchors[2];       // where a line's ends stood when the step began
    fleck_vec3 anchor_shifts[2]; // during a step: how far they move
    double seconds[3];           // spent on updates, births and removal
} fleck_stream;

typedef struct fleck_player {
    fleck_effect *effect;
    float *parameters;
    double last_step;   // its share of the world's last tick
    float now;          // its time since the epoch
    fleck_affine frame; // from the instance to the world, upright under `y_down`
    float scale;        // the mean over the axes
    fleck_color tint;
    int layer;
    bool mirrored;

    bool paused, stopped, keep, ended;
    bool fresh; // it has not been stepped
    bool stale; // it is fresh, and was changed after it warmed up
    bool moved; // `target` differs from `transform`
    float time_scale;
    float longest_given_life; // of the particles that were emitted by hand
    // A tick of the world is cut into substeps. These describe the one under way.
    bool travels, opens_tick;
    float step;
    float shift; // how far the epoch has just moved
    double from_time, tick_start, tick_end, substep;
    double time;
    double epoch; // birth instants are floats that count from here
    double period;

    fleck_transform transform, target;
    fleck_transform before; // at the start of the last tick
    fleck_transform goal;   // at the end of this tick
    fleck_transform from;   // at the start of this substep
    double age;             // that it was last begun with
    double next_period;
    uint64_t user;
    uint32_t seed;
    fleck_instance id;
    int seat;
    size_t bytes;
    fleck_stream streams[];
} fleck_player;

// A place in the play order.
typedef struct fleck_seat {
    fleck_player *player;     // NULL once it is gone
    int weight;               // its particles after its last step
    int progress;             // through the tick under way
    fleck_player *understudy; // while a snapshot is being checked: who will sit here
} fleck_seat;

// What an id's index names.
typedef struct fleck_berth {
    fleck_player *player;
    uint32_t generation;
    uint32_t next_free; // an index plus one
    bool claimed;       // while a snapshot is being checked
} fleck_berth;

typedef struct fleck_spare {
    struct fleck_spare *next;
    size_t bytes;
} fleck_spare;

struct fleck_world {
    fleck_world_definition definition;
    const struct fleck_kernels *kernels;
    bool foresees_stores;    // of the processor
    struct fleck_crew *crew; // the world's own threads, or NULL
    struct fleck_job *jobs;

    fleck_seat *seats;
    int seat_count, seat_room;
    fleck_berth *berths;
    int berth_count, berth_room;
    uint32_t first_free; // an index plus one
    int departures;      // seats to clear before the next step
    bool has_stale;
    uint64_t plays;
    double lead; // time given but not yet simulated, less than a fixed step

    bool budgeted;
    int budget_left;

    fleck_event *events;
    int event_count;
    bool muted, replaying;
    uint64_t dropped, shed; // by instances that are gone
    uint64_t dropped_events;

    uint32_t force_slots;
    uint64_t collider_slots;
    fleck_force forces[FLECK_MAX_FORCES];
    fleck_collider colliders[FLECK_MAX_COLLIDERS];

    size_t bytes, spare_bytes;
    fleck_spare *spares[64];
    fleck_spare *slabs; // the newest first, each with the bytes that have been cut from it
};

// The world's memory, under its cap. What is retired is kept for the next request of that size.
void *fleck_world_take(fleck_world *world, size_t bytes);
void fleck_world_retire(fleck_world *world, void *memory, size_t bytes);
void fleck_world_free(fleck_world *world, void *memory, size_t bytes);
void fleck_world_free_spares(fleck_world *world, bool slabs_too);

// Room for so many seats and berths.
bool fleck_world_make_room(fleck_world *world, int seats, int berths);
void fleck_world_clear_departures(fleck_world *world, bool ended_too);

// Tasks may call this: their sum is the same in any order.
static inline void world_count_particles(fleck_world *world, int change)
{
    if (world->budgeted)
        fleck_atomic_add(&world->budget_left, -change);
}

// NULL if the id is out of date. The player may have ended in the last step.
fleck_player *fleck_find_player(const fleck_world *world, fleck_instance instance);

// A player with no particles, seat or id, and with stores only where the capacity is fixed.
fleck_player *fleck_player_create(fleck_world *world, fleck_effect *effect, double period);
void fleck_player_destroy(fleck_world *world, fleck_player *player);
uint64_t fleck_stream_columns(const fleck_world *world, const fleck_emitter *emitter,
                              double period);
int fleck_fixed_ghost_capacity(const fleck_world *world, const fleck_emitter *emitter);

// Puts it there at once.
void fleck_player_place(const fleck_world *world, fleck_player *player,
                        const fleck_transform *transform);
void fleck_player_clear(fleck_world *world, fleck_player *player);
// Takes it back to its start and warms it up; then replays it to `age`, unless that is negative.
void fleck_player_begin(fleck_world *world, fleck_player *player, double age);
bool fleck_player_is_spent(const fleck_player *player);
// Works out the frame, scale and mirroring from the transform.
void fleck_player_reframe(const fleck_world *world, fleck_player *player);

static inline int player_particles(const fleck_player *player)
{
    int64_t count = 0;
    for (int i = 0; i < player->effect->emitters.count; i++)
        count += player->streams[i].live.count;
    return (int)FLECK_MIN(count, INT32_MAX);
}

// Asks for what a step, or only a draw, reads of a player of one emitter.
static FLECK_INLINE void player_prefetch(const fleck_player *player, bool stepping)
{
    const size_t own =
        stepping ? offsetof(fleck_player, transform) : offsetof(fleck_player, paused);
    const size_t of_stream =
        stepping ? offsetof(fleck_stream, anchors) : offsetof(fleck_stream, settled);
    FLECK_UNROLL
    for (size_t at = 0; at < own; at += 64)
        FLECK_PREFETCH((const char *)player + at);
    FLECK_UNROLL
    for (size_t at = 0; at < of_stream; at += 64)
        FLECK_PREFETCH((const char *)player->streams + at);
    if (stepping)
        FLECK_PREFETCH(player->streams + 1);
}

// How much of a step ago the picture is, under a fixed step.
static inline float world_lag(const fleck_world *world)
{
    double step = world->definition.fixed_step;
    return step > 0 ? (float)(1 - world->lead / step) : 0;
}

// The instance's frame so many seconds before the end of its substep.
fleck_affine fleck_frame_before(const fleck_world *world, const fleck_player *player, float left);
// The instance's frame as it is drawn.
fleck_affine fleck_drawn_frame(const fleck_world *world, const fleck_player *player);

static inline void box_include(fleck_box *box, const fleck_box *other)
{
    box->min =
        (fleck_vec3){FLECK_MIN(other->min.x, box->min.x), FLECK_MIN(other->min.y, box->min.y),
                     FLECK_MIN(other->min.z, box->min.z)};
    box->max =
        (fleck_vec3){FLECK_MAX(other->max.x, box->max.x), FLECK_MAX(other->max.y, box->max.y),
                     FLECK_MAX(other->max.z, box->max.z)};
}

#endif
