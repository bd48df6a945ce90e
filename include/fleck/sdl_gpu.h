// Draws lists with SDL3's GPU API, as a guest: it takes the game's device, records into the game's
// command buffers, and never submits or waits. Link fleck::sdl_gpu.
//
//     fleck_sdl_gpu_draw(renderer, commands, list, &target, NULL, &error);
//
// It is tested on Vulkan. Its shaders for Metal and Direct3D 12 are generated, and have not been
// run. One thread at a time may use a renderer. Submit every command buffer that it has recorded
// into, in the order of recording. docs/vulkan.md has more.
#ifndef FLECK_SDL_GPU_H
#define FLECK_SDL_GPU_H

#include "fleck/render.h"

#include <SDL3/SDL_gpu.h>

// For SDL_CreateGPUDevice. The device needs one of them.
#define FLECK_SDL_GPU_SHADER_FORMATS \
    (SDL_GPU_SHADERFORMAT_SPIRV | SDL_GPU_SHADERFORMAT_MSL | SDL_GPU_SHADERFORMAT_DXBC)

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fleck_sdl_gpu fleck_sdl_gpu;

typedef struct fleck_sdl_gpu_definition {
    size_t size;
    SDL_GPUDevice *device;
    int max_texture_side; // SDL does not tell the device's
    // The rest may stay clear.
    fleck_allocator allocator;
    fleck_shader_compiler *compile; // for the game's shaders that come as source
    void *compile_user;
} fleck_sdl_gpu_definition;

// Textures of up to 8,192 pixels a side.
FLECK_API fleck_sdl_gpu_definition fleck_sdl_gpu_defaults(SDL_GPUDevice *device);

FLECK_API fleck_sdl_gpu *fleck_sdl_gpu_create(const fleck_sdl_gpu_definition *definition,
                                              fleck_error *error);
// Before the device. Its commands need not have finished.
FLECK_API void fleck_sdl_gpu_destroy(fleck_sdl_gpu *renderer);

// One of the game's attachments: level 0 and layer 0 of a 2D texture.
typedef struct fleck_sdl_gpu_attachment {
    SDL_GPUTextureFormat format; // SDL_GPU_TEXTUREFORMAT_INVALID if there is none
    SDL_GPUTexture *texture;     // a list that is staged needs only the format
    // Distortion reads the colour, and any but a swapchain's can be read. Soft particles, decals
    // and order-independent transparency read the depth, which needs SDL_GPU_TEXTUREUSAGE_SAMPLER
    // and one sample. The options' textures can stand in for either.
    bool readable;
} fleck_sdl_gpu_attachment;

// Depth follows the list's camera; if that has clip depth from -1 to 1, the buffer gets
// (z + 1) / 2.
typedef struct fleck_sdl_gpu_target {
    size_t size;
    int width, height;
    SDL_Rect viewport, scissor; // one with no width is the whole target
    SDL_GPUSampleCount samples;
    fleck_sdl_gpu_attachment color, depth;
    bool staged; // only fleck_sdl_gpu_prepare has to be told
} fleck_sdl_gpu_target;

// One sample, and no attachments.
FLECK_API fleck_sdl_gpu_target fleck_sdl_gpu_target_defaults(int width, int height);

// A material's `texture` and `mask_texture` are pointers to SDL_GPUTextures, and are filtered
// linearly.
typedef struct fleck_sdl_gpu_options {
    size_t size;
    const fleck_draw_options *draw; // or NULL
    // The scene with one sample, as large as the target, in place of copies of it.
    SDL_GPUTexture *scene_depth, *scene_color;
    SDL_GPUTextureSamplerBinding textures[FLECK_MAX_GAME_TEXTURES]; // of the game's shaders
} fleck_sdl_gpu_options;

FLECK_API fleck_sdl_gpu_options fleck_sdl_gpu_options_defaults(void);

// The calls below record outside any pass, and return false if anything could not be drawn as it
// asks. `options` may be NULL. They change the command buffer's uniforms: slot 0 of the vertex
// stage, and slots 0 and 1 of the fragment stage.

// Draws over the target in passes of its own.
FLECK_API bool fleck_sdl_gpu_draw(fleck_sdl_gpu *renderer, SDL_GPUCommandBuffer *commands,
                                  const fleck_draw_list *list, const fleck_sdl_gpu_target *target,
                                  const fleck_sdl_gpu_options *options, fleck_error *error);

// Records a list's uploads, so that it can be drawn inside a pass of the game's that has just the
// target's attachments. There it cannot have order-independent transparency, and reads the scene
// only from the options' textures.
FLECK_API bool fleck_sdl_gpu_stage(fleck_sdl_gpu *renderer, SDL_GPUCommandBuffer *commands,
                                   const fleck_draw_list *list, const fleck_sdl_gpu_target *target,
                                   const fleck_sdl_gpu_options *options, fleck_error *error);
// Inside that pass, whatever staging returned. It draws nothing once another call has recorded or
// set a shader.
FLECK_API void fleck_sdl_gpu_draw_staged(fleck_sdl_gpu *renderer, SDL_GPUCommandBuffer *commands,
                                         SDL_GPURenderPass *pass);

// Uploads the effects' textures and meshes and compiles their pipelines for such a target, so that
// play has no hitch. Give it a level's effects at once: more may pack the atlas again.
FLECK_API bool fleck_sdl_gpu_prepare(fleck_sdl_gpu *renderer, SDL_GPUCommandBuffer *commands,
                                     const fleck_preparation *preparation,
                                     const fleck_sdl_gpu_target *target,
                                     const fleck_sdl_gpu_options *options, fleck_error *error);

// Bloom, tone mapping and supersampling: fills the target's viewport with a picture of `source`,
// which is `supersample` times as large. An sRGB target gets the same bytes as any other. `look`
// may be NULL.
FLECK_API bool fleck_sdl_gpu_make_picture(fleck_sdl_gpu *renderer, SDL_GPUCommandBuffer *commands,
                                          SDL_GPUTexture *source, const fleck_look *look,
                                          const fleck_sdl_gpu_target *target, fleck_error *error);

// Sets the hook or a material's shader. If it does not compile, `error` has the compiler's message,
// and particles are drawn without it.
FLECK_API bool fleck_sdl_gpu_set_shader(fleck_sdl_gpu *renderer, const fleck_shader *shader,
                                        fleck_error *error);

// Set `size` first.
FLECK_API void fleck_sdl_gpu_measure(const fleck_sdl_gpu *renderer, fleck_render_stats *stats);

#ifdef __cplusplus
}
#endif
#endif
