// A description is an effect before it is checked: a tree shaped like the effect file, and the
// assets that the tree names. Files and importers produce one, the editor edits one, and a
// program can build one:
//
//     fleck_node *sparks = fleck_node_at(fleck_description_root(description), "emitters[+]");
//     fleck_node_set_number(sparks, "emission.rate", 80);
//     fleck_node_set_range(sparks, "start.speed", 1, 3);
//     fleck_node_set_text(sparks, "shape.type", "cone");
//
// A path is keys and indices: "modules[0].acceleration[1]". "" is the node itself and "[+]"
// appends to a list. Keys match in any letter case, an exact match first.
//
// Every call accepts a NULL node and then does nothing. A call that runs out of memory or is
// given a malformed path marks the description as failed, and compiling reports it, so building
// needs no checks.
#ifndef FLECK_DESCRIPTION_H
#define FLECK_DESCRIPTION_H

#include "fleck/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fleck_description fleck_description;
typedef struct fleck_node fleck_node; // valid until it, or a node above it, is replaced or removed

typedef enum fleck_node_kind {
    FLECK_NODE_NULL, // reads as a field that is left out
    FLECK_NODE_BOOL,
    FLECK_NODE_NUMBER,
    FLECK_NODE_TEXT,
    FLECK_NODE_LIST,
    FLECK_NODE_OBJECT,
} fleck_node_kind;

typedef enum fleck_asset_kind {
    FLECK_ASSET_IMAGE,
    FLECK_ASSET_MESH,
    FLECK_ASSET_MATERIAL, // any tree of nodes: a material, or an effect inside this one
} fleck_asset_kind;

// `name` begins every message about the description; it is usually the file's path.
FLECK_API fleck_description *
fleck_description_create(const char *name, const fleck_allocator *allocator, fleck_error *error);
FLECK_API void fleck_description_destroy(fleck_description *description);
FLECK_API const char *fleck_description_name(const fleck_description *description);
FLECK_API fleck_node *fleck_description_root(const fleck_description *description); // an object

// False, with the cause, if a call that built the description failed.
FLECK_API bool fleck_description_intact(const fleck_description *description, fleck_error *error);

// Reading. A NULL node has kind FLECK_NODE_NULL, no children and no key.
FLECK_API fleck_node *fleck_node_find(const fleck_node *node, const char *path); // or NULL
FLECK_API fleck_node_kind fleck_node_kind_of(const fleck_node *node);
FLECK_API int fleck_node_count(const fleck_node *node); // of a list's or an object's children
FLECK_API fleck_node *fleck_node_child(const fleck_node *node, int index); // or NULL
FLECK_API const char *fleck_node_key(const fleck_node *node); // NULL unless it is in an object
FLECK_API double fleck_node_number(const fleck_node *node, double otherwise); // a bool is 0 or 1
FLECK_API const char *fleck_node_text(const fleck_node *node, const char *otherwise); // UTF-8

// Finds the node at `path`, making it (null) and the objects and lists on the way if need be.
FLECK_API fleck_node *fleck_node_at(fleck_node *node, const char *path);

// Appends a null child: to an object under a key of any characters, or with no key to a list.
FLECK_API fleck_node *fleck_node_add(fleck_node *node, const char *key);

// Each of these replaces what stands at `path`, and returns that node.
FLECK_API fleck_node *fleck_node_set_empty(fleck_node *node, const char *path,
                                           fleck_node_kind kind);
FLECK_API fleck_node *fleck_node_set_bool(fleck_node *node, const char *path, bool value);
FLECK_API fleck_node *fleck_node_set_number(fleck_node *node, const char *path, double value);
FLECK_API fleck_node *fleck_node_set_text(fleck_node *node, const char *path, const char *text);
FLECK_API fleck_node *fleck_node_set_range(fleck_node *node, const char *path, double min,
                                           double max);
FLECK_API fleck_node *fleck_node_set_numbers(fleck_node *node, const char *path,
                                             const double *values, int count);
// `source` may belong to any description, and may lie above or below the target.
FLECK_API fleck_node *fleck_node_set_copy(fleck_node *node, const char *path,
                                          const fleck_node *source);

FLECK_API void fleck_node_rename(fleck_node *node, const char *key);
FLECK_API void fleck_node_reorder(fleck_node *node, int index); // among its siblings
FLECK_API void fleck_node_remove(fleck_node *node);

// Assets are copied in, under the name that the tree uses for them, and replace one of the same
// kind and name. `\` and `/` are the same in a name. The `id` that is passed in is ignored.
FLECK_API bool fleck_description_add_image(fleck_description *description, const char *name,
                                           const fleck_image *image, fleck_error *error);
FLECK_API bool fleck_description_add_mesh(fleck_description *description, const char *name,
                                          const fleck_mesh *mesh, fleck_error *error);
// The call above leaves out the mesh's `colors`, which release 0.1 did not have. This keeps them.
FLECK_API bool fleck_description_add_colored_mesh(fleck_description *description, const char *name,
                                                  const fleck_mesh *mesh, fleck_error *error);
// Returns an empty object to fill with the material's fields.
FLECK_API fleck_node *fleck_description_add_material(fleck_description *description,
                                                     const char *name);
FLECK_API void fleck_description_remove_asset(fleck_description *description, fleck_asset_kind kind,
                                              const char *name);

// NULL if there is none.
FLECK_API const char *fleck_description_asset_name(const fleck_description *description,
                                                   fleck_asset_kind kind, int index);
FLECK_API const fleck_image *fleck_description_image(const fleck_description *description,
                                                     const char *name);
FLECK_API const fleck_mesh *fleck_description_mesh(const fleck_description *description,
                                                   const char *name);
FLECK_API fleck_node *fleck_description_material(const fleck_description *description,
                                                 const char *name);

// A pack is a description and its assets as one versioned, checksummed, portable block of bytes.
// Compile first, so that the assets have been fetched. Returns the bytes that the pack takes,
// and writes it only if they fit.
FLECK_API size_t fleck_description_pack(const fleck_description *description, void *bytes,
                                        size_t capacity);
FLECK_API bool fleck_is_pack(const void *bytes, size_t size);
FLECK_API fleck_description *fleck_description_unpack(const void *bytes, size_t size,
                                                      const char *name,
                                                      const fleck_allocator *allocator,
                                                      fleck_error *error);

#ifdef __cplusplus
}
#endif
#endif
