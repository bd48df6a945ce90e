// Makes pipelines, and keeps them.
#include "renderer.h"

#include <SDL3/SDL_error.h>
#include <string.h>

typedef struct kept_pipeline {
    fleck_pipeline key;
    gpu_pass_shape pass;
    SDL_GPUGraphicsPipeline *pipeline;
} kept_pipeline;

typedef struct vertex_input {
    SDL_GPUVertexBufferDescription buffers[FLECK_STREAM_COUNT];
    SDL_GPUVertexAttribute attributes[FLECK_MAX_ATTRIBUTES];
} vertex_input;

static SDL_GPUVertexInputState describe_vertices(const fleck_pipeline *pipeline,
                                                 vertex_input *input)
{
    static const SDL_GPUVertexElementFormat formats[][4] = {
        [FLECK_ATTRIBUTE_FLOAT] = {SDL_GPU_VERTEXELEMENTFORMAT_FLOAT,
                                   SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2,
                                   SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3,
                                   SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4},
        [FLECK_ATTRIBUTE_HALF] =
            {[1] = SDL_GPU_VERTEXELEMENTFORMAT_HALF2, [3] = SDL_GPU_VERTEXELEMENTFORMAT_HALF4},
        [FLECK_ATTRIBUTE_UINT16] = {[1] = SDL_GPU_VERTEXELEMENTFORMAT_USHORT2},
        [FLECK_ATTRIBUTE_UINT32] = {[3] = SDL_GPU_VERTEXELEMENTFORMAT_UINT4}};
    fleck_vertex_attribute attributes[FLECK_MAX_ATTRIBUTES];
    const Uint32 count = (Uint32)fleck_pipeline_attributes(pipeline, attributes);

    for (Uint32 i = 0; i < count; i++) {
        const SDL_GPUVertexElementFormat format =
            formats[attributes[i].type][attributes[i].components - 1];
        FLECK_ASSERT(format != SDL_GPU_VERTEXELEMENTFORMAT_INVALID);
        input->attributes[i] =
            (SDL_GPUVertexAttribute){i, attributes[i].stream, format, (Uint32)attributes[i].offset};
    }

    // SDL wants its slots without gaps, so a stream that is not read is laid out as the records.
    for (Uint32 i = 0; i < FLECK_STREAM_COUNT; i++) {
        const Uint32 stream = pipeline->strides[i] ? i : FLECK_STREAM_RECORDS;
        input->buffers[i] = (SDL_GPUVertexBufferDescription){
            .slot = i,
            .pitch = pipeline->strides[stream],
            .input_rate = stream == FLECK_STREAM_VERTICES ? SDL_GPU_VERTEXINPUTRATE_VERTEX
                                                          : SDL_GPU_VERTEXINPUTRATE_INSTANCE};
    }
    return (SDL_GPUVertexInputState){input->buffers, count ? FLECK_STREAM_COUNT : 0,
                                     input->attributes, count};
}

static SDL_GPUColorTargetBlendState blend_of(const fleck_pipeline *pipeline)
{
    static const SDL_GPUBlendFactor names[] = {
        [FLECK_FACTOR_ZERO] = SDL_GPU_BLENDFACTOR_ZERO,
        [FLECK_FACTOR_ONE] = SDL_GPU_BLENDFACTOR_ONE,
        [FLECK_FACTOR_SOURCE_COLOR] = SDL_GPU_BLENDFACTOR_SRC_COLOR,
        [FLECK_FACTOR_ONE_MINUS_SOURCE_COLOR] = SDL_GPU_BLENDFACTOR_ONE_MINUS_SRC_COLOR,
        [FLECK_FACTOR_ONE_MINUS_SOURCE_ALPHA] = SDL_GPU_BLENDFACTOR_ONE_MINUS_SRC_ALPHA};
    return (SDL_GPUColorTargetBlendState){.src_color_blendfactor = names[pipeline->factors[0]],
                                          .dst_color_blendfactor = names[pipeline->factors[1]],
                                          .color_blend_op = SDL_GPU_BLENDOP_ADD,
                                          .src_alpha_blendfactor = names[pipeline->factors[2]],
                                          .dst_alpha_blendfactor = names[pipeline->factors[3]],
                                          .alpha_blend_op = SDL_GPU_BLENDOP_ADD,
                                          .enable_blend = pipeline->blends};
}

// On failure, SDL_GetError has the cause.
static SDL_GPUGraphicsPipeline *create_pipeline(fleck_sdl_gpu *renderer,
                                                const fleck_pipeline *pipeline, gpu_pass_shape pass)
{
    SDL_GPUColorTargetDescription colors[FLECK_SUM_COUNT];
    for (int i = 0; i < FLECK_SUM_COUNT; i++)
        colors[i] = (SDL_GPUColorTargetDescription){pass.color, blend_of(pipeline)};

    vertex_input input;
    const bool has_depth = pass.depth != SDL_GPU_TEXTUREFORMAT_INVALID;
    SDL_GPUGraphicsPipelineCreateInfo info = {
        .vertex_input_state = describe_vertices(pipeline, &input),
        .primitive_type = pipeline->strides[FLECK_STREAM_VERTICES]
                              ? SDL_GPU_PRIMITIVETYPE_TRIANGLELIST
                              : SDL_GPU_PRIMITIVETYPE_TRIANGLESTRIP,
        .rasterizer_state.enable_depth_clip = true,
        .multisample_state.sample_count = pass.samples,
        .depth_stencil_state = {.compare_op = pipeline->depth_test == FLECK_DEPTH_GREATER_EQUAL
                                                  ? SDL_GPU_COMPAREOP_GREATER_OR_EQUAL
                                                  : SDL_GPU_COMPAREOP_LESS_OR_EQUAL,
                                .enable_depth_test =
                                    has_depth && pipeline->depth_test != FLECK_DEPTH_OFF,
                                .enable_depth_write = has_depth && pipeline->writes_depth},
        .target_info = {.color_target_descriptions = colors,
                        .num_color_targets = (Uint32)pass.color_count,
                        .depth_stencil_format = pass.depth,
                        .has_depth_stencil_target = has_depth}};

    info.vertex_shader = fleck_gpu_create_shader(renderer, pipeline, FLECK_STAGE_VERTEX);
    if (info.vertex_shader)
        info.fragment_shader = fleck_gpu_create_shader(renderer, pipeline, FLECK_STAGE_FRAGMENT);
    SDL_GPUGraphicsPipeline *made =
        info.fragment_shader ? SDL_CreateGPUGraphicsPipeline(renderer->device, &info) : NULL;

    SDL_ReleaseGPUShader(renderer->device, info.vertex_shader);
    SDL_ReleaseGPUShader(renderer->device, info.fragment_shader);
    return made;
}

SDL_GPUGraphicsPipeline *fleck_gpu_find_pipeline(fleck_sdl_gpu *renderer, fleck_pipeline pipeline,
                                                 gpu_pass_shape pass, fleck_error *error)
{
    fleck_buffer *all = &renderer->pipelines;
    for (int i = 0; i < COUNT_IN(*all, kept_pipeline); i++) {
        const kept_pipeline *kept = (const kept_pipeline *)all->data + i;
        if (kept->key.variant == pipeline.variant &&
            memcmp(&kept->key, &pipeline, sizeof pipeline) == 0 &&
            memcmp(&kept->pass, &pass, sizeof pass) == 0)
            return kept->pipeline;
    }

    if (!fleck_buffer_reserve(all, &renderer->allocator, all->used + sizeof(kept_pipeline), true)) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }

    const kept_pipeline made = {pipeline, pass, create_pipeline(renderer, &pipeline, pass)};
    if (!made.pipeline)
        return fleck_planner_refuse(renderer->planner, &pipeline, SDL_GetError(), error)
                   ? fleck_gpu_find_pipeline(renderer, pipeline, pass, error)
                   : NULL;

    fleck_buffer_append(all, &renderer->allocator, &made, sizeof made);
    renderer->compiled_pipelines++;
    return made.pipeline;
}

void fleck_gpu_release_pipelines(fleck_sdl_gpu *renderer, uint32_t variant)
{
    kept_pipeline *all = renderer->pipelines.data;
    size_t kept = 0;

    for (int i = 0; i < COUNT_IN(renderer->pipelines, kept_pipeline); i++) {
        if ((all[i].key.variant & variant) == variant)
            SDL_ReleaseGPUGraphicsPipeline(renderer->device, all[i].pipeline);
        else
            all[kept++] = all[i];
    }
    renderer->pipelines.used = kept * sizeof *all;
}
