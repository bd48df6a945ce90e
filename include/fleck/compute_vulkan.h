// Compute shaders on Vulkan 1.0 or later. Link fleck::compute_vulkan, and see docs/gpu.md.
//
// Unlike the renderer, it submits commands of its own, within calls on its worlds and within
// fleck_view_draw. So no other thread may use the queue during those. Draw on the same queue, and
// submit what draws a list before its view draws again or its world is destroyed.
#ifndef FLECK_COMPUTE_VULKAN_H
#define FLECK_COMPUTE_VULKAN_H

#include "fleck/compute.h"
#include "fleck/vulkan.h"

#ifdef __cplusplus
extern "C" {
#endif

// `vulkan` is what a renderer takes. The queue's family must do graphics and compute. If the device
// has too few storage buffers, this still succeeds: emitters then run on the CPU, and say so.
// fleck_compute_destroy waits for the queue, and must come before vkDestroyDevice.
FLECK_API fleck_compute *fleck_compute_create_vulkan(const fleck_vulkan_definition *vulkan,
                                                     VkQueue queue, uint32_t queue_family,
                                                     const fleck_compute_definition *definition,
                                                     fleck_error *error);

#ifdef __cplusplus
}
#endif
#endif
