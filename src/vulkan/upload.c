// Carries out a plan's uploads, through the frame's mapped buffer.
#include "renderer.h"

#include <string.h>

enum {
    MIN_UPLOAD_BYTES = 256 << 10,
    ALIGNMENT = 256, // no device asks more of a uniform buffer's offset
};

// Returns room in the frame's buffer, or NULL.
static void *reserve(vk_run *run, size_t bytes, vk_span *span)
{
    vk_frame *frame = current_frame(run->renderer);
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

    // The old buffer lasts out the frame. The new one would have held all of the frame so far.
    if (!frame->upload.held || bytes > frame->upload_bytes - frame->upload_used) {
        size_t needed = frame->upload_bytes + bytes;
        frame->upload_bytes = FLECK_MAX(needed + needed / 4, (size_t)MIN_UPLOAD_BYTES);
        frame->upload_used = 0;
        const VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                         VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                         VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
        if (!fleck_vk_make_buffer(&run->renderer->heap, &frame->upload, frame->upload_bytes, usage,
                                  true, run->error)) {
            frame->upload_bytes = 0;
            return NULL;
        }
    }

    *span = (vk_span){frame->upload.buffer, frame->upload_used};
    frame->upload_used += bytes;
    return (char *)frame->upload.memory.mapped + span->offset;
}

static bool copy_in(vk_run *run, const void *data, size_t bytes, vk_span *span)
{
    if (!bytes)
        return true;

    void *mapped = reserve(run, bytes, span);
    if (mapped)
        fleck_copy_to_device(mapped, data, bytes);
    return mapped != NULL;
}

static bool make_blank(vk_run *run)
{
    fleck_vulkan *renderer = run->renderer;
    vk_image *blank = &renderer->blank;
    const vk_image_shape shape = {.format = VK_FORMAT_R8G8B8A8_UNORM,
                                  .width = 1,
                                  .height = 1,
                                  .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (!fleck_vk_make_image(&renderer->heap, blank, shape, run->error) ||
        !fleck_vk_make_view(&renderer->heap, &renderer->blank_array, blank->resource.image,
                            shape.format, VK_IMAGE_VIEW_TYPE_2D_ARRAY, run->error))
        return false;

    const VkClearColorValue black = {.float32 = {0, 0, 0, 1}};
    const VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    fleck_vk_use_image(&renderer->vk, run->commands, blank, AS_COPY_DESTINATION);
    renderer->vk.CmdClearColorImage(run->commands, blank->resource.image, blank->last.layout,
                                    &black, 1, &all);
    fleck_vk_use_image(&renderer->vk, run->commands, blank, AS_TEXTURE);
    return true;
}

static void copy_texels(const vk_run *run, vk_span source, const vk_image *image,
                        const fleck_texel_upload *upload)
{
    const VkBufferImageCopy region = {
        .bufferOffset = source.offset + upload->offset,
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, (uint32_t)upload->level,
                             (uint32_t)upload->layer, 1},
        .imageOffset = {upload->x, upload->y, 0},
        .imageExtent = {(uint32_t)upload->width, (uint32_t)upload->height, 1}};
    run->renderer->vk.CmdCopyBufferToImage(run->commands, source.buffer, image->resource.image,
                                           image->last.layout, 1, &region);
}

static bool upload_atlas(vk_run *run, fleck_color_space space, vk_span data)
{
    const fleck_frame_plan *plan = run->plan;
    const fleck_plan_atlas *wanted = &plan->atlases[space];
    vk_image *atlas = &run->renderer->atlases[space];
    const vk_image_shape shape = {space == FLECK_LINEAR ? VK_FORMAT_R8G8B8A8_SRGB
                                                        : VK_FORMAT_R8G8B8A8_UNORM,
                                  (uint32_t)wanted->width,
                                  (uint32_t)wanted->height,
                                  (uint32_t)wanted->layers,
                                  (uint32_t)wanted->levels,
                                  VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (wanted->is_new && !fleck_vk_make_image(&run->renderer->heap, atlas, shape, run->error))
        return false;

    for (int i = 0; i < plan->texel_upload_count; i++) {
        if (plan->texel_uploads[i].atlas != space)
            continue;
        if (atlas->last.layout != VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL)
            fleck_vk_use_image(&run->renderer->vk, run->commands, atlas, AS_COPY_DESTINATION);
        copy_texels(run, data, atlas, &plan->texel_uploads[i]);
    }

    if (atlas->resource.held && atlas->last.layout != VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL)
        fleck_vk_use_image(&run->renderer->vk, run->commands, atlas, AS_TEXTURE);
    return true;
}

void fleck_vk_retire_meshes(fleck_vulkan *renderer)
{
    for (int i = 0; i < COUNT_IN(renderer->meshes, vk_mesh); i++)
        fleck_vk_retire(&renderer->heap, &((vk_mesh *)renderer->meshes.data)[i].buffer);
}

static bool upload_mesh(vk_run *run, const fleck_mesh_upload *upload, vk_span data)
{
    fleck_vulkan *renderer = run->renderer;
    while (COUNT_IN(renderer->meshes, vk_mesh) <= upload->slot)
        if (!fleck_buffer_append(&renderer->meshes, &renderer->allocator, &(vk_mesh){0},
                                 sizeof(vk_mesh)))
            return fleck_fail_memory(run->error, NULL);

    vk_mesh *mesh = (vk_mesh *)renderer->meshes.data + upload->slot;
    fleck_vk_retire(&renderer->heap, &mesh->buffer);
    if (!upload->vertex_bytes)
        return true;

    // The indices come first: in an indirect draw, Mesa 22's lavapipe reads them from offset 0.
    const VkDeviceSize from = data.offset + upload->offset;
    const VkBufferCopy regions[] = {{from + upload->vertex_bytes, 0, upload->index_bytes},
                                    {from, upload->index_bytes, upload->vertex_bytes}};
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                     VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                     VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
    if (!fleck_vk_make_buffer(&renderer->heap, &mesh->buffer,
                              upload->vertex_bytes + upload->index_bytes, usage, false, run->error))
        return false;
    mesh->vertex_offset = upload->index_bytes;

    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT |
                                                      VK_ACCESS_INDEX_READ_BIT};
    renderer->vk.CmdCopyBuffer(run->commands, data.buffer, mesh->buffer.buffer, 2, regions);
    renderer->vk.CmdPipelineBarrier(run->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                    VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, 0, 1, &barrier, 0, NULL, 0,
                                    NULL);
    return true;
}

// They come seldom and may be large, so they have a buffer of their own for this frame alone.
static bool upload_assets(vk_run *run)
{
    const fleck_frame_plan *plan = run->plan;
    vk_resource staging = {0};
    if (plan->data_bytes) {
        if (!fleck_vk_make_buffer(&run->renderer->heap, &staging, plan->data_bytes,
                                  VK_BUFFER_USAGE_TRANSFER_SRC_BIT, true, run->error))
            return false;
        memcpy(staging.memory.mapped, plan->data, plan->data_bytes);
    }
    const vk_span data = {staging.buffer, 0};
    fleck_vk_retire(&run->renderer->heap, &staging);

    for (int i = 0; i < plan->mesh_upload_count; i++)
        if (!upload_mesh(run, &plan->mesh_uploads[i], data))
            return false;
    return upload_atlas(run, FLECK_LINEAR, data) && upload_atlas(run, FLECK_GAMMA, data);
}

// Lists that are staged are all drawn later, so each needs its own. NULL if memory runs out.
static vk_image *choose_table(const vk_run *run)
{
    fleck_vulkan *renderer = run->renderer;
    vk_frame *frame = current_frame(renderer);
    if (!run->target.staged)
        return &renderer->table;

    if (frame->tables_used == COUNT_IN(frame->tables, vk_image) &&
        !fleck_buffer_append(&frame->tables, &renderer->allocator, &(vk_image){0},
                             sizeof(vk_image)))
        return NULL;
    return (vk_image *)frame->tables.data + frame->tables_used++;
}

static bool upload_table(vk_run *run)
{
    const fleck_frame_plan *plan = run->plan;
    run->table = choose_table(run);
    if (!run->table)
        return fleck_fail_memory(run->error, NULL);

    const vk_image_shape shape = {.format = VK_FORMAT_R32G32B32A32_SFLOAT,
                                  .width = FLECK_TABLE_WIDTH,
                                  .height = (uint32_t)plan->table_height,
                                  .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    vk_span rows = {0};
    if (!copy_in(run, plan->table, (size_t)shape.width * shape.height * sizeof(float[4]), &rows) ||
        !fleck_vk_fit_image(&run->renderer->heap, run->table, shape, run->error))
        return false;

    fleck_vk_use_image(&run->renderer->vk, run->commands, run->table, AS_COPY_DESTINATION);
    copy_texels(run, rows, run->table,
                &(fleck_texel_upload){.width = FLECK_TABLE_WIDTH, .height = plan->table_height});
    fleck_vk_use_image(&run->renderer->vk, run->commands, run->table, AS_TEXTURE);
    return true;
}

// A shader may declare more than the game gives, so the rest is cleared.
static bool upload_game_uniforms(vk_run *run)
{
    const size_t bytes = run->draw_options.uniform_bytes;
    char *mapped = reserve(run, FLECK_MAX_GAME_UNIFORM_BYTES, &run->game_uniforms);
    if (!mapped)
        return false;

    FLECK_ASSERT(bytes <= FLECK_MAX_GAME_UNIFORM_BYTES); // the planner has checked
    if (bytes)
        memcpy(mapped, run->draw_options.uniforms, bytes);
    memset(mapped + bytes, 0, FLECK_MAX_GAME_UNIFORM_BYTES - bytes);
    return true;
}

bool fleck_vk_upload(vk_run *run)
{
    const fleck_frame_plan *plan = run->plan;
    if (!run->renderer->blank_array.held && !make_blank(run))
        return false;
    if (!upload_assets(run) ||
        !copy_in(run, plan->constants, plan->constant_bytes, &run->constants))
        return false;
    if (!plan->table_height)
        return true;

    for (int i = 0; i < FLECK_COUNT_OF(plan->streams); i++)
        if (!copy_in(run, plan->streams[i].data, plan->streams[i].bytes, &run->streams[i]))
            return false;
    return upload_table(run) && (!run->renderer->has_game_shaders || upload_game_uniforms(run));
}
