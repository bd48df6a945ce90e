// Images and buffers, each with an allocation of its own.
#include "vulkan_device.h"

static VkResult allocate(const vulkan_device *gpu, VkMemoryRequirements requirements,
                         VkMemoryPropertyFlags wanted, VkDeviceMemory *memory)
{
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &properties);

    for (uint32_t type = 0; type < properties.memoryTypeCount; type++) {
        const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                           .allocationSize = requirements.size,
                                           .memoryTypeIndex = type};
        if ((requirements.memoryTypeBits & (1U << type)) &&
            (properties.memoryTypes[type].propertyFlags & wanted) == wanted)
            return vkAllocateMemory(gpu->device, &info, NULL, memory);
    }
    return VK_ERROR_FEATURE_NOT_PRESENT;
}

static VkImageSubresourceRange whole_image(VkFormat format)
{
    VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT;
    if (format >= VK_FORMAT_D16_UNORM && format <= VK_FORMAT_D32_SFLOAT)
        aspects = VK_IMAGE_ASPECT_DEPTH_BIT;
    else if (format >= VK_FORMAT_D16_UNORM_S8_UINT && format <= VK_FORMAT_D32_SFLOAT_S8_UINT)
        aspects = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    return (VkImageSubresourceRange){aspects, 0, 1, 0, 1};
}

bool vulkan_make_image(const vulkan_device *gpu, vulkan_image *image, VkFormat format,
                       VkExtent2D extent, VkSampleCountFlagBits samples, fleck_error *error)
{
    const VkImageSubresourceRange range = whole_image(format);
    const VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                    VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                    (range.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT
                                         ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                         : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    *image = (vulkan_image){.attachment = {.format = format, .usage = usage}, .extent = extent};
    fleck_vulkan_attachment *made = &image->attachment;

    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = format,
                                    .extent = {extent.width, extent.height, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = samples,
                                    .usage = usage};
    if (!vulkan_check(vkCreateImage(gpu->device, &info, NULL, &made->image), "make an image",
                      error))
        return false;

    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(gpu->device, made->image, &requirements);
    VkResult result =
        allocate(gpu, requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &image->memory);
    if (result == VK_SUCCESS)
        result = vkBindImageMemory(gpu->device, made->image, image->memory, 0);

    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = made->image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = format,
                                        .subresourceRange = range};
    if (result == VK_SUCCESS)
        result = vkCreateImageView(gpu->device, &view, NULL, &made->view);
    return vulkan_check(result, "make an image", error);
}

void vulkan_destroy_image(const vulkan_device *gpu, vulkan_image *image)
{
    vkDestroyImageView(gpu->device, image->attachment.view, NULL);
    vkDestroyImage(gpu->device, image->attachment.image, NULL);
    vkFreeMemory(gpu->device, image->memory, NULL);
    *image = (vulkan_image){0};
}

void vulkan_set_layout(VkCommandBuffer commands, vulkan_image *image, VkImageLayout layout)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = image->attachment.layout,
        .newLayout = layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->attachment.image,
        .subresourceRange = whole_image(image->attachment.format)};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    image->attachment.layout = layout;
}

void vulkan_clear_color(VkCommandBuffer commands, vulkan_image *image, fleck_color color)
{
    const VkImageSubresourceRange range = whole_image(image->attachment.format);
    const VkClearColorValue value = {.float32 = {color.r, color.g, color.b, color.a}};

    vulkan_set_layout(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdClearColorImage(commands, image->attachment.image, image->attachment.layout, &value, 1,
                         &range);
    vulkan_set_layout(commands, image, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
}

void vulkan_clear_depth(VkCommandBuffer commands, vulkan_image *image, float depth)
{
    const VkImageSubresourceRange range = whole_image(image->attachment.format);

    vulkan_set_layout(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdClearDepthStencilImage(commands, image->attachment.image, image->attachment.layout,
                                &(VkClearDepthStencilValue){depth, 0}, 1, &range);
    vulkan_set_layout(commands, image, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
}

bool vulkan_make_buffer(const vulkan_device *gpu, vulkan_buffer *buffer, VkDeviceSize bytes,
                        fleck_error *error)
{
    *buffer = (vulkan_buffer){0};
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = bytes,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                              VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    if (!vulkan_check(vkCreateBuffer(gpu->device, &info, NULL, &buffer->buffer), "make a buffer",
                      error))
        return false;

    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(gpu->device, buffer->buffer, &requirements);
    VkResult result =
        allocate(gpu, requirements,
                 VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                 &buffer->memory);
    if (result == VK_SUCCESS)
        result = vkBindBufferMemory(gpu->device, buffer->buffer, buffer->memory, 0);
    if (result == VK_SUCCESS)
        result = vkMapMemory(gpu->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped);
    return vulkan_check(result, "make a buffer", error);
}

void vulkan_destroy_buffer(const vulkan_device *gpu, vulkan_buffer *buffer)
{
    vkDestroyBuffer(gpu->device, buffer->buffer, NULL);
    vkFreeMemory(gpu->device, buffer->memory, NULL);
    *buffer = (vulkan_buffer){0};
}

void vulkan_download(VkCommandBuffer commands, vulkan_image *image, const vulkan_buffer *buffer)
{
    const VkBufferImageCopy region = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {image->extent.width, image->extent.height, 1}};
    const VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};

    vulkan_set_layout(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, image->attachment.image, image->attachment.layout,
                           buffer->buffer, 1, &region);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);
}
