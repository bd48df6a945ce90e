// The calls that record: each describes the game's target, and carries out the plan for it.
#include "renderer.h"

static bool is_depth_format(SDL_GPUTextureFormat format)
{
    return format >= SDL_GPU_TEXTUREFORMAT_D16_UNORM &&
           format <= SDL_GPU_TEXTUREFORMAT_D32_FLOAT_S8_UINT;
}

static bool check_attachment(const fleck_sdl_gpu_attachment *attachment, bool depth,
                             bool needs_texture, fleck_error *error)
{
    const char *name = depth ? "depth" : "colour";
    if (attachment->format ? depth != is_depth_format(attachment->format)
                           : attachment->texture != NULL)
        return fleck_fail(
            error, FLECK_ERROR_ARGUMENT, NULL, NULL,
            "the target's %s has the SDL_GPUTextureFormat %d, which is not of that kind", name,
            (int)attachment->format);
    if (needs_texture && attachment->format && !attachment->texture)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "the target's %s needs a texture", name);
    return true;
}

static bool check_target(const fleck_sdl_gpu_target *target, bool needs_textures,
                         fleck_error *error)
{
    if (target->width < 1 || target->height < 1 || !(target->color.format || target->depth.format))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "the target needs a size, and the format of a colour or a depth");
    if ((unsigned)target->samples > SDL_GPU_SAMPLECOUNT_8)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "the target's `samples` is %d, which is no SDL_GPUSampleCount",
                          (int)target->samples);
    return check_attachment(&target->color, false, needs_textures, error) &&
           check_attachment(&target->depth, true, needs_textures, error);
}

static SDL_Rect intersect(SDL_Rect a, SDL_Rect b)
{
    SDL_Rect both;
    return SDL_GetRectIntersection(&a, &b, &both) ? both : (SDL_Rect){0};
}

// The run must have its renderer, commands and error.
static bool open_run(gpu_run *run, bool has_subject, const fleck_sdl_gpu_target *target,
                     const fleck_sdl_gpu_options *options, bool needs_textures)
{
    if (run->renderer)
        run->renderer->staged.plan = NULL;
    if (!run->renderer || !run->commands || !has_subject || !target) {
        fleck_fail(run->error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                   "this call needs a renderer, a command buffer, something to draw and a target");
        return false;
    }

    run->target = fleck_sdl_gpu_target_defaults(0, 0);
    run->options = fleck_sdl_gpu_options_defaults();
    run->draw_options = fleck_draw_defaults();
    fleck_adopt(&run->target, sizeof run->target, target);
    fleck_adopt(&run->options, sizeof run->options, options);
    fleck_adopt(&run->draw_options, sizeof run->draw_options, run->options.draw);

    fleck_sdl_gpu_target *ours = &run->target;
    const SDL_Rect whole = {0, 0, ours->width, ours->height};
    if (!ours->viewport.w)
        ours->viewport = whole;
    ours->scissor =
        intersect(intersect(ours->scissor.w ? ours->scissor : whole, ours->viewport), whole);
    return check_target(ours, needs_textures, run->error);
}

static int depth_bits(SDL_GPUTextureFormat format)
{
    if (format == SDL_GPU_TEXTUREFORMAT_INVALID)
        return 0;
    return format == SDL_GPU_TEXTUREFORMAT_D16_UNORM ? 16 : 24;
}

// SDL has +Y up in clip space and row 0 at the top, on every API.
static fleck_plan_target describe(const gpu_run *run)
{
    const fleck_sdl_gpu_target *target = &run->target;
    const SDL_GPUTextureFormat color = target->color.format;
    return (fleck_plan_target){.size = sizeof(fleck_plan_target),
                               .viewport = {target->viewport.x, target->viewport.y,
                                            target->viewport.w, target->viewport.h},
                               .rows_from_top = true,
                               .depth_range = {0, 1},
                               .encodes_srgb = color == SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM_SRGB ||
                                               color == SDL_GPU_TEXTUREFORMAT_B8G8R8A8_UNORM_SRGB,
                               .has_color = color != SDL_GPU_TEXTUREFORMAT_INVALID,
                               .depth_bits = depth_bits(target->depth.format),
                               .has_game_depth = run->options.scene_depth != NULL,
                               .has_game_color = run->options.scene_color != NULL,
                               .copies_depth = !target->staged && target->depth.readable &&
                                               target->samples == SDL_GPU_SAMPLECOUNT_1,
                               .copies_color = !target->staged && target->color.readable,
                               .one_pass = target->staged};
}

static bool plan_and_upload(gpu_run *run, const fleck_draw_list *list)
{
    fleck_plan_target planned = describe(run);
    planned.zero_to_one = list->depth_zero_to_one;
    planned.remaps_depth = !list->depth_zero_to_one;
    planned.reversed_depth = list->reversed_depth;

    run->plan =
        fleck_planner_draw(run->renderer->planner, list, &planned, &run->draw_options, run->error);
    return run->plan && fleck_gpu_upload(run);
}

static bool close_run(const gpu_run *run, bool done)
{
    // Some of the uploads may be missing, so all are made again.
    if (!done || !run->plan) {
        fleck_gpu_release_meshes(run->renderer);
        fleck_planner_reset(run->renderer->planner, NULL);
        return false;
    }

    if (run->plan->shortfall && run->error)
        *run->error = *run->plan->shortfall;
    return !run->plan->shortfall;
}

bool fleck_sdl_gpu_draw(fleck_sdl_gpu *renderer, SDL_GPUCommandBuffer *commands,
                        const fleck_draw_list *list, const fleck_sdl_gpu_target *target,
                        const fleck_sdl_gpu_options *options, fleck_error *error)
{
    gpu_run run = {.renderer = renderer, .commands = commands, .error = error};
    if (!open_run(&run, list != NULL, target, options, true))
        return false;

    run.target.staged = false;
    return close_run(&run, plan_and_upload(&run, list) && fleck_gpu_run_steps(&run));
}

// Finds the pipeline of each draw, and NULL for any other step.
static bool find_pipelines(const gpu_run *run)
{
    fleck_sdl_gpu *renderer = run->renderer;
    fleck_buffer *found = &renderer->staged_pipelines;
    if (!fleck_buffer_reserve(found, &renderer->allocator,
                              (size_t)run->plan->step_count * sizeof(SDL_GPUGraphicsPipeline *),
                              false))
        return fleck_fail_memory(run->error, NULL);

    SDL_GPUGraphicsPipeline **pipelines = found->data;
    for (int i = 0; i < run->plan->step_count; i++) {
        const fleck_plan_step *step = fleck_frame_step(run->plan, i);
        pipelines[i] = NULL;
        if (step->kind != FLECK_STEP_DRAW)
            continue;

        pipelines[i] = fleck_gpu_find_pipeline(renderer, step->pipeline,
                                               fleck_gpu_pass_shape(run, step->target), run->error);
        if (!pipelines[i])
            return false;
    }
    return true;
}

bool fleck_sdl_gpu_stage(fleck_sdl_gpu *renderer, SDL_GPUCommandBuffer *commands,
                         const fleck_draw_list *list, const fleck_sdl_gpu_target *target,
                         const fleck_sdl_gpu_options *options, fleck_error *error)
{
    gpu_run run = {.renderer = renderer, .commands = commands, .error = error};
    if (!open_run(&run, list != NULL, target, options, false))
        return false;

    run.target.staged = true;
    const bool done = plan_and_upload(&run, list) && find_pipelines(&run);
    if (done)
        renderer->staged = run;
    return close_run(&run, done);
}

void fleck_sdl_gpu_draw_staged(fleck_sdl_gpu *renderer, SDL_GPUCommandBuffer *commands,
                               SDL_GPURenderPass *pass)
{
    renderer->staged.commands = commands;
    if (renderer->staged.plan)
        fleck_gpu_run_in_pass(&renderer->staged, pass, renderer->staged_pipelines.data);
}

bool fleck_sdl_gpu_prepare(fleck_sdl_gpu *renderer, SDL_GPUCommandBuffer *commands,
                           const fleck_preparation *preparation, const fleck_sdl_gpu_target *target,
                           const fleck_sdl_gpu_options *options, fleck_error *error)
{
    gpu_run run = {.renderer = renderer, .commands = commands, .error = error};
    if (!open_run(&run, preparation != NULL, target, options, false))
        return false;

    const fleck_plan_target planned = describe(&run);
    run.plan =
        fleck_planner_prepare(renderer->planner, preparation, &planned, &run.draw_options, error);
    bool done = run.plan && fleck_gpu_upload(&run) && find_pipelines(&run);

    const fleck_pipeline fetch = {.program = FLECK_PROGRAM_SCREEN, .variant = FLECK_SCREEN_FETCH};
    if (done && planned.depth_bits && planned.copies_depth)
        done = fleck_gpu_find_pipeline(renderer, fetch,
                                       fleck_gpu_pass_shape(&run, FLECK_IMAGE_DEPTH_COPY),
                                       error) != NULL;
    return close_run(&run, done);
}

bool fleck_sdl_gpu_make_picture(fleck_sdl_gpu *renderer, SDL_GPUCommandBuffer *commands,
                                SDL_GPUTexture *source, const fleck_look *look,
                                const fleck_sdl_gpu_target *target, fleck_error *error)
{
    gpu_run run = {.renderer = renderer, .commands = commands, .error = error};
    if (!open_run(&run, source != NULL, target, NULL, true))
        return false;

    run.target.depth = (fleck_sdl_gpu_attachment){0};
    run.options.scene_color = source;
    if (!check_target(&run.target, true, error))
        return false;

    const fleck_look plain = fleck_look_defaults();
    const fleck_plan_target planned = describe(&run);
    run.plan = fleck_planner_picture(renderer->planner, look ? look : &plain, &planned, error);
    return run.plan && fleck_gpu_upload(&run) && fleck_gpu_run_steps(&run);
}
