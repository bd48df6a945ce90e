// An effect file in an SDL game. Hold Space to burn, press Enter for a burst, and save
// flame.fleck.json while it runs to see the change.
#include "../window.h"

#include <fleck/file.h>
#include <fleck/fleck.h>
#include <fleck/sdl.h>

int main(void)
{
    SDL_Renderer *renderer = open_window("Hold Space, press Enter", 800, 600);
    fleck_sdl *painter = fleck_sdl_create(renderer);
    require(painter, "out of memory");

    // A watcher is fleck_effect_load with hot reload.
    fleck_error error;
    fleck_watcher *watcher = fleck_watcher_create(HERE "/flame.fleck.json", NULL, NULL, &error);
    require(watcher, error.message);

    fleck_world_definition definition = fleck_world_defaults();
    definition.y_down = true;         // places are SDL's pixels
    definition.particle_budget = 200; // for the flame and the bursts together
    fleck_world *world = fleck_world_create(&definition, &error);
    require(world, error.message);

    fleck_play_definition play = fleck_play_defaults();
    play.transform = fleck_at(400, 400, 0);
    play.keep = true; // it stays, also while there is nothing to show
    const fleck_instance fire = fleck_play_with(world, fleck_watcher_effect(watcher), &play, NULL);

    Uint64 clock = SDL_GetTicks64();
    for (bool open = true; open;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            open &= event.type != SDL_QUIT;
            const bool down = event.type == SDL_KEYDOWN;
            if ((!down && event.type != SDL_KEYUP) || event.key.repeat)
                continue;
            // The effect's rate is 80 times this parameter.
            if (event.key.keysym.sym == SDLK_SPACE)
                fleck_instance_set_number(world, fire, "burning", down ? 1 : 0);
            if (event.key.keysym.sym == SDLK_RETURN && down) {
                const int burst = fleck_effect_find_emitter(fleck_watcher_effect(watcher), "burst");
                fleck_instance_emit(world, fire, burst, 40, NULL);
            }
        }
        if (fleck_watcher_poll(watcher, world, &error) == FLECK_WATCH_FAILED)
            SDL_Log("%s", error.message); // and the old effect plays on
        fleck_world_step(world, seconds_since(&clock));

        SDL_SetRenderDrawColor(renderer, 10, 10, 16, 255);
        SDL_RenderClear(renderer);
        if (!fleck_sdl_draw(painter, world, NULL))
            SDL_Log("%s", SDL_GetError());
        SDL_RenderPresent(renderer);
    }
    fleck_world_destroy(world);
    fleck_watcher_destroy(watcher);
    fleck_sdl_destroy(painter);
    close_window(renderer);
    return 0;
}
