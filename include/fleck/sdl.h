// Draws a world with SDL_Renderer (SDL 2.0.18 or later, or SDL3). It is all in this header, so link
// only the core and SDL. With the two-file core, copy it and include it after fleck.h. For SDL3,
// include <SDL3/SDL.h> first.
//
//     fleck_sdl *sdl = fleck_sdl_create(renderer);
//     fleck_sdl_draw(sdl, world, NULL); // NULL: the screen of a `y_down` world
//
// For fleck_instance_set_texture and `resolve`, the game's handle is an SDL_Texture pointer as a
// uintptr_t. SDL_Renderer has no shaders and no depth: see fleck_view_triangles for what that
// leaves out.
#ifndef FLECK_SDL_H
#define FLECK_SDL_H

#ifndef FLECK_DRAW_H
#include "fleck/draw.h"
#endif

#if defined(SDL_MAJOR_VERSION)
#if SDL_MAJOR_VERSION >= 3
#define FLECK_SDL3
#endif
#elif defined(__has_include)
#if !__has_include(<SDL.h>) && __has_include(<SDL3/SDL.h>)
#define FLECK_SDL3
#endif
#endif

#ifdef FLECK_SDL3
#include <SDL3/SDL.h>
#else
#include <SDL.h>
#endif

typedef struct fleck_sdl fleck_sdl;

// NULL if memory runs out. Destroy it before its renderer.
static inline fleck_sdl *fleck_sdl_create(SDL_Renderer *renderer);
static inline void fleck_sdl_destroy(fleck_sdl *sdl);

// Draws into the renderer's viewport. On false, SDL_GetError says why.
static inline bool fleck_sdl_draw(fleck_sdl *sdl, const fleck_world *world,
                                  const fleck_camera *camera);

// The same in parts, with the game's sprites in between. Begin with a camera that sorts by y.
// Before each sprite, from the back to the front, draw what is behind its feet; then draw the rest.
static inline bool fleck_sdl_begin(fleck_sdl *sdl, const fleck_world *world,
                                   const fleck_camera *camera);
static inline bool fleck_sdl_draw_behind(fleck_sdl *sdl, int layer, fleck_vec3 position);
static inline bool fleck_sdl_draw_rest(fleck_sdl *sdl);

// Call this when the SDL_Renderer is destroyed first, and takes its textures with it. No more
// calls are made on it, and draws fail until the next rebuild.
static inline void fleck_sdl_abandon(fleck_sdl *sdl);

// Has the textures made anew on `renderer`, as they are drawn. Call it with a new renderer, or with
// the same one on SDL_RENDER_DEVICE_RESET (SDL3: SDL_EVENT_RENDER_DEVICE_RESET), before the game
// makes its own textures again.
static inline void fleck_sdl_rebuild(fleck_sdl *sdl, SDL_Renderer *renderer);

// The rest is private.

// NaN gives 0.
static inline float fleck_sdl_saturate(float value)
{
    return value > 0 ? SDL_min(value, 1.0F) : 0;
}

// All that differs between the two versions.
#ifdef FLECK_SDL3
#define FLECK_SDL_SUCCEEDS(call) (call)
#define FLECK_SDL_NEAREST SDL_SCALEMODE_NEAREST
#define FLECK_SDL_LINEAR SDL_SCALEMODE_LINEAR
#define fleck_sdl_get_viewport SDL_GetRenderViewport
#define fleck_sdl_destroy_surface SDL_DestroySurface

static inline SDL_Surface *fleck_sdl_create_surface(int width, int height)
{
    return SDL_CreateSurface(width, height, SDL_PIXELFORMAT_RGBA32);
}

static inline SDL_Surface *fleck_sdl_scale_surface(SDL_Surface *surface, int width, int height)
{
    return SDL_ScaleSurface(surface, width, height, SDL_SCALEMODE_LINEAR);
}

static inline SDL_Point fleck_sdl_max_size(SDL_Renderer *renderer)
{
    const int side = (int)SDL_GetNumberProperty(SDL_GetRendererProperties(renderer),
                                                SDL_PROP_RENDERER_MAX_TEXTURE_SIZE_NUMBER, 0);
    const SDL_Point size = {side, side};
    return size;
}

// The software renderer accepts the premultiplied blend, and then draws triangles with none.
static inline bool fleck_sdl_may_premultiply(SDL_Renderer *renderer)
{
    const char *name = SDL_GetRendererName(renderer);
    return name && SDL_strcmp(name, SDL_SOFTWARE_RENDERER) != 0;
}

static inline float fleck_sdl_channel(float value)
{
    return fleck_sdl_saturate(value);
}
#else
#define FLECK_SDL_SUCCEEDS(call) ((call) == 0)
#define FLECK_SDL_NEAREST SDL_ScaleModeNearest
#define FLECK_SDL_LINEAR SDL_ScaleModeLinear
#define fleck_sdl_get_viewport SDL_RenderGetViewport
#define fleck_sdl_destroy_surface SDL_FreeSurface

static inline SDL_Surface *fleck_sdl_create_surface(int width, int height)
{
    return SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGBA32);
}

static inline SDL_Surface *fleck_sdl_scale_surface(SDL_Surface *surface, int width, int height)
{
    SDL_Surface *scaled = fleck_sdl_create_surface(width, height);
    if (!scaled || SDL_SoftStretchLinear(surface, NULL, scaled, NULL) == 0)
        return scaled;

    SDL_FreeSurface(scaled);
    return NULL;
}

static inline SDL_Point fleck_sdl_max_size(SDL_Renderer *renderer)
{
    SDL_RendererInfo info;
    SDL_Point size = {0, 0};
    if (SDL_GetRendererInfo(renderer, &info) == 0) {
        size.x = info.max_texture_width;
        size.y = info.max_texture_height;
    }
    return size;
}

static inline bool fleck_sdl_may_premultiply(SDL_Renderer *renderer)
{
    return renderer != NULL;
}

static inline Uint8 fleck_sdl_channel(float value)
{
    return (Uint8)SDL_lroundf(fleck_sdl_saturate(value) * 255);
}
#endif

// An image has a texture for each filter, because SDL queues a draw but sets a filter at once.
typedef struct fleck_sdl_texture {
    uint64_t image;
    bool premultiplied, nearest;
    SDL_Texture *texture;
    struct fleck_sdl_texture *next;
} fleck_sdl_texture;

struct fleck_sdl {
    SDL_Renderer *renderer; // NULL once abandoned
    fleck_view *view;
    fleck_sdl_texture *textures; // of the images drawn so far
    SDL_Vertex *vertices;
    size_t vertex_capacity;
};

static inline fleck_sdl *fleck_sdl_create(SDL_Renderer *renderer)
{
    fleck_sdl *sdl = (fleck_sdl *)SDL_calloc(1, sizeof *sdl);
    if (!sdl)
        return NULL;

    fleck_view_definition definition = fleck_view_defaults();
    definition.color_space = FLECK_GAMMA; // SDL blends sRGB values as they are
    sdl->renderer = renderer;
    sdl->view = fleck_view_create(&definition, NULL);
    if (sdl->view)
        return sdl;

    SDL_free(sdl);
    return NULL;
}

static inline void fleck_sdl_release_textures(fleck_sdl *sdl)
{
    while (sdl->textures) {
        fleck_sdl_texture *entry = sdl->textures;
        sdl->textures = entry->next;
        if (sdl->renderer)
            SDL_DestroyTexture(entry->texture);
        SDL_free(entry);
    }
}

static inline void fleck_sdl_abandon(fleck_sdl *sdl)
{
    if (!sdl)
        return;

    sdl->renderer = NULL;
    fleck_sdl_release_textures(sdl);
}

static inline void fleck_sdl_rebuild(fleck_sdl *sdl, SDL_Renderer *renderer)
{
    if (!sdl)
        return;

    fleck_sdl_release_textures(sdl);
    sdl->renderer = renderer;
}

static inline void fleck_sdl_destroy(fleck_sdl *sdl)
{
    if (!sdl)
        return;

    fleck_sdl_release_textures(sdl);
    fleck_view_destroy(sdl->view);
    SDL_free(sdl->vertices);
    SDL_free(sdl);
}

static inline SDL_Surface *fleck_sdl_copy_image(const fleck_image *image, bool premultiplied)
{
    SDL_Surface *surface = fleck_sdl_create_surface(image->width, image->height);
    if (!surface)
        return NULL;

    SDL_assert(surface->pitch == image->width * 4);
    Uint8 *pixels = (Uint8 *)surface->pixels;
    const size_t size = (size_t)image->width * (size_t)image->height * 4;
    SDL_memcpy(pixels, image->pixels, size);

    if (premultiplied)
        for (Uint8 *pixel = pixels; pixel < pixels + size; pixel += 4)
            for (int i = 0; i < 3; i++)
                pixel[i] = (Uint8)((pixel[i] * pixel[3] + 127) / 255);
    return surface;
}

// Halves a side that is past its limit, which is 0 if there is none.
static inline int fleck_sdl_reduce(int side, int limit)
{
    if (limit <= 0 || side <= limit)
        return side;
    return SDL_max(limit, (side + 1) / 2);
}

// Scales a surface down to what the renderer takes, by halves so that no pixel is skipped. It owns
// `surface`, and returns NULL on failure.
static inline SDL_Surface *fleck_sdl_fit(SDL_Renderer *renderer, SDL_Surface *surface)
{
    if (!surface)
        return NULL;

    const SDL_Point limit = fleck_sdl_max_size(renderer);
    const int full_width = surface->w, full_height = surface->h;
    while (surface) {
        const int width = fleck_sdl_reduce(surface->w, limit.x);
        const int height = fleck_sdl_reduce(surface->h, limit.y);
        if (width == surface->w && height == surface->h)
            break;

        SDL_Surface *smaller = fleck_sdl_scale_surface(surface, width, height);
        fleck_sdl_destroy_surface(surface);
        surface = smaller;
    }

    if (surface && (surface->w != full_width || surface->h != full_height))
        SDL_LogWarn(SDL_LOG_CATEGORY_APPLICATION,
                    "fleck: a texture of %dx%d is scaled down to %dx%d, which this renderer takes",
                    full_width, full_height, surface->w, surface->h);
    return surface;
}

static inline SDL_Texture *fleck_sdl_upload(SDL_Renderer *renderer, const fleck_image *image,
                                            bool premultiplied)
{
    SDL_Surface *surface = fleck_sdl_fit(renderer, fleck_sdl_copy_image(image, premultiplied));
    if (!surface)
        return NULL;

    SDL_Texture *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                             SDL_TEXTUREACCESS_STATIC, surface->w, surface->h);
    if (texture &&
        !FLECK_SDL_SUCCEEDS(SDL_UpdateTexture(texture, NULL, surface->pixels, surface->pitch))) {
        SDL_DestroyTexture(texture);
        texture = NULL;
    }

    fleck_sdl_destroy_surface(surface);
    return texture;
}

static inline SDL_Texture *fleck_sdl_find_texture(fleck_sdl *sdl, const fleck_material *material)
{
    if (material->texture)
        return (SDL_Texture *)(uintptr_t)material->texture; // NOLINT(performance-no-int-to-ptr)

    const bool premultiplied =
        material->blend == FLECK_BLEND_MULTIPLY || material->blend == FLECK_BLEND_SCREEN;
    for (const fleck_sdl_texture *known = sdl->textures; known; known = known->next)
        if (known->image == material->image->id && known->premultiplied == premultiplied &&
            known->nearest == material->nearest)
            return known->texture;

    SDL_Texture *texture = fleck_sdl_upload(sdl->renderer, material->image, premultiplied);
    if (!texture)
        return NULL;
    SDL_SetTextureScaleMode(texture, material->nearest ? FLECK_SDL_NEAREST : FLECK_SDL_LINEAR);

    fleck_sdl_texture *entry = (fleck_sdl_texture *)SDL_malloc(sizeof *entry);
    if (!entry) {
        SDL_DestroyTexture(texture);
        SDL_OutOfMemory();
        return NULL;
    }
    entry->image = material->image->id;
    entry->premultiplied = premultiplied;
    entry->nearest = material->nearest;
    entry->texture = texture;
    entry->next = sdl->textures;
    sdl->textures = entry;
    return texture;
}

// Returns whether the vertices' colours must be premultiplied. A renderer that has no custom
// blends, such as the software one, gets the nearest plain one.
static inline bool fleck_sdl_set_blend(SDL_Renderer *renderer, SDL_Texture *texture,
                                       fleck_blend blend)
{
    const bool screen = blend == FLECK_BLEND_SCREEN;
    if ((screen || blend == FLECK_BLEND_PREMULTIPLIED) && fleck_sdl_may_premultiply(renderer)) {
        const SDL_BlendMode custom = SDL_ComposeCustomBlendMode(
            SDL_BLENDFACTOR_ONE,
            screen ? SDL_BLENDFACTOR_ONE_MINUS_SRC_COLOR : SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
            SDL_BLENDOPERATION_ADD, SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
            SDL_BLENDOPERATION_ADD);
        if (FLECK_SDL_SUCCEEDS(SDL_SetTextureBlendMode(texture, custom)))
            return true;
    }
    if (blend == FLECK_BLEND_MULTIPLY &&
        FLECK_SDL_SUCCEEDS(SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_MUL)))
        return true;

    const bool adds = screen || blend == FLECK_BLEND_ADDITIVE;
    SDL_SetTextureBlendMode(texture, adds ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND);
    return false;
}

static inline void fleck_sdl_transform(const float *matrix, const float *point, float w,
                                       float *result)
{
    for (int i = 0; i < 4; i++)
        result[i] = matrix[i] * point[0] + matrix[4 + i] * point[1] + matrix[8 + i] * point[2] +
                    matrix[12 + i] * w;
}

// False if the vertex is behind the camera.
static inline bool fleck_sdl_project(const fleck_draw_list *list, const fleck_vertex *from,
                                     bool premultiplied, SDL_Vertex *to)
{
    float eye[4], clip[4];
    fleck_sdl_transform(list->view, from->position, 1, eye);
    fleck_sdl_transform(list->projection, eye, eye[3], clip);
    to->position.x = (1 + clip[0] / clip[3]) * (float)list->width / 2;
    to->position.y = (1 - clip[1] / clip[3]) * (float)list->height / 2;

    const float factor = premultiplied ? fleck_sdl_saturate(from->color[3]) : 1;
    to->color.r = fleck_sdl_channel(from->color[0] * factor);
    to->color.g = fleck_sdl_channel(from->color[1] * factor);
    to->color.b = fleck_sdl_channel(from->color[2] * factor);
    to->color.a = fleck_sdl_channel(from->color[3]);

    to->tex_coord.x = fleck_sdl_saturate(from->uv[0]); // SDL refuses any outside 0 to 1
    to->tex_coord.y = fleck_sdl_saturate(from->uv[1]);
    if (list->reversed_depth)
        return clip[3] > 0 && clip[2] <= clip[3];
    return clip[3] > 0 && clip[2] >= (list->depth_zero_to_one ? 0 : -clip[3]);
}

// Returns how many vertices it wrote: those of the triangles that are in front of the camera.
static inline int fleck_sdl_project_run(const fleck_draw_list *list,
                                        const fleck_triangles *triangles, const fleck_run *run,
                                        bool premultiplied, SDL_Vertex *vertices)
{
    const uint32_t *indices = triangles->indices + run->first_index;
    int count = 0;

    for (size_t i = 0; i < run->index_count; i += 3) {
        bool visible = true;
        for (int corner = 0; corner < 3; corner++)
            if (!fleck_sdl_project(list, &triangles->vertices[indices[i + corner]], premultiplied,
                                   &vertices[count + corner]))
                visible = false;
        if (visible)
            count += 3;
    }
    return count;
}

static inline bool fleck_sdl_draw_run(fleck_sdl *sdl, const fleck_draw_list *list,
                                      const fleck_triangles *triangles, const fleck_run *run)
{
    SDL_assert(run->index_count <= sdl->vertex_capacity);
    const fleck_material *material = fleck_list_material(list, run->material);
    SDL_Texture *texture = fleck_sdl_find_texture(sdl, material);
    SDL_BlendMode before; // the texture may be the game's
    if (!texture || !FLECK_SDL_SUCCEEDS(SDL_GetTextureBlendMode(texture, &before)))
        return false;

    const bool premultiplied = fleck_sdl_set_blend(sdl->renderer, texture, material->blend);
    const int count = fleck_sdl_project_run(list, triangles, run, premultiplied, sdl->vertices);
    bool drawn = true;
    if (count)
        drawn = FLECK_SDL_SUCCEEDS(
            SDL_RenderGeometry(sdl->renderer, texture, sdl->vertices, count, NULL, 0));

    SDL_SetTextureBlendMode(texture, before);
    return drawn;
}

static inline bool fleck_sdl_reserve(fleck_sdl *sdl, size_t count)
{
    if (sdl->vertices && count <= sdl->vertex_capacity)
        return true;

    const size_t capacity = 2 * count + 1;
    if (capacity > SDL_MAX_SINT32 / sizeof(SDL_Vertex))
        return false;
    SDL_Vertex *vertices = (SDL_Vertex *)SDL_malloc(capacity * sizeof(SDL_Vertex));
    if (!vertices)
        return false;

    SDL_free(sdl->vertices);
    sdl->vertices = vertices;
    sdl->vertex_capacity = capacity;
    return true;
}

static inline bool fleck_sdl_has_renderer(const fleck_sdl *sdl)
{
    if (sdl && sdl->renderer)
        return true;

    SDL_SetError("there is no renderer; after fleck_sdl_abandon, call fleck_sdl_rebuild");
    return false;
}

// `list` is the view's last.
static inline bool fleck_sdl_draw_list(fleck_sdl *sdl, const fleck_draw_list *list)
{
    const fleck_triangles *triangles = fleck_view_triangles(sdl->view);
    if (list->incomplete || !triangles || !fleck_sdl_reserve(sdl, triangles->index_count)) {
        SDL_OutOfMemory();
        return false;
    }

    for (size_t i = 0; i < triangles->run_count; i++)
        if (!fleck_sdl_draw_run(sdl, list, triangles, &triangles->runs[i]))
            return false;
    return true;
}

static inline bool fleck_sdl_begin(fleck_sdl *sdl, const fleck_world *world,
                                   const fleck_camera *camera)
{
    if (!fleck_sdl_has_renderer(sdl))
        return false;

    SDL_Rect viewport;
    fleck_sdl_get_viewport(sdl->renderer, &viewport);
    fleck_camera screen = fleck_camera_defaults(viewport.w, viewport.h);
    fleck_camera_screen(&screen);

    if (!fleck_view_draw(sdl->view, world, camera ? camera : &screen)->incomplete)
        return true;
    SDL_OutOfMemory();
    return false;
}

static inline bool fleck_sdl_draw_behind(fleck_sdl *sdl, int layer, fleck_vec3 position)
{
    return fleck_sdl_has_renderer(sdl) &&
           fleck_sdl_draw_list(sdl, fleck_view_take_behind(sdl->view, layer, position));
}

static inline bool fleck_sdl_draw_rest(fleck_sdl *sdl)
{
    return fleck_sdl_has_renderer(sdl) && fleck_sdl_draw_list(sdl, fleck_view_take_rest(sdl->view));
}

static inline bool fleck_sdl_draw(fleck_sdl *sdl, const fleck_world *world,
                                  const fleck_camera *camera)
{
    return fleck_sdl_begin(sdl, world, camera) && fleck_sdl_draw_rest(sdl);
}

#endif
