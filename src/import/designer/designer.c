// Particle Designer's emitter to Fleck's. Each setting is a value and a variance, which is half the
// width of a uniform range.
#include "import/designer/designer.h"

#include "import/common/images.h"
#include "import/common/unread.h"

#include <math.h>
#include <stdio.h>

double fleck_designer_number(const designer *design, const char *key)
{
    return fleck_setting_number(design->importer, design->settings, key, 0);
}

varied fleck_designer_pair(const designer *design, const char *key, const char *variance_key)
{
    return (varied){fleck_designer_number(design, key),
                    fabs(fleck_designer_number(design, variance_key))};
}

static varied read_varied(const designer *design, const char *key)
{
    char variance_key[64];
    snprintf(variance_key, sizeof variance_key, "%sVariance", key);
    return fleck_designer_pair(design, key, variance_key);
}

static varied times(varied setting, double factor)
{
    return (varied){setting.value * factor, setting.variance};
}

static fleck_node *put_varied(fleck_node *node, const char *path, varied setting)
{
    return fleck_put_range(node, path, setting.value - setting.variance,
                           setting.value + setting.variance);
}

void fleck_designer_put_clamp(fleck_node *value, double lowest, double highest, double low,
                              double high)
{
    if (fleck_node_kind_of(value) == FLECK_NODE_NUMBER)
        fleck_node_set_number(value, "", FLECK_CLAMP(lowest, low, high));
    else if (lowest < low || highest > high)
        fleck_node_set_numbers(value, "clamp", (double[]){low, fmin(high, fmax(highest, low))}, 2);
}

static void put_clamped(fleck_node *node, const char *path, varied setting, double low, double high)
{
    fleck_designer_put_clamp(put_varied(node, path, setting), setting.value - setting.variance,
                             setting.value + setting.variance, low, high);
}

bool fleck_designer_changes(varied start, varied end)
{
    return start.value != end.value || start.variance != 0 || end.variance != 0;
}

fleck_node *fleck_designer_put_change(fleck_node *node, const char *path, varied start, varied end,
                                      double low, double high)
{
    node = fleck_node_at(node, path);
    if (fleck_designer_changes(start, end))
        put_clamped(node, "to", end, low, high);
    put_clamped(node, fleck_designer_changes(start, end) ? "from" : "", start, low, high);
    return node;
}

// The engines emit for whole frames: cocos2d until the duration is past, and Starling until it is
// reached. To cocos2d only -1 is endless.
static void convert_duration(const designer *design)
{
    double duration = fleck_setting_number(design->importer, design->settings, "duration", -1);
    if (design->cocos ? duration == -1 : duration < 0)
        return;

    double frames = duration / FLECK_FRAME_SECONDS;
    frames = fmax(design->cocos ? floor(frames - 1e-6) + 1 : ceil(frames - 1e-6), 1);
    fleck_node_set_number(design->emitter, "duration",
                          fleck_duration_including(frames * FLECK_FRAME_SECONDS));
    fleck_node_set_bool(design->emitter, "loop", false);
}

// An infinite rate fills the pool again in every frame.
static void put_refills(fleck_node *emitter, double capacity, double duration)
{
    fleck_node *burst = fleck_add_burst(emitter, 0, capacity, "all");
    fleck_node_set_number(burst, "cycles", fmin(round(duration / FLECK_FRAME_SECONDS), 1e9));
    fleck_node_set_number(burst, "interval", FLECK_FRAME_SECONDS);
}

static void convert_emission(const designer *design)
{
    enum { SMALL_POOL = 20 };
    fleck_node *emitter = design->emitter;
    double capacity = fleck_setting_integer(design->importer, design->settings, "maxParticles", 0);
    varied life = read_varied(design, "particleLifespan");
    if (!design->cocos)
        life.value = fmax(life.value, 0.01);
    convert_duration(design);

    double duration = fleck_node_number(fleck_node_find(emitter, "duration"), 0);
    bool refills = design->cocos && (duration == 0 || duration > life.value + life.variance);
    double rate = fleck_designer_number(design, "emissionRate");
    if (rate <= 0 && life.value > 0)
        rate = capacity / life.value;
    if (rate > 0 || life.value > 0)
        fleck_node_set_number(emitter, "emission.rate", rate);
    else
        put_refills(emitter, capacity, duration);

    double seen = refills ? fleck_put_frame_lag(emitter, life.value - life.variance,
                                                life.value + life.variance)
                          : 1;

    // cocos2d's clock stops while the pool is full. Where lives are alike, that keeps one slot
    // empty.
    if (refills && seen == 1 && capacity > 2 && capacity < SMALL_POOL && life.variance * rate < 1)
        capacity--;
    if (capacity > 0)
        fleck_node_set_number(emitter, "capacity", ceil(capacity * seen));

    if (life.value + life.variance <= 0) {
        fleck_import_warn(design->importer, "particleLifespan", "is 0; it becomes one frame");
        life = (varied){FLECK_FRAME_SECONDS, 0};
    }
    put_varied(emitter, "start.lifetime", life);

    // 0 is free; 1 and 2 tie the particles to the emitter's parent or to the emitter.
    if (fleck_designer_number(design, "positionType") != 0)
        fleck_put_local_space(emitter, true);
}

// `mirror` is -1 where +Y is down. `reverse` is -1 where cocos2d-x runs all motion backward.
static void convert_gravity_mode(const designer *design, double mirror, double reverse)
{
    fleck_node *emitter = design->emitter;
    double box[] = {2 * fabs(fleck_designer_number(design, "sourcePositionVariancex")),
                    2 * fabs(fleck_designer_number(design, "sourcePositionVariancey"))};
    if (box[0] != 0 || box[1] != 0) {
        fleck_node_set_text(emitter, "shape.type", "box");
        fleck_node_set_numbers(emitter, "shape.size", box, 2);
    }
    varied angle = times(read_varied(design, "angle"), mirror);
    angle.value += reverse < 0 ? 180 : 0;
    fleck_put_direction_range(emitter, angle.value - angle.variance, angle.value + angle.variance);
    put_varied(emitter, "start.speed", read_varied(design, "speed"));

    double gravity[] = {fleck_designer_number(design, "gravityx") * reverse,
                        fleck_designer_number(design, "gravityy") * mirror * reverse};
    if (gravity[0] != 0 || gravity[1] != 0)
        fleck_node_set_numbers(fleck_add_module(emitter, "force"), "acceleration", gravity, 2);
    varied radial = fleck_designer_pair(design, "radialAcceleration", "radialAccelVariance");
    varied tangential =
        fleck_designer_pair(design, "tangentialAcceleration", "tangentialAccelVariance");
    if (fleck_designer_changes(radial, (varied){0}) ||
        fleck_designer_changes(tangential, (varied){0})) {
        fleck_node *module = fleck_add_module(emitter, "radial");
        put_varied(module, "acceleration", times(radial, reverse));
        put_varied(module, "tangential", times(tangential, mirror * reverse));
        fleck_node_set_text(module, "about", "birth");
    }
    fleck_setting_skip(design->importer, design->settings,
                       "maxRadius* minRadius* rotatePerSecond*");
}

// cocos2d-x drops the fractions of some settings of Particle Designer 2, whose files have a name.
static varied read_radial(const designer *design, const char *key)
{
    varied setting = read_varied(design, key);
    if (design->cocos && *fleck_setting_text(design->importer, design->settings, "configName", ""))
        setting.value = trunc(setting.value);
    return setting;
}

// The position is the emitter's minus radius · (cos, sin) of the angle.
static void convert_radial_mode(const designer *design, double mirror)
{
    fleck_node *emitter = design->emitter;
    varied angle = times(read_varied(design, "angle"), mirror);
    double arc = 2 * angle.variance;
    fleck_node_set_text(emitter, "shape.type", "circle");
    fleck_node_set_text(emitter, "shape.from", "surface");
    fleck_node_set_number(emitter, "shape.arc", arc);
    if (arc != 360)
        fleck_node_set_numbers(emitter, "shape.rotation",
                               (double[]){0, 0, remainder(angle.value + 180 - arc / 2, 360)}, 3);

    varied start = read_radial(design, "maxRadius");
    varied end = read_radial(design, "minRadius");
    bool steady = design->cocos && end.value == -1;

    // Only a `spiral` can go past the centre, and it needs a stored direction.
    bool crosses = start.value < start.variance || (!steady && end.value < end.variance);
    fleck_node *module = fleck_add_module(emitter, crosses ? "spiral" : "orbit");
    if (crosses)
        fleck_node_set_number(emitter, "start.speed", FLECK_HOLDING_SPEED);
    put_varied(module, "speed", times(read_radial(design, "rotatePerSecond"), mirror));
    if (steady)
        put_varied(module, "radius", start);
    else
        fleck_designer_put_change(module, "radius", start, end, -INFINITY, INFINITY);
    fleck_node_set_text(module, "about", design->cocos ? "birth" : "emitter");

    fleck_setting_skip(design->importer, design->settings,
                       "sourcePositionVariance* speed* gravity* radialAccel* tangentialAccel* "
                       "rotationIsDir");
}

static void convert_size(const designer *design, const fleck_image *image)
{
    varied start = read_varied(design, "startParticleSize");
    varied end = read_varied(design, "finishParticleSize");
    double least = design->cocos ? 0 : 0.1;
    // Starling keeps the texture's shape; cocos2d draws squares.
    double aspect = image && !design->cocos ? (double)image->height / image->width : 1;
    if (aspect != 1)
        fleck_node_set_numbers(design->emitter, "start.size", (double[]){1, aspect}, 2);
    bool steady = (design->cocos && end.value == -1) || !fleck_designer_changes(start, end);
    if (steady && aspect == 1)
        put_clamped(design->emitter, "start.size", start, least, INFINITY);
    else
        fleck_designer_put_change(fleck_add_module(design->emitter, "size"), "scale", start,
                                  steady ? start : end, least, INFINITY);
}

// Starts the sprite's right along the velocity that cocos2d stores, which `yCoordFlipped` does not
// reverse, and which a negative speed does.
static void align_with_velocity(const designer *design, bool reversed)
{
    double angle = reversed ? -90 : 90;
    varied speed = read_varied(design, "speed");
    double slowest = speed.value - speed.variance;
    double fastest = speed.value + speed.variance;
    fleck_node_set_bool(design->emitter, "start.align", slowest != 0 || fastest != 0);
    if (slowest >= 0 || fastest <= 0) {
        if (slowest != 0 || fastest != 0)
            fleck_node_set_number(design->emitter, "start.rotation",
                                  angle + (slowest < 0 ? 180 : 0));
        return;
    }

    // A steep range that follows the speed's, clamped, is a step where the speed changes its sign.
    double steepness = -1e5 / speed.variance;
    fleck_put_seed(fleck_node_find(design->emitter, "start.speed"), "speed");
    fleck_node *rotation = fleck_put_seeded_range(
        design->emitter, "start.rotation", slowest * steepness, fastest * steepness, "speed");
    fleck_node_set_numbers(rotation, "clamp", (double[]){angle, angle + 180}, 2);
}

// Both engines turn a sprite clockwise.
static void convert_rotation(const designer *design, bool radial, bool reversed)
{
    fleck_node *emitter = design->emitter;
    varied start = times(read_varied(design, "rotationStart"), -1);
    varied end = times(read_varied(design, "rotationEnd"), -1);

    if (fleck_designer_number(design, "emitAngleAlignedRotation") != 0) {
        fleck_node_set_bool(emitter, "start.align", true);
        start.value += 90;
        end.value += 90;
    } else if (!radial && fleck_designer_number(design, "rotationIsDir") != 0) {
        // It still turns by the end less the start.
        align_with_velocity(design, reversed);
        if (start.variance != 0)
            fleck_designer_put_change(fleck_add_module(emitter, "rotation"), "angle", (varied){0},
                                      (varied){0, start.variance}, -INFINITY, INFINITY);
        end.value -= start.value;
        start = (varied){0};
    }

    if (fleck_designer_changes(start, end))
        fleck_designer_put_change(fleck_add_module(emitter, "rotation"), "angle", start, end,
                                  -INFINITY, INFINITY);
    else if (start.value != 0)
        fleck_node_set_number(emitter, "start.rotation", start.value);
}

// Starling's FFParticleSystem grows and fades a particle over these fractions of its life.
static void convert_fades(const designer *design)
{
    double growth = fmin(fleck_designer_number(design, "spawnTime"), 1);
    double fade_in = fmin(fleck_designer_number(design, "fadeInTime"), 1);
    double fade_out = fmin(fleck_designer_number(design, "fadeOutTime"), 1);
    if (growth > 0)
        fleck_put_curve(fleck_add_module(design->emitter, "size"), "scale",
                        &(fleck_import_curve){.count = 2, .keys = {{.y = 0}, {.x = growth, 1}}});
    if (fade_in > 0)
        fleck_put_curve(fleck_add_module(design->emitter, "opacity"), "alpha",
                        &(fleck_import_curve){.count = 2, .keys = {{.y = 0}, {.x = fade_in, 1}}});
    if (fade_out > 0)
        fleck_put_curve(
            fleck_add_module(design->emitter, "opacity"), "alpha",
            &(fleck_import_curve){.count = 2, .keys = {{.x = 1 - fade_out, 1}, {.x = 1}}});
    fleck_warn_unless_default(design->importer, design->settings, "isAnimated", 0);
}

// cocos2d prefers the file; Particle Designer's own player prefers what is embedded.
static const fleck_image *convert_texture(const designer *design, fleck_node *render)
{
    fleck_importer *importer = design->importer;
    const char *name = fleck_setting_text(importer, design->settings, "textureFileName", "");
    const char *data = fleck_setting_text(importer, design->settings, "textureImageData", "");
    const fleck_image *image = design->cocos ? fleck_image_beside(importer, name) : NULL;
    if (!image)
        image = fleck_image_from_base64(importer, data);
    if (!image)
        image = fleck_image_beside(importer, name);
    if (!image)
        image = fleck_image_nearby(importer, name);
    if (!image && (image = fleck_image_named_like_effect(importer)))
        fleck_import_warn(importer, "texture",
                          "is missing; the image of the effect's own name stands in");
    if (!image && *data)
        fleck_import_warn(importer, "texture",
                          "the embedded image is damaged or too large; a soft dot stands in");
    fleck_put_texture(importer, render, image, "texture", name);
    return image;
}

// The editor's own settings, and hints that the engines do not read or that only bear on batching.
static const fleck_key_rules designer_keys = {
    .ignored =
        "sourcePositionx sourcePositiony configName absolutePosition blendAdditive metaData* "
        "tinted premultipliedAlpha",
    .zero_is_default = true};

void fleck_convert_designer(fleck_importer *importer, const fleck_node *settings, bool cocos)
{
    fleck_node *root = fleck_description_root(importer->result);
    fleck_node_set_number(root, "dimensions", 2);
    designer design = {importer, settings, fleck_add_emitter(importer, "particles"), cocos};
    importer->scope = NULL;
    convert_emission(&design);
    double flipped = fleck_setting_number(importer, settings, "yCoordFlipped", cocos ? 1 : -1);
    double sign = flipped < 0 || (!cocos && flipped == 0) ? -1 : 1;
    bool radial = fleck_designer_number(&design, "emitterType") != 0;
    if (radial)
        convert_radial_mode(&design, sign);
    else
        convert_gravity_mode(&design, cocos ? 1 : sign, cocos ? sign : 1);
    fleck_node *render = fleck_node_at(design.emitter, "render");
    convert_size(&design, convert_texture(&design, render));
    convert_rotation(&design, radial, cocos && sign < 0);
    fleck_designer_convert_color(&design, render);
    convert_fades(&design);
    fleck_warn_of_unread(importer, settings, "", &designer_keys);
}
