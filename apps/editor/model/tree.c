#include "tree.h"

#include "common/folders.h"
#include "common/gallery.h"
#include "fleck/file.h"

#include <SDL_stdinc.h>
#include <stdlib.h>
#include <string.h>

const fleck_field *table_field(const fleck_table *table, const char *name)
{
    if (!table)
        return NULL;

    for (int i = 0; i < table->field_count; i++)
        if (fleck_same_word(table->fields[i].name, name))
            return &table->fields[i];
    return NULL;
}

const fleck_table *type_table(const fleck_field *field, const fleck_node *object)
{
    const char *type = node_text_at(object, "type", field->initial_text ? field->initial_text : "");
    for (int i = 0;; i++) {
        const fleck_table *table =
            field->kind == FLECK_FIELD_SHAPE ? fleck_shape_table(i) : fleck_module_table(i);
        if (!table || fleck_same_word(table->name, type))
            return table;
    }
}

const fleck_table *emitter_table(void)
{
    return table_field(fleck_effect_table(), "emitters")->table;
}

const fleck_field *emitter_field(const char *name)
{
    return table_field(emitter_table(), name);
}

const char *node_text_at(const fleck_node *node, const char *path, const char *otherwise)
{
    return fleck_node_text(fleck_node_find(node, path), otherwise);
}

double node_number_at(const fleck_node *node, const char *path, double otherwise)
{
    return fleck_node_number(fleck_node_find(node, path), otherwise);
}

fleck_node *node_member(const fleck_node *object, const char *key)
{
    for (int i = 0; i < fleck_node_count(object); i++) {
        const char *its_key = fleck_node_key(fleck_node_child(object, i));
        if (its_key && !strcmp(its_key, key))
            return fleck_node_child(object, i);
    }
    return NULL;
}

char *node_print(const fleck_node *node)
{
    size_t size = fleck_node_print(node, NULL, 0) + 1;
    char *text = size > 1 ? malloc(size) : NULL;
    if (text)
        fleck_node_print(node, text, size);
    return text;
}

bool node_equals(const fleck_node *a, const fleck_node *b)
{
    const int count = fleck_node_count(a);
    bool equal = fleck_node_kind_of(a) == fleck_node_kind_of(b) && count == fleck_node_count(b) &&
                 fleck_node_number(a, 0) == fleck_node_number(b, 0) &&
                 !strcmp(fleck_node_text(a, ""), fleck_node_text(b, ""));
    for (int i = 0; equal && i < count; i++) {
        const fleck_node *child = fleck_node_child(a, i), *other = fleck_node_child(b, i);
        const char *key = fleck_node_key(child);
        equal = (!key || !strcmp(key, fleck_node_key(other))) && node_equals(child, other);
    }
    return equal;
}

void node_lay_over(fleck_node *object, const char *json)
{
    fleck_description *scratch = fleck_description_load_memory(json, strlen(json), "", NULL, NULL);
    const fleck_node *root = fleck_description_root(scratch);
    for (int i = 0; i < fleck_node_count(root); i++)
        fleck_node_set_copy(object, fleck_node_key(fleck_node_child(root, i)),
                            fleck_node_child(root, i));
    fleck_description_destroy(scratch);
}

int items_count(const fleck_node *items)
{
    return fleck_node_kind_of(items) == FLECK_NODE_OBJECT ? 1 : fleck_node_count(items);
}

fleck_node *items_at(const fleck_node *items, int index)
{
    if (fleck_node_kind_of(items) == FLECK_NODE_OBJECT)
        return index ? NULL : fleck_node_find(items, "");
    return fleck_node_child(items, index);
}

fleck_node *items_as_list(fleck_node *node, const char *path)
{
    fleck_node *items = fleck_node_at(node, path);
    if (fleck_node_kind_of(items) == FLECK_NODE_LIST)
        return items;
    fleck_description *scratch = fleck_description_create("", NULL, NULL);
    fleck_node *list = fleck_node_set_empty(fleck_description_root(scratch), "l", FLECK_NODE_LIST);
    if (fleck_node_kind_of(items) == FLECK_NODE_OBJECT)
        fleck_node_set_copy(list, "[+]", items);
    items = list ? fleck_node_set_copy(items, "", list) : NULL;
    fleck_description_destroy(scratch);
    return items;
}

const double *field_initial(const fleck_field *field, bool flat)
{
    return flat && (field->flags & FLECK_FLAG_DEFAULT_2D) ? field->initial_2d : field->initial;
}

double field_hold(const fleck_field *field, double value)
{
    value = field->flags & FLECK_FLAG_HAS_MIN ? FLECK_MAX(value, field->min) : value;
    return field->flags & FLECK_FLAG_HAS_MAX ? FLECK_MIN(value, field->max) : value;
}

int field_choice(const fleck_field *field, const fleck_node *object, bool flat)
{
    const char *text = node_text_at(object, field->name, "");
    for (int i = 0; field->choices[i]; i++)
        if (fleck_same_word(field->choices[i], text))
            return i;
    return (int)field_initial(field, flat)[0];
}

bool field_applies(const fleck_table *table, const fleck_field *field, const fleck_node *object,
                   bool flat)
{
    if (!field->when)
        return true;
    const size_t name_length = strcspn(field->when, "=");
    fleck_path name;
    fleck_path_format(name, "%.*s", (int)name_length, field->when);
    const fleck_field *sibling = table_field(table, name);
    const char *value = sibling && sibling->choices
                            ? sibling->choices[field_choice(sibling, object, flat)]
                            : node_text_at(object, name, "");
    for (const char *at = field->when + name_length; *at++;) {
        size_t length = strcspn(at, "|");
        if (length == strlen(value) && !strncmp(at, value, length))
            return true;
        at += length;
    }
    return false;
}

bool field_write_default(const fleck_field *field, fleck_node *node, const char *path, bool flat)
{
    const double *initial = field_initial(field, flat);
    if (field->flags & (FLECK_FLAG_OPTIONAL | FLECK_FLAG_REQUIRED))
        return false;

    switch (field->kind) {
    case FLECK_FIELD_BOOL:
        return fleck_node_set_bool(node, path, initial[0] != 0);
    case FLECK_FIELD_INTEGER:
    case FLECK_FIELD_NUMBER:
    case FLECK_FIELD_SCALAR:
    case FLECK_FIELD_SIZE:
        return fleck_node_set_number(node, path, initial[0]);
    case FLECK_FIELD_NUMBERS:
    case FLECK_FIELD_VECTOR:
        return fleck_node_set_numbers(node, path, initial, field->count ? field->count : 3);
    case FLECK_FIELD_COLOR:
        return fleck_node_set_numbers(node, path, initial, 4);
    case FLECK_FIELD_CHOICE:
        return fleck_node_set_text(node, path, field->choices[(int)initial[0]]);
    case FLECK_FIELD_GROUP:
    case FLECK_FIELD_SHAPE:
    case FLECK_FIELD_LIST:
        return fleck_node_set_empty(node, path, FLECK_NODE_OBJECT);
    default:
        return field->initial_text && fleck_node_set_text(node, path, field->initial_text);
    }
}

// What has no effect at its default starts with values that show what it is for.
static const char *field_starter(const char *name)
{
    static const char *const starters[][2] = {
        {"erosion", "{\"curve\": [[0, 0], [0.3, 0.1], [1, 1]]}"},
        {"ramp", "{\"colors\": [[0, \"#8a1405\"], [0.5, \"#ff7a1c\"], [1, \"#fff0b0\"]]}"},
        {"glow", "{\"colors\": [[0, \"#000000\"], [0.5, \"#ff4a10\"], [1, \"#fff0b0\"]]}"},
        {"edge", "{\"color\": [4, 1.2, 0.2]}"},
        {"fresnel", "{\"color\": {\"alphas\": [[0, 0.05], [1, 1]]}}"},
        {"warp", "{\"texture\": \"builtin:ripples\", \"uv_scroll\": [0, 0.3]}"},
        {"detail", "{\"texture\": \"builtin:clouds\", \"uv_scroll\": [0.5, 0]}"},
        {"normal_map", "{\"texture\": \"builtin:billow_normal\"}"},
        {"motion_vectors", "{\"texture\": \"builtin:billow_motion\"}"},
        {"six_way", "{\"positive\": \"builtin:billow_positive\","
                    " \"negative\": \"builtin:billow_negative\"}"},
        {"top_radius", "0.5"},
    };
    for (int i = 0; i < FLECK_COUNT_OF(starters); i++)
        if (!strcmp(starters[i][0], name))
            return starters[i][1];
    return NULL;
}

void table_start(const fleck_table *table, fleck_node *object, bool flat)
{
    for (int i = 0; i < table->field_count; i++) {
        const fleck_field *field = &table->fields[i];
        if ((field->flags & FLECK_FLAG_REQUIRED) && !fleck_node_find(object, field->name))
            field_start(field, object, field->name, flat);
    }
}

void field_start(const fleck_field *field, fleck_node *node, const char *path, bool flat)
{
    const double *initial = field_initial(field, flat);
    const double reach = flat ? 100 : 1, corner = strcmp(field->name, "min") ? reach : -reach;
    const char *starter = field->flags & FLECK_FLAG_OPTIONAL ? field_starter(field->name) : NULL;
    if (starter) {
        fleck_node_parse(fleck_node_at(node, path), starter, strlen(starter), NULL, NULL);
        return;
    }

    switch (field->kind) {
    case FLECK_FIELD_GROUP:
        table_start(field->table, fleck_node_set_empty(node, path, FLECK_NODE_OBJECT), flat);
        break;
    case FLECK_FIELD_VECTOR:
        if (field->flags & FLECK_FLAG_REQUIRED) // the corner of a box
            fleck_node_set_numbers(node, path, (double[]){corner, corner, corner}, 3);
        else if (initial[0] == 0 && initial[1] == 0 && initial[2] == 0) // an axis
            fleck_node_set_numbers(node, path, (double[]){0, 1, 0}, 3);
        else
            fleck_node_set_numbers(node, path, initial, 3);
        break;
    case FLECK_FIELD_COLOR:
        fleck_node_set_text(node, path, "#ffffff");
        break;
    case FLECK_FIELD_CHOICE:
        fleck_node_set_text(node, path, field->choices[(int)initial[0]]);
        break;
    case FLECK_FIELD_POINTS:
        node = fleck_node_set_empty(node, path, FLECK_NODE_LIST);
        fleck_node_set_numbers(node, "[+]", (double[]){-reach, 0, 0}, 3);
        fleck_node_set_numbers(node, "[+]", (double[]){reach, 0, 0}, 3);
        break;
    case FLECK_FIELD_IMAGE:
        fleck_node_set_text(node, path, "builtin:smoke");
        break;
    case FLECK_FIELD_MESH:
        fleck_node_set_text(node, path, "builtin:cube");
        break;
    case FLECK_FIELD_INTEGER: // a capacity
        fleck_node_set_number(node, path, initial[0] < field->min ? 1000 : initial[0]);
        break;
    case FLECK_FIELD_TEXT:
    case FLECK_FIELD_EMITTER:
        fleck_node_set_text(node, path, "");
        break;
    default:
        fleck_node_set_number(node, path, initial[0]);
    }
}

void tree_visit(fleck_node *object, const fleck_table *table, field_visitor *visit, void *user)
{
    if (!table)
        return;

    for (int i = 0; i < table->field_count; i++) {
        const fleck_field *field = &table->fields[i];
        fleck_node *value = fleck_node_find(object, field->name);
        if (value && !field->table)
            visit(user, field, value);
        if (!field->table)
            continue;

        for (int k = 0; k < items_count(value); k++) {
            fleck_node *item = items_at(value, k);
            tree_visit(item, field->table, visit, user);
            if (field->kind == FLECK_FIELD_SHAPE || field->kind == FLECK_FIELD_MODULES)
                tree_visit(item, type_table(field, item), visit, user);
        }
    }
}

bool is_builtin(const char *asset)
{
    return !SDL_strncasecmp(asset, "builtin:", strlen("builtin:"));
}

typedef struct move {
    const char *file, *kept;
    void (*convert)(const char *file, const char *from, fleck_path to);
} move;

static void move_path(void *user, const fleck_field *field, fleck_node *value)
{
    const move *how = user;
    const char *name = fleck_node_text(value, "");
    if ((field->kind != FLECK_FIELD_IMAGE && field->kind != FLECK_FIELD_MESH &&
         field->kind != FLECK_FIELD_MATERIAL && field->kind != FLECK_FIELD_EFFECT) ||
        !*name || is_builtin(name) || (how->kept && !strncmp(name, how->kept, strlen(how->kept))))
        return;
    fleck_path moved;
    how->convert(how->file, name, moved);
    if (*moved)
        fleck_node_set_text(value, "", moved);
}

void tree_resolve_paths(fleck_node *object, const fleck_table *table, const char *file)
{
    tree_visit(object, table, move_path, &(move){file, NULL, fleck_path_resolve});
}

void tree_relate_paths(fleck_node *object, const fleck_table *table, const char *file,
                       const char *kept)
{
    tree_visit(object, table, move_path, &(move){file, kept, fleck_path_relative});
}
