#include "curve.h"

#include "core/base/maths.h"
#include "file/internal.h"
#include "tree.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const style_names[] = {"linear", "smooth", "step"};

double round_within(double value, double span)
{
    const double steps = pow(10, 2 - floor(log10(fmax(fabs(span), 1e-9))));
    return fleck_number_round(round(value * steps) / steps, 12) + 0.0;
}

double round_step(double least)
{
    const double power = pow(10, floor(log10(fmax(least, 1e-30))));
    static const double factors[] = {1, 2, 5};
    for (int i = 0; i < FLECK_COUNT_OF(factors); i++)
        if (least <= factors[i] * power)
            return factors[i] * power;
    return 10 * power;
}

static float encode(float value, fleck_color_space space)
{
    if (space == FLECK_GAMMA)
        return value;
    return (float)fleck_linear_to_srgb(value);
}

static float decode(float value, fleck_color_space space)
{
    if (space == FLECK_GAMMA)
        return value;
    return (float)fleck_srgb_to_linear(value);
}

swatch swatch_of(fleck_color color, fleck_color_space space)
{
    const float intensity = fmaxf(1, fmaxf(color.r, fmaxf(color.g, color.b)));
    return (swatch){{encode(fmaxf(color.r, 0) / intensity, space),
                     encode(fmaxf(color.g, 0) / intensity, space),
                     encode(fmaxf(color.b, 0) / intensity, space), FLECK_CLAMP(color.a, 0.F, 1.F)},
                    intensity};
}

fleck_color swatch_color(swatch shown, fleck_color_space space)
{
    // Whole bytes, as the picker shows them, let the colour be written as "#rrggbb".
    float parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = decode(roundf(shown.rgba[i] * 255) / 255, space) * shown.intensity;
    return (fleck_color){parts[0], parts[1], parts[2], roundf(shown.rgba[3] * 255) / 255};
}

fleck_color color_read(const fleck_node *node, fleck_color_space space, fleck_color otherwise)
{
    fleck_color color;
    if (fleck_node_kind_of(node) == FLECK_NODE_LIST)
        return (fleck_color){
            (float)node_number_at(node, "[0]", 1), (float)node_number_at(node, "[1]", 1),
            (float)node_number_at(node, "[2]", 1), (float)node_number_at(node, "[3]", 1)};
    return fleck_color_parse(fleck_node_text(node, ""), space, &color) ? color : otherwise;
}

void color_write(fleck_node *node, const char *path, fleck_color_space space, fleck_color color)
{
    const float parts[4] = {color.r, color.g, color.b, color.a};
    const int count = color.a == 1 ? 3 : 4;
    double numbers[4];
    char text[10] = "#";
    bool bytes = true;
    for (int i = 0; i < count; i++) {
        const float level = (i < 3 ? encode(parts[i], space) : parts[i]) * 255;
        bytes = bytes && level >= 0 && level < 255.01F && fabsf(level - roundf(level)) < 0.01F;
        snprintf(text + 1 + 2 * i, 3, "%02x", bytes ? (unsigned)lroundf(level) & 255U : 0);
        numbers[i] = fleck_number_round(parts[i], 4);
    }
    if (bytes)
        fleck_node_set_text(node, path, text);
    else
        fleck_node_set_numbers(node, path, numbers, count);
}

static curve_style style_of(const fleck_node *node, curve_style otherwise)
{
    for (curve_style style = CURVE_LINEAR; style <= CURVE_STEP; style++)
        if (fleck_same_word(node_text_at(node, "interpolation", ""), style_names[style]))
            return style;
    return otherwise;
}

static void read_keys(const fleck_node *keys, curve *line)
{
    line->count = FLECK_CLAMP(fleck_node_count(keys), 1, FLECK_MAX_CURVE_KEYS);
    line->style = CURVE_LINEAR;
    for (int i = 0; i < line->count; i++) {
        const fleck_node *key = fleck_node_child(keys, i);
        line->keys[i] = (curve_key){.x = node_number_at(key, "[0]", 0),
                                    .y = {node_number_at(key, "[1]", 1)},
                                    .slope_in = node_number_at(key, "[2]", 0),
                                    .slope_out = node_number_at(key, "[3]", 0),
                                    .sloped = fleck_node_count(key) == 4};
    }
}

static void write_keys(fleck_node *node, const char *name, const curve *line)
{
    fleck_node *keys = fleck_node_set_empty(node, name, FLECK_NODE_LIST);
    for (int i = 0; i < line->count; i++) {
        const curve_key *key = &line->keys[i];
        fleck_node_set_numbers(keys, "[+]",
                               (double[]){key->x, key->y[0], key->slope_in, key->slope_out},
                               key->sloped && line->style == CURVE_SMOOTH ? 4 : 2);
    }
    if (line->style == CURVE_LINEAR)
        fleck_node_remove(fleck_node_find(node, "interpolation"));
    else
        fleck_node_set_text(node, "interpolation", style_names[line->style]);
}

void curve_read(const fleck_node *node, curve *line)
{
    read_keys(fleck_node_find(node, "curve"), line);
    line->style = style_of(node, line->style);
}

void curve_write(fleck_node *node, const curve *line)
{
    write_keys(node, "curve", line);
}

bool curve_has_multiplier(const fleck_node *node)
{
    return fleck_node_find(node, "curve") && node_number_at(node, "from", 1) == 0 &&
           fleck_node_kind_of(fleck_node_find(node, "to")) == FLECK_NODE_NUMBER;
}

double curve_multiplier(const fleck_node *node)
{
    return curve_has_multiplier(node) ? node_number_at(node, "to", 1) : 1;
}

void curve_set_multiplier(fleck_node *node, double multiplier)
{
    if (multiplier == 1) {
        fleck_node_remove(fleck_node_find(node, "from"));
        fleck_node_remove(fleck_node_find(node, "to"));
    } else {
        fleck_node_set_number(node, "from", 0);
        fleck_node_set_number(node, "to", multiplier);
    }
}

void curve_rescale(curve *line, double factor)
{
    for (curve_key *key = line->keys; key < line->keys + line->count; key++) {
        key->y[0] = fleck_number_round(key->y[0] * factor, 9) + 0.0;
        key->slope_in = fleck_number_round(key->slope_in * factor, 9) + 0.0;
        key->slope_out = fleck_number_round(key->slope_out * factor, 9) + 0.0;
    }
}

void gradient_read(const fleck_node *node, fleck_color_space space, gradient *ramp)
{
    const fleck_node *colors = fleck_node_find(node, "colors");
    const fleck_node *alphas = fleck_node_find(node, "alphas");
    // With no list of alphas, the colours' own count.
    const bool own = !fleck_node_count(alphas);
    read_keys(colors, &ramp->colors);
    read_keys(own ? colors : alphas, &ramp->alphas);
    for (int i = 0; i < ramp->colors.count; i++) {
        const fleck_color color = color_read(fleck_node_child(fleck_node_child(colors, i), 1),
                                             space, (fleck_color){1, 1, 1, 1});
        curve_key *key = &ramp->colors.keys[i];
        *key = (curve_key){.x = key->x, .y = {color.r, color.g, color.b}};
        if (own)
            ramp->alphas.keys[i].y[0] = fleck_number_round(color.a, 4);
    }
    ramp->colors.style = ramp->alphas.style = style_of(node, CURVE_LINEAR);
}

void gradient_write(fleck_node *node, fleck_color_space space, const gradient *ramp)
{
    fleck_node *colors = fleck_node_set_empty(node, "colors", FLECK_NODE_LIST);
    for (int i = 0; i < ramp->colors.count; i++) {
        const curve_key *key = &ramp->colors.keys[i];
        fleck_node *marker = fleck_node_set_numbers(colors, "[+]", &key->x, 1);
        color_write(marker, "[+]", space,
                    (fleck_color){(float)key->y[0], (float)key->y[1], (float)key->y[2], 1});
    }
    write_keys(node, "alphas", &ramp->alphas);
}

double curve_slope(const curve *line, int index, int channel, bool out)
{
    const curve_key *key = &line->keys[index];
    if (key->sloped)
        return out ? key->slope_out : key->slope_in;
    const curve_key *before = key - (index > 0), *after = key + (index + 1 < line->count);
    const double width = after->x - before->x;
    return width > 0 ? (after->y[channel] - before->y[channel]) / width : 0;
}

double curve_at(const curve *line, int channel, double x)
{
    int index = 0;
    while (index + 1 < line->count && line->keys[index + 1].x <= x)
        index++;
    const curve_key *key = &line->keys[index];
    if (x <= key->x || index + 1 == line->count || line->style == CURVE_STEP)
        return key->y[channel];
    const double width = key[1].x - key->x, t = (x - key->x) / width;
    const double rise = key[1].y[channel] - key->y[channel];
    if (line->style == CURVE_LINEAR)
        return key->y[channel] + rise * t;
    // Cubic Hermite.
    const double leave = curve_slope(line, index, channel, true) * width;
    const double arrive = curve_slope(line, index + 1, channel, false) * width;
    return key->y[channel] +
           t * (leave + t * (3 * rise - 2 * leave - arrive + t * (leave + arrive - 2 * rise)));
}

fleck_color gradient_at(const gradient *ramp, double x)
{
    return (fleck_color){(float)curve_at(&ramp->colors, 0, x), (float)curve_at(&ramp->colors, 1, x),
                         (float)curve_at(&ramp->colors, 2, x),
                         (float)curve_at(&ramp->alphas, 0, x)};
}

int curve_move(curve *line, int index, double x)
{
    curve_key moved = line->keys[index];
    moved.x = FLECK_CLAMP(x, 0, 1);
    for (; index > 0 && line->keys[index - 1].x > moved.x; index--)
        line->keys[index] = line->keys[index - 1];
    for (; index + 1 < line->count && line->keys[index + 1].x < moved.x; index++)
        line->keys[index] = line->keys[index + 1];
    line->keys[index] = moved;
    return index;
}

int curve_insert(curve *line, double x)
{
    if (line->count == FLECK_MAX_CURVE_KEYS)
        return -1;
    curve_key key = {0};
    for (int channel = 0; channel < 3; channel++)
        key.y[channel] = fleck_number_round(curve_at(line, channel, x), 3);
    line->keys[line->count++] = key;
    return curve_move(line, line->count - 1, x);
}

void curve_remove(curve *line, int index)
{
    if (line->count < 2 || index < 0 || index >= line->count)
        return;
    line->count--;
    memmove(&line->keys[index], &line->keys[index + 1],
            (size_t)(line->count - index) * sizeof line->keys[0]);
}

void curve_limit_shift(const curve *line, double low, double high, double shift[2])
{
    for (const curve_key *key = line->keys; key < line->keys + line->count; key++) {
        if (!key->selected)
            continue;
        shift[0] = FLECK_CLAMP(shift[0], -key->x, 1 - key->x);
        shift[1] = FLECK_CLAMP(shift[1], low - key->y[0], high - key->y[0]);
    }
}

// Without what adding in binary leaves in the last digits.
static double shifted(double value, double shift)
{
    return shift == 0 ? value : round((value + shift) * 1e9) / 1e9 + 0.0;
}

int curve_shift_selected(curve *line, int index, const double shift[2])
{
    for (curve_key *key = line->keys; key < line->keys + line->count; key++) {
        if (key->selected) {
            key->x = shifted(key->x, shift[0]);
            key->y[0] = shifted(key->y[0], shift[1]);
        }
    }

    for (int i = 1; i < line->count; i++) {
        for (int k = i; k > 0 && line->keys[k - 1].x > line->keys[k].x; k--) {
            const curve_key later = line->keys[k - 1];
            line->keys[k - 1] = line->keys[k];
            line->keys[k] = later;
            if (index == k || index == k - 1)
                index = index == k ? k - 1 : k;
        }
    }
    return index;
}

void curve_remove_selected(curve *line)
{
    for (int i = line->count - 1; i >= 0; i--)
        if (line->keys[i].selected)
            curve_remove(line, i);
}

const char *curve_preset(int index, double height, curve *line)
{
    static const struct {
        const char *name;
        curve_style style;
        int count;
        double keys[4][3]; // x, y, slope
    } presets[] = {
        {"Flat", CURVE_LINEAR, 2, {{0, 1}, {1, 1}}},
        {"Rise", CURVE_LINEAR, 2, {{0, 0}, {1, 1}}},
        {"Fall", CURVE_LINEAR, 2, {{0, 1}, {1, 0}}},
        {"Ease in", CURVE_SMOOTH, 2, {{0, 0, 0}, {1, 1, 2}}},
        {"Ease out", CURVE_SMOOTH, 2, {{0, 0, 2.5}, {1, 1, 0}}},
        {"Bell", CURVE_SMOOTH, 3, {{0, 0, 0}, {0.5, 1, 0}, {1, 0, 0}}},
        {"Pop", CURVE_SMOOTH, 3, {{0, 0, 12}, {0.15, 1, 0}, {1, 0, -0.5}}},
        {"Hold", CURVE_LINEAR, 4, {{0, 0}, {0.15, 1}, {0.75, 1}, {1, 0}}},
    };
    if (index >= FLECK_COUNT_OF(presets))
        return NULL;
    line->style = presets[index].style;
    line->count = presets[index].count;
    for (int i = 0; i < line->count; i++) {
        const double *key = presets[index].keys[i], slope = fleck_number_round(key[2] * height, 6);
        line->keys[i] = (curve_key){key[0], {key[1] * height},           slope,
                                    slope,  line->style == CURVE_SMOOTH, false};
    }
    return presets[index].name;
}

const char *gradient_preset(int index, fleck_color_space space, gradient *ramp)
{
    static const char *const presets[][4] = {
        {"White", "#ffffff", "#ffffff", "#ffffff"},  {"Fire", "#fff0b0", "#ff7a1c", "#8a1405"},
        {"Smoke", "#a09890", "#605c5a", "#38383c"},  {"Ice", "#ffffff", "#8fe0ff", "#2858e0"},
        {"Nature", "#f4ffc0", "#58f088", "#10a090"}, {"Arcane", "#ffd8ff", "#c050ff", "#3820c0"},
    };
    static const double fade[4][2] = {{0, 0}, {0.15, 1}, {0.6, 0.8}, {1, 0}};
    if (index >= FLECK_COUNT_OF(presets))
        return NULL;
    ramp->colors.style = ramp->alphas.style = CURVE_LINEAR;
    ramp->colors.count = 3;
    ramp->alphas.count = 4;
    for (int i = 0; i < 3; i++) {
        fleck_color color = {1, 1, 1, 1};
        fleck_color_parse(presets[index][i + 1], space, &color);
        ramp->colors.keys[i] = (curve_key){.x = i / 2.0, .y = {color.r, color.g, color.b}};
    }
    for (int i = 0; i < 4; i++)
        ramp->alphas.keys[i] = (curve_key){.x = fade[i][0], .y = {fade[i][1]}};
    return presets[index][0];
}
