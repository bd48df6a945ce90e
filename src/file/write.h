// Writes files whole, together, and never over an input.
#ifndef FLECK_WRITE_H
#define FLECK_WRITE_H

#include "inputs.h"

// Files that belong together. Each is written under a temporary name, and committing renames them
// all. Start from {inputs}, and end with fleck_batch_finish.
typedef struct fleck_write_batch {
    const fleck_inputs *inputs; // none of these may be replaced; or NULL
    fleck_buffer files;
} fleck_write_batch;

// Says before the work is done that its result could not be written to `path`.
FLECK_API bool fleck_check_output(const fleck_inputs *inputs, const char *path, fleck_error *error);

FLECK_API bool fleck_batch_add(fleck_write_batch *batch, const char *path, const void *bytes,
                               size_t size, fleck_error *error);

// Where the bytes that the batch has for `path` can be read; `path` itself if it has none. NULL if
// it has that name in another letter case, since many file systems would make one file of the two.
FLECK_API const char *fleck_batch_pending_path(const fleck_write_batch *batch, const char *path);

// With `commit`, puts all the files in place, or fails and leaves all the old ones. Otherwise drops
// them and returns false. No temporary file stays.
FLECK_API bool fleck_batch_finish(fleck_write_batch *batch, bool commit, fleck_error *error);

#endif
