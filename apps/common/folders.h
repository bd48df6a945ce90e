// What is in a folder, and the folders that belong to Fleck.
#ifndef COMMON_FOLDERS_H
#define COMMON_FOLDERS_H

#include "file/internal.h"
#include "string_list.h"

// Adds the names in a folder that are not hidden: its folders, each with a closing `/`, and then
// the files that end in one of `suffixes` (".png .jpg"), or all of them if that is empty.
bool folder_list(const char *folder, const char *suffixes, string_list *names, fleck_error *error);

// The path of `name` ("effects") in share/fleck, which is beside the program in a build tree and
// beside its folder when installed.
bool shared_folder(const char *name, fleck_path folder, fleck_error *error);

// A folder in the user's own folder for Fleck. It is made if need be.
bool state_folder(const char *name, fleck_path folder, fleck_error *error);

#endif
