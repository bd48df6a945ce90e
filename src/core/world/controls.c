// Steering an instance.
#include "detail.h"
#include "step.h"
#include "validate.h"

#include <string.h>

static fleck_instance_state *living_instance(const fleck_world *world, fleck_instance id)
{
    fleck_instance_state *instance = fleck_find_instance(world, id);
    return instance && !instance->saved.ended ? instance : NULL;
}

// Some calls act on particles, or at an instant, so the instance must be at its present for them.
static fleck_instance_state *present_instance(fleck_world *world, fleck_instance id)
{
    fleck_instance_state *instance = living_instance(world, id);
    return instance && fleck_wake(world, instance) ? instance : NULL;
}

void fleck_note_change(fleck_world *world, fleck_instance_state *instance)
{
    fleck_disturb(world, instance);
    if (instance->saved.fresh && !instance->saved.asleep &&
        (instance->saved.age >= 0 || instance->effect->plan.prewarm > 0))
        instance->saved.stale = world->has_stale = true;
}

void fleck_instance_move(fleck_world *world, fleck_instance id, fleck_transform transform)
{
    fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance || !transform_is_valid(&transform))
        return;
    instance->saved.target = transform;
    instance->saved.moved = !transforms_equal(&transform, &instance->saved.transform);
    if (instance->saved.moved)
        fleck_disturb(world, instance);
}

void fleck_instance_teleport(fleck_world *world, fleck_instance id, fleck_transform transform)
{
    fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance || !transform_is_valid(&transform))
        return;
    if (!transforms_equal(&transform, &instance->saved.transform))
        fleck_note_change(world, instance);
    fleck_place_instance(instance, &transform);
    instance->saved.parameters_moved = false;
}

void fleck_instance_stop(fleck_world *world, fleck_instance id)
{
    fleck_instance_state *instance = living_instance(world, id);
    if (!instance || instance->saved.stopped)
        return;
    if (!fleck_wake(world, instance)) {
        fleck_end_instance(world, instance);
        return;
    }
    instance->saved.stop_time = instance->saved.time;
    instance->saved.stopped = instance->saved.altered = true;
    instance->saved.fresh = instance->saved.stale = false;
}

void fleck_instance_pause(fleck_world *world, fleck_instance id, bool paused)
{
    fleck_instance_state *instance = living_instance(world, id);
    if (!instance)
        return;
    if (instance->saved.paused && !paused)
        fleck_place_instance(instance, &instance->saved.target);
    fleck_count_sleep(world, instance);
    instance->saved.paused = paused;
    fleck_schedule_expiry(world, instance);
}

// An instance that was stopped when its effect was replaced takes the new one now. If there is no
// memory for that, it keeps the old one.
static fleck_instance_state *take_next_effect(fleck_world *world, fleck_instance_state *instance)
{
    fleck_instance_state *reloaded =
        instance->next_effect ? fleck_reload_instance(world, instance, instance->next_effect)
                              : NULL;
    return reloaded ? reloaded : instance;
}

static void begin_again(fleck_world *world, fleck_instance id, double age)
{
    fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance)
        return;
    instance = take_next_effect(world, instance);
    fleck_place_instance(instance, &instance->saved.target);
    fleck_restart_instance(world, instance, age);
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
    instance = take_next_effect(world, instance);
    if (fleck_wake(world, instance))
        fleck_retrigger_instance(world, instance);
}

void fleck_instance_set_time_scale(fleck_world *world, fleck_instance id, float scale)
{
    fleck_instance_state *instance = living_instance(world, id);
    if (!instance || !(scale >= 0 && number_is_valid(scale)))
        return;
    fleck_count_sleep(world, instance);
    instance->saved.time_scale = scale;
    fleck_schedule_expiry(world, instance);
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
    fleck_instance_state *instance = present_instance(world, id);
    if (!instance)
        return;
    instance->saved.textured = true;
    for (int i = 0; i < instance->emitter_count; i++)
        if (emitter == -1 || emitter == i)
            instance->emitters[i].texture = texture;
}

// A collider that a parameter places sweeps from where it was.
static void note_parameter_change(fleck_world *world, fleck_instance_state *instance)
{
    const fleck_effect *effect = instance->effect;
    if ((effect->plan.needs & FLECK_NEEDS_PARAMETERS_BEFORE) && !instance->saved.fresh &&
        !instance->saved.parameters_moved) {
        memcpy(instance_parameters_before(instance), instance->parameters,
               (size_t)effect->parameter_count * 4 * sizeof(float));
        instance->saved.parameters_moved = true;
    }
    fleck_note_change(world, instance);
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
                note_parameter_change(world, instance);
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
    value = effect_vector(&world->environment, value);
    return set_parameter(world, id, name, false, (fleck_color){value.x, value.y, value.z, 1});
}

bool fleck_instance_set_color(fleck_world *world, fleck_instance id, const char *name,
                              fleck_color value)
{
    return set_parameter(world, id, name, false, value);
}
