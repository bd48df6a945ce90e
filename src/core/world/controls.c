// Steering an instance.
#include "step.h"
#include "validate.h"

#include <string.h>

static fleck_instance_state *living_instance(const fleck_world *world, fleck_instance id)
{
    fleck_instance_state *instance = fleck_find_instance(world, id);
    return instance && !instance->saved.ended ? instance : NULL;
}

// What changes before the first step counts from the start, so any warming up is done again.
static void note_change(fleck_world *world, fleck_instance_state *instance)
{
    if (instance->saved.fresh && (instance->saved.age >= 0 || instance->effect->plan.prewarm > 0))
        instance->saved.stale = world->has_stale = true;
}

void fleck_instance_move(fleck_world *world, fleck_instance id, fleck_transform transform)
{
    fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance || !transform_is_valid(&transform))
        return;
    instance->saved.target = transform;
    const fleck_quat to = transform.rotation, from = instance->saved.transform.rotation;
    instance->saved.moved = !vec3_equal(transform.position, instance->saved.transform.position) ||
                            !vec3_equal(transform.scale, instance->saved.transform.scale) ||
                            to.x != from.x || to.y != from.y || to.z != from.z || to.w != from.w;
}

void fleck_instance_teleport(fleck_world *world, fleck_instance id, fleck_transform transform)
{
    fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance || !transform_is_valid(&transform))
        return;
    fleck_place_instance(instance, &transform);
    note_change(world, instance);
}

void fleck_instance_stop(fleck_world *world, fleck_instance id)
{
    fleck_instance_state *instance = living_instance(world, id);
    if (instance) {
        instance->saved.stopped = true;
        instance->saved.fresh = instance->saved.stale = false;
    }
}

void fleck_instance_pause(fleck_world *world, fleck_instance id, bool paused)
{
    fleck_instance_state *instance = living_instance(world, id);
    if (instance && instance->saved.paused && !paused)
        fleck_place_instance(instance, &instance->saved.target);
    if (instance)
        instance->saved.paused = paused;
}

static void begin_again(fleck_world *world, fleck_instance id, double age)
{
    fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance)
        return;
    fleck_place_instance(instance, &instance->saved.target);
    fleck_start_instance(world, instance, age);
}

void fleck_instance_restart(fleck_world *world, fleck_instance id)
{
    begin_again(world, id, -1);
}

void fleck_instance_seek(fleck_world *world, fleck_instance id, double seconds)
{
    if (duration_is_valid(seconds))
        begin_again(world, id, seconds);
}

void fleck_instance_retrigger(fleck_world *world, fleck_instance id)
{
    fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance)
        return;
    if (instance->saved.stopped || instance->saved.ended)
        fleck_place_instance(instance, &instance->saved.target);
    instance->saved.stopped = instance->saved.ended = instance->saved.fresh =
        instance->saved.stale = false;
    for (int i = 0; i < instance->effect->emitters.count; i++) {
        fleck_emitter_state *state = &instance->emitters[i];
        // Each trigger samples its own counts and chances.
        if (instance->saved.period == 0)
            state->key_base = fleck_mix(state->key_base + 1);
        fleck_emission_rewind(instance, state, instance->saved.time);
    }
}

void fleck_instance_set_time_scale(fleck_world *world, fleck_instance id, float scale)
{
    fleck_instance_state *instance = living_instance(world, id);
    if (instance && scale >= 0 && number_is_valid(scale))
        instance->saved.time_scale = scale;
}

void fleck_instance_set_tint(fleck_world *world, fleck_instance id, fleck_color tint)
{
    fleck_instance_state *instance = living_instance(world, id);
    if (instance && color_is_valid(tint))
        instance->uniforms.tint = instance->saved.tint = tint;
}

void fleck_instance_set_layer(fleck_world *world, fleck_instance id, int layer)
{
    fleck_instance_state *instance = living_instance(world, id);
    if (instance)
        instance->saved.layer = FLECK_CLAMP(layer, -FLECK_MAX_LAYER, FLECK_MAX_LAYER);
}

void fleck_instance_set_texture(fleck_world *world, fleck_instance id, int emitter,
                                uint64_t texture)
{
    fleck_instance_state *instance = living_instance(world, id);
    if (!instance)
        return;
    for (int i = 0; i < instance->effect->emitters.count; i++)
        if (emitter == -1 || emitter == i)
            instance->emitters[i].texture = texture;
}

// Three numbers in a file may be meant as a vector or as a colour, so those two stand for each
// other.
static bool set_parameter(fleck_world *world, fleck_instance id, const char *name, bool number,
                          fleck_color value)
{
    fleck_instance_state *instance = living_instance(world, id);
    if (!instance || !name || !color_is_valid(value))
        return false;

    for (int i = 0; i < instance->effect->parameter_count; i++) {
        const fleck_parameter_info *parameter = &instance->effect->parameters[i];
        if ((parameter->kind == FLECK_PARAMETER_NUMBER) != number ||
            strcmp(parameter->name, name) != 0)
            continue;

        const float parts[4] = {value.r, value.g, value.b, value.a};
        for (int part = 0; part < 4; part++) {
            const float snapped = fabsf(parts[part]) < 1e-18F ? 0 : parts[part];
            if (instance->parameters[4 * i + part] != snapped)
                note_change(world, instance);
            instance->parameters[4 * i + part] = snapped;
        }
        return true;
    }
    return false;
}

bool fleck_instance_set_number(fleck_world *world, fleck_instance id, const char *name, float value)
{
    return set_parameter(world, id, name, true, (fleck_color){value, 0, 0, 1});
}

bool fleck_instance_set_vector(fleck_world *world, fleck_instance id, const char *name,
                               fleck_vec3 value)
{
    value = upright_vector(&world->environment, value);
    return set_parameter(world, id, name, false, (fleck_color){value.x, value.y, value.z, 1});
}

bool fleck_instance_set_color(fleck_world *world, fleck_instance id, const char *name,
                              fleck_color value)
{
    return set_parameter(world, id, name, false, value);
}
