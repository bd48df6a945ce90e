// The full-screen passes. One of their names is defined.

uniform sampler2D color_unit, depth_unit, scene_unit;

// As screen_settings in canvas.c.
uniform vec4 settings[2];
#define SAMPLES int(settings[0].x)
#define EXPOSURE settings[0].y
#define BLOOM settings[0].z
#define BLOOM_THRESHOLD settings[0].w
#define TONE_MAP (settings[1].x > 0.0)
#define HEAT_MAP (settings[1].y > 0.0)
#define GAMMA (settings[1].z > 0.0)

in vec2 uv;
layout(location = 0) out vec4 result;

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
    vec4 colors = min(texelFetch(color_unit, pixel, 0), 65504.0);
    vec3 weights = min(texelFetch(depth_unit, pixel, 0).rgb, 65504.0);
    vec3 light = texelFetch(scene_unit, pixel, 0).rgb;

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
    vec3 light = min(blurred(color_unit, 0.75 * float(SAMPLES)) * EXPOSURE, 256.0);
    float peak = brightest(light), knee = max(BLOOM_THRESHOLD * 0.5, 1e-4);
    float rise = clamp(peak - BLOOM_THRESHOLD + knee, 0.0, 2.0 * knee);
    float excess = max(peak - BLOOM_THRESHOLD, rise * rise / (4.0 * knee));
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
    ivec2 corner = ivec2(gl_FragCoord.xy) * SAMPLES;
    if (HEAT_MAP)
        return vec4(heat(texelFetch(color_unit, corner, 0).r), 1.0);
    vec3 glow = BLOOM > 0.0 ? textureLod(scene_unit, uv, 0.0).rgb * BLOOM : vec3(0.0);

    // Each sample is brought into range before the mean, or a bright edge would stay jagged.
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        vec4 texel = texelFetch(color_unit, corner + ivec2(i % SAMPLES, i / SAMPLES), 0);
        vec3 light = min(texel.rgb, 65504.0) * EXPOSURE + glow;
        light = clamp(TONE_MAP ? tone_mapped(light) : light, 0.0, 1.0);
        // Added light has no alpha of its own; it gets the least that can carry it.
        sum += vec4(light, clamp(texel.a, brightest(light), 1.0));
    }

    float alpha = sum.a / float(SAMPLES * SAMPLES);
    if (alpha < 0.5 / 255.0)
        return vec4(0.0);
    vec3 color = sum.rgb / sum.a;
    return vec4(GAMMA ? color : linear_to_srgb(color), alpha);
}

void main()
{
#if defined(COMPOSITE)
    result = composite();
#elif defined(THRESHOLD)
    result = bright_pass();
#elif defined(DOWNSAMPLE)
    result = vec4(blurred(color_unit, 0.9), 1.0);
#elif defined(UPSAMPLE)
    result = vec4(blurred(color_unit, 0.6), 1.0);
#elif defined(RESOLVE)
    result = resolve();
#elif defined(SHOW)
    result = textureLod(color_unit, uv, 0.0);
#elif defined(SHOW_LINEAR)
    vec4 texel = textureLod(color_unit, uv, 0.0);
    result = vec4(srgb_to_linear(texel.rgb), texel.a);
#endif
}
