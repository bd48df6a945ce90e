// Packs: a description and its assets as one block of bytes. The header, nodes and texts are those
// of encoding.h.
//
//     pack   = header, node, images, meshes, materials (each a u32 count of text, asset)
//     image  = u32 width, u32 height, RGBA bytes
//     mesh   = u32 vertex count, u32 index count, 8 f32 a vertex, u32 an index
//
// From version 2, a vertex count with its top bit set says that RGBA bytes for each vertex follow.
#include "encoding.h"

#include <string.h>

// Compiling makes the built-in ones again.
static bool pack_holds(const fleck_asset *asset)
{
    return !fleck_is_builtin(asset->name);
}

static void pack_put_body(fleck_encoder *encoder, const fleck_description *description)
{
    fleck_put_node(encoder, &description->root);
    for (int kind = 0; kind < FLECK_ASSET_KINDS; kind++) {
        fleck_asset *const *assets = description->assets[kind].data;
        size_t count = 0;
        for (int i = 0; i < description->asset_counts[kind]; i++)
            count += pack_holds(assets[i]);
        fleck_put_count(encoder, count);
        for (int i = 0; i < description->asset_counts[kind]; i++) {
            const fleck_asset *asset = assets[i];
            if (!pack_holds(asset))
                continue;
            fleck_put_text(encoder, asset->name);
            if (kind == FLECK_ASSET_MATERIAL) {
                fleck_put_node(encoder, &asset->material);
                continue;
            }
            uint32_t counts[2];
            fleck_content_counts(&asset->content, counts);
            fleck_put_bytes(encoder, counts, sizeof counts);
            fleck_put_bytes(encoder, asset->content.data, asset->content.bytes);
        }
    }
}

// The oldest that can hold it, so that an older release opens what it can.
static uint32_t pack_version(const fleck_description *description)
{
    for (int i = 0; i < description->asset_counts[FLECK_ASSET_MESH]; i++)
        if (description_assets(description, FLECK_ASSET_MESH)[i]->content.mesh.colors)
            return 2;
    return 1;
}

size_t fleck_description_pack(const fleck_description *description, void *bytes, size_t capacity)
{
    if (!fleck_description_intact(description, NULL))
        return 0;
    fleck_encoder encoder = {NULL, FLECK_HEADER_BYTES};
    pack_put_body(&encoder, description);
    size_t size = encoder.size;
    if (!bytes || size > capacity)
        return size;
    encoder = (fleck_encoder){bytes, FLECK_HEADER_BYTES};
    pack_put_body(&encoder, description);
    fleck_container container = fleck_pack_container;
    container.version = pack_version(description);
    fleck_put_header(&encoder, &container);
    return size;
}

bool fleck_is_pack(const void *bytes, size_t size)
{
    return fleck_is_container(&fleck_pack_container, bytes, size);
}

// False if the asset is refused; a pack that ends too soon fails the decoder instead.
static bool pack_take_asset(fleck_decoder *decoder, fleck_description *description,
                            fleck_asset_kind kind, fleck_error *error)
{
    const char *name = fleck_take_text(decoder);
    if (kind == FLECK_ASSET_MATERIAL) {
        fleck_take_node(decoder, name ? fleck_description_add_material(description, name) : NULL);
        return true;
    }
    uint64_t first = fleck_take_count(decoder);
    uint64_t second = fleck_take_count(decoder);
    if (kind == FLECK_ASSET_IMAGE) {
        decoder->failed |= FLECK_MAX(first, second) > FLECK_MAX_IMAGE_SIDE;
        fleck_image image = {0, (int)first, (int)second,
                             fleck_take_bytes(decoder, first * second * 4)};
        return decoder->failed || fleck_description_add_image(description, name, &image, error);
    }
    const uint32_t counts[2] = {(uint32_t)first, (uint32_t)second};
    const void *bytes = fleck_take_bytes(decoder, fleck_content_bytes(kind, counts));
    if (!bytes)
        return true;
    // The pack may lie at any address, and floats must be aligned.
    size_t size = (size_t)fleck_content_bytes(kind, counts);
    void *aligned = fleck_allocate(&description->allocator, size);
    if (!aligned)
        return fleck_fail_memory(error, name);
    const fleck_content view = fleck_content_view(kind, counts, memcpy(aligned, bytes, size));
    bool added = fleck_description_add_colored_mesh(description, name, &view.mesh, error);
    fleck_release(&description->allocator, aligned, size);
    return added;
}

static bool pack_take_body(fleck_decoder *decoder, fleck_description *description,
                           fleck_error *error)
{
    fleck_take_node(decoder, &description->root);
    for (int kind = 0; kind < FLECK_ASSET_KINDS; kind++) {
        uint64_t count = fleck_take_count(decoder);
        decoder->failed |= count > FLECK_MAX_ASSETS;
        fleck_error cause;
        for (; count && !decoder->failed; count--)
            if (!pack_take_asset(decoder, description, kind, &cause))
                return fleck_fail(error, cause.status, description->name, NULL, "%s",
                                  cause.message);
    }
    return fleck_take_end(decoder, &fleck_pack_container, description, error);
}

fleck_description *fleck_description_unpack(const void *bytes, size_t size, const char *name,
                                            const fleck_allocator *allocator, fleck_error *error)
{
    fleck_decoder decoder = {bytes, size, 0, false};
    if (!fleck_take_header(&decoder, &fleck_pack_container, name, error))
        return NULL;
    fleck_description *description = fleck_description_create(name, allocator, error);
    if (description && pack_take_body(&decoder, description, error))
        return description;
    fleck_description_destroy(description);
    return NULL;
}
