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
static const int _261 = (VARIANT & 2);
static const bool EXTRAS = (_261 != 0);
static const int _395 = (VARIANT & 1);
static const bool MESH = (_395 != 0);
static const int _725 = (VARIANT & 2048);
static const bool VOLUME = (_725 != 0);
static const int _763 = (VARIANT & 256);
static const bool VALUES = (_763 != 0);
static const bool _765 = (!VALUES);
static const bool _793 = (!MESH);
static const bool _1222 = (!MESH);
static const bool _1223 = (EXTRAS && _1222);
static const int _1242 = (VARIANT & 1024);
static const bool LAYERED = (_1242 != 0);
static const int _1302 = (VARIANT & 4);
static const bool RICH = (_1302 != 0);
static const int _1304 = (VARIANT & 512);
static const bool GAME_SHADER = (_1304 != 0);
static const bool HAS_NORMAL = (RICH || GAME_SHADER);
static const int _1308 = (VARIANT & 16);
static const bool OIT = (_1308 != 0);
static const bool _1310 = (HAS_NORMAL || OIT);
static const int _1311 = (VARIANT & 32);
static const bool DISTORT = (_1311 != 0);
static const bool HAS_POSITION = (_1310 || DISTORT);
static const bool _1376 = (!MESH);
static const bool _1377 = (VOLUME && _1376);
static const int _1449 = (VARIANT & 8);
static const bool GAME_TEXTURE = (_1449 != 0);
static const int _1451 = (VARIANT & 64);
static const bool OVERDRAW = (_1451 != 0);
static const int _1453 = (VARIANT & 128);
static const bool GAME_MASK = (_1453 != 0);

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
    float3 constants_sun_color : packoffset(c16);
    float constants_decal_planes : packoffset(c16.w);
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
static float3 mesh_uv;
static float4 color;
static float4 mesh_color;
static float3 mesh_normal;
static float frame;
static float4 v_cells;
static float4 v_frame_corners;
static float4 v_frame_shape;
static float4 v_values;
static float4 v_life;
static uint4 values_head;
static uint4 values_tail;
static float3 v_position;
static float3 v_weighted_uv;
static float3 v_normal;
static float2 v_style;
static float4 v_tint;
static float4 v_fades;
static float2 v_mask_uv;
static float4 v_mask_region;
static float3 v_mask_style;
static float4 v_custom;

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
    float3 mesh_uv : TEXCOORD11;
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
    float4 v_values : TEXCOORD12;
    float4 v_life : TEXCOORD13;
    nointerpolation float4 v_cells : TEXCOORD14;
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
    float3 _141;
    if (squared > 1.0000000195414813782625560981111e-24f)
    {
        _141 = _vector * rsqrt(squared);
    }
    else
    {
        _141 = otherwise;
    }
    return _141;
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
    float3 _371;
    if (snap > 0.0f)
    {
        _371 = floor((position / snap.xxx) + 0.5f.xxx) * snap;
    }
    else
    {
        _371 = position;
    }
    float3 centre = _371;
    int param_1 = form;
    float3 param_2 = centre;
    float3x3 axes = record_axes(param_1, param_2);
    float3 scale;
    float3 local;
    Corner corner;
    if (MESH)
    {
        float _406;
        if (EXTRAS && (form == 2))
        {
            _406 = asfloat(extra_tail.z);
        }
        else
        {
            _406 = 0.0f;
        }
        scale = float3(size, _406);
        local = mesh_position;
        corner.uv = mesh_uv.xy;
        corner.color = color * mesh_color;
        float3 param_3 = mul((mesh_normal * scale.yzx) * scale.zxy, axes);
        float3 param_4 = axes[2];
        corner.normal = normalize_or(param_3, param_4);
    }
    else
    {
        float _454;
        if (constants_perspective > 0.0f)
        {
            float3 param_5 = centre;
            _454 = depth_of(param_5);
        }
        else
        {
            _454 = 1.0f;
        }
        float depth = _454;
        float zoom = length(float2(constants_projection[0].y, constants_projection[1].y));
        float pixel = (2.0f * depth) / (zoom * constants_height);
        float2 signs = (step(0.0f.xx, size) * 2.0f) - 1.0f.xx;
        scale = float3(signs * max(abs(size), (min_pixels * pixel).xx), 1.0f);
        corner.uv = strip_corner();
        corner.color = color;
        local = float3(corner.uv.x - 0.5f, 0.5f - corner.uv.y, 0.0f);
        float3 ball_normal = mul(float3((local.xy * signs) * 2.0f, 0.699999988079071044921875f * constants_handedness), axes);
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
    float4 _221 = float4(magnitude) / 16777216.0f.xxxx;
    bool4 _226 = bool4(magnitude.x < uint4(1024u, 1024u, 1024u, 1024u).x, magnitude.y < uint4(1024u, 1024u, 1024u, 1024u).y, magnitude.z < uint4(1024u, 1024u, 1024u, 1024u).z, magnitude.w < uint4(1024u, 1024u, 1024u, 1024u).w);
    float4 value = float4(_226.x ? _221.x : normal.x, _226.y ? _221.y : normal.y, _226.z ? _221.z : normal.z, _226.w ? _221.w : normal.w);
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
    bool3 _599 = far_end.xxx;
    float3 offset = float3(_599.x ? end_side.x : side.x, _599.y ? end_side.y : side.y, _599.z ? end_side.z : side.z) * (1.0f - (2.0f * corner.y));
    float3 _608;
    if (far_end)
    {
        _608 = asfloat(extra_head.xyz);
    }
    else
    {
        _608 = position;
    }
    float3 middle = _608;
    float widest = max(length(side), length(end_side));
    float3 param_2 = offset;
    float3 param_3 = constants_up;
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
    if (widest > 0.0f)
    {
        _662 = max(length(offset) / widest, 9.9999997473787516355514526367188e-05f);
    }
    else
    {
        _662 = 1.0f;
    }
    Corner _673 = { middle + offset, normalize_or(param_2, param_3) + (toward_eye(param_4) * 0.699999988079071044921875f), float2(frame + (corner.x * size.x), corner.y), _650, _662, 1.0f };
    return _673;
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
    if (VOLUME)
    {
        v_cells = cells;
    }
    v_frame_corners = region.xyxy + (cell.xyxy * cells);
    float _746;
    if (frames > 1)
    {
        _746 = frac(shown);
    }
    else
    {
        _746 = 0.0f;
    }
    v_frame_shape = float4(cell, flipbook.w, _746);
}

void pass_values(int form, float layers)
{
    v_values = 0.0f.xxxx;
    v_life = float4(0.0f, 0.0f, 0.0f, layers + 0.5f);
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
    uint2 param_1 = values_head.yz;
    float4 start = unpack_halves(param_1);
    uint2 param_2 = values_tail.zw;
    float4 end = unpack_halves(param_2);
    bool _796 = _793 && (form == 3);
    bool _802;
    if (_796)
    {
        _802 = strip_corner().x > 0.5f;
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
        _837 = 0.0f;
    }
    float3 _847 = float3(_824, asfloat(values_head.x) + _837);
    v_life.x = _847.x;
    v_life.y = _847.y;
    v_life.z = _847.z;
}

float3 covering_corner(float3 middle, float3x3 axes, float2 corner)
{
    float2 limit = 4.0f.xx / abs(float2(constants_projection[0].x, constants_projection[1].y));
    float2 low = limit;
    float2 high = -limit;
    bool before = false;
    bool behind = false;
    float _936;
    for (int i = 0; i < 8; i++)
    {
        float3 offset = (middle + mul((float3(float(i & 1), float((i >> 1) & 1), float(i >> 2)) * 2.0f) - 1.0f.xxx, axes)) - constants_eye;
        if (constants_perspective > 0.0f)
        {
            _936 = dot(offset, constants_forward);
        }
        else
        {
            _936 = 1.0f;
        }
        float depth = _936;
        float2 at = float2(dot(offset, constants_right), dot(offset, constants_up)) / max(depth, 9.9999997473787516355514526367188e-05f).xx;
        before = before || (depth > 9.9999997473787516355514526367188e-05f);
        behind = behind || (depth <= 9.9999997473787516355514526367188e-05f);
        low = min(low, at);
        high = max(high, at);
    }
    if (constants_perspective > 0.0f)
    {
        float2 _981;
        if (behind)
        {
            _981 = -limit;
        }
        else
        {
            _981 = max(low, -limit);
        }
        low = _981;
        float2 _993;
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
    float2 _1004;
    if (before)
    {
        _1004 = lerp(low, high, corner);
    }
    else
    {
        _1004 = 0.0f.xx;
    }
    float2 at_1 = _1004;
    return ((constants_eye + constants_forward) + (constants_right * at_1.x)) + (constants_up * at_1.y);
}

float3 in_box(float3 _point, float3 middle, float3x3 axes)
{
    float3 squares = float3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
    return mul(axes, _point - middle) / max(squares, 9.9999996826552253889678874634872e-21f.xxx);
}

float4 place_decal(float3 middle, float3x3 axes, float2 corner)
{
    float3 param = middle;
    float3x3 param_1 = axes;
    float2 param_2 = corner;
    v_position = covering_corner(param, param_1, param_2);
    float3 _1046;
    if (constants_perspective > 0.0f)
    {
        _1046 = constants_eye;
    }
    else
    {
        _1046 = v_position - constants_forward;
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
    float4 clip = mul(mul(float4(v_position, 1.0f), constants_view), constants_projection);
    float near_depth = (constants_depth_order < 0.0f) ? 0.99989998340606689453125f : 9.9999997473787516355514526367188e-05f;
    clip.z = clip.w * ((near_depth * constants_ndc_scale) + constants_ndc_offset);
    return clip;
}

float4 decal_clip_position(int form, float depth)
{
    int param = form;
    float3 param_1 = position;
    float3x3 axes = record_axes(param, param_1);
    axes = float3x3(float3((axes[0] * size.x) / 2.0f.xxx), float3((axes[1] * size.y) / 2.0f.xxx), float3((axes[2] * abs(size.x)) * depth));
    int param_2 = 3;
    float3 param_3 = position - mul(float3(material(param_2).xy * 2.0f, 0.0f), axes);
    float3x3 param_4 = axes;
    float2 param_5 = strip_corner();
    float4 _1168 = place_decal(param_3, param_4, param_5);
    return _1168;
}

bool choose_faces(int flags, float mirror)
{
    bool second = mesh_uv.z > 0.5f;
    if ((flags & 384) == 0)
    {
        return !second;
    }
    bool draws_front = second == ((flags & 128) != 0);
    v_style.y += float((draws_front == (mirror >= 0.0f)) ? 512 : 1024);
    return true;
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
    if (_1223 && (form == 3))
    {
        corner = segment_corner();
    }
    float _1232;
    if (form == 3)
    {
        _1232 = 0.0f;
    }
    else
    {
        _1232 = max(frame, 0.0f);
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
        float4 _1345;
        if (VALUES)
        {
            uint2 param_7 = values_tail.xy;
            _1345 = unpack_halves(param_7);
        }
        else
        {
            _1345 = 0.0f.xxxx;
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
    float4 clip = mul(mul(float4(corner.position, 1.0f), constants_view), constants_projection);
    bool _1379 = _1377 && layered;
    bool _1386;
    if (_1379)
    {
        _1386 = constants_has_depth > 0.0f;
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
        if (decal_depth > 0.0f)
        {
            int param_13 = form;
            float param_14 = decal_depth;
            float4 _1406 = decal_clip_position(param_13, param_14);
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
        clip = float4(2.0f, 2.0f, 0.0f, 1.0f);
    }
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
    values_head = stage_input.values_head;
    values_tail = stage_input.values_tail;
    vert_main();
    SPIRV_Cross_Output stage_output;
    stage_output.gl_Position = gl_Position;
    stage_output.v_cells = v_cells;
    stage_output.v_frame_corners = v_frame_corners;
    stage_output.v_frame_shape = v_frame_shape;
    stage_output.v_values = v_values;
    stage_output.v_life = v_life;
    stage_output.v_position = v_position;
    stage_output.v_weighted_uv = v_weighted_uv;
    stage_output.v_normal = v_normal;
    stage_output.v_style = v_style;
    stage_output.v_tint = v_tint;
    stage_output.v_fades = v_fades;
    stage_output.v_mask_uv = v_mask_uv;
    stage_output.v_mask_region = v_mask_region;
    stage_output.v_mask_style = v_mask_style;
    stage_output.v_custom = v_custom;
    return stage_output;
}
