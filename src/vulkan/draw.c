// The calls that record: each describes the game's target, and carries out the plan for it.
#include "renderer.h"

static bool check_attachment(const fleck_vulkan_attachment *attachment, bool depth,
                             bool needs_image, fleck_error *error)
{
    const char *name = depth ? "depth" : "colour";
    if (!attachment->format)
        return true;
    if (depth != ((fleck_vk_aspects(attachment->format) & VK_IMAGE_ASPECT_DEPTH_BIT) != 0))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "the target's %s has the VkFormat %d, which is not of that kind", name,
                          (int)attachment->format);
    if (needs_image && (!attachment->image || !attachment->view ||
                        attachment->layout == VK_IMAGE_LAYOUT_UNDEFINED))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "the target's %s needs an image, a view, and a layout that is defined",
                          name);
    return true;
}

static bool check_target(const fleck_vulkan_target *target, bool needs_images, fleck_error *error)
{
    const unsigned samples = target->samples;
    if (!target->extent.width || !target->extent.height ||
        !(target->color.format || target->depth.format))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "the target needs an extent, and the format of a colour or a depth");
    if (!samples || (samples & (samples - 1)))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "the target has %u samples, which is no power of two", samples);
    if (target->other_color_count >= (target->color.format ? FLECK_VULKAN_MAX_ATTACHMENTS : 1))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "the target has %u other colours; there may be up to %d, after a first",
                          target->other_color_count, FLECK_VULKAN_MAX_ATTACHMENTS - 1);
    return check_attachment(&target->color, false, needs_images, error) &&
           check_attachment(&target->depth, true, needs_images, error);
}

static VkRect2D or_whole(VkRect2D rect, VkExtent2D extent)
{
    return rect.extent.width ? rect : (VkRect2D){.extent = extent};
}

// The run must have its renderer, commands and error.
static bool open_run(vk_run *run, bool has_subject, const fleck_vulkan_target *target,
                     const fleck_vulkan_options *options, bool needs_images)
{
    if (!run->renderer || !run->commands || !has_subject || !target) {
        fleck_fail(run->error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                   "this call needs a renderer, a command buffer, something to draw and a target");
        return false;
    }

    run->target = fleck_vulkan_target_defaults(0, 0);
    run->options = fleck_vulkan_options_defaults();
    run->draw_options = fleck_draw_defaults();
    fleck_adopt(&run->target, sizeof run->target, target);
    fleck_adopt(&run->options, sizeof run->options, options);
    fleck_adopt(&run->draw_options, sizeof run->draw_options, run->options.draw);

    fleck_vulkan_target *ours = &run->target;
    ours->viewport = or_whole(ours->viewport, ours->extent);
    ours->scissor = fleck_vk_intersect(or_whole(ours->scissor, ours->extent), ours->viewport);
    ours->scissor = fleck_vk_intersect(ours->scissor, (VkRect2D){.extent = ours->extent});
    return check_target(ours, needs_images, run->error);
}

static int depth_bits(VkFormat format)
{
    if (format == VK_FORMAT_UNDEFINED)
        return 0;
    return format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_D16_UNORM_S8_UINT ? 16 : 24;
}

static fleck_plan_target describe(const vk_run *run)
{
    const fleck_vulkan_target *target = &run->target;
    const VkRect2D viewport = target->viewport;
    const VkFormat color = target->color.format;
    return (fleck_plan_target){
        .size = sizeof(fleck_plan_target),
        .viewport = {viewport.offset.x, viewport.offset.y, (int)viewport.extent.width,
                     (int)viewport.extent.height},
        .rows_from_top = true,
        .flips_y = true,
        .draws_indirect = true,
        .depth_range = {0, 1},
        .encodes_srgb = color == VK_FORMAT_R8G8B8A8_SRGB || color == VK_FORMAT_B8G8R8A8_SRGB ||
                        color == VK_FORMAT_A8B8G8R8_SRGB_PACK32,
        .has_color = color != VK_FORMAT_UNDEFINED,
        .depth_bits = depth_bits(target->depth.format),
        .has_game_depth = run->options.scene_depth != VK_NULL_HANDLE,
        .has_game_color = run->options.scene_color != VK_NULL_HANDLE,
        .copies_depth = !target->staged && (target->depth.usage & VK_IMAGE_USAGE_SAMPLED_BIT),
        .copies_color = !target->staged && (target->color.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT),
        .one_pass = target->staged};
}

static bool plan_and_upload(vk_run *run, const fleck_draw_list *list)
{
    fleck_plan_target planned = describe(run);
    planned.zero_to_one = list->depth_zero_to_one;
    planned.remaps_depth = !list->depth_zero_to_one;
    planned.reversed_depth = list->reversed_depth;

    run->plan =
        fleck_planner_draw(run->renderer->planner, list, &planned, &run->draw_options, run->error);
    return run->plan && fleck_vk_upload(run);
}

static bool close_run(const vk_run *run, bool done)
{
    // Some of the uploads may be missing, so all are made again.
    if (!done || !run->plan) {
        fleck_vk_retire_meshes(run->renderer);
        fleck_planner_reset(run->renderer->planner, NULL);
        return false;
    }

    if (run->plan->shortfall && run->error)
        *run->error = *run->plan->shortfall;
    return !run->plan->shortfall;
}

bool fleck_vulkan_draw(fleck_vulkan *renderer, VkCommandBuffer commands,
                       const fleck_draw_list *list, const fleck_vulkan_target *target,
                       const fleck_vulkan_options *options, fleck_error *error)
{
    vk_run run = {.renderer = renderer, .commands = commands, .error = error};
    if (!open_run(&run, list != NULL, target, options, true))
        return false;

    run.target.staged = false;
    return close_run(&run, plan_and_upload(&run, list) && fleck_vk_run_steps(&run));
}

static bool keep_draws(vk_run *run)
{
    fleck_vulkan *renderer = run->renderer;
    vk_pass_shape shape;
    if (!fleck_vk_find_pass_shape(run, FLECK_IMAGE_TARGET, false, &shape))
        return false;

    for (int i = 0; i < run->plan->step_count; i++) {
        const fleck_plan_step *step = fleck_frame_step(run->plan, i);
        FLECK_ASSERT(step->target == FLECK_IMAGE_TARGET); // the plan has one pass, and no copies
        if (step->kind != FLECK_STEP_DRAW)
            continue;
        if (!fleck_vk_find_draw(run, step, &shape, VK_NULL_HANDLE))
            return false;
        if (!fleck_buffer_append(&renderer->staged, &renderer->allocator, &run->draw,
                                 sizeof run->draw))
            return fleck_fail_memory(run->error, NULL);
    }
    return true;
}

bool fleck_vulkan_stage(fleck_vulkan *renderer, VkCommandBuffer commands,
                        const fleck_draw_list *list, const fleck_vulkan_target *target,
                        const fleck_vulkan_options *options, fleck_vulkan_staged *staged,
                        fleck_error *error)
{
    if (!staged)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "staging needs a fleck_vulkan_staged to fill");
    *staged = (fleck_vulkan_staged){0};
    vk_run run = {.renderer = renderer, .commands = commands, .error = error};
    if (!open_run(&run, list != NULL, target, options, false))
        return false;

    run.target.staged = true;
    const int first = COUNT_IN(renderer->staged, vk_draw);
    bool done = plan_and_upload(&run, list) && keep_draws(&run);
    *staged = (fleck_vulkan_staged){renderer->heap.frame, first,
                                    COUNT_IN(renderer->staged, vk_draw) - first,
                                    run.target.viewport, run.target.scissor};
    return close_run(&run, done);
}

bool fleck_vulkan_draw_staged(fleck_vulkan *renderer, VkCommandBuffer commands,
                              const fleck_vulkan_staged *staged)
{
    if (!staged->count)
        return true;
    if (staged->frame != renderer->heap.frame)
        return false;

    FLECK_ASSERT(staged->first + staged->count <= COUNT_IN(renderer->staged, vk_draw));
    const vk_draw *draws = (const vk_draw *)renderer->staged.data + staged->first;
    vk_draw bound = {0};
    fleck_vk_set_viewport(&renderer->vk, commands, staged->viewport, staged->scissor);
    for (int i = 0; i < staged->count; i++)
        fleck_vk_record_draw(renderer, commands, &draws[i], &bound);
    return true;
}

static bool compile_pipeline(const vk_run *run, fleck_pipeline pipeline, fleck_plan_image image)
{
    vk_pipeline_key key = {.pipeline = pipeline};
    if (run->target.staged && run->target.depth_is_read_only)
        key.pipeline.writes_depth = false;
    if (image == FLECK_IMAGE_DEPTH_COPY)
        key.reads_samples = run->target.samples != VK_SAMPLE_COUNT_1_BIT;

    return fleck_vk_find_pass_shape(run, image, image != FLECK_IMAGE_TARGET, &key.pass) &&
           fleck_vk_find_pipeline(run->renderer, &key, run->error);
}

bool fleck_vulkan_prepare(fleck_vulkan *renderer, VkCommandBuffer commands,
                          const fleck_preparation *preparation, const fleck_vulkan_target *target,
                          const fleck_vulkan_options *options, fleck_error *error)
{
    vk_run run = {.renderer = renderer, .commands = commands, .error = error};
    if (!open_run(&run, preparation != NULL, target, options, false))
        return false;

    const fleck_plan_target planned = describe(&run);
    run.plan =
        fleck_planner_prepare(renderer->planner, preparation, &planned, &run.draw_options, error);
    bool done = run.plan && fleck_vk_upload(&run);
    for (int i = 0; done && i < run.plan->step_count; i++) {
        const fleck_plan_step *step = fleck_frame_step(run.plan, i);
        done = compile_pipeline(&run, step->pipeline, step->target);
    }

    const fleck_pipeline fetch = {.program = FLECK_PROGRAM_SCREEN, .variant = FLECK_SCREEN_FETCH};
    if (done && planned.depth_bits && planned.copies_depth)
        done = compile_pipeline(&run, fetch, FLECK_IMAGE_DEPTH_COPY);
    return close_run(&run, done);
}

bool fleck_vulkan_make_picture(fleck_vulkan *renderer, VkCommandBuffer commands, VkImageView source,
                               const fleck_look *look, const fleck_vulkan_target *target,
                               fleck_error *error)
{
    vk_run run = {.renderer = renderer, .commands = commands, .error = error};
    if (!open_run(&run, source != VK_NULL_HANDLE, target, NULL, true))
        return false;

    run.target.staged = false;
    run.target.depth.format = VK_FORMAT_UNDEFINED;
    run.options.scene_color = source;
    if (!check_target(&run.target, true, error))
        return false;

    const fleck_look plain = fleck_look_defaults();
    const fleck_plan_target planned = describe(&run);
    run.plan = fleck_planner_picture(renderer->planner, look ? look : &plain, &planned, error);
    return run.plan && fleck_vk_upload(&run) && fleck_vk_run_steps(&run);
}
