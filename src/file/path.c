#include "path.h"

#include "system.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool fleck_path_format(fleck_path path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, FLECK_PATH_BYTES, format, arguments);
    va_end(arguments);

    bool fits = length >= 0 && length < FLECK_PATH_BYTES;
    if (!fits)
        *path = '\0';
    return fits;
}

static const char *after_last(const char *path, const char *separators)
{
    const char *last = path;
    for (const char *at = path; *at; at++)
        if (strchr(separators, *at))
            last = at + 1;
    return last;
}

const char *fleck_path_leaf(const char *path)
{
    return after_last(path, "/\\");
}

const char *fleck_path_file_name(const char *path)
{
    return after_last(path, FLECK_SYSTEM_SEPARATORS);
}

const char *fleck_path_extension(const char *path)
{
    const char *dot = strrchr(fleck_path_leaf(path), '.');
    return dot ? dot : path + strlen(path);
}

bool fleck_path_ends_with(const char *path, const char *suffixes)
{
    const size_t path_length = strlen(path);
    while (*suffixes) {
        char suffix[32];
        const size_t length = strcspn(suffixes, " ");
        FLECK_ASSERT(length < sizeof suffix);
        snprintf(suffix, sizeof suffix, "%.*s", (int)length, suffixes);
        if (path_length >= length && fleck_same_word(path + path_length - length, suffix))
            return true;

        suffixes += length;
        suffixes += strspn(suffixes, " ");
    }
    return false;
}

void fleck_path_use_slashes(char *path)
{
    for (char *at = path; *at; at++)
        if (*at == '\\')
            *at = '/';
}

bool fleck_path_beside(const char *file, const char *name, fleck_path path)
{
    bool absolute = *name == '/' || *name == '\\' || (*name && name[1] == ':');
    int folder = absolute ? 0 : (int)(fleck_path_leaf(file) - file);
    if (snprintf(path, FLECK_PATH_BYTES, "%.*s%s", folder, file, name) >= FLECK_PATH_BYTES)
        return false;

    fleck_path_use_slashes(path + folder);
    return true;
}

// Takes ".", ".." and doubled slashes out of an absolute path.
static void simplify(char *whole)
{
    const size_t root = fleck_system_root_length(whole);
    if (!root)
        return;

    char *const path = whole + root - 1; // from the root's last slash
    char *end = path;
    for (const char *part = path; *part;) {
        part += strspn(part, "/");
        size_t length = strcspn(part, "/");
        if (length == 2 && !strncmp(part, "..", 2)) {
            while (end > path) {
                end--;
                if (*end == '/')
                    break;
            }
        } else if (length > 1 || (length == 1 && *part != '.')) {
            *end++ = '/';
            memmove(end, part, length);
            end += length;
        }
        part += length;
    }

    if (end == path)
        *end++ = '/';
    *end = '\0';
}

void fleck_path_absolute(const char *path, fleck_path absolute)
{
    const char *name = fleck_path_file_name(path);
    fleck_path folder, real;
    fleck_path_format(folder, "%.*s.", (int)(name - path), path);
    for (char *at = folder; (at = strpbrk(at, FLECK_SYSTEM_SEPARATORS)); at++)
        *at = '/';

    const int length = (int)(name - path);
    if (fleck_system_real_path(folder, real))
        fleck_path_format(absolute, "%s/%s", real, name);
    else if (fleck_system_root_length(folder))
        fleck_path_format(absolute, "%.*s%s", length, folder, name);
    else
        fleck_path_format(absolute, "%s/%.*s%s", fleck_system_real_path(".", real) ? real : "",
                          length, folder, name);
    simplify(absolute);
}

void fleck_path_resolve(const char *file, const char *name, fleck_path absolute)
{
    if (!fleck_path_beside(file, name, absolute))
        fleck_path_format(absolute, "%s", name);
    simplify(absolute);
}

void fleck_path_relative(const char *file, const char *absolute, fleck_path name)
{
    size_t shared = 0; // the length of the folders that both are in
    for (size_t i = 0; file[i] && file[i] == absolute[i]; i++)
        if (file[i] == '/')
            shared = i + 1;

    fleck_path up = "";
    size_t length = 0;
    if (shared) {
        for (const char *at = file + shared; *at && length + 4 < sizeof up; at++)
            if (*at == '/')
                length += (size_t)snprintf(up + length, 4, "../");
    }
    fleck_path_format(name, "%s%s", up, absolute + shared);
}
