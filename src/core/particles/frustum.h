// A camera, as culling and drawing need it.
#ifndef FLECK_FRUSTUM_H
#define FLECK_FRUSTUM_H

#include "store.h"

#include "core/base/maths.h"
#include "fleck/draw.h"

#define FLECK_PLANES 6

typedef struct fleck_frustum {
    fleck_vec3 eye, right, up, forward;
    // With unit normals that point inward: left, right, bottom, top, and the two that limit the
    // depth. One at infinity is all zeros.
    float planes[FLECK_PLANES][4];
    float pixel[2]; // a pixel's size at depth d is pixel[0] + pixel[1] × d
    bool perspective;
    fleck_color_space color_space; // that is drawn in
} fleck_frustum;

// Its planes as columns, for a kernel: the parts of the normals, and the offsets. The lanes to
// spare are zeros, which cut nothing.
typedef struct fleck_plane_columns {
    float parts[4][FLECK_MAX_LANES];
} fleck_plane_columns;

// In place of a bit for each plane that cuts through something.
#define FLECK_OUT_OF_SIGHT (-1)

fleck_plane_columns fleck_planes_of(const fleck_frustum *frustum);
fleck_frustum fleck_frustum_of(const fleck_camera *camera);

static inline bool frustum_touches(const fleck_frustum *frustum, fleck_vec3 center, float radius)
{
    for (int i = 0; i < FLECK_PLANES; i++)
        if (vec3_dot(vec3_of(frustum->planes[i]), center) + frustum->planes[i][3] + radius < 0)
            return false;
    return true;
}

#endif
