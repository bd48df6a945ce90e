// Files and paths.
#ifndef FLECK_DISK_H
#define FLECK_DISK_H

#include "text.h"

#define FLECK_PATH_BYTES 4096
#define FLECK_MAX_ASSET_BYTES ((size_t)256 << 20)

// Changes when a file is written or replaced; all zero if there is no such regular file.
typedef struct fleck_stamp {
    int64_t exists, size, seconds, nanoseconds, identity;
} fleck_stamp;

FLECK_API fleck_stamp fleck_file_stamp(const char *path);

// Both leave `bytes` empty when they fail. An effect file may be a pipe. An asset is named by a
// file that may be hostile, so it must be a regular file.
FLECK_API bool fleck_read_effect_file(const char *path, fleck_text *bytes, fleck_error *error);
FLECK_API bool fleck_read_asset_file(const char *path, fleck_text *bytes, fleck_error *error);

bool fleck_fail_too_large(fleck_error *error, const char *name, size_t limit);

// The part after the last `/` or `\`.
FLECK_API const char *fleck_path_leaf(const char *path);

// The leaf's last ".suffix", or its end.
FLECK_API const char *fleck_path_extension(const char *path);

// The path of `name`, with `\` turned to `/`, as seen from the folder that holds `file`. An
// absolute name stands alone. False if it is too long.
FLECK_API bool fleck_path_beside(const char *file, const char *name, char path[FLECK_PATH_BYTES]);

#endif
