// Particles that the game emits itself.
#include "detail.h"
#include "step.h"
#include "validate.h"

#include <string.h>

// A size or a colour of the game's own needs a column, where the emitter may have had none.
static bool gain_columns(fleck_world *world, fleck_instance_state *instance,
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
    if (state->gpu)
        return world->gpu->calls->gain_columns(world->gpu, instance, state, gained);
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

// One start value of all the particles of a call. With a stride of 0 they share it.
typedef struct given_array {
    const void *first; // or NULL
    size_t stride;
} given_array;

typedef struct given_arrays {
    given_array position, velocity, lifetime, width, color;
    int count;
} given_arrays;

static unsigned given_flags(const given_arrays *arrays)
{
    return (arrays->position.first ? FLECK_BIRTH_POSITION : 0) |
           (arrays->velocity.first ? FLECK_BIRTH_VELOCITY : 0) |
           (arrays->lifetime.first ? FLECK_BIRTH_LIFETIME : 0) |
           (arrays->width.first ? FLECK_BIRTH_WIDTH : 0) |
           (arrays->color.first ? FLECK_BIRTH_COLOR : 0);
}

static FLECK_INLINE float given_part(given_array array, size_t index, int part)
{
    float value;
    memcpy(&value, (const char *)array.first + index * array.stride + part * sizeof value,
           sizeof value);
    return value;
}

// In this file `parts` is a constant wherever a function is inlined.
static FLECK_INLINE bool given_is_valid(given_array array, int parts, int count)
{
    if (!array.first)
        return true;

    // With no branch in it, the loop over a packed array is compiled to vectors.
    int faults = 0;
    if (array.stride == parts * sizeof(float)) {
        const given_array floats = {array.first, sizeof(float)};
        for (size_t i = 0; i < (size_t)count * parts; i++)
            faults |= !(fabsf(given_part(floats, i, 0)) <= FLECK_HUGE);
        return !faults;
    }
    for (int i = 0; i < count; i++)
        for (int part = 0; part < parts; part++)
            if (!(fabsf(given_part(array, i, part)) <= FLECK_HUGE))
                return false;
    return true;
}

static FLECK_INLINE void copy_given(float (*columns)[FLECK_BIRTH_ROOM], given_array array,
                                    int parts, int first, int count)
{
    if (!array.first)
        return;
    for (int i = 0; i < count; i++)
        for (int part = 0; part < parts; part++)
            columns[part][i] = given_part(array, (size_t)first + i, part);
}

static void transform_given(float (*columns)[FLECK_BIRTH_ROOM], const fleck_affine *matrix,
                            bool points, int count)
{
    for (int i = 0; i < count; i++) {
        fleck_vec3 value = {columns[0][i], columns[1][i], columns[2][i]};
        value = points ? affine_point(matrix, value) : affine_vector(matrix, value);
        columns[0][i] = value.x;
        columns[1][i] = value.y;
        columns[2][i] = value.z;
    }
}

// Reads a block of start values, into the space of the simulation.
static void read_given(fleck_given *given, const given_arrays *arrays,
                       fleck_instance_state *instance, const fleck_emitter *emitter, int first,
                       int count)
{
    copy_given(given->position, arrays->position, 3, first, count);
    copy_given(given->velocity, arrays->velocity, 3, first, count);
    copy_given(&given->lifetime, arrays->lifetime, 1, first, count);
    copy_given(&given->width, arrays->width, 1, first, count);
    copy_given(given->color, arrays->color, 4, first, count);

    if (arrays->lifetime.first) {
        // It must hold in the emitter's seconds and in the instance's.
        const float speed = (float)FLECK_MIN(emitter->speed, 1);
        float longest = instance->saved.max_given_life;
        for (int i = 0; i < count; i++)
            longest = FLECK_MAX(longest, given->lifetime[i] / speed);
        instance->uniforms.max_given_life = instance->saved.max_given_life = longest;
    }
    if (!emitter->local)
        return;

    fleck_uniforms room;
    const fleck_affine inward =
        fleck_affine_inverse(&emitter_uniforms(&instance->uniforms, emitter, &room)->matrix);
    if (arrays->position.first)
        transform_given(given->position, &inward, true, count);
    if (arrays->velocity.first)
        transform_given(given->velocity, &inward, false, count);
}

// Queues a block of births, the `first`th on of `all`, and delivers it.
static void deliver_given(fleck_births *births, int first, int count, int all)
{
    if (births->state->emitter->plan.births_go_by_clock) {
        for (int i = first; i < first + count; i++)
            fleck_births_add(births, 0, 0, all > 1 ? (uint64_t)i : births->state->births,
                             all > 1 ? all : 0);
    } else {
        // They differ in nothing that the queue holds, and none is thinned.
        memset(births->left, 0, (size_t)count * sizeof(float));
        memset(births->x, 0, (size_t)count * sizeof(float));
        for (int i = 0; i < count; i++)
            births->group[i] = births->ribbon;
        births->count = count;
    }
    fleck_births_deliver(births);
}

// They are born in a substep of no length, at the end of the last one.
static void begin_empty_substep(fleck_world *world, fleck_instance_state *instance)
{
    instance->saved.fresh = instance->saved.ended = false;
    instance->saved.altered = true;
    fleck_disturb(world, instance);
    instance->uniforms.from_time = instance->saved.time;
    instance->uniforms.linger = 0;
    instance->uniforms.step = instance->uniforms.epoch_shift = 0;
    instance->travel.from = instance->saved.transform;
    for (int i = 0; i < instance->emitter_count; i++)
        instance->emitters[i].substep.updated = instance->emitters[i].live.count;
}

static int emit_given(fleck_world *world, fleck_instance id, int emitter,
                      const given_arrays *arrays)
{
    fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance || instance->saved.ended || emitter < 0 ||
        emitter >= instance->effect->emitters.count || arrays->count <= 0 ||
        !effect_emitter(instance->effect, emitter)->enabled || !fleck_wake(world, instance))
        return 0;
    if (instance->saved.stale)
        fleck_start_instance(world, instance, instance->saved.age);

    fleck_emitter_state *state = &instance->emitters[emitter];
    fleck_given given;
    given.flags = given_flags(arrays);
    if (!gain_columns(world, instance, state, given.flags)) {
        state->dropped += (uint64_t)arrays->count;
        state->shed += (uint64_t)arrays->count;
        return 0;
    }

    begin_empty_substep(world, instance);
    fleck_births births;
    fleck_births_open(&births, fleck_world_birth_sink(world), &instance->uniforms, state);
    births.by_hand = &given;
    births.kept = 1;
    if (given.flags & FLECK_BIRTH_POSITION)
        births.ribbon = 0;

    int added = 0;
    while (added < arrays->count && !births.full) {
        const int count = FLECK_MIN(arrays->count - added, FLECK_BLOCK);
        read_given(&given, arrays, instance, state->emitter, added, count);
        deliver_given(&births, added, count, arrays->count);
        added += count;
    }
    fleck_births_drop(&births, (uint64_t)(arrays->count - added));

    fleck_finish_births(world, instance);
    world->order[instance->order_index].weight = instance_particles(instance);
    if (world->budgeted)
        fleck_enforce_budget(world);
    return births.delivered;
}

int fleck_instance_emit(fleck_world *world, fleck_instance id, int emitter, int count,
                        const fleck_birth *birth)
{
    fleck_birth own = fleck_birth_defaults();
    fleck_adopt(&own, sizeof own, birth);
    if (!vector_is_valid(own.position) || !vector_is_valid(own.velocity) ||
        !color_is_valid(own.color) || !number_is_valid(own.lifetime) || !number_is_valid(own.width))
        return 0;

    const given_arrays arrays = {{own.given & FLECK_BIRTH_POSITION ? &own.position : NULL, 0},
                                 {own.given & FLECK_BIRTH_VELOCITY ? &own.velocity : NULL, 0},
                                 {own.given & FLECK_BIRTH_LIFETIME ? &own.lifetime : NULL, 0},
                                 {own.given & FLECK_BIRTH_WIDTH ? &own.width : NULL, 0},
                                 {own.given & FLECK_BIRTH_COLOR ? &own.color : NULL, 0},
                                 count};
    return emit_given(world, id, emitter, &arrays);
}

int fleck_instance_emit_many(fleck_world *world, fleck_instance id, int emitter, int count,
                             const fleck_birth_arrays *births)
{
    fleck_birth_arrays own = fleck_birth_arrays_defaults();
    fleck_adopt(&own, sizeof own, births);
    const size_t stride = own.stride;
    const given_arrays arrays = {{own.positions, stride ? stride : sizeof(fleck_vec3)},
                                 {own.velocities, stride ? stride : sizeof(fleck_vec3)},
                                 {own.lifetimes, stride ? stride : sizeof(float)},
                                 {own.widths, stride ? stride : sizeof(float)},
                                 {own.colors, stride ? stride : sizeof(fleck_color)},
                                 count};

    const bool valid =
        count > 0 && given_is_valid(arrays.position, 3, count) &&
        given_is_valid(arrays.velocity, 3, count) && given_is_valid(arrays.lifetime, 1, count) &&
        given_is_valid(arrays.width, 1, count) && given_is_valid(arrays.color, 4, count);
    return valid ? emit_given(world, id, emitter, &arrays) : 0;
}
