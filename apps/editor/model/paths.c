#include "paths.h"

#include "common/picture.h"

#include <dirent.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool path_format(path_text path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, sizeof(path_text), format, arguments);
    va_end(arguments);
    bool fits = length >= 0 && length < (int)sizeof(path_text);
    if (!fits)
        *path = '\0';
    return fits;
}

// Takes ".", ".." and doubled slashes out of an absolute path.
static void simplify(char *path)
{
    char *end = path;
    for (const char *part = path; *part;) {
        part += strspn(part, "/");
        size_t length = strcspn(part, "/");
        if (length == 2 && !strncmp(part, "..", 2)) {
            while (end > path && *--end != '/')
                continue;
        } else if (length > 1 || (length == 1 && *part != '.')) {
            *end++ = '/';
            end = (char *)memmove(end, part, length) + length;
        }
        part += length;
    }
    if (end == path)
        *end++ = '/';
    *end = '\0';
}

void path_absolute(const char *path, path_text absolute)
{
    const char *leaf = path_file_name(path);
    path_text folder;
    path_format(folder, "%.*s.", (int)(leaf - path), path);
    char *real = realpath(folder, NULL);
    if (real)
        path_format(absolute, "%s/%s", real, leaf);
    else
        path_format(absolute, "%s/%s", *path != '/' && getcwd(folder, sizeof folder) ? folder : "",
                    path);
    free(real);
    simplify(absolute);
}

void path_resolve(const char *file, const char *name, path_text absolute)
{
    if (!fleck_path_beside(file, name, absolute))
        path_format(absolute, "%s", name);
    if (*absolute == '/')
        simplify(absolute);
}

void path_relative(const char *file, const char *absolute, path_text name)
{
    size_t shared = 0;
    for (size_t i = 0; file[i] && file[i] == absolute[i]; i++)
        shared = file[i] == '/' ? i + 1 : shared;
    path_text up = "";
    size_t length = 0;
    for (const char *at = file + shared; shared && *at && length + 4 < sizeof up; at++)
        if (*at == '/')
            length += (size_t)snprintf(up + length, 4, "../");
    path_format(name, "%s%s", up, absolute + shared);
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool state_folder(const char *name, path_text folder, fleck_error *error)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    path_text whole;
    if (state && *state == '/')
        path_format(whole, "%s/fleck/%s/", state, name);
    else if (!home || *home != '/' || !path_format(whole, "%s/.local/state/fleck/%s/", home, name))
        return fleck_fail(error, FLECK_ERROR_FILE, NULL, NULL,
                          "neither XDG_STATE_HOME nor HOME names a folder");
    for (char *slash = strchr(whole, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (*whole && !path_is_folder(whole) && mkdir(whole, 0700) != 0 && errno != EEXIST)
            return fleck_fail(error, FLECK_ERROR_FILE, whole, NULL, "cannot make the folder: %s",
                              strerror(errno));
        *slash = '/';
    }
    path_absolute(whole, folder);
    return true;
}

bool path_has_suffix(const char *path, const char *suffixes)
{
    while (*suffixes) {
        char suffix[32];
        size_t length = strcspn(suffixes, " ");
        snprintf(suffix, sizeof suffix, "%.*s", (int)length, suffixes);
        if (path_ends_with(path, suffix))
            return true;
        suffixes += length + (suffixes[length] == ' ');
    }
    return false;
}

bool folder_list(const char *folder, const char *suffixes, file_list *names, fleck_error *error)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return fleck_fail(error, FLECK_ERROR_FILE, folder, NULL, "cannot read the folder: %s",
                          strerror(errno));
    bool listed = true;
    for (int files = 0; files < 2; files++) {
        for (int i = 0; listed && i < count; i++) {
            const char *name = entries[i]->d_name;
            path_text path;
            path_format(path, "%s/%s", folder, name);
            if (*name == '.' || path_is_folder(path) == files ||
                (files && *suffixes && !path_has_suffix(name, suffixes)))
                continue;
            path_format(path, "%s%s", name, files ? "" : "/");
            listed = file_list_append(names, path, error);
        }
    }
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return listed;
}
