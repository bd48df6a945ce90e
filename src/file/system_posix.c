#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for fsync, realpath and st_mtim

#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

fleck_stamp fleck_file_stamp(const char *path)
{
    struct stat about;
    if (stat(path, &about) || !S_ISREG(about.st_mode))
        return (fleck_stamp){0};
    return (fleck_stamp){.exists = 1,
                         .size = about.st_size,
                         .seconds = about.st_mtim.tv_sec,
                         .nanoseconds = about.st_mtim.tv_nsec,
                         .device = (int64_t)about.st_dev,
                         .inode = (int64_t)about.st_ino};
}

bool fleck_is_folder(const char *path)
{
    struct stat about;
    return !stat(path, &about) && S_ISDIR(about.st_mode);
}

bool fleck_system_can_write_in(const char *folder)
{
    return !access(folder, W_OK);
}

FILE *fleck_system_open(const char *path)
{
    return fopen(path, "rb");
}

const void *fleck_system_map(const char *path, size_t *size)
{
    FILE *file = fleck_system_open(path);
    if (!file)
        return NULL;

    struct stat about;
    void *bytes = MAP_FAILED;
    if (!fstat(fileno(file), &about)) {
        *size = (size_t)about.st_size;
        bytes = mmap(NULL, *size, PROT_READ, MAP_PRIVATE, fileno(file), 0);
    }

    const int cause = errno;
    fclose(file);
    errno = cause;
    return bytes == MAP_FAILED ? NULL : bytes;
}

void fleck_system_unmap(const void *bytes, size_t size)
{
    munmap((void *)bytes, size);
}

FILE *fleck_system_create(const char *path)
{
    return fopen(path, "wbx");
}

bool fleck_system_sync(FILE *file, const char *target)
{
    struct stat about;
    if (!stat(target, &about))
        fchmod(fileno(file), about.st_mode & 0777);
    return !fsync(fileno(file)) || errno == EINVAL;
}

bool fleck_system_rename(const char *from, const char *to)
{
    return !rename(from, to);
}

bool fleck_system_link(const char *from, const char *to)
{
    return !link(from, to);
}

void fleck_system_remove(const char *path)
{
    remove(path);
}

bool fleck_system_real_path(const char *path, fleck_path real)
{
    char *found = realpath(path, NULL);
    bool fits = found && fleck_path_format(real, "%s", found);
    free(found);
    return fits;
}

bool fleck_system_can_replace(const char *path)
{
    struct stat about;
    if (stat(path, &about))
        return errno == ENOENT;

    errno = S_ISDIR(about.st_mode) ? EISDIR : EPERM;
    return S_ISREG(about.st_mode) && !access(path, W_OK);
}

bool fleck_exists(const char *path)
{
    return !access(path, F_OK);
}

bool fleck_system_make_folder(const char *path)
{
    return !mkdir(path, 0700);
}

bool fleck_system_visit_folder(const char *path, fleck_name_visitor *visit, void *user)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;

    bool going = true;
    for (const struct dirent *entry; going && (entry = readdir(folder));)
        going = visit(user, entry->d_name);
    closedir(folder);
    return true;
}

size_t fleck_system_root_length(const char *path)
{
    return *path == '/';
}
