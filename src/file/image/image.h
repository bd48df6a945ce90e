// Image files to pixels. What a decoder would get wrong is corrected or refused with its cause.
#ifndef FLECK_IMAGE_H
#define FLECK_IMAGE_H

#include "file/text.h"
#include "fleck/effect.h"

// RGBA with straight alpha, four bytes a pixel, rows from the top.
typedef struct fleck_pixels {
    int width, height;
    uint8_t *rgba; // release with free
} fleck_pixels;

// Of an animation it gives the first frame. After a failure there is nothing to release.
FLECK_API bool fleck_decode_image(const void *bytes, size_t size, const char *name,
                                  fleck_pixels *pixels, fleck_error *error);

FLECK_API void fleck_encode_png(fleck_text *bytes, const fleck_image *image);

// Divides the colours by alpha, unless one exceeds its alpha and so was never multiplied.
FLECK_API void fleck_unpremultiply(fleck_pixels *pixels);

#endif
