#include "gallery.h"

#include "core/base/support.h"
#include "picture.h"

#include <SDL_filesystem.h>
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool shared_path(const char *name, char *path, size_t capacity, fleck_error *error)
{
    char *base = SDL_GetBasePath();
    bool found = false;
    for (int up = 0; base && up < 2 && !found; up++) {
        snprintf(path, capacity, "%s%sshare/fleck/%s", base, up ? "../" : "", name);
        found = access(path, R_OK) == 0;
    }
    if (!found)
        fleck_fail(error, FLECK_ERROR_FILE, NULL, NULL,
                   "share/fleck/%s is neither in nor beside %s", name,
                   base ? base : "the program's folder");
    SDL_free(base);
    return found;
}

bool file_list_append(file_list *list, const char *path, fleck_error *error)
{
    char **paths = realloc(list->paths, (size_t)(list->count + 1) * sizeof *paths);
    if (!paths)
        return fleck_fail_memory(error, path);
    list->paths = paths;
    paths[list->count] = strdup(path);
    if (!paths[list->count])
        return fleck_fail_memory(error, path);
    list->count++;
    return true;
}

static int is_effect(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && path_ends_with(entry->d_name, EFFECT_SUFFIX);
}

bool file_list_add(file_list *list, const char *path, fleck_error *error)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_effect, alphasort);
    if (count < 0)
        return file_list_append(list, path, error);
    bool added = count > 0 || fleck_fail(error, FLECK_ERROR_FILE, path, NULL,
                                         "this folder holds no " EFFECT_SUFFIX " file");
    for (int i = 0; i < count; i++) {
        char whole[PATH_MAX];
        snprintf(whole, sizeof whole, "%s%s%s", path, path_ends_with(path, "/") ? "" : "/",
                 entries[i]->d_name);
        added = added && file_list_append(list, whole, error);
        free(entries[i]);
    }
    free(entries);
    return added;
}

bool file_list_add_gallery(file_list *list, fleck_error *error)
{
    char folder[PATH_MAX];
    return shared_path("effects", folder, sizeof folder, error) &&
           file_list_add(list, folder, error);
}

void file_list_release(file_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (file_list){0};
}

int effect_stem_length(const char *name)
{
    return (int)(strlen(name) - (path_ends_with(name, EFFECT_SUFFIX) ? strlen(EFFECT_SUFFIX) : 0));
}
