// Banks. The header, nodes and texts are those of encoding.h.
//
//     bank    = header, u32 count of contents, u32 count of effects, contents, effects
//     content = u32 list, then u32 width and height, or u32 vertex count and index count, then
//               zeros up to a multiple of 16 bytes and the data as in a pack; or for a texture
//               that is left out, its name
//     effect  = text name, u32 size of the rest, node, u32 count of assets, assets
//     asset   = u32 list, text name, then a material's node or the u32 index of a content
//
// A list is a fleck_asset_kind, or FLECK_LEFT_OUT.
#ifndef FLECK_CORE_BANK_H
#define FLECK_CORE_BANK_H

#include "encoding.h"

#include "fleck/bank.h"

enum { FLECK_BANK_ALIGNMENT = 16, FLECK_BANK_MAX_ITEMS = 1 << 16 }; // effects, or contents

typedef struct fleck_bank_content {
    int list;
    const char *name; // of a texture that is left out
    fleck_content content;
} fleck_bank_content;

static inline size_t bank_padding(size_t offset)
{
    return (FLECK_BANK_ALIGNMENT - offset % FLECK_BANK_ALIGNMENT) % FLECK_BANK_ALIGNMENT;
}

#endif
