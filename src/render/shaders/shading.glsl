// The fragment stage: shades a particle, and gives a premultiplied colour for its batch's blend.

#define VARYING in
#define TEXTURE_SET 2
#define UNIFORM_SET 3
#define MATERIALS_BINDING 6
#include "particle.glsl"
#include "sampling.glsl"
#include "rich.glsl"
#include "layers.glsl"
#include "volume.glsl"
#include "surface.glsl"
#include "game.glsl"

// 3 with OIT. Vulkan's validation objects to an output that has no attachment.
#ifndef OUTPUTS
layout(constant_id = 1) const int OUTPUTS = 1;
#endif
layout(location = 0) out vec4 results[OUTPUTS];

vec4 distorted(vec2 uv, float alpha)
{
    const vec2 offset_uv = vec2(1.0 / 64.0, 0.0);
    vec2 slope = vec2(fleck_sample(uv + offset_uv.xy).a - fleck_sample(uv - offset_uv.xy).a,
                      fleck_sample(uv + offset_uv.yx).a - fleck_sample(uv - offset_uv.yx).a);
    slope /= 2.0 * offset_uv.x;
    vec2 gradient = normalize_or(vec3(dot(slope, uv_dx), dot(slope, uv_dy), 0.0), vec3(0.0)).xy;

    // A slope of 4, from clear to solid in a quarter of the frame, gives the whole shift.
    vec4 viewport = constants.viewport;
    vec2 shift = gradient * min(length(slope) / 4.0, 1.0) * alpha * v_fades.w * viewport.w;
    vec2 at = clamp(gl_FragCoord.xy + shift, viewport.xy + 0.5, viewport.xy + viewport.zw - 0.5);

    // Where it shifts nothing, it must not paint over what others of its batch have shifted.
    float fraction = min(length(shift) * 2.0, 1.0);
    vec3 behind = textureLod(fleck_scene, at / vec2(textureSize(fleck_scene, 0)), 0.0).rgb;
    return vec4(behind, 1.0) * fraction;
}

// Writes the three sums of order-independent transparency.
void write_sums(vec4 color, vec3 tint, int blend, float additive)
{
    if (constants.has_depth > 0.0 &&
        (gl_FragCoord.z - scene_depth()) * constants.depth_order > constants.depth_bias)
        discard;
    float relative_depth = (depth_of(surface_position) - constants.oit_nearest) * constants.oit_scale;
    float weight = exp2(3.0 - 6.0 * clamp(relative_depth, 0.0, 1.0));

    // Light that covers nothing is summed apart, or it would vanish from the average.
    vec3 light = blend == BLEND_ADDITIVE ? color.rgb : vec3(0.0);
    if (blend == BLEND_PREMULTIPLIED)
        light = max(color.rgb - color.a * tint, 0.0);
    light = mix(light, color.rgb, additive);
    float coverage = blend == BLEND_ADDITIVE ? 0.0 : color.a * (1.0 - additive);

    // The composite takes half of the coverage at a light's own depth to lie in front of it, and
    // that must not count the fragment's own.
    vec3 covering = color.rgb - light;
    light /= 1.0 - 0.5 * coverage;

    // The indices are in range for a variant with one output too.
    results[0] = vec4(covering * weight, coverage);
    results[OUTPUTS / 2] = vec4(coverage * weight, coverage, dot(light, vec3(weight / 3.0)), 0.0);
    results[OUTPUTS - 1] = vec4(light, 0.0);
}

void write_blended(vec4 color, int blend, float additive)
{
    vec4 result = color;
    if (blend == BLEND_ADDITIVE) {
        result.a = 0.0;
    } else if (blend == BLEND_SCREEN) {
        result = vec4(min(color.rgb, 1.0), 0.0);
    } else if (blend == BLEND_MULTIPLY) {
        // On a transparent picture, what it takes from every channel remains as a shadow.
        vec3 factor = color.rgb + 1.0 - color.a;
        result = vec4(factor, max(1.0 - max(factor.r, max(factor.g, factor.b)), 0.0));
    } else if (blend == BLEND_OPAQUE) {
        if (color.a < 0.5)
            discard;
        result = color / color.a;
    } else {
        result.a *= 1.0 - additive;
    }
    results[0] = result;
}

void main()
{
    // A whole triangle goes, so no derivative is harmed.
    if (MESH && has_flag(gl_FrontFacing ? FLAG_HIDES_FRONT : FLAG_HIDES_BACK))
        discard;

    Surface surface = shade_surface();
    vec4 color = GAME_SHADER ? shaded_by_game(surface.color, surface.tint, surface.uv) : surface.color;
    float additive = LAYERED ? v_values.z : 0.0;

    if (OVERDRAW)
        results[0] = vec4(1.0, 0.0, 0.0, 0.0);
    else if (DISTORT)
        results[0] = distorted(surface.uv, surface.tint.a);
    else if (OIT)
        write_sums(color, surface.tint.rgb, int(v_style.x), additive);
    else
        write_blended(color, int(v_style.x), additive);
}
