// Shades a particle, and gives a premultiplied colour for the blend of its batch.

uniform sampler2DArray atlas;
uniform sampler2D color_unit, depth_unit, scene_unit, mask_unit;

layout(location = 0) out vec4 result;
#ifdef OIT
layout(location = 1) out vec4 weights;
layout(location = 2) out vec4 added_light;
#endif

// How uv changes from one pixel to the next, taken before any wrapping or branch.
vec2 uv_dx, uv_dy;

bool flag(int bit)
{
    return (int(style.y) & bit) != 0;
}

// Reads a rectangle of the atlas and nothing beside it. At the coarser of the two mipmap levels in
// use, the sample is kept between the centres of the texels that lie wholly inside.
vec4 read_atlas(vec2 corner, vec2 size, float layer, vec2 uv, vec2 dx, vec2 dy, bool nearest)
{
    dx *= size;
    dy *= size;

    // A thin streak takes several taps across, or it would blur as much along its length.
    vec2 major = dot(dx, dx) > dot(dy, dy) ? dx : dy;
    float span = nearest ? 1.0 : max(length(major), 1.0);
    float minor = max(abs(dx.x * dy.y - dx.y * dy.x) / span, 1.0);
    int taps = int(clamp(span / minor + 0.4, 1.0, 8.0));
    float level = log2(max(span / float(taps), 1.0));

    vec2 low = corner - 0.01, high = corner + size + 0.01;
    float max_level = floor(log2(max(min(size.x, size.y), 1.0)) + 0.001), texel = exp2(max_level);
    if (any(lessThanEqual(floor(high / texel), ceil(low / texel))))
        max_level = max(max_level - 1.0, 0.0);
    level = min(level, max_level);
    texel = exp2(ceil(level));
    low = (ceil(low / texel) + 0.5) * texel;
    high = max((floor(high / texel) - 0.5) * texel, floor(corner + 0.01) + 0.5);

    vec2 middle = corner + uv * size, atlas_size = vec2(textureSize(atlas, 0).xy);
    middle = nearest ? floor(middle) + 0.5 : middle;

    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps; i++) {
        vec2 at = middle + major * ((float(i) + 0.5) / float(taps) - 0.5);
        sum += textureLod(atlas, vec3(min(max(at, low), high) / atlas_size, layer), level);
    }
    return sum / float(taps);
}

// Reads a rectangle of a game's texture, half a texel in from its sides.
vec4 read_game_texture(sampler2D unit, vec2 corner, vec2 size, vec2 uv, vec2 dx, vec2 dy)
{
    vec2 texels = vec2(textureSize(unit, 0)), at = corner + uv * size;
    if (flag(FLAG_NEAREST))
        at = (floor(at * texels) + 0.5) / texels;
    at = min(max(at, corner + 0.5 / texels), corner + size - 0.5 / texels);
    return textureGrad(unit, at, dx * size, dy * size);
}

vec4 read_frame(vec2 corner, vec2 uv)
{
#ifdef GAME_TEXTURE
    vec4 texel = read_game_texture(color_unit, corner, frame_shape.xy, uv, uv_dx, uv_dy);
    return int(style.x) == BLEND_PREMULTIPLIED ? texel : vec4(texel.rgb * texel.a, texel.a);
#else
    return read_atlas(corner, frame_shape.xy, frame_shape.z, uv, uv_dx, uv_dy, flag(FLAG_NEAREST));
#endif
}

vec4 read_texture(vec2 uv)
{
    uv = flag(FLAG_REPEAT) ? fract(uv) : uv;
    vec4 texel = read_frame(frame_corners.xy, uv);

    // A loop, not a branch: a software rasteriser runs both sides of a branch.
    for (float fraction = frame_shape.w; fraction > 0.0; fraction = 0.0)
        texel = mix(texel, read_frame(frame_corners.zw, uv), fraction);
    return texel;
}

float brightest(vec3 color)
{
    return max(color.r, max(color.g, color.b));
}

#ifdef HAS_POSITION
float scene_depth()
{
    return texelFetch(depth_unit, ivec2(gl_FragCoord.xy), 0).r;
}
#endif

#ifdef RICH
// Light wraps a little past the terminator, as it does in smoke.
float diffuse(vec3 facing, vec3 toward_light)
{
    return max((dot(facing, toward_light) + 0.3) / 1.3, 0.0);
}

vec3 lighting()
{
    vec3 view_direction = toward_eye(world_position), facing = normalize_or(normal, view_direction);
#ifdef MESH
    facing *= gl_FrontFacing == (HANDEDNESS > 0.0) ? 1.0 : -1.0;
#else
    facing *= dot(facing, view_direction) < 0.0 ? -1.0 : 1.0;
#endif

    vec3 light = AMBIENT_COLOR + SUN_COLOR * diffuse(facing, TOWARD_SUN);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 offset = LIGHT_POSITION(i).xyz - world_position;
        float fade = max(1.0 - length(offset) / max(LIGHT_POSITION(i).w, 1e-9), 0.0);
        light += LIGHT_COLOR(i) * fade * fade * diffuse(facing, normalize_or(offset, facing));
    }
    return GAMMA ? pow(light, vec3(1.0 / 2.2)) : light;
}

// From 0 at the scene's surface to 1 at `range` in front of it.
float soft_fade(float range)
{
    float depth = scene_depth();
    bool background = DEPTH_ORDER < 0.0 ? depth <= FAR_DEPTH : depth >= FAR_DEPTH;
    if (background)
        return 1.0;

    // Undoes the projection of z, which holds for perspective and orthographic cameras alike.
    float ndc = depth * NDC_SCALE + NDC_OFFSET;
    vec4 z_column = constants[6], w_column = constants[7];
    float scene_z = (w_column.z - ndc * w_column.w) / (ndc * z_column.w - z_column.z);
    float ahead = sign((VIEW * vec4(FORWARD, 0.0)).z); // the camera may look along +Z or -Z
    return clamp((scene_z - (VIEW * vec4(world_position, 1.0)).z) * ahead / range, 0.0, 1.0);
}

// The record's alpha after erosion and the fades.
float opacity()
{
    float alpha = tint.a;
    vec2 dx = dFdx(mask_uv), dy = dFdy(mask_uv);
    if (flag(FLAG_MASK)) {
        vec2 uv = mix(fract(mask_uv), mask_uv, step(abs(mask_uv - 0.5), vec2(0.5)));
#ifdef GAME_MASK
        vec4 texel = read_game_texture(mask_unit, mask_region.xy, mask_region.zw, uv, dx, dy);
        float mask = texel.r * texel.a;
#else
        float mask = read_atlas(mask_region.xy, mask_region.zw, mask_style.x, uv, dx, dy,
                                flag(FLAG_NEAREST)).a;
#endif
        alpha = clamp((mask - 1.0 + alpha * (1.0 + mask_style.y)) / mask_style.y, 0.0, 1.0);
    }

    float depth = depth_of(world_position);
    if (fades.z > 0.0)
        alpha *= clamp((depth - fades.y) / max(fades.z - fades.y, 1e-9), 0.0, 1.0);
    if (fades.x > 0.0 && HAS_DEPTH)
        alpha *= soft_fade(fades.x);
    return alpha;
}
#endif

#ifdef DISTORT
vec4 distorted(vec2 uv, float alpha)
{
    const vec2 offset_uv = vec2(1.0 / 64.0, 0.0);
    vec2 slope = vec2(read_texture(uv + offset_uv.xy).a - read_texture(uv - offset_uv.xy).a,
                      read_texture(uv + offset_uv.yx).a - read_texture(uv - offset_uv.yx).a);
    slope /= 2.0 * offset_uv.x;
    vec2 gradient = normalize_or(vec3(dot(slope, uv_dx), dot(slope, uv_dy), 0.0), vec3(0.0)).xy;

    // A slope of 4, from clear to solid in a quarter of the frame, gives the whole shift.
    vec2 shift = gradient * min(length(slope) / 4.0, 1.0) * alpha * fades.w * VIEWPORT.w;
    vec2 at = clamp(gl_FragCoord.xy + shift, VIEWPORT.xy + 0.5, VIEWPORT.xy + VIEWPORT.zw - 0.5);

    // Where it shifts nothing, it must not paint over what others of its batch have shifted.
    float fraction = min(length(shift) * 2.0, 1.0);
    vec3 behind = textureLod(scene_unit, at / vec2(textureSize(scene_unit, 0)), 0.0).rgb;
    return vec4(behind, 1.0) * fraction;
}
#endif

void main()
{
    vec2 uv = vec2(weighted_uv.x, weighted_uv.y / weighted_uv.z);
    uv_dx = dFdx(uv);
    uv_dy = dFdy(uv);

    int blend = int(style.x);
    vec3 color = tint.rgb;
    float alpha = tint.a;
#ifdef RICH
    alpha = opacity();
    if (flag(FLAG_LIT))
        color *= lighting();
#ifdef MESH
    if (flag(FLAG_SOLID) && gl_FrontFacing != (mask_style.z >= 0.0))
        discard;
#endif
#endif
    vec4 texel = read_texture(uv) * vec4(color, 1.0) * alpha;

#if defined(OVERDRAW)
    result = vec4(1.0, 0.0, 0.0, 0.0);
#elif defined(DISTORT)
    result = distorted(uv, alpha);
#elif defined(OIT)
    if (HAS_DEPTH && (gl_FragCoord.z - scene_depth()) * DEPTH_ORDER > DEPTH_BIAS)
        discard;
    float relative_depth = clamp((depth_of(world_position) - OIT_NEAREST) * OIT_SCALE, 0.0, 1.0);
    float weight = exp2(3.0 - 6.0 * relative_depth);

    // Light that covers nothing is summed apart, or it would vanish from the average.
    vec3 light = blend == BLEND_ADDITIVE ? texel.rgb : vec3(0.0);
    if (blend == BLEND_PREMULTIPLIED)
        light = max(texel.rgb - texel.a * color, 0.0);
    float coverage = blend == BLEND_ADDITIVE ? 0.0 : texel.a;
    result = vec4((texel.rgb - light) * weight, coverage);
    weights = vec4(coverage * weight, coverage, dot(light, vec3(weight / 3.0)), 0.0);
    added_light = vec4(light, 0.0);
#else
    result = texel;
    if (blend == BLEND_ADDITIVE) {
        result.a = 0.0;
    } else if (blend == BLEND_SCREEN) {
        result = vec4(min(texel.rgb, 1.0), 0.0);
    } else if (blend == BLEND_MULTIPLY) {
        // On a transparent picture, what it takes from every channel remains as a shadow.
        vec3 factor = texel.rgb + 1.0 - texel.a;
        result = vec4(factor, max(1.0 - brightest(factor), 0.0));
    } else if (blend == BLEND_OPAQUE) {
        if (texel.a < 0.5)
            discard;
        result = texel / texel.a;
    }
#endif
}
