// One instance's substeps.
#include "step.h"

#define MAX_SUBSTEP (1.0 / 30)
#define MIN_SKIP 2
#define MAX_PERIODS_PLAYED 4096 // in one tick, since each takes a substep

enum { UPDATE_SECONDS, BIRTH_SECONDS, REMOVAL_SECONDS };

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

bool fleck_begin_tick(fleck_world *world, fleck_instance_state *instance, const fleck_tick *tick)
{
    const fleck_effect *effect = instance->effect;
    double seconds = tick->seconds;
    if (tick->scaled)
        seconds *= instance->saved.paused ? 0 : instance->saved.time_scale;
    seconds = FLECK_MIN(seconds, FLECK_MAX_STEP);
    if (instance->saved.ended)
        return false;
    if (tick->scaled && seconds == 0) {
        // Time stands still for it, but it goes where it is put. The picture holds the last tick's
        // end.
        if (instance->saved.moved)
            fleck_place_instance(instance, &instance->saved.target);
        instance->uniforms.last_step = instance->saved.last_step = 0;
        return false;
    }
    if (instance->saved.travels)
        instance->saved.before = instance->saved.transform;
    instance->saved.travels = instance->saved.moved && tick->travel > 0;
    instance->uniforms.travel = NULL;
    if (instance->saved.travels)
        instance->tick.goal =
            fleck_transform_mix(&instance->saved.transform, &instance->saved.target, tick->travel);
    if (tick->travel >= 1)
        instance->saved.moved = false;
    if (tick->scaled)
        instance->saved.fresh = false;
    instance->uniforms.first_substep = true;
    instance->uniforms.last_step = instance->saved.last_step = seconds;
    instance->uniforms.from_time = instance->tick.start = instance->saved.time;
    instance->tick.end = instance->saved.time + seconds;
    double chain = effect->plan.max_chain + instance->saved.max_given_life;
    if (instance->saved.period > 0)
        chain = FLECK_MIN(chain, MAX_PERIODS_PLAYED * instance->saved.period);
    // A step of a few seconds is taken whole, so that the game hears of all that happens in it.
    if (seconds > chain + MIN_SKIP)
        skip_to(world, instance, instance->tick.end - chain - MAX_SUBSTEP);

    double longest = effect->plan.needs & FLECK_NEEDS_SUBSTEPS ? MAX_SUBSTEP : FLECK_MAX_STEP;
    instance->tick.substep = instance->tick.end - instance->saved.time;
    if (instance->tick.substep > longest)
        instance->tick.substep /= FLECK_CLAMP(ceil(instance->tick.substep / longest - 1e-6), 1,
                                              effect->plan.max_substeps);
    return true;
}

// Drops the lingering particles that have nothing more to show, and starts the bounds from the
// rest.
static void age_lingering(const fleck_world *world, const fleck_instance_state *instance,
                          fleck_emitter_state *state)
{
    fleck_store *lingering = &state->lingering;
    float *born = store_at(lingering, FLECK_BORN);
    const float *lifetime = store_at(lingering, FLECK_LIFETIME);
    const double shown =
        (world->definition.fixed_step > 0 ? instance->tick.start : instance->saved.time) -
        instance->saved.epoch;
    int gone = 0;
    for (int i = 0; i < lingering->count; i++) {
        born[i] -= instance->uniforms.epoch_shift;
        bool over =
            !((float)shown - born[i] - lifetime[i] < (float)state->emitter->plan.trail_lifetime);
        lingering->marks[i / 64] = (i % 64 ? lingering->marks[i / 64] : 0) | (uint64_t)over
                                                                                 << (i % 64);
        gone += over;
    }
    if (gone)
        fleck_store_compact(lingering, 0, 0, lingering->width);
    lingering->count -= gone;
    world->kernels->enclose(lingering, state->emitter, &state->bounds);
}

void fleck_begin_substep(fleck_world *world, fleck_instance_state *instance)
{
    if (instance->saved.period > 0 &&
        instance->saved.time >= instance->saved.next_period - 4 * FLECK_INSTANT)
        turn_period(instance);
    const double from = instance->uniforms.from_time = instance->saved.time;
    double to = from + instance->tick.substep;
    if (to + instance->tick.substep * 1e-3 >= instance->tick.end || to <= from)
        to = instance->tick.end;
    if (instance->saved.period > 0 && instance->saved.next_period > from &&
        instance->saved.next_period < to - 4 * FLECK_INSTANT)
        to = instance->saved.next_period;
    instance->uniforms.time = instance->saved.time = to;
    instance->uniforms.step = (float)(to - from);
    instance->uniforms.epoch_shift = 0;
    if (to - instance->saved.epoch >= FLECK_EPOCH_SECONDS) {
        double shift =
            floor((to - instance->saved.epoch) / FLECK_EPOCH_SECONDS) * FLECK_EPOCH_SECONDS;
        instance->saved.epoch += shift;
        instance->uniforms.epoch_shift = (float)shift;
    }
    instance->uniforms.now = (float)(to - instance->saved.epoch);
    if (instance->saved.travels) {
        double length = FLECK_MAX(instance->tick.end - instance->tick.start, 1e-300);
        instance->tick.travel.from =
            fleck_transform_mix(&instance->saved.before, &instance->tick.goal,
                                (float)((from - instance->tick.start) / length));
        instance->saved.transform = fleck_transform_mix(
            &instance->saved.before, &instance->tick.goal,
            to == instance->tick.end ? 1 : (float)((to - instance->tick.start) / length));
        fleck_update_matrix(instance);
    }
    for (int i = 0; i < instance->effect->emitters.count; i++) {
        fleck_emitter_state *state = &instance->emitters[i];
        state->bounds = FLECK_EMPTY_BOX;
        state->fastest = 0;
        state->substep.deaths = 0;
        state->substep.updated = -1;
        if (world->definition.clock && instance->uniforms.first_substep)
            state->seconds[UPDATE_SECONDS] = state->seconds[BIRTH_SECONDS] =
                state->seconds[REMOVAL_SECONDS] = 0;
        if (state->lingering.count)
            age_lingering(world, instance, state);
        if (state->emitter->plan.needs & FLECK_NEEDS_PREPARING)
            world->kernels->prepare(&instance->uniforms, state);
    }
}

static bool keeps_lingering(const fleck_emitter_state *state)
{
    return state->emitter->plan.ring_size || store_has(&state->live, FLECK_PREVIOUS);
}

static void update_run(const fleck_world *world, const fleck_instance_state *instance,
                       fleck_emitter_state *state, int first, bool newborn,
                       const fleck_emitter_state *upcoming)
{
    fleck_pass pass;
    plan_pass(&pass, instance, state, first, state->live.count - first, newborn);
    pass.upcoming = upcoming && upcoming->live.count ? &upcoming->live : NULL;
    (newborn ? kernels_for_run(world->kernels, &state->live, first, pass.count) : world->kernels)
        ->update(&pass);
    merge_pass(state, &pass);
}

// Where nothing needs the dead, one thread can remove them from each part while it is in the
// cache. Going from the last part to the first, that moves the same particles as doing it
// afterwards.
static void update_and_remove(fleck_world *world, const fleck_instance_state *instance,
                              fleck_emitter_state *state)
{
    enum { PART = 32 * FLECK_BLOCK };
    fleck_store *live = &state->live;
    for (int end = live->count, first = (end - 1) / PART * PART; first >= 0;
         end = first, first -= PART) {
        fleck_pass pass;
        plan_pass(&pass, instance, state, first, end - first, false);
        world->kernels->update(&pass);
        fleck_store_fill_holes(live, 0, first, end, 0, live->width);
        live->count -= pass.deaths;
        pass.deaths = 0;
        merge_pass(state, &pass);
    }
}

void fleck_update_instance(fleck_world *world, fleck_instance_state *instance,
                           const fleck_instance_state *next)
{
    for (int i = 0, count = instance->effect->emitters.count; i < count; i++) {
        fleck_emitter_state *state = &instance->emitters[i];
        if (!state->live.count)
            continue;
        double began = world_clock(world);
        const unsigned needs_dead = FLECK_NEEDS_EVENTS | FLECK_NEEDS_ORDER | FLECK_NEEDS_PREPARING;
        if (state->live.count > FLECK_JOB_PARTICLES && !(state->emitter->plan.needs & needs_dead) &&
            !keeps_lingering(state) && !world->budgeted)
            update_and_remove(world, instance, state);
        else
            update_run(world, instance, state, 0, false,
                       i + 1 < count ? state + 1
                       : next        ? next->emitters
                                     : NULL);
        if (world->definition.clock)
            state->seconds[UPDATE_SECONDS] += world_clock(world) - began;
    }
}

typedef struct removal {
    const fleck_emitter_state *state;
    int first, parts;
} removal;

static void remove_from_columns(int part, int worker, void *data)
{
    (void)worker;
    const removal *work = data;
    const fleck_store *store = &work->state->live;
    int first_column = part ? store->width * part / work->parts : 0;
    int end_column =
        part + 1 < work->parts ? store->width * (part + 1) / work->parts : store->width;
    if (work->state->emitter->plan.needs & FLECK_NEEDS_ORDER)
        fleck_store_compact(store, work->first, first_column, end_column);
    else
        fleck_store_fill_holes(store, work->first, work->first, store->count, first_column,
                               end_column);
}

// Collects the events of the particles that the last pass went over, from `first` on, and removes
// their dead.
static void remove_dead(fleck_world *world, fleck_instance_state *instance,
                        fleck_emitter_state *state, int first, bool newborn, bool in_task)
{
    fleck_store *live = &state->live, *lingering = &state->lingering;
    const double began = world_clock(world);
    if ((state->emitter->plan.needs & FLECK_NEEDS_EVENTS) && first < live->count) {
        FLECK_ASSERT(!in_task);
        const fleck_event_context context = {
            .queue = world->muted || world->replaying ? NULL : &world->events,
            .instance = instance->saved.id,
            .emitters = instance->emitters,
            .sink = fleck_world_birth_sink(world)};
        kernels_for_run(world->kernels, live, first, live->count - first)
            ->events(context, &instance->uniforms, state, first, newborn);
    }
    if (state->substep.deaths) {
        int wanted = FLECK_MIN(lingering->count + state->substep.deaths, FLECK_MAX_PARTICLES);
        // If there is no memory for more, a trail only ends with its particle.
        if (keeps_lingering(state) && wanted > lingering->capacity && !state->emitter->capacity &&
            !in_task)
            fleck_store_reshape(world, state->emitter, lingering, live->columns,
                                FLECK_MIN(2 * wanted + 16, FLECK_MAX_PARTICLES));
        if (keeps_lingering(state))
            fleck_store_copy_marked(live, first, lingering);
        bool shared = !in_task && live->count - first > 8 * FLECK_JOB_PARTICLES;
        removal work = {state, first,
                        shared ? FLECK_MIN(world->definition.threads, live->width) : 1};
        if (shared)
            fleck_parallel_for(&world->scheduler, work.parts, remove_from_columns, &work);
        else
            remove_from_columns(0, 0, &work);
        FLECK_ASSERT(state->substep.deaths <= live->count - first);
        live->count -= state->substep.deaths;
        world_count_particles(world, -state->substep.deaths);
        state->substep.deaths = 0;
    }
    state->substep.updated = live->count;
    if (world->definition.clock)
        state->seconds[REMOVAL_SECONDS] += world_clock(world) - began;
}

// Gives the newborn the rest of their step. Parents come first, so that children are all there.
static void step_newborn(fleck_world *world, fleck_instance_state *instance, bool emit,
                         bool in_task)
{
    for (int i = 0; i < instance->effect->emitters.count; i++) {
        fleck_emitter_state *state = &instance->emitters[instance->effect->plan.order[i]];
        const double began = world_clock(world);
        if (emit)
            fleck_emit(world, instance, state);
        int count = state->live.count - state->substep.updated;
        if (count > 2 * FLECK_JOB_PARTICLES && !in_task && world->jobs)
            fleck_update_in_jobs(world, instance, state, state->substep.updated);
        else if (count)
            update_run(world, instance, state, state->substep.updated, true, NULL);
        if (world->definition.clock)
            state->seconds[BIRTH_SECONDS] += world_clock(world) - began;
        if (count)
            remove_dead(world, instance, state, state->substep.updated, true, in_task);
    }
}

// Whether finishing the substep is sure to stay inside the instance, and inside the memory that it
// has.
static bool can_finish_in_task(const fleck_instance_state *instance)
{
    for (int i = 0; i < instance->effect->emitters.count; i++) {
        const fleck_emitter_state *state = &instance->emitters[i];
        const fleck_store *live = &state->live, *lingering = &state->lingering;
        int room = live->capacity - live->count + state->substep.deaths;
        if (state->emitter->capacity)
            continue;
        // Any of the newborn may die at once and need room to linger.
        if (keeps_lingering(state))
            room = FLECK_MIN(room, lingering->capacity - lingering->count - state->substep.deaths);
        if (room < 0 || !fleck_emission_fits(instance, state, room))
            return false;
    }
    return true;
}

bool fleck_finish_substep(fleck_world *world, fleck_instance_state *instance, bool in_task)
{
    const fleck_effect *effect = instance->effect;
    if (in_task && !can_finish_in_task(instance))
        return false;
    // Children first: their dead make room before their parents spawn into it.
    for (int i = effect->emitters.count - 1; i >= 0; i--)
        remove_dead(world, instance, &instance->emitters[effect->plan.order[i]], 0, false, in_task);
    step_newborn(world, instance, true, in_task);
    instance->uniforms.first_substep = false;
    return true;
}

void fleck_finish_births(fleck_world *world, fleck_instance_state *instance)
{
    step_newborn(world, instance, false, false);
}
