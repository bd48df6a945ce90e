// The renderer's parts. SDL keeps what is released until the device has finished with it, and
// `cycle` gives a busy buffer new storage, so nothing here counts frames.
#ifndef FLECK_SDL_GPU_RENDERER_H
#define FLECK_SDL_GPU_RENDERER_H

#include "core/base/support.h"

#include "fleck/frame_plan.h"
#include "fleck/sdl_gpu.h"

#define COUNT_IN(buffer, type) ((int)((buffer).used / sizeof(type)))

// Of buffers whose sizes are powers of two. SDL's sizes have 32 bits.
enum { SIZE_CLASSES = 32 };

// The pass that a pipeline is for.
typedef struct gpu_pass_shape {
    SDL_GPUTextureFormat color, depth;
    int color_count; // all of one format
    SDL_GPUSampleCount samples;
} gpu_pass_shape;

typedef struct gpu_image {
    SDL_GPUTexture *texture;
    SDL_GPUTextureFormat format;
    int width, height;
} gpu_image;

typedef struct gpu_mesh {
    SDL_GPUBuffer *vertices, *indices;
} gpu_mesh;

// One plan that is being carried out.
typedef struct gpu_run {
    fleck_sdl_gpu *renderer;
    SDL_GPUCommandBuffer *commands;
    fleck_sdl_gpu_target target; // with its viewport and scissor filled in
    fleck_sdl_gpu_options options;
    fleck_draw_options draw_options;
    const fleck_frame_plan *plan;
    fleck_error *error;

    // What was uploaded.
    SDL_GPUBuffer *streams;
    Uint32 stream_offsets[FLECK_STREAM_VERTICES];
} gpu_run;

struct fleck_sdl_gpu {
    SDL_GPUDevice *device;
    SDL_GPUShaderFormat shader_format;
    fleck_allocator allocator;
    fleck_planner *planner;
    SDL_GPUSampler *linear, *nearest;

    // Cycling repeats a whole buffer, so a small list must not share one with a large list.
    SDL_GPUTransferBuffer *transfers[SIZE_CLASSES];
    SDL_GPUBuffer *streams[SIZE_CLASSES];

    SDL_GPUTexture *atlases[2];
    SDL_GPUTexture *blank, *blank_array; // for a binding that is not read
    bool has_blanks;
    gpu_image table;
    gpu_image images[FLECK_IMAGE_COUNT]; // those that the back end owns
    fleck_buffer meshes;                 // of gpu_mesh, by slot
    fleck_buffer pipelines;
    int compiled_pipelines;

    // A shader may declare more than the game gives, so the rest is kept clear.
    char game_uniforms[FLECK_MAX_GAME_UNIFORM_BYTES];
    size_t game_uniform_bytes;

    gpu_run staged;                // with no plan if nothing is
    fleck_buffer staged_pipelines; // for each of its steps
};

// How many of fleck_binding its fragment stage has.
static inline int fleck_gpu_texture_count(const fleck_pipeline *pipeline)
{
    if (pipeline->program == FLECK_PROGRAM_SCREEN)
        return FLECK_BINDING_MASK;
    return pipeline->variant & FLECK_VARIANT_GAME_SHADER ? FLECK_BINDING_COUNT : FLECK_BINDING_GAME;
}

// renderer.c

// Gives SDL's last error, and returns false. `action` completes "SDL could not".
bool fleck_gpu_fail(const char *action, fleck_status status, fleck_error *error);

// upload.c

// Records the plan's uploads, and those of its streams and its table.
bool fleck_gpu_upload(gpu_run *run);
void fleck_gpu_release_meshes(fleck_sdl_gpu *renderer);
// Makes it again unless it has this format and size, or with `at_least` a greater one.
bool fleck_gpu_fit_image(const gpu_run *run, gpu_image *image, gpu_image wanted, bool at_least);

// shaders.c

// SDL_GPU_SHADERFORMAT_INVALID if the device takes none of ours.
SDL_GPUShaderFormat fleck_gpu_choose_format(SDL_GPUDevice *device,
                                            const fleck_shader_set **shaders);
// On failure, SDL_GetError has the cause.
SDL_GPUShader *fleck_gpu_create_shader(fleck_sdl_gpu *renderer, const fleck_pipeline *pipeline,
                                       fleck_shader_stage stage);

// pipelines.c

// If the driver refuses a shader of the game's, the planner is told, and this gives the pipeline to
// use instead. NULL on any other failure.
SDL_GPUGraphicsPipeline *fleck_gpu_find_pipeline(fleck_sdl_gpu *renderer, fleck_pipeline pipeline,
                                                 gpu_pass_shape pass, fleck_error *error);
// Those whose variant has all these bits.
void fleck_gpu_release_pipelines(fleck_sdl_gpu *renderer, uint32_t variant);

// passes.c

// The shape of a pass that draws to this image of the plan's.
gpu_pass_shape fleck_gpu_pass_shape(const gpu_run *run, fleck_plan_image image);
// Makes the images that the steps draw or copy to.
bool fleck_gpu_fit_images(const gpu_run *run);
// Records the steps, in passes of the renderer's own.
bool fleck_gpu_run_steps(const gpu_run *run);
// Records the draws of a plan that has one pass, with a pipeline for each step.
void fleck_gpu_run_in_pass(const gpu_run *run, SDL_GPURenderPass *pass,
                           SDL_GPUGraphicsPipeline *const *pipelines);

#endif
