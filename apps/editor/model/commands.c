#include "commands.h"

#include "fleck/file.h"
#include "tree.h"
#include "values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = 160 };

static fleck_node *emitters_of(const document *doc)
{
    return fleck_node_find(document_root(doc), "emitters");
}

int emitter_count(const document *doc)
{
    return fleck_node_count(emitters_of(doc));
}

fleck_node *emitter_at(const document *doc, int index)
{
    return fleck_node_child(emitters_of(doc), index);
}

const char *emitter_name(const document *doc, int index)
{
    return node_text_at(emitter_at(doc, index), "name", "");
}

int emitter_find(const document *doc, const char *name)
{
    for (int i = 0; i < emitter_count(doc); i++)
        if (!strcmp(emitter_name(doc, i), name))
            return i;
    return -1;
}

// A new emitter's name is its seed, so it must not be one that a renamed emitter has kept.
static bool is_name_or_seed(const document *doc, const char *name)
{
    for (int i = 0; i < emitter_count(doc); i++)
        if (!strcmp(node_text_at(emitter_at(doc, i), "seed", ""), name))
            return true;
    return emitter_find(doc, name) >= 0;
}

int emitter_append(document *doc, const fleck_node *source, const char *wish)
{
    const int index = emitter_count(doc);
    if (index >= FLECK_MAX_EMITTERS)
        return -1;
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%s", strlen(wish) < 128 ? wish : "emitter");
    size_t stem = strlen(name);
    while (stem > 0 && strchr("0123456789", name[stem - 1]))
        stem--;
    for (int number = 2; is_name_or_seed(doc, name); number++)
        snprintf(name + stem, sizeof name - stem, "%d", number);
    fleck_node *emitter = source ? fleck_node_set_copy(emitters_of(doc), "[+]", source)
                                 : fleck_node_at(emitters_of(doc), "[+]");
    // With its source's seed, a copy would put each particle on top of one of those.
    if (strcmp(name, wish) != 0)
        fleck_node_remove(fleck_node_find(emitter, "seed"));
    return fleck_node_set_text(emitter, "name", name) ? index : -1;
}

// Written for 3D, where a unit is a metre.
static const char *const emitter_starters[][2] = {
    [EMITTER_STREAM] = {"emitter",
                        "{\"emission\": {\"rate\": 30},"
                        " \"shape\": {\"type\": \"cone\", \"radius\": 0.2},"
                        " \"start\": {\"lifetime\": 1.5, \"speed\": 1.5, \"size\": 0.3}}"},
    [EMITTER_BURST] = {"burst", "{\"loop\": false, \"emission\": {\"bursts\": [{\"count\": 40}]},"
                                " \"start\": {\"lifetime\": {\"min\": 0.3, \"max\": 0.7},"
                                " \"speed\": {\"min\": 1, \"max\": 3}, \"size\": 0.12}}"},
    [EMITTER_MESH] = {"mesh", "{\"loop\": false, \"duration\": 0.1, \"space\": \"local\","
                              " \"emission\": {\"bursts\": [{\"count\": 1}]},"
                              " \"start\": {\"lifetime\": 0.6, \"size\": 1},"
                              " \"render\": {\"type\": \"mesh\", \"facing\": \"none\","
                              " \"mesh\": {\"shape\": \"ring\", \"inner_radius\": 0.5}}}"},
};

// A 2D effect counts in pixels, a hundred to the metre.
static void fit_lengths(const document *doc, fleck_node *emitter)
{
    static const char *const lengths[] = {"shape.radius", "start.speed", "start.size"};
    for (int i = 0; document_flat(doc) && i < FLECK_COUNT_OF(lengths); i++)
        value_scale(fleck_node_find(emitter, lengths[i]), (double[]){100, 100, 100, 1}, NULL,
                    FLECK_GAMMA);
}

static int add_starter(document *doc, const char *name, const char *json)
{
    const int index = emitter_append(doc, NULL, name);
    node_lay_over(emitter_at(doc, index), json);
    fit_lengths(doc, emitter_at(doc, index));
    return index;
}

int emitter_add(document *doc, emitter_kind kind)
{
    return add_starter(doc, emitter_starters[kind][0], emitter_starters[kind][1]);
}

typedef struct renaming {
    const char *from, *to;
} renaming;

static void rename_reference(void *user, const fleck_field *field, fleck_node *value)
{
    const renaming *names = user;
    if (field->kind == FLECK_FIELD_EMITTER && !strcmp(fleck_node_text(value, ""), names->from))
        fleck_node_set_text(value, "", names->to);
}

bool emitter_rename(document *doc, int index, const char *name, fleck_error *error)
{
    fleck_node *emitter = emitter_at(doc, index);
    const char *old = emitter_name(doc, index);
    if (!strcmp(old, name))
        return true;
    if (!*name)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "an emitter needs a name");
    if (emitter_find(doc, name) >= 0)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "another emitter is called \"%s\"", name);
    if (!fleck_node_find(emitter, "seed"))
        fleck_node_set_text(emitter, "seed", old);
    if (!strcmp(node_text_at(emitter, "seed", ""), name))
        fleck_node_remove(fleck_node_find(emitter, "seed"));
    tree_visit(document_root(doc), fleck_effect_table(), rename_reference, &(renaming){old, name});
    fleck_node_rename(node_member(document_notes(doc, "muted"), old), name);
    fleck_node_rename(node_member(document_notes(doc, "solo"), old), name);
    fleck_node_set_text(emitter, "name", name);
    return true;
}

// Removes the modules that spawn into an emitter, or with a name that ends in "/" into any of an
// inner effect's.
static void remove_spawns(document *doc, const char *name)
{
    for (int i = 0; i < emitter_count(doc); i++) {
        const fleck_node *modules = fleck_node_find(emitter_at(doc, i), "modules");
        for (int k = fleck_node_count(modules) - 1; k >= 0; k--) {
            const char *target = node_text_at(fleck_node_child(modules, k), "emitter", NULL);
            if (target && name_covers(name, target))
                module_remove(emitter_at(doc, i), k);
        }
    }
}

void emitter_remove(document *doc, int index)
{
    const char *name = emitter_name(doc, index);
    if (!emitter_at(doc, index))
        return;
    remove_spawns(doc, name);
    fleck_node_remove(node_member(document_notes(doc, "muted"), name));
    fleck_node_remove(node_member(document_notes(doc, "solo"), name));
    fleck_node_remove(emitter_at(doc, index));
}

static void default_seed(const fleck_node *modules, int index, char seed[NAME_BYTES])
{
    const char *type = node_text_at(fleck_node_child(modules, index), "type", "");
    int number = 1;
    for (int i = 0; i < index; i++)
        if (!strcmp(node_text_at(fleck_node_child(modules, i), "type", ""), type))
            number++;
    snprintf(seed, NAME_BYTES, "%.100s%d", type, number);
}

// Writes out every module's seed, so that the list can change; returns the list.
static fleck_node *pin_seeds(fleck_node *emitter)
{
    fleck_node *modules = items_as_list(emitter, "modules");
    for (int i = 0; i < fleck_node_count(modules); i++) {
        fleck_node *module = fleck_node_child(modules, i);
        char seed[NAME_BYTES];
        default_seed(modules, i, seed);
        if (fleck_node_kind_of(module) == FLECK_NODE_OBJECT && !fleck_node_find(module, "seed"))
            fleck_node_set_text(module, "seed", seed);
    }
    return modules;
}

// Takes out again the seeds that say no more than the default.
static void unpin_seeds(fleck_node *modules)
{
    for (int i = 0; i < fleck_node_count(modules); i++) {
        fleck_node *pinned = fleck_node_find(fleck_node_child(modules, i), "seed");
        char seed[NAME_BYTES];
        default_seed(modules, i, seed);
        if (!strcmp(fleck_node_text(pinned, ""), seed))
            fleck_node_remove(pinned);
    }
}

// Gives a new module a seed that no other in the list has.
static void seed_anew(fleck_node *modules, fleck_node *module)
{
    char seed[NAME_BYTES];
    fleck_node_remove(fleck_node_find(module, "seed"));
    for (int number = 1, taken = 1; taken; number++) {
        snprintf(seed, sizeof seed, "%.100s%d", node_text_at(module, "type", ""), number);
        taken = 0;
        for (int i = 0; i < fleck_node_count(modules); i++)
            taken |= !strcmp(node_text_at(fleck_node_child(modules, i), "seed", ""), seed);
    }
    fleck_node_set_text(module, "seed", seed);
}

// A module whose defaults do nothing starts with values that show what it is for.
static const char *module_starter(const char *type, bool flat)
{
    static const char *const starters[][3] = {
        {"size", "{\"scale\": {\"curve\": [[0, 0.4], [0.3, 1], [1, 0]],"
                 " \"interpolation\": \"smooth\"}}"},
        {"color", "{\"color\": {\"colors\": [[0, \"#ffffff\"], [1, \"#ff9a3c\"]],"
                  " \"alphas\": [[0, 1], [1, 0]]}}"},
        {"opacity", "{\"alpha\": {\"curve\": [[0, 0], [0.2, 1], [1, 0]]}}"},
        {"force", "{\"acceleration\": [0, -2, 0]}", "{\"acceleration\": [0, -200]}"},
        {"noise", "{\"strength\": 0.5}", "{\"strength\": 50, \"frequency\": 0.01}"},
        {"kill", "{\"outside\": {\"min\": [-5, -5, -5], \"max\": [5, 5, 5]}}",
         "{\"outside\": {\"min\": [-500, -500, -1], \"max\": [500, 500, 1]}}"},
        {"spawn", "{\"count\": 8}"},
        {"drag", "{\"coefficient\": 1}"},
        {"orbit", "{\"speed\": 90}"},
        {"spin", "{\"speed\": 90}"},
        {"steer", "{\"speed\": 90}"},
    };
    for (int i = 0; i < FLECK_COUNT_OF(starters); i++)
        if (!strcmp(starters[i][0], type))
            return starters[i][flat && starters[i][2] ? 2 : 1];
    return "{}";
}

// The children of a new `spawn` get an emitter of their own, which makes none by itself.
static void add_child_emitter(document *doc, fleck_node *reference)
{
    const int child = add_starter(doc, "children",
                                  "{\"start\": {\"lifetime\": 0.6, \"speed\": 1, \"size\": 0.12}}");
    if (child >= 0)
        fleck_node_set_text(reference, "", emitter_name(doc, child));
}

int module_add(document *doc, int emitter, const fleck_table *type)
{
    fleck_node *modules = pin_seeds(emitter_at(doc, emitter));
    fleck_node *module = fleck_node_at(modules, "[+]");
    fleck_node_set_text(module, "type", type->name);
    node_lay_over(module, module_starter(type->name, document_flat(doc)));
    table_start(type, module, document_flat(doc));
    for (int i = 0; i < type->field_count; i++)
        if (module && type->fields[i].kind == FLECK_FIELD_EMITTER)
            add_child_emitter(doc, fleck_node_at(module, type->fields[i].name));
    seed_anew(modules, module);
    unpin_seeds(modules);
    return fleck_node_count(modules) - 1;
}

int module_append(fleck_node *emitter, const fleck_node *source)
{
    fleck_node *modules = pin_seeds(emitter);
    fleck_node *copy = fleck_node_set_copy(modules, "[+]", source);
    seed_anew(modules, copy);
    unpin_seeds(modules);
    return copy ? fleck_node_count(modules) - 1 : -1;
}

int module_duplicate(fleck_node *emitter, int index)
{
    const int copy =
        module_append(emitter, fleck_node_child(items_as_list(emitter, "modules"), index));
    if (copy < 0)
        return -1;
    module_move(emitter, copy, index + 1);
    return index + 1;
}

void module_move(fleck_node *emitter, int index, int to)
{
    fleck_node *modules = pin_seeds(emitter);
    fleck_node_reorder(fleck_node_child(modules, index), to);
    unpin_seeds(modules);
}

void module_remove(fleck_node *emitter, int index)
{
    fleck_node *modules = pin_seeds(emitter);
    fleck_node_remove(fleck_node_child(modules, index));
    unpin_seeds(modules);
}

void shape_set_type(fleck_node *emitter, const fleck_table *type, bool flat)
{
    const fleck_field *holder = emitter_field("shape");
    fleck_node *shape = fleck_node_at(emitter, "shape");
    const fleck_table *old_type = type_table(holder, shape);
    const int old_count = old_type ? old_type->field_count : 0;
    for (int i = 0; i < old_count; i++) {
        const fleck_field *old = &old_type->fields[i], *kept = table_field(type, old->name);
        fleck_node *value = fleck_node_find(shape, old->name);
        if (!kept || kept->kind != old->kind ||
            (kept->choices && !fleck_same_word(kept->choices[field_choice(kept, shape, flat)],
                                               fleck_node_text(value, ""))))
            fleck_node_remove(value);
    }
    fleck_node_set_text(shape, "type", type->name);
    table_start(type, shape, flat);
}

int render_add(fleck_node *emitter, const char *json)
{
    // Left out, it is one plain quad, which stays.
    if (!fleck_node_find(emitter, "render"))
        fleck_node_set_empty(emitter, "render", FLECK_NODE_OBJECT);
    fleck_node *renders = items_as_list(emitter, "render");
    node_lay_over(fleck_node_set_empty(renders, "[+]", FLECK_NODE_OBJECT), json);
    return fleck_node_count(renders) - 1;
}

void mesh_set_shape(fleck_node *owner, const char *path, const char *shape)
{
    const fleck_table *table = fleck_mesh_table();
    fleck_node *mesh = fleck_node_at(owner, path);
    if (fleck_node_kind_of(mesh) != FLECK_NODE_OBJECT)
        fleck_node_set_empty(mesh, "", FLECK_NODE_OBJECT);
    fleck_node_set_text(mesh, "shape", shape);

    for (int i = 0; i < table->field_count; i++)
        if (!field_applies(table, &table->fields[i], mesh, false))
            fleck_node_remove(fleck_node_find(mesh, table->fields[i].name));
    if (!strcmp(shape, "ring") && !fleck_node_find(mesh, "inner_radius"))
        fleck_node_set_number(mesh, "inner_radius", node_number_at(mesh, "radius", 1) / 2);
}

int part_add(document *doc, const char *path, fleck_error *error)
{
    fleck_path absolute;
    fleck_path_absolute(path, absolute);
    if (!strcmp(absolute, doc->path)) {
        fleck_fail(error, FLECK_ERROR_INVALID, path, NULL, "an effect cannot hold itself");
        return -1;
    }

    document_sync(doc, false);
    fleck_node *parts = items_as_list(document_root(doc), "effects");
    const int index = fleck_node_count(parts);
    fleck_node_set_text(parts, "[+].file", absolute);
    return document_keep_if_sound(doc, error) ? index : -1;
}

void part_remove(document *doc, int index)
{
    fleck_node *parts = items_as_list(document_root(doc), "effects");
    for (int i = 0; i < doc->outline.count; i++) {
        const outline_row *row = &doc->outline.rows[i];
        if (row->file && row->depth == 0 && row->part == index)
            remove_spawns(doc, row->name);
    }
    fleck_node_remove(fleck_node_count(parts) > 1 ? fleck_node_child(parts, index) : parts);
}

bool document_remove_fault(document *doc)
{
    const char *place = doc->error.place, *cause = document_fault(doc, place);
    fleck_node *node = fleck_node_find(document_root(doc), place);
    const char *quote = cause && !strncmp(cause, "unknown", 7) ? strchr(cause, '"') : NULL;
    char key[NAME_BYTES] = "";
    if (quote)
        snprintf(key, sizeof key, "%.*s", (int)strcspn(quote + 1, "\""), quote + 1);
    if (node_member(node, key))
        node = node_member(node, key);
    else if (!cause || !strchr(place, '.'))
        return false; // the whole effect, or a whole emitter
    fleck_node_remove(node);
    return node != NULL;
}
