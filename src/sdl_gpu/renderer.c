// Creates and destroys the renderer.
#include "renderer.h"

#include <SDL3/SDL_error.h>

enum { MAX_LAYERS = 256 }; // the least that any of the three APIs allows

bool fleck_gpu_fail(const char *action, fleck_status status, fleck_error *error)
{
    return fleck_fail(error, status, NULL, NULL, "SDL could not %s: %s", action, SDL_GetError());
}

fleck_sdl_gpu_definition fleck_sdl_gpu_defaults(SDL_GPUDevice *device)
{
    return (fleck_sdl_gpu_definition){
        .size = sizeof(fleck_sdl_gpu_definition), .device = device, .max_texture_side = 8192};
}

fleck_sdl_gpu_target fleck_sdl_gpu_target_defaults(int width, int height)
{
    return (fleck_sdl_gpu_target){
        .size = sizeof(fleck_sdl_gpu_target), .width = width, .height = height};
}

fleck_sdl_gpu_options fleck_sdl_gpu_options_defaults(void)
{
    return (fleck_sdl_gpu_options){.size = sizeof(fleck_sdl_gpu_options)};
}

static SDL_GPUSampler *create_sampler(SDL_GPUDevice *device, bool linear)
{
    const SDL_GPUSamplerCreateInfo info = {
        .min_filter = linear ? SDL_GPU_FILTER_LINEAR : SDL_GPU_FILTER_NEAREST,
        .mag_filter = linear ? SDL_GPU_FILTER_LINEAR : SDL_GPU_FILTER_NEAREST,
        .mipmap_mode =
            linear ? SDL_GPU_SAMPLERMIPMAPMODE_LINEAR : SDL_GPU_SAMPLERMIPMAPMODE_NEAREST,
        .address_mode_u = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
        .address_mode_v = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
        .address_mode_w = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
        .max_lod = 1000};
    return SDL_CreateGPUSampler(device, &info);
}

static bool create_parts(fleck_sdl_gpu *renderer, const fleck_sdl_gpu_definition *definition,
                         fleck_error *error)
{
    fleck_plan_device device = {.size = sizeof device,
                                .max_side = definition->max_texture_side,
                                .max_layers = MAX_LAYERS,
                                .compile = definition->compile,
                                .compile_user = definition->compile_user};
    renderer->shader_format = fleck_gpu_choose_format(renderer->device, &device.shaders);
    if (!renderer->shader_format)
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "SDL's GPU device takes none of Fleck's shaders; create it with "
                          "FLECK_SDL_GPU_SHADER_FORMATS");

    renderer->planner = fleck_planner_create(&device, &renderer->allocator, error);
    if (!renderer->planner)
        return false;

    renderer->linear = create_sampler(renderer->device, true);
    renderer->nearest = renderer->linear ? create_sampler(renderer->device, false) : NULL;
    return renderer->nearest || fleck_gpu_fail("make a sampler", FLECK_ERROR_MEMORY, error);
}

fleck_sdl_gpu *fleck_sdl_gpu_create(const fleck_sdl_gpu_definition *given, fleck_error *error)
{
    fleck_sdl_gpu_definition definition = fleck_sdl_gpu_defaults(NULL);
    fleck_adopt(&definition, sizeof definition, given);
    if (!definition.device) {
        fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "the SDL renderer needs a GPU device");
        return NULL;
    }

    fleck_sdl_gpu *renderer = fleck_allocate(&definition.allocator, sizeof *renderer);
    if (!renderer) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }

    *renderer = (fleck_sdl_gpu){.device = definition.device, .allocator = definition.allocator};
    if (create_parts(renderer, &definition, error))
        return renderer;

    fleck_sdl_gpu_destroy(renderer);
    return NULL;
}

// SDL ignores the release of NULL.
static void release_objects(fleck_sdl_gpu *renderer)
{
    SDL_GPUDevice *device = renderer->device;
    for (int i = 0; i < SIZE_CLASSES; i++) {
        SDL_ReleaseGPUTransferBuffer(device, renderer->transfers[i]);
        SDL_ReleaseGPUBuffer(device, renderer->streams[i]);
    }
    for (int i = 0; i < FLECK_IMAGE_COUNT; i++)
        SDL_ReleaseGPUTexture(device, renderer->images[i].texture);
    for (int i = 0; i < FLECK_COUNT_OF(renderer->atlases); i++)
        SDL_ReleaseGPUTexture(device, renderer->atlases[i]);

    SDL_ReleaseGPUTexture(device, renderer->table.texture);
    SDL_ReleaseGPUTexture(device, renderer->blank);
    SDL_ReleaseGPUTexture(device, renderer->blank_array);
    SDL_ReleaseGPUSampler(device, renderer->linear);
    SDL_ReleaseGPUSampler(device, renderer->nearest);
    fleck_gpu_release_meshes(renderer);
    fleck_gpu_release_pipelines(renderer, 0);
}

void fleck_sdl_gpu_destroy(fleck_sdl_gpu *renderer)
{
    if (!renderer)
        return;
    release_objects(renderer);

    const fleck_allocator allocator = renderer->allocator;
    fleck_planner_destroy(renderer->planner);
    fleck_buffer_release(&renderer->meshes, &allocator);
    fleck_buffer_release(&renderer->pipelines, &allocator);
    fleck_buffer_release(&renderer->staged_pipelines, &allocator);
    fleck_release(&allocator, renderer, sizeof *renderer);
}

bool fleck_sdl_gpu_set_shader(fleck_sdl_gpu *renderer, const fleck_shader *shader,
                              fleck_error *error)
{
    if (!renderer || !shader)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "setting a shader needs a renderer and a shader");

    renderer->staged.plan = NULL;
    fleck_gpu_release_pipelines(renderer, FLECK_VARIANT_GAME_SHADER);
    return fleck_planner_set_shader(renderer->planner, shader, NULL, error);
}

void fleck_sdl_gpu_measure(const fleck_sdl_gpu *renderer, fleck_render_stats *stats)
{
    fleck_render_stats ours = {.size = sizeof ours};
    fleck_planner_measure(renderer->planner, &ours);
    ours.pipelines = renderer->compiled_pipelines;
    fleck_adopt(stats, stats->size, &ours);
}
