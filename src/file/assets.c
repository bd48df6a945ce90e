// Textures, meshes and materials, from bytes and from files.
#include "assets.h"

#include "core/description/cache.h"
#include "disk.h"
#include "image/image.h"
#include "json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool decode_image(fleck_description *description, const char *name, const void *bytes,
                         size_t size, fleck_error *error)
{
    const uint64_t source = fleck_hash_bytes(0, bytes, size);
    if (fleck_description_add_cached(description, name, source))
        return true;

    fleck_pixels pixels;
    if (!fleck_decode_image(bytes, size, name, &pixels, error))
        return false;

    const fleck_image image = {
        .width = pixels.width, .height = pixels.height, .pixels = pixels.rgba};
    bool done = fleck_description_add_image(description, name, &image, error);
    free(pixels.rgba);
    if (done)
        fleck_description_note_source(description, name, source);
    return done;
}

static bool decode_material(fleck_description *description, const char *name, const void *bytes,
                            size_t size, fleck_error *error)
{
    fleck_node *material = fleck_description_material(description, name);
    bool added = !material;
    if (added)
        material = fleck_description_add_material(description, name);
    if (!material)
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
    if (!source->size && kind != FLECK_ASSET_MATERIAL)
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "the file is empty");
    if (source->size > FLECK_MAX_ASSET_BYTES)
        return fleck_fail_too_large(error, name, FLECK_MAX_ASSET_BYTES);
    static const char lfs_pointer[] = "version https://git-lfs";
    if (source->size > strlen(lfs_pointer) &&
        !memcmp(source->bytes, lfs_pointer, strlen(lfs_pointer)))
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL,
                          "this is a Git LFS pointer and not the file; run `git lfs pull`");

    if (kind == FLECK_ASSET_IMAGE)
        return decode_image(description, name, source->bytes, source->size, error);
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
