// libGDX's 2D emitters to Fleck's. Times are in milliseconds; +Y is up and angles are
// counter-clockwise, as in Fleck.
#include "import/common/images.h"
#include "import/common/values.h"
#include "import/gdx/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct gdx {
    fleck_importer *importer;
    const fleck_node *source;
    fleck_node *emitter;
    double active; // the share of each loop in which it emits
} gdx;

// low + (high - low) · curve, or with `relative` low + high · curve; low and high are drawn apart.
typedef struct scaled {
    const char *name;
    bool active, relative;
    double low[2], high[2];
    fleck_import_curve curve;
} scaled;

static scaled read_scaled(const gdx *file, const char *name, double unit)
{
    fleck_importer *importer = file->importer;
    const fleck_node *section = fleck_setting(importer, file->source, name);
    scaled value = {name, section && fleck_setting_flag(importer, section, "active", true),
                    .curve = {0}};
    if (!value.active)
        return value;
    value.relative = fleck_setting_flag(importer, section, "relative", false);
    for (int i = 0; i < 2; i++) {
        value.low[i] = unit * fleck_setting_number(importer, section, i ? "lowMax" : "lowMin", 0);
        value.high[i] =
            unit * fleck_setting_number(importer, section, i ? "highMax" : "highMin", 0);
    }
    const fleck_node *ys = fleck_node_find(section, "scaling");
    const fleck_node *xs = fleck_node_find(section, "timeline");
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

// The value for the lowest (0) or the highest (1) draws of low and of high.
static fleck_import_curve scaled_track(const scaled *value, int low, int high)
{
    double span = value->high[high] - (value->relative ? 0 : value->low[low]);
    return fleck_import_curve_mapped(&value->curve, span, value->low[low]);
}

static fleck_min_max scaled_band(const scaled *value)
{
    return (fleck_min_max){scaled_track(value, 0, 0), scaled_track(value, 1, 1)};
}

static double scaled_mean(const scaled *value)
{
    fleck_min_max range = scaled_band(value);
    return fleck_min_max_mean(&range);
}

static bool is_steady(const scaled *value)
{
    fleck_min_max range = scaled_band(value);
    return fleck_min_max_is_flat(&range);
}

// Whether two draws shape the value, and not one or none.
static bool draws_twice(const scaled *value)
{
    double level = fleck_import_curve_at(&value->curve, 0);
    bool one_end = fleck_import_curve_is_flat(&value->curve) &&
                   (level == 0 || (level == 1 && !value->relative));
    return value->low[0] != value->low[1] && value->high[0] != value->high[1] && !one_end;
}

// With a `seed`, another copy of the value has the same draws.
static void put_scaled(fleck_node *node, const char *path, const scaled *value, const char *seed)
{
    node = fleck_node_at(node, path);
    char high_seed[32];
    snprintf(high_seed, sizeof high_seed, "%s high", seed ? seed : value->name);
    if (!draws_twice(value)) {
        fleck_min_max range = scaled_band(value);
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
            fleck_min_max range = {scaled_track(value, low, 0), scaled_track(value, low, 1)};
            fleck_put_seed(fleck_put_min_max(node, low ? "max" : "min", &range), high_seed);
        }
    }
    if (seed)
        fleck_put_seed(node, seed);
}

// For a value whose curve runs over the emitter's duration, of which Fleck's loop has more.
static scaled read_timed(const gdx *file, const char *name, double unit)
{
    scaled value = read_scaled(file, name, unit);
    for (int i = 0; i < value.curve.count; i++)
        value.curve.keys[i].x *= file->active;
    return value;
}

// Returns the middle of the range.
static double read_seconds(const gdx *file, const char *name, double *least)
{
    scaled value = read_scaled(file, name, 0.001);
    if (value.low[0] != value.low[1])
        fleck_import_warn(file->importer, name, "is a range, but will be the same in every cycle");
    *least = fmax(fmin(value.low[0], value.low[1]), 0);
    return fmax((value.low[0] + value.low[1]) / 2, 0);
}

static bool option(const gdx *file, const char *key)
{
    return fleck_setting_flag(file->importer,
                              fleck_setting(file->importer, file->source, "Options"), key, false);
}

// libGDX starts with one particle, and while it emits it tops the count up to `min` in each frame.
static void convert_count(const gdx *file, double duration, double rate, double life)
{
    const fleck_node *count = fleck_setting(file->importer, file->source, "Count");
    int most = FLECK_MAX(fleck_setting_integer(file->importer, count, "max", 4), 1);
    int least = FLECK_CLAMP(fleck_setting_integer(file->importer, count, "min", 0), 0, most);
    bool looping = option(file, "continuous");
    bool tops_up = least > rate * life && (looping || life < duration);
    fleck_node_set_number(file->emitter, "capacity", tops_up ? least : most);
    if (looping && !tops_up) {
        if (least > 1)
            fleck_import_warn(file->importer, "Count",
                              "the count grows to min, and does not start there");
        return;
    }
    fleck_node *burst = fleck_node_at(file->emitter, "emission.bursts[+]");

    fleck_node_set_number(burst, "count", FLECK_MAX(least, 1));
    if (tops_up) {
        fleck_node_set_number(burst, "cycles",
                              file->active < 1 ? ceil(duration / FLECK_FRAME_SECONDS) : 0);
        fleck_node_set_number(burst, "interval", FLECK_FRAME_SECONDS);
    }
}

static void convert_emission(gdx *file)
{
    fleck_node *emitter = file->emitter;
    double least;
    double duration = fmax(read_seconds(file, "Duration", &least), 0.001);
    double delay = read_seconds(file, "Delay", &least);
    bool looping = option(file, "continuous");
    // The delay comes again in every cycle, so in a loop it is also a silent end of the duration.
    file->active = looping ? duration / (delay + duration) : 1;
    fleck_node_set_number(emitter, "duration", looping ? delay + duration : duration);
    fleck_node_set_number(emitter, "delay", looping ? least : delay);
    fleck_node_set_bool(emitter, "loop", looping);
    fleck_node_set_text(emitter, "space", option(file, "attached") ? "local" : "world");

    scaled rate = read_timed(file, "Emission", 1);
    fleck_min_max rates = scaled_band(&rate);
    for (int end = 0; end < 2; end++) {
        fleck_import_curve *curve = end ? &rates.high : &rates.low;
        for (int i = 0; i < curve->count; i++)
            curve->keys[i].y = fmax(curve->keys[i].y, 0);
        if (file->active < 1) {
            fleck_import_curve_add(
                curve,
                (fleck_keyframe){.x = file->active, fleck_import_curve_at(curve, file->active)});
            fleck_import_curve_add(curve, (fleck_keyframe){.x = file->active, 0});
        }
    }
    fleck_put_min_max(emitter, "emission.rate", &rates);

    scaled life = read_timed(file, "Life", 0.001);
    if (scaled_mean(&life) <= 0) {
        fleck_import_warn(file->importer, "Life", "is 0; it becomes one frame");
        life.low[0] = life.low[1] = life.high[0] = life.high[1] = FLECK_FRAME_SECONDS;
    }
    put_scaled(emitter, "start.lifetime", &life, NULL);
    if (fleck_node_find(emitter, "start.lifetime.min") &&
        !fleck_setting_flag(file->importer, file->source, "Life.independent", false))
        fleck_import_warn(file->importer, "Life",
                          "is drawn for each particle, not once for each cycle");
    scaled offset = read_timed(file, "Life Offset", 0.001);
    if (scaled_mean(&offset) > 0) {
        put_scaled(emitter, "start.age", &offset, NULL);
        fleck_import_warn(file->importer, "Life Offset",
                          "also moves a particle as far as it ages it");
    }
    convert_count(file, duration, scaled_mean(&rate), scaled_mean(&life));
}

static void convert_ellipse(const gdx *file, const fleck_node *settings, scaled *width,
                            double height)
{
    fleck_node *shape = fleck_node_at(file->emitter, "shape");
    double stretch = height / scaled_mean(width);
    for (int i = 0; i < 2; i++) {
        width->low[i] = fabs(width->low[i]) / 2;
        width->high[i] = fabs(width->high[i]) / 2;
    }
    fleck_node_set_text(shape, "type", "circle");
    put_scaled(shape, "radius", width, NULL);
    fleck_node_set_numbers(shape, "scale", (double[]){1, stretch, 1}, 3);
    if (!fleck_setting_flag(file->importer, settings, "edges", false))
        return;
    fleck_node_set_text(shape, "from", "surface");
    const char *side = fleck_setting_text(file->importer, settings, "side", "both");
    if (!fleck_same_word(side, "both"))
        fleck_node_set_number(shape, "arc", 180);
    if (fleck_same_word(side, "top")) // the lower half, as libGDX has it
        fleck_node_set_numbers(shape, "rotation", (double[]){0, 0, 180}, 3);
}

static void convert_shape(const gdx *file)
{
    fleck_node *shape = fleck_node_at(file->emitter, "shape");
    for (int i = 0; i < 2; i++) {
        scaled offset = read_scaled(file, i ? "Y Offset" : "X Offset", 1);
        fleck_put_range(shape, "position[+]", offset.low[0], offset.low[1]);
    }
    const fleck_node *settings = fleck_setting(file->importer, file->source, "Spawn Shape");
    const char *kind = fleck_setting_text(file->importer, settings, "shape", "point");
    scaled width = read_timed(file, "Spawn Width", 1);
    scaled height = read_timed(file, "Spawn Height", 1);
    bool line = fleck_same_word(kind, "line");
    if (line || fleck_same_word(kind, "square")) {
        fleck_node_set_text(shape, "type", line ? "line" : "box");
        if (line)
            fleck_node_set_numbers(shape, "start", (double[]){0, 0}, 2);
        put_scaled(shape, line ? "end[0]" : "size[0]", &width, NULL);
        put_scaled(shape, line ? "end[1]" : "size[1]", &height, NULL);
    } else if (fleck_same_word(kind, "ellipse")) {
        if (scaled_mean(&width) != 0 && scaled_mean(&height) != 0)
            convert_ellipse(file, settings, &width, scaled_mean(&height));
    } else if (!fleck_same_word(kind, "point")) {
        fleck_import_fail(file->importer, NULL, 0, "unknown Spawn Shape \"%.40s\"", kind);
    }
}

// Velocity is a speed along Angle. Wind and Gravity are velocities too, and need Velocity.
static void convert_motion(const gdx *file)
{
    fleck_node *emitter = file->emitter;
    scaled speed = read_scaled(file, "Velocity", 1);
    scaled angle = read_scaled(file, "Angle", 1);
    scaled drift[] = {read_scaled(file, "Wind", 1), read_scaled(file, "Gravity", 1)};
    bool drifts = speed.active && (drift[0].active || drift[1].active);
    bool outward = fleck_node_find(emitter, "shape.from") && angle.curve.count <= 1;
    bool turns = !outward && (!is_steady(&angle) || draws_twice(&angle));
    fleck_min_max angles = scaled_band(&angle);
    if (turns)
        fleck_node_set_numbers(emitter, "shape.direction", (double[]){1, 0}, 2);
    else if (!outward)
        fleck_put_direction_range(file->importer, emitter, "Angle", angles.low.keys[0].y,
                                  angles.high.keys[0].y);
    if (!turns && is_steady(&speed)) {
        put_scaled(emitter, "start.speed", &speed, NULL);
    } else if (speed.active) {
        fleck_node *heading = fleck_add_heading(emitter);
        put_scaled(heading, "speed", &speed, NULL);
        if (turns)
            put_scaled(heading, "angle", &angle, "angle");
    }
    fleck_node *wind = drifts ? fleck_add_module(emitter, "velocity") : NULL;
    for (int i = 0; i < 2; i++)
        put_scaled(wind, "velocity[+]", &drift[i], NULL);

    scaled rotation = read_scaled(file, "Rotation", 1);
    bool aligned = option(file, "aligned");
    if (aligned && turns)
        put_scaled(fleck_add_module(emitter, "rotation"), "angle", &angle, "angle");
    if (aligned && !turns) { // the sprite's right leads, and `align` would lead with its top
        fleck_node_set_bool(emitter, "start.align", true);
        for (int i = 0; i < 2; i++) {
            rotation.low[i] += 90;
            rotation.high[i] += rotation.relative ? 0 : 90;
        }
    }
    if (is_steady(&rotation))
        put_scaled(emitter, "start.rotation", &rotation, NULL);
    else
        put_scaled(fleck_add_module(emitter, "rotation"), "angle", &rotation, NULL);
}

static void convert_size(const gdx *file, double aspect)
{
    scaled width =
        read_scaled(file, fleck_node_find(file->source, "Scale") ? "Scale" : "X Scale", 1);
    scaled height = read_scaled(file, "Y Scale", 1);
    bool steady = is_steady(&width) && is_steady(&height) && (height.active || aspect == 1);
    if (!height.active && aspect != 1)
        fleck_node_set_numbers(file->emitter, "start.size", (double[]){1, aspect}, 2);
    fleck_node *size = steady ? fleck_node_at(file->emitter, "start.size")
                              : fleck_node_at(fleck_add_module(file->emitter, "size"), "scale");
    put_scaled(size, height.active ? "[0]" : "", &width, NULL);
    if (height.active)
        put_scaled(size, "[1]", &height, NULL);
}

static void convert_color(const gdx *file)
{
    const fleck_node *tint = fleck_setting(file->importer, file->source, "Tint");
    const fleck_node *levels = fleck_node_find(tint, "colors");
    const fleck_node *times = fleck_node_find(tint, "timeline");
    fleck_import_gradient gradient = {0};
    for (int i = 0; i < FLECK_MAX(fleck_node_count(times), 1); i++) {
        double color[4] = {1, 1, 1, 1};
        for (int channel = 0; channel < 3; channel++)
            color[channel] = fleck_setting_number(file->importer,
                                                  fleck_node_child(levels, 3 * i + channel), "", 1);
        fleck_import_gradient_add(
            &gradient, fleck_setting_number(file->importer, fleck_node_child(times, i), "", 0),
            color, false);
    }
    fleck_warn_if_thinned(file->importer, gradient.channels, "Tint");
    scaled alpha = read_scaled(file, "Transparency", 1);
    alpha.relative = false;
    bool random = alpha.low[0] != alpha.low[1] || alpha.high[0] != alpha.high[1];
    if (alpha.active && !random)
        gradient.channels[3] = scaled_track(&alpha, 0, 0);
    fleck_put_tint(file->emitter, &gradient, FLECK_GAMMA);
    if (random)
        put_scaled(fleck_add_module(file->emitter, "opacity"), "alpha", &alpha, NULL);
}

// Returns the sprite's height over its width.
static double convert_render(const gdx *file)
{
    fleck_importer *importer = file->importer;
    fleck_node *render = fleck_node_at(file->emitter, "render");
    const fleck_node *names = fleck_setting(importer, file->source, "images");
    const char *mode = fleck_setting_text(importer, file->source, "Options.spriteMode", "single");
    int wanted = fleck_same_word(mode, "single") ? 1 : FLECK_MAX_SHEET_FRAMES;
    const fleck_image *frames[FLECK_MAX_SHEET_FRAMES];
    int count = 0;
    for (int i = 0; i < FLECK_MIN(fleck_node_count(names), wanted); i++) {
        const char *name = fleck_path_leaf(fleck_node_text(fleck_node_child(names, i), ""));
        const fleck_image *image = fleck_gdx_sprite(importer, name);
        if (!image)
            fleck_put_texture(importer, render, NULL, "Image Paths", name);
        else
            frames[count++] = option(file, "premultipliedAlpha")
                                  ? fleck_image_unpremultiply(importer, image)
                                  : image;
    }
    fleck_sheet sheet = fleck_make_sheet(importer, frames, count, true);
    fleck_put_texture(importer, render, sheet.image, "Image Paths",
                      fleck_path_leaf(fleck_node_text(fleck_node_child(names, 0), "")));
    fleck_put_flipbook(render, &sheet, fleck_same_word(mode, "random") ? "random" : "life");
    fleck_node_set_text(render, "blend", option(file, "additive") ? "additive" : "alpha");
    return count && frames[0] ? (double)frames[0]->height / frames[0]->width : 1;
}

static void read_gdx(fleck_importer *importer, const fleck_text *text)
{
    const fleck_node *emitters = fleck_gdx_parse(importer, text);
    fleck_node_set_number(fleck_description_root(importer->result), "dimensions", 2);
    for (int i = 0; i < fleck_node_count(emitters) && !fleck_import_failed(importer); i++) {
        gdx file = {importer, fleck_node_child(emitters, i), NULL, 0};
        file.emitter =
            fleck_add_emitter(importer, fleck_setting_text(importer, file.source, "name", ""));
        convert_emission(&file);
        convert_shape(&file);
        convert_motion(&file);
        convert_size(&file, convert_render(&file));
        convert_color(&file);
        fleck_warn_of_the_rest(importer, file.source, "");
        // `behind` is a hint to the game, which libGDX itself does not act on.
        fleck_warn_of_the_rest(importer, fleck_node_find(file.source, "Options"),
                               "behind premultipliedAlpha");
    }
}

static bool recognises_gdx(const char *text)
{
    const char *delay = fleck_find_word(text, "- Delay -");
    const char *second_line = text + strcspn(text, "\n");
    return delay && delay <= second_line + strspn(second_line, " \t\n");
}

const fleck_format fleck_gdx_format = {"gdx", recognises_gdx, read_gdx};
