// An instance's clock: cutting a tick into substeps, and skipping what no one would see.
#include "step.h"

// A step of a few seconds is taken whole, so that the game hears of all that happens in it.
#define MIN_SKIP 2
#define MAX_PERIODS_PLAYED 4096 // in one tick, since each takes a substep

static void turn_period(fleck_instance_state *instance)
{
    double start = floor((instance->saved.time + 4 * FLECK_INSTANT) / instance->saved.period);
    instance->saved.next_period = (start + 1) * instance->saved.period;
    if (instance->saved.next_period <= instance->saved.time)
        instance->saved.next_period = instance->saved.time + instance->saved.period;
    for (int i = 0; i < instance->effect->emitters.count; i++)
        fleck_emission_rewind(instance, &instance->emitters[i], start * instance->saved.period);
}

// Nothing that is alive now, or is born before `time`, will see the end of the tick.
static void skip_to(fleck_world *world, fleck_instance_state *instance, double time)
{
    double from = instance->saved.time;
    fleck_clear_instance(world, instance);
    instance->saved.time = time;
    if (instance->saved.period > 0 && time >= instance->saved.next_period) {
        turn_period(instance);
        from = instance->saved.next_period - instance->saved.period;
    }
    for (int i = 0; i < instance->effect->emitters.count; i++)
        fleck_emission_skip(instance, &instance->emitters[i], from, time);
}

// The longest lifetime among the live particles, which may have been born under other parameters.
static double longest_live_lifetime(const fleck_instance_state *instance)
{
    float longest = 0;
    for (int i = 0; i < instance->effect->emitters.count; i++) {
        const fleck_store *live = &instance->emitters[i].live;
        for (int particle = 0; particle < live->count; particle++)
            longest = FLECK_MAX(store_at(live, FLECK_LIFETIME)[particle], longest);
    }
    return longest;
}

// How many of the next `seconds` can pass with no particle simulated, and no one the wiser.
static double skippable_seconds(const fleck_instance_state *instance, double seconds)
{
    if (seconds <= MIN_SKIP)
        return 0;
    double chain =
        fleck_max_chain(instance->effect, instance->parameters) + instance->saved.max_given_life;
    double survivors = instance->effect->plan.chain_varies ? longest_live_lifetime(instance) : 0;
    if (instance->saved.period > 0 &&
        chain + survivors > MAX_PERIODS_PLAYED * instance->saved.period) {
        chain = FLECK_MIN(chain, MAX_PERIODS_PLAYED * instance->saved.period);
        survivors = 0;
    }
    return seconds > chain + survivors + MIN_SKIP ? seconds - chain - FLECK_MAX_SUBSTEP : 0;
}

double fleck_skip_ticks(fleck_world *world, fleck_instance_state *instance, double ticks,
                        double travel)
{
    fleck_saved_instance *saved = &instance->saved;
    const double step = saved->paused ? 0 : world->definition.fixed_step * saved->time_scale;
    if (saved->ended || step == 0)
        return ticks - 1;
    const double seconds = FLECK_MIN(ticks * step, FLECK_MAX_STEP);
    // One more is kept for the picture, which is a step behind.
    const double skipped = floor(skippable_seconds(instance, seconds) / step) - 1;
    if (skipped < 1)
        return 0;

    if (saved->moved)
        saved->transform =
            fleck_transform_mix(&saved->transform, &saved->target, (float)(skipped * travel));
    saved->before = saved->transform;
    saved->travels = saved->fresh = false;
    fleck_update_matrix(instance);
    instance->tick.start = saved->time;
    instance->tick.end = saved->time + skipped * step;
    skip_to(world, instance, instance->tick.end);
    return ticks - (floor(seconds / step + 0.5) - skipped);
}

// Parameters that place colliders arrive with the instance's transform.
static void advance_parameters(fleck_instance_state *instance, float travel)
{
    float *before = instance_parameters_before(instance);
    for (int i = 0; i < 4 * instance->effect->parameter_count; i++)
        before[i] += (instance->parameters[i] - before[i]) * travel;
    instance->saved.parameters_moved = travel < 1;
}

bool fleck_begin_tick(fleck_world *world, fleck_instance_state *instance, const fleck_tick *tick)
{
    const fleck_effect *effect = instance->effect;
    fleck_saved_instance *saved = &instance->saved;
    fleck_uniforms *uniforms = &instance->uniforms;
    if (saved->ended || (tick->scaled && instance->tick.idle_until > world->ticks_run))
        return false;

    double seconds = tick->seconds;
    if (tick->scaled)
        seconds *= saved->paused ? 0 : saved->time_scale;
    seconds = FLECK_MIN(seconds, FLECK_MAX_STEP);
    if (tick->scaled && seconds == 0) {
        // Time stands still for it, but it goes where it is put. The picture holds the last tick's
        // end.
        if (saved->moved)
            fleck_place_instance(instance, &saved->target);
        saved->parameters_moved = false;
        uniforms->last_step = saved->last_step = 0;
        return false;
    }

    if (saved->travels)
        saved->before = saved->transform;
    saved->travels = saved->moved && tick->travel > 0;
    uniforms->travel = NULL;
    if (saved->travels)
        instance->tick.goal = fleck_transform_mix(&saved->transform, &saved->target, tick->travel);
    if (tick->travel >= 1)
        saved->moved = false;
    if (tick->scaled)
        saved->fresh = false;

    instance->tick.arrival = tick->travel;
    uniforms->parameters_before =
        saved->parameters_moved ? instance_parameters_before(instance) : NULL;
    uniforms->first_substep = true;
    uniforms->linger = world->definition.fixed_step > 0 && !tick->unseen ? (float)seconds : 0;
    uniforms->last_step = saved->last_step = seconds;
    uniforms->from_time = instance->tick.start = saved->time;
    instance->tick.end = saved->time + seconds;
    const double skipped = skippable_seconds(instance, seconds);
    if (skipped > 0)
        skip_to(world, instance, saved->time + skipped);

    instance->tick.substep = instance->tick.end - saved->time;
    if ((effect->plan.needs & FLECK_NEEDS_SUBSTEPS) && instance->tick.substep > FLECK_MAX_SUBSTEP)
        instance->tick.substep /= FLECK_CLAMP(
            ceil(instance->tick.substep / FLECK_MAX_SUBSTEP - 1e-6), 1, effect->plan.max_substeps);
    return true;
}

// How far through its tick an instance is at one of its times.
static float tick_fraction(const fleck_instance_state *instance, double time)
{
    const fleck_tick_scratch *tick = &instance->tick;
    return time == tick->end
               ? 1
               : (float)((time - tick->start) / FLECK_MAX(tick->end - tick->start, 1e-300));
}

static double substep_end(const fleck_instance_state *instance)
{
    const fleck_saved_instance *saved = &instance->saved;
    double end = saved->time + instance->tick.substep;
    if (end + instance->tick.substep * 1e-3 >= instance->tick.end || end <= saved->time)
        end = instance->tick.end;
    if (saved->period > 0 && saved->next_period > saved->time &&
        saved->next_period < end - 4 * FLECK_INSTANT)
        end = saved->next_period;
    return end;
}

void fleck_begin_substep(fleck_world *world, fleck_instance_state *instance)
{
    fleck_saved_instance *saved = &instance->saved;
    fleck_uniforms *uniforms = &instance->uniforms;
    if (saved->period > 0 && saved->time >= saved->next_period - 4 * FLECK_INSTANT)
        turn_period(instance);

    const double from = uniforms->from_time = saved->time, to = substep_end(instance);
    uniforms->time = saved->time = to;
    uniforms->step = (float)(to - from);
    uniforms->epoch_shift = 0;
    if (to - saved->epoch >= FLECK_EPOCH_SECONDS) {
        const double shift = floor((to - saved->epoch) / FLECK_EPOCH_SECONDS) * FLECK_EPOCH_SECONDS;
        saved->epoch += shift;
        uniforms->epoch_shift = (float)shift;
    }
    uniforms->now = (float)(to - saved->epoch);

    if (saved->travels) {
        instance->tick.travel.from = fleck_transform_mix(&saved->before, &instance->tick.goal,
                                                         tick_fraction(instance, from));
        saved->transform =
            fleck_transform_mix(&saved->before, &instance->tick.goal, tick_fraction(instance, to));
        fleck_update_matrix(instance);
    }
    if (saved->parameters_moved || world->environment.moving_colliders) {
        // In a replay nothing arrives: all stands where the game has put it.
        const float arrival = instance->tick.arrival;
        uniforms->arrival[0] = arrival > 0 ? arrival * tick_fraction(instance, from) : 1;
        uniforms->arrival[1] = arrival > 0 ? arrival * tick_fraction(instance, to) : 1;
    }

    for (int i = 0; i < instance->effect->emitters.count; i++) {
        fleck_emitter_state *state = &instance->emitters[i];
        state->bounds = FLECK_EMPTY_BOX;
        state->fastest = 0;
        state->substep.deaths = 0;
        state->substep.updated = -1;
        if (world->definition.clock && uniforms->first_substep)
            state->seconds[UPDATE_SECONDS] = state->seconds[BIRTH_SECONDS] =
                state->seconds[REMOVAL_SECONDS] = 0;
        if (state->lingering.count)
            fleck_age_lingering(world, instance, state);
        if (state->emitter->plan.needs & FLECK_NEEDS_PREPARING)
            world->kernels->prepare(uniforms, state);
    }
}

void fleck_end_tick(fleck_instance_state *instance)
{
    if (instance->saved.parameters_moved && instance->tick.arrival > 0)
        advance_parameters(instance, instance->tick.arrival);
    instance->uniforms.parameters_before = NULL;
}
