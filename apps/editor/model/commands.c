#include "commands.h"

#include "fleck/file.h"
#include "tree.h"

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

static int find_emitter(const document *doc, const char *name)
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
    return find_emitter(doc, name) >= 0;
}

static void lay_over(fleck_node *object, const char *json)
{
    fleck_description *scratch = fleck_description_load_memory(json, strlen(json), "", NULL, NULL);
    const fleck_node *root = fleck_description_root(scratch);
    for (int i = 0; i < fleck_node_count(root); i++)
        fleck_node_set_copy(object, fleck_node_key(fleck_node_child(root, i)),
                            fleck_node_child(root, i));
    fleck_description_destroy(scratch);
}

// Appends a copy of `source`, which may be NULL, under the first free name that begins so.
static int append_emitter(document *doc, const fleck_node *source, const char *wish)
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

int emitter_add(document *doc)
{
    const int index = append_emitter(doc, NULL, "emitter");
    lay_over(
        emitter_at(doc, index),
        document_flat(doc)
            ? "{\"emission\": {\"rate\": 30}, \"shape\": {\"type\": \"cone\", \"radius\": 20},"
              " \"start\": {\"lifetime\": 1.5, \"speed\": 150, \"size\": 30}}"
            : "{\"emission\": {\"rate\": 30}, \"shape\": {\"type\": \"cone\", \"radius\": 0.2},"
              " \"start\": {\"lifetime\": 1.5, \"speed\": 1.5, \"size\": 0.3}}");
    return index;
}

int emitter_duplicate(document *doc, int index)
{
    const fleck_node *source = emitter_at(doc, index);
    const int copy = source ? append_emitter(doc, source, emitter_name(doc, index)) : -1;
    if (copy < 0)
        return -1;
    fleck_node_reorder(emitter_at(doc, copy), index + 1);
    return index + 1;
}

// Counts the values that name a parameter or an attribute, and renames them if `to` is not NULL.
static int visit_uses(fleck_node *node, const char *name, const char *to)
{
    const char *key = fleck_node_key(node);
    if (key && (!strcmp(key, "parameter") || !strcmp(key, "times")) &&
        !strcmp(fleck_node_text(node, ""), name)) {
        if (to)
            fleck_node_set_text(node, "", to);
        return 1;
    }
    int uses = 0;
    for (int i = 0; i < fleck_node_count(node); i++)
        uses += visit_uses(fleck_node_child(node, i), name, to);
    return uses;
}

// Gives the effect `to` the parameters of `from` that an emitter uses and `to` lacks.
static void bring_parameters(fleck_node *to, const fleck_node *from, fleck_node *emitter)
{
    const fleck_node *parameters = fleck_node_find(from, "parameters");
    for (int i = 0; i < fleck_node_count(parameters); i++) {
        const fleck_node *parameter = fleck_node_child(parameters, i);
        const char *name = fleck_node_key(parameter);
        if (name && visit_uses(emitter, name, NULL) &&
            !node_member(fleck_node_find(to, "parameters"), name))
            fleck_node_set_copy(fleck_node_add(fleck_node_at(to, "parameters"), name), "",
                                parameter);
    }
}

char *emitter_copy(const document *doc, int index)
{
    fleck_description *scratch = fleck_description_create("", NULL, NULL);
    fleck_node *root = fleck_description_root(scratch), *emitter = emitter_at(doc, index);
    bring_parameters(root, document_root(doc), emitter);
    char *text =
        emitter && fleck_node_set_copy(root, "emitters[+]", emitter) ? node_print(root) : NULL;
    fleck_description_destroy(scratch);
    return text;
}

int emitter_paste(document *doc, const char *text, fleck_error *error)
{
    fleck_description *pasted = fleck_description_load_memory(text, strlen(text), "", NULL, NULL);
    if (pasted)
        fleck_description_tidy(pasted, NULL);
    const fleck_node *root = fleck_description_root(pasted);
    const fleck_node *emitters = fleck_node_find(root, "emitters");
    int index = -1;
    for (int i = 0; i < items_count(emitters); i++) {
        fleck_node *emitter = items_at(emitters, i);
        if (fleck_node_kind_of(emitter) != FLECK_NODE_OBJECT)
            continue;
        bring_parameters(document_root(doc), root, emitter);
        index = append_emitter(doc, emitter, node_text_at(emitter, "name", "emitter"));
    }
    if (index < 0)
        fleck_fail(error, FLECK_ERROR_INVALID, NULL, NULL, "%s",
                   emitter_count(doc) < FLECK_MAX_EMITTERS ? "the clipboard holds no emitter"
                                                           : "the effect has no room for more");
    fleck_description_destroy(pasted);
    return index;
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
    if (find_emitter(doc, name) >= 0)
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

void emitter_remove(document *doc, int index)
{
    const char *name = emitter_name(doc, index);
    if (!emitter_at(doc, index))
        return;
    for (int i = 0; i < emitter_count(doc); i++) {
        const fleck_node *modules = fleck_node_find(emitter_at(doc, i), "modules");
        for (int k = fleck_node_count(modules) - 1; k >= 0; k--) {
            const char *target = node_text_at(fleck_node_child(modules, k), "emitter", NULL);
            if (target && !strcmp(target, name))
                module_remove(emitter_at(doc, i), k);
        }
    }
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
    const int child = emitter_add(doc);
    if (child < 0)
        return;
    fleck_node_remove(fleck_node_find(emitter_at(doc, child), "emission"));
    fleck_node_set_text(reference, "", emitter_name(doc, child));
}

int module_add(document *doc, int emitter, const fleck_table *type)
{
    fleck_node *modules = pin_seeds(emitter_at(doc, emitter));
    fleck_node *module = fleck_node_at(modules, "[+]");
    fleck_node_set_text(module, "type", type->name);
    lay_over(module, module_starter(type->name, document_flat(doc)));
    table_start(type, module, document_flat(doc));
    for (int i = 0; i < type->field_count; i++)
        if (module && type->fields[i].kind == FLECK_FIELD_EMITTER)
            add_child_emitter(doc, fleck_node_at(module, type->fields[i].name));
    seed_anew(modules, module);
    unpin_seeds(modules);
    return fleck_node_count(modules) - 1;
}

int module_duplicate(fleck_node *emitter, int index)
{
    fleck_node *modules = pin_seeds(emitter);
    fleck_node *copy = fleck_node_set_copy(modules, "[+]", fleck_node_child(modules, index));
    seed_anew(modules, copy);
    fleck_node_reorder(copy, index + 1);
    unpin_seeds(modules);
    return copy ? index + 1 : -1;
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

fleck_node *named_add(fleck_node *owner, const char *path, const char *stem)
{
    fleck_node *object = fleck_node_at(owner, path);
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%s", stem);
    for (int number = 2; node_member(object, name); number++)
        snprintf(name, sizeof name, "%s%d", stem, number);
    return fleck_node_add(object, name);
}

bool named_rename(fleck_node *scope, const fleck_node *object, int index, const char *name)
{
    fleck_node *member = fleck_node_child(object, index);
    if (!*name || !fleck_node_key(member) || node_member(object, name))
        return false;
    visit_uses(scope, fleck_node_key(member), name);
    fleck_node_rename(member, name);
    return true;
}
