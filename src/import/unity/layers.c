// Writes a material's further textures, and the options of Unity's own particle shaders.
#include "import/unity/layers.h"

#include "core/base/maths.h"

#include <math.h>
#include <string.h>

static fleck_min_max mapped(const fleck_min_max *range, double factor, double offset)
{
    return (fleck_min_max){fleck_import_curve_mapped(&range->low, factor, offset),
                           fleck_import_curve_mapped(&range->high, factor, offset)};
}

// Unity's v runs upward and Fleck's downward: 1 − (scale · (1 − v) + offset).
void fleck_unity_find_uv(const unity_layers *layers, const fleck_node *texture,
                         const fleck_min_max moves[2], unity_uv *uv)
{
    const fleck_min_max still = fleck_min_max_constants(0, 0);
    for (int axis = 0; axis < 2; axis++) {
        const double scale = fleck_unity_number(layers->file, texture,
                                                axis ? "m_Scale.y" : "m_Scale.x", 1),
                     offset = fleck_unity_number(layers->file, texture,
                                                 axis ? "m_Offset.y" : "m_Offset.x", 0);
        const bool flipped = axis == 1 && !layers->turned;
        uv->scale[axis ^ layers->turned] = scale;
        uv->offset[axis ^ layers->turned] = mapped(moves ? &moves[axis] : &still, flipped ? -1 : 1,
                                                   flipped ? 1 - scale - offset : offset);
    }
}

void fleck_unity_put_uv(const unity_layers *layers, const unity_uv *uv)
{
    fleck_node_set_numbers(layers->render, "uv_scale", uv->scale, 2);
    fleck_put_min_max(layers->render, "uv_offset[0]", &uv->offset[0]);
    fleck_put_min_max(layers->render, "uv_offset[1]", &uv->offset[1]);
}

const fleck_image *fleck_unity_map_image(const unity_layers *layers, const char *property,
                                         const char **path)
{
    const fleck_node *reference = fleck_node_find(
        fleck_unity_property(layers->surface->source, "m_TexEnvs", property), "m_Texture");
    if (!fleck_node_find(reference, "guid"))
        return NULL;

    *path = fleck_unity_path(layers->file, reference);
    const fleck_image *image = *path ? fleck_image_from_file(layers->file->importer, *path) : NULL;
    if (!image)
        fleck_import_warn(layers->file->importer, property,
                          "is missing or cannot be read, and is left out");
    return image;
}

// `values` has what a shader reads for each stored red, green or blue.
static void convert_texel(const unity_map *map, bool turned, const uint8_t values[256],
                          const uint8_t from[4], uint8_t to[4])
{
    uint8_t picked[2];
    for (int i = 0; i < 2; i++)
        picked[i] = map->channels[i] == 3 ? from[3] : values[from[map->channels[i]]];

    if (map->kind == UNITY_MAP_MASK) {
        memcpy(to, (uint8_t[]){picked[0], picked[0], picked[0], 255}, 4);
    } else if (map->kind == UNITY_MAP_FLOW) {
        memcpy(to,
               (uint8_t[]){picked[turned], turned ? picked[0] : (uint8_t)(255 - picked[1]), 0, 255},
               4);
    } else if (map->kind == UNITY_MAP_NORMAL) {
        memcpy(to,
               (uint8_t[]){from[turned], turned ? (uint8_t)(255 - from[0]) : from[1], from[2], 255},
               4);
    } else {
        for (int i = 0; i < 4; i++)
            to[i] = (uint8_t)(from[i] * (map->tint ? FLECK_CLAMP(map->tint[i], 0, 1) : 1) + 0.5);
    }
}

// A layer has no offset of its own, so the image is rolled by `start`.
static const fleck_image *convert_map(const unity_layers *layers, const unity_map *map,
                                      const fleck_image *image, const char *path,
                                      const double start[2])
{
    fleck_importer *importer = layers->file->importer;
    const fleck_node *meta = fleck_unity_parse_meta(importer, path);
    const bool decoded = layers->file->space == FLECK_LINEAR &&
                         strcmp(fleck_text_at(meta, "mipmaps.sRGBTexture"), "0") != 0;
    uint8_t values[256];
    for (int i = 0; i < 256; i++)
        values[i] = (uint8_t)(decoded ? fleck_srgb_to_linear(i / 255.0) * 255 + 0.5 : i);

    if (layers->turned)
        image = fleck_image_rotate(importer, image, 1, 1, 3);
    uint8_t *pixels = image ? fleck_image_begin(importer, image->width, image->height) : NULL;
    if (!pixels)
        return NULL;

    const size_t width = (size_t)image->width, height = (size_t)image->height;
    const size_t left = (size_t)((start[0] - floor(start[0])) * (double)width + 0.5),
                 top = (size_t)((start[1] - floor(start[1])) * (double)height + 0.5);
    for (size_t row = 0; row < height; row++)
        for (size_t column = 0; column < width; column++)
            convert_texel(map, layers->turned, values,
                          image->pixels +
                              4 * ((row + top) % height * width + (column + left) % width),
                          pixels + 4 * (row * width + column));
    return fleck_image_finish(importer, pixels, image->width, image->height);
}

// An offset over the life becomes a start and a steady scroll.
static void fit_scroll(const unity_layers *layers, const char *property,
                       const fleck_min_max *offset, double *start, double *scroll)
{
    *start = fleck_import_curve_at(&offset->low, 0);
    const double travel = fleck_import_curve_at(&offset->low, 1) - *start;
    *scroll = travel / fmax(layers->file->life, 1e-3);

    bool steady = fleck_import_curves_equal(&offset->low, &offset->high);
    for (int quarter = 1; quarter < 4; quarter++)
        steady &= fabs(fleck_import_curve_at(&offset->low, quarter / 4.0) - *start -
                       travel * quarter / 4) < 0.05;
    if (!steady)
        fleck_import_warn(layers->file->importer, property,
                          "its offset becomes one steady scroll for all particles");
    if (travel != 0)
        fleck_node_set_text(layers->render, "uv_scroll_by", "age");
}

bool fleck_unity_put_map(const unity_layers *layers, const unity_map *map)
{
    static const char *const fields[][3] = {
        [UNITY_MAP_COLOR] = {"detail.texture", "detail.uv_scale", "detail.uv_scroll"},
        [UNITY_MAP_MASK] = {"mask", "mask_scale", "mask_scroll"},
        [UNITY_MAP_FLOW] = {"warp.texture", "warp.uv_scale", "warp.uv_scroll"},
        [UNITY_MAP_NORMAL] = {"normal_map.texture"}};
    const char *path = NULL;
    const fleck_image *image = fleck_unity_map_image(layers, map->property, &path);
    if (!image)
        return false;

    unity_uv uv;
    double start[2] = {0, 0}, scroll[2] = {0, 0};
    fleck_unity_find_uv(layers,
                        fleck_unity_property(layers->surface->source, "m_TexEnvs", map->property),
                        map->moves, &uv);
    for (int axis = 0; axis < 2 && map->kind != UNITY_MAP_NORMAL; axis++)
        fit_scroll(layers, map->property, &uv.offset[axis], &start[axis], &scroll[axis]);
    image = convert_map(layers, map, image, path, start);
    if (!image)
        return false;

    fleck_put_image(layers->file->importer, layers->render, fields[map->kind][0], image, path);
    if (map->kind != UNITY_MAP_NORMAL) {
        fleck_node_set_numbers(layers->render, fields[map->kind][1], uv.scale, 2);
        fleck_node_set_numbers(layers->render, fields[map->kind][2], scroll, 2);
    }
    return true;
}

static void put_distortion(const unity_layers *layers)
{
    const fleck_node *material = layers->surface->source;
    if (fleck_unity_float(layers->file, material, "_DistortionBlend", 0.5) < 0.5) {
        fleck_import_warn(layers->file->importer, "_DistortionBlend",
                          "the distortion is left out: mostly the colour shows");
        return;
    }

    const double strength =
        fleck_unity_float(layers->file, material, "_DistortionStrength", 1) * 0.1;
    fleck_node_set_number(layers->render, "distortion", FLECK_CLAMP(strength / 4, -1, 1));
    fleck_import_warn(
        layers->file->importer, "_DistortionStrength",
        "bends the scene by the texture's alpha, not by the normal map, and draws no colour");
}

// Custom1 is what a shader of the game's own is most likely to read.
static void put_custom_data(const unity_layers *layers)
{
    for (int i = 0; i < fleck_unity_custom_count(layers->file, 0); i++) {
        const fleck_min_max value = fleck_unity_custom_data(layers->file, 0, i);
        fleck_put_min_max(layers->render, "custom[+]", &value);
    }
    if (fleck_unity_custom_count(layers->file, 1))
        fleck_import_warn(layers->file->importer, "CustomDataModule",
                          "Custom2 is left out; Custom1 is the render's `custom`");
}

void fleck_unity_put_standard_layers(const unity_layers *layers)
{
    const unity_system *file = layers->file;
    const fleck_node *material = layers->surface->source;
    if (layers->surface->family == UNITY_UNKNOWN_SHADER) {
        put_custom_data(layers);
        return;
    }

    // Unity's own shaders read no custom data.
    fleck_setting_skip(file->importer, fleck_unity_module(file, "CustomDataModule"), "*");
    if (fleck_node_find(layers->render, "flipbook") &&
        (fleck_unity_has_keyword(material, "_REQUIRE_UV2") ||
         fleck_unity_has_keyword(material, "_FLIPBOOKBLENDING_ON")))
        fleck_node_set_bool(layers->render, "flipbook.blend", true);

    if (fleck_unity_has_keyword(material, "EFFECT_BUMP") ||
        fleck_unity_has_keyword(material, "_DISTORTION_ON"))
        put_distortion(layers);
    else if (layers->surface->lit && fleck_unity_has_keyword(material, "_NORMALMAP") &&
             fleck_unity_put_map(layers,
                                 &(unity_map){.property = "_BumpMap", .kind = UNITY_MAP_NORMAL}))
        fleck_node_set_number(layers->render, "normal_map.strength",
                              fleck_unity_float(file, material, "_BumpScale", 1));

    if (layers->surface->glows_by_map &&
        fleck_unity_put_map(layers, &(unity_map){.property = "_EmissionMap",
                                                 .kind = UNITY_MAP_COLOR,
                                                 .tint = layers->surface->glow}))
        fleck_node_set_text(layers->render, "detail.mode", "add");

    // Fleck cuts what is opaque at a half.
    const double cutoff = fleck_unity_float(file, material, "_Cutoff", 0.5);
    if (fleck_unity_has_keyword(material, "_ALPHATEST_ON") && cutoff != 0.5) {
        fleck_node_set_bool(layers->render, "cutout", true);
        fleck_node_set_number(layers->render, "erosion", FLECK_CLAMP(cutoff, 0, 1));
        fleck_node_set_number(layers->render, "erosion_softness", 0.001);
    }
}
