// Draws a world with SDL_Renderer (SDL 2.0.18 or later). It is all in this header, so link only
// the core and SDL. With the two-file core, copy it and include it after fleck.h.
//
//     fleck_sdl *painter = fleck_sdl_create(renderer);
//     fleck_sdl_draw(painter, world, NULL); // NULL: the screen of a `y_down` world
//
// For fleck_instance_set_texture, the game's handle is an SDL_Texture pointer as a uintptr_t.
// SDL_Renderer has no shaders and no depth: see fleck_view_triangles for what that leaves out.
#ifndef FLECK_SDL_H
#define FLECK_SDL_H

#ifndef FLECK_DRAW_H
#include "fleck/draw.h"
#endif

#include <SDL.h>

typedef struct fleck_sdl fleck_sdl;

// NULL if memory runs out. Destroy it before its renderer.
static inline fleck_sdl *fleck_sdl_create(SDL_Renderer *renderer);
static inline void fleck_sdl_destroy(fleck_sdl *painter);

// Draws into the renderer's viewport. On false, SDL_GetError says why.
static inline bool fleck_sdl_draw(fleck_sdl *painter, const fleck_world *world,
                                  const fleck_camera *camera);

// The rest is private.

typedef struct fleck_sdl_copy {
    uint64_t image;
    bool premultiplied;
    SDL_Texture *texture;
    struct fleck_sdl_copy *next;
} fleck_sdl_copy;

struct fleck_sdl {
    SDL_Renderer *renderer;
    fleck_view *view;
    fleck_sdl_copy *copies; // of the images drawn so far
    SDL_Vertex *vertices;
    size_t room;
};

static inline fleck_sdl *fleck_sdl_create(SDL_Renderer *renderer)
{
    fleck_sdl *painter = (fleck_sdl *)SDL_calloc(1, sizeof *painter);
    if (!painter)
        return NULL;
    fleck_view_definition definition = fleck_view_defaults();
    definition.color_space = FLECK_GAMMA; // SDL blends sRGB values as they are
    painter->renderer = renderer;
    painter->view = fleck_view_create(&definition, NULL);
    if (painter->view)
        return painter;
    SDL_free(painter);
    return NULL;
}

static inline void fleck_sdl_destroy(fleck_sdl *painter)
{
    if (!painter)
        return;
    while (painter->copies) {
        fleck_sdl_copy *copy = painter->copies;
        painter->copies = copy->next;
        SDL_DestroyTexture(copy->texture);
        SDL_free(copy);
    }
    fleck_view_destroy(painter->view);
    SDL_free(painter->vertices);
    SDL_free(painter);
}

static inline SDL_Texture *fleck_sdl_upload(SDL_Renderer *renderer, const fleck_image *image,
                                            bool premultiplied)
{
    const size_t size = (size_t)image->width * (size_t)image->height * 4;
    Uint8 *pixels = (Uint8 *)SDL_malloc(size);
    if (!pixels)
        return NULL;
    for (size_t i = 0; i < size; i++) {
        const int share = premultiplied && i % 4 != 3 ? image->pixels[i | 3] : 255;
        pixels[i] = (Uint8)((image->pixels[i] * share + 127) / 255);
    }
    SDL_Texture *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                             SDL_TEXTUREACCESS_STATIC, image->width, image->height);
    if (texture)
        SDL_UpdateTexture(texture, NULL, pixels, image->width * 4);
    SDL_free(pixels);
    return texture;
}

static inline SDL_Texture *fleck_sdl_texture(fleck_sdl *painter, const fleck_material *material)
{
    if (material->texture)
        return (SDL_Texture *)(uintptr_t)material->texture; // NOLINT(performance-no-int-to-ptr)
    const bool premultiplied =
        material->blend == FLECK_BLEND_MULTIPLY || material->blend == FLECK_BLEND_SCREEN;
    fleck_sdl_copy *copy = painter->copies;
    while (copy && (copy->image != material->image->id || copy->premultiplied != premultiplied))
        copy = copy->next;
    if (!copy) {
        SDL_Texture *texture = fleck_sdl_upload(painter->renderer, material->image, premultiplied);
        copy = texture ? (fleck_sdl_copy *)SDL_malloc(sizeof *copy) : NULL;
        if (!copy) {
            SDL_DestroyTexture(texture);
            return NULL;
        }
        copy->image = material->image->id;
        copy->premultiplied = premultiplied;
        copy->texture = texture;
        copy->next = painter->copies;
        painter->copies = copy;
    }
    SDL_SetTextureScaleMode(copy->texture,
                            material->nearest ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
    return copy->texture;
}

// Returns whether the vertices' colours must be premultiplied. A renderer that has no custom
// blends, such as the software one, gets the nearest plain one.
static inline bool fleck_sdl_blend(SDL_Texture *texture, fleck_blend blend)
{
    const bool screen = blend == FLECK_BLEND_SCREEN;
    const SDL_BlendMode custom = SDL_ComposeCustomBlendMode(
        SDL_BLENDFACTOR_ONE,
        screen ? SDL_BLENDFACTOR_ONE_MINUS_SRC_COLOR : SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
        SDL_BLENDOPERATION_ADD, SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
        SDL_BLENDOPERATION_ADD);
    if ((screen || blend == FLECK_BLEND_PREMULTIPLIED) && !SDL_SetTextureBlendMode(texture, custom))
        return true;
    if (blend == FLECK_BLEND_MULTIPLY && !SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_MUL))
        return true;
    const bool adds = screen || blend == FLECK_BLEND_ADDITIVE;
    SDL_SetTextureBlendMode(texture, adds ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND);
    return false;
}

static inline float fleck_sdl_share(float value)
{
    return value > 0 ? (value < 1 ? value : 1) : 0;
}

static inline Uint8 fleck_sdl_byte(float value)
{
    return (Uint8)SDL_lroundf(fleck_sdl_share(value) * 255);
}

static inline void fleck_sdl_apply(const float *matrix, const float *point, float w, float *result)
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
    fleck_sdl_apply(list->view, from->position, 1, eye);
    fleck_sdl_apply(list->projection, eye, eye[3], clip);
    const float share = premultiplied ? fleck_sdl_share(from->color[3]) : 1;
    to->position.x = (1 + clip[0] / clip[3]) * (float)list->width / 2;
    to->position.y = (1 - clip[1] / clip[3]) * (float)list->height / 2;
    to->color.r = fleck_sdl_byte(from->color[0] * share);
    to->color.g = fleck_sdl_byte(from->color[1] * share);
    to->color.b = fleck_sdl_byte(from->color[2] * share);
    to->color.a = fleck_sdl_byte(from->color[3]);
    to->tex_coord.x = fleck_sdl_share(from->uv[0]); // SDL refuses any outside 0 to 1
    to->tex_coord.y = fleck_sdl_share(from->uv[1]);
    return clip[3] > 0 && clip[2] >= -clip[3];
}

static inline bool fleck_sdl_draw_run(fleck_sdl *painter, const fleck_draw_list *list,
                                      const fleck_triangles *triangles, const fleck_run *run)
{
    const fleck_material *material = fleck_list_material(list, run->material);
    SDL_Texture *texture = fleck_sdl_texture(painter, material);
    if (!texture)
        return false;
    SDL_BlendMode before;
    SDL_GetTextureBlendMode(texture, &before);
    const bool premultiplied = fleck_sdl_blend(texture, material->blend);
    const uint32_t *indices = triangles->indices + run->first_index;
    int count = 0;
    for (size_t i = 0; i < run->index_count; i += 3) {
        bool visible = true;
        for (int corner = 0; corner < 3 && visible; corner++)
            visible = fleck_sdl_project(list, &triangles->vertices[indices[i + corner]],
                                        premultiplied, &painter->vertices[count + corner]);
        count += visible ? 3 : 0;
    }
    const bool drawn = !count || !SDL_RenderGeometry(painter->renderer, texture, painter->vertices,
                                                     count, NULL, 0);
    SDL_SetTextureBlendMode(texture, before); // it may be the game's
    return drawn;
}

static inline bool fleck_sdl_reserve(fleck_sdl *painter, size_t count)
{
    if (painter->vertices && count <= painter->room)
        return true;
    SDL_free(painter->vertices);
    const size_t room = 2 * count + 1;
    const bool possible = room <= SDL_MAX_SINT32 / sizeof(SDL_Vertex);
    painter->vertices = possible ? (SDL_Vertex *)SDL_malloc(room * sizeof(SDL_Vertex)) : NULL;
    painter->room = painter->vertices ? room : 0;
    return painter->vertices != NULL;
}

static inline bool fleck_sdl_draw(fleck_sdl *painter, const fleck_world *world,
                                  const fleck_camera *camera)
{
    SDL_Rect viewport;
    SDL_RenderGetViewport(painter->renderer, &viewport);
    fleck_camera screen = fleck_camera_defaults(viewport.w, viewport.h);
    fleck_camera_screen(&screen);
    const fleck_draw_list *list = fleck_view_draw(painter->view, world, camera ? camera : &screen);
    const fleck_triangles *triangles = fleck_view_triangles(painter->view);
    if (list->incomplete || !triangles || !fleck_sdl_reserve(painter, triangles->index_count)) {
        SDL_OutOfMemory();
        return false;
    }
    for (size_t i = 0; i < triangles->run_count; i++)
        if (!fleck_sdl_draw_run(painter, list, triangles, &triangles->runs[i]))
            return false;
    return true;
}

#endif
