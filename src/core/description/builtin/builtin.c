// Finds a built-in asset by its name.
#include "builtin.h"

#include "core/description/cache.h"
#include "core/description/node.h"

#include <stdio.h>
#include <string.h>

const char *fleck_builtin_name(fleck_asset_kind kind, int index)
{
    if (index < 0)
        return NULL;
    if (kind == FLECK_ASSET_IMAGE)
        return fleck_sprite_name(index);
    return kind == FLECK_ASSET_MESH ? fleck_solid_name(index) : NULL;
}

bool fleck_is_builtin(const char *name)
{
    char prefix[sizeof "builtin:"];
    snprintf(prefix, sizeof prefix, "%.8s", name);
    return fleck_same_word(prefix, "builtin:");
}

static bool builtin_add_sprite(fleck_description *description, int index, const char *name,
                               fleck_error *error)
{
    if (!description)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, name, NULL, "there is no description");

    const uint64_t source = fleck_hash_bytes(1, &index, sizeof index);
    if (fleck_description_add_cached(description, name, source))
        return true;
    if (!fleck_sprite_add(description, index, name, error))
        return false;

    fleck_description_note_source(description, name, source);
    return true;
}

bool fleck_description_add_builtin(fleck_description *description, fleck_asset_kind kind,
                                   const char *name, fleck_error *error)
{
    char known[800] = "";
    for (int i = 0; fleck_builtin_name(kind, i); i++) {
        const char *word = fleck_builtin_name(kind, i);
        char whole[48];
        snprintf(whole, sizeof whole, "builtin:%s", word);
        if (fleck_same_word(name, whole))
            return kind == FLECK_ASSET_IMAGE ? builtin_add_sprite(description, i, name, error)
                                             : fleck_solid_add(description, i, name, error);
        size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s", i ? ", " : "", word);
    }
    if (!*known)
        return fleck_fail(error, FLECK_ERROR_INVALID, NULL, NULL,
                          "unknown material \"%.100s\"; none is built in", name);
    return fleck_fail(error, FLECK_ERROR_INVALID, NULL, NULL,
                      "unknown %s \"%.100s\"; the built-in ones are %s",
                      kind == FLECK_ASSET_IMAGE ? "texture" : "mesh", name, known);
}
