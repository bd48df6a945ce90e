// Unity's MinMaxCurve and MinMaxGradient, in their old and new layouts.
#include "import/unity/unity.h"

#include <math.h>
#include <stdio.h>

double fleck_unity_number(const unity_system *file, const fleck_node *node, const char *path,
                          double otherwise)
{
    // Infinity is how a lifetime is made endless.
    const char *text = fleck_setting_text(file->importer, node, path, "");
    if (fleck_find_word(text, "Infinity"))
        return *text == '-' ? -1e6 : 1e6;
    return fleck_setting_number(file->importer, node, path, otherwise);
}

void fleck_unity_vector(fleck_importer *importer, const fleck_node *node, const char *path,
                        double vector[3])
{
    static const char *const axes[] = {"x", "y", "z"};
    for (int i = 0; i < 3; i++)
        vector[i] = fleck_setting_number(importer, fleck_node_find(node, path), axes[i], vector[i]);
}

const fleck_node *fleck_unity_module(const unity_system *file, const char *name)
{
    const fleck_node *module = fleck_setting(file->importer, file->system, name);
    return fleck_setting_flag(file->importer, module, "enabled", true) ? module : NULL;
}

const char *fleck_unity_path(const unity_system *file, const fleck_node *reference)
{
    const char *guid = fleck_node_text(fleck_node_find(reference, "guid"), "");
    return !*guid || fleck_unity_is_builtin(guid) ? NULL
                                                  : fleck_unity_find_asset(file->importer, guid);
}

double fleck_unity_builtin(const unity_system *file, const fleck_node *reference)
{
    return fleck_unity_is_builtin(fleck_node_text(fleck_node_find(reference, "guid"), ""))
               ? fleck_unity_number(file, reference, "fileID", 0)
               : 0;
}

static bool is_infinite(const fleck_node *key, const char *slope)
{
    return fleck_find_word(fleck_node_text(fleck_node_find(key, slope), ""), "Infinity") != NULL;
}

// Hermite keys. An infinite slope holds a key's value until the next.
static fleck_import_curve read_curve(const unity_system *file, const fleck_node *owner,
                                     const char *path)
{
    const fleck_node *keys = fleck_node_find(fleck_node_find(owner, path), "m_Curve");
    fleck_import_curve curve = {FLECK_KEYS_SMOOTH, .count = 0};
    for (int i = 0; i < fleck_node_count(keys); i++) {
        const fleck_node *key = fleck_node_child(keys, i);
        bool step_in =
            is_infinite(key, "inSlope") || is_infinite(fleck_node_child(keys, i - 1), "outSlope");
        bool step_out =
            is_infinite(key, "outSlope") || is_infinite(fleck_node_child(keys, i + 1), "inSlope");
        double x = fleck_unity_number(file, key, "time", 0);
        if (step_in && curve.count)
            fleck_import_curve_add(&curve, (fleck_keyframe){.x = x, curve.keys[curve.count - 1].y});
        fleck_import_curve_add(
            &curve, (fleck_keyframe){x, fleck_unity_number(file, key, "value", 0),
                                     step_in ? 0 : fleck_unity_number(file, key, "inSlope", 0),
                                     step_out ? 0 : fleck_unity_number(file, key, "outSlope", 0)});
        if (fleck_unity_number(file, key, "weightedMode", 0) != 0)
            fleck_import_warn(file->importer, fleck_node_key(owner),
                              "has weighted tangents; their weights are left out");
    }
    fleck_warn_if_thinned(file->importer, &curve, fleck_node_key(owner));
    return curve.count ? curve : fleck_import_curve_constant(1);
}

fleck_min_max fleck_unity_min_max(const unity_system *file, const fleck_node *node,
                                  const char *path, double otherwise, double factor)
{
    enum { CONSTANT, CURVE, TWO_CURVES, TWO_CONSTANTS };
    node = fleck_node_find(node, path);
    bool plain = fleck_node_kind_of(node) != FLECK_NODE_OBJECT;

    // Its other forms are saved too, with stale values.
    fleck_setting_skip(file->importer, node, "minScalar minCurve maxCurve");
    double scalar = factor * fleck_unity_number(file, node, plain ? "" : "scalar", otherwise);
    int state = fleck_setting_integer(file->importer, node, "minMaxState", CONSTANT);
    if (state < CURVE || state > TWO_CONSTANTS)
        return fleck_min_max_constants(scalar, scalar);
    if (state == TWO_CONSTANTS && fleck_node_find(node, "minScalar"))
        return fleck_min_max_constants(factor * fleck_unity_number(file, node, "minScalar", 0),
                                       scalar);
    fleck_min_max range = {read_curve(file, node, state == CURVE ? "maxCurve" : "minCurve"),
                           read_curve(file, node, "maxCurve")};
    if (state == TWO_CONSTANTS)
        range = fleck_min_max_constants(range.low.keys[0].y, range.high.keys[0].y);
    fleck_min_max_scale(&range, scalar);
    return range;
}

// Old files pack a colour into one integer, red in its lowest byte.
void fleck_unity_color(fleck_importer *importer, const fleck_node *node, double color[4])
{
    static const char *const channels[] = {"r", "g", "b", "a"};
    double packed = fleck_setting_number(importer, node, "rgba", 0xFFFFFFFF);
    uint32_t bits = (uint32_t)FLECK_CLAMP(packed, 0, 0xFFFFFFFF);
    for (int i = 0; i < 4; i++)
        color[i] = fleck_setting_number(importer, node, channels[i], (bits >> 8 * i & 255) / 255.0);
}

// Eight keys hold two tracks: their colours at ctime and their alphas at atime.
static fleck_import_gradient read_gradient(const unity_system *file, const fleck_node *gradient)
{
    fleck_import_gradient curves[2] = {0};
    enum { FIXED = 1, PERCEPTUAL };
    double mode = fleck_unity_number(file, gradient, "m_Mode", 0);
    bool stepped = mode == FIXED;
    if (mode == PERCEPTUAL)
        fleck_import_warn(file->importer, "m_Mode",
                          "of a gradient is perceptual; it blends as usual");

    for (int alpha = 0; alpha < 2; alpha++) {
        int count = fleck_setting_integer(file->importer, gradient,
                                          alpha ? "m_NumAlphaKeys" : "m_NumColorKeys", 2);
        double before = 0;
        for (int i = 0; i < FLECK_CLAMP(count, 1, 8); i++) {
            char key[32];
            double color[4];
            snprintf(key, sizeof key, "key%d", i);
            fleck_unity_color(file->importer, fleck_node_find(gradient, key), color);
            snprintf(key, sizeof key, "%ctime%d", alpha ? 'a' : 'c', i);
            double x = fleck_unity_number(file, gradient, key, 65535.0 * i) / 65535;
            // In a fixed gradient a key's colour comes before it.
            fleck_import_gradient_add(&curves[alpha], stepped ? before : x, color, stepped);
            before = x;
        }
    }
    curves[0].channels[3] = curves[1].channels[3];
    return curves[0];
}

bool fleck_unity_is_clear(const unity_system *file, const fleck_node *color)
{
    int state = fleck_setting_integer(file->importer, color, "minMaxState", 0);
    double plain[4];
    fleck_unity_color(file->importer, fleck_node_find(color, "maxColor"), plain);
    if (state != 1)
        return state == 0 && plain[3] == 0;
    fleck_import_gradient result = read_gradient(file, fleck_node_find(color, "maxGradient"));
    return fleck_import_curve_mean(&result.channels[3]) == 0;
}

static void put_gradient(const unity_system *file, fleck_node *target, const char *path,
                         const fleck_node *source, bool gradient, const double tint[4])
{
    double color[4];
    fleck_unity_color(file->importer, gradient ? NULL : source, color);
    fleck_import_gradient result =
        gradient ? read_gradient(file, source) : fleck_import_gradient_constant(color);
    bool converts = fleck_unity_number(file, file->renderer, "m_ApplyActiveColorSpace", 1) != 0;
    if (file->space == FLECK_LINEAR && converts)
        fleck_import_gradient_to_linear(&result);
    if (tint)
        fleck_import_gradient_tint(&result, tint);
    if (file->ignores_alpha)
        result.channels[3] = fleck_import_curve_constant(1);
    fleck_put_gradient(target, path, &result, file->space);
}

fleck_node *fleck_unity_put_color(const unity_system *file, fleck_node *target, const char *path,
                                  const fleck_node *color, const double tint[4])
{
    enum { COLOR, GRADIENT, TWO_COLORS, TWO_GRADIENTS, RANDOM_POINT };
    int state = fleck_setting_integer(file->importer, color, "minMaxState", COLOR);
    bool gradient = state == GRADIENT || state == TWO_GRADIENTS || state == RANDOM_POINT;
    bool two = state == TWO_COLORS || state == TWO_GRADIENTS;
    fleck_setting_skip(file->importer, color, "minColor maxColor minGradient maxGradient");
    target = fleck_node_at(target, path);
    if (file->ignores_color)
        return fleck_node_set_text(target, "", "#ffffff");
    if (two)
        put_gradient(file, target, "min",
                     fleck_node_find(color, gradient ? "minGradient" : "minColor"), gradient, tint);
    put_gradient(file, target,
                 two                     ? "max"
                 : state == RANDOM_POINT ? "sample"
                                         : "",
                 fleck_node_find(color, gradient ? "maxGradient" : "maxColor"), gradient, tint);
    return target;
}
