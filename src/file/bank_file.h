// Effects that are named as "FILE:NAME", where the file is a bank.
#ifndef FLECK_BANK_FILE_H
#define FLECK_BANK_FILE_H

#include "path.h"

#include "fleck/file.h"

// Returns NAME, and writes FILE. NULL if the path is not of that form, or is itself a file's.
FLECK_API const char *fleck_split_bank_path(const char *path, fleck_path file);

// The description has its own assets, or those of the definition's cache, so the file may change
// while its effect plays.
fleck_description *fleck_description_from_bank_file(const char *file, const char *name,
                                                    const fleck_effect_definition *definition,
                                                    fleck_error *error);

#endif
