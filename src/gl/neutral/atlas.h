// Packs every image of one colour space into the layers of one texture array, so that any
// billboards can share a draw call. Images need no margin: the shader reads only texels that lie
// wholly inside a frame, at every mipmap level.
#ifndef FLECK_GL_ATLAS_H
#define FLECK_GL_ATLAS_H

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
    bool uploaded; // set by the back end, and cleared when the entry moves
} atlas_entry;

typedef struct atlas_size {
    int width, height, layers;
} atlas_size;

// Where shelf packing puts the next image.
typedef struct atlas_cursor {
    int x, y, layer, shelf_height;
} atlas_cursor;

typedef struct texture_atlas {
    atlas_size size;
    atlas_cursor cursor;
    bool allocated; // set by the back end, and cleared when the atlas is repacked
    fleck_buffer entries;
    int entry_count;
} texture_atlas;

typedef struct atlas_limits {
    int max_side, max_layers;
} atlas_limits;

// Each material has up to two images.
typedef enum image_role { ROLE_COLOR, ROLE_MASK, ROLE_COUNT } image_role;

// NULL if the material has none, or the game's texture stands in for it.
const fleck_image *fleck_material_image(const fleck_material *material, image_role role);
atlas_entry *fleck_atlas_find(const texture_atlas *atlas, const fleck_material *material,
                              image_role role);

// Gives each of the list's images an entry. `draw` counts the renderer's draws.
bool fleck_atlas_add_list(texture_atlas *atlas, const fleck_draw_list *list, uint64_t draw,
                          atlas_limits limits, const fleck_allocator *allocator,
                          fleck_error *error);

// Empties it, but keeps the memory of `entries`.
void fleck_atlas_clear(texture_atlas *atlas);

// The last mipmap level that halves the one before it exactly. Later ones would mix images.
int fleck_atlas_max_level(const texture_atlas *atlas);

// Without the mipmaps.
size_t fleck_atlas_bytes(const texture_atlas *atlas);

#endif
