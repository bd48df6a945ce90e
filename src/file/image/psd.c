// A Photoshop file's merged image, through stb_image. After the header come three sections, each
// led by its length: colour data, resources and layers. Then comes the image, a channel at a time.
#include "decoders.h"

#include <stdlib.h>

enum { CHANNELS_AT = 12, HEIGHT_AT = 14, DEPTH_AT = 22, MODE_AT = 24, HEADER_BYTES = 26 };
enum { MODE_RGB = 3, COMPRESSION_RLE = 1, VERSION_INFO_RESOURCE = 1057 };

static size_t number_at(const fleck_image_file *file, size_t offset, int bytes)
{
    return fleck_image_number(file, offset, bytes, true);
}

static size_t after_section(const fleck_image_file *file, size_t start)
{
    const uint64_t end = (uint64_t)start + 4 + number_at(file, start, 4);
    return (size_t)FLECK_MIN(end, file->size);
}

// Without "Maximize Compatibility", Photoshop writes a blank in its place.
static bool has_merged_image(const fleck_image_file *file, size_t resources, size_t end)
{
    // A resource is a signature, an id, a name and data, each padded to an even length.
    for (size_t at = resources + 4; at < end;) {
        const size_t id = number_at(file, at + 4, 2);
        const size_t name_bytes = (number_at(file, at + 6, 1) + 2) / 2 * 2;
        const size_t data = at + 6 + name_bytes;
        if (id == VERSION_INFO_RESOURCE)
            return number_at(file, data + 8, 1) != 0;
        at = after_section(file, data) + number_at(file, data, 4) % 2;
    }
    return true;
}

// A fourth channel is the layers' transparency, and then the colours are blended with white, or an
// alpha channel that was painted apart from them. A negative count of layers marks the first.
static bool is_blended_with_white(const fleck_image_file *file, size_t layers)
{
    if (number_at(file, layers, 4) && number_at(file, layers + 4, 4))
        return number_at(file, layers + 8, 2) >= 0x8000;

    // A 16-bit file keeps its layers further on in the section.
    return number_at(file, DEPTH_AT, 2) == 16 && number_at(file, layers, 4) > 16;
}

// stb_image takes the white out of any image with four channels. So it is given the first three
// alone, and their colours replace the spoiled ones.
static bool restore_colors(const fleck_image_file *file, size_t image, fleck_pixels *pixels)
{
    // Compressed channels are led by the length of each row of each.
    const bool compressed = number_at(file, image, 2) == COMPRESSION_RLE;
    const size_t table_bytes = compressed ? 2 * number_at(file, HEIGHT_AT, 4) : 0;
    const size_t cut_from = image + 2 + 3 * table_bytes;
    const size_t cut_to = image + 2 + number_at(file, CHANNELS_AT, 2) * table_bytes;
    if (cut_to > file->size)
        return fleck_refuse_damaged_image(file);

    fleck_text copy = {0};
    fleck_text_append(&copy, file->bytes, cut_from);
    fleck_text_append(&copy, file->bytes + cut_to, file->size - cut_to);
    if (copy.failed) {
        fleck_text_free(&copy);
        return fleck_fail_memory(file->error, file->name);
    }
    copy.data[CHANNELS_AT + 1] = 3;

    const fleck_image_file opaque = {(uint8_t *)copy.data, copy.size, file->name, file->error};
    fleck_pixels colors = {0};
    const bool decoded = fleck_decode_with_stb(&opaque, &colors);
    for (size_t i = 0; decoded && i < (size_t)pixels->width * pixels->height * 4; i++)
        if (i % 4 != 3)
            pixels->rgba[i] = colors.rgba[i];

    free(colors.rgba);
    fleck_text_free(&copy);
    return decoded;
}

bool fleck_decode_psd(const fleck_image_file *file, fleck_pixels *pixels)
{
    const size_t resources = after_section(file, HEADER_BYTES);
    const size_t layers = after_section(file, resources);
    const size_t image = after_section(file, layers);
    const size_t depth = number_at(file, DEPTH_AT, 2);
    const size_t compression = number_at(file, image, 2);

    if (number_at(file, 4, 2) == 2)
        return fleck_refuse_image(file,
                                  "Photoshop's large format, PSB, is not read; save it as PNG");
    if (image == file->size)
        return fleck_refuse_damaged_image(file);
    if (number_at(file, MODE_AT, 2) != MODE_RGB)
        return fleck_refuse_image(file, "a PSD must be in RGB mode, not grey, indexed, CMYK or "
                                        "Lab; convert it, or save it as PNG");
    if (depth != 8 && depth != 16)
        return fleck_refuse_image(file, "a PSD must have 8 or 16 bits a channel; save it as PNG");
    if (depth == 16 && compression == COMPRESSION_RLE)
        return fleck_refuse_image(file, "a 16-bit PSD with RLE compression is not read; save it "
                                        "with 8 bits, or as PNG");
    if (compression > COMPRESSION_RLE)
        return fleck_refuse_image(file, "a PSD with ZIP compression is not read; save it as PNG");
    if (!has_merged_image(file, resources, layers))
        return fleck_refuse_image(file, "the PSD holds layers but no merged image; save it with "
                                        "Maximize Compatibility, or as PNG");

    if (!fleck_decode_with_stb(file, pixels))
        return false;
    if (number_at(file, CHANNELS_AT, 2) > 3 && !is_blended_with_white(file, layers))
        return restore_colors(file, image, pixels);
    return true;
}
