// Plans the uploads of a list: each image once, with the mipmaps of that image alone, and each
// mesh.
#include "materials.h"

#include <stdio.h>

static size_t bytes_of(const fleck_texel_upload *upload)
{
    return (size_t)upload->width * (size_t)upload->height * 4;
}

// The texels of the next level that lie wholly inside this one's. The shader reads no others.
static fleck_texel_upload next_level(fleck_texel_upload level)
{
    int right = (level.x + level.width) / 2, bottom = (level.y + level.height) / 2;
    level.offset += bytes_of(&level);
    level.level++;
    level.x = (level.x + 1) / 2;
    level.y = (level.y + 1) / 2;
    level.width = right - level.x;
    level.height = bottom - level.y;
    return level;
}

static void halve(const texel_converter *converter, uint8_t *data, const fleck_texel_upload *from,
                  const fleck_texel_upload *to)
{
    const size_t pitch = (size_t)from->width * 4;
    const uint8_t *corner = data + from->offset + (size_t)(2 * to->y - from->y) * pitch +
                            (size_t)(2 * to->x - from->x) * 4;

    for (size_t row = 0; row < (size_t)to->height; row++)
        fleck_texels_halve_row(converter, corner + 2 * row * pitch, corner + (2 * row + 1) * pitch,
                               to->width, data + to->offset + row * (size_t)to->width * 4);
}

static bool upload_image(fleck_planner *planner, fleck_color_space space, atlas_entry *entry,
                         const fleck_image *image)
{
    enum { MAX_LEVELS = 32 };
    const int max_level = fleck_atlas_max_level(&planner->atlases[space]);
    fleck_texel_upload levels[MAX_LEVELS + 1] = {{space, 0, entry->layer, entry->x, entry->y,
                                                  entry->width, entry->height, planner->data.used}};
    int count = 0;
    for (; count <= max_level && levels[count].width > 0 && levels[count].height > 0; count++)
        levels[count + 1] = next_level(levels[count]);

    if (!fleck_planner_extend(planner, &planner->data, levels[count].offset - levels[0].offset) ||
        !fleck_buffer_append(&planner->texel_uploads, &planner->allocator, levels,
                             (size_t)count * sizeof *levels))
        return false;

    uint8_t *data = planner->data.data;
    texel_converter converter;
    fleck_texels_begin(&converter, image, entry->use, space, entry->width, entry->height);
    for (int row = 0; row < entry->height; row++)
        fleck_texels_convert_row(&converter, row,
                                 data + levels[0].offset + (size_t)row * (size_t)entry->width * 4);
    for (int i = 1; i < count; i++)
        halve(&converter, data, &levels[i - 1], &levels[i]);

    entry->uploaded = true;
    return true;
}

static void warn_if_scaled(fleck_planner *planner, const atlas_entry *entry,
                           const fleck_image *image)
{
    if (entry->width == image->width && entry->height == image->height)
        return;

    char message[160];
    snprintf(message, sizeof message,
             "a texture of %dx%d is scaled down to %dx%d: this device takes %d pixels a side",
             image->width, image->height, entry->width, entry->height, planner->device.max_side);
    planner->scaled_textures++;
    if (planner->options.warn)
        planner->options.warn(planner->options.warn_user, "", message);
}

// False if memory runs out.
static bool upload_new_images(fleck_planner *planner)
{
    for (int i = 0; i < planner->list.material_count; i++) {
        material_image images[MAX_MATERIAL_IMAGES];
        int count = fleck_material_images(fleck_list_material(&planner->list, i), images);

        for (const material_image *source = images; source < images + count; source++) {
            fleck_color_space space = atlas_for(planner, source->use);
            atlas_entry *entry =
                fleck_atlas_find(&planner->atlases[space], source->image, source->use);
            if (entry->uploaded)
                continue;
            if (!upload_image(planner, space, entry, source->image))
                return false;
            warn_if_scaled(planner, entry, source->image);
        }
    }
    return true;
}

static atlas_limits limits_of(const fleck_planner *planner)
{
    return (atlas_limits){planner->device.max_side, planner->device.max_layers};
}

// Sets `any_new` if one of them has to be uploaded.
static bool add_images(fleck_planner *planner, int index, bool *any_new, fleck_error *error)
{
    material_image images[MAX_MATERIAL_IMAGES];
    int count = fleck_material_images(fleck_list_material(&planner->list, index), images);

    for (const material_image *source = images; source < images + count; source++) {
        const fleck_image *image = source->image;
        if (image->width < 1 || image->height < 1 || !image->pixels)
            return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                              "material %d has an image of %dx%d with no pixels", index,
                              image->width, image->height);

        const atlas_entry *entry =
            fleck_atlas_add(&planner->atlases[atlas_for(planner, source->use)], image, source->use,
                            planner->draws, limits_of(planner), &planner->allocator);
        if (!entry)
            return fleck_fail_memory(error, NULL);
        if (!entry->uploaded)
            *any_new = true;
    }
    return true;
}

static bool plan_images(fleck_planner *planner, fleck_error *error)
{
    bool any_new = false;
    for (int i = 0; i < planner->list.material_count; i++)
        if (!add_images(planner, i, &any_new, error))
            return false;

    for (int space = 0; space < COLOR_SPACES; space++) {
        texture_atlas *atlas = &planner->atlases[space];
        if (!fleck_atlas_settle(atlas, planner->draws, limits_of(planner), error))
            return false;
        if (!atlas->entry_count)
            continue;

        planner->plan.atlases[space] =
            (fleck_plan_atlas){atlas->size.width, atlas->size.height, atlas->size.layers,
                               fleck_atlas_max_level(atlas) + 1, !atlas->allocated};
        atlas->allocated = true;
    }

    return !any_new || upload_new_images(planner) || fleck_fail_memory(error, NULL);
}

static bool find_uses(fleck_planner *planner, uint64_t draw, fleck_error *error)
{
    const fleck_draw_list *list = &planner->list;
    planner->uses.used = 0;
    material_use *uses =
        fleck_planner_extend(planner, &planner->uses, (size_t)list->material_count * sizeof *uses);
    if (!uses)
        return fleck_fail_memory(error, NULL);

    planner->any_variant = 0;
    planner->every_variant = UINT32_MAX;
    planner->reads_depth = false;
    for (int i = 0; i < list->material_count; i++) {
        const fleck_material *material = fleck_list_material(list, i);
        uses[i] = (material_use){fleck_material_variant(material), -1, false};
        planner->any_variant |= uses[i].variant;
        planner->every_variant &= uses[i].variant;
        if (fleck_material_reads_depth(material))
            planner->reads_depth = true;
        if (!material->mesh)
            continue;

        if (!material->mesh->vertex_count || !material->mesh->index_count)
            return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                              "material %d has a mesh with no triangles", i);
        uses[i].mesh = fleck_use_mesh(planner, material->mesh, draw);
        if (uses[i].mesh < 0)
            return fleck_fail_memory(error, NULL);
    }

    fleck_order_faces(planner);
    return true;
}

bool fleck_plan_uploads(fleck_planner *planner, uint64_t draw, fleck_error *error)
{
    const fleck_color_space space = planner->list.color_space;
    FLECK_ASSERT(space == FLECK_LINEAR || space == FLECK_GAMMA);
    planner->plan.color_space = space;

    if (!plan_images(planner, error) || !find_uses(planner, draw, error))
        return false;
    planner->uploaded_bytes = planner->data.used;
    return true;
}
