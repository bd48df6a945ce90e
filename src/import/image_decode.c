// The image formats and wrappings that only foreign effects use: base64, gzip, TIFF and WebP.
#include "import/common/images.h"

#define ZLIB_CONST
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>
#include <webp/decode.h>
#include <zlib.h>

enum { MAX_INFLATED_BYTES = 72 << 20 }; // a TIFF of 4096 by 4096 fits

bool fleck_base64_decode(fleck_text *bytes, const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0;
    int count = 0;
    for (; *text; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit && !strchr(" \t\n=", *text))
            return false;
        if (!digit)
            continue;
        bits = bits << 6 | (uint32_t)(digit - digits);
        count += 6;
        if (count >= 8) {
            count -= 8;
            fleck_text_append(bytes, &(uint8_t){(uint8_t)(bits >> count)}, 1);
        }
    }
    return !bytes->failed;
}

static bool inflate_bytes(fleck_text *inflated, const fleck_text *bytes)
{
    z_stream stream = {.next_in = (const Bytef *)bytes->data, .avail_in = (uInt)bytes->size};
    if (inflateInit2(&stream, MAX_WBITS + 32) != Z_OK) // + 32: gzip or zlib, by the header
        return false;
    int state = Z_OK;
    while (state == Z_OK && inflated->size <= MAX_INFLATED_BYTES && !inflated->failed) {
        Bytef chunk[16384];
        stream.next_out = chunk;
        stream.avail_out = sizeof chunk;
        state = inflate(&stream, Z_NO_FLUSH);
        fleck_text_append(inflated, chunk, sizeof chunk - stream.avail_out);
    }
    inflateEnd(&stream);
    return state == Z_STREAM_END && !inflated->failed;
}

typedef struct tiff_source {
    const fleck_text *bytes;
    toff_t at;
} tiff_source;

static tmsize_t tiff_read(thandle_t handle, void *buffer, tmsize_t size)
{
    tiff_source *source = handle;
    if (size < 0 || source->at >= source->bytes->size)
        return 0;
    size_t count = FLECK_MIN((size_t)size, source->bytes->size - (size_t)source->at);
    memcpy(buffer, source->bytes->data + source->at, count);
    source->at += count;
    return (tmsize_t)count;
}

static toff_t tiff_size(thandle_t handle)
{
    return ((tiff_source *)handle)->bytes->size;
}

static toff_t tiff_seek(thandle_t handle, toff_t offset, int whence)
{
    tiff_source *source = handle;
    toff_t from = whence == SEEK_END ? tiff_size(handle) : source->at;
    return source->at = whence == SEEK_SET ? offset : from + offset;
}

static int tiff_close(thandle_t handle)
{
    (void)handle;
    return 0;
}

// Keeps libtiff from printing.
static int tiff_hush(TIFF *tiff, void *user, const char *part, const char *format,
                     va_list arguments)
{
    (void)tiff, (void)user, (void)part, (void)format, (void)arguments;
    return 1;
}

static const fleck_image *decode_tiff(fleck_importer *importer, const fleck_text *bytes)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return NULL;
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, MAX_INFLATED_BYTES);
    TIFFOpenOptionsSetErrorHandlerExtR(options, tiff_hush, NULL);
    TIFFOpenOptionsSetWarningHandlerExtR(options, tiff_hush, NULL);
    tiff_source source = {bytes, 0};
    TIFF *tiff = TIFFClientOpenExt("texture", "rm", &source, tiff_read, tiff_read, tiff_seek,
                                   tiff_close, tiff_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!tiff)
        return NULL;
    uint32_t width = 0;
    uint32_t height = 0;
    uint16_t extras = 0;
    uint16_t *kinds = NULL;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    bool premultiplied = extras && kinds[0] == EXTRASAMPLE_ASSOCALPHA;
    // libtiff would multiply straight alpha in, and lose the colour of faint pixels.
    if (extras == 1)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_ASSOCALPHA});
    uint8_t *pixels = fleck_image_begin(importer, (int)width, (int)height);
    const fleck_image *image = NULL;
    if (pixels &&
        TIFFReadRGBAImageOriented(tiff, width, height, (void *)pixels, ORIENTATION_TOPLEFT, 1))
        image = fleck_image_finish(importer, pixels, (int)width, (int)height);
    else
        free(pixels);
    TIFFClose(tiff);
    return premultiplied ? fleck_image_straighten(importer, image) : image;
}

static const fleck_image *decode_webp(fleck_importer *importer, const fleck_text *bytes)
{
    const uint8_t *data = (const uint8_t *)bytes->data;
    int width = 0;
    int height = 0;
    WebPGetInfo(data, bytes->size, &width, &height);
    uint8_t *pixels = fleck_image_begin(importer, width, height);
    if (pixels &&
        WebPDecodeRGBAInto(data, bytes->size, pixels, (size_t)width * height * 4, width * 4))
        return fleck_image_finish(importer, pixels, width, height);
    free(pixels);
    return NULL;
}

static const fleck_image *decode_plain(fleck_importer *importer, const fleck_text *bytes)
{
    if (bytes->size < 12)
        return NULL;
    if (!memcmp(bytes->data, "II*", 4) || !memcmp(bytes->data, "MM\0*", 4))
        return decode_tiff(importer, bytes);
    if (!memcmp(bytes->data + 8, "WEBP", 4))
        return decode_webp(importer, bytes);
    const fleck_image *image = NULL;
    if (importer->pixel_bytes < FLECK_MAX_ASSET_BYTES &&
        fleck_description_decode(importer->source, FLECK_ASSET_IMAGE, "decoded", bytes->data,
                                 bytes->size, NULL)) {
        image = fleck_description_image(importer->source, "decoded");
        image = fleck_image_crop(importer, image, (int[]){0, 0, image->width, image->height});
        fleck_description_remove_asset(importer->source, FLECK_ASSET_IMAGE, "decoded");
    }
    return image;
}

static const fleck_image *decode(fleck_importer *importer, const fleck_text *bytes)
{
    fleck_text inflated = {0};
    const fleck_image *image =
        decode_plain(importer, inflate_bytes(&inflated, bytes) ? &inflated : bytes);
    fleck_text_free(&inflated);
    return image;
}

const fleck_image *fleck_image_from_base64(fleck_importer *importer, const char *text)
{
    fleck_text bytes = {0};
    const fleck_image *image = fleck_base64_decode(&bytes, text) ? decode(importer, &bytes) : NULL;
    fleck_text_free(&bytes);
    return image;
}

const fleck_image *fleck_image_from_file(fleck_importer *importer, const char *path)
{
    // A file that many emitters use is decoded once.
    fleck_node *known = fleck_recall(importer, "image", path);
    if (known)
        return fleck_description_image(importer->source, fleck_node_text(known, ""));
    fleck_text bytes;
    if (!fleck_read_asset_file(path, &bytes, NULL))
        return NULL;
    const fleck_image *image = decode(importer, &bytes);
    fleck_text_free(&bytes);
    char name[32];
    fleck_image_name(image ? image->id : 0, name);
    fleck_remember(importer, "image", path,
                   fleck_node_set_text(fleck_source_add(importer, NULL, NULL), "", name));
    return image;
}

const fleck_image *fleck_image_beside(fleck_importer *importer, const char *name)
{
    const char *names[] = {name, fleck_path_leaf(name)};
    const fleck_image *image = NULL;
    char path[FLECK_PATH_BYTES];
    bool absolute = *name == '/' || *name == '\\' || strchr(name, ':');
    for (int i = absolute; !image && i < 2; i++)
        if (fleck_path_beside(importer->path, names[i], path))
            image = fleck_image_from_file(importer, path);
    return image;
}
