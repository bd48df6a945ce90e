// Cropping, rotating and packing textures, and naming the assets of the result.
#include "import/common/images.h"

#include "file/assets.h"
#include "file/image/image.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint8_t *fleck_image_begin(fleck_importer *importer, int width, int height)
{
    if (width < 1 || height < 1 || width > FLECK_MAX_IMAGE_SIDE || height > FLECK_MAX_IMAGE_SIDE)
        return NULL;
    size_t bytes = (size_t)width * height * 4;
    if (importer->pixel_bytes + bytes > FLECK_MAX_ASSET_BYTES)
        return NULL;
    importer->pixel_bytes += bytes;
    uint8_t *pixels = calloc((size_t)height, (size_t)width * 4);
    if (!pixels)
        fleck_import_fail_memory(importer);
    return pixels;
}

void fleck_image_name(uint64_t id, char name[32])
{
    snprintf(name, 32, "%" PRIx64, id);
}

const fleck_image *fleck_image_finish(fleck_importer *importer, uint8_t *pixels, int width,
                                      int height)
{
    if (!pixels)
        return NULL;
    fleck_image image = {0, width, height, pixels};
    int sides[] = {width, height};
    char name[32];
    // Named by its id, so that equal images are held once and an image can be found by its id.
    fleck_image_name(fleck_hash_bytes(fleck_hash_bytes(0, sides, sizeof sides), pixels,
                                      (size_t)width * height * 4),
                     name);
    fleck_error error;
    if (!fleck_description_image(importer->source, name) &&
        !fleck_description_add_image(importer->source, name, &image, &error) &&
        error.status == FLECK_ERROR_MEMORY)
        fleck_import_fail_memory(importer);
    free(pixels);
    return fleck_description_image(importer->source, name);
}

// Copies one pixel, if the image has it.
static void copy_pixel(uint8_t *pixels, int width, int x, int y, const fleck_image *image,
                       int from_x, int from_y)
{
    if (from_x >= 0 && from_x < image->width && from_y >= 0 && from_y < image->height)
        memcpy(pixels + ((size_t)y * width + x) * 4,
               image->pixels + ((size_t)from_y * image->width + from_x) * 4, 4);
}

const fleck_image *fleck_image_crop(fleck_importer *importer, const fleck_image *image,
                                    const int box[4])
{
    uint8_t *pixels = image ? fleck_image_begin(importer, box[2], box[3]) : NULL;
    for (int y = 0; pixels && y < box[3]; y++)
        for (int x = 0; x < box[2]; x++)
            copy_pixel(pixels, box[2], x, y, image, box[0] + x, box[1] + y);
    return fleck_image_finish(importer, pixels, box[2], box[3]);
}

const fleck_image *fleck_image_rotate(fleck_importer *importer, const fleck_image *image,
                                      int columns, int rows, int quarters)
{
    for (; image && quarters > 0; quarters--) {
        int cell_width = image->height / rows;
        int cell_height = image->width / columns;
        int width = cell_width * columns;
        int height = cell_height * rows;
        uint8_t *pixels = fleck_image_begin(importer, width, height);
        for (int y = 0; pixels && y < height; y++)
            for (int x = 0; x < width; x++)
                copy_pixel(pixels, width, x, y, image,
                           (x / cell_width + 1) * cell_height - 1 - y % cell_height,
                           y / cell_height * cell_width + x % cell_width);
        image = fleck_image_finish(importer, pixels, width, height);
    }
    return image;
}

const fleck_image *fleck_image_unpremultiply(fleck_importer *importer, const fleck_image *image)
{
    uint8_t *pixels = image ? fleck_image_begin(importer, image->width, image->height) : NULL;
    if (!pixels)
        return image;

    memcpy(pixels, image->pixels, (size_t)image->width * image->height * 4);
    fleck_unpremultiply(&(fleck_pixels){image->width, image->height, pixels});
    return fleck_image_finish(importer, pixels, image->width, image->height);
}

fleck_sheet fleck_make_sheet(fleck_importer *importer, const fleck_image *const *frames, int count,
                             bool stretch)
{
    if (count <= 1)
        return (fleck_sheet){count ? frames[0] : NULL, 1, 1, 1};
    int width = 0;
    int height = 0;
    for (int i = 0; i < count; i++) {
        width = FLECK_MAX(width, frames[i]->width);
        height = FLECK_MAX(height, frames[i]->height);
    }
    int columns = (int)ceil(sqrt(count));
    int rows = (count + columns - 1) / columns;
    uint8_t *pixels = fleck_image_begin(importer, columns * width, rows * height);
    for (int i = 0; pixels && i < count; i++) {
        const fleck_image *frame = frames[i];
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                copy_pixel(pixels, columns * width, i % columns * width + x,
                           i / columns * height + y, frame,
                           stretch ? x * frame->width / width : x - (width - frame->width) / 2,
                           stretch ? y * frame->height / height : y - (height - frame->height) / 2);
    }
    return (fleck_sheet){fleck_image_finish(importer, pixels, columns * width, rows * height),
                         columns, rows, count};
}

fleck_node *fleck_put_flipbook(fleck_node *render, const fleck_sheet *sheet, const char *mode)
{
    if (!sheet->image || sheet->columns * sheet->rows < 2)
        return NULL;
    fleck_node *flipbook = fleck_node_at(render, "flipbook");
    fleck_node_set_number(flipbook, "columns", sheet->columns);
    fleck_node_set_number(flipbook, "rows", sheet->rows);
    if (sheet->frames < sheet->columns * sheet->rows)
        fleck_node_set_number(flipbook, "frames", sheet->frames);
    fleck_node_set_text(flipbook, "mode", mode);
    return flipbook;
}

// Windows keeps these names for devices, whatever the extension.
static bool is_device_name(const char *stem)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com", "lpt"};
    for (int i = 0; i < FLECK_COUNT_OF(devices); i++)
        if (fleck_starts_with(stem, devices[i]) && strlen(stem) == (i < 4 ? 3U : 4U))
            return true;
    return false;
}

void fleck_plain_name(const char *name, int number, const char *extension, char plain[128])
{
    const char *at = fleck_path_leaf(name);
    const char *end = fleck_path_extension(at);
    char stem[72] = {0};
    int length = 0;
    while (at < end && length < 64) {
        int size = fleck_utf8_length(at);
        int folded = *at | 0x20;
        if (size > 1 || (folded >= 'a' && folded <= 'z') || (*at >= '0' && *at <= '9') ||
            (length && *at == '-')) {
            memcpy(stem + length, at, (size_t)size);
            length += size;
        } else if (length) {
            stem[length++] = '_';
        }
        at += FLECK_MAX(size, 1);
    }
    char suffix[16] = "";
    if (number > 1 || is_device_name(stem))
        snprintf(suffix, sizeof suffix, "-%d", number);
    snprintf(plain, 128, "%s%s%.20s", length ? stem : "asset", suffix, extension);
}

void fleck_put_image(fleck_importer *importer, fleck_node *node, const char *path,
                     const fleck_image *image, const char *name)
{
    char plain[128];
    const fleck_image *held = NULL;
    for (int number = 1; number == 1 || (held && held->id != image->id); number++) {
        fleck_plain_name(*name ? name : importer->path, number, ".png", plain);
        held = fleck_description_image(importer->result, plain);
    }
    if (!held && !fleck_description_add_image(importer->result, plain, image, NULL))
        fleck_import_fail_memory(importer);
    fleck_node_set_text(node, path, plain);
}

void fleck_put_texture(fleck_importer *importer, fleck_node *render, const fleck_image *image,
                       const char *setting, const char *name)
{
    if (!image) {
        if (*name)
            fleck_import_warn(importer, setting,
                              "\"%.200s\" is missing or cannot be read; a soft dot stands in",
                              name);
        else
            fleck_import_warn(importer, setting, "the file names none; a soft dot stands in");
        return;
    }
    fleck_put_image(importer, render, "texture", image, name);
}

const fleck_mesh *fleck_mesh_from_file(fleck_importer *importer, const char *path, bool in_metres,
                                       const char *part)
{
    char name[FLECK_PATH_BYTES + 256];
    snprintf(name, sizeof name, "%s#%s", path, part ? part : "");
    fleck_text bytes;
    if (!fleck_description_mesh(importer->source, name) &&
        fleck_read_asset_file(path, &bytes, NULL)) {
        fleck_decode_mesh(importer->source, name,
                          &(fleck_mesh_source){bytes.data, bytes.size, path, in_metres, part},
                          NULL);
        fleck_text_free(&bytes);
    }
    return fleck_description_mesh(importer->source, name);
}

void fleck_put_mesh(fleck_importer *importer, fleck_node *node, const char *path,
                    const fleck_mesh *mesh, const char *name)
{
    char plain[128];
    const fleck_mesh *held = NULL;
    for (int number = 1; number == 1 || (held && held->id != mesh->id); number++) {
        fleck_plain_name(name, number, ".obj", plain);
        held = fleck_description_mesh(importer->result, plain);
    }
    if (!held && !fleck_description_add_colored_mesh(importer->result, plain, mesh, NULL))
        fleck_import_fail_memory(importer);
    fleck_node_set_text(node, path, plain);
}
