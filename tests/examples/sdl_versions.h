// The few calls of a game that differ between SDL2 and SDL3.
#ifndef SDL_VERSIONS_H
#define SDL_VERSIONS_H

#include "testing.h"

#ifdef WITH_SDL3
#include <SDL3/SDL.h>

#define set_log_output SDL_SetLogOutputFunction
#define copy_texture SDL_RenderTexture

static inline SDL_Window *create_gl_window(int side)
{
    SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, "offscreen", SDL_HINT_OVERRIDE);
    assert_true(SDL_Init(SDL_INIT_VIDEO));
    assert_true(SDL_GL_LoadLibrary(NULL));
    return SDL_CreateWindow("", side, side, SDL_WINDOW_OPENGL);
}

static inline SDL_Renderer *create_gl_renderer(SDL_Window *window)
{
    return SDL_CreateRenderer(window, "opengl");
}

static inline SDL_Color read_pixel(SDL_Renderer *renderer, int column, int row)
{
    SDL_Color seen;
    SDL_Surface *surface = SDL_RenderReadPixels(renderer, &(SDL_Rect){column, row, 1, 1});
    assert_true(SDL_ReadSurfacePixel(surface, 0, 0, &seen.r, &seen.g, &seen.b, &seen.a));
    SDL_DestroySurface(surface);
    return seen;
}
#else
#include <SDL.h>

#define set_log_output SDL_LogSetOutputFunction
#define copy_texture SDL_RenderCopy

static inline SDL_Window *create_gl_window(int side)
{
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    SDL_SetHintWithPriority(SDL_HINT_RENDER_BATCHING, "1", SDL_HINT_OVERRIDE);
    assert_int_equal(SDL_Init(SDL_INIT_VIDEO), 0);
    assert_int_equal(SDL_GL_LoadLibrary(NULL), 0);
    return SDL_CreateWindow("", 0, 0, side, side, SDL_WINDOW_OPENGL);
}

static inline SDL_Renderer *create_gl_renderer(SDL_Window *window)
{
    return SDL_CreateRenderer(window, -1, SDL_RENDERER_ACCELERATED);
}

static inline SDL_Color read_pixel(SDL_Renderer *renderer, int column, int row)
{
    SDL_Color seen;
    const SDL_Rect pixel = {column, row, 1, 1};
    assert_int_equal(SDL_RenderReadPixels(renderer, &pixel, SDL_PIXELFORMAT_RGBA32, &seen, 4), 0);
    return seen;
}
#endif

#endif
