#include "materials.h"

#include "layers.h"

#include <string.h>

// As in shaders/particle.glsl.
enum {
    FLAG_NEAREST = 1,
    FLAG_REPEAT = 2,
    FLAG_LIT = 4,
    FLAG_MASK = 8,
    FLAG_SOLID = 16,
    FLAG_LAYERS = 32,
    FLAG_VALUES = 64,
    FLAG_BACK_FIRST = 128,
    FLAG_FRONT_FIRST = 256,
};

static material_image color_image(const fleck_material *material)
{
    bool premultiplied = material->blend == FLECK_BLEND_PREMULTIPLIED;
    return (material_image){material->texture ? NULL : material->image,
                            premultiplied ? IMAGE_PREMULTIPLIED : IMAGE_STRAIGHT};
}

static material_image mask_image(const fleck_material *material)
{
    return (material_image){material->mask, IMAGE_MASK};
}

int fleck_material_images(const fleck_material *material,
                          material_image images[MAX_MATERIAL_IMAGES])
{
    int count = 0;
    if (color_image(material).image)
        images[count++] = color_image(material);
    if (material->mask)
        images[count++] = mask_image(material);
    return material->layers ? fleck_layer_images(material->layers, images, count) : count;
}

uint32_t fleck_material_variant(const fleck_material *material)
{
    if (material->layers)
        return fleck_layers_variant(material->layers);

    bool rich = material->soft > 0 || material->lit || material->mask || material->mask_texture ||
                material->near_fade[1] > 0;
    return rich ? FLECK_VARIANT_RICH : 0;
}

bool fleck_material_reads_depth(const fleck_material *material)
{
    return material->soft > 0 || (material->layers && material->layers->decal_depth > 0);
}

static int flags_of(const fleck_planner *planner, const fleck_material *material, material_use use)
{
    int flags = 0;
    if (material->nearest)
        flags |= FLAG_NEAREST;
    if (material->repeat)
        flags |= FLAG_REPEAT;
    if (material->lit)
        flags |= FLAG_LIT;
    if (material->mask || material->mask_texture)
        flags |= FLAG_MASK;
    if (material->layers)
        flags |= FLAG_LAYERS;
    if (material->has_values)
        flags |= FLAG_VALUES;
    if (use.mesh < 0)
        return flags;

    const mesh_slot *mesh = (const mesh_slot *)planner->meshes.data + use.mesh;
    if (fleck_is_solid(material, mesh))
        flags |= FLAG_SOLID;
    if (use.far_side_first)
        flags |= mesh->bulge > 0 ? FLAG_BACK_FIRST : FLAG_FRONT_FIRST;
    return flags;
}

atlas_entry fleck_entry_of(fleck_planner *planner, material_image source)
{
    if (!source.image)
        return (atlas_entry){.width = 1, .height = 1};

    const atlas_entry *entry = fleck_atlas_find(&planner->atlases[atlas_for(planner, source.use)],
                                                source.image, source.use);
    FLECK_ASSERT(entry);
    return *entry;
}

static material_row row_of(fleck_planner *planner, const fleck_material *material, material_use use)
{
    atlas_entry image = fleck_entry_of(planner, color_image(material));
    atlas_entry mask = fleck_entry_of(planner, mask_image(material));
    float width = (float)image.width, height = (float)image.height;

    material_row row = {
        .region = {(float)image.x + material->region[0] * width,
                   (float)image.y + material->region[1] * height, material->region[2] * width,
                   material->region[3] * height},
        .columns = (float)FLECK_MAX(material->columns, 1),
        .rows = (float)FLECK_MAX(material->rows, 1),
        .frames = (float)FLECK_MAX(material->frames, 1),
        .layer = (float)image.layer,
        .uv_scale = {material->uv_scale[0], material->uv_scale[1]},
        .uv_offset = {material->uv_offset[0], material->uv_offset[1]},
        .pivot = {material->pivot[0], material->pivot[1]},
        .min_pixels = material->min_pixels,
        .snap = material->snap,
        .form = (float)material->form,
        .blend = (float)material->blend,
        .flags = (float)flags_of(planner, material, use),
        .emissive = material->emissive,
        .soft = material->soft,
        .near_fade = {material->near_fade[0], material->near_fade[1]},
        .distortion = material->distortion,
        .mask_region = {(float)mask.x, (float)mask.y, (float)mask.width, (float)mask.height},
        .mask_layer = (float)mask.layer,
        .erosion_softness = FLECK_MAX(material->erosion_softness, 1e-4F),
    };
    if (material->mask_texture)
        memcpy(row.mask_region, material->mask_region, sizeof row.mask_region);
    return row;
}

bool fleck_write_table(fleck_planner *planner)
{
    const fleck_draw_list *list = &planner->list;
    const material_use *uses = planner->uses.data;
    fleck_buffer *table = &planner->table;
    if (!fleck_planner_extend(planner, table, (size_t)list->material_count * sizeof(material_row)))
        return false;

    for (int i = 0; i < list->material_count; i++) {
        const fleck_material *material = fleck_list_material(list, i);
        material_row row = row_of(planner, material, uses[i]);
        if (material->layers) {
            const size_t first = fleck_write_layers(planner, material);
            if (!first)
                return false;
            row.layers = (float)first;
        }
        ((material_row *)table->data)[i] = row;
    }

    // It is uploaded in whole lines.
    const size_t line = (size_t)FLECK_TABLE_WIDTH * TEXEL_BYTES;
    size_t padding = line - 1 - (table->used - 1) % line;
    void *rest = fleck_planner_extend(planner, table, padding);
    if (!rest)
        return false;
    memset(rest, 0, padding);
    return true;
}
