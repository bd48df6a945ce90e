// Compiling an effect, its references, and what it tells of itself.
#include "scope.h"

#include "core/description/node.h"

#include <string.h>

static bool check_game_module(const fleck_module *module, fleck_error *error)
{
    if (!module || module->size < sizeof *module || !module->table.name || !module->run ||
        (unsigned)module->stage > FLECK_STAGE_APPEARANCE || module->table.field_count < 0 ||
        module->table.field_count > 128)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "a game's module needs its `size`, a name, a stage, a `run` function and "
                          "at most 128 fields");
    for (int i = 0; i < module->table.field_count; i++) {
        const fleck_field *field = &module->table.fields[i];
        if (!field->name || field->kind > FLECK_FIELD_COLOR ||
            (field->kind == FLECK_FIELD_CHOICE && !field->choices) ||
            (field->kind == FLECK_FIELD_NUMBERS && (field->count < 1 || field->count > 4)))
            return fleck_fail(error, FLECK_ERROR_ARGUMENT, module->table.name, NULL,
                              "field %d needs a name and a kind up to FLECK_FIELD_COLOR, with its "
                              "`choices` or a `count` of 1 to 4",
                              i);
    }
    return true;
}

fleck_effect *fleck_compile_effect(const fleck_catalog *catalog, fleck_description *description,
                                   const fleck_effect_definition *definition, fleck_error *error)
{
    fleck_effect_definition own = fleck_effect_defaults();
    fleck_adopt(&own, sizeof own, definition);
    if (!description) {
        fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "there is no description to compile");
        return NULL;
    }
    for (int i = 0; i < own.module_count; i++)
        if (!check_game_module(own.modules[i], error))
            return NULL;
    if (!fleck_description_intact(description, error))
        return NULL;
    fleck_effect *effect = fleck_allocate(&own.allocator, sizeof *effect);
    if (!effect) {
        fleck_fail_memory(error, fleck_description_name(description));
        return NULL;
    }
    *effect = (fleck_effect){.references = 1, .allocator = own.allocator};
    fleck_reader reader = {.catalog = catalog,
                           .description = description,
                           .definition = &own,
                           .error = error,
                           .effect = effect};
    const fleck_node *root = fleck_description_root(description);
    description->cache = own.cache;
    const bool compiled = fleck_open_scopes(&reader, root) && fleck_read_scopes(&reader) &&
                          fleck_plan_effect(&reader);
    description->cache = NULL;
    if (compiled)
        return effect;
    fleck_effect_release(effect);
    return NULL;
}

fleck_effect *fleck_effect_retain(fleck_effect *effect)
{
    if (effect)
        fleck_atomic_add(&effect->references, 1);
    return effect;
}

void fleck_effect_release(fleck_effect *effect)
{
    if (!effect || fleck_atomic_add(&effect->references, -1) > 1)
        return;

    for (const fleck_held_asset *held = effect->assets; held; held = held->next)
        fleck_owner_release(held->content.owner);

    fleck_allocator allocator = effect->allocator;
    while (effect->arena) {
        fleck_arena_block *block = effect->arena;
        effect->arena = block->next;
        fleck_release(&allocator, block, block->size);
    }
    fleck_release(&allocator, effect, sizeof *effect);
}

const fleck_effect_info *fleck_effect_about(const fleck_effect *effect)
{
    return &effect->info;
}

const fleck_emitter_info *fleck_effect_emitter(const fleck_effect *effect, int index)
{
    return index >= 0 && index < effect->emitters.count ? &effect_emitter(effect, index)->info
                                                        : NULL;
}

const fleck_parameter_info *fleck_effect_parameter(const fleck_effect *effect, int index)
{
    return index >= 0 && index < effect->parameter_count ? &effect->parameters[index] : NULL;
}

const fleck_material *fleck_effect_material(const fleck_effect *effect, int index)
{
    for (int i = 0; i < effect->emitters.count; i++) {
        const fleck_emitter *emitter = effect_emitter(effect, i);
        for (int j = 0; j < emitter->renders.count; j++)
            if (emitter_render(emitter, j)->type != FLECK_UNSEEN && index-- == 0)
                return &emitter_render(emitter, j)->plan.material;
    }
    return NULL;
}

int fleck_effect_find_emitter(const fleck_effect *effect, const char *name)
{
    for (int i = 0; name && i < effect->emitters.count; i++)
        if (!strcmp(effect_emitter(effect, i)->name, name))
            return i;
    return -1;
}
