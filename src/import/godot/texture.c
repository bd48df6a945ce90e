// Godot's textures, from files or made by the scene, and their frames.
#include "import/godot/godot.h"

#include "import/common/images.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { PLACEHOLDER_PIXELS = 32, GRADIENT_PIXELS = 512 };

static double number(const godot_emitter *file, const fleck_node *owner, const char *key,
                     double otherwise)
{
    return fleck_setting_number(file->importer, owner, key, otherwise);
}

static const fleck_image *render_gradient(const godot_emitter *file, const fleck_node *texture,
                                          double size[2])
{
    bool plane = fleck_find_word(fleck_godot_type(texture), "2D") != NULL;
    double strip_width = file->godot4 ? 256 : 2048;
    size[0] = number(file, texture, "width", plane ? 64 : strip_width);
    size[1] = plane ? number(file, texture, "height", 64) : 1;
    fleck_setting_skip(file->importer, texture, "use_hdr"); // Fleck's textures have 8 bits
    int width = (int)FLECK_CLAMP(size[0], 1, GRADIENT_PIXELS);
    int height = (int)FLECK_CLAMP(size[1], 1, GRADIENT_PIXELS);
    double from[2] = {0, 0};
    double to[2] = {1, 0};
    fleck_godot_numbers(file->importer, texture, "fill_from", from, 2);
    fleck_godot_numbers(file->importer, texture, "fill_to", to, 2);
    double along[2] = {to[0] - from[0], to[1] - from[1]};
    double length = fmax(hypot(along[0], along[1]), 1e-9);
    double fill = number(file, texture, "fill", 0);
    fleck_warn_unless_default(file->importer, texture, "repeat", 0);
    fleck_import_gradient gradient;
    fleck_godot_gradient(file->importer, texture, "gradient", &gradient);
    uint8_t *pixels = fleck_image_begin(file->importer, width, height);
    for (int i = 0; pixels && i < width * height; i++) {
        int row = i / width;
        double x = (double)(i % width) / FLECK_MAX(width - 1, 1) - from[0];
        double y = (double)row / FLECK_MAX(height - 1, 1) - from[1];
        double offset = (x * along[0] + y * along[1]) / (length * length);
        if (fill == 1)
            offset = hypot(x, y) / length;
        else if (fill == 2)
            offset = fmax(fabs(x), fabs(y)) / fmax(fmax(fabs(along[0]), fabs(along[1])), 1e-9);
        double color[4];
        fleck_import_gradient_at(&gradient, FLECK_CLAMP(offset, 0, 1), color);
        for (int channel = 0; channel < 4; channel++)
            pixels[4 * i + channel] = (uint8_t)(FLECK_CLAMP(color[channel], 0, 1) * 255 + 0.5);
    }
    return fleck_image_finish(file->importer, pixels, width, height);
}

static const fleck_image *embedded_image(const godot_emitter *file, const fleck_node *texture)
{
    fleck_text bytes = {0};
    const fleck_node *data = fleck_godot_image_data(file->importer, texture, &bytes);
    int width = fleck_setting_integer(file->importer, data, "width", 0);
    int height = fleck_setting_integer(file->importer, data, "height", 0);
    bool usable =
        fleck_same_word(fleck_setting_text(file->importer, data, "format", ""), "RGBA8") &&
        bytes.data && (double)width * height * 4 <= (double)bytes.size;
    uint8_t *pixels = usable ? fleck_image_begin(file->importer, width, height) : NULL;
    if (pixels)
        memcpy(pixels, bytes.data, (size_t)width * height * 4);
    fleck_text_free(&bytes);
    return fleck_image_finish(file->importer, pixels, width, height);
}

// Godot 3 keeps the filter with the texture, in a file beside it.
static bool is_imported_unfiltered(const char *path)
{
    char settings[FLECK_PATH_BYTES];
    fleck_text text;
    snprintf(settings, sizeof settings, "%.4000s.import", path);
    if (!fleck_source_read(settings, &text))
        return false;
    bool nearest = strstr(text.data, "flags/filter=false") != NULL;
    fleck_text_free(&text);
    return nearest;
}

void fleck_godot_convert_texture(const godot_emitter *file, const fleck_node *owner,
                                 const char *key, fleck_node *render, double size[2])
{
    fleck_importer *importer = file->importer;
    size[0] = size[1] = 1;
    if (!fleck_setting(importer, owner, key)) {
        fleck_node_set_text(render, "texture", "builtin:square");
        return;
    }
    const fleck_node *texture = fleck_godot_resource(importer, owner, key);
    double region[4] = {0};
    if (fleck_same_word(fleck_godot_type(texture), "AtlasTexture") &&
        !fleck_node_find(texture, "@path")) {
        fleck_godot_numbers(importer, texture, "region", region, 4);
        texture = fleck_godot_resource(importer, texture, "atlas");
    }
    const char *path = fleck_setting_text(importer, texture, "@file", NULL);
    bool painted = !path && fleck_starts_with(fleck_godot_type(texture), "Gradient");
    const fleck_image *image = path      ? fleck_image_from_file(importer, path)
                               : painted ? render_gradient(file, texture, size)
                                         : embedded_image(file, texture);
    if (image && (file->nearest || (path && !file->godot4 && is_imported_unfiltered(path))))
        fleck_node_set_text(render, "filter", "nearest");
    int box[4];
    for (int i = 0; i < 4; i++)
        box[i] = (int)FLECK_CLAMP(region[i], -1e6, 1e6);
    if (box[2] > 0)
        image = fleck_image_crop(importer, image, box);
    if (!painted) {
        size[0] = image ? image->width : PLACEHOLDER_PIXELS;
        size[1] = image ? image->height : PLACEHOLDER_PIXELS;
    }
    const char *name = fleck_setting_text(importer, texture, "@path",
                                          painted ? "gradient" : fleck_godot_type(texture));
    fleck_put_texture(importer, render, image, key, *name ? name : key);
}

// The frame is (anim_offset + anim_speed · the fraction of life) · the number of frames.
void fleck_godot_convert_flipbook(const godot_emitter *file, const fleck_node *owner,
                                  const char *columns_key, const char *rows_key, fleck_node *render,
                                  double size[2])
{
    int columns = FLECK_CLAMP(fleck_setting_integer(file->importer, owner, columns_key, 1), 1, 256);
    int rows = FLECK_CLAMP(fleck_setting_integer(file->importer, owner, rows_key, 1), 1, 256);
    bool loops = number(file, owner, "particles_anim_loop",
                        number(file, file->process, "anim_loop", 0)) != 0;
    fleck_min_max offset = fleck_godot_setting(file, "anim_offset", false);
    fleck_min_max speed = fleck_godot_setting(file, "anim_speed", false);

    // Godot 4's material adds this one curve.
    fleck_import_curve shift;
    if (file->godot4 && file->gpu &&
        fleck_godot_curve(file->importer, file->process, "anim_offset_curve", &shift))
        offset = (fleck_min_max){
            fleck_import_curve_mapped(&shift, 1, number(file, file->process, "anim_offset_min", 0)),
            fleck_import_curve_mapped(&shift, 1,
                                      number(file, file->process, "anim_offset_max", 0))};

    int frames = columns * rows;
    if (frames == 1 || !fleck_node_find(render, "texture"))
        return;
    size[0] /= columns;
    size[1] /= rows;
    fleck_node *flipbook = fleck_node_at(render, "flipbook");
    fleck_node_set_number(flipbook, "columns", columns);
    fleck_node_set_number(flipbook, "rows", rows);
    if (fleck_min_max_is(&offset, 0) && fleck_min_max_is(&speed, 1))
        return;
    double samples[2][FLECK_FIT_SAMPLES];
    for (int i = 0; i < FLECK_FIT_SAMPLES; i++) {
        double x = (double)i / (FLECK_FIT_SAMPLES - 1);
        samples[0][i] = frames * (fleck_import_curve_at(&offset.low, x) +
                                  x * fleck_import_curve_at(&speed.low, x));
        samples[1][i] = frames * (fleck_import_curve_at(&offset.high, x) +
                                  x * fleck_import_curve_at(&speed.high, x));
    }
    fleck_min_max frame = {fleck_import_curve_fit(samples[0]), fleck_import_curve_fit(samples[1])};
    fleck_node_set_text(flipbook, "mode", "curve");
    fleck_node *value = fleck_put_min_max(flipbook, "frame", &frame);
    if (!loops && fleck_node_kind_of(value) == FLECK_NODE_OBJECT)
        fleck_node_set_numbers(value, "clamp", (double[]){0, frames - 1}, 2);
    else if (!loops)
        fleck_node_set_number(value, "", FLECK_CLAMP(samples[0][0], 0, frames - 1));
}
