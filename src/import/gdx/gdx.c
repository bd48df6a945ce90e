// libGDX's 2D emitters to Fleck's. Times are in milliseconds; +Y is up and angles are
// counter-clockwise, as in Fleck.
#include "import/gdx/gdx.h"

#include "import/common/images.h"

#include <string.h>

static void convert_size(const gdx_emitter *file, double aspect)
{
    gdx_value width =
        fleck_gdx_read(file, fleck_node_find(file->source, "Scale") ? "Scale" : "X Scale", 1);
    gdx_value height = fleck_gdx_read(file, "Y Scale", 1);
    bool steady = fleck_gdx_is_steady(&width) && fleck_gdx_is_steady(&height) &&
                  (height.active || aspect == 1);
    if (!height.active && aspect != 1)
        fleck_node_set_numbers(file->emitter, "start.size", (double[]){1, aspect}, 2);
    fleck_node *size = steady ? fleck_node_at(file->emitter, "start.size")
                              : fleck_node_at(fleck_add_module(file->emitter, "size"), "scale");
    fleck_gdx_put(size, height.active ? "[0]" : "", &width, NULL);
    if (height.active)
        fleck_gdx_put(size, "[1]", &height, NULL);
}

static void convert_color(const gdx_emitter *file)
{
    const fleck_node *tint = fleck_setting(file->importer, file->source, "Tint");
    const fleck_node *levels = fleck_setting(file->importer, tint, "colors");
    const fleck_node *times = fleck_setting(file->importer, tint, "timeline");
    fleck_import_gradient gradient = {0};
    for (int i = 0; i < FLECK_MAX(fleck_node_count(times), 1); i++) {
        double color[4] = {1, 1, 1, 1};
        for (int channel = 0; channel < 3; channel++)
            color[channel] = fleck_setting_number(file->importer,
                                                  fleck_node_child(levels, 3 * i + channel), "", 1);
        fleck_import_gradient_add(
            &gradient, fleck_setting_number(file->importer, fleck_node_child(times, i), "", 0),
            color, false);
    }
    fleck_warn_if_thinned(file->importer, gradient.channels, "Tint");
    gdx_value alpha = fleck_gdx_read(file, "Transparency", 1);
    alpha.relative = false;
    bool random = alpha.low[0] != alpha.low[1] || alpha.high[0] != alpha.high[1];
    if (alpha.active && !random)
        gradient.channels[3] = fleck_gdx_curve(&alpha, 0, 0);
    fleck_put_tint(file->emitter, &gradient, FLECK_GAMMA);
    if (random)
        fleck_gdx_put(fleck_add_module(file->emitter, "opacity"), "alpha", &alpha, NULL);
}

// Returns the sprite's height over its width.
static double convert_render(const gdx_emitter *file)
{
    fleck_importer *importer = file->importer;
    fleck_node *render = fleck_node_at(file->emitter, "render");
    const fleck_node *names = fleck_setting(importer, file->source, "images");
    const char *mode = fleck_setting_text(importer, file->source, "Options.spriteMode", "single");
    int wanted = fleck_same_word(mode, "single") ? 1 : FLECK_MAX_SHEET_FRAMES;
    const fleck_image *frames[FLECK_MAX_SHEET_FRAMES];
    bool premultiplied = fleck_gdx_option(file, "premultipliedAlpha");
    int count = 0;

    for (int i = 0; i < FLECK_MIN(fleck_node_count(names), wanted); i++) {
        const char *name = fleck_path_leaf(fleck_node_text(fleck_node_child(names, i), ""));
        const fleck_image *image = fleck_gdx_sprite(importer, name);
        if (!image)
            fleck_put_texture(importer, render, NULL, "Image Paths", name);
        else
            frames[count++] = premultiplied ? fleck_image_unpremultiply(importer, image) : image;
    }
    fleck_sheet sheet = fleck_make_sheet(importer, frames, count, true);
    fleck_put_texture(importer, render, sheet.image, "Image Paths",
                      fleck_path_leaf(fleck_node_text(fleck_node_child(names, 0), "")));
    fleck_put_flipbook(render, &sheet, fleck_same_word(mode, "random") ? "random" : "life");
    fleck_node_set_text(render, "blend", fleck_gdx_option(file, "additive") ? "additive" : "alpha");
    return count && frames[0] ? (double)frames[0]->height / frames[0]->width : 1;
}

// The counts repeat the lengths of lists, and `behind` is a hint that libGDX itself does not act
// on.
static const fleck_key_rules gdx_keys = {.ignored = "scalingCount timelineCount colorsCount behind",
                                         .zero_is_default = true};

static void read_gdx(fleck_importer *importer, const fleck_text *text)
{
    const fleck_node *emitters = fleck_gdx_parse(importer, text);
    fleck_node_set_number(fleck_description_root(importer->result), "dimensions", 2);

    for (int i = 0; i < fleck_node_count(emitters) && !fleck_import_failed(importer); i++) {
        gdx_emitter file = {importer, fleck_node_child(emitters, i), .emitter = NULL};
        file.emitter =
            fleck_add_emitter(importer, fleck_setting_text(importer, file.source, "name", ""));
        fleck_gdx_convert_emission(&file);
        fleck_gdx_convert_motion(&file);
        convert_size(&file, convert_render(&file));
        convert_color(&file);
        fleck_warn_of_unread(importer, file.source, "", &gdx_keys);
    }
}

static bool recognises_gdx(const char *text)
{
    const char *delay = fleck_find_word(text, "- Delay -");
    const char *second_line = text + strcspn(text, "\n");
    return delay && delay <= second_line + strspn(second_line, " \t\n");
}

const fleck_format fleck_gdx_format = {"gdx", recognises_gdx, read_gdx};
