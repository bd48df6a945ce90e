// Pipelines, which all have one layout, and their dispatches.
#include "queue.h"

#include <stdio.h>

static VkDescriptorType type_of_binding(uint32_t binding)
{
    return binding == FLECK_BUFFERS ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                    : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static VkResult create_set_layout(vk_compute *self, int set,
                                  const VkDescriptorSetLayoutBinding *bindings, uint32_t count)
{
    const vk_device *vk = &self->vk;
    const VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = bindings};
    VkDescriptorSetLayout layout;
    const VkResult result =
        vk->CreateDescriptorSetLayout(vk->device, &info, vk->callbacks, &layout);
    if (result == VK_SUCCESS)
        self->set_layouts[set] = layout;
    return result;
}

VkResult fleck_vk_create_compute_layout(vk_compute *self)
{
    const vk_device *vk = &self->vk;
    const VkDescriptorSetLayoutBinding texture = {FLECK_TEXTURE_BINDING,
                                                  VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                                  VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutBinding buffers[FLECK_BUFFERS + 1];
    for (uint32_t i = 0; i <= FLECK_BUFFERS; i++)
        buffers[i] = (VkDescriptorSetLayoutBinding){i, type_of_binding(i), 1,
                                                    VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkResult result = create_set_layout(self, BUFFER_SET, buffers, FLECK_COUNT_OF(buffers));
    if (result == VK_SUCCESS)
        result = create_set_layout(self, TEXTURE_SET, &texture, 1);
    if (result != VK_SUCCESS)
        return result;

    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = COMPUTE_SETS,
                                             .pSetLayouts = self->set_layouts};
    VkPipelineLayout layout;
    result = vk->CreatePipelineLayout(vk->device, &info, vk->callbacks, &layout);
    if (result != VK_SUCCESS)
        return result;
    self->layout = layout;

    const VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    VkSampler sampler;
    result = vk->CreateSampler(vk->device, &nearest, vk->callbacks, &sampler);
    if (result == VK_SUCCESS)
        self->sampler = sampler;
    return result;
}

uint64_t fleck_vk_compile(fleck_device *device, const void *code, size_t bytes, char *log,
                          size_t log_size)
{
    const vk_compute *self = (vk_compute *)device;
    const vk_device *vk = &self->vk;
    const VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = bytes, .pCode = code};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = self->layout};

    VkPipeline pipeline;
    VkResult result =
        vk->CreateShaderModule(vk->device, &module, vk->callbacks, &info.stage.module);
    if (result == VK_SUCCESS) {
        result = vk->CreateComputePipelines(vk->device, self->pipeline_cache, 1, &info,
                                            vk->callbacks, &pipeline);
        vk->DestroyShaderModule(vk->device, info.stage.module, vk->callbacks);
    }

    uint64_t shader = 0;
    if (result == VK_SUCCESS)
        memcpy(&shader, &pipeline, sizeof shader);
    else
        snprintf(log, log_size, "VkResult %d", (int)result);
    return shader;
}

void fleck_vk_destroy_shader(fleck_device *device, uint64_t shader)
{
    const vk_device *vk = &((vk_compute *)device)->vk;
    VkPipeline pipeline;
    HANDLE_FROM_NUMBER(pipeline, shader);
    vk->DestroyPipeline(vk->device, pipeline, vk->callbacks);
}

// A binding that the dispatch leaves empty gets the uniforms, since a shader may name a buffer in a
// branch that it does not take.
static bool fill_buffer_set(vk_compute *self, VkDescriptorSet set, const fleck_dispatch *dispatch)
{
    VkDescriptorBufferInfo buffers[FLECK_BUFFERS + 1];
    if (!fleck_vk_stage(self, dispatch->uniforms, dispatch->uniform_bytes, &buffers[FLECK_BUFFERS]))
        return false;
    for (int i = 0; i < FLECK_BUFFERS; i++)
        buffers[i] =
            dispatch->buffers[i]
                ? (VkDescriptorBufferInfo){buffer_of(dispatch->buffers[i]), 0, VK_WHOLE_SIZE}
                : buffers[FLECK_BUFFERS];
    if (dispatch->row_bytes &&
        !fleck_vk_stage(self, dispatch->rows, dispatch->row_bytes, &buffers[dispatch->row_binding]))
        return false;

    VkWriteDescriptorSet writes[FLECK_BUFFERS + 1];
    for (uint32_t i = 0; i <= FLECK_BUFFERS; i++)
        writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstSet = set,
                                           .dstBinding = i,
                                           .descriptorCount = 1,
                                           .descriptorType = type_of_binding(i),
                                           .pBufferInfo = &buffers[i]};
    self->vk.UpdateDescriptorSets(self->vk.device, FLECK_COUNT_OF(writes), writes, 0, NULL);
    return true;
}

static void fill_texture_set(const vk_compute *self, VkDescriptorSet set, uint64_t view)
{
    VkDescriptorImageInfo texture = {.sampler = self->sampler, .imageLayout = AS_TEXTURE.layout};
    HANDLE_FROM_NUMBER(texture.imageView, view);
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .dstBinding = FLECK_TEXTURE_BINDING,
                                        .descriptorCount = 1,
                                        .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                        .pImageInfo = &texture};
    self->vk.UpdateDescriptorSets(self->vk.device, 1, &write, 0, NULL);
}

void fleck_vk_dispatch(fleck_device *device, const fleck_dispatch *dispatch)
{
    vk_compute *self = (vk_compute *)device;
    const vk_device *vk = &self->vk;
    if (self->recording && self->recording->dispatches == DISPATCHES_IN_A_SUBMISSION)
        fleck_vk_submit(self);
    vk_submission *submission = fleck_vk_record(self);
    if (!submission)
        return;

    const VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = submission->sets,
        .descriptorSetCount = dispatch->texture ? COMPUTE_SETS : 1,
        .pSetLayouts = self->set_layouts};
    VkDescriptorSet sets[COMPUTE_SETS];
    submission->dispatches++;
    device->failed |= vk->AllocateDescriptorSets(vk->device, &info, sets) != VK_SUCCESS;
    if (device->failed || !fill_buffer_set(self, sets[BUFFER_SET], dispatch))
        return;
    if (dispatch->texture)
        fill_texture_set(self, sets[TEXTURE_SET], dispatch->texture);

    VkPipeline pipeline;
    HANDLE_FROM_NUMBER(pipeline, dispatch->shader);
    VkCommandBuffer commands = submission->commands;
    vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vk->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->layout, 0,
                              info.descriptorSetCount, sets, 0, NULL);
    if (dispatch->indirect)
        vk->CmdDispatchIndirect(commands, buffer_of(dispatch->indirect),
                                dispatch->indirect_word * sizeof(uint32_t));
    else
        vk->CmdDispatch(commands, dispatch->groups[0], dispatch->groups[1], 1);
    fleck_vk_order(self);
}
