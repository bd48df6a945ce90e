// An instance's memory, transform and start.
#include "game_mesh.h"
#include "step.h"

#include <string.h>

#define SEEK_STEP (1.0 / 60)
// A seek replays this much besides the longest chain of lifetimes, step by step; what lies
// before that is skipped.
#define SEEK_REPLAYED_SECONDS 10

uint64_t fleck_emitter_columns(const fleck_world *world, const fleck_emitter *emitter,
                               double period)
{
    uint64_t columns = emitter->plan.columns | (period > 0 ? FLECK_COLUMNS(FLECK_ID, 1) : 0);
    if (world->definition.fixed_step == 0 || emitter->plan.ballistic)
        return columns;
    uint64_t moving = FLECK_COLUMNS(FLECK_POSITION, 6) | FLECK_COLUMNS(FLECK_MOTION, 3);
    if (emitter->plan.has_game_module)
        moving |= FLECK_COLUMNS(FLECK_SIZE, FLECK_MOTION - FLECK_SIZE);
    if (emitter->plan.needs & FLECK_NEEDS_SPIN)
        moving |= FLECK_COLUMNS(FLECK_ROTATION, 1);
    return columns | (columns & moving) << FLECK_PREVIOUS;
}

// With a fixed capacity a step should not allocate, so there is room for all that may linger.
static int lingering_capacity(const fleck_world *world, const fleck_effect *effect,
                              const fleck_emitter *emitter)
{
    const double seconds =
        emitter->plan.trail_lifetime + world->definition.fixed_step * emitter->speed;
    if (!emitter->enabled || !emitter->capacity || seconds == 0)
        return 0;
    const double deaths =
        fleck_expected_deaths(emitter, effect->initial_parameters, seconds + FLECK_MAX_SUBSTEP);
    const double most = emitter->plan.ring_size ? 16.0 * emitter->capacity : emitter->capacity;
    return (int)FLECK_MIN(FLECK_MIN(deaths, most), FLECK_MAX_PARTICLES);
}

static size_t emitter_bytes(const fleck_effect *effect)
{
    return (size_t)effect->emitters.count * sizeof(fleck_emitter_state);
}

bool fleck_create_emitters(fleck_world *world, fleck_instance_state *instance)
{
    const fleck_effect *effect = instance->effect;
    FLECK_ASSERT(!instance->emitters);
    instance->emitters = fleck_world_allocate(world, emitter_bytes(effect));
    if (!instance->emitters)
        return false;
    memset(instance->emitters, 0, emitter_bytes(effect));
    instance->emitter_count = effect->emitters.count;

    for (int i = 0; i < instance->emitter_count; i++)
        instance->emitters[i].emitter = effect_emitter(effect, i);
    if (world->gpu)
        world->gpu->calls->place(world->gpu, instance);

    // Pools that cannot all fit are refused before any is filled.
    size_t room = world->definition.memory_cap;
    bool fits = true;
    for (int i = 0; i < instance->emitter_count; i++) {
        fleck_emitter_state *state = &instance->emitters[i];
        const fleck_emitter *emitter = state->emitter;
        const uint64_t columns = fleck_emitter_columns(world, emitter, instance->saved.period);
        state->live = fleck_store_layout(emitter, columns,
                                         emitter->enabled && !state->gpu ? emitter->capacity : 0);
        state->lingering = fleck_store_layout(
            emitter, columns, state->gpu ? 0 : lingering_capacity(world, effect, emitter));
        fits =
            fits && state->live.bytes <= room && state->lingering.bytes <= room - state->live.bytes;
        room -= state->live.bytes + state->lingering.bytes;
    }
    for (int i = 0; fits && i < instance->emitter_count; i++)
        fits = fleck_store_acquire(world, &instance->emitters[i].live) &&
               fleck_store_acquire(world, &instance->emitters[i].lingering);
    if (!fits)
        fleck_destroy_emitters(world, instance);
    return fits;
}

void fleck_destroy_emitters(fleck_world *world, fleck_instance_state *instance)
{
    for (int i = 0; i < instance->emitter_count; i++)
        if (instance->emitters[i].gpu)
            world->gpu->calls->release(world->gpu, &instance->emitters[i]);
    instance->on_gpu = false;

    fleck_clear_instance(world, instance);
    for (int i = 0; i < instance->emitter_count; i++) {
        fleck_emitter_state *state = &instance->emitters[i];
        if (instance->order_index >= 0) {
            world->dropped += state->dropped;
            world->shed += state->shed;
            world->thinned += state->thinned;
        }
        fleck_store_release(world, &state->live);
        fleck_store_release(world, &state->lingering);
    }
    fleck_world_recycle(world, instance->emitters, emitter_bytes(instance->effect));
    instance->emitters = NULL;
    instance->emitter_count = 0;
}

void fleck_reset_parameters(const fleck_world *world, fleck_instance_state *instance)
{
    const fleck_effect *effect = instance->effect;
    memcpy(instance->parameters, effect->initial_parameters,
           (size_t)effect->parameter_count * 4 * sizeof(float));
    fleck_shift_parameters(effect, instance->parameters, world->environment.first_origin);
}

fleck_instance_state *fleck_create_instance(fleck_world *world, fleck_effect *effect, double period,
                                            bool dormant)
{
    const size_t parameter_bytes = (size_t)effect->parameter_count * 4 * sizeof(float);
    const size_t bytes =
        sizeof(fleck_instance_state) +
        parameter_bytes * (effect->plan.needs & FLECK_NEEDS_PARAMETERS_BEFORE ? 2 : 1);
    fleck_instance_state *instance = fleck_world_allocate(world, bytes);
    if (!instance)
        return NULL;

    memset(instance, 0, bytes);
    instance->effect = fleck_effect_retain(effect);
    instance->parameters = (void *)(instance + 1);
    fleck_reset_parameters(world, instance);
    instance->bytes = bytes;
    instance->order_index = -1;
    instance->sphere_is_stale = true;
    instance->uniforms = (fleck_uniforms){.environment = &world->environment,
                                          .parameters = instance->parameters,
                                          .color_space = (fleck_color_space)effect->color_space,
                                          .flat = effect->dimensions == 2,
                                          .quality = 1,
                                          .detail = 1,
                                          .rank = -1};
    instance->saved.period = period;
    instance->saved.time_scale = instance->saved.density = 1;
    instance->saved.tint = (fleck_color){1, 1, 1, 1};
    instance->saved.disturbed_at = -FLECK_NEVER;
    if (dormant || fleck_create_emitters(world, instance))
        return instance;
    fleck_destroy_instance(world, instance);
    return NULL;
}

void fleck_clear_instance(fleck_world *world, fleck_instance_state *instance)
{
    for (int i = 0; i < instance->emitter_count; i++) {
        fleck_emitter_state *state = &instance->emitters[i];
        world_count_particles(world, &instance->uniforms, -state->live.count);
        state->live.count = state->lingering.count = state->substep.updated = 0;
        state->bounds = FLECK_EMPTY_BOX;
        state->largest[0] = state->largest[1] = state->largest[2] = 0;
        if (state->gpu)
            world->gpu->calls->clear(world->gpu, state, false);
    }
}

void fleck_destroy_instance(fleck_world *world, fleck_instance_state *instance)
{
    fleck_destroy_emitters(world, instance);
    fleck_drop_game_mesh(world, instance);
    fleck_world_recycle(world, instance->triggers, sizeof *instance->triggers);
    fleck_effect_release(instance->next_effect);
    fleck_effect_release(instance->effect);
    fleck_world_recycle(world, instance, instance->bytes);
}

void fleck_update_matrix(fleck_instance_state *instance)
{
    fleck_uniforms *uniforms = &instance->uniforms;
    const fleck_saved_instance *saved = &instance->saved;
    const fleck_vec3 scale = upright_sizes(uniforms->environment, saved->transform.scale);
    const float x = fabsf(scale.x), y = fabsf(scale.y), z = fabsf(scale.z);

    uniforms->matrix = upright_matrix(uniforms->environment, &saved->transform);
    // A flat effect has no use for a depth, and a game may leave its scale at 0.
    if (uniforms->flat && z == 0)
        uniforms->matrix.z = uniforms->environment->axes.z;
    uniforms->scale = uniforms->flat ? (x + y) / 2 : x + ((y - x) + (z - x)) / 3;
    uniforms->max_scale = FLECK_MAX(FLECK_MAX(x, y), z);
    const int flips = (scale.x < 0) + (scale.y < 0) + (scale.z < 0 && !uniforms->flat);
    uniforms->mirrored = flips % 2;
    uniforms->upside_down = uniforms->flat && scale.y < 0;

    fleck_travel *travel = &instance->travel;
    uniforms->travel = saved->travels ? travel : NULL;
    if (saved->travels) {
        travel->before = saved->before;
        travel->to = saved->transform;
        travel->move = vec3_sub(instance->goal.position, saved->before.position);
        travel->seconds = instance->tick.end - instance->tick.start;
    }
}

void fleck_update_uniforms(fleck_instance_state *instance)
{
    fleck_uniforms *uniforms = &instance->uniforms;
    const fleck_saved_instance *saved = &instance->saved;
    uniforms->last_step = saved->last_step;
    uniforms->tint = saved->tint;
    uniforms->density = saved->density;
    uniforms->now = (float)(saved->time - saved->epoch);
    uniforms->seed = saved->seed;
    uniforms->max_given_life = saved->max_given_life;
    uniforms->time = saved->time;
    uniforms->period = saved->period;
    uniforms->user = saved->user;
    uniforms->arrival[0] = uniforms->arrival[1] = 1;
    fleck_update_matrix(instance);
}

// A step of the golden ratio keeps a ribbon's group far from those of bursts and earlier ribbons.
static void begin_ribbon(fleck_emitter_state *state)
{
    if (store_has(&state->live, FLECK_GROUP))
        state->ribbon += 0x9E3779B9U;
}

void fleck_place_instance(fleck_instance_state *instance, const fleck_transform *transform)
{
    // A ribbon in the world must not bridge the jump.
    if (!transforms_equal(transform, &instance->saved.transform))
        for (int i = 0; i < instance->emitter_count; i++)
            if (!instance->emitters[i].emitter->local)
                begin_ribbon(&instance->emitters[i]);

    instance->saved.transform = instance->saved.target = instance->saved.before = *transform;
    instance->saved.moved = instance->saved.travels = false;
    fleck_update_matrix(instance);
}

bool fleck_has_gpu_particles(const fleck_instance_state *instance)
{
    // When the GPU is heard from differs from run to run, and an essential instance must end at the
    // same tick in all. So it waits until all are sure to be gone, unless that is very long.
    for (int i = 0; i < instance->emitter_count && instance->on_gpu; i++) {
        const fleck_gpu_emitter *gpu = instance->emitters[i].gpu;
        if (gpu &&
            (gpu->bound || (instance->saved.essential && gpu->alive_until > instance->saved.time &&
                            instance->effect->plan.max_chain < 60)))
            return true;
    }
    return false;
}

bool fleck_instance_is_finished(const fleck_instance_state *instance)
{
    if (instance->saved.keep && !instance->saved.stopped)
        return false;
    for (int i = 0; i < instance->emitter_count; i++) {
        const fleck_emitter_state *state = &instance->emitters[i];
        if (state->live.count || state->lingering.count || !fleck_emission_is_over(instance, state))
            return false;
    }
    return !fleck_has_gpu_particles(instance);
}

static void run_alone(fleck_world *world, fleck_instance_state *instance, fleck_tick tick)
{
    const bool was_replaying = world->replaying;
    fleck_order_entry entry = {.instance = instance, .weight = instance_particles(instance)};
    world->replaying = true;
    fleck_run_tick(world, &entry, 1, &tick);
    world->replaying = was_replaying;

    instance->uniforms.last_step = instance->saved.last_step = 0;
    if (instance->order_index >= 0)
        world->order[instance->order_index].weight = entry.weight;
}

void fleck_catch_up(fleck_world *world, fleck_instance_state *instance, double seconds)
{
    if (seconds > 0)
        run_alone(world, instance,
                  (fleck_tick){.seconds = seconds, .unseen = true, .coarse = true});
}

// Takes the steps that a world would have, so that it gets the bits that playing would give.
void fleck_replay_instance(fleck_world *world, fleck_instance_state *instance, double seconds)
{
    const double step = world->definition.fixed_step > 0 ? world->definition.fixed_step : SEEK_STEP;
    const double chain = fleck_max_chain(instance->effect, instance->parameters),
                 replayed = floor((chain + SEEK_REPLAYED_SECONDS) / step);
    const double all = floor((seconds + FLECK_INSTANT) / step), rest = seconds - all * step;
    const int steps =
        (int)FLECK_MIN(FLECK_MIN(all, replayed), 2 * instance->effect->plan.max_substeps);
    if (all > steps)
        run_alone(world, instance, (fleck_tick){.seconds = (all - steps) * step, .unseen = true});
    for (int i = 0; i < steps && !instance->saved.ended; i++)
        run_alone(world, instance, (fleck_tick){.seconds = step});
    if (rest > FLECK_INSTANT || all == 0)
        run_alone(world, instance, (fleck_tick){.seconds = FLECK_MAX(rest, 0)});
}

double fleck_rewind_instance(fleck_world *world, fleck_instance_state *instance)
{
    const fleck_effect *effect = instance->effect;
    const double warm_up =
        instance->saved.period > 0
            ? ceil(effect->plan.prewarm / instance->saved.period) * instance->saved.period
            : effect->plan.prewarm;
    fleck_clear_instance(world, instance);
    if (instance->triggers)
        instance->triggers->count = 0;
    instance->saved.time = instance->saved.next_period = 0 - warm_up;
    instance->saved.epoch = floor(instance->saved.time / FLECK_EPOCH_SECONDS) * FLECK_EPOCH_SECONDS;

    instance->saved.owed = instance->saved.forgiven = 0;
    instance->saved.density = instance->uniforms.detail;
    instance->saved.max_given_life = 0;
    instance->saved.last_step = 0;
    instance->saved.parameters_moved = false;
    instance->saved.fresh = true;
    instance->saved.stale = instance->saved.stopped = instance->saved.ended = false;
    for (int i = 0; i < instance->emitter_count; i++) {
        fleck_emitter_state *state = &instance->emitters[i];
        if (state->gpu)
            world->gpu->calls->clear(world->gpu, state, true);
        state->births = 0;
        state->counters.bursts = state->ribbon = 0;
        state->anchors[0] = state->anchors[1] = fleck_xyz(0, 0, 0);
        state->key_base = state->key_offset =
            fleck_mix2(instance->saved.seed, state->emitter->salt);
        fleck_emission_rewind(instance, state, 0 - state->emitter->prewarm / state->emitter->speed);
    }
    fleck_update_uniforms(instance);

    if (instance->order_index >= 0)
        world->order[instance->order_index].weight = 0;
    return warm_up;
}

void fleck_start_instance(fleck_world *world, fleck_instance_state *instance, double age)
{
    const double warm_up = fleck_rewind_instance(world, instance);
    instance->saved.age = age;
    if (warm_up > 0)
        run_alone(world, instance, (fleck_tick){.seconds = warm_up, .unseen = true});
    if (age >= 0)
        fleck_replay_instance(world, instance, age);
}

static void log_trigger(fleck_world *world, fleck_instance_state *instance)
{
    if (!instance->triggers) {
        instance->triggers = fleck_world_allocate(world, sizeof *instance->triggers);
        if (!instance->triggers)
            return;
        instance->triggers->count = 0;
    }
    fleck_trigger_log *log = instance->triggers;
    log->times[log->count++ % FLECK_COUNT_OF(log->times)] = instance->saved.time;
}

void fleck_retrigger_instance(fleck_world *world, fleck_instance_state *instance)
{
    fleck_saved_instance *saved = &instance->saved;
    if (saved->stopped || saved->ended)
        fleck_place_instance(instance, &saved->target);
    log_trigger(world, instance);
    saved->altered = true;

    for (int i = 0; i < instance->emitter_count; i++) {
        fleck_emitter_state *state = &instance->emitters[i];
        if (fleck_emission_is_over(instance, state))
            begin_ribbon(state);
        // Each trigger samples its own counts and chances.
        if (saved->period == 0)
            state->key_base = fleck_mix(state->key_base + 1);
        fleck_emission_rewind(instance, state, saved->time);
    }
    saved->stopped = saved->ended = saved->fresh = saved->stale = false;
}

fleck_box fleck_instance_box(const fleck_instance_state *instance, int emitter)
{
    fleck_box all = FLECK_EMPTY_BOX;
    for (int i = 0; i < instance->emitter_count; i++) {
        const fleck_emitter_state *state = &instance->emitters[i];
        if ((emitter != -1 && emitter != i) ||
            !(state->live.count + state->lingering.count + (state->gpu ? state->gpu->bound : 0)))
            continue;
        const fleck_box positions = fleck_emitter_box(&instance->uniforms, state);
        for (int j = 0; j < state->emitter->renders.count; j++) {
            const fleck_render *render = emitter_render(state->emitter, j);
            if (render->type == FLECK_UNSEEN)
                continue;
            const fleck_box box =
                box_padded(&positions, fleck_render_radius(&instance->uniforms, state, render));
            box_include(&all, &box);
        }
    }
    return all;
}
