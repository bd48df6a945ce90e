// The game's attachments and passes in Vulkan.
#include "offscreen/with_vulkan.h"
#include "rig.h"

static const VkExtent2D extent = {SIDE, SIDE};

// A black target, with the depth of a wall at z = 0, and a command buffer that is recording.
typedef struct game_frame {
    const vulkan_device *gpu;
    fleck_vulkan *renderer;
    VkCommandBuffer commands;
    vulkan_image color, depth;
    fleck_vulkan_target target;
} game_frame;

static game_frame begin_frame(rig *r, VkFormat depth_format, VkSampleCountFlagBits samples)
{
    const vulkan_offscreen *vulkan = (vulkan_offscreen *)r->other;
    game_frame frame = {.gpu = &vulkan->gpu,
                        .renderer = vulkan->renderer,
                        .commands = vulkan_begin(&vulkan->gpu, NULL),
                        .target = fleck_vulkan_target_defaults(SIDE, SIDE)};
    assert_true(vulkan_make_image(frame.gpu, &frame.color, VK_FORMAT_R8G8B8A8_UNORM, extent,
                                  samples, NULL));
    assert_true(vulkan_make_image(frame.gpu, &frame.depth, depth_format, extent, samples, NULL));
    vulkan_clear_color(frame.commands, &frame.color, (fleck_color){0, 0, 0, 1});
    vulkan_clear_depth(frame.commands, &frame.depth, 0.5F);

    frame.target.samples = samples;
    frame.target.color = frame.color.attachment;
    frame.target.depth = frame.depth.attachment;
    fleck_vulkan_next_frame(frame.renderer);
    r->list.color_space = FLECK_GAMMA;
    return frame;
}

static void end_frame(rig *r, game_frame *frame)
{
    vulkan_image resolved = {0};
    if (frame->target.samples != VK_SAMPLE_COUNT_1_BIT) {
        const VkImageSubresourceLayers layers = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
        assert_true(vulkan_make_image(frame->gpu, &resolved, VK_FORMAT_R8G8B8A8_UNORM, extent,
                                      VK_SAMPLE_COUNT_1_BIT, NULL));
        vulkan_set_layout(frame->commands, &frame->color, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        vulkan_set_layout(frame->commands, &resolved, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        vkCmdResolveImage(
            frame->commands, frame->color.attachment.image, frame->color.attachment.layout,
            resolved.attachment.image, resolved.attachment.layout, 1,
            &(VkImageResolve){
                .srcSubresource = layers, .dstSubresource = layers, .extent = {SIDE, SIDE, 1}});
    }

    vulkan_buffer pixels;
    assert_true(vulkan_make_buffer(frame->gpu, &pixels, sizeof r->pixels, NULL));
    vulkan_download(frame->commands, resolved.memory ? &resolved : &frame->color, &pixels);
    assert_true(vulkan_finish(frame->gpu, frame->commands, NULL));
    memcpy(r->pixels, pixels.mapped, sizeof r->pixels);

    // The renderer's own views of these images must go first.
    fleck_vulkan_next_frame(frame->renderer);
    vulkan_destroy_buffer(frame->gpu, &pixels);
    vulkan_destroy_image(frame->gpu, &resolved);
    vulkan_destroy_image(frame->gpu, &frame->color);
    vulkan_destroy_image(frame->gpu, &frame->depth);
}

static void draw_frame(rig *r, game_frame *frame, const fleck_vulkan_options *options)
{
    fleck_error error;
    if (!fleck_vulkan_draw(frame->renderer, frame->commands, &r->list, &frame->target, options,
                           &error))
        fail_msg("%s", error.message);
}

RIG_TEST(depth_hides_and_softens_in_any_format_and_with_samples)
{
    static const VkFormat formats[] = {VK_FORMAT_D16_UNORM, VK_FORMAT_D32_SFLOAT,
                                       VK_FORMAT_D32_SFLOAT_S8_UINT};
    add_depth_probes(r);
    for (int i = 0; i < 3 * 4; i++) {
        r->list.transparency = (fleck_transparency)(i % 2);
        game_frame frame =
            begin_frame(r, formats[i / 4], i & 2 ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT);
        draw_frame(r, &frame, NULL);
        end_frame(r, &frame);
        assert_depth_probes(r);
    }
}

RIG_TEST(samples_cover_an_edge_by_its_fraction_and_distort)
{
    add_haze_over_red(r);
    add_quad(r, fleck_xyz(-3.05F, 4, 1), 1, WHITE);
    game_frame frame = begin_frame(r, VK_FORMAT_D32_SFLOAT, VK_SAMPLE_COUNT_4_BIT);
    draw_frame(r, &frame, NULL);
    end_frame(r, &frame);
    assert_haze_over_red(r);
    assert_pixel(r, 14, 10, 128, 128, 128);
}

RIG_TEST(the_scissor_is_followed_and_the_layouts_are_left_as_they_were)
{
    add_quad(r, fleck_xyz(0, 0, 1), 10, WHITE)->soft = 1;
    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        game_frame frame = begin_frame(r, VK_FORMAT_D32_SFLOAT, VK_SAMPLE_COUNT_1_BIT);
        vulkan_set_layout(frame.commands, &frame.color, VK_IMAGE_LAYOUT_GENERAL);
        frame.target.color = frame.color.attachment;
        frame.target.scissor = (VkRect2D){{90, 20}, {30, 5}};
        draw_frame(r, &frame, NULL);
        end_frame(r, &frame);
        assert_int_equal(count_lit(r), 50);
        assert_pixel(r, 90, 20, 255, 255, 255);
    }
}

typedef struct game_pass {
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
} game_pass;

static game_pass make_pass(const game_frame *frame)
{
    const fleck_vulkan_attachment *images[2] = {&frame->target.color, &frame->target.depth};
    VkAttachmentDescription attachments[2];
    VkAttachmentReference references[2];
    for (uint32_t i = 0; i < 2; i++) {
        attachments[i] = (VkAttachmentDescription){.format = images[i]->format,
                                                   .samples = frame->target.samples,
                                                   .initialLayout = images[i]->layout,
                                                   .finalLayout = images[i]->layout};
        references[i] = (VkAttachmentReference){i, images[i]->layout};
    }

    game_pass pass;
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                          .pColorAttachments = references,
                                          .pDepthStencilAttachment = &references[1]};
    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 2,
                                         .pAttachments = attachments,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass};
    assert_int_equal(vkCreateRenderPass(frame->gpu->device, &info, NULL, &pass.render_pass),
                     VK_SUCCESS);
    const VkFramebufferCreateInfo framebuffer = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = pass.render_pass,
        .attachmentCount = 2,
        .pAttachments = (VkImageView[]){images[0]->view, images[1]->view},
        .width = SIDE,
        .height = SIDE,
        .layers = 1};
    assert_int_equal(vkCreateFramebuffer(frame->gpu->device, &framebuffer, NULL, &pass.framebuffer),
                     VK_SUCCESS);
    return pass;
}

// With no render pass, it is dynamic rendering.
static void draw_in_pass(const game_frame *frame, game_pass pass, const fleck_vulkan_staged *staged,
                         int count)
{
    const VkRenderingAttachmentInfo color = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = frame->target.color.view,
                                             .imageLayout = frame->target.color.layout};
    const VkRenderingAttachmentInfo depth = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = frame->target.depth.view,
                                             .imageLayout = frame->target.depth.layout};
    if (pass.render_pass)
        vkCmdBeginRenderPass(
            frame->commands,
            &(VkRenderPassBeginInfo){.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = pass.render_pass,
                                     .framebuffer = pass.framebuffer,
                                     .renderArea.extent = extent},
            VK_SUBPASS_CONTENTS_INLINE);
    else
        vkCmdBeginRendering(frame->commands,
                            &(VkRenderingInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                               .renderArea.extent = extent,
                                               .layerCount = 1,
                                               .colorAttachmentCount = 1,
                                               .pColorAttachments = &color,
                                               .pDepthAttachment = &depth});

    for (int i = 0; i < count; i++)
        assert_true(fleck_vulkan_draw_staged(frame->renderer, frame->commands, &staged[i]));

    if (pass.render_pass)
        vkCmdEndRenderPass(frame->commands);
    else
        vkCmdEndRendering(frame->commands);
}

RIG_TEST(staged_lists_are_drawn_in_a_render_pass_or_by_dynamic_rendering)
{
    add_depth_probes(r);
    for (int i = 0; i < 4; i++) {
        game_frame frame = begin_frame(r, VK_FORMAT_D32_SFLOAT,
                                       i & 2 ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT);
        const game_pass pass = i & 1 ? make_pass(&frame) : (game_pass){0};
        frame.target.render_pass = pass.render_pass;

        vulkan_image scene_depth;
        assert_true(vulkan_make_image(frame.gpu, &scene_depth, VK_FORMAT_R32_SFLOAT, extent,
                                      VK_SAMPLE_COUNT_1_BIT, NULL));
        vulkan_clear_color(frame.commands, &scene_depth, (fleck_color){0.5F, 0, 0, 0});
        vulkan_set_layout(frame.commands, &scene_depth, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
        fleck_vulkan_options options = fleck_vulkan_options_defaults();
        options.scene_depth = scene_depth.attachment.view;

        // The second list has another material and a new texture, and must not disturb the first.
        fleck_vulkan_staged staged[2];
        assert_true(fleck_vulkan_stage(frame.renderer, frame.commands, &r->list, &frame.target,
                                       &options, &staged[0], NULL));
        const fleck_material first = r->materials[2];
        r->materials[2].image = quarters_image(16 + 15 * i);
        r->materials[2].pivot[1] = -1.5F;
        r->materials[1].emissive = 0;
        r->materials[1].blend = FLECK_BLEND_ADDITIVE;
        assert_true(fleck_vulkan_stage(frame.renderer, frame.commands, &r->list, &frame.target,
                                       &options, &staged[1], NULL));
        r->materials[1] = r->materials[2] = first;
        r->materials[1].soft = 4;

        draw_in_pass(&frame, pass, staged, 2);
        end_frame(r, &frame);
        assert_depth_probes(r);
        assert_pixel(r, 75, 15, 255, 0, 0);
        assert_false(fleck_vulkan_draw_staged(frame.renderer, NULL, &staged[0]));

        vulkan_destroy_image(frame.gpu, &scene_depth);
        vkDestroyFramebuffer(frame.gpu->device, pass.framebuffer, NULL);
        vkDestroyRenderPass(frame.gpu->device, pass.render_pass, NULL);
    }
}

RIG_TEST(what_a_target_cannot_give_is_said_and_the_rest_is_drawn)
{
    add_depth_probes(r);
    game_frame frame = begin_frame(r, VK_FORMAT_D32_SFLOAT, VK_SAMPLE_COUNT_1_BIT);
    frame.target.depth.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    fleck_error error;
    assert_false(
        fleck_vulkan_draw(frame.renderer, frame.commands, &r->list, &frame.target, NULL, &error));
    assert_mentions(error.message, "soft particles were drawn hard");

    frame.target.color.format = VK_FORMAT_D16_UNORM;
    assert_false(
        fleck_vulkan_draw(frame.renderer, frame.commands, &r->list, &frame.target, NULL, &error));
    assert_mentions(error.message, "not of that kind");
    end_frame(r, &frame);
    assert_pixel(r, 20, 50, 0, 0, 0);
    assert_pixel(r, 50, 50, 255, 255, 255);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(depth_hides_and_softens_in_any_format_and_with_samples),
        RIG_CASE(samples_cover_an_edge_by_its_fraction_and_distort),
        RIG_CASE(the_scissor_is_followed_and_the_layouts_are_left_as_they_were),
        RIG_CASE(staged_lists_are_drawn_in_a_render_pass_or_by_dynamic_rendering),
        RIG_CASE(what_a_target_cannot_give_is_said_and_the_rest_is_drawn),
    };
    return RUN_ON_EACH_API(tests);
}
