#include "outline.h"

#include "file/internal.h"
#include "tree.h"

#include <stdio.h>
#include <string.h>

// Files that form a cycle would have rows without end.
enum { MAX_ROWS = 2 * FLECK_MAX_EMITTERS };

bool name_covers(const char *outer, const char *name)
{
    const size_t length = strlen(outer);
    return !strncmp(outer, name, length) && (!name[length] || (length && outer[length - 1] == '/'));
}

const fleck_node *outline_file(outline *tree, const char *path)
{
    if (!tree->files)
        tree->files = fleck_description_create("", NULL, NULL);
    fleck_node *files = fleck_description_root(tree->files), *known = node_member(files, path);
    if (known)
        return known;

    fleck_description *loaded = fleck_description_create("", NULL, NULL);
    if (loaded && fleck_fetch_file(NULL, loaded, FLECK_ASSET_MATERIAL, path, NULL)) {
        known = fleck_node_set_copy(fleck_node_add(files, path), "",
                                    fleck_description_material(loaded, path));
        tree_resolve_paths(known, fleck_effect_table(), path);
    }
    fleck_description_destroy(loaded);
    return known;
}

static void name_emitter(const fleck_node *emitters, int index, const char *prefix, fleck_path name)
{
    const char *own = node_text_at(items_at(emitters, index), "name", NULL);
    if (own)
        fleck_path_format(name, "%s%s", prefix, own);
    else
        fleck_path_format(name, "%semitter%d", prefix, index + 1);
}

// As the engine does: by the file, and numbered if that is among `taken`, to which it is added.
static void name_part(const fleck_node *part, string_list *taken, fleck_path name)
{
    const char *stem = node_text_at(part, "name", NULL);
    size_t length = stem ? strlen(stem) : 0;
    if (!stem) {
        stem = fleck_path_leaf(node_text_at(part, "file", ""));
        length = strlen(stem);
        if (fleck_path_ends_with(stem, ".fleck.json"))
            length -= strlen(".fleck.json");
        else if (fleck_path_ends_with(stem, ".json .fleck"))
            length -= strlen(fleck_path_extension(stem));
    }

    length = FLECK_MIN(length, 200);
    fleck_path_format(name, "%.*s", (int)length, stem);
    for (int number = 2; string_list_contains(taken, name); number++)
        fleck_path_format(name, "%.*s%d", (int)length, stem, number);
    string_list_append(taken, name, NULL);
}

static const char *keep_text(outline *tree, const char *text)
{
    return string_list_append(&tree->texts, text, NULL) ? tree->texts.items[tree->texts.count - 1]
                                                        : "";
}

static bool add_row(outline *tree, outline_row row)
{
    row.name = keep_text(tree, row.name);
    row.label = keep_text(tree, row.label);
    row.file = row.file ? keep_text(tree, row.file) : NULL;
    if (tree->count == MAX_ROWS || !fleck_buffer_append(&tree->storage, NULL, &row, sizeof row))
        return false;
    tree->rows = tree->storage.data;
    tree->count++;
    return true;
}

// One file's part of the outline.
typedef struct file_rows {
    outline *tree;
    const fleck_node *emitters;
    const char *prefix;
    int count, part;
    int parents[FLECK_MAX_EMITTERS]; // the first emitter that spawns into each, or -1
    bool listed[FLECK_MAX_EMITTERS];
} file_rows;

static void find_parents(file_rows *file)
{
    for (int i = 0; i < file->count; i++)
        file->parents[i] = -1;

    for (int parent = file->count - 1; parent >= 0; parent--) {
        const fleck_node *modules = fleck_node_find(items_at(file->emitters, parent), "modules");
        for (int k = 0; k < items_count(modules); k++) {
            const char *target = node_text_at(items_at(modules, k), "emitter", NULL);
            for (int child = 0; target && child < file->count; child++) {
                fleck_path name;
                name_emitter(file->emitters, child, "", name);
                if (!strcmp(name, target))
                    file->parents[child] = parent;
            }
        }
    }
}

static void add_emitter_row(const file_rows *file, int index, int depth)
{
    fleck_path name, label;
    name_emitter(file->emitters, index, file->prefix, name);
    name_emitter(file->emitters, index, "", label);
    add_row(file->tree,
            (outline_row){name, label, NULL, depth, file->part < 0 ? index : -1, file->part});
}

static void add_emitter(file_rows *file, int index, int depth)
{
    if (file->listed[index])
        return;
    file->listed[index] = true;

    add_emitter_row(file, index, depth);
    for (int child = 0; child < file->count; child++)
        if (file->parents[child] == index)
            add_emitter(file, child, depth + 1);
}

static void add_file(outline *tree, const fleck_node *root, const char *prefix, int depth, int part)
{
    file_rows file = {tree, fleck_node_find(root, "emitters"), prefix, 0, part, {0}, {0}};
    file.count = FLECK_MIN(items_count(file.emitters), FLECK_MAX_EMITTERS);
    find_parents(&file);
    for (int i = 0; i < file.count; i++)
        if (file.parents[i] < 0)
            add_emitter(&file, i, depth);
    for (int i = 0; i < file.count; i++)
        add_emitter(&file, i, depth); // those of a cycle

    const fleck_node *parts = fleck_node_find(root, "effects");
    string_list taken = {0};
    for (int i = 0; i < items_count(parts) && depth <= FLECK_MAX_EFFECT_DEPTH; i++) {
        const char *path = node_text_at(items_at(parts, i), "file", "");
        const int outermost = part < 0 ? i : part;
        fleck_path label, name;
        name_part(items_at(parts, i), &taken, label);
        fleck_path_format(name, "%s%s/", prefix, label);
        if (!add_row(tree, (outline_row){name, label, path, depth, -1, outermost}))
            break;
        add_file(tree, outline_file(tree, path), name, depth + 1, outermost);
    }
    string_list_release(&taken);
}

void outline_build(outline *tree, const fleck_node *root)
{
    tree->count = 0;
    tree->storage.used = 0;
    string_list_truncate(&tree->texts, 0);
    add_file(tree, root, "", 0, -1);
}

void outline_release(outline *tree)
{
    fleck_buffer_release(&tree->storage, NULL);
    string_list_release(&tree->texts);
    fleck_description_destroy(tree->files);
    *tree = (outline){0};
}

typedef struct hiding {
    outline *tree;
    fleck_description *description;
    outline_filter *hides;
    const void *user;
    int copies;
} hiding;

static void name_copy(int number, char name[32])
{
    snprintf(name, 32, "shown %d", number);
}

// Each use of a file gets a copy of its own, since one may be hidden and the next not.
static void hide_in_file(hiding *state, fleck_node *root, const char *prefix)
{
    fleck_path name, inner_prefix;
    const fleck_node *emitters = fleck_node_find(root, "emitters");
    for (int i = 0; i < items_count(emitters); i++) {
        fleck_node *emitter = items_at(emitters, i);
        name_emitter(emitters, i, prefix, name);
        if (!state->hides(state->user, name))
            continue;
        fleck_node_set_empty(emitter, "render", FLECK_NODE_OBJECT);
        fleck_node_set_text(emitter, "render.type", "none");
        fleck_node_remove(fleck_node_find(emitter, "light"));
    }

    const fleck_node *parts = fleck_node_find(root, "effects");
    string_list taken = {0};
    for (int i = 0; i < items_count(parts) && state->copies < MAX_ROWS; i++) {
        fleck_node *part = items_at(parts, i);
        const fleck_node *file = outline_file(state->tree, node_text_at(part, "file", ""));
        name_part(part, &taken, name);
        if (!file)
            continue;

        char copy_name[32];
        name_copy(state->copies++, copy_name);
        fleck_node *copy = fleck_node_set_copy(
            fleck_description_add_material(state->description, copy_name), "", file);
        fleck_node_set_text(part, "name", name);
        fleck_node_set_text(part, "file", copy_name);
        fleck_path_format(inner_prefix, "%s%s/", prefix, name);
        hide_in_file(state, copy, inner_prefix);
    }
    string_list_release(&taken);
}

bool outline_hide(outline *tree, fleck_description *description, outline_filter *hides,
                  const void *user)
{
    bool any = false;
    for (int i = 0; i < tree->count; i++)
        any = any || (!tree->rows[i].file && hides(user, tree->rows[i].name));
    if (any)
        hide_in_file(&(hiding){tree, description, hides, user, 0},
                     fleck_description_root(description), "");
    return any;
}

void outline_unhide(fleck_description *description)
{
    for (int number = 0;; number++) {
        char name[32];
        name_copy(number, name);
        if (!fleck_description_material(description, name))
            return;
        fleck_description_remove_asset(description, FLECK_ASSET_MATERIAL, name);
    }
}
