#include "frustum.h"

#include "core/base/macros.h"

// A plane of the camera's own space, in the world.
static void plane_to_world(float plane[4], const float own[4], const fleck_camera *camera)
{
    for (int column = 0; column < 4; column++) {
        plane[column] = 0;
        for (int k = 0; k < 4; k++)
            plane[column] += own[k] * camera->view[4 * column + k];
    }
}

static void find_planes(fleck_frustum *frustum, const fleck_camera *camera)
{
    float rows[4][4], clip[4][4]; // of the projection, and of projection × view
    for (int row = 0; row < 4; row++) {
        for (int k = 0; k < 4; k++)
            rows[row][k] = camera->projection[4 * k + row];
        plane_to_world(clip[row], rows[row], camera);
    }

    for (int side = 0; side < 4; side++)
        for (int k = 0; k < 4; k++)
            frustum->planes[side][k] = clip[3][k] + (side & 1 ? -1.F : 1.F) * clip[side / 2][k];

    // For a distant plane the rows nearly cancel, so they are added before the view rounds them.
    float low[4], high[4];
    for (int k = 0; k < 4; k++) {
        low[k] = camera->depth_zero_to_one ? rows[2][k] : rows[3][k] + rows[2][k];
        high[k] = rows[3][k] - rows[2][k];
    }
    plane_to_world(frustum->planes[4], low, camera);
    plane_to_world(frustum->planes[5], high, camera);

    for (int side = 0; side < FLECK_PLANES; side++) {
        float *plane = frustum->planes[side];
        float length = vec3_length(vec3_of(plane));
        for (int k = 0; k < 4; k++)
            plane[k] = length > 1e-20F ? plane[k] / length : 0;
    }

    float pixel = 2 / (FLECK_MAX(vec3_length(vec3_of(clip[1])), 1e-20F) *
                       (float)FLECK_MAX(camera->height, 1));
    frustum->pixel[0] = frustum->perspective ? 0 : pixel;
    frustum->pixel[1] = frustum->perspective ? pixel : 0;
}

fleck_frustum fleck_frustum_of(const fleck_camera *camera)
{
    const float *matrix = camera->view, *projection = camera->projection;
    const fleck_affine inward = {vec3_of(matrix), vec3_of(matrix + 4), vec3_of(matrix + 8),
                                 vec3_of(matrix + 12)};
    const fleck_affine outward = fleck_affine_inverse(&inward);
    // A perspective shows which way it looks. An orthographic one is alike for +Z and reversed
    // depth.
    const bool along_z = projection[11] != 0 ? projection[11] > 0 : camera->left_handed;

    // A projection may turn the picture over, as one for screen coordinates does.
    fleck_frustum frustum = {
        .eye = outward.origin,
        .right =
            vec3_unit(vec3_scale(outward.x, projection[0] < 0 ? -1.F : 1.F), fleck_xyz(1, 0, 0)),
        .up = vec3_unit(vec3_scale(outward.y, projection[5] < 0 ? -1.F : 1.F), fleck_xyz(0, 1, 0)),
        .forward = vec3_unit(vec3_scale(outward.z, along_z ? 1.F : -1.F), fleck_xyz(0, 0, -1)),
        .perspective = projection[11] != 0};
    find_planes(&frustum, camera);
    return frustum;
}

fleck_plane_columns fleck_planes_of(const fleck_frustum *frustum)
{
    fleck_plane_columns columns = {0};
    for (int side = 0; side < FLECK_PLANES; side++)
        for (int k = 0; k < 4; k++)
            columns.parts[k][side] = frustum->planes[side][k];
    return columns;
}
