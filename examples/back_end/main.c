// A campfire, drawn by the back end in back_end.c.
#include "../window.h"
#include "back_end.h"

#include <fleck/file.h>
#include <fleck/fleck.h>

#include <SDL_opengl.h>

enum { WIDTH = 640, HEIGHT = 480 };

int main(void)
{
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("A back end", SDL_WINDOWPOS_CENTERED,
                                          SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    require(context, SDL_GetError());
    SDL_GL_SetSwapInterval(1);

    fleck_error error;
    fleck_view_definition definition = fleck_view_defaults();
    definition.color_space = FLECK_GAMMA; // the window has plain bytes
    fleck_view *view = fleck_view_create(&definition, &error);
    fleck_world *world = fleck_world_create(NULL, &error);
    fleck_effect *campfire =
        fleck_effect_load(HERE "/../../effects/campfire.fleck.json", NULL, &error);
    require(view && world && campfire, error.message);
    fleck_play(world, campfire, fleck_at(0, 0, 0));

    fleck_camera camera = fleck_camera_defaults(WIDTH, HEIGHT);
    fleck_camera_look_at(&camera, fleck_xyz(0, 1.6F, 4), fleck_xyz(0, 1, 0), fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 45, 0.1F, 100);
    back_end renderer;
    back_end_open(&renderer);

    for (Uint64 clock = SDL_GetTicks64(); !SDL_QuitRequested();) {
        fleck_world_step(world, seconds_since(&clock));
        glClearColor(0.05F, 0.06F, 0.1F, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        back_end_draw(&renderer, fleck_view_draw(view, world, &camera));
        SDL_GL_SwapWindow(window);
    }

    back_end_close(&renderer);
    fleck_effect_release(campfire);
    fleck_world_destroy(world);
    fleck_view_destroy(view);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return 0;
}
