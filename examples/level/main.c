// A walk through a level of 2,000 effects, of which only those in sight cost anything; level.c has
// that part. The arrows turn, Space shoots, Q lowers the quality and B tightens the budget.
#include "../window.h"
#include "level.h"

#include <fleck/gl.h>

enum { WIDTH = 800, HEIGHT = 450 };

static void press(level *game, SDL_Keycode key)
{
    const float quarter_turn = 1.5707963F;
    if (key == SDLK_LEFT)
        game->heading -= quarter_turn;
    else if (key == SDLK_RIGHT)
        game->heading += quarter_turn;
    else if (key == SDLK_SPACE)
        level_shoot(game);
    else if (key == SDLK_q)
        game->low_quality = !game->low_quality;
    else if (key == SDLK_b)
        game->tight_budget = !game->tight_budget;
}

static void draw(const level *game, fleck_gl *renderer, fleck_gl_canvas *canvas, fleck_view *view)
{
    fleck_gl_look look = fleck_gl_look_defaults();
    look.background = (fleck_color){0.006F, 0.008F, 0.018F, 1};
    look.bloom = 0.4F;
    look.tone_map = true;
    if (!fleck_gl_canvas_begin(canvas, WIDTH, HEIGHT, &look, NULL))
        return;

    fleck_gl_draw(renderer, fleck_view_draw(view, game->world, &game->camera));
    fleck_gl_canvas_end(canvas);
    fleck_gl_canvas_show(canvas);
}

static void show_stats(SDL_Window *window, const fleck_world *world)
{
    fleck_world_stats stats = {.size = sizeof stats};
    fleck_world_measure(world, &stats);

    char title[160];
    SDL_snprintf(title, sizeof title, "%d of %d effects awake, %d particles, quality %.1f",
                 (int)(stats.instances - stats.asleep), (int)stats.instances, (int)stats.particles,
                 stats.quality);
    SDL_SetWindowTitle(window, title);
}

int main(void)
{
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("Level", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    require(context, SDL_GetError());
    SDL_GL_SetSwapInterval(1);

    fleck_error error;
    fleck_view_definition definition = fleck_view_defaults();
    definition.max_lights = FLECK_GL_MAX_LIGHTS;
    fleck_view *view = fleck_view_create(&definition, &error);
    fleck_gl *renderer = fleck_gl_create(SDL_GL_GetProcAddress, NULL, &error);
    fleck_gl_canvas *canvas = renderer ? fleck_gl_canvas_create(renderer, &error) : NULL;
    level game;
    require(view && canvas && level_open(&game, WIDTH, HEIGHT, &error), error.message);

    Uint64 clock = SDL_GetTicks64();
    for (bool open = true; open;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            open &= event.type != SDL_QUIT;
            if (event.type == SDL_KEYDOWN)
                press(&game, event.key.keysym.sym);
        }
        level_update(&game, seconds_since(&clock));
        draw(&game, renderer, canvas, view);
        show_stats(window, game.world);
        SDL_GL_SwapWindow(window);
    }

    level_close(&game);
    fleck_gl_canvas_destroy(canvas);
    fleck_gl_destroy(renderer);
    fleck_view_destroy(view);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return 0;
}
