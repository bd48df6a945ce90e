// What both stages of the particle shader share. VARYING is `out` or `in`, and TEXTURE_SET and
// UNIFORM_SET are the stage's descriptor sets, as SDL's GPU API numbers them.

// The bits of fleck_variant in fleck/frame_plan.h. What a variant does not use is compiled away.
layout(constant_id = 0) const int VARIANT = 0;
const bool MESH = (VARIANT & 1) != 0;
const bool EXTRAS = (VARIANT & 2) != 0;
const bool RICH = (VARIANT & 4) != 0;
const bool GAME_TEXTURE = (VARIANT & 8) != 0;
const bool OIT = (VARIANT & 16) != 0;
const bool DISTORT = (VARIANT & 32) != 0;
const bool OVERDRAW = (VARIANT & 64) != 0;
const bool GAME_MASK = (VARIANT & 128) != 0;
const bool VALUES = (VARIANT & 256) != 0;
const bool GAME_SHADER = (VARIANT & 512) != 0;
const bool LAYERED = (VARIANT & 1024) != 0;
const bool VOLUME = (VARIANT & 2048) != 0;

const bool HAS_NORMAL = RICH || GAME_SHADER;
const bool HAS_POSITION = HAS_NORMAL || OIT || DISTORT;

// As draw_constants in ../constants.h.
layout(std140, set = UNIFORM_SET, binding = 0) uniform fleck_constants {
    mat4 view, projection;
    vec3 eye;
    float perspective;
    vec3 right;
    float handedness;
    vec3 up;
    float height;
    vec3 forward;
    float gamma;
    vec4 viewport;
    float has_depth, depth_order, depth_bias, light_count;
    float oit_nearest, oit_scale, ndc_scale, ndc_offset;
    vec3 toward_sun;
    float far_depth;
    vec3 sun_color;
    float decal_planes;
    vec4 ambient_color;
    vec4 clip;
    vec4 lights[32]; // position and range, and then colour
} constants;

layout(set = TEXTURE_SET, binding = MATERIALS_BINDING) uniform sampler2D fleck_materials;

// As in fleck/draw.h and ../materials.c.
const int FORM_AXIS = 1, FORM_POSE = 2, FORM_SEGMENT = 3;
const int BLEND_ADDITIVE = 1, BLEND_PREMULTIPLIED = 2, BLEND_MULTIPLY = 3, BLEND_OPAQUE = 4,
          BLEND_SCREEN = 5;
const int FLAG_NEAREST = 1, FLAG_REPEAT = 2, FLAG_LIT = 4, FLAG_MASK = 8, FLAG_SOLID = 16,
          FLAG_LAYERS = 32, FLAG_VALUES = 64, FLAG_BACK_FIRST = 128, FLAG_FRONT_FIRST = 256;
// The vertex stage adds these, which go by gl_FrontFacing.
const int FLAG_HIDES_BACK = 512, FLAG_HIDES_FRONT = 1024;
const int TEXELS_PER_MATERIAL = 8;

// Browsers emulate `flat` slowly, so ESSL is generated without it. A flat value may therefore be a
// rounding error off, unless it is 0.
layout(location = 0) VARYING vec4 v_tint;
// u, v times a weight, and the weight: dividing keeps v straight across a segment that tapers.
layout(location = 1) VARYING vec3 v_weighted_uv;
layout(location = 2) flat VARYING vec4 v_frame_corners; // of this frame and the next, in texels
layout(location = 3) flat VARYING vec4 v_frame_shape;   // width, height, layer, the next's fraction
layout(location = 4) flat VARYING vec2 v_style;         // blend and flags, each plus a half

// With HAS_POSITION.
layout(location = 5) VARYING vec3 v_position;
layout(location = 6) flat VARYING vec4 v_fades; // soft, near_fade, distortion

// With HAS_NORMAL.
layout(location = 7) VARYING vec3 v_normal;

// With RICH.
layout(location = 8) VARYING vec2 v_mask_uv;
layout(location = 9) flat VARYING vec4 v_mask_region;
layout(location = 10) flat VARYING vec3 v_mask_style; // layer, softness, and -1 for a mirrored mesh

// With GAME_SHADER.
layout(location = 11) flat VARYING vec4 v_custom;

// With LAYERED.
layout(location = 12) VARYING vec4 v_values; // erosion, warp, additive, glow
layout(location = 13) VARYING vec4 v_life;   // uv offset, age, and where its layers are, plus a half

// With VOLUME.
layout(location = 14) flat VARYING vec4 v_cells; // the column and row of this frame and the next

#include "layer_row.glsl"

// The table of ../materials.h, as one run of texels.
vec4 table_texel(int index)
{
    return texelFetch(fleck_materials, ivec2(index & 511, index >> 9), 0);
}

float depth_of(vec3 point)
{
    return dot(point - constants.eye, constants.forward);
}

vec3 normalize_or(vec3 vector, vec3 otherwise)
{
    float squared = dot(vector, vector);
    return squared > 1e-24 ? vector * inversesqrt(squared) : otherwise;
}

vec3 toward_eye(vec3 point)
{
    if (constants.perspective > 0.0)
        return normalize_or(constants.eye - point, -constants.forward);
    return -constants.forward;
}
