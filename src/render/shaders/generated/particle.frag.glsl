#version 330

struct fleck_fragment
{
    vec4 color;
    vec4 tint;
    vec4 custom;
    vec2 uv;
    vec3 position;
    vec3 normal;
    vec3 eye;
    float depth;
    bool additive;
};

#ifndef FLECK_VARIANT
#define FLECK_VARIANT 0
#endif
const int VARIANT = FLECK_VARIANT;
const int _461 = (VARIANT & 8);
const bool GAME_TEXTURE = (_461 != 0);
const int _595 = (VARIANT & 1);
const bool MESH = (_595 != 0);
const int _833 = (VARIANT & 128);
const bool GAME_MASK = (_833 != 0);
const int _1290 = (VARIANT & 4);
const bool RICH = (_1290 != 0);
const int _1341 = (VARIANT & 512);
const bool GAME_SHADER = (_1341 != 0);
const int _1353 = (VARIANT & 64);
const bool OVERDRAW = (_1353 != 0);
const int _1361 = (VARIANT & 32);
const bool DISTORT = (_1361 != 0);
const int _1373 = (VARIANT & 16);
const bool OIT = (_1373 != 0);
const int _1395 = (VARIANT & 2);
const bool EXTRAS = (_1395 != 0);
const int _1398 = (VARIANT & 256);
const bool VALUES = (_1398 != 0);
const bool HAS_NORMAL = (RICH || GAME_SHADER);
const bool _1401 = (HAS_NORMAL || OIT);
const bool HAS_POSITION = (_1401 || DISTORT);

uniform vec4 fleck_constants[51];
uniform sampler2D fleck_color;
uniform sampler2DArray fleck_atlas;
uniform sampler2D fleck_depth;
uniform sampler2D fleck_mask;
uniform sampler2D fleck_scene;
uniform sampler2D fleck_materials;
uniform sampler2DArray fleck_data_atlas;

flat in vec2 v_style;
flat in vec4 v_frame_shape;
flat in vec4 v_frame_corners;
in vec3 v_position;
in vec3 v_normal;
in vec2 v_mask_uv;
flat in vec4 v_mask_region;
flat in vec3 v_mask_style;
in vec4 v_tint;
flat in vec4 v_fades;
flat in vec4 v_custom;
layout(location = 0) out vec4 results[3];
in vec3 v_weighted_uv;
vec2 uv_dx;
vec2 uv_dy;

bool has_flag(int bit)
{
    return (int(v_style.y) & bit) != 0;
}

vec4 read_game_texture(sampler2D unit, vec2 corner, vec2 size, vec2 uv, vec2 dx, vec2 dy)
{
    vec2 texels = vec2(textureSize(unit, 0));
    vec2 at = corner + (uv * size);
    int param = 1;
    if (has_flag(param))
    {
        at = (floor(at * texels) + vec2(0.5)) / texels;
    }
    at = min(max(at, corner + (vec2(0.5) / texels)), (corner + size) - (vec2(0.5) / texels));
    return textureGrad(unit, at, dx * size, dy * size);
}

vec4 read_atlas(sampler2DArray atlas, vec2 corner, vec2 size, float layer, vec2 uv, inout vec2 dx, inout vec2 dy, bool nearest)
{
    dx *= size;
    dy *= size;
    bvec2 _217 = bvec2(dot(dx, dx) > dot(dy, dy));
    vec2 major = vec2(_217.x ? dx.x : dy.x, _217.y ? dx.y : dy.y);
    float _221;
    if (nearest)
    {
        _221 = 1.0;
    }
    else
    {
        _221 = max(length(major), 1.0);
    }
    float span = _221;
    float minor = max(abs((dx.x * dy.y) - (dx.y * dy.x)) / span, 1.0);
    int taps = int(clamp((span / minor) + 0.4000000059604644775390625, 1.0, 8.0));
    float level = log2(max(span / float(taps), 1.0));
    vec2 low = corner - vec2(0.00999999977648258209228515625);
    vec2 high = (corner + size) + vec2(0.00999999977648258209228515625);
    float max_level = floor(log2(max(min(size.x, size.y), 1.0)) + 0.001000000047497451305389404296875);
    float texel = exp2(max_level);
    if (any(lessThanEqual(floor(high / vec2(texel)), ceil(low / vec2(texel)))))
    {
        max_level = max(max_level - 1.0, 0.0);
    }
    level = min(level, max_level);
    texel = exp2(ceil(level));
    low = (ceil(low / vec2(texel)) + vec2(0.5)) * texel;
    high = max((floor(high / vec2(texel)) - vec2(0.5)) * texel, floor(corner + vec2(0.00999999977648258209228515625)) + vec2(0.5));
    vec2 middle = corner + (uv * size);
    vec2 atlas_size = vec2(textureSize(atlas, 0).xy);
    vec2 _352;
    if (nearest)
    {
        _352 = floor(middle) + vec2(0.5);
    }
    else
    {
        _352 = middle;
    }
    middle = _352;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps; i++)
    {
        vec2 at = middle + (major * (((float(i) + 0.5) / float(taps)) - 0.5));
        sum += textureLod(atlas, vec3(min(max(at, low), high) / atlas_size, layer), level);
    }
    return sum / vec4(float(taps));
}

float read_mask(vec2 dx, vec2 dy)
{
    vec2 uv = mix(fract(v_mask_uv), v_mask_uv, step(abs(v_mask_uv - vec2(0.5)), vec2(0.5)));
    if (GAME_MASK)
    {
        vec2 param = v_mask_region.xy;
        vec2 param_1 = v_mask_region.zw;
        vec2 param_2 = uv;
        vec2 param_3 = dx;
        vec2 param_4 = dy;
        vec4 texel = read_game_texture(fleck_mask, param, param_1, param_2, param_3, param_4);
        return texel.x * texel.w;
    }
    int param_5 = 1;
    vec2 param_6 = v_mask_region.xy;
    vec2 param_7 = v_mask_region.zw;
    float param_8 = v_mask_style.x;
    vec2 param_9 = uv;
    vec2 param_10 = dx;
    vec2 param_11 = dy;
    bool param_12 = has_flag(param_5);
    vec4 _878 = read_atlas(fleck_atlas, param_6, param_7, param_8, param_9, param_10, param_11, param_12);
    return _878.w;
}

float depth_of(vec3 point)
{
    return dot(point - fleck_constants[8].xyz, fleck_constants[11].xyz);
}

float scene_depth()
{
    return texelFetch(fleck_depth, ivec2(gl_FragCoord.xy), 0).x;
}

float soft_fade(float range)
{
    float depth = scene_depth();
    bool _740;
    if (fleck_constants[13].y < 0.0)
    {
        _740 = depth <= fleck_constants[15].w;
    }
    else
    {
        _740 = depth >= fleck_constants[15].w;
    }
    if (_740)
    {
        return 1.0;
    }
    float ndc = (depth * fleck_constants[14].z) + fleck_constants[14].w;
    vec4 z_column = fleck_constants[6];
    vec4 w_column = fleck_constants[7];
    float scene_z = (w_column.z - (ndc * w_column.w)) / ((ndc * z_column.w) - z_column.z);
    float ahead = sign((mat4(fleck_constants[0], fleck_constants[1], fleck_constants[2], fleck_constants[3]) * vec4(fleck_constants[11].xyz, 0.0)).z);
    return clamp(((scene_z - (mat4(fleck_constants[0], fleck_constants[1], fleck_constants[2], fleck_constants[3]) * vec4(v_position, 1.0)).z) * ahead) / range, 0.0, 1.0);
}

float faded_alpha()
{
    float alpha = v_tint.w;
    float softness = v_mask_style.y;
    vec2 dx = dFdx(v_mask_uv);
    vec2 dy = dFdy(v_mask_uv);
    int param = 8;
    if (has_flag(param))
    {
        vec2 param_1 = dx;
        vec2 param_2 = dy;
        alpha = clamp(((read_mask(param_1, param_2) - 1.0) + (alpha * (1.0 + softness))) / softness, 0.0, 1.0);
    }
    vec3 param_3 = v_position;
    float depth = depth_of(param_3);
    if (v_fades.z > 0.0)
    {
        alpha *= clamp((depth - v_fades.y) / max(v_fades.z - v_fades.y, 9.999999717180685365747194737196e-10), 0.0, 1.0);
    }
    bool _939 = v_fades.x > 0.0;
    bool _946;
    if (_939)
    {
        _946 = fleck_constants[13].x > 0.0;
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

vec3 normalize_or(vec3 vector, vec3 otherwise)
{
    float squared = dot(vector, vector);
    vec3 _151;
    if (squared > 1.0000000195414813782625560981111e-24)
    {
        _151 = vector * inversesqrt(squared);
    }
    else
    {
        _151 = otherwise;
    }
    return _151;
}

vec3 toward_eye(vec3 point)
{
    if (fleck_constants[8].w > 0.0)
    {
        vec3 param = fleck_constants[8].xyz - point;
        vec3 param_1 = -fleck_constants[11].xyz;
        return normalize_or(param, param_1);
    }
    return -fleck_constants[11].xyz;
}

vec3 facing_normal()
{
    vec3 param = v_position;
    vec3 view_direction = toward_eye(param);
    vec3 param_1 = v_normal;
    vec3 param_2 = view_direction;
    vec3 facing = normalize_or(param_1, param_2);
    if (MESH)
    {
        vec3 _607;
        if (gl_FrontFacing == (fleck_constants[9].w > 0.0))
        {
            _607 = facing;
        }
        else
        {
            _607 = -facing;
        }
        return _607;
    }
    vec3 _620;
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

float wrapped_diffuse(vec3 facing, vec3 toward_light)
{
    return max((dot(facing, toward_light) + 0.300000011920928955078125) / 1.2999999523162841796875, 0.0);
}

vec3 light_received()
{
    vec3 facing = facing_normal();
    vec3 param = facing;
    vec3 param_1 = fleck_constants[15].xyz;
    vec3 light = fleck_constants[17].xyz + (fleck_constants[16].xyz * wrapped_diffuse(param, param_1));
    for (int i = 0; i < int(fleck_constants[13].w); i++)
    {
        vec4 place = fleck_constants[(2 * i) * 1 + 19];
        vec3 offset = place.xyz - v_position;
        float fade = max(1.0 - (length(offset) / max(place.w, 9.999999717180685365747194737196e-10)), 0.0);
        vec3 param_2 = offset;
        vec3 param_3 = facing;
        vec3 param_4 = facing;
        vec3 param_5 = normalize_or(param_2, param_3);
        light += (((fleck_constants[((2 * i) + 1) * 1 + 19].xyz * fade) * fade) * wrapped_diffuse(param_4, param_5));
    }
    vec3 _722;
    if (fleck_constants[11].w > 0.0)
    {
        _722 = pow(light, vec3(0.4545454680919647216796875));
    }
    else
    {
        _722 = light;
    }
    return _722;
}

vec4 read_frame(vec2 corner, vec2 uv)
{
    if (GAME_TEXTURE)
    {
        vec2 param = corner;
        vec2 param_1 = v_frame_shape.xy;
        vec2 param_2 = uv;
        vec2 param_3 = uv_dx;
        vec2 param_4 = uv_dy;
        vec4 texel = read_game_texture(fleck_color, param, param_1, param_2, param_3, param_4);
        vec4 _488;
        if (int(v_style.x) == 2)
        {
            _488 = texel;
        }
        else
        {
            _488 = vec4(texel.xyz * texel.w, texel.w);
        }
        return _488;
    }
    int param_5 = 1;
    vec2 param_6 = corner;
    vec2 param_7 = v_frame_shape.xy;
    float param_8 = v_frame_shape.z;
    vec2 param_9 = uv;
    vec2 param_10 = uv_dx;
    vec2 param_11 = uv_dy;
    bool param_12 = has_flag(param_5);
    vec4 _526 = read_atlas(fleck_atlas, param_6, param_7, param_8, param_9, param_10, param_11, param_12);
    return _526;
}

vec4 fleck_sample(vec2 uv)
{
    int param = 2;
    vec2 _532;
    if (has_flag(param))
    {
        _532 = fract(uv);
    }
    else
    {
        _532 = uv;
    }
    vec2 wrapped = _532;
    vec2 param_1 = v_frame_corners.xy;
    vec2 param_2 = wrapped;
    vec4 texel = read_frame(param_1, param_2);
    for (float fraction = v_frame_shape.w; fraction > 0.0; fraction = 0.0)
    {
        vec2 param_3 = v_frame_corners.zw;
        vec2 param_4 = wrapped;
        texel = mix(texel, read_frame(param_3, param_4), vec4(fraction));
    }
    return texel;
}

#ifdef FLECK_MATERIAL
vec4 fleck_material(fleck_fragment fragment);
#else
vec4 fleck_material(fleck_fragment fragment)
{
    return fragment.color;
}
#endif

#ifdef FLECK_HOOK
vec4 fleck_hook(fleck_fragment fragment);
#else
vec4 fleck_hook(fleck_fragment fragment)
{
    return fragment.color;
}
#endif

vec4 shaded_by_game(vec4 color, vec4 tint, vec2 uv)
{
    vec3 param = v_position;
    fleck_fragment fragment = fleck_fragment(color, tint, v_custom, uv, v_position, facing_normal(), fleck_constants[8].xyz, depth_of(param), int(v_style.x) == 1);
    fleck_fragment param_1 = fragment;
    fragment.color = fleck_material(param_1);
    fleck_fragment param_2 = fragment;
    return fleck_hook(param_2);
}

vec4 distorted(vec2 uv, float alpha)
{
    vec2 param = uv + vec2(0.015625, 0.0);
    vec2 param_1 = uv - vec2(0.015625, 0.0);
    vec2 param_2 = uv + vec2(0.0, 0.015625);
    vec2 param_3 = uv - vec2(0.0, 0.015625);
    vec2 slope = vec2(fleck_sample(param).w - fleck_sample(param_1).w, fleck_sample(param_2).w - fleck_sample(param_3).w);
    slope /= vec2(0.03125);
    vec3 param_4 = vec3(dot(slope, uv_dx), dot(slope, uv_dy), 0.0);
    vec3 param_5 = vec3(0.0);
    vec2 gradient = normalize_or(param_4, param_5).xy;
    vec4 viewport = fleck_constants[12];
    vec2 shift = (((gradient * min(length(slope) / 4.0, 1.0)) * alpha) * v_fades.w) * viewport.w;
    vec2 at = clamp(gl_FragCoord.xy + shift, viewport.xy + vec2(0.5), (viewport.xy + viewport.zw) - vec2(0.5));
    float fraction = min(length(shift) * 2.0, 1.0);
    vec3 behind = textureLod(fleck_scene, at / vec2(textureSize(fleck_scene, 0)), 0.0).xyz;
    return vec4(behind, 1.0) * fraction;
}

void write_sums(vec4 color, vec3 tint, int blend)
{
    bool _1102 = fleck_constants[13].x > 0.0;
    bool _1116;
    if (_1102)
    {
        _1116 = ((gl_FragCoord.z - scene_depth()) * fleck_constants[13].y) > fleck_constants[13].z;
    }
    else
    {
        _1116 = _1102;
    }
    if (_1116)
    {
        discard;
    }
    vec3 param = v_position;
    float relative_depth = (depth_of(param) - fleck_constants[14].x) * fleck_constants[14].y;
    float weight = exp2(3.0 - (6.0 * clamp(relative_depth, 0.0, 1.0)));
    vec3 _1143;
    if (blend == 1)
    {
        _1143 = color.xyz;
    }
    else
    {
        _1143 = vec3(0.0);
    }
    vec3 light = _1143;
    if (blend == 2)
    {
        light = max(color.xyz - (tint * color.w), vec3(0.0));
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
    results[0] = vec4((color.xyz - light) * weight, coverage);
    results[1] = vec4(coverage * weight, coverage, dot(light, vec3(weight / 3.0)), 0.0);
    results[2] = vec4(light, 0.0);
}

void write_blended(vec4 color, int blend)
{
    vec4 result = color;
    if (blend == 1)
    {
        result.w = 0.0;
    }
    else
    {
        if (blend == 5)
        {
            result = vec4(min(color.xyz, vec3(1.0)), 0.0);
        }
        else
        {
            if (blend == 3)
            {
                vec3 factor = (color.xyz + vec3(1.0)) - vec3(color.w);
                result = vec4(factor, max(1.0 - max(factor.x, max(factor.y, factor.z)), 0.0));
            }
            else
            {
                if (blend == 4)
                {
                    if (color.w < 0.5)
                    {
                        discard;
                    }
                    result = color / vec4(color.w);
                }
            }
        }
    }
    results[0] = result;
}

void main()
{
    vec2 uv = vec2(v_weighted_uv.x, v_weighted_uv.y / v_weighted_uv.z);
    uv_dx = dFdx(uv);
    uv_dy = dFdy(uv);
    vec4 tint = v_tint;
    if (RICH)
    {
        tint.w = faded_alpha();
        int param = 4;
        if (has_flag(param))
        {
            vec4 _1301 = tint;
            vec3 _1303 = _1301.xyz * light_received();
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
            _1322 = gl_FrontFacing != (v_mask_style.z >= 0.0);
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
    vec2 param_2 = uv;
    vec4 color = (fleck_sample(param_2) * vec4(tint.xyz, 1.0)) * tint.w;
    if (GAME_SHADER)
    {
        vec4 param_3 = color;
        vec4 param_4 = tint;
        vec2 param_5 = uv;
        color = shaded_by_game(param_3, param_4, param_5);
    }
    if (OVERDRAW)
    {
        results[0] = vec4(1.0, 0.0, 0.0, 0.0);
    }
    else
    {
        if (DISTORT)
        {
            vec2 param_6 = uv;
            float param_7 = tint.w;
            results[0] = distorted(param_6, param_7);
        }
        else
        {
            if (OIT)
            {
                vec4 param_8 = color;
                vec3 param_9 = tint.xyz;
                int param_10 = int(v_style.x);
                write_sums(param_8, param_9, param_10);
            }
            else
            {
                vec4 param_11 = color;
                int param_12 = int(v_style.x);
                write_blended(param_11, param_12);
            }
        }
    }
}

