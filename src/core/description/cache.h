// What compiling and the file readers ask of an asset cache.
#ifndef FLECK_CACHE_H
#define FLECK_CACHE_H

#include "content.h"

// Points `content` to the cache's own of the same data, which is added if need be. The cache holds
// the reference. False if memory runs out.
bool fleck_cache_share(fleck_asset_cache *cache, fleck_content *content);

// A source is a hash of all that an image is made from: its file's bytes, or a built-in's name.
// These let a description that has a cache skip the making, and otherwise do nothing.

// Adds the image that was made from `source`, if the cache has it.
FLECK_API bool fleck_description_add_cached(fleck_description *description, const char *name,
                                            uint64_t source);
// Tells the cache that the description's image was made from `source`.
FLECK_API void fleck_description_note_source(fleck_description *description, const char *name,
                                             uint64_t source);

// Has a description that came from a bank copy its assets, or share those of `cache`, which may be
// NULL. It then no longer holds the bank.
FLECK_API bool fleck_description_detach(fleck_description *description, fleck_asset_cache *cache,
                                        fleck_error *error);

#endif
