// Paths as text, in UTF-8. Only fleck_path_absolute looks at the disk.
#ifndef FLECK_PATH_H
#define FLECK_PATH_H

#include "core/base/support.h"

#define FLECK_PATH_BYTES 4096

typedef char fleck_path[FLECK_PATH_BYTES];

// Leaves the path empty rather than cut short. No argument may be `path` itself.
FLECK_API bool fleck_path_format(fleck_path path, const char *format, ...) FLECK_PRINTF(2);

// The last part of a path that a file gives, from any system: after the last `/` or `\`.
FLECK_API const char *fleck_path_leaf(const char *path);
// The last part of a path of this system. Only on Windows does `\` separate.
FLECK_API const char *fleck_path_file_name(const char *path);
// The leaf's last ".suffix", or its end.
FLECK_API const char *fleck_path_extension(const char *path);

// In any letter case. `suffixes` are separated by spaces: ".png .jpg".
FLECK_API bool fleck_path_ends_with(const char *path, const char *suffixes);

// Turns each `\` to `/`.
void fleck_path_use_slashes(char *path);

// The path of `name`, with `\` turned to `/`, as seen from the folder that holds `file`. An
// absolute name stands alone. False if it is too long.
FLECK_API bool fleck_path_beside(const char *file, const char *name, fleck_path path);

// From the root, with the links among its folders followed. The file need not exist.
FLECK_API void fleck_path_absolute(const char *path, fleck_path absolute);
// Where `name` leads from the folder of `file`, which is absolute; and the reverse.
FLECK_API void fleck_path_resolve(const char *file, const char *name, fleck_path absolute);
FLECK_API void fleck_path_relative(const char *file, const char *absolute, fleck_path name);

#endif
