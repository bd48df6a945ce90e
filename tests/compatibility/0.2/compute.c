// Attaching compute, preparing an effect, its counts, its batch, and losing the context.
#define SDL_MAIN_HANDLED
#include "fleck/compute.h"
#include "../0.1/expect.h"

#include <SDL.h>

static void count_warning(void *count, const char *place, const char *message)
{
    EXPECT(place && strstr(message, "CPU"));
    ++*(int *)count;
}

static fleck_emitter_stats measure(fleck_world *world, fleck_instance instance)
{
    fleck_emitter_stats stats = {.size = sizeof stats};
    fleck_compute_wait(world);
    EXPECT(fleck_emitter_measure(world, instance, 0, &stats));
    return stats;
}

int main(void)
{
    // The GL driver stays loaded to the end, or a leak check would report its globals.
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    EXPECT(SDL_Init(SDL_INIT_VIDEO) == 0 && SDL_GL_LoadLibrary(NULL) == 0);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("", 0, 0, 8, 8, SDL_WINDOW_OPENGL);
    SDL_GLContext context = SDL_GL_CreateContext(window);

    int warnings = 0, blocks = 0;
    fleck_compute_definition definition = fleck_compute_defaults();
    definition.allocator = counting(&blocks);
    definition.memory_cap = 1 << 20;
    definition.warn = count_warning;
    definition.warn_user = &warnings;
    fleck_compute *compute = fleck_compute_create_gl(SDL_GL_GetProcAddress, &definition, NULL);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_view *view = fleck_view_create(NULL, NULL);
    EXPECT(compute && fleck_world_attach_compute(world, compute, NULL));

    fleck_effect *effect = effect_of(
        "{\"emitters\": [{\"simulation\": \"gpu\", \"loop\": false,"
        "\"emission\": {\"bursts\": [{\"count\": 100}]}, \"start\": {\"velocity\": [2, 0, 0]}}]}",
        NULL);
    EXPECT(fleck_effect_about(effect)->asks_for_gpu);
    NEAR(fleck_effect_about(effect)->particles, 100);
    EXPECT(fleck_compute_prepare(world, effect, view, NULL));
    fleck_compute_stats before = {.size = sizeof before}, after = before;
    fleck_compute_measure(compute, &before);

    const fleck_instance instance = fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.25);
    const fleck_draw_list *list = fleck_view_draw(view, world, NULL);
    const fleck_batch *batch = fleck_list_batch(list, 0);
    EXPECT(list->batch_count == 1 && batch->gpu && batch->count == 0);
    EXPECT(fleck_list_gpu_records(list, batch)->records &&
           fleck_list_gpu_records(list, batch)->command);

    fleck_particle particle;
    EXPECT(measure(world, instance).on_gpu && measure(world, instance).particles == 100);
    EXPECT(fleck_emitter_read(world, instance, 0, 0, 1, &particle, sizeof particle) == 1);
    NEAR(particle.position.x, 0.5);
    fleck_compute_finish(compute);
    fleck_compute_measure(compute, &after);
    EXPECT(!after.lacks && after.bytes && after.shaders == before.shaders && warnings == 0);

    fleck_error error;
    const fleck_depth_collider collider = fleck_depth_collider_defaults();
    EXPECT(!fleck_world_set_depth_collider(world, &collider, &error) &&
           error.status == FLECK_ERROR_ARGUMENT);

    SDL_GL_DeleteContext(context);
    fleck_compute_abandon(compute);
    fleck_world_step(world, 0.25);
    EXPECT(!measure(world, instance).on_gpu && measure(world, instance).particles == 100 &&
           warnings == 1);

    fleck_view_destroy(view);
    fleck_world_destroy(world);
    fleck_compute_destroy(compute);
    fleck_effect_release(effect);
    SDL_DestroyWindow(window);
    EXPECT(blocks == 0);
    return 0;
}
