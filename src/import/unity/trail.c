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
                          const unity_material *look, const unity_material *head)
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
        tint[i] = look->tint[i] / (head && inherits && head->tint[i] > 0.01 ? head->tint[i] : 1);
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

void fleck_unity_convert_trail(const unity_system *file, fleck_node *render,
                               const unity_material *head)
{
    const fleck_node *module = fleck_unity_module(file, "TrailModule");
    bool ribbon = fleck_unity_number(file, module, "mode", 0) != 0;
    fleck_min_max life = fleck_unity_min_max(file, module, "lifetime", 1, file->life);
    unity_material look = fleck_unity_material(file, 1);
    fleck_node_set_text(render, "type", ribbon ? "ribbon" : "trail");
    fleck_node_set_number(render, "trail.lifetime",
                          FLECK_CLAMP(fleck_min_max_mean(&life), 1e-3, 1e4));
    convert_width(file, module, render, !head);
    convert_color(file, module, render, &look, head);
    if (fleck_unity_number(file, module, "textureMode", 0) == 1)
        fleck_node_set_text(render, "trail.uv", "tile");
    fleck_warn_unless_default(file->importer, module, ribbon ? "ribbonCount" : "ratio", 1);
    fleck_unity_put_material(file, render, &look, NULL, false);
}
