// Filling in a fleck_error.
#ifndef FLECK_ERROR_H
#define FLECK_ERROR_H

#include "fleck/base.h"
#include "macros.h"

// Writes "name: place: cause", leaving out parts that are NULL or empty. Returns false.
FLECK_API bool fleck_fail(fleck_error *error, fleck_status status, const char *name,
                          const char *place, const char *format, ...) FLECK_PRINTF(5);
FLECK_API bool fleck_fail_memory(fleck_error *error, const char *name);

#endif
