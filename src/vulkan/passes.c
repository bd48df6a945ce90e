// Records a plan's steps in render passes of the renderer's own. An image of its own is ready to be
// read whenever no pass or copy is writing it.
#include "renderer.h"

#define AS_COLOR_ATTACHMENT                                     \
    ((vk_access){VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,      \
                 VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, \
                 VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT})
#define AS_DEPTH_ATTACHMENT                                        \
    ((vk_access){VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, \
                 VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |      \
                     VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,    \
                 VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT |     \
                     VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT})

typedef struct pass_state {
    vk_run *run;
    const vk_device *vk;
    vk_image color, depth; // the game's
    VkFramebuffer target_framebuffer;
    fleck_plan_image open; // what the open pass draws to, or FLECK_IMAGE_NONE
    vk_pass_shape shape;
    vk_draw bound;
} pass_state;

// Nothing is known of what the game does before and after.
static vk_access game_access(const fleck_vulkan_attachment *attachment)
{
    return (vk_access){attachment->layout, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
}

static vk_image game_image(const fleck_vulkan_attachment *attachment)
{
    return (vk_image){.resource = {.image = attachment->image, .view = attachment->view},
                      .shape = {.format = attachment->format},
                      .last = game_access(attachment)};
}

// Half floats lose faint particles once the sum is large, so a target of whole ones gets those.
static VkFormat own_format(const vk_run *run, fleck_plan_image image)
{
    const VkFormat whole = VK_FORMAT_R32G32B32A32_SFLOAT;
    if (image == FLECK_IMAGE_DEPTH_COPY)
        return VK_FORMAT_R32_SFLOAT;
    if (image == FLECK_IMAGE_SUMS && run->target.color.format == whole)
        return whole;
    return VK_FORMAT_R16G16B16A16_SFLOAT;
}

bool fleck_vk_find_pass_shape(const vk_run *run, fleck_plan_image image, bool clears,
                              vk_pass_shape *shape)
{
    const fleck_vulkan_target *target = &run->target;
    *shape = (vk_pass_shape){.samples = VK_SAMPLE_COUNT_1_BIT};

    if (image == FLECK_IMAGE_TARGET) {
        shape->samples = target->samples;
        shape->color_count = target->color.format ? 1 : 0;
        shape->colors[0] = target->color.format;
        shape->depth = target->depth.format;
    } else {
        shape->color_count = image == FLECK_IMAGE_SUMS ? FLECK_SUM_COUNT : 1;
        for (uint32_t i = 0; i < shape->color_count; i++)
            shape->colors[i] = own_format(run, image);
    }
    shape->written_count = shape->color_count;
    if (image != FLECK_IMAGE_TARGET || !target->staged)
        return fleck_vk_find_render_pass(run->renderer, shape, clears, run->error);

    shape->render_pass = target->render_pass;
    shape->subpass = target->subpass;
    shape->stencil = target->stencil_format;
    for (uint32_t i = 0; i < target->other_color_count; i++)
        shape->colors[shape->color_count++] = target->other_color_formats[i];
    return true;
}

static void end_pass(pass_state *state)
{
    if (state->open == FLECK_IMAGE_NONE)
        return;

    vk_run *run = state->run;
    state->vk->CmdEndRenderPass(run->commands);
    for (uint32_t i = 0; state->open != FLECK_IMAGE_TARGET && i < state->shape.color_count; i++)
        fleck_vk_use_image(state->vk, run->commands, &run->renderer->images[state->open + i],
                           AS_TEXTURE);
    state->open = FLECK_IMAGE_NONE;
}

typedef struct attachment_list {
    vk_image *images[FLECK_SUM_COUNT];
    uint32_t count;
    VkExtent2D extent;
} attachment_list;

// A level of bloom is sampled from 0 to 1, so it must have its exact size.
static bool size_image(const vk_run *run, fleck_plan_image name, vk_image_shape shape)
{
    vk_image *image = &run->renderer->images[name];
    if (name >= FLECK_IMAGE_BLOOM &&
        (image->shape.width != shape.width || image->shape.height != shape.height))
        return fleck_vk_make_image(&run->renderer->heap, image, shape, run->error);
    return fleck_vk_fit_image(&run->renderer->heap, image, shape, run->error);
}

static bool list_attachments(pass_state *state, fleck_plan_image image, VkRect2D viewport,
                             attachment_list *list)
{
    const vk_run *run = state->run;
    *list = (attachment_list){.extent = image >= FLECK_IMAGE_BLOOM ? viewport.extent
                                                                   : run->target.extent};

    if (image == FLECK_IMAGE_TARGET) {
        if (state->color.shape.format)
            list->images[list->count++] = &state->color;
        if (state->depth.shape.format)
            list->images[list->count++] = &state->depth;
        return true;
    }

    const vk_image_shape shape = {.format = state->shape.colors[0],
                                  .width = list->extent.width,
                                  .height = list->extent.height,
                                  .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    for (; list->count < state->shape.color_count; list->count++) {
        list->images[list->count] = &run->renderer->images[image + list->count];
        if (!size_image(run, image + list->count, shape))
            return false;
    }
    return true;
}

// It lasts for this frame alone, since the game may destroy its views at any time after.
static VkFramebuffer make_framebuffer(const pass_state *state, const attachment_list *list)
{
    const vk_device *vk = state->vk;
    vk_heap *heap = &state->run->renderer->heap;
    VkImageView views[FLECK_SUM_COUNT];
    for (uint32_t i = 0; i < list->count; i++)
        views[i] = list->images[i]->resource.view;

    const VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                          .renderPass = state->shape.render_pass,
                                          .attachmentCount = list->count,
                                          .pAttachments = views,
                                          .width = list->extent.width,
                                          .height = list->extent.height,
                                          .layers = 1};
    vk_resource resource = {0};
    if (!fleck_vk_hold(heap, &resource, state->run->error))
        return VK_NULL_HANDLE;

    VkFramebuffer framebuffer;
    if (!fleck_vk_check(vk->CreateFramebuffer(vk->device, &info, vk->callbacks, &framebuffer),
                        "make a framebuffer", state->run->error))
        framebuffer = VK_NULL_HANDLE;
    resource.framebuffer = framebuffer;
    fleck_vk_retire(heap, &resource);
    return framebuffer;
}

static VkRect2D rect_of(const fleck_plan_step *step)
{
    return (VkRect2D){{step->rect[0], step->rect[1]},
                      {(uint32_t)step->rect[2], (uint32_t)step->rect[3]}};
}

static bool begin_pass(pass_state *state, fleck_plan_image image, VkRect2D viewport, bool clears)
{
    vk_run *run = state->run;
    attachment_list list;
    if (!fleck_vk_find_pass_shape(run, image, clears, &state->shape) ||
        !list_attachments(state, image, viewport, &list))
        return false;

    VkFramebuffer framebuffer =
        image == FLECK_IMAGE_TARGET ? state->target_framebuffer : VK_NULL_HANDLE;
    if (!framebuffer)
        framebuffer = make_framebuffer(state, &list);
    if (!framebuffer)
        return false;
    if (image == FLECK_IMAGE_TARGET)
        state->target_framebuffer = framebuffer;

    for (uint32_t i = 0; i < list.count; i++)
        fleck_vk_use_image(state->vk, run->commands, list.images[i],
                           list.images[i] == &state->depth ? AS_DEPTH_ATTACHMENT
                                                           : AS_COLOR_ATTACHMENT);

    const VkClearValue black = {.color.float32 = {0, 0, 0, 1}};
    const VkClearValue clear_values[FLECK_SUM_COUNT] = {black, black, black};
    const VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = state->shape.render_pass,
        .framebuffer = framebuffer,
        .renderArea = image >= FLECK_IMAGE_BLOOM ? viewport : run->target.scissor,
        .clearValueCount = clears ? list.count : 0,
        .pClearValues = clear_values};
    state->vk->CmdBeginRenderPass(run->commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    fleck_vk_set_viewport(state->vk, run->commands, viewport, info.renderArea);
    state->open = image;
    return true;
}

static bool draw(pass_state *state, const fleck_plan_step *step, VkImageView source)
{
    vk_run *run = state->run;
    FLECK_ASSERT(state->open == step->target);
    if (!fleck_vk_find_draw(run, step, &state->shape, source))
        return false;

    fleck_vk_record_draw(run->renderer, run->commands, &run->draw, &state->bound);
    return true;
}

// By a shader, which takes any format and any number of samples.
static bool copy_depth(pass_state *state, VkRect2D rect)
{
    vk_run *run = state->run;
    vk_resource depth_only = {0};
    if (!fleck_vk_make_view(&run->renderer->heap, &depth_only, state->depth.resource.image,
                            state->depth.shape.format, VK_IMAGE_VIEW_TYPE_2D, run->error))
        return false;
    VkImageView source = depth_only.view;
    fleck_vk_retire(&run->renderer->heap, &depth_only);

    // It reads no constants, so the plan's first will do.
    const fleck_plan_step fetch = {
        .target = FLECK_IMAGE_DEPTH_COPY,
        .pipeline = {.program = FLECK_PROGRAM_SCREEN, .variant = FLECK_SCREEN_FETCH},
        .constant_bytes = FLECK_CONSTANTS_ALIGNMENT,
        .count = 1};
    fleck_vk_use_image(state->vk, run->commands, &state->depth, AS_TEXTURE);
    return begin_pass(state, FLECK_IMAGE_DEPTH_COPY, rect, true) && draw(state, &fetch, source);
}

static bool copy_color(pass_state *state, VkRect2D rect)
{
    vk_run *run = state->run;
    vk_image *copy = &run->renderer->images[FLECK_IMAGE_COLOR_COPY];
    const vk_image_shape shape = {.format = state->color.shape.format,
                                  .width = run->target.extent.width,
                                  .height = run->target.extent.height,
                                  .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                           VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    if (!size_image(run, FLECK_IMAGE_COLOR_COPY, shape))
        return false;

    rect = fleck_vk_intersect(rect, (VkRect2D){.extent = run->target.extent});
    const VkImageSubresourceLayers layers = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkOffset3D offset = {rect.offset.x, rect.offset.y, 0};
    const VkExtent3D extent = {rect.extent.width, rect.extent.height, 1};
    fleck_vk_use_image(state->vk, run->commands, &state->color, AS_COPY_SOURCE);
    fleck_vk_use_image(state->vk, run->commands, copy, AS_COPY_DESTINATION);

    if (extent.width && run->target.samples == VK_SAMPLE_COUNT_1_BIT)
        state->vk->CmdCopyImage(run->commands, state->color.resource.image,
                                state->color.last.layout, copy->resource.image, copy->last.layout,
                                1, &(VkImageCopy){layers, offset, layers, offset, extent});
    else if (extent.width)
        state->vk->CmdResolveImage(run->commands, state->color.resource.image,
                                   state->color.last.layout, copy->resource.image,
                                   copy->last.layout, 1,
                                   &(VkImageResolve){layers, offset, layers, offset, extent});

    fleck_vk_use_image(state->vk, run->commands, copy, AS_TEXTURE);
    return true;
}

static bool run_step(pass_state *state, const fleck_plan_step *step)
{
    if (step->kind == FLECK_STEP_DRAW)
        return draw(state, step, VK_NULL_HANDLE);

    end_pass(state);
    if (step->kind == FLECK_STEP_PASS)
        return begin_pass(state, step->target, rect_of(step), step->clears);
    if (step->kind == FLECK_STEP_COPY_COLOR)
        return copy_color(state, rect_of(step));

    // With no draw after it, there are no constants either.
    return !state->run->constants.buffer || copy_depth(state, rect_of(step));
}

bool fleck_vk_run_steps(vk_run *run)
{
    const fleck_vulkan_target *target = &run->target;
    pass_state state = {.run = run,
                        .vk = &run->renderer->vk,
                        .color = game_image(&target->color),
                        .depth = game_image(&target->depth)};
    if (!run->plan->step_count || !target->scissor.extent.width)
        return true;

    bool done = true;
    for (int i = 0; done && i < run->plan->step_count; i++)
        done = run_step(&state, fleck_frame_step(run->plan, i));

    end_pass(&state);
    if (target->color.format)
        fleck_vk_use_image(state.vk, run->commands, &state.color, game_access(&target->color));
    if (target->depth.format)
        fleck_vk_use_image(state.vk, run->commands, &state.depth, game_access(&target->depth));
    return done;
}
