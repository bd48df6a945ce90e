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
const int _256 = (VARIANT & 2);
const bool EXTRAS = (_256 != 0);
const int _390 = (VARIANT & 1);
const bool MESH = (_390 != 0);
const int _714 = (VARIANT & 2048);
const bool VOLUME = (_714 != 0);
const int _752 = (VARIANT & 256);
const bool VALUES = (_752 != 0);
const bool _754 = (!VALUES);
const bool _782 = (!MESH);
const bool _1174 = (!MESH);
const bool _1175 = (EXTRAS && _1174);
const int _1195 = (VARIANT & 1024);
const bool LAYERED = (_1195 != 0);
const int _1257 = (VARIANT & 4);
const bool RICH = (_1257 != 0);
const int _1260 = (VARIANT & 512);
const bool GAME_SHADER = (_1260 != 0);
const bool HAS_NORMAL = (RICH || GAME_SHADER);
const int _1264 = (VARIANT & 16);
const bool OIT = (_1264 != 0);
const bool _1266 = (HAS_NORMAL || OIT);
const int _1267 = (VARIANT & 32);
const bool DISTORT = (_1267 != 0);
const bool HAS_POSITION = (_1266 || DISTORT);
const bool _1332 = (!MESH);
const bool _1333 = (VOLUME && _1332);
const int _1390 = (VARIANT & 8);
const bool GAME_TEXTURE = (_1390 != 0);
const int _1392 = (VARIANT & 64);
const bool OVERDRAW = (_1392 != 0);
const int _1395 = (VARIANT & 128);
const bool GAME_MASK = (_1395 != 0);

uniform vec4 fleck_constants[51];
uniform sampler2D fleck_materials;

layout(location = 3) in uvec2 rotation_material;
layout(location = 5) in uvec4 extra_head;
layout(location = 6) in uvec4 extra_tail;
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 size;
layout(location = 9) in vec3 mesh_position;
layout(location = 11) in vec2 mesh_uv;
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
out vec4 v_tint;
flat out vec2 v_style;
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
    vec3 _136;
    if (squared > 1.0000000195414813782625560981111e-24)
    {
        _136 = vector * inversesqrt(squared);
    }
    else
    {
        _136 = otherwise;
    }
    return _136;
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
    vec3 _366;
    if (snap > 0.0)
    {
        _366 = floor((position / vec3(snap)) + vec3(0.5)) * snap;
    }
    else
    {
        _366 = position;
    }
    vec3 centre = _366;
    int param_1 = form;
    vec3 param_2 = centre;
    mat3 axes = record_axes(param_1, param_2);
    vec3 scale;
    vec3 local;
    Corner corner;
    if (MESH)
    {
        float _401;
        if (EXTRAS && (form == 2))
        {
            _401 = uintBitsToFloat(extra_tail.z);
        }
        else
        {
            _401 = 0.0;
        }
        scale = vec3(size, _401);
        local = mesh_position;
        corner.uv = mesh_uv;
        corner.color = color * mesh_color;
        vec3 param_3 = axes * ((mesh_normal * scale.yzx) * scale.zxy);
        vec3 param_4 = axes[2];
        corner.normal = normalize_or(param_3, param_4);
    }
    else
    {
        float _448;
        if (fleck_constants[8].w > 0.0)
        {
            vec3 param_5 = centre;
            _448 = depth_of(param_5);
        }
        else
        {
            _448 = 1.0;
        }
        float depth = _448;
        float pixel = (2.0 * depth) / (abs(fleck_constants[5].y) * fleck_constants[10].w);
        vec2 signs = (step(vec2(0.0), size) * 2.0) - vec2(1.0);
        scale = vec3(signs * max(abs(size), vec2(min_pixels * pixel)), 1.0);
        corner.uv = strip_corner();
        corner.color = color;
        local = vec3(corner.uv.x - 0.5, 0.5 - corner.uv.y, 0.0);
        vec3 ball_normal = axes * vec3((local.xy * signs) * 2.0, 0.699999988079071044921875 * fleck_constants[9].w);
        vec3 _515;
        if (form == 2)
        {
            _515 = axes[2];
        }
        else
        {
            _515 = ball_normal;
        }
        corner.normal = _515;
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
    vec4 _216 = vec4(magnitude) / vec4(16777216.0);
    bvec4 _221 = lessThan(magnitude, uvec4(1024u));
    vec4 value = vec4(_221.x ? _216.x : normal.x, _221.y ? _216.y : normal.y, _221.z ? _216.z : normal.z, _221.w ? _216.w : normal.w);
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
    bvec3 _588 = bvec3(far_end);
    vec3 offset = vec3(_588.x ? end_side.x : side.x, _588.y ? end_side.y : side.y, _588.z ? end_side.z : side.z) * (1.0 - (2.0 * corner.y));
    vec3 _597;
    if (far_end)
    {
        _597 = uintBitsToFloat(extra_head.xyz);
    }
    else
    {
        _597 = position;
    }
    vec3 middle = _597;
    float widest = max(length(side), length(end_side));
    vec3 param_2 = offset;
    vec3 param_3 = fleck_constants[10].xyz;
    vec3 param_4 = middle;
    vec4 _639;
    if (far_end)
    {
        uvec2 param_5 = extra_tail.zw;
        _639 = unpack_halves(param_5);
    }
    else
    {
        _639 = color;
    }
    float _651;
    if (widest > 0.0)
    {
        _651 = max(length(offset) / widest, 9.9999997473787516355514526367188e-05);
    }
    else
    {
        _651 = 1.0;
    }
    return Corner(middle + offset, normalize_or(param_2, param_3) + (toward_eye(param_4) * 0.699999988079071044921875), vec2(frame + (corner.x * size.x), corner.y), _639, _651, 1.0);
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
    float _735;
    if (frames > 1)
    {
        _735 = fract(shown);
    }
    else
    {
        _735 = 0.0;
    }
    v_frame_shape = vec4(cell, flipbook.w, _735);
}

void pass_values(int form, float layers)
{
    v_values = vec4(0.0);
    v_life = vec4(0.0, 0.0, 0.0, layers + 0.5);
    bool _765;
    if (!_754)
    {
        int param = 4;
        _765 = (int(material(param).z) & 64) == 0;
    }
    else
    {
        _765 = _754;
    }
    if (_765)
    {
        return;
    }
    uvec2 param_1 = values_head.yz;
    vec4 start = unpack_halves(param_1);
    uvec2 param_2 = values_tail.zw;
    vec4 end = unpack_halves(param_2);
    bool _785 = _782 && (form == 3);
    bool _791;
    if (_785)
    {
        _791 = strip_corner().x > 0.5;
    }
    else
    {
        _791 = _785;
    }
    bool far_end = _791;
    float _793;
    if (far_end)
    {
        _793 = end.z;
    }
    else
    {
        _793 = start.z;
    }
    uvec2 param_3 = values_head.ww;
    v_values = vec4(_793, start.w, unpack_halves(param_3).xy);
    vec2 _813;
    if (far_end)
    {
        _813 = end.xy;
    }
    else
    {
        _813 = start.xy;
    }
    float _826;
    if (far_end)
    {
        _826 = end.w;
    }
    else
    {
        _826 = 0.0;
    }
    vec3 _836 = vec3(_813, uintBitsToFloat(values_head.x) + _826);
    v_life.x = _836.x;
    v_life.y = _836.y;
    v_life.z = _836.z;
}

vec3 covering_corner(vec3 middle, mat3 axes, vec2 corner)
{
    vec2 limit = vec2(4.0) / abs(vec2(fleck_constants[4].x, fleck_constants[5].y));
    vec2 low = limit;
    vec2 high = -limit;
    bool before = false;
    bool behind = false;
    float _925;
    for (int i = 0; i < 8; i++)
    {
        vec3 offset = (middle + (axes * ((vec3(float(i & 1), float((i >> 1) & 1), float(i >> 2)) * 2.0) - vec3(1.0)))) - fleck_constants[8].xyz;
        if (fleck_constants[8].w > 0.0)
        {
            _925 = dot(offset, fleck_constants[11].xyz);
        }
        else
        {
            _925 = 1.0;
        }
        float depth = _925;
        vec2 at = vec2(dot(offset, fleck_constants[9].xyz), dot(offset, fleck_constants[10].xyz)) / vec2(max(depth, 9.9999997473787516355514526367188e-05));
        before = before || (depth > 9.9999997473787516355514526367188e-05);
        behind = behind || (depth <= 9.9999997473787516355514526367188e-05);
        low = min(low, at);
        high = max(high, at);
    }
    if (fleck_constants[8].w > 0.0)
    {
        vec2 _970;
        if (behind)
        {
            _970 = -limit;
        }
        else
        {
            _970 = max(low, -limit);
        }
        low = _970;
        vec2 _982;
        if (behind)
        {
            _982 = limit;
        }
        else
        {
            _982 = min(high, limit);
        }
        high = _982;
    }
    vec2 _993;
    if (before)
    {
        _993 = mix(low, high, corner);
    }
    else
    {
        _993 = vec2(0.0);
    }
    vec2 at_1 = _993;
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
    vec3 _1035;
    if (fleck_constants[8].w > 0.0)
    {
        _1035 = fleck_constants[8].xyz;
    }
    else
    {
        _1035 = v_position - fleck_constants[11].xyz;
    }
    vec3 origin = _1035;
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
    vec4 _1157 = place_decal(param_3, param_4, param_5);
    return _1157;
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
    if (_1175 && (form == 3))
    {
        corner = segment_corner();
    }
    float _1184;
    if (form == 3)
    {
        _1184 = 0.0;
    }
    else
    {
        _1184 = max(frame, 0.0);
    }
    float param_3 = _1184;
    select_frames(param_3);
    bool _1205;
    if (LAYERED)
    {
        _1205 = (int(kind.z) & 32) != 0;
    }
    else
    {
        _1205 = LAYERED;
    }
    bool layered = _1205;
    vec2 _1208;
    if (layered)
    {
        _1208 = corner.uv;
    }
    else
    {
        _1208 = (corner.uv * scroll.xy) + scroll.zw;
    }
    vec2 uv = _1208;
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
        vec4 _1301;
        if (VALUES)
        {
            uvec2 param_7 = values_tail.xy;
            _1301 = unpack_halves(param_7);
        }
        else
        {
            _1301 = vec4(0.0);
        }
        v_custom = _1301;
    }
    if (LAYERED)
    {
        int param_8 = 7;
        int param_9 = form;
        float param_10 = material(param_8).z;
        pass_values(param_9, param_10);
    }
    vec4 clip = mat4(fleck_constants[4], fleck_constants[5], fleck_constants[6], fleck_constants[7]) * (mat4(fleck_constants[0], fleck_constants[1], fleck_constants[2], fleck_constants[3]) * vec4(corner.position, 1.0));
    bool _1335 = _1333 && layered;
    bool _1342;
    if (_1335)
    {
        _1342 = fleck_constants[13].x > 0.0;
    }
    else
    {
        _1342 = _1335;
    }
    if (_1342)
    {
        int param_11 = 7;
        int param_12 = int(material(param_11).z) + 12;
        float decal_depth = table_texel(param_12).y;
        if (decal_depth > 0.0)
        {
            int param_13 = form;
            float param_14 = decal_depth;
            vec4 _1362 = decal_clip_position(param_13, param_14);
            clip = _1362;
        }
    }
    gl_Position = vec4(clip.x, clip.y * fleck_constants[18].x, (clip.z * fleck_constants[18].y) + (clip.w * fleck_constants[18].z), clip.w);
}

