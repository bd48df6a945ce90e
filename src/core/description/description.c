// A description's life, and the assets that it holds.
#include "node.h"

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

static int asset_count(const fleck_description *description, int list)
{
    return description && (unsigned)list < FLECK_ASSET_LISTS ? description->asset_counts[list] : 0;
}

static void asset_destroy(fleck_description *description, fleck_asset *asset)
{
    fleck_node_reset(&asset->material, FLECK_NODE_NULL);
    fleck_description_drop_text(description, asset->name);
    fleck_owner_release(asset->content.owner);
    fleck_release(&description->allocator, asset, sizeof *asset);
}

void fleck_description_destroy(fleck_description *description)
{
    if (!description)
        return;
    fleck_allocator allocator = description->allocator;
    for (int kind = 0; kind < FLECK_ASSET_LISTS; kind++) {
        for (int i = 0; i < description->asset_counts[kind]; i++)
            asset_destroy(description, description_assets(description, kind)[i]);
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

bool fleck_same_asset_name(const char *a, const char *b)
{
    for (; *a && asset_letter(*a) == asset_letter(*b); a++)
        b++;
    return !*a && !*b;
}

static int asset_index(const fleck_description *description, int list, const char *name)
{
    uint64_t hash = name ? asset_name_hash(name) : 0;
    for (int i = 0; name && i < asset_count(description, list); i++) {
        const fleck_asset *asset = description_assets(description, list)[i];
        if (asset->name_hash == hash && fleck_same_asset_name(name, asset->name))
            return i;
    }
    return -1;
}

fleck_asset *fleck_description_asset(const fleck_description *description, int list,
                                     const char *name)
{
    int index = asset_index(description, list, name);
    return index < 0 ? NULL : description_assets(description, list)[index];
}

static bool asset_check_name(const fleck_description *description, const char *name,
                             fleck_error *error)
{
    return (description && name && *name) || fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                                                        "an asset needs a description and a name");
}

// A new, empty asset. It is filled before asset_store frees the one that it replaces, whose name
// and content the caller may have passed in.
static fleck_asset *asset_create(fleck_description *description, int list, const char *name,
                                 fleck_error *error)
{
    if (!asset_check_name(description, name, error))
        return NULL;
    int count = description->asset_counts[list];
    if (count >= FLECK_MAX_ASSETS && !fleck_description_asset(description, list, name)) {
        fleck_fail(error, FLECK_ERROR_INVALID, name, NULL,
                   "an effect may hold at most %d assets of a kind", FLECK_MAX_ASSETS);
        return NULL;
    }

    const fleck_allocator *allocator = &description->allocator;
    fleck_asset *asset = fleck_allocate(allocator, sizeof *asset);
    if (asset) {
        *asset = (fleck_asset){.name = fleck_allocate(allocator, strlen(name) + 1),
                               .name_hash = asset_name_hash(name),
                               .material = {description, .kind = FLECK_NODE_OBJECT}};
        if (asset->name)
            memcpy(asset->name, name, strlen(name) + 1);
        if (asset->name && fleck_buffer_reserve(&description->assets[list], allocator,
                                                (size_t)(count + 1) * sizeof(fleck_asset *), true))
            return asset;
        asset_destroy(description, asset);
    }
    fleck_fail_memory(error, name);
    return NULL;
}

static void asset_remove(fleck_description *description, int list, const char *name)
{
    int index = asset_index(description, list, name);
    if (index < 0)
        return;

    fleck_asset **assets = description_assets(description, list);
    asset_destroy(description, assets[index]);
    int count = --description->asset_counts[list];
    memmove(assets + index, assets + index + 1, (size_t)(count - index) * sizeof(fleck_asset *));
}

static void asset_store(fleck_description *description, int list, fleck_asset *asset)
{
    int index = asset_index(description, list, asset->name);
    if (index < 0)
        index = description->asset_counts[list]++;
    else
        asset_destroy(description, description_assets(description, list)[index]);
    description_assets(description, list)[index] = asset;

    if (list == FLECK_ASSET_IMAGE)
        asset_remove(description, FLECK_LEFT_OUT, asset->name);
}

bool fleck_description_add_content(fleck_description *description, int list, const char *name,
                                   const fleck_content *content, fleck_error *error)
{
    fleck_asset *asset = asset_create(description, list, name, error);
    if (!asset)
        return false;

    asset->content = *content;
    fleck_owner_retain(content->owner);
    asset_store(description, list, asset);
    return true;
}

typedef struct asset_part {
    const void *data;
    size_t bytes;
} asset_part;

// The data is given as three parts, of which any may be empty.
static bool asset_add_copy(fleck_description *description, fleck_asset_kind kind, const char *name,
                           const uint32_t counts[2], const asset_part parts[3], fleck_error *error)
{
    if (!asset_check_name(description, name, error))
        return false;
    const size_t bytes = (size_t)fleck_content_bytes(kind, counts);
    fleck_owner *owner;
    char *data = fleck_owner_create(&description->allocator, bytes, &owner);
    if (!data)
        return fleck_fail_memory(error, name);

    size_t filled = 0;
    for (int i = 0; i < 3; i++) {
        if (parts[i].bytes)
            memcpy(data + filled, parts[i].data, parts[i].bytes);
        filled += parts[i].bytes;
    }
    FLECK_ASSERT(filled == bytes);

    fleck_content content = fleck_content_view(kind, counts, data);
    content.owner = owner;

    const bool added = fleck_description_add_content(description, (int)kind, name, &content, error);
    fleck_owner_release(owner);
    return added;
}

bool fleck_description_add_image(fleck_description *description, const char *name,
                                 const fleck_image *image, fleck_error *error)
{
    if (!image || !image->pixels)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, name, NULL, "the image has no pixels");
    if (!fleck_check_image(image, name, error))
        return false;

    const uint32_t counts[2] = {(uint32_t)image->width, (uint32_t)image->height};
    const asset_part parts[3] = {{image->pixels, (size_t)counts[0] * counts[1] * 4}};
    return asset_add_copy(description, FLECK_ASSET_IMAGE, name, counts, parts, error);
}

static bool asset_add_mesh(fleck_description *description, const char *name, const fleck_mesh *mesh,
                           bool colored, fleck_error *error)
{
    if (!fleck_check_mesh(mesh, name, error))
        return false;

    const uint8_t *colors = colored ? mesh->colors : NULL;
    const uint32_t counts[2] = {mesh->vertex_count | (colors ? FLECK_MESH_COLORED : 0),
                                mesh->index_count};
    const asset_part parts[3] = {{mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices},
                                 {mesh->indices, mesh->index_count * sizeof *mesh->indices},
                                 {colors, colors ? (size_t)mesh->vertex_count * 4 : 0}};
    return asset_add_copy(description, FLECK_ASSET_MESH, name, counts, parts, error);
}

// The caller's struct may end before `colors`.
bool fleck_description_add_mesh(fleck_description *description, const char *name,
                                const fleck_mesh *mesh, fleck_error *error)
{
    return asset_add_mesh(description, name, mesh, false, error);
}

bool fleck_description_add_colored_mesh(fleck_description *description, const char *name,
                                        const fleck_mesh *mesh, fleck_error *error)
{
    return asset_add_mesh(description, name, mesh, true, error);
}

fleck_node *fleck_description_add_material(fleck_description *description, const char *name)
{
    fleck_error error;
    fleck_asset *asset = asset_create(description, FLECK_ASSET_MATERIAL, name, &error);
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
    if ((unsigned)kind < FLECK_ASSET_KINDS)
        asset_remove(description, (int)kind, name);
}

const char *fleck_description_asset_name(const fleck_description *description,
                                         fleck_asset_kind kind, int index)
{
    bool held = (unsigned)kind < FLECK_ASSET_KINDS && index >= 0 &&
                index < asset_count(description, (int)kind);
    return held ? description_assets(description, (int)kind)[index]->name : NULL;
}

const fleck_image *fleck_description_image(const fleck_description *description, const char *name)
{
    const fleck_asset *asset = fleck_description_asset(description, FLECK_ASSET_IMAGE, name);
    return asset ? &asset->content.image : NULL;
}

const fleck_mesh *fleck_description_mesh(const fleck_description *description, const char *name)
{
    const fleck_asset *asset = fleck_description_asset(description, FLECK_ASSET_MESH, name);
    return asset ? &asset->content.mesh : NULL;
}

fleck_node *fleck_description_material(const fleck_description *description, const char *name)
{
    fleck_asset *asset = fleck_description_asset(description, FLECK_ASSET_MATERIAL, name);
    return asset ? &asset->material : NULL;
}
