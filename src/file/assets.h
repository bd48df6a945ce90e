// Meshes from their files.
#ifndef FLECK_ASSETS_H
#define FLECK_ASSETS_H

#include "fleck/file.h"

typedef struct fleck_mesh_source {
    const void *bytes;
    size_t size;
    const char *path; // where the bytes came from, or NULL; a .gltf names more files beside it
    bool in_metres;   // apply the unit that an FBX file declares
    // Not NULL: only the meshes of the node of this name, or else of the first that has any, and
    // without the nodes' transforms.
    const char *part;
} fleck_mesh_source;

FLECK_API bool fleck_decode_mesh(fleck_description *description, const char *name,
                                 const fleck_mesh_source *source, fleck_error *error);

#endif
