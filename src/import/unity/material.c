// What a Unity material does: its blend, its tint and its main texture.
#include "import/unity/layers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const fleck_node *load_material(const unity_system *file, const fleck_node *reference)
{
    const char *path = fleck_unity_path(file, reference);
    const fleck_node *material = path ? fleck_index_get(file->importer, "material", path) : NULL;
    fleck_text text;
    if (material || !path || !fleck_source_read(path, &text))
        return material;
    const fleck_node *objects = fleck_unity_parse(file->importer, path, &text);
    fleck_text_free(&text);
    for (int i = 0; i < fleck_node_count(objects); i++)
        if (fleck_node_find(fleck_node_child(objects, i), "m_SavedProperties"))
            material = fleck_node_child(objects, i);
    fleck_index_set(file->importer, "material", path, material);
    return material;
}

static double factor_of(const unity_system *file, const fleck_node *material, const char *name,
                        const char *other_name)
{
    const fleck_node *value = fleck_unity_property(material, "m_Floats", other_name);
    return fleck_unity_number(
        file, value ? value : fleck_unity_property(material, "m_Floats", name), "", -1);
}

// In the order of Unity's BlendMode.
// clang-format off
enum {
    ZERO, ONE, TARGET_COLOR, SOURCE_COLOR, ONE_MINUS_TARGET_COLOR, SOURCE_ALPHA,
    ONE_MINUS_SOURCE_COLOR, TARGET_ALPHA, ONE_MINUS_TARGET_ALPHA, SATURATE, ONE_MINUS_SOURCE_ALPHA,
};
// clang-format on

// NULL if the factors say nothing.
static const char *blend_of(double source, double target)
{
    if (source == TARGET_COLOR || source == ZERO)
        return "multiply";
    if (source == ONE_MINUS_TARGET_COLOR || target == ONE_MINUS_SOURCE_COLOR)
        return "screen";
    if (target == ONE)
        return "additive";
    return target == ONE_MINUS_SOURCE_ALPHA ? "alpha" : NULL;
}

static const char *blend_by_factors(const unity_system *file, const fleck_node *material)
{
    return blend_of(factor_of(file, material, "_SrcBlend", "_BlendSrc"),
                    factor_of(file, material, "_DstBlend", "_BlendDst"));
}

// Reads a factor of ShaderLab's Blend command: a name, or a property in brackets. -1 for any other.
static double read_factor(const unity_system *file, const fleck_node *material, const char **at)
{
    static const char *const names[] = {"Zero",
                                        "One",
                                        "DstColor",
                                        "SrcColor",
                                        "OneMinusDstColor",
                                        "SrcAlpha",
                                        "OneMinusSrcColor",
                                        "DstAlpha",
                                        "OneMinusDstAlpha",
                                        "SrcAlphaSaturate",
                                        "OneMinusSrcAlpha"};
    *at += strspn(*at, " \t[]");
    char word[64];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(*at, " \t\n[],;/}"), *at);
    *at += strlen(word);
    for (int i = 0; i < FLECK_COUNT_OF(names); i++)
        if (fleck_same_word(word, names[i]))
            return i;
    return *word == '_' ? factor_of(file, material, word, word) : -1;
}

typedef struct shader {
    const char *name;  // the fileID of one of Unity's own, or the GUID of one in its packages
    const char *blend; // NULL where the material's factors decide
    const char *color; // the property that tints
    double gain;
    bool lit, ignores_color, nova;
} shader;

static const shader known_shaders[] = {
    {"7", "opaque", "_Color", 1, true, .ignores_color = true}, // Diffuse
    {"45", NULL, "_Color", 1, true, .ignores_color = true},    // Standard (Specular setup)
    {"46", NULL, "_Color", 1, true, .ignores_color = true},    // Standard
    {"200", "additive", "_TintColor", .gain = 2},              // Particles/Additive
    {"201", "additive", "_TintColor", .gain = 2},              // Particles/~Additive-Multiply
    {"202", "screen", "", .gain = 1},                          // Particles/Additive (Soft)
    {"203", "alpha", "_TintColor", .gain = 2},                 // Particles/Alpha Blended
    {"205", "multiply", "", .gain = 1},                        // Particles/Multiply
    {"207", "premultiplied", "", .gain = 1}, // Particles/Alpha Blended Premultiply
    {"210", NULL, "_Color", 1, .lit = true}, // Particles/Standard Surface
    {"211", NULL, "_Color", .gain = 1},      // Particles/Standard Unlit
    {"10720", "additive", "", .gain = 1},    // Mobile/Particles/Additive
    {"10721", "alpha", "", .gain = 1},       // Mobile/Particles/Alpha Blended
    {"10723", "multiply", "", .gain = 1},    // Mobile/Particles/Multiply
    {"10753", "alpha", "_Color", .gain = 1}, // Sprites/Default
    // The Universal Render Pipeline's Particles/Unlit, Particles/Lit, Particles/Simple Lit,
    {"0406db5a14f94604a8c57ccfbc9f3b46", NULL, "_BaseColor", .gain = 1},
    {"b7839dad95683814aa64166edc107ae2", NULL, "_BaseColor", 1, .lit = true},
    {"8516d7a69675844a7a0b7095af7c46af", NULL, "_BaseColor", 1, .lit = true},
    // Lit, Unlit and Sprite-Lit-Default.
    {"933532a4fcc9baf4fa0491de14d08ed7", NULL, "_BaseColor", 1, true, .ignores_color = true},
    {"650dd9526735d5b46b79224bc6e94025", NULL, "_BaseColor", 1, .ignores_color = true},
    {"e260cfa7296ee7642b167f1eb5be5023", "alpha", "", .gain = 1},
    // NovaShader's UberUnlit and UberLit, and the same for user interfaces.
    {"1bc5c6a70411243779ce486a98012125", NULL, "", .gain = 1, .nova = true},
    {"65654f079f6f340b09f954eb6366ad5a", NULL, "", 1, .lit = true, .nova = true},
    {"72225468864e7e849bc3e630d1756259", NULL, "", .gain = 1, .nova = true},
    {"5befadde7f2b6a9498dd225c31369d75", NULL, "", 1, .lit = true, .nova = true},
};

// A shader's source tells its blend, and which of the material's stale properties it declares.
static void read_shader(const unity_system *file, const fleck_node *material, const char *path,
                        shader *found)
{
    fleck_text text;
    if (!fleck_same_word(fleck_path_extension(path), ".shader") || !fleck_source_read(path, &text))
        return;
    for (const char *at = text.data; *at && !found->blend; at += strcspn(at, "\n")) {
        at += strspn(at, " \t\n");
        if (fleck_starts_with(at, "Blend ")) {
            at += strlen("Blend ");
            double source = read_factor(file, material, &at);
            found->blend = blend_of(source, read_factor(file, material, &at));
        }
    }
    if (!strstr(text.data, found->color))
        found->color = strstr(text.data, "_Color") ? "_Color" : "";
    if (strstr(text.data, "_TintColor")) { // a copy of Unity's own, for which grey is neutral
        found->color = "_TintColor";
        found->gain = 2;
    }
    fleck_text_free(&text);
}

// Any other shader is judged by its source, by the material's factors, and then by the names.
static shader identify_shader(const unity_system *file, const fleck_node *material)
{
    const fleck_node *reference = fleck_node_find(material, "m_Shader");
    const char *id = fleck_node_text(
        fleck_node_find(reference, fleck_unity_builtin(file, reference) != 0 ? "fileID" : "guid"),
        "");
    for (int i = 0; i < FLECK_COUNT_OF(known_shaders); i++) {
        shader found = known_shaders[i];
        if (strcmp(found.name, id) != 0)
            continue;
        found.blend = found.blend ? found.blend : blend_by_factors(file, material);
        found.blend = found.blend ? found.blend : "opaque";
        return found;
    }
    shader found = {NULL, NULL,
                    fleck_unity_property(material, "m_Colors", "_BaseColor") ? "_BaseColor"
                                                                             : "_Color",
                    .gain = 1};
    const char *path = fleck_unity_path(file, reference);
    const char *name = fleck_node_text(fleck_node_find(material, "m_Name"), "");
    if (path)
        read_shader(file, material, path, &found);
    found.blend = found.blend ? found.blend : blend_by_factors(file, material);
    if (!found.blend)
        found.blend =
            fleck_find_word(name, "add") || (path && fleck_find_word(fleck_path_leaf(path), "add"))
                ? "additive"
                : "alpha";
    fleck_import_warn(file->importer, "m_Shader",
                      "of \"%.80s\" is not known; its main texture is drawn with `%s`", name,
                      found.blend);
    return found;
}

static const fleck_node *main_texture(const fleck_node *material, const shader *used)
{
    static const char *const names[] = {"_BaseMap", "_MainTex", "_BaseColorMap", "_MainTexture",
                                        "_Texture"};
    // A material keeps the textures of the shaders that it had before.
    int first = used->name && !used->nova && strcmp(used->color, "_BaseColor") != 0;
    for (int i = first; i < (used->name ? 2 : FLECK_COUNT_OF(names)); i++) {
        const fleck_node *texture = fleck_unity_property(material, "m_TexEnvs", names[i]);
        if (fleck_node_find(texture, "m_Texture.guid"))
            return texture;
    }
    // Shader Graph makes up its properties' names.
    const fleck_node *list = fleck_node_find(material, "m_SavedProperties.m_TexEnvs");
    for (int i = 0; !used->name && i < fleck_node_count(list); i++) {
        const fleck_node *texture = fleck_node_child(fleck_node_child(list, i), 0);
        const char *key = fleck_node_key(texture);
        if (fleck_node_find(texture, "m_Texture.guid") && key &&
            (fleck_find_word(key, "main") || fleck_find_word(key, "albedo") ||
             fleck_starts_with(key, "Texture2D_")))
            return texture;
    }
    return NULL;
}

static void read_color(const unity_system *file, const fleck_node *value, double gain,
                       double color[4])
{
    fleck_unity_color(file->importer, value, color);
    if (!value)
        return;

    // The gain is the shader's, so it comes after the conversion.
    if (file->space == FLECK_LINEAR)
        fleck_color_to_linear(color);
    for (int i = 0; i < 4; i++)
        color[i] *= gain;
    color[3] = fmin(color[3], 1);
}

static void add_emission(const unity_system *file, const fleck_node *material,
                         unity_material *surface)
{
    const fleck_node *value = fleck_unity_property(material, "m_Colors", "_EmissionColor");
    double glow[4];
    read_color(file, value, 1, glow);
    if (!value || !fleck_unity_has_keyword(material, "_EMISSION") || fleck_length(glow) == 0)
        return;

    if (fleck_node_find(fleck_unity_property(material, "m_TexEnvs", "_EmissionMap"),
                        "m_Texture.guid")) {
        surface->glows_by_map = true;
        memcpy(surface->glow, (double[]){glow[0], glow[1], glow[2], 1}, sizeof glow);
        fleck_import_warn(file->importer, "_EmissionMap",
                          "is added to the texture, which the particle's colour multiplies");
        return;
    }
    for (int i = 0; i < 3; i++)
        surface->tint[i] += glow[i];
    surface->lit = false;
    fleck_import_warn(file->importer, "_EmissionColor",
                      "is added to the tint, which the particle's colour multiplies");
}

static void read_fades(const unity_system *file, const fleck_node *material,
                       unity_material *surface)
{
    static const char *const names[] = {"_SoftParticlesEnabled", "_SoftParticlesFarFadeDistance",
                                        "_CameraFadingEnabled", "_CameraNearFadeDistance",
                                        "_CameraFarFadeDistance"};
    double values[FLECK_COUNT_OF(names)];
    for (int i = 0; i < FLECK_COUNT_OF(names); i++)
        values[i] = fmax(
            fleck_unity_number(file, fleck_unity_property(material, "m_Floats", names[i]), "", 0),
            0);
    surface->soft = values[0] != 0 ? values[1] : 0;
    for (int i = 0; values[2] != 0 && i < 2; i++)
        surface->near_fade[i] = fmax(values[3], values[3 + i]);
}

// The materials that come with Unity and its Universal Render Pipeline have no file in a project.
static unity_material builtin_material(const unity_system *file, const fleck_node *reference)
{
    enum { SPRITES_DEFAULT = 10754 };
    const char *guid = fleck_node_text(fleck_node_find(reference, "guid"), "");
    double id = fleck_unity_builtin(file, reference);
    bool sprite = id == SPRITES_DEFAULT || !strcmp(guid, "a97c105638bdf8b4a8650670310a4cd3") ||
                  !strcmp(guid, "9dfc825aed78fcd4ba02077103263b40");
    bool dot = id != 0 || !strcmp(guid, "e823cd5b5d27c0f4b8256e7c12ee3e6d");
    if (!sprite && !dot)
        fleck_import_warn(file->importer, "m_Materials",
                          "a material is missing; a plain one stands in");
    return (unity_material){"alpha", sprite ? "builtin:square" : NULL, .tint = {1, 1, 1, 1},
                            .family = sprite || dot ? UNITY_OWN_SHADER : UNITY_UNKNOWN_SHADER};
}

unity_material fleck_unity_material(const unity_system *file, int index)
{
    const fleck_node *reference =
        fleck_node_child(fleck_node_find(file->renderer, "m_Materials"), index);
    const fleck_node *material = load_material(file, reference);
    if (!material)
        return builtin_material(file, reference);
    shader used = identify_shader(file, material);
    // An unknown shader with no texture is likely to shape the quad itself.
    unity_material surface = {
        used.blend,      used.name ? "builtin:square" : NULL, main_texture(material, &used),
        .lit = used.lit, .ignores_color = used.ignores_color, .source = material};
    if (used.name)
        surface.family = used.nova ? UNITY_NOVA_SHADER : UNITY_OWN_SHADER;

    read_color(file, *used.color ? fleck_unity_property(material, "m_Colors", used.color) : NULL,
               used.gain, surface.tint);
    add_emission(file, material, &surface);
    if (fleck_unity_has_keyword(material, "_FADING_ON") ||
        fleck_unity_has_keyword(material, "_SOFTPARTICLES_ON"))
        read_fades(file, material, &surface);
    surface.ignores_alpha =
        !strcmp(surface.blend, "opaque") && !fleck_unity_has_keyword(material, "_ALPHATEST_ON");
    if (used.nova)
        fleck_unity_read_nova(file, &surface);
    if (surface.ignores_alpha)
        surface.tint[3] = 1;

    // Those that the blend, the tint, the fades and the layers follow, and those of lighting by the
    // scene.
    if (surface.family == UNITY_OWN_SHADER)
        fleck_unity_warn_of_keywords(
            file, material,
            "_ALPHABLEND_ON _ALPHAPREMULTIPLY_ON _ALPHAMODULATE_ON _ALPHATEST_ON "
            "_SURFACE_TYPE_TRANSPARENT "
            "_EMISSION _FADING_ON _SOFTPARTICLES_ON _REQUIRE_UV2 _FLIPBOOKBLENDING_ON _NORMALMAP "
            "EFFECT_BUMP "
            "_DISTORTION_ON _RECEIVE_SHADOWS_OFF _SPECULARHIGHLIGHTS_OFF _GLOSSYREFLECTIONS_OFF "
            "_ENVIRONMENTREFLECTIONS_OFF ETC1_EXTERNAL_ALPHA");
    return surface;
}
