// The instances of a world: their ids, their play order, and how they come and go.
#include "detail.h"
#include "validate.h"

// NULL if there is no such slot.
static const fleck_id_slot *find_id_slot(const fleck_world *world, fleck_instance id)
{
    const fleck_id_table *table = &world->ids[id_table_of(id)];
    return id.index < (uint32_t)table->count ? &table->slots[id.index] : NULL;
}

fleck_instance_state *fleck_find_instance(const fleck_world *world, fleck_instance id)
{
    const fleck_id_slot *slot = find_id_slot(world, id);
    return slot && slot->generation == id.generation ? slot->instance : NULL;
}

// It stays in its table, and is never 0.
static uint32_t next_generation(uint32_t generation)
{
    const uint32_t table = generation & FLECK_ESSENTIAL_GENERATION;
    return table | FLECK_MAX((generation + 1) & ~FLECK_ESSENTIAL_GENERATION, 1);
}

void fleck_retire_id(fleck_world *world, fleck_instance id, uint64_t serial)
{
    fleck_id_table *table = &world->ids[id_table_of(id)];
    table->slots[id.index] = (fleck_id_slot){.generation = next_generation(id.generation),
                                             .next_free = table->first_free,
                                             .last_serial = serial};
    table->first_free = id.index + 1;
}

static void remove_instance(fleck_world *world, fleck_instance_state *instance)
{
    const fleck_instance id = instance->saved.id;
    fleck_order_entry *entry = &world->order[instance->order_index];
    FLECK_ASSERT(fleck_find_instance(world, id) == instance && entry->instance == instance);

    fleck_retire_id(world, id, entry->serial);
    *entry = (fleck_order_entry){.serial = entry->serial, .expires = FLECK_NEVER};
    set_listed(world, instance->order_index, false);
    fleck_destroy_instance(world, instance);
}

static void move_entry(fleck_world *world, int from, int to)
{
    world->order[to] = world->order[from];
    world->order[to].instance->order_index = to;
    for (int part = 0; part < 4; part++)
        world->visibility.spheres[part][to] = world->visibility.spheres[part][from];
    set_listed(world, to, is_listed(world, from));
    set_listed(world, from, false);
}

void fleck_compact_order(fleck_world *world, bool ended_too)
{
    if (ended_too) {
        // One that has particles has not ended, so its memory need not be touched.
        for (int i = next_listed(world, 0); i < world->order_count; i = next_listed(world, i + 1))
            if (!world->order[i].weight && world->order[i].instance->saved.ended)
                remove_instance(world, world->order[i].instance);
        world->removals = 0;
        fleck_drop_warm_states(world, false);
    }

    int kept = 0;
    for (int i = 0; i < world->order_count; i++) {
        if (!world->order[i].instance)
            continue;
        if (kept != i)
            move_entry(world, i, kept);
        kept++;
    }
    world->order_count = kept;
}

static bool reserve_entry_and_id(fleck_world *world, fleck_id_table *table)
{
    if (world->order_count == world->order_capacity &&
        world->removals > world->order_capacity / 2) {
        fleck_compact_order(world, false);
        world->removals = 1;
    }
    return fleck_reserve_order(world, world->order_count + 1) &&
           fleck_reserve_ids(world, table, table->count + !table->first_free);
}

static void add_instance(fleck_world *world, fleck_instance_state *instance)
{
    fleck_id_table *table = &world->ids[instance->saved.essential];
    uint32_t index = table->first_free - 1;
    if (table->first_free) {
        table->first_free = table->slots[index].next_free;
    } else {
        index = (uint32_t)table->count++;
        table->slots[index] = (fleck_id_slot){
            .generation = instance->saved.essential ? FLECK_ESSENTIAL_GENERATION + 1 : 1};
    }
    fleck_id_slot *slot = &table->slots[index];
    FLECK_ASSERT(!slot->instance && world->order_count < world->order_capacity);
    slot->instance = instance;
    slot->next_free = 0;
    instance->saved.id = (fleck_instance){index, slot->generation};

    instance->order_index = world->order_count++;
    world->order[instance->order_index] = (fleck_order_entry){.instance = instance,
                                                              .effect = instance->effect,
                                                              .expires = FLECK_NEVER,
                                                              .serial = world->plays};
    set_listed(world, instance->order_index, true);
    fleck_update_rank(world, instance);
}

static const char *fault_in_play(const fleck_effect *effect, const fleck_play_definition *play)
{
    if (!effect)
        return "there is no effect to play";
    if (!transform_is_valid(&play->transform))
        return "the transform is not finite";
    if (!duration_is_valid(play->age))
        return "`age` must be from 0 to 1e9 seconds";
    if (!period_is_valid(play->period))
        return "`period` must be 0, or from 0.001 to 1e9 seconds";
    return NULL;
}

fleck_instance fleck_play_with(fleck_world *world, fleck_effect *effect,
                               const fleck_play_definition *definition, fleck_error *error)
{
    fleck_play_definition own = fleck_play_defaults();
    fleck_adopt(&own, sizeof own, definition);
    if (fault_in_play(effect, &own)) {
        fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "%s", fault_in_play(effect, &own));
        return (fleck_instance){0};
    }

    const bool essential = own.essential || effect->plan.raises_events;
    const int64_t sum = (int64_t)own.priority + effect->detail.priority;
    const int priority = (int)FLECK_CLAMP(sum, -FLECK_MAX_PRIORITY, FLECK_MAX_PRIORITY);
    if (!fleck_admit(world, effect, essential, priority, own.transform.position)) {
        // It counts as a play, so that later seeds do not depend on the viewers.
        world->plays++;
        fleck_fail(error, FLECK_ERROR_UNSUPPORTED, effect->name, "detail.max_instances",
                   "all %d that are playing matter more", effect->detail.max_instances);
        return (fleck_instance){0};
    }

    const bool dormant = world->visibility.viewer_slots && !essential;
    fleck_instance_state *instance = reserve_entry_and_id(world, &world->ids[essential])
                                         ? fleck_create_instance(world, effect, own.period, dormant)
                                         : NULL;
    if (!instance) {
        fleck_fail_memory(error, effect->name);
        return (fleck_instance){0};
    }

    world->plays++;
    const uint32_t sampled = fleck_mix2(
        fleck_mix2(world->definition.seed, (uint32_t)(world->plays >> 32)), (uint32_t)world->plays);
    instance->saved.seed = own.seeded ? own.seed : sampled;
    instance->saved.keep = own.keep;
    instance->saved.user = own.user;
    instance->saved.essential = essential;
    instance->saved.priority = priority;
    add_instance(world, instance);
    fleck_place_instance(instance, &own.transform);
    if (dormant) {
        fleck_make_dormant(world, instance, own.age);
        fleck_warm_first_play(world, instance);
    } else {
        fleck_start_instance(world, instance, own.age > 0 ? own.age : -1);
        if (world->budgeted)
            fleck_enforce_budget(world);
    }
    return instance->saved.id;
}

void fleck_kill_instance(fleck_world *world, fleck_instance_state *instance)
{
    remove_instance(world, instance);
    world->removals++;
}

void fleck_instance_kill(fleck_world *world, fleck_instance id)
{
    fleck_instance_state *instance = fleck_find_instance(world, id);
    if (instance)
        fleck_kill_instance(world, instance);
}

fleck_instance fleck_play(fleck_world *world, fleck_effect *effect, fleck_transform transform)
{
    fleck_play_definition definition = fleck_play_defaults();
    definition.transform = transform;
    return fleck_play_with(world, effect, &definition, NULL);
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
    const fleck_id_slot *slot = find_id_slot(world, id);
    if (!slot || slot->generation != next_generation(id.generation) || !slot->last_serial)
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
