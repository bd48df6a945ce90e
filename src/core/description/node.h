// The inside of a description, shared by its tree, its assets and packs.
#ifndef FLECK_NODE_H
#define FLECK_NODE_H

#include "core/base/support.h"
#include "fleck/effect.h"

struct fleck_node {
    fleck_description *owner;
    fleck_node *parent; // NULL for the root and for a material
    char *key;
    union {
        double number;
        char *text;
        struct {
            fleck_node **children;
            int count, capacity;
        } list;
    } as;
    fleck_node_kind kind;
    int depth; // the number of nodes above it
};

typedef struct fleck_asset {
    char *name;
    uint64_t name_hash;
    void *data; // the pixels, or the vertices and then the indices
    size_t bytes;
    fleck_image image;
    fleck_mesh mesh;
    fleck_node material;
} fleck_asset;

#define FLECK_ASSET_KINDS 3
#define FLECK_MAX_ASSETS 4096 // of one kind; finding one by name is a linear search

struct fleck_description {
    fleck_allocator allocator;
    char *name;
    fleck_node root;
    fleck_buffer assets[FLECK_ASSET_KINDS]; // pointers, so that an asset never moves
    int asset_counts[FLECK_ASSET_KINDS];
    fleck_error fault; // the first building call that failed
};

// These mark the description as failed when they fail.
void *fleck_description_allocate(fleck_description *description, size_t bytes);
char *fleck_description_keep_text(fleck_description *description, const char *text, size_t length);
void fleck_description_drop_text(fleck_description *description, char *text);
void fleck_description_spoil(fleck_description *description, fleck_status status, const char *place,
                             const char *cause);

// Frees what a node holds and makes it an empty one of `kind`; it keeps its key and its place.
void fleck_node_reset(fleck_node *node, fleck_node_kind kind);

#endif
