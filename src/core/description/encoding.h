// The little-endian bytes that packs and banks are made of.
//
//     header = magic, u32 version, u32 zero, u64 size of the whole, u64 hash of the rest
//     node   = u8 kind, then a u8 (bool), an f64, a text, or a u32 count of [text key] node
//     text   = u32 length, the bytes, a zero
#ifndef FLECK_ENCODING_H
#define FLECK_ENCODING_H

#include "node.h"

enum { FLECK_HEADER_BYTES = 32 };

typedef struct fleck_container {
    const char *noun;
    char letter; // in the magic
    uint32_t version;
} fleck_container;

extern const fleck_container fleck_pack_container, fleck_bank_container;

// By the start alone, so that one with changed line ends is called damaged, not foreign.
bool fleck_is_container(const fleck_container *container, const void *bytes, size_t size);

typedef struct fleck_encoder {
    unsigned char *bytes; // NULL while measuring
    size_t size;
} fleck_encoder;

void fleck_put_bytes(fleck_encoder *encoder, const void *bytes, size_t size);
void fleck_put_count(fleck_encoder *encoder, size_t count);
void fleck_put_text(fleck_encoder *encoder, const char *text);
void fleck_put_node(fleck_encoder *encoder, const fleck_node *node);
// Fills in the header, once all that follows it is written.
void fleck_put_header(const fleck_encoder *encoder, const fleck_container *container);

typedef struct fleck_decoder {
    const unsigned char *at;
    size_t left;
    int nodes;
    bool failed; // once set, every read gives zeros and NULL
} fleck_decoder;

const void *fleck_take_bytes(fleck_decoder *decoder, uint64_t size);
uint32_t fleck_take_count(fleck_decoder *decoder);
const char *fleck_take_text(fleck_decoder *decoder);
void fleck_take_node(fleck_decoder *decoder, fleck_node *node);
// Checks the header against all that is left.
bool fleck_take_header(fleck_decoder *decoder, const fleck_container *container, const char *name,
                       fleck_error *error);
// False unless the decoder has read a sound description, and nothing is left.
bool fleck_take_end(const fleck_decoder *decoder, const fleck_container *container,
                    const fleck_description *description, fleck_error *error);

#endif
