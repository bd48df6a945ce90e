#include "encoding.h"

#include <string.h>

enum { MAX_DECODED_NODES = 1 << 21, MAGIC_BYTES = 8, MAGIC_LETTER = 4 };

const fleck_container fleck_pack_container = {"pack", 'P', 2};
const fleck_container fleck_bank_container = {"bank", 'B', 1};

// As in PNG, the high bit and the line ends show a transfer that treated the bytes as text.
static void container_magic(const fleck_container *container, unsigned char magic[MAGIC_BYTES])
{
    memcpy(magic, (const unsigned char[]){0x89, 'F', 'L', 'K', 0, '\r', '\n', 0x1A}, MAGIC_BYTES);
    magic[MAGIC_LETTER] = (unsigned char)container->letter;
}

static uint64_t container_checksum(const unsigned char *bytes, size_t size)
{
    FLECK_ASSERT(size >= FLECK_HEADER_BYTES);
    return fleck_hash_bytes(0, bytes + FLECK_HEADER_BYTES, size - FLECK_HEADER_BYTES);
}

bool fleck_is_container(const fleck_container *container, const void *bytes, size_t size)
{
    unsigned char magic[MAGIC_BYTES];
    container_magic(container, magic);
    return bytes && size > MAGIC_LETTER && !memcmp(bytes, magic, MAGIC_LETTER + 1);
}

void fleck_put_bytes(fleck_encoder *encoder, const void *bytes, size_t size)
{
    if (encoder->bytes)
        memcpy(encoder->bytes + encoder->size, bytes, size);
    encoder->size += size;
}

void fleck_put_count(fleck_encoder *encoder, size_t count)
{
    fleck_put_bytes(encoder, &(uint32_t){(uint32_t)count}, 4);
}

void fleck_put_text(fleck_encoder *encoder, const char *text)
{
    fleck_put_count(encoder, strlen(text));
    fleck_put_bytes(encoder, text, strlen(text) + 1);
}

void fleck_put_node(fleck_encoder *encoder, const fleck_node *node)
{
    fleck_put_bytes(encoder, &(uint8_t){(uint8_t)node->kind}, 1);
    if (node->kind == FLECK_NODE_BOOL) {
        fleck_put_bytes(encoder, &(uint8_t){node->as.number != 0}, 1);
    } else if (node->kind == FLECK_NODE_NUMBER) {
        fleck_put_bytes(encoder, &node->as.number, 8);
    } else if (node->kind == FLECK_NODE_TEXT) {
        fleck_put_text(encoder, fleck_node_text(node, ""));
    } else if (node->kind != FLECK_NODE_NULL) {
        fleck_put_count(encoder, node->as.list.count);
        for (int i = 0; i < node->as.list.count; i++) {
            const fleck_node *child = node->as.list.children[i];
            if (child->key)
                fleck_put_text(encoder, child->key);
            fleck_put_node(encoder, child);
        }
    }
}

void fleck_put_header(const fleck_encoder *encoder, const fleck_container *container)
{
    const uint64_t words[3] = {container->version, encoder->size,
                               container_checksum(encoder->bytes, encoder->size)};
    container_magic(container, encoder->bytes);
    memcpy(encoder->bytes + MAGIC_BYTES, words, sizeof words);
}

const void *fleck_take_bytes(fleck_decoder *decoder, uint64_t size)
{
    decoder->failed |= size > decoder->left;
    if (decoder->failed)
        return NULL;
    const void *bytes = decoder->at;
    decoder->at += size;
    decoder->left -= (size_t)size;
    return bytes;
}

static uint64_t take_integer(fleck_decoder *decoder, size_t size)
{
    uint64_t value = 0;
    const void *bytes = fleck_take_bytes(decoder, size);
    if (bytes)
        memcpy(&value, bytes, size);
    return value;
}

uint32_t fleck_take_count(fleck_decoder *decoder)
{
    return (uint32_t)take_integer(decoder, 4);
}

const char *fleck_take_text(fleck_decoder *decoder)
{
    uint64_t length = fleck_take_count(decoder);
    const char *text = fleck_take_bytes(decoder, length + 1);
    decoder->failed |= !text || memchr(text, 0, (size_t)length + 1) != text + length;
    return decoder->failed ? NULL : text;
}

void fleck_take_node(fleck_decoder *decoder, fleck_node *node)
{
    uint64_t kind = take_integer(decoder, 1);
    decoder->failed |= !node || kind > FLECK_NODE_OBJECT || ++decoder->nodes > MAX_DECODED_NODES;
    if (!node || decoder->failed)
        return;
    fleck_node_reset(node, (fleck_node_kind)kind);
    if (kind == FLECK_NODE_BOOL) {
        node->as.number = take_integer(decoder, 1) != 0;
    } else if (kind == FLECK_NODE_NUMBER) {
        memcpy(&node->as.number, &(uint64_t){take_integer(decoder, 8)}, 8);
    } else if (kind == FLECK_NODE_TEXT) {
        fleck_node_set_text(node, "", fleck_take_text(decoder));
    } else if (kind != FLECK_NODE_NULL) {
        for (uint64_t left = fleck_take_count(decoder); left && !decoder->failed; left--) {
            const char *key = kind == FLECK_NODE_OBJECT ? fleck_take_text(decoder) : NULL;
            fleck_take_node(decoder, fleck_node_add(node, key));
        }
    }
}

bool fleck_take_header(fleck_decoder *decoder, const fleck_container *container, const char *name,
                       fleck_error *error)
{
    const unsigned char *bytes = decoder->at;
    const size_t size = decoder->left;
    const char *noun = container->noun;
    if (!fleck_is_container(container, bytes, size))
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL,
                          "not a %s; make one with `fleck pack`", noun);

    unsigned char magic[MAGIC_BYTES];
    container_magic(container, magic);
    fleck_take_bytes(decoder, sizeof magic);
    const uint32_t version = fleck_take_count(decoder);
    const uint32_t zero = fleck_take_count(decoder);
    const uint64_t whole = take_integer(decoder, 8);
    const uint64_t checksum = take_integer(decoder, 8);

    const bool begins_well = !decoder->failed && !memcmp(bytes, magic, sizeof magic);
    if (begins_well && version > container->version)
        return fleck_fail(error, FLECK_ERROR_VERSION, name, NULL,
                          "the %s has version %u and needs a newer Fleck", noun, (unsigned)version);
    if (decoder->failed || (begins_well && whole > size))
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "the %s is cut short", noun);
    if (!begins_well || !version || zero || whole != size ||
        checksum != container_checksum(bytes, size))
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL,
                          "the %s is damaged: its checksum does not match", noun);
    return true;
}

bool fleck_take_end(const fleck_decoder *decoder, const fleck_container *container,
                    const fleck_description *description, fleck_error *error)
{
    if (!fleck_description_intact(description, error))
        return false;
    if (decoder->failed || decoder->left || description->root.kind != FLECK_NODE_OBJECT)
        return fleck_fail(error, FLECK_ERROR_INVALID, description->name, NULL,
                          "the %s is malformed", container->noun);
    return true;
}
