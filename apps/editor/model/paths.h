// Paths, folders, and the place where the editor keeps its own files.
#ifndef EDITOR_PATHS_H
#define EDITOR_PATHS_H

#include "common/gallery.h"
#include "file/disk.h"

typedef char path_text[FLECK_PATH_BYTES];

// Formats a path, and leaves it empty rather than cut short. No argument may be `path` itself.
bool path_format(path_text path, const char *format, ...) FLECK_PRINTF(2);

// From the root, with the links among its folders followed. The file need not exist.
void path_absolute(const char *path, path_text absolute);
// Where `name` leads from the folder of `file`, which is absolute; and the way back.
void path_resolve(const char *file, const char *name, path_text absolute);
void path_relative(const char *file, const char *absolute, path_text name);

bool path_is_folder(const char *path);

// A folder under $XDG_STATE_HOME/fleck, which is made if need be.
bool state_folder(const char *name, path_text folder, fleck_error *error);

// Adds the names in a folder that are not hidden: its folders, each with a closing `/`, and then
// the files that end in one of `suffixes` (".png .jpg"), or all of them if that is empty.
bool folder_list(const char *folder, const char *suffixes, file_list *names, fleck_error *error);
bool path_has_suffix(const char *path, const char *suffixes);

#endif
