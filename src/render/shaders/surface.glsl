// Puts a fragment's textures, layers and lighting together.

struct Surface {
    vec4 color; // premultiplied
    vec4 tint;  // the particle's own, lit, with straight alpha after erosion and the fades
    vec2 uv;
};

// Lights a fragment, and returns how hot a six-way map says that it is.
float light_surface(inout Surface surface, vec3 position_dx, vec3 position_dy)
{
    Receiver receiver = Receiver(mat3(vec3(0.0), vec3(0.0), facing_normal()), vec3(0.0), vec3(0.0), false);
    float heat = 0.0;
    if (VOLUME && has_layer(HAS_NORMAL_MAP | HAS_SIX_WAY)) {
        // A map has the shape in it, so a billboard is taken to be flat.
        vec3 flat_normal = normalize_or(cross(position_dx * 1e3, position_dy * 1e3), receiver.frame[2]);
        flat_normal *= dot(flat_normal, toward_eye(surface_position)) < 0.0 ? -1.0 : 1.0;
        receiver.frame = tangent_frame(position_dx, position_dy, MESH ? receiver.frame[2] : flat_normal);

        if (has_layer(HAS_SIX_WAY)) {
            vec4 negative = read_map(LAYER_NEGATIVE, surface.uv);
            receiver = Receiver(receiver.frame, read_map(LAYER_POSITIVE, surface.uv).rgb, negative.rgb, true);
            heat = negative.a;
        } else {
            receiver.frame[2] = mapped_normal(receiver.frame, surface.uv);
        }
    }

    surface.tint.rgb *= light_received(receiver);
    return heat;
}

void cull_faces()
{
    bool front = gl_FrontFacing == (v_mask_style.z >= 0.0);
    if (front ? has_layer(CULLS_FRONT) : has_layer(CULLS_BACK) || (has_flag(FLAG_SOLID) && !has_layer(CULLS_FRONT)))
        discard;
}

Surface shade_surface()
{
    bool layered = LAYERED && has_flag(FLAG_LAYERS);
    layer_row = layered ? int(v_life.w) : 0;
    layer_flags = layered ? int(layer_texel(LAYER_KIND).x) : 0;
    bool decal = VOLUME && layered && layer_texel(LAYER_KIND).y > 0.0 && constants.has_depth > 0.0;

    if (HAS_POSITION)
        surface_position = v_position;
    if (HAS_NORMAL)
        surface_normal = v_normal;
    vec3 in_decal = decal ? decal_surface() : vec3(0.0);
    vec2 uv = decal ? vec2(0.5, -0.5) * in_decal.xy + 0.5 : vec2(v_weighted_uv.x, v_weighted_uv.y / v_weighted_uv.z);

    // Every derivative is taken here, before any wrapping or branch.
    Coordinates plain = Coordinates(uv, dFdx(uv), dFdy(uv)), at = plain, mask_at = plain;
    vec3 position_dx = vec3(0.0), position_dy = vec3(0.0), decal_dx = vec3(0.0), decal_dy = vec3(0.0);
    if (RICH)
        mask_at = Coordinates(v_mask_uv, dFdx(v_mask_uv), dFdy(v_mask_uv));
    if (VOLUME) {
        position_dx = dFdx(surface_position);
        position_dy = dFdy(surface_position);
        decal_dx = dFdx(in_decal);
        decal_dy = dFdy(in_decal);
    }

    if (layered) {
        at = main_coordinates(plain);
        mask_at = map_coordinates(LAYER_MASK, plain);
    }
    uv_dx = at.dx;
    uv_dy = at.dy;
    if (VOLUME && has_layer(HAS_MOTION))
        frame_shifts = find_frame_shifts(at.uv);

    Surface surface = Surface(fleck_sample(at.uv), v_tint, at.uv);
    if (!RICH) {
        surface.color *= vec4(surface.tint.rgb, 1.0) * surface.tint.a;
        return surface;
    }

    if (layered)
        surface.color = add_detail(surface.color, at.uv, plain);
    float mask = has_flag(FLAG_MASK) ? read_mask(mask_at.uv, mask_at.dx, mask_at.dy) : 1.0;
    Erosion erosion = erode(mask, surface.color.a, v_mask_style.y);
    if (has_layer(HAS_RAMP))
        surface.color = apply_ramp(surface.color, erosion);

    // With no `erosion`, the particle's alpha has gone into eroding it.
    bool alpha_erodes = !has_layer(ERODES) && (has_flag(FLAG_MASK) || has_layer(CUTOUT));
    surface.tint.a = (alpha_erodes ? 1.0 : v_tint.a) * erosion.coverage;
    if (decal) {
        surface_normal = cross(position_dx * 1e3, position_dy * 1e3);
        surface.tint.a *= decal_fade(in_decal, decal_dx, decal_dy);
    }
    surface.tint.a *= distance_fades(!decal);

    float heat = has_flag(FLAG_LIT) ? light_surface(surface, position_dx, position_dy) : 0.0;
    surface.color *= vec4(surface.tint.rgb, 1.0) * surface.tint.a;
    if (VOLUME && has_layer(HAS_GLOW)) {
        vec4 glow = read_ramp(LAYER_GLOW, heat);
        surface.color.rgb += glow.rgb * glow.a * v_values.w * surface.color.a;
    }
    if (has_layer(HAS_FRESNEL))
        surface.color = apply_fresnel(surface.color, facing_normal());
    if (layered)
        surface.color = apply_edge(surface.color, erosion);

    if (MESH)
        cull_faces();
    return surface;
}
