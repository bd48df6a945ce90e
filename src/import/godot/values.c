// Godot's vectors, curves, gradients and randomised settings.
#include "import/godot/godot.h"

#include "import/common/images.h"

#include <math.h>
#include <stdio.h>

static double item(fleck_importer *importer, const fleck_node *list, int index, double otherwise)
{
    return fleck_take_number(importer, fleck_node_child(list, index), "", otherwise);
}

void fleck_godot_numbers(fleck_importer *importer, const fleck_node *owner, const char *key,
                         double *values, int count)
{
    const fleck_node *list = fleck_take(importer, owner, key);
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
    if (file->flat) {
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

// A point is five items: its place, its slopes in and out, and two modes for the editor.
bool fleck_godot_curve(fleck_importer *importer, const fleck_node *owner, const char *key,
                       fleck_track *track)
{
    const fleck_node *data =
        fleck_node_find(unwrap(importer, owner, key, "curve", "Curve"), "_data");
    *track = (fleck_track){FLECK_TRACK_SMOOTH, .count = 0};
    for (int i = 0; i + 2 < fleck_node_count(data); i += 5) {
        const fleck_node *place = fleck_node_child(data, i);
        fleck_track_add(track, (fleck_track_key){
                                   item(importer, place, 0, 0), item(importer, place, 1, 0),
                                   item(importer, data, i + 1, 0), item(importer, data, i + 2, 0)});
    }
    fleck_track_check(importer, track, key);
    return track->count > 0;
}

int fleck_godot_curves(fleck_importer *importer, const fleck_node *owner, const char *key,
                       fleck_track tracks[3])
{
    static const char *const axes[] = {"curve_x", "curve_y", "curve_z"};
    const fleck_node *texture = fleck_godot_resource(importer, owner, key);
    bool split = fleck_same_word(fleck_godot_type(texture), "CurveXYZTexture");
    bool found = split;
    for (int i = 0; i < 3; i++) {
        if (fleck_godot_curve(importer, split ? texture : owner, split ? axes[i] : key, &tracks[i]))
            found = true;
        else
            tracks[i] = fleck_track_constant(!split);
    }
    return split ? 3 : found;
}

// Adds the colour at the share `t` of the way from a marker to the next, on a Catmull-Rom curve
// that takes the markers to be evenly spaced.
static void add_between(fleck_ramp *ramp, const fleck_track tracks[4], int index, double t,
                        bool stepped)
{
    int next = FLECK_MIN(index + 1, tracks->count - 1);
    double color[4];
    for (int i = 0; i < 4; i++) {
        const fleck_track_key *keys = tracks[i].keys;
        double leaving = (keys[next].y - keys[FLECK_MAX(index - 1, 0)].y) / 2;
        double arriving = (keys[FLECK_MIN(index + 2, tracks->count - 1)].y - keys[index].y) / 2;
        fleck_track span = {
            FLECK_TRACK_SMOOTH, 2,
            .keys = {{0, keys[index].y, 0, leaving}, {1, keys[next].y, arriving, 0}}};
        color[i] = fmax(fleck_track_at(&span, t), 0);
    }
    fleck_ramp_add(ramp, tracks->keys[index].x * (1 - t) + tracks->keys[next].x * t, color,
                   stepped);
}

bool fleck_godot_gradient(fleck_importer *importer, const fleck_node *owner, const char *key,
                          fleck_ramp *ramp)
{
    enum { CONSTANT = 1, CUBIC };
    const fleck_node *gradient = unwrap(importer, owner, key, "gradient", "Gradient");
    const fleck_node *offsets = fleck_node_find(gradient, "offsets");
    const fleck_node *colors = fleck_node_find(gradient, "colors");
    int mode = fleck_take_integer(importer, gradient, "interpolation_mode", 0);
    fleck_ramp sorted = {0};
    for (int i = 0; i < (offsets ? fleck_node_count(offsets) : 2); i++) {
        double color[4];
        for (int channel = 0; channel < 4; channel++) // by default from black to white
            color[channel] = item(importer, colors, 4 * i + channel, i || channel == 3);
        fleck_ramp_add(&sorted, item(importer, offsets, i, i), color, false);
    }
    *ramp = (fleck_ramp){0};
    const fleck_track *tracks = sorted.channels;
    for (int i = 0; i < tracks->count; i++) {
        int parts = mode == CUBIC && i + 1 < tracks->count ? 4 : 1;
        for (int part = 0; part < parts; part++)
            add_between(ramp, tracks, i, (double)part / parts, mode == CONSTANT);
    }
    fleck_track_check(importer, ramp->channels, key);

    if (!gradient || !tracks->count)
        *ramp = fleck_ramp_constant((double[]){1, 1, 1, 1});
    return gradient != NULL;
}

static double take_part(const godot_emitter *file, const char *name, const char *suffix,
                        double otherwise)
{
    char key[64];
    snprintf(key, sizeof key, "%s%s", name, suffix);
    return fleck_take_number(file->importer, file->process, key, otherwise);
}

static bool take_curve(const godot_emitter *file, const char *name, fleck_track *track)
{
    char key[64];
    snprintf(key, sizeof key, "%s_curve", name);
    return fleck_godot_curve(file->importer, file->process, key, track);
}

// Godot 4: a draw between min and max, times the curve. Godot 3: the value plus the curve, times
// lerp(1, a draw, randomness).
fleck_band fleck_godot_setting(const godot_emitter *file, const char *name, bool both_ways)
{
    fleck_track curve;
    if (!take_curve(file, name, &curve))
        curve = fleck_track_constant(file->godot4);
    if (file->godot4)
        return fleck_band_of(&curve, take_part(file, name, "_min", 0),
                             take_part(file, name, "_max", 0));
    curve = fleck_track_mapped(&curve, 1, take_part(file, name, "", 0));
    return fleck_band_of(&curve, 1 - (both_ways ? 2 : 1) * take_part(file, name, "_random", 0), 1);
}

// A scale's curve multiplies in both versions, and in Godot 3 its randomness pulls it toward 1.
int fleck_godot_scale(const godot_emitter *file, fleck_band scale[3])
{
    static const char *const axes[] = {"scale_curve_x", "scale_curve_y", "scale_curve_z"};
    const char *name = file->gpu ? "scale" : "scale_amount";
    fleck_track curves[3];
    int count = fleck_godot_curves(file->importer, file->process,
                                   file->gpu ? "scale_curve" : "scale_amount_curve", curves);
    if (take_part(file, "split_scale", "", 0) != 0)
        for (count = 0; count < 3; count++)
            if (!fleck_godot_curve(file->importer, file->process, axes[count], &curves[count]))
                curves[count] = fleck_track_constant(1);
    double high = take_part(file, name, file->godot4 ? "_max" : "", 1);
    double low = file->godot4 ? take_part(file, name, "_min", 1)
                              : high + (1 - high) * take_part(file, name, "_random", 0);
    for (int i = 0; i < 3; i++)
        scale[i] = fleck_band_of(&curves[i], low, high);
    return FLECK_MAX(count, 1);
}

bool fleck_godot_flag(const godot_emitter *file, const char *name)
{
    return take_part(file, file->godot4 ? "particle_flag_" : "flag_", name, 0) != 0;
}

const fleck_node *fleck_godot_image_data(fleck_importer *importer, const fleck_node *texture,
                                         fleck_text *bytes)
{
    const fleck_node *image = fleck_godot_resource(importer, texture, "image");
    const fleck_node *data = fleck_node_find(image ? image : texture, "data");
    return fleck_base64_decode(bytes, fleck_take_text(importer, data, "data", "")) ? data : NULL;
}
