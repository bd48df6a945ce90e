#include "disk.h"

#include "fleck/file.h"

#include <errno.h>
#include <string.h>

bool fleck_fail_errno(fleck_error *error, const char *path, const char *verb)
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
    FILE *file = fleck_system_open(path);
    if (!file)
        return fleck_fail_errno(error, path, "read");

    char chunk[16384];
    size_t size;
    bool is_bank = false;
    do {
        size = fread(chunk, 1, sizeof chunk, file);
        if (!bytes->size && fleck_is_pack(chunk, size))
            limit = FLECK_MAX_ASSET_BYTES;
        is_bank = !bytes->size && fleck_is_bank(chunk, size);
        fleck_text_append(bytes, chunk, size);
    } while (size == sizeof chunk && bytes->size <= limit && !bytes->failed && !is_bank);

    bool done = false;
    if (ferror(file))
        fleck_fail_errno(error, path, "read");
    else if (is_bank)
        fleck_fail(error, FLECK_ERROR_INVALID, path, NULL,
                   "this is a bank; name one of its effects, as in \"%.400s:NAME\"", path);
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
    path = path ? path : "";
    fleck_inputs_note(path);
    return read_file(path, FLECK_MAX_FILE_BYTES, bytes, error);
}

bool fleck_read_asset_file(const char *path, fleck_text *bytes, fleck_error *error)
{
    *bytes = (fleck_text){0};
    fleck_inputs_note(path);
    if (!fleck_file_stamp(path).exists)
        return fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "there is no such file");
    return read_file(path, FLECK_MAX_ASSET_BYTES, bytes, error);
}
