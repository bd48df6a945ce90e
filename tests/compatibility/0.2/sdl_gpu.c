// Prepares, draws and stages with SDL's GPU API.
#include "fleck/sdl_gpu.h"
#include "../0.1/expect.h"

#include <SDL3/SDL.h>

int main(void)
{
    SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, "offscreen", SDL_HINT_OVERRIDE);
    EXPECT(SDL_Init(SDL_INIT_VIDEO));
    SDL_GPUDevice *device = SDL_CreateGPUDevice(FLECK_SDL_GPU_SHADER_FORMATS, false, NULL);
    const fleck_sdl_gpu_definition definition = fleck_sdl_gpu_defaults(device);
    fleck_sdl_gpu *renderer = fleck_sdl_gpu_create(&definition, NULL);
    EXPECT(renderer != NULL);

    fleck_effect *effect =
        effect_of("{\"emitters\": [{\"emission\": {\"bursts\": [{\"count\": 1}]}}]}", NULL);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_view *view = fleck_view_create(NULL, NULL);
    const fleck_camera camera = fleck_camera_defaults(8, 8);
    fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.1);
    const fleck_draw_list *list = fleck_view_draw(view, world, &camera);

    const SDL_GPUTextureCreateInfo info = {.format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM,
                                           .usage = SDL_GPU_TEXTUREUSAGE_COLOR_TARGET,
                                           .width = 8,
                                           .height = 8,
                                           .layer_count_or_depth = 1,
                                           .num_levels = 1};
    fleck_sdl_gpu_target target = fleck_sdl_gpu_target_defaults(8, 8);
    target.color.format = info.format;
    target.color.texture = SDL_CreateGPUTexture(device, &info);
    const fleck_sdl_gpu_options options = fleck_sdl_gpu_options_defaults();
    const fleck_preparation preparation = fleck_preparation_defaults(&effect, 1);

    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    EXPECT(fleck_sdl_gpu_prepare(renderer, commands, &preparation, &target, &options, NULL));
    EXPECT(fleck_sdl_gpu_stage(renderer, commands, list, &target, &options, NULL));
    SDL_GPURenderPass *pass = SDL_BeginGPURenderPass(
        commands,
        &(SDL_GPUColorTargetInfo){.texture = target.color.texture, .load_op = SDL_GPU_LOADOP_CLEAR},
        1, NULL);
    fleck_sdl_gpu_draw_staged(renderer, commands, pass);
    SDL_EndGPURenderPass(pass);
    EXPECT(fleck_sdl_gpu_draw(renderer, commands, list, &target, NULL, NULL));
    EXPECT(SDL_SubmitGPUCommandBuffer(commands));

    fleck_render_stats stats = {.size = sizeof stats};
    fleck_sdl_gpu_measure(renderer, &stats);
    EXPECT(stats.draw_calls == 1 && stats.pipelines == 1 && stats.uploaded_bytes == 0);

    fleck_sdl_gpu_destroy(renderer);
    SDL_ReleaseGPUTexture(device, target.color.texture);
    SDL_DestroyGPUDevice(device);
    fleck_view_destroy(view);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return 0;
}
