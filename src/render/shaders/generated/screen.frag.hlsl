#ifndef FLECK_VARIANT
#define FLECK_VARIANT 0
#endif
static const int VARIANT = FLECK_VARIANT;
static const bool _588 = (VARIANT == 0);
static const bool _595 = (VARIANT == 1);
static const bool _600 = (VARIANT == 2);
static const bool _610 = (VARIANT == 3);
static const bool _621 = (VARIANT == 4);
static const bool _628 = (VARIANT == 5);

static const float3 _379[8] = { 0.0f.xxx, float3(0.0500000007450580596923828125f, 0.100000001490116119384765625f, 0.5f), float3(0.0f, 0.449999988079071044921875f, 0.800000011920928955078125f), float3(0.100000001490116119384765625f, 0.699999988079071044921875f, 0.300000011920928955078125f), float3(0.949999988079071044921875f, 0.85000002384185791015625f, 0.100000001490116119384765625f), float3(1.0f, 0.5f, 0.0f), float3(0.89999997615814208984375f, 0.100000001490116119384765625f, 0.100000001490116119384765625f), 1.0f.xxx };

cbuffer fleck_constants : register(b0, space3)
{
    float4 settings_viewport : packoffset(c0);
    float settings_samples : packoffset(c1);
    float settings_exposure : packoffset(c1.y);
    float settings_bloom : packoffset(c1.z);
    float settings_threshold : packoffset(c1.w);
    float settings_tone_map : packoffset(c2);
    float settings_heat_map : packoffset(c2.y);
    float settings_gamma : packoffset(c2.z);
    float settings_decode : packoffset(c2.w);
};

Texture2D<float4> fleck_color : register(t0, space2);
SamplerState _fleck_color_sampler : register(s0, space2);
Texture2D<float4> fleck_depth : register(t1, space2);
SamplerState _fleck_depth_sampler : register(s1, space2);
Texture2D<float4> fleck_scene : register(t2, space2);
SamplerState _fleck_scene_sampler : register(s2, space2);

static float4 gl_FragCoord;
static float4 result;

struct SPIRV_Cross_Input
{
    float4 gl_FragCoord : SV_Position;
};

struct SPIRV_Cross_Output
{
    float4 result : SV_Target0;
};

static float2 uv;

uint2 spvTextureSize(Texture2D<float4> Tex, uint Level, out uint Param)
{
    uint2 ret;
    Tex.GetDimensions(Level, ret.x, ret.y, Param);
    return ret;
}

float4 composite()
{
    int2 pixel = int2(gl_FragCoord.xy);
    float4 colors = min(fleck_color.Load(int3(pixel, 0)), 65504.0f.xxxx);
    float3 weights = min(fleck_depth.Load(int3(pixel, 0)).xyz, 65504.0f.xxx);
    float3 light = fleck_scene.Load(int3(pixel, 0)).xyz;
    if ((colors.w == 1.0f) && all(bool3(light.x == 0.0f.xxx.x, light.y == 0.0f.xxx.y, light.z == 0.0f.xxx.z)))
    {
        discard;
    }
    float coverage_weight = weights.x / max(weights.y, 9.9999999747524270787835121154785e-07f);
    float light_weight = weights.z / max(dot(light, 0.3333333432674407958984375f.xxx), 9.9999999747524270787835121154785e-07f);
    float in_front = coverage_weight / max(coverage_weight + light_weight, 9.9999999747524270787835121154785e-07f);
    float coverage = 1.0f - colors.w;
    float3 mean = colors.xyz / max(weights.x, 9.9999999747524270787835121154785e-07f).xxx;
    return float4((mean * coverage) + (light * (1.0f - (coverage * in_front))), coverage);
}

float3 blurred(Texture2D<float4> source, SamplerState _source_sampler, float radius)
{
    uint _111_dummy_parameter;
    float4 offset = (float4(1.0f, 1.0f, -1.0f, -1.0f) * radius) / float2(int2(spvTextureSize(source, uint(0), _111_dummy_parameter))).xyxy;
    float4 sum = ((source.SampleLevel(_source_sampler, uv + offset.xy, 0.0f) + source.SampleLevel(_source_sampler, uv + offset.zy, 0.0f)) + source.SampleLevel(_source_sampler, uv + offset.xw, 0.0f)) + source.SampleLevel(_source_sampler, uv + offset.zw, 0.0f);
    return sum.xyz / 4.0f.xxx;
}

float brightest(float3 color)
{
    return max(color.x, max(color.y, color.z));
}

float4 bright_pass()
{
    float param = 0.75f * settings_samples;
    float3 light = min(blurred(fleck_color, _fleck_color_sampler, param) * settings_exposure, 256.0f.xxx);
    float3 param_1 = light;
    float peak = brightest(param_1);
    float knee = max(settings_threshold * 0.5f, 9.9999997473787516355514526367188e-05f);
    float rise = clamp((peak - settings_threshold) + knee, 0.0f, 2.0f * knee);
    float excess = max(peak - settings_threshold, (rise * rise) / (4.0f * knee));
    return float4((light * excess) / max(peak, 9.9999997473787516355514526367188e-05f).xxx, 1.0f);
}

float3 heat(float count)
{
    float _353;
    if (count < 1.0f)
    {
        _353 = 0.0f;
    }
    else
    {
        _353 = min(log2(count) + 1.0f, 6.999000072479248046875f);
    }
    float level = _353;
    return lerp(_379[int(level)], _379[int(level) + 1], frac(level).xxx);
}

float3 tone_mapped(inout float3 light)
{
    float3 param = light;
    light += (max(brightest(param) - 1.0f, 0.0f) * 0.0599999986588954925537109375f).xxx;
    return (min(light, 0.699999988079071044921875f.xxx) + 0.300000011920928955078125f.xxx) - (0.0900000035762786865234375f.xxx / (max(light - 0.699999988079071044921875f.xxx, 0.0f.xxx) + 0.300000011920928955078125f.xxx));
}

float3 linear_to_srgb(float3 color)
{
    return lerp(color * 12.9200000762939453125f, (pow(color, 0.4166666567325592041015625f.xxx) * 1.05499994754791259765625f) - 0.054999999701976776123046875f.xxx, step(0.003130800090730190277099609375f.xxx, color));
}

float4 resolve()
{
    int samples = int(settings_samples);
    int2 corner = int2(gl_FragCoord.xy - settings_viewport.xy) * samples.xx;
    if (settings_heat_map > 0.0f)
    {
        float param = fleck_color.Load(int3(corner, 0)).x;
        return float4(heat(param), 1.0f);
    }
    float3 glow = 0.0f.xxx;
    if (settings_bloom > 0.0f)
    {
        glow = fleck_scene.SampleLevel(_fleck_scene_sampler, uv, 0.0f).xyz * settings_bloom;
    }
    float4 sum = 0.0f.xxxx;
    float3 _487;
    for (int i = 0; i < (samples * samples); i++)
    {
        float4 texel = fleck_color.Load(int3(corner + int2(i % samples, i / samples), 0));
        float3 light = (min(texel.xyz, 65504.0f.xxx) * settings_exposure) + glow;
        if (settings_tone_map > 0.0f)
        {
            float3 param_1 = light;
            float3 _492 = tone_mapped(param_1);
            _487 = _492;
        }
        else
        {
            _487 = light;
        }
        light = clamp(_487, 0.0f.xxx, 1.0f.xxx);
        float3 param_2 = light;
        sum += float4(light, clamp(texel.w, brightest(param_2), 1.0f));
    }
    float alpha = sum.w / float(samples * samples);
    if (alpha < 0.00196078442968428134918212890625f)
    {
        return 0.0f.xxxx;
    }
    float3 color = sum.xyz / sum.w.xxx;
    float3 _539;
    if (settings_gamma > 0.0f)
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

float3 srgb_to_linear(float3 color)
{
    return lerp(color / 12.9200000762939453125f.xxx, pow((color + 0.054999999701976776123046875f.xxx) / 1.05499994754791259765625f.xxx, 2.400000095367431640625f.xxx), step(0.040449999272823333740234375f.xxx, color));
}

float4 for_target(float4 color)
{
    float4 _559;
    if (settings_decode > 0.0f)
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

void frag_main()
{
    uv = (gl_FragCoord.xy - settings_viewport.xy) / settings_viewport.zw;
    if (_588)
    {
        float4 _593 = composite();
        result = _593;
    }
    else
    {
        if (_595)
        {
            result = bright_pass();
        }
        else
        {
            if (_600)
            {
                float param = 0.89999997615814208984375f;
                result = float4(blurred(fleck_color, _fleck_color_sampler, param), 1.0f);
            }
            else
            {
                if (_610)
                {
                    float param_1 = 0.60000002384185791015625f;
                    result = float4(blurred(fleck_color, _fleck_color_sampler, param_1), 1.0f);
                }
                else
                {
                    if (_621)
                    {
                        float4 param_2 = resolve();
                        result = for_target(param_2);
                    }
                    else
                    {
                        if (_628)
                        {
                            float4 param_3 = fleck_color.SampleLevel(_fleck_color_sampler, uv, 0.0f);
                            result = for_target(param_3);
                        }
                        else
                        {
                            result = fleck_color.Load(int3(int2(gl_FragCoord.xy), 0));
                        }
                    }
                }
            }
        }
    }
}

SPIRV_Cross_Output main(SPIRV_Cross_Input stage_input)
{
    gl_FragCoord = stage_input.gl_FragCoord;
    gl_FragCoord.w = 1.0 / gl_FragCoord.w;
    frag_main();
    SPIRV_Cross_Output stage_output;
    stage_output.result = result;
    return stage_output;
}
