#include "write.h"

#include "disk.h"
#include "fleck/file.h"

#include <errno.h>
#include <string.h>

enum { MAX_TEMPORARY_NAMES = 100000 };

typedef struct pending_file {
    fleck_path path;      // as it was given
    fleck_path target;    // a symbolic link stays one: the file that it points to is replaced
    fleck_path temporary; // empty once it has been renamed
    fleck_path backup;    // a second name of the old file during the commit; or empty
    bool is_new;
} pending_file;

static size_t file_count(const fleck_write_batch *batch)
{
    return batch->files.used / sizeof(pending_file);
}

bool fleck_check_output(const fleck_inputs *inputs, const char *path, fleck_error *error)
{
    if (!path || !*path)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "the file has no name");
    if (strlen(path) + 32 > FLECK_PATH_BYTES)
        return fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "the path is too long");
    if (!fleck_inputs_check(inputs, path, error))
        return false;
    if (!fleck_system_can_replace(path))
        return fleck_fail_errno(error, path, "write");

    fleck_path real, folder;
    const char *target = fleck_system_real_path(path, real) ? real : path;
    fleck_path_format(folder, "%.*s.", (int)(fleck_path_file_name(target) - target), target);
    return fleck_system_can_write_in(folder) || fleck_fail_errno(error, path, "write");
}

// In the target's folder, since a rename cannot leave a file system.
static bool name_temporary(const char *target, int number, fleck_path temporary)
{
    const int folder_length = (int)(fleck_path_file_name(target) - target);
    errno = ENAMETOOLONG;
    return fleck_path_format(temporary, "%.*s.fleck-%d.tmp", folder_length, target, number);
}

// Exclusive creation keeps two writers apart.
static FILE *create_temporary(pending_file *file)
{
    for (int number = 0; number < MAX_TEMPORARY_NAMES; number++) {
        if (!name_temporary(file->target, number, file->temporary))
            break;
        FILE *stream = fleck_system_create(file->temporary);
        if (stream || errno != EEXIST)
            return stream;
    }
    return NULL;
}

static bool write_temporary(pending_file *file, const void *bytes, size_t size, fleck_error *error)
{
    FILE *stream = create_temporary(file);
    if (!stream)
        return fleck_fail_errno(error, file->path, "write");

    bool written = (!size || fwrite(bytes, 1, size, stream) == size) && !fflush(stream) &&
                   fleck_system_sync(stream, file->target);
    if (!written)
        fleck_fail_errno(error, file->path, "write");
    if (fclose(stream) != 0 && written)
        written = fleck_fail_errno(error, file->path, "write");

    if (!written)
        fleck_system_remove(file->temporary);
    return written;
}

bool fleck_batch_add(fleck_write_batch *batch, const char *path, const void *bytes, size_t size,
                     fleck_error *error)
{
    if (!fleck_check_output(batch->inputs, path, error))
        return false;

    pending_file file = {.is_new = !fleck_file_stamp(path).exists};
    fleck_path_format(file.path, "%s", path);
    if (!fleck_system_real_path(path, file.target))
        fleck_path_format(file.target, "%s", path);
    if (!write_temporary(&file, bytes, size, error))
        return false;

    if (fleck_buffer_append(&batch->files, NULL, &file, sizeof file))
        return true;
    fleck_system_remove(file.temporary);
    return fleck_fail_memory(error, path);
}

const char *fleck_batch_pending_path(const fleck_write_batch *batch, const char *path)
{
    const pending_file *files = batch->files.data;
    for (size_t i = 0; i < file_count(batch); i++)
        if (fleck_same_word(files[i].path, path))
            return strcmp(files[i].path, path) == 0 ? files[i].temporary : NULL;
    return path;
}

// On a file system with no hard links there is no backup, and so no way back after a rename.
static void make_backup(pending_file *file)
{
    for (int number = 0; number < MAX_TEMPORARY_NAMES; number++) {
        if (!name_temporary(file->target, number, file->backup))
            break;
        if (fleck_system_link(file->target, file->backup))
            return;
        if (errno != EEXIST)
            break;
    }
    *file->backup = '\0';
}

static void roll_back(pending_file *file)
{
    if (file->is_new)
        fleck_system_remove(file->target);
    else if (*file->backup)
        fleck_system_rename(file->backup, file->target);
    *file->backup = '\0';
}

static bool commit_files(pending_file *files, size_t count, fleck_error *error)
{
    for (size_t i = 0; i < count; i++) {
        pending_file *file = &files[i];
        if (!file->is_new && i + 1 < count)
            make_backup(file);

        if (!fleck_system_rename(file->temporary, file->target)) {
            fleck_fail_errno(error, file->path, "write");
            while (i > 0)
                roll_back(&files[--i]);
            return false;
        }
        *file->temporary = '\0';
    }
    return true;
}

bool fleck_batch_finish(fleck_write_batch *batch, bool commit, fleck_error *error)
{
    pending_file *files = batch->files.data;
    const bool committed = commit && commit_files(files, file_count(batch), error);

    for (size_t i = 0; i < file_count(batch); i++) {
        if (*files[i].temporary)
            fleck_system_remove(files[i].temporary);
        if (*files[i].backup)
            fleck_system_remove(files[i].backup);
    }
    fleck_buffer_release(&batch->files, NULL);
    return committed;
}

bool fleck_file_write(const char *path, const void *bytes, size_t size, fleck_error *error)
{
    fleck_write_batch batch = {0};
    const bool added = fleck_batch_add(&batch, path, bytes, size, error);
    return fleck_batch_finish(&batch, added, error);
}
