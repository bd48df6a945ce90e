// Finds the assets that an effect names, and gives the effect its own copy of each.
#include "reader.h"

#include <stdio.h>
#include <string.h>

static const char BUILTIN_PREFIX[] = "builtin:";

static const void *find_asset(const fleck_description *description, fleck_asset_kind kind,
                              const char *name)
{
    if (kind == FLECK_ASSET_IMAGE)
        return fleck_description_image(description, name);
    if (kind == FLECK_ASSET_MESH)
        return fleck_description_mesh(description, name);
    return fleck_description_material(description, name);
}

static const char *builtin_at(const void *kind, int index)
{
    return fleck_builtin_name(*(const fleck_asset_kind *)kind, index);
}

// A material's paths are relative to the material.
static bool resolve_name(fleck_reader *reader, const char *name, fleck_asset_kind kind, char *path,
                         size_t size, bool *builtin)
{
    char prefix[sizeof BUILTIN_PREFIX];
    snprintf(prefix, sizeof prefix, "%.8s", name);
    *builtin = kind != FLECK_ASSET_MATERIAL && fleck_same_word(prefix, BUILTIN_PREFIX);
    if (*builtin) {
        name += strlen(BUILTIN_PREFIX);
        for (int i = 0; fleck_builtin_name(kind, i); i++)
            if (fleck_same_word(fleck_builtin_name(kind, i), name))
                return snprintf(path, size, "%s%s", BUILTIN_PREFIX, fleck_builtin_name(kind, i)) >
                       0;
        return fleck_refuse_name(reader,
                                 kind == FLECK_ASSET_IMAGE ? "built-in texture" : "built-in mesh",
                                 name, builtin_at, &kind);
    }
    if (!*name)
        return fleck_refuse(reader, "the path is empty");
    int folder = 0;
    bool absolute = name[0] == '/' || name[0] == '\\' || name[1] == ':';
    for (int i = 0; reader->material && !absolute && reader->material[i]; i++)
        if (reader->material[i] == '/' || reader->material[i] == '\\')
            folder = i + 1;
    return (size_t)snprintf(path, size, "%.*s%s", folder, folder ? reader->material : "", name) <
               size ||
           fleck_refuse(reader, "the path is too long");
}

static const void *fetch_asset(fleck_reader *reader, const char *path, fleck_asset_kind kind,
                               bool builtin)
{
    const fleck_effect_definition *definition = reader->definition;
    fleck_error cause = {.status = FLECK_ERROR_FILE};
    snprintf(cause.message, sizeof cause.message, "\"%.400s\" is missing", path);
    bool fetched =
        builtin ? fleck_description_add_builtin(reader->description, kind, path, &cause)
                : definition->fetch && definition->fetch(definition->fetch_user,
                                                         reader->description, kind, path, &cause);
    const void *asset = fetched ? find_asset(reader->description, kind, path) : NULL;
    if (!asset) {
        fleck_refuse(reader, "%s", cause.message);
        if (reader->error)
            reader->error->status = cause.status;
    }
    return asset;
}

static const void *copy_image(fleck_reader *reader, const fleck_image *image)
{
    size_t bytes = (size_t)image->width * image->height * 4;
    fleck_image *copy = fleck_arena_allocate_asset(reader, sizeof *copy + bytes);
    if (copy) {
        *copy = *image;
        copy->pixels = memcpy(copy + 1, image->pixels, bytes);
    }
    return copy;
}

static const void *copy_mesh(fleck_reader *reader, const fleck_mesh *mesh)
{
    size_t vertex_bytes = mesh->vertex_count * sizeof *mesh->vertices;
    size_t index_bytes = mesh->index_count * sizeof *mesh->indices;
    fleck_mesh *copy =
        fleck_arena_allocate_asset(reader, sizeof *copy + vertex_bytes + index_bytes);
    if (copy) {
        *copy = *mesh;
        copy->vertices = memcpy(copy + 1, mesh->vertices, vertex_bytes);
        copy->indices = memcpy((char *)(copy + 1) + vertex_bytes, mesh->indices, index_bytes);
    }
    return copy;
}

bool fleck_read_asset(fleck_reader *reader, const char *name, fleck_asset_kind kind,
                      const void **asset)
{
    char path[1024];
    bool builtin;
    if (!resolve_name(reader, name, kind, path, sizeof path, &builtin))
        return false;
    *asset = find_asset(reader->description, kind, path);
    if (!*asset)
        *asset = fetch_asset(reader, path, kind, builtin);
    if (!*asset || kind == FLECK_ASSET_MATERIAL)
        return *asset != NULL;

    uint64_t id = kind == FLECK_ASSET_IMAGE ? ((const fleck_image *)*asset)->id
                                            : ((const fleck_mesh *)*asset)->id;
    fleck_kept_asset *kept = reader->assets;
    while (kept && (kept->id != id || kept->kind != kind))
        kept = kept->next;
    if (!kept) {
        const void *copy =
            kind == FLECK_ASSET_IMAGE ? copy_image(reader, *asset) : copy_mesh(reader, *asset);
        kept = copy ? fleck_arena_allocate(reader, sizeof *kept) : NULL;
        if (!kept)
            return false;
        *kept = (fleck_kept_asset){reader->assets, kind, id, copy, {NULL}};
        reader->assets = kept;
    }
    *asset = kept->copy;
    return true;
}

fleck_kept_asset *fleck_find_kept_asset(const fleck_reader *reader, const void *copy)
{
    fleck_kept_asset *kept = reader->assets;
    while (kept && kept->copy != copy)
        kept = kept->next;
    FLECK_ASSERT(kept);
    return kept;
}
