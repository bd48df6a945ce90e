// Finds the objects that a step draws with, and records the draw.
#include "renderer.h"

#include <string.h>

static VkImageView view_of_handle(uint64_t handle)
{
    _Static_assert(sizeof(VkImageView) == sizeof handle, "such handles have 64 bits everywhere");
    VkImageView view;
    memcpy(&view, &handle, sizeof handle);
    return view;
}

static VkBuffer buffer_of_handle(uint64_t handle)
{
    VkBuffer buffer;
    memcpy(&buffer, &handle, sizeof handle);
    return buffer;
}

static VkDescriptorImageInfo texture_of(const vk_run *run, fleck_plan_image image)
{
    const fleck_vulkan *renderer = run->renderer;
    const VkImageLayout layout = AS_TEXTURE.layout;
    if (image == FLECK_IMAGE_GAME_DEPTH)
        return (VkDescriptorImageInfo){renderer->nearest, run->options.scene_depth,
                                       run->options.scene_depth_layout};
    if (image == FLECK_IMAGE_GAME_COLOR)
        return (VkDescriptorImageInfo){renderer->linear, run->options.scene_color, layout};
    if (image < FLECK_IMAGE_DEPTH_COPY)
        return (VkDescriptorImageInfo){renderer->nearest, renderer->blank.resource.view, layout};

    const vk_image *own = &renderer->images[image];
    bool filters = image >= FLECK_IMAGE_BLOOM;
    if (image == FLECK_IMAGE_COLOR_COPY)
        filters = fleck_vk_supports(&renderer->vk, own->shape.format,
                                    VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
    return (VkDescriptorImageInfo){filters ? renderer->linear : renderer->nearest,
                                   own->resource.view, layout};
}

static bool find_textures(vk_run *run, const fleck_plan_step *step, VkImageView source)
{
    const fleck_vulkan *renderer = run->renderer;
    VkDescriptorImageInfo textures[FLECK_BINDING_MASK + 1];
    for (int i = 0; i < FLECK_COUNT_OF(textures); i++)
        textures[i] = texture_of(run, i < FLECK_BINDING_MASK ? step->images[i] : FLECK_IMAGE_NONE);

    if (source)
        textures[FLECK_BINDING_COLOR].imageView = source;
    if (step->texture)
        textures[FLECK_BINDING_COLOR] = (VkDescriptorImageInfo){
            renderer->linear, view_of_handle(step->texture), AS_TEXTURE.layout};
    if (step->mask_texture)
        textures[FLECK_BINDING_MASK] = (VkDescriptorImageInfo){
            renderer->linear, view_of_handle(step->mask_texture), AS_TEXTURE.layout};
    return fleck_vk_find_sets(run, step, textures);
}

static bool find_pipeline(vk_run *run, const fleck_plan_step *step, const vk_pass_shape *pass,
                          bool reads_samples)
{
    vk_pipeline_key key = {step->pipeline, *pass, reads_samples};
    if (run->target.staged && run->target.depth_is_read_only)
        key.pipeline.writes_depth = false;
    if (run->draw.pipeline && memcmp(&key, &run->key, sizeof key) == 0)
        return true;

    run->key = key;
    run->draw.pipeline = fleck_vk_find_pipeline(run->renderer, &key, run->error);
    return run->draw.pipeline != VK_NULL_HANDLE;
}

static void find_geometry(vk_run *run, const fleck_plan_step *step)
{
    vk_draw *draw = &run->draw;
    const bool particles = step->pipeline.program == FLECK_PROGRAM_PARTICLES;
    draw->stream_count = particles ? FLECK_STREAM_COUNT : 0;
    draw->vertex_count = particles ? 4 : 3;
    draw->index_count = step->index_count;
    draw->instance_count = (uint32_t)step->count;
    const fleck_gpu_records *gpu = step->gpu;
    draw->command = buffer_of_handle(gpu ? gpu->command : 0);
    draw->command_offset = step->command_offset;
    if (!particles)
        return;

    // One call binds them all, so a stream that is not read gets the records.
    for (int i = 0; i < FLECK_STREAM_COUNT; i++) {
        int stream =
            i < FLECK_STREAM_VERTICES && step->pipeline.strides[i] ? i : FLECK_STREAM_RECORDS;
        if (gpu) {
            const uint64_t handles[] = {gpu->records, gpu->extras, gpu->values};
            draw->buffers[i] = buffer_of_handle(handles[stream]);
            draw->offsets[i] = 0;
            continue;
        }
        size_t skipped = step->first - run->plan->streams[stream].first;
        draw->buffers[i] = run->streams[stream].buffer;
        draw->offsets[i] = run->streams[stream].offset + skipped * step->pipeline.strides[stream];
    }

    if (step->mesh >= 0) {
        FLECK_ASSERT(step->mesh < COUNT_IN(run->renderer->meshes, vk_mesh));
        const vk_mesh *mesh = (const vk_mesh *)run->renderer->meshes.data + step->mesh;
        draw->buffers[FLECK_STREAM_VERTICES] = mesh->buffer.buffer;
        draw->offsets[FLECK_STREAM_VERTICES] = mesh->vertex_offset;
    }
}

bool fleck_vk_find_draw(vk_run *run, const fleck_plan_step *step, const vk_pass_shape *pass,
                        VkImageView source)
{
    if (!find_pipeline(run, step, pass, source && run->target.samples != VK_SAMPLE_COUNT_1_BIT) ||
        !find_textures(run, step, source))
        return false;

    find_geometry(run, step);
    return true;
}

VkRect2D fleck_vk_intersect(VkRect2D a, VkRect2D b)
{
    int64_t left = FLECK_MAX(a.offset.x, b.offset.x), top = FLECK_MAX(a.offset.y, b.offset.y);
    int64_t right =
        FLECK_MIN((int64_t)a.offset.x + a.extent.width, (int64_t)b.offset.x + b.extent.width);
    int64_t bottom =
        FLECK_MIN((int64_t)a.offset.y + a.extent.height, (int64_t)b.offset.y + b.extent.height);
    if (right <= left || bottom <= top)
        return (VkRect2D){0};
    return (VkRect2D){{(int32_t)left, (int32_t)top},
                      {(uint32_t)(right - left), (uint32_t)(bottom - top)}};
}

void fleck_vk_set_viewport(const vk_device *vk, VkCommandBuffer commands, VkRect2D viewport,
                           VkRect2D scissor)
{
    const VkViewport floats = {(float)viewport.offset.x,
                               (float)viewport.offset.y,
                               (float)viewport.extent.width,
                               (float)viewport.extent.height,
                               0,
                               1};
    vk->CmdSetViewport(commands, 0, 1, &floats);
    vk->CmdSetScissor(commands, 0, 1, &scissor);
}

void fleck_vk_record_draw(const fleck_vulkan *renderer, VkCommandBuffer commands,
                          const vk_draw *draw, vk_draw *bound)
{
    const vk_device *vk = &renderer->vk;
    if (draw->pipeline != bound->pipeline)
        vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draw->pipeline);
    if (memcmp(draw->sets, bound->sets, sizeof draw->sets) != 0)
        vk->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, renderer->layout, 0,
                                  SET_COUNT, draw->sets, 0, NULL);
    if (draw->stream_count)
        vk->CmdBindVertexBuffers(commands, 0, draw->stream_count, draw->buffers, draw->offsets);
    *bound = *draw;

    if (draw->index_count)
        vk->CmdBindIndexBuffer(commands, draw->buffers[FLECK_STREAM_VERTICES], 0,
                               VK_INDEX_TYPE_UINT32);
    if (draw->command && draw->index_count)
        vk->CmdDrawIndexedIndirect(commands, draw->command, draw->command_offset, 1, 0);
    else if (draw->command)
        vk->CmdDrawIndirect(commands, draw->command, 0, 1, 0);
    else if (draw->index_count)
        vk->CmdDrawIndexed(commands, draw->index_count, draw->instance_count, 0, 0, 0);
    else
        vk->CmdDraw(commands, draw->vertex_count, draw->instance_count, 0, 0);
}
