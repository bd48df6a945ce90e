// Prepares and stages with Vulkan 1.0, for a render pass of the game's.
#include "fleck/vulkan.h"
#include "../0.1/expect.h"

int main(void)
{
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    EXPECT(
        vkCreateInstance(&(VkInstanceCreateInfo){.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO},
                         NULL, &instance) == VK_SUCCESS);
    EXPECT(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical) >= VK_SUCCESS);
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    EXPECT(vkCreateDevice(physical,
                          &(VkDeviceCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                                .queueCreateInfoCount = 1,
                                                .pQueueCreateInfos = &queue},
                          NULL, &device) == VK_SUCCESS);

    VkCommandPool pool;
    VkCommandBuffer commands;
    vkCreateCommandPool(
        device, &(VkCommandPoolCreateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO},
        NULL, &pool);
    vkAllocateCommandBuffers(
        device,
        &(VkCommandBufferAllocateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = pool,
                                       .commandBufferCount = 1},
        &commands);
    vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){
                                       .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});

    fleck_vulkan_target target = fleck_vulkan_target_defaults(8, 8);
    target.color.format = VK_FORMAT_R8G8B8A8_UNORM;
    target.staged = true;
    const VkAttachmentDescription color = {.format = target.color.format,
                                           .samples = target.samples,
                                           .initialLayout = target.color.layout,
                                           .finalLayout = target.color.layout};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                          .pColorAttachments =
                                              &(VkAttachmentReference){0, target.color.layout}};
    vkCreateRenderPass(device,
                       &(VkRenderPassCreateInfo){.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                                 .attachmentCount = 1,
                                                 .pAttachments = &color,
                                                 .subpassCount = 1,
                                                 .pSubpasses = &subpass},
                       NULL, &target.render_pass);

    int blocks = 0;
    fleck_vulkan_definition definition =
        fleck_vulkan_defaults(vkGetInstanceProcAddr, instance, physical, device);
    definition.allocator = counting(&blocks);
    fleck_vulkan *renderer = fleck_vulkan_create(&definition, NULL);
    fleck_effect *effect =
        effect_of("{\"emitters\": [{\"emission\": {\"bursts\": [{\"count\": 1}]}}]}", NULL);
    const fleck_preparation preparation = fleck_preparation_defaults(&effect, 1);
    const fleck_vulkan_options options = fleck_vulkan_options_defaults();
    EXPECT(fleck_vulkan_prepare(renderer, commands, &preparation, &target, &options, NULL));

    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_view *view = fleck_view_create(NULL, NULL);
    const fleck_camera camera = fleck_camera_defaults(8, 8);
    fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.1);
    fleck_vulkan_staged staged;
    EXPECT(fleck_vulkan_stage(renderer, commands, fleck_view_draw(view, world, &camera), &target,
                              &options, &staged, NULL));

    fleck_render_stats stats = {.size = sizeof stats};
    fleck_vulkan_measure(renderer, &stats);
    EXPECT(stats.draw_calls == 1 && stats.pipelines == 1 && stats.uploaded_bytes == 0);
    fleck_vulkan_next_frame(renderer);
    EXPECT(!fleck_vulkan_draw_staged(renderer, commands, &staged));

    vkDestroyCommandPool(device, pool, NULL);
    fleck_vulkan_destroy(renderer);
    EXPECT(blocks == 0);
    vkDestroyRenderPass(device, target.render_pass, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    fleck_view_destroy(view);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return 0;
}
