// Reads the atlases and the game's textures.

// As fleck_binding in fleck/frame_plan.h.
layout(set = 2, binding = 0) uniform sampler2D fleck_color;
layout(set = 2, binding = 1) uniform sampler2D fleck_depth;
layout(set = 2, binding = 2) uniform sampler2D fleck_scene;
layout(set = 2, binding = 3) uniform sampler2D fleck_mask;
layout(set = 2, binding = 4) uniform sampler2DArray fleck_atlas;
layout(set = 2, binding = 5) uniform sampler2DArray fleck_data_atlas; // read as it is stored

// How uv changes from one pixel to the next, taken before any wrapping or branch.
vec2 uv_dx, uv_dy;
// What motion vectors add to uv in this frame and in the next.
vec4 frame_shifts = vec4(0.0);
// Those of the varyings, but for a decal.
vec3 surface_position, surface_normal;

bool has_flag(int bit)
{
    return (int(v_style.y) & bit) != 0;
}

// Reads a rectangle of an atlas and nothing beside it. At the coarser of the two mipmap levels in
// use, the sample is kept between the centres of the texels that lie wholly inside.
vec4 read_atlas(sampler2DArray atlas, vec2 corner, vec2 size, float layer, vec2 uv, vec2 dx, vec2 dy,
                bool nearest)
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
    if (has_flag(FLAG_NEAREST))
        at = (floor(at * texels) + 0.5) / texels;
    at = min(max(at, corner + 0.5 / texels), corner + size - 0.5 / texels);
    return textureGrad(unit, at, dx * size, dy * size);
}

vec4 read_frame(vec2 corner, vec2 uv)
{
    if (GAME_TEXTURE) {
        vec4 texel = read_game_texture(fleck_color, corner, v_frame_shape.xy, uv, uv_dx, uv_dy);
        return int(v_style.x) == BLEND_PREMULTIPLIED ? texel : vec4(texel.rgb * texel.a, texel.a);
    }
    return read_atlas(fleck_atlas, corner, v_frame_shape.xy, v_frame_shape.z, uv, uv_dx, uv_dy,
                      has_flag(FLAG_NEAREST));
}

// The particle's texture, premultiplied, with uv from 0 to 1 over its frame.
vec4 fleck_sample(vec2 uv)
{
    vec4 wrapped = VOLUME ? uv.xyxy + frame_shifts : uv.xyxy;
    wrapped = has_flag(FLAG_REPEAT) ? fract(wrapped) : wrapped;
    vec4 texel = read_frame(v_frame_corners.xy, wrapped.xy);

    // A loop, not a branch: a software rasteriser runs both sides of a branch.
    for (float fraction = v_frame_shape.w; fraction > 0.0; fraction = 0.0)
        texel = mix(texel, read_frame(v_frame_corners.zw, wrapped.zw), fraction);
    return texel;
}

float scene_depth()
{
    return texelFetch(fleck_depth, ivec2(gl_FragCoord.xy), 0).r;
}
