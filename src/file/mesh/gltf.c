// Rewrites a glTF file for assimp, which takes every attribute for floats, ignores morph weights,
// and drops the triangles whose indices are out of range.
#include "gltf.h"

#include "file/disk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct primitive {
    fleck_node *node;
    const fleck_node *weights; // of its morph targets
    char place[64];
    size_t vertex_count;
} primitive;

static bool add_morph_targets(const gltf_file *file, const primitive *part, const char *attribute,
                              const char *place, gltf_values *values)
{
    const fleck_node *targets = fleck_node_find(part->node, "targets");
    for (int i = 0; i < fleck_node_count(targets); i++) {
        const double weight = fleck_node_number(fleck_node_child(part->weights, i), 0);
        const fleck_node *index = fleck_node_find(fleck_node_child(targets, i), attribute);
        if (weight == 0 || !index)
            continue;

        gltf_values offsets;
        const fleck_node *accessor = fleck_gltf_item(file, "accessors", index);
        bool read = fleck_gltf_read_accessor(file, accessor, place, values->width, &offsets);
        if (read && offsets.count != values->count)
            read = fleck_gltf_refuse(file, place, "a morph target has another number of vertices");
        for (size_t k = 0; read && k < values->count * values->width; k++)
            values->numbers[k] += weight * offsets.numbers[k];
        free(offsets.numbers);
        if (!read)
            return false;
    }
    return true;
}

// A quantizer packs uvs into whole numbers, and leaves their true range in the material.
static void dequantize_uvs(const gltf_file *file, const primitive *part, gltf_values *uvs)
{
    const fleck_node *material =
        fleck_gltf_item(file, "materials", fleck_node_find(part->node, "material"));
    const fleck_node *transform = fleck_node_find(
        material, "pbrMetallicRoughness.baseColorTexture.extensions.KHR_texture_transform");
    for (int axis = 0; axis < 2; axis++) {
        const double scale =
            fleck_node_number(fleck_node_child(fleck_node_find(transform, "scale"), axis), 1);
        const double offset =
            fleck_node_number(fleck_node_child(fleck_node_find(transform, "offset"), axis), 0);
        for (size_t i = 0; i < uvs->count; i++)
            uvs->numbers[2 * i + axis] = uvs->numbers[2 * i + axis] * scale + offset;
    }
}

// POSITION comes first, and gives the count that the others must have.
static bool rewrite_attribute(gltf_file *file, primitive *part, const char *attribute, int width)
{
    fleck_node *index = fleck_node_find(fleck_node_find(part->node, "attributes"), attribute);
    const fleck_node *accessor = fleck_gltf_item(file, "accessors", index);
    char place[128];
    snprintf(place, sizeof place, "%s.attributes.%s", part->place, attribute);
    if (!index)
        return true;

    gltf_values values;
    bool read = fleck_gltf_read_accessor(file, accessor, place, width, &values) &&
                add_morph_targets(file, part, attribute, place, &values);
    if (!strcmp(attribute, "POSITION"))
        part->vertex_count = values.count;
    if (read && values.count != part->vertex_count)
        read = fleck_gltf_refuse(file, place, "it has another number of vertices than POSITION");

    if (read) {
        const double type = fleck_node_number(fleck_node_find(accessor, "componentType"), 0);
        if (width == 2 && type != GLTF_FLOAT)
            dequantize_uvs(file, part, &values);
        fleck_node_set_number(index, "", fleck_gltf_add_accessor(file, &values));
    }
    free(values.numbers);
    return read;
}

// assimp would leave the alpha of three channels at 0.
static bool rewrite_colors(gltf_file *file, primitive *part)
{
    fleck_node *index = fleck_node_find(part->node, "attributes.COLOR_0");
    const fleck_node *type = fleck_node_find(fleck_gltf_item(file, "accessors", index), "type");
    if (strcmp(fleck_node_text(type, ""), "VEC3") != 0)
        return rewrite_attribute(file, part, "COLOR_0", 4);
    if (!rewrite_attribute(file, part, "COLOR_0", 3))
        return false;

    gltf_values rgb = {0};
    gltf_values rgba = {part->vertex_count, 4, calloc(part->vertex_count * 4 + 1, sizeof(double))};
    bool read = rgba.numbers || fleck_fail_memory(file->error, file->name);
    read = read && fleck_gltf_read_accessor(file, fleck_gltf_item(file, "accessors", index),
                                            part->place, 3, &rgb);
    for (size_t i = 0; read && rgba.numbers && i < rgba.count * 4; i++)
        rgba.numbers[i] = i % 4 < 3 ? rgb.numbers[i / 4 * 3 + i % 4] : 1;
    if (read)
        fleck_node_set_number(index, "", fleck_gltf_add_accessor(file, &rgba));

    free(rgb.numbers);
    free(rgba.numbers);
    return read;
}

static bool check_indices(const gltf_file *file, const primitive *part)
{
    const fleck_node *index = fleck_node_find(part->node, "indices");
    char place[128];
    snprintf(place, sizeof place, "%s.indices", part->place);
    if (!index)
        return true;

    gltf_values indices;
    bool sound = fleck_gltf_read_accessor(file, fleck_gltf_item(file, "accessors", index), place, 1,
                                          &indices);
    for (size_t i = 0; sound && i < indices.count; i++)
        if (indices.numbers[i] >= (double)part->vertex_count)
            sound = fleck_gltf_refuse(file, place, "an index is past the last vertex");
    free(indices.numbers);
    return sound;
}

static bool rewrite_primitive(gltf_file *file, primitive *part)
{
    if (fleck_node_find(part->node, "extensions.KHR_draco_mesh_compression"))
        return true;
    if (!rewrite_attribute(file, part, "POSITION", 3) ||
        !rewrite_attribute(file, part, "NORMAL", 3) ||
        !rewrite_attribute(file, part, "TEXCOORD_0", 2) || !rewrite_colors(file, part) ||
        !check_indices(file, part))
        return false;

    fleck_node_remove(fleck_node_find(part->node, "targets"));
    if (file->binary.size > 2 * FLECK_MAX_ASSET_BYTES)
        return fleck_gltf_refuse(file, part->place, "the meshes have too many vertices");
    return true;
}

static bool rewrite_meshes(gltf_file *file)
{
    const fleck_node *meshes = fleck_node_find(file->root, "meshes");
    for (int i = 0; i < fleck_node_count(meshes); i++) {
        const fleck_node *mesh = fleck_node_child(meshes, i);
        const fleck_node *primitives = fleck_node_find(mesh, "primitives");
        for (int k = 0; k < fleck_node_count(primitives); k++) {
            primitive part = {.node = fleck_node_child(primitives, k),
                              .weights = fleck_node_find(mesh, "weights")};
            snprintf(part.place, sizeof part.place, "meshes[%d].primitives[%d]", i, k);
            if (!rewrite_primitive(file, &part))
                return false;
        }
    }
    return true;
}

// A node that has morph weights of its own gets a mesh of its own.
static bool prepare_nodes(gltf_file *file)
{
    const fleck_node *nodes = fleck_node_find(file->root, "nodes");
    for (int i = 0; i < fleck_node_count(nodes); i++) {
        fleck_node *node = fleck_node_child(nodes, i);
        if (fleck_node_find(node, "extensions.EXT_mesh_gpu_instancing"))
            return fleck_gltf_refuse(
                file, "nodes", "EXT_mesh_gpu_instancing is not read; export the mesh without it");

        const fleck_node *mesh = fleck_gltf_item(file, "meshes", fleck_node_find(node, "mesh"));
        const fleck_node *weights = fleck_node_find(node, "weights");
        if (!mesh || !weights)
            continue;
        fleck_node_set_number(node, "mesh",
                              fleck_node_count(fleck_node_find(file->root, "meshes")));
        fleck_node_set_copy(fleck_node_set_copy(file->root, "meshes[+]", mesh), "weights", weights);
    }
    return true;
}

// A file may be a library with no scene. Then its top nodes make one, or else its meshes.
static void ensure_scene(gltf_file *file)
{
    if (fleck_node_count(fleck_node_find(file->root, "scenes")))
        return;

    if (!fleck_node_count(fleck_node_find(file->root, "nodes"))) {
        for (int i = 0; i < fleck_node_count(fleck_node_find(file->root, "meshes")); i++)
            fleck_node_set_number(file->root, "nodes[+].mesh", i);
    }

    const fleck_node *nodes = fleck_node_find(file->root, "nodes");
    for (int i = 0; i < fleck_node_count(nodes); i++) {
        const fleck_node *children = fleck_node_find(fleck_node_child(nodes, i), "children");
        for (int k = 0; k < fleck_node_count(children); k++)
            fleck_node_set_bool(fleck_gltf_item(file, "nodes", fleck_node_child(children, k)),
                                "is_child", true);
    }

    fleck_node *top = fleck_node_set_empty(file->root, "scenes[+].nodes", FLECK_NODE_LIST);
    for (int i = 0; i < fleck_node_count(nodes); i++)
        if (!fleck_node_find(fleck_node_child(nodes, i), "is_child"))
            fleck_node_set_number(top, "[+]", i);
    fleck_node_set_number(file->root, "scene", 0);
}

// So that assimp opens no image and cannot fail on one. Materials stay as empty objects, because it
// orders the triangles by them.
static void remove_unused_parts(gltf_file *file)
{
    static const char *const unused[] = {"images", "textures", "samplers", "animations"};
    for (int i = 0; i < FLECK_COUNT_OF(unused); i++)
        fleck_node_remove(fleck_node_find(file->root, unused[i]));

    const fleck_node *materials = fleck_node_find(file->root, "materials");
    for (int i = 0; i < fleck_node_count(materials); i++)
        fleck_node_set_empty(fleck_node_child(materials, i), "", FLECK_NODE_OBJECT);
}

static bool rewrite(gltf_file *file, fleck_text *glb)
{
    if (!fleck_node_count(fleck_node_find(file->root, "meshes")))
        return fleck_gltf_refuse(file, NULL, "the glTF file has no meshes");
    if (!prepare_nodes(file) || !rewrite_meshes(file))
        return false;

    ensure_scene(file);
    remove_unused_parts(file);
    fleck_gltf_write_glb(file, glb);
    return true;
}

bool fleck_normalize_gltf(const fleck_mesh_source *source, const char *name, fleck_text *glb,
                          fleck_error *error)
{
    fleck_description *json = fleck_description_create(name, NULL, error);
    if (!json)
        return false;

    gltf_file file = {.name = name, .error = error, .root = fleck_description_root(json)};
    bool done = fleck_gltf_read(&file, source);
    if (done && !fleck_gltf_is_version_1(&file))
        done = rewrite(&file, glb) && fleck_description_intact(json, error);

    fleck_text_free(&file.binary);
    fleck_description_destroy(json);
    return done;
}
