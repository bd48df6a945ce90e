// What a RICH variant adds: lighting, a mask and the fades.

// Of unit length, on the side that is seen.
vec3 facing_normal()
{
    vec3 view_direction = toward_eye(surface_position), facing = normalize_or(surface_normal, view_direction);
    if (MESH)
        return gl_FrontFacing == (constants.handedness > 0.0) ? facing : -facing;
    return dot(facing, view_direction) < 0.0 ? -facing : facing;
}

// What the lights fall on: a surface whose normal is the frame's third axis, or six-way maps.
struct Receiver {
    mat3 frame;
    vec3 positive, negative; // lit from the right, top and back; and from the left, bottom and front
    bool six_way;
};

float light_response(Receiver receiver, vec3 toward_light)
{
    if (VOLUME && receiver.six_way) {
        vec3 from = toward_light * receiver.frame * vec3(1.0, 1.0, -1.0);
        return dot(mix(receiver.negative, receiver.positive, step(0.0, from)), from * from);
    }

    // Light wraps a little past the terminator, as it does in smoke.
    return max((dot(receiver.frame[2], toward_light) + 0.3) / 1.3, 0.0);
}

vec3 light_received(Receiver receiver)
{
    float open = VOLUME && receiver.six_way ? dot(receiver.positive + receiver.negative, vec3(1.0 / 6.0)) : 1.0;
    vec3 light = constants.ambient_color.rgb * open + constants.sun_color * light_response(receiver, constants.toward_sun);

    for (int i = 0; i < int(constants.light_count); i++) {
        vec4 place = constants.lights[2 * i];
        vec3 offset = place.xyz - surface_position;
        float fade = max(1.0 - length(offset) / max(place.w, 1e-9), 0.0);
        light += constants.lights[2 * i + 1].rgb * fade * fade *
                 light_response(receiver, normalize_or(offset, receiver.frame[2]));
    }
    return constants.gamma > 0.0 ? pow(light, vec3(1.0 / 2.2)) : light;
}

bool is_background(float depth)
{
    return constants.depth_order < 0.0 ? depth <= constants.far_depth : depth >= constants.far_depth;
}

// From a value of the depth buffer to a distance along the camera's forward.
float depth_of_scene(float depth)
{
    // Undoes the projection of z, which holds for perspective and orthographic cameras alike.
    float ndc = depth * constants.ndc_scale + constants.ndc_offset;
    vec4 z_column = constants.projection[2], w_column = constants.projection[3];
    float scene_z = (w_column.z - ndc * w_column.w) / (ndc * z_column.w - z_column.z);

    // The camera may look along +Z or -Z.
    float ahead = sign((constants.view * vec4(constants.forward, 0.0)).z);
    return scene_z * ahead;
}

float read_mask(vec2 at, vec2 dx, vec2 dy)
{
    vec2 uv = mix(fract(at), at, step(abs(at - 0.5), vec2(0.5)));
    if (GAME_MASK) {
        vec4 texel = read_game_texture(fleck_mask, v_mask_region.xy, v_mask_region.zw, uv, dx, dy);
        return texel.r * texel.a;
    }
    return read_atlas(fleck_atlas, v_mask_region.xy, v_mask_region.zw, v_mask_style.x, uv, dx, dy,
                      has_flag(FLAG_NEAREST)).a;
}

// Near the camera, and if `soft`, in front of the scene's surfaces.
float distance_fades(bool soft)
{
    float fade = 1.0, depth = depth_of(surface_position);
    if (v_fades.z > 0.0)
        fade = clamp((depth - v_fades.y) / max(v_fades.z - v_fades.y, 1e-9), 0.0, 1.0);

    if (soft && v_fades.x > 0.0 && constants.has_depth > 0.0) {
        float behind = scene_depth();
        if (!is_background(behind))
            fade *= clamp((depth_of_scene(behind) - depth) / v_fades.x, 0.0, 1.0);
    }
    return fade;
}
