#include "vulkan_device.h"

#include "core/base/support.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 16, MAX_FAMILIES = 16 };

bool vulkan_check(VkResult result, const char *action, fleck_error *error)
{
    if (result == VK_SUCCESS)
        return true;
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        return fleck_fail(error, FLECK_ERROR_MEMORY, NULL, NULL,
                          "Vulkan could not %s: out of memory", action);
    if (result == VK_ERROR_DEVICE_LOST)
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "Vulkan could not %s: the device is lost", action);
    return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                      "Vulkan could not %s: VkResult %d", action, (int)result);
}

// -1 if it has no queue that both draws and computes.
static int find_family(VkPhysicalDevice physical, bool *has_timestamps)
{
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);

    for (uint32_t i = 0; i < count; i++) {
        *has_timestamps = families[i].timestampValidBits != 0;
        if ((families[i].queueFlags & wanted) == wanted)
            return (int)i;
    }
    return -1;
}

static int rank_of(VkPhysicalDeviceType type)
{
    const char *wanted = getenv("FLECK_DEVICE");
    if (wanted && strcmp(wanted, "software") == 0)
        return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 0;
    if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
        return 3;
    return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

static bool choose_device(vulkan_device *gpu)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vkEnumeratePhysicalDevices(gpu->instance, &count, devices) < 0)
        return false;

    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        bool has_timestamps;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (rank_of(properties.deviceType) <= best || find_family(devices[i], &has_timestamps) < 0)
            continue;

        best = rank_of(properties.deviceType);
        gpu->physical = devices[i];
        gpu->properties = properties;
    }
    return best > 0;
}

static bool create_device(vulkan_device *gpu, fleck_error *error)
{
    gpu->family = (uint32_t)find_family(gpu->physical, &gpu->has_timestamps);
    VkPhysicalDeviceFeatures supported;
    vkGetPhysicalDeviceFeatures(gpu->physical, &supported);

    const VkPhysicalDeviceVulkan13Features dynamic_rendering = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .dynamicRendering = VK_TRUE};
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = gpu->family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = gpu->properties.apiVersion >= VK_API_VERSION_1_3 ? &dynamic_rendering : NULL,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .pEnabledFeatures =
            &(VkPhysicalDeviceFeatures){.independentBlend = supported.independentBlend}};
    VkDevice device;
    if (!vulkan_check(vkCreateDevice(gpu->physical, &info, NULL, &device), "open the device",
                      error))
        return false;
    gpu->device = device;
    vkGetDeviceQueue(device, gpu->family, 0, &gpu->queue);

    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = gpu->family};
    return vulkan_check(vkCreateCommandPool(device, &pool, NULL, &gpu->pool), "make a command pool",
                        error);
}

bool vulkan_open(vulkan_device *gpu, fleck_error *error)
{
    *gpu = (vulkan_device){0};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pApplicationName = "fleck",
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};

    VkInstance instance;
    if (vkCreateInstance(&info, NULL, &instance) == VK_SUCCESS)
        gpu->instance = instance;
    if (!gpu->instance || !choose_device(gpu))
        return fleck_fail(
            error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
            "there is no Vulkan driver that can draw; on Debian, install mesa-vulkan-drivers");
    return create_device(gpu, error);
}

void vulkan_close(vulkan_device *gpu)
{
    if (gpu->device)
        vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
    vkDestroyDevice(gpu->device, NULL);
    vkDestroyInstance(gpu->instance, NULL);
    *gpu = (vulkan_device){0};
}

fleck_vulkan_definition vulkan_definition(const vulkan_device *gpu)
{
    return fleck_vulkan_defaults(vkGetInstanceProcAddr, gpu->instance, gpu->physical, gpu->device);
}

VkCommandBuffer vulkan_begin(const vulkan_device *gpu, fleck_error *error)
{
    const VkCommandBufferAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandPool = gpu->pool,
                                              .commandBufferCount = 1};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};

    VkCommandBuffer commands = NULL;
    if (vulkan_check(vkAllocateCommandBuffers(gpu->device, &info, &commands),
                     "make a command buffer", error) &&
        vulkan_check(vkBeginCommandBuffer(commands, &begin), "begin a command buffer", error))
        return commands;

    vkFreeCommandBuffers(gpu->device, gpu->pool, 1, &commands);
    return NULL;
}

bool vulkan_finish(const vulkan_device *gpu, VkCommandBuffer commands, fleck_error *error)
{
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    bool done = vulkan_check(vkEndCommandBuffer(commands), "record the frame", error) &&
                vulkan_check(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE),
                             "submit the frame", error) &&
                vulkan_check(vkQueueWaitIdle(gpu->queue), "finish the frame", error);

    vkFreeCommandBuffers(gpu->device, gpu->pool, 1, &commands);
    return done;
}
