#version 450
// The full-screen passes.

// A fleck_screen_pass of fleck/frame_plan.h.
layout(constant_id = 0) const int VARIANT = 0;
const int COMPOSITE = 0, THRESHOLD = 1, DOWNSAMPLE = 2, UPSAMPLE = 3, RESOLVE = 4, SHOW = 5;

layout(set = 2, binding = 0) uniform sampler2D fleck_color;
layout(set = 2, binding = 1) uniform sampler2D fleck_depth;
layout(set = 2, binding = 2) uniform sampler2D fleck_scene;

// As screen_constants in ../picture.c.
layout(std140, set = 3, binding = 0) uniform fleck_constants {
    vec4 viewport;
    float samples, exposure, bloom, threshold;
    float tone_map, heat_map, gamma, decode;
} settings;

layout(location = 0) out vec4 result;

// From 0 to 1 over the viewport. It runs as the rows of a texture do, whichever way the API has them.
vec2 uv;

float brightest(vec3 color)
{
    return max(color.r, max(color.g, color.b));
}

vec3 linear_to_srgb(vec3 color)
{
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
}

vec3 srgb_to_linear(vec3 color)
{
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

// Four bilinear taps on the diagonals, `radius` texels away.
vec3 blurred(sampler2D source, float radius)
{
    vec4 offset = vec4(1.0, 1.0, -1.0, -1.0) * radius / vec2(textureSize(source, 0)).xyxy;
    vec4 sum = textureLod(source, uv + offset.xy, 0.0) + textureLod(source, uv + offset.zy, 0.0) +
               textureLod(source, uv + offset.xw, 0.0) + textureLod(source, uv + offset.zw, 0.0);
    return sum.rgb / 4.0;
}

// Lays the sums of order-independent blending over the scene.
vec4 composite()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 colors = min(texelFetch(fleck_color, pixel, 0), 65504.0);
    vec3 weights = min(texelFetch(fleck_depth, pixel, 0).rgb, 65504.0);
    vec3 light = texelFetch(fleck_scene, pixel, 0).rgb;

    // Where no particle was, the game's stencil is left alone too.
    if (colors.a == 1.0 && light == vec3(0.0))
        discard;

    // The mean weights say how much of the coverage lies in front of the added light.
    float coverage_weight = weights.x / max(weights.y, 1e-6);
    float light_weight = weights.z / max(dot(light, vec3(1.0 / 3.0)), 1e-6);
    float in_front = coverage_weight / max(coverage_weight + light_weight, 1e-6);

    float coverage = 1.0 - colors.a;
    vec3 mean = colors.rgb / max(weights.x, 1e-6);
    return vec4(mean * coverage + light * (1.0 - coverage * in_front), coverage);
}

// What passes the threshold, with a soft knee.
vec4 bright_pass()
{
    vec3 light = min(blurred(fleck_color, 0.75 * settings.samples) * settings.exposure, 256.0);
    float peak = brightest(light), knee = max(settings.threshold * 0.5, 1e-4);
    float rise = clamp(peak - settings.threshold + knee, 0.0, 2.0 * knee);
    float excess = max(peak - settings.threshold, rise * rise / (4.0 * knee));
    return vec4(light * excess / max(peak, 1e-4), 1.0);
}

// Leaves values up to the knee alone, so a background keeps its colour. Light above 1 spills into
// the other channels, so the core of a flame turns white.
vec3 tone_mapped(vec3 light)
{
    const float knee = 0.7, room = 1.0 - knee;
    light += max(brightest(light) - 1.0, 0.0) * 0.06;
    return min(light, knee) + room - room * room / (max(light - knee, 0.0) + room);
}

// Black for none; blue, cyan, green, yellow, orange, red and white for 1, 2, 4, ... 64.
vec3 heat(float count)
{
    const vec3 ramp[8] = vec3[](vec3(0.0), vec3(0.05, 0.1, 0.5), vec3(0.0, 0.45, 0.8),
                                vec3(0.1, 0.7, 0.3), vec3(0.95, 0.85, 0.1), vec3(1.0, 0.5, 0.0),
                                vec3(0.9, 0.1, 0.1), vec3(1.0));
    float level = count < 1.0 ? 0.0 : min(log2(count) + 1.0, 6.999);
    return mix(ramp[int(level)], ramp[int(level) + 1], fract(level));
}

vec4 resolve()
{
    int samples = int(settings.samples);
    ivec2 corner = ivec2(gl_FragCoord.xy - settings.viewport.xy) * samples;
    if (settings.heat_map > 0.0)
        return vec4(heat(texelFetch(fleck_color, corner, 0).r), 1.0);
    vec3 glow = vec3(0.0);
    if (settings.bloom > 0.0)
        glow = textureLod(fleck_scene, uv, 0.0).rgb * settings.bloom;

    // Each sample is brought into range before the mean, or a bright edge would stay jagged.
    vec4 sum = vec4(0.0);
    for (int i = 0; i < samples * samples; i++) {
        vec4 texel = texelFetch(fleck_color, corner + ivec2(i % samples, i / samples), 0);
        vec3 light = min(texel.rgb, 65504.0) * settings.exposure + glow;
        light = clamp(settings.tone_map > 0.0 ? tone_mapped(light) : light, 0.0, 1.0);
        // Added light has no alpha of its own; it gets the least that can carry it.
        sum += vec4(light, clamp(texel.a, brightest(light), 1.0));
    }

    float alpha = sum.a / float(samples * samples);
    if (alpha < 0.5 / 255.0)
        return vec4(0.0);
    vec3 color = sum.rgb / sum.a;
    return vec4(settings.gamma > 0.0 ? color : linear_to_srgb(color), alpha);
}

// For a target that encodes sRGB itself.
vec4 for_target(vec4 color)
{
    return settings.decode > 0.0 ? vec4(srgb_to_linear(color.rgb), color.a) : color;
}

void main()
{
    uv = (gl_FragCoord.xy - settings.viewport.xy) / settings.viewport.zw;

    if (VARIANT == COMPOSITE)
        result = composite();
    else if (VARIANT == THRESHOLD)
        result = bright_pass();
    else if (VARIANT == DOWNSAMPLE)
        result = vec4(blurred(fleck_color, 0.9), 1.0);
    else if (VARIANT == UPSAMPLE)
        result = vec4(blurred(fleck_color, 0.6), 1.0);
    else if (VARIANT == RESOLVE)
        result = for_target(resolve());
    else if (VARIANT == SHOW)
        result = for_target(textureLod(fleck_color, uv, 0.0));
    else
        result = texelFetch(fleck_color, ivec2(gl_FragCoord.xy), 0);
}
