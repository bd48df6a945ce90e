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
const int _226 = (VARIANT & 2);
const bool EXTRAS = (_226 != 0);
const int _362 = (VARIANT & 1);
const bool MESH = (_362 != 0);
const bool _724 = (!MESH);
const bool _725 = (EXTRAS && _724);
const int _788 = (VARIANT & 4);
const bool RICH = (_788 != 0);
const int _791 = (VARIANT & 512);
const bool GAME_SHADER = (_791 != 0);
const bool HAS_NORMAL = (RICH || GAME_SHADER);
const int _795 = (VARIANT & 16);
const bool OIT = (_795 != 0);
const bool _797 = (HAS_NORMAL || OIT);
const int _799 = (VARIANT & 32);
const bool DISTORT = (_799 != 0);
const bool HAS_POSITION = (_797 || DISTORT);
const int _836 = (VARIANT & 256);
const bool VALUES = (_836 != 0);
const int _890 = (VARIANT & 8);
const bool GAME_TEXTURE = (_890 != 0);
const int _893 = (VARIANT & 64);
const bool OVERDRAW = (_893 != 0);
const int _896 = (VARIANT & 128);
const bool GAME_MASK = (_896 != 0);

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
flat out vec4 v_frame_corners;
flat out vec4 v_frame_shape;
out vec3 v_weighted_uv;
out vec4 v_tint;
flat out vec2 v_style;
out vec3 v_position;
flat out vec4 v_fades;
out vec3 v_normal;
out vec2 v_mask_uv;
flat out vec4 v_mask_region;
flat out vec3 v_mask_style;
flat out vec4 v_custom;
layout(location = 8) in uvec4 values_tail;
layout(location = 7) in uvec4 values_head;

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
    vec3 _106;
    if (squared > 1.0000000195414813782625560981111e-24)
    {
        _106 = vector * inversesqrt(squared);
    }
    else
    {
        _106 = otherwise;
    }
    return _106;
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
    vec3 _337;
    if (snap > 0.0)
    {
        _337 = floor((position / vec3(snap)) + vec3(0.5)) * snap;
    }
    else
    {
        _337 = position;
    }
    vec3 centre = _337;
    int param_1 = form;
    vec3 param_2 = centre;
    mat3 axes = record_axes(param_1, param_2);
    vec3 scale;
    vec3 local;
    Corner corner;
    if (MESH)
    {
        float _373;
        if (EXTRAS && (form == 2))
        {
            _373 = uintBitsToFloat(extra_tail.z);
        }
        else
        {
            _373 = 0.0;
        }
        scale = vec3(size, _373);
        local = mesh_position;
        corner.uv = mesh_uv;
        corner.color = color * mesh_color;
        vec3 param_3 = axes * ((mesh_normal * scale.yzx) * scale.zxy);
        vec3 param_4 = axes[2];
        corner.normal = normalize_or(param_3, param_4);
    }
    else
    {
        float _420;
        if (fleck_constants[8].w > 0.0)
        {
            vec3 param_5 = centre;
            _420 = depth_of(param_5);
        }
        else
        {
            _420 = 1.0;
        }
        float depth = _420;
        float pixel = (2.0 * depth) / (abs(fleck_constants[5].y) * fleck_constants[10].w);
        vec2 signs = (step(vec2(0.0), size) * 2.0) - vec2(1.0);
        scale = vec3(signs * max(abs(size), vec2(min_pixels * pixel)), 1.0);
        corner.uv = strip_corner();
        corner.color = color;
        local = vec3(corner.uv.x - 0.5, 0.5 - corner.uv.y, 0.0);
        vec3 ball_normal = axes * vec3((local.xy * signs) * 2.0, 0.699999988079071044921875 * fleck_constants[9].w);
        vec3 _487;
        if (form == 2)
        {
            _487 = axes[2];
        }
        else
        {
            _487 = ball_normal;
        }
        corner.normal = _487;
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
    vec4 _186 = vec4(magnitude) / vec4(16777216.0);
    bvec4 _191 = lessThan(magnitude, uvec4(1024u));
    vec4 value = vec4(_191.x ? _186.x : normal.x, _191.y ? _186.y : normal.y, _191.z ? _186.z : normal.z, _191.w ? _186.w : normal.w);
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
    bvec3 _560 = bvec3(far_end);
    vec3 offset = vec3(_560.x ? end_side.x : side.x, _560.y ? end_side.y : side.y, _560.z ? end_side.z : side.z) * (1.0 - (2.0 * corner.y));
    vec3 _569;
    if (far_end)
    {
        _569 = uintBitsToFloat(extra_head.xyz);
    }
    else
    {
        _569 = position;
    }
    vec3 middle = _569;
    float widest = max(length(side), length(end_side));
    vec3 param_2 = offset;
    vec3 param_3 = fleck_constants[10].xyz;
    vec3 param_4 = middle;
    vec4 _611;
    if (far_end)
    {
        uvec2 param_5 = extra_tail.zw;
        _611 = unpack_halves(param_5);
    }
    else
    {
        _611 = color;
    }
    float _623;
    if (widest > 0.0)
    {
        _623 = max(length(offset) / widest, 9.9999997473787516355514526367188e-05);
    }
    else
    {
        _623 = 1.0;
    }
    return Corner(middle + offset, normalize_or(param_2, param_3) + (toward_eye(param_4) * 0.699999988079071044921875), vec2(frame + (corner.x * size.x), corner.y), _611, _623, 1.0);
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
    v_frame_corners = region.xyxy + (cell.xyxy * cells);
    float _700;
    if (frames > 1)
    {
        _700 = fract(shown);
    }
    else
    {
        _700 = 0.0;
    }
    v_frame_shape = vec4(cell, flipbook.w, _700);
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
    if (_725 && (form == 3))
    {
        corner = segment_corner();
    }
    float _734;
    if (form == 3)
    {
        _734 = 0.0;
    }
    else
    {
        _734 = max(frame, 0.0);
    }
    float param_3 = _734;
    select_frames(param_3);
    vec2 uv = (corner.uv * scroll.xy) + scroll.zw;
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
        vec4 _838;
        if (VALUES)
        {
            uvec2 param_7 = values_tail.xy;
            _838 = unpack_halves(param_7);
        }
        else
        {
            _838 = vec4(0.0);
        }
        v_custom = _838;
    }
    vec4 clip = mat4(fleck_constants[4], fleck_constants[5], fleck_constants[6], fleck_constants[7]) * (mat4(fleck_constants[0], fleck_constants[1], fleck_constants[2], fleck_constants[3]) * vec4(corner.position, 1.0));
    gl_Position = vec4(clip.x, clip.y * fleck_constants[18].x, (clip.z * fleck_constants[18].y) + (clip.w * fleck_constants[18].z), clip.w);
}

