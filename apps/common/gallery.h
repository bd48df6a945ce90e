// Lists of effect files, and those that come with Fleck.
#ifndef COMMON_GALLERY_H
#define COMMON_GALLERY_H

#include "string_list.h"

#define BANK_SUFFIX ".bank"
#define EFFECT_SUFFIX ".fleck.json"

// Adds a file as it is, the effects of a bank, or the effect files in a folder in name order.
bool list_effects(const char *path, string_list *paths, fleck_error *error);
bool list_gallery(string_list *paths, fleck_error *error);

// The length of a file name without EFFECT_SUFFIX.
int effect_stem_length(const char *name);

#endif
