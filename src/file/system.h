// What differs between operating systems about files. Paths are UTF-8, and a call that fails sets
// errno.
#ifndef FLECK_SYSTEM_H
#define FLECK_SYSTEM_H

#include "path.h"

#include <stdio.h>

#ifdef _WIN32
#define FLECK_SYSTEM_SEPARATORS "/\\"
#else
#define FLECK_SYSTEM_SEPARATORS "/"
#endif

// Changes when a file is written or replaced; all zero if there is no such regular file.
// `device` and `inode` identify the file, whatever name or link leads to it.
typedef struct fleck_stamp {
    int64_t exists, size, seconds, nanoseconds, device, inode;
} fleck_stamp;

FLECK_API fleck_stamp fleck_file_stamp(const char *path);
FLECK_API bool fleck_exists(const char *path);
FLECK_API bool fleck_is_folder(const char *path);
// Whether files can be made in a folder.
bool fleck_system_can_write_in(const char *folder);

FLECK_API FILE *fleck_system_open(const char *path);
// Fails with EEXIST if the name is taken.
FILE *fleck_system_create(const char *path);
// Gives a new file the permissions of the one that it will replace, and waits for the disk.
bool fleck_system_sync(FILE *file, const char *target);

// Maps a whole file that is not empty, to be read only. NULL on failure.
const void *fleck_system_map(const char *path, size_t *size);
void fleck_system_unmap(const void *bytes, size_t size);

// Replaces `to`.
FLECK_API bool fleck_system_rename(const char *from, const char *to);
// A hard link; EEXIST if `to` is taken.
bool fleck_system_link(const char *from, const char *to);
// A file, or an empty folder.
FLECK_API void fleck_system_remove(const char *path);

// For this user alone.
FLECK_API bool fleck_system_make_folder(const char *path);
// Is told each name in a folder, in any order, until it returns false.
typedef bool fleck_name_visitor(void *user, const char *name);
bool fleck_system_visit_folder(const char *path, fleck_name_visitor *visit, void *user);

// The length of "/" or "C:/" at the start of a path, or 0 if it is relative.
FLECK_API size_t fleck_system_root_length(const char *path);
// The absolute path of something that exists, with symbolic links followed and `/` between folders.
bool fleck_system_real_path(const char *path, fleck_path real);
// Fails for what a rename would replace and should not: a device, or a read-only file.
bool fleck_system_can_replace(const char *path);

#endif
