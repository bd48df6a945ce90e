#version 330

struct Receiver
{
    mat3 frame;
    vec3 positive;
    vec3 negative;
    bool six_way;
};

struct Coordinates
{
    vec2 uv;
    vec2 dx;
    vec2 dy;
};

struct Erosion
{
    float amount;
    float height;
    float coverage;
};

struct Surface
{
    vec4 color;
    vec4 tint;
    vec2 uv;
};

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
const int _606 = (VARIANT & 8);
const bool GAME_TEXTURE = (_606 != 0);
const int _676 = (VARIANT & 2048);
const bool VOLUME = (_676 != 0);
const int _756 = (VARIANT & 1);
const bool MESH = (_756 != 0);
const int _1020 = (VARIANT & 128);
const bool GAME_MASK = (_1020 != 0);
const int _2287 = (VARIANT & 1024);
const bool LAYERED = (_2287 != 0);
const int _2329 = (VARIANT & 4);
const bool RICH = (_2329 != 0);
const int _2332 = (VARIANT & 512);
const bool GAME_SHADER = (_2332 != 0);
const bool HAS_NORMAL = (RICH || GAME_SHADER);
const int _2335 = (VARIANT & 16);
const bool OIT = (_2335 != 0);
const bool _2337 = (HAS_NORMAL || OIT);
const int _2338 = (VARIANT & 32);
const bool DISTORT = (_2338 != 0);
const bool HAS_POSITION = (_2337 || DISTORT);
const bool _2446 = (!RICH);
const int _3035 = (VARIANT & 64);
const bool OVERDRAW = (_3035 != 0);
const int _3078 = (VARIANT & 2);
const bool EXTRAS = (_3078 != 0);
const int _3080 = (VARIANT & 256);
const bool VALUES = (_3080 != 0);

uniform vec4 fleck_constants[51];
uniform sampler2D fleck_materials;
uniform sampler2D fleck_color;
uniform sampler2DArray fleck_atlas;
uniform sampler2D fleck_depth;
uniform sampler2D fleck_mask;
uniform sampler2DArray fleck_data_atlas;
uniform sampler2D fleck_scene;

flat in vec2 v_style;
flat in vec4 v_frame_shape;
flat in vec4 v_frame_corners;
flat in vec4 v_mask_region;
flat in vec3 v_mask_style;
flat in vec4 v_fades;
in vec4 v_life;
in vec4 v_values;
in vec4 v_tint;
flat in vec4 v_cells;
in vec3 v_weighted_uv;
in vec3 v_normal;
in vec3 v_position;
in vec2 v_mask_uv;
flat in vec4 v_custom;
layout(location = 0) out vec4 results[3];
vec4 frame_shifts;
vec2 uv_dx;
vec2 uv_dy;
vec3 surface_position;
vec3 surface_normal;
int layer_row;
int layer_flags;

bool has_flag(int bit)
{
    return (int(v_style.y) & bit) != 0;
}

vec4 table_texel(int index)
{
    return texelFetch(fleck_materials, ivec2(index & 511, index >> 9), 0);
}

vec4 layer_texel(int texel)
{
    int param = layer_row + texel;
    return table_texel(param);
}

float scene_depth()
{
    return texelFetch(fleck_depth, ivec2(gl_FragCoord.xy), 0).x;
}

float depth_of_scene(float depth)
{
    float ndc = (depth * fleck_constants[14].z) + fleck_constants[14].w;
    vec4 z_column = fleck_constants[6];
    vec4 w_column = fleck_constants[7];
    float scene_z = (w_column.z - (ndc * w_column.w)) / ((ndc * z_column.w) - z_column.z);
    float ahead = sign((mat4(fleck_constants[0], fleck_constants[1], fleck_constants[2], fleck_constants[3]) * vec4(fleck_constants[11].xyz, 0.0)).z);
    return scene_z * ahead;
}

bool is_background(float depth)
{
    bool _942;
    if (fleck_constants[13].y < 0.0)
    {
        _942 = depth <= fleck_constants[15].w;
    }
    else
    {
        _942 = depth >= fleck_constants[15].w;
    }
    return _942;
}

vec3 decal_surface()
{
    float depth = scene_depth();
    float param = depth;
    float _distance = depth_of_scene(param);
    float param_1 = depth;
    if (is_background(param_1))
    {
        float _2025;
        if (fleck_constants[16].w > 0.0)
        {
            _2025 = (-v_weighted_uv.z) / v_normal.z;
        }
        else
        {
            _2025 = 0.0;
        }
        _distance = _2025;
    }
    vec3 _2042;
    if (fleck_constants[8].w > 0.0)
    {
        _2042 = fleck_constants[8].xyz;
    }
    else
    {
        _2042 = v_position - fleck_constants[11].xyz;
    }
    vec3 origin = _2042;
    surface_position = mix(origin, v_position, vec3(_distance));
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
                _2078 = fleck_constants[8].w == 0.0;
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
    vec3 _2082;
    if (seen)
    {
        _2082 = v_weighted_uv + (v_normal * _distance);
    }
    else
    {
        _2082 = vec3(2.0);
    }
    return _2082;
}

Coordinates to_polar(Coordinates plain)
{
    vec2 at = plain.uv - vec2(0.5);
    float radius = max(length(at), 9.9999999747524270787835121154785e-07);
    vec2 outward = at / vec2(radius);
    vec2 around = vec2(outward.y, -outward.x) / vec2(6.283185482025146484375 * radius);
    return Coordinates(vec2(fract(atan(-at.y, at.x + 9.9999999600419720025001879548654e-13) / 6.283185482025146484375), 2.0 * radius), vec2(dot(around, plain.dx), 2.0 * dot(outward, plain.dx)), vec2(dot(around, plain.dy), 2.0 * dot(outward, plain.dy)));
}

Coordinates map_coordinates(int layer, Coordinates plain)
{
    int param = layer + 1;
    vec4 map = layer_texel(param);
    int param_1 = layer + 2;
    vec4 more = layer_texel(param_1);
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
    return Coordinates(((from.uv * map.xy) + map.zw) + (more.xy * v_life.z), from.dx * map.xy, from.dy * map.xy);
}

bool has_layer(int flag)
{
    return (layer_flags & flag) != 0;
}

vec4 read_data(vec4 rectangle, float layer, Coordinates at)
{
    vec2 size = rectangle.zw;
    float level = log2(max(max(length(at.dx * size), length(at.dy * size)), 1.0));
    level = min(level, max(floor(log2(min(size.x, size.y))) - 2.0, 0.0));
    float _1293;
    if (level > 0.0)
    {
        _1293 = exp2(ceil(level));
    }
    else
    {
        _1293 = 0.5;
    }
    vec2 margin = min(vec2(_1293), size / vec2(2.0));
    vec2 texel = rectangle.xy + clamp(at.uv * size, margin, size - margin);
    vec2 _1323 = floor(texel) + vec2(0.5);
    bvec2 _1326 = lessThan(size, vec2(1.0));
    texel = vec2(_1326.x ? _1323.x : texel.x, _1326.y ? _1323.y : texel.y);
    return textureLod(fleck_data_atlas, vec3(texel / vec2(textureSize(fleck_data_atlas, 0).xy), layer), level);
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
        warp.uv = fract(warp.uv);
        int param_5 = 3;
        int param_6 = 5;
        vec4 param_7 = layer_texel(param_5);
        float param_8 = layer_texel(param_6).z;
        Coordinates param_9 = warp;
        at.uv += (((read_data(param_7, param_8, param_9).xy * 2.0) - vec2(1.0)) * v_values.y);
    }
    return at;
}

vec4 read_map_frame(int map, vec2 cell, vec2 uv)
{
    int param = map;
    vec4 rectangle = layer_texel(param);
    vec4 _1769 = rectangle;
    vec4 _1772 = rectangle;
    vec2 _1774 = _1772.xy + (cell * _1769.zw);
    rectangle.x = _1774.x;
    rectangle.y = _1774.y;
    int param_1 = map + 1;
    int param_2 = 2;
    vec2 _1785;
    if (has_flag(param_2))
    {
        _1785 = fract(uv);
    }
    else
    {
        _1785 = uv;
    }
    vec4 param_3 = rectangle;
    float param_4 = layer_texel(param_1).x;
    Coordinates param_5 = Coordinates(_1785, uv_dx, uv_dy);
    return read_data(param_3, param_4, param_5);
}

vec4 find_frame_shifts(vec2 uv)
{
    int param = 27;
    vec2 strength = vec2(1.0, -1.0) * layer_texel(param).y;
    int param_1 = 26;
    vec2 param_2 = round(v_cells.xy);
    vec2 param_3 = uv;
    vec2 now = ((read_map_frame(param_1, param_2, param_3).xy * 2.0) - vec2(1.0)) * strength;
    int param_4 = 26;
    vec2 param_5 = round(v_cells.zw);
    vec2 param_6 = uv;
    vec2 next = ((read_map_frame(param_4, param_5, param_6).xy * 2.0) - vec2(1.0)) * strength;
    return vec4((-now) * v_frame_shape.w, next * (1.0 - v_frame_shape.w));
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
    bvec2 _364 = bvec2(dot(dx, dx) > dot(dy, dy));
    vec2 major = vec2(_364.x ? dx.x : dy.x, _364.y ? dx.y : dy.y);
    float _368;
    if (nearest)
    {
        _368 = 1.0;
    }
    else
    {
        _368 = max(length(major), 1.0);
    }
    float span = _368;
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
    vec2 _498;
    if (nearest)
    {
        _498 = floor(middle) + vec2(0.5);
    }
    else
    {
        _498 = middle;
    }
    middle = _498;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps; i++)
    {
        vec2 at = middle + (major * (((float(i) + 0.5) / float(taps)) - 0.5));
        sum += textureLod(atlas, vec3(min(max(at, low), high) / atlas_size, layer), level);
    }
    return sum / vec4(float(taps));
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
        vec4 _633;
        if (int(v_style.x) == 2)
        {
            _633 = texel;
        }
        else
        {
            _633 = vec4(texel.xyz * texel.w, texel.w);
        }
        return _633;
    }
    int param_5 = 1;
    vec2 param_6 = corner;
    vec2 param_7 = v_frame_shape.xy;
    float param_8 = v_frame_shape.z;
    vec2 param_9 = uv;
    vec2 param_10 = uv_dx;
    vec2 param_11 = uv_dy;
    bool param_12 = has_flag(param_5);
    vec4 _671 = read_atlas(fleck_atlas, param_6, param_7, param_8, param_9, param_10, param_11, param_12);
    return _671;
}

vec4 fleck_sample(vec2 uv)
{
    vec4 _678;
    if (VOLUME)
    {
        _678 = uv.xyxy + frame_shifts;
    }
    else
    {
        _678 = uv.xyxy;
    }
    vec4 wrapped = _678;
    int param = 2;
    vec4 _691;
    if (has_flag(param))
    {
        _691 = fract(wrapped);
    }
    else
    {
        _691 = wrapped;
    }
    wrapped = _691;
    vec2 param_1 = v_frame_corners.xy;
    vec2 param_2 = wrapped.xy;
    vec4 texel = read_frame(param_1, param_2);
    for (float fraction = v_frame_shape.w; fraction > 0.0; fraction = 0.0)
    {
        vec2 param_3 = v_frame_corners.zw;
        vec2 param_4 = wrapped.zw;
        texel = mix(texel, read_frame(param_3, param_4), vec4(fraction));
    }
    return texel;
}

vec4 add_detail(inout vec4 texel, vec2 uv, Coordinates plain)
{
    int param = 1;
    bool _1501 = has_layer(param);
    bool _1510;
    if (_1501)
    {
        _1510 = any(greaterThan(abs(uv - vec2(0.5)), vec2(0.5)));
    }
    else
    {
        _1510 = _1501;
    }
    if (_1510)
    {
        texel = vec4(0.0);
    }
    int param_1 = 4;
    if (has_layer(param_1))
    {
        int param_2 = 6;
        Coordinates param_3 = plain;
        Coordinates at = map_coordinates(param_2, param_3);
        int param_4 = 6;
        vec4 rectangle = layer_texel(param_4);
        int param_5 = 8;
        int param_6 = 1;
        vec2 param_7 = rectangle.xy;
        vec2 param_8 = rectangle.zw;
        float param_9 = layer_texel(param_5).z;
        vec2 param_10 = fract(at.uv);
        vec2 param_11 = at.dx;
        vec2 param_12 = at.dy;
        bool param_13 = has_flag(param_6);
        vec4 _1551 = read_atlas(fleck_atlas, param_7, param_8, param_9, param_10, param_11, param_12, param_13);
        vec4 detail = _1551;
        int param_14 = 8;
        vec4 _1554;
        if (has_layer(param_14))
        {
            _1554 = texel + vec4(detail.xyz * texel.w, 0.0);
        }
        else
        {
            _1554 = texel * detail;
        }
        texel = _1554;
    }
    return texel;
}

float read_mask(vec2 at, vec2 dx, vec2 dy)
{
    vec2 uv = mix(fract(at), at, step(abs(at - vec2(0.5)), vec2(0.5)));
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
    vec4 _1066 = read_atlas(fleck_atlas, param_6, param_7, param_8, param_9, param_10, param_11, param_12);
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
        _1579 = 1.0 - v_tint.w;
    }
    Erosion erosion = Erosion(_1579, 1.0, 1.0);
    int param_1 = 256;
    if (has_layer(param_1))
    {
        erosion.height = (mask * texel_alpha) - erosion.amount;
        erosion.coverage = clamp(erosion.height / softness, 0.0, 1.0) / max(texel_alpha, 9.9999997473787516355514526367188e-05);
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
            erosion.height = ((has_flag(param_4) ? mask : texel_alpha) - 1.0) + ((1.0 - erosion.amount) * (1.0 + softness));
            erosion.coverage = clamp(erosion.height / softness, 0.0, 1.0);
        }
    }
    return erosion;
}

float encode_srgb(float value)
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
    return (fleck_constants[11].w > 0.0) ? value : stored;
}

vec3 decode_srgb(vec3 stored)
{
    vec3 decoded = mix(stored / vec3(12.9200000762939453125), pow((stored + vec3(0.054999999701976776123046875)) / vec3(1.05499994754791259765625), vec3(2.400000095367431640625)), step(vec3(0.040449999272823333740234375), stored));
    bvec3 _1371 = bvec3(fleck_constants[11].w > 0.0);
    return vec3(_1371.x ? stored.x : decoded.x, _1371.y ? stored.y : decoded.y, _1371.z ? stored.z : decoded.z);
}

vec4 read_ramp(int ramp, float at)
{
    int param = ramp;
    vec4 rectangle = layer_texel(param);
    int param_1 = ramp + 1;
    vec4 more = layer_texel(param_1);
    vec2 texel = (rectangle.xy + vec2(0.5)) + vec2(clamp(at, 0.0, 1.0) * (rectangle.z - 1.0), 0.0);
    vec4 stored = textureLod(fleck_data_atlas, vec3(texel / vec2(textureSize(fleck_data_atlas, 0).xy), more.x), 0.0);
    vec3 param_2 = stored.xyz;
    return vec4(decode_srgb(param_2) * more.y, stored.w);
}

vec4 apply_ramp(vec4 texel, Erosion erosion)
{
    float param = texel.x / max(texel.w, 9.9999997473787516355514526367188e-05);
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
    vec4 color = read_ramp(param_3, param_4);
    return (vec4(color.xyz, 1.0) * color.w) * texel.w;
}

vec3 normalize_or(vec3 vector, vec3 otherwise)
{
    float squared = dot(vector, vector);
    vec3 _300;
    if (squared > 1.0000000195414813782625560981111e-24)
    {
        _300 = vector * inversesqrt(squared);
    }
    else
    {
        _300 = otherwise;
    }
    return _300;
}

float decal_fade(vec3 point, vec3 dx, vec3 dy)
{
    int param = 12;
    vec3 proportions = vec3(0.5, 0.5, layer_texel(param).y);
    vec3 param_1 = cross((dx * proportions) * 1000.0, (dy * proportions) * 1000.0);
    vec3 param_2 = vec3(0.0, 0.0, 1.0);
    float level = abs(normalize_or(param_1, param_2).z);
    float inside = float(max(abs(point.x), abs(point.y)) <= 1.0);
    return (inside * (1.0 - smoothstep(0.699999988079071044921875, 1.0, abs(point.z)))) * smoothstep(0.100000001490116119384765625, 0.300000011920928955078125, level);
}

float depth_of(vec3 point)
{
    return dot(point - fleck_constants[8].xyz, fleck_constants[11].xyz);
}

float distance_fades(bool soft)
{
    float fade = 1.0;
    vec3 param = surface_position;
    float depth = depth_of(param);
    if (v_fades.z > 0.0)
    {
        fade = clamp((depth - v_fades.y) / max(v_fades.z - v_fades.y, 9.999999717180685365747194737196e-10), 0.0, 1.0);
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
        _1106 = fleck_constants[13].x > 0.0;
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
            fade *= clamp((depth_of_scene(param_2) - depth) / v_fades.x, 0.0, 1.0);
        }
    }
    return fade;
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
    vec3 param = surface_position;
    vec3 view_direction = toward_eye(param);
    vec3 param_1 = surface_normal;
    vec3 param_2 = view_direction;
    vec3 facing = normalize_or(param_1, param_2);
    if (MESH)
    {
        vec3 _768;
        if (gl_FrontFacing == (fleck_constants[9].w > 0.0))
        {
            _768 = facing;
        }
        else
        {
            _768 = -facing;
        }
        return _768;
    }
    vec3 _781;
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

mat3 tangent_frame(inout vec3 position_dx, inout vec3 position_dy, vec3 normal)
{
    float turned = (((uv_dx.x * uv_dy.y) - (uv_dx.y * uv_dy.x)) < 0.0) ? (-1.0) : 1.0;
    float scale = turned / max(length(position_dx) + length(position_dy), 9.9999996826552253889678874634872e-21);
    position_dx *= scale;
    position_dy *= scale;
    vec3 right = (position_dx * uv_dy.y) - (position_dy * uv_dx.y);
    vec3 up = (position_dx * uv_dy.x) - (position_dy * uv_dx.x);
    vec3 param = right - (normal * dot(right, normal));
    vec3 param_1 = fleck_constants[9].xyz;
    vec3 param_2 = up - (normal * dot(up, normal));
    vec3 param_3 = fleck_constants[10].xyz;
    return mat3(vec3(normalize_or(param, param_1)), vec3(normalize_or(param_2, param_3)), vec3(normal));
}

vec4 read_map(int map, vec2 uv)
{
    int param = map;
    vec2 param_1 = round(v_cells.xy);
    vec2 param_2 = uv + frame_shifts.xy;
    int param_3 = map;
    vec2 param_4 = round(v_cells.zw);
    vec2 param_5 = uv + frame_shifts.zw;
    return mix(read_map_frame(param, param_1, param_2), read_map_frame(param_3, param_4, param_5), vec4(v_frame_shape.w));
}

vec3 mapped_normal(mat3 frame, vec2 uv)
{
    int param = 20;
    vec2 param_1 = uv;
    vec3 stored = (read_map(param, param_1).xyz * 2.0) - vec3(1.0);
    int param_2 = 21;
    vec3 param_3 = frame * vec3(stored.xy * layer_texel(param_2).y, stored.z);
    vec3 param_4 = frame[2];
    return normalize_or(param_3, param_4);
}

float light_response(Receiver receiver, vec3 toward_light)
{
    if (VOLUME && receiver.six_way)
    {
        vec3 from = (toward_light * receiver.frame) * vec3(1.0, 1.0, -1.0);
        return dot(mix(receiver.negative, receiver.positive, step(vec3(0.0), from)), from * from);
    }
    return max((dot(receiver.frame[2], toward_light) + 0.300000011920928955078125) / 1.2999999523162841796875, 0.0);
}

vec3 light_received(Receiver receiver)
{
    float _832;
    if (VOLUME && receiver.six_way)
    {
        _832 = dot(receiver.positive + receiver.negative, vec3(0.16666667163372039794921875));
    }
    else
    {
        _832 = 1.0;
    }
    float open = _832;
    Receiver param = receiver;
    vec3 param_1 = fleck_constants[15].xyz;
    vec3 light = (fleck_constants[17].xyz * open) + (fleck_constants[16].xyz * light_response(param, param_1));
    for (int i = 0; i < int(fleck_constants[13].w); i++)
    {
        vec4 place = fleck_constants[(2 * i) * 1 + 19];
        vec3 offset = place.xyz - surface_position;
        float fade = max(1.0 - (length(offset) / max(place.w, 9.999999717180685365747194737196e-10)), 0.0);
        vec3 param_2 = offset;
        vec3 param_3 = receiver.frame[2];
        Receiver param_4 = receiver;
        vec3 param_5 = normalize_or(param_2, param_3);
        light += (((fleck_constants[((2 * i) + 1) * 1 + 19].xyz * fade) * fade) * light_response(param_4, param_5));
    }
    vec3 _926;
    if (fleck_constants[11].w > 0.0)
    {
        _926 = pow(light, vec3(0.4545454680919647216796875));
    }
    else
    {
        _926 = light;
    }
    return _926;
}

float light_surface(inout Surface surface, vec3 position_dx, vec3 position_dy)
{
    Receiver receiver = Receiver(mat3(vec3(0.0, 0.0, 0.0), vec3(0.0, 0.0, 0.0), vec3(facing_normal())), vec3(0.0), vec3(0.0), false);
    float heat = 0.0;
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
        vec3 param_1 = cross(position_dx * 1000.0, position_dy * 1000.0);
        vec3 param_2 = receiver.frame[2];
        vec3 flat_normal = normalize_or(param_1, param_2);
        vec3 param_3 = surface_position;
        flat_normal *= ((dot(flat_normal, toward_eye(param_3)) < 0.0) ? (-1.0) : 1.0);
        vec3 _2188;
        if (MESH)
        {
            _2188 = receiver.frame[2];
        }
        else
        {
            _2188 = flat_normal;
        }
        vec3 param_4 = position_dx;
        vec3 param_5 = position_dy;
        vec3 param_6 = _2188;
        mat3 _2201 = tangent_frame(param_4, param_5, param_6);
        receiver.frame = _2201;
        int param_7 = 8192;
        if (has_layer(param_7))
        {
            int param_8 = 24;
            vec2 param_9 = surface.uv;
            vec4 negative = read_map(param_8, param_9);
            int param_10 = 22;
            vec2 param_11 = surface.uv;
            receiver = Receiver(receiver.frame, read_map(param_10, param_11).xyz, negative.xyz, true);
            heat = negative.w;
        }
        else
        {
            mat3 param_12 = receiver.frame;
            vec2 param_13 = surface.uv;
            receiver.frame[2] = mapped_normal(param_12, param_13);
        }
    }
    Receiver param_14 = receiver;
    vec4 _2242 = surface.tint;
    vec3 _2244 = _2242.xyz * light_received(param_14);
    surface.tint.x = _2244.x;
    surface.tint.y = _2244.y;
    surface.tint.z = _2244.z;
    return heat;
}

vec4 apply_fresnel(vec4 color, vec3 normal)
{
    vec3 param = surface_position;
    float rim = max(1.0 - abs(dot(normal, toward_eye(param))), 9.9999999747524270787835121154785e-07);
    int param_1 = 12;
    int param_2 = 16;
    float param_3 = pow(rim, layer_texel(param_1).w);
    vec4 factor = read_ramp(param_2, param_3);
    return (color * vec4(factor.xyz, 1.0)) * factor.w;
}

vec4 apply_edge(vec4 color, Erosion erosion)
{
    int param = 13;
    vec4 edge = layer_texel(param);
    int param_1 = 12;
    float nearness = 1.0 - clamp(erosion.height / max(layer_texel(param_1).z, 9.9999999747524270787835121154785e-07), 0.0, 1.0);
    float share = (nearness * edge.w) * clamp(erosion.amount * 20.0, 0.0, 1.0);
    return vec4(mix(color.xyz, edge.xyz * color.w, vec3(share)), color.w);
}

void cull_faces()
{
    bool front = gl_FrontFacing == (v_mask_style.z >= 0.0);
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
        _2322 = layer_texel(param_2).y > 0.0;
    }
    else
    {
        _2322 = _2315;
    }
    bool _2328;
    if (_2322)
    {
        _2328 = fleck_constants[13].x > 0.0;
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
    vec3 _2349;
    if (decal)
    {
        vec3 _2352 = decal_surface();
        _2349 = _2352;
    }
    else
    {
        _2349 = vec3(0.0);
    }
    vec3 in_decal = _2349;
    vec2 _2357;
    if (decal)
    {
        _2357 = (vec2(0.5, -0.5) * in_decal.xy) + vec2(0.5);
    }
    else
    {
        _2357 = vec2(v_weighted_uv.x, v_weighted_uv.y / v_weighted_uv.z);
    }
    vec2 uv = _2357;
    Coordinates plain = Coordinates(uv, dFdx(uv), dFdy(uv));
    Coordinates at = plain;
    Coordinates mask_at = plain;
    vec3 position_dx = vec3(0.0);
    vec3 position_dy = vec3(0.0);
    vec3 decal_dx = vec3(0.0);
    vec3 decal_dy = vec3(0.0);
    if (RICH)
    {
        mask_at = Coordinates(v_mask_uv, dFdx(v_mask_uv), dFdy(v_mask_uv));
    }
    if (VOLUME)
    {
        position_dx = dFdx(surface_position);
        position_dy = dFdy(surface_position);
        decal_dx = dFdx(in_decal);
        decal_dy = dFdy(in_decal);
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
        vec2 param_7 = at.uv;
        frame_shifts = find_frame_shifts(param_7);
    }
    vec2 param_8 = at.uv;
    Surface surface = Surface(fleck_sample(param_8), v_tint, at.uv);
    if (_2446)
    {
        surface.color *= (vec4(surface.tint.xyz, 1.0) * surface.tint.w);
        return surface;
    }
    if (layered)
    {
        vec4 param_9 = surface.color;
        vec2 param_10 = at.uv;
        Coordinates param_11 = plain;
        vec4 _2476 = add_detail(param_9, param_10, param_11);
        surface.color = _2476;
    }
    int param_12 = 8;
    float _2481;
    if (has_flag(param_12))
    {
        vec2 param_13 = mask_at.uv;
        vec2 param_14 = mask_at.dx;
        vec2 param_15 = mask_at.dy;
        _2481 = read_mask(param_13, param_14, param_15);
    }
    else
    {
        _2481 = 1.0;
    }
    float mask = _2481;
    float param_16 = mask;
    float param_17 = surface.color.w;
    float param_18 = v_mask_style.y;
    Erosion erosion = erode(param_16, param_17, param_18);
    int param_19 = 16;
    if (has_layer(param_19))
    {
        vec4 param_20 = surface.color;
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
        vec3 param_25 = in_decal;
        vec3 param_26 = decal_dx;
        vec3 param_27 = decal_dy;
        surface.tint.w *= decal_fade(param_25, param_26, param_27);
    }
    bool param_28 = !decal;
    surface.tint.w *= distance_fades(param_28);
    int param_29 = 4;
    float _2574;
    if (has_flag(param_29))
    {
        Surface param_30 = surface;
        vec3 param_31 = position_dx;
        vec3 param_32 = position_dy;
        float _2583 = light_surface(param_30, param_31, param_32);
        surface = param_30;
        _2574 = _2583;
    }
    else
    {
        _2574 = 0.0;
    }
    float heat = _2574;
    surface.color *= (vec4(surface.tint.xyz, 1.0) * surface.tint.w);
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
        vec4 glow = read_ramp(param_34, param_35);
        float _2623 = surface.color.w;
        vec4 _2626 = surface.color;
        vec3 _2628 = _2626.xyz + (((glow.xyz * glow.w) * v_values.w) * _2623);
        surface.color.x = _2628.x;
        surface.color.y = _2628.y;
        surface.color.z = _2628.z;
    }
    int param_36 = 512;
    if (has_layer(param_36))
    {
        vec4 param_37 = surface.color;
        vec3 param_38 = facing_normal();
        surface.color = apply_fresnel(param_37, param_38);
    }
    if (layered)
    {
        vec4 param_39 = surface.color;
        Erosion param_40 = erosion;
        surface.color = apply_edge(param_39, param_40);
    }
    if (MESH)
    {
        cull_faces();
    }
    return surface;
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
    vec3 param = surface_position;
    fleck_fragment fragment = fleck_fragment(color, tint, v_custom, uv, surface_position, facing_normal(), fleck_constants[8].xyz, depth_of(param), int(v_style.x) == 1);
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

void write_sums(vec4 color, vec3 tint, int blend, float additive)
{
    bool _2804 = fleck_constants[13].x > 0.0;
    bool _2817;
    if (_2804)
    {
        _2817 = ((gl_FragCoord.z - scene_depth()) * fleck_constants[13].y) > fleck_constants[13].z;
    }
    else
    {
        _2817 = _2804;
    }
    if (_2817)
    {
        discard;
    }
    vec3 param = surface_position;
    float relative_depth = (depth_of(param) - fleck_constants[14].x) * fleck_constants[14].y;
    float weight = exp2(3.0 - (6.0 * clamp(relative_depth, 0.0, 1.0)));
    vec3 _2843;
    if (blend == 1)
    {
        _2843 = color.xyz;
    }
    else
    {
        _2843 = vec3(0.0);
    }
    vec3 light = _2843;
    if (blend == 2)
    {
        light = max(color.xyz - (tint * color.w), vec3(0.0));
    }
    light = mix(light, color.xyz, vec3(additive));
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
    vec3 covering = color.xyz - light;
    light /= vec3(1.0 - (0.5 * coverage));
    results[0] = vec4(covering * weight, coverage);
    results[1] = vec4(coverage * weight, coverage, dot(light, vec3(weight / 3.0)), 0.0);
    results[2] = vec4(light, 0.0);
}

void write_blended(vec4 color, int blend, float additive)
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
                else
                {
                    result.w *= (1.0 - additive);
                }
            }
        }
    }
    results[0] = result;
}

void main()
{
    frame_shifts = vec4(0.0);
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
    vec4 _3010;
    if (GAME_SHADER)
    {
        vec4 param_1 = surface.color;
        vec4 param_2 = surface.tint;
        vec2 param_3 = surface.uv;
        _3010 = shaded_by_game(param_1, param_2, param_3);
    }
    else
    {
        _3010 = surface.color;
    }
    vec4 color = _3010;
    float _3028;
    if (LAYERED)
    {
        _3028 = v_values.z;
    }
    else
    {
        _3028 = 0.0;
    }
    float additive = _3028;
    if (OVERDRAW)
    {
        results[0] = vec4(1.0, 0.0, 0.0, 0.0);
    }
    else
    {
        if (DISTORT)
        {
            vec2 param_4 = surface.uv;
            float param_5 = surface.tint.w;
            results[0] = distorted(param_4, param_5);
        }
        else
        {
            if (OIT)
            {
                vec4 param_6 = color;
                vec3 param_7 = surface.tint.xyz;
                int param_8 = int(v_style.x);
                float param_9 = additive;
                write_sums(param_6, param_7, param_8, param_9);
            }
            else
            {
                vec4 param_10 = color;
                int param_11 = int(v_style.x);
                float param_12 = additive;
                write_blended(param_10, param_11, param_12);
            }
        }
    }
}

