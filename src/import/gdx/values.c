// libGDX's ranged and scaled values.
#include "import/gdx/gdx.h"

#include <math.h>
#include <stdio.h>

gdx_value fleck_gdx_read(const gdx_emitter *file, const char *name, double unit)
{
    fleck_importer *importer = file->importer;
    const fleck_node *section = fleck_setting(importer, file->source, name);
    gdx_value value = {name, section && fleck_setting_flag(importer, section, "active", true),
                       .curve = {0}};
    if (!value.active) {
        fleck_setting_skip(importer, section, "*");
        return value;
    }

    fleck_setting_skip(importer, section, "independent"); // only some values heed it
    value.relative = fleck_setting_flag(importer, section, "relative", false);
    for (int i = 0; i < 2; i++) {
        value.low[i] = unit * fleck_setting_number(importer, section, i ? "lowMax" : "lowMin", 0);
        value.high[i] =
            unit * fleck_setting_number(importer, section, i ? "highMax" : "highMin", 0);
    }
    const fleck_node *ys = fleck_setting(importer, section, "scaling");
    const fleck_node *xs = fleck_setting(importer, section, "timeline");
    for (int i = 0; i < FLECK_MIN(fleck_node_count(xs), fleck_node_count(ys)); i++)
        fleck_import_curve_add(
            &value.curve,
            (fleck_keyframe){.x = fleck_setting_number(importer, fleck_node_child(xs, i), "", 0),
                             fleck_setting_number(importer, fleck_node_child(ys, i), "", 0)});
    if (!value.curve.count)
        value.curve = fleck_import_curve_constant(1);
    fleck_warn_if_thinned(importer, &value.curve, name);
    return value;
}

fleck_import_curve fleck_gdx_curve(const gdx_value *value, int low, int high)
{
    double span = value->high[high] - (value->relative ? 0 : value->low[low]);
    return fleck_import_curve_mapped(&value->curve, span, value->low[low]);
}

fleck_min_max fleck_gdx_min_max(const gdx_value *value)
{
    return (fleck_min_max){fleck_gdx_curve(value, 0, 0), fleck_gdx_curve(value, 1, 1)};
}

double fleck_gdx_mean(const gdx_value *value)
{
    fleck_min_max range = fleck_gdx_min_max(value);
    return fleck_min_max_mean(&range);
}

bool fleck_gdx_is_steady(const gdx_value *value)
{
    fleck_min_max range = fleck_gdx_min_max(value);
    return fleck_min_max_is_flat(&range);
}

bool fleck_gdx_has_two_ranges(const gdx_value *value)
{
    double level = fleck_import_curve_at(&value->curve, 0);
    bool one_end = fleck_import_curve_is_flat(&value->curve) &&
                   (level == 0 || (level == 1 && !value->relative));
    return value->low[0] != value->low[1] && value->high[0] != value->high[1] && !one_end;
}

void fleck_gdx_put(fleck_node *node, const char *path, const gdx_value *value, const char *seed)
{
    node = fleck_node_at(node, path);
    char high_seed[32];
    snprintf(high_seed, sizeof high_seed, "%s high", seed ? seed : value->name);
    if (!fleck_gdx_has_two_ranges(value)) {
        fleck_min_max range = fleck_gdx_min_max(value);
        fleck_put_min_max(node, "", &range);
    } else if (!value->relative) {
        fleck_node *low = fleck_put_range(node, "from", value->low[0], value->low[1]);
        fleck_node *high = fleck_put_range(node, "to", value->high[0], value->high[1]);
        fleck_put_keys(node, "curve", &value->curve);
        if (seed) {
            fleck_put_seed(low, seed);
            fleck_put_seed(high, high_seed);
        }
    } else {
        for (int low = 0; low < 2; low++) {
            fleck_min_max range = {fleck_gdx_curve(value, low, 0), fleck_gdx_curve(value, low, 1)};
            fleck_put_seed(fleck_put_min_max(node, low ? "max" : "min", &range), high_seed);
        }
    }
    if (seed)
        fleck_put_seed(node, seed);
}

bool fleck_gdx_option(const gdx_emitter *file, const char *key)
{
    return fleck_setting_flag(file->importer,
                              fleck_setting(file->importer, file->source, "Options"), key, false);
}

// Each frame reads a timeline once, at the frame's end.
static fleck_import_curve read_by_frames(const gdx_emitter *file,
                                         const fleck_import_curve *timeline, int frames)
{
    fleck_import_curve steps = {FLECK_KEYS_LINEAR, .count = 0};
    for (int frame = 0; frame < frames; frame++) {
        double y =
            fleck_import_curve_at(timeline, (frame + 1) * FLECK_FRAME_SECONDS / file->duration);
        fleck_import_curve_add(&steps, (fleck_keyframe){.x = (double)frame / frames, y});
        fleck_import_curve_add(&steps, (fleck_keyframe){.x = (frame + 1.0) / frames, y});
    }
    return steps;
}

gdx_value fleck_gdx_read_timed(const gdx_emitter *file, const char *name, double unit)
{
    enum { FEW_FRAMES = 8 };
    gdx_value value = fleck_gdx_read(file, name, unit);
    if (fleck_import_curve_is_flat(&value.curve))
        return value;

    // In a loop the timer's excess carries over, so frames fall evenly along the timeline.
    double frames = round(file->period / FLECK_FRAME_SECONDS);
    double offset = file->loops ? 0 : -FLECK_FRAME_SECONDS / 2 / file->period;
    if (!file->loops && frames <= FEW_FRAMES)
        value.curve = read_by_frames(file, &value.curve, (int)frames);
    else
        value.curve =
            fleck_import_curve_retimed(&value.curve, file->duration / file->period, offset);
    return value;
}

bool fleck_gdx_is_random(const gdx_value *value)
{
    for (int end = 0; end < 2; end++) {
        fleck_import_curve a = fleck_gdx_curve(value, 0, 0);
        fleck_import_curve b = fleck_gdx_curve(value, end, !end);
        for (int i = 0; i < a.count; i++)
            if (a.keys[i].y != b.keys[i].y)
                return true;
    }
    return false;
}

void fleck_gdx_warn_if_shared(const gdx_emitter *file, const gdx_value *value)
{
    const fleck_node *section = fleck_node_find(file->source, value->name);
    bool independent = fleck_setting_flag(file->importer, section, "independent", false);
    if (!independent && fleck_gdx_is_random(value))
        fleck_import_warn(file->importer, value->name,
                          "is sampled for each particle, not once for each cycle");
}
