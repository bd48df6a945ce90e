#include "import/common/values.h"

#include "core/base/maths.h"

#include <math.h>

enum { LAST_SAMPLE = FLECK_FIT_SAMPLES - 1 };

fleck_import_curve fleck_import_curve_constant(double y)
{
    return (fleck_import_curve){.count = 1, .keys = {{.y = y}}};
}

void fleck_import_curve_add(fleck_import_curve *curve, fleck_keyframe key)
{
    if (curve->count == FLECK_MAX_KEYFRAMES) {
        curve->count /= 2;
        for (int i = 1; i < curve->count; i++)
            curve->keys[i] = curve->keys[2 * i];
        curve->thinned = true;
    }
    int index = curve->count++;
    for (; index > 0 && curve->keys[index - 1].x > key.x; index--)
        curve->keys[index] = curve->keys[index - 1];
    curve->keys[index] = key;
}

double fleck_import_curve_at(const fleck_import_curve *curve, double x)
{
    int next = 0;
    while (next < curve->count && curve->keys[next].x <= x)
        next++;
    if (!next)
        return curve->count ? curve->keys[0].y : 0;
    const fleck_keyframe *a = &curve->keys[next - 1];
    if (next == curve->count || curve->kind == FLECK_KEYS_STEP)
        return a->y;
    const fleck_keyframe *b = a + 1;
    double width = b->x - a->x;
    double t = (x - a->x) / width;
    if (curve->kind == FLECK_KEYS_LINEAR)
        return a->y + (b->y - a->y) * t;
    return a->y + (b->y - a->y) * t * t * (3 - 2 * t) +
           width * t * (1 - t) * (a->slope_out * (1 - t) - b->slope_in * t);
}

double fleck_import_curve_mean(const fleck_import_curve *curve)
{
    double sum = 0;
    for (int i = 0; i < LAST_SAMPLE; i++)
        sum += fleck_import_curve_at(curve, (i + 0.5) / LAST_SAMPLE);
    return sum / LAST_SAMPLE;
}

bool fleck_import_curve_is_flat(const fleck_import_curve *curve)
{
    for (int i = 1; i < curve->count; i++) {
        const fleck_keyframe *key = &curve->keys[i];
        bool sloped = key[-1].slope_out != 0 || key->slope_in != 0;
        if (key->y != key[-1].y || (sloped && curve->kind == FLECK_KEYS_SMOOTH))
            return false;
    }
    return true;
}

bool fleck_import_curves_equal(const fleck_import_curve *a, const fleck_import_curve *b)
{
    for (int i = 0; i <= LAST_SAMPLE; i++)
        if (fleck_import_curve_at(a, (double)i / LAST_SAMPLE) !=
            fleck_import_curve_at(b, (double)i / LAST_SAMPLE))
            return false;
    return true;
}

fleck_import_curve fleck_import_curve_mapped(const fleck_import_curve *curve, double factor,
                                             double offset)
{
    fleck_import_curve mapped = curve->count ? *curve : fleck_import_curve_constant(0);
    for (int i = 0; i < mapped.count; i++) {
        mapped.keys[i].y = mapped.keys[i].y * factor + offset;
        mapped.keys[i].slope_in *= factor;
        mapped.keys[i].slope_out *= factor;
    }
    return mapped;
}

fleck_import_curve fleck_import_curve_retimed(const fleck_import_curve *curve, double factor,
                                              double offset)
{
    FLECK_ASSERT(curve->kind == FLECK_KEYS_LINEAR && factor > 0);
    fleck_import_curve result =
        fleck_import_curve_constant(fleck_import_curve_at(curve, -offset / factor));
    for (int i = 0; i < curve->count; i++) {
        double x = curve->keys[i].x * factor + offset;
        if (x > 0)
            fleck_import_curve_add(&result, (fleck_keyframe){.x = x, curve->keys[i].y});
    }
    return result;
}

fleck_import_curve fleck_import_curve_positive(const fleck_import_curve *curve)
{
    fleck_import_curve result = {curve->kind, .count = 0};
    for (int i = 0; i < curve->count; i++) {
        fleck_keyframe key = curve->keys[i];
        fleck_keyframe before = curve->keys[FLECK_MAX(i - 1, 0)];
        if (curve->kind == FLECK_KEYS_LINEAR && key.y * before.y < 0) {
            double crossing = before.x + (key.x - before.x) * before.y / (before.y - key.y);
            fleck_import_curve_add(&result, (fleck_keyframe){.x = crossing});
        }
        key.y = fmax(key.y, 0);
        fleck_import_curve_add(&result, key);
    }
    return result;
}

// Douglas and Peucker: a span is split at its worst sample until none is off by `tolerance`.
static void fit_span(fleck_import_curve *curve, const double *samples, int first, int last,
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
        fit_span(curve, samples, first, worst, tolerance);
        fit_span(curve, samples, worst, last, tolerance);
    } else {
        fleck_import_curve_add(curve,
                               (fleck_keyframe){.x = (double)last / LAST_SAMPLE, samples[last]});
    }
}

fleck_import_curve fleck_import_curve_fit(const double samples[FLECK_FIT_SAMPLES])
{
    double low = samples[0];
    double high = samples[0];
    for (int i = 1; i <= LAST_SAMPLE; i++) {
        low = fmin(low, samples[i]);
        high = fmax(high, samples[i]);
    }
    fleck_import_curve curve = fleck_import_curve_constant(samples[0]);
    if (high - low > 1e-9 * fabs(high))
        fit_span(&curve, samples, 0, LAST_SAMPLE, 0.004 * (high - low));
    return curve;
}

fleck_import_curve fleck_import_curve_compose(const fleck_import_curve *curve,
                                              const fleck_import_curve *inner)
{
    double samples[FLECK_FIT_SAMPLES];
    for (int i = 0; i <= LAST_SAMPLE; i++)
        samples[i] =
            fleck_import_curve_at(curve, fleck_import_curve_at(inner, (double)i / LAST_SAMPLE));
    return fleck_import_curve_fit(samples);
}

fleck_import_curve fleck_import_curve_times_x(const fleck_import_curve *curve)
{
    double samples[FLECK_FIT_SAMPLES];
    for (int i = 0; i <= LAST_SAMPLE; i++)
        samples[i] = fleck_import_curve_at(curve, (double)i / LAST_SAMPLE) * i / LAST_SAMPLE;
    return fleck_import_curve_fit(samples);
}

void fleck_warn_if_thinned(fleck_importer *importer, const fleck_import_curve *curve,
                           const char *setting)
{
    if (curve->thinned)
        fleck_import_warn(importer, setting, "has more than %d keys, so some are left out",
                          FLECK_MAX_KEYFRAMES);
}

fleck_min_max fleck_min_max_constants(double low, double high)
{
    return (fleck_min_max){fleck_import_curve_constant(low), fleck_import_curve_constant(high)};
}

fleck_min_max fleck_min_max_scaled(const fleck_import_curve *curve, double low_factor,
                                   double high_factor)
{
    return (fleck_min_max){fleck_import_curve_mapped(curve, low_factor, 0),
                           fleck_import_curve_mapped(curve, high_factor, 0)};
}

void fleck_min_max_scale(fleck_min_max *range, double factor)
{
    range->low = fleck_import_curve_mapped(&range->low, factor, 0);
    range->high = fleck_import_curve_mapped(&range->high, factor, 0);
}

double fleck_min_max_mean(const fleck_min_max *range)
{
    return (fleck_import_curve_mean(&range->low) + fleck_import_curve_mean(&range->high)) / 2;
}

bool fleck_min_max_is_flat(const fleck_min_max *range)
{
    return fleck_import_curve_is_flat(&range->low) && fleck_import_curve_is_flat(&range->high);
}

bool fleck_min_max_is(const fleck_min_max *range, double constant)
{
    return fleck_min_max_is_flat(range) &&
           fabs(fleck_import_curve_at(&range->low, 0) - constant) < 1e-7 &&
           fabs(fleck_import_curve_at(&range->high, 0) - constant) < 1e-7;
}

fleck_import_gradient fleck_import_gradient_constant(const double color[4])
{
    fleck_import_gradient gradient;
    for (int i = 0; i < 4; i++)
        gradient.channels[i] = fleck_import_curve_constant(color[i]);
    return gradient;
}

void fleck_import_gradient_add(fleck_import_gradient *gradient, double x, const double color[4],
                               bool stepped)
{
    for (int i = 0; i < 4; i++) {
        fleck_import_curve *curve = &gradient->channels[i];
        if (stepped && curve->count)
            fleck_import_curve_add(curve,
                                   (fleck_keyframe){.x = x, curve->keys[curve->count - 1].y});
        fleck_import_curve_add(curve, (fleck_keyframe){.x = x, color[i]});
    }
}

void fleck_import_gradient_at(const fleck_import_gradient *gradient, double x, double color[4])
{
    for (int i = 0; i < 4; i++)
        color[i] = fleck_import_curve_at(&gradient->channels[i], x);
}

void fleck_import_gradient_tint(fleck_import_gradient *gradient, const double color[4])
{
    for (int i = 0; i < 4; i++)
        gradient->channels[i] = fleck_import_curve_mapped(&gradient->channels[i], color[i], 0);
}

bool fleck_import_gradient_has_one_color(const fleck_import_gradient *gradient)
{
    return fleck_import_curve_is_flat(&gradient->channels[0]) &&
           fleck_import_curve_is_flat(&gradient->channels[1]) &&
           fleck_import_curve_is_flat(&gradient->channels[2]);
}

bool fleck_import_gradient_is_flat(const fleck_import_gradient *gradient)
{
    return fleck_import_gradient_has_one_color(gradient) &&
           fleck_import_curve_is_flat(&gradient->channels[3]);
}

void fleck_color_to_linear(double color[4])
{
    for (int i = 0; i < 3; i++)
        color[i] = fleck_srgb_to_linear(color[i]);
}

void fleck_import_gradient_to_linear(fleck_import_gradient *gradient)
{
    fleck_import_gradient source = *gradient;
    const fleck_import_curve *red = &source.channels[0];
    for (int channel = 0; channel < 3; channel++)
        gradient->channels[channel].count = 0;
    for (int i = 0; i < red->count; i++) {
        int before = FLECK_MAX(i - 1, 0);
        double change = 0;
        for (const fleck_import_curve *curve = red; curve < red + 3; curve++)
            change = fmax(change, fabs(curve->keys[i].y - curve->keys[before].y));
        double width = red->keys[i].x - red->keys[before].x;
        int parts = width > 0.02 && red->count <= 32 ? 1 + (int)(fmin(change, 1) * 3) : 1;
        for (int part = parts - 1; part >= 0; part--) {
            double back = (double)part / parts;
            for (int channel = 0; channel < 3; channel++) {
                const fleck_keyframe *keys = source.channels[channel].keys;
                double y = keys[i].y + (keys[before].y - keys[i].y) * back;
                fleck_import_curve_add(
                    &gradient->channels[channel],
                    (fleck_keyframe){.x = keys[i].x - width * back, fleck_srgb_to_linear(y)});
            }
        }
    }
}
