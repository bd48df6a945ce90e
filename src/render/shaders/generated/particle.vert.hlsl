struct Corner
{
    float3 position;
    float3 normal;
    float2 uv;
    float4 color;
    float weight;
    float mirror;
};

#ifndef FLECK_VARIANT
#define FLECK_VARIANT 0
#endif
static const int VARIANT = FLECK_VARIANT;
static const int _226 = (VARIANT & 2);
static const bool EXTRAS = (_226 != 0);
static const int _362 = (VARIANT & 1);
static const bool MESH = (_362 != 0);
static const bool _724 = (!MESH);
static const bool _725 = (EXTRAS && _724);
static const int _788 = (VARIANT & 4);
static const bool RICH = (_788 != 0);
static const int _791 = (VARIANT & 512);
static const bool GAME_SHADER = (_791 != 0);
static const bool HAS_NORMAL = (RICH || GAME_SHADER);
static const int _795 = (VARIANT & 16);
static const bool OIT = (_795 != 0);
static const bool _797 = (HAS_NORMAL || OIT);
static const int _799 = (VARIANT & 32);
static const bool DISTORT = (_799 != 0);
static const bool HAS_POSITION = (_797 || DISTORT);
static const int _836 = (VARIANT & 256);
static const bool VALUES = (_836 != 0);
static const int _890 = (VARIANT & 8);
static const bool GAME_TEXTURE = (_890 != 0);
static const int _893 = (VARIANT & 64);
static const bool OVERDRAW = (_893 != 0);
static const int _896 = (VARIANT & 128);
static const bool GAME_MASK = (_896 != 0);

cbuffer fleck_constants : register(b0, space1)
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

Texture2D<float4> fleck_materials : register(t0, space0);
SamplerState _fleck_materials_sampler : register(s0, space0);

static float4 gl_Position;
static int gl_VertexIndex;
static uint2 rotation_material;
static uint4 extra_head;
static uint4 extra_tail;
static float3 position;
static float2 size;
static float3 mesh_position;
static float2 mesh_uv;
static float4 color;
static float4 mesh_color;
static float3 mesh_normal;
static float frame;
static float4 v_frame_corners;
static float4 v_frame_shape;
static float3 v_weighted_uv;
static float4 v_tint;
static float2 v_style;
static float3 v_position;
static float4 v_fades;
static float3 v_normal;
static float2 v_mask_uv;
static float4 v_mask_region;
static float3 v_mask_style;
static float4 v_custom;
static uint4 values_tail;
static uint4 values_head;

struct SPIRV_Cross_Input
{
    float3 position : TEXCOORD0;
    float2 size : TEXCOORD1;
    float4 color : TEXCOORD2;
    uint2 rotation_material : TEXCOORD3;
    float frame : TEXCOORD4;
    uint4 extra_head : TEXCOORD5;
    uint4 extra_tail : TEXCOORD6;
    uint4 values_head : TEXCOORD7;
    uint4 values_tail : TEXCOORD8;
    float3 mesh_position : TEXCOORD9;
    float3 mesh_normal : TEXCOORD10;
    float2 mesh_uv : TEXCOORD11;
    float4 mesh_color : TEXCOORD12;
    uint gl_VertexIndex : SV_VertexID;
};

struct SPIRV_Cross_Output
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
    float4 gl_Position : SV_Position;
};

float4 table_texel(int index)
{
    return fleck_materials.Load(int3(int2(index & 511, index >> 9), 0));
}

float4 material(int texel)
{
    int param = (int(rotation_material.y) * 8) + texel;
    return table_texel(param);
}

float3 normalize_or(float3 _vector, float3 otherwise)
{
    float squared = dot(_vector, _vector);
    float3 _106;
    if (squared > 1.0000000195414813782625560981111e-24f)
    {
        _106 = _vector * rsqrt(squared);
    }
    else
    {
        _106 = otherwise;
    }
    return _106;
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

float3x3 record_axes(int form, float3 centre)
{
    float3 right = constants_right;
    float3 up = constants_up;
    if (EXTRAS)
    {
        float3 own_up = asfloat(uint3(extra_head.w, extra_tail.xy));
        if (form == 2)
        {
            right = asfloat(extra_head.xyz);
            up = own_up;
        }
        else
        {
            if (form == 1)
            {
                up = own_up;
                float3 param = centre;
                float3 param_1 = cross(up, toward_eye(param)) * constants_handedness;
                float3 param_2 = right;
                right = normalize_or(param_1, param_2);
            }
        }
    }
    float angle = float(rotation_material.x) * 9.5873801910784095525741577148438e-05f;
    float2 turn = float2(cos(angle), sin(angle));
    return float3x3(float3((right * turn.x) + (up * turn.y)), float3((up * turn.x) - (right * turn.y)), float3(cross(right, up)));
}

float depth_of(float3 _point)
{
    return dot(_point - constants_eye, constants_forward);
}

float2 strip_corner()
{
    return float2(float(gl_VertexIndex >> 1), float(gl_VertexIndex & 1));
}

Corner posed_corner(int form)
{
    int param = 3;
    float4 placement = material(param);
    float2 pivot = placement.xy;
    float min_pixels = placement.z;
    float snap = placement.w;
    float3 _337;
    if (snap > 0.0f)
    {
        _337 = floor((position / snap.xxx) + 0.5f.xxx) * snap;
    }
    else
    {
        _337 = position;
    }
    float3 centre = _337;
    int param_1 = form;
    float3 param_2 = centre;
    float3x3 axes = record_axes(param_1, param_2);
    float3 scale;
    float3 local;
    Corner corner;
    if (MESH)
    {
        float _373;
        if (EXTRAS && (form == 2))
        {
            _373 = asfloat(extra_tail.z);
        }
        else
        {
            _373 = 0.0f;
        }
        scale = float3(size, _373);
        local = mesh_position;
        corner.uv = mesh_uv;
        corner.color = color * mesh_color;
        float3 param_3 = mul((mesh_normal * scale.yzx) * scale.zxy, axes);
        float3 param_4 = axes[2];
        corner.normal = normalize_or(param_3, param_4);
    }
    else
    {
        float _420;
        if (constants_perspective > 0.0f)
        {
            float3 param_5 = centre;
            _420 = depth_of(param_5);
        }
        else
        {
            _420 = 1.0f;
        }
        float depth = _420;
        float pixel = (2.0f * depth) / (abs(constants_projection[1].y) * constants_height);
        float2 signs = (step(0.0f.xx, size) * 2.0f) - 1.0f.xx;
        scale = float3(signs * max(abs(size), (min_pixels * pixel).xx), 1.0f);
        corner.uv = strip_corner();
        corner.color = color;
        local = float3(corner.uv.x - 0.5f, 0.5f - corner.uv.y, 0.0f);
        float3 ball_normal = mul(float3((local.xy * signs) * 2.0f, 0.699999988079071044921875f * constants_handedness), axes);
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
    corner.position = centre + mul((local - float3(pivot, 0.0f)) * scale, axes);
    corner.weight = 1.0f;
    corner.mirror = sign((scale.x * scale.y) * scale.z) * constants_handedness;
    return corner;
}

float4 unpack_halves(uint2 words)
{
    uint4 bits = words.xxyy >> uint4(0u, 16u, 0u, 16u);
    uint4 magnitude = bits & uint4(32767u, 32767u, 32767u, 32767u);
    float4 normal = asfloat((magnitude << uint4(13u, 13u, 13u, 13u)) + uint4(939524096u, 939524096u, 939524096u, 939524096u));
    float4 _186 = float4(magnitude) / 16777216.0f.xxxx;
    bool4 _191 = bool4(magnitude.x < uint4(1024u, 1024u, 1024u, 1024u).x, magnitude.y < uint4(1024u, 1024u, 1024u, 1024u).y, magnitude.z < uint4(1024u, 1024u, 1024u, 1024u).z, magnitude.w < uint4(1024u, 1024u, 1024u, 1024u).w);
    float4 value = float4(_191.x ? _186.x : normal.x, _191.y ? _186.y : normal.y, _191.z ? _186.z : normal.z, _191.w ? _186.w : normal.w);
    return asfloat(asuint(value) | ((bits & uint4(32768u, 32768u, 32768u, 32768u)) << uint4(16u, 16u, 16u, 16u)));
}

Corner segment_corner()
{
    uint2 param = uint2(extra_head.w, extra_tail.x);
    float4 head = unpack_halves(param);
    float3 side = head.xyz;
    uint2 param_1 = extra_tail.yy;
    float3 end_side = float3(head.w, unpack_halves(param_1).xy);
    float2 corner = strip_corner();
    bool far_end = corner.x > 0.5f;
    bool3 _560 = far_end.xxx;
    float3 offset = float3(_560.x ? end_side.x : side.x, _560.y ? end_side.y : side.y, _560.z ? end_side.z : side.z) * (1.0f - (2.0f * corner.y));
    float3 _569;
    if (far_end)
    {
        _569 = asfloat(extra_head.xyz);
    }
    else
    {
        _569 = position;
    }
    float3 middle = _569;
    float widest = max(length(side), length(end_side));
    float3 param_2 = offset;
    float3 param_3 = constants_up;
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
    if (widest > 0.0f)
    {
        _623 = max(length(offset) / widest, 9.9999997473787516355514526367188e-05f);
    }
    else
    {
        _623 = 1.0f;
    }
    Corner _634 = { middle + offset, normalize_or(param_2, param_3) + (toward_eye(param_4) * 0.699999988079071044921875f), float2(frame + (corner.x * size.x), corner.y), _611, _623, 1.0f };
    return _634;
}

void select_frames(float shown)
{
    int param = 0;
    float4 region = material(param);
    int param_1 = 1;
    float4 flipbook = material(param_1);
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
        _700 = frac(shown);
    }
    else
    {
        _700 = 0.0f;
    }
    v_frame_shape = float4(cell, flipbook.w, _700);
}

void vert_main()
{
    int param = 4;
    float4 kind = material(param);
    int param_1 = 2;
    float4 scroll = material(param_1);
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
        _734 = 0.0f;
    }
    else
    {
        _734 = max(frame, 0.0f);
    }
    float param_3 = _734;
    select_frames(param_3);
    float2 uv = (corner.uv * scroll.xy) + scroll.zw;
    v_weighted_uv = float3(uv.x, uv.y * corner.weight, corner.weight);
    v_tint = float4(clamp(corner.color.xyz, 0.0f.xxx, 65504.0f.xxx) * kind.w, clamp(corner.color.w, 0.0f, 1.0f));
    v_style = kind.yz + 0.5f.xx;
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
        v_mask_style = float3(material(param_6).xy, corner.mirror);
    }
    if (GAME_SHADER)
    {
        float4 _838;
        if (VALUES)
        {
            uint2 param_7 = values_tail.xy;
            _838 = unpack_halves(param_7);
        }
        else
        {
            _838 = 0.0f.xxxx;
        }
        v_custom = _838;
    }
    float4 clip = mul(mul(float4(corner.position, 1.0f), constants_view), constants_projection);
    gl_Position = float4(clip.x, clip.y * constants_clip.x, (clip.z * constants_clip.y) + (clip.w * constants_clip.z), clip.w);
}

SPIRV_Cross_Output main(SPIRV_Cross_Input stage_input)
{
    gl_VertexIndex = int(stage_input.gl_VertexIndex);
    rotation_material = stage_input.rotation_material;
    extra_head = stage_input.extra_head;
    extra_tail = stage_input.extra_tail;
    position = stage_input.position;
    size = stage_input.size;
    mesh_position = stage_input.mesh_position;
    mesh_uv = stage_input.mesh_uv;
    color = stage_input.color;
    mesh_color = stage_input.mesh_color;
    mesh_normal = stage_input.mesh_normal;
    frame = stage_input.frame;
    values_tail = stage_input.values_tail;
    values_head = stage_input.values_head;
    vert_main();
    SPIRV_Cross_Output stage_output;
    stage_output.gl_Position = gl_Position;
    stage_output.v_frame_corners = v_frame_corners;
    stage_output.v_frame_shape = v_frame_shape;
    stage_output.v_weighted_uv = v_weighted_uv;
    stage_output.v_tint = v_tint;
    stage_output.v_style = v_style;
    stage_output.v_position = v_position;
    stage_output.v_fades = v_fades;
    stage_output.v_normal = v_normal;
    stage_output.v_mask_uv = v_mask_uv;
    stage_output.v_mask_region = v_mask_region;
    stage_output.v_mask_style = v_mask_style;
    stage_output.v_custom = v_custom;
    return stage_output;
}
