// Shades a particle, and gives a premultiplied colour for the blend of its batch.

uniform sampler2DArray atlas;
uniform sampler2D color_unit, depth_unit, scene_unit;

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
// use, the place is kept between the centres of the texels that lie wholly inside.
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
    float top = floor(log2(max(min(size.x, size.y), 1.0)) + 0.001), texel = exp2(top);
    if (any(lessThanEqual(floor(high / texel), ceil(low / texel))))
        top = max(top - 1.0, 0.0);
    level = min(level, top);
    texel = exp2(ceil(level));
    low = (ceil(low / texel) + 0.5) * texel;
    high = max((floor(high / texel) - 0.5) * texel, floor(corner + 0.01) + 0.5);

    vec2 middle = corner + uv * size, whole = vec2(textureSize(atlas, 0).xy);
    middle = nearest ? floor(middle) + 0.5 : middle;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps; i++) {
        vec2 at = middle + major * ((float(i) + 0.5) / float(taps) - 0.5);
        sum += textureLod(atlas, vec3(min(max(at, low), high) / whole, layer), level);
    }
    return sum / float(taps);
}

vec4 read_frame(vec2 corner, vec2 uv)
{
#ifdef GAME_TEXTURE
    vec2 size = frame_shape.xy, texels = vec2(textureSize(color_unit, 0)), at = corner + uv * size;
    if (flag(FLAG_NEAREST))
        at = (floor(at * texels) + 0.5) / texels;
    at = min(max(at, corner + 0.5 / texels), corner + size - 0.5 / texels);
    vec4 texel = textureGrad(color_unit, at, uv_dx * size, uv_dy * size);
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
    for (float share = frame_shape.w; share > 0.0; share = 0.0)
        texel = mix(texel, read_frame(frame_corners.zw, uv), share);
    return texel;
}

float brightest(vec3 color)
{
    return max(color.r, max(color.g, color.b));
}

#ifdef PLACED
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
    vec3 sight = toward_eye(place), facing = unit_or(normal, sight);
#ifdef MESH
    facing *= gl_FrontFacing == (HAND > 0.0) ? 1.0 : -1.0;
#else
    facing *= dot(facing, sight) < 0.0 ? -1.0 : 1.0;
#endif
    vec3 light = AMBIENT_COLOR + SUN_COLOR * diffuse(facing, TOWARD_SUN);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        vec3 offset = LIGHT_PLACE(i).xyz - place;
        float fade = max(1.0 - length(offset) / max(LIGHT_PLACE(i).w, 1e-9), 0.0);
        light += LIGHT_COLOR(i) * fade * fade * diffuse(facing, unit_or(offset, facing));
    }
    return GAMMA ? pow(light, vec3(1.0 / 2.2)) : light;
}

// The record's alpha after erosion and the fades.
float opacity()
{
    float alpha = tint.a;
    vec2 dx = dFdx(mask_uv), dy = dFdy(mask_uv);
    if (flag(FLAG_MASK)) {
        vec2 uv = mix(fract(mask_uv), mask_uv, step(abs(mask_uv - 0.5), vec2(0.5)));
        float mask = read_atlas(mask_region.xy, mask_region.zw, mask_style.x, uv, dx, dy,
                                flag(FLAG_NEAREST)).a;
        alpha = clamp((mask - 1.0 + alpha * (1.0 + mask_style.y)) / mask_style.y, 0.0, 1.0);
    }
    float depth = depth_of(place);
    if (fades.z > 0.0)
        alpha *= clamp((depth - fades.y) / max(fades.z - fades.y, 1e-9), 0.0, 1.0);
    if (fades.x > 0.0 && HAS_DEPTH) {
        // Undoes the projection of z, which holds for perspective and orthographic cameras alike.
        float clip = scene_depth() * 2.0 - 1.0;
        vec4 by_z = constants[6], by_one = constants[7];
        float behind = (clip * by_one.w - by_one.z) / (clip * by_z.w - by_z.z);
        if (clip * (DEPTH_ORDER < 0.0 ? -1.0 : 1.0) < 1.0)
            alpha *= clamp((behind + (VIEW * vec4(place, 1.0)).z) / fades.x, 0.0, 1.0);
    }
    return alpha;
}
#endif

#ifdef DISTORT
vec4 distorted(vec2 uv, float alpha)
{
    const vec2 reach = vec2(1.0 / 64.0, 0.0);
    vec2 slope = vec2(read_texture(uv + reach.xy).a - read_texture(uv - reach.xy).a,
                      read_texture(uv + reach.yx).a - read_texture(uv - reach.yx).a);
    slope /= 2.0 * reach.x;
    vec2 uphill = unit_or(vec3(dot(slope, uv_dx), dot(slope, uv_dy), 0.0), vec3(0.0)).xy;
    // A slope of 4, from clear to solid in a quarter of the frame, gives the whole shift.
    vec2 shift = uphill * min(length(slope) / 4.0, 1.0) * alpha * fades.w * VIEWPORT.w;
    vec2 at = clamp(gl_FragCoord.xy + shift, VIEWPORT.xy + 0.5, VIEWPORT.xy + VIEWPORT.zw - 0.5);
    // Where it shifts nothing, it must not paint over what others of its batch have shifted.
    float share = min(length(shift) * 2.0, 1.0);
    vec3 behind = textureLod(scene_unit, at / vec2(textureSize(scene_unit, 0)), 0.0).rgb;
    return vec4(behind, 1.0) * share;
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
    if (HAS_DEPTH && (gl_FragCoord.z - scene_depth()) * DEPTH_ORDER > DEPTH_SLACK)
        discard;
    float farness = clamp((depth_of(place) - NEAREST_DEPTH) * DEPTH_SCALE, 0.0, 1.0);
    float weight = exp2(3.0 - 6.0 * farness);
    // Light that covers nothing is summed apart, or it would vanish from the average.
    vec3 light = blend == BLEND_ADDITIVE ? texel.rgb : vec3(0.0);
    if (blend == BLEND_PREMULTIPLIED)
        light = max(texel.rgb - texel.a * color, 0.0);
    float cover = blend == BLEND_ADDITIVE ? 0.0 : texel.a;
    result = vec4((texel.rgb - light) * weight, cover);
    weights = vec4(cover * weight, cover, dot(light, vec3(weight / 3.0)), 0.0);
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
