// Where a foreign effect's images come from: files, or base64 in the effect, either gzipped or not.
#include "import/common/images.h"

#include "file/image/image.h"

#define ZLIB_CONST
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MAX_INFLATED_BYTES = 72 << 20 }; // a TIFF of 4096 by 4096 fits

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

static const fleck_image *decode_plain(fleck_importer *importer, const fleck_text *bytes)
{
    fleck_pixels decoded;
    if (importer->pixel_bytes >= FLECK_MAX_ASSET_BYTES ||
        !fleck_decode_image(bytes->data, bytes->size, NULL, &decoded, NULL))
        return NULL;

    const fleck_image image = {0, decoded.width, decoded.height, decoded.rgba};
    const fleck_image *held =
        fleck_image_crop(importer, &image, (int[]){0, 0, image.width, image.height});
    free(decoded.rgba);
    return held;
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
    fleck_node *known = fleck_index_get(importer, "image", path);
    if (known)
        return fleck_description_image(importer->source, fleck_node_text(known, ""));
    fleck_text bytes;
    if (!fleck_read_asset_file(path, &bytes, NULL))
        return NULL;
    const fleck_image *image = decode(importer, &bytes);
    fleck_text_free(&bytes);
    char name[32];
    fleck_image_name(image ? image->id : 0, name);
    fleck_index_set(importer, "image", path,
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
