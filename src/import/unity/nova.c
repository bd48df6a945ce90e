// The uber shaders of CyberAgent's NovaShader. A number of theirs is a property plus, where
// NAMECoord names one, a component of the particle's custom data.
#include "import/unity/layers.h"

#include "core/base/maths.h"

#include <math.h>
#include <stdio.h>

enum { GRADIENT_KEYS = 17 };

static bool is_on(const unity_material *surface, const char *keyword)
{
    return fleck_unity_has_keyword(surface->source, keyword);
}

// A Coord's last digit is the stream, from 1, and its first the component.
static fleck_min_max driven(const unity_system *file, const fleck_node *material, const char *name,
                            double otherwise)
{
    char coord_name[80];
    snprintf(coord_name, sizeof coord_name, "%sCoord", name);
    const double saved = fleck_unity_float(file, material, coord_name, 0);
    const int coord = (int)FLECK_CLAMP(saved, 0, 99);
    const double base = fleck_unity_float(file, material, name, otherwise);
    if (coord % 10 != 1 && coord % 10 != 2)
        return fleck_min_max_constants(base, base);

    const fleck_min_max data = fleck_unity_custom_data(file, coord % 10 - 1, coord / 10);
    return (fleck_min_max){fleck_import_curve_mapped(&data.low, 1, base),
                           fleck_import_curve_mapped(&data.high, 1, base)};
}

// For a number that is one for all particles in Fleck.
static double steady(const unity_system *file, const fleck_node *material, const char *name,
                     double otherwise)
{
    const fleck_min_max range = driven(file, material, name, otherwise);
    const double mean = fleck_min_max_mean(&range);
    if (!fleck_min_max_is(&range, mean))
        fleck_import_warn(file->importer, name, "takes its mean over the life");
    return mean;
}

void fleck_unity_nova_moves(const unity_system *file, const fleck_node *material,
                            const char *property, fleck_min_max moves[2])
{
    for (int axis = 0; axis < 2; axis++) {
        char name[64];
        snprintf(name, sizeof name, "%sOffset%c", property, "XY"[axis]);
        moves[axis] = driven(file, material, name, 0);
    }
}

// Its colours are marked HDR, so Unity does not convert them.
static void read_hdr_color(const unity_system *file, const fleck_node *material, const char *name,
                           double color[4])
{
    fleck_unity_color(file->importer, fleck_unity_property(material, "m_Colors", name), color);
}

static void blend_tint(const unity_system *file, const fleck_node *material, double rate,
                       double color[4])
{
    read_hdr_color(file, material, "_TintColor", color);
    for (int i = 0; i < 4; i++)
        color[i] = 1 + (color[i] - 1) * FLECK_CLAMP(rate, 0, 1);
    color[3] = fmin(color[3], 1);
}

void fleck_unity_read_nova(const unity_system *file, unity_material *surface)
{
    const fleck_node *material = surface->source;
    if (is_on(surface, "_TINT_AREA_ALL") && is_on(surface, "_TINT_COLOR_ENABLED"))
        blend_tint(file, material, steady(file, material, "_TintBlendRate", 1), surface->tint);
    if (is_on(surface, "_SOFT_PARTICLES_ENABLED"))
        surface->soft = fmax(fleck_unity_float(file, material, "_SoftParticlesIntensity", 1), 0);
    if (is_on(surface, "_DEPTH_FADE_ENABLED")) {
        surface->near_fade[0] = fmax(fleck_unity_float(file, material, "_DepthFadeNear", 1), 0);
        surface->near_fade[1] = surface->near_fade[0] +
                                fmax(fleck_unity_float(file, material, "_DepthFadeWidth", 1), 0);
        fleck_import_warn(file->importer, "_DepthFadeFar",
                          "is left out: it fades only near the camera");
    }

    surface->ignores_alpha &= !is_on(surface, "_ALPHATEST_ENABLED");
    fleck_unity_warn_of_keywords(
        file, material,
        "_BASE_MAP_MODE_2D _EMISSION_MAP_MODE_2D _PARALLAX_MAP_MODE_2D "
        "_ALPHA_TRANSITION_MAP_MODE_2D "
        "_TINT_AREA_ALL _TINT_AREA_RIM _TINT_COLOR_ENABLED _TINT_MAP_ENABLED _FLOW_MAP_ENABLED "
        "_FLOW_MAP_TARGET_BASE _FADE_TRANSITION_ENABLED _DISSOLVE_TRANSITION_ENABLED "
        "_VERTEX_ALPHA_AS_TRANSITION_PROGRESS _TRANSPARENCY_BY_RIM _GRADIENT_MAP_ENABLED "
        "_EMISSION_AREA_ALL _EMISSION_AREA_MAP _EMISSION_AREA_ALPHA _EMISSION_COLOR_COLOR "
        "_EMISSION_COLOR_BASECOLOR _SOFT_PARTICLES_ENABLED _DEPTH_FADE_ENABLED _ALPHATEST_ENABLED "
        "_ALPHAMODULATE_ENABLED _NORMAL_MAP_ENABLED _RECEIVE_SHADOWS_ENABLED");
    if (steady(file, material, "_BaseMapRotation", 0) != 0)
        fleck_import_warn(file->importer, "_BaseMapRotation", FLECK_LEFT_OUT);
}

static bool put_moving_map(const unity_layers *layers, unity_map map)
{
    fleck_min_max moves[2];
    fleck_unity_nova_moves(layers->file, layers->surface->source, map.property, moves);
    map.moves = moves;
    return fleck_unity_put_map(layers, &map);
}

static int read_channel(const unity_layers *layers, const char *name, int otherwise)
{
    const double channel =
        fleck_unity_float(layers->file, layers->surface->source, name, otherwise);
    return (int)FLECK_CLAMP(channel, 0, 3);
}

static void put_flow(const unity_layers *layers)
{
    const unity_map map = {.property = "_FlowMap",
                           .kind = UNITY_MAP_FLOW,
                           .channels = {read_channel(layers, "_FlowMapChannelsX", 0),
                                        read_channel(layers, "_FlowMapChannelsY", 1)}};
    const fleck_min_max strength =
        driven(layers->file, layers->surface->source, "_FlowIntensity", 1);
    if (put_moving_map(layers, map))
        fleck_put_min_max(layers->render, "warp.strength", &strength);
}

// A fade is saturate(map + 1 − 2 · progress), which is erosion with a softness of 1.
static void put_transition(const unity_layers *layers)
{
    const fleck_node *material = layers->surface->source;
    const unity_map map = {.property = "_AlphaTransitionMap",
                           .kind = UNITY_MAP_MASK,
                           .channels = {read_channel(layers, "_AlphaTransitionMapChannelsX", 0)}};
    if (!put_moving_map(layers, map))
        fleck_node_set_text(layers->render, "mask", "builtin:square");

    const double sharpness =
        is_on(layers->surface, "_FADE_TRANSITION_ENABLED")
            ? 0
            : fleck_unity_float(layers->file, material, "_DissolveSharpness", 0.5);
    fleck_node_set_number(layers->render, "erosion_softness", FLECK_CLAMP(1 - sharpness, 0.001, 1));

    const fleck_min_max progress = driven(layers->file, material, "_AlphaTransitionProgress", 0);
    if (!is_on(layers->surface, "_VERTEX_ALPHA_AS_TRANSITION_PROGRESS"))
        fleck_put_min_max(layers->render, "erosion", &progress);
    else if (!fleck_min_max_is(&progress, 0))
        fleck_import_warn(layers->file->importer, "_AlphaTransitionProgress",
                          "is left out: the particle's alpha alone erodes");
}

typedef struct rim_step {
    double progress, sharpness;
    bool inverse;
} rim_step;

static rim_step read_rim(const unity_layers *layers, const char *progress, const char *sharpness,
                         const char *inverse)
{
    const fleck_node *material = layers->surface->source;
    return (rim_step){steady(layers->file, material, progress, 0.5),
                      steady(layers->file, material, sharpness, 0.5),
                      fleck_unity_float(layers->file, material, inverse, 0) >= 0.5};
}

static double rim_at(const rim_step *step, double x)
{
    const double width = fmax(1 - step->sharpness, 1e-6),
                 start = fmin(step->progress, 1) * (1 + width) - width;
    const double fraction = FLECK_CLAMP(((step->inverse ? 1 - x : x) - start) / width, 0, 1);
    return fraction * fraction * (3 - 2 * fraction);
}

static void put_rim(const unity_layers *layers, bool tints, bool fades)
{
    const fleck_node *material = layers->surface->source;
    const rim_step tint =
                       read_rim(layers, "_TintRimProgress", "_TintRimSharpness", "_InverseTintRim"),
                   fade = read_rim(layers, "_RimTransparencyProgress", "_RimTransparencySharpness",
                                   "_InverseRimTransparency");
    const double rate = tints ? steady(layers->file, material, "_TintBlendRate", 1) : 0;

    fleck_import_gradient gradient = {0};
    for (int key = 0; key < GRADIENT_KEYS; key++) {
        double x = (double)key / (GRADIENT_KEYS - 1), color[4];
        blend_tint(layers->file, material, rate * rate * rim_at(&tint, x), color);
        color[3] *= fades ? rim_at(&fade, 1 - x) : 1;
        fleck_import_gradient_add(&gradient, x, color, false);
    }
    fleck_put_gradient(layers->render, "fresnel.color", &gradient, layers->file->space);
}

// The map is read at the luminance, and Fleck's ramp at the red as stored. Those agree in grey.
static void put_gradient_map(const unity_layers *layers)
{
    const char *path = NULL;
    const fleck_image *image = fleck_unity_map_image(layers, "_GradientMap", &path);
    if (!image)
        return;

    const bool linear = layers->file->space == FLECK_LINEAR;
    fleck_import_gradient gradient = {0};
    for (int key = 0; key < GRADIENT_KEYS; key++) {
        const double x = (double)key / (GRADIENT_KEYS - 1);
        const int column = (int)((linear ? fleck_srgb_to_linear(x) : x) * (image->width - 1) + 0.5);
        const uint8_t *pixel =
            image->pixels +
            4 * ((size_t)(image->height / 2) * (size_t)image->width + (size_t)column);
        double color[4] = {pixel[0] / 255.0, pixel[1] / 255.0, pixel[2] / 255.0, 1};
        if (linear)
            fleck_color_to_linear(color);
        fleck_import_gradient_add(&gradient, x, color, false);
    }
    fleck_put_gradient(layers->render, "ramp", &gradient, layers->file->space);
}

static void put_emission(const unity_layers *layers)
{
    const unity_system *file = layers->file;
    const unity_material *surface = layers->surface;
    const bool everywhere = is_on(surface, "_EMISSION_AREA_ALL"),
               by_map = is_on(surface, "_EMISSION_AREA_MAP");
    if (everywhere && is_on(surface, "_EMISSION_COLOR_BASECOLOR")) {
        const fleck_min_max intensity = driven(file, surface->source, "_EmissionIntensity", 1);
        const fleck_min_max emissive = {fleck_import_curve_mapped(&intensity.low, 1, 1),
                                        fleck_import_curve_mapped(&intensity.high, 1, 1)};
        fleck_put_min_max(layers->render, "emissive", &emissive);
        return;
    }
    if (!everywhere && !by_map && !is_on(surface, "_EMISSION_AREA_ALPHA"))
        return;

    double color[4];
    read_hdr_color(file, surface->source, "_EmissionColor", color);
    const double intensity = steady(file, surface->source, "_EmissionIntensity", 1);
    for (int i = 0; i < 3; i++)
        color[i] *= intensity;
    color[3] = 1;

    if (!everywhere && !by_map && fleck_node_find(layers->render, "mask")) {
        fleck_put_color(layers->render, "edge.color", color, file->space);
        fleck_node_set_number(
            layers->render, "edge.width",
            fleck_node_number(fleck_node_find(layers->render, "erosion_softness"), 1));
    } else if (by_map && !fleck_node_find(layers->render, "detail") &&
               put_moving_map(layers, (unity_map){.property = "_EmissionMap",
                                                  .kind = UNITY_MAP_COLOR,
                                                  .tint = color})) {
        fleck_node_set_text(layers->render, "detail.mode", "add");
        fleck_import_warn(file->importer, "_EmissionMap",
                          "is added to the texture, which the particle's colour multiplies");
    } else if (fleck_length(color) > 0) {
        fleck_import_warn(file->importer, "_EmissionColor", FLECK_LEFT_OUT);
    }
}

void fleck_unity_put_nova_layers(const unity_layers *layers)
{
    enum { CULL_OFF, CULL_FRONT, CULL_BACK };
    const unity_material *surface = layers->surface;
    fleck_setting_skip(layers->file->importer, fleck_unity_module(layers->file, "CustomDataModule"),
                       "*");

    if (is_on(surface, "_FLOW_MAP_TARGET_BASE") || is_on(surface, "_FLOW_MAP_ENABLED"))
        put_flow(layers);
    if (is_on(surface, "_TINT_AREA_ALL") && is_on(surface, "_TINT_MAP_ENABLED"))
        put_moving_map(layers, (unity_map){.property = "_TintMap", .kind = UNITY_MAP_COLOR});
    if (is_on(surface, "_GRADIENT_MAP_ENABLED"))
        put_gradient_map(layers);
    if (is_on(surface, "_FADE_TRANSITION_ENABLED") ||
        is_on(surface, "_DISSOLVE_TRANSITION_ENABLED"))
        put_transition(layers);
    if (is_on(surface, "_NORMAL_MAP_ENABLED"))
        fleck_unity_put_map(layers,
                            &(unity_map){.property = "_NormalMap", .kind = UNITY_MAP_NORMAL});
    put_emission(layers);

    const bool rim_tints =
        is_on(surface, "_TINT_AREA_RIM") && is_on(surface, "_TINT_COLOR_ENABLED");
    if (rim_tints || is_on(surface, "_TRANSPARENCY_BY_RIM"))
        put_rim(layers, rim_tints, is_on(surface, "_TRANSPARENCY_BY_RIM"));

    const double cull = fleck_unity_float(layers->file, surface->source, "_Cull", CULL_BACK);
    if (cull != CULL_OFF && fleck_node_find(layers->render, "mesh"))
        fleck_node_set_text(layers->render, "cull", cull == CULL_FRONT ? "front" : "back");
}
