// PixiJS's behaviours, and the lists of keys that they hold.
#include "import/pixi/pixi.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double fleck_pixi_number(const pixi_emitter *file, const fleck_node *node, const char *path)
{
    return fleck_setting_number(file->importer, node, path, 0);
}

const fleck_node *fleck_pixi_behavior(const pixi_emitter *file, const char *type)
{
    const fleck_node *list = fleck_node_find(file->config, "behaviors");
    for (int i = 0; i < fleck_node_count(list); i++) {
        fleck_node *item = fleck_node_child(list, i);
        if (fleck_same_word(fleck_node_text(fleck_node_find(item, "type"), ""), type)) {
            fleck_node_set_bool(item, "@used", true);
            return fleck_node_at(item, "config");
        }
    }
    return NULL;
}

// An ease is quadratic Bézier segments of equal length.
static double ease_at(const pixi_emitter *file, const fleck_node *segments, double x)
{
    int count = fleck_node_count(segments);
    if (!count)
        return x;

    int index = (int)FLECK_CLAMP(x * count, 0, count - 1);
    const fleck_node *segment = fleck_node_child(segments, index);
    double t = x * count - index;
    return (1 - t) * (1 - t) * fleck_pixi_number(file, segment, "s") +
           2 * t * (1 - t) * fleck_pixi_number(file, segment, "cp") +
           t * t * fleck_pixi_number(file, segment, "e");
}

// The emitter's ease remaps the age, and the list's own remaps that. False if there is neither.
static bool read_ease(const pixi_emitter *file, const fleck_node *list, fleck_import_curve *ease)
{
    const fleck_node *outer = fleck_node_find(file->config, "ease");
    const fleck_node *inner = fleck_node_find(list, "ease");
    if (!fleck_node_count(outer) && !fleck_node_count(inner))
        return false;

    double samples[FLECK_FIT_SAMPLES];
    for (int i = 0; i < FLECK_FIT_SAMPLES; i++)
        samples[i] =
            ease_at(file, inner, ease_at(file, outer, (double)i / (FLECK_FIT_SAMPLES - 1)));
    *ease = fleck_import_curve_fit(samples);
    fleck_setting_skip(file->importer, list, "ease"); // a segment may be too short to be sampled
    return true;
}

// If its second key is at the end, a list runs evenly between the first two, even a stepped one.
static bool is_simple(const pixi_emitter *file, const fleck_node *list)
{
    return !fleck_node_find(list, "list") || fleck_pixi_number(file, list, "list[1].time") >= 1;
}

static bool is_stepped(const pixi_emitter *file, const fleck_node *list)
{
    return fleck_pixi_number(file, list, "isStepped") != 0 && !is_simple(file, list);
}

// The value and the time of a list's key; NULL past the last. A list may be a start and an end.
static const fleck_node *list_key(const pixi_emitter *file, const fleck_node *list, int index,
                                  double *time)
{
    const fleck_node *keys = fleck_node_find(list, "list");
    const fleck_node *key = fleck_node_child(keys, index);
    *time = fleck_pixi_number(file, key, "time");
    if (is_simple(file, list)) {
        *time = index;
        if (index > 1)
            return NULL;
    }
    if (keys)
        return fleck_setting(file->importer, key, "value");
    return fleck_setting(file->importer, list, index ? "end" : "start");
}

fleck_import_curve fleck_pixi_curve(const pixi_emitter *file, const fleck_node *config,
                                    const char *key)
{
    const fleck_node *list = fleck_setting(file->importer, config, key);
    fleck_import_curve curve = {is_stepped(file, list) ? FLECK_KEYS_STEP : FLECK_KEYS_LINEAR,
                                .count = 0};
    const fleck_node *value;
    double time;
    for (int i = 0; (value = list_key(file, list, i, &time)); i++)
        fleck_import_curve_add(&curve,
                               (fleck_keyframe){.x = time, fleck_pixi_number(file, value, "")});
    fleck_warn_if_thinned(file->importer, &curve, key);
    if (!curve.count)
        return fleck_import_curve_constant(list ? fleck_pixi_number(file, list, "") : 1);

    fleck_import_curve ease;
    if (!read_ease(file, list, &ease))
        return curve;

    if (curve.count == 2 && is_simple(file, list)) { // an ease may overshoot
        double rise = curve.keys[1].y - curve.keys[0].y;
        return fleck_import_curve_mapped(&ease, rise, curve.keys[0].y);
    }
    return fleck_import_curve_compose(&curve, &ease);
}

fleck_min_max fleck_pixi_min_max(const pixi_emitter *file, const char *type, const char *key,
                                 double otherwise)
{
    const fleck_node *config = fleck_pixi_behavior(file, type);
    if (config) {
        fleck_import_curve curve = fleck_pixi_curve(file, config, key);
        return fleck_min_max_scaled(&curve,
                                    fleck_setting_number(file->importer, config, "minMult", 1), 1);
    }

    char twin[32];
    snprintf(twin, sizeof twin, "%sStatic", type);
    config = fleck_pixi_behavior(file, twin);
    if (!config)
        return fleck_min_max_constants(otherwise, otherwise);
    return fleck_min_max_constants(fleck_pixi_number(file, config, "min"),
                                   fleck_pixi_number(file, config, "max"));
}

// Hex after "#", "0x" or nothing; of eight digits the first two are alpha, which PixiJS ignores.
static void read_color(const pixi_emitter *file, const fleck_node *node, double color[4])
{
    const char *text = fleck_node_text(node, "");
    text += strspn(text, " ");
    if (*text == '#')
        text++;
    else if (fleck_starts_with(text, "0x"))
        text += 2;

    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    double plain = fleck_node_number(node, -1);
    unsigned long bits =
        plain >= 0 && plain < 0x1p24 ? (unsigned long)plain : strtoul(text, NULL, 16);
    if (plain < 0 && digits == 3)
        bits = (bits >> 8) * 0x110000 + (bits >> 4 & 15) * 0x1100 + (bits & 15) * 0x11;
    else if (plain < 0 && digits != 6 && digits != 8)
        fleck_import_fail(file->importer, NULL, 0, "color: \"%.40s\" is not a hex colour", text);
    for (int i = 0; i < 3; i++)
        color[i] = (double)(bits >> (16 - 8 * i) & 255) / 255;
    color[3] = 1;
}

fleck_import_gradient fleck_pixi_gradient(const pixi_emitter *file)
{
    enum { EASED_KEYS = 32 };
    double color[4] = {1, 1, 1, 1};
    const fleck_node *config = fleck_pixi_behavior(file, "colorStatic");
    if (config)
        read_color(file, fleck_setting(file->importer, config, "color"), color);

    const fleck_node *list = fleck_node_find(fleck_pixi_behavior(file, "color"), "color");
    fleck_import_gradient gradient = {0};
    const fleck_node *value;
    double time;
    for (int i = 0; (value = list_key(file, list, i, &time)); i++) {
        read_color(file, value, color);
        fleck_import_gradient_add(&gradient, time, color, is_stepped(file, list));
    }
    fleck_warn_if_thinned(file->importer, gradient.channels, "color");
    if (!gradient.channels->count)
        return fleck_import_gradient_constant(color);

    fleck_import_curve ease;
    if (!read_ease(file, list, &ease))
        return gradient;

    fleck_import_gradient eased = {0};
    for (int i = 0; i <= EASED_KEYS; i++) {
        double x = (double)i / EASED_KEYS;
        fleck_import_gradient_at(&gradient, fleck_import_curve_at(&ease, x), color);
        fleck_import_gradient_add(&eased, x, color, false);
    }
    return eased;
}
