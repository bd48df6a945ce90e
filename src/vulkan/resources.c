#include "resources.h"

#include <string.h>

typedef struct retired_resource {
    uint64_t frame;
    vk_resource resource;
} retired_resource;

bool fleck_vk_hold(vk_heap *heap, vk_resource *resource, fleck_error *error)
{
    fleck_vk_retire(heap, resource);
    size_t bytes = heap->retired.used + (heap->held + 1) * sizeof(retired_resource);
    if (!fleck_buffer_reserve(&heap->retired, heap->allocator, bytes, true))
        return fleck_fail_memory(error, NULL);

    heap->held++;
    *resource = (vk_resource){.held = true};
    return true;
}

void fleck_vk_retire(vk_heap *heap, vk_resource *resource)
{
    if (!resource->held)
        return;

    const retired_resource retired = {heap->frame, *resource};
    FLECK_ASSERT(heap->held > 0 && heap->retired.used + sizeof retired <= heap->retired.bytes);
    fleck_buffer_append(&heap->retired, heap->allocator, &retired, sizeof retired);
    heap->held--;
    *resource = (vk_resource){0};
}

static void destroy(const vk_heap *heap, const vk_resource *resource)
{
    const vk_device *vk = heap->vk;
    vk->DestroyPipeline(vk->device, resource->pipeline, vk->callbacks);
    vk->DestroyFramebuffer(vk->device, resource->framebuffer, vk->callbacks);
    vk->DestroyImageView(vk->device, resource->view, vk->callbacks);
    vk->DestroyImage(vk->device, resource->image, vk->callbacks);
    vk->DestroyBuffer(vk->device, resource->buffer, vk->callbacks);

    if (!resource->memory.memory)
        return;
    if (heap->game.allocate)
        heap->game.release(heap->game.user, &resource->memory);
    else
        vk->FreeMemory(vk->device, resource->memory.memory, vk->callbacks);
}

void fleck_vk_collect(vk_heap *heap, uint64_t frame)
{
    retired_resource *retired = heap->retired.data;
    int count = 0;
    while (count < COUNT_IN(heap->retired, retired_resource) && retired[count].frame < frame)
        destroy(heap, &retired[count++].resource);
    if (!count)
        return;

    heap->retired.used -= (size_t)count * sizeof *retired;
    memmove(retired, retired + count, heap->retired.used);
}

static VkResult allocate_own(const vk_device *vk, const VkMemoryRequirements *requirements,
                             VkMemoryPropertyFlags properties, fleck_vulkan_memory *memory)
{
    // The specification orders the types so that the first that suits is the best.
    uint32_t type = 0;
    while (type < vk->memory.memoryTypeCount &&
           (!(requirements->memoryTypeBits & (1U << type)) ||
            (vk->memory.memoryTypes[type].propertyFlags & properties) != properties))
        type++;
    if (type == vk->memory.memoryTypeCount)
        return VK_ERROR_FEATURE_NOT_PRESENT;

    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .allocationSize = requirements->size,
                                       .memoryTypeIndex = type};
    VkResult result = vk->AllocateMemory(vk->device, &info, vk->callbacks, &memory->memory);
    if (result != VK_SUCCESS || !(properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
        return result;

    result = vk->MapMemory(vk->device, memory->memory, 0, VK_WHOLE_SIZE, 0, &memory->mapped);
    if (result != VK_SUCCESS)
        vk->FreeMemory(vk->device, memory->memory, vk->callbacks);
    return result;
}

// A command that fails leaves its results undefined, so here and below they are kept only after.
static VkResult allocate(const vk_heap *heap, const VkMemoryRequirements *requirements, bool mapped,
                         vk_resource *resource)
{
    VkMemoryPropertyFlags properties = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    if (mapped)
        properties = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

    fleck_vulkan_memory memory = {0};
    VkResult result = heap->game.allocate
                          ? heap->game.allocate(heap->game.user, requirements, properties, &memory)
                          : allocate_own(heap->vk, requirements, properties, &memory);
    if (result != VK_SUCCESS)
        return result;

    resource->memory = memory;
    return mapped && !memory.mapped ? VK_ERROR_MEMORY_MAP_FAILED : VK_SUCCESS;
}

static bool keep_if_made(vk_heap *heap, vk_resource *resource, VkResult result, const char *action,
                         fleck_error *error)
{
    if (result != VK_SUCCESS)
        fleck_vk_retire(heap, resource);
    return fleck_vk_check(result, action, error);
}

static VkResult create_buffer(const vk_heap *heap, vk_resource *resource,
                              const VkBufferCreateInfo *info, bool mapped)
{
    const vk_device *vk = heap->vk;
    VkBuffer buffer;
    VkResult result = vk->CreateBuffer(vk->device, info, vk->callbacks, &buffer);
    if (result != VK_SUCCESS)
        return result;
    resource->buffer = buffer;

    VkMemoryRequirements requirements;
    vk->GetBufferMemoryRequirements(vk->device, buffer, &requirements);
    result = allocate(heap, &requirements, mapped, resource);
    if (result != VK_SUCCESS)
        return result;
    return vk->BindBufferMemory(vk->device, buffer, resource->memory.memory,
                                resource->memory.offset);
}

bool fleck_vk_make_buffer(vk_heap *heap, vk_resource *buffer, VkDeviceSize bytes,
                          VkBufferUsageFlags usage, bool mapped, fleck_error *error)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage};
    return fleck_vk_hold(heap, buffer, error) &&
           keep_if_made(heap, buffer, create_buffer(heap, buffer, &info, mapped), "make a buffer",
                        error);
}

// An array's view has all its levels and layers. That of a depth image has no stencil.
static VkResult create_view(const vk_device *vk, vk_resource *resource, VkImage image,
                            VkFormat format, VkImageViewType type)
{
    const uint32_t count = type == VK_IMAGE_VIEW_TYPE_2D ? 1 : VK_REMAINING_MIP_LEVELS;
    const VkImageAspectFlags aspect = fleck_vk_aspects(format) & ~VK_IMAGE_ASPECT_STENCIL_BIT;
    const VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image,
                                        .viewType = type,
                                        .format = format,
                                        .subresourceRange = {aspect, 0, count, 0, count}};
    VkImageView view;
    VkResult result = vk->CreateImageView(vk->device, &info, vk->callbacks, &view);
    if (result == VK_SUCCESS)
        resource->view = view;
    return result;
}

bool fleck_vk_make_view(vk_heap *heap, vk_resource *view, VkImage image, VkFormat format,
                        VkImageViewType type, fleck_error *error)
{
    return fleck_vk_hold(heap, view, error) &&
           keep_if_made(heap, view, create_view(heap->vk, view, image, format, type),
                        "make an image view", error);
}

static VkResult create_image(const vk_heap *heap, vk_resource *resource, vk_image_shape shape)
{
    const vk_device *vk = heap->vk;
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = shape.format,
                                    .extent = {shape.width, shape.height, 1},
                                    .mipLevels = FLECK_MAX(shape.levels, 1),
                                    .arrayLayers = FLECK_MAX(shape.layers, 1),
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = shape.usage | VK_IMAGE_USAGE_SAMPLED_BIT};
    VkImage image;
    VkResult result = vk->CreateImage(vk->device, &info, vk->callbacks, &image);
    if (result != VK_SUCCESS)
        return result;
    resource->image = image;

    VkMemoryRequirements requirements;
    vk->GetImageMemoryRequirements(vk->device, image, &requirements);
    result = allocate(heap, &requirements, false, resource);
    if (result == VK_SUCCESS)
        result = vk->BindImageMemory(vk->device, image, resource->memory.memory,
                                     resource->memory.offset);
    if (result != VK_SUCCESS)
        return result;
    return create_view(vk, resource, image, shape.format,
                       shape.layers ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D);
}

bool fleck_vk_make_image(vk_heap *heap, vk_image *image, vk_image_shape shape, fleck_error *error)
{
    image->shape = shape;
    image->last = (vk_access){VK_IMAGE_LAYOUT_UNDEFINED, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, 0};
    return fleck_vk_hold(heap, &image->resource, error) &&
           keep_if_made(heap, &image->resource, create_image(heap, &image->resource, shape),
                        "make an image", error);
}

bool fleck_vk_fit_image(vk_heap *heap, vk_image *image, vk_image_shape shape, fleck_error *error)
{
    const vk_image_shape had = image->shape;
    if (!image->resource.held || had.format != shape.format)
        return fleck_vk_make_image(heap, image, shape, error);
    if (had.width >= shape.width && had.height >= shape.height)
        return true;

    // It never shrinks, so that targets of several sizes share it.
    shape.width = FLECK_MAX(shape.width, had.width);
    shape.height = FLECK_MAX(shape.height, had.height);
    return fleck_vk_make_image(heap, image, shape, error);
}

void fleck_vk_use_image(const vk_device *vk, VkCommandBuffer commands, vk_image *image,
                        vk_access next)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = image->last.accesses,
        .dstAccessMask = next.accesses,
        .oldLayout = image->last.layout,
        .newLayout = next.layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->resource.image,
        .subresourceRange = {fleck_vk_aspects(image->shape.format), 0,
                             FLECK_MAX(image->shape.levels, 1), 0,
                             FLECK_MAX(image->shape.layers, 1)}};
    vk->CmdPipelineBarrier(commands, image->last.stages, next.stages, 0, 0, NULL, 0, NULL, 1,
                           &barrier);
    image->last = next;
}
