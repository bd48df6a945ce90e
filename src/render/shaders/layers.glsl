// What a LAYERED variant adds: further textures, ramps, erosion and its edge.

// Of this fragment's material: where its layer_row starts, and its flags, which are 0 for a plain one.
int layer_row, layer_flags;

vec4 layer_texel(int texel)
{
    return table_texel(layer_row + texel);
}

bool has_layer(int flag)
{
    return (layer_flags & flag) != 0;
}

// A texture coordinate, and how it changes from one pixel to the next.
struct Coordinates {
    vec2 uv, dx, dy;
};

// The derivatives are worked out, since those of the angle itself would jump at the seam.
Coordinates to_polar(Coordinates plain)
{
    vec2 at = plain.uv - 0.5;
    float radius = max(length(at), 1e-6);
    vec2 outward = at / radius, around = vec2(outward.y, -outward.x) / (6.283185307 * radius);
    return Coordinates(vec2(fract(atan(-at.y, at.x + 1e-12) / 6.283185307), 2.0 * radius),
                       vec2(dot(around, plain.dx), 2.0 * dot(outward, plain.dx)),
                       vec2(dot(around, plain.dy), 2.0 * dot(outward, plain.dy)));
}

Coordinates map_coordinates(int layer, Coordinates plain)
{
    vec4 map = layer_texel(layer + 1), more = layer_texel(layer + 2);
    Coordinates from = more.w > 0.0 ? to_polar(plain) : plain;
    return Coordinates(from.uv * map.xy + map.zw + more.xy * v_life.z, from.dx * map.xy, from.dy * map.xy);
}

// One filtered tap in a rectangle of the data atlas. Such textures are smooth, and need no more.
vec4 read_data(vec4 rectangle, float layer, Coordinates at)
{
    vec2 size = rectangle.zw;
    float level = log2(max(max(length(at.dx * size), length(at.dy * size)), 1.0));
    level = min(level, max(floor(log2(min(size.x, size.y))) - 2.0, 0.0));

    vec2 margin = min(vec2(level > 0.0 ? exp2(ceil(level)) : 0.5), size / 2.0);
    vec2 texel = rectangle.xy + clamp(at.uv * size, margin, size - margin);
    texel = mix(texel, floor(texel) + 0.5, lessThan(size, vec2(1.0))); // a map with fewer texels than frames
    return textureLod(fleck_data_atlas, vec3(texel / vec2(textureSize(fleck_data_atlas, 0).xy), layer), level);
}

vec3 decode_srgb(vec3 stored)
{
    vec3 decoded = mix(stored / 12.92, pow((stored + 0.055) / 1.055, vec3(2.4)), step(0.04045, stored));
    return constants.gamma > 0.0 ? stored : decoded;
}

float encode_srgb(float value)
{
    float stored = value < 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1.0 / 2.4) - 0.055;
    return constants.gamma > 0.0 ? value : stored;
}

// With straight alpha.
vec4 read_ramp(int ramp, float at)
{
    vec4 rectangle = layer_texel(ramp), more = layer_texel(ramp + 1);
    vec2 texel = rectangle.xy + 0.5 + vec2(clamp(at, 0.0, 1.0) * (rectangle.z - 1.0), 0.0);
    vec4 stored = textureLod(fleck_data_atlas, vec3(texel / vec2(textureSize(fleck_data_atlas, 0).xy), more.x), 0.0);
    return vec4(decode_srgb(stored.rgb) * more.y, stored.a);
}

// Where the main texture is read.
Coordinates main_coordinates(Coordinates plain)
{
    Coordinates at = map_coordinates(LAYER_MAIN, plain);
    at.uv += v_life.xy;
    if (has_layer(HAS_WARP)) {
        Coordinates warp = map_coordinates(LAYER_WARP, plain);
        warp.uv = fract(warp.uv);
        at.uv += (2.0 * read_data(layer_texel(LAYER_WARP), layer_texel(LAYER_WARP + 2).z, warp).rg - 1.0) * v_values.y;
    }
    return at;
}

// The main texel, premultiplied, with its border and its detail.
vec4 add_detail(vec4 texel, vec2 uv, Coordinates plain)
{
    if (has_layer(HAS_BORDER) && any(greaterThan(abs(uv - 0.5), vec2(0.5))))
        texel = vec4(0.0);
    if (has_layer(HAS_DETAIL)) {
        Coordinates at = map_coordinates(LAYER_DETAIL, plain);
        vec4 rectangle = layer_texel(LAYER_DETAIL);
        vec4 detail = read_atlas(fleck_atlas, rectangle.xy, rectangle.zw, layer_texel(LAYER_DETAIL + 2).z,
                                 fract(at.uv), at.dx, at.dy, has_flag(FLAG_NEAREST));
        texel = has_layer(DETAIL_ADDS) ? texel + vec4(detail.rgb * texel.a, 0.0) : texel * detail;
    }
    return texel;
}

// How much of a fragment erosion leaves.
struct Erosion {
    float amount;
    float height;   // how far the mask is above where the fragment would vanish
    float coverage; // multiplies the texel
};

// `mask` is 1 where there is none.
Erosion erode(float mask, float texel_alpha, float softness)
{
    Erosion erosion = Erosion(has_layer(ERODES) ? v_values.x : 1.0 - v_tint.a, 1.0, 1.0);
    if (has_layer(CUTOUT)) {
        erosion.height = mask * texel_alpha - erosion.amount;
        erosion.coverage = clamp(erosion.height / softness, 0.0, 1.0) / max(texel_alpha, 1e-4);
    } else if (has_flag(FLAG_MASK) || has_layer(ERODES)) {
        erosion.height = (has_flag(FLAG_MASK) ? mask : texel_alpha) - 1.0 + (1.0 - erosion.amount) * (1.0 + softness);
        erosion.coverage = clamp(erosion.height / softness, 0.0, 1.0);
    }
    return erosion;
}

vec4 apply_ramp(vec4 texel, Erosion erosion)
{
    float at = encode_srgb(texel.r / max(texel.a, 1e-4));
    if (has_layer(RAMP_BY_ALPHA))
        at = texel.a;
    if (has_layer(RAMP_BY_EROSION))
        at = erosion.height;

    vec4 color = read_ramp(LAYER_RAMP, at);
    return vec4(color.rgb, 1.0) * color.a * texel.a;
}

vec4 apply_fresnel(vec4 color, vec3 normal)
{
    float rim = max(1.0 - abs(dot(normal, toward_eye(surface_position))), 1e-6);
    vec4 factor = read_ramp(LAYER_FRESNEL, pow(rim, layer_texel(LAYER_KIND).w));
    return color * vec4(factor.rgb, 1.0) * factor.a;
}

// A particle that is whole has no edge.
vec4 apply_edge(vec4 color, Erosion erosion)
{
    vec4 edge = layer_texel(LAYER_EDGE_COLOR);
    float nearness = 1.0 - clamp(erosion.height / max(layer_texel(LAYER_KIND).z, 1e-6), 0.0, 1.0);
    float share = nearness * edge.a * clamp(erosion.amount * 20.0, 0.0, 1.0);
    return vec4(mix(color.rgb, edge.rgb * color.a, share), color.a);
}
