// An instance's clock: cutting a tick into substeps, and skipping what no one would see.
#include "step.h"

// Catching up takes about so many substeps, of at most so many seconds; or of twice that, where no
// force depends on the position.
#define COARSE_SUBSTEPS 8
#define MAX_COARSE_SUBSTEP 0.1
#define MAX_PERIODS_PLAYED 4096 // in one tick, since each takes a substep

static void turn_period(fleck_instance_state *instance)
{
    double start = floor((instance->saved.time + 4 * FLECK_INSTANT) / instance->saved.period);
    instance->saved.next_period = (start + 1) * instance->saved.period;
    if (instance->saved.next_period <= instance->saved.time)
        instance->saved.next_period = instance->saved.time + instance->saved.period;
    for (int i = 0; i < instance->emitter_count; i++)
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
    for (int i = 0; i < instance->emitter_count; i++)
        fleck_emission_skip(instance, &instance->emitters[i], from, time);
}

double fleck_longest_live_lifetime(const fleck_instance_state *instance)
{
    float longest = 0;
    for (int i = 0; i < instance->emitter_count; i++) {
        const fleck_store *live = &instance->emitters[i].live;
        const float speed = (float)instance->emitters[i].emitter->speed;
        const fleck_gpu_emitter *gpu = instance->emitters[i].gpu;
        if (gpu && gpu->bound)
            longest = FLECK_MAX((float)(gpu->alive_until - instance->saved.time), longest);
        for (int particle = 0; particle < live->count; particle++)
            longest = FLECK_MAX(store_at(live, FLECK_LIFETIME)[particle] / speed, longest);
    }
    return longest;
}

// How many of the next `seconds` can pass with no particle simulated, and no one the wiser.
// It skips only if that is more than `least`.
static double skippable_seconds(const fleck_instance_state *instance, double seconds, double least)
{
    if (seconds <= least)
        return 0;
    double chain =
        fleck_max_chain(instance->effect, instance->parameters) + instance->saved.max_given_life;
    double survivors =
        instance->effect->plan.chain_varies ? fleck_longest_live_lifetime(instance) : 0;
    if (instance->saved.period > 0 &&
        chain + survivors > MAX_PERIODS_PLAYED * instance->saved.period) {
        chain = FLECK_MIN(chain, MAX_PERIODS_PLAYED * instance->saved.period);
        survivors = 0;
    }
    return seconds > chain + survivors + least ? seconds - chain - FLECK_MAX_SUBSTEP : 0;
}

double fleck_skip_ticks(fleck_world *world, fleck_instance_state *instance, double ticks,
                        double travel)
{
    fleck_saved_instance *saved = &instance->saved;
    const double step = saved->paused ? 0 : world->definition.fixed_step * saved->time_scale;
    if (saved->ended || saved->asleep || step == 0)
        return ticks - 1;
    const double seconds = FLECK_MIN(ticks * step, FLECK_MAX_STEP);
    // One more is kept for the picture, which is a step behind.
    const double skipped = floor(skippable_seconds(instance, seconds, FLECK_MIN_SKIP) / step) - 1;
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

void fleck_update_quality(const fleck_world *world, fleck_instance_state *instance)
{
    const fleck_visibility *visibility = &world->visibility;
    instance->uniforms.quality =
        instance->saved.essential ? 1 : visibility->quality * visibility->fitted_quality;
}

// A loop's particles are replaced in about a lifetime, by as many as its detail gives.
static void follow_detail(fleck_instance_state *instance, double seconds)
{
    const fleck_effect_info *info = &instance->effect->info;
    float *density = &instance->saved.density;
    if (!info->endless && (instance_particles(instance) || fleck_has_gpu_particles(instance)))
        return;
    const float change = info->endless ? (float)(seconds / FLECK_MAX(info->lifetime, 1e-3)) : 1;
    *density = FLECK_CLAMP(instance->uniforms.detail, *density - change, *density + change);
    instance->uniforms.density = *density;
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

    bool unseen = tick->unseen;
    if (tick->scaled && (saved->owed > 0 || instance->tick.interval > 0)) {
        saved->owed += seconds;
        uniforms->last_step = saved->last_step = 0;
        if (saved->owed < instance->tick.interval && !saved->fresh)
            return false;
        unseen |= saved->owed > seconds;
        seconds = saved->owed;
        saved->owed = 0;
    }

    if (saved->travels)
        saved->before = saved->transform;
    saved->travels = saved->moved && tick->travel > 0;
    uniforms->travel = NULL;
    if (saved->travels)
        instance->goal = fleck_transform_mix(&saved->transform, &saved->target, tick->travel);
    if (tick->travel >= 1)
        saved->moved = false;
    if (tick->scaled)
        saved->fresh = false;

    instance->tick.arrival = tick->travel;
    uniforms->parameters_before =
        saved->parameters_moved ? instance_parameters_before(instance) : NULL;
    uniforms->first_substep = true;
    uniforms->linger = world->definition.fixed_step > 0 && !unseen ? (float)seconds : 0;
    uniforms->last_step = saved->last_step = unseen ? 0 : seconds;
    fleck_update_quality(world, instance);
    if (saved->density != uniforms->detail)
        follow_detail(instance, seconds);
    uniforms->from_time = instance->tick.start = saved->time;
    instance->tick.end = saved->time + seconds;
    const double skipped =
        skippable_seconds(instance, seconds, tick->coarse ? MAX_COARSE_SUBSTEP : FLECK_MIN_SKIP);
    if (skipped > 0)
        skip_to(world, instance, saved->time + skipped);

    const double length = instance->tick.end - saved->time;
    double longest = FLECK_MAX_SUBSTEP;
    if (tick->coarse)
        longest =
            FLECK_CLAMP(length / COARSE_SUBSTEPS, FLECK_MAX_SUBSTEP,
                        MAX_COARSE_SUBSTEP * (effect->plan.needs & FLECK_NEEDS_MIDDLE ? 1 : 2));
    else if (tick->scaled && instance->tick.interval > 0)
        longest = MAX_COARSE_SUBSTEP;
    instance->tick.substep = length;
    if (effect->plan.needs & FLECK_NEEDS_SUBSTEPS)
        longest /= effect->plan.substep_speed;
    if ((effect->plan.needs & FLECK_NEEDS_SUBSTEPS) && length > longest)
        instance->tick.substep /=
            FLECK_CLAMP(ceil(length / longest - 1e-6), 1, effect->plan.max_substeps);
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

// The bounds and the bend of trails are found afresh at every few points. Between those they only
// grow, by the points that are new; a bend needs two more.
static int trail_points_to_measure(const fleck_emitter_state *state, double from, double to)
{
    const fleck_emitter *emitter = state->emitter;
    if (!emitter->plan.ring_size || (emitter->plan.needs & FLECK_MOVES_TRAILS) ||
        !(state->live.count + state->lingering.count))
        return emitter->plan.ring_size;
    const int64_t first = ring_sample(emitter, from * emitter->speed),
                  last = ring_sample(emitter, to * emitter->speed);
    if (last - first > 1 || (last > first && last % 4 == 0))
        return emitter->plan.ring_size;
    return last > first ? FLECK_MIN(3, emitter->plan.ring_size) : 0;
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
        instance->travel.from =
            fleck_transform_mix(&saved->before, &instance->goal, tick_fraction(instance, from));
        saved->transform =
            fleck_transform_mix(&saved->before, &instance->goal, tick_fraction(instance, to));
        fleck_update_matrix(instance);
    }
    if (saved->parameters_moved || uniforms->mesh || world->environment.moving_colliders) {
        // In a replay nothing arrives: all stands where the game has put it.
        const float arrival = instance->tick.arrival;
        uniforms->arrival[0] = arrival > 0 ? arrival * tick_fraction(instance, from) : 1;
        uniforms->arrival[1] = arrival > 0 ? arrival * tick_fraction(instance, to) : 1;
    }

    for (int i = 0; i < instance->emitter_count; i++) {
        fleck_emitter_state *state = &instance->emitters[i];
        const fleck_emitter *emitter = state->emitter;
        state->substep.measured_points = trail_points_to_measure(state, from, to);
        const bool spans_tick = emitter->plan.ballistic && world->definition.fixed_step > 0;
        if (spans_tick ? uniforms->first_substep
                       : state->substep.measured_points == emitter->plan.ring_size) {
            state->bounds = FLECK_EMPTY_BOX;
            state->bend = 0;
        }
        state->fastest = 0;
        state->substep.deaths = 0;
        state->substep.updated = state->substep.early_births = -1;
        if (world->definition.clock && uniforms->first_substep)
            state->seconds[UPDATE_SECONDS] = state->seconds[BIRTH_SECONDS] =
                state->seconds[REMOVAL_SECONDS] = 0;
        if (state->lingering.count)
            fleck_age_lingering(world, instance, state);
        if (emitter->plan.needs & FLECK_NEEDS_PREPARING)
            world->kernels->prepare(uniforms, state);
    }
}

void fleck_end_tick(fleck_instance_state *instance)
{
    if (instance->saved.parameters_moved && instance->tick.arrival > 0)
        advance_parameters(instance, instance->tick.arrival);
    instance->uniforms.parameters_before = NULL;

    fleck_game_mesh *mesh = instance->uniforms.mesh;
    if (mesh)
        mesh->progress = 1 - (1 - mesh->progress) * (1 - instance->tick.arrival);
}
