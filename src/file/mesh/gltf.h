// A glTF file in memory: its JSON, and all its buffers as one.
#ifndef FLECK_GLTF_H
#define FLECK_GLTF_H

#include "formats.h"

enum { GLTF_FLOAT = 5126 };

typedef struct gltf_file {
    const char *name;
    fleck_error *error;
    fleck_node *root;
    fleck_text binary; // every buffer view has been rebased on it
} gltf_file;

// An accessor's numbers, whatever type they are stored in. Release `numbers` with free.
typedef struct gltf_values {
    size_t count; // of elements
    int width;    // the numbers in each
    double *numbers;
} gltf_values;

// Returns false.
bool fleck_gltf_refuse(const gltf_file *file, const char *place, const char *cause);

// The item of one of the root's lists that the number `index` names; or NULL.
fleck_node *fleck_gltf_item(const gltf_file *file, const char *list, const fleck_node *index);

// `root` is an empty object to fill. `binary` is to be freed in any case.
bool fleck_gltf_read(gltf_file *file, const fleck_mesh_source *source);
bool fleck_gltf_is_version_1(const gltf_file *file);
void fleck_gltf_write_glb(gltf_file *file, fleck_text *glb);

// `place` says in an error what the accessor is for.
bool fleck_gltf_read_accessor(const gltf_file *file, const fleck_node *accessor, const char *place,
                              int width, gltf_values *values);
// Stores the values as floats in a new accessor, and returns its index.
int fleck_gltf_add_accessor(gltf_file *file, const gltf_values *values);

#endif
