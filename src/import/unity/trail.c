// Unity's trails. Where the head is not drawn, the particle's own size and colour serve the trail.
#include "import/unity/unity.h"

#include <math.h>
#include <string.h>

static void remove_modules(fleck_node *emitter, const char *type)
{
    const fleck_node *modules = fleck_node_find(emitter, "modules");
    for (int i = fleck_node_count(modules) - 1; i >= 0; i--)
        if (!strcmp(fleck_node_text(fleck_node_find(fleck_node_child(modules, i), "type"), ""),
                    type))
            fleck_node_remove(fleck_node_child(modules, i));
}

static bool is_white(const fleck_node *color)
{
    return !strcmp(fleck_node_text(color, ""), "#ffffff");
}

static void convert_width(const unity_system *file, const fleck_node *module, fleck_node *render,
                          bool headless)
{
    fleck_min_max width = fleck_unity_min_max(file, module, "widthOverTrail", 1, 1);
    bool own = fleck_unity_number(file, module, "sizeAffectsWidth", 1) == 0;
    if (own && headless) {
        fleck_node_set_number(file->emitter, "start.size", file->scale);
        remove_modules(file->emitter, "size");
    } else if (own) {
        fleck_node_set_bool(render, "trail.inherit_width", false);
        fleck_min_max_scale(&width, file->scale);
    }
    fleck_put_min_max(render, "trail.width", &width);
}

static void convert_color(const unity_system *file, const fleck_node *module, fleck_node *render,
                          const unity_material *surface, const unity_material *head)
{
    bool inherits = fleck_unity_number(file, module, "inheritParticleColor", 1) != 0;
    if (!inherits && head) {
        fleck_node_set_bool(render, "trail.inherit_color", false);
    } else if (!inherits) {
        fleck_node_remove(fleck_node_find(file->emitter, "start.color"));
        remove_modules(file->emitter, "color");
    }
    // The head's tint is already in the particle's colour.
    double tint[4];
    for (int i = 0; i < 4; i++)
        tint[i] = surface->tint[i] / (head && inherits && head->tint[i] > 0.01 ? head->tint[i] : 1);
    fleck_node *over_life = fleck_add_module(file->emitter, "color");
    const fleck_node *color = fleck_unity_put_color(
        file, over_life, "color", fleck_node_find(module, "colorOverLifetime"), NULL);
    if (head && !is_white(color))
        fleck_import_warn(file->importer, "colorOverLifetime",
                          "is left out: it would tint the particle as well as its trail");
    if (head || is_white(color))
        fleck_node_remove(over_life);
    fleck_unity_put_color(file, render, "trail.color", fleck_node_find(module, "colorOverTrail"),
                          tint);
}

static void convert_texture_mode(const unity_system *file, const fleck_node *module,
                                 fleck_node *render)
{
    enum { STRETCH, TILE, DISTRIBUTE };
    double mode = fleck_unity_number(file, module, "textureMode", STRETCH);
    if (mode != STRETCH && mode != DISTRIBUTE) {
        fleck_node_set_text(render, "trail.uv", "tile");
        fleck_node_set_number(render, "trail.tile_length", 1);
    }
    if (mode > DISTRIBUTE)
        fleck_import_warn(file->importer, "textureMode",
                          "becomes one tile for each unit of length");

    double scale[3] = {1, 1, 1};
    fleck_unity_vector(file->importer, module, "textureScale", scale);
    for (int i = 0; i < 2; i++)
        scale[i] *= fleck_node_number(fleck_node_child(fleck_node_find(render, "uv_scale"), i), 1);
    fleck_node_set_numbers(render, "uv_scale", scale, 2);
}

// In seconds. Unity's is a fraction of each particle's own life, and may go by its size too.
static double read_trail_lifetime(const unity_system *file, const fleck_node *module)
{
    fleck_min_max life = fleck_unity_min_max(file, module, "lifetime", 1, file->life);
    double seconds = fleck_min_max_mean(&life);
    if (!fleck_min_max_is(&life, seconds))
        fleck_import_warn(file->importer, "TrailModule.lifetime", "takes its mean");

    if (fleck_unity_number(file, module, "sizeAffectsLifetime", 0) != 0) {
        fleck_min_max size =
            fleck_unity_min_max(file, file->system, "InitialModule.startSize", 1, 1);
        seconds *= fleck_min_max_mean(&size);
        fleck_import_warn(file->importer, "sizeAffectsLifetime", "takes the mean size at birth");
    }
    return FLECK_CLAMP(seconds, 1e-3, 1e4);
}

void fleck_unity_convert_trail(const unity_system *file, fleck_node *render,
                               const unity_material *head)
{
    const fleck_node *module = fleck_unity_module(file, "TrailModule");
    bool ribbon = fleck_unity_number(file, module, "mode", 0) != 0;
    unity_material surface = fleck_unity_material(file, 1);
    fleck_node_set_text(render, "type", ribbon ? "ribbon" : "trail");
    fleck_node_set_number(render, "trail.lifetime", read_trail_lifetime(file, module));
    convert_width(file, module, render, !head);
    convert_color(file, module, render, &surface, head);
    fleck_warn_unless_default(file->importer, module, ribbon ? "ribbonCount" : "ratio", 1);
    fleck_setting_skip(file->importer, module,
                       ribbon ? "ratio worldSpace dieWithParticles"
                              : "ribbonCount splitSubEmitterRibbons attachRibbonsToTransform");
    if (!fleck_node_find(file->emitter, "space")) // the particles are in the world already
        fleck_setting_skip(file->importer, module, "worldSpace");
    fleck_unity_put_material(file, render, &surface, NULL, false);
    convert_texture_mode(file, module, render);
}
