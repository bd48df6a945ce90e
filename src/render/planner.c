// Creates the planner, and brackets each of its plans.
#include "materials.h"

#include <string.h>

// A buffer of uploads that is larger is freed once its plan is done.
enum { KEPT_DATA_BYTES = 1 << 20 };

fleck_planner *fleck_planner_create(const fleck_plan_device *device,
                                    const fleck_allocator *allocator, fleck_error *error)
{
    if (!device || !device->shaders || device->max_side < 1 || device->max_layers < 1) {
        fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                   "a planner needs a device with shaders, max_side and max_layers");
        return NULL;
    }

    fleck_planner *planner = fleck_allocate(allocator, sizeof *planner);
    if (!planner) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }

    *planner = (fleck_planner){0};
    if (allocator)
        planner->allocator = *allocator;
    fleck_planner_reset(planner, device);
    return planner;
}

void fleck_planner_destroy(fleck_planner *planner)
{
    if (!planner)
        return;

    const fleck_allocator allocator = planner->allocator;
    fleck_buffer *const buffers[] = {&planner->atlases[0].entries,
                                     &planner->atlases[1].entries,
                                     &planner->meshes,
                                     &planner->materials,
                                     &planner->batches,
                                     &planner->uses,
                                     &planner->data,
                                     &planner->texel_uploads,
                                     &planner->mesh_uploads,
                                     &planner->table,
                                     &planner->constants,
                                     &planner->steps,
                                     &planner->code};
    for (int i = 0; i < FLECK_COUNT_OF(buffers); i++)
        fleck_buffer_release(buffers[i], &allocator);

    fleck_release_shaders(planner);
    fleck_release(&allocator, planner, sizeof *planner);
}

void fleck_planner_reset(fleck_planner *planner, const fleck_plan_device *device)
{
    fleck_adopt(&planner->device, sizeof planner->device, device);
    planner->meshes.used = 0;
    for (int i = 0; i < COLOR_SPACES; i++)
        fleck_atlas_clear(&planner->atlases[i]);
}

void fleck_planner_measure(const fleck_planner *planner, fleck_render_stats *stats)
{
    fleck_render_stats ours = {.size = sizeof ours,
                               .draw_calls = planner->draw_calls,
                               .uploaded_bytes = planner->uploaded_bytes,
                               .scaled_textures = planner->scaled_textures};
    for (int i = 0; i < COLOR_SPACES; i++)
        ours.atlas_bytes += fleck_atlas_bytes(&planner->atlases[i]);

    // The caller's struct may be of an older release, and keeps its own size.
    fleck_adopt(stats, stats->size, &ours);
}

void fleck_planner_begin(fleck_planner *planner, const fleck_plan_target *target,
                         const fleck_draw_options *options)
{
    planner->target = (fleck_plan_target){.size = sizeof planner->target};
    fleck_adopt(&planner->target, sizeof planner->target, target);
    planner->options = fleck_draw_defaults();
    fleck_adopt(&planner->options, sizeof planner->options, options);

    if (planner->data.bytes > KEPT_DATA_BYTES)
        fleck_buffer_release(&planner->data, &planner->allocator);
    planner->data.used = planner->texel_uploads.used = planner->mesh_uploads.used = 0;
    planner->table.used = planner->constants.used = planner->steps.used = 0;
    planner->plan = (fleck_frame_plan){.step_stride = sizeof(fleck_plan_step)};
}

const fleck_frame_plan *fleck_planner_finish(fleck_planner *planner)
{
    fleck_frame_plan *plan = &planner->plan;
    plan->data = planner->data.data;
    plan->data_bytes = planner->data.used;
    plan->texel_uploads = planner->texel_uploads.data;
    plan->texel_upload_count = COUNT_IN(planner->texel_uploads, fleck_texel_upload);
    plan->mesh_uploads = planner->mesh_uploads.data;
    plan->mesh_upload_count = COUNT_IN(planner->mesh_uploads, fleck_mesh_upload);

    plan->table = planner->table.data;
    plan->table_height = (int)(planner->table.used / TEXEL_BYTES / FLECK_TABLE_WIDTH);
    plan->constants = planner->constants.data;
    plan->constant_bytes = planner->constants.used;
    plan->steps = planner->steps.data;
    plan->step_count = COUNT_IN(planner->steps, fleck_plan_step);
    return plan;
}

void *fleck_planner_extend(fleck_planner *planner, fleck_buffer *buffer, size_t bytes)
{
    if (bytes > SIZE_MAX - buffer->used ||
        !fleck_buffer_reserve(buffer, &planner->allocator, FLECK_MAX(buffer->used + bytes, 1),
                              true))
        return NULL;

    buffer->used += bytes;
    return (char *)buffer->data + buffer->used - bytes;
}

size_t fleck_add_constants(fleck_planner *planner, const void *constants, size_t bytes)
{
    const size_t offset = planner->constants.used;
    const size_t padded = (bytes + FLECK_CONSTANTS_ALIGNMENT - 1) / FLECK_CONSTANTS_ALIGNMENT *
                          FLECK_CONSTANTS_ALIGNMENT;
    char *block = fleck_planner_extend(planner, &planner->constants, padded);
    if (!block)
        return SIZE_MAX;

    memcpy(block, constants, bytes);
    memset(block + bytes, 0, padded - bytes);
    return offset;
}

bool fleck_add_step(fleck_planner *planner, const fleck_plan_step *step)
{
    fleck_plan_step *added = fleck_planner_extend(planner, &planner->steps, sizeof *step);
    if (added)
        *added = *step;
    return added != NULL;
}

fleck_error *fleck_shortfall(fleck_planner *planner)
{
    if (planner->plan.shortfall)
        return NULL;

    planner->plan.shortfall = &planner->shortfall;
    return &planner->shortfall;
}
