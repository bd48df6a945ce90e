// Effect files: loading, saving and hot reload. Link fleck::file.
//
//     fleck_effect *fire = fleck_effect_load("campfire.fleck.json", NULL, &error);
//
// Paths are UTF-8, and nothing here depends on the locale. What is returned uses the definition's
// allocator; the parsers and decoders use the C library's heap while they run.
#ifndef FLECK_FILE_H
#define FLECK_FILE_H

#include "fleck/bank.h"
#include "fleck/effect.h"
#include "fleck/world.h"

#define FLECK_MAX_FILE_BYTES (16 << 20) // of an effect file; assets and packs may be larger

#ifdef __cplusplus
extern "C" {
#endif

// Loads an effect file, a pack, or "FILE:NAME" from a bank. Unless the definition has a `fetch` of
// its own, assets are looked for relative to the file.
FLECK_API fleck_effect *
fleck_effect_load(const char *path, const fleck_effect_definition *definition, fleck_error *error);

// The same from memory. `name` begins each message. Assets come only from the definition's `fetch`.
FLECK_API fleck_effect *fleck_effect_load_memory(const void *bytes, size_t size, const char *name,
                                                 const fleck_effect_definition *definition,
                                                 fleck_error *error);

// Maps a bank's file until the bank and its effects are released. Meanwhile the file may be
// replaced by renaming, as `fleck pack` does, but not written in place.
FLECK_API fleck_bank *fleck_bank_load(const char *path, const fleck_allocator *allocator,
                                      fleck_error *error);

// These read without checking the fields or fetching assets, so an editor can open a faulty effect.
FLECK_API fleck_description *fleck_description_load(const char *path,
                                                    const fleck_effect_definition *definition,
                                                    fleck_error *error);
FLECK_API fleck_description *
fleck_description_load_memory(const void *bytes, size_t size, const char *name,
                              const fleck_effect_definition *definition, fleck_error *error);

// A fleck_fetch_function that reads files. `folder` is a string; with NULL it is the folder of the
// description's name.
FLECK_API bool fleck_fetch_file(void *folder, fleck_description *description, fleck_asset_kind kind,
                                const char *name, fleck_error *error);

// For a game's own fetch function: adds the asset whose file holds these bytes. Images are PNG,
// JPEG, WebP, TIFF, TGA, BMP, GIF or PSD; meshes are glTF, FBX or OBJ; materials are JSON.
FLECK_API bool fleck_description_decode(fleck_description *description, fleck_asset_kind kind,
                                        const char *name, const void *bytes, size_t size,
                                        fleck_error *error);

// Puts an effect and its materials in the form that diffs well: keys spelled and ordered as in the
// field tables, defaults left out, curves in order. No particle changes, and what is not understood
// stays as it is. Nodes below the root may be removed. The definition gives the game's modules.
FLECK_API void fleck_description_tidy(fleck_description *description,
                                      const fleck_effect_definition *definition);

// Writes a node as JSON: a description's root, a material, or a part for the clipboard. Returns
// the length of the whole text, and stores as much as fits, with a closing zero, as snprintf does.
FLECK_API size_t fleck_node_print(const fleck_node *node, char *text, size_t capacity);
FLECK_API bool fleck_node_save(const fleck_node *node, const char *path, fleck_error *error);

// Replaces a node by the JSON in `bytes`; on failure it stays as it was. `name` may be NULL.
FLECK_API bool fleck_node_parse(fleck_node *node, const void *bytes, size_t size, const char *name,
                                fleck_error *error);

// Writes a temporary file and renames it, so that `path` holds either all the old bytes or all
// the new ones.
FLECK_API bool fleck_file_write(const char *path, const void *bytes, size_t size,
                                fleck_error *error);

// Hot reload. A watcher loads an effect, and loads it again when any file that loading
// read has changed.
typedef struct fleck_watcher fleck_watcher;

// fleck_description_load, or fleck_description_import to watch other engines' files too.
typedef fleck_description *fleck_load_function(const char *path,
                                               const fleck_effect_definition *definition,
                                               fleck_error *error);

typedef enum fleck_watch_result {
    FLECK_WATCH_UNCHANGED,
    FLECK_WATCH_RELOADED,
    FLECK_WATCH_FAILED, // the old effect plays on; told once for each change
} fleck_watch_result;

// Fails if the first load does. `load` may be NULL. What the definition points to must outlive it.
FLECK_API fleck_watcher *fleck_watcher_create(const char *path, fleck_load_function *load,
                                              const fleck_effect_definition *definition,
                                              fleck_error *error);
FLECK_API void fleck_watcher_destroy(fleck_watcher *watcher);

// The newest good effect. The watcher holds the reference, until the next reload.
FLECK_API fleck_effect *fleck_watcher_effect(const fleck_watcher *watcher);

// Costs one look at each file's date and size. On a reload the instances in `world`, which may be
// NULL, go on with the new effect.
FLECK_API fleck_watch_result fleck_watcher_poll(fleck_watcher *watcher, fleck_world *world,
                                                fleck_error *error);

#ifdef __cplusplus
}
#endif
#endif
