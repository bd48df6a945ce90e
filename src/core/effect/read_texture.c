// A render's texture and mask: Fleck's own images or the game's textures, and the parts in use.
#include "reader.h"

#include "core/description/node.h"

#include <stdio.h>
#include <string.h>

// Stands for a game's texture, because a material's image is never NULL.
static const uint8_t stand_in_pixel[4] = {255, 255, 255, 255};
static const fleck_image stand_in_image = {0x466C65636B314231U, 1, 1, stand_in_pixel};

static bool has_atlas_region(const fleck_game_texture *game)
{
    return game->region[0] || game->region[1] || game->region[2] || game->region[3];
}

static bool atlas_region_fits(const fleck_game_texture *game)
{
    const int size[2] = {game->width, game->height};
    for (int axis = 0; axis < 2; axis++) {
        const int start = game->region[axis], length = game->region[2 + axis];
        if (size[axis] < 0)
            return false;
        if (has_atlas_region(game) && (start < 0 || length < 1 || length > size[axis] - start))
            return false;
    }
    return true;
}

static bool resolve_texture(fleck_reader *reader, const char *path, bool is_mask,
                            fleck_game_texture *game)
{
    const fleck_effect_definition *definition = reader->definition;
    fleck_error cause = {.status = FLECK_ERROR_FILE};
    snprintf(cause.message, sizeof cause.message, "the game has no texture \"%.400s\"", path);

    if (!definition->resolve(definition->resolve_user, path, is_mask, game, &cause)) {
        fleck_refuse(reader, "%s", cause.message);
    } else if (game->handle && !atlas_region_fits(game)) {
        cause.status = FLECK_ERROR_ARGUMENT;
        fleck_refuse(reader,
                     "the game's region [%d, %d, %d, %d] for \"%.400s\" is no part of its texture "
                     "of %d by %d pixels",
                     game->region[0], game->region[1], game->region[2], game->region[3], path,
                     game->width, game->height);
    } else {
        return true;
    }

    if (reader->error)
        reader->error->status = cause.status;
    return false;
}

// The game's texture may be scaled, so its size serves only where the image's is not known.
static void measure_game_texture(const fleck_description *description, const char *path,
                                 fleck_render_texture *texture)
{
    const fleck_asset *asset = fleck_description_asset(description, FLECK_LEFT_OUT, path);
    if (!asset)
        asset = fleck_description_asset(description, FLECK_ASSET_IMAGE, path);

    const fleck_game_texture *game = &texture->game;
    if (asset) {
        texture->size[0] = asset->content.image.width;
        texture->size[1] = asset->content.image.height;
    } else {
        texture->size[0] = has_atlas_region(game) ? game->region[2] : game->width;
        texture->size[1] = has_atlas_region(game) ? game->region[3] : game->height;
    }
}

bool fleck_read_texture(fleck_reader *reader, const char *name, bool is_mask,
                        fleck_render_texture *texture)
{
    char path[FLECK_ASSET_PATH_BYTES];
    *texture = (fleck_render_texture){0};
    if (!fleck_read_asset_path(reader, name, FLECK_ASSET_IMAGE, path))
        return false;

    // The game sees one spelling, on any system.
    for (char *slash = strchr(path, '\\'); slash && reader->definition->resolve;
         slash = strchr(slash, '\\'))
        *slash = '/';
    if (reader->definition->resolve && !resolve_texture(reader, path, is_mask, &texture->game))
        return false;
    if (texture->game.handle) {
        measure_game_texture(reader->description, path, texture);
        return true;
    }

    const void *found = NULL;
    if (!fleck_keep_asset(reader, path, FLECK_ASSET_IMAGE, &found))
        return false;
    const fleck_image *image = found;
    *texture = (fleck_render_texture){.image = image, .size = {image->width, image->height}};
    return true;
}

static bool read_region_pixels(fleck_reader *reader, fleck_render *render)
{
    const float *pixels = render->region_pixels;
    const int *size = render->texture.size;
    float *region = render->region;
    fleck_mark mark = fleck_enter(reader, "region_pixels");
    if (region[0] != 0 || region[1] != 0 || region[2] != 1 || region[3] != 1)
        return fleck_refuse(reader, "give either `region` or `region_pixels`");
    if (!size[0] || !size[1])
        return fleck_refuse(reader, "the game's `resolve` must give the texture's size");

    for (int axis = 0; axis < 2; axis++) {
        if (!(pixels[2 + axis] > 0) || pixels[axis] + pixels[2 + axis] > (float)size[axis])
            return fleck_refuse(reader,
                                "[left, top, width, height] must be a part of the texture, which "
                                "has %d by %d pixels",
                                size[0], size[1]);
        region[axis] = pixels[axis] / (float)size[axis];
        region[2 + axis] = pixels[2 + axis] / (float)size[axis];
    }

    fleck_leave(reader, mark);
    return true;
}

bool fleck_read_region(fleck_reader *reader, fleck_render *render)
{
    const float *pixels = render->region_pixels, *region = render->region;
    if (pixels[0] != 0 || pixels[1] != 0 || pixels[2] != 0 || pixels[3] != 0)
        return read_region_pixels(reader, render);

    if (region[2] > 0 && region[3] > 0 && region[0] + region[2] <= 1.001F &&
        region[1] + region[3] <= 1.001F)
        return true;
    return fleck_refuse_field(reader, "region",
                              "[left, top, width, height] must be a part of the texture");
}

// From fractions of an image to fractions of the game's texture that holds it.
static void place_region(const fleck_game_texture *game, const float part[4], float region[4])
{
    memcpy(region, part, 4 * sizeof *region);
    if (!has_atlas_region(game))
        return;

    const int size[2] = {game->width, game->height};
    for (int axis = 0; axis < 2; axis++) {
        const double start = game->region[axis], length = game->region[2 + axis];
        region[axis] = (float)((start + part[axis] * length) / size[axis]);
        region[2 + axis] = (float)(part[2 + axis] * length / size[axis]);
    }
}

void fleck_plan_textures(fleck_render *render)
{
    static const float whole[4] = {0, 0, 1, 1};
    fleck_material *material = &render->plan.material;
    const fleck_game_texture *game = &render->texture.game;

    material->image = game->handle ? &stand_in_image : render->texture.image;
    material->texture = game->handle;
    material->texture_size[0] = game->width;
    material->texture_size[1] = game->height;
    place_region(game, render->region, material->region);

    material->mask = render->mask.image;
    material->mask_texture = render->mask.game.handle;
    place_region(&render->mask.game, whole, material->mask_region);
}
