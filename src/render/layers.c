#include "layers.h"

#include <string.h>

typedef struct mapped_image {
    float rectangle[4];
    float scale[2], offset[2];
    float per_age[2], layer, polar;
} mapped_image;

typedef struct scaled_image {
    float rectangle[4];
    float layer, scale, unused[2];
} scaled_image;

// As shaders/layer_row.glsl has it.
typedef struct layer_row {
    mapped_image main, warp, detail, mask;
    float flags, decal_depth, edge_width, fresnel_power;
    float edge_color[4];
    scaled_image ramp, fresnel, glow;
    scaled_image normal_map, positive, negative, motion;
} layer_row;

_Static_assert(sizeof(layer_row) == (size_t)28 * TEXEL_BYTES, "the shaders read 28 texels");

int fleck_layer_images(const fleck_layers *layers, material_image images[MAX_MATERIAL_IMAGES],
                       int count)
{
    const fleck_image *const data[] = {
        layers->warp,       layers->ramp.image, layers->fresnel.image, layers->glow.image,
        layers->normal_map, layers->six_way[0], layers->six_way[1],    layers->motion};
    FLECK_ASSERT(count + 1 + FLECK_COUNT_OF(data) <= MAX_MATERIAL_IMAGES);
    if (layers->detail)
        images[count++] = (material_image){layers->detail, IMAGE_STRAIGHT};
    for (int i = 0; i < FLECK_COUNT_OF(data); i++)
        if (data[i])
            images[count++] = (material_image){data[i], IMAGE_DATA};
    return count;
}

uint32_t fleck_layers_variant(const fleck_layers *layers)
{
    const bool volume =
        layers->normal_map || layers->six_way[0] || layers->motion || layers->decal_depth > 0;
    return FLECK_VARIANT_RICH | FLECK_VARIANT_LAYERED | (volume ? FLECK_VARIANT_VOLUME : 0);
}

static float layer_flags(const fleck_layers *layers)
{
    // From the lowest bit up.
    const bool flags[] = {layers->border,
                          layers->warp,
                          layers->detail,
                          layers->detail_adds,
                          layers->ramp.image,
                          layers->ramp_input == FLECK_RAMP_BY_ALPHA,
                          layers->ramp_input == FLECK_RAMP_BY_EROSION,
                          layers->erodes,
                          layers->cutout,
                          layers->fresnel.image,
                          layers->cull == FLECK_CULL_BACK,
                          layers->cull == FLECK_CULL_FRONT,
                          layers->normal_map,
                          layers->six_way[0] && layers->six_way[1],
                          layers->motion,
                          layers->glow.image};
    int bits = 0;
    for (int i = 0; i < FLECK_COUNT_OF(flags); i++)
        bits |= flags[i] << i;
    return (float)bits;
}

static mapped_image map_image(fleck_planner *planner, const fleck_image *image, image_use use,
                              const fleck_uv_map *map)
{
    const atlas_entry entry = fleck_entry_of(planner, (material_image){image, use});
    return (mapped_image){{(float)entry.x, (float)entry.y, (float)entry.width, (float)entry.height},
                          {map->scale[0], map->scale[1]},
                          {map->offset[0], map->offset[1]},
                          {map->per_age[0], map->per_age[1]},
                          (float)entry.layer,
                          map->polar ? 1 : 0};
}

static scaled_image scale_image(fleck_planner *planner, const fleck_image *image, float scale)
{
    const atlas_entry entry = fleck_entry_of(planner, (material_image){image, IMAGE_DATA});
    return (scaled_image){
        .rectangle = {(float)entry.x, (float)entry.y, (float)entry.width, (float)entry.height},
        .layer = (float)entry.layer,
        .scale = scale};
}

// A game's texture may be a part of its own atlas, so then a map's frames fill all of it.
static scaled_image first_frame(fleck_planner *planner, const fleck_material *material,
                                const fleck_image *image, float strength)
{
    scaled_image map = scale_image(planner, image, strength);
    const int cells[2] = {FLECK_MAX(material->columns, 1), FLECK_MAX(material->rows, 1)};
    for (int axis = 0; axis < 2; axis++) {
        if (!material->texture) {
            map.rectangle[axis] += material->region[axis] * map.rectangle[2 + axis];
            map.rectangle[2 + axis] *= material->region[2 + axis];
        }
        map.rectangle[2 + axis] /= (float)cells[axis];
    }
    return map;
}

size_t fleck_write_layers(fleck_planner *planner, const fleck_material *material)
{
    const fleck_layers *layers = material->layers;
    const size_t first = planner->table.used / TEXEL_BYTES;
    layer_row *row = fleck_planner_extend(planner, &planner->table, sizeof *row);
    if (!row)
        return 0;

    *row = (layer_row){
        .main = map_image(planner, NULL, IMAGE_DATA, &layers->uv),
        .warp = map_image(planner, layers->warp, IMAGE_DATA, &layers->warp_uv),
        .detail = map_image(planner, layers->detail, IMAGE_STRAIGHT, &layers->detail_uv),
        .mask = map_image(planner, NULL, IMAGE_DATA, &layers->mask_uv),
        .flags = layer_flags(layers),
        .decal_depth = layers->decal_depth,
        .edge_width = layers->edge_width,
        .fresnel_power = layers->fresnel_power,
        .ramp = scale_image(planner, layers->ramp.image, layers->ramp.scale),
        .fresnel = scale_image(planner, layers->fresnel.image, layers->fresnel.scale),
        .glow = scale_image(planner, layers->glow.image, layers->glow.scale),
        .normal_map = first_frame(planner, material, layers->normal_map, layers->normal_strength),
        .positive = first_frame(planner, material, layers->six_way[0], 1),
        .negative = first_frame(planner, material, layers->six_way[1], 1),
        .motion = first_frame(planner, material, layers->motion, layers->motion_strength),
    };
    memcpy(row->edge_color, layers->edge_color, sizeof row->edge_color);
    return first;
}
