#version 450
#extension GL_GOOGLE_include_directive : require
// Places a corner of a quad or segment, or a vertex of a mesh. An instance is a record.

#define VARYING out
#define TEXTURE_SET 0
#define UNIFORM_SET 1
#define MATERIALS_BINDING 0
#include "particle.glsl"

// As in ../pipelines.c.
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 size;
layout(location = 2) in vec4 color;
layout(location = 3) in uvec2 rotation_material;
layout(location = 4) in float frame;
layout(location = 5) in uvec4 extra_head; // with EXTRAS: the words of a fleck_extra
layout(location = 6) in uvec4 extra_tail;
layout(location = 7) in uvec4 values_head; // with VALUES
layout(location = 8) in uvec4 values_tail;
layout(location = 9) in vec3 mesh_position; // with MESH
layout(location = 10) in vec3 mesh_normal;
layout(location = 11) in vec3 mesh_uv; // and which of the mesh's two copies this is
layout(location = 12) in vec4 mesh_color;

// A texel of the record's material_row in ../materials.h.
vec4 material(int texel)
{
    return table_texel(int(rotation_material.y) * TEXELS_PER_MATERIAL + texel);
}

// The four halves of two words. GLSL 3.30 has no unpackHalf2x16.
vec4 unpack_halves(uvec2 words)
{
    uvec4 bits = words.xxyy >> uvec4(0, 16, 0, 16);
    uvec4 magnitude = bits & 0x7FFFu;

    // The exponent's bias goes from 15 to 127. A subnormal is a multiple of 2^-24.
    vec4 normal = uintBitsToFloat((magnitude << 13u) + (112u << 23u));
    vec4 value = mix(normal, vec4(magnitude) / 16777216.0, lessThan(magnitude, uvec4(0x400)));
    return uintBitsToFloat(floatBitsToUint(value) | ((bits & 0x8000u) << 16u));
}

struct Corner {
    vec3 position, normal;
    vec2 uv;
    vec4 color;
    float weight, mirror;
};

// 0 or 1 along u and v.
vec2 strip_corner()
{
    return vec2(gl_VertexIndex >> 1, gl_VertexIndex & 1);
}

// The record's right, up and front, turned by its rotation.
mat3 record_axes(int form, vec3 centre)
{
    vec3 right = constants.right, up = constants.up;
    if (EXTRAS) {
        vec3 own_up = uintBitsToFloat(uvec3(extra_head.w, extra_tail.xy));
        if (form == FORM_POSE) {
            right = uintBitsToFloat(extra_head.xyz);
            up = own_up;
        } else if (form == FORM_AXIS) {
            up = own_up;
            right = normalize_or(cross(up, toward_eye(centre)) * constants.handedness, right);
        }
    }

    float angle = float(rotation_material.x) * (6.283185307 / 65536.0);
    vec2 turn = vec2(cos(angle), sin(angle));
    return mat3(right * turn.x + up * turn.y, up * turn.x - right * turn.y, cross(right, up));
}

Corner posed_corner(int form)
{
    vec4 placement = material(3);
    vec2 pivot = placement.xy;
    float min_pixels = placement.z, snap = placement.w;
    vec3 centre = snap > 0.0 ? floor(position / snap + 0.5) * snap : position;
    mat3 axes = record_axes(form, centre);

    Corner corner;
    vec3 scale, local;
    if (MESH) {
        scale = vec3(size, EXTRAS && form == FORM_POSE ? uintBitsToFloat(extra_tail.z) : 0.0);
        local = mesh_position;
        corner.uv = mesh_uv.xy;
        corner.color = color * mesh_color;
        // The cofactors carry a normal through an uneven scale.
        corner.normal = normalize_or(axes * (mesh_normal * scale.yzx * scale.zxy), axes[2]);
    } else {
        float depth = constants.perspective > 0.0 ? depth_of(centre) : 1.0;
        float zoom = length(vec2(constants.projection[0].y, constants.projection[1].y));
        float pixel = 2.0 * depth / (zoom * constants.height);
        vec2 signs = step(0.0, size) * 2.0 - 1.0;
        scale = vec3(signs * max(abs(size), min_pixels * pixel), 1.0);
        corner.uv = strip_corner();
        corner.color = color;
        local = vec3(corner.uv.x - 0.5, 0.5 - corner.uv.y, 0.0);
        // A billboard is lit as a ball, and a posed quad as the plane that it is.
        vec3 ball_normal = axes * vec3(local.xy * signs * 2.0, 0.7 * constants.handedness);
        corner.normal = form == FORM_POSE ? axes[2] : ball_normal;
    }

    corner.position = centre + axes * ((local - vec3(pivot, 0.0)) * scale);
    corner.weight = 1.0;
    corner.mirror = sign(scale.x * scale.y * scale.z) * constants.handedness;
    return corner;
}

Corner segment_corner()
{
    vec4 head = unpack_halves(uvec2(extra_head.w, extra_tail.x));
    vec3 side = head.xyz, end_side = vec3(head.w, unpack_halves(extra_tail.yy).xy);

    vec2 corner = strip_corner();
    bool far_end = corner.x > 0.5;
    vec3 offset = (far_end ? end_side : side) * (1.0 - 2.0 * corner.y);
    vec3 middle = far_end ? uintBitsToFloat(extra_head.xyz) : position;
    float widest = max(length(side), length(end_side));
    return Corner(middle + offset, normalize_or(offset, constants.up) + toward_eye(middle) * 0.7,
                  vec2(frame + corner.x * size.x, corner.y),
                  far_end ? unpack_halves(extra_tail.zw) : color,
                  widest > 0.0 ? max(length(offset) / widest, 1e-4) : 1.0, 1.0);
}

void select_frames(float shown)
{
    vec4 region = material(0), flipbook = material(1);
    int columns = int(flipbook.x), frames = int(flipbook.z);
    int first = int(shown) % frames, next = (first + 1) % frames;
    vec2 cell = region.zw / flipbook.xy;
    vec4 cells = vec4(first % columns, first / columns, next % columns, next / columns);
    if (VOLUME)
        v_cells = cells;
    v_frame_corners = region.xyxy + cell.xyxy * cells;
    v_frame_shape = vec4(cell, flipbook.w, frames > 1 ? fract(shown) : 0.0);
}

// A segment's far end has values of its own.
void pass_values(int form, float layers)
{
    v_values = vec4(0.0);
    v_life = vec4(0.0, 0.0, 0.0, layers + 0.5);
    if (!VALUES || (int(material(4).z) & FLAG_VALUES) == 0)
        return;

    vec4 start = unpack_halves(values_head.yz), end = unpack_halves(values_tail.zw);
    bool far_end = !MESH && form == FORM_SEGMENT && strip_corner().x > 0.5;
    v_values = vec4(far_end ? end.z : start.z, start.w, unpack_halves(values_head.ww).xy);
    v_life.xyz = vec3(far_end ? end.xy : start.xy, uintBitsToFloat(values_head.x) + (far_end ? end.w : 0.0));
}

#include "decal_corner.glsl"

vec4 decal_clip_position(int form, float depth)
{
    mat3 axes = record_axes(form, position);
    axes = mat3(axes[0] * size.x / 2.0, axes[1] * size.y / 2.0, axes[2] * abs(size.x) * depth);
    return place_decal(position - axes * vec3(2.0 * material(3).xy, 0.0), axes, strip_corner());
}

// Where the order shows, a mesh's first copy draws its far faces and the second its near ones.
// Elsewhere the first draws them all, and this returns false for the second.
bool choose_faces(int flags, float mirror)
{
    bool second = mesh_uv.z > 0.5;
    if ((flags & (FLAG_BACK_FIRST | FLAG_FRONT_FIRST)) == 0)
        return !second;

    bool draws_front = second == ((flags & FLAG_BACK_FIRST) != 0);
    v_style.y += float(draws_front == (mirror >= 0.0) ? FLAG_HIDES_BACK : FLAG_HIDES_FRONT);
    return true;
}

void main()
{
    vec4 kind = material(4), scroll = material(2);
    int form = int(kind.x);
    Corner corner = posed_corner(form);
    if (EXTRAS && !MESH && form == FORM_SEGMENT)
        corner = segment_corner();

    select_frames(form == FORM_SEGMENT ? 0.0 : max(frame, 0.0));
    // A layered material maps its coordinates in the fragment stage.
    bool layered = LAYERED && (int(kind.z) & FLAG_LAYERS) != 0;
    vec2 uv = layered ? corner.uv : corner.uv * scroll.xy + scroll.zw;
    v_weighted_uv = vec3(uv.x, uv.y * corner.weight, corner.weight);
    v_tint = vec4(clamp(corner.color.rgb, 0.0, 65504.0) * kind.w, clamp(corner.color.a, 0.0, 1.0));
    v_style = kind.yz + 0.5;

    if (HAS_POSITION) {
        v_position = corner.position;
        v_fades = material(5);
    }
    if (HAS_NORMAL)
        v_normal = corner.normal;
    if (RICH) {
        v_mask_uv = corner.uv;
        v_mask_region = material(6);
        v_mask_style = vec3(material(7).xy, corner.mirror);
    }
    if (GAME_SHADER)
        v_custom = VALUES ? unpack_halves(values_tail.xy) : vec4(0.0);
    if (LAYERED)
        pass_values(form, material(7).z);

    // The matrices give OpenGL's clip space, and `clip` turns that into the API's.
    vec4 clip = constants.projection * (constants.view * vec4(corner.position, 1.0));
    if (VOLUME && !MESH && layered && constants.has_depth > 0.0) {
        float decal_depth = table_texel(int(material(7).z) + LAYER_KIND).y;
        if (decal_depth > 0.0)
            clip = decal_clip_position(form, decal_depth);
    }
    if (MESH && !choose_faces(int(kind.z), corner.mirror))
        clip = vec4(2.0, 2.0, 0.0, 1.0);
    gl_Position = vec4(clip.x, clip.y * constants.clip.x,
                       clip.z * constants.clip.y + clip.w * constants.clip.z, clip.w);
}
