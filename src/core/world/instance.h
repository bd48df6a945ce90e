// An instance of an effect: what is saved of it, and the scratch of its tick.
#ifndef FLECK_CORE_INSTANCE_H
#define FLECK_CORE_INSTANCE_H

#include "core/particles/bounds.h"
#include "fleck/instance.h"

#define FLECK_MAX_LAYER 1000000000
#define FLECK_MAX_STEP 1e9
// Birth instants stay within this many seconds of the epoch, where a float is fine enough.
#define FLECK_EPOCH_SECONDS 4

// All that a snapshot holds of an instance, besides its parameters and its emitters.
typedef struct fleck_saved_instance {
    int layer;
    bool paused, stopped, keep, ended;
    bool fresh;            // it has not been stepped
    bool stale;            // it is fresh, and was changed after its prewarm
    bool moved;            // `target` differs from `transform`
    bool parameters_moved; // they differ from those before
    bool travels;          // it moved in the last tick
    bool essential;
    bool asleep;
    bool textured; // the game has given it a texture, which its emitters hold
    bool altered;  // the game has done to it what a replay from its start would not
    int priority;
    float time_scale;
    float density;        // the fraction of its particles that its distance has left it
    float max_given_life; // of the particles that were emitted by hand
    double time;
    double epoch;     // birth instants are floats that count from here
    double last_step; // its seconds in the world's last tick
    double period, next_period;
    double owed; // seconds that have passed for it, and that it has not simulated

    double age;          // that it was last started with; negative for none
    double forgiven;     // seconds that it need not simulate, as it had settled
    double slept_at;     // on the world's clock
    double disturbed_at; // when it was last moved or its parameters changed, on the world's clock
    double stop_time;    // when it was stopped, if it is
    fleck_transform transform, target;
    fleck_transform before; // at the start of the last tick
    fleck_color tint;
    uint64_t user;
    uint32_t seed;
    fleck_instance id;
} fleck_saved_instance;

// Scratch for the tick under way, which is cut into substeps. It is never saved.
typedef struct fleck_tick_scratch {
    double start, end, substep;
    double idle_until; // the world's `ticks_run` at which it joins a long step again
    float interval;    // above 0: it saves up its time, and steps only so often
    float arrival;     // the fraction of the distance to their targets that things go
} fleck_tick_scratch;

// What every step and draw reads comes first, up to `saved.age`.
typedef struct fleck_instance_state {
    fleck_effect *effect;
    // A dormant instance has none: it is asleep, and will start anew at its time when it wakes.
    fleck_emitter_state *emitters;
    int emitter_count;
    bool on_gpu;             // some of them are
    fleck_uniforms uniforms; // worked out from `saved` and `tick`
    float *parameters; // four floats each; then the same again as they were before, for colliders
    fleck_tick_scratch tick;
    fleck_saved_instance saved;
    fleck_transform goal; // where the tick under way takes it, if it travels
    fleck_travel travel;
    int order_index;                    // negative if it is not in the order
    fleck_effect *next_effect;          // if it is stopped: what it will play when it starts again
    struct fleck_trigger_log *triggers; // NULL until it is retriggered
    size_t bytes;
    bool sphere_is_stale;
} fleck_instance_state;

// When an instance was retriggered, so that a reload can replay it.
typedef struct fleck_trigger_log {
    uint64_t count;
    double times[31]; // of the last ones, in a ring
} fleck_trigger_log;

static inline float *instance_parameters_before(const fleck_instance_state *instance)
{
    FLECK_ASSERT(instance->effect->plan.needs & FLECK_NEEDS_PARAMETERS_BEFORE);
    return instance->parameters + 4 * instance->effect->parameter_count;
}

// An instance with no particles, order entry or id. NULL if memory runs out.
fleck_instance_state *fleck_create_instance(fleck_world *world, fleck_effect *effect, double period,
                                            bool dormant);
// Gives a dormant instance its emitters, with stores only where the capacity is fixed; and back.
bool fleck_create_emitters(fleck_world *world, fleck_instance_state *instance);
void fleck_destroy_emitters(fleck_world *world, fleck_instance_state *instance);
void fleck_destroy_instance(fleck_world *world, fleck_instance_state *instance);
uint64_t fleck_emitter_columns(const fleck_world *world, const fleck_emitter *emitter,
                               double period);

// Adds an offset, in an effect's axes, to those of its parameters that are positions in the world.
void fleck_shift_parameters(const fleck_effect *effect, float *parameters, const double offset[3]);

// Gives it the initial values of its parameters.
void fleck_reset_parameters(const fleck_world *world, fleck_instance_state *instance);
// Puts it there at once.
void fleck_place_instance(fleck_instance_state *instance, const fleck_transform *transform);
// Removes its particles.
void fleck_clear_instance(fleck_world *world, fleck_instance_state *instance);
// Takes it back to before its prewarm, whose seconds it returns.
double fleck_rewind_instance(fleck_world *world, fleck_instance_state *instance);
// Runs it on in one long step, with longer substeps than usual.
void fleck_catch_up(fleck_world *world, fleck_instance_state *instance, double seconds);
// Takes it back to its start and prewarms it; then replays it to `age`, unless that is negative.
void fleck_start_instance(fleck_world *world, fleck_instance_state *instance, double age);
// Runs it on for so many seconds, in the steps that a world would take, and raises no events.
void fleck_replay_instance(fleck_world *world, fleck_instance_state *instance, double seconds);
// Starts its emission again.
void fleck_retrigger_instance(fleck_world *world, fleck_instance_state *instance);
// Gives a new instance, which is in the order, the settings of one whose effect had the priority
// `old_priority`, and replays it to the same time. It needs emitters unless it takes over dormant.
void fleck_take_over(fleck_world *world, const fleck_instance_state *old, int old_priority,
                     fleck_instance_state *instance);

static inline bool takes_over_dormant(const fleck_saved_instance *old, const fleck_effect *effect)
{
    return old->asleep && !old->altered && !old->essential && !old->textured &&
           !effect->plan.raises_events;
}

// Puts an instance of another effect in its place, at the same time, and destroys it. NULL, with
// nothing changed, if memory runs out.
fleck_instance_state *fleck_reload_instance(fleck_world *world, fleck_instance_state *instance,
                                            fleck_effect *effect);
// Whether there may be any.
bool fleck_has_gpu_particles(const fleck_instance_state *instance);
// Whether nothing is alive and nothing is to come.
bool fleck_instance_is_finished(const fleck_instance_state *instance);

// The longest lifetime among its live particles, which may have been born under other parameters.
double fleck_longest_live_lifetime(const fleck_instance_state *instance);
// Gives it the world's quality, unless it is essential.
void fleck_update_quality(const fleck_world *world, fleck_instance_state *instance);
// A box in the world that holds all that an emitter draws, or with -1 all of them. It may be empty.
fleck_box fleck_instance_box(const fleck_instance_state *instance, int emitter);

// Brings the uniforms up to date with the saved state: all of them, or those of its transform.
void fleck_update_uniforms(fleck_instance_state *instance);
void fleck_update_matrix(fleck_instance_state *instance);

static inline int instance_particles(const fleck_instance_state *instance)
{
    int64_t count = 0;
    for (int i = 0; i < instance->emitter_count; i++)
        count += instance->emitters[i].live.count;
    return (int)FLECK_MIN(count, INT32_MAX);
}

// These ask for what a step or a draw reads: of an instance, and once that has come, of its first
// emitter.
static FLECK_INLINE void instance_prefetch(const fleck_instance_state *instance, bool stepping)
{
    FLECK_UNROLL
    for (size_t at = 0; at < offsetof(fleck_instance_state, saved.age); at += 64)
        FLECK_PREFETCH((const char *)instance + at);
    if (stepping)
        FLECK_PREFETCH(instance + 1); // its parameters
}

static FLECK_INLINE void emitter_prefetch(const fleck_instance_state *instance, bool stepping)
{
    const size_t bytes =
        stepping ? offsetof(fleck_emitter_state, dropped) : offsetof(fleck_emitter_state, key_base);
    if (!instance->emitters)
        return;
    FLECK_UNROLL
    for (size_t at = 0; at < bytes; at += 64)
        FLECK_PREFETCH((const char *)instance->emitters + at);
}

#endif
