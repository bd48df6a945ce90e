// The files that a load has read. Hot reload polls them, and no write may replace one.
#ifndef FLECK_INPUTS_H
#define FLECK_INPUTS_H

#include "text.h"

// Start from {0}.
typedef struct fleck_inputs {
    // For each file its stamp from before it was first read, then its path with a closing zero.
    // A file that was looked for and missing is here too.
    fleck_text entries;
} fleck_inputs;

FLECK_API void fleck_inputs_release(fleck_inputs *inputs);
FLECK_API void fleck_inputs_add(fleck_inputs *inputs, const char *path);
FLECK_API void fleck_inputs_add_all(fleck_inputs *inputs, const fleck_inputs *more);

// From now on each file that this thread reads through disk.h is added to `inputs`, so no reader
// can forget to report one. Returns the list that was tracking before; pass that back when done.
// With NULL nothing is recorded, which suits a search among files that may not be used.
FLECK_API fleck_inputs *fleck_inputs_track(fleck_inputs *inputs);
// Adds a file to the list that is tracking, if one is.
FLECK_API void fleck_inputs_note(const char *path);

FLECK_API bool fleck_inputs_changed(const fleck_inputs *inputs);

// Fails if `output` is one of the files, under any name or link. `inputs` may be NULL.
FLECK_API bool fleck_inputs_check(const fleck_inputs *inputs, const char *output,
                                  fleck_error *error);

#endif
