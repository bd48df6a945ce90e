// The colours of Godot's particles.
#include "import/godot/godot.h"

static double number(const godot_emitter *file, const fleck_node *owner, const char *key,
                     double otherwise)
{
    return fleck_setting_number(file->importer, owner, key, otherwise);
}

static void put_hue(const godot_emitter *file, const fleck_min_max *degrees, const double tint[4])
{
    fleck_node *module = fleck_add_module(file->emitter, "hue");
    fleck_put_min_max(module, "shift", degrees);
    fleck_node_set_text(module, "model", "godot");

    if (tint[0] != 1 || tint[1] != 1 || tint[2] != 1 || tint[3] != 1)
        fleck_put_color(fleck_add_module(file->emitter, "color"), "color", tint, file->space);
}

void fleck_godot_convert_colors(const godot_emitter *file, const fleck_node *material,
                                const double tint[4])
{
    fleck_importer *importer = file->importer;
    double color[4] = {1, 1, 1, 1};
    fleck_import_gradient gradient;
    fleck_import_gradient first;
    fleck_import_curve alpha;
    fleck_godot_numbers(importer, file->process, "color", color, 4);
    fleck_godot_gradient(importer, file->process, "color_ramp", &gradient);
    bool varies = fleck_godot_gradient(importer, file->process, "color_initial_ramp", &first);
    bool fades = fleck_godot_curve(importer, file->process, "alpha_curve", &alpha);
    fleck_import_curve glow;
    bool glows = fleck_godot_curve(importer, file->process, "emission_curve", &glow);
    fleck_min_max hue = fleck_godot_setting(file, "hue_variation", true);
    // A 3D material shows the particle's colour only if it is told to, and as linear light.
    bool srgb = number(file, material, "vertex_color_is_srgb", 0) != 0;
    bool shown = !material || number(file, material, "vertex_color_use_as_albedo", 0) != 0;
    if (!file->is_2d && (srgb || (file->gpu && file->godot4)))
        fleck_color_to_linear(color);
    if (srgb) {
        fleck_import_gradient_to_linear(&gradient);
        fleck_import_gradient_to_linear(&first);
    }

    fleck_min_max_scale(&hue, 360);
    bool shifts = shown && !fleck_min_max_is(&hue, 0);
    if (shown && varies)
        fleck_put_gradient(file->emitter, "start.color.sample", &first, file->space);

    // The hue shifts the particle's own colour, before the tint of the node or the material.
    for (int i = 0; i < 4; i++)
        color[i] = (shown ? color[i] : 1) * (shifts ? 1 : tint[i]);
    fleck_import_gradient constant = fleck_import_gradient_constant(color);
    fleck_put_tint(file->emitter, &constant, file->space);
    if (!shown)
        return;

    fleck_put_tint(file->emitter, &gradient, file->space);
    if (fades)
        fleck_put_curve(fleck_add_module(file->emitter, "opacity"), "alpha", &alpha);
    if (shifts)
        put_hue(file, &hue, tint);
    if (glows) {
        fleck_node *module = fleck_add_module(file->emitter, "color");
        glow = fleck_import_curve_mapped(&glow, 1, 1);
        for (int i = 0; i < 3; i++)
            fleck_put_curve(module, "color[+]", &glow);
    }
}
