// The colours of Godot's particles.
#include "import/godot/godot.h"

static double number(const godot_emitter *file, const fleck_node *owner, const char *key,
                     double otherwise)
{
    return fleck_setting_number(file->importer, owner, key, otherwise);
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
    if (!file->is_2d && (srgb || file->gpu))
        fleck_color_to_linear(color);
    if (srgb) {
        fleck_import_gradient_to_linear(&gradient);
        fleck_import_gradient_to_linear(&first);
    }
    if (shown && varies)
        fleck_put_gradient(file->emitter, "start.color.sample", &first, file->space);
    for (int i = 0; i < 4; i++)
        color[i] = (shown ? color[i] : 1) * tint[i];
    fleck_import_gradient constant = fleck_import_gradient_constant(color);
    fleck_put_tint(file->emitter, &constant, file->space);
    if (!shown)
        return;
    fleck_put_tint(file->emitter, &gradient, file->space);
    if (fades)
        fleck_put_curve(fleck_add_module(file->emitter, "opacity"), "alpha", &alpha);
    fleck_node *light = glows ? fleck_add_module(file->emitter, "color") : NULL;
    glow = fleck_import_curve_mapped(&glow, 1, 1);
    for (int i = 0; i < 3; i++)
        fleck_put_curve(light, "color[+]", &glow);
    fleck_min_max_scale(&hue, 360);
    if (!fleck_min_max_is(&hue, 0))
        fleck_put_min_max(fleck_add_module(file->emitter, "hue"), "shift", &hue);
}
