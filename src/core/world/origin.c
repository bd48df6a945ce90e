// Shifts the origin of a world. Warm states stay as they are: only their shape is ever used.
#include "validate.h"

#include <string.h>

// The positions that the game has given are gone over twice: to check them, and to move them.
typedef struct origin_shift {
    fleck_vec3 offset;
    double effect_offset[3]; // in an effect's axes
    bool checking, valid;
} origin_shift;

static void shift_position(origin_shift *shift, fleck_vec3 *position)
{
    const fleck_vec3 shifted = vec3_add(*position, shift->offset);
    shift->valid &= vector_is_valid(shifted);
    if (!shift->checking)
        *position = shifted;
}

void fleck_shift_parameters(const fleck_effect *effect, float *parameters, const double offset[3])
{
    for (int i = 0; i < 4 * effect->parameter_count; i++) {
        if (!effect->position_axes[i])
            continue;
        const double shifted = parameters[i] + offset[effect->position_axes[i] - 1];
        parameters[i] = (float)FLECK_CLAMP(shifted, -FLECK_HUGE, FLECK_HUGE);
    }
}

// Three columns from `x` on, which may be NULL.
static void shift_columns(const fleck_store *store, float *x, fleck_vec3 offset)
{
    const float parts[3] = {offset.x, offset.y, offset.z};
    for (int axis = 0; axis < 3 && x; axis++) {
        float *column = x + (size_t)axis * store->stride;
        for (int i = 0, count = store->count; i < count; i++)
            column[i] += parts[axis];
    }
}

static void shift_store(const fleck_store *store, const fleck_emitter *emitter, fleck_vec3 offset)
{
    if (!store->count)
        return;

    shift_columns(store, store_column(store, FLECK_POSITION), offset);
    shift_columns(store, store_column(store, FLECK_PREVIOUS + FLECK_POSITION), offset);
    shift_columns(store, store_column(store, FLECK_CENTER), offset);
    for (int i = 0; i < emitter->plan.ring_size; i++)
        shift_columns(store, store_extra(store, emitter, emitter->plan.ring_column + 3 * i),
                      offset);
}

static void shift_emitter(fleck_emitter_state *state, fleck_vec3 offset)
{
    shift_store(&state->live, state->emitter, offset);
    shift_store(&state->lingering, state->emitter, offset);

    // Rounding keeps the order of numbers, so the box still holds every position.
    if (state->bounds.min.x <= state->bounds.max.x)
        state->bounds =
            (fleck_box){vec3_add(state->bounds.min, offset), vec3_add(state->bounds.max, offset)};
}

static void shift_instance(fleck_world *world, fleck_instance_state *instance, origin_shift *shift)
{
    shift_position(shift, &instance->saved.transform.position);
    shift_position(shift, &instance->saved.target.position);
    shift_position(shift, &instance->saved.before.position);
    if (shift->checking)
        return;

    instance->goal.position = vec3_add(instance->goal.position, shift->offset);
    instance->travel.from.position = vec3_add(instance->travel.from.position, shift->offset);
    fleck_update_matrix(instance);

    fleck_shift_parameters(instance->effect, instance->parameters, shift->effect_offset);
    if (instance->saved.parameters_moved)
        fleck_shift_parameters(instance->effect, instance_parameters_before(instance),
                               shift->effect_offset);

    const fleck_vec3 offset =
        instance->uniforms.flat ? without_depth(&world->environment, shift->offset) : shift->offset;
    for (int i = 0; i < instance->emitter_count; i++) {
        fleck_emitter_state *state = &instance->emitters[i];
        if (!state->emitter->local)
            shift_emitter(state, offset);
        if (!state->emitter->local && state->gpu)
            world->gpu->calls->shift(world->gpu, instance, state, offset);
    }

    float *const *centers = world->visibility.spheres;
    centers[0][instance->order_index] += offset.x;
    centers[1][instance->order_index] += offset.y;
    centers[2][instance->order_index] += offset.z;
}

static void shift_environment(fleck_environment *environment, origin_shift *shift)
{
    for (uint32_t slots = environment->force_slots; slots; slots &= slots - 1)
        shift_position(shift, &environment->forces[fleck_lowest_bit(slots)].position);
    for (uint64_t slots = environment->collider_slots; slots; slots &= slots - 1)
        shift_position(shift, &environment->colliders[fleck_lowest_bit(slots)].position);
    for (uint64_t slots = environment->moving_colliders; slots; slots &= slots - 1)
        shift_position(shift, &environment->colliders_before[fleck_lowest_bit(slots)].position);
    for (uint32_t slots = environment->height_field_slots; slots; slots &= slots - 1)
        shift_position(shift, &environment->height_fields[fleck_lowest_bit(slots)].origin);

    for (int axis = 0; axis < 3; axis++) {
        const double shifted = environment->first_origin[axis] + shift->effect_offset[axis];
        shift->valid &= number_is_valid(shifted);
        if (!shift->checking)
            environment->first_origin[axis] = shifted;
    }
}

static void shift_viewers(fleck_visibility *visibility, fleck_vec3 offset)
{
    for (unsigned slots = visibility->viewer_slots; slots; slots &= slots - 1) {
        fleck_frustum *viewer = &visibility->viewers[fleck_lowest_bit(slots)];
        viewer->eye = vec3_add(viewer->eye, offset);
        for (int side = 0; side < FLECK_PLANES; side++)
            viewer->planes[side][3] -= vec3_dot(vec3_of(viewer->planes[side]), offset);
    }
}

static void shift_contents(fleck_world *world, origin_shift *shift)
{
    shift_environment(&world->environment, shift);
    for (int i = 0; i < world->order_count; i++)
        if (world->order[i].instance)
            shift_instance(world, world->order[i].instance, shift);
}

bool fleck_world_shift_origin(fleck_world *world, fleck_vec3 origin)
{
    const fleck_vec3 offset = vec3_scale(origin, -1),
                     own = effect_vector(&world->environment, offset);
    origin_shift shift = {offset, {own.x, own.y, own.z}, true, true};
    shift_contents(world, &shift);
    if (!shift.valid)
        return false;

    shift.checking = false;
    shift_contents(world, &shift);
    shift_viewers(&world->visibility, offset);
    for (int i = 0; i < world->events.count; i++)
        world->events.items[i].position = vec3_add(world->events.items[i].position, offset);
    return true;
}

void fleck_restore_origin(fleck_world *world, const double first_origin[3])
{
    fleck_environment *environment = &world->environment;
    float change[3];
    for (int axis = 0; axis < 3; axis++)
        change[axis] = (float)(first_origin[axis] - environment->first_origin[axis]);

    const fleck_vec3 offset = upright_vector(environment, vec3_of(change));
    shift_viewers(&world->visibility, offset);
    for (uint32_t slots = environment->height_field_slots; slots; slots &= slots - 1) {
        fleck_height_grid *grid = &environment->height_fields[fleck_lowest_bit(slots)];
        grid->origin = vec3_add(grid->origin, offset);
    }
    memcpy(environment->first_origin, first_origin, sizeof environment->first_origin);
}
