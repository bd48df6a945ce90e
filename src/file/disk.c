#ifndef _WIN32
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for fsync, realpath and st_mtim
#endif

#include "disk.h"

#include "fleck/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>

typedef struct wide_path {
    wchar_t letters[FLECK_PATH_BYTES];
} wide_path;

static const wchar_t *widen(const char *path, wide_path *wide)
{
    int length = MultiByteToWideChar(CP_UTF8, 0, path, -1, wide->letters, FLECK_PATH_BYTES);
    return length ? wide->letters : L"";
}

static FILE *open_file(const char *path, bool create)
{
    wide_path wide;
    if (!create)
        return _wfopen(widen(path, &wide), L"rb");
    // The older of Windows' two C libraries has no "x" mode.
    const int handle = _wopen(widen(path, &wide), _O_WRONLY | _O_BINARY | _O_CREAT | _O_EXCL,
                              _S_IREAD | _S_IWRITE);
    FILE *file = handle < 0 ? NULL : _fdopen(handle, "wb");
    if (handle >= 0 && !file)
        _close(handle);
    return file;
}

static void remove_file(const char *path)
{
    wide_path wide;
    _wremove(widen(path, &wide));
}

static bool find_target(const char *path, char target[FLECK_PATH_BYTES])
{
    return snprintf(target, FLECK_PATH_BYTES, "%s", path) < FLECK_PATH_BYTES;
}

static bool make_lasting(FILE *file, const char *target)
{
    (void)target;
    return !_commit(_fileno(file));
}

static bool replace_file(const char *from, const char *to)
{
    wide_path wide[2];
    errno = EACCES;
    return MoveFileExW(widen(from, &wide[0]), widen(to, &wide[1]), MOVEFILE_REPLACE_EXISTING);
}

fleck_stamp fleck_file_stamp(const char *path)
{
    wide_path wide;
    WIN32_FILE_ATTRIBUTE_DATA about;
    if (!GetFileAttributesExW(widen(path, &wide), GetFileExInfoStandard, &about) ||
        about.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_DEVICE))
        return (fleck_stamp){0};
    return (fleck_stamp){1, about.nFileSizeLow, about.ftLastWriteTime.dwHighDateTime,
                         about.ftLastWriteTime.dwLowDateTime, 0};
}
#else
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static FILE *open_file(const char *path, bool create)
{
    return fopen(path, create ? "wbx" : "rb");
}

static void remove_file(const char *path)
{
    remove(path);
}

// A symbolic link stays one: the file that it points to is replaced. A rename would also replace a
// device or a read-only file, so those are refused.
static bool find_target(const char *path, char target[FLECK_PATH_BYTES])
{
    struct stat about;
    if (!stat(path, &about)) {
        errno = S_ISDIR(about.st_mode) ? EISDIR : EPERM;
        if (!S_ISREG(about.st_mode) || access(path, W_OK))
            return false;
    }
    char *real = realpath(path, NULL);
    int length = snprintf(target, FLECK_PATH_BYTES, "%s", real ? real : path);
    free(real);
    errno = ENAMETOOLONG;
    return length < FLECK_PATH_BYTES;
}

// Gives the file the permissions of the one that it replaces, and waits for the disk.
static bool make_lasting(FILE *file, const char *target)
{
    struct stat about;
    if (!stat(target, &about))
        fchmod(fileno(file), about.st_mode & 0777);
    return !fsync(fileno(file)) || errno == EINVAL;
}

static bool replace_file(const char *from, const char *to)
{
    return !rename(from, to);
}

fleck_stamp fleck_file_stamp(const char *path)
{
    struct stat about;
    if (stat(path, &about) || !S_ISREG(about.st_mode))
        return (fleck_stamp){0};
    return (fleck_stamp){1, about.st_size, about.st_mtim.tv_sec, about.st_mtim.tv_nsec,
                         (int64_t)about.st_ino};
}
#endif

static bool fail_with_errno(fleck_error *error, const char *path, const char *verb)
{
    return fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "cannot %s it: %s", verb,
                      strerror(errno));
}

bool fleck_fail_too_large(fleck_error *error, const char *name, size_t limit)
{
    return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL,
                      "the file is larger than the limit of %d MiB", (int)(limit >> 20));
}

static bool read_file(const char *path, size_t limit, fleck_text *bytes, fleck_error *error)
{
    *bytes = (fleck_text){0};
    FILE *file = open_file(path, false);
    if (!file)
        return fail_with_errno(error, path, "read");
    char chunk[16384];
    size_t size;
    do {
        size = fread(chunk, 1, sizeof chunk, file);
        if (!bytes->size && fleck_is_pack(chunk, size))
            limit = FLECK_MAX_ASSET_BYTES;
        fleck_text_append(bytes, chunk, size);
    } while (size == sizeof chunk && bytes->size <= limit && !bytes->failed);
    bool done = false;
    if (ferror(file))
        fail_with_errno(error, path, "read");
    else if (bytes->failed)
        fleck_fail_memory(error, path);
    else
        done = bytes->size <= limit || fleck_fail_too_large(error, path, limit);
    fclose(file);
    if (!done)
        fleck_text_free(bytes);
    return done;
}

bool fleck_read_effect_file(const char *path, fleck_text *bytes, fleck_error *error)
{
    return read_file(path ? path : "", FLECK_MAX_FILE_BYTES, bytes, error);
}

bool fleck_read_asset_file(const char *path, fleck_text *bytes, fleck_error *error)
{
    *bytes = (fleck_text){0};
    if (!fleck_file_stamp(path).exists)
        return fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "there is no such file");
    return read_file(path, FLECK_MAX_ASSET_BYTES, bytes, error);
}

bool fleck_file_write(const char *path, const void *bytes, size_t size, fleck_error *error)
{
    if (!path || !*path)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "the file has no name");
    char target[FLECK_PATH_BYTES];
    if (!find_target(path, target))
        return fail_with_errno(error, path, "write");
    // Exclusive creation keeps two writers apart.
    char temporary[FLECK_PATH_BYTES + 32];
    FILE *file = NULL;
    errno = EEXIST;
    for (int attempt = 0; !file && errno == EEXIST && attempt < 10000; attempt++) {
        snprintf(temporary, sizeof temporary, "%.*s.fleck-%d.tmp",
                 (int)(fleck_path_leaf(target) - target), target, attempt);
        file = open_file(temporary, true);
    }
    if (!file)
        return fail_with_errno(error, path, "write");
    bool done = (!size || fwrite(bytes, 1, size, file) == size) && !fflush(file) &&
                make_lasting(file, target);
    if (!done)
        fail_with_errno(error, path, "write");
    bool closed = !fclose(file);
    if (done && !(closed && replace_file(temporary, target)))
        done = fail_with_errno(error, path, "write");
    if (!done)
        remove_file(temporary);
    return done;
}

const char *fleck_path_leaf(const char *path)
{
    const char *leaf = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            leaf = path + 1;
    return leaf;
}

const char *fleck_path_extension(const char *path)
{
    const char *dot = strrchr(fleck_path_leaf(path), '.');
    return dot ? dot : path + strlen(path);
}

bool fleck_path_beside(const char *file, const char *name, char path[FLECK_PATH_BYTES])
{
    bool absolute = *name == '/' || *name == '\\' || (*name && name[1] == ':');
    int folder = absolute ? 0 : (int)(fleck_path_leaf(file) - file);
    if (snprintf(path, FLECK_PATH_BYTES, "%.*s%s", folder, file, name) >= FLECK_PATH_BYTES)
        return false;
    for (char *at = path + folder; *at; at++)
        if (*at == '\\')
            *at = '/';
    return true;
}
