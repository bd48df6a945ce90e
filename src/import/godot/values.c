// Godot's vectors, curves, gradients and randomised settings.
#include "import/godot/godot.h"

#include "import/common/images.h"

#include <math.h>
#include <stdio.h>

static double item(fleck_importer *importer, const fleck_node *list, int index, double otherwise)
{
    return fleck_setting_number(importer, fleck_node_child(list, index), "", otherwise);
}

void fleck_godot_numbers(fleck_importer *importer, const fleck_node *owner, const char *key,
                         double *values, int count)
{
    const fleck_node *list = fleck_setting(importer, owner, key);
    if (list && (fleck_node_kind_of(list) != FLECK_NODE_LIST || fleck_node_count(list) > count))
        fleck_import_fail(importer, NULL, 0, "%s must hold at most %d numbers, in brackets", key,
                          count);
    for (int i = 0; i < count; i++)
        values[i] = item(importer, list, i, values[i]);
}

void fleck_godot_vector(const godot_emitter *file, const fleck_node *owner, const char *key,
                        double vector[3])
{
    fleck_godot_numbers(file->importer, owner, key, vector, 3);
    if (file->is_2d) {
        vector[1] = -vector[1];
        vector[2] = 0;
    }
}

// A GPU material holds a curve or a gradient in a texture.
static const fleck_node *unwrap(fleck_importer *importer, const fleck_node *owner, const char *key,
                                const char *inner, const char *type)
{
    const fleck_node *resource = fleck_godot_resource(importer, owner, key);
    if (!resource || fleck_same_word(fleck_godot_type(resource), type))
        return resource;
    if (!fleck_starts_with(fleck_godot_type(resource), type))
        fleck_import_warn(importer, key, "is a %.60s and no %s, so it is left out",
                          fleck_godot_type(resource), type);
    if (fleck_node_find(resource, "curve_x")) {
        fleck_import_warn(importer, key, "has a curve for each axis; that of X is taken for all");
        inner = "curve_x";
    }
    return fleck_godot_resource(importer, resource, inner);
}

// A point is five items: its position, its slopes in and out, and two modes for the editor.
bool fleck_godot_curve(fleck_importer *importer, const fleck_node *owner, const char *key,
                       fleck_import_curve *curve)
{
    const fleck_node *data =
        fleck_setting(importer, unwrap(importer, owner, key, "curve", "Curve"), "_data");
    *curve = (fleck_import_curve){FLECK_KEYS_SMOOTH, .count = 0};
    for (int i = 0; i + 2 < fleck_node_count(data); i += 5) {
        const fleck_node *place = fleck_node_child(data, i);
        fleck_import_curve_add(curve, (fleck_keyframe){item(importer, place, 0, 0),
                                                       item(importer, place, 1, 0),
                                                       item(importer, data, i + 1, 0),
                                                       item(importer, data, i + 2, 0)});
    }
    fleck_warn_if_thinned(importer, curve, key);
    return curve->count > 0;
}

int fleck_godot_curves(fleck_importer *importer, const fleck_node *owner, const char *key,
                       fleck_import_curve curves[3])
{
    static const char *const axes[] = {"curve_x", "curve_y", "curve_z"};
    const fleck_node *texture = fleck_godot_resource(importer, owner, key);
    bool split = fleck_same_word(fleck_godot_type(texture), "CurveXYZTexture");
    bool found = split;
    for (int i = 0; i < 3; i++) {
        if (fleck_godot_curve(importer, split ? texture : owner, split ? axes[i] : key, &curves[i]))
            found = true;
        else
            curves[i] = fleck_import_curve_constant(!split);
    }
    return split ? 3 : found;
}

// Adds the colour at the fraction `t` of the way from a marker to the next, on a Catmull-Rom curve
// that takes the markers to be evenly spaced.
static void add_between(fleck_import_gradient *result, const fleck_import_curve curves[4],
                        int index, double t, bool stepped)
{
    int next = FLECK_MIN(index + 1, curves->count - 1);
    double color[4];
    for (int i = 0; i < 4; i++) {
        const fleck_keyframe *keys = curves[i].keys;
        double leaving = (keys[next].y - keys[FLECK_MAX(index - 1, 0)].y) / 2;
        double arriving = (keys[FLECK_MIN(index + 2, curves->count - 1)].y - keys[index].y) / 2;
        fleck_import_curve span = {
            FLECK_KEYS_SMOOTH, 2,
            .keys = {{0, keys[index].y, 0, leaving}, {1, keys[next].y, arriving, 0}}};
        color[i] = fmax(fleck_import_curve_at(&span, t), 0);
    }
    fleck_import_gradient_add(result, curves->keys[index].x * (1 - t) + curves->keys[next].x * t,
                              color, stepped);
}

bool fleck_godot_gradient(fleck_importer *importer, const fleck_node *owner, const char *key,
                          fleck_import_gradient *result)
{
    enum { CONSTANT = 1, CUBIC };
    const fleck_node *gradient = unwrap(importer, owner, key, "gradient", "Gradient");
    const fleck_node *offsets = fleck_setting(importer, gradient, "offsets");
    const fleck_node *colors = fleck_setting(importer, gradient, "colors");
    int mode = fleck_setting_integer(importer, gradient, "interpolation_mode", 0);

    // A texture holds no more than 1 unless it is HDR.
    const fleck_node *holder = fleck_godot_resource(importer, owner, key);
    bool hdr = holder == gradient || fleck_setting_flag(importer, holder, "use_hdr", false);
    fleck_import_gradient sorted = {0};
    for (int i = 0; i < (offsets ? fleck_node_count(offsets) : 2); i++) {
        double color[4];
        for (int channel = 0; channel < 4; channel++) { // by default from black to white
            color[channel] = item(importer, colors, 4 * i + channel, i || channel == 3);
            color[channel] = hdr ? color[channel] : fmin(color[channel], 1);
        }
        fleck_import_gradient_add(&sorted, item(importer, offsets, i, i), color, false);
    }
    *result = (fleck_import_gradient){0};
    const fleck_import_curve *curves = sorted.channels;
    for (int i = 0; i < curves->count; i++) {
        int parts = mode == CUBIC && i + 1 < curves->count ? 4 : 1;
        for (int part = 0; part < parts; part++)
            add_between(result, curves, i, (double)part / parts, mode == CONSTANT);
    }
    fleck_warn_if_thinned(importer, result->channels, key);

    if (!gradient || !curves->count)
        *result = fleck_import_gradient_constant((double[]){1, 1, 1, 1});
    return gradient != NULL;
}

static double read_part(const godot_emitter *file, const char *name, const char *suffix,
                        double otherwise)
{
    char key[64];
    snprintf(key, sizeof key, "%s%s", name, suffix);
    return fleck_setting_number(file->importer, file->process, key, otherwise);
}

static bool read_curve(const godot_emitter *file, const char *name, fleck_import_curve *curve)
{
    char key[64];
    snprintf(key, sizeof key, "%s_curve", name);
    return fleck_godot_curve(file->importer, file->process, key, curve);
}

// Godot 4: a sample between min and max, times the curve. Godot 3: the value plus the curve, times
// lerp(1, a sample, randomness).
fleck_min_max fleck_godot_setting(const godot_emitter *file, const char *name, bool both_ways)
{
    fleck_import_curve curve;
    if (!read_curve(file, name, &curve))
        curve = fleck_import_curve_constant(file->godot4);
    if (file->godot4)
        return fleck_min_max_scaled(&curve, read_part(file, name, "_min", 0),
                                    read_part(file, name, "_max", 0));
    curve = fleck_import_curve_mapped(&curve, 1, read_part(file, name, "", 0));
    return fleck_min_max_scaled(&curve,
                                1 - (both_ways ? 2 : 1) * read_part(file, name, "_random", 0), 1);
}

// A scale's curve multiplies in both versions, and in Godot 3 its randomness pulls it toward 1.
int fleck_godot_scale(const godot_emitter *file, fleck_min_max scale[3])
{
    static const char *const axes[] = {"scale_curve_x", "scale_curve_y", "scale_curve_z"};
    const char *name = file->gpu ? "scale" : "scale_amount";
    fleck_import_curve curves[3];
    int count = fleck_godot_curves(file->importer, file->process,
                                   file->gpu ? "scale_curve" : "scale_amount_curve", curves);
    if (read_part(file, "split_scale", "", 0) != 0)
        for (count = 0; count < 3; count++)
            if (!fleck_godot_curve(file->importer, file->process, axes[count], &curves[count]))
                curves[count] = fleck_import_curve_constant(1);
    fleck_setting_skip(file->importer, file->process, "scale_curve_x scale_curve_y scale_curve_z");

    double high = read_part(file, name, file->godot4 ? "_max" : "", 1);
    double low = file->godot4 ? read_part(file, name, "_min", 1)
                              : high + (1 - high) * read_part(file, name, "_random", 0);
    for (int i = 0; i < 3; i++)
        scale[i] = fleck_min_max_scaled(&curves[i], low, high);
    return FLECK_MAX(count, 1);
}

bool fleck_godot_flag(const godot_emitter *file, const char *name)
{
    return read_part(file, file->godot4 ? "particle_flag_" : "flag_", name, 0) != 0;
}

const fleck_node *fleck_godot_image_data(fleck_importer *importer, const fleck_node *texture,
                                         fleck_text *bytes)
{
    const fleck_node *image = fleck_godot_resource(importer, texture, "image");
    const fleck_node *data = fleck_node_find(image ? image : texture, "data");
    return fleck_base64_decode(bytes, fleck_setting_text(importer, data, "data", "")) ? data : NULL;
}
