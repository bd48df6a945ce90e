// The device of Vulkan. It shares the renderer's table of functions and its heap, whose frames are
// here the submissions.
#ifndef FLECK_COMPUTE_VULKAN_QUEUE_H
#define FLECK_COMPUTE_VULKAN_QUEUE_H

#include "compute/device.h"
#include "vulkan/resources.h"

#include <string.h>

// With so many under way, as in a long seek, the next waits for the first.
#define MAX_SUBMISSIONS 64
#define DISPATCHES_IN_A_SUBMISSION 128

enum { BUFFER_SET, TEXTURE_SET, COMPUTE_SETS };

// A command buffer and what it reads, which are used again once it has finished.
typedef struct vk_submission {
    uint64_t number; // 0 if it is free
    VkCommandBuffer commands;
    VkFence fence;
    VkDescriptorPool sets;
    int dispatches;
    vk_resource staging; // mapped
    VkDeviceSize staging_bytes, staged;
} vk_submission;

typedef struct vk_compute {
    fleck_device device; // first
    vk_device vk;
    vk_heap heap;
    VkQueue queue;
    VkPipelineCache pipeline_cache;
    VkCommandPool command_pool;
    VkDescriptorSetLayout set_layouts[COMPUTE_SETS];
    VkPipelineLayout layout;
    VkSampler sampler;

    vk_submission submissions[MAX_SUBMISSIONS];
    vk_submission *recording; // or NULL. Its number is the heap's frame
    uint64_t finished;        // all up to this number have
} vk_compute;

// submissions.c. A call that fails marks the device as failed.

// Opens one unless one is being recorded, and returns it; or NULL.
vk_submission *fleck_vk_record(vk_compute *self);
// Orders what has been recorded before all that follows it in the submission.
void fleck_vk_order(vk_compute *self);
// Sends the one that is being recorded, if any.
void fleck_vk_submit(vk_compute *self);
// Whether those up to a number have finished. Their memory is then freed.
bool fleck_vk_has_finished(vk_compute *self, uint64_t number, bool wait);
// Copies bytes to where the submission that is being recorded can read them.
bool fleck_vk_stage(vk_compute *self, const void *data, size_t bytes,
                    VkDescriptorBufferInfo *where);
void fleck_vk_destroy_submissions(vk_compute *self);

// dispatch.c

VkResult fleck_vk_create_compute_layout(vk_compute *self);
uint64_t fleck_vk_compile(fleck_device *device, const void *code, size_t bytes, char *log,
                          size_t log_size);
void fleck_vk_destroy_shader(fleck_device *device, uint64_t shader);
void fleck_vk_dispatch(fleck_device *device, const fleck_dispatch *dispatch);

// Such handles have 64 bits everywhere, but are pointers on some machines.
#define HANDLE_FROM_NUMBER(handle, number) memcpy(&(handle), &(uint64_t){number}, sizeof(uint64_t))

static inline VkBuffer buffer_of(const fleck_device_buffer *buffer)
{
    VkBuffer handle;
    HANDLE_FROM_NUMBER(handle, buffer->handle);
    return handle;
}

#endif
