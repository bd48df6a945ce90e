#include "system.h"

#include <ctype.h>
#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

typedef struct wide_path {
    wchar_t letters[FLECK_PATH_BYTES];
} wide_path;

static const wchar_t *widen(const char *path, wide_path *wide)
{
    int length = MultiByteToWideChar(CP_UTF8, 0, path, -1, wide->letters, FLECK_PATH_BYTES);
    return length ? wide->letters : L"";
}

static bool narrow(const wchar_t *wide, fleck_path path)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, FLECK_PATH_BYTES, NULL, NULL) != 0;
}

// Opens a file or a folder only to ask about it.
static HANDLE open_to_ask(const char *path)
{
    wide_path wide;
    return CreateFileW(widen(path, &wide), 0,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static int64_t join_halves(DWORD high, DWORD low)
{
    return (int64_t)((uint64_t)high << 32 | low);
}

fleck_stamp fleck_file_stamp(const char *path)
{
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return (fleck_stamp){0};

    BY_HANDLE_FILE_INFORMATION about;
    const bool regular = GetFileType(file) == FILE_TYPE_DISK &&
                         GetFileInformationByHandle(file, &about) &&
                         !(about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
    CloseHandle(file);
    if (!regular)
        return (fleck_stamp){0};

    // Windows counts ticks of 100 ns from 1601.
    const int64_t ticks_per_second = 10000000, seconds_to_1970 = 11644473600;
    const int64_t ticks =
        join_halves(about.ftLastWriteTime.dwHighDateTime, about.ftLastWriteTime.dwLowDateTime);
    return (fleck_stamp){.exists = 1,
                         .size = join_halves(about.nFileSizeHigh, about.nFileSizeLow),
                         .seconds = ticks / ticks_per_second - seconds_to_1970,
                         .nanoseconds = ticks % ticks_per_second * 100,
                         .device = about.dwVolumeSerialNumber,
                         .inode = join_halves(about.nFileIndexHigh, about.nFileIndexLow)};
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
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(file)); // NOLINT(performance-no-int-to-ptr)
    HANDLE mapping = CreateFileMappingW(handle, NULL, PAGE_READONLY, 0, 0, NULL);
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
    if (_wremove(widen(path, &wide)))
        _wrmdir(wide.letters);
}

bool fleck_system_real_path(const char *path, fleck_path real)
{
    HANDLE file = open_to_ask(path);
    errno = ENOENT;
    if (file == INVALID_HANDLE_VALUE)
        return false;

    wide_path wide;
    fleck_path text;
    const DWORD length = GetFinalPathNameByHandleW(file, wide.letters, FLECK_PATH_BYTES, 0);
    CloseHandle(file);
    if (!length || length >= FLECK_PATH_BYTES || !narrow(wide.letters, text))
        return false;

    // It is "//?/C:/folder" or "//?/UNC/server/folder".
    fleck_path_use_slashes(text);
    const char *const network = "//?/UNC/";
    return strncmp(text, network, strlen(network))
               ? fleck_path_format(real, "%s", text + strlen("//?/"))
               : fleck_path_format(real, "//%s", text + strlen(network));
}

bool fleck_system_can_replace(const char *path)
{
    if (!fleck_exists(path))
        return true;

    wide_path wide;
    errno = fleck_is_folder(path) ? EISDIR : EPERM;
    return fleck_file_stamp(path).exists && !_waccess(widen(path, &wide), 2);
}

bool fleck_exists(const char *path)
{
    wide_path wide;
    return GetFileAttributesW(widen(path, &wide)) != INVALID_FILE_ATTRIBUTES;
}

bool fleck_system_make_folder(const char *path)
{
    wide_path wide;
    return !_wmkdir(widen(path, &wide));
}

bool fleck_system_visit_folder(const char *path, fleck_name_visitor *visit, void *user)
{
    fleck_path text;
    wide_path wide;
    struct _wfinddata64_t entry;
    fleck_path_format(text, "%s/*", path);
    const intptr_t search = _wfindfirst64(widen(text, &wide), &entry);
    if (search == -1)
        return fleck_is_folder(path) && errno == ENOENT; // an empty drive has not even a "."

    bool going = true;
    do {
        if (narrow(entry.name, text))
            going = visit(user, text);
    } while (going && !_wfindnext64(search, &entry));
    _findclose(search);
    return true;
}

// "C:/", "//server/", or the present drive's "/".
size_t fleck_system_root_length(const char *path)
{
    if (isalpha((unsigned char)*path) && path[1] == ':' && path[2] == '/')
        return 3;
    if (!strncmp(path, "//", 2) && strchr(path + 2, '/'))
        return (size_t)(strchr(path + 2, '/') + 1 - path);
    return *path == '/';
}
