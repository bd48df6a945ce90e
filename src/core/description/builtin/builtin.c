// Finds a built-in asset by its name.
#include "builtin.h"

#include "fleck/effect.h"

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

bool fleck_description_add_builtin(fleck_description *description, fleck_asset_kind kind,
                                   const char *name, fleck_error *error)
{
    char known[400] = "";
    for (int i = 0; fleck_builtin_name(kind, i); i++) {
        const char *word = fleck_builtin_name(kind, i);
        char whole[48];
        snprintf(whole, sizeof whole, "builtin:%s", word);
        if (fleck_same_word(name, whole))
            return kind == FLECK_ASSET_IMAGE ? fleck_sprite_add(description, i, name, error)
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
