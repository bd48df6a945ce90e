// Particle Designer's emitter to Fleck's. Each setting is a value and a variance, which is half the
// width of a uniform range.
#include "import/designer/designer.h"

#include "import/common/images.h"
#include "import/common/values.h"

#include <math.h>
#include <stdio.h>

typedef struct designer {
    fleck_importer *importer;
    const fleck_node *settings;
    fleck_node *emitter;
    bool cocos;
} designer;

typedef struct varied {
    double value, variance;
} varied;

static double number(const designer *design, const char *key)
{
    return fleck_setting_number(design->importer, design->settings, key, 0);
}

static varied read_pair(const designer *design, const char *key, const char *variance_key)
{
    return (varied){number(design, key), fabs(number(design, variance_key))};
}

static varied read_varied(const designer *design, const char *key)
{
    char variance_key[64];
    snprintf(variance_key, sizeof variance_key, "%sVariance", key);
    return read_pair(design, key, variance_key);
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

static void put_clamp(fleck_node *value, double lowest, double highest, double low, double high)
{
    if (fleck_node_kind_of(value) == FLECK_NODE_NUMBER)
        fleck_node_set_number(value, "", FLECK_CLAMP(lowest, low, high));
    else if (lowest < low || highest > high)
        fleck_node_set_numbers(value, "clamp", (double[]){low, fmin(high, fmax(highest, low))}, 2);
}

static void put_clamped(fleck_node *node, const char *path, varied setting, double low, double high)
{
    put_clamp(put_varied(node, path, setting), setting.value - setting.variance,
              setting.value + setting.variance, low, high);
}

static bool changes(varied start, varied end)
{
    return start.value != end.value || start.variance != 0 || end.variance != 0;
}

// From one draw to another over the life.
static fleck_node *put_change(fleck_node *node, const char *path, varied start, varied end,
                              double low, double high)
{
    node = fleck_node_at(node, path);
    if (changes(start, end))
        put_clamped(node, "to", end, low, high);
    put_clamped(node, changes(start, end) ? "from" : "", start, low, high);
    return node;
}

static void convert_emission(const designer *design)
{
    fleck_node *emitter = design->emitter;
    int capacity = fleck_setting_integer(design->importer, design->settings, "maxParticles", 0);
    varied life = read_varied(design, "particleLifespan");
    double duration = fleck_setting_number(design->importer, design->settings, "duration", -1);
    double rate = number(design, "emissionRate");
    if (duration >= 0) {
        fleck_node_set_number(emitter, "duration", duration > 0 ? duration : FLECK_FRAME_SECONDS);
        fleck_node_set_bool(emitter, "loop", false);
    }
    if (capacity > 0)
        fleck_node_set_number(emitter, "capacity", capacity);
    if (!design->cocos)
        life.value = fmax(life.value, 0.01);
    if (rate > 0 || life.value > 0) {
        fleck_node_set_number(emitter, "emission.rate", rate > 0 ? rate : capacity / life.value);
    } else { // an infinite rate: the pool is filled again in every frame
        fleck_node *burst = fleck_node_at(emitter, "emission.bursts[+]");
        fleck_node_set_number(burst, "count", capacity);
        fleck_node_set_number(burst, "cycles", 0);
        fleck_node_set_number(burst, "interval", FLECK_FRAME_SECONDS);
    }
    if (life.value + life.variance <= 0) {
        fleck_import_warn(design->importer, "particleLifespan", "is 0; it becomes one frame");
        life = (varied){FLECK_FRAME_SECONDS, 0};
    }
    put_varied(emitter, "start.lifetime", life);
    // 0 is free; 1 and 2 tie the particles to the emitter's parent or to the emitter.
    if (number(design, "positionType") != 0)
        fleck_node_set_text(emitter, "space", "local");
}

// `mirror` is -1 where +Y is down. `reverse` is -1 where cocos2d-x runs all motion backward.
static void convert_gravity_mode(const designer *design, double mirror, double reverse)
{
    fleck_node *emitter = design->emitter;
    double box[] = {2 * fabs(number(design, "sourcePositionVariancex")),
                    2 * fabs(number(design, "sourcePositionVariancey"))};
    if (box[0] != 0 || box[1] != 0) {
        fleck_node_set_text(emitter, "shape.type", "box");
        fleck_node_set_numbers(emitter, "shape.size", box, 2);
    }
    varied angle = times(read_varied(design, "angle"), mirror);
    angle.value += reverse < 0 ? 180 : 0;
    fleck_put_direction_range(design->importer, emitter, "angleVariance",
                              angle.value - angle.variance, angle.value + angle.variance);
    put_varied(emitter, "start.speed", read_varied(design, "speed"));
    double gravity[] = {number(design, "gravityx") * reverse,
                        number(design, "gravityy") * mirror * reverse};
    if (gravity[0] != 0 || gravity[1] != 0)
        fleck_node_set_numbers(fleck_add_module(emitter, "force"), "acceleration", gravity, 2);
    varied radial = read_pair(design, "radialAcceleration", "radialAccelVariance");
    varied tangential = read_pair(design, "tangentialAcceleration", "tangentialAccelVariance");
    if (changes(radial, (varied){0}) || changes(tangential, (varied){0})) {
        fleck_node *module = fleck_add_module(emitter, "radial");
        put_varied(module, "acceleration", times(radial, reverse));
        put_varied(module, "tangential", times(tangential, mirror * reverse));
        fleck_node_set_text(module, "about", "birth");
    }
}

// The place is the emitter's minus radius · (cos, sin) of the angle.
static void convert_radial_mode(const designer *design, double mirror)
{
    fleck_node *emitter = design->emitter;
    varied angle = times(read_varied(design, "angle"), mirror);
    varied start = read_varied(design, "maxRadius");
    varied end = read_varied(design, "minRadius");
    double arc = fleck_limit_arc(design->importer, "angleVariance", 2 * angle.variance);
    fleck_node_set_text(emitter, "shape.type", "circle");
    fleck_node_set_text(emitter, "shape.from", "surface");
    fleck_node_set_number(emitter, "shape.arc", arc);
    if (arc < 360)
        fleck_node_set_numbers(emitter, "shape.rotation",
                               (double[]){0, 0, remainder(angle.value + 180 - arc / 2, 360)}, 3);
    fleck_node *orbit = fleck_add_module(emitter, "orbit");
    put_varied(orbit, "speed", times(read_varied(design, "rotatePerSecond"), mirror));
    if (design->cocos && end.value == -1)
        put_varied(orbit, "radius", start);
    else
        put_change(orbit, "radius", start, end, -INFINITY, INFINITY);
    fleck_node_set_text(orbit, "about", design->cocos ? "birth" : "emitter");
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
    bool steady = (design->cocos && end.value == -1) || !changes(start, end);
    if (steady && aspect == 1)
        put_clamped(design->emitter, "start.size", start, least, INFINITY);
    else
        put_change(fleck_add_module(design->emitter, "size"), "scale", start, steady ? start : end,
                   least, INFINITY);
}

// Both engines turn a sprite clockwise.
static void convert_rotation(const designer *design)
{
    varied start = times(read_varied(design, "rotationStart"), -1);
    varied end = times(read_varied(design, "rotationEnd"), -1);
    if (number(design, "emitAngleAlignedRotation") != 0) {
        fleck_node_set_bool(design->emitter, "start.align", true);
        start.value += 90;
        end.value += 90;
    } else if (number(design, "rotationIsDir") != 0) {
        fleck_node_set_bool(design->emitter, "start.align", true);
        fleck_node_set_number(design->emitter, "start.rotation", 90);
        end = (varied){end.value - start.value, end.variance + start.variance};
        start = (varied){0};
    }
    if (changes(start, end))
        put_change(fleck_add_module(design->emitter, "rotation"), "angle", start, end, -INFINITY,
                   INFINITY);
    else if (start.value != 0)
        fleck_node_set_number(design->emitter, "start.rotation", start.value);
}

static varied read_channel(const designer *design, const char *color, int channel)
{
    static const char *const names[] = {"Red", "Green", "Blue", "Alpha"};
    char key[64];
    char variance_key[64];
    snprintf(key, sizeof key, "%s%s", color, names[channel]);
    snprintf(variance_key, sizeof variance_key, "%sVariance%s", color, names[channel]);
    return read_pair(design, key, variance_key);
}

// What the particle's alpha scales: nothing, or its light and how much it hides, or only the
// latter.
typedef enum alpha_use { ALPHA_UNUSED, ALPHA_FADES, ALPHA_HIDES } alpha_use;

// Alpha blending scales the light too, so it is divided out of the colour, and kept off zero.
static void divide_out_alpha(const designer *design, varied *start, varied *end)
{
    if (start->variance != 0 || end->variance != 0)
        fleck_import_warn(design->importer, "blendFuncSource", "leaves the variance of alpha out");
    *start = (varied){FLECK_CLAMP(start->value, 0.05, 1), 0};
    *end = (varied){FLECK_CLAMP(end->value, 0.05, 1), 0};
    fleck_import_gradient gains = {0};
    for (int i = 0; i <= 16; i++) { // evenly in the logarithm, as 1 / alpha is steep near zero
        double alpha = start->value * pow(end->value / start->value, i / 16.0);
        double x =
            end->value == start->value ? 0 : (alpha - start->value) / (end->value - start->value);
        fleck_import_gradient_add(&gains, x, (double[]){1 / alpha, 1 / alpha, 1 / alpha, 1}, false);
    }
    fleck_put_tint(design->emitter, &gains, FLECK_GAMMA);
}

static void convert_color(const designer *design, alpha_use use)
{
    varied start[4];
    varied end[4];
    double colors[2][4];
    bool random = false;
    for (int i = 0; i < 4; i++) {
        start[i] = read_channel(design, "startColor", i);
        end[i] = read_channel(design, "finishColor", i);
        if (i == 3 && use == ALPHA_UNUSED)
            start[i] = end[i] = (varied){1, 0};
        if (i == 3 && use == ALPHA_HIDES)
            divide_out_alpha(design, &start[i], &end[i]);
        colors[0][i] = FLECK_CLAMP(start[i].value, 0, 1);
        colors[1][i] = FLECK_CLAMP(end[i].value, 0, 1);
        random |= start[i].variance != 0 || end[i].variance != 0;
    }
    if (!random) {
        fleck_import_gradient gradient = fleck_import_gradient_constant(colors[0]);
        fleck_import_gradient_add(&gradient, 1, colors[1], false);
        fleck_put_tint(design->emitter, &gradient, FLECK_GAMMA);
        return;
    }
    // cocos2d clamps the two draws, and Starling what lies between them.
    fleck_node *color = fleck_node_at(fleck_add_module(design->emitter, "color"), "color");
    for (int i = 0; i < 4; i++) {
        fleck_node *channel =
            put_change(color, "[+]", start[i], end[i], design->cocos ? 0 : -INFINITY,
                       design->cocos ? 1 : INFINITY);
        if (!design->cocos)
            put_clamp(
                channel, fmin(start[i].value - start[i].variance, end[i].value - end[i].variance),
                fmax(start[i].value + start[i].variance, end[i].value + end[i].variance), 0, 1);
    }
}

// Starling's FFParticleSystem grows and fades a particle over these shares of its life.
static void convert_fades(const designer *design)
{
    double growth = fmin(number(design, "spawnTime"), 1);
    double fade_in = fmin(number(design, "fadeInTime"), 1);
    double fade_out = fmin(number(design, "fadeOutTime"), 1);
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

// OpenGL's blend factors.
enum {
    ZERO,
    ONE,
    SOURCE_COLOR = 768,
    ONE_MINUS_SOURCE_COLOR,
    SOURCE_ALPHA,
    ONE_MINUS_SOURCE_ALPHA,
    TARGET_ALPHA,
    ONE_MINUS_TARGET_ALPHA,
    TARGET_COLOR,
    ONE_MINUS_TARGET_COLOR,
};

// A factor is a code or a name.
static int read_factor(const designer *design, const char *key, int otherwise)
{
    const char *text = fleck_setting_text(design->importer, design->settings, key, "");
    bool target = fleck_find_word(text, "DST") || fleck_find_word(text, "DESTINATION");
    int minus = fleck_find_word(text, "MINUS") != NULL;
    int factor;
    if (fleck_find_word(text, "ALPHA"))
        factor = (target ? TARGET_ALPHA : SOURCE_ALPHA) + minus;
    else if (fleck_find_word(text, "COLOR"))
        factor = (target ? TARGET_COLOR : SOURCE_COLOR) + minus;
    else if (fleck_find_word(text, "ONE") || fleck_find_word(text, "ZERO"))
        factor = fleck_find_word(text, "ONE") ? ONE : ZERO;
    else
        factor = fleck_setting_integer(design->importer, design->settings, key, otherwise);
    return factor;
}

static int on_opaque_target(int factor)
{
    return factor == TARGET_ALPHA ? ONE : factor == ONE_MINUS_TARGET_ALPHA ? ZERO : factor;
}

static alpha_use convert_blend(const designer *design, fleck_node *render)
{
    static const struct {
        int source, target;
        const char *blend;
    } exact[] = {
        {SOURCE_ALPHA, ONE, "additive"},
        {ONE, ONE, "additive"},
        {SOURCE_ALPHA, ONE_MINUS_SOURCE_ALPHA, "alpha"},
        {ONE, ONE_MINUS_SOURCE_ALPHA, "alpha"},
        {TARGET_COLOR, ONE_MINUS_SOURCE_ALPHA, "multiply"},
        {ONE, ONE_MINUS_SOURCE_COLOR, "screen"},
        {ONE_MINUS_TARGET_COLOR, ONE, "screen"},
    };
    int written = read_factor(design, "blendFuncSource", SOURCE_ALPHA);
    int source = on_opaque_target(written);
    int target =
        on_opaque_target(read_factor(design, "blendFuncDestination", ONE_MINUS_SOURCE_ALPHA));
    // Early cocos2d does not premultiply the colour, so an alpha of 0 adds light and hides nothing.
    if (source == ONE && target == ONE_MINUS_SOURCE_ALPHA &&
        !changes(read_channel(design, "startColor", 3), (varied){0}) &&
        !changes(read_channel(design, "finishColor", 3), (varied){0}))
        target = ONE;
    const char *blend = NULL;
    for (int i = 0; i < FLECK_COUNT_OF(exact); i++)
        if (exact[i].source == source && exact[i].target == target)
            blend = exact[i].blend;
    if (!blend) {
        if (source == TARGET_COLOR || source == ZERO)
            blend = target == ONE ? "additive" : "multiply";
        else
            blend = target == ONE_MINUS_SOURCE_ALPHA || target == ZERO ? "alpha" : "additive";
        fleck_import_warn(design->importer, "blendFuncSource",
                          "%d with the destination %d is approximated by `%s`", written, target,
                          blend);
    }
    fleck_node_set_text(render, "blend", blend);
    // The engines premultiply the particle's colour only when the source is written as ONE.
    if (written == TARGET_ALPHA && target == ONE_MINUS_SOURCE_ALPHA)
        return ALPHA_HIDES;
    bool fades =
        source == SOURCE_ALPHA || target == ONE_MINUS_SOURCE_ALPHA || target == SOURCE_ALPHA;
    return fades ? ALPHA_FADES : ALPHA_UNUSED;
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

void fleck_convert_designer(fleck_importer *importer, const fleck_node *settings, bool cocos)
{
    fleck_node *root = fleck_description_root(importer->result);
    fleck_node_set_number(root, "dimensions", 2);
    designer design = {importer, settings, fleck_add_emitter(importer, "particles"), cocos};
    importer->scope = NULL;
    convert_emission(&design);
    double flipped = fleck_setting_number(importer, settings, "yCoordFlipped", cocos ? 1 : -1);
    double sign = flipped < 0 || (!cocos && flipped == 0) ? -1 : 1;
    if (number(&design, "emitterType") != 0)
        convert_radial_mode(&design, sign);
    else
        convert_gravity_mode(&design, cocos ? 1 : sign, cocos ? sign : 1);
    fleck_node *render = fleck_node_at(design.emitter, "render");
    convert_size(&design, convert_texture(&design, render));
    convert_rotation(&design);
    convert_color(&design, convert_blend(&design, render));
    convert_fades(&design);
    // A file holds the settings of both modes, the editor's own, and hints for batching.
    fleck_warn_of_the_rest(importer, settings,
                           "sourcePosition configName absolutePosition speed gravity radialAccel "
                           "tangentialAccel maxRadius minRadius rotatePerSecond blendAdditive "
                           "metaData tinted premultipliedAlpha");
}
