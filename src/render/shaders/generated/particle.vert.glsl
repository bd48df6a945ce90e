#version 330

struct Corner
{
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec4 color;
    float weight;
    float mirror;
};

#ifndef FLECK_VARIANT
#define FLECK_VARIANT 0
#endif
const int VARIANT = FLECK_VARIANT;
const int _261 = (VARIANT & 2);
const bool EXTRAS = (_261 != 0);
const int _395 = (VARIANT & 1);
const bool MESH = (_395 != 0);
const int _725 = (VARIANT & 2048);
const bool VOLUME = (_725 != 0);
const int _763 = (VARIANT & 256);
const bool VALUES = (_763 != 0);
const bool _765 = (!VALUES);
const bool _793 = (!MESH);
const bool _1222 = (!MESH);
const bool _1223 = (EXTRAS && _1222);
const int _1242 = (VARIANT & 1024);
const bool LAYERED = (_1242 != 0);
const int _1302 = (VARIANT & 4);
const bool RICH = (_1302 != 0);
const int _1304 = (VARIANT & 512);
const bool GAME_SHADER = (_1304 != 0);
const bool HAS_NORMAL = (RICH || GAME_SHADER);
const int _1308 = (VARIANT & 16);
const bool OIT = (_1308 != 0);
const bool _1310 = (HAS_NORMAL || OIT);
const int _1311 = (VARIANT & 32);
const bool DISTORT = (_1311 != 0);
const bool HAS_POSITION = (_1310 || DISTORT);
const bool _1376 = (!MESH);
const bool _1377 = (VOLUME && _1376);
const int _1449 = (VARIANT & 8);
const bool GAME_TEXTURE = (_1449 != 0);
const int _1451 = (VARIANT & 64);
const bool OVERDRAW = (_1451 != 0);
const int _1453 = (VARIANT & 128);
const bool GAME_MASK = (_1453 != 0);

uniform vec4 fleck_constants[51];
uniform sampler2D fleck_materials;

layout(location = 3) in uvec2 rotation_material;
layout(location = 5) in uvec4 extra_head;
layout(location = 6) in uvec4 extra_tail;
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 size;
layout(location = 9) in vec3 mesh_position;
layout(location = 11) in vec3 mesh_uv;
layout(location = 2) in vec4 color;
layout(location = 12) in vec4 mesh_color;
layout(location = 10) in vec3 mesh_normal;
layout(location = 4) in float frame;
flat out vec4 v_cells;
flat out vec4 v_frame_corners;
flat out vec4 v_frame_shape;
out vec4 v_values;
out vec4 v_life;
layout(location = 7) in uvec4 values_head;
layout(location = 8) in uvec4 values_tail;
out vec3 v_position;
out vec3 v_weighted_uv;
out vec3 v_normal;
flat out vec2 v_style;
out vec4 v_tint;
flat out vec4 v_fades;
out vec2 v_mask_uv;
flat out vec4 v_mask_region;
flat out vec3 v_mask_style;
flat out vec4 v_custom;

vec4 table_texel(int index)
{
    return texelFetch(fleck_materials, ivec2(index & 511, index >> 9), 0);
}

vec4 material(int texel)
{
    int param = (int(rotation_material.y) * 8) + texel;
    return table_texel(param);
}

vec3 normalize_or(vec3 vector, vec3 otherwise)
{
    float squared = dot(vector, vector);
    vec3 _141;
    if (squared > 1.0000000195414813782625560981111e-24)
    {
        _141 = vector * inversesqrt(squared);
    }
    else
    {
        _141 = otherwise;
    }
    return _141;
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

mat3 record_axes(int form, vec3 centre)
{
    vec3 right = fleck_constants[9].xyz;
    vec3 up = fleck_constants[10].xyz;
    if (EXTRAS)
    {
        vec3 own_up = uintBitsToFloat(uvec3(extra_head.w, extra_tail.xy));
        if (form == 2)
        {
            right = uintBitsToFloat(extra_head.xyz);
            up = own_up;
        }
        else
        {
            if (form == 1)
            {
                up = own_up;
                vec3 param = centre;
                vec3 param_1 = cross(up, toward_eye(param)) * fleck_constants[9].w;
                vec3 param_2 = right;
                right = normalize_or(param_1, param_2);
            }
        }
    }
    float angle = float(rotation_material.x) * 9.5873801910784095525741577148438e-05;
    vec2 turn = vec2(cos(angle), sin(angle));
    return mat3(vec3((right * turn.x) + (up * turn.y)), vec3((up * turn.x) - (right * turn.y)), vec3(cross(right, up)));
}

float depth_of(vec3 point)
{
    return dot(point - fleck_constants[8].xyz, fleck_constants[11].xyz);
}

vec2 strip_corner()
{
    return vec2(float(gl_VertexID >> 1), float(gl_VertexID & 1));
}

Corner posed_corner(int form)
{
    int param = 3;
    vec4 placement = material(param);
    vec2 pivot = placement.xy;
    float min_pixels = placement.z;
    float snap = placement.w;
    vec3 _371;
    if (snap > 0.0)
    {
        _371 = floor((position / vec3(snap)) + vec3(0.5)) * snap;
    }
    else
    {
        _371 = position;
    }
    vec3 centre = _371;
    int param_1 = form;
    vec3 param_2 = centre;
    mat3 axes = record_axes(param_1, param_2);
    vec3 scale;
    vec3 local;
    Corner corner;
    if (MESH)
    {
        float _406;
        if (EXTRAS && (form == 2))
        {
            _406 = uintBitsToFloat(extra_tail.z);
        }
        else
        {
            _406 = 0.0;
        }
        scale = vec3(size, _406);
        local = mesh_position;
        corner.uv = mesh_uv.xy;
        corner.color = color * mesh_color;
        vec3 param_3 = axes * ((mesh_normal * scale.yzx) * scale.zxy);
        vec3 param_4 = axes[2];
        corner.normal = normalize_or(param_3, param_4);
    }
    else
    {
        float _454;
        if (fleck_constants[8].w > 0.0)
        {
            vec3 param_5 = centre;
            _454 = depth_of(param_5);
        }
        else
        {
            _454 = 1.0;
        }
        float depth = _454;
        float zoom = length(vec2(fleck_constants[4].y, fleck_constants[5].y));
        float pixel = (2.0 * depth) / (zoom * fleck_constants[10].w);
        vec2 signs = (step(vec2(0.0), size) * 2.0) - vec2(1.0);
        scale = vec3(signs * max(abs(size), vec2(min_pixels * pixel)), 1.0);
        corner.uv = strip_corner();
        corner.color = color;
        local = vec3(corner.uv.x - 0.5, 0.5 - corner.uv.y, 0.0);
        vec3 ball_normal = axes * vec3((local.xy * signs) * 2.0, 0.699999988079071044921875 * fleck_constants[9].w);
        vec3 _526;
        if (form == 2)
        {
            _526 = axes[2];
        }
        else
        {
            _526 = ball_normal;
        }
        corner.normal = _526;
    }
    corner.position = centre + (axes * ((local - vec3(pivot, 0.0)) * scale));
    corner.weight = 1.0;
    corner.mirror = sign((scale.x * scale.y) * scale.z) * fleck_constants[9].w;
    return corner;
}

vec4 unpack_halves(uvec2 words)
{
    uvec4 bits = words.xxyy >> uvec4(0u, 16u, 0u, 16u);
    uvec4 magnitude = bits & uvec4(32767u);
    vec4 normal = uintBitsToFloat((magnitude << uvec4(13u)) + uvec4(939524096u));
    vec4 _221 = vec4(magnitude) / vec4(16777216.0);
    bvec4 _226 = lessThan(magnitude, uvec4(1024u));
    vec4 value = vec4(_226.x ? _221.x : normal.x, _226.y ? _221.y : normal.y, _226.z ? _221.z : normal.z, _226.w ? _221.w : normal.w);
    return uintBitsToFloat(floatBitsToUint(value) | ((bits & uvec4(32768u)) << uvec4(16u)));
}

Corner segment_corner()
{
    uvec2 param = uvec2(extra_head.w, extra_tail.x);
    vec4 head = unpack_halves(param);
    vec3 side = head.xyz;
    uvec2 param_1 = extra_tail.yy;
    vec3 end_side = vec3(head.w, unpack_halves(param_1).xy);
    vec2 corner = strip_corner();
    bool far_end = corner.x > 0.5;
    bvec3 _599 = bvec3(far_end);
    vec3 offset = vec3(_599.x ? end_side.x : side.x, _599.y ? end_side.y : side.y, _599.z ? end_side.z : side.z) * (1.0 - (2.0 * corner.y));
    vec3 _608;
    if (far_end)
    {
        _608 = uintBitsToFloat(extra_head.xyz);
    }
    else
    {
        _608 = position;
    }
    vec3 middle = _608;
    float widest = max(length(side), length(end_side));
    vec3 param_2 = offset;
    vec3 param_3 = fleck_constants[10].xyz;
    vec3 param_4 = middle;
    vec4 _650;
    if (far_end)
    {
        uvec2 param_5 = extra_tail.zw;
        _650 = unpack_halves(param_5);
    }
    else
    {
        _650 = color;
    }
    float _662;
    if (widest > 0.0)
    {
        _662 = max(length(offset) / widest, 9.9999997473787516355514526367188e-05);
    }
    else
    {
        _662 = 1.0;
    }
    return Corner(middle + offset, normalize_or(param_2, param_3) + (toward_eye(param_4) * 0.699999988079071044921875), vec2(frame + (corner.x * size.x), corner.y), _650, _662, 1.0);
}

void select_frames(float shown)
{
    int param = 0;
    vec4 region = material(param);
    int param_1 = 1;
    vec4 flipbook = material(param_1);
    int columns = int(flipbook.x);
    int frames = int(flipbook.z);
    int first = int(shown) % frames;
    int next = (first + 1) % frames;
    vec2 cell = region.zw / flipbook.xy;
    vec4 cells = vec4(float(first % columns), float(first / columns), float(next % columns), float(next / columns));
    if (VOLUME)
    {
        v_cells = cells;
    }
    v_frame_corners = region.xyxy + (cell.xyxy * cells);
    float _746;
    if (frames > 1)
    {
        _746 = fract(shown);
    }
    else
    {
        _746 = 0.0;
    }
    v_frame_shape = vec4(cell, flipbook.w, _746);
}

void pass_values(int form, float layers)
{
    v_values = vec4(0.0);
    v_life = vec4(0.0, 0.0, 0.0, layers + 0.5);
    bool _776;
    if (!_765)
    {
        int param = 4;
        _776 = (int(material(param).z) & 64) == 0;
    }
    else
    {
        _776 = _765;
    }
    if (_776)
    {
        return;
    }
    uvec2 param_1 = values_head.yz;
    vec4 start = unpack_halves(param_1);
    uvec2 param_2 = values_tail.zw;
    vec4 end = unpack_halves(param_2);
    bool _796 = _793 && (form == 3);
    bool _802;
    if (_796)
    {
        _802 = strip_corner().x > 0.5;
    }
    else
    {
        _802 = _796;
    }
    bool far_end = _802;
    float _804;
    if (far_end)
    {
        _804 = end.z;
    }
    else
    {
        _804 = start.z;
    }
    uvec2 param_3 = values_head.ww;
    v_values = vec4(_804, start.w, unpack_halves(param_3).xy);
    vec2 _824;
    if (far_end)
    {
        _824 = end.xy;
    }
    else
    {
        _824 = start.xy;
    }
    float _837;
    if (far_end)
    {
        _837 = end.w;
    }
    else
    {
        _837 = 0.0;
    }
    vec3 _847 = vec3(_824, uintBitsToFloat(values_head.x) + _837);
    v_life.x = _847.x;
    v_life.y = _847.y;
    v_life.z = _847.z;
}

vec3 covering_corner(vec3 middle, mat3 axes, vec2 corner)
{
    vec2 limit = vec2(4.0) / abs(vec2(fleck_constants[4].x, fleck_constants[5].y));
    vec2 low = limit;
    vec2 high = -limit;
    bool before = false;
    bool behind = false;
    float _936;
    for (int i = 0; i < 8; i++)
    {
        vec3 offset = (middle + (axes * ((vec3(float(i & 1), float((i >> 1) & 1), float(i >> 2)) * 2.0) - vec3(1.0)))) - fleck_constants[8].xyz;
        if (fleck_constants[8].w > 0.0)
        {
            _936 = dot(offset, fleck_constants[11].xyz);
        }
        else
        {
            _936 = 1.0;
        }
        float depth = _936;
        vec2 at = vec2(dot(offset, fleck_constants[9].xyz), dot(offset, fleck_constants[10].xyz)) / vec2(max(depth, 9.9999997473787516355514526367188e-05));
        before = before || (depth > 9.9999997473787516355514526367188e-05);
        behind = behind || (depth <= 9.9999997473787516355514526367188e-05);
        low = min(low, at);
        high = max(high, at);
    }
    if (fleck_constants[8].w > 0.0)
    {
        vec2 _981;
        if (behind)
        {
            _981 = -limit;
        }
        else
        {
            _981 = max(low, -limit);
        }
        low = _981;
        vec2 _993;
        if (behind)
        {
            _993 = limit;
        }
        else
        {
            _993 = min(high, limit);
        }
        high = _993;
    }
    vec2 _1004;
    if (before)
    {
        _1004 = mix(low, high, corner);
    }
    else
    {
        _1004 = vec2(0.0);
    }
    vec2 at_1 = _1004;
    return ((fleck_constants[8].xyz + fleck_constants[11].xyz) + (fleck_constants[9].xyz * at_1.x)) + (fleck_constants[10].xyz * at_1.y);
}

vec3 in_box(vec3 point, vec3 middle, mat3 axes)
{
    vec3 squares = vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
    return ((point - middle) * axes) / max(squares, vec3(9.9999996826552253889678874634872e-21));
}

vec4 place_decal(vec3 middle, mat3 axes, vec2 corner)
{
    vec3 param = middle;
    mat3 param_1 = axes;
    vec2 param_2 = corner;
    v_position = covering_corner(param, param_1, param_2);
    vec3 _1046;
    if (fleck_constants[8].w > 0.0)
    {
        _1046 = fleck_constants[8].xyz;
    }
    else
    {
        _1046 = v_position - fleck_constants[11].xyz;
    }
    vec3 origin = _1046;
    vec3 param_3 = origin;
    vec3 param_4 = middle;
    mat3 param_5 = axes;
    v_weighted_uv = in_box(param_3, param_4, param_5);
    vec3 param_6 = v_position;
    vec3 param_7 = middle;
    mat3 param_8 = axes;
    v_normal = in_box(param_6, param_7, param_8) - v_weighted_uv;
    vec4 clip = mat4(fleck_constants[4], fleck_constants[5], fleck_constants[6], fleck_constants[7]) * (mat4(fleck_constants[0], fleck_constants[1], fleck_constants[2], fleck_constants[3]) * vec4(v_position, 1.0));
    float near_depth = (fleck_constants[13].y < 0.0) ? 0.99989998340606689453125 : 9.9999997473787516355514526367188e-05;
    clip.z = clip.w * ((near_depth * fleck_constants[14].z) + fleck_constants[14].w);
    return clip;
}

vec4 decal_clip_position(int form, float depth)
{
    int param = form;
    vec3 param_1 = position;
    mat3 axes = record_axes(param, param_1);
    axes = mat3(vec3((axes[0] * size.x) / vec3(2.0)), vec3((axes[1] * size.y) / vec3(2.0)), vec3((axes[2] * abs(size.x)) * depth));
    int param_2 = 3;
    vec3 param_3 = position - (axes * vec3(material(param_2).xy * 2.0, 0.0));
    mat3 param_4 = axes;
    vec2 param_5 = strip_corner();
    vec4 _1168 = place_decal(param_3, param_4, param_5);
    return _1168;
}

bool choose_faces(int flags, float mirror)
{
    bool second = mesh_uv.z > 0.5;
    if ((flags & 384) == 0)
    {
        return !second;
    }
    bool draws_front = second == ((flags & 128) != 0);
    v_style.y += float((draws_front == (mirror >= 0.0)) ? 512 : 1024);
    return true;
}

void main()
{
    int param = 4;
    vec4 kind = material(param);
    int param_1 = 2;
    vec4 scroll = material(param_1);
    int form = int(kind.x);
    int param_2 = form;
    Corner corner = posed_corner(param_2);
    if (_1223 && (form == 3))
    {
        corner = segment_corner();
    }
    float _1232;
    if (form == 3)
    {
        _1232 = 0.0;
    }
    else
    {
        _1232 = max(frame, 0.0);
    }
    float param_3 = _1232;
    select_frames(param_3);
    bool _1252;
    if (LAYERED)
    {
        _1252 = (int(kind.z) & 32) != 0;
    }
    else
    {
        _1252 = LAYERED;
    }
    bool layered = _1252;
    vec2 _1255;
    if (layered)
    {
        _1255 = corner.uv;
    }
    else
    {
        _1255 = (corner.uv * scroll.xy) + scroll.zw;
    }
    vec2 uv = _1255;
    v_weighted_uv = vec3(uv.x, uv.y * corner.weight, corner.weight);
    v_tint = vec4(clamp(corner.color.xyz, vec3(0.0), vec3(65504.0)) * kind.w, clamp(corner.color.w, 0.0, 1.0));
    v_style = kind.yz + vec2(0.5);
    if (HAS_POSITION)
    {
        v_position = corner.position;
        int param_4 = 5;
        v_fades = material(param_4);
    }
    if (HAS_NORMAL)
    {
        v_normal = corner.normal;
    }
    if (RICH)
    {
        v_mask_uv = corner.uv;
        int param_5 = 6;
        v_mask_region = material(param_5);
        int param_6 = 7;
        v_mask_style = vec3(material(param_6).xy, corner.mirror);
    }
    if (GAME_SHADER)
    {
        vec4 _1345;
        if (VALUES)
        {
            uvec2 param_7 = values_tail.xy;
            _1345 = unpack_halves(param_7);
        }
        else
        {
            _1345 = vec4(0.0);
        }
        v_custom = _1345;
    }
    if (LAYERED)
    {
        int param_8 = 7;
        int param_9 = form;
        float param_10 = material(param_8).z;
        pass_values(param_9, param_10);
    }
    vec4 clip = mat4(fleck_constants[4], fleck_constants[5], fleck_constants[6], fleck_constants[7]) * (mat4(fleck_constants[0], fleck_constants[1], fleck_constants[2], fleck_constants[3]) * vec4(corner.position, 1.0));
    bool _1379 = _1377 && layered;
    bool _1386;
    if (_1379)
    {
        _1386 = fleck_constants[13].x > 0.0;
    }
    else
    {
        _1386 = _1379;
    }
    if (_1386)
    {
        int param_11 = 7;
        int param_12 = int(material(param_11).z) + 12;
        float decal_depth = table_texel(param_12).y;
        if (decal_depth > 0.0)
        {
            int param_13 = form;
            float param_14 = decal_depth;
            vec4 _1406 = decal_clip_position(param_13, param_14);
            clip = _1406;
        }
    }
    bool _1418;
    if (MESH)
    {
        int param_15 = int(kind.z);
        float param_16 = corner.mirror;
        bool _1416 = choose_faces(param_15, param_16);
        _1418 = !_1416;
    }
    else
    {
        _1418 = MESH;
    }
    if (_1418)
    {
        clip = vec4(2.0, 2.0, 0.0, 1.0);
    }
    gl_Position = vec4(clip.x, clip.y * fleck_constants[18].x, (clip.z * fleck_constants[18].y) + (clip.w * fleck_constants[18].z), clip.w);
}

