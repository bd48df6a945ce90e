// A campfire with SDL3's GPU API. It is drawn to a float texture, and then shown with bloom.
#include <fleck/file.h>
#include <fleck/fleck.h>
#include <fleck/sdl_gpu.h>

#include <SDL3/SDL.h>
#include <stdlib.h>

static void require(bool holds, const char *complaint)
{
    if (!holds) {
        SDL_Log("%s", complaint);
        exit(1);
    }
}

static void fit_scene(SDL_GPUDevice *device, fleck_sdl_gpu_target *scene, Uint32 width,
                      Uint32 height)
{
    if (scene->width == (int)width && scene->height == (int)height)
        return;

    const SDL_GPUTextureCreateInfo info = {.format = SDL_GPU_TEXTUREFORMAT_R16G16B16A16_FLOAT,
                                           .usage = SDL_GPU_TEXTUREUSAGE_COLOR_TARGET |
                                                    SDL_GPU_TEXTUREUSAGE_SAMPLER,
                                           .width = width,
                                           .height = height,
                                           .layer_count_or_depth = 1,
                                           .num_levels = 1};
    SDL_ReleaseGPUTexture(device, scene->color.texture);
    *scene = fleck_sdl_gpu_target_defaults((int)width, (int)height);
    scene->color =
        (fleck_sdl_gpu_attachment){info.format, SDL_CreateGPUTexture(device, &info), true};
    require(scene->color.texture, SDL_GetError());
}

static void draw(fleck_sdl_gpu *renderer, SDL_GPUCommandBuffer *commands,
                 const fleck_draw_list *list, const fleck_sdl_gpu_target *scene,
                 fleck_sdl_gpu_attachment screen)
{
    // The game's own pass.
    const SDL_GPUColorTargetInfo clear = {.texture = scene->color.texture,
                                          .clear_color = {0.004F, 0.005F, 0.01F, 1},
                                          .load_op = SDL_GPU_LOADOP_CLEAR};
    SDL_EndGPURenderPass(SDL_BeginGPURenderPass(commands, &clear, 1, NULL));

    fleck_sdl_gpu_target picture = fleck_sdl_gpu_target_defaults(scene->width, scene->height);
    picture.color = screen;
    fleck_look look = fleck_look_defaults();
    look.bloom = 0.5F;
    look.tone_map = true;

    fleck_error error;
    if (!fleck_sdl_gpu_draw(renderer, commands, list, scene, NULL, &error) ||
        !fleck_sdl_gpu_make_picture(renderer, commands, scene->color.texture, &look, &picture,
                                    &error))
        SDL_Log("%s", error.message);
}

int main(void)
{
    require(SDL_Init(SDL_INIT_VIDEO), SDL_GetError());
    SDL_Window *window = SDL_CreateWindow("Fleck with SDL3", 640, 480, SDL_WINDOW_RESIZABLE);
    SDL_GPUDevice *device = SDL_CreateGPUDevice(FLECK_SDL_GPU_SHADER_FORMATS, false, NULL);
    require(window && device && SDL_ClaimWindowForGPUDevice(device, window), SDL_GetError());

    fleck_error error;
    const fleck_sdl_gpu_definition definition = fleck_sdl_gpu_defaults(device);
    fleck_sdl_gpu *renderer = fleck_sdl_gpu_create(&definition, &error);
    fleck_view *view = fleck_view_create(NULL, &error);
    fleck_world *world = fleck_world_create(NULL, &error);
    fleck_effect *campfire =
        fleck_effect_load(HERE "/../../effects/campfire.fleck.json", NULL, &error);
    require(renderer && view && world && campfire, error.message);
    fleck_play(world, campfire, fleck_at(0, 0, 0));

    fleck_sdl_gpu_target scene = {0};
    for (Uint64 last = SDL_GetTicks(); !SDL_HasEvent(SDL_EVENT_QUIT); SDL_PumpEvents()) {
        SDL_FlushEvents(SDL_EVENT_QUIT + 1, SDL_EVENT_LAST);
        const Uint64 now = SDL_GetTicks();
        fleck_world_step(world, (double)(now - last) / 1000);
        last = now;

        Uint32 width, height;
        fleck_sdl_gpu_attachment screen = {.format =
                                               SDL_GetGPUSwapchainTextureFormat(device, window)};
        SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
        require(commands && SDL_WaitAndAcquireGPUSwapchainTexture(commands, window, &screen.texture,
                                                                  &width, &height),
                SDL_GetError());
        if (screen.texture) {
            fit_scene(device, &scene, width, height);
            fleck_camera camera = fleck_camera_defaults(scene.width, scene.height);
            fleck_camera_look_at(&camera, fleck_xyz(0, 1.6F, 4), fleck_xyz(0, 1, 0),
                                 fleck_xyz(0, 1, 0));
            fleck_camera_perspective(&camera, 45, 0.1F, 100);
            draw(renderer, commands, fleck_view_draw(view, world, &camera), &scene, screen);
        }
        SDL_SubmitGPUCommandBuffer(commands);
    }

    fleck_sdl_gpu_destroy(renderer);
    fleck_effect_release(campfire);
    fleck_world_destroy(world);
    fleck_view_destroy(view);
    SDL_ReleaseGPUTexture(device, scene.color.texture);
    SDL_DestroyGPUDevice(device);
    SDL_Quit();
    return 0;
}
