// Packs: a description and its assets as one block of little-endian bytes.
//
//     pack   = magic, u32 version, u32 zero, u64 size of the pack, u64 hash of the rest,
//              node, images, meshes, materials (each a u32 count, then that many of text, asset)
//     node   = u8 kind, then a u8 (bool), an f64, a text, or a u32 count of [text key] node
//     text   = u32 length, the bytes, a zero
//     image  = u32 width, u32 height, RGBA bytes
//     mesh   = u32 vertex count, u32 index count, 8 f32 a vertex, u32 an index
#include "node.h"

#include <string.h>

// As in PNG, the high bit and the line ends show a transfer that treated the bytes as text.
static const unsigned char pack_magic[8] = {0x89, 'F', 'L', 'K', 'P', '\r', '\n', 0x1A};

enum { PACK_VERSION = 1, PACK_HEADER_BYTES = 32, PACK_MAX_NODES = 1 << 21 };

typedef struct pack_writer {
    unsigned char *bytes; // NULL while measuring
    size_t size;
} pack_writer;

static void pack_put(pack_writer *writer, const void *bytes, size_t size)
{
    if (writer->bytes)
        memcpy(writer->bytes + writer->size, bytes, size);
    writer->size += size;
}

static void pack_put_count(pack_writer *writer, size_t count)
{
    pack_put(writer, &(uint32_t){(uint32_t)count}, 4);
}

static void pack_put_text(pack_writer *writer, const char *text)
{
    pack_put_count(writer, strlen(text));
    pack_put(writer, text, strlen(text) + 1);
}

static void pack_put_node(pack_writer *writer, const fleck_node *node)
{
    pack_put(writer, &(uint8_t){(uint8_t)node->kind}, 1);
    if (node->kind == FLECK_NODE_BOOL) {
        pack_put(writer, &(uint8_t){node->as.number != 0}, 1);
    } else if (node->kind == FLECK_NODE_NUMBER) {
        pack_put(writer, &node->as.number, 8);
    } else if (node->kind == FLECK_NODE_TEXT) {
        pack_put_text(writer, fleck_node_text(node, ""));
    } else if (node->kind != FLECK_NODE_NULL) {
        pack_put_count(writer, node->as.list.count);
        for (int i = 0; i < node->as.list.count; i++) {
            const fleck_node *child = node->as.list.children[i];
            if (child->key)
                pack_put_text(writer, child->key);
            pack_put_node(writer, child);
        }
    }
}

// Compiling makes the built-in ones again.
static bool pack_holds(const fleck_asset *asset)
{
    char prefix[sizeof "builtin:"] = {0};
    memcpy(prefix, asset->name, FLECK_MIN(strlen(asset->name), sizeof prefix - 1));
    return !fleck_same_word(prefix, "builtin:");
}

static void pack_put_body(pack_writer *writer, const fleck_description *description)
{
    pack_put_node(writer, &description->root);
    for (int kind = 0; kind < FLECK_ASSET_KINDS; kind++) {
        fleck_asset *const *assets = description->assets[kind].data;
        size_t count = 0;
        for (int i = 0; i < description->asset_counts[kind]; i++)
            count += pack_holds(assets[i]);
        pack_put_count(writer, count);
        for (int i = 0; i < description->asset_counts[kind]; i++) {
            const fleck_asset *asset = assets[i];
            if (!pack_holds(asset))
                continue;
            pack_put_text(writer, asset->name);
            if (kind == FLECK_ASSET_MATERIAL) {
                pack_put_node(writer, &asset->material);
                continue;
            }
            bool image = kind == FLECK_ASSET_IMAGE;
            pack_put_count(writer, image ? (size_t)asset->image.width : asset->mesh.vertex_count);
            pack_put_count(writer, image ? (size_t)asset->image.height : asset->mesh.index_count);
            pack_put(writer, asset->data, asset->bytes);
        }
    }
}

static uint64_t pack_checksum(const unsigned char *bytes, size_t size)
{
    return fleck_hash_bytes(0, bytes + PACK_HEADER_BYTES, size - PACK_HEADER_BYTES);
}

size_t fleck_description_pack(const fleck_description *description, void *bytes, size_t capacity)
{
    if (!fleck_description_intact(description, NULL))
        return 0;
    pack_writer writer = {NULL, PACK_HEADER_BYTES};
    pack_put_body(&writer, description);
    size_t size = writer.size;
    if (!bytes || size > capacity)
        return size;
    writer = (pack_writer){bytes, PACK_HEADER_BYTES};
    pack_put_body(&writer, description);
    uint64_t header[3] = {PACK_VERSION, size, pack_checksum(bytes, size)};
    writer.size = 0;
    pack_put(&writer, pack_magic, sizeof pack_magic);
    pack_put(&writer, header, sizeof header);
    return size;
}

bool fleck_is_pack(const void *bytes, size_t size)
{
    // By the start alone, so that a pack with changed line ends is called damaged, not foreign.
    return bytes && size >= 5 && !memcmp(bytes, pack_magic, 5);
}

typedef struct pack_reader {
    const unsigned char *at;
    size_t left;
    int nodes;
    bool failed; // once set, every read gives zeros and NULL
} pack_reader;

static const void *pack_take(pack_reader *reader, uint64_t size)
{
    reader->failed |= size > reader->left;
    if (reader->failed)
        return NULL;
    const void *bytes = reader->at;
    reader->at += size;
    reader->left -= (size_t)size;
    return bytes;
}

static uint64_t pack_take_integer(pack_reader *reader, size_t size)
{
    uint64_t value = 0;
    const void *bytes = pack_take(reader, size);
    if (bytes)
        memcpy(&value, bytes, size);
    return value;
}

static const char *pack_take_text(pack_reader *reader)
{
    uint64_t length = pack_take_integer(reader, 4);
    const char *text = pack_take(reader, length + 1);
    reader->failed |= !text || memchr(text, 0, (size_t)length + 1) != text + length;
    return reader->failed ? NULL : text;
}

static void pack_take_node(pack_reader *reader, fleck_node *node)
{
    uint64_t kind = pack_take_integer(reader, 1);
    reader->failed |= !node || kind > FLECK_NODE_OBJECT || ++reader->nodes > PACK_MAX_NODES;
    if (!node || reader->failed)
        return;
    fleck_node_reset(node, (fleck_node_kind)kind);
    if (kind == FLECK_NODE_BOOL) {
        node->as.number = pack_take_integer(reader, 1) != 0;
    } else if (kind == FLECK_NODE_NUMBER) {
        memcpy(&node->as.number, &(uint64_t){pack_take_integer(reader, 8)}, 8);
    } else if (kind == FLECK_NODE_TEXT) {
        fleck_node_set_text(node, "", pack_take_text(reader));
    } else if (kind != FLECK_NODE_NULL) {
        for (uint64_t left = pack_take_integer(reader, 4); left && !reader->failed; left--) {
            const char *key = kind == FLECK_NODE_OBJECT ? pack_take_text(reader) : NULL;
            pack_take_node(reader, fleck_node_add(node, key));
        }
    }
}

// False if the asset is refused; a pack that ends too soon fails the reader instead.
static bool pack_take_asset(pack_reader *reader, fleck_description *description,
                            fleck_asset_kind kind, fleck_error *error)
{
    const char *name = pack_take_text(reader);
    if (kind == FLECK_ASSET_MATERIAL) {
        pack_take_node(reader, name ? fleck_description_add_material(description, name) : NULL);
        return true;
    }
    uint64_t first = pack_take_integer(reader, 4);
    uint64_t second = pack_take_integer(reader, 4);
    if (kind == FLECK_ASSET_IMAGE) {
        reader->failed |= FLECK_MAX(first, second) > FLECK_MAX_IMAGE_SIDE;
        fleck_image image = {0, (int)first, (int)second, pack_take(reader, first * second * 4)};
        return reader->failed || fleck_description_add_image(description, name, &image, error);
    }
    uint64_t vertex_bytes = first * sizeof(fleck_mesh_vertex);
    const void *bytes = pack_take(reader, vertex_bytes + second * 4);
    if (!bytes)
        return true;
    // The pack may lie at any address, and floats must be aligned.
    size_t size = (size_t)(vertex_bytes + second * 4);
    void *aligned = fleck_allocate(&description->allocator, size);
    if (!aligned)
        return fleck_fail_memory(error, name);
    fleck_mesh mesh = {0, (uint32_t)first, (uint32_t)second, memcpy(aligned, bytes, size),
                       (void *)((char *)aligned + vertex_bytes)};
    bool added = fleck_description_add_mesh(description, name, &mesh, error);
    fleck_release(&description->allocator, aligned, size);
    return added;
}

static bool pack_take_header(pack_reader *reader, const char *name, fleck_error *error)
{
    const unsigned char *bytes = reader->at;
    size_t size = reader->left;
    if (!fleck_is_pack(bytes, size))
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL,
                          "not a pack; make one with `fleck pack`");
    pack_take(reader, sizeof pack_magic);
    uint64_t version = pack_take_integer(reader, 4);
    uint64_t zero = pack_take_integer(reader, 4);
    uint64_t whole = pack_take_integer(reader, 8);
    uint64_t checksum = pack_take_integer(reader, 8);
    bool begins_well = !reader->failed && !memcmp(bytes, pack_magic, sizeof pack_magic);
    if (begins_well && version > PACK_VERSION)
        return fleck_fail(error, FLECK_ERROR_VERSION, name, NULL,
                          "the pack has version %u and needs a newer Fleck", (unsigned)version);
    if (reader->failed || (begins_well && whole > size))
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "the pack is cut short");
    if (!begins_well || !version || zero || whole != size || checksum != pack_checksum(bytes, size))
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL,
                          "the pack is damaged: its checksum does not match");
    return true;
}

static bool pack_take_body(pack_reader *reader, fleck_description *description, fleck_error *error)
{
    pack_take_node(reader, &description->root);
    for (int kind = 0; kind < FLECK_ASSET_KINDS; kind++) {
        uint64_t count = pack_take_integer(reader, 4);
        reader->failed |= count > FLECK_MAX_ASSETS;
        fleck_error cause;
        for (; count && !reader->failed; count--)
            if (!pack_take_asset(reader, description, kind, &cause))
                return fleck_fail(error, cause.status, description->name, NULL, "%s",
                                  cause.message);
    }
    if (!fleck_description_intact(description, error))
        return false;
    if (reader->failed || reader->left || description->root.kind != FLECK_NODE_OBJECT)
        return fleck_fail(error, FLECK_ERROR_INVALID, description->name, NULL,
                          "the pack is malformed");
    return true;
}

fleck_description *fleck_description_unpack(const void *bytes, size_t size, const char *name,
                                            const fleck_allocator *allocator, fleck_error *error)
{
    pack_reader reader = {bytes, size, 0, false};
    if (!pack_take_header(&reader, name, error))
        return NULL;
    fleck_description *description = fleck_description_create(name, allocator, error);
    if (description && pack_take_body(&reader, description, error))
        return description;
    fleck_description_destroy(description);
    return NULL;
}
