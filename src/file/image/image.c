// Tells an image's format by its first bytes, and mends what stb_image overlooks in each.
#include "decoders.h"

#include <stdlib.h>
#include <string.h>

static bool holds_at(const fleck_image_file *file, size_t offset, const char *text, size_t length)
{
    return file->size >= offset + length && !memcmp(file->bytes + offset, text, length);
}

// Xcode rewrites an app's PNG files as premultiplied BGRA.
static bool decode_apple_png(const fleck_image_file *file, fleck_pixels *pixels)
{
    if (!fleck_decode_with_stb(file, pixels))
        return false;

    for (size_t i = 0; i < (size_t)pixels->width * pixels->height; i++) {
        uint8_t *pixel = pixels->rgba + 4 * i;
        const uint8_t blue = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = blue;
    }
    fleck_unpremultiply(pixels);
    return true;
}

// `start` is that of the Exif block's TIFF header. 0 if it gives no orientation.
static unsigned exif_orientation(const fleck_image_file *file, size_t start)
{
    enum { ENTRY_BYTES = 12, ORIENTATION_TAG = 0x112 };
    const bool big_endian = holds_at(file, start, "MM", 2);
    const size_t directory = start + fleck_image_number(file, start + 4, 4, big_endian);
    const size_t count = fleck_image_number(file, directory, 2, big_endian);
    for (size_t i = 0; i < count; i++) {
        const size_t entry = directory + 2 + i * ENTRY_BYTES;
        if (fleck_image_number(file, entry, 2, big_endian) == ORIENTATION_TAG)
            return fleck_image_number(file, entry + 8, 2, big_endian);
    }
    return 0;
}

// A camera stores its picture as the sensor lay, and notes the turn.
static bool decode_jpeg(const fleck_image_file *file, fleck_pixels *pixels)
{
    enum { APP1 = 0xFFE1, START_OF_SCAN = 0xFFDA };
    unsigned orientation = 0;
    for (size_t at = 2; !orientation; at += 2 + fleck_image_number(file, at + 2, 2, true)) {
        const uint32_t marker = fleck_image_number(file, at, 2, true);
        if (marker >> 8 != 0xFF || marker == START_OF_SCAN)
            break;
        if (marker == APP1 && holds_at(file, at + 4, "Exif\0", 6))
            orientation = exif_orientation(file, at + 10);
    }

    return fleck_decode_with_stb(file, pixels) && fleck_orient_pixels(file, orientation, pixels);
}

static bool decode_bmp(const fleck_image_file *file, fleck_pixels *pixels)
{
    enum { RLE8 = 1, RLE4 = 2 };
    const bool has_compression = fleck_image_number(file, 14, 4, false) >= 40;
    const uint32_t compression = has_compression ? fleck_image_number(file, 30, 4, false) : 0;
    if (compression == RLE8 || compression == RLE4)
        return fleck_refuse_image(file, "a BMP with RLE compression is not read; save it "
                                        "uncompressed, or as PNG");
    return fleck_decode_with_stb(file, pixels);
}

static bool decode_tga(const fleck_image_file *file, fleck_pixels *pixels)
{
    enum { DESCRIPTOR_AT = 17, RIGHT_TO_LEFT = 0x10, MIRRORED = 2 };
    if (!fleck_decode_with_stb(file, pixels))
        return false;
    if (fleck_image_number(file, DESCRIPTOR_AT, 1, false) & RIGHT_TO_LEFT)
        return fleck_orient_pixels(file, MIRRORED, pixels);
    return true;
}

typedef struct image_format {
    size_t offset, length;
    const char *signature;
    bool (*decode)(const fleck_image_file *file, fleck_pixels *pixels);
    const char *refusal; // where there is no `decode`
} image_format;

#define SIGNATURE(offset, text) offset, sizeof(text) - 1, text
#define NOT_READ(name) NULL, name " images are not read; save it as PNG"

static const image_format formats[] = {
    {SIGNATURE(0, "\x89PNG\r\n\x1A\n\0\0\0\4CgBI"), decode_apple_png, NULL},
    {SIGNATURE(0, "\x89PNG"), fleck_decode_with_stb, NULL},
    {SIGNATURE(0, "\xFF\xD8"), decode_jpeg, NULL},
    {SIGNATURE(0, "BM"), decode_bmp, NULL},
    {SIGNATURE(0, "8BPS"), fleck_decode_psd, NULL},
    {SIGNATURE(0, "II*\0"), fleck_decode_tiff, NULL},
    {SIGNATURE(0, "MM\0*"), fleck_decode_tiff, NULL},
    {SIGNATURE(0, "II+\0"), fleck_decode_tiff, NULL},
    {SIGNATURE(0, "MM\0+"), fleck_decode_tiff, NULL},
    {SIGNATURE(8, "WEBP"), fleck_decode_webp, NULL},
    {SIGNATURE(0, "v/1\x01"), NOT_READ("OpenEXR")},
    {SIGNATURE(0, "DDS "), NOT_READ("DDS")},
    {SIGNATURE(0, "\xABKTX"), NOT_READ("KTX")},
    {SIGNATURE(4, "ftyp"), NOT_READ("AVIF and HEIC")},
    {SIGNATURE(0, "gimp xcf"), NOT_READ("GIMP's XCF")},
    // A TGA has no signature, but only a TGA has so low a second byte: whether it has a palette.
    {SIGNATURE(1, "\0"), decode_tga, NULL},
    {SIGNATURE(1, "\1"), decode_tga, NULL},
};

static bool decode(const fleck_image_file *file, fleck_pixels *pixels)
{
    for (int i = 0; i < FLECK_COUNT_OF(formats); i++) {
        const image_format *format = &formats[i];
        if (!holds_at(file, format->offset, format->signature, format->length))
            continue;
        if (!format->decode)
            return fleck_refuse_image(file, format->refusal);
        return format->decode(file, pixels);
    }
    return fleck_decode_with_stb(file, pixels);
}

bool fleck_decode_image(const void *bytes, size_t size, const char *name, fleck_pixels *pixels,
                        fleck_error *error)
{
    *pixels = (fleck_pixels){0};
    if (decode(&(fleck_image_file){bytes, size, name, error}, pixels))
        return true;

    free(pixels->rgba);
    *pixels = (fleck_pixels){0};
    return false;
}
