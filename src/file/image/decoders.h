// The decoders behind fleck_decode_image, and what they share.
#ifndef FLECK_DECODERS_H
#define FLECK_DECODERS_H

#include "image.h"

typedef struct fleck_image_file {
    const uint8_t *bytes;
    size_t size;
    const char *name;
    fleck_error *error;
} fleck_image_file;

// Each may leave pixels to release when it fails.
bool fleck_decode_with_stb(const fleck_image_file *file, fleck_pixels *pixels);
bool fleck_decode_psd(const fleck_image_file *file, fleck_pixels *pixels);
bool fleck_decode_tiff(const fleck_image_file *file, fleck_pixels *pixels);
bool fleck_decode_webp(const fleck_image_file *file, fleck_pixels *pixels);

// Both return false.
bool fleck_refuse_image(const fleck_image_file *file, const char *cause);
bool fleck_refuse_damaged_image(const fleck_image_file *file);

// Before decoding, since a small file can claim a picture that fills the memory.
bool fleck_check_image_size(const fleck_image_file *file, int64_t width, int64_t height);
// Checks the size, and allocates clear pixels.
bool fleck_allocate_pixels(const fleck_image_file *file, int64_t width, int64_t height,
                           fleck_pixels *pixels);

// Turns pixels upright that are stored in one of the orientations 1 to 8 of TIFF and Exif.
bool fleck_orient_pixels(const fleck_image_file *file, unsigned orientation, fleck_pixels *pixels);

// An unsigned number of up to four bytes; 0 if it lies past the end.
uint32_t fleck_image_number(const fleck_image_file *file, size_t offset, int bytes,
                            bool big_endian);

#endif
