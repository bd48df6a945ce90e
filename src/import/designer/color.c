// Particle Designer's colours, and the blend that decides what their alpha does.
#include "import/designer/designer.h"

#include <math.h>
#include <stdio.h>

static varied read_channel(const designer *design, const char *color, int channel)
{
    static const char *const names[] = {"Red", "Green", "Blue", "Alpha"};
    char key[64];
    char variance_key[64];
    snprintf(key, sizeof key, "%s%s", color, names[channel]);
    snprintf(variance_key, sizeof variance_key, "%sVariance%s", color, names[channel]);
    return fleck_designer_pair(design, key, variance_key);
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
    // cocos2d clamps the two samples, and Starling what lies between them.
    fleck_node *color = fleck_node_at(fleck_add_module(design->emitter, "color"), "color");
    for (int i = 0; i < 4; i++) {
        fleck_node *channel =
            fleck_designer_put_change(color, "[+]", start[i], end[i], design->cocos ? 0 : -INFINITY,
                                      design->cocos ? 1 : INFINITY);
        if (!design->cocos)
            fleck_designer_put_clamp(
                channel, fmin(start[i].value - start[i].variance, end[i].value - end[i].variance),
                fmax(start[i].value + start[i].variance, end[i].value + end[i].variance), 0, 1);
    }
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
    if (factor == TARGET_ALPHA)
        return ONE;
    return factor == ONE_MINUS_TARGET_ALPHA ? ZERO : factor;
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
        !fleck_designer_changes(read_channel(design, "startColor", 3), (varied){0}) &&
        !fleck_designer_changes(read_channel(design, "finishColor", 3), (varied){0}))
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

void fleck_designer_convert_color(const designer *design, fleck_node *render)
{
    convert_color(design, convert_blend(design, render));
}
