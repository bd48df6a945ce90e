#pragma clang diagnostic ignored "-Wmissing-prototypes"
#pragma clang diagnostic ignored "-Wmissing-braces"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

template<typename T, size_t Num>
struct spvUnsafeArray
{
    T elements[Num ? Num : 1];
    
    thread T& operator [] (size_t pos) thread
    {
        return elements[pos];
    }
    constexpr const thread T& operator [] (size_t pos) const thread
    {
        return elements[pos];
    }
    
    device T& operator [] (size_t pos) device
    {
        return elements[pos];
    }
    constexpr const device T& operator [] (size_t pos) const device
    {
        return elements[pos];
    }
    
    constexpr const constant T& operator [] (size_t pos) const constant
    {
        return elements[pos];
    }
    
    threadgroup T& operator [] (size_t pos) threadgroup
    {
        return elements[pos];
    }
    constexpr const threadgroup T& operator [] (size_t pos) const threadgroup
    {
        return elements[pos];
    }
};

struct fleck_constants
{
    float4 viewport;
    float samples;
    float exposure;
    float bloom;
    float threshold;
    float tone_map;
    float heat_map;
    float gamma;
    float decode;
};

#ifndef FLECK_VARIANT
#define FLECK_VARIANT 0
#endif
constant int VARIANT = FLECK_VARIANT;
constant bool _588 = (VARIANT == 0);
constant bool _595 = (VARIANT == 1);
constant bool _600 = (VARIANT == 2);
constant bool _610 = (VARIANT == 3);
constant bool _621 = (VARIANT == 4);
constant bool _628 = (VARIANT == 5);

constant spvUnsafeArray<float3, 8> _379 = spvUnsafeArray<float3, 8>({ float3(0.0), float3(0.0500000007450580596923828125, 0.100000001490116119384765625, 0.5), float3(0.0, 0.449999988079071044921875, 0.800000011920928955078125), float3(0.100000001490116119384765625, 0.699999988079071044921875, 0.300000011920928955078125), float3(0.949999988079071044921875, 0.85000002384185791015625, 0.100000001490116119384765625), float3(1.0, 0.5, 0.0), float3(0.89999997615814208984375, 0.100000001490116119384765625, 0.100000001490116119384765625), float3(1.0) });

struct main0_out
{
    float4 result [[color(0)]];
};

static inline __attribute__((always_inline))
float4 composite(thread float4& gl_FragCoord, texture2d<float> fleck_color, sampler fleck_colorSmplr, texture2d<float> fleck_depth, sampler fleck_depthSmplr, texture2d<float> fleck_scene, sampler fleck_sceneSmplr)
{
    int2 pixel = int2(gl_FragCoord.xy);
    float4 colors = fast::min(fleck_color.read(uint2(pixel), 0), float4(65504.0));
    float3 weights = fast::min(fleck_depth.read(uint2(pixel), 0).xyz, float3(65504.0));
    float3 light = fleck_scene.read(uint2(pixel), 0).xyz;
    if ((colors.w == 1.0) && all(light == float3(0.0)))
    {
        discard_fragment();
    }
    float coverage_weight = weights.x / fast::max(weights.y, 9.9999999747524270787835121154785e-07);
    float light_weight = weights.z / fast::max(dot(light, float3(0.3333333432674407958984375)), 9.9999999747524270787835121154785e-07);
    float in_front = coverage_weight / fast::max(coverage_weight + light_weight, 9.9999999747524270787835121154785e-07);
    float coverage = 1.0 - colors.w;
    float3 mean = colors.xyz / float3(fast::max(weights.x, 9.9999999747524270787835121154785e-07));
    return float4((mean * coverage) + (light * (1.0 - (coverage * in_front))), coverage);
}

static inline __attribute__((always_inline))
float3 blurred(texture2d<float> source, sampler sourceSmplr, thread const float& radius, thread float2& uv)
{
    float4 offset = (float4(1.0, 1.0, -1.0, -1.0) * radius) / float2(int2(source.get_width(), source.get_height())).xyxy;
    float4 sum = ((source.sample(sourceSmplr, (uv + offset.xy), level(0.0)) + source.sample(sourceSmplr, (uv + offset.zy), level(0.0))) + source.sample(sourceSmplr, (uv + offset.xw), level(0.0))) + source.sample(sourceSmplr, (uv + offset.zw), level(0.0));
    return sum.xyz / float3(4.0);
}

static inline __attribute__((always_inline))
float brightest(thread const float3& color)
{
    return fast::max(color.x, fast::max(color.y, color.z));
}

static inline __attribute__((always_inline))
float4 bright_pass(thread float2& uv, texture2d<float> fleck_color, sampler fleck_colorSmplr, constant fleck_constants& settings)
{
    float param = 0.75 * settings.samples;
    float3 light = fast::min(blurred(fleck_color, fleck_colorSmplr, param, uv) * settings.exposure, float3(256.0));
    float3 param_1 = light;
    float peak = brightest(param_1);
    float knee = fast::max(settings.threshold * 0.5, 9.9999997473787516355514526367188e-05);
    float rise = fast::clamp((peak - settings.threshold) + knee, 0.0, 2.0 * knee);
    float excess = fast::max(peak - settings.threshold, (rise * rise) / (4.0 * knee));
    return float4((light * excess) / float3(fast::max(peak, 9.9999997473787516355514526367188e-05)), 1.0);
}

static inline __attribute__((always_inline))
float3 heat(thread const float& count)
{
    float _353;
    if (count < 1.0)
    {
        _353 = 0.0;
    }
    else
    {
        _353 = fast::min(log2(count) + 1.0, 6.999000072479248046875);
    }
    float level0 = _353;
    return mix(_379[int(level0)], _379[int(level0) + 1], float3(fract(level0)));
}

static inline __attribute__((always_inline))
float3 tone_mapped(thread float3& light)
{
    float3 param = light;
    light += float3(fast::max(brightest(param) - 1.0, 0.0) * 0.0599999986588954925537109375);
    return (fast::min(light, float3(0.699999988079071044921875)) + float3(0.300000011920928955078125)) - (float3(0.0900000035762786865234375) / (fast::max(light - float3(0.699999988079071044921875), float3(0.0)) + float3(0.300000011920928955078125)));
}

static inline __attribute__((always_inline))
float3 linear_to_srgb(thread const float3& color)
{
    return mix(color * 12.9200000762939453125, (pow(color, float3(0.4166666567325592041015625)) * 1.05499994754791259765625) - float3(0.054999999701976776123046875), step(float3(0.003130800090730190277099609375), color));
}

static inline __attribute__((always_inline))
float4 resolve(thread float2& uv, thread float4& gl_FragCoord, texture2d<float> fleck_color, sampler fleck_colorSmplr, texture2d<float> fleck_scene, sampler fleck_sceneSmplr, constant fleck_constants& settings)
{
    int samples = int(settings.samples);
    int2 corner = int2(gl_FragCoord.xy - settings.viewport.xy) * int2(samples);
    if (settings.heat_map > 0.0)
    {
        float param = fleck_color.read(uint2(corner), 0).x;
        return float4(heat(param), 1.0);
    }
    float3 glow = float3(0.0);
    if (settings.bloom > 0.0)
    {
        glow = fleck_scene.sample(fleck_sceneSmplr, uv, level(0.0)).xyz * settings.bloom;
    }
    float4 sum = float4(0.0);
    float3 _487;
    for (int i = 0; i < (samples * samples); i++)
    {
        float4 texel = fleck_color.read(uint2((corner + int2(i % samples, i / samples))), 0);
        float3 light = (fast::min(texel.xyz, float3(65504.0)) * settings.exposure) + glow;
        if (settings.tone_map > 0.0)
        {
            float3 param_1 = light;
            float3 _492 = tone_mapped(param_1);
            _487 = _492;
        }
        else
        {
            _487 = light;
        }
        light = fast::clamp(_487, float3(0.0), float3(1.0));
        float3 param_2 = light;
        sum += float4(light, fast::clamp(texel.w, brightest(param_2), 1.0));
    }
    float alpha = sum.w / float(samples * samples);
    if (alpha < 0.00196078442968428134918212890625)
    {
        return float4(0.0);
    }
    float3 color = sum.xyz / float3(sum.w);
    float3 _539;
    if (settings.gamma > 0.0)
    {
        _539 = color;
    }
    else
    {
        float3 param_3 = color;
        _539 = linear_to_srgb(param_3);
    }
    return float4(_539, alpha);
}

static inline __attribute__((always_inline))
float3 srgb_to_linear(thread const float3& color)
{
    return mix(color / float3(12.9200000762939453125), pow((color + float3(0.054999999701976776123046875)) / float3(1.05499994754791259765625), float3(2.400000095367431640625)), step(float3(0.040449999272823333740234375), color));
}

static inline __attribute__((always_inline))
float4 for_target(thread const float4& color, constant fleck_constants& settings)
{
    float4 _559;
    if (settings.decode > 0.0)
    {
        float3 param = color.xyz;
        _559 = float4(srgb_to_linear(param), color.w);
    }
    else
    {
        _559 = color;
    }
    return _559;
}

fragment main0_out main0(constant fleck_constants& settings [[buffer(0)]], texture2d<float> fleck_color [[texture(0)]], texture2d<float> fleck_depth [[texture(1)]], texture2d<float> fleck_scene [[texture(2)]], sampler fleck_colorSmplr [[sampler(0)]], sampler fleck_depthSmplr [[sampler(1)]], sampler fleck_sceneSmplr [[sampler(2)]], float4 gl_FragCoord [[position]])
{
    main0_out out = {};
    float2 uv = (gl_FragCoord.xy - settings.viewport.xy) / settings.viewport.zw;
    if (_588)
    {
        float4 _593 = composite(gl_FragCoord, fleck_color, fleck_colorSmplr, fleck_depth, fleck_depthSmplr, fleck_scene, fleck_sceneSmplr);
        out.result = _593;
    }
    else
    {
        if (_595)
        {
            out.result = bright_pass(uv, fleck_color, fleck_colorSmplr, settings);
        }
        else
        {
            if (_600)
            {
                float param = 0.89999997615814208984375;
                out.result = float4(blurred(fleck_color, fleck_colorSmplr, param, uv), 1.0);
            }
            else
            {
                if (_610)
                {
                    float param_1 = 0.60000002384185791015625;
                    out.result = float4(blurred(fleck_color, fleck_colorSmplr, param_1, uv), 1.0);
                }
                else
                {
                    if (_621)
                    {
                        float4 param_2 = resolve(uv, gl_FragCoord, fleck_color, fleck_colorSmplr, fleck_scene, fleck_sceneSmplr, settings);
                        out.result = for_target(param_2, settings);
                    }
                    else
                    {
                        if (_628)
                        {
                            float4 param_3 = fleck_color.sample(fleck_colorSmplr, uv, level(0.0));
                            out.result = for_target(param_3, settings);
                        }
                        else
                        {
                            out.result = fleck_color.read(uint2(int2(gl_FragCoord.xy)), 0);
                        }
                    }
                }
            }
        }
    }
    return out;
}

