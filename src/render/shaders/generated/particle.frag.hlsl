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
static const int _461 = (VARIANT & 8);
static const bool GAME_TEXTURE = (_461 != 0);
static const int _595 = (VARIANT & 1);
static const bool MESH = (_595 != 0);
static const int _833 = (VARIANT & 128);
static const bool GAME_MASK = (_833 != 0);
static const int _1290 = (VARIANT & 4);
static const bool RICH = (_1290 != 0);
static const int _1341 = (VARIANT & 512);
static const bool GAME_SHADER = (_1341 != 0);
static const int _1353 = (VARIANT & 64);
static const bool OVERDRAW = (_1353 != 0);
static const int _1361 = (VARIANT & 32);
static const bool DISTORT = (_1361 != 0);
static const int _1373 = (VARIANT & 16);
static const bool OIT = (_1373 != 0);
static const int _1395 = (VARIANT & 2);
static const bool EXTRAS = (_1395 != 0);
static const int _1398 = (VARIANT & 256);
static const bool VALUES = (_1398 != 0);
static const bool HAS_NORMAL = (RICH || GAME_SHADER);
static const bool _1401 = (HAS_NORMAL || OIT);
static const bool HAS_POSITION = (_1401 || DISTORT);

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
    float4 constants_sun_color : packoffset(c16);
    float4 constants_ambient_color : packoffset(c17);
    float4 constants_clip : packoffset(c18);
    float4 constants_lights[32] : packoffset(c19);
};

Texture2D<float4> fleck_color : register(t0, space2);
SamplerState _fleck_color_sampler : register(s0, space2);
Texture2DArray<float4> fleck_atlas : register(t4, space2);
SamplerState _fleck_atlas_sampler : register(s4, space2);
Texture2D<float4> fleck_depth : register(t1, space2);
SamplerState _fleck_depth_sampler : register(s1, space2);
Texture2D<float4> fleck_mask : register(t3, space2);
SamplerState _fleck_mask_sampler : register(s3, space2);
Texture2D<float4> fleck_scene : register(t2, space2);
SamplerState _fleck_scene_sampler : register(s2, space2);
Texture2D<float4> fleck_materials : register(t6, space2);
SamplerState _fleck_materials_sampler : register(s6, space2);
Texture2DArray<float4> fleck_data_atlas : register(t5, space2);
SamplerState _fleck_data_atlas_sampler : register(s5, space2);

static float4 gl_FragCoord;
static bool gl_FrontFacing;
static float2 v_style;
static float4 v_frame_shape;
static float4 v_frame_corners;
static float3 v_position;
static float3 v_normal;
static float2 v_mask_uv;
static float4 v_mask_region;
static float3 v_mask_style;
static float4 v_tint;
static float4 v_fades;
static float4 v_custom;
static float4 results[3];
static float3 v_weighted_uv;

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
    float4 gl_FragCoord : SV_Position;
    bool gl_FrontFacing : SV_IsFrontFace;
};

struct SPIRV_Cross_Output
{
    float4 results[3] : SV_Target0;
};

static float2 uv_dx;
static float2 uv_dy;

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

float4 read_game_texture(Texture2D<float4> unit, SamplerState _unit_sampler, float2 corner, float2 size, float2 uv, float2 dx, float2 dy)
{
    uint _414_dummy_parameter;
    float2 texels = float2(int2(spvTextureSize(unit, uint(0), _414_dummy_parameter)));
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
    bool2 _217 = (dot(dx, dx) > dot(dy, dy)).xx;
    float2 major = float2(_217.x ? dx.x : dy.x, _217.y ? dx.y : dy.y);
    float _221;
    if (nearest)
    {
        _221 = 1.0f;
    }
    else
    {
        _221 = max(length(major), 1.0f);
    }
    float span = _221;
    float minor = max(abs((dx.x * dy.y) - (dx.y * dy.x)) / span, 1.0f);
    int taps = int(clamp((span / minor) + 0.4000000059604644775390625f, 1.0f, 8.0f));
    float level = log2(max(span / float(taps), 1.0f));
    float2 low = corner - 0.00999999977648258209228515625f.xx;
    float2 high = (corner + size) + 0.00999999977648258209228515625f.xx;
    float max_level = floor(log2(max(min(size.x, size.y), 1.0f)) + 0.001000000047497451305389404296875f);
    float texel = exp2(max_level);
    float2 _292 = floor(high / texel.xx);
    float2 _297 = ceil(low / texel.xx);
    if (any(bool2(_292.x <= _297.x, _292.y <= _297.y)))
    {
        max_level = max(max_level - 1.0f, 0.0f);
    }
    level = min(level, max_level);
    texel = exp2(ceil(level));
    low = (ceil(low / texel.xx) + 0.5f.xx) * texel;
    high = max((floor(high / texel.xx) - 0.5f.xx) * texel, floor(corner + 0.00999999977648258209228515625f.xx) + 0.5f.xx);
    float2 middle = corner + (uv * size);
    uint _347_dummy_parameter;
    float2 atlas_size = float2(int3(spvTextureSize(atlas, uint(0), _347_dummy_parameter)).xy);
    float2 _352;
    if (nearest)
    {
        _352 = floor(middle) + 0.5f.xx;
    }
    else
    {
        _352 = middle;
    }
    middle = _352;
    float4 sum = 0.0f.xxxx;
    for (int i = 0; i < taps; i++)
    {
        float2 at = middle + (major * (((float(i) + 0.5f) / float(taps)) - 0.5f));
        sum += atlas.SampleLevel(_atlas_sampler, float3(min(max(at, low), high) / atlas_size, layer), level);
    }
    return sum / float(taps).xxxx;
}

float read_mask(float2 dx, float2 dy)
{
    float2 uv = lerp(frac(v_mask_uv), v_mask_uv, step(abs(v_mask_uv - 0.5f.xx), 0.5f.xx));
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
    float4 _878 = read_atlas(fleck_atlas, _fleck_atlas_sampler, param_6, param_7, param_8, param_9, param_10, param_11, param_12);
    return _878.w;
}

float depth_of(float3 _point)
{
    return dot(_point - constants_eye, constants_forward);
}

float scene_depth()
{
    return fleck_depth.Load(int3(int2(gl_FragCoord.xy), 0)).x;
}

float soft_fade(float range)
{
    float depth = scene_depth();
    bool _740;
    if (constants_depth_order < 0.0f)
    {
        _740 = depth <= constants_far_depth;
    }
    else
    {
        _740 = depth >= constants_far_depth;
    }
    if (_740)
    {
        return 1.0f;
    }
    float ndc = (depth * constants_ndc_scale) + constants_ndc_offset;
    float4 z_column = constants_projection[2];
    float4 w_column = constants_projection[3];
    float scene_z = (w_column.z - (ndc * w_column.w)) / ((ndc * z_column.w) - z_column.z);
    float ahead = sign(mul(float4(constants_forward, 0.0f), constants_view).z);
    return clamp(((scene_z - mul(float4(v_position, 1.0f), constants_view).z) * ahead) / range, 0.0f, 1.0f);
}

float faded_alpha()
{
    float alpha = v_tint.w;
    float softness = v_mask_style.y;
    float2 dx = ddx(v_mask_uv);
    float2 dy = ddy(v_mask_uv);
    int param = 8;
    if (has_flag(param))
    {
        float2 param_1 = dx;
        float2 param_2 = dy;
        alpha = clamp(((read_mask(param_1, param_2) - 1.0f) + (alpha * (1.0f + softness))) / softness, 0.0f, 1.0f);
    }
    float3 param_3 = v_position;
    float depth = depth_of(param_3);
    if (v_fades.z > 0.0f)
    {
        alpha *= clamp((depth - v_fades.y) / max(v_fades.z - v_fades.y, 9.999999717180685365747194737196e-10f), 0.0f, 1.0f);
    }
    bool _939 = v_fades.x > 0.0f;
    bool _946;
    if (_939)
    {
        _946 = constants_has_depth > 0.0f;
    }
    else
    {
        _946 = _939;
    }
    if (_946)
    {
        float param_4 = v_fades.x;
        alpha *= soft_fade(param_4);
    }
    return alpha;
}

float3 normalize_or(float3 _vector, float3 otherwise)
{
    float squared = dot(_vector, _vector);
    float3 _151;
    if (squared > 1.0000000195414813782625560981111e-24f)
    {
        _151 = _vector * rsqrt(squared);
    }
    else
    {
        _151 = otherwise;
    }
    return _151;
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
    float3 param = v_position;
    float3 view_direction = toward_eye(param);
    float3 param_1 = v_normal;
    float3 param_2 = view_direction;
    float3 facing = normalize_or(param_1, param_2);
    if (MESH)
    {
        float3 _607;
        if (gl_FrontFacing == (constants_handedness > 0.0f))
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
    if (dot(facing, view_direction) < 0.0f)
    {
        _620 = -facing;
    }
    else
    {
        _620 = facing;
    }
    return _620;
}

float wrapped_diffuse(float3 facing, float3 toward_light)
{
    return max((dot(facing, toward_light) + 0.300000011920928955078125f) / 1.2999999523162841796875f, 0.0f);
}

float3 light_received()
{
    float3 facing = facing_normal();
    float3 param = facing;
    float3 param_1 = constants_toward_sun;
    float3 light = constants_ambient_color.xyz + (constants_sun_color.xyz * wrapped_diffuse(param, param_1));
    for (int i = 0; i < int(constants_light_count); i++)
    {
        float4 place = constants_lights[2 * i];
        float3 offset = place.xyz - v_position;
        float fade = max(1.0f - (length(offset) / max(place.w, 9.999999717180685365747194737196e-10f)), 0.0f);
        float3 param_2 = offset;
        float3 param_3 = facing;
        float3 param_4 = facing;
        float3 param_5 = normalize_or(param_2, param_3);
        light += (((constants_lights[(2 * i) + 1].xyz * fade) * fade) * wrapped_diffuse(param_4, param_5));
    }
    float3 _722;
    if (constants_gamma > 0.0f)
    {
        _722 = pow(light, 0.4545454680919647216796875f.xxx);
    }
    else
    {
        _722 = light;
    }
    return _722;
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
    bool param_12 = has_flag(param_5);
    float4 _526 = read_atlas(fleck_atlas, _fleck_atlas_sampler, param_6, param_7, param_8, param_9, param_10, param_11, param_12);
    return _526;
}

float4 fleck_sample(float2 uv)
{
    int param = 2;
    float2 _532;
    if (has_flag(param))
    {
        _532 = frac(uv);
    }
    else
    {
        _532 = uv;
    }
    float2 wrapped = _532;
    float2 param_1 = v_frame_corners.xy;
    float2 param_2 = wrapped;
    float4 texel = read_frame(param_1, param_2);
    for (float fraction = v_frame_shape.w; fraction > 0.0f; fraction = 0.0f)
    {
        float2 param_3 = v_frame_corners.zw;
        float2 param_4 = wrapped;
        texel = lerp(texel, read_frame(param_3, param_4), fraction.xxxx);
    }
    return texel;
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
    float3 param = v_position;
    fleck_fragment _983 = { color, tint, v_custom, uv, v_position, facing_normal(), constants_eye, depth_of(param), int(v_style.x) == 1 };
    fleck_fragment fragment = _983;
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
    uint _1086_dummy_parameter;
    float3 behind = fleck_scene.SampleLevel(_fleck_scene_sampler, at / float2(int2(spvTextureSize(fleck_scene, uint(0), _1086_dummy_parameter))), 0.0f).xyz;
    return float4(behind, 1.0f) * fraction;
}

void write_sums(float4 color, float3 tint, int blend)
{
    bool _1102 = constants_has_depth > 0.0f;
    bool _1116;
    if (_1102)
    {
        _1116 = ((gl_FragCoord.z - scene_depth()) * constants_depth_order) > constants_depth_bias;
    }
    else
    {
        _1116 = _1102;
    }
    if (_1116)
    {
        discard;
    }
    float3 param = v_position;
    float relative_depth = (depth_of(param) - constants_oit_nearest) * constants_oit_scale;
    float weight = exp2(3.0f - (6.0f * clamp(relative_depth, 0.0f, 1.0f)));
    float3 _1143;
    if (blend == 1)
    {
        _1143 = color.xyz;
    }
    else
    {
        _1143 = 0.0f.xxx;
    }
    float3 light = _1143;
    if (blend == 2)
    {
        light = max(color.xyz - (tint * color.w), 0.0f.xxx);
    }
    float _1166;
    if (blend == 1)
    {
        _1166 = 0.0f;
    }
    else
    {
        _1166 = color.w;
    }
    float coverage = _1166;
    results[0] = float4((color.xyz - light) * weight, coverage);
    results[1] = float4(coverage * weight, coverage, dot(light, (weight / 3.0f).xxx), 0.0f);
    results[2] = float4(light, 0.0f);
}

void write_blended(float4 color, int blend)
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
            }
        }
    }
    results[0] = result;
}

void frag_main()
{
    float2 uv = float2(v_weighted_uv.x, v_weighted_uv.y / v_weighted_uv.z);
    uv_dx = ddx(uv);
    uv_dy = ddy(uv);
    float4 tint = v_tint;
    if (RICH)
    {
        tint.w = faded_alpha();
        int param = 4;
        if (has_flag(param))
        {
            float4 _1301 = tint;
            float3 _1303 = _1301.xyz * light_received();
            tint.x = _1303.x;
            tint.y = _1303.y;
            tint.z = _1303.z;
        }
        bool _1314;
        if (MESH)
        {
            int param_1 = 16;
            _1314 = has_flag(param_1);
        }
        else
        {
            _1314 = MESH;
        }
        bool _1322;
        if (_1314)
        {
            _1322 = gl_FrontFacing != (v_mask_style.z >= 0.0f);
        }
        else
        {
            _1322 = _1314;
        }
        if (_1322)
        {
            discard;
        }
    }
    float2 param_2 = uv;
    float4 color = (fleck_sample(param_2) * float4(tint.xyz, 1.0f)) * tint.w;
    if (GAME_SHADER)
    {
        float4 param_3 = color;
        float4 param_4 = tint;
        float2 param_5 = uv;
        color = shaded_by_game(param_3, param_4, param_5);
    }
    if (OVERDRAW)
    {
        results[0] = float4(1.0f, 0.0f, 0.0f, 0.0f);
    }
    else
    {
        if (DISTORT)
        {
            float2 param_6 = uv;
            float param_7 = tint.w;
            results[0] = distorted(param_6, param_7);
        }
        else
        {
            if (OIT)
            {
                float4 param_8 = color;
                float3 param_9 = tint.xyz;
                int param_10 = int(v_style.x);
                write_sums(param_8, param_9, param_10);
            }
            else
            {
                float4 param_11 = color;
                int param_12 = int(v_style.x);
                write_blended(param_11, param_12);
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
    v_position = stage_input.v_position;
    v_normal = stage_input.v_normal;
    v_mask_uv = stage_input.v_mask_uv;
    v_mask_region = stage_input.v_mask_region;
    v_mask_style = stage_input.v_mask_style;
    v_tint = stage_input.v_tint;
    v_fades = stage_input.v_fades;
    v_custom = stage_input.v_custom;
    v_weighted_uv = stage_input.v_weighted_uv;
    frag_main();
    SPIRV_Cross_Output stage_output;
    stage_output.results = results;
    return stage_output;
}
