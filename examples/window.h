// The SDL chores that the examples share. Nothing here is about Fleck.
#ifndef WINDOW_H
#define WINDOW_H

#include <SDL.h>
#include <stdbool.h>
#include <stdlib.h>

static inline void require(bool holds, const char *complaint)
{
    if (!holds) {
        SDL_Log("%s", complaint);
        exit(1);
    }
}

static inline SDL_Renderer *open_window(const char *title, int width, int height)
{
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) == 0)
        SDL_CreateWindowAndRenderer(width, height, 0, &window, &renderer);
    require(renderer, SDL_GetError());
    SDL_SetWindowTitle(window, title);
    return renderer;
}

static inline void close_window(SDL_Renderer *renderer)
{
    SDL_DestroyRenderer(renderer);
    SDL_Quit();
}

// The seconds since `*last`, which becomes now.
static inline float seconds_since(Uint64 *last)
{
    const Uint64 before = *last;
    *last = SDL_GetTicks64();
    return (float)(*last - before) / 1000;
}

// A white ball. With `shaded`, it is lit from the top left.
static inline SDL_Texture *make_ball(SDL_Renderer *renderer, bool shaded)
{
    enum { SIDE = 48 };
    SDL_Color pixels[SIDE][SIDE];
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            const float x = (float)(2 * column + 1) / SIDE - 1, y = (float)(2 * row + 1) / SIDE - 1;
            const float cover = SDL_clamp((1 - SDL_sqrtf(x * x + y * y)) * SIDE / 2, 0, 1);
            const float away = (x + 0.35F) * (x + 0.35F) + (y + 0.35F) * (y + 0.35F);
            const Uint8 light = (Uint8)(shaded ? 255 / (1 + away * 0.8F) : 255);
            pixels[row][column] = (SDL_Color){light, light, light, (Uint8)(255 * cover)};
        }
    SDL_Texture *ball =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, SIDE, SIDE);
    require(ball, SDL_GetError());
    SDL_UpdateTexture(ball, NULL, pixels, sizeof pixels[0]);
    SDL_SetTextureBlendMode(ball, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(ball, SDL_ScaleModeLinear);
    return ball;
}

#endif
