// Makes and ends the device of Vulkan, and keeps its buffers.
#include "queue.h"

#include "fleck/compute_vulkan.h"

static bool create_buffer(fleck_device *device, fleck_device_buffer *buffer, size_t bytes,
                          bool readable)
{
    vk_compute *self = (vk_compute *)device;
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    if (!readable)
        usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;

    vk_resource *resource = fleck_allocate(self->heap.allocator, sizeof *resource);
    if (!resource)
        return false;
    *resource = (vk_resource){0};
    if (!fleck_vk_make_buffer(&self->heap, resource, bytes, usage, readable, NULL)) {
        fleck_release(self->heap.allocator, resource, sizeof *resource);
        return false;
    }
    buffer->pointer = resource;
    memcpy(&buffer->handle, &resource->buffer, sizeof buffer->handle);
    return true;
}

// It is freed after a submission that follows the game's last, which may draw from it.
static void destroy_buffer(fleck_device *device, fleck_device_buffer *buffer)
{
    vk_compute *self = (vk_compute *)device;
    fleck_vk_record(self);
    fleck_vk_retire(&self->heap, buffer->pointer);
    fleck_release(self->heap.allocator, buffer->pointer, sizeof(vk_resource));
}

static void record_copy(vk_compute *self, VkBuffer from, const fleck_device_buffer *to,
                        VkBufferCopy region)
{
    self->vk.CmdCopyBuffer(self->recording->commands, from, buffer_of(to), 1, &region);
    fleck_vk_order(self);
}

static void write_buffer(fleck_device *device, const fleck_device_buffer *to, size_t offset,
                         const void *data, size_t bytes)
{
    vk_compute *self = (vk_compute *)device;
    VkDescriptorBufferInfo staged;
    if (bytes && fleck_vk_record(self) && fleck_vk_stage(self, data, bytes, &staged))
        record_copy(self, staged.buffer, to, (VkBufferCopy){staged.offset, offset, bytes});
}

static void copy_buffer(fleck_device *device, const fleck_device_buffer *from, size_t from_offset,
                        const fleck_device_buffer *to, size_t to_offset, size_t bytes)
{
    vk_compute *self = (vk_compute *)device;
    if (fleck_vk_record(self))
        record_copy(self, buffer_of(from), to, (VkBufferCopy){from_offset, to_offset, bytes});
}

static void fence(fleck_device *device, fleck_device_buffer *readable)
{
    vk_compute *self = (vk_compute *)device;
    fleck_vk_record(self);
    readable->submission = self->heap.frame;
}

static bool read_buffer(fleck_device *device, fleck_device_buffer *readable, size_t offset,
                        void *to, size_t bytes, bool wait)
{
    vk_compute *self = (vk_compute *)device;
    if (readable->submission == self->heap.frame)
        fleck_vk_submit(self);
    if (device->failed || !fleck_vk_has_finished(self, readable->submission, wait))
        return false;

    const vk_resource *resource = readable->pointer;
    memcpy(to, (const char *)resource->memory.mapped + offset, bytes);
    return true;
}

static void flush(fleck_device *device)
{
    fleck_vk_submit((vk_compute *)device);
}

static void finish(fleck_device *device)
{
    vk_compute *self = (vk_compute *)device;
    fleck_vk_submit(self);
    // Its fences are not to be trusted after a failure.
    if (!fleck_vk_has_finished(self, self->heap.frame - 1, true))
        self->vk.QueueWaitIdle(self->queue);
}

static void destroy(fleck_device *device, bool lost)
{
    vk_compute *self = (vk_compute *)device;
    const vk_device *vk = &self->vk;
    FLECK_ASSERT(!lost);
    (void)lost;
    fleck_vk_destroy_submissions(self);
    fleck_vk_collect(&self->heap, UINT64_MAX);
    fleck_buffer_release(&self->heap.retired, self->heap.allocator);

    vk->DestroySampler(vk->device, self->sampler, vk->callbacks);
    vk->DestroyPipelineLayout(vk->device, self->layout, vk->callbacks);
    for (int set = 0; set < COMPUTE_SETS; set++)
        vk->DestroyDescriptorSetLayout(vk->device, self->set_layouts[set], vk->callbacks);
    fleck_release(self->heap.allocator, self, sizeof *self);
}

static const fleck_device_calls vulkan_calls = {
    create_buffer,    destroy_buffer,          write_buffer,      copy_buffer, fence,  read_buffer,
    fleck_vk_compile, fleck_vk_destroy_shader, fleck_vk_dispatch, flush,       finish, destroy};

static bool create_objects(vk_compute *self, uint32_t queue_family, fleck_error *error)
{
    const vk_device *vk = &self->vk;
    const VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = queue_family};
    VkCommandPool pool;
    if (!fleck_vk_check(vk->CreateCommandPool(vk->device, &info, vk->callbacks, &pool),
                        "make a command pool", error))
        return false;
    self->command_pool = pool;
    return fleck_vk_check(fleck_vk_create_compute_layout(self), "make a pipeline layout", error);
}

static bool give_device(fleck_compute *compute, const vk_device *vk,
                        const fleck_vulkan_definition *vulkan, VkQueue queue, uint32_t queue_family,
                        fleck_error *error)
{
    if (vk->limits.maxPerStageDescriptorStorageBuffers < FLECK_BUFFERS) {
        fleck_give_device(compute, NULL,
                          "the device's compute shaders have fewer than 8 storage buffers");
        return true;
    }
    const fleck_allocator *allocator = fleck_compute_allocator(compute);
    vk_compute *self = fleck_allocate(allocator, sizeof *self);
    if (!self)
        return fleck_fail_memory(error, NULL);

    // Every device can allocate 1 GiB at once, and one of Vulkan 1.0 does not tell of more.
    *self =
        (vk_compute){.device = {.calls = &vulkan_calls,
                                .max_buffer_bytes =
                                    FLECK_MIN(vk->limits.maxStorageBufferRange, 1U << 30) / 16 * 16,
                                .takes_spirv = true,
                                .frees_when_lost = true},
                     .vk = *vk,
                     .heap = {&self->vk, allocator, vulkan->memory_allocator, .frame = 1},
                     .queue = queue,
                     .pipeline_cache = vulkan->pipeline_cache};
    fleck_give_device(compute, &self->device, NULL);
    return create_objects(self, queue_family, error);
}

fleck_compute *fleck_compute_create_vulkan(const fleck_vulkan_definition *vulkan, VkQueue queue,
                                           uint32_t queue_family,
                                           const fleck_compute_definition *definition,
                                           fleck_error *error)
{
    fleck_vulkan_definition own = {.size = sizeof own};
    fleck_adopt(&own, sizeof own, vulkan);
    if (!own.loader || !own.instance || !own.physical_device || !own.device || !queue ||
        !own.memory_allocator.allocate != !own.memory_allocator.release) {
        fleck_fail(
            error, FLECK_ERROR_ARGUMENT, NULL, NULL,
            "compute on Vulkan needs a loader, an instance, a physical device, a device and a "
            "queue, and both functions of memory_allocator or neither");
        return NULL;
    }

    vk_device vk;
    fleck_compute *compute =
        fleck_vk_device_open(&vk, &own, error) ? fleck_create_compute(definition, error) : NULL;
    if (!compute || give_device(compute, &vk, &own, queue, queue_family, error))
        return compute;
    fleck_compute_destroy(compute);
    return NULL;
}
