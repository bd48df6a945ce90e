// What the editor remembers between runs, in the state folder.
#ifndef EDITOR_SETTINGS_H
#define EDITOR_SETTINGS_H

#include "fleck/description.h"

// An object with "recent", a list of paths, and whatever else was stored. NULL if memory runs out.
fleck_description *settings_load(void);
void settings_store_and_destroy(fleck_description *settings);
void settings_store(const char *key, double value);
void settings_add_recent(const char *path);

#endif
