// Textures, meshes and materials, from bytes and from files.
#include "assets.h"

#include "disk.h"
#include "json.h"

#include <stb_image.h>
#include <stdio.h>

static bool decode_image(fleck_description *description, const char *name, const void *bytes,
                         int size, fleck_error *error)
{
    fleck_image image = {0};
    // The header first: a small file can claim a picture that fills the memory.
    if (!stbi_info_from_memory(bytes, size, &image.width, &image.height, &(int){0}))
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL,
                          "not a PNG, JPEG, TGA, BMP, GIF or PSD image");
    if (image.width > FLECK_MAX_IMAGE_SIDE || image.height > FLECK_MAX_IMAGE_SIDE)
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL,
                          "the image is %d by %d; a side may have at most %d pixels", image.width,
                          image.height, FLECK_MAX_IMAGE_SIDE);
    stbi_uc *pixels = stbi_load_from_memory(bytes, size, &image.width, &image.height, &(int){0}, 4);
    if (!pixels)
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL,
                          "the image is damaged or cut short");
    image.pixels = pixels;
    bool done = fleck_description_add_image(description, name, &image, error);
    stbi_image_free(pixels);
    return done;
}

static bool decode_material(fleck_description *description, const char *name, const void *bytes,
                            size_t size, fleck_error *error)
{
    fleck_node *material = fleck_description_material(description, name);
    bool added = !material;
    if (added && !(material = fleck_description_add_material(description, name)))
        return fleck_description_intact(description, error);
    bool done = fleck_node_parse(material, bytes, size, name, error);
    if (added && !done)
        fleck_description_remove_asset(description, FLECK_ASSET_MATERIAL, name);
    return done;
}

static bool decode(fleck_description *description, fleck_asset_kind kind, const char *name,
                   const fleck_mesh_source *source, fleck_error *error)
{
    if (!description || !name || !source->bytes)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, name, NULL,
                          "an asset needs a description, a name and bytes");
    if (source->size > FLECK_MAX_ASSET_BYTES)
        return fleck_fail_too_large(error, name, FLECK_MAX_ASSET_BYTES);
    if (kind == FLECK_ASSET_IMAGE)
        return decode_image(description, name, source->bytes, (int)source->size, error);
    if (kind == FLECK_ASSET_MESH)
        return fleck_decode_mesh(description, name, source, error);
    return decode_material(description, name, source->bytes, source->size, error);
}

bool fleck_description_decode(fleck_description *description, fleck_asset_kind kind,
                              const char *name, const void *bytes, size_t size, fleck_error *error)
{
    return decode(description, kind, name, &(fleck_mesh_source){bytes, size, NULL, false, NULL},
                  error);
}

bool fleck_fetch_file(void *folder, fleck_description *description, fleck_asset_kind kind,
                      const char *name, fleck_error *error)
{
    char within[FLECK_PATH_BYTES];
    char path[FLECK_PATH_BYTES];
    const char *file = fleck_description_name(description);
    if (folder) {
        snprintf(within, sizeof within, "%s/", *(char *)folder ? (char *)folder : ".");
        file = within;
    }
    if (!fleck_path_beside(file, name, path))
        return fleck_fail(error, FLECK_ERROR_FILE, name, NULL, "the path is too long");
    fleck_text bytes;
    bool done = fleck_read_asset_file(path, &bytes, error) &&
                decode(description, kind, name,
                       &(fleck_mesh_source){bytes.data, bytes.size, path, false, NULL}, error);
    fleck_text_free(&bytes);
    return done;
}
