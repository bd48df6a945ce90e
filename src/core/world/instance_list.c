// The instances of a world: their ids, their play order, and how they come and go.
#include "validate.h"

fleck_instance_state *fleck_find_instance(const fleck_world *world, fleck_instance id)
{
    if (id.index >= (uint32_t)world->id_slot_count ||
        world->id_slots[id.index].generation != id.generation)
        return NULL;
    return world->id_slots[id.index].instance;
}

static uint32_t next_generation(uint32_t generation)
{
    return generation == UINT32_MAX ? 1 : generation + 1;
}

static void remove_instance(fleck_world *world, fleck_instance_state *instance)
{
    fleck_id_slot *slot = &world->id_slots[instance->saved.id.index];
    FLECK_ASSERT(slot->instance == instance &&
                 world->order[instance->order_index].instance == instance);
    fleck_order_entry *entry = &world->order[instance->order_index];
    *slot = (fleck_id_slot){.generation = next_generation(slot->generation),
                            .next_free = world->first_free,
                            .last_serial = entry->serial};
    world->first_free = instance->saved.id.index + 1;
    *entry = (fleck_order_entry){.serial = entry->serial};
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
    *slot = (fleck_id_slot){.instance = instance,
                            .generation = generation,
                            .last_serial = generation > 1 ? slot->last_serial : 0};
    instance->saved.id = (fleck_instance){index, generation};
    instance->order_index = world->order_count++;
    world->order[instance->order_index] =
        (fleck_order_entry){.instance = instance, .serial = world->plays};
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

// The first entry after an instance, which may have just been killed.
static int entry_after(const fleck_world *world, fleck_instance id)
{
    const fleck_instance_state *instance = fleck_find_instance(world, id);
    if (instance || !id.generation)
        return instance ? instance->order_index + 1 : 0;
    if (id.index >= (uint32_t)world->id_slot_count)
        return world->order_count;
    const fleck_id_slot *slot = &world->id_slots[id.index];
    if (slot->generation != next_generation(id.generation) || !slot->last_serial)
        return world->order_count;

    int low = 0;
    for (int high = world->order_count; low < high;) {
        const int middle = (low + high) / 2;
        if (world->order[middle].serial <= slot->last_serial)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

fleck_instance fleck_instance_next(const fleck_world *world, fleck_instance id)
{
    for (int i = entry_after(world, id); i < world->order_count; i++)
        if (world->order[i].instance && !world->order[i].instance->saved.ended)
            return world->order[i].instance->saved.id;
    return (fleck_instance){0};
}
