#include "atlas.h"

#include <math.h>
#include <stdlib.h>

enum {
    MIN_AREA = 256 * 256,
    LAYER_SIDE = 2048, // a layer is larger only for an image that is
    SIDE_STEP = 256,   // such a side is a multiple of this, and any other is a power of two
    MAX_ALIGNMENT = 128,
};

atlas_entry *fleck_atlas_find(texture_atlas *atlas, const fleck_image *image, image_use use)
{
    atlas_entry *entries = atlas->entries.data;
    uint16_t *hint = &atlas->hints[(image->id + use) % ATLAS_HINTS];
    if (*hint < atlas->entry_count && entries[*hint].id == image->id && entries[*hint].use == use)
        return &entries[*hint];

    for (int i = 0; i < atlas->entry_count; i++) {
        if (entries[i].id == image->id && entries[i].use == use) {
            *hint = (uint16_t)i;
            return &entries[i];
        }
    }
    return NULL;
}

static int next_power_of_two(int value)
{
    int power = 1;
    while (power < value)
        power *= 2;
    return power;
}

static int round_up(int value, int step)
{
    return (value + step - 1) / step * step;
}

// A mipmap level is of use to an image only if the image starts on one of its texels.
static int align(int position, int size)
{
    return round_up(position, next_power_of_two(FLECK_MIN(size, MAX_ALIGNMENT)));
}

// Puts an entry on the current shelf, or starts a new shelf or layer. False if it does not fit.
static bool pack_entry(atlas_cursor *cursor, atlas_size size, atlas_entry *entry)
{
    if (entry->width > size.width || entry->height > size.height)
        return false;

    if (align(cursor->x, entry->width) + entry->width > size.width)
        *cursor = (atlas_cursor){.y = cursor->y + cursor->shelf_height, .layer = cursor->layer};
    if (align(cursor->y, entry->height) + entry->height > size.height)
        *cursor = (atlas_cursor){.layer = cursor->layer + 1};

    entry->x = align(cursor->x, entry->width);
    entry->y = align(cursor->y, entry->height);
    entry->layer = cursor->layer;
    entry->uploaded = false;

    cursor->x = entry->x + entry->width;
    cursor->shelf_height = FLECK_MAX(cursor->shelf_height, entry->y + entry->height - cursor->y);
    return cursor->layer < size.layers;
}

// Packs all entries from the start, whatever `size.layers` is. Returns where the next would go.
static atlas_cursor pack_all(texture_atlas *atlas, atlas_size size)
{
    atlas_entry *entries = atlas->entries.data;
    atlas_cursor cursor = {0};

    for (int i = 0; i < atlas->entry_count; i++) {
        FLECK_ASSERT(entries[i].width <= size.width && entries[i].height <= size.height);
        pack_entry(&cursor, size, &entries[i]);
    }
    return cursor;
}

static double area_of(atlas_size size)
{
    return (double)size.width * size.height * size.layers;
}

static int round_side(int side, atlas_limits limits)
{
    int rounded = side <= LAYER_SIDE ? next_power_of_two(side) : round_up(side, SIDE_STEP);
    return FLECK_MIN(rounded, limits.max_side);
}

// The smallest atlas of this width that holds the entries and has `min_area`.
static atlas_size size_for_width(texture_atlas *atlas, int width, int tallest, double min_area,
                                 atlas_limits limits)
{
    atlas_size size = {width, round_side(FLECK_MAX(tallest, LAYER_SIDE), limits), 1};
    atlas_cursor end = pack_all(atlas, size);
    double height = fmax(end.y + end.shelf_height, ceil(min_area / width));

    if (end.layer == 0 && height <= size.height)
        size.height = round_side((int)height, limits);
    else
        size.layers = (int)fmax(end.layer + 1, ceil(min_area / area_of(size)));
    return size;
}

// Tries each width. Of two sizes with the same area, the squarer wins, and then the one with fewer
// layers. It has no layers if the device can hold none.
static atlas_size choose_size(texture_atlas *atlas, double min_area, atlas_limits limits)
{
    const atlas_entry *entries = atlas->entries.data;
    int widest = 1, tallest = 1;
    for (int i = 0; i < atlas->entry_count; i++) {
        widest = FLECK_MAX(widest, entries[i].width);
        tallest = FLECK_MAX(tallest, entries[i].height);
    }

    atlas_size best = {0};
    int max_width = round_side(FLECK_MAX(widest, LAYER_SIDE), limits);
    for (int width = round_side(widest, limits); width <= max_width; width *= 2) {
        atlas_size size = size_for_width(atlas, width, tallest, min_area, limits);
        if (size.layers > limits.max_layers)
            continue;

        bool smaller = area_of(size) < area_of(best);
        bool squarer = area_of(size) == area_of(best) && size.width <= size.height;
        if (!best.layers || smaller || squarer)
            best = size;
    }
    return best;
}

// Tallest first. The id breaks ties, so that every C library gives the same order.
static int compare_entries(const void *left, const void *right)
{
    const atlas_entry *a = left, *b = right;
    if (a->height != b->height)
        return b->height - a->height;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (int)a->use - (int)b->use;
}

// Returns whether there were any.
static bool evict_stale(texture_atlas *atlas, uint64_t draw)
{
    atlas_entry *entries = atlas->entries.data;
    int count = atlas->entry_count;

    atlas->entry_count = 0;
    for (int i = 0; i < count; i++)
        if (entries[i].last_draw + STALE_AFTER_DRAWS >= draw)
            entries[atlas->entry_count++] = entries[i];
    return atlas->entry_count < count;
}

// Entries of other lists keep a place, and are uploaded again when they are next drawn.
static bool repack(texture_atlas *atlas, uint64_t draw, atlas_limits limits, fleck_error *error)
{
    // Growing by a quarter at least keeps repacking rare.
    double min_area = MIN_AREA;
    if (!evict_stale(atlas, draw))
        min_area = fmax(min_area, area_of(atlas->size) * 1.25);
    int side = round_side(LAYER_SIDE, limits);
    min_area = fmin(min_area, area_of((atlas_size){side, side, limits.max_layers}));

    qsort(atlas->entries.data, (size_t)atlas->entry_count, sizeof(atlas_entry), compare_entries);
    atlas_size size = choose_size(atlas, min_area, limits);
    if (!size.layers)
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "no room for %d textures: this device holds %d layers of them",
                          atlas->entry_count, limits.max_layers);

    atlas->size = size;
    atlas->cursor = pack_all(atlas, size);
    atlas->allocated = false;
    atlas->overfull = false;
    return true;
}

// Appends an entry, with no position yet.
static atlas_entry *add_entry(texture_atlas *atlas, const fleck_image *image, image_use use,
                              atlas_limits limits, const fleck_allocator *allocator)
{
    size_t bytes = (size_t)(atlas->entry_count + 1) * sizeof(atlas_entry);
    if (!fleck_buffer_reserve(&atlas->entries, allocator, bytes, true))
        return NULL;

    atlas_entry *entry = (atlas_entry *)atlas->entries.data + atlas->entry_count++;
    *entry = (atlas_entry){.id = image->id,
                           .use = use,
                           .width = FLECK_MIN(image->width, limits.max_side),
                           .height = FLECK_MIN(image->height, limits.max_side)};
    return entry;
}

atlas_entry *fleck_atlas_add(texture_atlas *atlas, const fleck_image *image, image_use use,
                             uint64_t draw, atlas_limits limits, const fleck_allocator *allocator)
{
    atlas_entry *entry = fleck_atlas_find(atlas, image, use);
    if (!entry) {
        entry = add_entry(atlas, image, use, limits, allocator);
        if (!entry)
            return NULL;
        if (!pack_entry(&atlas->cursor, atlas->size, entry))
            atlas->overfull = true;
    }

    entry->last_draw = draw;
    return entry;
}

bool fleck_atlas_settle(texture_atlas *atlas, uint64_t draw, atlas_limits limits,
                        fleck_error *error)
{
    if (!atlas->overfull || repack(atlas, draw, limits, error))
        return true;

    fleck_atlas_clear(atlas);
    return false;
}

void fleck_atlas_clear(texture_atlas *atlas)
{
    *atlas = (texture_atlas){.entries = atlas->entries};
}

int fleck_atlas_max_level(const texture_atlas *atlas)
{
    FLECK_ASSERT(atlas->size.width > 0 && atlas->size.height > 0);

    int level = 0;
    while (atlas->size.width % (2 << level) == 0 && atlas->size.height % (2 << level) == 0)
        level++;
    return level;
}

size_t fleck_atlas_bytes(const texture_atlas *atlas)
{
    return (size_t)area_of(atlas->size) * 4;
}
