// Making and ending a world, and what belongs to it rather than to an instance.
#include "step.h"

#include "detail.h"
#include "validate.h"

static const char *fault_in_definition(const fleck_world_definition *definition)
{
    if (definition->threads < 1)
        return "`threads` must be at least 1";
    if (!definition->tasks.enqueue != !definition->tasks.finish)
        return "`tasks` needs both `enqueue` and `finish`";
    if (definition->event_capacity < 0 || definition->event_capacity > FLECK_MAX_PARTICLES)
        return "`event_capacity` must be from 0 to 16777216";
    if (definition->fixed_step != 0 &&
        !(definition->fixed_step >= 1e-6 && definition->fixed_step <= 1e3))
        return "`fixed_step` must be 0, or from 0.000001 to 1000 seconds";
    if (definition->y_down && (definition->z_up || definition->left_handed))
        return "`y_down` goes with neither `z_up` nor `left_handed`";
    return NULL;
}

static size_t event_bytes(const fleck_world *world)
{
    return (size_t)world->definition.event_capacity * sizeof(fleck_event);
}

static bool allocate_events(fleck_world *world, fleck_error *error)
{
    if (!world->events.capacity)
        return true;
    world->events.items = fleck_world_allocate(world, event_bytes(world));
    return world->events.items || fleck_fail_memory(error, NULL);
}

static bool start_threads(fleck_world *world, fleck_error *error)
{
    world->jobs = fleck_world_allocate(world, FLECK_MAX_JOBS * sizeof *world->jobs);
    if (!world->jobs)
        return fleck_fail_memory(error, NULL);
    if (world->definition.tasks.enqueue)
        return true;
    fleck_thread_pool *pool = fleck_world_allocate(world, fleck_thread_pool_bytes());
    if (!pool)
        return fleck_fail_memory(error, NULL);
    if (!fleck_thread_pool_start(pool, world->definition.threads - 1)) {
        fleck_world_free(world, pool, fleck_thread_pool_bytes());
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "the system would not start %d threads", world->definition.threads - 1);
    }
    world->scheduler.pool = pool;
    return true;
}

fleck_world *fleck_world_create(const fleck_world_definition *definition, fleck_error *error)
{
    fleck_world_definition own = fleck_world_defaults();
    fleck_adopt(&own, sizeof own, definition);
    own.threads = FLECK_MIN(own.threads, FLECK_MAX_THREADS);
    if (fault_in_definition(&own)) {
        fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "%s", fault_in_definition(&own));
        return NULL;
    }
    const fleck_kernels *kernels = fleck_pick_kernels(&own.simd);
    if (!kernels) {
        fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL, "this machine lacks %s",
                   fleck_simd_name(own.simd) ? fleck_simd_name(own.simd) : "that instruction set");
        return NULL;
    }
    fleck_world *world =
        own.memory_cap >= sizeof *world ? fleck_allocate(&own.allocator, sizeof *world) : NULL;
    if (!world) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }
    *world = (fleck_world){
        .definition = own,
        .kernels = kernels,
        .scheduler = {.threads = own.threads, .hooks = own.tasks},
        .events = {.capacity = own.event_capacity},
        .environment = {.fixed_step = own.fixed_step,
                        .has_store_prefetcher = fleck_processor_has_store_prefetcher(),
                        .trace = own.trace,
                        .trace_user = own.trace_user},
        .bytes = sizeof *world,
        .budgeted = own.particle_budget < INT32_MAX,
        .visibility = {.quality = 1, .fitted_quality = 1, .next_expiry = FLECK_NEVER},
        .budget = (int)FLECK_MIN(own.particle_budget, INT32_MAX)};
    fleck_set_axes(&world->environment, &own);
    if (allocate_events(world, error) && (own.threads == 1 || start_threads(world, error)))
        return world;
    fleck_world_destroy(world);
    return NULL;
}

void fleck_world_destroy(fleck_world *world)
{
    if (!world)
        return;
    if (world->scheduler.pool)
        fleck_thread_pool_stop(world->scheduler.pool);
    for (int i = 0; i < world->order_count; i++)
        if (world->order[i].instance)
            fleck_destroy_instance(world, world->order[i].instance);

    fleck_world_free(world, world->scheduler.pool, fleck_thread_pool_bytes());
    fleck_world_free(world, world->jobs, FLECK_MAX_JOBS * sizeof *world->jobs);
    fleck_world_free(world, world->events.items, event_bytes(world));
    for (int i = 0; i < FLECK_MAX_HEIGHT_FIELDS; i++)
        fleck_world_set_height_field(world, i, NULL, NULL);
    fleck_drop_warm_states(world, true);
    fleck_free_order(world);
    if (world->gpu)
        world->gpu->calls->destroy(world->gpu);
    for (int i = 0; i < 2; i++)
        fleck_world_free(world, world->ids[i].slots,
                         (size_t)world->ids[i].capacity * sizeof(fleck_id_slot));
    fleck_world_trim(world, true);
    fleck_allocator allocator = world->definition.allocator;
    fleck_release(&allocator, world, sizeof *world);
}

const fleck_event *fleck_world_event(const fleck_world *world, int index)
{
    return index >= 0 && index < world->events.count ? &world->events.items[index] : NULL;
}

void fleck_world_mute_events(fleck_world *world, bool muted)
{
    world->muted = muted;
}

bool fleck_world_set_force(fleck_world *world, int slot, const fleck_force *force)
{
    fleck_force own = fleck_force_defaults(FLECK_FORCE_WIND);
    fleck_adopt(&own, sizeof own, force);
    if (slot < 0 || slot >= FLECK_MAX_FORCES || !force_is_valid(&own))
        return false;
    own.direction = vec3_unit(own.direction, fleck_xyz(0, 0, 0));
    world->environment.forces[slot] = own;
    world->environment.force_slots =
        (world->environment.force_slots & ~(1U << slot)) | (uint32_t)(force != NULL) << slot;
    return true;
}

static bool is_same_object(const fleck_collider *a, const fleck_collider *b)
{
    return a->kind == b->kind && a->surface == b->surface &&
           (a->kind != FLECK_COLLIDER_BOX || vec3_equal(a->full_size, b->full_size));
}

static bool is_same_pose(const fleck_collider *a, const fleck_collider *b)
{
    const fleck_transform first = {a->position, a->rotation, a->normal},
                          second = {b->position, b->rotation, b->normal};
    return transforms_equal(&first, &second) && a->radius == b->radius;
}

bool fleck_world_set_collider(fleck_world *world, int slot, const fleck_collider *collider)
{
    fleck_environment *environment = &world->environment;
    fleck_collider own = fleck_collider_defaults(FLECK_COLLIDER_PLANE);
    fleck_adopt(&own, sizeof own, collider);
    if (slot < 0 || slot >= FLECK_MAX_COLLIDERS || !collider_is_valid(&own))
        return false;

    const uint64_t bit = (uint64_t)1 << slot;
    const fleck_collider *last = &environment->colliders[slot];
    if (!collider || !(environment->collider_slots & bit) || !is_same_object(last, &own)) {
        environment->moving_colliders &= ~bit;
    } else if (!(environment->moving_colliders & bit) && !is_same_pose(last, &own)) {
        environment->colliders_before[slot] = *last;
        environment->moving_colliders |= bit;
    }

    environment->colliders[slot] = own;
    if (collider)
        environment->collider_slots |= bit;
    else
        environment->collider_slots &= ~bit;
    return true;
}
