// One instance's substep: moving its particles, removing the dead and spawning new ones.
#include "step.h"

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
        fleck_keep_lingering(world, instance, state, 0, first, end, pass.deaths);
        fleck_store_fill_holes(live, 0, first, end, 0, live->width);
        live->count -= pass.deaths;
        pass.deaths = 0;
        merge_pass(state, &pass);
    }
}

void fleck_emit_early(fleck_world *world, fleck_instance_state *instance)
{
    if (world->budgeted || world->definition.clock || world->definition.fixed_step > 0 ||
        instance->on_gpu || instance->uniforms.epoch_shift != 0)
        return;
    for (int i = 0; i < instance->emitter_count; i++) {
        fleck_emitter_state *state = &instance->emitters[i];
        const int older = state->live.count,
                  room = FLECK_MIN(state->live.capacity - older, FLECK_MAX_TAIL);
        if (state->emitter->plan.emits_early && older <= FLECK_JOB_PARTICLES &&
            fleck_emit_within(world, instance, state, room))
            state->substep.early_births = state->live.count - older;
    }
}

static void update_with_newborn(fleck_world *world, const fleck_instance_state *instance,
                                fleck_emitter_state *state, const fleck_emitter_state *upcoming)
{
    fleck_pass pass;
    plan_pass(&pass, instance, state, 0, state->live.count, false);
    pass.newborn_from = state->live.count - state->substep.early_births;
    pass.upcoming = upcoming && upcoming->live.count ? &upcoming->live : NULL;
    world->kernels->update(&pass);
    if (pass.deaths)
        fleck_store_remove_in_two(&state->live, pass.newborn_from, pass.deaths);
    pass.deaths = 0;
    merge_pass(state, &pass);
}

void fleck_update_instance(fleck_world *world, fleck_instance_state *instance,
                           const fleck_instance_state *next)
{
    for (int i = 0, count = instance->emitter_count; i < count; i++) {
        fleck_emitter_state *state = &instance->emitters[i];
        if (!state->live.count)
            continue;
        double began = world_clock(world);
        const unsigned needs_dead =
            FLECK_NEEDS_EVENTS | FLECK_NEEDS_ORDER | FLECK_NEEDS_PREPARING | FLECK_NEEDS_PARENTS;
        const fleck_emitter_state *upcoming = i + 1 < count ? state + 1
                                              : next        ? next->emitters
                                                            : NULL;
        if (FLECK_SHORTCUTS && state->substep.early_births > 0)
            update_with_newborn(world, instance, state, upcoming);
        else if (state->live.count > FLECK_JOB_PARTICLES &&
                 !(state->emitter->plan.needs & needs_dead) && !world->jobs && !world->budgeted)
            update_and_remove(world, instance, state);
        else
            update_run(world, instance, state, 0, false, upcoming);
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
    fleck_store *live = &state->live;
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
        FLECK_ASSERT(!in_task || !keeps_lingering(instance, state) ||
                     state->lingering.count + state->substep.deaths <= state->lingering.capacity);
        fleck_keep_lingering(world, instance, state, first, first, live->count,
                             state->substep.deaths);
        bool shared = !in_task && live->count - first > 8 * FLECK_JOB_PARTICLES;
        removal work = {state, first,
                        shared ? FLECK_MIN(world->definition.threads, live->width) : 1};
        if (shared)
            fleck_parallel_for(&world->scheduler, work.parts, remove_from_columns, &work);
        else
            remove_from_columns(0, 0, &work);
        FLECK_ASSERT(state->substep.deaths <= live->count - first);
        live->count -= state->substep.deaths;
        world_count_particles(world, &instance->uniforms, -state->substep.deaths);
        state->substep.deaths = 0;
    }
    if (world->definition.clock)
        state->seconds[REMOVAL_SECONDS] += world_clock(world) - began;
}

// Gives the newborn the rest of their step. Parents come first, so that children are all there.
static void step_newborn(fleck_world *world, fleck_instance_state *instance, bool emit,
                         bool in_task)
{
    for (int i = 0; i < instance->emitter_count; i++) {
        fleck_emitter_state *state = &instance->emitters[instance->effect->plan.order[i]];
        if (emit && state->substep.early_births >= 0)
            continue;
        const double began = world_clock(world);
        if (emit)
            fleck_emit(world, instance, state);
        if (state->gpu)
            world->gpu->calls->step_newborn(world->gpu, instance, state);
        int count = state->live.count - state->substep.updated;
        if (count > 2 * FLECK_JOB_PARTICLES && !in_task && world->jobs)
            fleck_update_in_jobs(world, instance, state, state->substep.updated);
        else if (count)
            update_run(world, instance, state, state->substep.updated, true, NULL);
        if (state->emitter->plan.needs & FLECK_NEEDS_PARENTS)
            fleck_follow_parents(instance, state, state->substep.updated);
        if (world->definition.clock)
            state->seconds[BIRTH_SECONDS] += world_clock(world) - began;
        if (count)
            remove_dead(world, instance, state, state->substep.updated, true, in_task);
        state->substep.updated = state->live.count;
    }
}

// Whether finishing the substep is sure to stay inside the instance, and inside the memory that it
// has.
static bool can_finish_in_task(const fleck_instance_state *instance)
{
    for (int i = 0; i < instance->emitter_count; i++) {
        const fleck_emitter_state *state = &instance->emitters[i];
        const fleck_store *live = &state->live, *lingering = &state->lingering;
        if (state->substep.early_births >= 0)
            continue;
        int room = live->capacity - live->count + state->substep.deaths;
        if (state->emitter->capacity)
            room = INT32_MAX;
        // Any of the newborn may die at once and need room to linger.
        if (keeps_lingering(instance, state))
            room = FLECK_MIN(room, lingering->capacity - lingering->count - state->substep.deaths);
        if (room == INT32_MAX)
            continue;
        if (room < 0 || !fleck_emission_fits(instance, state, room))
            return false;
    }
    return true;
}

bool fleck_finish_substep(fleck_world *world, fleck_instance_state *instance, bool in_task)
{
    const fleck_effect *effect = instance->effect;
    if (in_task && (instance->on_gpu || !can_finish_in_task(instance)))
        return false;
    if (instance->on_gpu)
        world->gpu->calls->update(world->gpu, instance);
    for (int i = 0; (effect->plan.needs & FLECK_NEEDS_PARENTS) && i < effect->emitters.count; i++) {
        fleck_emitter_state *state = &instance->emitters[effect->plan.order[i]];
        if (state->emitter->plan.needs & FLECK_NEEDS_PARENTS)
            fleck_follow_parents(instance, state, 0);
    }

    // Children first: their dead make room before their parents spawn into it.
    for (int i = effect->emitters.count - 1; i >= 0; i--) {
        fleck_emitter_state *state = &instance->emitters[effect->plan.order[i]];
        if (state->gpu)
            world->gpu->calls->spawn(world->gpu, instance, state);
        if (state->substep.deaths || (state->emitter->plan.needs & FLECK_NEEDS_EVENTS))
            remove_dead(world, instance, state, 0, false, in_task);
        state->substep.updated = state->live.count;
    }
    step_newborn(world, instance, true, in_task);
    if (instance->on_gpu)
        world->gpu->calls->finish(world->gpu, instance);
    instance->uniforms.first_substep = false;
    return true;
}

void fleck_finish_births(fleck_world *world, fleck_instance_state *instance)
{
    step_newborn(world, instance, false, false);
    if (instance->on_gpu)
        world->gpu->calls->finish(world->gpu, instance);
}
