// An asset cache: a list of contents, found by their data or by their source.
#include "cache.h"

#include "node.h"

typedef struct cache_entry {
    fleck_content content;
    uint64_t source; // 0 if it is not known
} cache_entry;

struct fleck_asset_cache {
    fleck_allocator allocator;
    fleck_buffer entries;
};

static size_t cache_count(const fleck_asset_cache *cache)
{
    return cache->entries.used / sizeof(cache_entry);
}

fleck_asset_cache *fleck_asset_cache_create(const fleck_allocator *allocator, fleck_error *error)
{
    fleck_asset_cache *cache = fleck_allocate(allocator, sizeof *cache);
    if (!cache) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }

    *cache = (fleck_asset_cache){0};
    if (allocator)
        cache->allocator = *allocator;
    return cache;
}

void fleck_asset_cache_destroy(fleck_asset_cache *cache)
{
    if (!cache)
        return;

    const cache_entry *entries = cache->entries.data;
    for (size_t i = 0; i < cache_count(cache); i++)
        fleck_owner_release(entries[i].content.owner);

    const fleck_allocator allocator = cache->allocator;
    fleck_buffer_release(&cache->entries, &allocator);
    fleck_release(&allocator, cache, sizeof *cache);
}

size_t fleck_asset_cache_trim(fleck_asset_cache *cache)
{
    if (!cache)
        return 0;

    cache_entry *entries = cache->entries.data;
    size_t kept = 0, bytes = 0;
    for (size_t i = 0; i < cache_count(cache); i++) {
        // With the last reference here, no other thread can take a new one.
        fleck_owner *owner = entries[i].content.owner;
        if (fleck_atomic_add(&owner->references, 0) == 1) {
            fleck_owner_release(owner);
        } else {
            bytes += entries[i].content.bytes;
            entries[kept++] = entries[i];
        }
    }

    cache->entries.used = kept * sizeof(cache_entry);
    return bytes;
}

// NULL if memory runs out.
static cache_entry *cache_enter(fleck_asset_cache *cache, const fleck_content *content)
{
    cache_entry *entries = cache->entries.data;
    const size_t count = cache_count(cache);
    for (size_t i = 0; i < count; i++)
        if (content_same(&entries[i].content, content))
            return &entries[i];

    cache_entry entry = {*content, 0};
    if (!fleck_content_copy(&entry.content, &cache->allocator))
        return NULL;
    entry.content.owner->shared = true;

    if (!fleck_buffer_append(&cache->entries, &cache->allocator, &entry, sizeof entry)) {
        fleck_owner_release(entry.content.owner);
        return NULL;
    }
    return (cache_entry *)cache->entries.data + count;
}

bool fleck_cache_share(fleck_asset_cache *cache, fleck_content *content)
{
    const cache_entry *entry = cache_enter(cache, content);
    if (entry)
        *content = entry->content;
    return entry != NULL;
}

// Exchanges an asset's content for the same in the cache.
static cache_entry *cache_take_over(fleck_asset_cache *cache, fleck_asset *asset)
{
    cache_entry *entry = cache_enter(cache, &asset->content);
    if (entry) {
        fleck_owner_retain(entry->content.owner);
        fleck_owner_release(asset->content.owner);
        asset->content = entry->content;
    }
    return entry;
}

bool fleck_description_add_cached(fleck_description *description, const char *name, uint64_t source)
{
    const fleck_asset_cache *cache = description->cache;
    for (size_t i = 0; cache && source && i < cache_count(cache); i++) {
        const cache_entry *entry = (const cache_entry *)cache->entries.data + i;
        if (entry->source == source)
            return fleck_description_add_content(description, FLECK_ASSET_IMAGE, name,
                                                 &entry->content, NULL);
    }
    return false;
}

void fleck_description_note_source(fleck_description *description, const char *name,
                                   uint64_t source)
{
    fleck_asset *asset = fleck_description_asset(description, FLECK_ASSET_IMAGE, name);
    if (!asset || !description->cache)
        return;

    cache_entry *entry = cache_take_over(description->cache, asset);
    if (entry)
        entry->source = source;
}

static bool cache_detach_asset(fleck_description *description, fleck_asset_cache *cache,
                               fleck_asset *asset)
{
    if (cache)
        return cache_take_over(cache, asset) != NULL;

    fleck_owner *old = asset->content.owner;
    if (!fleck_content_copy(&asset->content, &description->allocator))
        return false;
    fleck_owner_release(old);
    return true;
}

bool fleck_description_detach(fleck_description *description, fleck_asset_cache *cache,
                              fleck_error *error)
{
    for (int list = FLECK_ASSET_IMAGE; list <= FLECK_ASSET_MESH; list++)
        for (int i = 0; i < description->asset_counts[list]; i++)
            if (!cache_detach_asset(description, cache, description_assets(description, list)[i]))
                return fleck_fail_memory(error, description->name);
    return true;
}
