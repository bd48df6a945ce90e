// JSON for the libraries that are built on fleck::file.
#ifndef FLECK_JSON_H
#define FLECK_JSON_H

#include "fleck/file.h"
#include "write.h"

// fleck_node_parse for text that has been through fleck_text_decode. The node may be left half
// filled. With `repeats`, the last of two equal keys counts, as in JavaScript.
FLECK_API bool fleck_json_read(fleck_node *node, const fleck_text *text, bool repeats,
                               const char *name, fleck_error *error);

// The same from a file's bytes, which must hold an object.
bool fleck_json_read_object(fleck_node *node, const void *bytes, size_t size, const char *name,
                            fleck_error *error);

// What fleck_node_print gives.
FLECK_API void fleck_json_write(fleck_text *text, const fleck_node *node);

// fleck_node_save, as part of a batch.
FLECK_API bool fleck_batch_add_json(fleck_write_batch *batch, const char *path,
                                    const fleck_node *node, fleck_error *error);

#endif
