// The names in a folder.
#ifndef FLECK_FOLDER_H
#define FLECK_FOLDER_H

#include "core/base/support.h"

// Sorted by their bytes, which is the same order on every file system and in every locale. Hidden
// names, which begin with a dot, are left out.
typedef struct fleck_folder {
    char **names;
    int count;
} fleck_folder;

// On failure it is empty, and errno says why.
FLECK_API bool fleck_folder_read(const char *path, fleck_folder *folder);
FLECK_API void fleck_folder_release(fleck_folder *folder);

#endif
