// The inside of a description, shared by its tree, its assets and packs.
#ifndef FLECK_NODE_H
#define FLECK_NODE_H

#include "content.h"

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
    fleck_content content;
    bool sampled; // compiling has read its data, and not only passed it on to be drawn
    fleck_node material;
} fleck_asset;

// A description has a list for each kind of asset, and one of the images that a bank has left out,
// which have only a name and a size.
enum { FLECK_ASSET_KINDS = 3, FLECK_LEFT_OUT = 3, FLECK_ASSET_LISTS = 4 };
#define FLECK_MAX_ASSETS 4096 // of one kind; finding one by name is a linear search

struct fleck_description {
    fleck_allocator allocator;
    char *name;
    fleck_node root;
    fleck_buffer assets[FLECK_ASSET_LISTS]; // pointers, so that an asset never moves
    int asset_counts[FLECK_ASSET_LISTS];
    fleck_asset_cache *cache; // while it is compiled with one
    fleck_error fault;        // the first building call that failed
};

// These mark the description as failed when they fail.
void *fleck_description_allocate(fleck_description *description, size_t bytes);
char *fleck_description_keep_text(fleck_description *description, const char *text, size_t length);
void fleck_description_drop_text(fleck_description *description, char *text);
void fleck_description_spoil(fleck_description *description, fleck_status status, const char *place,
                             const char *cause);

static inline fleck_asset **description_assets(const fleck_description *description, int list)
{
    FLECK_ASSERT(list >= 0 && list < FLECK_ASSET_LISTS);
    return description->assets[list].data;
}

// NULL if there is none.
fleck_asset *fleck_description_asset(const fleck_description *description, int list,
                                     const char *name);
// Takes a reference to the content's owner.
bool fleck_description_add_content(fleck_description *description, int list, const char *name,
                                   const fleck_content *content, fleck_error *error);

bool fleck_same_asset_name(const char *a, const char *b);
// Whether it begins with "builtin:", in any letter case.
bool fleck_is_builtin(const char *name);

// Frees what a node holds and makes it an empty one of `kind`; it keeps its key and its place.
void fleck_node_reset(fleck_node *node, fleck_node_kind kind);

#endif
