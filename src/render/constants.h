// What the particle shaders know of the camera, the lights and the scene's depth.
#ifndef FLECK_RENDER_CONSTANTS_H
#define FLECK_RENDER_CONSTANTS_H

#include "fleck/frame_plan.h"

typedef struct light_constants {
    fleck_vec3 position;
    float range;
    float color[3], unused;
} light_constants;

// The uniform block of shaders/particle.glsl.
typedef struct draw_constants {
    float view[16], projection[16];
    fleck_vec3 eye;
    float perspective;
    fleck_vec3 right;
    float handedness; // -1 if the camera mirrors
    fleck_vec3 up;
    float height;
    fleck_vec3 forward;
    float gamma;
    float viewport[4];
    // `depth_order` is 1, or -1 for reversed depth, or 0 with no depth test.
    float has_depth, depth_order, depth_bias, light_count;
    // OIT's weights fall over a span of view depths. The last two turn a depth buffer's value into
    // normalized device z.
    float oit_nearest, oit_scale, ndc_scale, ndc_offset;
    fleck_vec3 toward_sun;
    float far_depth; // the depth buffer's value where nothing was drawn
    float sun_color[3], decal_planes, ambient_color[4];
    float clip_y_scale, clip_z_scale, clip_z_offset,
        unused; // from OpenGL's clip space to the API's
    light_constants lights[FLECK_RENDER_MAX_LIGHTS];
} draw_constants;

_Static_assert(sizeof(draw_constants) == 51 * sizeof(float[4]), "as particle.glsl has it");

// Of the uniform block of shaders/screen.frag.
enum { SCREEN_CONSTANT_BYTES = 3 * sizeof(float[4]) };

// Sets all but `has_depth` and OIT's span.
void fleck_constants_fill(draw_constants *constants, const fleck_draw_list *list,
                          const fleck_draw_options *options, const fleck_plan_target *target);

// Fits OIT's weights to the batches from `first` to before `end`, so that they suit any unit.
void fleck_constants_fit_oit(draw_constants *constants, const fleck_draw_list *list, int first,
                             int end);

#endif
