// Pixels in memory, and their PNG files.
#ifndef COMMON_BITMAP_H
#define COMMON_BITMAP_H

#include "output.h"

// Of any picture or sheet: what most GPUs take as one texture.
#define BITMAP_MAX_SIDE 16384

// sRGB with straight alpha, four bytes a pixel, rows from the top.
typedef struct bitmap {
    int width, height;
    uint8_t *pixels; // release with free
} bitmap;

// Transparent.
bool bitmap_create(bitmap *image, int width, int height, fleck_error *error);

bool bitmap_add_png(const bitmap *image, fleck_write_batch *batch, const char *path,
                    fleck_error *error);
// The same in a batch of its own.
bool bitmap_save_png(const bitmap *image, const fleck_inputs *inputs, const char *path,
                     fleck_error *error);

#endif
