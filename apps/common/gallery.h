// Lists of effect files, and the files that come with Fleck.
#ifndef COMMON_GALLERY_H
#define COMMON_GALLERY_H

#include "fleck/base.h"

#define EFFECT_SUFFIX ".fleck.json"

// The path of `name` ("effects") in share/fleck, which lies beside the program in a build tree and
// beside its folder when installed.
bool shared_path(const char *name, char *path, size_t capacity, fleck_error *error);

typedef struct file_list {
    char **paths;
    int count;
} file_list;

bool file_list_append(file_list *list, const char *path, fleck_error *error);
// Adds a file as it is, or the effect files in a folder in the order of their names.
bool file_list_add(file_list *list, const char *path, fleck_error *error);
bool file_list_add_gallery(file_list *list, fleck_error *error);
void file_list_release(file_list *list);

// The length of a file name without EFFECT_SUFFIX.
int effect_stem_length(const char *name);

#endif
