// Turns an image's pixels into the texels of an atlas: premultiplied, and scaled down if need be.
#ifndef FLECK_RENDER_TEXELS_H
#define FLECK_RENDER_TEXELS_H

#include "fleck/base.h"

// An image has one atlas entry for each way in which it is used.
typedef enum image_use {
    IMAGE_STRAIGHT,
    IMAGE_PREMULTIPLIED,
    IMAGE_MASK,
    IMAGE_DATA, // four plain numbers, kept as they are in the atlas of FLECK_GAMMA
} image_use;

typedef struct texel_converter {
    const fleck_image *image;
    image_use use;
    fleck_color_space space;
    int width, height;     // of the result; no more than the image's
    float decoded[256];    // each byte's value in `space`
    float thresholds[256]; // the least value that rounds to each byte
    // The last colour byte that was seen with each alpha, and its result. Most textures are white.
    struct {
        uint8_t color, premultiplied;
    } cache[256];
} texel_converter;

void fleck_texels_begin(texel_converter *converter, const fleck_image *image, image_use use,
                        fleck_color_space space, int width, int height);

// Writes a row of `width` RGBA8 texels, sRGB-encoded. A mask's value is in alpha.
void fleck_texels_convert_row(texel_converter *converter, int row, uint8_t *texels);

// Makes a row of a mipmap level: each texel is the mean of two of `upper` and two of `lower`.
void fleck_texels_halve_row(const texel_converter *converter, const uint8_t *upper,
                            const uint8_t *lower, int width, uint8_t *texels);

#endif
