// A camera that circles a target.
#ifndef COMMON_ORBIT_H
#define COMMON_ORBIT_H

#include "fleck/draw.h"

typedef struct orbit {
    fleck_vec3 target;
    float yaw_degrees, pitch_degrees; // at 0 it looks down -Z; a positive pitch looks from above
    float distance;
    float fov_degrees;
    float ortho_height; // above 0: orthographic
} orbit;

// Straight on and orthographic for 2 dimensions; a little from above for 3.
orbit orbit_defaults(int dimensions);
void orbit_look_from(orbit *camera, fleck_vec3 eye);

// The unit vectors to the right, up, and back from the target to the eye.
void orbit_axes(const orbit *camera, fleck_vec3 axes[3]);
// The height that the picture spans at the target.
float orbit_span(const orbit *camera);
fleck_camera orbit_camera(const orbit *camera, int width, int height);

// The pointer's motion is in fractions of the picture's height, with y down.
void orbit_turn(orbit *camera, float x, float y);
void orbit_pan(orbit *camera, float x, float y);
void orbit_zoom(orbit *camera, float wheel_clicks);

#endif
