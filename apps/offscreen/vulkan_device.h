// A Vulkan device with no window, and the plainest images and buffers.
#ifndef OFFSCREEN_VULKAN_DEVICE_H
#define OFFSCREEN_VULKAN_DEVICE_H

#include "fleck/vulkan.h"

typedef struct vulkan_device {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice device;
    VkQueue queue; // for graphics and compute
    uint32_t family;
    VkCommandPool pool;
    bool has_timestamps;
} vulkan_device;

// Takes a GPU before a software driver, unless FLECK_DEVICE is "software". It has dynamic rendering
// and independent blending where the device does. Closing is harmless after a failure.
bool vulkan_open(vulkan_device *gpu, fleck_error *error);
void vulkan_close(vulkan_device *gpu);

fleck_vulkan_definition vulkan_definition(const vulkan_device *gpu);

// False unless it is VK_SUCCESS. `action` completes "Vulkan could not".
bool vulkan_check(VkResult result, const char *action, fleck_error *error);

// Returns a new command buffer that is recording, or NULL.
VkCommandBuffer vulkan_begin(const vulkan_device *gpu, fleck_error *error);
// Submits it, waits for the queue, and frees it.
bool vulkan_finish(const vulkan_device *gpu, VkCommandBuffer commands, fleck_error *error);

typedef struct vulkan_image {
    fleck_vulkan_attachment attachment;
    VkExtent2D extent;
    VkDeviceMemory memory;
} vulkan_image;

// Destroying is harmless after a failure, and for all zeros.
bool vulkan_make_image(const vulkan_device *gpu, vulkan_image *image, VkFormat format,
                       VkExtent2D extent, VkSampleCountFlagBits samples, fleck_error *error);
void vulkan_destroy_image(const vulkan_device *gpu, vulkan_image *image);

// Orders all that was recorded before against all that follows.
void vulkan_set_layout(VkCommandBuffer commands, vulkan_image *image, VkImageLayout layout);
// Each leaves it in its layout as an attachment.
void vulkan_clear_color(VkCommandBuffer commands, vulkan_image *image, fleck_color color);
void vulkan_clear_depth(VkCommandBuffer commands, vulkan_image *image, float depth);

typedef struct vulkan_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *mapped;
} vulkan_buffer;

// For copies to and from the host.
bool vulkan_make_buffer(const vulkan_device *gpu, vulkan_buffer *buffer, VkDeviceSize bytes,
                        fleck_error *error);
void vulkan_destroy_buffer(const vulkan_device *gpu, vulkan_buffer *buffer);

// The host can read the buffer once the commands have finished.
void vulkan_download(VkCommandBuffer commands, vulkan_image *image, const vulkan_buffer *buffer);

#endif
