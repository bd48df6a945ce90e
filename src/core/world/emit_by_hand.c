// Particles that the game emits itself.
#include "detail.h"
#include "step.h"
#include "validate.h"

// A size or a colour of the game's own needs a column, where the emitter may have had none.
static bool gain_columns(fleck_world *world, const fleck_instance_state *instance,
                         fleck_emitter_state *state, unsigned given)
{
    const fleck_emitter *emitter = state->emitter;
    uint64_t wanted =
        (given & FLECK_BIRTH_WIDTH ? FLECK_COLUMNS(FLECK_SIZE, emitter->start.size.same ? 1 : 3)
                                   : 0) |
        (given & FLECK_BIRTH_COLOR ? FLECK_COLUMNS(FLECK_COLOR, 4) : 0);
    uint64_t gained = wanted & ~state->live.columns;
    if (!gained)
        return true;
    fleck_store lingering =
        fleck_store_layout(emitter, state->live.columns | gained, state->lingering.capacity);
    if (!fleck_store_acquire(world, &lingering))
        return false;
    // The lingering store's memory was taken first so that both stores change or neither does.
    if (!fleck_store_reshape(world, emitter, &state->live, lingering.columns,
                             state->live.capacity)) {
        fleck_store_release(world, &lingering);
        return false;
    }
    fleck_store_move(world, emitter, &state->lingering, &lingering);
    world->kernels->backfill(&instance->uniforms, state, &state->live, gained);
    world->kernels->backfill(&instance->uniforms, state, &state->lingering, gained);
    for (int axis = 0; axis < 3; axis++)
        if (gained >> (FLECK_SIZE + axis) & 1)
            state->largest[axis] = emitter->plan.size_reach[axis];
    return true;
}

int fleck_instance_emit(fleck_world *world, fleck_instance id, int emitter, int count,
                        const fleck_birth *birth)
{
    fleck_birth own = fleck_birth_defaults();
    fleck_adopt(&own, sizeof own, birth);
    fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance || instance->saved.ended || emitter < 0 ||
        emitter >= instance->effect->emitters.count || count <= 0 ||
        !effect_emitter(instance->effect, emitter)->enabled || !vector_is_valid(own.position) ||
        !vector_is_valid(own.velocity) || !color_is_valid(own.color) ||
        !number_is_valid(own.lifetime) || !number_is_valid(own.width))
        return 0;
    if (!fleck_wake(world, instance))
        return 0;
    if (instance->saved.stale)
        fleck_start_instance(world, instance, instance->saved.age);
    fleck_emitter_state *state = &instance->emitters[emitter];
    if (!gain_columns(world, instance, state, own.given)) {
        state->dropped += (uint64_t)count;
        state->shed += (uint64_t)count;
        return 0;
    }
    if (state->emitter->local) {
        fleck_affine inward = fleck_affine_inverse(&instance->uniforms.matrix);
        own.position = affine_point(&inward, own.position);
        own.velocity = affine_vector(&inward, own.velocity);
    }
    if (own.given & FLECK_BIRTH_LIFETIME)
        instance->saved.max_given_life = FLECK_MAX(instance->saved.max_given_life, own.lifetime);

    // They are born in a substep of no length, at the end of the last one.
    instance->saved.fresh = instance->saved.ended = false;
    instance->saved.altered = true;
    fleck_disturb(world, instance);
    instance->uniforms.from_time = instance->saved.time;
    instance->uniforms.linger = 0;
    instance->uniforms.step = instance->uniforms.epoch_shift = 0;
    instance->tick.travel.from = instance->saved.transform;
    for (int i = 0; i < instance->emitter_count; i++)
        instance->emitters[i].substep.updated = instance->emitters[i].live.count;
    fleck_births births;
    fleck_births_open(&births, fleck_world_birth_sink(world), &instance->uniforms, state);
    births.by_hand = &own;
    births.kept = 1;
    if (own.given & FLECK_BIRTH_POSITION)
        births.ribbon = 0;
    int added = 0;
    for (; added < count && !births.full; added++)
        fleck_births_add(&births, 0, 0, count > 1 ? (uint64_t)added : state->births,
                         count > 1 ? count : 0);
    fleck_births_deliver(&births);
    fleck_births_drop(&births, (uint64_t)(count - added));
    fleck_finish_births(world, instance);
    world->order[instance->order_index].weight = instance_particles(instance);
    if (world->budgeted)
        fleck_enforce_budget(world);
    return births.delivered;
}
