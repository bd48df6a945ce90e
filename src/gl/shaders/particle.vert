// Places a corner of a quad or segment, or a vertex of a mesh. An instance is a record.

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 size;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 rotation_material;
layout(location = 4) in float frame;
#ifdef EXTRAS
layout(location = 5) in vec3 right_or_end;
layout(location = 6) in vec4 up_depth;
layout(location = 7) in vec4 sides_head; // a segment's two sides, cut where they align
layout(location = 8) in vec2 sides_tail;
layout(location = 9) in vec4 end_color;
#endif
#ifdef MESH
layout(location = 10) in vec3 mesh_position;
layout(location = 11) in vec3 mesh_normal;
layout(location = 12) in vec2 mesh_uv;
#endif

uniform sampler2D materials;

// A texel of the record's material_row in neutral/materials.h.
vec4 material(int texel)
{
    int index = int(rotation_material.y);
    return texelFetch(materials, ivec2((index & 63) * 8 + texel, index >> 6), 0);
}

struct Corner {
    vec3 world_position, normal;
    vec2 uv;
    vec4 color;
    float weight, mirror;
};

// 0 or 1 along u and v.
vec2 strip_corner()
{
    return vec2(gl_VertexID >> 1, gl_VertexID & 1);
}

Corner posed_corner(int form)
{
    vec4 placement = material(3);
    vec2 pivot = placement.xy;
    float min_pixels = placement.z, snap = placement.w;
    vec3 centre = snap > 0.0 ? floor(position / snap + 0.5) * snap : position;

    vec3 right = RIGHT, up = UP;
    float depth = 0.0;
#ifdef EXTRAS
    if (form == FORM_POSE) {
        right = right_or_end;
        up = up_depth.xyz;
        depth = up_depth.w;
    } else if (form == FORM_AXIS) {
        up = up_depth.xyz;
        right = normalize_or(cross(up, toward_eye(centre)) * HANDEDNESS, RIGHT);
    }
#endif

    vec3 front = cross(right, up);
    float angle = rotation_material.x * (6.283185307 / 65536.0);
    vec2 turn = vec2(cos(angle), sin(angle));
    mat3 axes = mat3(right * turn.x + up * turn.y, up * turn.x - right * turn.y, front);

#ifdef MESH
    vec3 scale = vec3(size, depth), local = mesh_position;
    vec2 uv = mesh_uv;
    // The cofactors carry a normal through an uneven scale.
    vec3 outward = normalize_or(axes * (mesh_normal * scale.yzx * scale.zxy), front);
#else
    float pixel = 2.0 * (PERSPECTIVE ? depth_of(centre) : 1.0) / (abs(constants[5].y) * HEIGHT);
    vec2 signs = step(0.0, size) * 2.0 - 1.0, uv = strip_corner();
    vec3 scale = vec3(signs * max(abs(size), min_pixels * pixel), 1.0);
    vec3 local = vec3(uv.x - 0.5, 0.5 - uv.y, 0.0);
    // A billboard is lit as a ball, and a posed quad as the plane that it is.
    vec3 ball_normal = axes * vec3(local.xy * signs * 2.0, 0.7 * HANDEDNESS);
    vec3 outward = form == FORM_POSE ? front : ball_normal;
#endif
    vec3 point = centre + axes * ((local - vec3(pivot, 0.0)) * scale);
    return Corner(point, outward, uv, color, 1.0, sign(scale.x * scale.y * scale.z) * HANDEDNESS);
}

#ifdef EXTRAS
Corner segment_corner()
{
    vec2 corner = strip_corner();
    bool far_end = corner.x > 0.5;
    vec3 side = sides_head.xyz, end_side = vec3(sides_head.w, sides_tail);
    vec3 offset = (far_end ? end_side : side) * (1.0 - 2.0 * corner.y);
    vec3 middle = far_end ? right_or_end : position;
    float widest = max(length(side), length(end_side));
    return Corner(middle + offset, normalize_or(offset, UP) + toward_eye(middle) * 0.7,
                  vec2(frame + corner.x * size.x, corner.y), far_end ? end_color : color,
                  widest > 0.0 ? max(length(offset) / widest, 1e-4) : 1.0, 1.0);
}
#endif

void select_frames(float shown)
{
    vec4 region = material(0), flipbook = material(1);
    int columns = int(flipbook.x), frames = int(flipbook.z);
    int first = int(shown) % frames, next = (first + 1) % frames;
    vec2 cell = region.zw / flipbook.xy;
    vec4 cells = vec4(first % columns, first / columns, next % columns, next / columns);
    frame_corners = region.xyxy + cell.xyxy * cells;
    frame_shape = vec4(cell, flipbook.w, frames > 1 ? fract(shown) : 0.0);
}

void main()
{
    vec4 kind = material(4), scroll = material(2);
    int form = int(kind.x);
    Corner corner = posed_corner(form);
#ifdef EXTRAS
    if (form == FORM_SEGMENT)
        corner = segment_corner();
#endif

    select_frames(form == FORM_SEGMENT ? 0.0 : max(frame, 0.0));
    vec2 uv = corner.uv * scroll.xy + scroll.zw;
    weighted_uv = vec3(uv.x, uv.y * corner.weight, corner.weight);
    tint = vec4(clamp(corner.color.rgb, 0.0, 65504.0) * kind.w, clamp(corner.color.a, 0.0, 1.0));
    style = kind.yz;
#ifdef HAS_POSITION
    world_position = corner.world_position;
    fades = material(5);
#endif
#ifdef RICH
    normal = corner.normal;
    mask_uv = corner.uv;
    mask_region = material(6);
    mask_style = vec3(material(7).xy, corner.mirror);
#endif
    gl_Position = PROJECTION * (VIEW * vec4(corner.world_position, 1.0));
}
