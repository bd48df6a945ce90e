// An SDL game that draws a sprite between two effects.
#include "../0.1/expect.h"

#include "fleck/sdl.h"

int main(void)
{
    fleck_effect *effect = effect_of(
        "{\"dimensions\": 2, \"emitters\": [{\"emission\": {\"bursts\": [{\"count\": 1}]},"
        "\"start\": {\"speed\": 0, \"size\": 8}, \"render\": {\"texture\": \"builtin:square\"}}]}",
        NULL);
    fleck_world_definition definition = fleck_world_defaults();
    definition.y_down = true;
    fleck_world *world = fleck_world_create(&definition, NULL);
    fleck_play(world, effect, fleck_at(16, 24, 0));
    fleck_play(world, effect, fleck_at(16, 8, 0));
    fleck_world_step(world, 0.1);

    SDL_Surface *screen = SDL_CreateRGBSurfaceWithFormat(0, 32, 32, 32, SDL_PIXELFORMAT_RGBA32);
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(screen);
    fleck_sdl *particles = fleck_sdl_create(renderer);
    fleck_camera camera = fleck_camera_defaults(32, 32);
    fleck_camera_screen(&camera);
    camera.sort = FLECK_SORT_EFFECTS_BY_Y;

    EXPECT(fleck_sdl_begin(particles, world, &camera));
    EXPECT(fleck_sdl_draw_behind(particles, 0, fleck_xyz(16, 16, 0)));
    SDL_SetRenderDrawColor(renderer, 0, 0, 255, 255);
    SDL_RenderFillRect(renderer, NULL);
    EXPECT(fleck_sdl_draw_rest(particles));
    SDL_RenderPresent(renderer);

    const Uint8 *red = screen->pixels;
    EXPECT(red[8 * screen->pitch + 16 * 4] == 0 && red[24 * screen->pitch + 16 * 4] > 250);

    fleck_sdl_destroy(particles);
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(screen);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return 0;
}
