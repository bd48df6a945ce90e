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

struct Receiver
{
    float3x3 frame;
    float3 positive;
    float3 negative;
    short six_way;
};

struct Coordinates
{
    float2 uv;
    float2 dx;
    float2 dy;
};

struct Erosion
{
    float amount;
    float height;
    float coverage;
};

struct Surface
{
    float4 color;
    float4 tint;
    float2 uv;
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
    packed_float3 sun_color;
    float decal_planes;
    float4 ambient_color;
    float4 clip;
    float4 lights[32];
};

#ifndef FLECK_VARIANT
#define FLECK_VARIANT 0
#endif
constant int VARIANT = FLECK_VARIANT;
constant int _606 = (VARIANT & 8);
constant bool GAME_TEXTURE = (_606 != 0);
constant int _676 = (VARIANT & 2048);
constant bool VOLUME = (_676 != 0);
constant int _756 = (VARIANT & 1);
constant bool MESH = (_756 != 0);
constant int _1020 = (VARIANT & 128);
constant bool GAME_MASK = (_1020 != 0);
constant int _2287 = (VARIANT & 1024);
constant bool LAYERED = (_2287 != 0);
constant int _2329 = (VARIANT & 4);
constant bool RICH = (_2329 != 0);
constant int _2332 = (VARIANT & 512);
constant bool GAME_SHADER = (_2332 != 0);
constant bool HAS_NORMAL = (RICH || GAME_SHADER);
constant int _2335 = (VARIANT & 16);
constant bool OIT = (_2335 != 0);
constant bool _2337 = (HAS_NORMAL || OIT);
constant int _2338 = (VARIANT & 32);
constant bool DISTORT = (_2338 != 0);
constant bool HAS_POSITION = (_2337 || DISTORT);
constant bool _2446 = (!RICH);
constant int _3035 = (VARIANT & 64);
constant bool OVERDRAW = (_3035 != 0);
constant int _3078 = (VARIANT & 2);
constant bool EXTRAS = (_3078 != 0);
constant int _3080 = (VARIANT & 256);
constant bool VALUES = (_3080 != 0);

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
    float4 v_values [[user(locn12)]];
    float4 v_life [[user(locn13)]];
    float4 v_cells [[user(locn14), flat]];
};

static inline __attribute__((always_inline))
bool has_flag(thread const int& bit, thread float2& v_style)
{
    return (int(v_style.y) & bit) != 0;
}

static inline __attribute__((always_inline))
float4 table_texel(thread const int& index, texture2d<float> fleck_materials, sampler fleck_materialsSmplr)
{
    return fleck_materials.read(uint2(int2(index & 511, index >> 9)), 0);
}

static inline __attribute__((always_inline))
float4 layer_texel(thread const int& texel, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread int& layer_row)
{
    int param = layer_row + texel;
    return table_texel(param, fleck_materials, fleck_materialsSmplr);
}

static inline __attribute__((always_inline))
float scene_depth(texture2d<float> fleck_depth, sampler fleck_depthSmplr, thread float4& gl_FragCoord)
{
    return fleck_depth.read(uint2(int2(gl_FragCoord.xy)), 0).x;
}

static inline __attribute__((always_inline))
float depth_of_scene(thread const float& depth, constant fleck_constants& constants)
{
    float ndc = (depth * constants.ndc_scale) + constants.ndc_offset;
    float4 z_column = constants.projection[2];
    float4 w_column = constants.projection[3];
    float scene_z = (w_column.z - (ndc * w_column.w)) / ((ndc * z_column.w) - z_column.z);
    float ahead = sign((constants.view * float4(constants.forward[0], constants.forward[1], constants.forward[2], 0.0)).z);
    return scene_z * ahead;
}

static inline __attribute__((always_inline))
bool is_background(thread const float& depth, constant fleck_constants& constants)
{
    bool _942;
    if (constants.depth_order < 0.0)
    {
        _942 = depth <= constants.far_depth;
    }
    else
    {
        _942 = depth >= constants.far_depth;
    }
    return _942;
}

static inline __attribute__((always_inline))
float3 decal_surface(constant fleck_constants& constants, texture2d<float> fleck_depth, sampler fleck_depthSmplr, thread float4& gl_FragCoord, thread float3& surface_position, thread float3& v_weighted_uv, thread float3& v_normal, thread float3& v_position)
{
    float depth = scene_depth(fleck_depth, fleck_depthSmplr, gl_FragCoord);
    float param = depth;
    float _distance = depth_of_scene(param, constants);
    float param_1 = depth;
    if (is_background(param_1, constants))
    {
        float _2025;
        if (constants.decal_planes > 0.0)
        {
            _2025 = (-v_weighted_uv.z) / v_normal.z;
        }
        else
        {
            _2025 = 0.0;
        }
        _distance = _2025;
    }
    float3 _2042;
    if (constants.perspective > 0.0)
    {
        _2042 = float3(constants.eye);
    }
    else
    {
        _2042 = v_position - float3(constants.forward);
    }
    float3 origin = _2042;
    surface_position = mix(origin, v_position, float3(_distance));
    bool _2063 = abs(_distance) < 1000000000.0;
    bool _2080;
    if (_2063)
    {
        bool _2067 = _distance > 0.0;
        bool _2079;
        if (!_2067)
        {
            bool _2072 = _distance < 0.0;
            bool _2078;
            if (_2072)
            {
                _2078 = constants.perspective == 0.0;
            }
            else
            {
                _2078 = _2072;
            }
            _2079 = _2078;
        }
        else
        {
            _2079 = _2067;
        }
        _2080 = _2079;
    }
    else
    {
        _2080 = _2063;
    }
    bool seen = _2080;
    float3 _2082;
    if (seen)
    {
        _2082 = v_weighted_uv + (v_normal * _distance);
    }
    else
    {
        _2082 = float3(2.0);
    }
    return _2082;
}

static inline __attribute__((always_inline))
Coordinates to_polar(thread const Coordinates& plain)
{
    float2 at = plain.uv - float2(0.5);
    float radius = fast::max(length(at), 9.9999999747524270787835121154785e-07);
    float2 outward = at / float2(radius);
    float2 around = float2(outward.y, -outward.x) / float2(6.283185482025146484375 * radius);
    return Coordinates{ float2(fract(precise::atan2(-at.y, at.x + 9.9999999600419720025001879548654e-13) / 6.283185482025146484375), 2.0 * radius), float2(dot(around, plain.dx), 2.0 * dot(outward, plain.dx)), float2(dot(around, plain.dy), 2.0 * dot(outward, plain.dy)) };
}

static inline __attribute__((always_inline))
Coordinates map_coordinates(thread const int& layer, thread const Coordinates& plain, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread int& layer_row, thread float4& v_life)
{
    int param = layer + 1;
    float4 map = layer_texel(param, fleck_materials, fleck_materialsSmplr, layer_row);
    int param_1 = layer + 2;
    float4 more = layer_texel(param_1, fleck_materials, fleck_materialsSmplr, layer_row);
    Coordinates _1225;
    if (more.w > 0.0)
    {
        Coordinates param_2 = plain;
        _1225 = to_polar(param_2);
    }
    else
    {
        _1225 = plain;
    }
    Coordinates from = _1225;
    return Coordinates{ ((from.uv * map.xy) + map.zw) + (more.xy * v_life.z), from.dx * map.xy, from.dy * map.xy };
}

static inline __attribute__((always_inline))
bool has_layer(thread const int& flag, thread int& layer_flags)
{
    return (layer_flags & flag) != 0;
}

static inline __attribute__((always_inline))
float4 read_data(thread const float4& rectangle, thread const float& layer, thread const Coordinates& at, texture2d_array<float> fleck_data_atlas, sampler fleck_data_atlasSmplr)
{
    float2 size = rectangle.zw;
    float level0 = log2(fast::max(fast::max(length(at.dx * size), length(at.dy * size)), 1.0));
    level0 = fast::min(level0, fast::max(floor(log2(fast::min(size.x, size.y))) - 2.0, 0.0));
    float _1293;
    if (level0 > 0.0)
    {
        _1293 = exp2(ceil(level0));
    }
    else
    {
        _1293 = 0.5;
    }
    float2 margin = fast::min(float2(_1293), size / float2(2.0));
    float2 texel = rectangle.xy + fast::clamp(at.uv * size, margin, size - margin);
    texel = select(texel, floor(texel) + float2(0.5), size < float2(1.0));
    float3 _1340 = float3(texel / float2(int3(fleck_data_atlas.get_width(), fleck_data_atlas.get_height(), fleck_data_atlas.get_array_size()).xy), layer);
    return fleck_data_atlas.sample(fleck_data_atlasSmplr, _1340.xy, uint(round(_1340.z)), level(level0));
}

static inline __attribute__((always_inline))
Coordinates main_coordinates(thread const Coordinates& plain, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread int& layer_row, thread int& layer_flags, thread float4& v_life, texture2d_array<float> fleck_data_atlas, sampler fleck_data_atlasSmplr, thread float4& v_values)
{
    int param = 0;
    Coordinates param_1 = plain;
    Coordinates at = map_coordinates(param, param_1, fleck_materials, fleck_materialsSmplr, layer_row, v_life);
    at.uv += v_life.xy;
    int param_2 = 2;
    if (has_layer(param_2, layer_flags))
    {
        int param_3 = 3;
        Coordinates param_4 = plain;
        Coordinates warp = map_coordinates(param_3, param_4, fleck_materials, fleck_materialsSmplr, layer_row, v_life);
        warp.uv = fract(warp.uv);
        int param_5 = 3;
        int param_6 = 5;
        float4 param_7 = layer_texel(param_5, fleck_materials, fleck_materialsSmplr, layer_row);
        float param_8 = layer_texel(param_6, fleck_materials, fleck_materialsSmplr, layer_row).z;
        Coordinates param_9 = warp;
        at.uv += (((read_data(param_7, param_8, param_9, fleck_data_atlas, fleck_data_atlasSmplr).xy * 2.0) - float2(1.0)) * v_values.y);
    }
    return at;
}

static inline __attribute__((always_inline))
float4 read_map_frame(thread const int& map, thread const float2& cell, thread const float2& uv, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread float2& v_style, thread float2& uv_dx, thread float2& uv_dy, thread int& layer_row, texture2d_array<float> fleck_data_atlas, sampler fleck_data_atlasSmplr)
{
    int param = map;
    float4 rectangle = layer_texel(param, fleck_materials, fleck_materialsSmplr, layer_row);
    float4 _1769 = rectangle;
    float4 _1772 = rectangle;
    float2 _1774 = _1772.xy + (cell * _1769.zw);
    rectangle.x = _1774.x;
    rectangle.y = _1774.y;
    int param_1 = map + 1;
    int param_2 = 2;
    float2 _1785;
    if (has_flag(param_2, v_style))
    {
        _1785 = fract(uv);
    }
    else
    {
        _1785 = uv;
    }
    float4 param_3 = rectangle;
    float param_4 = layer_texel(param_1, fleck_materials, fleck_materialsSmplr, layer_row).x;
    Coordinates param_5 = Coordinates{ _1785, uv_dx, uv_dy };
    return read_data(param_3, param_4, param_5, fleck_data_atlas, fleck_data_atlasSmplr);
}

static inline __attribute__((always_inline))
float4 find_frame_shifts(thread const float2& uv, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread float2& v_style, thread float4& v_frame_shape, thread float2& uv_dx, thread float2& uv_dy, thread int& layer_row, texture2d_array<float> fleck_data_atlas, sampler fleck_data_atlasSmplr, thread float4& v_cells)
{
    int param = 27;
    float2 strength = float2(1.0, -1.0) * layer_texel(param, fleck_materials, fleck_materialsSmplr, layer_row).y;
    int param_1 = 26;
    float2 param_2 = round(v_cells.xy);
    float2 param_3 = uv;
    float2 now = ((read_map_frame(param_1, param_2, param_3, fleck_materials, fleck_materialsSmplr, v_style, uv_dx, uv_dy, layer_row, fleck_data_atlas, fleck_data_atlasSmplr).xy * 2.0) - float2(1.0)) * strength;
    int param_4 = 26;
    float2 param_5 = round(v_cells.zw);
    float2 param_6 = uv;
    float2 next = ((read_map_frame(param_4, param_5, param_6, fleck_materials, fleck_materialsSmplr, v_style, uv_dx, uv_dy, layer_row, fleck_data_atlas, fleck_data_atlasSmplr).xy * 2.0) - float2(1.0)) * strength;
    return float4((-now) * v_frame_shape.w, next * (1.0 - v_frame_shape.w));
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
    float _368;
    if (nearest)
    {
        _368 = 1.0;
    }
    else
    {
        _368 = fast::max(length(major), 1.0);
    }
    float span = _368;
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
    float2 _498;
    if (nearest)
    {
        _498 = floor(middle) + float2(0.5);
    }
    else
    {
        _498 = middle;
    }
    middle = _498;
    float4 sum = float4(0.0);
    for (int i = 0; i < taps; i++)
    {
        float2 at = middle + (major * (((float(i) + 0.5) / float(taps)) - 0.5));
        float3 _541 = float3(fast::min(fast::max(at, low), high) / atlas_size, layer);
        sum += atlas.sample(atlasSmplr, _541.xy, uint(round(_541.z)), level(level0));
    }
    return sum / float4(float(taps));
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
        float4 _633;
        if (int(v_style.x) == 2)
        {
            _633 = texel;
        }
        else
        {
            _633 = float4(texel.xyz * texel.w, texel.w);
        }
        return _633;
    }
    int param_5 = 1;
    float2 param_6 = corner;
    float2 param_7 = v_frame_shape.xy;
    float param_8 = v_frame_shape.z;
    float2 param_9 = uv;
    float2 param_10 = uv_dx;
    float2 param_11 = uv_dy;
    bool param_12 = has_flag(param_5, v_style);
    float4 _671 = read_atlas(fleck_atlas, fleck_atlasSmplr, param_6, param_7, param_8, param_9, param_10, param_11, param_12);
    return _671;
}

static inline __attribute__((always_inline))
float4 fleck_sample(thread const float2& uv, thread float4& frame_shifts, thread float2& v_style, texture2d<float> fleck_color, sampler fleck_colorSmplr, thread float4& v_frame_shape, thread float2& uv_dx, thread float2& uv_dy, texture2d_array<float> fleck_atlas, sampler fleck_atlasSmplr, thread float4& v_frame_corners)
{
    float4 _678;
    if (VOLUME)
    {
        _678 = uv.xyxy + frame_shifts;
    }
    else
    {
        _678 = uv.xyxy;
    }
    float4 wrapped = _678;
    int param = 2;
    float4 _691;
    if (has_flag(param, v_style))
    {
        _691 = fract(wrapped);
    }
    else
    {
        _691 = wrapped;
    }
    wrapped = _691;
    float2 param_1 = v_frame_corners.xy;
    float2 param_2 = wrapped.xy;
    float4 texel = read_frame(param_1, param_2, v_style, fleck_color, fleck_colorSmplr, v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr);
    for (float fraction = v_frame_shape.w; fraction > 0.0; fraction = 0.0)
    {
        float2 param_3 = v_frame_corners.zw;
        float2 param_4 = wrapped.zw;
        texel = mix(texel, read_frame(param_3, param_4, v_style, fleck_color, fleck_colorSmplr, v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr), float4(fraction));
    }
    return texel;
}

static inline __attribute__((always_inline))
float4 add_detail(thread float4& texel, thread const float2& uv, thread const Coordinates& plain, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread float2& v_style, texture2d_array<float> fleck_atlas, sampler fleck_atlasSmplr, thread int& layer_row, thread int& layer_flags, thread float4& v_life)
{
    int param = 1;
    bool _1501 = has_layer(param, layer_flags);
    bool _1510;
    if (_1501)
    {
        _1510 = any(abs(uv - float2(0.5)) > float2(0.5));
    }
    else
    {
        _1510 = _1501;
    }
    if (_1510)
    {
        texel = float4(0.0);
    }
    int param_1 = 4;
    if (has_layer(param_1, layer_flags))
    {
        int param_2 = 6;
        Coordinates param_3 = plain;
        Coordinates at = map_coordinates(param_2, param_3, fleck_materials, fleck_materialsSmplr, layer_row, v_life);
        int param_4 = 6;
        float4 rectangle = layer_texel(param_4, fleck_materials, fleck_materialsSmplr, layer_row);
        int param_5 = 8;
        int param_6 = 1;
        float2 param_7 = rectangle.xy;
        float2 param_8 = rectangle.zw;
        float param_9 = layer_texel(param_5, fleck_materials, fleck_materialsSmplr, layer_row).z;
        float2 param_10 = fract(at.uv);
        float2 param_11 = at.dx;
        float2 param_12 = at.dy;
        bool param_13 = has_flag(param_6, v_style);
        float4 _1551 = read_atlas(fleck_atlas, fleck_atlasSmplr, param_7, param_8, param_9, param_10, param_11, param_12, param_13);
        float4 detail = _1551;
        int param_14 = 8;
        float4 _1554;
        if (has_layer(param_14, layer_flags))
        {
            _1554 = texel + float4(detail.xyz * texel.w, 0.0);
        }
        else
        {
            _1554 = texel * detail;
        }
        texel = _1554;
    }
    return texel;
}

static inline __attribute__((always_inline))
float read_mask(thread const float2& at, thread const float2& dx, thread const float2& dy, thread float2& v_style, texture2d_array<float> fleck_atlas, sampler fleck_atlasSmplr, texture2d<float> fleck_mask, sampler fleck_maskSmplr, thread float4& v_mask_region, thread float3& v_mask_style)
{
    float2 uv = mix(fract(at), at, step(abs(at - float2(0.5)), float2(0.5)));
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
    float4 _1066 = read_atlas(fleck_atlas, fleck_atlasSmplr, param_6, param_7, param_8, param_9, param_10, param_11, param_12);
    return _1066.w;
}

static inline __attribute__((always_inline))
Erosion erode(thread const float& mask, thread const float& texel_alpha, thread const float& softness, thread float2& v_style, thread int& layer_flags, thread float4& v_values, thread float4& v_tint)
{
    int param = 128;
    float _1579;
    if (has_layer(param, layer_flags))
    {
        _1579 = v_values.x;
    }
    else
    {
        _1579 = 1.0 - v_tint.w;
    }
    Erosion erosion = Erosion{ _1579, 1.0, 1.0 };
    int param_1 = 256;
    if (has_layer(param_1, layer_flags))
    {
        erosion.height = (mask * texel_alpha) - erosion.amount;
        erosion.coverage = fast::clamp(erosion.height / softness, 0.0, 1.0) / fast::max(texel_alpha, 9.9999997473787516355514526367188e-05);
    }
    else
    {
        int param_2 = 8;
        bool _1615 = has_flag(param_2, v_style);
        bool _1621;
        if (!_1615)
        {
            int param_3 = 128;
            _1621 = has_layer(param_3, layer_flags);
        }
        else
        {
            _1621 = _1615;
        }
        if (_1621)
        {
            int param_4 = 8;
            erosion.height = ((has_flag(param_4, v_style) ? mask : texel_alpha) - 1.0) + ((1.0 - erosion.amount) * (1.0 + softness));
            erosion.coverage = fast::clamp(erosion.height / softness, 0.0, 1.0);
        }
    }
    return erosion;
}

static inline __attribute__((always_inline))
float encode_srgb(thread const float& value, constant fleck_constants& constants)
{
    float _1379;
    if (value < 0.003130800090730190277099609375)
    {
        _1379 = value * 12.9200000762939453125;
    }
    else
    {
        _1379 = (1.05499994754791259765625 * pow(value, 0.4166666567325592041015625)) - 0.054999999701976776123046875;
    }
    float stored = _1379;
    return (constants.gamma > 0.0) ? value : stored;
}

static inline __attribute__((always_inline))
float3 decode_srgb(thread const float3& stored, constant fleck_constants& constants)
{
    float3 decoded = mix(stored / float3(12.9200000762939453125), pow((stored + float3(0.054999999701976776123046875)) / float3(1.05499994754791259765625), float3(2.400000095367431640625)), step(float3(0.040449999272823333740234375), stored));
    return select(decoded, stored, bool3(constants.gamma > 0.0));
}

static inline __attribute__((always_inline))
float4 read_ramp(thread const int& ramp, thread const float& at, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, constant fleck_constants& constants, thread int& layer_row, texture2d_array<float> fleck_data_atlas, sampler fleck_data_atlasSmplr)
{
    int param = ramp;
    float4 rectangle = layer_texel(param, fleck_materials, fleck_materialsSmplr, layer_row);
    int param_1 = ramp + 1;
    float4 more = layer_texel(param_1, fleck_materials, fleck_materialsSmplr, layer_row);
    float2 texel = (rectangle.xy + float2(0.5)) + float2(fast::clamp(at, 0.0, 1.0) * (rectangle.z - 1.0), 0.0);
    float3 _1434 = float3(texel / float2(int3(fleck_data_atlas.get_width(), fleck_data_atlas.get_height(), fleck_data_atlas.get_array_size()).xy), more.x);
    float4 stored = fleck_data_atlas.sample(fleck_data_atlasSmplr, _1434.xy, uint(round(_1434.z)), level(0.0));
    float3 param_2 = stored.xyz;
    return float4(decode_srgb(param_2, constants) * more.y, stored.w);
}

static inline __attribute__((always_inline))
float4 apply_ramp(thread const float4& texel, thread const Erosion& erosion, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, constant fleck_constants& constants, thread int& layer_row, thread int& layer_flags, texture2d_array<float> fleck_data_atlas, sampler fleck_data_atlasSmplr)
{
    float param = texel.x / fast::max(texel.w, 9.9999997473787516355514526367188e-05);
    float at = encode_srgb(param, constants);
    int param_1 = 32;
    if (has_layer(param_1, layer_flags))
    {
        at = texel.w;
    }
    int param_2 = 64;
    if (has_layer(param_2, layer_flags))
    {
        at = erosion.height;
    }
    int param_3 = 14;
    float param_4 = at;
    float4 color = read_ramp(param_3, param_4, fleck_materials, fleck_materialsSmplr, constants, layer_row, fleck_data_atlas, fleck_data_atlasSmplr);
    return (float4(color.xyz, 1.0) * color.w) * texel.w;
}

static inline __attribute__((always_inline))
float3 normalize_or(thread const float3& vector, thread const float3& otherwise)
{
    float squared = dot(vector, vector);
    float3 _300;
    if (squared > 1.0000000195414813782625560981111e-24)
    {
        _300 = vector * rsqrt(squared);
    }
    else
    {
        _300 = otherwise;
    }
    return _300;
}

static inline __attribute__((always_inline))
float decal_fade(thread const float3& point, thread const float3& dx, thread const float3& dy, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread int& layer_row)
{
    int param = 12;
    float3 proportions = float3(0.5, 0.5, layer_texel(param, fleck_materials, fleck_materialsSmplr, layer_row).y);
    float3 param_1 = cross((dx * proportions) * 1000.0, (dy * proportions) * 1000.0);
    float3 param_2 = float3(0.0, 0.0, 1.0);
    float level0 = abs(normalize_or(param_1, param_2).z);
    float inside = float(fast::max(abs(point.x), abs(point.y)) <= 1.0);
    return (inside * (1.0 - smoothstep(0.699999988079071044921875, 1.0, abs(point.z)))) * smoothstep(0.100000001490116119384765625, 0.300000011920928955078125, level0);
}

static inline __attribute__((always_inline))
float depth_of(thread const float3& point, constant fleck_constants& constants)
{
    return dot(point - float3(constants.eye), float3(constants.forward));
}

static inline __attribute__((always_inline))
float distance_fades(thread const bool& soft, constant fleck_constants& constants, texture2d<float> fleck_depth, sampler fleck_depthSmplr, thread float4& gl_FragCoord, thread float3& surface_position, thread float4& v_fades)
{
    float fade = 1.0;
    float3 param = surface_position;
    float depth = depth_of(param, constants);
    if (v_fades.z > 0.0)
    {
        fade = fast::clamp((depth - v_fades.y) / fast::max(v_fades.z - v_fades.y, 9.999999717180685365747194737196e-10), 0.0, 1.0);
    }
    bool _1099;
    if (soft)
    {
        _1099 = v_fades.x > 0.0;
    }
    else
    {
        _1099 = soft;
    }
    bool _1106;
    if (_1099)
    {
        _1106 = constants.has_depth > 0.0;
    }
    else
    {
        _1106 = _1099;
    }
    if (_1106)
    {
        float behind = scene_depth(fleck_depth, fleck_depthSmplr, gl_FragCoord);
        float param_1 = behind;
        if (!is_background(param_1, constants))
        {
            float param_2 = behind;
            fade *= fast::clamp((depth_of_scene(param_2, constants) - depth) / v_fades.x, 0.0, 1.0);
        }
    }
    return fade;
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
float3 facing_normal(constant fleck_constants& constants, thread float3& surface_position, thread float3& surface_normal, thread bool& gl_FrontFacing)
{
    float3 param = surface_position;
    float3 view_direction = toward_eye(param, constants);
    float3 param_1 = surface_normal;
    float3 param_2 = view_direction;
    float3 facing = normalize_or(param_1, param_2);
    if (MESH)
    {
        float3 _768;
        if (gl_FrontFacing == (constants.handedness > 0.0))
        {
            _768 = facing;
        }
        else
        {
            _768 = -facing;
        }
        return _768;
    }
    float3 _781;
    if (dot(facing, view_direction) < 0.0)
    {
        _781 = -facing;
    }
    else
    {
        _781 = facing;
    }
    return _781;
}

static inline __attribute__((always_inline))
float3x3 tangent_frame(thread float3& position_dx, thread float3& position_dy, thread const float3& normal, constant fleck_constants& constants, thread float2& uv_dx, thread float2& uv_dy)
{
    float turned = (((uv_dx.x * uv_dy.y) - (uv_dx.y * uv_dy.x)) < 0.0) ? (-1.0) : 1.0;
    float scale = turned / fast::max(length(position_dx) + length(position_dy), 9.9999996826552253889678874634872e-21);
    position_dx *= scale;
    position_dy *= scale;
    float3 right = (position_dx * uv_dy.y) - (position_dy * uv_dx.y);
    float3 up = (position_dx * uv_dy.x) - (position_dy * uv_dx.x);
    float3 param = right - (normal * dot(right, normal));
    float3 param_1 = float3(constants.right);
    float3 param_2 = up - (normal * dot(up, normal));
    float3 param_3 = float3(constants.up);
    return float3x3(float3(normalize_or(param, param_1)), float3(normalize_or(param_2, param_3)), float3(normal));
}

static inline __attribute__((always_inline))
float4 read_map(thread const int& map, thread const float2& uv, thread float4& frame_shifts, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread float2& v_style, thread float4& v_frame_shape, thread float2& uv_dx, thread float2& uv_dy, thread int& layer_row, texture2d_array<float> fleck_data_atlas, sampler fleck_data_atlasSmplr, thread float4& v_cells)
{
    int param = map;
    float2 param_1 = round(v_cells.xy);
    float2 param_2 = uv + frame_shifts.xy;
    int param_3 = map;
    float2 param_4 = round(v_cells.zw);
    float2 param_5 = uv + frame_shifts.zw;
    return mix(read_map_frame(param, param_1, param_2, fleck_materials, fleck_materialsSmplr, v_style, uv_dx, uv_dy, layer_row, fleck_data_atlas, fleck_data_atlasSmplr), read_map_frame(param_3, param_4, param_5, fleck_materials, fleck_materialsSmplr, v_style, uv_dx, uv_dy, layer_row, fleck_data_atlas, fleck_data_atlasSmplr), float4(v_frame_shape.w));
}

static inline __attribute__((always_inline))
float3 mapped_normal(thread const float3x3& frame, thread const float2& uv, thread float4& frame_shifts, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread float2& v_style, thread float4& v_frame_shape, thread float2& uv_dx, thread float2& uv_dy, thread int& layer_row, texture2d_array<float> fleck_data_atlas, sampler fleck_data_atlasSmplr, thread float4& v_cells)
{
    int param = 20;
    float2 param_1 = uv;
    float3 stored = (read_map(param, param_1, frame_shifts, fleck_materials, fleck_materialsSmplr, v_style, v_frame_shape, uv_dx, uv_dy, layer_row, fleck_data_atlas, fleck_data_atlasSmplr, v_cells).xyz * 2.0) - float3(1.0);
    int param_2 = 21;
    float3 param_3 = frame * float3(stored.xy * layer_texel(param_2, fleck_materials, fleck_materialsSmplr, layer_row).y, stored.z);
    float3 param_4 = frame[2];
    return normalize_or(param_3, param_4);
}

static inline __attribute__((always_inline))
float light_response(thread const Receiver& receiver, thread const float3& toward_light)
{
    if (VOLUME && bool(receiver.six_way))
    {
        float3 from = (toward_light * receiver.frame) * float3(1.0, 1.0, -1.0);
        return dot(mix(receiver.negative, receiver.positive, step(float3(0.0), from)), from * from);
    }
    return fast::max((dot(receiver.frame[2], toward_light) + 0.300000011920928955078125) / 1.2999999523162841796875, 0.0);
}

static inline __attribute__((always_inline))
float3 light_received(thread const Receiver& receiver, constant fleck_constants& constants, thread float3& surface_position)
{
    float _832;
    if (VOLUME && bool(receiver.six_way))
    {
        _832 = dot(receiver.positive + receiver.negative, float3(0.16666667163372039794921875));
    }
    else
    {
        _832 = 1.0;
    }
    float open = _832;
    Receiver param = receiver;
    float3 param_1 = float3(constants.toward_sun);
    float3 light = (constants.ambient_color.xyz * open) + (float3(constants.sun_color) * light_response(param, param_1));
    for (int i = 0; i < int(constants.light_count); i++)
    {
        float4 place = constants.lights[2 * i];
        float3 offset = place.xyz - surface_position;
        float fade = fast::max(1.0 - (length(offset) / fast::max(place.w, 9.999999717180685365747194737196e-10)), 0.0);
        float3 param_2 = offset;
        float3 param_3 = receiver.frame[2];
        Receiver param_4 = receiver;
        float3 param_5 = normalize_or(param_2, param_3);
        light += (((constants.lights[(2 * i) + 1].xyz * fade) * fade) * light_response(param_4, param_5));
    }
    float3 _926;
    if (constants.gamma > 0.0)
    {
        _926 = pow(light, float3(0.4545454680919647216796875));
    }
    else
    {
        _926 = light;
    }
    return _926;
}

static inline __attribute__((always_inline))
float light_surface(thread Surface& surface, thread const float3& position_dx, thread const float3& position_dy, thread float4& frame_shifts, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, constant fleck_constants& constants, thread float2& v_style, thread float4& v_frame_shape, thread float2& uv_dx, thread float2& uv_dy, thread float3& surface_position, thread float3& surface_normal, thread bool& gl_FrontFacing, thread int& layer_row, thread int& layer_flags, texture2d_array<float> fleck_data_atlas, sampler fleck_data_atlasSmplr, thread float4& v_cells)
{
    Receiver receiver = Receiver{ float3x3(float3(0.0, 0.0, 0.0), float3(0.0, 0.0, 0.0), float3(facing_normal(constants, surface_position, surface_normal, gl_FrontFacing))), float3(0.0), float3(0.0), false };
    float heat = 0.0;
    bool _2165;
    if (VOLUME)
    {
        int param = 12288;
        _2165 = has_layer(param, layer_flags);
    }
    else
    {
        _2165 = VOLUME;
    }
    if (_2165)
    {
        float3 param_1 = cross(position_dx * 1000.0, position_dy * 1000.0);
        float3 param_2 = receiver.frame[2];
        float3 flat_normal = normalize_or(param_1, param_2);
        float3 param_3 = surface_position;
        flat_normal *= ((dot(flat_normal, toward_eye(param_3, constants)) < 0.0) ? (-1.0) : 1.0);
        float3 _2188;
        if (MESH)
        {
            _2188 = receiver.frame[2];
        }
        else
        {
            _2188 = flat_normal;
        }
        float3 param_4 = position_dx;
        float3 param_5 = position_dy;
        float3 param_6 = _2188;
        float3x3 _2201 = tangent_frame(param_4, param_5, param_6, constants, uv_dx, uv_dy);
        receiver.frame = _2201;
        int param_7 = 8192;
        if (has_layer(param_7, layer_flags))
        {
            int param_8 = 24;
            float2 param_9 = surface.uv;
            float4 negative = read_map(param_8, param_9, frame_shifts, fleck_materials, fleck_materialsSmplr, v_style, v_frame_shape, uv_dx, uv_dy, layer_row, fleck_data_atlas, fleck_data_atlasSmplr, v_cells);
            int param_10 = 22;
            float2 param_11 = surface.uv;
            receiver = Receiver{ receiver.frame, read_map(param_10, param_11, frame_shifts, fleck_materials, fleck_materialsSmplr, v_style, v_frame_shape, uv_dx, uv_dy, layer_row, fleck_data_atlas, fleck_data_atlasSmplr, v_cells).xyz, negative.xyz, true };
            heat = negative.w;
        }
        else
        {
            float3x3 param_12 = receiver.frame;
            float2 param_13 = surface.uv;
            receiver.frame[2] = mapped_normal(param_12, param_13, frame_shifts, fleck_materials, fleck_materialsSmplr, v_style, v_frame_shape, uv_dx, uv_dy, layer_row, fleck_data_atlas, fleck_data_atlasSmplr, v_cells);
        }
    }
    Receiver param_14 = receiver;
    float4 _2242 = surface.tint;
    float3 _2244 = _2242.xyz * light_received(param_14, constants, surface_position);
    surface.tint.x = _2244.x;
    surface.tint.y = _2244.y;
    surface.tint.z = _2244.z;
    return heat;
}

static inline __attribute__((always_inline))
float4 apply_fresnel(thread const float4& color, thread const float3& normal, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, constant fleck_constants& constants, thread float3& surface_position, thread int& layer_row, texture2d_array<float> fleck_data_atlas, sampler fleck_data_atlasSmplr)
{
    float3 param = surface_position;
    float rim = fast::max(1.0 - abs(dot(normal, toward_eye(param, constants))), 9.9999999747524270787835121154785e-07);
    int param_1 = 12;
    int param_2 = 16;
    float param_3 = pow(rim, layer_texel(param_1, fleck_materials, fleck_materialsSmplr, layer_row).w);
    float4 factor = read_ramp(param_2, param_3, fleck_materials, fleck_materialsSmplr, constants, layer_row, fleck_data_atlas, fleck_data_atlasSmplr);
    return (color * float4(factor.xyz, 1.0)) * factor.w;
}

static inline __attribute__((always_inline))
float4 apply_edge(thread const float4& color, thread const Erosion& erosion, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread int& layer_row)
{
    int param = 13;
    float4 edge = layer_texel(param, fleck_materials, fleck_materialsSmplr, layer_row);
    int param_1 = 12;
    float nearness = 1.0 - fast::clamp(erosion.height / fast::max(layer_texel(param_1, fleck_materials, fleck_materialsSmplr, layer_row).z, 9.9999999747524270787835121154785e-07), 0.0, 1.0);
    float share = (nearness * edge.w) * fast::clamp(erosion.amount * 20.0, 0.0, 1.0);
    return float4(mix(color.xyz, edge.xyz * color.w, float3(share)), color.w);
}

static inline __attribute__((always_inline))
void cull_faces(thread float2& v_style, thread bool& gl_FrontFacing, thread float3& v_mask_style, thread int& layer_flags)
{
    bool front = gl_FrontFacing == (v_mask_style.z >= 0.0);
    bool _2261;
    if (front)
    {
        int param = 2048;
        _2261 = has_layer(param, layer_flags);
    }
    else
    {
        int param_1 = 1024;
        bool _2269 = has_layer(param_1, layer_flags);
        bool _2281;
        if (!_2269)
        {
            int param_2 = 16;
            bool _2274 = has_flag(param_2, v_style);
            bool _2280;
            if (_2274)
            {
                int param_3 = 2048;
                _2280 = !has_layer(param_3, layer_flags);
            }
            else
            {
                _2280 = _2274;
            }
            _2281 = _2280;
        }
        else
        {
            _2281 = _2269;
        }
        _2261 = _2281;
    }
    if (_2261)
    {
        discard_fragment();
    }
}

static inline __attribute__((always_inline))
Surface shade_surface(thread float4& frame_shifts, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, constant fleck_constants& constants, thread float2& v_style, texture2d<float> fleck_color, sampler fleck_colorSmplr, thread float4& v_frame_shape, thread float2& uv_dx, thread float2& uv_dy, texture2d_array<float> fleck_atlas, sampler fleck_atlasSmplr, thread float4& v_frame_corners, texture2d<float> fleck_depth, sampler fleck_depthSmplr, thread float4& gl_FragCoord, thread float3& surface_position, thread float3& surface_normal, thread bool& gl_FrontFacing, texture2d<float> fleck_mask, sampler fleck_maskSmplr, thread float4& v_mask_region, thread float3& v_mask_style, thread float4& v_fades, thread int& layer_row, thread int& layer_flags, thread float4& v_life, texture2d_array<float> fleck_data_atlas, sampler fleck_data_atlasSmplr, thread float4& v_values, thread float4& v_tint, thread float4& v_cells, thread float3& v_weighted_uv, thread float3& v_normal, thread float3& v_position, thread float2& v_mask_uv)
{
    bool _2293;
    if (LAYERED)
    {
        int param = 32;
        _2293 = has_flag(param, v_style);
    }
    else
    {
        _2293 = LAYERED;
    }
    bool layered = _2293;
    int _2295;
    if (layered)
    {
        _2295 = int(v_life.w);
    }
    else
    {
        _2295 = 0;
    }
    layer_row = _2295;
    int _2304;
    if (layered)
    {
        int param_1 = 12;
        _2304 = int(layer_texel(param_1, fleck_materials, fleck_materialsSmplr, layer_row).x);
    }
    else
    {
        _2304 = 0;
    }
    layer_flags = _2304;
    bool _2315 = VOLUME && layered;
    bool _2322;
    if (_2315)
    {
        int param_2 = 12;
        _2322 = layer_texel(param_2, fleck_materials, fleck_materialsSmplr, layer_row).y > 0.0;
    }
    else
    {
        _2322 = _2315;
    }
    bool _2328;
    if (_2322)
    {
        _2328 = constants.has_depth > 0.0;
    }
    else
    {
        _2328 = _2322;
    }
    bool decal = _2328;
    if (HAS_POSITION)
    {
        surface_position = v_position;
    }
    if (HAS_NORMAL)
    {
        surface_normal = v_normal;
    }
    float3 _2349;
    if (decal)
    {
        float3 _2352 = decal_surface(constants, fleck_depth, fleck_depthSmplr, gl_FragCoord, surface_position, v_weighted_uv, v_normal, v_position);
        _2349 = _2352;
    }
    else
    {
        _2349 = float3(0.0);
    }
    float3 in_decal = _2349;
    float2 _2357;
    if (decal)
    {
        _2357 = (float2(0.5, -0.5) * in_decal.xy) + float2(0.5);
    }
    else
    {
        _2357 = float2(v_weighted_uv.x, v_weighted_uv.y / v_weighted_uv.z);
    }
    float2 uv = _2357;
    Coordinates plain = Coordinates{ uv, dfdx(uv), dfdy(uv) };
    Coordinates at = plain;
    Coordinates mask_at = plain;
    float3 position_dx = float3(0.0);
    float3 position_dy = float3(0.0);
    float3 decal_dx = float3(0.0);
    float3 decal_dy = float3(0.0);
    if (RICH)
    {
        mask_at = Coordinates{ v_mask_uv, dfdx(v_mask_uv), dfdy(v_mask_uv) };
    }
    if (VOLUME)
    {
        position_dx = dfdx(surface_position);
        position_dy = dfdy(surface_position);
        decal_dx = dfdx(in_decal);
        decal_dy = dfdy(in_decal);
    }
    if (layered)
    {
        Coordinates param_3 = plain;
        at = main_coordinates(param_3, fleck_materials, fleck_materialsSmplr, layer_row, layer_flags, v_life, fleck_data_atlas, fleck_data_atlasSmplr, v_values);
        int param_4 = 9;
        Coordinates param_5 = plain;
        mask_at = map_coordinates(param_4, param_5, fleck_materials, fleck_materialsSmplr, layer_row, v_life);
    }
    uv_dx = at.dx;
    uv_dy = at.dy;
    bool _2430;
    if (VOLUME)
    {
        int param_6 = 16384;
        _2430 = has_layer(param_6, layer_flags);
    }
    else
    {
        _2430 = VOLUME;
    }
    if (_2430)
    {
        float2 param_7 = at.uv;
        frame_shifts = find_frame_shifts(param_7, fleck_materials, fleck_materialsSmplr, v_style, v_frame_shape, uv_dx, uv_dy, layer_row, fleck_data_atlas, fleck_data_atlasSmplr, v_cells);
    }
    float2 param_8 = at.uv;
    Surface surface = Surface{ fleck_sample(param_8, frame_shifts, v_style, fleck_color, fleck_colorSmplr, v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr, v_frame_corners), v_tint, at.uv };
    if (_2446)
    {
        surface.color *= (float4(surface.tint.xyz, 1.0) * surface.tint.w);
        return surface;
    }
    if (layered)
    {
        float4 param_9 = surface.color;
        float2 param_10 = at.uv;
        Coordinates param_11 = plain;
        float4 _2476 = add_detail(param_9, param_10, param_11, fleck_materials, fleck_materialsSmplr, v_style, fleck_atlas, fleck_atlasSmplr, layer_row, layer_flags, v_life);
        surface.color = _2476;
    }
    int param_12 = 8;
    float _2481;
    if (has_flag(param_12, v_style))
    {
        float2 param_13 = mask_at.uv;
        float2 param_14 = mask_at.dx;
        float2 param_15 = mask_at.dy;
        _2481 = read_mask(param_13, param_14, param_15, v_style, fleck_atlas, fleck_atlasSmplr, fleck_mask, fleck_maskSmplr, v_mask_region, v_mask_style);
    }
    else
    {
        _2481 = 1.0;
    }
    float mask = _2481;
    float param_16 = mask;
    float param_17 = surface.color.w;
    float param_18 = v_mask_style.y;
    Erosion erosion = erode(param_16, param_17, param_18, v_style, layer_flags, v_values, v_tint);
    int param_19 = 16;
    if (has_layer(param_19, layer_flags))
    {
        float4 param_20 = surface.color;
        Erosion param_21 = erosion;
        surface.color = apply_ramp(param_20, param_21, fleck_materials, fleck_materialsSmplr, constants, layer_row, layer_flags, fleck_data_atlas, fleck_data_atlasSmplr);
    }
    int param_22 = 128;
    bool _2520 = !has_layer(param_22, layer_flags);
    bool _2531;
    if (_2520)
    {
        int param_23 = 8;
        bool _2524 = has_flag(param_23, v_style);
        bool _2530;
        if (!_2524)
        {
            int param_24 = 256;
            _2530 = has_layer(param_24, layer_flags);
        }
        else
        {
            _2530 = _2524;
        }
        _2531 = _2530;
    }
    else
    {
        _2531 = _2520;
    }
    bool alpha_erodes = _2531;
    float _2533;
    if (alpha_erodes)
    {
        _2533 = 1.0;
    }
    else
    {
        _2533 = v_tint.w;
    }
    surface.tint.w = _2533 * erosion.coverage;
    if (decal)
    {
        surface_normal = cross(position_dx * 1000.0, position_dy * 1000.0);
        float3 param_25 = in_decal;
        float3 param_26 = decal_dx;
        float3 param_27 = decal_dy;
        surface.tint.w *= decal_fade(param_25, param_26, param_27, fleck_materials, fleck_materialsSmplr, layer_row);
    }
    bool param_28 = !decal;
    surface.tint.w *= distance_fades(param_28, constants, fleck_depth, fleck_depthSmplr, gl_FragCoord, surface_position, v_fades);
    int param_29 = 4;
    float _2574;
    if (has_flag(param_29, v_style))
    {
        Surface param_30 = surface;
        float3 param_31 = position_dx;
        float3 param_32 = position_dy;
        float _2583 = light_surface(param_30, param_31, param_32, frame_shifts, fleck_materials, fleck_materialsSmplr, constants, v_style, v_frame_shape, uv_dx, uv_dy, surface_position, surface_normal, gl_FrontFacing, layer_row, layer_flags, fleck_data_atlas, fleck_data_atlasSmplr, v_cells);
        surface = param_30;
        _2574 = _2583;
    }
    else
    {
        _2574 = 0.0;
    }
    float heat = _2574;
    surface.color *= (float4(surface.tint.xyz, 1.0) * surface.tint.w);
    bool _2606;
    if (VOLUME)
    {
        int param_33 = 32768;
        _2606 = has_layer(param_33, layer_flags);
    }
    else
    {
        _2606 = VOLUME;
    }
    if (_2606)
    {
        int param_34 = 18;
        float param_35 = heat;
        float4 glow = read_ramp(param_34, param_35, fleck_materials, fleck_materialsSmplr, constants, layer_row, fleck_data_atlas, fleck_data_atlasSmplr);
        float _2623 = surface.color.w;
        float4 _2626 = surface.color;
        float3 _2628 = _2626.xyz + (((glow.xyz * glow.w) * v_values.w) * _2623);
        surface.color.x = _2628.x;
        surface.color.y = _2628.y;
        surface.color.z = _2628.z;
    }
    int param_36 = 512;
    if (has_layer(param_36, layer_flags))
    {
        float4 param_37 = surface.color;
        float3 param_38 = facing_normal(constants, surface_position, surface_normal, gl_FrontFacing);
        surface.color = apply_fresnel(param_37, param_38, fleck_materials, fleck_materialsSmplr, constants, surface_position, layer_row, fleck_data_atlas, fleck_data_atlasSmplr);
    }
    if (layered)
    {
        float4 param_39 = surface.color;
        Erosion param_40 = erosion;
        surface.color = apply_edge(param_39, param_40, fleck_materials, fleck_materialsSmplr, layer_row);
    }
    if (MESH)
    {
        cull_faces(v_style, gl_FrontFacing, v_mask_style, layer_flags);
    }
    return surface;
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
float4 shaded_by_game(thread const float4& color, thread const float4& tint, thread const float2& uv, constant fleck_constants& constants, thread float2& v_style, thread float3& surface_position, thread float3& surface_normal, thread bool& gl_FrontFacing, thread float4& v_custom)
{
    float3 param = surface_position;
    fleck_fragment fragment0 = fleck_fragment{ color, tint, v_custom, uv, surface_position, facing_normal(constants, surface_position, surface_normal, gl_FrontFacing), float3(constants.eye), depth_of(param, constants), int(v_style.x) == 1 };
    fleck_fragment param_1 = fragment0;
    fragment0.color = fleck_material(param_1);
    fleck_fragment param_2 = fragment0;
    return fleck_hook(param_2);
}

static inline __attribute__((always_inline))
float4 distorted(thread const float2& uv, thread const float& alpha, thread float4& frame_shifts, constant fleck_constants& constants, thread float2& v_style, texture2d<float> fleck_color, sampler fleck_colorSmplr, thread float4& v_frame_shape, thread float2& uv_dx, thread float2& uv_dy, texture2d_array<float> fleck_atlas, sampler fleck_atlasSmplr, thread float4& v_frame_corners, thread float4& gl_FragCoord, thread float4& v_fades, texture2d<float> fleck_scene, sampler fleck_sceneSmplr)
{
    float2 param = uv + float2(0.015625, 0.0);
    float2 param_1 = uv - float2(0.015625, 0.0);
    float2 param_2 = uv + float2(0.0, 0.015625);
    float2 param_3 = uv - float2(0.0, 0.015625);
    float2 slope = float2(fleck_sample(param, frame_shifts, v_style, fleck_color, fleck_colorSmplr, v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr, v_frame_corners).w - fleck_sample(param_1, frame_shifts, v_style, fleck_color, fleck_colorSmplr, v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr, v_frame_corners).w, fleck_sample(param_2, frame_shifts, v_style, fleck_color, fleck_colorSmplr, v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr, v_frame_corners).w - fleck_sample(param_3, frame_shifts, v_style, fleck_color, fleck_colorSmplr, v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr, v_frame_corners).w);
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
void write_sums(thread const float4& color, thread const float3& tint, thread const int& blend, thread const float& additive, constant fleck_constants& constants, texture2d<float> fleck_depth, sampler fleck_depthSmplr, thread float4& gl_FragCoord, thread float3& surface_position, thread spvUnsafeArray<float4, 3>& results)
{
    bool _2804 = constants.has_depth > 0.0;
    bool _2817;
    if (_2804)
    {
        _2817 = ((gl_FragCoord.z - scene_depth(fleck_depth, fleck_depthSmplr, gl_FragCoord)) * constants.depth_order) > constants.depth_bias;
    }
    else
    {
        _2817 = _2804;
    }
    if (_2817)
    {
        discard_fragment();
    }
    float3 param = surface_position;
    float relative_depth = (depth_of(param, constants) - constants.oit_nearest) * constants.oit_scale;
    float weight = exp2(3.0 - (6.0 * fast::clamp(relative_depth, 0.0, 1.0)));
    float3 _2843;
    if (blend == 1)
    {
        _2843 = color.xyz;
    }
    else
    {
        _2843 = float3(0.0);
    }
    float3 light = _2843;
    if (blend == 2)
    {
        light = fast::max(color.xyz - (tint * color.w), float3(0.0));
    }
    light = mix(light, color.xyz, float3(additive));
    float _2872;
    if (blend == 1)
    {
        _2872 = 0.0;
    }
    else
    {
        _2872 = color.w * (1.0 - additive);
    }
    float coverage = _2872;
    float3 covering = color.xyz - light;
    light /= float3(1.0 - (0.5 * coverage));
    results[0] = float4(covering * weight, coverage);
    results[1] = float4(coverage * weight, coverage, dot(light, float3(weight / 3.0)), 0.0);
    results[2] = float4(light, 0.0);
}

static inline __attribute__((always_inline))
void write_blended(thread const float4& color, thread const int& blend, thread const float& additive, thread spvUnsafeArray<float4, 3>& results)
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
                else
                {
                    result.w *= (1.0 - additive);
                }
            }
        }
    }
    results[0] = result;
}

fragment main0_out main0(main0_in in [[stage_in]], constant fleck_constants& constants [[buffer(0)]], texture2d<float> fleck_color [[texture(0)]], texture2d<float> fleck_depth [[texture(1)]], texture2d<float> fleck_scene [[texture(2)]], texture2d<float> fleck_mask [[texture(3)]], texture2d_array<float> fleck_atlas [[texture(4)]], texture2d_array<float> fleck_data_atlas [[texture(5)]], texture2d<float> fleck_materials [[texture(6)]], sampler fleck_colorSmplr [[sampler(0)]], sampler fleck_depthSmplr [[sampler(1)]], sampler fleck_sceneSmplr [[sampler(2)]], sampler fleck_maskSmplr [[sampler(3)]], sampler fleck_atlasSmplr [[sampler(4)]], sampler fleck_data_atlasSmplr [[sampler(5)]], sampler fleck_materialsSmplr [[sampler(6)]], float4 gl_FragCoord [[position]], bool gl_FrontFacing [[front_facing]])
{
    main0_out out = {};
    spvUnsafeArray<float4, 3> results = {};
    float4 frame_shifts = float4(0.0);
    float2 uv_dx;
    float2 uv_dy;
    float3 surface_position;
    float3 surface_normal;
    int layer_row;
    int layer_flags;
    bool _3003;
    if (MESH)
    {
        int param = gl_FrontFacing ? 1024 : 512;
        _3003 = has_flag(param, in.v_style);
    }
    else
    {
        _3003 = MESH;
    }
    if (_3003)
    {
        discard_fragment();
    }
    Surface _3008 = shade_surface(frame_shifts, fleck_materials, fleck_materialsSmplr, constants, in.v_style, fleck_color, fleck_colorSmplr, in.v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr, in.v_frame_corners, fleck_depth, fleck_depthSmplr, gl_FragCoord, surface_position, surface_normal, gl_FrontFacing, fleck_mask, fleck_maskSmplr, in.v_mask_region, in.v_mask_style, in.v_fades, layer_row, layer_flags, in.v_life, fleck_data_atlas, fleck_data_atlasSmplr, in.v_values, in.v_tint, in.v_cells, in.v_weighted_uv, in.v_normal, in.v_position, in.v_mask_uv);
    Surface surface = _3008;
    float4 _3010;
    if (GAME_SHADER)
    {
        float4 param_1 = surface.color;
        float4 param_2 = surface.tint;
        float2 param_3 = surface.uv;
        _3010 = shaded_by_game(param_1, param_2, param_3, constants, in.v_style, surface_position, surface_normal, gl_FrontFacing, in.v_custom);
    }
    else
    {
        _3010 = surface.color;
    }
    float4 color = _3010;
    float _3028;
    if (LAYERED)
    {
        _3028 = in.v_values.z;
    }
    else
    {
        _3028 = 0.0;
    }
    float additive = _3028;
    if (OVERDRAW)
    {
        results[0] = float4(1.0, 0.0, 0.0, 0.0);
    }
    else
    {
        if (DISTORT)
        {
            float2 param_4 = surface.uv;
            float param_5 = surface.tint.w;
            results[0] = distorted(param_4, param_5, frame_shifts, constants, in.v_style, fleck_color, fleck_colorSmplr, in.v_frame_shape, uv_dx, uv_dy, fleck_atlas, fleck_atlasSmplr, in.v_frame_corners, gl_FragCoord, in.v_fades, fleck_scene, fleck_sceneSmplr);
        }
        else
        {
            if (OIT)
            {
                float4 param_6 = color;
                float3 param_7 = surface.tint.xyz;
                int param_8 = int(in.v_style.x);
                float param_9 = additive;
                write_sums(param_6, param_7, param_8, param_9, constants, fleck_depth, fleck_depthSmplr, gl_FragCoord, surface_position, results);
            }
            else
            {
                float4 param_10 = color;
                int param_11 = int(in.v_style.x);
                float param_12 = additive;
                write_blended(param_10, param_11, param_12, results);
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

