// The Vulkan chores of any game: a window, a device and a swapchain. Nothing here is about Fleck.
#ifndef SWAPCHAIN_H
#define SWAPCHAIN_H

#include <SDL.h>
#include <vulkan/vulkan.h>

enum { FRAMES_IN_FLIGHT = 2, MAX_IMAGES = 8 };

typedef struct swapchain {
    SDL_Window *window;
    VkInstance instance;
    VkSurfaceKHR surface;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;

    VkSwapchainKHR chain;
    VkFormat format; // an sRGB one
    VkImageUsageFlags usage;
    VkExtent2D extent;
    uint32_t image_count, current;
    VkImage images[MAX_IMAGES];
    VkImageView views[MAX_IMAGES];
    VkSemaphore drawn[MAX_IMAGES];

    unsigned frame;
    VkCommandBuffer commands[FRAMES_IN_FLIGHT];
    VkFence finished[FRAMES_IN_FLIGHT];
    VkSemaphore acquired[FRAMES_IN_FLIGHT];
} swapchain;

void swapchain_open(swapchain *self, const char *title, int width, int height);
void swapchain_close(swapchain *self);

// Waits for the frame of FRAMES_IN_FLIGHT ago, and clears the next image, which is left in
// VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL. NULL if there is none to draw to just now.
VkCommandBuffer swapchain_begin(swapchain *self, VkClearColorValue background);
void swapchain_present(swapchain *self);

#endif
