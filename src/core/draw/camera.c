// Camera matrices, and the half floats of a record.
#include "core/base/maths.h"

#include "fleck/draw.h"

#include <string.h>

void fleck_camera_look_at(fleck_camera *camera, fleck_vec3 eye, fleck_vec3 target, fleck_vec3 up)
{
    fleck_vec3 back = vec3_unit(vec3_sub(eye, target), fleck_xyz(0, 0, 1));
    // Looking straight along `up`, any perpendicular will do.
    fleck_vec3 spare = vec3_unit(fleck_xyz(back.y, -back.x, 0), fleck_xyz(1, 0, 0));
    fleck_vec3 right = vec3_unit(vec3_cross(up, back), spare);
    const fleck_vec3 rows[3] = {right, vec3_cross(back, right), back};
    memset(camera->view, 0, sizeof camera->view);
    for (int i = 0; i < 3; i++) {
        camera->view[i] = rows[i].x;
        camera->view[4 + i] = rows[i].y;
        camera->view[8 + i] = rows[i].z;
        camera->view[12 + i] = -vec3_dot(rows[i], eye);
    }
    camera->view[15] = 1;
}

// Clears the projection, and sets how it scales x and y.
static void camera_zoom(fleck_camera *camera, float vertical)
{
    bool sized = camera->width > 0 && camera->height > 0;
    memset(camera->projection, 0, sizeof camera->projection);
    camera->projection[0] =
        sized ? vertical * (float)camera->height / (float)camera->width : vertical;
    camera->projection[5] = vertical;
}

void fleck_camera_perspective(fleck_camera *camera, float fov_degrees, float near_depth,
                              float far_depth)
{
    double half_turns = fov_degrees / 720.0;
    camera_zoom(camera, (float)(fleck_cosine(half_turns) / fleck_sine(half_turns)));
    camera->projection[10] = (far_depth + near_depth) / (near_depth - far_depth);
    camera->projection[11] = -1;
    camera->projection[14] = 2 * near_depth * (far_depth / (near_depth - far_depth));
}

void fleck_camera_orthographic(fleck_camera *camera, float height, float near_depth,
                               float far_depth)
{
    camera_zoom(camera, 2 / height);
    camera->projection[10] = 2 / (near_depth - far_depth);
    camera->projection[14] = (far_depth + near_depth) / (near_depth - far_depth);
    camera->projection[15] = 1;
}

void fleck_camera_screen(fleck_camera *camera)
{
    // Deep enough for a 3D effect that is sized in pixels.
    const float depth = 16384;
    fleck_camera_look_at(camera, fleck_xyz(0, 0, 0), fleck_xyz(0, 0, -1), fleck_xyz(0, 1, 0));
    fleck_camera_orthographic(camera, camera->height > 0 ? (float)camera->height : 1, -depth,
                              depth);
    camera->projection[5] = -camera->projection[5];
    camera->projection[12] = -1;
    camera->projection[13] = 1;
}

float fleck_half_to_float(fleck_half half)
{
    uint32_t exponent = (half >> 10) & 31U, fraction = half & 1023U;
    float value = (float)fraction * 0x1p-24F;
    if (exponent) {
        uint32_t bits = (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13;
        memcpy(&value, &bits, sizeof value);
    }
    return half & 0x8000 ? -value : value;
}
