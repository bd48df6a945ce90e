// Where libGDX's particles are born, and how they move and turn.
#include "import/gdx/gdx.h"

#include <math.h>

// An ellipse is a circle of its width, scaled to its height.
static void convert_ellipse(const gdx_emitter *file, const fleck_node *settings,
                            const gdx_value *width, const gdx_value *height)
{
    fleck_node *shape = fleck_node_at(file->emitter, "shape");
    gdx_value radius = *width;
    for (int i = 0; i < 2; i++) {
        radius.low[i] = fabs(radius.low[i]) / 2;
        radius.high[i] = fabs(radius.high[i]) / 2;
    }
    fleck_node_set_text(shape, "type", "circle");
    fleck_gdx_put(shape, "radius", &radius, NULL);

    double aspect = fleck_gdx_mean(height) / fleck_gdx_mean(width);
    fleck_node_set_numbers(shape, "scale", (double[]){1, aspect, 1}, 3);
    fleck_min_max widths = fleck_gdx_min_max(width);
    fleck_min_max heights = fleck_gdx_min_max(height);
    for (int i = 0; i <= 8; i++) {
        double wanted = fleck_import_curve_at(&heights.high, i / 8.0);
        if (fabs(fleck_import_curve_at(&widths.high, i / 8.0) * aspect - wanted) >
            0.05 * fabs(wanted))
            fleck_import_warn(file->importer, height->name, "keeps its mean ratio to the width");
    }

    if (!fleck_setting_flag(file->importer, settings, "edges", false))
        return;
    const char *side = fleck_setting_text(file->importer, settings, "side", "both");
    fleck_node_set_text(shape, "from", "surface");
    if (!fleck_same_word(side, "both"))
        fleck_node_set_number(shape, "arc", 180);
    if (fleck_same_word(side, "top")) // the lower half, as libGDX has it
        fleck_node_set_numbers(shape, "rotation", (double[]){0, 0, 180}, 3);
}

static void convert_shape(const gdx_emitter *file)
{
    fleck_node *shape = fleck_node_at(file->emitter, "shape");
    for (int i = 0; i < 2; i++) {
        gdx_value offset = fleck_gdx_read(file, i ? "Y Offset" : "X Offset", 1);
        fleck_put_range(shape, "position[+]", offset.low[0], offset.low[1]);
    }

    const fleck_node *settings = fleck_setting(file->importer, file->source, "Spawn Shape");
    const char *kind = fleck_setting_text(file->importer, settings, "shape", "point");
    gdx_value width = fleck_gdx_read_timed(file, "Spawn Width", 1);
    gdx_value height = fleck_gdx_read_timed(file, "Spawn Height", 1);
    fleck_setting_skip(file->importer, settings, "edges side"); // of an ellipse's rim
    if (fleck_same_word(kind, "point"))
        return;

    bool line = fleck_same_word(kind, "line");
    if (line || fleck_same_word(kind, "square")) {
        fleck_node_set_text(shape, "type", line ? "line" : "box");
        if (line)
            fleck_node_set_numbers(shape, "start", (double[]){0, 0}, 2);
        fleck_gdx_put(shape, line ? "end[0]" : "size[0]", &width, NULL);
        fleck_gdx_put(shape, line ? "end[1]" : "size[1]", &height, NULL);
    } else if (!fleck_same_word(kind, "ellipse")) {
        fleck_import_fail(file->importer, NULL, 0, "unknown Spawn Shape \"%.40s\"", kind);
    } else if (fleck_gdx_mean(&width) != 0 && fleck_gdx_mean(&height) != 0) {
        convert_ellipse(file, settings, &width, &height);
    }
    fleck_gdx_warn_if_shared(file, &width);
    fleck_gdx_warn_if_shared(file, &height);
}

// libGDX goes by the number of keys, even where they are all alike.
static bool has_timeline(const gdx_value *value)
{
    return value->curve.count > 1;
}

// The rim of an ellipse sends particles outward, unless Angle has a timeline.
static void convert_direction(const gdx_emitter *file, const gdx_value *speed,
                              const gdx_value *angle)
{
    if (fleck_node_find(file->emitter, "shape.from") && speed->active && !has_timeline(angle))
        return;

    fleck_min_max angles = fleck_gdx_min_max(angle);
    if (!fleck_gdx_is_steady(angle)) { // the `heading` module holds the angle
        fleck_put_direction_range(file->emitter, 0, 0);
    } else if (fleck_gdx_has_two_ranges(angle)) {
        fleck_put_direction_range(file->emitter, 0, 0);
        fleck_gdx_put(file->emitter, "shape.swirl", angle, NULL);
    } else {
        fleck_put_direction_range(file->emitter, angles.low.keys[0].y, angles.high.keys[0].y);
    }
}

// Velocity is a speed along Angle. Wind and Gravity are velocities too, and need Velocity.
static void convert_velocity(const gdx_emitter *file, const gdx_value *speed,
                             const gdx_value *angle)
{
    gdx_value wind = fleck_gdx_read(file, "Wind", 1);
    gdx_value gravity = fleck_gdx_read(file, "Gravity", 1);
    if (!speed->active)
        return;

    bool steady = fleck_gdx_is_steady(speed) && fleck_gdx_is_steady(angle);
    if (steady) {
        fleck_gdx_put(file->emitter, "start.speed", speed, NULL);
    } else {
        fleck_node *heading = fleck_add_heading(file->emitter);
        fleck_gdx_put(heading, "speed", speed, NULL);
        if (!fleck_gdx_is_steady(angle))
            fleck_gdx_put(heading, "angle", angle, "angle");
    }

    if (wind.active || gravity.active) {
        fleck_node *module = fleck_add_module(file->emitter, "velocity");
        fleck_gdx_put(module, "velocity[0]", &wind, NULL);
        fleck_gdx_put(module, "velocity[1]", &gravity, NULL);
    }

    steady = steady && fleck_gdx_is_steady(&wind) && fleck_gdx_is_steady(&gravity);
    gdx_value offset = fleck_gdx_read(file, "Life Offset", 1);
    if (!steady && fleck_gdx_mean(&offset) > 0)
        fleck_import_warn(file->importer, "Life Offset",
                          "moves a particle along its path, where libGDX takes one straight step");
}

// `aligned` adds Angle only where libGDX happens to set the rotation.
static bool adds_angle(const gdx_value *speed, const gdx_value *angle, const gdx_value *rotation)
{
    if (speed->active)
        return !has_timeline(angle) || has_timeline(rotation);
    return rotation->active && !has_timeline(angle) && !has_timeline(rotation);
}

static void convert_rotation(const gdx_emitter *file, const gdx_value *speed,
                             const gdx_value *angle)
{
    fleck_node *emitter = file->emitter;
    gdx_value rotation = fleck_gdx_read(file, "Rotation", 1);
    bool aligned = fleck_gdx_option(file, "aligned") && adds_angle(speed, angle, &rotation);

    if (aligned && !fleck_gdx_is_steady(angle)) {
        fleck_gdx_put(fleck_add_module(emitter, "rotation"), "angle", angle, "angle");
    } else if (aligned) { // the sprite's right leads, and `align` would lead with its top
        fleck_node_set_bool(emitter, "start.align", true);
        for (int i = 0; i < 2; i++) {
            rotation.low[i] += 90;
            rotation.high[i] += rotation.relative ? 0 : 90;
        }
    }

    if (fleck_gdx_is_steady(&rotation))
        fleck_gdx_put(emitter, "start.rotation", &rotation, NULL);
    else
        fleck_gdx_put(fleck_add_module(emitter, "rotation"), "angle", &rotation, NULL);
}

void fleck_gdx_convert_motion(const gdx_emitter *file)
{
    gdx_value speed = fleck_gdx_read(file, "Velocity", 1);
    gdx_value angle = fleck_gdx_read(file, "Angle", 1);
    convert_shape(file);
    convert_direction(file, &speed, &angle);
    convert_velocity(file, &speed, &angle);
    convert_rotation(file, &speed, &angle);
}
