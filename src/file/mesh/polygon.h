// Concave polygons. assimp's triangulation covers the notch of one as plain as an L.
#ifndef FLECK_POLYGON_H
#define FLECK_POLYGON_H

#include "file/text.h"

#include <assimp/mesh.h>

// These take a face of at least three corners.
bool fleck_polygon_has_area(const struct aiMesh *mesh, const struct aiFace *face);
bool fleck_polygon_is_convex(const struct aiMesh *mesh, const struct aiFace *face);

// Appends three vertex indices, as uint32_t, for each triangle. They keep the face's winding.
void fleck_polygon_triangulate(const struct aiMesh *mesh, const struct aiFace *face,
                               fleck_text *indices);

#endif
