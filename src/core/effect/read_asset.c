// Finds the assets that an effect names, and has the effect hold each.
#include "scope.h"

#include "core/description/cache.h"
#include "core/description/node.h"

#include <stdio.h>
#include <string.h>

static const char BUILTIN_PREFIX[] = "builtin:";

static const char *builtin_at(const void *kind, int index)
{
    return fleck_builtin_name(*(const fleck_asset_kind *)kind, index);
}

bool fleck_read_asset_path(fleck_reader *reader, const char *name, fleck_asset_kind kind,
                           char path[FLECK_ASSET_PATH_BYTES])
{
    const size_t size = FLECK_ASSET_PATH_BYTES;
    if (kind != FLECK_ASSET_MATERIAL && fleck_is_builtin(name)) {
        name += strlen(BUILTIN_PREFIX);
        for (int i = 0; fleck_builtin_name(kind, i); i++)
            if (fleck_same_word(fleck_builtin_name(kind, i), name))
                return snprintf(path, size, "%s%s", BUILTIN_PREFIX, fleck_builtin_name(kind, i)) >
                       0;
        return fleck_refuse_name(reader,
                                 kind == FLECK_ASSET_IMAGE ? "built-in texture" : "built-in mesh",
                                 name, builtin_at, &kind);
    }
    if (!*name)
        return fleck_refuse(reader, "the path is empty");

    const char *holder = reader->scope->parent ? reader->scope->path : "";
    if (reader->material)
        holder = reader->material;
    int folder = 0;
    bool absolute = name[0] == '/' || name[0] == '\\' || name[1] == ':';
    for (int i = 0; !absolute && holder[i]; i++)
        if (holder[i] == '/' || holder[i] == '\\')
            folder = i + 1;
    return (size_t)snprintf(path, size, "%.*s%s", folder, holder, name) < size ||
           fleck_refuse(reader, "the path is too long");
}

static fleck_asset *fetch_asset(fleck_reader *reader, const char *path, fleck_asset_kind kind)
{
    fleck_description *description = reader->description;
    const fleck_effect_definition *definition = reader->definition;
    fleck_error cause = {.status = FLECK_ERROR_FILE};
    snprintf(cause.message, sizeof cause.message, "\"%.400s\" is missing", path);

    bool fetched = false;
    if (kind != FLECK_ASSET_MATERIAL && fleck_is_builtin(path))
        fetched = fleck_description_add_builtin(description, kind, path, &cause);
    else if (definition->fetch)
        fetched = definition->fetch(definition->fetch_user, description, kind, path, &cause);
    fleck_asset *asset = fetched ? fleck_description_asset(description, (int)kind, path) : NULL;
    if (asset)
        return asset;

    if (kind == FLECK_ASSET_IMAGE && fleck_description_asset(description, FLECK_LEFT_OUT, path))
        fleck_refuse(reader, "the bank leaves this texture to the game's `resolve`: %s",
                     cause.message);
    else
        fleck_refuse(reader, "%s", cause.message);
    if (reader->error)
        reader->error->status = cause.status;
    return NULL;
}

// Shares the content where it can, and otherwise copies it. Returns the image or the mesh.
static const void *hold_content(fleck_reader *reader, fleck_content content)
{
    fleck_effect *effect = reader->effect;
    fleck_asset_cache *cache = reader->definition->cache;
    fleck_held_asset *held = fleck_arena_allocate(reader, sizeof *held);
    if (!held)
        return NULL;

    bool kept = !cache || content.owner->shared || fleck_cache_share(cache, &content);
    if (kept && fleck_content_outlasts(&content, &effect->allocator))
        fleck_owner_retain(content.owner);
    else if (kept)
        kept = fleck_content_copy(&content, &effect->allocator);
    if (!kept) {
        fleck_fail_memory(reader->error, fleck_description_name(reader->description));
        return NULL;
    }

    *held = (fleck_held_asset){effect->assets, content};
    effect->assets = held;
    if (content.kind == FLECK_ASSET_MESH)
        return &held->content.mesh;
    return &held->content.image;
}

bool fleck_read_asset(fleck_reader *reader, const char *name, fleck_asset_kind kind,
                      const void **asset)
{
    char path[FLECK_ASSET_PATH_BYTES];
    if (!fleck_read_asset_path(reader, name, kind, path) ||
        !fleck_keep_asset(reader, path, kind, asset))
        return false;

    fleck_description_asset(reader->description, (int)kind, path)->sampled = true;
    return true;
}

bool fleck_keep_asset(fleck_reader *reader, const char *path, fleck_asset_kind kind,
                      const void **asset)
{
    const fleck_asset *found = fleck_description_asset(reader->description, (int)kind, path);
    if (!found)
        found = fetch_asset(reader, path, kind);
    if (!found)
        return false;
    if (kind == FLECK_ASSET_MATERIAL) {
        *asset = &found->material;
        return true;
    }

    const uint64_t id = content_id(&found->content);
    fleck_kept_asset *kept = reader->assets;
    while (kept && (kept->id != id || kept->kind != kind))
        kept = kept->next;
    if (!kept) {
        const void *copy = hold_content(reader, found->content);
        kept = copy ? fleck_arena_allocate(reader, sizeof *kept) : NULL;
        if (!kept)
            return false;
        *kept = (fleck_kept_asset){reader->assets,         kind,   id,  copy,
                                   fleck_is_builtin(path), {NULL}, NULL};
        reader->assets = kept;
    }
    *asset = kept->copy;
    return true;
}

fleck_kept_asset *fleck_find_kept_asset(const fleck_reader *reader, const void *copy)
{
    fleck_kept_asset *kept = reader->assets;
    while (kept && kept->copy != copy)
        kept = kept->next;
    FLECK_ASSERT(kept);
    return kept;
}
