#version 330

const vec3 _379[8] = vec3[](vec3(0.0), vec3(0.0500000007450580596923828125, 0.100000001490116119384765625, 0.5), vec3(0.0, 0.449999988079071044921875, 0.800000011920928955078125), vec3(0.100000001490116119384765625, 0.699999988079071044921875, 0.300000011920928955078125), vec3(0.949999988079071044921875, 0.85000002384185791015625, 0.100000001490116119384765625), vec3(1.0, 0.5, 0.0), vec3(0.89999997615814208984375, 0.100000001490116119384765625, 0.100000001490116119384765625), vec3(1.0));
#ifndef FLECK_VARIANT
#define FLECK_VARIANT 0
#endif
const int VARIANT = FLECK_VARIANT;
const bool _588 = (VARIANT == 0);
const bool _595 = (VARIANT == 1);
const bool _600 = (VARIANT == 2);
const bool _610 = (VARIANT == 3);
const bool _621 = (VARIANT == 4);
const bool _628 = (VARIANT == 5);

uniform vec4 fleck_constants[3];
uniform sampler2D fleck_color;
uniform sampler2D fleck_depth;
uniform sampler2D fleck_scene;

layout(location = 0) out vec4 result;
vec2 uv;

vec4 composite()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 colors = min(texelFetch(fleck_color, pixel, 0), vec4(65504.0));
    vec3 weights = min(texelFetch(fleck_depth, pixel, 0).xyz, vec3(65504.0));
    vec3 light = texelFetch(fleck_scene, pixel, 0).xyz;
    if ((colors.w == 1.0) && all(equal(light, vec3(0.0))))
    {
        discard;
    }
    float coverage_weight = weights.x / max(weights.y, 9.9999999747524270787835121154785e-07);
    float light_weight = weights.z / max(dot(light, vec3(0.3333333432674407958984375)), 9.9999999747524270787835121154785e-07);
    float in_front = coverage_weight / max(coverage_weight + light_weight, 9.9999999747524270787835121154785e-07);
    float coverage = 1.0 - colors.w;
    vec3 mean = colors.xyz / vec3(max(weights.x, 9.9999999747524270787835121154785e-07));
    return vec4((mean * coverage) + (light * (1.0 - (coverage * in_front))), coverage);
}

vec3 blurred(sampler2D source, float radius)
{
    vec4 offset = (vec4(1.0, 1.0, -1.0, -1.0) * radius) / vec2(textureSize(source, 0)).xyxy;
    vec4 sum = ((textureLod(source, uv + offset.xy, 0.0) + textureLod(source, uv + offset.zy, 0.0)) + textureLod(source, uv + offset.xw, 0.0)) + textureLod(source, uv + offset.zw, 0.0);
    return sum.xyz / vec3(4.0);
}

float brightest(vec3 color)
{
    return max(color.x, max(color.y, color.z));
}

vec4 bright_pass()
{
    float param = 0.75 * fleck_constants[1].x;
    vec3 light = min(blurred(fleck_color, param) * fleck_constants[1].y, vec3(256.0));
    vec3 param_1 = light;
    float peak = brightest(param_1);
    float knee = max(fleck_constants[1].w * 0.5, 9.9999997473787516355514526367188e-05);
    float rise = clamp((peak - fleck_constants[1].w) + knee, 0.0, 2.0 * knee);
    float excess = max(peak - fleck_constants[1].w, (rise * rise) / (4.0 * knee));
    return vec4((light * excess) / vec3(max(peak, 9.9999997473787516355514526367188e-05)), 1.0);
}

vec3 heat(float count)
{
    float _353;
    if (count < 1.0)
    {
        _353 = 0.0;
    }
    else
    {
        _353 = min(log2(count) + 1.0, 6.999000072479248046875);
    }
    float level = _353;
    return mix(_379[int(level)], _379[int(level) + 1], vec3(fract(level)));
}

vec3 tone_mapped(inout vec3 light)
{
    vec3 param = light;
    light += vec3(max(brightest(param) - 1.0, 0.0) * 0.0599999986588954925537109375);
    return (min(light, vec3(0.699999988079071044921875)) + vec3(0.300000011920928955078125)) - (vec3(0.0900000035762786865234375) / (max(light - vec3(0.699999988079071044921875), vec3(0.0)) + vec3(0.300000011920928955078125)));
}

vec3 linear_to_srgb(vec3 color)
{
    return mix(color * 12.9200000762939453125, (pow(color, vec3(0.4166666567325592041015625)) * 1.05499994754791259765625) - vec3(0.054999999701976776123046875), step(vec3(0.003130800090730190277099609375), color));
}

vec4 resolve()
{
    int samples = int(fleck_constants[1].x);
    ivec2 corner = ivec2(gl_FragCoord.xy - fleck_constants[0].xy) * ivec2(samples);
    if (fleck_constants[2].y > 0.0)
    {
        float param = texelFetch(fleck_color, corner, 0).x;
        return vec4(heat(param), 1.0);
    }
    vec3 glow = vec3(0.0);
    if (fleck_constants[1].z > 0.0)
    {
        glow = textureLod(fleck_scene, uv, 0.0).xyz * fleck_constants[1].z;
    }
    vec4 sum = vec4(0.0);
    vec3 _487;
    for (int i = 0; i < (samples * samples); i++)
    {
        vec4 texel = texelFetch(fleck_color, corner + ivec2(i % samples, i / samples), 0);
        vec3 light = (min(texel.xyz, vec3(65504.0)) * fleck_constants[1].y) + glow;
        if (fleck_constants[2].x > 0.0)
        {
            vec3 param_1 = light;
            vec3 _492 = tone_mapped(param_1);
            _487 = _492;
        }
        else
        {
            _487 = light;
        }
        light = clamp(_487, vec3(0.0), vec3(1.0));
        vec3 param_2 = light;
        sum += vec4(light, clamp(texel.w, brightest(param_2), 1.0));
    }
    float alpha = sum.w / float(samples * samples);
    if (alpha < 0.00196078442968428134918212890625)
    {
        return vec4(0.0);
    }
    vec3 color = sum.xyz / vec3(sum.w);
    vec3 _539;
    if (fleck_constants[2].z > 0.0)
    {
        _539 = color;
    }
    else
    {
        vec3 param_3 = color;
        _539 = linear_to_srgb(param_3);
    }
    return vec4(_539, alpha);
}

vec3 srgb_to_linear(vec3 color)
{
    return mix(color / vec3(12.9200000762939453125), pow((color + vec3(0.054999999701976776123046875)) / vec3(1.05499994754791259765625), vec3(2.400000095367431640625)), step(vec3(0.040449999272823333740234375), color));
}

vec4 for_target(vec4 color)
{
    vec4 _559;
    if (fleck_constants[2].w > 0.0)
    {
        vec3 param = color.xyz;
        _559 = vec4(srgb_to_linear(param), color.w);
    }
    else
    {
        _559 = color;
    }
    return _559;
}

void main()
{
    uv = (gl_FragCoord.xy - fleck_constants[0].xy) / fleck_constants[0].zw;
    if (_588)
    {
        vec4 _593 = composite();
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
                float param = 0.89999997615814208984375;
                result = vec4(blurred(fleck_color, param), 1.0);
            }
            else
            {
                if (_610)
                {
                    float param_1 = 0.60000002384185791015625;
                    result = vec4(blurred(fleck_color, param_1), 1.0);
                }
                else
                {
                    if (_621)
                    {
                        vec4 param_2 = resolve();
                        result = for_target(param_2);
                    }
                    else
                    {
                        if (_628)
                        {
                            vec4 param_3 = textureLod(fleck_color, uv, 0.0);
                            result = for_target(param_3);
                        }
                        else
                        {
                            result = texelFetch(fleck_color, ivec2(gl_FragCoord.xy), 0);
                        }
                    }
                }
            }
        }
    }
}

