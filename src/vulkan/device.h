// The game's device: its functions, what it can do, and its errors.
#ifndef FLECK_VULKAN_DEVICE_H
#define FLECK_VULKAN_DEVICE_H

#include "core/base/support.h"

#include "fleck/vulkan.h"

// clang-format off
#define VK_INSTANCE_FUNCTIONS(X) \
    X(GetDeviceProcAddr) X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceProperties)

#define VK_DEVICE_FUNCTIONS(X) \
    X(AllocateDescriptorSets) X(AllocateMemory) X(BindBufferMemory) X(BindImageMemory) \
    X(CmdBeginRenderPass) X(CmdBindDescriptorSets) X(CmdBindIndexBuffer) X(CmdBindPipeline) \
    X(CmdBindVertexBuffers) X(CmdClearColorImage) X(CmdCopyBuffer) X(CmdCopyBufferToImage) \
    X(CmdCopyImage) X(CmdDraw) X(CmdDrawIndexed) X(CmdEndRenderPass) X(CmdPipelineBarrier) \
    X(CmdResolveImage) X(CmdSetScissor) X(CmdSetViewport) X(CreateBuffer) X(CreateDescriptorPool) \
    X(CreateDescriptorSetLayout) X(CreateFramebuffer) X(CreateGraphicsPipelines) X(CreateImage) \
    X(CreateImageView) X(CreatePipelineLayout) X(CreateRenderPass) X(CreateSampler) \
    X(CreateShaderModule) X(DestroyBuffer) X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) \
    X(DestroyFramebuffer) X(DestroyImage) X(DestroyImageView) X(DestroyPipeline) \
    X(DestroyPipelineLayout) X(DestroyRenderPass) X(DestroySampler) X(DestroyShaderModule) \
    X(FreeMemory) X(GetBufferMemoryRequirements) X(GetImageMemoryRequirements) X(MapMemory) \
    X(ResetDescriptorPool) X(UpdateDescriptorSets) X(CmdDrawIndexedIndirect) X(CmdDrawIndirect) \
    VK_COMPUTE_FUNCTIONS(X)

#define VK_COMPUTE_FUNCTIONS(X) \
    X(AllocateCommandBuffers) X(BeginCommandBuffer) X(CmdDispatch) X(CmdDispatchIndirect) \
    X(CreateCommandPool) X(CreateComputePipelines) X(CreateFence) X(DestroyCommandPool) \
    X(DestroyFence) X(EndCommandBuffer) X(QueueSubmit) X(QueueWaitIdle) X(ResetFences) \
    X(WaitForFences)
// clang-format on

typedef struct vk_device {
#define X(name) PFN_vk##name name;
    VK_INSTANCE_FUNCTIONS(X)
    VK_DEVICE_FUNCTIONS(X)
#undef X
    VkDevice device;
    VkPhysicalDevice physical_device;
    const VkAllocationCallbacks *callbacks;
    VkPhysicalDeviceMemoryProperties memory;
    VkPhysicalDeviceLimits limits;
} vk_device;

bool fleck_vk_device_open(vk_device *vk, const fleck_vulkan_definition *definition,
                          fleck_error *error);

// Whether images of this format have all these features.
bool fleck_vk_supports(const vk_device *vk, VkFormat format, VkFormatFeatureFlags features);
VkImageAspectFlags fleck_vk_aspects(VkFormat format);

// False unless it is VK_SUCCESS. `action` completes "Vulkan could not".
bool fleck_vk_check(VkResult result, const char *action, fleck_error *error);

#endif
