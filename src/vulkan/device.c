#include "device.h"

static bool load_functions(vk_device *vk, const fleck_vulkan_definition *definition,
                           fleck_error *error)
{
#define LOAD(name, loader, owner)                                     \
    vk->name = (PFN_vk##name)(loader)(owner, "vk" #name);             \
    if (!vk->name)                                                    \
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL, \
                          "the Vulkan loader has no %s", "vk" #name);
#define FROM_INSTANCE(name) LOAD(name, definition->loader, definition->instance)
#define FROM_DEVICE(name) LOAD(name, vk->GetDeviceProcAddr, definition->device)
    VK_INSTANCE_FUNCTIONS(FROM_INSTANCE)
    VK_DEVICE_FUNCTIONS(FROM_DEVICE)
#undef LOAD
#undef FROM_INSTANCE
#undef FROM_DEVICE
    return true;
}

bool fleck_vk_device_open(vk_device *vk, const fleck_vulkan_definition *definition,
                          fleck_error *error)
{
    *vk = (vk_device){.device = definition->device,
                      .physical_device = definition->physical_device,
                      .callbacks = definition->callbacks};
    if (!load_functions(vk, definition, error))
        return false;

    VkPhysicalDeviceProperties properties;
    vk->GetPhysicalDeviceProperties(vk->physical_device, &properties);
    vk->GetPhysicalDeviceMemoryProperties(vk->physical_device, &vk->memory);
    vk->limits = properties.limits;
    return true;
}

bool fleck_vk_supports(const vk_device *vk, VkFormat format, VkFormatFeatureFlags features)
{
    VkFormatProperties properties;
    vk->GetPhysicalDeviceFormatProperties(vk->physical_device, format, &properties);
    return (properties.optimalTilingFeatures & features) == features;
}

VkImageAspectFlags fleck_vk_aspects(VkFormat format)
{
    switch (format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D32_SFLOAT:
        return VK_IMAGE_ASPECT_DEPTH_BIT;
    case VK_FORMAT_D16_UNORM_S8_UINT:
    case VK_FORMAT_D24_UNORM_S8_UINT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT:
        return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    default:
        return VK_IMAGE_ASPECT_COLOR_BIT;
    }
}

bool fleck_vk_check(VkResult result, const char *action, fleck_error *error)
{
    switch (result) {
    case VK_SUCCESS:
        return true;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return fleck_fail(error, FLECK_ERROR_MEMORY, NULL, NULL,
                          "Vulkan could not %s: the %s is out of memory", action,
                          result == VK_ERROR_OUT_OF_HOST_MEMORY ? "host" : "device");
    case VK_ERROR_DEVICE_LOST:
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "Vulkan could not %s: the device is lost; destroy the renderer, and "
                          "create another with the new device",
                          action);
    default:
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "Vulkan could not %s: VkResult %d", action, (int)result);
    }
}
