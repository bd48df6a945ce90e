// A decal is drawn as a rectangle of the screen that covers its box. The fragment stage finds where
// each pixel's line of sight meets the scene, in the box's own coordinates.

// `axes` span the box from `middle`, and each coordinate runs from -1 to 1 across it.
vec3 in_box(vec3 point, vec3 middle, mat3 axes)
{
    vec3 squares = vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
    return (point - middle) * axes / max(squares, 1e-20);
}

// A corner of the rectangle, one unit in front of the eye.
vec3 covering_corner(vec3 middle, mat3 axes, vec2 corner)
{
    vec2 limit = 4.0 / abs(vec2(constants.projection[0].x, constants.projection[1].y));
    vec2 low = limit, high = -limit;
    bool before = false, behind = false;
    for (int i = 0; i < 8; i++) {
        vec3 offset = middle + axes * (vec3(i & 1, (i >> 1) & 1, i >> 2) * 2.0 - 1.0) - constants.eye;
        float depth = constants.perspective > 0.0 ? dot(offset, constants.forward) : 1.0;
        vec2 at = vec2(dot(offset, constants.right), dot(offset, constants.up)) / max(depth, 1e-4);
        before = before || depth > 1e-4;
        behind = behind || depth <= 1e-4;
        low = min(low, at);
        high = max(high, at);
    }

    // An orthographic camera's picture may lie anywhere about its eye.
    if (constants.perspective > 0.0) {
        low = behind ? -limit : max(low, -limit);
        high = behind ? limit : min(high, limit);
    }
    vec2 at = before ? mix(low, high, corner) : vec2(0.0);
    return constants.eye + constants.forward + constants.right * at.x + constants.up * at.y;
}

// Sets the varyings that decal_surface reads, and returns the corner in OpenGL's clip space.
vec4 place_decal(vec3 middle, mat3 axes, vec2 corner)
{
    v_position = covering_corner(middle, axes, corner);
    vec3 origin = constants.perspective > 0.0 ? constants.eye : v_position - constants.forward;
    v_weighted_uv = in_box(origin, middle, axes);
    v_normal = in_box(v_position, middle, axes) - v_weighted_uv;

    // Just behind the near plane, it passes any depth test.
    vec4 clip = constants.projection * (constants.view * vec4(v_position, 1.0));
    float near_depth = constants.depth_order < 0.0 ? 0.9999 : 0.0001;
    clip.z = clip.w * (near_depth * constants.ndc_scale + constants.ndc_offset);
    return clip;
}
