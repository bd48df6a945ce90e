#include "frustum.h"

#include "core/base/macros.h"

static void find_planes(fleck_frustum *frustum, const fleck_camera *camera)
{
    float clip[4][4]; // the rows of projection × view
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            clip[row][column] = 0;
            for (int k = 0; k < 4; k++)
                clip[row][column] += camera->projection[4 * k + row] * camera->view[4 * column + k];
        }
    }
    // Depths from -1 to 1 hold those from 0 to 1, so these planes cull nothing that is seen under
    // any convention.
    for (int side = 0; side < FLECK_PLANES; side++) {
        float *plane = frustum->planes[side];
        for (int k = 0; k < 4; k++)
            plane[k] = clip[3][k] + (side & 1 ? -clip[side / 2][k] : clip[side / 2][k]);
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
    // A projection may turn the picture over, as one for screen coordinates does.
    fleck_frustum frustum = {

        .eye = outward.origin,
        .right =
            vec3_unit(vec3_scale(outward.x, projection[0] < 0 ? -1.F : 1.F), fleck_xyz(1, 0, 0)),
        .up = vec3_unit(vec3_scale(outward.y, projection[5] < 0 ? -1.F : 1.F), fleck_xyz(0, 1, 0)),
        .forward =
            vec3_unit(vec3_scale(outward.z, projection[11] > 0 ? 1.F : -1.F), fleck_xyz(0, 0, -1)),
        .perspective = projection[11] != 0};
    find_planes(&frustum, camera);
    return frustum;
}
