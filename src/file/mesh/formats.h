// assimp misreads some ordinary OBJ and glTF files without a word. So each file is first checked
// and rewritten in the plain form that it reads correctly. A file that was plain already gives the
// same vertices in the same order, which snapshots rely on.
#ifndef FLECK_MESH_FORMATS_H
#define FLECK_MESH_FORMATS_H

#include "file/assets.h"
#include "file/text.h"

bool fleck_normalize_obj(const fleck_mesh_source *source, const char *name, fleck_text *obj,
                         fleck_error *error);

// From a .gltf or a .glb, to one GLB that names no other file. It leaves `glb` empty for the old
// glTF 1.0, which assimp reads as it is.
bool fleck_normalize_gltf(const fleck_mesh_source *source, const char *name, fleck_text *glb,
                          fleck_error *error);

#endif
