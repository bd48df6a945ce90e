// The layout that every pipeline has, and descriptor sets that last for one frame.
#include "renderer.h"

#include <string.h>

enum { SETS_PER_POOL = 128 };

static const struct {
    VkDescriptorType type;
    uint32_t count;
    VkShaderStageFlags stage;
} set_shapes[SET_COUNT] = {
    [SET_TABLE] = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_VERTEX_BIT},
    [SET_VERTEX_UNIFORMS] = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT},
    [SET_TEXTURES] = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, FLECK_BINDING_COUNT,
                      VK_SHADER_STAGE_FRAGMENT_BIT},
    [SET_FRAGMENT_UNIFORMS] = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 2, VK_SHADER_STAGE_FRAGMENT_BIT},
};

static bool create_set_layout(fleck_vulkan *renderer, int set, fleck_error *error)
{
    const vk_device *vk = &renderer->vk;
    VkDescriptorSetLayoutBinding bindings[FLECK_BINDING_COUNT];
    for (uint32_t i = 0; i < set_shapes[set].count; i++)
        bindings[i] =
            (VkDescriptorSetLayoutBinding){i, set_shapes[set].type, 1, set_shapes[set].stage, NULL};

    const VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = set_shapes[set].count,
        .pBindings = bindings};
    VkDescriptorSetLayout layout;
    if (!fleck_vk_check(vk->CreateDescriptorSetLayout(vk->device, &info, vk->callbacks, &layout),
                        "make a descriptor set layout", error))
        return false;
    renderer->set_layouts[set] = layout;
    return true;
}

static bool create_sampler(const vk_device *vk, bool linear, VkSampler *kept, fleck_error *error)
{
    const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .magFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
                                      .minFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
                                      .mipmapMode = linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                           : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                      .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .maxLod = VK_LOD_CLAMP_NONE};
    VkSampler sampler;
    if (!fleck_vk_check(vk->CreateSampler(vk->device, &info, vk->callbacks, &sampler),
                        "make a sampler", error))
        return false;
    *kept = sampler;
    return true;
}

bool fleck_vk_create_layouts(fleck_vulkan *renderer, fleck_error *error)
{
    const vk_device *vk = &renderer->vk;
    for (int set = 0; set < SET_COUNT; set++)
        if (!create_set_layout(renderer, set, error))
            return false;

    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = SET_COUNT,
                                             .pSetLayouts = renderer->set_layouts};
    VkPipelineLayout layout;
    if (!fleck_vk_check(vk->CreatePipelineLayout(vk->device, &info, vk->callbacks, &layout),
                        "make a pipeline layout", error))
        return false;
    renderer->layout = layout;

    return create_sampler(vk, true, &renderer->linear, error) &&
           create_sampler(vk, false, &renderer->nearest, error);
}

void fleck_vk_destroy_layouts(fleck_vulkan *renderer)
{
    const vk_device *vk = &renderer->vk;
    vk->DestroySampler(vk->device, renderer->linear, vk->callbacks);
    vk->DestroySampler(vk->device, renderer->nearest, vk->callbacks);
    vk->DestroyPipelineLayout(vk->device, renderer->layout, vk->callbacks);
    for (int set = 0; set < SET_COUNT; set++)
        vk->DestroyDescriptorSetLayout(vk->device, renderer->set_layouts[set], vk->callbacks);
}

// It has room for sets of the largest kind, so only their number can run out.
static bool add_pool(const vk_run *run, vk_frame *frame)
{
    const vk_device *vk = &run->renderer->vk;
    if (!fleck_buffer_reserve(&frame->pools, &run->renderer->allocator,
                              frame->pools.used + sizeof(VkDescriptorPool), true))
        return fleck_fail_memory(run->error, NULL);

    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, SETS_PER_POOL * FLECK_BINDING_COUNT},
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, SETS_PER_POOL * 2}};
    const VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = SETS_PER_POOL,
                                             .poolSizeCount = FLECK_COUNT_OF(sizes),
                                             .pPoolSizes = sizes};
    VkDescriptorPool pool;
    return fleck_vk_check(vk->CreateDescriptorPool(vk->device, &info, vk->callbacks, &pool),
                          "make a descriptor pool", run->error) &&
           fleck_buffer_append(&frame->pools, &run->renderer->allocator, &pool,
                               sizeof(VkDescriptorPool));
}

// One of `images` and `buffers` is NULL.
static bool write_set(vk_run *run, int set, const VkDescriptorImageInfo *images,
                      const VkDescriptorBufferInfo *buffers)
{
    const vk_device *vk = &run->renderer->vk;
    vk_frame *frame = current_frame(run->renderer);
    const int pool = frame->sets_used / SETS_PER_POOL;
    if (pool == COUNT_IN(frame->pools, VkDescriptorPool) && !add_pool(run, frame))
        return false;

    const VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = ((VkDescriptorPool *)frame->pools.data)[pool],
        .descriptorSetCount = 1,
        .pSetLayouts = &run->renderer->set_layouts[set]};
    if (!fleck_vk_check(vk->AllocateDescriptorSets(vk->device, &info, &run->draw.sets[set]),
                        "allocate a descriptor set", run->error))
        return false;
    frame->sets_used++;

    VkWriteDescriptorSet writes[FLECK_BINDING_COUNT];
    for (uint32_t i = 0; i < set_shapes[set].count; i++)
        writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstSet = run->draw.sets[set],
                                           .dstBinding = i,
                                           .descriptorCount = 1,
                                           .descriptorType = set_shapes[set].type,
                                           .pImageInfo = images ? &images[i] : NULL,
                                           .pBufferInfo = buffers ? &buffers[i] : NULL};
    vk->UpdateDescriptorSets(vk->device, set_shapes[set].count, writes, 0, NULL);
    return true;
}

static VkDescriptorImageInfo table_texture(const vk_run *run)
{
    const vk_image *table = run->table ? run->table : &run->renderer->blank;
    return (VkDescriptorImageInfo){run->renderer->nearest, table->resource.view, AS_TEXTURE.layout};
}

static VkDescriptorImageInfo atlas_texture(const fleck_vulkan *renderer, fleck_color_space space)
{
    VkImageView view = renderer->atlases[space].resource.view;
    return (VkDescriptorImageInfo){renderer->linear, view ? view : renderer->blank_array.view,
                                   AS_TEXTURE.layout};
}

static bool write_textures(vk_run *run, const VkDescriptorImageInfo *first)
{
    const fleck_vulkan *renderer = run->renderer;
    VkDescriptorImageInfo textures[FLECK_BINDING_COUNT];
    memcpy(textures, first, sizeof run->textures);
    memcpy(run->textures, first, sizeof run->textures);
    textures[FLECK_BINDING_ATLAS] = atlas_texture(renderer, run->plan->color_space);
    textures[FLECK_BINDING_DATA_ATLAS] = atlas_texture(renderer, FLECK_GAMMA);
    textures[FLECK_BINDING_TABLE] = table_texture(run);

    for (int i = 0; i < FLECK_MAX_GAME_TEXTURES; i++) {
        VkDescriptorImageInfo given = run->options.textures[i];
        if (!given.imageView)
            given.imageView = renderer->blank.resource.view;
        if (!given.sampler)
            given.sampler = renderer->linear;
        if (given.imageLayout == VK_IMAGE_LAYOUT_UNDEFINED)
            given.imageLayout = AS_TEXTURE.layout;
        textures[FLECK_BINDING_GAME + i] = given;
    }
    return write_set(run, SET_TEXTURES, textures, NULL);
}

static bool write_uniforms(vk_run *run, const fleck_plan_step *step)
{
    const VkDescriptorBufferInfo constants = {
        run->constants.buffer, run->constants.offset + step->constants, step->constant_bytes};
    VkDescriptorBufferInfo buffers[2] = {constants, constants};
    if (run->game_uniforms.buffer)
        buffers[1] = (VkDescriptorBufferInfo){run->game_uniforms.buffer, run->game_uniforms.offset,
                                              FLECK_MAX_GAME_UNIFORM_BYTES};

    run->constants_offset = step->constants;
    run->constant_bytes = step->constant_bytes;
    return write_set(run, SET_VERTEX_UNIFORMS, NULL, buffers) &&
           write_set(run, SET_FRAGMENT_UNIFORMS, NULL, buffers);
}

static bool same_textures(const vk_run *run, const VkDescriptorImageInfo *textures)
{
    for (int i = 0; i < FLECK_COUNT_OF(run->textures); i++)
        if (run->textures[i].imageView != textures[i].imageView)
            return false;
    return true;
}

bool fleck_vk_find_sets(vk_run *run, const fleck_plan_step *step,
                        const VkDescriptorImageInfo *textures)
{
    if (!run->draw.sets[SET_TABLE]) {
        const VkDescriptorImageInfo table = table_texture(run);
        if (!write_set(run, SET_TABLE, &table, NULL))
            return false;
    }

    bool same_constants =
        run->constants_offset == step->constants && run->constant_bytes == step->constant_bytes;
    return (same_constants || write_uniforms(run, step)) &&
           (same_textures(run, textures) || write_textures(run, textures));
}
