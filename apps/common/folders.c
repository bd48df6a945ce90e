#include "folders.h"

#include "process.h"

#include <SDL_filesystem.h>
#include <errno.h>
#include <string.h>

bool folder_list(const char *folder, const char *suffixes, string_list *names, fleck_error *error)
{
    fleck_folder entries;
    if (!fleck_folder_read(folder, &entries))
        return fleck_fail(error, FLECK_ERROR_FILE, folder, NULL, "cannot read the folder: %s",
                          strerror(errno));

    bool listed = true;
    for (int pass = 0; pass < 2; pass++) {
        const bool wants_folders = pass == 0;
        for (int i = 0; listed && i < entries.count; i++) {
            const char *name = entries.names[i];
            fleck_path path;
            fleck_path_format(path, "%s/%s", folder, name);
            if (fleck_is_folder(path) != wants_folders)
                continue;
            if (!wants_folders && *suffixes && !fleck_path_ends_with(name, suffixes))
                continue;

            fleck_path_format(path, "%s%s", name, wants_folders ? "/" : "");
            listed = string_list_append(names, path, error);
        }
    }

    fleck_folder_release(&entries);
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
    fleck_path root, whole;
    if (!process_state_folder(root, error))
        return false;
    if (!fleck_path_format(whole, "%s/%s/", root, name))
        return fleck_fail(error, FLECK_ERROR_FILE, root, NULL, "the path is too long");

    for (char *slash = strchr(whole + fleck_system_root_length(whole), '/'); slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!fleck_is_folder(whole) && !fleck_system_make_folder(whole) && errno != EEXIST)
            return fleck_fail(error, FLECK_ERROR_FILE, whole, NULL, "cannot make the folder: %s",
                              strerror(errno));
        *slash = '/';
    }

    fleck_path_absolute(whole, folder);
    return true;
}
