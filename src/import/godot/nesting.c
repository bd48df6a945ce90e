// Scenes inside scenes. A node with an `instance` is the root of another scene, and a node with no
// type changes one that came with such a scene.
#include "import/godot/godot.h"

#include <stdio.h>
#include <string.h>

enum { MAX_DEPTH = 8, MAX_SCENE_BYTES = 64 << 20 };

typedef struct nesting {
    fleck_importer *importer;
    size_t bytes; // read so far
} nesting;

// One scene, while the scenes inside it are added to it.
typedef struct outer_scene {
    fleck_importer *importer;
    fleck_node *sections;
    char table[32]; // the kind under which its nodes are remembered by their paths
    int emitters;
} outer_scene;

bool fleck_godot_is_emitter(const fleck_node *section)
{
    static const char *const types[] = {"Particles",      "Particles2D",    "CPUParticles",
                                        "CPUParticles2D", "CPUParticles3D", "GPUParticles2D",
                                        "GPUParticles3D"};
    for (int i = 0; i < FLECK_COUNT_OF(types); i++)
        if (fleck_same_word(fleck_godot_type(section), types[i]))
            return fleck_node_find(section, "@name") != NULL;
    return false;
}

void fleck_godot_child_path(const char *parent, const char *name, size_t length,
                            char path[FLECK_PATH_BYTES])
{
    bool top = !strcmp(parent, ".");
    snprintf(path, FLECK_PATH_BYTES, "%.3000s%s%.*s", top ? "" : parent, top ? "" : "/",
             (int)FLECK_MIN(length, 500), name);
}

void fleck_godot_node_path(const fleck_node *node, char path[FLECK_PATH_BYTES])
{
    const char *name = fleck_text_at(node, "@name");
    if (fleck_node_find(node, "@parent"))
        fleck_godot_child_path(fleck_text_at(node, "@parent"), name, strlen(name), path);
    else
        snprintf(path, FLECK_PATH_BYTES, ".");
}

static bool is_node(const fleck_node *section)
{
    return fleck_same_word(fleck_text_at(section, "@section"), "node");
}

static int count_emitters(const fleck_node *sections)
{
    int count = 0;
    for (int i = 0; i < fleck_node_count(sections); i++)
        count += fleck_godot_is_emitter(fleck_node_child(sections, i));
    return count;
}

// Gives `node` the type and the properties of `base` that it does not set itself.
static void inherit(fleck_importer *importer, fleck_node *node, const fleck_node *base)
{
    bool emits = fleck_godot_is_emitter(base);
    int own = fleck_node_count(node);
    for (int i = 0; i < fleck_node_count(base); i++) {
        const fleck_node *member = fleck_node_child(base, i);
        const char *key = fleck_node_key(member);
        // Of other nodes only the position, the tint and the size matter, not a tile map's data.
        bool wanted = *key == '@' ? !strcmp(key, "@type")
                                  : emits || (fleck_node_count(member) <= 12 &&
                                              !fleck_node_text(member, NULL));
        for (int k = 0; wanted && k < own; k++)
            wanted = strcmp(fleck_node_key(fleck_node_child(node, k)), key) != 0;
        if (wanted && fleck_source_reserve_copy(importer, member))
            fleck_node_set_copy(fleck_source_add(importer, node, key), "", member);
    }
}

// Adds a node of an inner scene below `root`, or merges it into the outer scene's changes to it.
static void adopt(const outer_scene *outer, const char *root, const fleck_node *inner)
{
    const char *parent = fleck_text_at(inner, "@parent");
    const char *name = fleck_text_at(inner, "@name");
    char above[FLECK_PATH_BYTES];
    char path[FLECK_PATH_BYTES];
    if (strcmp(parent, ".") != 0)
        fleck_godot_child_path(root, parent, strlen(parent), above);
    else
        snprintf(above, sizeof above, "%s", root);
    fleck_godot_child_path(above, name, strlen(name), path);
    fleck_node *node = fleck_index_get(outer->importer, outer->table, path);
    if (node && (fleck_node_find(node, "@type") || fleck_node_find(node, "@instance")))
        return; // one of the outer scene's own has this name
    if (!node) {
        node = fleck_source_add(outer->importer, outer->sections, NULL);
        fleck_node_set_text(node, "@section", "node");
        fleck_node_set_text(node, "@name", name);
        fleck_node_set_text(node, "@parent", above);
    }
    fleck_node_set_bool(node, "@nested", true);
    inherit(outer->importer, node, inner);
}

static void open_scenes(nesting *nest, fleck_node *sections, int depth);

// The sections of the scene that a node is an instance of. NULL if it has no particles.
static const fleck_node *read_scene(nesting *nest, const fleck_node *node, int depth)
{
    fleck_importer *importer = nest->importer;
    const char *name = fleck_text_at(node, "@name");
    const fleck_node *link =
        fleck_index_get(importer, "resource", fleck_text_at(node, "@instance"));
    const char *extension = fleck_path_extension(fleck_text_at(link, "@path"));
    if (!fleck_same_word(extension, ".tscn") && !fleck_same_word(extension, ".scn"))
        return NULL; // a model
    const char *path = fleck_text_at(fleck_godot_resource(importer, node, "@instance"), "@file");
    fleck_node *sections = fleck_index_get(importer, "scene", path);
    fleck_text text;
    if (sections)
        return sections;
    if (depth == MAX_DEPTH || nest->bytes > MAX_SCENE_BYTES ||
        !fleck_source_reserve_copy(importer, NULL)) {
        fleck_import_warn(importer, name, "is left out: scenes nest too deeply or are too large");
        return NULL;
    }
    if (!fleck_same_word(extension, ".tscn") || !fleck_source_read(path, &text)) {
        fleck_import_warn(importer, name, "is an instance of a scene that is missing or binary");
        return NULL;
    }
    nest->bytes += text.size + 4096;
    fleck_error before = importer->error;
    if (strstr(text.data, "Particles") || strstr(text.data, "instance="))
        sections = fleck_godot_parse(importer, path, &text);
    fleck_text_free(&text);
    if (fleck_import_error_to_warning(importer, &before, name))
        sections = NULL;
    // Remembered as empty while it is opened, so that a scene that holds itself comes to an end.
    fleck_index_set(importer, "scene", path, fleck_source_add(importer, NULL, NULL));
    if (sections) {
        open_scenes(nest, sections, depth + 1);
        fleck_index_set(importer, "scene", path, sections);
    }
    return sections;
}

static void open_instance(outer_scene *outer, fleck_node *node, const fleck_node *inner)
{
    // Every instance walks its scene, so each walk counts against the limit on values.
    bool affordable = fleck_source_reserve_copy(outer->importer, NULL);
    int emitters = affordable ? count_emitters(inner) : 0;
    outer->importer->nodes += affordable ? fleck_node_count(inner) / 4 : 0;
    if (!inner || (affordable && !emitters))
        return;
    if (outer->emitters + emitters > FLECK_MAX_EMITTERS || !affordable) {
        fleck_import_warn(outer->importer, fleck_text_at(node, "@name"),
                          "is left out: the effect would have too many emitters or values");
        return;
    }
    outer->emitters += emitters;
    char root[FLECK_PATH_BYTES];
    fleck_godot_node_path(node, root);
    fleck_node_set_bool(node, "@nested", true);
    for (int i = 0; i < fleck_node_count(inner) && fleck_source_reserve_copy(outer->importer, NULL);
         i++) {
        const fleck_node *section = fleck_node_child(inner, i);
        if (is_node(section) && fleck_node_find(section, "@parent"))
            adopt(outer, root, section);
        else if (is_node(section))
            inherit(outer->importer, node, section);
    }
}

static void open_scenes(nesting *nest, fleck_node *sections, int depth)
{
    fleck_importer *importer = nest->importer;
    outer_scene outer = {importer, sections, "", count_emitters(sections)};
    snprintf(outer.table, sizeof outer.table, "scene %zu", nest->bytes);
    int count = fleck_node_count(sections);
    for (int i = 0; i < count; i++) {
        char path[FLECK_PATH_BYTES];
        fleck_godot_node_path(fleck_node_child(sections, i), path);
        if (is_node(fleck_node_child(sections, i)))
            fleck_index_set(importer, outer.table, path, fleck_node_child(sections, i));
    }
    for (int i = 0; i < count && !fleck_import_failed(importer); i++) {
        fleck_node *node = fleck_node_child(sections, i);
        if (is_node(node) && fleck_node_find(node, "@instance"))
            open_instance(&outer, node, read_scene(nest, node, depth));
    }
}

void fleck_godot_open_instances(fleck_importer *importer, fleck_node *sections)
{
    fleck_index_set(importer, "scene", importer->path, fleck_source_add(importer, NULL, NULL));
    open_scenes(&(nesting){.importer = importer}, sections, 0);
}
