// Hot reload: instances change their effect, and are replayed to where they were.
#include "detail.h"
#include "game_mesh.h"

#include <string.h>

// A position that was left alone has moved with the origin, and been rounded at each shift.
static bool was_set(const fleck_instance_state *instance, int word)
{
    const int axis = instance->effect->position_axes[word];
    const double shift = axis ? instance->uniforms.environment->first_origin[axis - 1] : 0,
                 initial = instance->effect->parameters[word / 4].initial[word % 4];
    return fabs(instance->parameters[word] - (initial + shift)) >
           (shift != 0 ? 1e-6 * (fabs(initial) + fabs(shift)) : 0);
}

// What the game has set goes by name to the new effect; what it has left alone takes the new value.
static void copy_by_name(const fleck_instance_state *old, fleck_instance_state *reloaded)
{
    for (int i = 0; i < old->effect->parameter_count; i++) {
        const fleck_parameter_info *was = &old->effect->parameters[i];
        bool changed = false;
        for (int part = 0; part < 4; part++)
            changed |= was_set(old, 4 * i + part);
        for (int j = 0; changed && j < reloaded->effect->parameter_count; j++)
            if (reloaded->effect->parameters[j].kind == was->kind &&
                !strcmp(reloaded->effect->parameters[j].name, was->name))
                memcpy(reloaded->parameters + 4 * j, old->parameters + 4 * i, sizeof was->initial);
    }
    for (int i = 0; i < old->emitter_count; i++) {
        int same = fleck_effect_find_emitter(reloaded->effect, old->emitters[i].emitter->name);
        if (same >= 0)
            reloaded->emitters[same].texture = old->emitters[i].texture;
    }
}

static void copy_settings(const fleck_instance_state *old, int old_priority,
                          fleck_instance_state *reloaded)
{
    reloaded->saved.time_scale = old->saved.time_scale;
    reloaded->saved.paused = old->saved.paused;
    reloaded->saved.keep = old->saved.keep;
    reloaded->saved.essential = old->saved.essential || reloaded->effect->plan.raises_events;
    reloaded->saved.textured = old->saved.textured;
    const int priority = old->saved.priority - old_priority + reloaded->effect->detail.priority;
    reloaded->saved.priority = FLECK_CLAMP(priority, -FLECK_MAX_PRIORITY, FLECK_MAX_PRIORITY);
    reloaded->saved.tint = old->saved.tint;
    reloaded->saved.layer = old->saved.layer;
    reloaded->saved.user = old->saved.user;
    reloaded->saved.seed = old->saved.seed;
}

static void replay_to(fleck_world *world, fleck_instance_state *instance, double time)
{
    if (time > instance->saved.time)
        fleck_replay_instance(world, instance,
                              FLECK_MIN(time - instance->saved.time, FLECK_MAX_STEP));
    // One that has ended has stopped its clock.
    if (instance->saved.ended && time > instance->saved.time) {
        instance->saved.time = time;
        instance->saved.epoch = floor(time / FLECK_EPOCH_SECONDS) * FLECK_EPOCH_SECONDS;
        fleck_update_uniforms(instance);
    }
}

// Replays an instance that is at its start through another's triggers and stop, to its time.
static void replay_history(fleck_world *world, fleck_instance_state *instance,
                           const fleck_instance_state *old, double time)
{
    const fleck_trigger_log *log = old->triggers;
    const uint64_t count = log ? log->count : 0, kept = FLECK_COUNT_OF(log->times);
    for (uint64_t i = count > kept ? count - kept : 0; i < count; i++) {
        replay_to(world, instance, log->times[i % kept]);
        fleck_retrigger_instance(world, instance);
    }
    // A snapshot holds no log, but the emitters' clocks tell of the last trigger.
    if (!count && old->emitters && old->saved.period == 0 && old->emitters[0].origin > 0) {
        replay_to(world, instance, old->emitters[0].origin);
        fleck_retrigger_instance(world, instance);
    }

    if (old->saved.stopped) {
        replay_to(world, instance, old->saved.stop_time);
        instance->saved.stopped = instance->saved.altered = true;
        instance->saved.stop_time = old->saved.stop_time;
    }
    replay_to(world, instance, time);
}

void fleck_take_over(fleck_world *world, const fleck_instance_state *old, int old_priority,
                     fleck_instance_state *instance)
{
    copy_settings(old, old_priority, instance);
    fleck_place_instance(instance, &old->saved.target);

    const double time = FLECK_CLAMP(fleck_apparent_time(world, old), 0, FLECK_MAX_STEP);
    if (takes_over_dormant(&old->saved, instance->effect)) {
        fleck_make_dormant(world, instance, time);
    } else {
        world->order[instance->order_index].expires = FLECK_NEVER;
        set_listed(world, instance->order_index, true);
        fleck_update_rank(world, instance);
        fleck_start_instance(world, instance, old->saved.fresh ? old->saved.age : -1);
        if (!old->saved.fresh || old->saved.asleep)
            replay_history(world, instance, old, time);
    }
    instance->saved.fresh = old->saved.fresh;
}

fleck_instance_state *fleck_reload_instance(fleck_world *world, fleck_instance_state *instance,
                                            fleck_effect *effect)
{
    fleck_instance_state *reloaded =
        fleck_create_instance(world, effect, instance->saved.period, false);
    if (!reloaded)
        return NULL;
    copy_by_name(instance, reloaded);
    reloaded->uniforms.mesh = instance->uniforms.mesh;
    instance->uniforms.mesh = NULL;
    fleck_weigh_game_mesh(reloaded);

    reloaded->saved.id = instance->saved.id;
    reloaded->order_index = instance->order_index;
    world->order[reloaded->order_index].instance = reloaded;
    world->order[reloaded->order_index].effect = effect;
    world->ids[id_table_of(reloaded->saved.id)].slots[reloaded->saved.id.index].instance = reloaded;

    fleck_clear_instance(world, instance);
    fleck_take_over(world, instance, instance->effect->detail.priority, reloaded);
    fleck_destroy_instance(world, instance);
    return reloaded;
}

fleck_instance_state *fleck_create_model(fleck_world *world, fleck_effect *effect)
{
    fleck_instance_state *model = fleck_create_instance(world, effect, 0, false);
    if (!model)
        return NULL;
    const fleck_transform origin = fleck_at(0, 0, 0);
    fleck_place_instance(model, &origin);
    fleck_rewind_instance(world, model);
    return model;
}

void fleck_destroy_model(fleck_world *world, fleck_instance_state *model)
{
    fleck_destroy_instance(world, model);
}

// A replay's steps add up to the time only within their rounding, and the two clocks must agree
// about the epoch. So it stops just short, and a last step makes up the difference exactly.
static void replay_twin(fleck_world *world, fleck_instance_state *twin,
                        const fleck_instance_state *instance)
{
    const double time = FLECK_CLAMP(instance->saved.time, 0, FLECK_MAX_STEP);
    memcpy(twin->parameters, instance->parameters,
           (size_t)instance->effect->parameter_count * 4 * sizeof(float));
    copy_settings(instance, instance->effect->detail.priority, twin);
    twin->saved.keep = true;
    twin->uniforms.detail = instance->uniforms.detail;
    fleck_place_instance(twin, &instance->saved.transform);

    fleck_start_instance(world, twin, time > 0 ? -1 : instance->saved.age);
    if (time > 0)
        replay_history(world, twin, instance, time - 1e-6);
    if (!twin->saved.ended)
        fleck_catch_up(world, twin, time - twin->saved.time);
}

void fleck_replay_gpu_emitters(fleck_world *world, fleck_instance_state *instance)
{
    fleck_instance_state *twin =
        fleck_create_instance(world, instance->effect, instance->saved.period, false);
    bool moves = false;
    for (int i = 0; i < instance->emitter_count && twin; i++)
        moves |=
            twin->emitters[i].gpu || instance->emitters[i].gpu || instance->emitters[i].was_on_gpu;
    if (moves) {
        twin->uniforms.mesh = instance->uniforms.mesh;
        replay_twin(world, twin, instance);
        twin->uniforms.mesh = NULL;
    }

    // With no memory for a replay, they go on without the particles that they had.
    world_count_particles(world, &instance->uniforms, -instance_particles(instance));
    instance->on_gpu = false;
    for (int i = 0; i < instance->emitter_count; i++) {
        fleck_emitter_state *own = &instance->emitters[i];
        if (!twin && own->gpu)
            world->gpu->calls->release(world->gpu, own);
        if (twin && (twin->emitters[i].gpu || own->gpu || own->was_on_gpu)) {
            const fleck_emitter_state before = *own;
            *own = twin->emitters[i];
            own->texture = before.texture;
            twin->emitters[i] = before;
        }
        own->was_on_gpu = false;
        instance->on_gpu |= own->gpu != NULL;
    }
    if (instance->on_gpu)
        world->gpu->calls->adopt(instance);
    world_count_particles(world, &instance->uniforms, instance_particles(instance));
    world->order[instance->order_index].weight = instance_particles(instance);
    if (twin)
        fleck_destroy_instance(world, twin);
}

bool fleck_world_replace_effect(fleck_world *world, const fleck_effect *old,
                                fleck_effect *replacement, fleck_error *error)
{
    if (!replacement)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "there is no effect to put in its place");
    if (old == replacement)
        return true;

    for (int i = 0; i < world->order_count; i++) {
        fleck_instance_state *instance = world->order[i].instance;
        if (!instance || (instance->next_effect ? instance->next_effect : instance->effect) != old)
            continue;
        if (instance->saved.stopped) {
            fleck_effect_retain(replacement);
            fleck_effect_release(instance->next_effect);
            instance->next_effect = replacement;
        } else if (!fleck_reload_instance(world, instance, replacement)) {
            return fleck_fail_memory(error, replacement->name);
        }
    }
    if (world->budgeted)
        fleck_enforce_budget(world);
    return true;
}
