// The pixels or triangles of an asset, which descriptions, effects, caches and banks share.
#ifndef FLECK_CONTENT_H
#define FLECK_CONTENT_H

#include "core/base/platform.h"

#include "core/base/support.h"
#include "fleck/effect.h"

// Counts the users of some content. It begins an allocation: that of one content, or a bank.
typedef struct fleck_owner {
    int references;
    // The game asked for it to be shared, through a cache or a bank. Otherwise it belongs to a
    // description, whose allocator may be one that does not last as long as an effect.
    bool shared;
    fleck_allocator allocator;
    size_t bytes;
    void (*finish)(struct fleck_owner *owner); // or NULL; called before the allocation is freed
} fleck_owner;

// A plain value. Whoever keeps a copy holds a reference to the owner.
typedef struct fleck_content {
    fleck_owner *owner; // NULL if there is no data
    fleck_asset_kind kind;
    const void *data; // the pixels, or the vertices, the indices and any colours
    size_t bytes;
    fleck_image image;
    fleck_mesh mesh;
} fleck_content;

// Both accept NULL.
void fleck_owner_retain(fleck_owner *owner);
void fleck_owner_release(fleck_owner *owner);

// Each refuses what is malformed or past a limit.
bool fleck_check_image(const fleck_image *image, const char *name, fleck_error *error);
bool fleck_check_mesh(const fleck_mesh *mesh, const char *name, fleck_error *error);

// The bytes of an image of so many columns and rows, or a mesh of so many vertices and indices.
// The count of vertices has this bit if they have colours.
#define FLECK_MESH_COLORED 0x80000000U
uint64_t fleck_content_bytes(fleck_asset_kind kind, const uint32_t counts[2]);
void fleck_content_counts(const fleck_content *content, uint32_t counts[2]);

// Describes and hashes data that lies elsewhere. It has no owner yet.
fleck_content fleck_content_view(fleck_asset_kind kind, const uint32_t counts[2], const void *data);

// A new owner with one reference, and the room after it. NULL if memory runs out.
void *fleck_owner_create(const fleck_allocator *allocator, size_t bytes, fleck_owner **owner);

// Points `content` to a copy of its data, which has a new owner. The old one is not released.
bool fleck_content_copy(fleck_content *content, const fleck_allocator *allocator);

// Whether one who allocates by `allocator` may keep the content without a copy.
bool fleck_content_outlasts(const fleck_content *content, const fleck_allocator *allocator);

static inline uint64_t content_id(const fleck_content *content)
{
    return content->kind == FLECK_ASSET_MESH ? content->mesh.id : content->image.id;
}

static inline bool content_same(const fleck_content *a, const fleck_content *b)
{
    return a->kind == b->kind && a->bytes == b->bytes && content_id(a) == content_id(b);
}

#endif
