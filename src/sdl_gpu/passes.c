// Records a plan's steps.
#include "renderer.h"

#include <string.h>

typedef struct pass_state {
    const gpu_run *run;
    SDL_GPURenderPass *pass; // that is open, or NULL

    // What it has bound.
    SDL_GPUGraphicsPipeline *pipeline;
    const fleck_plan_step *last;
    bool has_game_uniforms;
} pass_state;

// Half floats lose faint particles once the sum is large, so a target of whole ones gets those.
static SDL_GPUTextureFormat own_format(const gpu_run *run, fleck_plan_image image)
{
    const SDL_GPUTextureFormat whole = SDL_GPU_TEXTUREFORMAT_R32G32B32A32_FLOAT;
    if (image == FLECK_IMAGE_DEPTH_COPY)
        return SDL_GPU_TEXTUREFORMAT_R32_FLOAT;
    if (image == FLECK_IMAGE_SUMS && run->target.color.format == whole)
        return whole;
    return SDL_GPU_TEXTUREFORMAT_R16G16B16A16_FLOAT;
}

gpu_pass_shape fleck_gpu_pass_shape(const gpu_run *run, fleck_plan_image image)
{
    const fleck_sdl_gpu_target *target = &run->target;
    if (image == FLECK_IMAGE_TARGET)
        return (gpu_pass_shape){target->color.format, target->depth.format,
                                target->color.format ? 1 : 0, target->samples};
    return (gpu_pass_shape){.color = own_format(run, image),
                            .color_count = image == FLECK_IMAGE_SUMS ? FLECK_SUM_COUNT : 1};
}

static bool fit_images_of(const gpu_run *run, const fleck_plan_step *step)
{
    const fleck_sdl_gpu_target *target = &run->target;
    gpu_image *images = run->renderer->images;
    gpu_image wanted = {NULL, target->color.format, target->width, target->height};

    // Samples resolve only to a texture of their own size.
    if (step->kind == FLECK_STEP_COPY_COLOR)
        return fleck_gpu_fit_image(run, &images[FLECK_IMAGE_COLOR_COPY], wanted,
                                   target->samples == SDL_GPU_SAMPLECOUNT_1);

    const fleck_plan_image image =
        step->kind == FLECK_STEP_COPY_DEPTH ? FLECK_IMAGE_DEPTH_COPY : step->target;
    const gpu_pass_shape shape = fleck_gpu_pass_shape(run, image);
    wanted.format = shape.color;

    // A level of bloom is sampled from 0 to 1, so it must have its exact size.
    if (image >= FLECK_IMAGE_BLOOM) {
        wanted.width = step->rect[2];
        wanted.height = step->rect[3];
    }
    for (int i = 0; image != FLECK_IMAGE_TARGET && i < shape.color_count; i++)
        if (!fleck_gpu_fit_image(run, &images[image + i], wanted, image < FLECK_IMAGE_BLOOM))
            return false;
    return true;
}

bool fleck_gpu_fit_images(const gpu_run *run)
{
    for (int i = 0; i < run->plan->step_count; i++) {
        const fleck_plan_step *step = fleck_frame_step(run->plan, i);
        if (step->kind != FLECK_STEP_DRAW && !fit_images_of(run, step))
            return false;
    }
    return true;
}

static SDL_GPUTextureSamplerBinding plan_texture(const gpu_run *run, fleck_plan_image image)
{
    const fleck_sdl_gpu *renderer = run->renderer;
    switch (image) {
    case FLECK_IMAGE_NONE:
        return (SDL_GPUTextureSamplerBinding){renderer->blank, renderer->nearest};
    case FLECK_IMAGE_TARGET: // only copy_depth reads it
        return (SDL_GPUTextureSamplerBinding){run->target.depth.texture, renderer->nearest};
    case FLECK_IMAGE_GAME_DEPTH:
        return (SDL_GPUTextureSamplerBinding){run->options.scene_depth, renderer->nearest};
    case FLECK_IMAGE_GAME_COLOR:
        return (SDL_GPUTextureSamplerBinding){run->options.scene_color, renderer->linear};
    default:
        return (SDL_GPUTextureSamplerBinding){
            renderer->images[image].texture,
            image == FLECK_IMAGE_COLOR_COPY || image >= FLECK_IMAGE_BLOOM ? renderer->linear
                                                                          : renderer->nearest};
    }
}

static SDL_GPUTextureSamplerBinding filtered(const gpu_run *run, SDL_GPUTexture *texture,
                                             SDL_GPUTexture *otherwise)
{
    return (SDL_GPUTextureSamplerBinding){texture ? texture : otherwise, run->renderer->linear};
}

static SDL_GPUTexture *texture_of_handle(uint64_t handle)
{
    return (SDL_GPUTexture *)(uintptr_t)handle; // NOLINT(performance-no-int-to-ptr)
}

static void bind_textures(const pass_state *state, const fleck_plan_step *step)
{
    const gpu_run *run = state->run;
    const fleck_sdl_gpu *renderer = run->renderer;
    SDL_GPUTextureSamplerBinding textures[FLECK_BINDING_COUNT];
    for (int i = 0; i < FLECK_BINDING_MASK; i++)
        textures[i] = plan_texture(run, step->images[i]);
    if (step->texture)
        textures[FLECK_BINDING_COLOR] = filtered(run, texture_of_handle(step->texture), NULL);

    textures[FLECK_BINDING_MASK] =
        filtered(run, texture_of_handle(step->mask_texture), renderer->blank);
    textures[FLECK_BINDING_ATLAS] =
        filtered(run, renderer->atlases[run->plan->color_space], renderer->blank_array);
    textures[FLECK_BINDING_DATA_ATLAS] =
        filtered(run, renderer->atlases[FLECK_GAMMA], renderer->blank_array);
    textures[FLECK_BINDING_TABLE] =
        (SDL_GPUTextureSamplerBinding){renderer->table.texture, renderer->nearest};
    for (int i = 0; i < FLECK_MAX_GAME_TEXTURES; i++) {
        const SDL_GPUTextureSamplerBinding given = run->options.textures[i];
        textures[FLECK_BINDING_GAME + i] = filtered(run, given.texture, renderer->blank);
        if (given.sampler)
            textures[FLECK_BINDING_GAME + i].sampler = given.sampler;
    }

    SDL_BindGPUFragmentSamplers(state->pass, 0, textures,
                                (Uint32)fleck_gpu_texture_count(&step->pipeline));
    if (step->pipeline.program == FLECK_PROGRAM_PARTICLES)
        SDL_BindGPUVertexSamplers(state->pass, 0, &textures[FLECK_BINDING_TABLE], 1);
}

static void push_uniforms(pass_state *state, const fleck_plan_step *step)
{
    const gpu_run *run = state->run;
    const fleck_plan_step *last = state->last;
    if (!last || last->constants != step->constants ||
        last->constant_bytes != step->constant_bytes) {
        const void *constants = (const char *)run->plan->constants + step->constants;
        SDL_PushGPUVertexUniformData(run->commands, 0, constants, (Uint32)step->constant_bytes);
        SDL_PushGPUFragmentUniformData(run->commands, 0, constants, (Uint32)step->constant_bytes);
    }

    if (!state->has_game_uniforms &&
        fleck_gpu_texture_count(&step->pipeline) == FLECK_BINDING_COUNT) {
        SDL_PushGPUFragmentUniformData(run->commands, 1, run->renderer->game_uniforms,
                                       sizeof run->renderer->game_uniforms);
        state->has_game_uniforms = true;
    }
}

static void draw_particles(const pass_state *state, const fleck_plan_step *step)
{
    const gpu_run *run = state->run;
    SDL_GPUBufferBinding buffers[FLECK_STREAM_COUNT];
    for (int i = 0; i < FLECK_STREAM_COUNT; i++) {
        const int stream =
            i < FLECK_STREAM_VERTICES && step->pipeline.strides[i] ? i : FLECK_STREAM_RECORDS;
        const size_t skipped = step->first - run->plan->streams[stream].first;
        buffers[i] = (SDL_GPUBufferBinding){run->streams,
                                            run->stream_offsets[stream] +
                                                (Uint32)(skipped * step->pipeline.strides[stream])};
    }

    if (step->mesh < 0) {
        SDL_BindGPUVertexBuffers(state->pass, 0, buffers, FLECK_STREAM_COUNT);
        SDL_DrawGPUPrimitives(state->pass, 4, (Uint32)step->count, 0, 0);
        return;
    }

    FLECK_ASSERT(step->mesh < COUNT_IN(run->renderer->meshes, gpu_mesh));
    const gpu_mesh *mesh = (const gpu_mesh *)run->renderer->meshes.data + step->mesh;
    buffers[FLECK_STREAM_VERTICES] = (SDL_GPUBufferBinding){mesh->vertices, 0};
    SDL_BindGPUVertexBuffers(state->pass, 0, buffers, FLECK_STREAM_COUNT);
    SDL_BindGPUIndexBuffer(state->pass, &(SDL_GPUBufferBinding){mesh->indices, 0},
                           SDL_GPU_INDEXELEMENTSIZE_32BIT);
    SDL_DrawGPUIndexedPrimitives(state->pass, step->index_count, (Uint32)step->count, 0, 0, 0);
}

static bool same_textures(const fleck_plan_step *a, const fleck_plan_step *b)
{
    return a->texture == b->texture && a->mask_texture == b->mask_texture &&
           memcmp(a->images, b->images, sizeof a->images) == 0;
}

static void draw(pass_state *state, const fleck_plan_step *step, SDL_GPUGraphicsPipeline *pipeline)
{
    const bool same_pipeline = pipeline == state->pipeline;
    if (!same_pipeline)
        SDL_BindGPUGraphicsPipeline(state->pass, pipeline);
    if (!same_pipeline || !same_textures(step, state->last))
        bind_textures(state, step);
    push_uniforms(state, step);
    state->pipeline = pipeline;
    state->last = step;

    if (step->pipeline.program == FLECK_PROGRAM_PARTICLES)
        draw_particles(state, step);
    else
        SDL_DrawGPUPrimitives(state->pass, 3, 1, 0, 0);
}

static bool find_and_draw(pass_state *state, const fleck_plan_step *step)
{
    const gpu_run *run = state->run;
    SDL_GPUGraphicsPipeline *pipeline = fleck_gpu_find_pipeline(
        run->renderer, step->pipeline, fleck_gpu_pass_shape(run, step->target), run->error);
    if (pipeline)
        draw(state, step, pipeline);
    return pipeline != NULL;
}

static void end_pass(pass_state *state)
{
    if (state->pass)
        SDL_EndGPURenderPass(state->pass);
    *state = (pass_state){.run = state->run};
}

static void set_viewport(SDL_GPURenderPass *pass, SDL_Rect viewport, SDL_Rect scissor)
{
    SDL_SetGPUViewport(pass, &(SDL_GPUViewport){(float)viewport.x, (float)viewport.y,
                                                (float)viewport.w, (float)viewport.h, 0, 1});
    SDL_SetGPUScissor(pass, &scissor);
}

static bool begin_pass(pass_state *state, fleck_plan_image image, SDL_Rect viewport, bool clears)
{
    const gpu_run *run = state->run;
    const gpu_pass_shape shape = fleck_gpu_pass_shape(run, image);
    SDL_GPUColorTargetInfo colors[FLECK_SUM_COUNT] = {{.texture = run->target.color.texture}};
    const SDL_GPUDepthStencilTargetInfo depth = {.texture = run->target.depth.texture};

    for (int i = 0; image != FLECK_IMAGE_TARGET && i < shape.color_count; i++)
        colors[i] = (SDL_GPUColorTargetInfo){.texture = run->renderer->images[image + i].texture,
                                             .clear_color = {0, 0, 0, 1},
                                             .load_op = clears ? SDL_GPU_LOADOP_CLEAR
                                                               : SDL_GPU_LOADOP_LOAD};

    state->pass = SDL_BeginGPURenderPass(run->commands, colors, (Uint32)shape.color_count,
                                         shape.depth ? &depth : NULL);
    if (!state->pass)
        return fleck_gpu_fail("begin a render pass", FLECK_ERROR_ARGUMENT, run->error);
    set_viewport(state->pass, viewport,
                 image >= FLECK_IMAGE_BLOOM ? viewport : run->target.scissor);
    return true;
}

// By a shader, which takes any format.
static bool copy_depth(pass_state *state, SDL_Rect rect)
{
    // It reads no constants, so the plan's first will do. With none, nothing will read the copy.
    static const fleck_plan_step fetch = {
        .target = FLECK_IMAGE_DEPTH_COPY,
        .pipeline = {.program = FLECK_PROGRAM_SCREEN, .variant = FLECK_SCREEN_FETCH},
        .images = {FLECK_IMAGE_TARGET},
        .constant_bytes = FLECK_CONSTANTS_ALIGNMENT};
    return !state->run->plan->constant_bytes ||
           (begin_pass(state, FLECK_IMAGE_DEPTH_COPY, rect, true) && find_and_draw(state, &fetch));
}

// SDL resolves only at the end of a pass.
static bool resolve_color(const gpu_run *run, SDL_GPUTexture *copy)
{
    const SDL_GPUColorTargetInfo color = {.texture = run->target.color.texture,
                                          .store_op = SDL_GPU_STOREOP_RESOLVE_AND_STORE,
                                          .resolve_texture = copy};
    SDL_GPURenderPass *pass = SDL_BeginGPURenderPass(run->commands, &color, 1, NULL);
    if (!pass)
        return fleck_gpu_fail("begin a render pass", FLECK_ERROR_ARGUMENT, run->error);

    SDL_EndGPURenderPass(pass);
    return true;
}

static bool copy_color(const gpu_run *run, SDL_Rect rect)
{
    const fleck_sdl_gpu_target *target = &run->target;
    const gpu_image *copy = &run->renderer->images[FLECK_IMAGE_COLOR_COPY];
    if (target->samples != SDL_GPU_SAMPLECOUNT_1)
        return resolve_color(run, copy->texture);
    if (!SDL_GetRectIntersection(&rect, &(SDL_Rect){0, 0, target->width, target->height}, &rect))
        return true;

    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(run->commands);
    if (!pass)
        return fleck_gpu_fail("begin a copy pass", FLECK_ERROR_ARGUMENT, run->error);
    const SDL_GPUTextureLocation from = {
        .texture = target->color.texture, .x = (Uint32)rect.x, .y = (Uint32)rect.y};
    const SDL_GPUTextureLocation to = {.texture = copy->texture, .x = from.x, .y = from.y};
    SDL_CopyGPUTextureToTexture(pass, &from, &to, (Uint32)rect.w, (Uint32)rect.h, 1, false);
    SDL_EndGPUCopyPass(pass);
    return true;
}

static bool run_step(pass_state *state, const fleck_plan_step *step)
{
    if (step->kind == FLECK_STEP_DRAW)
        return find_and_draw(state, step);

    end_pass(state);
    const SDL_Rect rect = {step->rect[0], step->rect[1], step->rect[2], step->rect[3]};
    if (step->kind == FLECK_STEP_PASS)
        return begin_pass(state, step->target, rect, step->clears);
    return step->kind == FLECK_STEP_COPY_COLOR ? copy_color(state->run, rect)
                                               : copy_depth(state, rect);
}

bool fleck_gpu_run_steps(const gpu_run *run)
{
    if (SDL_RectEmpty(&run->target.scissor))
        return true;

    pass_state state = {.run = run};
    bool done = true;
    for (int i = 0; done && i < run->plan->step_count; i++)
        done = run_step(&state, fleck_frame_step(run->plan, i));

    end_pass(&state);
    return done;
}

void fleck_gpu_run_in_pass(const gpu_run *run, SDL_GPURenderPass *pass,
                           SDL_GPUGraphicsPipeline *const *pipelines)
{
    if (SDL_RectEmpty(&run->target.scissor))
        return;

    pass_state state = {.run = run, .pass = pass};
    set_viewport(pass, run->target.viewport, run->target.scissor);
    for (int i = 0; i < run->plan->step_count; i++)
        if (pipelines[i])
            draw(&state, fleck_frame_step(run->plan, i), pipelines[i]);
}
