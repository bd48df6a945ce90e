// The parts of an effect that take more than their table: emitters, attributes,
// shapes, modules and renders.
#include "scope.h"

#include <stdio.h>
#include <string.h>

bool fleck_is_comment(const fleck_node *node)
{
    fleck_color color;
    const char *text = fleck_node_text(node, NULL);
    return text && fleck_same_word(fleck_node_key(node), "comment") &&
           !fleck_color_parse(text, FLECK_GAMMA, &color);
}

bool fleck_check_names(fleck_reader *reader, const fleck_node *node, int most)
{
    if (node && fleck_node_kind_of(node) != FLECK_NODE_OBJECT)
        return fleck_refuse_kind(reader, node, "an object");
    if (fleck_node_count(node) > most)
        return fleck_refuse(reader, "%d are too many; the limit is %d", fleck_node_count(node),
                            most);
    for (int i = 0; i < fleck_node_count(node); i++) {
        const char *name = fleck_node_key(fleck_node_child(node, i));
        for (int j = 0; j < i; j++)
            if (!strcmp(name, fleck_node_key(fleck_node_child(node, j))))
                return fleck_refuse(reader, "the name \"%.80s\" stands twice", name);
    }
    return true;
}

bool fleck_read_attributes(fleck_reader *reader, const fleck_node *node)
{
    static const fleck_field attribute = {.kind = FLECK_FIELD_SCALAR};
    fleck_emitter *emitter = reader->emitter;
    fleck_mark all = fleck_enter(reader, "attributes");
    if (!fleck_check_names(reader, node, FLECK_MAX_ATTRIBUTES))
        return false;
    emitter->attributes =
        fleck_arena_allocate(reader, (size_t)fleck_node_count(node) * sizeof(fleck_scalar));
    if (!emitter->attributes)
        return false;
    for (int i = 0; i < fleck_node_count(node); i++) {
        const fleck_node *child = fleck_node_child(node, i);
        if (fleck_is_comment(child))
            continue;
        int index = emitter->attribute_count;
        fleck_mark mark = fleck_enter(reader, fleck_node_key(child));
        const char *name = fleck_arena_copy_text(reader, fleck_node_key(child));
        if (!name || !fleck_read_scalar(reader, child, &attribute, &emitter->attributes[index]))
            return false;
        if (emitter->attributes[index].is.depends & FLECK_BY_SPEED)
            return fleck_refuse(reader, "this cannot follow a particle's speed");
        fleck_leave(reader, mark);
        emitter->attribute_names[emitter->attribute_count++] = name;
        emitter->plan.attribute_spans[index] =
            fleck_scalar_span(&emitter->attributes[index],
                              &(fleck_unknowns){.attributes = emitter->plan.attribute_spans});
    }
    emitter->plan.extra_columns = emitter->attribute_count;
    fleck_leave(reader, all);
    return true;
}

static const char *shape_name(const void *reader, int index)
{
    const fleck_catalog *catalog = ((const fleck_reader *)reader)->catalog;
    return index < catalog->shape_count ? catalog->shapes[index]->table.name : NULL;
}

// The built-in modules, and then the game's.
static const char *module_name(const void *reader, int index)
{
    const fleck_catalog *catalog = ((const fleck_reader *)reader)->catalog;
    const fleck_effect_definition *game = ((const fleck_reader *)reader)->definition;
    if (index < catalog->module_count)
        return catalog->modules[index]->table.name;
    index -= catalog->module_count;
    return index < game->module_count ? game->modules[index]->table.name : NULL;
}

static bool read_type(fleck_reader *reader, const fleck_node *node, const char *otherwise,
                      const char *what, fleck_name_function *name_at, int *type)
{
    const fleck_node *member = fleck_member(node, "type");
    const char *name = member ? fleck_node_text(member, NULL) : otherwise;
    if (node && fleck_node_kind_of(node) != FLECK_NODE_OBJECT)
        return fleck_refuse_kind(reader, node, "an object with a `type`");
    if (!name)
        return fleck_refuse(reader, "`type` must name a %s", what);
    // The last match wins, so a later release's module cannot take the name of a game's.
    *type = -1;
    for (int i = 0; name_at(reader, i); i++)
        if (fleck_same_word(name_at(reader, i), name))
            *type = i;
    if (*type < 0)
        return fleck_refuse_name(reader, what, name, name_at, reader);
    name = name_at(reader, *type);
    fleck_add_to_fingerprint(reader, name, strlen(name));
    return true;
}

bool fleck_read_shape(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                      fleck_shape *shape)
{
    if (!read_type(reader, node, field->initial_text, "shape", shape_name, &shape->type))
        return false;
    const fleck_shape_type *type = reader->catalog->shapes[shape->type];
    shape->salt = reader->salt;
    shape->table = &type->table;
    shape->data = fleck_arena_allocate(reader, type->table.reserved[0]);
    if (!shape->data || !fleck_check_fields(reader, node, &type->table, field->table) ||
        !fleck_read_fields(reader, node, field->table, NULL, shape) ||
        !fleck_read_fields(reader, node, &type->table, NULL, shape->data))
        return false;
    shape->turned = shape->rotation[0] != 0 || shape->rotation[1] != 0 || shape->rotation[2] != 0;
    shape->turn = fleck_affine_euler(vec3_of(shape->rotation));
    FLECK_ASSERT(!type->spaced || type->table.reserved[0] >= sizeof(fleck_spacing));
    shape->spacing = type->spaced ? shape->data : NULL;
    return !type->plan || type->plan(shape->data, reader->emitter, reader);
}

static bool read_game_module(fleck_reader *reader, const fleck_node *node,
                             fleck_module_entry *entry)
{
    static const fleck_phase phases[] = {FLECK_PHASE_BIRTH, FLECK_PHASE_MOVE,
                                         FLECK_PHASE_GAME_LOOK};
    const fleck_module *game = entry->game;
    fleck_game_value *values =
        fleck_arena_allocate(reader, (size_t)game->table.field_count * sizeof *values);
    if (!values)
        return false;
    for (int i = 0; i < game->table.field_count; i++)
        if (!fleck_read_field(reader, node, &game->table.fields[i], &values[i]))
            return false;
    entry->data = values;
    entry->phase = phases[game->stage];
    return true;
}

static bool is_in_world_space(const fleck_table *table, const void *data)
{
    for (const fleck_field *field = table->fields; field < table->fields + table->field_count;
         field++)
        if (field->kind == FLECK_FIELD_CHOICE && !strcmp(field->name, "space"))
            return *(const int *)((const char *)data + field->reserved[0]) == FLECK_WORLD_SPACE;
    return false;
}

static bool read_module(fleck_reader *reader, const fleck_node *node, const fleck_table *common,
                        fleck_module_entry *entries, int index)
{
    fleck_module_entry *entry = &entries[index];
    if (!read_type(reader, node, NULL, "module", module_name, &entry->type))
        return false;
    const fleck_module_type *type = NULL;
    if (entry->type < reader->catalog->module_count) {
        type = reader->catalog->modules[entry->type];
    } else {
        entry->game = reader->definition->modules[entry->type - reader->catalog->module_count];
        entry->type = -1;
    }
    const fleck_table *table = type ? &type->table : &entry->game->table;

    int number = 1;
    reader->previous = NULL;
    for (int i = 0; i < index; i++) {
        if (entries[i].type != entry->type || entries[i].game != entry->game)
            continue;
        number++;
        if (entries[i].enabled)
            reader->previous = entries[i].data;
    }
    char seed[128];
    snprintf(seed, sizeof seed, "%.100s%d", table->name, number);
    reader->salt = fleck_salt_of(seed);
    if (fleck_member(node, "seed") &&
        !fleck_read_seed(reader, fleck_member(node, "seed"), &reader->salt))
        return false;

    reader->depends = 0;
    if (!fleck_check_fields(reader, node, table, common) ||
        !fleck_read_fields(reader, node, common, NULL, entry))
        return false;
    if (!type)
        return read_game_module(reader, node, entry);
    entry->phase = type->phase;
    entry->table = table;
    entry->data = fleck_arena_allocate(reader, table->reserved[0]);
    if (!entry->data || !fleck_read_fields(reader, node, table, NULL, entry->data))
        return false;
    if (!entry->enabled)
        return true;
    reader->emitter->plan.needs |= type->needs;
    reader->emitter->plan.ties |=
        type->ties | (is_in_world_space(table, entry->data) ? type->ties_in_world : 0);
    reader->emitter->plan.look_depends |= type->phase >= FLECK_PHASE_SPIN ? reader->depends : 0;
    if (type->phase == FLECK_PHASE_FORCES)
        reader->emitter->plan.force_depends |= reader->depends;
    else if (type->phase > FLECK_PHASE_FORCES && type->phase < FLECK_PHASE_EVENTS)
        reader->emitter->plan.move_depends |= reader->depends;
    reader->folded = false;
    if (type->plan && !type->plan(entry->data, reader->emitter, reader))
        return false;
    entry->folded = reader->folded;
    return true;
}

bool fleck_read_modules(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                        fleck_list *modules)
{
    if (node && fleck_node_kind_of(node) != FLECK_NODE_LIST)
        return fleck_refuse_kind(reader, node, "a list");
    int count = fleck_node_count(node);
    if (count > FLECK_MAX_ITEMS)
        return fleck_refuse(reader, "%d are too many; the limit is %d", count, FLECK_MAX_ITEMS);
    fleck_module_entry *entries = fleck_arena_allocate(reader, (size_t)count * sizeof *entries);
    if (!entries)
        return false;
    *modules = (fleck_list){count, entries};
    // All that is taken at birth stands before the modules in the emitter's table.
    const fleck_spacing *spacing = reader->emitter->shape.spacing;
    reader->emitter->plan.births_go_by_clock =
        (reader->depends & FLECK_BY_X) ||
        (spacing && (spacing->mode != FLECK_SPACING_RANDOM || spacing->is_bolt));
    for (int i = 0; i < count; i++) {
        fleck_mark mark = fleck_enter_item(reader, i);
        if (!read_module(reader, fleck_node_child(node, i), field->table, entries, i))
            return false;
        fleck_leave(reader, mark);
    }
    return true;
}

// A fleck_name_function over a reader: the emitters of its file and of those within it.
static const char *emitter_name(const void *reader, int index)
{
    const fleck_effect *effect = ((const fleck_reader *)reader)->effect;
    const fleck_scope *scope = ((const fleck_reader *)reader)->scope;
    const size_t length = strlen(scope->prefix);
    if (scope->first_emitter + index >= effect->emitters.count)
        return NULL;

    const char *name = effect_emitter(effect, scope->first_emitter + index)->name;
    return strncmp(name, scope->prefix, length) ? NULL : name + length;
}

bool fleck_read_emitter_name(fleck_reader *reader, const char *name, int *index)
{
    for (int i = 0; emitter_name(reader, i); i++) {
        if (strcmp(emitter_name(reader, i), name) != 0)
            continue;
        *index = reader->scope->first_emitter + i;
        fleck_add_to_fingerprint(reader, index, sizeof *index);
        return true;
    }
    return fleck_refuse_name(reader, "emitter", name, emitter_name, reader);
}

// An inner effect that waits cannot have run before.
static void delay_emitter(const fleck_scope *scope, fleck_emitter *emitter)
{
    emitter->delay += scope->delay * emitter->speed;
    if (scope->delay > 0)
        emitter->prewarm = 0;
}

static bool read_emitter(fleck_reader *reader, const fleck_node *node, const fleck_table *table,
                         int index)
{
    fleck_emitter *emitter = reader->emitter = effect_emitter(reader->effect, index);
    if (!fleck_check_fields(reader, node, table, NULL))
        return false;
    if (fleck_effect_find_emitter(reader->effect, emitter->name) != index)
        return fleck_refuse(reader, "the name \"%.80s\" is already taken by another emitter",
                            emitter->name);
    emitter->index = index;
    const fleck_scope *scope = reader->scope;
    const char *name = emitter->name;
    emitter->salt = fleck_salt_of(name + strlen(scope->prefix));
    if (fleck_member(node, "seed") &&
        !fleck_read_seed(reader, fleck_member(node, "seed"), &emitter->salt))
        return false;
    if (scope->parent)
        emitter->salt = fleck_mix2(emitter->salt, fleck_salt_of(scope->prefix));

    reader->salt = emitter->salt;
    reader->depends = 0;
    if (!fleck_read_attributes(reader, fleck_member(node, "attributes")))
        return false;
    for (int i = 0; i < table->field_count; i++) {
        const fleck_field *field = &table->fields[i];
        if (!fleck_read_field(reader, node, field, (char *)emitter + field->reserved[0]))
            return false;
        emitter->name = name; // it keeps its prefix, by which modules find it
    }

    emitter->plan.look_depends |= fleck_grade_depends(emitter->grade);
    delay_emitter(scope, emitter);
    return fleck_plan_emitter(reader, emitter);
}

static bool read_material(fleck_reader *reader, const fleck_node *name, fleck_render *render,
                          bool *textured)
{
    const void *node = NULL;
    fleck_mark mark = fleck_enter(reader, "material");
    if (!fleck_node_text(name, NULL))
        return fleck_refuse_kind(reader, name, "the path of a material file");
    char path[FLECK_ASSET_PATH_BYTES];
    if (!fleck_read_asset_path(reader, fleck_node_text(name, NULL), FLECK_ASSET_MATERIAL, path) ||
        !fleck_keep_asset(reader, path, FLECK_ASSET_MATERIAL, &node))
        return false;
    reader->material = fleck_arena_copy_text(reader, path);
    if (!reader->material)
        return false;
    if (fleck_node_number(fleck_member(node, "version"), 1) > FLECK_FORMAT_VERSION)
        return fleck_refuse(reader, "it needs a newer Fleck");
    if (!fleck_read_table(reader, node, fleck_material_table(), render))
        return false;
    *textured |= fleck_member(node, "texture") != NULL;
    reader->material = NULL;
    fleck_leave(reader, mark);
    return true;
}

static bool read_render(fleck_reader *reader, const fleck_node *node, const fleck_table *table,
                        fleck_render *render)
{
    const fleck_node *material = fleck_member(node, "material");
    bool textured = fleck_member(node, "texture");
    render->salt = reader->salt;
    if (!fleck_check_fields(reader, node, table, NULL) ||
        (material && !read_material(reader, material, render, &textured)) ||
        !fleck_read_fields(reader, node, table, material ? fleck_material_table() : NULL, render))
        return false;
    const fleck_flipbook *book = &render->flipbook;
    if (book->frames > book->columns * book->rows)
        return fleck_refuse_field(reader, "flipbook.frames",
                                  "there are more frames than columns × rows");
    if (render->type == FLECK_MESH) {
        if (!render->mesh)
            return fleck_refuse(reader, "`mesh` is missing");
        if (!textured && !fleck_read_texture(reader, "builtin:square", false, &render->texture))
            return false;
    }
    return fleck_read_region(reader, render) && fleck_plan_layers(reader, render, textured);
}

bool fleck_read_item(fleck_reader *reader, const fleck_node *node, const fleck_table *table,
                     int index, void *target)
{
    if (!strcmp(table->name, "emitter"))
        return read_emitter(reader, node, table, index);
    if (!strcmp(table->name, "render"))
        return read_render(reader, node, table, target);
    return fleck_read_table(reader, node, table, target);
}
