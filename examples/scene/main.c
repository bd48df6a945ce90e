// Fleck inside a 3D game. Drones shed sparks, which bounce off the level and heat it where they
// strike, under a circling flock. Space launches a drone, or brings the oldest down.
#include "../window.h"
#include "boxes.h"
#include "jobs.h"

#include <fleck/file.h>
#include <fleck/fleck.h>
#include <fleck/gl.h>

#include <SDL_opengl.h>

enum { BOXES = 4, DRONES = 3 };

// An entity owns an instance by keeping its id.
typedef struct drone {
    bool flying;
    float angle;
    box body;
    fleck_instance sparks;
} drone;

typedef struct game {
    box level[BOXES];
    drone drones[DRONES];
    int next_drone;
    fleck_world *world;
    fleck_effect *sparks;
} game;

// The effect's `collide` module of shape `scene` asks this, on worker threads, what is in the way.
static void trace_level(void *user, const fleck_segments *segments)
{
    const box *level = user;
    for (int i = 0; i < segments->count; i++) {
        const float from[3] = {segments->from[0][i], segments->from[1][i], segments->from[2][i]};
        const float to[3] = {segments->to[0][i], segments->to[1][i], segments->to[2][i]};
        for (uint32_t surface = 0; surface < BOXES; surface++) {
            float normal[3];
            const float fraction = box_trace(&level[surface], from, to, normal);
            if (fraction > 1 || fraction >= segments->fraction[i])
                continue;
            segments->fraction[i] = fraction;
            segments->surface[i] = surface;
            for (int axis = 0; axis < 3; axis++)
                segments->normal[axis][i] = normal[axis];
        }
    }
}

static fleck_transform fly(drone *flier, float seconds)
{
    flier->angle += 0.7F * seconds;
    const float x = 2.8F * SDL_cosf(flier->angle), z = 2.8F * SDL_sinf(flier->angle);
    flier->body = (box){{x, 2.7F, z}, {0.4F, 0.12F, 0.4F}, 1};
    return fleck_at(x, 2.6F, z);
}

static void toggle_drone(game *play)
{
    const int index = play->next_drone++ % DRONES;
    drone *flier = &play->drones[index];
    flier->flying = !flier->flying;
    flier->angle = 2.4F * (float)index;
    if (flier->flying)
        flier->sparks = fleck_play(play->world, play->sparks, fly(flier, 0));
    else // The sparks in the air live on, and then the instance frees itself.
        fleck_instance_stop(play->world, flier->sparks);
}

static void update(game *play, float seconds)
{
    for (drone *flier = play->drones; flier < play->drones + DRONES; flier++)
        if (flier->flying)
            fleck_instance_move(play->world, flier->sparks, fly(flier, seconds));
    fleck_world_step(play->world, seconds);

    // Events wait until the step is over, so here the game may do anything.
    const fleck_event *event;
    for (int i = 0; (event = fleck_world_event(play->world, i)); i++) {
        box *struck = &play->level[event->surface];
        struck->glow += 0.006F / (struck->size[0] * struck->size[2]);
    }
    for (int i = 0; i < BOXES; i++)
        play->level[i].glow /= 1 + 2 * seconds;
}

static void draw(const game *play, SDL_Window *window, fleck_gl *renderer, fleck_gl_canvas *canvas,
                 fleck_view *view)
{
    int width, height;
    SDL_GL_GetDrawableSize(window, &width, &height);
    fleck_camera camera = fleck_camera_defaults(width, height);
    fleck_camera_look_at(&camera, fleck_xyz(5, 4.5F, 10), fleck_xyz(0, 2.2F, 0),
                         fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 45, 0.1F, 100);

    // A game that has its own float target and bloom needs no canvas.
    fleck_gl_look look = fleck_gl_look_defaults();
    look.background = (fleck_color){0.006F, 0.008F, 0.018F, 1};
    look.bloom = 0.4F;
    look.tone_map = true;
    if (!fleck_gl_canvas_begin(canvas, width, height, &look, NULL))
        return;
    for (int i = 0; i < BOXES; i++)
        box_draw(&play->level[i], &camera);
    for (int i = 0; i < DRONES; i++)
        if (play->drones[i].flying)
            box_draw(&play->drones[i].body, &camera);
    // After what is opaque, whose depth then hides particles.
    fleck_gl_draw(renderer, fleck_view_draw(view, play->world, &camera));
    fleck_gl_canvas_end(canvas);
    glViewport(0, 0, width, height);
    fleck_gl_canvas_show(canvas);
}

int main(void)
{
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("Press Space", SDL_WINDOWPOS_CENTERED,
                                          SDL_WINDOWPOS_CENTERED, 800, 500, SDL_WINDOW_OPENGL);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    require(context, SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    boxes_prepare();
    jobs pool;
    jobs_start(&pool);
    game play = {.level = {{{0, -0.5F, 0}, {10, 1, 10}, 0},
                           {{2.4F, 0.6F, 1.4F}, {1.6F, 1.2F, 1.6F}, 0},
                           {{-2.4F, 0.4F, 1.4F}, {2, 0.8F, 1.4F}, 0},
                           {{0, 0.8F, -2.8F}, {1.4F, 1.6F, 1.4F}, 0}}};

    fleck_error error;
    fleck_world_definition definition = fleck_world_defaults();
    definition.threads = WORKERS;
    definition.tasks = (fleck_task_hooks){jobs_enqueue, jobs_finish, &pool};
    definition.trace = trace_level;
    definition.trace_user = play.level;
    play.world = fleck_world_create(&definition, &error);
    play.sparks = fleck_effect_load(HERE "/sparks.fleck.json", NULL, &error);
    fleck_effect *flock = fleck_effect_load(HERE "/flock.fleck.json", NULL, &error);
    fleck_view *view = fleck_view_create(NULL, &error);
    fleck_gl *renderer = fleck_gl_create(SDL_GL_GetProcAddress, NULL, &error);
    fleck_gl_canvas *canvas = renderer ? fleck_gl_canvas_create(renderer, &error) : NULL;
    require(play.world && play.sparks && flock && view && canvas, error.message);
    fleck_transform overhead = fleck_at(0, 4.6F, -1);
    overhead.rotation = fleck_turn(fleck_xyz(1, 0, 0), -16);
    fleck_play(play.world, flock, overhead);
    fleck_effect_release(flock); // the instance holds it now
    toggle_drone(&play);

    Uint64 clock = SDL_GetTicks64();
    for (bool open = true; open;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            open &= event.type != SDL_QUIT;
            if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_SPACE)
                toggle_drone(&play);
        }
        update(&play, seconds_since(&clock));
        draw(&play, window, renderer, canvas, view);
        SDL_GL_SwapWindow(window);
    }
    fleck_gl_canvas_destroy(canvas);
    fleck_gl_destroy(renderer);
    fleck_view_destroy(view);
    fleck_world_destroy(play.world);
    fleck_effect_release(play.sparks);
    jobs_stop(&pool);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return 0;
}
