// The internal library that fleck::file offers to the apps: paths, text, JSON, and reading and
// writing files. It is not installed and promises nothing between releases. Apart from this header
// and core/base/, the apps use only the public headers.
#ifndef FLECK_FILE_INTERNAL_H
#define FLECK_FILE_INTERNAL_H

#include "fleck/file.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "bank_file.h"
#include "disk.h"
#include "folder.h"
#include "inputs.h"
#include "json.h"
#include "load.h"
#include "path.h"
#include "system.h"
#include "text.h"
#include "write.h"

// From fleck::import: fleck_description_export, as part of a batch.
FLECK_API bool fleck_batch_add_export(fleck_write_batch *batch,
                                      const fleck_description *description, const char *path,
                                      fleck_error *error);

#ifdef __cplusplus
}
#endif
#endif
