// What offscreen_open_vulkan returns, for those who record more into its frames.
#ifndef OFFSCREEN_WITH_VULKAN_H
#define OFFSCREEN_WITH_VULKAN_H

#include "offscreen.h"
#include "vulkan_device.h"

typedef struct vulkan_offscreen {
    offscreen base;
    vulkan_device gpu;
    fleck_vulkan *renderer;

    offscreen_frame frame;
    VkCommandBuffer commands;     // from `begin` until `read`
    fleck_vulkan_target target;   // the scene and its depth
    fleck_vulkan_options options; // of its draws
    vulkan_image scene, depth, picture;
    vulkan_buffer pixels;
} vulkan_offscreen;

#endif
