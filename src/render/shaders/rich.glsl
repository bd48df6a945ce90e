// What a RICH variant adds: lighting, erosion and the fades.

// Of unit length, on the side that is seen.
vec3 facing_normal()
{
    vec3 view_direction = toward_eye(v_position), facing = normalize_or(v_normal, view_direction);
    if (MESH)
        return gl_FrontFacing == (constants.handedness > 0.0) ? facing : -facing;
    return dot(facing, view_direction) < 0.0 ? -facing : facing;
}

// Light wraps a little past the terminator, as it does in smoke.
float wrapped_diffuse(vec3 facing, vec3 toward_light)
{
    return max((dot(facing, toward_light) + 0.3) / 1.3, 0.0);
}

vec3 light_received()
{
    vec3 facing = facing_normal();
    vec3 light = constants.ambient_color.rgb +
                 constants.sun_color.rgb * wrapped_diffuse(facing, constants.toward_sun);

    for (int i = 0; i < int(constants.light_count); i++) {
        vec4 place = constants.lights[2 * i];
        vec3 offset = place.xyz - v_position;
        float fade = max(1.0 - length(offset) / max(place.w, 1e-9), 0.0);
        light += constants.lights[2 * i + 1].rgb * fade * fade *
                 wrapped_diffuse(facing, normalize_or(offset, facing));
    }
    return constants.gamma > 0.0 ? pow(light, vec3(1.0 / 2.2)) : light;
}

// From 0 at the scene's surface to 1 at `range` in front of it.
float soft_fade(float range)
{
    float depth = scene_depth();
    if (constants.depth_order < 0.0 ? depth <= constants.far_depth : depth >= constants.far_depth)
        return 1.0;

    // Undoes the projection of z, which holds for perspective and orthographic cameras alike.
    float ndc = depth * constants.ndc_scale + constants.ndc_offset;
    vec4 z_column = constants.projection[2], w_column = constants.projection[3];
    float scene_z = (w_column.z - ndc * w_column.w) / (ndc * z_column.w - z_column.z);

    // The camera may look along +Z or -Z.
    float ahead = sign((constants.view * vec4(constants.forward, 0.0)).z);
    return clamp((scene_z - (constants.view * vec4(v_position, 1.0)).z) * ahead / range, 0.0, 1.0);
}

float read_mask(vec2 dx, vec2 dy)
{
    vec2 uv = mix(fract(v_mask_uv), v_mask_uv, step(abs(v_mask_uv - 0.5), vec2(0.5)));
    if (GAME_MASK) {
        vec4 texel = read_game_texture(fleck_mask, v_mask_region.xy, v_mask_region.zw, uv, dx, dy);
        return texel.r * texel.a;
    }
    return read_atlas(fleck_atlas, v_mask_region.xy, v_mask_region.zw, v_mask_style.x, uv, dx, dy,
                      has_flag(FLAG_NEAREST)).a;
}

// The record's alpha after erosion and the fades.
float faded_alpha()
{
    float alpha = v_tint.a, softness = v_mask_style.y;
    vec2 dx = dFdx(v_mask_uv), dy = dFdy(v_mask_uv);
    if (has_flag(FLAG_MASK))
        alpha = clamp((read_mask(dx, dy) - 1.0 + alpha * (1.0 + softness)) / softness, 0.0, 1.0);

    float depth = depth_of(v_position);
    if (v_fades.z > 0.0)
        alpha *= clamp((depth - v_fades.y) / max(v_fades.z - v_fades.y, 1e-9), 0.0, 1.0);
    if (v_fades.x > 0.0 && constants.has_depth > 0.0)
        alpha *= soft_fade(v_fades.x);
    return alpha;
}
