// What the renderers share: the options of a draw, the look of a picture and the game's shaders.
// fleck/gl.h, fleck/vulkan.h and fleck/sdl_gpu.h take these, and docs/shaders.md has examples.
#ifndef FLECK_RENDER_H
#define FLECK_RENDER_H

#include "fleck/draw.h"

#define FLECK_RENDER_MAX_LIGHTS 16
#define FLECK_MAX_GAME_TEXTURES 4
#define FLECK_MAX_GAME_UNIFORM_BYTES 4096

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fleck_draw_options {
    size_t size;
    bool depth_test;
    bool overdraw; // draws no colour, and adds 1 to red for each fragment
    // What `lit` materials get, beside the list's lights. Colours are linear.
    fleck_vec3 toward_sun, sun_color, ambient_color;
    const fleck_light *lights; // taken before the list's, up to FLECK_RENDER_MAX_LIGHTS in all
    int light_count;
    fleck_warn_function *warn; // told of a texture that is scaled down
    void *warn_user;
    // The block FLECK_UNIFORMS of the game's shaders, laid out by std140. It is copied.
    const void *uniforms;
    size_t uniform_bytes;
    // For previews with no ground: against the background, a decal lies in its own plane.
    bool decal_planes;
} fleck_draw_options;

FLECK_INLINE_API fleck_draw_options fleck_draw_defaults(void)
{
    fleck_draw_options options = {sizeof options,
                                  true,
                                  false,
                                  {0.4F, 0.8F, 0.45F},
                                  {0.8F, 0.8F, 0.8F},
                                  {0.2F, 0.2F, 0.2F},
                                  NULL,
                                  0,
                                  NULL,
                                  NULL,
                                  NULL,
                                  0,
                                  false};
    return options;
}

// How a float image of premultiplied light becomes a picture of sRGB values with straight alpha.
typedef struct fleck_look {
    size_t size;
    fleck_color_space color_space; // of the image
    int supersample;               // its samples along each side of a pixel, from 1 to 8
    float bloom;                   // the fraction of bright light that spreads; 0 for none
    float bloom_threshold;
    float exposure; // multiplies the light
    bool tone_map;  // light above 0.7 rolls off toward white instead of clipping
    bool overdraw;  // shows the counts of fleck_draw_options.overdraw as a heat map
} fleck_look;

FLECK_INLINE_API fleck_look fleck_look_defaults(void)
{
    fleck_look look = {sizeof look, FLECK_LINEAR, 1, 0, 0.8F, 1, false, false};
    return look;
}

// A shader of the game's. With neither `source` nor `code`, the one of that name is removed.
typedef struct fleck_shader {
    size_t size;
    const char *name; // that materials give as their `shader`; NULL for the hook
    // GLSL that defines `vec4 fleck_material(fleck_fragment)`, or for the hook `fleck_hook`. OpenGL
    // compiles it; the other renderers need a fleck_shader_compiler.
    const char *source;
    // Or the whole fragment stage, compiled ahead with the hook in it: SPIR-V, MSL or HLSL.
    const void *code;
    size_t code_bytes;
} fleck_shader;

FLECK_INLINE_API fleck_shader fleck_shader_defaults(const char *name, const char *source)
{
    fleck_shader shader = {sizeof shader, name, source, NULL, 0};
    return shader;
}

typedef enum fleck_shader_language {
    FLECK_LANGUAGE_GLSL, // 3.30
    FLECK_LANGUAGE_ESSL, // 3.00
    FLECK_LANGUAGE_SPIRV,
    FLECK_LANGUAGE_MSL,
    FLECK_LANGUAGE_HLSL, // shader model 5.1
} fleck_shader_language;

// Takes a copy of compiled code. False if memory runs out.
typedef bool fleck_code_sink(void *sink_user, const void *code, size_t bytes);

// Compiles a whole fragment stage of Vulkan GLSL to `language`, and hands the result to `sink`. On
// failure it puts the compiler's message in `error`. fleck/glslang.h has one for SPIR-V.
typedef bool fleck_shader_compiler(void *user, const char *source, fleck_shader_language language,
                                   fleck_code_sink *sink, void *sink_user, fleck_error *error);

// Effects to get ready for, and the view that will draw them.
typedef struct fleck_preparation {
    size_t size;
    fleck_effect *const *effects;
    int effect_count;
    fleck_color_space color_space;
    fleck_transparency transparency;
    bool reversed_depth; // the camera's
} fleck_preparation;

FLECK_INLINE_API fleck_preparation fleck_preparation_defaults(fleck_effect *const *effects,
                                                              int count)
{
    fleck_preparation preparation = {sizeof preparation,      effects, count, FLECK_LINEAR,
                                     FLECK_TRANSPARENCY_SORT, false};
    return preparation;
}

typedef struct fleck_render_stats {
    size_t size;
    int draw_calls;        // of the last draw
    size_t uploaded_bytes; // of textures and meshes, by the last draw
    size_t atlas_bytes;    // without the mipmaps
    int scaled_textures;   // uploads so far of a texture that is past the device's limit
    int pipelines;         // compiled so far
} fleck_render_stats;

#ifdef __cplusplus
}
#endif
#endif
