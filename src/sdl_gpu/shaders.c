// Hands SDL the shaders in the device's language: SPIR-V, MSL as text, or HLSL once it is compiled.
#include "renderer.h"

#include <SDL3/SDL_error.h>

#ifdef _WIN32
#define COBJMACROS
#include <d3dcompiler.h>

static SDL_GPUShader *create_from_hlsl(SDL_GPUDevice *device, SDL_GPUShaderCreateInfo info)
{
    const char *profile = info.stage == SDL_GPU_SHADERSTAGE_VERTEX ? "vs_5_1" : "ps_5_1";
    ID3DBlob *code = NULL, *log = NULL;
    SDL_GPUShader *shader = NULL;

    if (SUCCEEDED(D3DCompile(info.code, info.code_size, NULL, NULL, NULL, "main", profile, 0, 0,
                             &code, &log))) {
        info.code = ID3D10Blob_GetBufferPointer(code);
        info.code_size = ID3D10Blob_GetBufferSize(code);
        shader = SDL_CreateGPUShader(device, &info);
        ID3D10Blob_Release(code);
    } else {
        SDL_SetError("%s",
                     log ? (const char *)ID3D10Blob_GetBufferPointer(log) : "D3DCompile failed");
    }

    if (log)
        ID3D10Blob_Release(log);
    return shader;
}
#endif

SDL_GPUShaderFormat fleck_gpu_choose_format(SDL_GPUDevice *device, const fleck_shader_set **shaders)
{
    const SDL_GPUShaderFormat formats = SDL_GetGPUShaderFormats(device);
#if defined(_WIN32)
    *shaders = fleck_shaders_hlsl();
    if (formats & SDL_GPU_SHADERFORMAT_DXBC)
        return SDL_GPU_SHADERFORMAT_DXBC;
#elif defined(__APPLE__)
    *shaders = fleck_shaders_msl();
    if (formats & SDL_GPU_SHADERFORMAT_MSL)
        return SDL_GPU_SHADERFORMAT_MSL;
#endif
    *shaders = fleck_shaders_spirv();
    return formats & SDL_GPU_SHADERFORMAT_SPIRV;
}

static void count_resources(const fleck_pipeline *pipeline, SDL_GPUShaderCreateInfo *info)
{
    const bool particles = pipeline->program == FLECK_PROGRAM_PARTICLES;
    if (info->stage == SDL_GPU_SHADERSTAGE_VERTEX) {
        info->num_samplers = info->num_uniform_buffers = particles ? 1 : 0;
        return;
    }

    info->num_samplers = (Uint32)fleck_gpu_texture_count(pipeline);
    info->num_uniform_buffers = info->num_samplers == FLECK_BINDING_COUNT ? 2 : 1;
}

SDL_GPUShader *fleck_gpu_create_shader(fleck_sdl_gpu *renderer, const fleck_pipeline *pipeline,
                                       fleck_shader_stage stage)
{
    SDL_GPUShaderCreateInfo info = {
        .entrypoint = renderer->shader_format == SDL_GPU_SHADERFORMAT_MSL ? "main0" : "main",
        .format = renderer->shader_format,
        .stage = stage == FLECK_STAGE_VERTEX ? SDL_GPU_SHADERSTAGE_VERTEX
                                             : SDL_GPU_SHADERSTAGE_FRAGMENT};
    count_resources(pipeline, &info);
    info.code = fleck_planner_code(renderer->planner, pipeline, stage, &info.code_size);
    if (!info.code) {
        SDL_OutOfMemory();
        return NULL;
    }

#ifdef _WIN32
    if (info.format == SDL_GPU_SHADERFORMAT_DXBC)
        return create_from_hlsl(renderer->device, info);
#endif
    return SDL_CreateGPUShader(renderer->device, &info);
}
