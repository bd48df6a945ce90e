// Makes pipelines, and keeps them.
#include "renderer.h"

#include <stdio.h>
#include <string.h>

_Static_assert(sizeof(vk_pipeline_key) == sizeof(fleck_pipeline) + 9 * sizeof(uint64_t),
               "it has no padding");

typedef struct kept_pipeline {
    vk_pipeline_key key;
    vk_resource resource;
} kept_pipeline;

static VkResult create_stage(fleck_vulkan *renderer, const vk_pipeline_key *key,
                             fleck_shader_stage stage, VkPipelineShaderStageCreateInfo *made)
{
    static _Alignas(uint32_t) const unsigned char samples_frag[] = {
#include "samples.frag.inc"
    };
    const vk_device *vk = &renderer->vk;
    size_t bytes = sizeof samples_frag;
    const void *code = samples_frag;
    if (stage == FLECK_STAGE_VERTEX || !key->reads_samples)
        code = fleck_planner_code(renderer->planner, &key->pipeline, stage, &bytes);
    if (!code)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    const VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = bytes, .pCode = code};
    VkShaderModule module;
    VkResult result = vk->CreateShaderModule(vk->device, &info, vk->callbacks, &module);
    if (result == VK_SUCCESS)
        *made = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage == FLECK_STAGE_VERTEX ? VK_SHADER_STAGE_VERTEX_BIT
                                                 : VK_SHADER_STAGE_FRAGMENT_BIT,
            .module = module,
            .pName = "main"};
    return result;
}

typedef struct vertex_input {
    VkPipelineVertexInputStateCreateInfo info;
    VkVertexInputBindingDescription bindings[FLECK_STREAM_COUNT];
    VkVertexInputAttributeDescription attributes[FLECK_MAX_ATTRIBUTES];
} vertex_input;

static void describe_vertices(const fleck_pipeline *pipeline, vertex_input *input)
{
    static const VkFormat formats[][4] = {
        [FLECK_ATTRIBUTE_FLOAT] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT,
                                   VK_FORMAT_R32G32B32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT},
        [FLECK_ATTRIBUTE_HALF] =
            {[1] = VK_FORMAT_R16G16_SFLOAT, [3] = VK_FORMAT_R16G16B16A16_SFLOAT},
        [FLECK_ATTRIBUTE_UINT16] = {[1] = VK_FORMAT_R16G16_UINT},
        [FLECK_ATTRIBUTE_UINT32] = {[3] = VK_FORMAT_R32G32B32A32_UINT}};
    fleck_vertex_attribute attributes[FLECK_MAX_ATTRIBUTES];
    input->info = (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .pVertexBindingDescriptions = input->bindings,
        .vertexAttributeDescriptionCount =
            (uint32_t)fleck_pipeline_attributes(pipeline, attributes),
        .pVertexAttributeDescriptions = input->attributes};

    for (uint32_t i = 0; i < input->info.vertexAttributeDescriptionCount; i++) {
        VkFormat format = formats[attributes[i].type][attributes[i].components - 1];
        FLECK_ASSERT(format != VK_FORMAT_UNDEFINED);
        input->attributes[i] = (VkVertexInputAttributeDescription){i, attributes[i].stream, format,
                                                                   (uint32_t)attributes[i].offset};
    }
    for (uint32_t i = 0; i < FLECK_STREAM_COUNT; i++)
        if (pipeline->strides[i])
            input->bindings[input->info.vertexBindingDescriptionCount++] =
                (VkVertexInputBindingDescription){i, pipeline->strides[i],
                                                  i == FLECK_STREAM_VERTICES
                                                      ? VK_VERTEX_INPUT_RATE_VERTEX
                                                      : VK_VERTEX_INPUT_RATE_INSTANCE};
}

static VkPipelineColorBlendAttachmentState blend_of(const fleck_pipeline *pipeline)
{
    static const VkBlendFactor names[] = {
        [FLECK_FACTOR_ZERO] = VK_BLEND_FACTOR_ZERO,
        [FLECK_FACTOR_ONE] = VK_BLEND_FACTOR_ONE,
        [FLECK_FACTOR_SOURCE_COLOR] = VK_BLEND_FACTOR_SRC_COLOR,
        [FLECK_FACTOR_ONE_MINUS_SOURCE_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
        [FLECK_FACTOR_ONE_MINUS_SOURCE_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA};
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = pipeline->blends,
        .srcColorBlendFactor = names[pipeline->factors[0]],
        .dstColorBlendFactor = names[pipeline->factors[1]],
        .srcAlphaBlendFactor = names[pipeline->factors[2]],
        .dstAlphaBlendFactor = names[pipeline->factors[3]],
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
}

static VkResult link_pipeline(const fleck_vulkan *renderer, const vk_pipeline_key *key,
                              const VkPipelineShaderStageCreateInfo stages[2], VkPipeline *made)
{
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const fleck_pipeline *pipeline = &key->pipeline;
    const vk_pass_shape *pass = &key->pass;
    const bool mesh = pipeline->strides[FLECK_STREAM_VERTICES] != 0;

    vertex_input input;
    describe_vertices(pipeline, &input);
    VkPipelineColorBlendAttachmentState blends[FLECK_VULKAN_MAX_ATTACHMENTS] = {0};
    for (uint32_t i = 0; i < pass->written_count; i++)
        blends[i] = blend_of(pipeline);

    const VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = pass->color_count,
        .pColorAttachmentFormats = pass->colors,
        .depthAttachmentFormat = pass->depth,
        .stencilAttachmentFormat = pass->stencil};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = pass->render_pass ? NULL : &rendering,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &input.info,
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = mesh ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST
                                 : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = pass->samples},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                .depthTestEnable = pass->depth && pipeline->depth_test != FLECK_DEPTH_OFF,
                .depthWriteEnable = pass->depth && pipeline->writes_depth,
                .depthCompareOp = pipeline->depth_test == FLECK_DEPTH_GREATER_EQUAL
                                      ? VK_COMPARE_OP_GREATER_OR_EQUAL
                                      : VK_COMPARE_OP_LESS_OR_EQUAL},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = pass->color_count,
                .pAttachments = blends},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = FLECK_COUNT_OF(dynamic),
                .pDynamicStates = dynamic},
        .layout = renderer->layout,
        .renderPass = pass->render_pass,
        .subpass = pass->subpass};

    const vk_device *vk = &renderer->vk;
    return vk->CreateGraphicsPipelines(vk->device, renderer->pipeline_cache, 1, &info,
                                       vk->callbacks, made);
}

static VkResult create_pipeline(fleck_vulkan *renderer, const vk_pipeline_key *key,
                                VkPipeline *made)
{
    const vk_device *vk = &renderer->vk;
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    VkResult result = create_stage(renderer, key, FLECK_STAGE_VERTEX, &stages[0]);
    if (result == VK_SUCCESS)
        result = create_stage(renderer, key, FLECK_STAGE_FRAGMENT, &stages[1]);
    if (result == VK_SUCCESS)
        result = link_pipeline(renderer, key, stages, made);

    for (int i = 0; i < 2; i++)
        vk->DestroyShaderModule(vk->device, stages[i].module, vk->callbacks);
    return result;
}

static VkPipeline find_substitute(fleck_vulkan *renderer, vk_pipeline_key key, VkResult result,
                                  fleck_error *error)
{
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
        result == VK_ERROR_DEVICE_LOST) {
        fleck_vk_check(result, "make a pipeline", error);
        return VK_NULL_HANDLE;
    }

    char message[64];
    snprintf(message, sizeof message, "making its pipeline gave VkResult %d", (int)result);
    if (!fleck_planner_refuse(renderer->planner, &key.pipeline, message, error))
        return VK_NULL_HANDLE;
    return fleck_vk_find_pipeline(renderer, &key, error);
}

VkPipeline fleck_vk_find_pipeline(fleck_vulkan *renderer, const vk_pipeline_key *key,
                                  fleck_error *error)
{
    fleck_buffer *all = &renderer->pipelines;
    for (int i = 0; i < COUNT_IN(*all, kept_pipeline); i++) {
        const kept_pipeline *kept = (const kept_pipeline *)all->data + i;
        if (kept->key.pipeline.variant == key->pipeline.variant &&
            memcmp(&kept->key, key, sizeof *key) == 0)
            return kept->resource.pipeline;
    }

    kept_pipeline made = {.key = *key};
    if (!fleck_buffer_reserve(all, &renderer->allocator, all->used + sizeof made, true)) {
        fleck_fail_memory(error, NULL);
        return VK_NULL_HANDLE;
    }
    if (!fleck_vk_hold(&renderer->heap, &made.resource, error))
        return VK_NULL_HANDLE;

    VkPipeline pipeline = VK_NULL_HANDLE;
    VkResult result = create_pipeline(renderer, key, &pipeline);
    if (result != VK_SUCCESS) {
        fleck_vk_retire(&renderer->heap, &made.resource);
        return find_substitute(renderer, *key, result, error);
    }

    made.resource.pipeline = pipeline;
    fleck_buffer_append(all, &renderer->allocator, &made, sizeof made);
    renderer->compiled_pipelines++;
    return pipeline;
}

void fleck_vk_retire_pipelines(fleck_vulkan *renderer, uint32_t variant)
{
    kept_pipeline *all = renderer->pipelines.data;
    size_t kept = 0;

    for (int i = 0; i < COUNT_IN(renderer->pipelines, kept_pipeline); i++) {
        if ((all[i].key.pipeline.variant & variant) == variant)
            fleck_vk_retire(&renderer->heap, &all[i].resource);
        else
            all[kept++] = all[i];
    }
    renderer->pipelines.used = kept * sizeof *all;
}
