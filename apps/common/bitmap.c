#include "bitmap.h"

#include <png.h>
#include <stdlib.h>

bool bitmap_create(bitmap *image, int width, int height, fleck_error *error)
{
    *image = (bitmap){width, height, calloc((size_t)width * (size_t)height, 4)};
    return image->pixels || fleck_fail_memory(error, NULL);
}

bool bitmap_add_png(const bitmap *image, fleck_write_batch *batch, const char *path,
                    fleck_error *error)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)image->width,
                     .height = (png_uint_32)image->height,
                     .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    void *bytes = malloc(size);
    if (!bytes)
        return fleck_fail_memory(error, path);

    bool added;
    if (png_image_write_to_memory(&png, bytes, &size, 0, image->pixels, 0, NULL))
        added = fleck_batch_add(batch, path, bytes, size, error);
    else
        added = fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "%s", png.message);
    free(bytes);
    return added;
}

bool bitmap_save_png(const bitmap *image, const fleck_inputs *inputs, const char *path,
                     fleck_error *error)
{
    fleck_write_batch batch = output_begin(inputs);
    const bool added = bitmap_add_png(image, &batch, path, error);
    return output_finish(&batch, added, error);
}
