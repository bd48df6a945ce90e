// A PixiJS particle-emitter configuration to a Fleck emitter. In PixiJS +Y is down and angles are
// clockwise, so every y and every angle changes its sign.
#include "import/pixi/pixi.h"

#include "file/json.h"
#include "import/common/values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PLACEHOLDER_PIXELS = 50 }; // the size of the dot that the PixiJS editor starts with

typedef struct pixi {
    fleck_importer *importer;
    fleck_node *config, *emitter;
    double mean_life;
    int per_wave;
} pixi;

static double number(const pixi *file, const fleck_node *node, const char *path)
{
    return fleck_setting_number(file->importer, node, path, 0);
}

// The `config` of the behaviour of this type, or NULL.
static const fleck_node *behavior(const pixi *file, const char *type)
{
    const fleck_node *list = fleck_setting(file->importer, file->config, "behaviors");
    for (int i = 0; i < fleck_node_count(list); i++) {
        fleck_node *item = fleck_node_child(list, i);
        if (fleck_same_word(fleck_node_text(fleck_node_find(item, "type"), ""), type)) {
            fleck_node_set_bool(item, "@used", true);
            return fleck_node_at(item, "config");
        }
    }
    return NULL;
}

// An ease is quadratic Bézier segments of equal length. A list's own comes before the emitter's.
static bool read_ease(const pixi *file, const fleck_node *list, fleck_import_curve *ease)
{
    const fleck_node *outer = fleck_setting(file->importer, file->config, "ease");
    const fleck_node *segments =
        fleck_node_find(list, "ease") ? fleck_node_find(list, "ease") : outer;
    int count = fleck_node_count(segments);
    double samples[FLECK_FIT_SAMPLES];
    for (int i = 0; count && i < FLECK_FIT_SAMPLES; i++) {
        double x = (double)count * i / (FLECK_FIT_SAMPLES - 1);
        int index = FLECK_MIN((int)x, count - 1);
        const fleck_node *segment = fleck_node_child(segments, index);
        double t = x - index;
        samples[i] = (1 - t) * (1 - t) * number(file, segment, "s") +
                     2 * t * (1 - t) * number(file, segment, "cp") +
                     t * t * number(file, segment, "e");
    }
    if (count)
        *ease = fleck_import_curve_fit(samples);
    return count > 0;
}

// The value and the time of a list's key; NULL past the last. A list may be a start and an end.
static const fleck_node *list_key(const pixi *file, const fleck_node *list, int index, double *time)
{
    const fleck_node *keys = fleck_node_find(list, "list");
    const fleck_node *key = fleck_node_child(keys, index);
    *time = keys ? number(file, key, "time") : index;
    if (keys)
        return fleck_node_find(key, "value");
    return index < 2 ? fleck_node_find(list, index ? "end" : "start") : NULL;
}

static fleck_import_curve read_track(const pixi *file, const fleck_node *config, const char *key)
{
    const fleck_node *list = fleck_setting(file->importer, config, key);
    fleck_import_curve curve = {
        number(file, list, "isStepped") != 0 ? FLECK_KEYS_STEP : FLECK_KEYS_LINEAR, .count = 0};
    const fleck_node *value;
    double time;
    for (int i = 0; (value = list_key(file, list, i, &time)); i++)
        fleck_import_curve_add(&curve, (fleck_keyframe){.x = time, number(file, value, "")});
    fleck_warn_if_thinned(file->importer, &curve, key);
    if (!curve.count)
        return fleck_import_curve_constant(list ? number(file, list, "") : 1);
    fleck_import_curve ease;
    return read_ease(file, list, &ease) ? fleck_import_curve_compose(&curve, &ease) : curve;
}

// A behaviour over life, with one factor in minMult..1 for each particle, or its Static twin.
static fleck_min_max read_band(const pixi *file, const char *type, const char *key,
                               double otherwise)
{
    char twin[32];
    snprintf(twin, sizeof twin, "%sStatic", type);
    const fleck_node *config = behavior(file, twin);
    if (config)
        return fleck_min_max_constants(number(file, config, "min"), number(file, config, "max"));
    if (!(config = behavior(file, type)))
        return fleck_min_max_constants(otherwise, otherwise);
    fleck_import_curve curve = read_track(file, config, key);
    return fleck_min_max_scaled(&curve, fleck_setting_number(file->importer, config, "minMult", 1),
                                1);
}

// Hex after "#", "0x" or nothing; of eight digits the first two are alpha, which PixiJS ignores.
static void read_color(const pixi *file, const fleck_node *node, double color[4])
{
    const char *text = fleck_node_text(node, "");
    text += strspn(text, " ");
    text += *text == '#' ? 1 : fleck_starts_with(text, "0x") ? 2 : 0;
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

static void convert_color(const pixi *file)
{
    double color[4] = {1, 1, 1, 1};
    const fleck_node *config = behavior(file, "colorStatic");
    if (config)
        read_color(file, fleck_node_find(config, "color"), color);
    const fleck_node *list = fleck_node_find(behavior(file, "color"), "color");
    fleck_import_gradient gradient = {0};
    const fleck_node *value;
    double time;
    for (int i = 0; (value = list_key(file, list, i, &time)); i++) {
        read_color(file, value, color);
        fleck_import_gradient_add(&gradient, time, color, number(file, list, "isStepped") != 0);
    }
    fleck_warn_if_thinned(file->importer, gradient.channels, "color");
    fleck_import_curve ease;
    if (!gradient.channels->count) {
        gradient = fleck_import_gradient_constant(color);
    } else if (read_ease(file, list, &ease)) {
        fleck_import_gradient plain = gradient;
        gradient = (fleck_import_gradient){0};
        for (int i = 0; i <= 16; i++) {
            fleck_import_gradient_at(&plain, fleck_import_curve_at(&ease, i / 16.0), color);
            fleck_import_gradient_add(&gradient, i / 16.0, color, false);
        }
    }
    config = behavior(file, "alpha");
    gradient.channels[3] =
        read_track(file, config ? config : behavior(file, "alphaStatic"), "alpha");
    if (gradient.channels[3].kind == FLECK_KEYS_STEP) {
        fleck_put_curve(fleck_add_module(file->emitter, "opacity"), "alpha", &gradient.channels[3]);
        gradient.channels[3] = fleck_import_curve_constant(1);
    }
    fleck_put_tint(file->emitter, &gradient, FLECK_GAMMA);
}

// Waves come at 0, frequency, 2 · frequency..., but not the one that would use up emitterLifetime.
static void convert_emission(pixi *file)
{
    fleck_importer *importer = file->importer;
    fleck_node *emitter = file->emitter;
    double life[] = {number(file, file->config, "lifetime.min"),
                     number(file, file->config, "lifetime.max")};
    if (fmax(life[0], life[1]) <= 0)
        fleck_import_fail(importer, NULL, 0, "lifetime needs a positive min and max");
    fleck_setting(importer, file->config, "lifetime");
    fleck_put_range(emitter, "start.lifetime", life[0], life[1]);
    file->mean_life = (life[0] + life[1]) / 2;
    file->per_wave =
        FLECK_MAX(fleck_setting_integer(importer, file->config, "particlesPerWave", 1), 1);
    int capacity = fleck_setting_integer(importer, file->config, "maxParticles", 0);
    fleck_node_set_number(emitter, "capacity", capacity > 0 ? capacity : 1000);
    double interval = number(file, file->config, "frequency");
    interval = interval > 0 ? interval : 1;
    double chance = number(file, file->config, "spawnChance");
    chance = chance > 0 ? fmin(chance, 1) : 1;
    double span = number(file, file->config, "emitterLifetime");
    if (span <= 0 && file->per_wave == 1 && interval <= FLECK_FRAME_SECONDS) {
        fleck_node_set_number(emitter, "emission.rate", chance / interval);
        return;
    }
    double waves = span > 0 ? ceil(span / interval - 1e-9) - 1 : 1;
    if (waves < 1)
        fleck_import_warn(importer, "emitterLifetime",
                          "ends before the first wave; one is emitted");
    fleck_node_set_number(emitter, "duration", span > 0 ? span : interval);
    fleck_node_set_bool(emitter, "loop", span <= 0);
    fleck_node *burst = fleck_node_at(emitter, "emission.bursts[+]");
    fleck_node_set_number(burst, "count",
                          file->per_wave > 1 ? fmax(round(file->per_wave * chance), 1) : 1);
    fleck_node_set_number(burst, "probability", file->per_wave > 1 ? 1 : chance);
    if (file->per_wave > 1 && chance < 1)
        fleck_import_warn(importer, "spawnChance", "thins every wave alike, not at random");
    if (waves > 1) {
        fleck_node_set_number(burst, "cycles", fmin(waves, 1e9));
        fleck_node_set_number(burst, "interval", interval);
    }
}

static void put_point(const pixi *file, fleck_node *node, const char *path, const fleck_node *point)
{
    fleck_node_set_numbers(node, path,
                           (double[]){number(file, point, "x"), -number(file, point, "y")}, 2);
}

static void convert_chain(const pixi *file, fleck_node *shape, const fleck_node *data)
{
    bool several = fleck_node_kind_of(fleck_node_child(data, 0)) == FLECK_NODE_LIST;
    if (several && fleck_node_count(data) > 1)
        fleck_import_warn(file->importer, "polygonalChain", "its chains are joined into one");
    for (int i = 0; i < (several ? fleck_node_count(data) : 1); i++) {
        const fleck_node *chain = several ? fleck_node_child(data, i) : data;
        for (int k = 0; k < fleck_node_count(chain); k++)
            put_point(file, shape, "points[+]", fleck_node_child(chain, k));
    }
    if (fleck_node_find(shape, "points")) {
        fleck_node_set_text(shape, "type", "points");
        fleck_node_set_bool(shape, "connect", true);
    }
}

static void convert_burst(const pixi *file, fleck_node *shape, const fleck_node *config)
{
    double spacing = -number(file, config, "spacing");
    double start = -number(file, config, "start");
    fleck_node_set_text(shape, "type", "circle");
    fleck_node_set_text(shape, "from", "surface");
    fleck_node_set_number(shape, "radius", fabs(number(file, config, "distance")));
    if (spacing == 0)
        return;
    // Fleck counts counter-clockwise, so a clockwise fan starts from its last particle.
    fleck_node_set_text(shape, "spacing", "even");
    fleck_node_set_number(
        shape, "arc", fleck_limit_arc(file->importer, "spacing", fabs(spacing) * file->per_wave));
    fleck_node_set_numbers(shape, "rotation",
                           (double[]){0, 0, start + fmin(spacing, 0) * (file->per_wave - 1)}, 3);
}

// Returns whether the shape sends particles outward.
static bool convert_shape(const pixi *file)
{
    fleck_node *shape = fleck_node_at(file->emitter, "shape");
    const fleck_node *burst = behavior(file, "spawnBurst");
    const fleck_node *config = behavior(file, "spawnShape");
    const fleck_node *data = fleck_node_find(config, "data");
    const fleck_node *origin = fleck_setting(file->importer, file->config, "pos");
    const char *type = fleck_setting_text(file->importer, config, "type", "");
    double x = number(file, origin, "x") + number(file, data, "x");
    double y = number(file, origin, "y") + number(file, data, "y");
    behavior(file, "spawnPoint");
    if (burst) {
        convert_burst(file, shape, burst);
    } else if (fleck_same_word(type, "rect")) {
        double size[] = {number(file, data, "w"), number(file, data, "h")};
        x += size[0] / 2;
        y += size[1] / 2;
        fleck_node_set_text(shape, "type", "box");
        fleck_node_set_numbers(shape, "size", (double[]){fabs(size[0]), fabs(size[1])}, 2);
    } else if (fleck_same_word(type, "torus")) {
        double radii[] = {fabs(number(file, data, "radius")),
                          fabs(number(file, data, "innerRadius"))};
        fleck_node_set_text(shape, "type", "circle");
        fleck_node_set_number(shape, "radius", fmax(radii[0], radii[1]));
        fleck_node_set_number(shape, "inner_radius", fmin(radii[0], radii[1]));
        fleck_node_set_text(shape, "distribution", "radius");
    } else if (fleck_same_word(type, "polygonalChain")) {
        convert_chain(file, shape, data);
    } else if (config) {
        fleck_import_warn(file->importer, "spawnShape", "\"%.60s\" is unknown; a point stands in",
                          type);
    }
    fleck_node_set_numbers(shape, "position", (double[]){x, -y}, 2);
    return burst || number(file, data, "affectRotation") != 0;
}

// The path gives the sideways offset at each distance travelled; its slope gives the heading.
static void convert_path(const pixi *file, const fleck_node *config)
{
    const char *path = fleck_setting_text(file->importer, config, "path", "0");
    fleck_import_curve speed = read_track(file, config, "speed");
    double least = fleck_setting_number(file->importer, config, "minMult", 1);
    double speeds[FLECK_FIT_SAMPLES];
    double angles[FLECK_FIT_SAMPLES];
    double distance = 0;
    bool understood = true;
    for (int i = 0; i < FLECK_FIT_SAMPLES; i++) {
        double forward = fleck_import_curve_at(&speed, (double)i / (FLECK_FIT_SAMPLES - 1));
        double slope = fleck_pixi_path_at(path, distance + 1) - fleck_pixi_path_at(path, distance);
        understood &= !isnan(slope);
        slope = isnan(slope) ? 0 : slope;
        speeds[i] = forward * hypot(1, slope);
        angles[i] = -atan(slope) * FLECK_DEGREES;
        distance += forward * (1 + least) / 2 * file->mean_life / (FLECK_FIT_SAMPLES - 1);
    }
    fleck_import_warn(file->importer, "movePath", "%s",
                      understood ? "becomes curves that fit a particle of middle speed and lifetime"
                                 : "is not understood; particles go straight");
    fleck_node *heading = fleck_add_heading(file->emitter);
    speed = fleck_import_curve_fit(speeds);
    fleck_min_max range = fleck_min_max_scaled(&speed, least, 1);
    fleck_put_min_max(heading, "speed", &range);
    fleck_import_curve angle = fleck_import_curve_fit(angles);
    fleck_put_curve(heading, "angle", &angle);
}

// Returns whether the sprite turns to its velocity.
static bool convert_acceleration(const pixi *file, const fleck_node *config)
{
    fleck_put_range(file->emitter, "start.speed", number(file, config, "minStart"),
                    number(file, config, "maxStart"));
    put_point(file, fleck_add_module(file->emitter, "force"), "acceleration",
              fleck_node_find(config, "accel"));
    if (number(file, config, "maxSpeed") > 0)
        fleck_node_set_number(fleck_add_module(file->emitter, "limit_speed"), "speed",
                              number(file, config, "maxSpeed"));
    return number(file, config, "rotate") != 0;
}

// A particle's first rotation is both its direction and its sprite's angle.
static void convert_motion(const pixi *file)
{
    fleck_node *emitter = file->emitter;
    const fleck_node *rotation = behavior(file, "rotation");
    const fleck_node *fixed = behavior(file, "rotationStatic");
    double low = -(fixed ? number(file, fixed, "min") : number(file, rotation, "minStart"));
    double high = -(fixed ? number(file, fixed, "max") : number(file, rotation, "maxStart"));
    double aside = 0; // from the shape's direction
    if (convert_shape(file)) {
        aside = remainder((low + high) / 2, 360);
        fleck_node_set_number(emitter, "shape.spread",
                              fleck_limit_arc(file->importer, "rotation", fabs(high - low)) / 2);
    } else {
        fleck_put_direction_range(file->importer, emitter, "rotation", low, high);
    }
    aside = fabs(high - low) >= 360 ? 0 : aside;

    const fleck_node *accelerated = behavior(file, "moveAcceleration");
    const fleck_node *path = behavior(file, "movePath");
    fleck_min_max speed = read_band(file, "moveSpeed", "speed", 0);
    bool follows = accelerated && convert_acceleration(file, accelerated);
    if (path)
        convert_path(file, path);
    if ((accelerated || path) && aside != 0) {
        fleck_import_warn(file->importer, "rotation",
                          "does not turn particles from the shape's direction");
    } else if (!accelerated && !path && fleck_min_max_is_flat(&speed) && aside == 0) {
        fleck_put_min_max(emitter, "start.speed", &speed);
    } else if (!accelerated && !path) {
        fleck_node *heading = fleck_add_heading(emitter);
        fleck_put_min_max(heading, "speed", &speed);
        fleck_node_set_number(heading, "angle", aside);
    }

    // The texture's right leads, where Fleck leads with its top.
    const fleck_node *upright = behavior(file, "noRotation");
    if (follows)
        fleck_node_set_text(emitter, "render.facing", "velocity");
    fleck_node_set_bool(emitter, "start.align", !upright && !follows);
    fleck_node_set_number(emitter, "start.rotation",
                          follows   ? 90
                          : upright ? -number(file, upright, "rotation")
                                    : 90 + aside);
    if (follows)
        return;
    fleck_put_range(emitter, "start.spin", -number(file, rotation, "minSpeed"),
                    -number(file, rotation, "maxSpeed"));
    if (number(file, rotation, "accel") != 0) {
        fleck_node *spin = fleck_add_module(emitter, "spin");
        fleck_node_set_number(spin, "speed.from", 0);
        fleck_node_set_number(spin, "speed.to", -number(file, rotation, "accel") * file->mean_life);
    }
}

// A texture is a name, or in an animation {texture, count}.
static fleck_sheet gather_textures(const pixi *file, const fleck_node *names)
{
    const fleck_image *frames[FLECK_MAX_SHEET_FRAMES];
    int count = 0;
    const char *first = NULL;
    for (int i = 0; i < FLECK_CLAMP(fleck_node_count(names), 1, FLECK_MAX_SHEET_FRAMES); i++) {
        const fleck_node *item = fleck_node_count(names) ? fleck_node_child(names, i) : names;
        const char *name =
            fleck_node_text(item, fleck_node_text(fleck_node_find(item, "texture"), ""));
        const fleck_image *image = *name ? fleck_pixi_texture(file->importer, name) : NULL;
        if (!image)
            fleck_put_texture(file->importer, NULL, NULL, "texture", name);
        first = first ? first : name;
        for (int left = fleck_setting_integer(file->importer, item, "count", 1);
             image && left > 0 && count < FLECK_MAX_SHEET_FRAMES; left--)
            frames[count++] = image;
    }
    fleck_sheet sheet = fleck_make_sheet(file->importer, frames, count, false);
    fleck_put_texture(file->importer, fleck_node_at(file->emitter, "render"), sheet.image,
                      "texture", count > 1 ? file->importer->path : first);
    return sheet;
}

static fleck_sheet convert_textures(const pixi *file)
{
    const fleck_node *single = behavior(file, "textureSingle");
    const fleck_node *random = behavior(file, "textureRandom");
    const fleck_node *ordered = behavior(file, "textureOrdered");
    const fleck_node *animations = fleck_node_find(behavior(file, "animatedRandom"), "anims");
    const fleck_node *animation = animations
                                      ? fleck_node_child(animations, 0)
                                      : fleck_node_find(behavior(file, "animatedSingle"), "anim");
    if (fleck_node_count(animations) > 1)
        fleck_import_warn(file->importer, "animatedRandom",
                          "every particle plays the first animation");
    const fleck_node *holder = animation ? animation : random ? random : ordered;
    fleck_sheet sheet = gather_textures(file, holder ? fleck_node_find(holder, "textures")
                                                     : fleck_node_find(single, "texture"));
    double rate = number(file, animation, "framerate");
    fleck_node *flipbook = fleck_put_flipbook(fleck_node_at(file->emitter, "render"), &sheet,
                                              animation ? (rate > 0 ? "fps" : "life")
                                              : random  ? "random"
                                                        : "index");
    if (rate > 0 && number(file, animation, "loop") != 0) {
        fleck_node_set_number(flipbook, "fps", rate);
    } else if (rate > 0) { // it stops at its last frame
        fleck_node_set_text(flipbook, "mode", "curve");
        fleck_node_set_number(flipbook, "frame.from", 0);
        fleck_node_set_number(flipbook, "frame.to", rate * file->mean_life);
        fleck_node_set_numbers(flipbook, "frame.clamp", (double[]){0, sheet.frames - 1}, 2);
    }
    return sheet;
}

static void convert_render(const pixi *file)
{
    fleck_sheet sheet = convert_textures(file);
    int width = sheet.image ? sheet.image->width / sheet.columns : PLACEHOLDER_PIXELS;
    int height = sheet.image ? sheet.image->height / sheet.rows : PLACEHOLDER_PIXELS;
    fleck_min_max scale = read_band(file, "scale", "scale", 1);
    fleck_put_size(file->emitter, (double[]){width, height, width}, &scale);
    const char *blend =
        fleck_setting_text(file->importer, behavior(file, "blendMode"), "blendMode", "normal");
    if (fleck_starts_with(blend, "add"))
        fleck_node_set_text(file->emitter, "render.blend", "additive");
    else if (fleck_same_word(blend, "multiply") || fleck_same_word(blend, "screen"))
        fleck_node_set_text(file->emitter, "render.blend", blend);
    else if (*blend && !fleck_starts_with(blend, "normal"))
        fleck_import_warn(file->importer, "blendMode", "\"%.40s\" is drawn as normal", blend);
    if (number(file, file->config, "addAtBack") != 0)
        fleck_node_set_text(file->emitter, "render.sort", "newest_first");
}

// `name` is NULL for a configuration that is the whole file.
static void convert_config(fleck_importer *importer, fleck_node *config, const char *name)
{
    pixi file = {importer, config, fleck_add_emitter(importer, name ? name : "particles"), 0, 0};
    if (!name)
        importer->scope = NULL;
    if (!fleck_node_find(config, "behaviors"))
        fleck_pixi_upgrade(importer, config);
    convert_emission(&file);
    convert_motion(&file);
    convert_render(&file);
    convert_color(&file);
    const fleck_node *list = fleck_node_find(file.config, "behaviors");
    for (int i = 0; i < fleck_node_count(list); i++)
        if (!fleck_node_find(fleck_node_child(list, i), "@used"))
            fleck_import_warn(
                importer,
                fleck_setting_text(importer, fleck_node_child(list, i), "type", "behaviors"),
                "is left out: it is unknown, or stands twice");
    // Settings of other spawn types linger in old files, and the rest are told to the game.
    fleck_warn_of_the_rest(importer, file.config,
                           "spawn angleStart particleSpacing acceleration maxSpeed startRotation "
                           "rotationSpeed extraData emit autoUpdate ease");
}

// Games keep configurations by name in one file, or inside settings of their own. Returns how many.
static int convert_inner_configs(fleck_importer *importer, const fleck_node *node)
{
    int found = 0;
    for (int i = 0; i < fleck_node_count(node) && !fleck_import_failed(importer); i++) {
        fleck_node *child = fleck_node_child(node, i);
        if (fleck_node_find(child, "lifetime.max")) {
            convert_config(importer, child,
                           fleck_node_key(child) ? fleck_node_key(child) : "particles");
            found++;
        } else {
            found += convert_inner_configs(importer, child);
        }
    }
    return found;
}

static void read_pixi(fleck_importer *importer, const fleck_text *text)
{
    fleck_node *root = fleck_source_add(importer, NULL, NULL);
    if (!fleck_json_read(root, text, true, importer->path, &importer->error))
        return;
    fleck_node_set_number(fleck_description_root(importer->result), "dimensions", 2);
    if (fleck_node_find(root, "lifetime") || !convert_inner_configs(importer, root))
        convert_config(importer, root, NULL);
}

// Every configuration has `lifetime`, and `frequency` or `behaviors`, at its top, and no
// `emitters`.
static bool recognises_pixi(const char *text)
{
    return strchr("{/", *text) && !fleck_find_word(text, "\"emitters\"") &&
           fleck_find_word(text, "\"lifetime\"") &&
           (fleck_find_word(text, "\"frequency\"") || fleck_find_word(text, "\"behaviors\"") ||
            fleck_find_word(text, "\"maxParticles\""));
}

const fleck_format fleck_pixi_format = {"pixi", recognises_pixi, read_pixi};
