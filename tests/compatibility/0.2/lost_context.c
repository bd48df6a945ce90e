// Abandoning and rebuilding a renderer, its warnings, and a canvas's errors.
#define SDL_MAIN_HANDLED
#include "../0.1/expect.h"
#include "fleck/gl.h"
#include "fleck/sdl.h"

static void count_warning(void *count, const char *place, const char *message)
{
    EXPECT(place && message);
    ++*(int *)count;
}

static void check_gl(const fleck_draw_list *list)
{
    SDL_Window *window = SDL_CreateWindow("", 0, 0, 8, 8, SDL_WINDOW_OPENGL);
    SDL_GLContext context = SDL_GL_CreateContext(window);
    fleck_gl *renderer = fleck_gl_create(SDL_GL_GetProcAddress, NULL, NULL);
    EXPECT(renderer != NULL);
    fleck_gl_canvas *canvas = fleck_gl_canvas_create(renderer, NULL);

    fleck_error error;
    SDL_GL_DeleteContext(context);
    fleck_gl_abandon(renderer);
    EXPECT(!fleck_gl_draw(renderer, list));
    EXPECT(!fleck_gl_canvas_begin(canvas, 8, 8, NULL, NULL));
    EXPECT(!fleck_gl_canvas_check(canvas, &error) && error.status == FLECK_ERROR_UNSUPPORTED);

    int warnings = 0;
    fleck_gl_options options = fleck_gl_defaults();
    options.warn = count_warning;
    options.warn_user = &warnings;
    context = SDL_GL_CreateContext(window);
    EXPECT(fleck_gl_rebuild(renderer, SDL_GL_GetProcAddress, &error));
    EXPECT(fleck_gl_canvas_begin(canvas, 8, 8, NULL, NULL));
    EXPECT(fleck_gl_draw_with(renderer, list, &options, NULL));
    EXPECT(fleck_gl_canvas_end(canvas) && fleck_gl_canvas_check(canvas, NULL));

    fleck_gl_stats stats = {.size = sizeof stats, .scaled_textures = -1};
    fleck_gl_measure(renderer, &stats);
    EXPECT(stats.draw_calls == 1 && stats.scaled_textures == 0 && warnings == 0);

    fleck_gl_canvas_destroy(canvas);
    fleck_gl_destroy(renderer);
    SDL_GL_DeleteContext(context);
    SDL_DestroyWindow(window);
}

static void check_sdl(const fleck_world *world)
{
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, 8, 8, 32, SDL_PIXELFORMAT_RGBA32);
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(surface);
    fleck_sdl *sdl = fleck_sdl_create(renderer);
    EXPECT(fleck_sdl_draw(sdl, world, NULL));

    SDL_DestroyRenderer(renderer);
    fleck_sdl_abandon(sdl);
    EXPECT(!fleck_sdl_draw(sdl, world, NULL));

    renderer = SDL_CreateSoftwareRenderer(surface);
    fleck_sdl_rebuild(sdl, renderer);
    EXPECT(fleck_sdl_draw(sdl, world, NULL));

    fleck_sdl_destroy(sdl);
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(surface);
}

int main(void)
{
    fleck_effect *effect =
        effect_of("{\"emitters\": [{\"emission\": {\"bursts\": [{\"count\": 1}]}}]}", NULL);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.1);

    // The GL driver stays loaded to the end, or a leak check would report its globals.
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    EXPECT(SDL_Init(SDL_INIT_VIDEO) == 0 && SDL_GL_LoadLibrary(NULL) == 0);

    const fleck_camera camera = fleck_camera_defaults(8, 8);
    fleck_view *view = fleck_view_create(NULL, NULL);
    check_gl(fleck_view_draw(view, world, &camera));
    check_sdl(world);

    fleck_view_destroy(view);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return 0;
}
