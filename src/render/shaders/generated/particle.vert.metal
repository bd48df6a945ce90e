#pragma clang diagnostic ignored "-Wmissing-prototypes"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Corner
{
    float3 position;
    float3 normal;
    float2 uv;
    float4 color;
    float weight;
    float mirror;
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
constant int _261 = (VARIANT & 2);
constant bool EXTRAS = (_261 != 0);
constant int _395 = (VARIANT & 1);
constant bool MESH = (_395 != 0);
constant int _725 = (VARIANT & 2048);
constant bool VOLUME = (_725 != 0);
constant int _763 = (VARIANT & 256);
constant bool VALUES = (_763 != 0);
constant bool _765 = (!VALUES);
constant bool _793 = (!MESH);
constant bool _1222 = (!MESH);
constant bool _1223 = (EXTRAS && _1222);
constant int _1242 = (VARIANT & 1024);
constant bool LAYERED = (_1242 != 0);
constant int _1302 = (VARIANT & 4);
constant bool RICH = (_1302 != 0);
constant int _1304 = (VARIANT & 512);
constant bool GAME_SHADER = (_1304 != 0);
constant bool HAS_NORMAL = (RICH || GAME_SHADER);
constant int _1308 = (VARIANT & 16);
constant bool OIT = (_1308 != 0);
constant bool _1310 = (HAS_NORMAL || OIT);
constant int _1311 = (VARIANT & 32);
constant bool DISTORT = (_1311 != 0);
constant bool HAS_POSITION = (_1310 || DISTORT);
constant bool _1376 = (!MESH);
constant bool _1377 = (VOLUME && _1376);
constant int _1449 = (VARIANT & 8);
constant bool GAME_TEXTURE = (_1449 != 0);
constant int _1451 = (VARIANT & 64);
constant bool OVERDRAW = (_1451 != 0);
constant int _1453 = (VARIANT & 128);
constant bool GAME_MASK = (_1453 != 0);

struct main0_out
{
    float4 v_tint [[user(locn0)]];
    float3 v_weighted_uv [[user(locn1)]];
    float4 v_frame_corners [[user(locn2)]];
    float4 v_frame_shape [[user(locn3)]];
    float2 v_style [[user(locn4)]];
    float3 v_position [[user(locn5)]];
    float4 v_fades [[user(locn6)]];
    float3 v_normal [[user(locn7)]];
    float2 v_mask_uv [[user(locn8)]];
    float4 v_mask_region [[user(locn9)]];
    float3 v_mask_style [[user(locn10)]];
    float4 v_custom [[user(locn11)]];
    float4 v_values [[user(locn12)]];
    float4 v_life [[user(locn13)]];
    float4 v_cells [[user(locn14)]];
    float4 gl_Position [[position]];
};

struct main0_in
{
    float3 position [[attribute(0)]];
    float2 size [[attribute(1)]];
    float4 color [[attribute(2)]];
    uint2 rotation_material [[attribute(3)]];
    float frame [[attribute(4)]];
    uint4 extra_head [[attribute(5)]];
    uint4 extra_tail [[attribute(6)]];
    uint4 values_head [[attribute(7)]];
    uint4 values_tail [[attribute(8)]];
    float3 mesh_position [[attribute(9)]];
    float3 mesh_normal [[attribute(10)]];
    float3 mesh_uv [[attribute(11)]];
    float4 mesh_color [[attribute(12)]];
};

static inline __attribute__((always_inline))
float4 table_texel(thread const int& index, texture2d<float> fleck_materials, sampler fleck_materialsSmplr)
{
    return fleck_materials.read(uint2(int2(index & 511, index >> 9)), 0);
}

static inline __attribute__((always_inline))
float4 material(thread const int& texel, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread uint2& rotation_material)
{
    int param = (int(rotation_material.y) * 8) + texel;
    return table_texel(param, fleck_materials, fleck_materialsSmplr);
}

static inline __attribute__((always_inline))
float3 normalize_or(thread const float3& vector, thread const float3& otherwise)
{
    float squared = dot(vector, vector);
    float3 _141;
    if (squared > 1.0000000195414813782625560981111e-24)
    {
        _141 = vector * rsqrt(squared);
    }
    else
    {
        _141 = otherwise;
    }
    return _141;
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
float3x3 record_axes(thread const int& form, thread const float3& centre, constant fleck_constants& constants, thread uint2& rotation_material, thread uint4& extra_head, thread uint4& extra_tail)
{
    float3 right = float3(constants.right);
    float3 up = float3(constants.up);
    if (EXTRAS)
    {
        float3 own_up = as_type<float3>(uint3(extra_head.w, extra_tail.xy));
        if (form == 2)
        {
            right = as_type<float3>(extra_head.xyz);
            up = own_up;
        }
        else
        {
            if (form == 1)
            {
                up = own_up;
                float3 param = centre;
                float3 param_1 = cross(up, toward_eye(param, constants)) * constants.handedness;
                float3 param_2 = right;
                right = normalize_or(param_1, param_2);
            }
        }
    }
    float angle = float(rotation_material.x) * 9.5873801910784095525741577148438e-05;
    float2 turn = float2(cos(angle), sin(angle));
    return float3x3(float3((right * turn.x) + (up * turn.y)), float3((up * turn.x) - (right * turn.y)), float3(cross(right, up)));
}

static inline __attribute__((always_inline))
float depth_of(thread const float3& point, constant fleck_constants& constants)
{
    return dot(point - float3(constants.eye), float3(constants.forward));
}

static inline __attribute__((always_inline))
float2 strip_corner(thread uint& gl_VertexIndex)
{
    return float2(float(int(gl_VertexIndex) >> 1), float(int(gl_VertexIndex) & 1));
}

static inline __attribute__((always_inline))
Corner posed_corner(thread const int& form, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, constant fleck_constants& constants, thread uint2& rotation_material, thread uint& gl_VertexIndex, thread uint4& extra_head, thread uint4& extra_tail, thread float3& position, thread float2& size, thread float3& mesh_position, thread float3& mesh_uv, thread float4& color, thread float4& mesh_color, thread float3& mesh_normal)
{
    int param = 3;
    float4 placement = material(param, fleck_materials, fleck_materialsSmplr, rotation_material);
    float2 pivot = placement.xy;
    float min_pixels = placement.z;
    float snap = placement.w;
    float3 _371;
    if (snap > 0.0)
    {
        _371 = floor((position / float3(snap)) + float3(0.5)) * snap;
    }
    else
    {
        _371 = position;
    }
    float3 centre = _371;
    int param_1 = form;
    float3 param_2 = centre;
    float3x3 axes = record_axes(param_1, param_2, constants, rotation_material, extra_head, extra_tail);
    float3 scale;
    float3 local;
    Corner corner;
    if (MESH)
    {
        float _406;
        if (EXTRAS && (form == 2))
        {
            _406 = as_type<float>(extra_tail.z);
        }
        else
        {
            _406 = 0.0;
        }
        scale = float3(size, _406);
        local = mesh_position;
        corner.uv = mesh_uv.xy;
        corner.color = color * mesh_color;
        float3 param_3 = axes * ((mesh_normal * scale.yzx) * scale.zxy);
        float3 param_4 = axes[2];
        corner.normal = normalize_or(param_3, param_4);
    }
    else
    {
        float _454;
        if (constants.perspective > 0.0)
        {
            float3 param_5 = centre;
            _454 = depth_of(param_5, constants);
        }
        else
        {
            _454 = 1.0;
        }
        float depth = _454;
        float zoom = length(float2(constants.projection[0].y, constants.projection[1].y));
        float pixel = (2.0 * depth) / (zoom * constants.height);
        float2 signs = (step(float2(0.0), size) * 2.0) - float2(1.0);
        scale = float3(signs * fast::max(abs(size), float2(min_pixels * pixel)), 1.0);
        corner.uv = strip_corner(gl_VertexIndex);
        corner.color = color;
        local = float3(corner.uv.x - 0.5, 0.5 - corner.uv.y, 0.0);
        float3 ball_normal = axes * float3((local.xy * signs) * 2.0, 0.699999988079071044921875 * constants.handedness);
        float3 _526;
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
    corner.position = centre + (axes * ((local - float3(pivot, 0.0)) * scale));
    corner.weight = 1.0;
    corner.mirror = sign((scale.x * scale.y) * scale.z) * constants.handedness;
    return corner;
}

static inline __attribute__((always_inline))
float4 unpack_halves(thread const uint2& words)
{
    uint4 bits = words.xxyy >> uint4(0u, 16u, 0u, 16u);
    uint4 magnitude = bits & uint4(32767u);
    float4 normal = as_type<float4>((magnitude << uint4(13u)) + uint4(939524096u));
    float4 value = select(normal, float4(magnitude) / float4(16777216.0), magnitude < uint4(1024u));
    return as_type<float4>(as_type<uint4>(value) | ((bits & uint4(32768u)) << uint4(16u)));
}

static inline __attribute__((always_inline))
Corner segment_corner(constant fleck_constants& constants, thread uint& gl_VertexIndex, thread uint4& extra_head, thread uint4& extra_tail, thread float3& position, thread float2& size, thread float4& color, thread float& frame)
{
    uint2 param = uint2(extra_head.w, extra_tail.x);
    float4 head = unpack_halves(param);
    float3 side = head.xyz;
    uint2 param_1 = extra_tail.yy;
    float3 end_side = float3(head.w, unpack_halves(param_1).xy);
    float2 corner = strip_corner(gl_VertexIndex);
    bool far_end = corner.x > 0.5;
    float3 offset = select(side, end_side, bool3(far_end)) * (1.0 - (2.0 * corner.y));
    float3 _608;
    if (far_end)
    {
        _608 = as_type<float3>(extra_head.xyz);
    }
    else
    {
        _608 = position;
    }
    float3 middle = _608;
    float widest = fast::max(length(side), length(end_side));
    float3 param_2 = offset;
    float3 param_3 = float3(constants.up);
    float3 param_4 = middle;
    float4 _650;
    if (far_end)
    {
        uint2 param_5 = extra_tail.zw;
        _650 = unpack_halves(param_5);
    }
    else
    {
        _650 = color;
    }
    float _662;
    if (widest > 0.0)
    {
        _662 = fast::max(length(offset) / widest, 9.9999997473787516355514526367188e-05);
    }
    else
    {
        _662 = 1.0;
    }
    return Corner{ middle + offset, normalize_or(param_2, param_3) + (toward_eye(param_4, constants) * 0.699999988079071044921875), float2(frame + (corner.x * size.x), corner.y), _650, _662, 1.0 };
}

static inline __attribute__((always_inline))
void select_frames(thread const float& shown, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread uint2& rotation_material, thread float4& v_cells, thread float4& v_frame_corners, thread float4& v_frame_shape)
{
    int param = 0;
    float4 region = material(param, fleck_materials, fleck_materialsSmplr, rotation_material);
    int param_1 = 1;
    float4 flipbook = material(param_1, fleck_materials, fleck_materialsSmplr, rotation_material);
    int columns = int(flipbook.x);
    int frames = int(flipbook.z);
    int first = int(shown) % frames;
    int next = (first + 1) % frames;
    float2 cell = region.zw / flipbook.xy;
    float4 cells = float4(float(first % columns), float(first / columns), float(next % columns), float(next / columns));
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
    v_frame_shape = float4(cell, flipbook.w, _746);
}

static inline __attribute__((always_inline))
void pass_values(thread const int& form, thread const float& layers, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread uint2& rotation_material, thread uint& gl_VertexIndex, thread float4& v_values, thread float4& v_life, thread uint4& values_head, thread uint4& values_tail)
{
    v_values = float4(0.0);
    v_life = float4(0.0, 0.0, 0.0, layers + 0.5);
    bool _776;
    if (!_765)
    {
        int param = 4;
        _776 = (int(material(param, fleck_materials, fleck_materialsSmplr, rotation_material).z) & 64) == 0;
    }
    else
    {
        _776 = _765;
    }
    if (_776)
    {
        return;
    }
    uint2 param_1 = values_head.yz;
    float4 start = unpack_halves(param_1);
    uint2 param_2 = values_tail.zw;
    float4 end = unpack_halves(param_2);
    bool _796 = _793 && (form == 3);
    bool _802;
    if (_796)
    {
        _802 = strip_corner(gl_VertexIndex).x > 0.5;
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
    uint2 param_3 = values_head.ww;
    v_values = float4(_804, start.w, unpack_halves(param_3).xy);
    float2 _824;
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
    float3 _847 = float3(_824, as_type<float>(values_head.x) + _837);
    v_life.x = _847.x;
    v_life.y = _847.y;
    v_life.z = _847.z;
}

static inline __attribute__((always_inline))
float3 covering_corner(thread const float3& middle, thread const float3x3& axes, thread const float2& corner, constant fleck_constants& constants)
{
    float2 limit = float2(4.0) / abs(float2(constants.projection[0].x, constants.projection[1].y));
    float2 low = limit;
    float2 high = -limit;
    bool before = false;
    bool behind = false;
    float _936;
    for (int i = 0; i < 8; i++)
    {
        float3 offset = (middle + (axes * ((float3(float(i & 1), float((i >> 1) & 1), float(i >> 2)) * 2.0) - float3(1.0)))) - float3(constants.eye);
        if (constants.perspective > 0.0)
        {
            _936 = dot(offset, float3(constants.forward));
        }
        else
        {
            _936 = 1.0;
        }
        float depth = _936;
        float2 at = float2(dot(offset, float3(constants.right)), dot(offset, float3(constants.up))) / float2(fast::max(depth, 9.9999997473787516355514526367188e-05));
        before = before || (depth > 9.9999997473787516355514526367188e-05);
        behind = behind || (depth <= 9.9999997473787516355514526367188e-05);
        low = fast::min(low, at);
        high = fast::max(high, at);
    }
    if (constants.perspective > 0.0)
    {
        float2 _981;
        if (behind)
        {
            _981 = -limit;
        }
        else
        {
            _981 = fast::max(low, -limit);
        }
        low = _981;
        float2 _993;
        if (behind)
        {
            _993 = limit;
        }
        else
        {
            _993 = fast::min(high, limit);
        }
        high = _993;
    }
    float2 _1004;
    if (before)
    {
        _1004 = mix(low, high, corner);
    }
    else
    {
        _1004 = float2(0.0);
    }
    float2 at_1 = _1004;
    return ((float3(constants.eye) + float3(constants.forward)) + (float3(constants.right) * at_1.x)) + (float3(constants.up) * at_1.y);
}

static inline __attribute__((always_inline))
float3 in_box(thread const float3& point, thread const float3& middle, thread const float3x3& axes)
{
    float3 squares = float3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
    return ((point - middle) * axes) / fast::max(squares, float3(9.9999996826552253889678874634872e-21));
}

static inline __attribute__((always_inline))
float4 place_decal(thread const float3& middle, thread const float3x3& axes, thread const float2& corner, constant fleck_constants& constants, thread float3& v_position, thread float3& v_weighted_uv, thread float3& v_normal)
{
    float3 param = middle;
    float3x3 param_1 = axes;
    float2 param_2 = corner;
    v_position = covering_corner(param, param_1, param_2, constants);
    float3 _1046;
    if (constants.perspective > 0.0)
    {
        _1046 = float3(constants.eye);
    }
    else
    {
        _1046 = v_position - float3(constants.forward);
    }
    float3 origin = _1046;
    float3 param_3 = origin;
    float3 param_4 = middle;
    float3x3 param_5 = axes;
    v_weighted_uv = in_box(param_3, param_4, param_5);
    float3 param_6 = v_position;
    float3 param_7 = middle;
    float3x3 param_8 = axes;
    v_normal = in_box(param_6, param_7, param_8) - v_weighted_uv;
    float4 clip = constants.projection * (constants.view * float4(v_position, 1.0));
    float near_depth = (constants.depth_order < 0.0) ? 0.99989998340606689453125 : 9.9999997473787516355514526367188e-05;
    clip.z = clip.w * ((near_depth * constants.ndc_scale) + constants.ndc_offset);
    return clip;
}

static inline __attribute__((always_inline))
float4 decal_clip_position(thread const int& form, thread const float& depth, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, constant fleck_constants& constants, thread uint2& rotation_material, thread uint& gl_VertexIndex, thread uint4& extra_head, thread uint4& extra_tail, thread float3& position, thread float2& size, thread float3& v_position, thread float3& v_weighted_uv, thread float3& v_normal)
{
    int param = form;
    float3 param_1 = position;
    float3x3 axes = record_axes(param, param_1, constants, rotation_material, extra_head, extra_tail);
    axes = float3x3(float3((axes[0] * size.x) / float3(2.0)), float3((axes[1] * size.y) / float3(2.0)), float3((axes[2] * abs(size.x)) * depth));
    int param_2 = 3;
    float3 param_3 = position - (axes * float3(material(param_2, fleck_materials, fleck_materialsSmplr, rotation_material).xy * 2.0, 0.0));
    float3x3 param_4 = axes;
    float2 param_5 = strip_corner(gl_VertexIndex);
    float4 _1168 = place_decal(param_3, param_4, param_5, constants, v_position, v_weighted_uv, v_normal);
    return _1168;
}

static inline __attribute__((always_inline))
bool choose_faces(thread const int& flags, thread const float& mirror, thread float3& mesh_uv, thread float2& v_style)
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

vertex main0_out main0(main0_in in [[stage_in]], constant fleck_constants& constants [[buffer(0)]], texture2d<float> fleck_materials [[texture(0)]], sampler fleck_materialsSmplr [[sampler(0)]], uint gl_VertexIndex [[vertex_id]])
{
    main0_out out = {};
    int param = 4;
    float4 kind = material(param, fleck_materials, fleck_materialsSmplr, in.rotation_material);
    int param_1 = 2;
    float4 scroll = material(param_1, fleck_materials, fleck_materialsSmplr, in.rotation_material);
    int form = int(kind.x);
    int param_2 = form;
    Corner corner = posed_corner(param_2, fleck_materials, fleck_materialsSmplr, constants, in.rotation_material, gl_VertexIndex, in.extra_head, in.extra_tail, in.position, in.size, in.mesh_position, in.mesh_uv, in.color, in.mesh_color, in.mesh_normal);
    if (_1223 && (form == 3))
    {
        corner = segment_corner(constants, gl_VertexIndex, in.extra_head, in.extra_tail, in.position, in.size, in.color, in.frame);
    }
    float _1232;
    if (form == 3)
    {
        _1232 = 0.0;
    }
    else
    {
        _1232 = fast::max(in.frame, 0.0);
    }
    float param_3 = _1232;
    select_frames(param_3, fleck_materials, fleck_materialsSmplr, in.rotation_material, out.v_cells, out.v_frame_corners, out.v_frame_shape);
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
    float2 _1255;
    if (layered)
    {
        _1255 = corner.uv;
    }
    else
    {
        _1255 = (corner.uv * scroll.xy) + scroll.zw;
    }
    float2 uv = _1255;
    out.v_weighted_uv = float3(uv.x, uv.y * corner.weight, corner.weight);
    out.v_tint = float4(fast::clamp(corner.color.xyz, float3(0.0), float3(65504.0)) * kind.w, fast::clamp(corner.color.w, 0.0, 1.0));
    out.v_style = kind.yz + float2(0.5);
    if (HAS_POSITION)
    {
        out.v_position = corner.position;
        int param_4 = 5;
        out.v_fades = material(param_4, fleck_materials, fleck_materialsSmplr, in.rotation_material);
    }
    if (HAS_NORMAL)
    {
        out.v_normal = corner.normal;
    }
    if (RICH)
    {
        out.v_mask_uv = corner.uv;
        int param_5 = 6;
        out.v_mask_region = material(param_5, fleck_materials, fleck_materialsSmplr, in.rotation_material);
        int param_6 = 7;
        out.v_mask_style = float3(material(param_6, fleck_materials, fleck_materialsSmplr, in.rotation_material).xy, corner.mirror);
    }
    if (GAME_SHADER)
    {
        float4 _1345;
        if (VALUES)
        {
            uint2 param_7 = in.values_tail.xy;
            _1345 = unpack_halves(param_7);
        }
        else
        {
            _1345 = float4(0.0);
        }
        out.v_custom = _1345;
    }
    if (LAYERED)
    {
        int param_8 = 7;
        int param_9 = form;
        float param_10 = material(param_8, fleck_materials, fleck_materialsSmplr, in.rotation_material).z;
        pass_values(param_9, param_10, fleck_materials, fleck_materialsSmplr, in.rotation_material, gl_VertexIndex, out.v_values, out.v_life, in.values_head, in.values_tail);
    }
    float4 clip = constants.projection * (constants.view * float4(corner.position, 1.0));
    bool _1379 = _1377 && layered;
    bool _1386;
    if (_1379)
    {
        _1386 = constants.has_depth > 0.0;
    }
    else
    {
        _1386 = _1379;
    }
    if (_1386)
    {
        int param_11 = 7;
        int param_12 = int(material(param_11, fleck_materials, fleck_materialsSmplr, in.rotation_material).z) + 12;
        float decal_depth = table_texel(param_12, fleck_materials, fleck_materialsSmplr).y;
        if (decal_depth > 0.0)
        {
            int param_13 = form;
            float param_14 = decal_depth;
            float4 _1406 = decal_clip_position(param_13, param_14, fleck_materials, fleck_materialsSmplr, constants, in.rotation_material, gl_VertexIndex, in.extra_head, in.extra_tail, in.position, in.size, out.v_position, out.v_weighted_uv, out.v_normal);
            clip = _1406;
        }
    }
    bool _1418;
    if (MESH)
    {
        int param_15 = int(kind.z);
        float param_16 = corner.mirror;
        bool _1416 = choose_faces(param_15, param_16, in.mesh_uv, out.v_style);
        _1418 = !_1416;
    }
    else
    {
        _1418 = MESH;
    }
    if (_1418)
    {
        clip = float4(2.0, 2.0, 0.0, 1.0);
    }
    out.gl_Position = float4(clip.x, clip.y * constants.clip.x, (clip.z * constants.clip.y) + (clip.w * constants.clip.z), clip.w);
    return out;
}

