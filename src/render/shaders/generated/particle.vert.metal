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
    float4 sun_color;
    float4 ambient_color;
    float4 clip;
    float4 lights[32];
};

#ifndef FLECK_VARIANT
#define FLECK_VARIANT 0
#endif
constant int VARIANT = FLECK_VARIANT;
constant int _226 = (VARIANT & 2);
constant bool EXTRAS = (_226 != 0);
constant int _362 = (VARIANT & 1);
constant bool MESH = (_362 != 0);
constant bool _724 = (!MESH);
constant bool _725 = (EXTRAS && _724);
constant int _788 = (VARIANT & 4);
constant bool RICH = (_788 != 0);
constant int _791 = (VARIANT & 512);
constant bool GAME_SHADER = (_791 != 0);
constant bool HAS_NORMAL = (RICH || GAME_SHADER);
constant int _795 = (VARIANT & 16);
constant bool OIT = (_795 != 0);
constant bool _797 = (HAS_NORMAL || OIT);
constant int _799 = (VARIANT & 32);
constant bool DISTORT = (_799 != 0);
constant bool HAS_POSITION = (_797 || DISTORT);
constant int _836 = (VARIANT & 256);
constant bool VALUES = (_836 != 0);
constant int _890 = (VARIANT & 8);
constant bool GAME_TEXTURE = (_890 != 0);
constant int _893 = (VARIANT & 64);
constant bool OVERDRAW = (_893 != 0);
constant int _896 = (VARIANT & 128);
constant bool GAME_MASK = (_896 != 0);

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
    uint4 values_tail [[attribute(8)]];
    float3 mesh_position [[attribute(9)]];
    float3 mesh_normal [[attribute(10)]];
    float2 mesh_uv [[attribute(11)]];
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
    float3 _106;
    if (squared > 1.0000000195414813782625560981111e-24)
    {
        _106 = vector * rsqrt(squared);
    }
    else
    {
        _106 = otherwise;
    }
    return _106;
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
Corner posed_corner(thread const int& form, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, constant fleck_constants& constants, thread uint2& rotation_material, thread uint& gl_VertexIndex, thread uint4& extra_head, thread uint4& extra_tail, thread float3& position, thread float2& size, thread float3& mesh_position, thread float2& mesh_uv, thread float4& color, thread float4& mesh_color, thread float3& mesh_normal)
{
    int param = 3;
    float4 placement = material(param, fleck_materials, fleck_materialsSmplr, rotation_material);
    float2 pivot = placement.xy;
    float min_pixels = placement.z;
    float snap = placement.w;
    float3 _337;
    if (snap > 0.0)
    {
        _337 = floor((position / float3(snap)) + float3(0.5)) * snap;
    }
    else
    {
        _337 = position;
    }
    float3 centre = _337;
    int param_1 = form;
    float3 param_2 = centre;
    float3x3 axes = record_axes(param_1, param_2, constants, rotation_material, extra_head, extra_tail);
    float3 scale;
    float3 local;
    Corner corner;
    if (MESH)
    {
        float _373;
        if (EXTRAS && (form == 2))
        {
            _373 = as_type<float>(extra_tail.z);
        }
        else
        {
            _373 = 0.0;
        }
        scale = float3(size, _373);
        local = mesh_position;
        corner.uv = mesh_uv;
        corner.color = color * mesh_color;
        float3 param_3 = axes * ((mesh_normal * scale.yzx) * scale.zxy);
        float3 param_4 = axes[2];
        corner.normal = normalize_or(param_3, param_4);
    }
    else
    {
        float _420;
        if (constants.perspective > 0.0)
        {
            float3 param_5 = centre;
            _420 = depth_of(param_5, constants);
        }
        else
        {
            _420 = 1.0;
        }
        float depth = _420;
        float pixel = (2.0 * depth) / (abs(constants.projection[1].y) * constants.height);
        float2 signs = (step(float2(0.0), size) * 2.0) - float2(1.0);
        scale = float3(signs * fast::max(abs(size), float2(min_pixels * pixel)), 1.0);
        corner.uv = strip_corner(gl_VertexIndex);
        corner.color = color;
        local = float3(corner.uv.x - 0.5, 0.5 - corner.uv.y, 0.0);
        float3 ball_normal = axes * float3((local.xy * signs) * 2.0, 0.699999988079071044921875 * constants.handedness);
        float3 _487;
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
    float3 _569;
    if (far_end)
    {
        _569 = as_type<float3>(extra_head.xyz);
    }
    else
    {
        _569 = position;
    }
    float3 middle = _569;
    float widest = fast::max(length(side), length(end_side));
    float3 param_2 = offset;
    float3 param_3 = float3(constants.up);
    float3 param_4 = middle;
    float4 _611;
    if (far_end)
    {
        uint2 param_5 = extra_tail.zw;
        _611 = unpack_halves(param_5);
    }
    else
    {
        _611 = color;
    }
    float _623;
    if (widest > 0.0)
    {
        _623 = fast::max(length(offset) / widest, 9.9999997473787516355514526367188e-05);
    }
    else
    {
        _623 = 1.0;
    }
    return Corner{ middle + offset, normalize_or(param_2, param_3) + (toward_eye(param_4, constants) * 0.699999988079071044921875), float2(frame + (corner.x * size.x), corner.y), _611, _623, 1.0 };
}

static inline __attribute__((always_inline))
void select_frames(thread const float& shown, texture2d<float> fleck_materials, sampler fleck_materialsSmplr, thread uint2& rotation_material, thread float4& v_frame_corners, thread float4& v_frame_shape)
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
    v_frame_shape = float4(cell, flipbook.w, _700);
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
    if (_725 && (form == 3))
    {
        corner = segment_corner(constants, gl_VertexIndex, in.extra_head, in.extra_tail, in.position, in.size, in.color, in.frame);
    }
    float _734;
    if (form == 3)
    {
        _734 = 0.0;
    }
    else
    {
        _734 = fast::max(in.frame, 0.0);
    }
    float param_3 = _734;
    select_frames(param_3, fleck_materials, fleck_materialsSmplr, in.rotation_material, out.v_frame_corners, out.v_frame_shape);
    float2 uv = (corner.uv * scroll.xy) + scroll.zw;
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
        float4 _838;
        if (VALUES)
        {
            uint2 param_7 = in.values_tail.xy;
            _838 = unpack_halves(param_7);
        }
        else
        {
            _838 = float4(0.0);
        }
        out.v_custom = _838;
    }
    float4 clip = constants.projection * (constants.view * float4(corner.position, 1.0));
    out.gl_Position = float4(clip.x, clip.y * constants.clip.x, (clip.z * constants.clip.y) + (clip.w * constants.clip.z), clip.w);
    return out;
}

