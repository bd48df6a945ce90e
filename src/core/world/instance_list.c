// Who is playing: ids, the play order, and instances that come, go or change their effect.
#include "validate.h"

#include <string.h>

fleck_instance_state *fleck_find_instance(const fleck_world *world, fleck_instance id)
{
    if (id.index >= (uint32_t)world->id_slot_count ||
        world->id_slots[id.index].generation != id.generation)
        return NULL;
    return world->id_slots[id.index].instance;
}

static void remove_instance(fleck_world *world, fleck_instance_state *instance)
{
    fleck_id_slot *slot = &world->id_slots[instance->saved.id.index];
    FLECK_ASSERT(slot->instance == instance &&
                 world->order[instance->order_index].instance == instance);
    *slot = (fleck_id_slot){NULL, slot->generation == UINT32_MAX ? 1 : slot->generation + 1,
                            world->first_free, false};
    world->first_free = instance->saved.id.index + 1;
    world->order[instance->order_index] = (fleck_order_entry){0};
    fleck_destroy_instance(world, instance);
}

void fleck_compact_order(fleck_world *world, bool ended_too)
{
    int kept = 0;
    for (int i = 0; i < world->order_count; i++) {
        fleck_instance_state *instance = world->order[i].instance;
        // One that has particles has not ended, so its memory need not be touched.
        if (instance && ended_too && !world->order[i].weight && instance->saved.ended) {
            remove_instance(world, instance);
        } else if (instance) {
            if (kept != i)
                instance->order_index = kept;
            world->order[kept++] = world->order[i];
        }
    }
    world->order_count = kept;
    if (ended_too)
        world->removals = 0;
}

static bool reserve_entry_and_id(fleck_world *world)
{
    if (world->order_count == world->order_capacity &&
        world->removals > world->order_capacity / 2) {
        fleck_compact_order(world, false);
        world->removals = 1;
    }
    return fleck_world_make_room(world, world->order_count + 1,
                                 world->id_slot_count + !world->first_free);
}

static void add_instance(fleck_world *world, fleck_instance_state *instance)
{
    uint32_t index = world->first_free ? world->first_free - 1 : (uint32_t)world->id_slot_count++;
    fleck_id_slot *slot = &world->id_slots[index];
    uint32_t generation = world->first_free ? slot->generation : 1;
    world->first_free = world->first_free ? slot->next_free : 0;
    FLECK_ASSERT(world->order_count < world->order_capacity && !(generation > 1 && slot->instance));
    *slot = (fleck_id_slot){instance, generation, 0, false};
    instance->saved.id = (fleck_instance){index, generation};
    instance->order_index = world->order_count++;
    world->order[instance->order_index] = (fleck_order_entry){.instance = instance};
}

fleck_instance fleck_play_with(fleck_world *world, fleck_effect *effect,
                               const fleck_play_definition *definition, fleck_error *error)
{
    fleck_play_definition own = fleck_play_defaults();
    fleck_adopt(&own, sizeof own, definition);
    const char *fault = !effect                               ? "there is no effect to play"
                        : !transform_is_valid(&own.transform) ? "the transform is not finite"
                        : !duration_is_valid(own.age) ? "`age` must be from 0 to 1e9 seconds"
                        : !period_is_valid(own.period)
                            ? "`period` must be 0, or from 0.001 to 1e9 seconds"
                            : NULL;
    if (fault) {
        fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "%s", fault);
        return (fleck_instance){0};
    }
    fleck_instance_state *instance =
        reserve_entry_and_id(world) ? fleck_create_instance(world, effect, own.period) : NULL;
    if (!instance) {
        fleck_fail_memory(error, effect->name);
        return (fleck_instance){0};
    }
    world->plays++;
    instance->saved.seed =
        own.seeded ? own.seed
                   : fleck_mix2(fleck_mix2(world->definition.seed, (uint32_t)(world->plays >> 32)),
                                (uint32_t)world->plays);
    instance->saved.keep = own.keep;
    instance->saved.user = own.user;
    add_instance(world, instance);
    fleck_place_instance(instance, &own.transform);
    fleck_start_instance(world, instance, own.age > 0 ? own.age : -1);
    return instance->saved.id;
}

fleck_instance fleck_play(fleck_world *world, fleck_effect *effect, fleck_transform transform)
{
    fleck_play_definition definition = fleck_play_defaults();
    definition.transform = transform;
    return fleck_play_with(world, effect, &definition, NULL);
}

void fleck_instance_kill(fleck_world *world, fleck_instance id)
{
    fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance)
        return;
    remove_instance(world, instance);
    world->removals++;
}

bool fleck_instance_alive(const fleck_world *world, fleck_instance id)
{
    const fleck_instance_state *instance = fleck_find_instance(world, id);
    return instance && !instance->saved.ended;
}

fleck_instance fleck_instance_next(const fleck_world *world, fleck_instance id)
{
    const fleck_instance_state *instance = fleck_find_instance(world, id);
    if (!instance && id.generation)
        return (fleck_instance){0};
    for (int i = instance ? instance->order_index + 1 : 0; i < world->order_count; i++)
        if (world->order[i].instance && !world->order[i].instance->saved.ended)
            return world->order[i].instance->saved.id;
    return (fleck_instance){0};
}

// What the game has set goes by name to the new effect; what it has left alone takes the new value.
static void copy_settings(const fleck_instance_state *old,
                          fleck_instance_state *replacement_instance)
{
    for (int i = 0; i < old->effect->parameter_count; i++) {
        const fleck_parameter_info *was = &old->effect->parameters[i];
        bool changed = false;
        for (int part = 0; part < 4; part++)
            changed |= old->parameters[4 * i + part] != was->initial[part];
        for (int j = 0; changed && j < replacement_instance->effect->parameter_count; j++)
            if (replacement_instance->effect->parameters[j].kind == was->kind &&
                !strcmp(replacement_instance->effect->parameters[j].name, was->name))
                memcpy(replacement_instance->parameters + 4 * j, old->parameters + 4 * i,
                       sizeof was->initial);
    }
    for (int i = 0; i < old->effect->emitters.count; i++) {
        int same =
            fleck_effect_find_emitter(replacement_instance->effect, old->emitters[i].emitter->name);
        if (same >= 0)
            replacement_instance->emitters[same].texture = old->emitters[i].texture;
    }
    replacement_instance->saved.time_scale = old->saved.time_scale;
    replacement_instance->saved.paused = old->saved.paused;
    replacement_instance->saved.keep = old->saved.keep;
    replacement_instance->saved.tint = old->saved.tint;
    replacement_instance->saved.layer = old->saved.layer;
    replacement_instance->saved.user = old->saved.user;
    replacement_instance->saved.seed = old->saved.seed;
    replacement_instance->saved.id = old->saved.id;
    replacement_instance->order_index = old->order_index;
}

bool fleck_world_replace_effect(fleck_world *world, const fleck_effect *old,
                                fleck_effect *replacement, fleck_error *error)
{
    if (!replacement)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "there is no effect to put in its place");
    for (int i = 0; i < world->order_count && old != replacement; i++) {
        fleck_instance_state *instance = world->order[i].instance;
        // One that was stopped plays out as it is: replaying it would start it again.
        if (!instance || instance->effect != old || instance->saved.stopped)
            continue;
        fleck_instance_state *replacement_instance =
            fleck_create_instance(world, replacement, instance->saved.period);
        if (!replacement_instance)
            return fleck_fail_memory(error, replacement->name);
        copy_settings(instance, replacement_instance);
        fleck_place_instance(replacement_instance, &instance->saved.target);
        double age = instance->saved.fresh ? instance->saved.age
                                           : FLECK_CLAMP(instance->saved.time, 0, FLECK_MAX_STEP);
        world->order[i].instance = world->id_slots[replacement_instance->saved.id.index].instance =
            replacement_instance;
        fleck_destroy_instance(world, instance);
        fleck_start_instance(world, replacement_instance, age);
    }
    return true;
}
