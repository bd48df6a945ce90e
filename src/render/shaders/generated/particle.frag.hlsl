struct Receiver
{
    float3x3 frame;
    float3 positive;
    float3 negative;
    bool six_way;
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
    bool additive;
};

#ifndef FLECK_VARIANT
#define FLECK_VARIANT 0
#endif
static const int VARIANT = FLECK_VARIANT;
static const int _606 = (VARIANT & 8);
static const bool GAME_TEXTURE = (_606 != 0);
static const int _676 = (VARIANT & 2048);
static const bool VOLUME = (_676 != 0);
static const int _756 = (VARIANT & 1);
static const bool MESH = (_756 != 0);
static const int _1020 = (VARIANT & 128);
static const bool GAME_MASK = (_1020 != 0);
static const int _2287 = (VARIANT & 1024);
static const bool LAYERED = (_2287 != 0);
static const int _2329 = (VARIANT & 4);
static const bool RICH = (_2329 != 0);
static const int _2332 = (VARIANT & 512);
static const bool GAME_SHADER = (_2332 != 0);
static const bool HAS_NORMAL = (RICH || GAME_SHADER);
static const int _2335 = (VARIANT & 16);
static const bool OIT = (_2335 != 0);
static const bool _2337 = (HAS_NORMAL || OIT);
static const int _2338 = (VARIANT & 32);
static const bool DISTORT = (_2338 != 0);
static const bool HAS_POSITION = (_2337 || DISTORT);
static const bool _2446 = (!RICH);
static const int _3035 = (VARIANT & 64);
static const bool OVERDRAW = (_3035 != 0);
static const int _3078 = (VARIANT & 2);
static const bool EXTRAS = (_3078 != 0);
static const int _3080 = (VARIANT & 256);
static const bool VALUES = (_3080 != 0);

cbuffer fleck_constants : register(b0, space3)
{
    row_major float4x4 constants_view : packoffset(c0);
    row_major float4x4 constants_projection : packoffset(c4);
    float3 constants_eye : packoffset(c8);
    float constants_perspective : packoffset(c8.w);
    float3 constants_right : packoffset(c9);
    float constants_handedness : packoffset(c9.w);
    float3 constants_up : packoffset(c10);
    float constants_height : packoffset(c10.w);
    float3 constants_forward : packoffset(c11);
    float constants_gamma : packoffset(c11.w);
    float4 constants_viewport : packoffset(c12);
    float constants_has_depth : packoffset(c13);
    float constants_depth_order : packoffset(c13.y);
    float constants_depth_bias : packoffset(c13.z);
    float constants_light_count : packoffset(c13.w);
    float constants_oit_nearest : packoffset(c14);
    float constants_oit_scale : packoffset(c14.y);
    float constants_ndc_scale : packoffset(c14.z);
    float constants_ndc_offset : packoffset(c14.w);
    float3 constants_toward_sun : packoffset(c15);
    float constants_far_depth : packoffset(c15.w);
    float3 constants_sun_color : packoffset(c16);
    float constants_decal_planes : packoffset(c16.w);
    float4 constants_ambient_color : packoffset(c17);
    float4 constants_clip : packoffset(c18);
    float4 constants_lights[32] : packoffset(c19);
};

Texture2D<float4> fleck_materials : register(t6, space2);
SamplerState _fleck_materials_sampler : register(s6, space2);
Texture2D<float4> fleck_color : register(t0, space2);
SamplerState _fleck_color_sampler : register(s0, space2);
Texture2DArray<float4> fleck_atlas : register(t4, space2);
SamplerState _fleck_atlas_sampler : register(s4, space2);
Texture2D<float4> fleck_depth : register(t1, space2);
SamplerState _fleck_depth_sampler : register(s1, space2);
Texture2D<float4> fleck_mask : register(t3, space2);
SamplerState _fleck_mask_sampler : register(s3, space2);
Texture2DArray<float4> fleck_data_atlas : register(t5, space2);
SamplerState _fleck_data_atlas_sampler : register(s5, space2);
Texture2D<float4> fleck_scene : register(t2, space2);
SamplerState _fleck_scene_sampler : register(s2, space2);

static float4 gl_FragCoord;
static bool gl_FrontFacing;
static float2 v_style;
static float4 v_frame_shape;
static float4 v_frame_corners;
static float4 v_mask_region;
static float3 v_mask_style;
static float4 v_fades;
static float4 v_life;
static float4 v_values;
static float4 v_tint;
static float4 v_cells;
static float3 v_weighted_uv;
static float3 v_normal;
static float3 v_position;
static float2 v_mask_uv;
static float4 v_custom;
static float4 results[3];

struct SPIRV_Cross_Input
{
    float4 v_tint : TEXCOORD0;
    float3 v_weighted_uv : TEXCOORD1;
    nointerpolation float4 v_frame_corners : TEXCOORD2;
    nointerpolation float4 v_frame_shape : TEXCOORD3;
    nointerpolation float2 v_style : TEXCOORD4;
    float3 v_position : TEXCOORD5;
    nointerpolation float4 v_fades : TEXCOORD6;
    float3 v_normal : TEXCOORD7;
    float2 v_mask_uv : TEXCOORD8;
    nointerpolation float4 v_mask_region : TEXCOORD9;
    nointerpolation float3 v_mask_style : TEXCOORD10;
    nointerpolation float4 v_custom : TEXCOORD11;
    float4 v_values : TEXCOORD12;
    float4 v_life : TEXCOORD13;
    nointerpolation float4 v_cells : TEXCOORD14;
    float4 gl_FragCoord : SV_Position;
    bool gl_FrontFacing : SV_IsFrontFace;
};

struct SPIRV_Cross_Output
{
    float4 results[3] : SV_Target0;
};

static float4 frame_shifts;
static float2 uv_dx;
static float2 uv_dy;
static float3 surface_position;
static float3 surface_normal;
static int layer_row;
static int layer_flags;

uint2 spvTextureSize(Texture2D<float4> Tex, uint Level, out uint Param)
{
    uint2 ret;
    Tex.GetDimensions(Level, ret.x, ret.y, Param);
    return ret;
}

uint3 spvTextureSize(Texture2DArray<float4> Tex, uint Level, out uint Param)
{
    uint3 ret;
    Tex.GetDimensions(Level, ret.x, ret.y, ret.z, Param);
    return ret;
}

bool has_flag(int bit)
{
    return (int(v_style.y) & bit) != 0;
}

float4 table_texel(int index)
{
    return fleck_materials.Load(int3(int2(index & 511, index >> 9), 0));
}

float4 layer_texel(int texel)
{
    int param = layer_row + texel;
    return table_texel(param);
}

float scene_depth()
{
    return fleck_depth.Load(int3(int2(gl_FragCoord.xy), 0)).x;
}

float depth_of_scene(float depth)
{
    float ndc = (depth * constants_ndc_scale) + constants_ndc_offset;
    float4 z_column = constants_projection[2];
    float4 w_column = constants_projection[3];
    float scene_z = (w_column.z - (ndc * w_column.w)) / ((ndc * z_column.w) - z_column.z);
    float ahead = sign(mul(float4(constants_forward, 0.0f), constants_view).z);
    return scene_z * ahead;
}

bool is_background(float depth)
{
    bool _942;
    if (constants_depth_order < 0.0f)
    {
        _942 = depth <= constants_far_depth;
    }
    else
    {
        _942 = depth >= constants_far_depth;
    }
    return _942;
}

float3 decal_surface()
{
    float depth = scene_depth();
    float param = depth;
    float _distance = depth_of_scene(param);
    float param_1 = depth;
    if (is_background(param_1))
    {
        float _2025;
        if (constants_decal_planes > 0.0f)
        {
            _2025 = (-v_weighted_uv.z) / v_normal.z;
        }
        else
        {
            _2025 = 0.0f;
        }
        _distance = _2025;
    }
    float3 _2042;
    if (constants_perspective > 0.0f)
    {
        _2042 = constants_eye;
    }
    else
    {
        _2042 = v_position - constants_forward;
    }
    float3 origin = _2042;
    surface_position = lerp(origin, v_position, _distance.xxx);
    bool _2063 = abs(_distance) < 1000000000.0f;
    bool _2080;
    if (_2063)
    {
        bool _2067 = _distance > 0.0f;
        bool _2079;
        if (!_2067)
        {
            bool _2072 = _distance < 0.0f;
            bool _2078;
            if (_2072)
            {
                _2078 = constants_perspective == 0.0f;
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
        _2082 = 2.0f.xxx;
    }
    return _2082;
}

Coordinates to_polar(Coordinates plain)
{
    float2 at = plain.uv - 0.5f.xx;
    float radius = max(length(at), 9.9999999747524270787835121154785e-07f);
    float2 outward = at / radius.xx;
    float2 around = float2(outward.y, -outward.x) / (6.283185482025146484375f * radius).xx;
    Coordinates _1208 = { float2(frac(atan2(-at.y, at.x + 9.9999999600419720025001879548654e-13f) / 6.283185482025146484375f), 2.0f * radius), float2(dot(around, plain.dx), 2.0f * dot(outward, plain.dx)), float2(dot(around, plain.dy), 2.0f * dot(outward, plain.dy)) };
    return _1208;
}

Coordinates map_coordinates(int layer, Coordinates plain)
{
    int param = layer + 1;
    float4 map = layer_texel(param);
    int param_1 = layer + 2;
    float4 more = layer_texel(param_1);
    Coordinates _1225;
    if (more.w > 0.0f)
    {
        Coordinates param_2 = plain;
        _1225 = to_polar(param_2);
    }
    else
    {
        _1225 = plain;
    }
    Coordinates from = _1225;
    Coordinates _1259 = { ((from.uv * map.xy) + map.zw) + (more.xy * v_life.z), from.dx * map.xy, from.dy * map.xy };
    return _1259;
}

bool has_layer(int flag)
{
    return (layer_flags & flag) != 0;
}

float4 read_data(float4 rectangle, float layer, Coordinates at)
{
    float2 size = rectangle.zw;
    float level = log2(max(max(length(at.dx * size), length(at.dy * size)), 1.0f));
    level = min(level, max(floor(log2(min(size.x, size.y))) - 2.0f, 0.0f));
    float _1293;
    if (level > 0.0f)
    {
        _1293 = exp2(ceil(level));
    }
    else
    {
        _1293 = 0.5f;
    }
    float2 margin = min(_1293.xx, size / 2.0f.xx);
    float2 texel = rectangle.xy + clamp(at.uv * size, margin, size - margin);
    float2 _1323 = floor(texel) + 0.5f.xx;
    bool2 _1326 = bool2(size.x < 1.0f.xx.x, size.y < 1.0f.xx.y);
    texel = float2(_1326.x ? _1323.x : texel.x, _1326.y ? _1323.y : texel.y);
    uint _1333_dummy_parameter;
    return fleck_data_atlas.SampleLevel(_fleck_data_atlas_sampler, float3(texel / float2(int3(spvTextureSize(fleck_data_atlas, uint(0), _1333_dummy_parameter)).xy), layer), level);
}

Coordinates main_coordinates(Coordinates plain)
{
    int param = 0;
    Coordinates param_1 = plain;
    Coordinates at = map_coordinates(param, param_1);
    at.uv += v_life.xy;
    int param_2 = 2;
    if (has_layer(param_2))
    {
        int param_3 = 3;
        Coordinates param_4 = plain;
        Coordinates warp = map_coordinates(param_3, param_4);
        warp.uv = frac(warp.uv);
        int param_5 = 3;
        int param_6 = 5;
        float4 param_7 = layer_texel(param_5);
        float param_8 = layer_texel(param_6).z;
        Coordinates param_9 = warp;
        at.uv += (((read_data(param_7, param_8, param_9).xy * 2.0f) - 1.0f.xx) * v_values.y);
    }
    return at;
}

float4 read_map_frame(int map, float2 cell, float2 uv)
{
    int param = map;
    float4 rectangle = layer_texel(param);
    float4 _1769 = rectangle;
    float4 _1772 = rectangle;
    float2 _1774 = _1772.xy + (cell * _1769.zw);
    rectangle.x = _1774.x;
    rectangle.y = _1774.y;
    int param_1 = map + 1;
    int param_2 = 2;
    float2 _1785;
    if (has_flag(param_2))
    {
        _1785 = frac(uv);
    }
    else
    {
        _1785 = uv;
    }
    Coordinates _1795 = { _1785, uv_dx, uv_dy };
    float4 param_3 = rectangle;
    float param_4 = layer_texel(param_1).x;
    Coordinates param_5 = _1795;
    return read_data(param_3, param_4, param_5);
}

float4 find_frame_shifts(float2 uv)
{
    int param = 27;
    float2 strength = float2(1.0f, -1.0f) * layer_texel(param).y;
    int param_1 = 26;
    float2 param_2 = round(v_cells.xy);
    float2 param_3 = uv;
    float2 now = ((read_map_frame(param_1, param_2, param_3).xy * 2.0f) - 1.0f.xx) * strength;
    int param_4 = 26;
    float2 param_5 = round(v_cells.zw);
    float2 param_6 = uv;
    float2 next = ((read_map_frame(param_4, param_5, param_6).xy * 2.0f) - 1.0f.xx) * strength;
    return float4((-now) * v_frame_shape.w, next * (1.0f - v_frame_shape.w));
}

float4 read_game_texture(Texture2D<float4> unit, SamplerState _unit_sampler, float2 corner, float2 size, float2 uv, float2 dx, float2 dy)
{
    uint _559_dummy_parameter;
    float2 texels = float2(int2(spvTextureSize(unit, uint(0), _559_dummy_parameter)));
    float2 at = corner + (uv * size);
    int param = 1;
    if (has_flag(param))
    {
        at = (floor(at * texels) + 0.5f.xx) / texels;
    }
    at = min(max(at, corner + (0.5f.xx / texels)), (corner + size) - (0.5f.xx / texels));
    return unit.SampleGrad(_unit_sampler, at, dx * size, dy * size);
}

float4 read_atlas(Texture2DArray<float4> atlas, SamplerState _atlas_sampler, float2 corner, float2 size, float layer, float2 uv, inout float2 dx, inout float2 dy, bool nearest)
{
    dx *= size;
    dy *= size;
    bool2 _364 = (dot(dx, dx) > dot(dy, dy)).xx;
    float2 major = float2(_364.x ? dx.x : dy.x, _364.y ? dx.y : dy.y);
    float _368;
    if (nearest)
    {
        _368 = 1.0f;
    }
    else
    {
        _368 = max(length(major), 1.0f);
    }
    float span = _368;
    float minor = max(abs((dx.x * dy.y) - (dx.y * dy.x)) / span, 1.0f);
    int taps = int(clamp((span / minor) + 0.4000000059604644775390625f, 1.0f, 8.0f));
    float level = log2(max(span / float(taps), 1.0f));
    float2 low = corner - 0.00999999977648258209228515625f.xx;
    float2 high = (corner + size) + 0.00999999977648258209228515625f.xx;
    float max_level = floor(log2(max(min(size.x, size.y), 1.0f)) + 0.001000000047497451305389404296875f);
    float texel = exp2(max_level);
    float2 _439 = floor(high / texel.xx);
    float2 _444 = ceil(low / texel.xx);
    if (any(bool2(_439.x <= _444.x, _439.y <= _444.y)))
    {
        max_level = max(max_level - 1.0f, 0.0f);
    }
    level = min(level, max_level);
    texel = exp2(ceil(level));
    low = (ceil(low / texel.xx) + 0.5f.xx) * texel;
    high = max((floor(high / texel.xx) - 0.5f.xx) * texel, floor(corner + 0.00999999977648258209228515625f.xx) + 0.5f.xx);
    float2 middle = corner + (uv * size);
    uint _494_dummy_parameter;
    float2 atlas_size = float2(int3(spvTextureSize(atlas, uint(0), _494_dummy_parameter)).xy);
    float2 _498;
    if (nearest)
    {
        _498 = floor(middle) + 0.5f.xx;
    }
    else
    {
        _498 = middle;
    }
    middle = _498;
    float4 sum = 0.0f.xxxx;
    for (int i = 0; i < taps; i++)
    {
        float2 at = middle + (major * (((float(i) + 0.5f) / float(taps)) - 0.5f));
        sum += atlas.SampleLevel(_atlas_sampler, float3(min(max(at, low), high) / atlas_size, layer), level);
    }
    return sum / float(taps).xxxx;
}

float4 read_frame(float2 corner, float2 uv)
{
    if (GAME_TEXTURE)
    {
        float2 param = corner;
        float2 param_1 = v_frame_shape.xy;
        float2 param_2 = uv;
        float2 param_3 = uv_dx;
        float2 param_4 = uv_dy;
        float4 texel = read_game_texture(fleck_color, _fleck_color_sampler, param, param_1, param_2, param_3, param_4);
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
    bool param_12 = has_flag(param_5);
    float4 _671 = read_atlas(fleck_atlas, _fleck_atlas_sampler, param_6, param_7, param_8, param_9, param_10, param_11, param_12);
    return _671;
}

float4 fleck_sample(float2 uv)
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
    if (has_flag(param))
    {
        _691 = frac(wrapped);
    }
    else
    {
        _691 = wrapped;
    }
    wrapped = _691;
    float2 param_1 = v_frame_corners.xy;
    float2 param_2 = wrapped.xy;
    float4 texel = read_frame(param_1, param_2);
    for (float fraction = v_frame_shape.w; fraction > 0.0f; fraction = 0.0f)
    {
        float2 param_3 = v_frame_corners.zw;
        float2 param_4 = wrapped.zw;
        texel = lerp(texel, read_frame(param_3, param_4), fraction.xxxx);
    }
    return texel;
}

float4 add_detail(inout float4 texel, float2 uv, Coordinates plain)
{
    int param = 1;
    bool _1501 = has_layer(param);
    bool _1510;
    if (_1501)
    {
        float2 _1507 = abs(uv - 0.5f.xx);
        _1510 = any(bool2(_1507.x > 0.5f.xx.x, _1507.y > 0.5f.xx.y));
    }
    else
    {
        _1510 = _1501;
    }
    if (_1510)
    {
        texel = 0.0f.xxxx;
    }
    int param_1 = 4;
    if (has_layer(param_1))
    {
        int param_2 = 6;
        Coordinates param_3 = plain;
        Coordinates at = map_coordinates(param_2, param_3);
        int param_4 = 6;
        float4 rectangle = layer_texel(param_4);
        int param_5 = 8;
        int param_6 = 1;
        float2 param_7 = rectangle.xy;
        float2 param_8 = rectangle.zw;
        float param_9 = layer_texel(param_5).z;
        float2 param_10 = frac(at.uv);
        float2 param_11 = at.dx;
        float2 param_12 = at.dy;
        bool param_13 = has_flag(param_6);
        float4 _1551 = read_atlas(fleck_atlas, _fleck_atlas_sampler, param_7, param_8, param_9, param_10, param_11, param_12, param_13);
        float4 detail = _1551;
        int param_14 = 8;
        float4 _1554;
        if (has_layer(param_14))
        {
            _1554 = texel + float4(detail.xyz * texel.w, 0.0f);
        }
        else
        {
            _1554 = texel * detail;
        }
        texel = _1554;
    }
    return texel;
}

float read_mask(float2 at, float2 dx, float2 dy)
{
    float2 uv = lerp(frac(at), at, step(abs(at - 0.5f.xx), 0.5f.xx));
    if (GAME_MASK)
    {
        float2 param = v_mask_region.xy;
        float2 param_1 = v_mask_region.zw;
        float2 param_2 = uv;
        float2 param_3 = dx;
        float2 param_4 = dy;
        float4 texel = read_game_texture(fleck_mask, _fleck_mask_sampler, param, param_1, param_2, param_3, param_4);
        return texel.x * texel.w;
    }
    int param_5 = 1;
    float2 param_6 = v_mask_region.xy;
    float2 param_7 = v_mask_region.zw;
    float param_8 = v_mask_style.x;
    float2 param_9 = uv;
    float2 param_10 = dx;
    float2 param_11 = dy;
    bool param_12 = has_flag(param_5);
    float4 _1066 = read_atlas(fleck_atlas, _fleck_atlas_sampler, param_6, param_7, param_8, param_9, param_10, param_11, param_12);
    return _1066.w;
}

Erosion erode(float mask, float texel_alpha, float softness)
{
    int param = 128;
    float _1579;
    if (has_layer(param))
    {
        _1579 = v_values.x;
    }
    else
    {
        _1579 = 1.0f - v_tint.w;
    }
    Erosion _1590 = { _1579, 1.0f, 1.0f };
    Erosion erosion = _1590;
    int param_1 = 256;
    if (has_layer(param_1))
    {
        erosion.height = (mask * texel_alpha) - erosion.amount;
        erosion.coverage = clamp(erosion.height / softness, 0.0f, 1.0f) / max(texel_alpha, 9.9999997473787516355514526367188e-05f);
    }
    else
    {
        int param_2 = 8;
        bool _1615 = has_flag(param_2);
        bool _1621;
        if (!_1615)
        {
            int param_3 = 128;
            _1621 = has_layer(param_3);
        }
        else
        {
            _1621 = _1615;
        }
        if (_1621)
        {
            int param_4 = 8;
            erosion.height = ((has_flag(param_4) ? mask : texel_alpha) - 1.0f) + ((1.0f - erosion.amount) * (1.0f + softness));
            erosion.coverage = clamp(erosion.height / softness, 0.0f, 1.0f);
        }
    }
    return erosion;
}

float encode_srgb(float value)
{
    float _1379;
    if (value < 0.003130800090730190277099609375f)
    {
        _1379 = value * 12.9200000762939453125f;
    }
    else
    {
        _1379 = (1.05499994754791259765625f * pow(value, 0.4166666567325592041015625f)) - 0.054999999701976776123046875f;
    }
    float stored = _1379;
    return (constants_gamma > 0.0f) ? value : stored;
}

float3 decode_srgb(float3 stored)
{
    float3 decoded = lerp(stored / 12.9200000762939453125f.xxx, pow((stored + 0.054999999701976776123046875f.xxx) / 1.05499994754791259765625f.xxx, 2.400000095367431640625f.xxx), step(0.040449999272823333740234375f.xxx, stored));
    bool3 _1371 = (constants_gamma > 0.0f).xxx;
    return float3(_1371.x ? stored.x : decoded.x, _1371.y ? stored.y : decoded.y, _1371.z ? stored.z : decoded.z);
}

float4 read_ramp(int ramp, float at)
{
    int param = ramp;
    float4 rectangle = layer_texel(param);
    int param_1 = ramp + 1;
    float4 more = layer_texel(param_1);
    float2 texel = (rectangle.xy + 0.5f.xx) + float2(clamp(at, 0.0f, 1.0f) * (rectangle.z - 1.0f), 0.0f);
    uint _1426_dummy_parameter;
    float4 stored = fleck_data_atlas.SampleLevel(_fleck_data_atlas_sampler, float3(texel / float2(int3(spvTextureSize(fleck_data_atlas, uint(0), _1426_dummy_parameter)).xy), more.x), 0.0f);
    float3 param_2 = stored.xyz;
    return float4(decode_srgb(param_2) * more.y, stored.w);
}

float4 apply_ramp(float4 texel, Erosion erosion)
{
    float param = texel.x / max(texel.w, 9.9999997473787516355514526367188e-05f);
    float at = encode_srgb(param);
    int param_1 = 32;
    if (has_layer(param_1))
    {
        at = texel.w;
    }
    int param_2 = 64;
    if (has_layer(param_2))
    {
        at = erosion.height;
    }
    int param_3 = 14;
    float param_4 = at;
    float4 color = read_ramp(param_3, param_4);
    return (float4(color.xyz, 1.0f) * color.w) * texel.w;
}

float3 normalize_or(float3 _vector, float3 otherwise)
{
    float squared = dot(_vector, _vector);
    float3 _300;
    if (squared > 1.0000000195414813782625560981111e-24f)
    {
        _300 = _vector * rsqrt(squared);
    }
    else
    {
        _300 = otherwise;
    }
    return _300;
}

float decal_fade(float3 _point, float3 dx, float3 dy)
{
    int param = 12;
    float3 proportions = float3(0.5f, 0.5f, layer_texel(param).y);
    float3 param_1 = cross((dx * proportions) * 1000.0f, (dy * proportions) * 1000.0f);
    float3 param_2 = float3(0.0f, 0.0f, 1.0f);
    float level = abs(normalize_or(param_1, param_2).z);
    float inside = float(max(abs(_point.x), abs(_point.y)) <= 1.0f);
    return (inside * (1.0f - smoothstep(0.699999988079071044921875f, 1.0f, abs(_point.z)))) * smoothstep(0.100000001490116119384765625f, 0.300000011920928955078125f, level);
}

float depth_of(float3 _point)
{
    return dot(_point - constants_eye, constants_forward);
}

float distance_fades(bool soft)
{
    float fade = 1.0f;
    float3 param = surface_position;
    float depth = depth_of(param);
    if (v_fades.z > 0.0f)
    {
        fade = clamp((depth - v_fades.y) / max(v_fades.z - v_fades.y, 9.999999717180685365747194737196e-10f), 0.0f, 1.0f);
    }
    bool _1099;
    if (soft)
    {
        _1099 = v_fades.x > 0.0f;
    }
    else
    {
        _1099 = soft;
    }
    bool _1106;
    if (_1099)
    {
        _1106 = constants_has_depth > 0.0f;
    }
    else
    {
        _1106 = _1099;
    }
    if (_1106)
    {
        float behind = scene_depth();
        float param_1 = behind;
        if (!is_background(param_1))
        {
            float param_2 = behind;
            fade *= clamp((depth_of_scene(param_2) - depth) / v_fades.x, 0.0f, 1.0f);
        }
    }
    return fade;
}

float3 toward_eye(float3 _point)
{
    if (constants_perspective > 0.0f)
    {
        float3 param = constants_eye - _point;
        float3 param_1 = -constants_forward;
        return normalize_or(param, param_1);
    }
    return -constants_forward;
}

float3 facing_normal()
{
    float3 param = surface_position;
    float3 view_direction = toward_eye(param);
    float3 param_1 = surface_normal;
    float3 param_2 = view_direction;
    float3 facing = normalize_or(param_1, param_2);
    if (MESH)
    {
        float3 _768;
        if (gl_FrontFacing == (constants_handedness > 0.0f))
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
    if (dot(facing, view_direction) < 0.0f)
    {
        _781 = -facing;
    }
    else
    {
        _781 = facing;
    }
    return _781;
}

float3x3 tangent_frame(inout float3 position_dx, inout float3 position_dy, float3 normal)
{
    float turned = (((uv_dx.x * uv_dy.y) - (uv_dx.y * uv_dy.x)) < 0.0f) ? (-1.0f) : 1.0f;
    float scale = turned / max(length(position_dx) + length(position_dy), 9.9999996826552253889678874634872e-21f);
    position_dx *= scale;
    position_dy *= scale;
    float3 right = (position_dx * uv_dy.y) - (position_dy * uv_dx.y);
    float3 up = (position_dx * uv_dy.x) - (position_dy * uv_dx.x);
    float3 param = right - (normal * dot(right, normal));
    float3 param_1 = constants_right;
    float3 param_2 = up - (normal * dot(up, normal));
    float3 param_3 = constants_up;
    return float3x3(float3(normalize_or(param, param_1)), float3(normalize_or(param_2, param_3)), float3(normal));
}

float4 read_map(int map, float2 uv)
{
    int param = map;
    float2 param_1 = round(v_cells.xy);
    float2 param_2 = uv + frame_shifts.xy;
    int param_3 = map;
    float2 param_4 = round(v_cells.zw);
    float2 param_5 = uv + frame_shifts.zw;
    return lerp(read_map_frame(param, param_1, param_2), read_map_frame(param_3, param_4, param_5), v_frame_shape.w.xxxx);
}

float3 mapped_normal(float3x3 frame, float2 uv)
{
    int param = 20;
    float2 param_1 = uv;
    float3 stored = (read_map(param, param_1).xyz * 2.0f) - 1.0f.xxx;
    int param_2 = 21;
    float3 param_3 = mul(float3(stored.xy * layer_texel(param_2).y, stored.z), frame);
    float3 param_4 = frame[2];
    return normalize_or(param_3, param_4);
}

float light_response(Receiver receiver, float3 toward_light)
{
    if (VOLUME && receiver.six_way)
    {
        float3 from = mul(receiver.frame, toward_light) * float3(1.0f, 1.0f, -1.0f);
        return dot(lerp(receiver.negative, receiver.positive, step(0.0f.xxx, from)), from * from);
    }
    return max((dot(receiver.frame[2], toward_light) + 0.300000011920928955078125f) / 1.2999999523162841796875f, 0.0f);
}

float3 light_received(Receiver receiver)
{
    float _832;
    if (VOLUME && receiver.six_way)
    {
        _832 = dot(receiver.positive + receiver.negative, 0.16666667163372039794921875f.xxx);
    }
    else
    {
        _832 = 1.0f;
    }
    float open = _832;
    Receiver param = receiver;
    float3 param_1 = constants_toward_sun;
    float3 light = (constants_ambient_color.xyz * open) + (constants_sun_color * light_response(param, param_1));
    for (int i = 0; i < int(constants_light_count); i++)
    {
        float4 place = constants_lights[2 * i];
        float3 offset = place.xyz - surface_position;
        float fade = max(1.0f - (length(offset) / max(place.w, 9.999999717180685365747194737196e-10f)), 0.0f);
        float3 param_2 = offset;
        float3 param_3 = receiver.frame[2];
        Receiver param_4 = receiver;
        float3 param_5 = normalize_or(param_2, param_3);
        light += (((constants_lights[(2 * i) + 1].xyz * fade) * fade) * light_response(param_4, param_5));
    }
    float3 _926;
    if (constants_gamma > 0.0f)
    {
        _926 = pow(light, 0.4545454680919647216796875f.xxx);
    }
    else
    {
        _926 = light;
    }
    return _926;
}

float light_surface(inout Surface surface, float3 position_dx, float3 position_dy)
{
    Receiver _2158 = { float3x3(float3(0.0f, 0.0f, 0.0f), float3(0.0f, 0.0f, 0.0f), float3(facing_normal())), 0.0f.xxx, 0.0f.xxx, false };
    Receiver receiver = _2158;
    float heat = 0.0f;
    bool _2165;
    if (VOLUME)
    {
        int param = 12288;
        _2165 = has_layer(param);
    }
    else
    {
        _2165 = VOLUME;
    }
    if (_2165)
    {
        float3 param_1 = cross(position_dx * 1000.0f, position_dy * 1000.0f);
        float3 param_2 = receiver.frame[2];
        float3 flat_normal = normalize_or(param_1, param_2);
        float3 param_3 = surface_position;
        flat_normal *= ((dot(flat_normal, toward_eye(param_3)) < 0.0f) ? (-1.0f) : 1.0f);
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
        float3x3 _2201 = tangent_frame(param_4, param_5, param_6);
        receiver.frame = _2201;
        int param_7 = 8192;
        if (has_layer(param_7))
        {
            int param_8 = 24;
            float2 param_9 = surface.uv;
            float4 negative = read_map(param_8, param_9);
            int param_10 = 22;
            float2 param_11 = surface.uv;
            Receiver _2226 = { receiver.frame, read_map(param_10, param_11).xyz, negative.xyz, true };
            receiver = _2226;
            heat = negative.w;
        }
        else
        {
            float3x3 param_12 = receiver.frame;
            float2 param_13 = surface.uv;
            receiver.frame[2] = mapped_normal(param_12, param_13);
        }
    }
    Receiver param_14 = receiver;
    float4 _2242 = surface.tint;
    float3 _2244 = _2242.xyz * light_received(param_14);
    surface.tint.x = _2244.x;
    surface.tint.y = _2244.y;
    surface.tint.z = _2244.z;
    return heat;
}

float4 apply_fresnel(float4 color, float3 normal)
{
    float3 param = surface_position;
    float rim = max(1.0f - abs(dot(normal, toward_eye(param))), 9.9999999747524270787835121154785e-07f);
    int param_1 = 12;
    int param_2 = 16;
    float param_3 = pow(rim, layer_texel(param_1).w);
    float4 factor = read_ramp(param_2, param_3);
    return (color * float4(factor.xyz, 1.0f)) * factor.w;
}

float4 apply_edge(float4 color, Erosion erosion)
{
    int param = 13;
    float4 edge = layer_texel(param);
    int param_1 = 12;
    float nearness = 1.0f - clamp(erosion.height / max(layer_texel(param_1).z, 9.9999999747524270787835121154785e-07f), 0.0f, 1.0f);
    float share = (nearness * edge.w) * clamp(erosion.amount * 20.0f, 0.0f, 1.0f);
    return float4(lerp(color.xyz, edge.xyz * color.w, share.xxx), color.w);
}

void cull_faces()
{
    bool front = gl_FrontFacing == (v_mask_style.z >= 0.0f);
    bool _2261;
    if (front)
    {
        int param = 2048;
        _2261 = has_layer(param);
    }
    else
    {
        int param_1 = 1024;
        bool _2269 = has_layer(param_1);
        bool _2281;
        if (!_2269)
        {
            int param_2 = 16;
            bool _2274 = has_flag(param_2);
            bool _2280;
            if (_2274)
            {
                int param_3 = 2048;
                _2280 = !has_layer(param_3);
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
        discard;
    }
}

Surface shade_surface()
{
    bool _2293;
    if (LAYERED)
    {
        int param = 32;
        _2293 = has_flag(param);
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
        _2304 = int(layer_texel(param_1).x);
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
        _2322 = layer_texel(param_2).y > 0.0f;
    }
    else
    {
        _2322 = _2315;
    }
    bool _2328;
    if (_2322)
    {
        _2328 = constants_has_depth > 0.0f;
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
        float3 _2352 = decal_surface();
        _2349 = _2352;
    }
    else
    {
        _2349 = 0.0f.xxx;
    }
    float3 in_decal = _2349;
    float2 _2357;
    if (decal)
    {
        _2357 = (float2(0.5f, -0.5f) * in_decal.xy) + 0.5f.xx;
    }
    else
    {
        _2357 = float2(v_weighted_uv.x, v_weighted_uv.y / v_weighted_uv.z);
    }
    float2 uv = _2357;
    Coordinates _2383 = { uv, ddx(uv), ddy(uv) };
    Coordinates plain = _2383;
    Coordinates at = plain;
    Coordinates mask_at = plain;
    float3 position_dx = 0.0f.xxx;
    float3 position_dy = 0.0f.xxx;
    float3 decal_dx = 0.0f.xxx;
    float3 decal_dy = 0.0f.xxx;
    if (RICH)
    {
        Coordinates _2400 = { v_mask_uv, ddx(v_mask_uv), ddy(v_mask_uv) };
        mask_at = _2400;
    }
    if (VOLUME)
    {
        position_dx = ddx(surface_position);
        position_dy = ddy(surface_position);
        decal_dx = ddx(in_decal);
        decal_dy = ddy(in_decal);
    }
    if (layered)
    {
        Coordinates param_3 = plain;
        at = main_coordinates(param_3);
        int param_4 = 9;
        Coordinates param_5 = plain;
        mask_at = map_coordinates(param_4, param_5);
    }
    uv_dx = at.dx;
    uv_dy = at.dy;
    bool _2430;
    if (VOLUME)
    {
        int param_6 = 16384;
        _2430 = has_layer(param_6);
    }
    else
    {
        _2430 = VOLUME;
    }
    if (_2430)
    {
        float2 param_7 = at.uv;
        frame_shifts = find_frame_shifts(param_7);
    }
    float2 param_8 = at.uv;
    Surface _2445 = { fleck_sample(param_8), v_tint, at.uv };
    Surface surface = _2445;
    if (_2446)
    {
        surface.color *= (float4(surface.tint.xyz, 1.0f) * surface.tint.w);
        return surface;
    }
    if (layered)
    {
        float4 param_9 = surface.color;
        float2 param_10 = at.uv;
        Coordinates param_11 = plain;
        float4 _2476 = add_detail(param_9, param_10, param_11);
        surface.color = _2476;
    }
    int param_12 = 8;
    float _2481;
    if (has_flag(param_12))
    {
        float2 param_13 = mask_at.uv;
        float2 param_14 = mask_at.dx;
        float2 param_15 = mask_at.dy;
        _2481 = read_mask(param_13, param_14, param_15);
    }
    else
    {
        _2481 = 1.0f;
    }
    float mask = _2481;
    float param_16 = mask;
    float param_17 = surface.color.w;
    float param_18 = v_mask_style.y;
    Erosion erosion = erode(param_16, param_17, param_18);
    int param_19 = 16;
    if (has_layer(param_19))
    {
        float4 param_20 = surface.color;
        Erosion param_21 = erosion;
        surface.color = apply_ramp(param_20, param_21);
    }
    int param_22 = 128;
    bool _2520 = !has_layer(param_22);
    bool _2531;
    if (_2520)
    {
        int param_23 = 8;
        bool _2524 = has_flag(param_23);
        bool _2530;
        if (!_2524)
        {
            int param_24 = 256;
            _2530 = has_layer(param_24);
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
        _2533 = 1.0f;
    }
    else
    {
        _2533 = v_tint.w;
    }
    surface.tint.w = _2533 * erosion.coverage;
    if (decal)
    {
        surface_normal = cross(position_dx * 1000.0f, position_dy * 1000.0f);
        float3 param_25 = in_decal;
        float3 param_26 = decal_dx;
        float3 param_27 = decal_dy;
        surface.tint.w *= decal_fade(param_25, param_26, param_27);
    }
    bool param_28 = !decal;
    surface.tint.w *= distance_fades(param_28);
    int param_29 = 4;
    float _2574;
    if (has_flag(param_29))
    {
        Surface param_30 = surface;
        float3 param_31 = position_dx;
        float3 param_32 = position_dy;
        float _2583 = light_surface(param_30, param_31, param_32);
        surface = param_30;
        _2574 = _2583;
    }
    else
    {
        _2574 = 0.0f;
    }
    float heat = _2574;
    surface.color *= (float4(surface.tint.xyz, 1.0f) * surface.tint.w);
    bool _2606;
    if (VOLUME)
    {
        int param_33 = 32768;
        _2606 = has_layer(param_33);
    }
    else
    {
        _2606 = VOLUME;
    }
    if (_2606)
    {
        int param_34 = 18;
        float param_35 = heat;
        float4 glow = read_ramp(param_34, param_35);
        float _2623 = surface.color.w;
        float4 _2626 = surface.color;
        float3 _2628 = _2626.xyz + (((glow.xyz * glow.w) * v_values.w) * _2623);
        surface.color.x = _2628.x;
        surface.color.y = _2628.y;
        surface.color.z = _2628.z;
    }
    int param_36 = 512;
    if (has_layer(param_36))
    {
        float4 param_37 = surface.color;
        float3 param_38 = facing_normal();
        surface.color = apply_fresnel(param_37, param_38);
    }
    if (layered)
    {
        float4 param_39 = surface.color;
        Erosion param_40 = erosion;
        surface.color = apply_edge(param_39, param_40);
    }
    if (MESH)
    {
        cull_faces();
    }
    return surface;
}

float4 fleck_material(fleck_fragment fragment)
{
    return fragment.color;
}

float4 fleck_hook(fleck_fragment fragment)
{
    return fragment.color;
}

float4 shaded_by_game(float4 color, float4 tint, float2 uv)
{
    float3 param = surface_position;
    fleck_fragment _2687 = { color, tint, v_custom, uv, surface_position, facing_normal(), constants_eye, depth_of(param), int(v_style.x) == 1 };
    fleck_fragment fragment = _2687;
    fleck_fragment param_1 = fragment;
    fragment.color = fleck_material(param_1);
    fleck_fragment param_2 = fragment;
    return fleck_hook(param_2);
}

float4 distorted(float2 uv, float alpha)
{
    float2 param = uv + float2(0.015625f, 0.0f);
    float2 param_1 = uv - float2(0.015625f, 0.0f);
    float2 param_2 = uv + float2(0.0f, 0.015625f);
    float2 param_3 = uv - float2(0.0f, 0.015625f);
    float2 slope = float2(fleck_sample(param).w - fleck_sample(param_1).w, fleck_sample(param_2).w - fleck_sample(param_3).w);
    slope /= 0.03125f.xx;
    float3 param_4 = float3(dot(slope, uv_dx), dot(slope, uv_dy), 0.0f);
    float3 param_5 = 0.0f.xxx;
    float2 gradient = normalize_or(param_4, param_5).xy;
    float4 viewport = constants_viewport;
    float2 shift = (((gradient * min(length(slope) / 4.0f, 1.0f)) * alpha) * v_fades.w) * viewport.w;
    float2 at = clamp(gl_FragCoord.xy + shift, viewport.xy + 0.5f.xx, (viewport.xy + viewport.zw) - 0.5f.xx);
    float fraction = min(length(shift) * 2.0f, 1.0f);
    uint _2788_dummy_parameter;
    float3 behind = fleck_scene.SampleLevel(_fleck_scene_sampler, at / float2(int2(spvTextureSize(fleck_scene, uint(0), _2788_dummy_parameter))), 0.0f).xyz;
    return float4(behind, 1.0f) * fraction;
}

void write_sums(float4 color, float3 tint, int blend, float additive)
{
    bool _2804 = constants_has_depth > 0.0f;
    bool _2817;
    if (_2804)
    {
        _2817 = ((gl_FragCoord.z - scene_depth()) * constants_depth_order) > constants_depth_bias;
    }
    else
    {
        _2817 = _2804;
    }
    if (_2817)
    {
        discard;
    }
    float3 param = surface_position;
    float relative_depth = (depth_of(param) - constants_oit_nearest) * constants_oit_scale;
    float weight = exp2(3.0f - (6.0f * clamp(relative_depth, 0.0f, 1.0f)));
    float3 _2843;
    if (blend == 1)
    {
        _2843 = color.xyz;
    }
    else
    {
        _2843 = 0.0f.xxx;
    }
    float3 light = _2843;
    if (blend == 2)
    {
        light = max(color.xyz - (tint * color.w), 0.0f.xxx);
    }
    light = lerp(light, color.xyz, additive.xxx);
    float _2872;
    if (blend == 1)
    {
        _2872 = 0.0f;
    }
    else
    {
        _2872 = color.w * (1.0f - additive);
    }
    float coverage = _2872;
    float3 covering = color.xyz - light;
    light /= (1.0f - (0.5f * coverage)).xxx;
    results[0] = float4(covering * weight, coverage);
    results[1] = float4(coverage * weight, coverage, dot(light, (weight / 3.0f).xxx), 0.0f);
    results[2] = float4(light, 0.0f);
}

void write_blended(float4 color, int blend, float additive)
{
    float4 result = color;
    if (blend == 1)
    {
        result.w = 0.0f;
    }
    else
    {
        if (blend == 5)
        {
            result = float4(min(color.xyz, 1.0f.xxx), 0.0f);
        }
        else
        {
            if (blend == 3)
            {
                float3 factor = (color.xyz + 1.0f.xxx) - color.w.xxx;
                result = float4(factor, max(1.0f - max(factor.x, max(factor.y, factor.z)), 0.0f));
            }
            else
            {
                if (blend == 4)
                {
                    if (color.w < 0.5f)
                    {
                        discard;
                    }
                    result = color / color.w.xxxx;
                }
                else
                {
                    result.w *= (1.0f - additive);
                }
            }
        }
    }
    results[0] = result;
}

void frag_main()
{
    frame_shifts = 0.0f.xxxx;
    bool _3003;
    if (MESH)
    {
        int param = gl_FrontFacing ? 1024 : 512;
        _3003 = has_flag(param);
    }
    else
    {
        _3003 = MESH;
    }
    if (_3003)
    {
        discard;
    }
    Surface _3008 = shade_surface();
    Surface surface = _3008;
    float4 _3010;
    if (GAME_SHADER)
    {
        float4 param_1 = surface.color;
        float4 param_2 = surface.tint;
        float2 param_3 = surface.uv;
        _3010 = shaded_by_game(param_1, param_2, param_3);
    }
    else
    {
        _3010 = surface.color;
    }
    float4 color = _3010;
    float _3028;
    if (LAYERED)
    {
        _3028 = v_values.z;
    }
    else
    {
        _3028 = 0.0f;
    }
    float additive = _3028;
    if (OVERDRAW)
    {
        results[0] = float4(1.0f, 0.0f, 0.0f, 0.0f);
    }
    else
    {
        if (DISTORT)
        {
            float2 param_4 = surface.uv;
            float param_5 = surface.tint.w;
            results[0] = distorted(param_4, param_5);
        }
        else
        {
            if (OIT)
            {
                float4 param_6 = color;
                float3 param_7 = surface.tint.xyz;
                int param_8 = int(v_style.x);
                float param_9 = additive;
                write_sums(param_6, param_7, param_8, param_9);
            }
            else
            {
                float4 param_10 = color;
                int param_11 = int(v_style.x);
                float param_12 = additive;
                write_blended(param_10, param_11, param_12);
            }
        }
    }
}

SPIRV_Cross_Output main(SPIRV_Cross_Input stage_input)
{
    gl_FragCoord = stage_input.gl_FragCoord;
    gl_FragCoord.w = 1.0 / gl_FragCoord.w;
    gl_FrontFacing = stage_input.gl_FrontFacing;
    v_style = stage_input.v_style;
    v_frame_shape = stage_input.v_frame_shape;
    v_frame_corners = stage_input.v_frame_corners;
    v_mask_region = stage_input.v_mask_region;
    v_mask_style = stage_input.v_mask_style;
    v_fades = stage_input.v_fades;
    v_life = stage_input.v_life;
    v_values = stage_input.v_values;
    v_tint = stage_input.v_tint;
    v_cells = stage_input.v_cells;
    v_weighted_uv = stage_input.v_weighted_uv;
    v_normal = stage_input.v_normal;
    v_position = stage_input.v_position;
    v_mask_uv = stage_input.v_mask_uv;
    v_custom = stage_input.v_custom;
    frag_main();
    SPIRV_Cross_Output stage_output;
    stage_output.results = results;
    return stage_output;
}
