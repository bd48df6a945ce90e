// A description's life, and the assets that it holds.
#include "node.h"

#include <float.h>
#include <string.h>

void fleck_description_spoil(fleck_description *description, fleck_status status, const char *place,
                             const char *cause)
{
    if (description->fault.status == FLECK_OK)
        fleck_fail(&description->fault, status, description->name, place, "%s", cause);
}

void *fleck_description_allocate(fleck_description *description, size_t bytes)
{
    void *memory = fleck_allocate(&description->allocator, bytes);
    if (!memory)
        fleck_description_spoil(description, FLECK_ERROR_MEMORY, NULL, "out of memory");
    return memory;
}

char *fleck_description_keep_text(fleck_description *description, const char *text, size_t length)
{
    char *kept = fleck_description_allocate(description, length + 1);
    if (kept) {
        memcpy(kept, text, length);
        kept[length] = 0;
    }
    return kept;
}

void fleck_description_drop_text(fleck_description *description, char *text)
{
    if (text)
        fleck_release(&description->allocator, text, strlen(text) + 1);
}

fleck_description *fleck_description_create(const char *name, const fleck_allocator *allocator,
                                            fleck_error *error)
{
    name = name ? name : "";
    fleck_description *description = fleck_allocate(allocator, sizeof *description);
    if (description) {
        *description = (fleck_description){.root = {description, .kind = FLECK_NODE_OBJECT}};
        if (allocator)
            description->allocator = *allocator;
        description->name = fleck_description_keep_text(description, name, strlen(name));
        if (description->name)
            return description;
    }
    fleck_description_destroy(description);
    fleck_fail_memory(error, name);
    return NULL;
}

static fleck_asset **asset_list(const fleck_description *description, fleck_asset_kind kind)
{
    return description->assets[kind].data;
}

static int asset_count(const fleck_description *description, fleck_asset_kind kind)
{
    return description && (unsigned)kind < FLECK_ASSET_KINDS ? description->asset_counts[kind] : 0;
}

static void asset_destroy(fleck_description *description, fleck_asset *asset)
{
    fleck_node_reset(&asset->material, FLECK_NODE_NULL);
    fleck_description_drop_text(description, asset->name);
    fleck_release(&description->allocator, asset->data, asset->bytes);
    fleck_release(&description->allocator, asset, sizeof *asset);
}

void fleck_description_destroy(fleck_description *description)
{
    if (!description)
        return;
    fleck_allocator allocator = description->allocator;
    for (int kind = 0; kind < FLECK_ASSET_KINDS; kind++) {
        for (int i = 0; i < description->asset_counts[kind]; i++)
            asset_destroy(description, asset_list(description, kind)[i]);
        fleck_buffer_release(&description->assets[kind], &allocator);
    }
    fleck_node_reset(&description->root, FLECK_NODE_NULL);
    fleck_description_drop_text(description, description->name);
    fleck_release(&allocator, description, sizeof *description);
}

const char *fleck_description_name(const fleck_description *description)
{
    return description ? description->name : "";
}

fleck_node *fleck_description_root(const fleck_description *description)
{
    return description ? (fleck_node *)&description->root : NULL;
}

bool fleck_description_intact(const fleck_description *description, fleck_error *error)
{
    if (!description)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "there is no description");
    if (error && description->fault.status != FLECK_OK)
        *error = description->fault;
    return description->fault.status == FLECK_OK;
}

static int asset_letter(char letter)
{
    return letter == '\\' ? '/' : (unsigned char)letter;
}

static uint64_t asset_name_hash(const char *name)
{
    uint64_t hash = 0xCBF29CE484222325U; // FNV-1a
    for (; *name; name++)
        hash = (hash ^ (uint64_t)asset_letter(*name)) * 0x100000001B3U;
    return hash;
}

static int asset_index(const fleck_description *description, fleck_asset_kind kind,
                       const char *name)
{
    uint64_t hash = name ? asset_name_hash(name) : 0;
    for (int i = 0; name && i < asset_count(description, kind); i++) {
        const fleck_asset *asset = asset_list(description, kind)[i];
        if (asset->name_hash != hash)
            continue;
        size_t at = 0;
        while (name[at] && asset_letter(name[at]) == asset_letter(asset->name[at]))
            at++;
        if (!name[at] && !asset->name[at])
            return i;
    }
    return -1;
}

static fleck_asset *asset_find(const fleck_description *description, fleck_asset_kind kind,
                               const char *name)
{
    int index = asset_index(description, kind, name);
    return index < 0 ? NULL : asset_list(description, kind)[index];
}

// A new asset with room for `bytes`. It is filled before asset_store frees the one that it
// replaces, whose name and content the caller may have passed in.
static fleck_asset *asset_create(fleck_description *description, fleck_asset_kind kind,
                                 const char *name, size_t bytes, fleck_error *error)
{
    if (!description || !name || !*name) {
        fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                   "an asset needs a description and a name");
        return NULL;
    }
    int count = description->asset_counts[kind];
    if (count >= FLECK_MAX_ASSETS && !asset_find(description, kind, name)) {
        fleck_fail(error, FLECK_ERROR_INVALID, name, NULL,
                   "an effect may hold at most %d assets of a kind", FLECK_MAX_ASSETS);
        return NULL;
    }
    const fleck_allocator *allocator = &description->allocator;
    fleck_asset *asset = fleck_allocate(allocator, sizeof *asset);
    if (asset) {
        *asset = (fleck_asset){.name = fleck_allocate(allocator, strlen(name) + 1),
                               .name_hash = asset_name_hash(name),
                               .data = fleck_allocate(allocator, bytes),
                               .bytes = bytes,
                               .material = {description, .kind = FLECK_NODE_OBJECT}};
        if (asset->name)
            memcpy(asset->name, name, strlen(name) + 1);
        if (asset->name && asset->data &&
            fleck_buffer_reserve(&description->assets[kind], allocator,
                                 (size_t)(count + 1) * sizeof(fleck_asset *), true))
            return asset;
        asset_destroy(description, asset);
    }
    fleck_fail_memory(error, name);
    return NULL;
}

static void asset_store(fleck_description *description, fleck_asset_kind kind, fleck_asset *asset)
{
    int index = asset_index(description, kind, asset->name);
    if (index < 0)
        index = description->asset_counts[kind]++;
    else
        asset_destroy(description, asset_list(description, kind)[index]);
    asset_list(description, kind)[index] = asset;
}

bool fleck_description_add_image(fleck_description *description, const char *name,
                                 const fleck_image *image, fleck_error *error)
{
    if (!image || !image->pixels)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, name, NULL, "the image has no pixels");
    int sides[2] = {image->width, image->height};
    if (FLECK_MIN(sides[0], sides[1]) < 1 || FLECK_MAX(sides[0], sides[1]) > FLECK_MAX_IMAGE_SIDE)
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL,
                          "the image is %d by %d; a side must have 1 to %d pixels", sides[0],
                          sides[1], FLECK_MAX_IMAGE_SIDE);
    size_t bytes = (size_t)sides[0] * (size_t)sides[1] * 4;
    fleck_asset *asset = asset_create(description, FLECK_ASSET_IMAGE, name, bytes, error);
    if (!asset)
        return false;
    memcpy(asset->data, image->pixels, bytes);
    uint64_t id = fleck_hash_bytes(fleck_hash_bytes(0, sides, sizeof sides), asset->data, bytes);
    asset->image = (fleck_image){id, sides[0], sides[1], asset->data};
    asset_store(description, FLECK_ASSET_IMAGE, asset);
    return true;
}

static bool asset_floats_are_finite(const float *values, int count)
{
    for (int i = 0; i < count; i++)
        if (!(values[i] >= -FLT_MAX && values[i] <= FLT_MAX))
            return false;
    return true;
}

// What is wrong with a mesh, or NULL.
static const char *asset_mesh_fault(const fleck_mesh *mesh)
{
    if (!mesh || !mesh->vertices || !mesh->indices || !mesh->vertex_count || !mesh->index_count)
        return "has no triangles";
    if (mesh->index_count % 3)
        return "has a number of indices that is not a multiple of 3";
    if (mesh->vertex_count > 1U << 22 || mesh->index_count > 3U << 22)
        return "has more than 4,194,304 vertices or triangles";
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (mesh->indices[i] >= mesh->vertex_count)
            return "has an index past its last vertex";
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const fleck_mesh_vertex *vertex = &mesh->vertices[i];
        if (!asset_floats_are_finite(vertex->position, 3) ||
            !asset_floats_are_finite(vertex->normal, 3) || !asset_floats_are_finite(vertex->uv, 2))
            return "has a number that is not finite";
    }
    return NULL;
}

bool fleck_description_add_mesh(fleck_description *description, const char *name,
                                const fleck_mesh *mesh, fleck_error *error)
{
    const char *fault = asset_mesh_fault(mesh);
    if (fault)
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "the mesh %s", fault);
    size_t vertex_bytes = mesh->vertex_count * sizeof *mesh->vertices;
    size_t index_bytes = mesh->index_count * sizeof *mesh->indices;
    fleck_asset *asset =
        asset_create(description, FLECK_ASSET_MESH, name, vertex_bytes + index_bytes, error);
    if (!asset)
        return false;
    const fleck_mesh_vertex *vertices = memcpy(asset->data, mesh->vertices, vertex_bytes);
    const uint32_t *indices =
        memcpy((char *)asset->data + vertex_bytes, mesh->indices, index_bytes);
    asset->mesh = (fleck_mesh){fleck_hash_bytes(mesh->vertex_count, asset->data, asset->bytes),
                               mesh->vertex_count, mesh->index_count, vertices, indices};
    asset_store(description, FLECK_ASSET_MESH, asset);
    return true;
}

fleck_node *fleck_description_add_material(fleck_description *description, const char *name)
{
    fleck_error error;
    fleck_asset *asset = asset_create(description, FLECK_ASSET_MATERIAL, name, 0, &error);
    if (!asset) {
        if (description)
            fleck_description_spoil(description, error.status, NULL, error.message);
        return NULL;
    }
    asset_store(description, FLECK_ASSET_MATERIAL, asset);
    return &asset->material;
}

void fleck_description_remove_asset(fleck_description *description, fleck_asset_kind kind,
                                    const char *name)
{
    int index = asset_index(description, kind, name);
    if (index < 0)
        return;
    fleck_asset **list = asset_list(description, kind);
    asset_destroy(description, list[index]);
    int count = --description->asset_counts[kind];
    memmove(list + index, list + index + 1, (size_t)(count - index) * sizeof(fleck_asset *));
}

const char *fleck_description_asset_name(const fleck_description *description,
                                         fleck_asset_kind kind, int index)
{
    bool held = index >= 0 && index < asset_count(description, kind);
    return held ? asset_list(description, kind)[index]->name : NULL;
}

const fleck_image *fleck_description_image(const fleck_description *description, const char *name)
{
    const fleck_asset *asset = asset_find(description, FLECK_ASSET_IMAGE, name);
    return asset ? &asset->image : NULL;
}

const fleck_mesh *fleck_description_mesh(const fleck_description *description, const char *name)
{
    const fleck_asset *asset = asset_find(description, FLECK_ASSET_MESH, name);
    return asset ? &asset->mesh : NULL;
}

fleck_node *fleck_description_material(const fleck_description *description, const char *name)
{
    fleck_asset *asset = asset_find(description, FLECK_ASSET_MATERIAL, name);
    return asset ? &asset->material : NULL;
}
