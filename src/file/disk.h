// Reads files. Each read is reported to the list that is tracking inputs (inputs.h).
#ifndef FLECK_DISK_H
#define FLECK_DISK_H

#include "inputs.h"
#include "system.h"
#include "text.h"

#define FLECK_MAX_ASSET_BYTES ((size_t)256 << 20)

// Both leave `bytes` empty when they fail. An effect file may be a pipe. An asset is named by a
// file that may be hostile, so it must be a regular file.
FLECK_API bool fleck_read_effect_file(const char *path, fleck_text *bytes, fleck_error *error);
FLECK_API bool fleck_read_asset_file(const char *path, fleck_text *bytes, fleck_error *error);

bool fleck_fail_too_large(fleck_error *error, const char *name, size_t limit);
// "cannot VERB it", and what errno says.
bool fleck_fail_errno(fleck_error *error, const char *path, const char *verb);

#endif
