#include "polygon.h"

#include "core/base/maths.h"

#include <stdlib.h>
#include <string.h>

// The corners that are left, in order.
typedef struct polygon {
    const struct aiVector3D *positions;
    unsigned *corners;
    unsigned count;
    fleck_vec3 normal;
} polygon;

// The index wraps round.
static fleck_vec3 corner_at(const polygon *shape, unsigned index)
{
    const struct aiVector3D *position = &shape->positions[shape->corners[index % shape->count]];
    return fleck_xyz(position->x, position->y, position->z);
}

static polygon polygon_of(const struct aiMesh *mesh, const struct aiFace *face)
{
    FLECK_ASSERT(face->mNumIndices >= 3);
    polygon shape = {mesh->mVertices, face->mIndices, face->mNumIndices, {0, 0, 0}};
    for (unsigned i = 1; i + 1 < shape.count; i++) {
        const fleck_vec3 first = vec3_sub(corner_at(&shape, i), corner_at(&shape, 0));
        const fleck_vec3 second = vec3_sub(corner_at(&shape, i + 1), corner_at(&shape, 0));
        shape.normal = vec3_add(shape.normal, vec3_cross(first, second));
    }
    return shape;
}

// Positive if `point` is on the inner side of the line from `from` to `to`.
static float side_of(const polygon *shape, fleck_vec3 from, fleck_vec3 to, fleck_vec3 point)
{
    return vec3_dot(vec3_cross(vec3_sub(to, from), vec3_sub(point, from)), shape->normal);
}

bool fleck_polygon_has_area(const struct aiMesh *mesh, const struct aiFace *face)
{
    return vec3_length(polygon_of(mesh, face).normal) > 0;
}

bool fleck_polygon_is_convex(const struct aiMesh *mesh, const struct aiFace *face)
{
    const polygon shape = polygon_of(mesh, face);
    for (unsigned i = 0; i < shape.count; i++)
        if (side_of(&shape, corner_at(&shape, i), corner_at(&shape, i + 1),
                    corner_at(&shape, i + 2)) < 0)
            return false;
    return true;
}

// Whether the three corners from `first` on turn inward, with no other in or on their triangle.
static bool is_ear(const polygon *shape, unsigned first)
{
    const fleck_vec3 a = corner_at(shape, first), b = corner_at(shape, first + 1),
                     c = corner_at(shape, first + 2);
    if (side_of(shape, a, b, c) < 0)
        return false;

    for (unsigned i = 3; i < shape->count; i++) {
        // A corner stands twice where the outline is joined to a hole.
        const fleck_vec3 point = corner_at(shape, first + i);
        if (vec3_equal(point, a) || vec3_equal(point, b) || vec3_equal(point, c))
            continue;
        if (side_of(shape, a, b, point) >= 0 && side_of(shape, b, c, point) >= 0 &&
            side_of(shape, c, a, point) >= 0)
            return false;
    }
    return true;
}

static void clip_ear(polygon *shape, unsigned first, fleck_text *indices)
{
    for (unsigned i = 0; i < 3; i++)
        fleck_text_append(indices, &(uint32_t){shape->corners[(first + i) % shape->count]}, 4);

    const unsigned tip = (first + 1) % shape->count;
    shape->count--;
    memmove(shape->corners + tip, shape->corners + tip + 1,
            (shape->count - tip) * sizeof *shape->corners);
}

void fleck_polygon_triangulate(const struct aiMesh *mesh, const struct aiFace *face,
                               fleck_text *indices)
{
    _Static_assert(sizeof *face->mIndices == sizeof(uint32_t),
                   "assimp's indices are copied as they are");
    if (face->mNumIndices == 3) {
        fleck_text_append(indices, face->mIndices, 3 * sizeof(uint32_t));
        return;
    }

    polygon shape = polygon_of(mesh, face);
    shape.corners = malloc(shape.count * sizeof *shape.corners);
    if (!shape.corners) {
        indices->failed = true;
        return;
    }
    memcpy(shape.corners, face->mIndices, shape.count * sizeof *shape.corners);

    // An outline that crosses itself may have no ear. After a whole round of misses, any will do.
    for (unsigned first = 0, misses = 0; shape.count >= 3; first %= shape.count) {
        if (misses >= shape.count) {
            clip_ear(&shape, first, indices);
        } else if (is_ear(&shape, first)) {
            clip_ear(&shape, first, indices);
            misses = 0;
        } else {
            first++;
            misses++;
        }
    }
    free(shape.corners);
}
