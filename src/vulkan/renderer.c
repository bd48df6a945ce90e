// Creates and destroys the renderer, and turns over its frames.
#include "renderer.h"

#include <string.h>

fleck_vulkan_definition fleck_vulkan_defaults(PFN_vkGetInstanceProcAddr loader, VkInstance instance,
                                              VkPhysicalDevice physical_device, VkDevice device)
{
    return (fleck_vulkan_definition){.size = sizeof(fleck_vulkan_definition),
                                     .loader = loader,
                                     .instance = instance,
                                     .physical_device = physical_device,
                                     .device = device,
                                     .frames_in_flight = 2};
}

fleck_vulkan_target fleck_vulkan_target_defaults(uint32_t width, uint32_t height)
{
    return (fleck_vulkan_target){.size = sizeof(fleck_vulkan_target),
                                 .extent = {width, height},
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .color.layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                 .depth.layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
}

fleck_vulkan_options fleck_vulkan_options_defaults(void)
{
    return (fleck_vulkan_options){.size = sizeof(fleck_vulkan_options),
                                  .scene_depth_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
}

static bool check_definition(const fleck_vulkan_definition *definition, fleck_error *error)
{
    if (!definition->loader || !definition->instance || !definition->physical_device ||
        !definition->device)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "the Vulkan renderer needs a loader, an instance, a physical device and "
                          "a device");
    if (definition->frames_in_flight < 1)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "frames_in_flight is %d, and must be 1 or more",
                          definition->frames_in_flight);
    if (!definition->memory_allocator.allocate != !definition->memory_allocator.release)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "memory_allocator needs both of its functions, or neither");
    return true;
}

static bool create_parts(fleck_vulkan *renderer, const fleck_vulkan_definition *definition,
                         fleck_error *error)
{
    const size_t bytes = (size_t)definition->frames_in_flight * sizeof(vk_frame);
    renderer->frames = fleck_allocate(&renderer->allocator, bytes);
    if (!renderer->frames)
        return fleck_fail_memory(error, NULL);
    memset(renderer->frames, 0, bytes);
    renderer->frame_count = definition->frames_in_flight;

    const VkPhysicalDeviceLimits *limits = &renderer->vk.limits;
    const fleck_plan_device device = {
        .size = sizeof device,
        .shaders = fleck_shaders_spirv(),
        .max_side = (int)FLECK_MIN(limits->maxImageDimension2D, INT16_MAX + 1),
        .max_layers = (int)FLECK_MIN(limits->maxImageArrayLayers, INT16_MAX),
        .compile = definition->compile,
        .compile_user = definition->compile_user};
    renderer->planner = fleck_planner_create(&device, &renderer->allocator, error);
    return renderer->planner && fleck_vk_create_layouts(renderer, error);
}

fleck_vulkan *fleck_vulkan_create(const fleck_vulkan_definition *given, fleck_error *error)
{
    fleck_vulkan_definition definition = fleck_vulkan_defaults(NULL, NULL, NULL, NULL);
    fleck_adopt(&definition, sizeof definition, given);
    vk_device vk;
    if (!check_definition(&definition, error) || !fleck_vk_device_open(&vk, &definition, error))
        return NULL;

    fleck_vulkan *renderer = fleck_allocate(&definition.allocator, sizeof *renderer);
    if (!renderer) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }

    *renderer = (fleck_vulkan){.vk = vk,
                               .heap = {.vk = &renderer->vk,
                                        .allocator = &renderer->allocator,
                                        .game = definition.memory_allocator},
                               .allocator = definition.allocator,
                               .pipeline_cache = definition.pipeline_cache};
    if (create_parts(renderer, &definition, error))
        return renderer;

    fleck_vulkan_destroy(renderer);
    return NULL;
}

static void destroy_frame(fleck_vulkan *renderer, vk_frame *frame)
{
    const vk_device *vk = &renderer->vk;
    fleck_vk_retire(&renderer->heap, &frame->upload);
    for (int i = 0; i < COUNT_IN(frame->tables, vk_image); i++)
        fleck_vk_retire(&renderer->heap, &((vk_image *)frame->tables.data)[i].resource);
    for (int i = 0; i < COUNT_IN(frame->pools, VkDescriptorPool); i++)
        vk->DestroyDescriptorPool(vk->device, ((VkDescriptorPool *)frame->pools.data)[i],
                                  vk->callbacks);

    fleck_buffer_release(&frame->tables, &renderer->allocator);
    fleck_buffer_release(&frame->pools, &renderer->allocator);
}

static void destroy_objects(fleck_vulkan *renderer)
{
    vk_heap *heap = &renderer->heap;
    for (int i = 0; i < renderer->frame_count; i++)
        destroy_frame(renderer, &renderer->frames[i]);
    for (int i = 0; i < FLECK_IMAGE_COUNT; i++)
        fleck_vk_retire(heap, &renderer->images[i].resource);
    for (int i = 0; i < FLECK_COUNT_OF(renderer->atlases); i++)
        fleck_vk_retire(heap, &renderer->atlases[i].resource);
    fleck_vk_retire(heap, &renderer->table.resource);
    fleck_vk_retire(heap, &renderer->blank_array);
    fleck_vk_retire(heap, &renderer->blank.resource);
    fleck_vk_retire_meshes(renderer);
    fleck_vk_retire_pipelines(renderer, 0);

    FLECK_ASSERT(heap->held == 0);
    fleck_vk_collect(heap, UINT64_MAX);
    fleck_vk_destroy_render_passes(renderer);
    fleck_vk_destroy_layouts(renderer);
}

void fleck_vulkan_destroy(fleck_vulkan *renderer)
{
    if (!renderer)
        return;
    destroy_objects(renderer);

    const fleck_allocator allocator = renderer->allocator;
    fleck_planner_destroy(renderer->planner);
    fleck_buffer_release(&renderer->heap.retired, &allocator);
    fleck_buffer_release(&renderer->meshes, &allocator);
    fleck_buffer_release(&renderer->pipelines, &allocator);
    fleck_buffer_release(&renderer->render_passes, &allocator);
    fleck_buffer_release(&renderer->staged, &allocator);
    fleck_release(&allocator, renderer->frames, (size_t)renderer->frame_count * sizeof(vk_frame));
    fleck_release(&allocator, renderer, sizeof *renderer);
}

void fleck_vulkan_next_frame(fleck_vulkan *renderer)
{
    const vk_device *vk = &renderer->vk;
    vk_heap *heap = &renderer->heap;
    heap->frame++;
    renderer->staged.used = 0;

    vk_frame *frame = current_frame(renderer);
    for (int i = 0; i < COUNT_IN(frame->pools, VkDescriptorPool); i++)
        vk->ResetDescriptorPool(vk->device, ((VkDescriptorPool *)frame->pools.data)[i], 0);
    frame->upload_used = 0;
    frame->sets_used = frame->tables_used = 0;

    if (heap->frame >= (uint64_t)renderer->frame_count)
        fleck_vk_collect(heap, heap->frame - (uint64_t)renderer->frame_count + 1);
}

bool fleck_vulkan_set_shader(fleck_vulkan *renderer, const fleck_shader *shader, fleck_error *error)
{
    if (!renderer || !shader)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "setting a shader needs a renderer and a shader");

    renderer->has_game_shaders = true;
    fleck_vk_retire_pipelines(renderer, FLECK_VARIANT_GAME_SHADER);
    return fleck_planner_set_shader(renderer->planner, shader, NULL, error);
}

void fleck_vulkan_measure(const fleck_vulkan *renderer, fleck_render_stats *stats)
{
    fleck_render_stats ours = {.size = sizeof ours};
    fleck_planner_measure(renderer->planner, &ours);
    ours.pipelines = renderer->compiled_pipelines;
    fleck_adopt(stats, stats->size, &ours);
}
