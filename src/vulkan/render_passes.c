// Makes the render passes of the renderer's own draws, and keeps them.
#include "renderer.h"

#include <string.h>

typedef struct kept_render_pass {
    vk_pass_shape shape; // with no `render_pass`
    bool clears;
    VkRenderPass render_pass;
} kept_render_pass;

static VkResult create_render_pass(const vk_device *vk, kept_render_pass *kept)
{
    const vk_pass_shape *shape = &kept->shape;
    const uint32_t count = shape->color_count + (shape->depth ? 1 : 0);
    VkAttachmentDescription attachments[FLECK_SUM_COUNT + 1];
    VkAttachmentReference references[FLECK_SUM_COUNT + 1];
    FLECK_ASSERT(shape->color_count <= FLECK_SUM_COUNT);

    for (uint32_t i = 0; i < count; i++) {
        bool color = i < shape->color_count;
        VkImageLayout layout = color ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                                     : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
        references[i] = (VkAttachmentReference){i, layout};
        attachments[i] = (VkAttachmentDescription){
            .format = color ? shape->colors[i] : shape->depth,
            .samples = shape->samples,
            .loadOp = kept->clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE,
            .initialLayout = layout,
            .finalLayout = layout};
    }

    const VkSubpassDescription subpass = {
        .colorAttachmentCount = shape->color_count,
        .pColorAttachments = references,
        .pDepthStencilAttachment = shape->depth ? &references[shape->color_count] : NULL};
    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = count,
                                         .pAttachments = attachments,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass};
    return vk->CreateRenderPass(vk->device, &info, vk->callbacks, &kept->render_pass);
}

bool fleck_vk_find_render_pass(fleck_vulkan *renderer, vk_pass_shape *shape, bool clears,
                               fleck_error *error)
{
    fleck_buffer *all = &renderer->render_passes;
    for (int i = 0; i < COUNT_IN(*all, kept_render_pass); i++) {
        const kept_render_pass *kept = (const kept_render_pass *)all->data + i;
        if (kept->clears == clears && memcmp(&kept->shape, shape, sizeof *shape) == 0) {
            shape->render_pass = kept->render_pass;
            return true;
        }
    }

    kept_render_pass made = {.shape = *shape, .clears = clears};
    if (!fleck_buffer_reserve(all, &renderer->allocator, all->used + sizeof made, true))
        return fleck_fail_memory(error, NULL);
    if (!fleck_vk_check(create_render_pass(&renderer->vk, &made), "make a render pass", error))
        return false;

    shape->render_pass = made.render_pass;
    return fleck_buffer_append(all, &renderer->allocator, &made, sizeof made);
}

void fleck_vk_destroy_render_passes(fleck_vulkan *renderer)
{
    const vk_device *vk = &renderer->vk;
    const kept_render_pass *all = renderer->render_passes.data;
    for (int i = 0; i < COUNT_IN(renderer->render_passes, kept_render_pass); i++)
        vk->DestroyRenderPass(vk->device, all[i].render_pass, vk->callbacks);
}
