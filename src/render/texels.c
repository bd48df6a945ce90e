#include "texels.h"

#include "core/base/maths.h"
#include "core/base/support.h"

#include <math.h>

void fleck_texels_begin(texel_converter *converter, const fleck_image *image, image_use use,
                        fleck_color_space space, int width, int height)
{
    FLECK_ASSERT(width <= image->width && height <= image->height);
    *converter = (texel_converter){
        .image = image, .use = use, .space = space, .width = width, .height = height};

    for (int byte = 0; byte < 256; byte++) {
        double value = byte / 255.0;
        if (space == FLECK_LINEAR)
            value = fleck_srgb_to_linear(value);
        converter->decoded[byte] = (float)value;

        double halfway = (byte - 0.5) / 255;
        converter->thresholds[byte] =
            (float)(space == FLECK_LINEAR && byte ? fleck_srgb_to_linear(halfway) : halfway);
    }
}

// A binary search, which is several times as fast as the power in the sRGB curve.
static uint8_t encode(const texel_converter *converter, double value)
{
    int byte = 0;
    for (int step = 128; step; step /= 2)
        byte += converter->thresholds[byte + step] <= value ? step : 0;
    return (uint8_t)byte;
}

static uint8_t premultiply(texel_converter *converter, uint8_t color, uint8_t alpha)
{
    if (converter->use != IMAGE_STRAIGHT || alpha == 255)
        return color;
    if (converter->space == FLECK_GAMMA)
        return (uint8_t)((color * alpha + 127) / 255);

    if (converter->cache[alpha].color != color) {
        converter->cache[alpha].color = color;
        converter->cache[alpha].premultiplied =
            encode(converter, converter->decoded[color] * (alpha / 255.0));
    }
    return converter->cache[alpha].premultiplied;
}

// A mask's value goes in alpha, which an sRGB texture does not decode.
static uint8_t alpha_of(const texel_converter *converter, const uint8_t *pixel)
{
    if (converter->use == IMAGE_MASK)
        return (uint8_t)((pixel[0] * pixel[3] + 127) / 255);
    return pixel[3];
}

static const uint8_t *pixel_at(const fleck_image *image, int x, int y)
{
    FLECK_ASSERT(x >= 0 && x < image->width && y >= 0 && y < image->height);
    return image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * 4;
}

// The pixels that one texel covers along an axis.
typedef struct footprint {
    double start, end;
} footprint;

static footprint footprint_of(int texel, int texel_count, int pixel_count)
{
    return (footprint){(double)texel * pixel_count / texel_count,
                       (texel + 1.0) * pixel_count / texel_count};
}

static double coverage(footprint along, int pixel)
{
    return (fmin(pixel + 1, along.end) - fmax(pixel, along.start)) / (along.end - along.start);
}

// A box filter reads nothing outside the texel's own area, so a flipbook's frames stay apart.
static void box_filter(const texel_converter *converter, int column, int row, uint8_t *texel)
{
    const fleck_image *image = converter->image;
    footprint across = footprint_of(column, converter->width, image->width);
    footprint down = footprint_of(row, converter->height, image->height);
    double sum[4] = {0};

    for (int y = (int)down.start; y < down.end; y++) {
        for (int x = (int)across.start; x < across.end; x++) {
            const uint8_t *pixel = pixel_at(image, x, y);
            double weight = coverage(across, x) * coverage(down, y);
            double alpha = converter->use == IMAGE_STRAIGHT ? pixel[3] / 255.0 : 1;
            for (int i = 0; i < 3; i++)
                sum[i] += weight * alpha * converter->decoded[pixel[i]];
            sum[3] += weight * alpha_of(converter, pixel);
        }
    }

    for (int i = 0; i < 3; i++)
        texel[i] = encode(converter, sum[i]);
    texel[3] = (uint8_t)lrint(sum[3]);
}

void fleck_texels_convert_row(texel_converter *converter, int row, uint8_t *texels)
{
    const fleck_image *image = converter->image;
    bool scaled = converter->width != image->width || converter->height != image->height;

    for (int column = 0; column < converter->width; column++) {
        uint8_t *texel = texels + (size_t)column * 4;
        if (scaled) {
            box_filter(converter, column, row, texel);
            continue;
        }

        const uint8_t *pixel = pixel_at(image, column, row);
        for (int i = 0; i < 3; i++)
            texel[i] = premultiply(converter, pixel[i], pixel[3]);
        texel[3] = alpha_of(converter, pixel);
    }
}

static uint8_t mean_of(const texel_converter *converter, int channel, const uint8_t *upper,
                       const uint8_t *lower)
{
    uint8_t a = upper[channel], b = upper[4 + channel], c = lower[channel], d = lower[4 + channel];
    if (channel == 3 || converter->space == FLECK_GAMMA || (a == b && a == c && a == d))
        return (uint8_t)((a + b + c + d + 2) / 4);

    const float *decoded = converter->decoded;
    return encode(converter, (decoded[a] + decoded[b] + decoded[c] + decoded[d]) / 4);
}

void fleck_texels_halve_row(const texel_converter *converter, const uint8_t *upper,
                            const uint8_t *lower, int width, uint8_t *texels)
{
    for (size_t column = 0; column < (size_t)width; column++)
        for (int channel = 0; channel < 4; channel++)
            texels[column * 4 + channel] =
                mean_of(converter, channel, upper + column * 8, lower + column * 8);
}
