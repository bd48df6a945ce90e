// Unity's textures with their import settings, sprites, and the frames that a particle shows.
#include "import/unity/layers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ALPHA_NONE, ALPHA_OWN, ALPHA_FROM_GREY };

static const fleck_image *with_alpha(fleck_importer *importer, const fleck_image *image, int source)
{
    uint8_t *pixels = image && source != ALPHA_OWN
                          ? fleck_image_begin(importer, image->width, image->height)
                          : NULL;
    if (!pixels)
        return image;
    size_t bytes = (size_t)image->width * image->height * 4;
    memcpy(pixels, image->pixels, bytes);
    for (uint8_t *pixel = pixels; pixel < pixels + bytes; pixel += 4)
        pixel[3] = (uint8_t)(source == ALPHA_NONE ? 255 : (pixel[0] + pixel[1] + pixel[2]) / 3);
    return fleck_image_finish(importer, pixels, image->width, image->height);
}

// Sets the render's filter too.
static const fleck_image *load_texture(const unity_system *file, const char *path,
                                       fleck_node *render)
{
    fleck_importer *importer = file->importer;
    const fleck_image *image = fleck_image_from_file(importer, path);
    const fleck_node *settings = image ? fleck_unity_parse_meta(importer, path) : NULL;
    if (!strcmp(fleck_text_at(settings, "textureSettings.filterMode"), "0"))
        fleck_node_set_text(render, "filter", "nearest");
    bool grey = fleck_setting_flag(importer, settings, "grayScaleToAlpha", false);
    int source =
        fleck_setting_integer(importer, settings, "alphaUsage", grey ? ALPHA_FROM_GREY : ALPHA_OWN);
    if (source == ALPHA_OWN)
        return image;
    // Many systems may share the texture, and each copy would count against the limit on pixels.
    const fleck_node *known = fleck_index_get(importer, "with alpha", path);
    if (known)
        return fleck_description_image(importer->source, fleck_node_text(known, ""));
    image = with_alpha(importer, image, source);
    char name[32];
    fleck_image_name(image ? image->id : 0, name);
    fleck_index_set(importer, "with alpha", path,
                    fleck_node_set_text(fleck_source_add(importer, NULL, NULL), "", name));
    return image;
}

const char *fleck_unity_recycled_name(const fleck_node *meta, const fleck_node *reference)
{
    const char *id = fleck_text_at(reference, "fileID");
    return *id && !strpbrk(id, ".[]")
               ? fleck_text_at(fleck_node_find(meta, "fileIDToRecycleName"), id)
               : "";
}

// A sprite of a sheet holds its own id, or in old files has 21300000 + 2 · its index or a name
// that is listed under the id. NULL for one that is the whole texture.
static const fleck_node *find_sprite(const fleck_node *settings, const fleck_node *reference)
{
    const fleck_node *sprites = fleck_node_find(settings, "spriteSheet.sprites");
    const char *id = fleck_text_at(reference, "fileID"),
               *name = fleck_unity_recycled_name(settings, reference);
    for (int i = 0;
         !strcmp(fleck_text_at(settings, "spriteMode"), "2") && i < fleck_node_count(sprites);
         i++) {
        const fleck_node *sprite = fleck_node_child(sprites, i);
        char usual[16];
        snprintf(usual, sizeof usual, "%d", 21300000 + 2 * i);
        const char *own = fleck_text_at(sprite, "internalID");
        if (*name ? !strcmp(fleck_text_at(sprite, "name"), name)
                  : !strcmp(*own && strcmp(own, "0") != 0 ? own : usual, id))
            return sprite;
    }
    return NULL;
}

// A sprite's rectangle counts from the bottom left.
static const fleck_image *load_sprite(const unity_system *file, const fleck_node *reference,
                                      fleck_node *render)
{
    fleck_importer *importer = file->importer;
    const char *path = fleck_unity_path(file, reference);
    const fleck_image *image = path ? load_texture(file, path, render) : NULL;
    if (!image)
        return NULL;
    const fleck_node *box =
        fleck_node_find(find_sprite(fleck_unity_parse_meta(importer, path), reference), "rect");
    if (!box)
        return image;
    int height = fleck_setting_integer(importer, box, "height", 0);
    return fleck_image_crop(
        importer, image,
        (int[]){fleck_setting_integer(importer, box, "x", 0),
                image->height - height - fleck_setting_integer(importer, box, "y", 0),
                fleck_setting_integer(importer, box, "width", 0), height});
}

static bool uses_sprites(const unity_system *file, const fleck_node *module)
{
    return fleck_unity_number(file, module, "mode", 0) != 0;
}

static fleck_sheet gather_sprites(const unity_system *file, const fleck_node *module,
                                  fleck_node *render, const char **name)
{
    const fleck_node *list = fleck_node_find(module, "sprites");
    const fleck_image *frames[FLECK_MAX_SHEET_FRAMES];
    int count = 0;
    for (int i = 0; i < fleck_node_count(list); i++) {
        const fleck_node *reference = fleck_node_find(fleck_node_child(list, i), "sprite");
        const fleck_image *image =
            count < FLECK_MAX_SHEET_FRAMES ? load_sprite(file, reference, render) : NULL;
        if (image) {
            frames[count++] = image;
            *name = fleck_unity_path(file, reference);
        } else if (fleck_node_find(reference, "guid")) {
            fleck_import_warn(file->importer, "sprites",
                              "one is missing or cannot be read, and is left out");
        }
    }
    return fleck_make_sheet(file->importer, frames, count, false);
}

// frameOverTime and startFrame are fractions of the sheet, or of one row.
static void convert_flipbook(const unity_system *file, const fleck_node *module,
                             const fleck_sheet *sheet, fleck_node *render)
{
    bool one_row = fleck_unity_number(file, module, "animationType", 0) == 1 && sheet->rows > 1 &&
                   !uses_sprites(file, module);
    bool random_row =
        one_row && fleck_unity_number(file, module, "rowMode",
                                      fleck_unity_number(file, module, "randomRow", 0)) != 0;
    double frames = one_row ? sheet->columns : sheet->frames;
    double cycles = fleck_unity_number(file, module, "cycles", 1);
    double time_mode = fleck_unity_number(file, module, "timeMode", 0);
    fleck_node *flipbook = fleck_put_flipbook(render, sheet, "life");
    fleck_min_max range = fleck_unity_min_max(file, module, "startFrame", 0, frames);
    fleck_put_min_max(flipbook, "start", &range);
    range = fleck_unity_min_max(file, module, "frameOverTime", 0, frames);
    fleck_node_set_bool(flipbook, "random_row", random_row);
    if (one_row && !random_row) {
        double row = fleck_unity_number(file, module, "rowIndex", 0);
        row = FLECK_CLAMP(row, 0, sheet->rows - 1);
        fleck_node_set_number(flipbook, "rows", 1);
        fleck_node_set_numbers(render, "region",
                               (double[]){0, row / sheet->rows, 1, 1.0 / sheet->rows}, 4);
    }
    bool even = fabs(fleck_import_curve_at(&range.low, 0.25) / frames - 0.25) < 0.01 &&
                fabs(fleck_import_curve_at(&range.high, 0.75) / frames - 0.75) < 0.01;

    if (time_mode == 2) {
        fleck_node_set_text(flipbook, "mode", "fps");
        fleck_node_set_number(flipbook, "fps",
                              fabs(fleck_unity_number(file, module, "fps", 30)) * file->time_scale);
    } else if (even) {
        fleck_node_set_number(flipbook, "cycles", fabs(cycles));
    } else {
        fleck_node_set_text(flipbook, "mode", "curve");
        fleck_put_min_max(flipbook, "frame", &range);
        if (cycles != 1 && !fleck_min_max_is_flat(&range))
            fleck_import_warn(file->importer, "cycles",
                              "is left out: the curve of frames plays once");
    }
    if (time_mode == 1)
        fleck_import_warn(file->importer, "timeMode", "frames follow the life, not the speed");
}

static void put_tiling(const unity_layers *layers, const char *path, bool has_frames)
{
    const unity_material *surface = layers->surface;
    const bool nova = surface->family == UNITY_NOVA_SHADER;
    fleck_min_max moves[2];
    unity_uv uv;
    if (nova)
        fleck_unity_nova_moves(layers->file, surface->source, "_BaseMap", moves);
    fleck_unity_find_uv(layers, surface->texture, nova ? moves : NULL, &uv);

    const bool plain = uv.scale[0] == 1 && uv.scale[1] == 1 && fleck_min_max_is(&uv.offset[0], 0) &&
                       fleck_min_max_is(&uv.offset[1], 0);
    if (plain)
        return;
    if (has_frames) {
        fleck_import_warn(layers->file->importer, "m_Scale",
                          "is left out: frames are neither tiled nor offset");
        return;
    }

    fleck_unity_put_uv(layers, &uv);
    const fleck_node *meta = path ? fleck_unity_parse_meta(layers->file->importer, path) : NULL;
    if (!strcmp(fleck_text_at(meta, "textureSettings.wrapU"), "1") ||
        !strcmp(fleck_text_at(meta, "textureSettings.wrapMode"), "1"))
        fleck_node_set_text(layers->render, "wrap", "clamp");
}

static void put_main_texture(const unity_layers *layers, const fleck_node *frames)
{
    const unity_system *file = layers->file;
    const unity_material *surface = layers->surface;
    fleck_node *render = layers->render;
    fleck_importer *importer = file->importer;
    bool is_mesh = fleck_node_find(render, "mesh");

    // With no texture or one frame there is nothing to play; otherwise these are read below.
    fleck_setting_skip(importer, frames,
                       "mode sprites tiles* frameOverTime startFrame cycles timeMode fps "
                       "speedRange animationType rowMode randomRow rowIndex");

    const fleck_node *reference = fleck_node_find(surface->texture, "m_Texture");
    const char *name = fleck_text_at(reference, "guid");
    fleck_sheet sheet = {0};
    if (uses_sprites(file, frames))
        sheet = gather_sprites(file, frames, render, &name);
    if (!sheet.image && (!reference || fleck_unity_builtin(file, reference) != 0)) {
        if (!reference && !is_mesh &&
            surface->plain) // Unity's own particle texture is a soft dot too
            fleck_node_set_text(render, "texture", surface->plain);
        return;
    }
    if (!sheet.image) {
        const fleck_node *grid = uses_sprites(file, frames) ? NULL : frames;
        int columns = fleck_setting_integer(importer, grid, "tilesX", 1);
        int rows = fleck_setting_integer(importer, grid, "tilesY", 1);
        const char *path = fleck_unity_path(file, reference);
        name = path ? path : name;
        sheet = (fleck_sheet){path ? load_texture(file, path, render) : NULL,
                              FLECK_CLAMP(columns, 1, 256), FLECK_CLAMP(rows, 1, 256), 0};
        sheet.frames = sheet.columns * sheet.rows;
        if (sheet.image)
            put_tiling(layers, path, sheet.frames > 1);
    }
    if (surface->ignores_alpha)
        sheet.image = with_alpha(importer, sheet.image, ALPHA_NONE);
    if (layers->turned)
        sheet.image = fleck_image_rotate(importer, sheet.image, sheet.columns, sheet.rows, 3);
    fleck_put_texture(importer, render, sheet.image, "m_Texture", name);
    if (sheet.image && sheet.frames > 1)
        convert_flipbook(file, frames, &sheet, render);
    // A soft dot cannot stand in for a texture that is drawn opaque.
    if (!sheet.image && !is_mesh && !strcmp(surface->blend, "opaque"))
        fleck_node_set_text(render, "blend", "alpha");
}

void fleck_unity_put_material(const unity_system *file, fleck_node *render,
                              const unity_material *surface, const fleck_node *frames, bool turned)
{
    fleck_node_set_text(render, "blend", surface->blend);
    fleck_node_set_bool(render, "lit", fleck_node_find(render, "mesh") && surface->lit);
    fleck_node_set_number(render, "soft", surface->soft);
    fleck_node_set_numbers(render, "near_fade", surface->near_fade, 2);

    const unity_layers layers = {file, surface, render, turned};
    put_main_texture(&layers, frames);
    if (surface->family == UNITY_NOVA_SHADER)
        fleck_unity_put_nova_layers(&layers);
    else
        fleck_unity_put_standard_layers(&layers);
}
