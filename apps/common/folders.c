#include "folders.h"

#include <SDL_filesystem.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool folder_list(const char *folder, const char *suffixes, string_list *names, fleck_error *error)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return fleck_fail(error, FLECK_ERROR_FILE, folder, NULL, "cannot read the folder: %s",
                          strerror(errno));

    bool listed = true;
    for (int pass = 0; pass < 2; pass++) {
        const bool wants_folders = pass == 0;
        for (int i = 0; listed && i < count; i++) {
            const char *name = entries[i]->d_name;
            fleck_path path;
            fleck_path_format(path, "%s/%s", folder, name);
            if (*name == '.' || fleck_is_folder(path) != wants_folders)
                continue;
            if (!wants_folders && *suffixes && !fleck_path_ends_with(name, suffixes))
                continue;

            fleck_path_format(path, "%s%s", name, wants_folders ? "/" : "");
            listed = string_list_append(names, path, error);
        }
    }

    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return listed;
}

bool shared_folder(const char *name, fleck_path folder, fleck_error *error)
{
    char *base = SDL_GetBasePath();
    bool found = false;
    for (int up = 0; base && up < 2 && !found; up++) {
        fleck_path_format(folder, "%s%sshare/fleck/%s", base, up ? "../" : "", name);
        found = fleck_is_folder(folder);
    }

    if (!found)
        fleck_fail(error, FLECK_ERROR_FILE, NULL, NULL,
                   "share/fleck/%s is neither in nor beside %s", name,
                   base ? base : "the program's folder");
    SDL_free(base);
    return found;
}

bool state_folder(const char *name, fleck_path folder, fleck_error *error)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    fleck_path whole = "";
    if (state && *state == '/')
        fleck_path_format(whole, "%s/fleck/%s/", state, name);
    else if (home && *home == '/')
        fleck_path_format(whole, "%s/.local/state/fleck/%s/", home, name);
    if (!*whole)
        return fleck_fail(error, FLECK_ERROR_FILE, NULL, NULL,
                          "neither XDG_STATE_HOME nor HOME names a folder");

    for (char *slash = strchr(whole + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!fleck_is_folder(whole) && mkdir(whole, 0700) != 0 && errno != EEXIST)
            return fleck_fail(error, FLECK_ERROR_FILE, whole, NULL, "cannot make the folder: %s",
                              strerror(errno));
        *slash = '/';
    }

    fleck_path_absolute(whole, folder);
    return true;
}
