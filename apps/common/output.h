// Every file that the command or the editor writes goes through here. None replaces one of
// `inputs`, and an interrupt leaves the old files and no temporary one.
#ifndef COMMON_OUTPUT_H
#define COMMON_OUTPUT_H

#include "file/internal.h"

// Add files with fleck_batch_add and its like, and always finish.
fleck_write_batch output_begin(const fleck_inputs *inputs);
bool output_finish(fleck_write_batch *batch, bool commit, fleck_error *error);

// A batch of one file.
bool output_write(const fleck_inputs *inputs, const char *path, const void *bytes, size_t size,
                  fleck_error *error);
bool output_write_json(const fleck_inputs *inputs, const char *path, const fleck_node *node,
                       fleck_error *error);

// An effect with its assets, as fleck_description_export writes them.
bool output_export(const fleck_inputs *inputs, const char *path,
                   const fleck_description *description, fleck_error *error);

#endif
