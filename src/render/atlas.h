// Packs every image of one colour space into the layers of one texture array, so that any
// billboards can share a draw call. Images need no margin: the shader reads only texels that lie
// wholly inside a frame, at every mipmap level.
#ifndef FLECK_RENDER_ATLAS_H
#define FLECK_RENDER_ATLAS_H

#include "core/base/support.h"
#include "texels.h"

#include "fleck/draw.h"

// An image or a mesh that has not been drawn in so many draws may be evicted.
enum { STALE_AFTER_DRAWS = 4096 };

typedef struct atlas_entry {
    uint64_t id, last_draw;
    image_use use;
    int width, height; // less than the image's, if that is past the device's limit
    int x, y, layer;
    bool uploaded; // cleared when the entry moves
} atlas_entry;

typedef struct atlas_size {
    int width, height, layers;
} atlas_size;

// Where shelf packing puts the next image.
typedef struct atlas_cursor {
    int x, y, layer, shelf_height;
} atlas_cursor;

enum { ATLAS_HINTS = 256 };

typedef struct texture_atlas {
    atlas_size size;
    atlas_cursor cursor;
    bool allocated; // cleared when the atlas is repacked
    bool overfull;  // some entries have no position yet
    fleck_buffer entries;
    int entry_count;
    uint16_t hints[ATLAS_HINTS]; // by hash: where an entry was last found
} texture_atlas;

typedef struct atlas_limits {
    int max_side, max_layers;
} atlas_limits;

// NULL if it has no such entry.
atlas_entry *fleck_atlas_find(texture_atlas *atlas, const fleck_image *image, image_use use);

// Finds the image's entry or adds one. `draw` counts the planner's draws. NULL if memory runs out.
atlas_entry *fleck_atlas_add(texture_atlas *atlas, const fleck_image *image, image_use use,
                             uint64_t draw, atlas_limits limits, const fleck_allocator *allocator);

// Call it after adding. If an entry did not fit, it packs the atlas again, and none is uploaded.
bool fleck_atlas_settle(texture_atlas *atlas, uint64_t draw, atlas_limits limits,
                        fleck_error *error);

// Empties it, but keeps the memory of `entries`.
void fleck_atlas_clear(texture_atlas *atlas);

// The last mipmap level that halves the one before it exactly. Later ones would mix images.
int fleck_atlas_max_level(const texture_atlas *atlas);

// Without the mipmaps.
size_t fleck_atlas_bytes(const texture_atlas *atlas);

#endif
