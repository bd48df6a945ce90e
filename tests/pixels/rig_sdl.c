#include "offscreen/with_sdl.h"
#include "rig_offscreen.h"

static sdl_offscreen *back_end(const rig *r)
{
    return (sdl_offscreen *)r->other;
}

offscreen *open_back_end(fleck_shader_compiler *compile, fleck_error *error)
{
    return offscreen_open_sdl(compile, error);
}

void set_columns(rig *r, int first, int count)
{
    back_end(r)->target.viewport = (SDL_Rect){first, 0, count, SIDE};
}

bool prepare(rig *r, const fleck_preparation *preparation, fleck_error *error)
{
    const sdl_offscreen *sdl = back_end(r);
    return fleck_sdl_gpu_prepare(sdl->renderer, sdl->commands, preparation, &sdl->target, NULL,
                                 error);
}

bool set_shader(rig *r, const char *name, const char *source, fleck_error *error)
{
    const fleck_shader shader = fleck_shader_defaults(name, source);
    return fleck_sdl_gpu_set_shader(back_end(r)->renderer, &shader, error);
}

uint64_t make_game_texture(rig *r, const fleck_image *image)
{
    SDL_GPUDevice *device = back_end(r)->device;
    const Uint32 side = (Uint32)image->width, bytes = side * side * 4;
    SDL_GPUTexture *texture = SDL_CreateGPUTexture(
        device, &(SDL_GPUTextureCreateInfo){.format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM,
                                            .usage = SDL_GPU_TEXTUREUSAGE_SAMPLER,
                                            .width = side,
                                            .height = side,
                                            .layer_count_or_depth = 1,
                                            .num_levels = 1});
    SDL_GPUTransferBuffer *texels =
        SDL_CreateGPUTransferBuffer(device, &(SDL_GPUTransferBufferCreateInfo){.size = bytes});
    memcpy(SDL_MapGPUTransferBuffer(device, texels, false), image->pixels, bytes);
    SDL_UnmapGPUTransferBuffer(device, texels);

    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    SDL_UploadToGPUTexture(
        pass, &(SDL_GPUTextureTransferInfo){.transfer_buffer = texels},
        &(SDL_GPUTextureRegion){.texture = texture, .w = side, .h = side, .d = 1}, false);
    SDL_EndGPUCopyPass(pass);
    assert_true(SDL_SubmitGPUCommandBuffer(commands));
    SDL_ReleaseGPUTransferBuffer(device, texels);

    back_end(r)->options.textures[0].texture = texture;
    return (uintptr_t)texture;
}

void destroy_game_texture(rig *r)
{
    SDL_ReleaseGPUTexture(back_end(r)->device, back_end(r)->options.textures[0].texture);
    back_end(r)->options.textures[0].texture = NULL;
}

int max_texture_side(const rig *r)
{
    return fleck_sdl_gpu_defaults(back_end(r)->device).max_texture_side;
}
