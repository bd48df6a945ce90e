// What the decoders share.
#include "decoders.h"

#include <stdlib.h>
#include <string.h>

bool fleck_refuse_image(const fleck_image_file *file, const char *cause)
{
    return fleck_fail(file->error, FLECK_ERROR_INVALID, file->name, NULL, "%s", cause);
}

bool fleck_refuse_damaged_image(const fleck_image_file *file)
{
    return fleck_refuse_image(file, "the image is damaged or cut short");
}

bool fleck_check_image_size(const fleck_image_file *file, int64_t width, int64_t height)
{
    if (width < 1 || height < 1)
        return fleck_refuse_damaged_image(file);
    if (width > FLECK_MAX_IMAGE_SIDE || height > FLECK_MAX_IMAGE_SIDE)
        return fleck_fail(file->error, FLECK_ERROR_INVALID, file->name, NULL,
                          "the image is %.0f by %.0f; a side may have at most %d pixels",
                          (double)width, (double)height, FLECK_MAX_IMAGE_SIDE);
    return true;
}

bool fleck_allocate_pixels(const fleck_image_file *file, int64_t width, int64_t height,
                           fleck_pixels *pixels)
{
    if (!fleck_check_image_size(file, width, height))
        return false;

    *pixels = (fleck_pixels){(int)width, (int)height, calloc((size_t)(width * height), 4)};
    return pixels->rgba || fleck_fail_memory(file->error, file->name);
}

bool fleck_orient_pixels(const fleck_image_file *file, unsigned orientation, fleck_pixels *pixels)
{
    // How each is undone: transposed first, and then mirrored.
    static const struct {
        bool transpose, mirror_x, mirror_y;
    } steps[] = {[2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true},
                 [5] = {true, false, false}, [6] = {true, true, false}, [7] = {true, true, true},
                 [8] = {true, false, true}};
    if (orientation < 2 || orientation > 8)
        return true;

    const bool transpose = steps[orientation].transpose;
    const int width = transpose ? pixels->height : pixels->width;
    const int height = transpose ? pixels->width : pixels->height;
    fleck_pixels upright;
    if (!fleck_allocate_pixels(file, width, height, &upright))
        return false;

    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const size_t column = (size_t)(steps[orientation].mirror_x ? width - 1 - x : x);
            const size_t row = (size_t)(steps[orientation].mirror_y ? height - 1 - y : y);
            const size_t source = transpose ? column * height + row : row * width + column;
            memcpy(upright.rgba + ((size_t)y * width + x) * 4, pixels->rgba + source * 4, 4);
        }
    }

    free(pixels->rgba);
    *pixels = upright;
    return true;
}

void fleck_unpremultiply(fleck_pixels *pixels)
{
    uint8_t *const end = pixels->rgba + (size_t)pixels->width * pixels->height * 4;
    for (const uint8_t *pixel = pixels->rgba; pixel < end; pixel += 4)
        for (int channel = 0; channel < 3; channel++)
            if (pixel[channel] > pixel[3] + 1)
                return;

    for (uint8_t *pixel = pixels->rgba; pixel < end; pixel += 4) {
        const int alpha = pixel[3];
        for (int channel = 0; channel < 3; channel++) {
            const int level = alpha ? (pixel[channel] * 255 + alpha / 2) / alpha : 0;
            pixel[channel] = (uint8_t)FLECK_MIN(level, 255);
        }
    }
}

uint32_t fleck_image_number(const fleck_image_file *file, size_t offset, int bytes, bool big_endian)
{
    FLECK_ASSERT(bytes >= 1 && bytes <= 4);
    if (offset > file->size || file->size - offset < (size_t)bytes)
        return 0;

    uint32_t number = 0;
    for (int i = 0; i < bytes; i++)
        number = number << 8 | file->bytes[offset + (size_t)(big_endian ? i : bytes - 1 - i)];
    return number;
}
