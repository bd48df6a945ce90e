// What a VOLUME variant adds: motion vectors, normal maps, six-way lighting and decals.

// One frame of a map that has the main texture's frames.
vec4 read_map_frame(int map, vec2 cell, vec2 uv)
{
    vec4 rectangle = layer_texel(map);
    rectangle.xy += cell * rectangle.zw;
    return read_data(rectangle, layer_texel(map + 1).x,
                     Coordinates(has_flag(FLAG_REPEAT) ? fract(uv) : uv, uv_dx, uv_dy));
}

vec4 read_map(int map, vec2 uv)
{
    return mix(read_map_frame(map, round(v_cells.xy), uv + frame_shifts.xy),
               read_map_frame(map, round(v_cells.zw), uv + frame_shifts.zw), v_frame_shape.w);
}

// This frame is moved on toward the next, and the next back, so that they meet.
vec4 find_frame_shifts(vec2 uv)
{
    vec2 strength = layer_texel(LAYER_MOTION + 1).y * vec2(1.0, -1.0);
    vec2 now = (2.0 * read_map_frame(LAYER_MOTION, round(v_cells.xy), uv).rg - 1.0) * strength;
    vec2 next = (2.0 * read_map_frame(LAYER_MOTION, round(v_cells.zw), uv).rg - 1.0) * strength;
    return vec4(-now * v_frame_shape.w, next * (1.0 - v_frame_shape.w));
}

// The texture's right and up in the world, and the side of the surface that is seen.
mat3 tangent_frame(vec3 position_dx, vec3 position_dy, vec3 normal)
{
    float turned = uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x < 0.0 ? -1.0 : 1.0;
    float scale = turned / max(length(position_dx) + length(position_dy), 1e-20);
    position_dx *= scale;
    position_dy *= scale;
    vec3 right = position_dx * uv_dy.y - position_dy * uv_dx.y;
    vec3 up = position_dx * uv_dy.x - position_dy * uv_dx.x;
    return mat3(normalize_or(right - normal * dot(right, normal), constants.right),
                normalize_or(up - normal * dot(up, normal), constants.up), normal);
}

vec3 mapped_normal(mat3 frame, vec2 uv)
{
    vec3 stored = 2.0 * read_map(LAYER_NORMAL, uv).rgb - 1.0;
    return normalize_or(frame * vec3(stored.xy * layer_texel(LAYER_NORMAL + 1).y, stored.z), frame[2]);
}

// Finds the point of the scene that a decal's fragment lies on, and returns it in the box.
vec3 decal_surface()
{
    float depth = scene_depth(), distance = depth_of_scene(depth);
    if (is_background(depth))
        distance = constants.decal_planes > 0.0 ? -v_weighted_uv.z / v_normal.z : 0.0;

    vec3 origin = constants.perspective > 0.0 ? constants.eye : v_position - constants.forward;
    surface_position = mix(origin, v_position, distance);
    bool seen = abs(distance) < 1e9 && (distance > 0.0 || (distance < 0.0 && constants.perspective == 0.0));
    return seen ? v_weighted_uv + v_normal * distance : vec3(2.0);
}

// It fades toward the ends of its box, and on steep surfaces, where it would be drawn out.
float decal_fade(vec3 point, vec3 dx, vec3 dy)
{
    vec3 proportions = vec3(0.5, 0.5, layer_texel(LAYER_KIND).y);
    float level = abs(normalize_or(cross(dx * proportions * 1e3, dy * proportions * 1e3), vec3(0.0, 0.0, 1.0)).z);
    float inside = max(abs(point.x), abs(point.y)) <= 1.0 ? 1.0 : 0.0;
    return inside * (1.0 - smoothstep(0.7, 1.0, abs(point.z))) * smoothstep(0.1, 0.3, level);
}
