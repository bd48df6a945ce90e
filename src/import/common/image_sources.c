// Where a foreign effect's images come from: files, or base64 in the effect, either gzipped or not.
#include "import/common/images.h"

#include "file/image/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
        decode_plain(importer, fleck_inflate(&inflated, bytes) ? &inflated : bytes);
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
