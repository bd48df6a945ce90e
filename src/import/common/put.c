// Writes values, and the parts of an emitter that every format has, in their simplest form.
#include "import/common/values.h"

#include "core/base/maths.h"

#include <math.h>
#include <stdio.h>

fleck_node *fleck_put_range(fleck_node *node, const char *path, double low, double high)
{
    return fabs(high - low) < 1e-7
               ? fleck_node_set_number(node, path, low)
               : fleck_node_set_range(node, path, fmin(low, high), fmax(low, high));
}

void fleck_put_keys(fleck_node *node, const char *path, const fleck_import_curve *curve)
{
    fleck_node *keys = fleck_node_set_empty(node, path, FLECK_NODE_LIST);
    for (const fleck_keyframe *key = curve->keys; key < curve->keys + curve->count; key++)
        fleck_node_set_numbers(keys, "[+]",
                               (double[]){key->x, key->y, key->slope_in, key->slope_out},
                               curve->kind == FLECK_KEYS_SMOOTH ? 4 : 2);
    if (curve->kind != FLECK_KEYS_LINEAR)
        fleck_node_set_text(node, "interpolation",
                            curve->kind == FLECK_KEYS_STEP ? "step" : "smooth");
}

fleck_node *fleck_put_curve(fleck_node *node, const char *path, const fleck_import_curve *curve)
{
    if (fleck_import_curve_is_flat(curve))
        return fleck_node_set_number(node, path, fleck_import_curve_at(curve, 0));
    node = fleck_node_set_empty(node, path, FLECK_NODE_OBJECT);
    fleck_put_keys(node, "curve", curve);
    return node;
}

fleck_node *fleck_put_min_max(fleck_node *node, const char *path, const fleck_min_max *range)
{
    if (fleck_min_max_is_flat(range))
        return fleck_put_range(node, path, fleck_import_curve_at(&range->low, 0),
                               fleck_import_curve_at(&range->high, 0));
    if (fleck_import_curves_equal(&range->low, &range->high))
        return fleck_put_curve(node, path, &range->low);
    node = fleck_node_set_empty(node, path, FLECK_NODE_OBJECT);
    fleck_put_curve(node, "min", &range->low);
    fleck_put_curve(node, "max", &range->high);
    return node;
}

fleck_node *fleck_put_color(fleck_node *node, const char *path, const double color[4],
                            fleck_color_space space)
{
    // As "#rrggbb" only where that is the colour that was picked, not a rounding of it.
    int count = color[3] == 1 ? 3 : 4;
    char text[16] = "#";
    for (int i = 0; i < count; i++) {
        double level =
            255 * (space == FLECK_LINEAR && i < 3 ? fleck_linear_to_srgb(color[i]) : color[i]);
        if (!(level >= 0 && level < 255.01 && fabs(level - round(level)) < 0.01))
            return fleck_node_set_numbers(node, path, color, count);
        snprintf(text + 1 + 2 * i, 3, "%02x", (unsigned)round(level) & 255);
    }
    return fleck_node_set_text(node, path, text);
}

fleck_node *fleck_put_gradient(fleck_node *node, const char *path,
                               const fleck_import_gradient *gradient, fleck_color_space space)
{
    double color[4];
    fleck_import_gradient_at(gradient, 0, color);
    if (fleck_import_gradient_is_flat(gradient))
        return fleck_put_color(node, path, color, space);
    node = fleck_node_set_empty(node, path, FLECK_NODE_OBJECT);
    const fleck_import_curve *curves = gradient->channels;
    bool plain = fleck_import_gradient_has_one_color(gradient);
    bool white = color[0] == 1 && color[1] == 1 && color[2] == 1;
    int count = curves->count;
    if (plain)
        count = white ? 0 : 1;

    for (int i = 0; i < count; i++) {
        fleck_node *marker = fleck_node_at(node, "colors[+]");
        fleck_node_set_number(marker, "[0]", FLECK_CLAMP(curves->keys[i].x, 0, 1));
        fleck_put_color(
            marker, "[1]",
            (double[]){curves[0].keys[i].y, curves[1].keys[i].y, curves[2].keys[i].y, 1}, space);
    }
    if (!fleck_import_curve_is_flat(&curves[3]))
        fleck_put_keys(node, "alphas", &curves[3]);
    else if (color[3] != 1)
        fleck_node_set_numbers(node, "alphas[0]", (double[]){0, color[3]}, 2);
    return node;
}

void fleck_put_seed(fleck_node *value, const char *seed)
{
    if (fleck_node_find(value, "min"))
        fleck_node_set_text(value, "seed", seed);
}

void fleck_put_tint(fleck_node *emitter, const fleck_import_gradient *gradient,
                    fleck_color_space space)
{
    double color[4];
    fleck_import_gradient_at(gradient, 0, color);
    bool flat = fleck_import_gradient_is_flat(gradient);
    if (flat && color[0] == 1 && color[1] == 1 && color[2] == 1 && color[3] == 1)
        return;
    if (flat && !fleck_node_find(emitter, "start.color"))
        fleck_put_gradient(emitter, "start.color", gradient, space);
    else
        fleck_put_gradient(fleck_add_module(emitter, "color"), "color", gradient, space);
}

void fleck_put_size(fleck_node *emitter, const double size[3], const fleck_min_max *scale)
{
    bool even = size[0] == size[1] && size[0] == size[2];
    fleck_min_max whole = *scale;
    fleck_min_max_scale(&whole, size[0]);
    if (even && fleck_min_max_is_flat(scale)) {
        fleck_put_min_max(emitter, "start.size", &whole);
        return;
    }
    if (even)
        fleck_node_set_number(emitter, "start.size", size[0]);
    else
        fleck_node_set_numbers(emitter, "start.size", size, size[0] == size[2] ? 2 : 3);
    if (!fleck_min_max_is(scale, 1))
        fleck_put_min_max(fleck_add_module(emitter, "size"), "scale", scale);
}

void fleck_put_direction_range(fleck_node *emitter, double low, double high)
{
    double middle = (low + high) / 2 / FLECK_DEGREES;
    double half = fabs(high - low) / 2;
    fleck_node_set_numbers(emitter, "shape.direction", (double[]){cos(middle), sin(middle)}, 2);

    // More than one turn covers part of the circle twice, unless it is whole turns.
    if (half <= 180 || fabs(remainder(half, 180)) < 1)
        fleck_node_set_number(emitter, "shape.spread", fmin(half, 180));
    else
        fleck_put_range(emitter, "shape.swirl", -half, half);
}

fleck_node *fleck_put_seeded_range(fleck_node *node, const char *path, double first, double second,
                                   const char *seed)
{
    if (first == second)
        return fleck_node_set_number(node, path, first);

    node = fleck_node_set_range(node, path, first, second);
    fleck_put_seed(node, seed);
    return node;
}

fleck_node *fleck_put_seeded_min_max(fleck_node *node, const char *path, const fleck_min_max *range,
                                     const char *seed)
{
    if (fleck_min_max_is_flat(range))
        return fleck_put_seeded_range(node, path, fleck_import_curve_at(&range->low, 0),
                                      fleck_import_curve_at(&range->high, 0), seed);

    node = fleck_put_min_max(node, path, range);
    fleck_put_seed(node, seed);
    return node;
}

fleck_node *fleck_add_burst(fleck_node *emitter, double time, double count, const char *loops)
{
    fleck_node *burst = fleck_node_at(emitter, "emission.bursts[+]");
    fleck_node_set_number(burst, "time", time);
    fleck_node_set_number(burst, "count", count);
    if (fleck_node_number(fleck_node_find(emitter, "loop"), 1) != 0)
        fleck_node_set_text(burst, "loops", loops);
    return burst;
}

void fleck_put_local_space(fleck_node *emitter, bool is_2d)
{
    fleck_node_set_text(emitter, "space", "local");
    if (is_2d && !fleck_node_find(emitter, "render.facing"))
        fleck_node_set_bool(emitter, "render.turn_with_instance", true);
}

double fleck_put_frame_lag(fleck_node *emitter, double shortest_life, double longest_life)
{
    enum { SAMPLES = 32, SHORT_FRAMES = 12 };
    double held = 0; // the mean number of frames for which a particle holds its slot
    for (int i = 0; i < SAMPLES; i++) {
        double life = shortest_life + (longest_life - shortest_life) * (i + 0.5) / SAMPLES;
        held += fmax(ceil(life / FLECK_FRAME_SECONDS), 1) / SAMPLES;
    }
    if (held > SHORT_FRAMES || held < 1.05)
        return 1;

    if (!fleck_node_find(emitter, "start.age"))
        fleck_node_set_number(emitter, "start.age", FLECK_FRAME_SECONDS / 2);
    return 1 - 1 / held;
}

double fleck_duration_including(double seconds)
{
    return seconds * (1 + 2e-5);
}

fleck_node *fleck_add_heading(fleck_node *emitter)
{
    fleck_node_set_number(emitter, "start.speed", FLECK_HOLDING_SPEED);
    return fleck_add_module(emitter, "heading");
}
