// Pictures in memory, and their files.
#ifndef COMMON_PICTURE_H
#define COMMON_PICTURE_H

#include "fleck/base.h"

// Of any picture or sheet: what most GPUs take as one texture.
#define PICTURE_MAX_SIDE 16384

// sRGB with straight alpha, four bytes a pixel, rows from the top.
typedef struct picture {
    int width, height;
    uint8_t *pixels; // release with free
} picture;

// Transparent.
bool picture_create(picture *image, int width, int height, fleck_error *error);
bool picture_save_png(const picture *image, const char *path, fleck_error *error);

// In any letter case; `suffix` includes its dot.
bool path_ends_with(const char *path, const char *suffix);
const char *path_file_name(const char *path);

// Says before the work is done that its result could not be written.
bool path_check_writable(const char *path, fleck_error *error);

#endif
