#include "orbit.h"

#include "core/base/maths.h"
#include "core/base/support.h"

static const float degree = (float)(FLECK_TAU / 360);

orbit orbit_defaults(int dimensions)
{
    if (dimensions == 2)
        return (orbit){.distance = 600, .fov_degrees = 40, .ortho_height = 600};
    return (orbit){.pitch_degrees = 15, .distance = 10, .fov_degrees = 40};
}

void orbit_look_from(orbit *camera, fleck_vec3 eye)
{
    fleck_vec3 offset = vec3_sub(eye, camera->target);
    float level = hypotf(offset.x, offset.z);
    camera->distance = hypotf(level, offset.y);
    camera->yaw_degrees = atan2f(offset.x, offset.z) / degree;
    camera->pitch_degrees = atan2f(offset.y, level) / degree;
}

void orbit_axes(const orbit *camera, fleck_vec3 axes[3])
{
    float yaw = camera->yaw_degrees * degree, pitch = camera->pitch_degrees * degree;
    axes[0] = fleck_xyz(cosf(yaw), 0, -sinf(yaw));
    axes[2] = fleck_xyz(sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch));
    axes[1] = vec3_cross(axes[2], axes[0]);
}

float orbit_span(const orbit *camera)
{
    return camera->ortho_height > 0 ? camera->ortho_height
                                    : 2 * camera->distance * tanf(camera->fov_degrees * degree / 2);
}

fleck_camera orbit_camera(const orbit *camera, int width, int height)
{
    fleck_camera result = fleck_camera_defaults(width, height);
    fleck_vec3 axes[3];
    orbit_axes(camera, axes);
    // The turn comes from the axes, since eye minus target has few digits far from the origin.
    fleck_camera_look_at(&result, fleck_xyz(0, 0, 0), vec3_scale(axes[2], -1), axes[1]);
    for (int i = 0; i < 3; i++)
        result.view[12 + i] = -vec3_dot(axes[i], camera->target) - (i == 2 ? camera->distance : 0);
    float reach = 1000 * fmaxf(camera->distance, camera->ortho_height);
    if (camera->ortho_height > 0)
        fleck_camera_orthographic(&result, camera->ortho_height, -reach, reach);
    else
        fleck_camera_perspective(&result, camera->fov_degrees, camera->distance / 500, reach * 10);
    return result;
}

void orbit_turn(orbit *camera, float x, float y)
{
    camera->yaw_degrees = remainderf(camera->yaw_degrees - x * 200, 360);
    camera->pitch_degrees = FLECK_CLAMP(camera->pitch_degrees + y * 200, -90.0F, 90.0F);
}

void orbit_pan(orbit *camera, float x, float y)
{
    fleck_vec3 axes[3];
    orbit_axes(camera, axes);
    fleck_vec3 shift = vec3_sub(vec3_scale(axes[1], y), vec3_scale(axes[0], x));
    camera->target = vec3_add(camera->target, vec3_scale(shift, orbit_span(camera)));
}

void orbit_zoom(orbit *camera, float wheel_clicks)
{
    float distance = camera->distance * powf(0.88F, wheel_clicks);
    distance = FLECK_CLAMP(distance, 1e-9F, 1e12F);
    camera->ortho_height *= distance / camera->distance;
    camera->distance = distance;
}
