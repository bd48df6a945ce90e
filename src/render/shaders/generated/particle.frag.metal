#pragma clang diagnostic ignored "-Wmissing-prototypes"
#pragma clang diagnostic ignored "-Wmissing-braces"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

template<typename T, size_t Num>
struct spvUnsafeArray
{
    T elements[Num ? Num : 1];
    
    thread T& operator [] (size_t pos) thread
    {
        return elements[pos];
    }
    constexpr const thread T& operator [] (size_t pos) const thread
    {
        return elements[pos];
    }
    
    device T& operator [] (size_t pos) device
    {
        return elements[pos];
    }
    constexpr const device T& operator [] (size_t pos) const device
    {
        return elements[pos];
    }
    
    constexpr const constant T& operator [] (size_t pos) const constant
    {
        return elements[pos];
    }
    
    threadgroup T& operator [] (size_t pos) threadgroup
    {
        return elements[pos];
    }
    constexpr const threadgroup T& operator [] (size_t pos) const threadgroup
    {
        return elements[pos];
    }
};

struct fleck_fragment
{
    float4 color;
    float4 tint;
    float4 custom;
    float2 uv;
    float3 position;
    float3 normal;
    float3 eye;
    float depth;
    short additive;
};

struct fleck_constants
{
    float4x4 view;
    float4x4 projection;
    packed_float3 eye;
    float perspective;
    packed_float3 right;
    float handedness;
    packed_float3 up;
    float height;
    packed_float3 forward;
    float gamma;
    float4 viewport;
    float has_depth;
    float depth_order;
    float depth_bias;
    float light_count;
    float oit_nearest;
    float oit_scale;
    float ndc_scale;
    float ndc_offset;
    packed_float3 toward_sun;
    float far_depth;
    float4 sun_color;
    float4 ambient_color;
    float4 clip;
    float4 lights[32];
};

#ifndef FLECK_VARIANT
#define FLECK_VARIANT 0
#endif
constant int VARIANT = FLECK_VARIANT;
constant int _461 = (VARIANT & 8);
constant bool GAME_TEXTURE = (_461 != 0);
constant int _595 = (VARIANT & 1);
constant bool MESH = (_595 != 0);
constant int _833 = (VARIANT & 128);
constant bool GAME_MASK = (_833 != 0);
constant int _1290 = (VARIANT & 4);
constant bool RICH = (_1290 != 0);
constant int _1341 = (VARIANT & 512);
constant bool GAME_SHADER = (_1341 != 0);
constant int _1353 = (VARIANT & 64);
constant bool OVERDRAW = (_1353 != 0);
constant int _1361 = (VARIANT & 32);
constant bool DISTORT = (_1361 != 0);
constant int _1373 = (VARIANT & 16);
constant bool OIT = (_1373 != 0);
constant int _1395 = (VARIANT & 2);
constant bool EXTRAS = (_1395 != 0);
constant int _1398 = (VARIANT & 256);
constant bool VALUES = (_1398 != 0);
constant bool HAS_NORMAL = (RICH || GAME_SHADER);
constant bool _1401 = (HAS_NORMAL || OIT);
constant bool HAS_POSITION = (_1401 || DISTORT);

struct main0_out
{
    float4 results_0 [[color(0)]];
#if FLECK_VARIANT & 16
    float4 results_1 [[color(1)]];
#endif
#if FLECK_VARIANT & 16
    float4 results_2 [[color(2)]];
#endif
};

struct main0_in
{
    float4 v_tint [[user(locn0)]];
    float3 v_weighted_uv [[user(locn1)]];
    float4 v_frame_corners [[user(locn2), flat]];
    float4 v_frame_shape [[user(locn3), flat]];
    float2 v_style [[user(locn4), flat]];
    float3 v_position [[user(locn5)]];
    float4 v_fades [[user(locn6), flat]];
    float3 v_normal [[user(locn7)]];
    float2 v_mask_uv [[user(locn8)]];
    float4 v_mask_region [[user(locn9), flat]];
    float3 v_mask_style [[user(locn10), flat]];
    float4 v_custom [[user(locn11), flat]];
};

static inline __attribute__((always_inline))
bool has_flag(thread const int& bit, thread float2& v_style)
{
    return (int(v_style.y) & bit) != 0;
}

static inline __attribute__((always_inline))
float4 read_game_texture(texture2d<float> unit, sampler unitSmplr, thread const float2& corner, thread const float2& size, thread const float2& uv, thread const float2& dx, thread const float2& dy, thread float2& v_style)
{
    float2 texels = float2(int2(unit.get_width(), unit.get_height()));
    float2 at = corner + (uv * size);
    int param = 1;
    if (has_flag(param, v_style))
    {
        at = (floor(at * texels) + float2(0.5)) / texels;
    }
    at = fast::min(fast::max(at, corner + (float2(0.5) / texels)), (corner + size) - (float2(0.5) / texels));
    return unit.sample(unitSmplr, at, gradient2d(dx * size, dy * size));
}

static inline __attribute__((always_inline))
float4 read_atlas(texture2d_array<float> atlas, sampler atlasSmplr, thread const float2& corner, thread const float2& size, thread const float& layer, thread const float2& uv, thread float2& dx, thread float2& dy, thread const bool& nearest)
{
    dx *= size;
    dy *= size;
    float2 major = select(dy, dx, bool2(dot(dx, dx) > dot(dy, dy)));
    float _221;
    if (nearest)
    {
        _221 = 1.0;
    }
    else
    {
        _221 = fast::max(length(major), 1.0);
    }
    float span = _221;
    float minor = fast::max(abs((dx.x * dy.y) - (dx.y * dy.x)) / span, 1.0);
    int taps = int(fast::clamp((span / minor) + 0.4000000059604644775390625, 1.0, 8.0));
    float level0 = log2(fast::max(span / float(taps), 1.0));
    float2 low = corner - float2(0.00999999977648258209228515625);
    float2 high = (corner + size) + float2(0.00999999977648258209228515625);
    float max_level = floor(log2(fast::max(fast::min(size.x, size.y), 1.0)) + 0.001000000047497451305389404296875);
    float texel = exp2(max_level);
    if (any(floor(high / float2(texel)) <= ceil(low / float2(texel))))
    {
        max_level = fast::max(max_level - 1.0, 0.0);
    }
    level0 = fast::min(level0, max_level);
    texel = exp2(ceil(level0));
    low = (ceil(low / float2(texel)) + float2(0.5)) * texel;
    high = fast::max((floor(high / float2(texel)) - float2(0.5)) * texel, floor(corner + float2(0.00999999977648258209228515625)) + float2(0.5));
    float2 middle = corner + (uv * size);
    float2 atlas_size = float2(int3(atlas.get_width(), atlas.get_height(), atlas.get_array_size()).xy);
    float2 _352;
    if (nearest)
    {
        _352 = floor(middle) + float2(0.5);
    }
    else
    {
        _352 = middle;
    }
    middle = _352;
    float4 sum = float4(0.0);
    for (int i = 0; i < taps; i++)
    {
        float2 at = middle + (major * (((float(i) + 0.5) / float(taps)) - 0.5));
        float3 _396 = float3(fast::min(fast::max(at, low), high) / atlas_size, layer);
        sum += atlas.sample(atlasSmplr, _396.xy, uint(round(_396.z)), level(level0));
    }
    return sum / float4(float(taps));
}

static inline __attribute__((always_inline))
float read_mask(thread const float2& dx, thread const float2& dy, thread float2& v_style, texture2d_array<float> fleck_atlas, sampler fleck_atlasSmplr, thread float2& v_mask_uv, texture2d<float> fleck_mask, sampler fleck_maskSmplr, thread float4& v_mask_region, thread float3& v_mask_style)
{
    float2 uv = mix(fract(v_mask_uv), v_mask_uv, step(abs(v_mask_uv - float2(0.5)), float2(0.5)));
    if (GAME_MASK)
    {
        float2 param = v_mask_region.xy;
        float2 param_1 = v_mask_region.zw;
        float2 param_2 = uv;
        float2 param_3 = dx;
        float2 param_4 = dy;
        float4 texel = read_game_texture(fleck_mask, fleck_maskSmplr, param, param_1, param_2, param_3, param_4, v_style);
        return texel.x * texel.w;
    }
    int param_5 = 1;
    float2 param_6 = v_mask_region.xy;
    float2 param_7 = v_mask_region.zw;
    float param_8 = v_mask_style.x;
    float2 param_9 = uv;
    float2 param_10 = dx;
    float2 param_11 = dy;
    bool param_12 = has_flag(param_5, v_style);
    float4 _878 = read_atlas(fleck_atlas, fleck_atlasSmplr, param_6, param_7, param_8, param_9, param_10, param_11, param_12);
    return _878.w;
}

static inline __attribute__((always_inline))
float depth_of(thread const float3& point, constant fleck_constants& constants)
{
    return dot(point - float3(constants.eye), float3(constants.forward));
}

static inline __attribute__((always_inline))
float scene_depth(texture2d<float> fleck_depth, sampler fleck_depthSmplr, thread float4& gl_FragCoord)
{
    return fleck_depth.read(uint2(int2(gl_FragCoord.xy)), 0).x;
}

static inline __attribute__((always_inline))
float soft_fade(thread const float& range, constant fleck_constants& constants, texture2d<float> fleck_depth, sampler fleck_depthSmplr, thread float4& gl_FragCoord, thread float3& v_position)
{
    float depth = scene_depth(fleck_depth, fleck_depthSmplr, gl_FragCoord);
    bool _740;
    if (constants.depth_order < 0.0)
    {
        _740 = depth <= constants.far_depth;
    }
    else
    {
        _740 = depth >= constants.far_depth;
    }
    if (_740)
    {
        return 1.0;
    }
    float ndc = (depth * constants.ndc_scale) + constants.ndc_offset;
    float4 z_column = constants.projection[2];
    float4 w_column = constants.projection[3];
    float scene_z = (w_column.z - (ndc * w_column.w)) / ((ndc * z_column.w) - z_column.z);
    float ahead = sign((constants.view * float4(constants.forward[0], constants.forward[1], constants.forward[2], 0.0)).z);
    return fast::clamp(((scene_z - (constants.view * float4(v_position, 1.0)).z) * ahead) / range, 0.0, 1.0);
}

static inline __attribute__((always_inline))
float faded_alpha(constant fleck_constants& constants, thread float2& v_style, texture2d_array<float> fleck_atlas, sampler fleck_atlasSmplr, texture2d<float> fleck_depth, sampler fleck_depthSmplr, thread float4& gl_FragCoord, thread float3& v_position, thread float2& v_mask_uv, texture2d<float> fleck_mask, sampler fleck_maskSmplr, thread float4& v_mask_region, thread float3& v_mask_style, thread float4& v_tint, thread float4& v_fades)
{
    float alpha = v_tint.w;
    float softness = v_mask_style.y;
    float2 dx = dfdx(v_mask_uv);
    float2 dy = dfdy(v_mask_uv);
    int param = 8;
    if (has_flag(param, v_style))
    {
        float2 param_1 = dx;
        float2 param_2 = dy;
        alpha = fast::clamp(((read_mask(param_1, param_2, v_style, fleck_atlas, fleck_atlasSmplr, v_mask_uv, fleck_mask, fleck_maskSmplr, v_mask_region, v_mask_style) - 1.0) + (alpha * (1.0 + softness))) / softness, 0.0, 1.0);
    }
    float3 param_3 = v_position;
    float depth = depth_of(param_3, constants);
    if (v_fades.z > 0.0)
    {
        alpha *= fast::clamp((depth - v_fades.y) / fast::max(v_fades.z - v_fades.y, 9.999999717180685365747194737196e-10), 0.0, 1.0);
    }
    bool _939 = v_fades.x > 0.0;
    bool _946;
    if (_939)
    {
        _946 = constants.has_depth > 0.0;
    }
    else
    {
        _946 = _939;
    }
    if (_946)
    {
        float param_4 = v_fades.x;
        alpha *= soft_fade(param_4, constants, fleck_depth, fleck_depthSmplr, gl_FragCoord, v_position);
    }
    return alpha;
}

static inline __attribute__((always_inline))
float3 normalize_or(thread const float3& vector, thread const float3& otherwise)
{
    float squared = dot(vector, vector);
    float3 _151;
    if (squared > 1.0000000195414813782625560981111e-24)
    {
        _151 = vector * rsqrt(squared);
    }
    else
    {
        _151 = otherwise;
    }
    return _151;
}

static inline __attribute__((always_inline))
float3 toward_eye(thread const float3& point, constant fleck_constants& constants)
{
    if (constants.perspective > 0.0)
    {
        float3 param = float3(constants.eye) - point;
        float3 param_1 = -float3(constants.forward);
        return normalize_or(param, param_1);
    }
    return -float3(constants.forward);
}

static inline __attribute__((always_inline))
float3 facing_normal(constant fleck_constants& constants, thread float3& v_position, thread float3& v_normal, thread bool& gl_FrontFacing)
{
    float3 param = v_position;
    float3 view_direction = toward_eye(param, constants);
    float3 param_1 = v_normal;
    float3 param_2 = view_direction;
    float3 facing = normalize_or(param_1, param_2);
    if (MESH)
    {
        float3 _607;
        if (gl_FrontFacing == (constants.handedness > 0.0))
        {
            _607 = facing;
        }
        else
        {
            _607 = -facing;
        }
        return _607;
    }
    float3 _620;
    if (dot(facing, view_direction) < 0.0)
    {
        _620 = -facing;
    }
    else
    {
        _620 = facing;
    }
    return _620;
}

static inline __attribute__((always_inline))
float wrapped_diffuse(thread const float3& facing, thread const float3& toward_light)
{
    return fast::max((dot(facing, toward_light) + 0.300000011920928955078125) / 1.2999999523162841796875, 0.0);
}

static inline __attribute__((always_inline))
float3 light_received(constant fleck_constants& constants, thread float3& v_position, thread float3& v_normal, thread bool& gl_FrontFacing)
{
    float3 facing = facing_normal(constants, v_position, v_normal, gl_FrontFacing);
    float3 param = facing;
    float3 param_1 = float3(constants.toward_sun);
    float3 light = constants.ambient_color.xyz + (constants.sun_color.xyz * wrapped_diffuse(param, param_1));
    for (int i = 0; i < int(constants.light_count); i++)
    {
        float4 place = constants.lights[2 * i];
        float3 offset = place.xyz - v_position;
        float fade = fast::max(1.0 - (length(offset) / fast::max(place.w, 9.999999717180685365747194737196e-10)), 0.0);
        float3 param_2 = offset;
        float3 param_3 = facing;
        float3 param_4 = facing;
        float3 param_5 = normalize_or(param_2, param_3);
        light += (((constants.lights[(2 * i) + 1].xyz * fade) * fade) * wrapped_diffuse(param_4, param_5));
    }
    float3 _722;
    if (constants.gamma > 0.0)
    {
        _722 = pow(light, float3(0.4545454680919647216796875));
    }
    else
    {
        _722 = light;
    }
    return _722;
}

static inline __attribute__((always_inline))
float4 read_frame(thread const float2& corner, thread const float2& uv, thread float2& v_style, texture2d<float> fleck_color, sampler fleck_colorSmplr, thread float4& v_frame_shape, thread float2& uv_dx, thread float2& uv_dy, texture2d_array<float> fleck_atlas, sampler fleck_atlasSmplr)
{
    if (GAME_TEXTURE)
    {
        float2 param = corner;
        float2 param_1 = v_frame_shape.xy;
        float2 param_2 = uv;
        float2 param_3 = uv_dx;
        float2 param_4 = uv_dy;
        float4 texel = read_game_texture(fleck_color, fleck_colorSmplr, param, param_1, param_2, param_3, param_4, v_style);
        float4 _488;
        if (int(v_style.x) == 2)
        {
            _488 = texel;
        }
        else
        {
            _488 = float4(texel.xyz * texel.w, texel.w);
        }
        return _488;
    }
    int param_5 = 1;
    float2 param_6 = corner;
    float2 param_7 = v_frame_shape.xy;
    float param_8 = v_frame_shape.z;
    float2 param_9 = uv;
    float2 param_10 = uv_dx;
    float2 param_11 = uv_dy;
    bool param_12 = has_flag(param_5, v_style);
    float4 _526 = read_atlas(fleck_atlas, fleck_atlasSmplr, param_6, param_7, param_8, param_9, param_10, param_11, param_12);
    return _526;
}

static inline __attribute__((always_inline))
float4 fleck_sample(thread const float2& uv, thread float2& v_style, texture2d<float> fleck_color, sampler fleck_colorSmplr, thread float4& v_frame_shape, thread float2& uv_dx, thread float2& uv_dy, texture2d_array<float> fleck_atlas, sampler fleck_atlasSmplr, thread float4& v_frame_corners)
{
    int param = 2;
    float2 _532;
    if (has_flag(param, v_style))
    {
        _532 = fract(uv);
    }
    else
    {
        _532 = uv;
    }
    float2 wrapped = _532;
    float2 param_1 = v_frame_corners.xy;
    float2 param_2 = wrapped;
    float4 texel = read_frame(param_1, param_2, v_style, fleck_color, fleck_colorSmplr, v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr);
    for (float fraction = v_frame_shape.w; fraction > 0.0; fraction = 0.0)
    {
        float2 param_3 = v_frame_corners.zw;
        float2 param_4 = wrapped;
        texel = mix(texel, read_frame(param_3, param_4, v_style, fleck_color, fleck_colorSmplr, v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr), float4(fraction));
    }
    return texel;
}

static inline __attribute__((always_inline))
float4 fleck_material(thread const fleck_fragment& fragment0)
{
    return fragment0.color;
}

static inline __attribute__((always_inline))
float4 fleck_hook(thread const fleck_fragment& fragment0)
{
    return fragment0.color;
}

static inline __attribute__((always_inline))
float4 shaded_by_game(thread const float4& color, thread const float4& tint, thread const float2& uv, constant fleck_constants& constants, thread float2& v_style, thread float3& v_position, thread float3& v_normal, thread bool& gl_FrontFacing, thread float4& v_custom)
{
    float3 param = v_position;
    fleck_fragment fragment0 = fleck_fragment{ color, tint, v_custom, uv, v_position, facing_normal(constants, v_position, v_normal, gl_FrontFacing), float3(constants.eye), depth_of(param, constants), int(v_style.x) == 1 };
    fleck_fragment param_1 = fragment0;
    fragment0.color = fleck_material(param_1);
    fleck_fragment param_2 = fragment0;
    return fleck_hook(param_2);
}

static inline __attribute__((always_inline))
float4 distorted(thread const float2& uv, thread const float& alpha, constant fleck_constants& constants, thread float2& v_style, texture2d<float> fleck_color, sampler fleck_colorSmplr, thread float4& v_frame_shape, thread float2& uv_dx, thread float2& uv_dy, texture2d_array<float> fleck_atlas, sampler fleck_atlasSmplr, thread float4& v_frame_corners, thread float4& gl_FragCoord, thread float4& v_fades, texture2d<float> fleck_scene, sampler fleck_sceneSmplr)
{
    float2 param = uv + float2(0.015625, 0.0);
    float2 param_1 = uv - float2(0.015625, 0.0);
    float2 param_2 = uv + float2(0.0, 0.015625);
    float2 param_3 = uv - float2(0.0, 0.015625);
    float2 slope = float2(fleck_sample(param, v_style, fleck_color, fleck_colorSmplr, v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr, v_frame_corners).w - fleck_sample(param_1, v_style, fleck_color, fleck_colorSmplr, v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr, v_frame_corners).w, fleck_sample(param_2, v_style, fleck_color, fleck_colorSmplr, v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr, v_frame_corners).w - fleck_sample(param_3, v_style, fleck_color, fleck_colorSmplr, v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr, v_frame_corners).w);
    slope /= float2(0.03125);
    float3 param_4 = float3(dot(slope, uv_dx), dot(slope, uv_dy), 0.0);
    float3 param_5 = float3(0.0);
    float2 gradient = normalize_or(param_4, param_5).xy;
    float4 viewport = constants.viewport;
    float2 shift = (((gradient * fast::min(length(slope) / 4.0, 1.0)) * alpha) * v_fades.w) * viewport.w;
    float2 at = fast::clamp(gl_FragCoord.xy + shift, viewport.xy + float2(0.5), (viewport.xy + viewport.zw) - float2(0.5));
    float fraction = fast::min(length(shift) * 2.0, 1.0);
    float3 behind = fleck_scene.sample(fleck_sceneSmplr, (at / float2(int2(fleck_scene.get_width(), fleck_scene.get_height()))), level(0.0)).xyz;
    return float4(behind, 1.0) * fraction;
}

static inline __attribute__((always_inline))
void write_sums(thread const float4& color, thread const float3& tint, thread const int& blend, constant fleck_constants& constants, texture2d<float> fleck_depth, sampler fleck_depthSmplr, thread float4& gl_FragCoord, thread float3& v_position, thread spvUnsafeArray<float4, 3>& results)
{
    bool _1102 = constants.has_depth > 0.0;
    bool _1116;
    if (_1102)
    {
        _1116 = ((gl_FragCoord.z - scene_depth(fleck_depth, fleck_depthSmplr, gl_FragCoord)) * constants.depth_order) > constants.depth_bias;
    }
    else
    {
        _1116 = _1102;
    }
    if (_1116)
    {
        discard_fragment();
    }
    float3 param = v_position;
    float relative_depth = (depth_of(param, constants) - constants.oit_nearest) * constants.oit_scale;
    float weight = exp2(3.0 - (6.0 * fast::clamp(relative_depth, 0.0, 1.0)));
    float3 _1143;
    if (blend == 1)
    {
        _1143 = color.xyz;
    }
    else
    {
        _1143 = float3(0.0);
    }
    float3 light = _1143;
    if (blend == 2)
    {
        light = fast::max(color.xyz - (tint * color.w), float3(0.0));
    }
    float _1166;
    if (blend == 1)
    {
        _1166 = 0.0;
    }
    else
    {
        _1166 = color.w;
    }
    float coverage = _1166;
    results[0] = float4((color.xyz - light) * weight, coverage);
    results[1] = float4(coverage * weight, coverage, dot(light, float3(weight / 3.0)), 0.0);
    results[2] = float4(light, 0.0);
}

static inline __attribute__((always_inline))
void write_blended(thread const float4& color, thread const int& blend, thread spvUnsafeArray<float4, 3>& results)
{
    float4 result = color;
    if (blend == 1)
    {
        result.w = 0.0;
    }
    else
    {
        if (blend == 5)
        {
            result = float4(fast::min(color.xyz, float3(1.0)), 0.0);
        }
        else
        {
            if (blend == 3)
            {
                float3 factor = (color.xyz + float3(1.0)) - float3(color.w);
                result = float4(factor, fast::max(1.0 - fast::max(factor.x, fast::max(factor.y, factor.z)), 0.0));
            }
            else
            {
                if (blend == 4)
                {
                    if (color.w < 0.5)
                    {
                        discard_fragment();
                    }
                    result = color / float4(color.w);
                }
            }
        }
    }
    results[0] = result;
}

fragment main0_out main0(main0_in in [[stage_in]], constant fleck_constants& constants [[buffer(0)]], texture2d<float> fleck_color [[texture(0)]], texture2d<float> fleck_depth [[texture(1)]], texture2d<float> fleck_scene [[texture(2)]], texture2d<float> fleck_mask [[texture(3)]], texture2d_array<float> fleck_atlas [[texture(4)]], sampler fleck_colorSmplr [[sampler(0)]], sampler fleck_depthSmplr [[sampler(1)]], sampler fleck_sceneSmplr [[sampler(2)]], sampler fleck_maskSmplr [[sampler(3)]], sampler fleck_atlasSmplr [[sampler(4)]], float4 gl_FragCoord [[position]], bool gl_FrontFacing [[front_facing]])
{
    main0_out out = {};
    spvUnsafeArray<float4, 3> results = {};
    float2 uv = float2(in.v_weighted_uv.x, in.v_weighted_uv.y / in.v_weighted_uv.z);
    float2 uv_dx = dfdx(uv);
    float2 uv_dy = dfdy(uv);
    float4 tint = in.v_tint;
    if (RICH)
    {
        tint.w = faded_alpha(constants, in.v_style, fleck_atlas, fleck_atlasSmplr, fleck_depth, fleck_depthSmplr, gl_FragCoord, in.v_position, in.v_mask_uv, fleck_mask, fleck_maskSmplr, in.v_mask_region, in.v_mask_style, in.v_tint, in.v_fades);
        int param = 4;
        if (has_flag(param, in.v_style))
        {
            float4 _1301 = tint;
            float3 _1303 = _1301.xyz * light_received(constants, in.v_position, in.v_normal, gl_FrontFacing);
            tint.x = _1303.x;
            tint.y = _1303.y;
            tint.z = _1303.z;
        }
        bool _1314;
        if (MESH)
        {
            int param_1 = 16;
            _1314 = has_flag(param_1, in.v_style);
        }
        else
        {
            _1314 = MESH;
        }
        bool _1322;
        if (_1314)
        {
            _1322 = gl_FrontFacing != (in.v_mask_style.z >= 0.0);
        }
        else
        {
            _1322 = _1314;
        }
        if (_1322)
        {
            discard_fragment();
        }
    }
    float2 param_2 = uv;
    float4 color = (fleck_sample(param_2, in.v_style, fleck_color, fleck_colorSmplr, in.v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr, in.v_frame_corners) * float4(tint.xyz, 1.0)) * tint.w;
    if (GAME_SHADER)
    {
        float4 param_3 = color;
        float4 param_4 = tint;
        float2 param_5 = uv;
        color = shaded_by_game(param_3, param_4, param_5, constants, in.v_style, in.v_position, in.v_normal, gl_FrontFacing, in.v_custom);
    }
    if (OVERDRAW)
    {
        results[0] = float4(1.0, 0.0, 0.0, 0.0);
    }
    else
    {
        if (DISTORT)
        {
            float2 param_6 = uv;
            float param_7 = tint.w;
            results[0] = distorted(param_6, param_7, constants, in.v_style, fleck_color, fleck_colorSmplr, in.v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr, in.v_frame_corners, gl_FragCoord, in.v_fades, fleck_scene, fleck_sceneSmplr);
        }
        else
        {
            if (OIT)
            {
                float4 param_8 = color;
                float3 param_9 = tint.xyz;
                int param_10 = int(in.v_style.x);
                write_sums(param_8, param_9, param_10, constants, fleck_depth, fleck_depthSmplr, gl_FragCoord, in.v_position, results);
            }
            else
            {
                float4 param_11 = color;
                int param_12 = int(in.v_style.x);
                write_blended(param_11, param_12, results);
            }
        }
    }
    out.results_0 = results[0];
#if FLECK_VARIANT & 16
    out.results_1 = results[1];
#endif
#if FLECK_VARIANT & 16
    out.results_2 = results[2];
#endif
    return out;
}

