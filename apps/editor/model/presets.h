// The artist's own presets: clips under names, in one file of the state folder.
#ifndef EDITOR_PRESETS_H
#define EDITOR_PRESETS_H

#include "fleck/description.h"

// The root's "presets" is a list of {"name", "clip"}. NULL if the file is there and cannot be read.
fleck_description *presets_load(fleck_error *error);
// Replaces one of that name and the same sort.
bool presets_store(const char *name, const fleck_node *clip, fleck_error *error);
// `preset` is an item of a list that was loaded earlier.
bool presets_remove(const fleck_node *preset, fleck_error *error);

#endif
