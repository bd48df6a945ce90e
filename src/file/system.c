#ifndef _WIN32
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for fsync, realpath and st_mtim
#endif

#include "system.h"

#include <errno.h>
#include <stdlib.h>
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

fleck_stamp fleck_file_stamp(const char *path)
{
    wide_path wide;
    HANDLE file =
        CreateFileW(widen(path, &wide), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return (fleck_stamp){0};

    BY_HANDLE_FILE_INFORMATION about;
    bool regular = GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &about);
    CloseHandle(file);
    if (!regular)
        return (fleck_stamp){0};
    return (fleck_stamp){1,
                         about.nFileSizeLow,
                         about.ftLastWriteTime.dwHighDateTime,
                         about.ftLastWriteTime.dwLowDateTime,
                         about.dwVolumeSerialNumber,
                         (int64_t)((uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow)};
}

bool fleck_is_folder(const char *path)
{
    wide_path wide;
    DWORD attributes = GetFileAttributesW(widen(path, &wide));
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

bool fleck_system_can_write_in(const char *folder)
{
    wide_path wide;
    return !_waccess(widen(folder, &wide), 2);
}

FILE *fleck_system_open(const char *path)
{
    wide_path wide;
    return _wfopen(widen(path, &wide), L"rb");
}

const void *fleck_system_map(const char *path, size_t *size)
{
    FILE *file = fleck_system_open(path);
    if (!file)
        return NULL;

    *size = (size_t)_filelengthi64(_fileno(file));
    HANDLE mapping =
        CreateFileMappingW((HANDLE)_get_osfhandle(_fileno(file)), NULL, PAGE_READONLY, 0, 0, NULL);
    const void *bytes = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
    if (mapping)
        CloseHandle(mapping);
    fclose(file);

    if (!bytes)
        errno = EIO;
    return bytes;
}

void fleck_system_unmap(const void *bytes, size_t size)
{
    (void)size;
    UnmapViewOfFile(bytes);
}

FILE *fleck_system_create(const char *path)
{
    // The older of Windows' two C libraries has no "x" mode.
    wide_path wide;
    const int handle = _wopen(widen(path, &wide), _O_WRONLY | _O_BINARY | _O_CREAT | _O_EXCL,
                              _S_IREAD | _S_IWRITE);
    FILE *file = handle < 0 ? NULL : _fdopen(handle, "wb");
    if (handle >= 0 && !file)
        _close(handle);
    return file;
}

bool fleck_system_sync(FILE *file, const char *target)
{
    (void)target;
    return !_commit(_fileno(file));
}

bool fleck_system_rename(const char *from, const char *to)
{
    wide_path wide[2];
    errno = EACCES;
    return MoveFileExW(widen(from, &wide[0]), widen(to, &wide[1]), MOVEFILE_REPLACE_EXISTING);
}

bool fleck_system_link(const char *from, const char *to)
{
    wide_path wide[2];
    bool linked = CreateHardLinkW(widen(to, &wide[0]), widen(from, &wide[1]), NULL);
    errno = GetLastError() == ERROR_ALREADY_EXISTS ? EEXIST : EACCES;
    return linked;
}

void fleck_system_remove(const char *path)
{
    wide_path wide;
    _wremove(widen(path, &wide));
}

bool fleck_system_real_path(const char *path, fleck_path real)
{
    wide_path wide[2];
    return _wfullpath(wide[1].letters, widen(path, &wide[0]), FLECK_PATH_BYTES) &&
           WideCharToMultiByte(CP_UTF8, 0, wide[1].letters, -1, real, FLECK_PATH_BYTES, NULL, NULL);
}

bool fleck_system_can_replace(const char *path)
{
    wide_path wide;
    return !_waccess(widen(path, &wide), 2) || errno == ENOENT;
}
#else
#include <sys/mman.h>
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
#endif
