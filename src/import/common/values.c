#include "import/common/values.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LAST_SAMPLE = FLECK_TRACK_SAMPLES - 1 };

fleck_track fleck_track_constant(double y)
{
    return (fleck_track){.count = 1, .keys = {{.y = y}}};
}

void fleck_track_add(fleck_track *track, fleck_track_key key)
{
    if (track->count == FLECK_TRACK_KEYS) {
        track->count /= 2;
        for (int i = 1; i < track->count; i++)
            track->keys[i] = track->keys[2 * i];
        track->thinned = true;
    }
    int index = track->count++;
    for (; index > 0 && track->keys[index - 1].x > key.x; index--)
        track->keys[index] = track->keys[index - 1];
    track->keys[index] = key;
}

double fleck_track_at(const fleck_track *track, double x)
{
    int next = 0;
    while (next < track->count && track->keys[next].x <= x)
        next++;
    if (!next)
        return track->count ? track->keys[0].y : 0;
    const fleck_track_key *a = &track->keys[next - 1];
    if (next == track->count || track->kind == FLECK_TRACK_STEP)
        return a->y;
    const fleck_track_key *b = a + 1;
    double width = b->x - a->x;
    double t = (x - a->x) / width;
    if (track->kind == FLECK_TRACK_LINEAR)
        return a->y + (b->y - a->y) * t;
    return a->y + (b->y - a->y) * t * t * (3 - 2 * t) +
           width * t * (1 - t) * (a->slope_out * (1 - t) - b->slope_in * t);
}

double fleck_track_mean(const fleck_track *track)
{
    double sum = 0;
    for (int i = 0; i < LAST_SAMPLE; i++)
        sum += fleck_track_at(track, (i + 0.5) / LAST_SAMPLE);
    return sum / LAST_SAMPLE;
}

bool fleck_track_is_flat(const fleck_track *track)
{
    for (int i = 1; i < track->count; i++) {
        const fleck_track_key *key = &track->keys[i];
        bool sloped = key[-1].slope_out != 0 || key->slope_in != 0;
        if (key->y != key[-1].y || (sloped && track->kind == FLECK_TRACK_SMOOTH))
            return false;
    }
    return true;
}

fleck_track fleck_track_mapped(const fleck_track *track, double factor, double offset)
{
    fleck_track mapped = track->count ? *track : fleck_track_constant(0);
    for (int i = 0; i < mapped.count; i++) {
        mapped.keys[i].y = mapped.keys[i].y * factor + offset;
        mapped.keys[i].slope_in *= factor;
        mapped.keys[i].slope_out *= factor;
    }
    return mapped;
}

// Douglas and Peucker: a span is split at its worst sample until none is off by `tolerance`.
static void fit_span(fleck_track *track, const double *samples, int first, int last,
                     double tolerance)
{
    int worst = 0;
    double worst_error = tolerance;
    for (int i = first + 1; i < last; i++) {
        double line =
            samples[first] + (samples[last] - samples[first]) * (i - first) / (last - first);
        if (fabs(samples[i] - line) > worst_error) {
            worst = i;
            worst_error = fabs(samples[i] - line);
        }
    }
    if (worst) {
        fit_span(track, samples, first, worst, tolerance);
        fit_span(track, samples, worst, last, tolerance);
    } else {
        fleck_track_add(track, (fleck_track_key){.x = (double)last / LAST_SAMPLE, samples[last]});
    }
}

fleck_track fleck_track_fit(const double samples[FLECK_TRACK_SAMPLES])
{
    double low = samples[0];
    double high = samples[0];
    for (int i = 1; i <= LAST_SAMPLE; i++) {
        low = fmin(low, samples[i]);
        high = fmax(high, samples[i]);
    }
    fleck_track track = fleck_track_constant(samples[0]);
    if (high - low > 1e-9 * fabs(high))
        fit_span(&track, samples, 0, LAST_SAMPLE, 0.004 * (high - low));
    return track;
}

fleck_track fleck_track_after(const fleck_track *track, const fleck_track *inner)
{
    double samples[FLECK_TRACK_SAMPLES];
    for (int i = 0; i <= LAST_SAMPLE; i++)
        samples[i] = fleck_track_at(track, fleck_track_at(inner, (double)i / LAST_SAMPLE));
    return fleck_track_fit(samples);
}

fleck_track fleck_track_times_x(const fleck_track *track)
{
    double samples[FLECK_TRACK_SAMPLES];
    for (int i = 0; i <= LAST_SAMPLE; i++)
        samples[i] = fleck_track_at(track, (double)i / LAST_SAMPLE) * i / LAST_SAMPLE;
    return fleck_track_fit(samples);
}

void fleck_track_check(fleck_importer *importer, const fleck_track *track, const char *setting)
{
    if (track->thinned)
        fleck_import_warn(importer, setting, "has more than %d keys, so some are left out",
                          FLECK_TRACK_KEYS);
}

fleck_band fleck_band_range(double low, double high)
{
    return (fleck_band){fleck_track_constant(low), fleck_track_constant(high)};
}

fleck_band fleck_band_of(const fleck_track *track, double low_factor, double high_factor)
{
    return (fleck_band){fleck_track_mapped(track, low_factor, 0),
                        fleck_track_mapped(track, high_factor, 0)};
}

void fleck_band_scale(fleck_band *band, double factor)
{
    band->low = fleck_track_mapped(&band->low, factor, 0);
    band->high = fleck_track_mapped(&band->high, factor, 0);
}

double fleck_band_mean(const fleck_band *band)
{
    return (fleck_track_mean(&band->low) + fleck_track_mean(&band->high)) / 2;
}

bool fleck_band_is_flat(const fleck_band *band)
{
    return fleck_track_is_flat(&band->low) && fleck_track_is_flat(&band->high);
}

bool fleck_band_is(const fleck_band *band, double constant)
{
    return fleck_band_is_flat(band) && fabs(fleck_track_at(&band->low, 0) - constant) < 1e-7 &&
           fabs(fleck_track_at(&band->high, 0) - constant) < 1e-7;
}

fleck_ramp fleck_ramp_constant(const double color[4])
{
    fleck_ramp ramp;
    for (int i = 0; i < 4; i++)
        ramp.channels[i] = fleck_track_constant(color[i]);
    return ramp;
}

void fleck_ramp_add(fleck_ramp *ramp, double x, const double color[4], bool stepped)
{
    for (int i = 0; i < 4; i++) {
        fleck_track *track = &ramp->channels[i];
        if (stepped && track->count)
            fleck_track_add(track, (fleck_track_key){.x = x, track->keys[track->count - 1].y});
        fleck_track_add(track, (fleck_track_key){.x = x, color[i]});
    }
}

void fleck_ramp_at(const fleck_ramp *ramp, double x, double color[4])
{
    for (int i = 0; i < 4; i++)
        color[i] = fleck_track_at(&ramp->channels[i], x);
}

void fleck_ramp_tint(fleck_ramp *ramp, const double color[4])
{
    for (int i = 0; i < 4; i++)
        ramp->channels[i] = fleck_track_mapped(&ramp->channels[i], color[i], 0);
}

static bool ramp_has_one_color(const fleck_ramp *ramp)
{
    return fleck_track_is_flat(&ramp->channels[0]) && fleck_track_is_flat(&ramp->channels[1]) &&
           fleck_track_is_flat(&ramp->channels[2]);
}

bool fleck_ramp_is_flat(const fleck_ramp *ramp)
{
    return ramp_has_one_color(ramp) && fleck_track_is_flat(&ramp->channels[3]);
}

static double to_linear(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double to_gamma(double value)
{
    return value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

void fleck_color_to_linear(double color[4])
{
    for (int i = 0; i < 3; i++)
        color[i] = to_linear(color[i]);
}

void fleck_ramp_to_linear(fleck_ramp *ramp)
{
    fleck_ramp source = *ramp;
    const fleck_track *red = &source.channels[0];
    for (int channel = 0; channel < 3; channel++)
        ramp->channels[channel].count = 0;
    for (int i = 0; i < red->count; i++) {
        int before = FLECK_MAX(i - 1, 0);
        double change = 0;
        for (const fleck_track *track = red; track < red + 3; track++)
            change = fmax(change, fabs(track->keys[i].y - track->keys[before].y));
        double width = red->keys[i].x - red->keys[before].x;
        int parts = width > 0.02 && red->count <= 32 ? 1 + (int)(fmin(change, 1) * 3) : 1;
        for (int part = parts - 1; part >= 0; part--) {
            double back = (double)part / parts;
            for (int channel = 0; channel < 3; channel++) {
                const fleck_track_key *keys = source.channels[channel].keys;
                double y = keys[i].y + (keys[before].y - keys[i].y) * back;
                fleck_track_add(&ramp->channels[channel],
                                (fleck_track_key){.x = keys[i].x - width * back, to_linear(y)});
            }
        }
    }
}

fleck_node *fleck_put_range(fleck_node *node, const char *path, double low, double high)
{
    return fabs(high - low) < 1e-7
               ? fleck_node_set_number(node, path, low)
               : fleck_node_set_range(node, path, fmin(low, high), fmax(low, high));
}

void fleck_put_keys(fleck_node *node, const char *path, const fleck_track *track)
{
    fleck_node *keys = fleck_node_set_empty(node, path, FLECK_NODE_LIST);
    for (const fleck_track_key *key = track->keys; key < track->keys + track->count; key++)
        fleck_node_set_numbers(keys, "[+]",
                               (double[]){key->x, key->y, key->slope_in, key->slope_out},
                               track->kind == FLECK_TRACK_SMOOTH ? 4 : 2);
    if (track->kind != FLECK_TRACK_LINEAR)
        fleck_node_set_text(node, "interpolation",
                            track->kind == FLECK_TRACK_STEP ? "step" : "smooth");
}

fleck_node *fleck_put_track(fleck_node *node, const char *path, const fleck_track *track)
{
    if (fleck_track_is_flat(track))
        return fleck_node_set_number(node, path, fleck_track_at(track, 0));
    node = fleck_node_set_empty(node, path, FLECK_NODE_OBJECT);
    fleck_put_keys(node, "curve", track);
    return node;
}

static bool tracks_equal(const fleck_track *a, const fleck_track *b)
{
    for (int i = 0; i <= LAST_SAMPLE; i++)
        if (fleck_track_at(a, (double)i / LAST_SAMPLE) !=
            fleck_track_at(b, (double)i / LAST_SAMPLE))
            return false;
    return true;
}

fleck_node *fleck_put_band(fleck_node *node, const char *path, const fleck_band *band)
{
    if (fleck_band_is_flat(band))
        return fleck_put_range(node, path, fleck_track_at(&band->low, 0),
                               fleck_track_at(&band->high, 0));
    if (tracks_equal(&band->low, &band->high))
        return fleck_put_track(node, path, &band->low);
    node = fleck_node_set_empty(node, path, FLECK_NODE_OBJECT);
    fleck_put_track(node, "min", &band->low);
    fleck_put_track(node, "max", &band->high);
    return node;
}

fleck_node *fleck_put_color(fleck_node *node, const char *path, const double color[4],
                            fleck_color_space space)
{
    // As "#rrggbb" only where that is the colour that was picked, not a rounding of it.
    int count = color[3] == 1 ? 3 : 4;
    char text[16] = "#";
    for (int i = 0; i < count; i++) {
        double level = 255 * (space == FLECK_LINEAR && i < 3 ? to_gamma(color[i]) : color[i]);
        if (!(level >= 0 && level < 255.01 && fabs(level - round(level)) < 0.01))
            return fleck_node_set_numbers(node, path, color, count);
        snprintf(text + 1 + 2 * i, 3, "%02x", (unsigned)round(level) & 255);
    }
    return fleck_node_set_text(node, path, text);
}

fleck_node *fleck_put_ramp(fleck_node *node, const char *path, const fleck_ramp *ramp,
                           fleck_color_space space)
{
    double color[4];
    fleck_ramp_at(ramp, 0, color);
    if (fleck_ramp_is_flat(ramp))
        return fleck_put_color(node, path, color, space);
    node = fleck_node_set_empty(node, path, FLECK_NODE_OBJECT);
    const fleck_track *tracks = ramp->channels;
    bool plain = ramp_has_one_color(ramp);
    int count = !plain ? tracks->count : color[0] != 1 || color[1] != 1 || color[2] != 1;
    for (int i = 0; i < count; i++) {
        fleck_node *marker = fleck_node_at(node, "colors[+]");
        fleck_node_set_number(marker, "[0]", FLECK_CLAMP(tracks->keys[i].x, 0, 1));
        fleck_put_color(
            marker, "[1]",
            (double[]){tracks[0].keys[i].y, tracks[1].keys[i].y, tracks[2].keys[i].y, 1}, space);
    }
    if (!fleck_track_is_flat(&tracks[3]))
        fleck_put_keys(node, "alphas", &tracks[3]);
    else if (color[3] != 1)
        fleck_node_set_numbers(node, "alphas[0]", (double[]){0, color[3]}, 2);
    return node;
}

void fleck_share_draw(fleck_node *value, const char *seed)
{
    if (fleck_node_find(value, "min"))
        fleck_node_set_text(value, "seed", seed);
}

void fleck_put_tint(fleck_node *emitter, const fleck_ramp *ramp, fleck_color_space space)
{
    double color[4];
    fleck_ramp_at(ramp, 0, color);
    bool flat = fleck_ramp_is_flat(ramp);
    if (flat && color[0] == 1 && color[1] == 1 && color[2] == 1 && color[3] == 1)
        return;
    if (flat && !fleck_node_find(emitter, "start.color"))
        fleck_put_ramp(emitter, "start.color", ramp, space);
    else
        fleck_put_ramp(fleck_add_module(emitter, "color"), "color", ramp, space);
}

void fleck_put_sized(fleck_node *emitter, const double size[3], const fleck_band *scale)
{
    bool even = size[0] == size[1] && size[0] == size[2];
    fleck_band whole = *scale;
    fleck_band_scale(&whole, size[0]);
    if (even && fleck_band_is_flat(scale)) {
        fleck_put_band(emitter, "start.size", &whole);
        return;
    }
    if (even)
        fleck_node_set_number(emitter, "start.size", size[0]);
    else
        fleck_node_set_numbers(emitter, "start.size", size, size[0] == size[2] ? 2 : 3);
    if (!fleck_band_is(scale, 1))
        fleck_put_band(fleck_add_module(emitter, "size"), "scale", scale);
}

double fleck_sweep(fleck_importer *importer, const char *setting, double width)
{
    if (width > 390 && fabs(remainder(width, 360)) > 30)
        fleck_import_warn(importer, setting,
                          "covers part of the circle more often than the rest; it becomes even");
    return fmin(width, 360);
}

void fleck_put_aim(fleck_importer *importer, fleck_node *emitter, const char *setting, double low,
                   double high)
{
    double middle = (low + high) / 2 / FLECK_DEGREES;
    fleck_node_set_numbers(emitter, "shape.direction", (double[]){cos(middle), sin(middle)}, 2);
    fleck_node_set_number(emitter, "shape.spread",
                          fleck_sweep(importer, setting, fabs(high - low)) / 2);
}

fleck_node *fleck_add_heading(fleck_node *emitter)
{
    fleck_node_set_number(emitter, "start.speed", 0.001);
    return fleck_add_module(emitter, "heading");
}
