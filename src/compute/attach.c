// Attaches compute to a world, and takes part in its steps.
#include "world.h"

// Bounds take a pass over the particles, and no picture depends on them. They are found this often.
#define MEASURING_STEPS 8

void fleck_leave_gpu(fleck_gpu_world *side)
{
    fleck_device *device = side->compute->device;
    if (!side->stepping && can_compute(side->compute))
        device->calls->flush(device);
}

static void begin_step(fleck_gpu *gpu)
{
    fleck_gpu_world *side = (fleck_gpu_world *)gpu;
    side->stepping = true;
    fleck_collect_letters(side, false);
    fleck_settle_placement(side);
    fleck_hand_out_events(side);
}

static void end_step(fleck_gpu *gpu)
{
    fleck_gpu_world *side = (fleck_gpu_world *)gpu;
    fleck_settle_placement(side);
    side->steps++;
    // Pools take turns, so that no step pays for all.
    for (fleck_gpu_pool *pool = side->pools; pool; pool = pool->next) {
        const bool due = (side->steps + pool->layout.status / FLECK_WORDS(fleck_pool_status)) %
                             MEASURING_STEPS ==
                         0;
        if (pool->known.bound && pool->uniforms->last_step > 0 && due)
            fleck_measure_pool(side, pool);
    }

    fleck_post_letter(side);
    if (side->compute->definition.waits) {
        fleck_collect_letters(side, true);
        fleck_hand_out_events(side);
    }
    fleck_drop_views(side, false);
    side->stepping = false;
    fleck_leave_gpu(side);
}

static void end_draw(fleck_gpu *gpu)
{
    fleck_leave_gpu((fleck_gpu_world *)gpu);
}

static void destroy_side(fleck_gpu *gpu)
{
    fleck_gpu_world *side = (fleck_gpu_world *)gpu;
    fleck_compute *compute = side->compute;
    FLECK_ASSERT(!side->pools);
    fleck_close_mailbox(side);
    fleck_drop_views(side, true);
    fleck_destroy_buffer(compute, &side->readable);
    fleck_destroy_buffer(compute, &side->depth_buffer);
    fleck_destroy_buffer(compute, &side->upload);
    fleck_leave_gpu(side);

    side->world->gpu = NULL;
    side->world->environment.has_gpu = side->world->environment.all_on_gpu = false;
    compute->worlds--;
    fleck_release(&compute->definition.allocator, side, sizeof *side);
}

static const fleck_gpu_calls calls = {
    .place = fleck_place_on_gpu,
    .adopt = fleck_visit_pools,
    .release = fleck_release_pool,
    .clear = fleck_clear_pool,
    .begin_step = begin_step,
    .update = fleck_update_on_gpu,
    .deliver = fleck_deliver_to_gpu,
    .spawn = fleck_spawn_on_gpu,
    .step_newborn = fleck_step_newborn_on_gpu,
    .finish = fleck_finish_on_gpu,
    .end_step = end_step,
    .shift = fleck_shift_on_gpu,
    .gain_columns = fleck_gain_columns,
    .fetch = fleck_fetch_pool,
    .draw = fleck_draw_on_gpu,
    .end_draw = end_draw,
    .destroy = destroy_side,
};

static void replay_instances(fleck_world *world)
{
    for (int i = 0; i < world->order_count; i++) {
        fleck_instance_state *instance = world->order[i].instance;
        if (instance && instance->emitters &&
            (instance->on_gpu || world->environment.all_on_gpu ||
             instance->effect->info.asks_for_gpu))
            fleck_replay_gpu_emitters(world, instance);
    }
}

bool fleck_world_attach_compute(fleck_world *world, fleck_compute *compute, fleck_error *error)
{
    fleck_gpu_world *old = (fleck_gpu_world *)world->gpu;
    if (old && old->compute == compute)
        return true;
    fleck_gpu_world *side =
        compute ? fleck_allocate(&compute->definition.allocator, sizeof *side) : NULL;
    if (compute && !side)
        return fleck_fail_memory(error, NULL);

    if (old) {
        old->detaching = true;
        replay_instances(world);
        destroy_side(&old->gpu);
    }
    if (!compute)
        return true;

    // A sort takes fewer than 2^15 tiles of keys.
    const size_t records =
        can_compute(compute) ? compute->device->max_buffer_bytes / sizeof(fleck_record) : 0;
    *side = (fleck_gpu_world){
        .gpu = {&calls, FLECK_CLAMP(records, 1024, (size_t)60 << 20) - 1024, false},
        .compute = compute,
        .world = world};
    compute->worlds++;
    world->gpu = &side->gpu;
    world->environment.has_gpu = can_compute(compute);
    world->environment.all_on_gpu = can_compute(compute) && compute->definition.all;
    replay_instances(world);
    return true;
}

void fleck_compute_wait(fleck_world *world)
{
    fleck_gpu_world *side = (fleck_gpu_world *)world->gpu;
    if (!side)
        return;
    fleck_settle_placement(side);
    for (fleck_gpu_pool *pool = side->pools; pool; pool = pool->next)
        if (pool->known.bound)
            fleck_measure_pool(side, pool);

    fleck_collect_letters(side, true);
    fleck_post_letter(side);
    fleck_collect_letters(side, true);
    fleck_leave_gpu(side);
}

// Queues a row of no births, as the emitter's own emission or a parent on the CPU would.
static void rehearse_births(fleck_gpu_world *side, fleck_gpu_pool *pool, fleck_birth_kind kind)
{
    const fleck_birth_row row = {.single = true, .slots = 1};
    pool->kind = kind;
    if (fleck_buffer_append(&pool->rows, allocator_of(side), &row, sizeof row))
        fleck_send_births(side, pool);
}

static void rehearse_emission(fleck_gpu_world *side, const fleck_instance_state *model,
                              fleck_gpu_pool *pool)
{
    const fleck_emitter *emitter = pool->emitter;
    if (emitter->plan.emits || emitter->emission.bursts.count || !emitter->plan.is_child)
        rehearse_births(side, pool, (fleck_birth_kind){.kept = 1});
    for (int i = 0; i < model->emitter_count; i++) {
        const fleck_emitter_state *parent = &model->emitters[i];
        for (const fleck_spawn *spawn = parent->emitter->plan.spawns; spawn && !parent->gpu;
             spawn = spawn->next)
            if (spawn->emitter == emitter->index)
                rehearse_births(side, pool,
                                (fleck_birth_kind){true, spawn->on == FLECK_ON_COLLISION, 0, 1});
    }
}

// Gives every dispatch of a step and a draw, over pools that are empty. Some drivers compile only
// then.
static void rehearse(fleck_gpu_world *side, fleck_instance_state *model, fleck_view *view)
{
    for (int i = 0; i < model->emitter_count; i++) {
        fleck_gpu_pool *pool = visit_pool(&model->emitters[i], &model->uniforms);
        if (!pool)
            continue;
        fleck_reserve_slots(side, pool, 1);
        pool->known.bound = pool->newborn = pool->layout.slots > 0;
        if (pool->known.bound) {
            fleck_measure_pool(side, pool);
            rehearse_emission(side, model, pool);
        }
    }

    fleck_update_on_gpu(&side->gpu, model);
    for (int i = 0; i < model->emitter_count; i++) {
        fleck_emitter_state *state = &model->emitters[model->effect->plan.order[i]];
        if (state->gpu)
            fleck_step_newborn_on_gpu(&side->gpu, model, state);
    }
    fleck_finish_on_gpu(&side->gpu, model);
    if (view)
        fleck_draw_model(view, side->world, model);
}

bool fleck_compute_prepare(fleck_world *world, fleck_effect *effect, fleck_view *view,
                           const fleck_camera *camera)
{
    fleck_gpu_world *side = (fleck_gpu_world *)world->gpu;
    if (!side)
        return !effect->info.asks_for_gpu;
    fleck_camera own = fleck_camera_defaults(1, 1);
    fleck_adopt(&own, sizeof own, camera);
    side->gpu.sorts_by_y |= own.sort != FLECK_SORT_BY_DEPTH;

    fleck_instance_state *model = fleck_create_model(world, effect);
    if (!model)
        return false;
    side->stepping = side->rehearsing = true;
    rehearse(side, model, view);
    side->rehearsing = false;

    bool placed = true;
    for (int i = 0; i < model->emitter_count; i++) {
        const fleck_emitter *emitter = model->emitters[i].emitter;
        const fleck_gpu_pool *pool = pool_of(&model->emitters[i]);
        placed &= pool ? !pool->failed
                       : !(emitter->enabled && (emitter->on_gpu || side->compute->definition.all));
    }
    fleck_destroy_model(world, model);
    fleck_settle_placement(side);
    side->stepping = false;
    fleck_leave_gpu(side);
    return placed;
}
