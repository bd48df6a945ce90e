// Command buffers on their way through the game's queue.
#include "queue.h"

#define LEAST_STAGING_BYTES 65536

static bool check(vk_compute *self, VkResult result)
{
    self->device.failed |= result != VK_SUCCESS;
    return result == VK_SUCCESS;
}

static bool equip(vk_compute *self, vk_submission *submission)
{
    const vk_device *vk = &self->vk;
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = self->command_pool,
        .commandBufferCount = 1};
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, FLECK_BUFFERS * DISPATCHES_IN_A_SUBMISSION},
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, DISPATCHES_IN_A_SUBMISSION},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, DISPATCHES_IN_A_SUBMISSION}};
    const VkDescriptorPoolCreateInfo sets = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = COMPUTE_SETS * DISPATCHES_IN_A_SUBMISSION,
                                             .poolSizeCount = FLECK_COUNT_OF(sizes),
                                             .pPoolSizes = sizes};

    // A command that fails leaves its result undefined.
    vk_submission made = {0};
    if (!check(self, vk->AllocateCommandBuffers(vk->device, &commands, &made.commands)))
        return false;
    submission->commands = made.commands;
    if (!check(self, vk->CreateFence(vk->device, &fence, vk->callbacks, &made.fence)))
        return false;
    submission->fence = made.fence;
    if (!check(self, vk->CreateDescriptorPool(vk->device, &sets, vk->callbacks, &made.sets)))
        return false;
    submission->sets = made.sets;
    return true;
}

// Returns the one of that number, or a free one for 0; or NULL.
static vk_submission *find_submission(vk_compute *self, uint64_t number)
{
    for (int i = 0; i < MAX_SUBMISSIONS; i++)
        if (self->submissions[i].number == number)
            return &self->submissions[i];
    return NULL;
}

bool fleck_vk_has_finished(vk_compute *self, uint64_t number, bool wait)
{
    const vk_device *vk = &self->vk;
    FLECK_ASSERT(number < self->heap.frame);
    while (self->finished < number && !self->device.failed) {
        vk_submission *oldest = find_submission(self, self->finished + 1);
        FLECK_ASSERT(oldest);
        const VkResult result =
            vk->WaitForFences(vk->device, 1, &oldest->fence, VK_TRUE, wait ? UINT64_MAX : 0);
        if (result == VK_TIMEOUT || !check(self, result) ||
            !check(self, vk->ResetFences(vk->device, 1, &oldest->fence)))
            break;

        vk->ResetDescriptorPool(vk->device, oldest->sets, 0);
        oldest->number = oldest->staged = 0;
        oldest->dispatches = 0;
        self->finished++;
    }
    fleck_vk_collect(&self->heap, self->finished + 1);
    return self->finished >= number;
}

static void record_barrier(const vk_compute *self, VkPipelineStageFlags before,
                           VkPipelineStageFlags after)
{
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask =
                                         VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    self->vk.CmdPipelineBarrier(self->recording->commands, before, after, 0, 1, &barrier, 0, NULL,
                                0, NULL);
}

#define OWN_STAGES                                                           \
    (VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT | \
     VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT)

void fleck_vk_order(vk_compute *self)
{
    record_barrier(self, OWN_STAGES, OWN_STAGES);
}

vk_submission *fleck_vk_record(vk_compute *self)
{
    if (self->recording)
        return self->device.failed ? NULL : self->recording;
    fleck_vk_has_finished(self, self->heap.frame - 1, false);
    if (!find_submission(self, 0))
        fleck_vk_has_finished(self, self->finished + 1, true);

    vk_submission *submission = find_submission(self, 0);
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (self->device.failed || (!submission->commands && !equip(self, submission)) ||
        !check(self, self->vk.BeginCommandBuffer(submission->commands, &begin)))
        return NULL;

    // The game's earlier commands may be reading records, or writing the depth.
    submission->number = self->heap.frame;
    self->recording = submission;
    record_barrier(self, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, OWN_STAGES);
    return submission;
}

void fleck_vk_submit(vk_compute *self)
{
    vk_submission *submission = self->recording;
    if (!submission || self->device.failed)
        return;
    record_barrier(self, OWN_STAGES,
                   VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT);

    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &submission->commands};
    if (check(self, self->vk.EndCommandBuffer(submission->commands)))
        check(self, self->vk.QueueSubmit(self->queue, 1, &info, submission->fence));
    self->recording = NULL;
    self->heap.frame++;
}

bool fleck_vk_stage(vk_compute *self, const void *data, size_t bytes, VkDescriptorBufferInfo *where)
{
    // No device asks for a wider alignment than this.
    const VkDeviceSize room = (bytes + 255) / 256 * 256;
    vk_submission *submission = self->recording;
    FLECK_ASSERT(submission && bytes);
    if (submission->staged + room > submission->staging_bytes) {
        submission->staging_bytes =
            FLECK_MAX(2 * submission->staging_bytes, LEAST_STAGING_BYTES) + room;
        submission->staged = 0;
        self->device.failed |= !fleck_vk_make_buffer(
            &self->heap, &submission->staging, submission->staging_bytes,
            VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
            true, NULL);
    }
    if (self->device.failed)
        return false;

    memcpy((char *)submission->staging.memory.mapped + submission->staged, data, bytes);
    *where = (VkDescriptorBufferInfo){submission->staging.buffer, submission->staged, bytes};
    submission->staged += room;
    return true;
}

void fleck_vk_destroy_submissions(vk_compute *self)
{
    const vk_device *vk = &self->vk;
    for (int i = 0; i < MAX_SUBMISSIONS; i++) {
        vk_submission *submission = &self->submissions[i];
        vk->DestroyFence(vk->device, submission->fence, vk->callbacks);
        vk->DestroyDescriptorPool(vk->device, submission->sets, vk->callbacks);
        fleck_vk_retire(&self->heap, &submission->staging);
    }
    vk->DestroyCommandPool(vk->device, self->command_pool, vk->callbacks);
}
