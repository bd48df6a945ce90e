// The dispatches of one substep. The old particles move first, mark their dead and have their
// children. Then each emitter, parents first, takes its births and does the same for them. The dead
// are removed last, so that children can still read their parents.
#include "world.h"

static fleck_threads each_slot(const fleck_gpu_pool *pool)
{
    return (fleck_threads){.count = (uint32_t)pool->known.bound};
}

static uint32_t flock_buckets(const fleck_gpu_pool *pool)
{
    uint32_t buckets = 32;
    while (buckets < (uint32_t)pool->known.bound)
        buckets *= 2;
    return buckets;
}

static void build_flock_grid(fleck_gpu_world *side, fleck_gpu_pool *pool,
                             const fleck_module_entry *entry)
{
    fleck_compute *compute = side->compute;
    const fleck_pool_layout *layout = &pool->layout;
    const fleck_subject subject = subject_of(pool);
    const uint32_t buckets = flock_buckets(pool), starts = fleck_flock_starts(layout, entry),
                   slots = (uint32_t)pool->known.bound;
    bool built = fleck_clear_words(compute, &pool->buffer, starts, buckets);
    fleck_record_flock_keys(&compute->tape, &subject, entry, buckets, slots);
    fleck_run_on_pool(side, pool, NULL, each_slot(pool));

    const fleck_running_sum sum = {&pool->buffer, starts, starts, buckets, false, layout->sums};
    const fleck_key_sort sort = {&pool->buffer,
                                 layout->flock,
                                 slots,
                                 buckets > 65536 ? 3 : 2,
                                 layout->flock + 5 * layout->stride,
                                 &pool->buffer,
                                 layout->flock + layout->stride};
    built = built && !pool->failed && fleck_sum(compute, &sum) && fleck_sort(compute, &sort);
    if (!built)
        fleck_fail_pool(side, pool);
    fleck_record_flock_birds(&compute->tape, &subject, entry, buckets);
    fleck_run_on_pool(side, pool, NULL, each_slot(pool));
}

static fleck_step_inputs inputs_for(const fleck_gpu_world *side,
                                    const fleck_instance_state *instance,
                                    const fleck_gpu_pool *pool, bool newborn)
{
    const fleck_world *world = side->world;
    const double shown = pool->uniforms->linger > 0 ? instance->tick.start : instance->tick.end;
    return (fleck_step_inputs){
        .newborn = newborn,
        .shown = (float)((shown - instance->saved.epoch) * pool->emitter->speed),
        .flock_buckets = flock_buckets(pool),
        .depth = &side->depth,
        .instance = instance->saved.id,
        .substep = side->substeps,
        .event_room = world->muted || world->replaying || side->rehearsing ? 0 : side->event_room};
}

static void run_step(fleck_gpu_world *side, fleck_gpu_pool *pool, const fleck_uniforms *uniforms,
                     const fleck_step_inputs *inputs)
{
    const struct fleck_event_flags *events = &pool->emitter->events;
    fleck_subject subject = subject_of(pool);
    subject.uniforms = uniforms;
    fleck_record_step(&side->compute->tape, &subject, inputs);

    fleck_threads threads = each_slot(pool);
    if (inputs->newborn && !side->rehearsing)
        threads = threads_at(side, pool, FLECK_WORD_OF(fleck_pool_status, newborn_groups));
    const fleck_bindings bindings = {
        .buffers = {
            [FLECK_DEPTH_BUFFER] = &side->depth_buffer, [FLECK_EVENT_BUFFER] = &side->events}};
    fleck_run_on_pool(side, pool, &bindings, threads);
    side->events_raised |=
        inputs->event_room && (events->birth || events->death || events->collision);
}

void fleck_visit_pools(fleck_instance_state *instance)
{
    for (int i = 0; i < instance->emitter_count; i++)
        visit_pool(&instance->emitters[i], &instance->uniforms);
}

void fleck_update_on_gpu(fleck_gpu *gpu, fleck_instance_state *instance)
{
    fleck_gpu_world *side = (fleck_gpu_world *)gpu;
    side->substeps++;
    for (int i = 0; i < instance->emitter_count; i++) {
        fleck_gpu_pool *pool = visit_pool(&instance->emitters[i], &instance->uniforms);
        if (!pool || !pool->known.bound)
            continue;

        const fleck_emitter_plan *plan = &pool->emitter->plan;
        for (int module = 0; module < plan->phase_start[FLECK_PHASES]; module++)
            if (fleck_flock_column(&plan->running[module]) >= 0)
                build_flock_grid(side, pool, &plan->running[module]);
        const fleck_step_inputs inputs = inputs_for(side, instance, pool, false);
        run_step(side, pool, pool->uniforms, &inputs);
    }
}

static void step_newborn(fleck_gpu_world *side, const fleck_instance_state *instance,
                         fleck_gpu_pool *pool)
{
    const fleck_step_inputs present = inputs_for(side, instance, pool, true);
    double seconds = 0;
    const int steps = pool->emitter->plan.lives_start_age
                          ? fleck_age_steps(pool->uniforms, pool->emitter, &seconds)
                          : 0;
    for (int back = steps - 1; back >= 0; back--) {
        const fleck_uniforms past = fleck_past_uniforms(pool->uniforms, seconds, back);
        fleck_step_inputs inputs = present;
        inputs.ageing = true;
        inputs.max_step = back == steps - 1 ? FLECK_HUGE : past.step;
        inputs.event_room = 0;
        run_step(side, pool, &past, &inputs);
    }
    run_step(side, pool, pool->uniforms, &present);
}

// Each child gets what all of the parent's modules have for it at once.
static void send_children(fleck_gpu_world *side, fleck_instance_state *instance,
                          fleck_gpu_pool *parent, bool newborn)
{
    const fleck_pool_layout *layout = &parent->layout;
    const fleck_subject origin = subject_of(parent);
    if (!layout->is_parent || !parent->known.bound || parent->failed)
        return;

    for (int i = 0; i < instance->emitter_count; i++) {
        fleck_emitter_state *child = &instance->emitters[i];
        bool may_have = false;
        FOR_SPAWNS_INTO(spawn, counts, &origin, child->emitter)
            may_have |= newborn || spawn->on != FLECK_ON_BIRTH;
        if (may_have && child->gpu)
            fleck_send_children(side, visit_pool(child, &instance->uniforms), parent);
    }

    for (uint32_t column = layout->children; column < layout->marks; column += layout->stride)
        if (!fleck_clear_words(side->compute, &parent->buffer, column,
                               (uint32_t)parent->known.bound + 1))
            fleck_fail_pool(side, parent);
}

void fleck_spawn_on_gpu(fleck_gpu *gpu, fleck_instance_state *instance, fleck_emitter_state *state)
{
    send_children((fleck_gpu_world *)gpu, instance, visit_pool(state, &instance->uniforms), false);
}

void fleck_step_newborn_on_gpu(fleck_gpu *gpu, fleck_instance_state *instance,
                               fleck_emitter_state *state)
{
    fleck_gpu_world *side = (fleck_gpu_world *)gpu;
    fleck_gpu_pool *pool = visit_pool(state, &instance->uniforms);
    fleck_send_births(side, pool);
    if (pool->newborn) {
        step_newborn(side, instance, pool);
        send_children(side, instance, pool, true);
    }
    pool->newborn = 0;
}

void fleck_sum_ended(fleck_gpu_world *side, fleck_gpu_pool *pool)
{
    const fleck_pool_layout *layout = &pool->layout;
    if (!fleck_sum(side->compute,
                   &(fleck_running_sum){&pool->buffer, layout->ended, layout->ended_before,
                                        layout->words - layout->ended, true, layout->sums}))
        fleck_fail_pool(side, pool);
}

static void rank_parents(fleck_gpu_world *side, fleck_gpu_pool *pool)
{
    const fleck_pool_layout *layout = &pool->layout;
    const fleck_subject subject = subject_of(pool);
    fleck_sum_ended(side, pool);
    fleck_record_ranking(&side->compute->tape, &subject);
    fleck_run_on_pool(side, pool, NULL, each_slot(pool));
    if (!fleck_clear_words(side->compute, &pool->buffer, layout->ended,
                           layout->words - layout->ended))
        fleck_fail_pool(side, pool);
}

static void remove_marked(fleck_gpu_world *side, fleck_gpu_pool *pool)
{
    fleck_compute *compute = side->compute;
    fleck_pool_layout *layout = &pool->layout;
    const uint32_t bound = (uint32_t)pool->known.bound, words = bound / 32 + 1;
    if (layout->is_parent)
        rank_parents(side, pool);
    if (!fleck_sum(compute, &(fleck_running_sum){&pool->buffer, layout->marks, layout->marks_before,
                                                 words, true, layout->sums}))
        fleck_fail_pool(side, pool);
    fleck_record_settling(&compute->tape, layout);
    fleck_run_on_pool(side, pool, NULL, (fleck_threads){.count = 1});
    fleck_record_removal(&compute->tape, layout);
    fleck_run_on_pool(
        side, pool, NULL,
        side->rehearsing
            ? each_slot(pool)
            : threads_at(side, pool, FLECK_WORD_OF(fleck_pool_status, removal_groups)));

    if (layout->ordered) {
        const uint32_t spare = layout->spare;
        layout->spare = layout->state;
        layout->state = spare;
    }
    if (!fleck_clear_words(compute, &pool->buffer, layout->marks, words))
        fleck_fail_pool(side, pool);
}

void fleck_finish_on_gpu(fleck_gpu *gpu, fleck_instance_state *instance)
{
    fleck_gpu_world *side = (fleck_gpu_world *)gpu;
    fleck_visit_pools(instance);

    for (int i = 0; i < instance->emitter_count; i++) {
        fleck_gpu_pool *pool = pool_of(&instance->emitters[i]);
        if (!pool)
            continue;
        if (pool->known.bound)
            remove_marked(side, pool);
        // Particles that are emitted by hand are finished with no update of the others.
        if (pool->uniforms->step > 0)
            fleck_age_cohorts(pool, FLECK_MIN(instance->uniforms.from_time, instance->tick.start));
        fleck_drop_fetched(side, pool);
        pool->state->bounds = pool->bounds;
        pool->state->fastest = pool->fastest;
    }
    fleck_leave_gpu(side);
}

void fleck_shift_on_gpu(fleck_gpu *gpu, fleck_instance_state *instance, fleck_emitter_state *state,
                        fleck_vec3 offset)
{
    fleck_gpu_world *side = (fleck_gpu_world *)gpu;
    fleck_gpu_pool *pool = visit_pool(state, &instance->uniforms);
    if (!pool)
        return;

    // What is on its way back tells of the old origin.
    memset(pool->questions, 0, sizeof pool->questions);
    pool->bounds = state->bounds;
    fleck_drop_fetched(side, pool);

    if (pool->known.bound) {
        const fleck_subject subject = subject_of(pool);
        fleck_record_shift(&side->compute->tape, &subject, offset);
        fleck_run_on_pool(side, pool, NULL, each_slot(pool));
        fleck_measure_pool(side, pool);
    }
    fleck_leave_gpu(side);
}
