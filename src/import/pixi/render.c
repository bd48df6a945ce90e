// How PixiJS's particles are drawn: textures, sizes, blends and colours.
#include "import/pixi/pixi.h"

enum { PLACEHOLDER_PIXELS = 50 }; // the size of the dot that the PixiJS editor starts with

// A texture is a name, or in an animation {texture, count}.
static fleck_sheet gather_textures(const pixi_emitter *file, const fleck_node *names)
{
    const fleck_image *frames[FLECK_MAX_SHEET_FRAMES];
    int count = 0;
    const char *first = NULL;
    for (int i = 0; i < FLECK_CLAMP(fleck_node_count(names), 1, FLECK_MAX_SHEET_FRAMES); i++) {
        const fleck_node *item = fleck_node_count(names) ? fleck_node_child(names, i) : names;
        const char *name =
            fleck_node_text(item, fleck_setting_text(file->importer, item, "texture", ""));
        const fleck_image *image = *name ? fleck_pixi_texture(file->importer, name) : NULL;
        if (!image)
            fleck_put_texture(file->importer, NULL, NULL, "texture", name);
        first = first ? first : name;
        for (int left = fleck_setting_integer(file->importer, item, "count", 1);
             image && left > 0 && count < FLECK_MAX_SHEET_FRAMES; left--)
            frames[count++] = image;
    }
    fleck_sheet sheet = fleck_make_sheet(file->importer, frames, count, false);
    fleck_put_texture(file->importer, fleck_node_at(file->emitter, "render"), sheet.image,
                      "texture", count > 1 ? file->importer->path : first);
    return sheet;
}

static fleck_sheet convert_textures(const pixi_emitter *file)
{
    const fleck_node *single = fleck_pixi_behavior(file, "textureSingle");
    const fleck_node *random = fleck_pixi_behavior(file, "textureRandom");
    const fleck_node *ordered = fleck_pixi_behavior(file, "textureOrdered");
    const fleck_node *animations =
        fleck_node_find(fleck_pixi_behavior(file, "animatedRandom"), "anims");
    const fleck_node *animation =
        animations ? fleck_node_child(animations, 0)
                   : fleck_node_find(fleck_pixi_behavior(file, "animatedSingle"), "anim");
    for (int i = 1; i < fleck_node_count(animations); i++)
        fleck_setting_skip(file->importer, fleck_node_child(animations, i), "*");
    if (fleck_node_count(animations) > 1)
        fleck_import_warn(file->importer, "animatedRandom",
                          "every particle plays the first animation");
    const fleck_node *holder = random ? random : ordered;
    if (animation)
        holder = animation;
    fleck_sheet sheet =
        gather_textures(file, fleck_setting(file->importer, holder ? holder : single,
                                            holder ? "textures" : "texture"));

    // A negative rate fits the frames to the life, and 0 means 60.
    double rate = fleck_pixi_number(file, animation, "framerate");
    bool loops = fleck_pixi_number(file, animation, "loop") != 0;
    if (animation && rate == 0)
        rate = 60;

    const char *mode = random ? "random" : "index";
    if (animation)
        mode = rate > 0 ? "fps" : "life";
    fleck_node *flipbook = fleck_put_flipbook(fleck_node_at(file->emitter, "render"), &sheet, mode);
    if (rate > 0 && loops) {
        fleck_node_set_number(flipbook, "fps", rate);
    } else if (rate > 0 && flipbook) { // it stops at its last frame
        fleck_node_set_text(flipbook, "mode", "curve");
        fleck_node_set_number(flipbook, "frame.from", 0);
        fleck_pixi_put_times_lifetime(file, flipbook, "frame.to", rate);
        fleck_node_set_numbers(flipbook, "frame.clamp", (double[]){0, sheet.frames - 1}, 2);
    }
    return sheet;
}

void fleck_pixi_convert_render(const pixi_emitter *file)
{
    fleck_sheet sheet = convert_textures(file);
    int width = sheet.image ? sheet.image->width / sheet.columns : PLACEHOLDER_PIXELS;
    int height = sheet.image ? sheet.image->height / sheet.rows : PLACEHOLDER_PIXELS;
    fleck_min_max scale = fleck_pixi_min_max(file, "scale", "scale", 1);
    fleck_put_size(file->emitter, (double[]){width, height, width}, &scale);
    const char *blend = fleck_setting_text(file->importer, fleck_pixi_behavior(file, "blendMode"),
                                           "blendMode", "normal");
    if (fleck_starts_with(blend, "add"))
        fleck_node_set_text(file->emitter, "render.blend", "additive");
    else if (fleck_same_word(blend, "multiply") || fleck_same_word(blend, "screen"))
        fleck_node_set_text(file->emitter, "render.blend", blend);
    else if (*blend && !fleck_starts_with(blend, "normal"))
        fleck_import_warn(file->importer, "blendMode", "\"%.40s\" is drawn as normal", blend);
    if (fleck_pixi_number(file, file->config, "addAtBack") != 0)
        fleck_node_set_text(file->emitter, "render.sort", "newest_first");
}

void fleck_pixi_convert_color(const pixi_emitter *file)
{
    fleck_import_gradient gradient = fleck_pixi_gradient(file);
    const fleck_node *config = fleck_pixi_behavior(file, "alpha");
    fleck_import_curve *alpha = &gradient.channels[3];
    *alpha =
        fleck_pixi_curve(file, config ? config : fleck_pixi_behavior(file, "alphaStatic"), "alpha");

    if (alpha->kind == FLECK_KEYS_STEP) {
        fleck_put_curve(fleck_add_module(file->emitter, "opacity"), "alpha", alpha);
        *alpha = fleck_import_curve_constant(1);
    }
    fleck_put_tint(file->emitter, &gradient, FLECK_GAMMA);
}
