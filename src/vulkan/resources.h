// Buffers and images, and their destruction once no frame in flight can be using them.
#ifndef FLECK_VULKAN_RESOURCES_H
#define FLECK_VULKAN_RESOURCES_H

#include "device.h"

#define COUNT_IN(buffer, type) ((int)((buffer).used / sizeof(type)))

// Objects that are destroyed together. Any may be null.
typedef struct vk_resource {
    bool held; // it has room among the retired
    VkBuffer buffer;
    VkImage image;
    VkImageView view;
    VkFramebuffer framebuffer;
    VkPipeline pipeline;
    fleck_vulkan_memory memory;
} vk_resource;

typedef struct vk_heap {
    const vk_device *vk;
    const fleck_allocator *allocator;
    fleck_vulkan_memory_allocator game;
    uint64_t frame; // that is being recorded
    fleck_buffer
        retired; // oldest first. It has room for all that are held, so retiring never fails
    size_t held;
} vk_heap;

// Starts an empty resource, into which objects can then be created.
bool fleck_vk_hold(vk_heap *heap, vk_resource *resource, fleck_error *error);
// Clears it, and destroys its objects after the present frame. Harmless unless it is held.
void fleck_vk_retire(vk_heap *heap, vk_resource *resource);
// Destroys what was retired in the frames before this one.
void fleck_vk_collect(vk_heap *heap, uint64_t frame);

// Each retires what the resource had, and leaves it clear if it fails.
bool fleck_vk_make_buffer(vk_heap *heap, vk_resource *buffer, VkDeviceSize bytes,
                          VkBufferUsageFlags usage, bool mapped, fleck_error *error);
bool fleck_vk_make_view(vk_heap *heap, vk_resource *view, VkImage image, VkFormat format,
                        VkImageViewType type, fleck_error *error);

// A way in which an image is used.
typedef struct vk_access {
    VkImageLayout layout;
    VkPipelineStageFlags stages;
    VkAccessFlags accesses;
} vk_access;

#define VK_SHADER_STAGES \
    (VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT)
#define AS_TEXTURE                                                           \
    ((vk_access){VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, VK_SHADER_STAGES, \
                 VK_ACCESS_SHADER_READ_BIT})
#define AS_COPY_SOURCE                                                                 \
    ((vk_access){VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT, \
                 VK_ACCESS_TRANSFER_READ_BIT})
#define AS_COPY_DESTINATION                                                            \
    ((vk_access){VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT, \
                 VK_ACCESS_TRANSFER_WRITE_BIT})

typedef struct vk_image_shape {
    VkFormat format;
    uint32_t width, height;
    uint32_t layers; // 0 for a plain 2D image, and else it is an array
    uint32_t levels;
    VkImageUsageFlags usage;
} vk_image_shape;

typedef struct vk_image {
    vk_resource resource; // of a game's image, only the handles
    vk_image_shape shape;
    vk_access last; // in the order of recording
} vk_image;

bool fleck_vk_make_image(vk_heap *heap, vk_image *image, vk_image_shape shape, fleck_error *error);
// Makes it again unless it has this format, and is at least so large.
bool fleck_vk_fit_image(vk_heap *heap, vk_image *image, vk_image_shape shape, fleck_error *error);

// Records the barrier between its last use and this one.
void fleck_vk_use_image(const vk_device *vk, VkCommandBuffer commands, vk_image *image,
                        vk_access next);

#endif
