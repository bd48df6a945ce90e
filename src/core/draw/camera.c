// Camera matrices, and the half floats of a record.
#include "core/world/validate.h"

#include <string.h>

// A 2D camera is deep enough for a 3D effect that is sized in pixels.
#define FLAT_CAMERA_DEPTH 16384.F

// A camera of release 0.1 ends before its conventions.
static fleck_camera conventions_of(const fleck_camera *camera)
{
    fleck_camera own = fleck_camera_defaults(1, 1);
    if (camera->size > offsetof(fleck_camera, left_handed))
        fleck_adopt(&own, sizeof own, camera);
    return own;
}

// `back` points from the picture to the eye.
static void set_view(fleck_camera *camera, fleck_vec3 eye, fleck_vec3 right, fleck_vec3 up,
                     fleck_vec3 back)
{
    const fleck_vec3 rows[3] = {right, up,
                                conventions_of(camera).left_handed ? vec3_scale(back, -1) : back};
    memset(camera->view, 0, sizeof camera->view);
    for (int i = 0; i < 3; i++) {
        camera->view[i] = rows[i].x;
        camera->view[4 + i] = rows[i].y;
        camera->view[8 + i] = rows[i].z;
        camera->view[12 + i] = -vec3_dot(rows[i], eye);
    }
    camera->view[15] = 1;
}

void fleck_camera_look_at(fleck_camera *camera, fleck_vec3 eye, fleck_vec3 target, fleck_vec3 up)
{
    const float hand = conventions_of(camera).left_handed ? -1.F : 1.F;
    const fleck_vec3 back = vec3_unit(vec3_sub(eye, target), fleck_xyz(0, 0, hand));
    // Looking straight along `up`, any perpendicular will do.
    const fleck_vec3 spare = vec3_unit(fleck_xyz(back.y, -back.x, 0), fleck_xyz(1, 0, 0));
    const fleck_vec3 right = vec3_unit(vec3_cross(up, back), spare);
    set_view(camera, eye, vec3_scale(right, hand), vec3_cross(back, right), back);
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

// Reversed depth is ordinary depth with the planes swapped.
static void order_planes(const fleck_camera *conventions, float *first, float *last)
{
    if (!conventions->reversed_depth)
        return;
    const float nearest = *first;
    *first = *last;
    *last = nearest;
}

void fleck_camera_perspective(fleck_camera *camera, float fov_degrees, float near_depth,
                              float far_depth)
{
    const fleck_camera conventions = conventions_of(camera);
    const double half_turns = fov_degrees / 720.0;
    camera_zoom(camera, (float)(fleck_cosine(half_turns) / fleck_sine(half_turns)));

    // At distance d, the depth is offset / d − slope: `low` at the first plane and 1 at the last.
    const float low = conventions.depth_zero_to_one ? 0.F : -1.F;
    float first = near_depth, last = far_depth, slope, offset;
    order_planes(&conventions, &first, &last);
    if (far_depth == INFINITY) {
        slope = conventions.reversed_depth ? -low : -1;
        offset = (conventions.reversed_depth ? 1 - low : low - 1) * near_depth;
    } else {
        slope = (last - low * first) / (first - last);
        offset = (1 - low) * first * (last / (first - last));
    }

    const float hand = conventions.left_handed ? -1.F : 1.F;
    camera->projection[10] = slope * hand;
    camera->projection[11] = -hand;
    camera->projection[14] = offset;
}

void fleck_camera_orthographic(fleck_camera *camera, float height, float near_depth,
                               float far_depth)
{
    const fleck_camera conventions = conventions_of(camera);
    const float low = conventions.depth_zero_to_one ? 0.F : -1.F;
    float first = near_depth, last = far_depth;
    order_planes(&conventions, &first, &last);

    camera_zoom(camera, 2 / height);
    camera->projection[10] = (conventions.left_handed ? low - 1 : 1 - low) / (first - last);
    camera->projection[14] = (first - low * last) / (first - last);
    camera->projection[15] = 1;
}

static void set_pixel_projection(fleck_camera *camera, float zoom)
{
    const float pixels = camera->height > 0 ? (float)camera->height : 1;
    fleck_camera_orthographic(camera, pixels / zoom, -FLAT_CAMERA_DEPTH, FLAT_CAMERA_DEPTH);
}

void fleck_camera_screen(fleck_camera *camera)
{
    set_view(camera, fleck_xyz(0, 0, 0), fleck_xyz(1, 0, 0), fleck_xyz(0, 1, 0),
             fleck_xyz(0, 0, 1));
    set_pixel_projection(camera, 1);
    camera->projection[5] = -camera->projection[5];
    camera->projection[12] = -1;
    camera->projection[13] = 1;
}

bool fleck_camera_2d(fleck_camera *camera, const fleck_world *world, fleck_vec3 center, float zoom)
{
    if (!vector_is_valid(center) || !(zoom >= 1 / FLECK_HUGE && zoom <= FLECK_HUGE))
        return false;

    const fleck_affine *axes = &world->environment.axes;
    set_view(camera, center, axes->x, axes->y, axes->z);
    set_pixel_projection(camera, zoom);
    return true;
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
