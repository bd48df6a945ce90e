// Prefabs inside prefabs, and variants. A PrefabInstance names its source and lists what it
// changes; the source's objects are given ids of the outer file and join its list.
#include "import/unity/yaml.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 8, MAX_SOURCE_BYTES = 64 << 20, MAX_LIST_ITEMS = 256, ID_BYTES = 32 };

typedef struct nesting {
    fleck_importer *importer;
    int systems, instances; // so far
    size_t bytes;
} nesting;

typedef struct instance {
    fleck_importer *importer;
    const fleck_node *source; // the PrefabInstance
    char table[ID_BYTES];     // the kind under which its objects are remembered by their inner ids
} instance;

static bool is_class(const fleck_node *object, const char *name)
{
    return fleck_same_word(fleck_text_at(object, "@class"), name);
}

static int count_systems(const fleck_node *objects)
{
    int count = 0;
    for (int i = 0; i < fleck_node_count(objects); i++)
        count += fleck_node_find(fleck_node_child(objects, i), "InitialModule") != NULL;
    return count;
}

// Where the outer file refers to an inner object, it holds a stub that gives the outer id. Any
// other id is the instance's XOR the inner one, without the sign bit.
static void outer_id(const instance *inner, const char *id, char outer[ID_BYTES])
{
    char key[2 * ID_BYTES + 2];
    snprintf(key, sizeof key, "%.31s %.31s", fleck_text_at(inner->source, "@id"), id);
    const fleck_node *stub = fleck_index_get(inner->importer, "stub", key);
    uint64_t mixed =
        (uint64_t)(strtoll(id, NULL, 10) ^ strtoll(fleck_text_at(inner->source, "@id"), NULL, 10));
    if (stub)
        snprintf(outer, ID_BYTES, "%s", fleck_node_text(stub, ""));
    else
        snprintf(outer, ID_BYTES, "%" PRIu64, mixed & INT64_MAX);
}

static void renumber(const instance *inner, fleck_node *id)
{
    char outer[ID_BYTES];
    if (!id || !strcmp(fleck_node_text(id, "0"), "0"))
        return;
    outer_id(inner, fleck_node_text(id, ""), outer);
    fleck_node_set_text(id, "", outer);
}

static void renumber_references(const instance *inner, fleck_node *node)
{
    if (fleck_node_count(node) == 1)
        renumber(inner, fleck_node_find(node, "fileID"));
    for (int i = 0; i < fleck_node_count(node); i++)
        renumber_references(inner, fleck_node_child(node, i));
}

// A list grows by copies of its last item, as in Unity.
static void resize(fleck_importer *importer, fleck_node *list, long size)
{
    size = FLECK_CLAMP(size, 0, MAX_LIST_ITEMS);
    while (fleck_node_count(list) > size)
        fleck_node_remove(fleck_node_child(list, fleck_node_count(list) - 1));
    for (int i = fleck_node_count(list); i < size; i++) {
        const fleck_node *last = fleck_node_child(list, i - 1);
        if (!fleck_source_reserve_copy(importer, last))
            return;
        fleck_node *item = fleck_node_at(list, "[+]");
        if (last)
            fleck_node_set_copy(item, "", fleck_node_child(list, i - 1));
    }
}

// A path is names and dots, with "Array.data[2]" for an item of a list and "Array.size" for its
// length.
static void modify(const instance *inner, const fleck_node *change)
{
    fleck_node *node =
        fleck_index_get(inner->importer, inner->table, fleck_text_at(change, "target.fileID"));
    const char *path = fleck_text_at(change, "propertyPath");
    for (int depth = 0; node && *path; depth++) {
        if (!strcmp(path, "Array.size")) {
            resize(inner->importer, node, strtol(fleck_text_at(change, "value"), NULL, 10));
            return;
        }
        if (fleck_starts_with(path, "Array.data[")) {
            long index = strtol(path + strlen("Array.data["), NULL, 10);
            node = fleck_node_child(node, (int)FLECK_CLAMP(index, -1, MAX_LIST_ITEMS));
            path += strlen("Array.");
        } else {
            char key[64];
            snprintf(key, sizeof key, "%.*s", (int)strcspn(path, "."), path);
            if (depth > 16 || !*key || strpbrk(key, "[]@"))
                return;
            node = fleck_node_at(node, key);
        }
        path += strcspn(path, ".");
        path += *path != 0;
    }
    if (*fleck_text_at(change, "value"))
        fleck_node_set_text(node, "", fleck_text_at(change, "value"));
    else if (fleck_node_kind_of(node) != FLECK_NODE_TEXT)
        fleck_node_set_copy(node, "", fleck_node_find(change, "objectReference"));
}

static void apply_changes(const instance *inner, const fleck_node *objects)
{
    const fleck_node *changes = fleck_node_find(inner->source, "m_Modification");
    for (int i = 0; i < fleck_node_count(objects); i++) {
        fleck_node *object = fleck_node_child(objects, i);
        fleck_index_set(inner->importer, inner->table, fleck_text_at(object, "@id"), object);
        renumber(inner, fleck_node_find(object, "@id"));
        renumber_references(inner, object);
        fleck_node_remove(fleck_node_find(object, "m_Component")); // not checked against this file
        if (!strcmp(fleck_text_at(object, "m_Father.fileID"), "0"))
            fleck_node_set_copy(object, "m_Father", fleck_node_find(changes, "m_TransformParent"));
    }
    const fleck_node *list = fleck_node_find(changes, "m_Modifications");
    for (int i = 0; i < fleck_node_count(list); i++)
        modify(inner, fleck_node_child(list, i));
    for (int whole = 0; whole < 2; whole++) {
        list = fleck_node_find(changes, whole ? "m_RemovedGameObjects" : "m_RemovedComponents");
        for (int i = 0; i < fleck_node_count(list); i++)
            fleck_node_set_bool(fleck_index_get(inner->importer, inner->table,
                                                fleck_text_at(fleck_node_child(list, i), "fileID")),
                                "@removed", true);
    }
}

static void open_instances(nesting *nest, fleck_node *objects, int depth);

// Returns the source's objects, or NULL.
static fleck_node *read_source(nesting *nest, const fleck_node *source, int depth)
{
    fleck_importer *importer = nest->importer;
    const char *path =
        fleck_unity_find_asset(importer, fleck_text_at(source, "m_SourcePrefab.guid"));
    if (path && !fleck_same_word(fleck_path_extension(path), ".prefab"))
        return NULL; // a model, which has no particles
    const char *name = path ? fleck_path_leaf(path) : "PrefabInstance";
    if (depth == MAX_DEPTH || nest->bytes > MAX_SOURCE_BYTES ||
        !fleck_source_reserve_copy(importer, NULL)) {
        fleck_import_warn(importer, name, "is left out: prefabs nest too deeply or are too large");
        return NULL;
    }
    fleck_text text;
    if (!path || !fleck_source_read(path, &text)) {
        fleck_import_warn(importer, name, "a prefab inside this one is missing");
        return NULL;
    }
    nest->bytes += text.size + 4096;
    fleck_error before = importer->error;
    fleck_node *objects = fleck_unity_parse(importer, path, &text);
    fleck_text_free(&text);
    if (fleck_import_error_to_warning(importer, &before, name))
        return NULL;
    if (nest->systems + count_systems(objects) > FLECK_MAX_EMITTERS) {
        fleck_import_warn(importer, name, "is left out: an effect has at most %d emitters",
                          FLECK_MAX_EMITTERS);
        return NULL;
    }
    open_instances(nest, objects, depth + 1);
    return objects;
}

static void index_stubs(fleck_importer *importer, const fleck_node *objects)
{
    for (int i = 0; i < fleck_node_count(objects); i++) {
        const fleck_node *object = fleck_node_child(objects, i);
        const char *inner = fleck_text_at(object, "m_CorrespondingSourceObject.fileID");
        char key[2 * ID_BYTES + 2];
        snprintf(key, sizeof key, "%.31s %.31s", fleck_text_at(object, "m_PrefabInstance.fileID"),
                 inner);
        if (*inner && strcmp(inner, "0") != 0)
            fleck_index_set(importer, "stub", key,
                            fleck_node_set_text(fleck_source_add(importer, NULL, NULL), "",
                                                fleck_text_at(object, "@id")));
    }
}

// The inner objects come after their stubs, and so take their place wherever ids are looked up.
static void open_instances(nesting *nest, fleck_node *objects, int depth)
{
    fleck_importer *importer = nest->importer;
    nest->systems += count_systems(objects);
    index_stubs(importer, objects);
    for (int i = 0, count = fleck_node_count(objects); i < count && !fleck_import_failed(importer);
         i++) {
        instance inner = {importer, fleck_node_child(objects, i), ""};
        if (!is_class(inner.source, "PrefabInstance"))
            continue;
        snprintf(inner.table, sizeof inner.table, "instance %d", nest->instances++);
        const fleck_node *added = read_source(nest, inner.source, depth);
        apply_changes(&inner, added);
        for (int k = 0; k < fleck_node_count(added); k++) {
            const fleck_node *object = fleck_node_child(added, k);
            if (!is_class(object, "PrefabInstance"))
                fleck_node_set_copy(fleck_source_add(importer, objects, NULL), "", object);
        }
    }
}

fleck_node *fleck_unity_open(fleck_importer *importer, const fleck_text *text)
{
    fleck_node *objects = fleck_unity_parse(importer, importer->path, text);
    open_instances(&(nesting){.importer = importer}, objects, 0);
    for (int i = 0; i < fleck_node_count(objects); i++)
        fleck_index_set(importer, "object", fleck_text_at(fleck_node_child(objects, i), "@id"),
                        fleck_node_child(objects, i));
    return objects;
}
