// Draws lists with OpenGL 3.3, OpenGL ES 3 or WebGL 2. Link fleck::gl, which links no GL library.
//
//     fleck_gl *renderer = fleck_gl_create(SDL_GL_GetProcAddress, NULL, &error);
//     fleck_gl_draw(renderer, fleck_view_draw(view, world, &camera));
//
// Every call needs the context in which the renderer was created, and leaves its state as it was.
// The exception is glGetError: a call clears it, to learn whether its own work succeeded.
#ifndef FLECK_GL_H
#define FLECK_GL_H

#include "fleck/render.h"

#define FLECK_GL_MAX_LIGHTS 16
// The game binds the textures of its shaders itself: fleck_texture_N reads this unit plus N.
#define FLECK_GL_FIRST_GAME_UNIT 8
// FLECK_UNIFORMS reads the uniform buffer at this index: the options' `uniforms`, or the game's
// own.
#define FLECK_GL_UNIFORM_BINDING 11

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fleck_gl fleck_gl;

// Finds any GL function, those of version 1.1 included, as SDL_GL_GetProcAddress does.
typedef void *fleck_gl_loader(const char *name);

// `allocator` may be NULL.
FLECK_API fleck_gl *fleck_gl_create(fleck_gl_loader *loader, const fleck_allocator *allocator,
                                    fleck_error *error);
FLECK_API void fleck_gl_destroy(fleck_gl *renderer);

// Call this when the context is lost. The renderer and its canvases forget their GL objects and
// make no more GL calls, so destroying them deletes nothing of a new context's. Draws then fail.
FLECK_API void fleck_gl_abandon(fleck_gl *renderer);
// Abandons the old context, and moves the renderer and its canvases to the current one. Textures
// and meshes are uploaded again as they are drawn. On failure the renderer stays abandoned.
FLECK_API bool fleck_gl_rebuild(fleck_gl *renderer, fleck_gl_loader *loader, fleck_error *error);

// What a stateless draw would otherwise ask GL for. The conventions of depth are the list's.
typedef struct fleck_gl_frame {
    size_t size;
    unsigned framebuffer; // that is bound, with one draw buffer
    int viewport[4];      // that is set
    // Its internal formats, such as GL_RGBA8 and GL_DEPTH24_STENCIL8; 0 for one that it lacks.
    unsigned color_format, depth_format;
    bool scissor_test;
    bool upper_left; // glClipControl has GL_UPPER_LEFT
} fleck_gl_frame;

// Fills in a frame from the bound framebuffer, with the formats in which it can be copied. It makes
// many queries, so call it once for each framebuffer. Set `size` first.
FLECK_API bool fleck_gl_describe_frame(fleck_gl *renderer, fleck_gl_frame *frame,
                                       fleck_error *error);

typedef struct fleck_gl_options {
    size_t size;
    // Against the framebuffer's depth. It is taken as reversed if the depth function is GL_GREATER
    // or GL_GEQUAL.
    bool depth_test;
    // The scene's depth for soft particles: a 2D texture as large as the framebuffer. With 0, or if
    // it is attached, the framebuffer's depth is copied when a list needs it.
    unsigned depth_texture;
    // What `lit` materials get, beside the list's lights. Colours are linear.
    fleck_vec3 toward_sun, sun_color, ambient_color;
    const fleck_light *lights; // taken before the list's, up to FLECK_GL_MAX_LIGHTS in all
    int light_count;
    bool overdraw; // draws no colour, and adds 1 to red for each fragment
    // Told of a texture that is scaled down, and of a GL error that the game had left pending.
    fleck_warn_function *warn;
    void *warn_user;
    // The block FLECK_UNIFORMS of the game's shaders, laid out by std140. It is copied.
    const void *uniforms;
    size_t uniform_bytes;
    // Not NULL: the draw saves no state and makes no query, not even glGetError. It expects GL's
    // defaults for all that docs/rendering.md lists as overridden, but for blending, culling and
    // depth.
    const fleck_gl_frame *stateless;
    bool decal_planes; // as in fleck_draw_options
} fleck_gl_options;

FLECK_INLINE_API fleck_gl_options fleck_gl_defaults(void)
{
    fleck_gl_options options = {sizeof options,
                                true,
                                0,
                                {0.4F, 0.8F, 0.45F},
                                {0.8F, 0.8F, 0.8F},
                                {0.2F, 0.2F, 0.2F},
                                NULL,
                                0,
                                false,
                                NULL,
                                NULL,
                                NULL,
                                0,
                                NULL,
                                false};
    return options;
}

// Draws into the bound framebuffer and viewport, under the game's scissor and stencil. Colours
// leave in the list's space, so a linear list wants a float or sRGB target. A game's texture is
// sampled with its own filter, and should give straight alpha in that space. Only draw buffer 0 is
// written. False if anything could not be drawn as it asks.
FLECK_API bool fleck_gl_draw(fleck_gl *renderer, const fleck_draw_list *list);
FLECK_API bool fleck_gl_draw_with(fleck_gl *renderer, const fleck_draw_list *list,
                                  const fleck_gl_options *options, fleck_error *error);

// Compiles the effects' shaders and uploads their textures and meshes, so that play has no hitch.
// Give it a level's effects at once: more may pack the atlas again. `options` may be NULL.
FLECK_API bool fleck_gl_prepare(fleck_gl *renderer, const fleck_preparation *preparation,
                                const fleck_gl_options *options, fleck_error *error);

// Sets the hook or a material's shader, from its `source`. If that does not compile, `error` has
// the compiler's message, and particles are drawn without it.
FLECK_API bool fleck_gl_set_shader(fleck_gl *renderer, const fleck_shader *shader,
                                   fleck_error *error);

typedef struct fleck_gl_stats {
    size_t size;
    int draw_calls;        // of the last draw
    size_t atlas_bytes;    // without the mipmaps
    const char *device;    // GL_RENDERER
    int scaled_textures;   // uploads so far of a texture that is past the device's limit
    size_t uploaded_bytes; // of textures and meshes, by the last draw
    int programs;          // compiled so far
} fleck_gl_stats;

// Set `size` first.
FLECK_API void fleck_gl_measure(const fleck_gl *renderer, fleck_gl_stats *stats);

// A canvas is a float target with depth, and the bloom and tone mapping that make a picture of it.

typedef struct fleck_gl_canvas fleck_gl_canvas;

typedef struct fleck_gl_look {
    size_t size;
    fleck_color_space color_space; // of the lists that will be drawn
    fleck_color background;        // in that space
    int supersample;               // samples along each side of a pixel, from 1 to 8
    float bloom;                   // the fraction of bright light that spreads; 0 for none
    float bloom_threshold;
    float exposure; // multiplies the light
    bool tone_map;  // light above 0.7 rolls off toward white instead of clipping
    bool overdraw;  // shows the counts of fleck_gl_options.overdraw as a heat map
    // Not NULL: the game's frame, which the canvas goes back to and is shown in. Until the canvas
    // next begins, its calls are then like a stateless draw. It is copied.
    const fleck_gl_frame *stateless;
} fleck_gl_look;

FLECK_INLINE_API fleck_gl_look fleck_gl_look_defaults(void)
{
    fleck_gl_look look = {sizeof look, FLECK_LINEAR, {0, 0, 0, 0}, 1,   0, 0.8F,
                          1,           false,        false,        NULL};
    return look;
}

// Destroy a canvas before its renderer.
FLECK_API fleck_gl_canvas *fleck_gl_canvas_create(fleck_gl *renderer, fleck_error *error);
FLECK_API void fleck_gl_canvas_destroy(fleck_gl_canvas *canvas);

// Binds and clears the canvas, sets the viewport and turns the scissor off, until it is ended.
FLECK_API bool fleck_gl_canvas_begin(fleck_gl_canvas *canvas, int width, int height,
                                     const fleck_gl_look *look, fleck_error *error);

// For stateless draws to a canvas that has begun.
FLECK_API const fleck_gl_frame *fleck_gl_canvas_frame(const fleck_gl_canvas *canvas);

// Returns the picture: a GL_RGBA8 texture of sRGB values with straight alpha, bottom row first.
// 0 if it could not be made.
FLECK_API unsigned fleck_gl_canvas_end(fleck_gl_canvas *canvas);

// Copies the picture over the bound framebuffer's viewport, or to memory with the top row first.
// An sRGB target gets the same bytes as any other.
FLECK_API void fleck_gl_canvas_show(fleck_gl_canvas *canvas);
FLECK_API void fleck_gl_canvas_read(fleck_gl_canvas *canvas, uint8_t *pixels);

// False if beginning the canvas failed, or ending, showing or reading it since.
FLECK_API bool fleck_gl_canvas_check(const fleck_gl_canvas *canvas, fleck_error *error);

#ifdef __cplusplus
}
#endif
#endif
