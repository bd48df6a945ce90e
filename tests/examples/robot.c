#include "robot.h"

#include <SDL_opengl.h>
#include <stdio.h>

enum { MOST_SIDE = 800, MOST_PARTICLES = 2048 };

static int frames_shown;
static bool quit;
static fleck_world *world;
static SDL_Renderer *renderer; // or else the example draws with OpenGL
static SDL_Window *window;
static SDL_Color picture[MOST_SIDE * MOST_SIDE];
static int picture_width;

int example_main(void) ORIGINAL(main);
int robot_main(void) INSTEAD_OF(main);
Uint64 robot_ticks(void) INSTEAD_OF(SDL_GetTicks64);
void robot_present(SDL_Renderer *shown) INSTEAD_OF(SDL_RenderPresent);
void robot_swap(SDL_Window *shown) INSTEAD_OF(SDL_GL_SwapWindow);
fleck_world *create_world(const fleck_world_definition *definition, fleck_error *error)
    ORIGINAL(fleck_world_create);
fleck_world *robot_create_world(const fleck_world_definition *definition, fleck_error *error)
    INSTEAD_OF(fleck_world_create);

TEST(the_example_plays_its_script_to_the_end)
{
    assert_int_equal(example_main(), 0);
    assert_true(quit);
}

int robot_main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_example_plays_its_script_to_the_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

Uint64 robot_ticks(void)
{
    return (Uint64)frames_shown * FRAME_MILLISECONDS;
}

void robot_present(SDL_Renderer *shown)
{
    renderer = shown;
    on_frame(frames_shown++);
}

void robot_swap(SDL_Window *shown)
{
    window = shown;
    on_frame(frames_shown++);
}

fleck_world *robot_create_world(const fleck_world_definition *definition, fleck_error *error)
{
    return world = create_world(definition, error);
}

void robot_key(SDL_Keycode key, bool down)
{
    SDL_PushEvent(&(SDL_Event){.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.sym = key}});
}

void robot_point(int x, int y)
{
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = x, .y = y}});
}

void robot_click(void)
{
    SDL_PushEvent(&(SDL_Event){.type = SDL_MOUSEBUTTONDOWN});
}

void robot_quit(void)
{
    quit = true;
    SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
}

fleck_world *robot_world(void)
{
    return world;
}

static fleck_world_stats measure(void)
{
    fleck_world_stats stats = {.size = sizeof stats};
    fleck_world_measure(world, &stats);
    return stats;
}

size_t robot_instances(void)
{
    return measure().instances;
}

size_t robot_particles(void)
{
    return measure().particles;
}

const fleck_particle *robot_read(fleck_instance instance, int emitter, int *count)
{
    static fleck_particle particles[MOST_PARTICLES];
    *count = (int)fleck_emitter_read(world, instance, emitter, 0, MOST_PARTICLES, particles,
                                     sizeof *particles);
    return particles;
}

void robot_look(const char *name)
{
    int height;
    SDL_GetWindowSize(renderer ? SDL_RenderGetWindow(renderer) : window, &picture_width, &height);
    assert_true(picture_width <= MOST_SIDE && height <= MOST_SIDE);
    const int pitch = picture_width * 4;
    if (renderer)
        SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGBA32, picture, pitch);
    for (int y = 0; !renderer && y < height; y++)
        glReadPixels(0, height - 1 - y, picture_width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     picture + y * picture_width);
    const char *folder = SDL_getenv("FLECK_PICTURES");
    if (!folder)
        return;
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.bmp", folder, name);
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(picture, picture_width, height, 32,
                                                              pitch, SDL_PIXELFORMAT_XBGR8888);
    assert_int_equal(SDL_SaveBMP(surface, path), 0);
    SDL_FreeSurface(surface);
}

SDL_Color robot_pixel(int x, int y)
{
    return picture[y * picture_width + x];
}

int robot_count(SDL_Rect area, bool (*matches)(SDL_Color))
{
    int count = 0;
    for (int y = area.y; y < area.y + area.h; y++)
        for (int x = area.x; x < area.x + area.w; x++)
            count += matches(robot_pixel(x, y));
    return count;
}

bool is_fiery(SDL_Color color)
{
    return color.r > 120 && color.r >= color.g && color.r > color.b + 60;
}
