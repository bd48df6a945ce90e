#include "swapchain.h"

#include "../window.h"

#include <SDL_vulkan.h>

#define CHECK(call) require((call) >= VK_SUCCESS, #call " failed")

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static const VkSemaphoreCreateInfo semaphore_info = {.sType =
                                                         VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};

// It takes the first device, and trusts its first queue to draw and present.
static void open_device(swapchain *self)
{
    const char *extensions[16];
    uint32_t count = SDL_arraysize(extensions);
    require(SDL_Vulkan_GetInstanceExtensions(self->window, &count, extensions), SDL_GetError());
    const VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .enabledExtensionCount = count,
                                           .ppEnabledExtensionNames = extensions};
    CHECK(vkCreateInstance(&instance, NULL, &self->instance));
    require(SDL_Vulkan_CreateSurface(self->window, self->instance, &self->surface), SDL_GetError());

    count = 1;
    CHECK(vkEnumeratePhysicalDevices(self->instance, &count, &self->physical_device));
    require(count == 1, "there is no Vulkan device");
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue,
                                       .enabledExtensionCount = 1,
                                       .ppEnabledExtensionNames =
                                           &(const char *){VK_KHR_SWAPCHAIN_EXTENSION_NAME}};
    CHECK(vkCreateDevice(self->physical_device, &device, NULL, &self->device));
    vkGetDeviceQueue(self->device, 0, 0, &self->queue);
}

static void destroy_chain(swapchain *self)
{
    vkDeviceWaitIdle(self->device);
    for (uint32_t i = 0; i < self->image_count; i++) {
        vkDestroyImageView(self->device, self->views[i], NULL);
        vkDestroySemaphore(self->device, self->drawn[i], NULL);
    }
    vkDestroySwapchainKHR(self->device, self->chain, NULL);
    self->chain = VK_NULL_HANDLE;
    self->image_count = 0;
}

// A minimized window gets none.
static void create_chain(swapchain *self)
{
    VkSurfaceCapabilitiesKHR can;
    int width, height;
    CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(self->physical_device, self->surface, &can));
    SDL_Vulkan_GetDrawableSize(self->window, &width, &height);
    self->extent = can.currentExtent.width == UINT32_MAX
                       ? (VkExtent2D){(uint32_t)width, (uint32_t)height}
                       : can.currentExtent;
    if (!self->extent.width || !self->extent.height)
        return;

    const VkSwapchainCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                           .surface = self->surface,
                                           .minImageCount = can.minImageCount,
                                           .imageFormat = self->format,
                                           .imageExtent = self->extent,
                                           .imageArrayLayers = 1,
                                           .imageUsage = self->usage,
                                           .preTransform = can.currentTransform,
                                           .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                           .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    CHECK(vkCreateSwapchainKHR(self->device, &info, NULL, &self->chain));
    CHECK(vkGetSwapchainImagesKHR(self->device, self->chain, &self->image_count, NULL));
    require(self->image_count <= MAX_IMAGES, "the swapchain has too many images");
    CHECK(vkGetSwapchainImagesKHR(self->device, self->chain, &self->image_count, self->images));

    for (uint32_t i = 0; i < self->image_count; i++) {
        const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                            .image = self->images[i],
                                            .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                            .format = self->format,
                                            .subresourceRange = whole_image};
        CHECK(vkCreateImageView(self->device, &view, NULL, &self->views[i]));
        CHECK(vkCreateSemaphore(self->device, &semaphore_info, NULL, &self->drawn[i]));
    }
}

void swapchain_open(swapchain *self, const char *title, int width, int height)
{
    SDL_Init(SDL_INIT_VIDEO);
    *self = (swapchain){.window =
                            SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                             width, height, SDL_WINDOW_VULKAN),
                        .format = VK_FORMAT_B8G8R8A8_SRGB,
                        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    require(self->window, SDL_GetError());
    open_device(self);

    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    CHECK(vkCreateCommandPool(self->device, &pool, NULL, &self->pool));
    const VkCommandBufferAllocateInfo buffers = {.sType =
                                                     VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 .commandPool = self->pool,
                                                 .commandBufferCount = FRAMES_IN_FLIGHT};
    CHECK(vkAllocateCommandBuffers(self->device, &buffers, self->commands));

    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                     .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++) {
        CHECK(vkCreateFence(self->device, &fence, NULL, &self->finished[i]));
        CHECK(vkCreateSemaphore(self->device, &semaphore_info, NULL, &self->acquired[i]));
    }
}

void swapchain_close(swapchain *self)
{
    destroy_chain(self);
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++) {
        vkDestroyFence(self->device, self->finished[i], NULL);
        vkDestroySemaphore(self->device, self->acquired[i], NULL);
    }

    vkDestroyCommandPool(self->device, self->pool, NULL);
    vkDestroyDevice(self->device, NULL);
    vkDestroySurfaceKHR(self->instance, self->surface, NULL);
    vkDestroyInstance(self->instance, NULL);
    SDL_Quit();
}

static void change_layout(const swapchain *self, VkImageLayout from, VkImageLayout to)
{
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .image = self->images[self->current],
                                          .subresourceRange = whole_image};
    vkCmdPipelineBarrier(self->commands[self->frame], VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

VkCommandBuffer swapchain_begin(swapchain *self, VkClearColorValue background)
{
    if (!self->chain)
        create_chain(self);
    if (!self->chain)
        return NULL;

    CHECK(vkWaitForFences(self->device, 1, &self->finished[self->frame], VK_TRUE, UINT64_MAX));
    if (vkAcquireNextImageKHR(self->device, self->chain, UINT64_MAX, self->acquired[self->frame],
                              VK_NULL_HANDLE, &self->current) < VK_SUCCESS) {
        destroy_chain(self);
        return NULL;
    }

    VkCommandBuffer commands = self->commands[self->frame];
    CHECK(vkBeginCommandBuffer(
        commands,
        &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    change_layout(self, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdClearColorImage(commands, self->images[self->current],
                         VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &background, 1, &whole_image);
    return commands;
}

void swapchain_present(swapchain *self)
{
    change_layout(self, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    CHECK(vkEndCommandBuffer(self->commands[self->frame]));

    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .waitSemaphoreCount = 1,
                                 .pWaitSemaphores = &self->acquired[self->frame],
                                 .pWaitDstStageMask =
                                     &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &self->commands[self->frame],
                                 .signalSemaphoreCount = 1,
                                 .pSignalSemaphores = &self->drawn[self->current]};
    CHECK(vkResetFences(self->device, 1, &self->finished[self->frame]));
    CHECK(vkQueueSubmit(self->queue, 1, &submit, self->finished[self->frame]));
    self->frame = (self->frame + 1) % FRAMES_IN_FLIGHT;

    const VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                      .waitSemaphoreCount = 1,
                                      .pWaitSemaphores = &self->drawn[self->current],
                                      .swapchainCount = 1,
                                      .pSwapchains = &self->chain,
                                      .pImageIndices = &self->current};
    if (vkQueuePresentKHR(self->queue, &present) != VK_SUCCESS)
        destroy_chain(self);
}
