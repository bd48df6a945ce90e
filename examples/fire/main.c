// The bare pool, for a program that wants to move and draw its particles itself. The fire follows
// the mouse.
#include "../window.h"

#include <fleck/pool.h>

// The columns mean whatever the program says. HEAT is an attribute that no effect file has heard
// of: it lifts a particle, and cools from orange to red.
enum { X, Y, VELOCITY_X, VELOCITY_Y, SIZE, LIFE, HEAT, COLUMNS };
enum { CIRCLES = 200 };

// A particle's key and a salt give a random number, with no generator to carry about.
static float between(uint32_t key, uint32_t salt, float low, float high)
{
    return low + (high - low) * fleck_random(key, salt);
}

static void refill(fleck_pool *pool, float **column, SDL_Point source)
{
    for (int i; (i = fleck_pool_spawn(pool)) >= 0;) { // until the pool is full
        const uint32_t key = fleck_pool_keys(pool)[i];
        const float angle = between(key, 0, 0, 6.2831853F), speed = between(key, 1, 20, 110);
        column[X][i] = (float)source.x;
        column[Y][i] = (float)source.y;
        column[VELOCITY_X][i] = speed * SDL_cosf(angle);
        column[VELOCITY_Y][i] = speed * SDL_sinf(angle);
        column[SIZE][i] = between(key, 2, 10, 36);
        column[LIFE][i] = between(key, 3, 0.4F, 1.3F);
        column[HEAT][i] = between(key, 4, 0.6F, 1);
    }
}

static void update(fleck_pool *pool, float **column, float seconds)
{
    // Backwards, since a kill moves the last particle into the slot.
    for (int i = fleck_pool_count(pool) - 1; i >= 0; i--) {
        column[HEAT][i] /= 1 + 1.5F * seconds;
        column[VELOCITY_X][i] /= 1 + 1.5F * seconds;
        column[VELOCITY_Y][i] -= 520 * column[HEAT][i] * seconds;
        column[X][i] += column[VELOCITY_X][i] * seconds;
        column[Y][i] += column[VELOCITY_Y][i] * seconds;
        column[LIFE][i] -= seconds;
        if (column[LIFE][i] <= 0)
            fleck_pool_kill(pool, i);
    }
}

static void draw(SDL_Renderer *renderer, SDL_Texture *circle, int count, float **column)
{
    SDL_SetRenderDrawColor(renderer, 14, 10, 12, 255);
    SDL_RenderClear(renderer);
    for (int i = 0; i < count; i++) {
        const float size = column[SIZE][i] * SDL_min(column[LIFE][i] * 2, 1);
        const SDL_FRect place = {column[X][i] - size / 2, column[Y][i] - size / 2, size, size};
        SDL_SetTextureColorMod(circle, 255, (Uint8)(190 * column[HEAT][i]), 16);
        SDL_RenderCopyF(renderer, circle, NULL, &place);
    }
    SDL_RenderPresent(renderer);
}

int main(void)
{
    SDL_Renderer *renderer = open_window("Fire", 640, 480);
    SDL_Texture *circle = make_ball(renderer, false);
    SDL_SetTextureAlphaMod(circle, 170);

    fleck_error error;
    const fleck_pool_definition definition = fleck_pool_defaults(CIRCLES, COLUMNS);
    fleck_pool *pool = fleck_pool_create(&definition, &error);
    require(pool, error.message);
    float *column[COLUMNS]; // they never move, so they can be kept
    for (int i = 0; i < COLUMNS; i++)
        column[i] = fleck_pool_column(pool, i);

    SDL_Point source = {320, 380};
    Uint64 clock = SDL_GetTicks64();
    for (bool open = true; open;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            open &= event.type != SDL_QUIT;
            if (event.type == SDL_MOUSEMOTION)
                source = (SDL_Point){event.motion.x, event.motion.y};
        }
        update(pool, column, seconds_since(&clock));
        refill(pool, column, source);
        draw(renderer, circle, fleck_pool_count(pool), column);
    }
    fleck_pool_destroy(pool);
    close_window(renderer);
    return 0;
}
