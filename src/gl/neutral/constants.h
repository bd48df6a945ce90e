// What the particle shaders know of the camera, the lights and the scene's depth.
#ifndef FLECK_GL_CONSTANTS_H
#define FLECK_GL_CONSTANTS_H

#include "fleck/gl.h"

typedef struct light_constants {
    fleck_vec3 position;
    float range;
    float color[3], unused;
} light_constants;

// The uniform `constants` of particle.glsl.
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
    float sun_color[4], ambient_color[4];
    light_constants lights[FLECK_GL_MAX_LIGHTS];
} draw_constants;

enum { CONSTANT_VECTORS = 50 };
_Static_assert(sizeof(draw_constants) == CONSTANT_VECTORS * sizeof(float[4]),
               "particle.glsl declares so many vectors");

// How the game maps depth.
typedef struct depth_convention {
    float range[2];   // the depth buffer's values at the two ends of clip space
    bool zero_to_one; // clip z starts at 0, and not at -1
    bool reversed;    // greater is nearer
} depth_convention;

// Sets all but `has_depth`, `depth_bias` and OIT's span.
void fleck_constants_fill(draw_constants *constants, const fleck_draw_list *list,
                          const fleck_gl_options *options, const int viewport[4],
                          depth_convention depth);

// Fits OIT's weights to the batches from `first` to before `end`, so that they suit any unit.
void fleck_constants_fit_oit(draw_constants *constants, const fleck_draw_list *list, int first,
                             int end);

#endif
