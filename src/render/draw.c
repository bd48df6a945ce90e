// Plans a draw list.
#include "materials.h"

#include <string.h>

// A program for an older release may have made the list itself, from smaller structs.
static bool is_old(const fleck_draw_list *list)
{
    return list->material_stride <= offsetof(fleck_material, shader);
}

// Of a material that may be of an older release.
static fleck_material widened(const fleck_draw_list *list, int index)
{
    fleck_material material = {0};
    memcpy(&material, fleck_list_material(list, index),
           FLECK_MIN(list->material_stride, sizeof material));
    return material;
}

static bool adopt_old_list(fleck_planner *planner, const fleck_draw_list *old)
{
    planner->materials.used = planner->batches.used = 0;
    fleck_material *materials = fleck_planner_extend(
        planner, &planner->materials, (size_t)old->material_count * sizeof *materials);
    fleck_batch *batches = fleck_planner_extend(planner, &planner->batches,
                                                (size_t)old->batch_count * sizeof *batches);
    if (!materials || !batches)
        return false;

    for (int i = 0; i < old->material_count; i++)
        materials[i] = widened(old, i);
    for (int i = 0; i < old->batch_count; i++) {
        const fleck_batch *batch = fleck_list_batch(old, i);
        batches[i] = (fleck_batch){.first = batch->first,
                                   .count = batch->count,
                                   .material = batch->material,
                                   .layer = batch->layer,
                                   .extras = batch->extras};
    }

    fleck_draw_list *list = &planner->list;
    *list = (fleck_draw_list){0};
    memcpy(list, old, offsetof(fleck_draw_list, depth_zero_to_one));
    list->materials = materials;
    list->material_stride = sizeof *materials;
    list->batches = batches;
    list->batch_stride = sizeof *batches;
    return true;
}

static bool adopt_list(fleck_planner *planner, const fleck_draw_list *list)
{
    planner->old_list = is_old(list);
    if (planner->old_list)
        return adopt_old_list(planner, list);

    planner->list = *list;
    return true;
}

bool fleck_plan_reads_target(const fleck_draw_list *list, const fleck_draw_options *options)
{
    if (list->transparency == FLECK_TRANSPARENCY_OIT && !(options && options->overdraw))
        return true;

    for (int i = 0; i < list->material_count; i++) {
        fleck_material copy;
        const fleck_material *material = fleck_list_material(list, i);
        if (is_old(list)) {
            copy = widened(list, i);
            material = &copy;
        }
        if (material->distortion != 0 || fleck_material_reads_depth(material))
            return true;
    }
    return false;
}

static void include_span(size_t span[2], const fleck_batch *batch)
{
    span[0] = FLECK_MIN(span[0], batch->first);
    span[1] = FLECK_MAX(span[1], batch->first + batch->count);
}

static fleck_plan_stream stream_of(const void *data, size_t stride, const size_t span[2])
{
    if (!data || span[1] <= span[0])
        return (fleck_plan_stream){0};
    return (fleck_plan_stream){(const char *)data + span[0] * stride, span[0],
                               (span[1] - span[0]) * stride};
}

// Only the span of each that some batch uses.
static void plan_streams(fleck_planner *planner)
{
    const fleck_draw_list *list = &planner->list;
    size_t records[2] = {SIZE_MAX, 0}, extras[2] = {SIZE_MAX, 0}, values[2] = {SIZE_MAX, 0};
    for (int i = 0; i < list->batch_count; i++) {
        const fleck_batch *batch = fleck_list_batch(list, i);
        FLECK_ASSERT(batch->material >= 0 && batch->material < list->material_count);
        FLECK_ASSERT(batch->count <= INT32_MAX);
        if (batch->gpu)
            continue;
        include_span(records, batch);
        if (batch->extras)
            include_span(extras, batch);
        if (batch->values)
            include_span(values, batch);
    }

    fleck_plan_stream *streams = planner->plan.streams;
    streams[FLECK_STREAM_RECORDS] = stream_of(list->records, list->record_stride, records);
    streams[FLECK_STREAM_EXTRAS] = stream_of(list->extras, list->extra_stride, extras);
    streams[FLECK_STREAM_VALUES] = stream_of(list->values, list->value_stride, values);
}

static bool plan_list(fleck_planner *planner, const fleck_draw_list *list, fleck_error *error)
{
    const fleck_draw_options *options = &planner->options;
    if (list->incomplete)
        return fleck_fail_memory(error, "the draw list");
    if (options->uniform_bytes > (options->uniforms ? FLECK_MAX_GAME_UNIFORM_BYTES : 0))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "uniform_bytes is %zu; it needs `uniforms`, and may be up to %d",
                          options->uniform_bytes, FLECK_MAX_GAME_UNIFORM_BYTES);
    if (!list->batch_count)
        return true;

    if (!adopt_list(planner, list) || !fleck_evict_meshes(planner))
        return fleck_fail_memory(error, NULL);
    if (!fleck_plan_uploads(planner, planner->draws, error))
        return false;

    plan_streams(planner);
    return (fleck_write_table(planner) && fleck_plan_passes(planner)) ||
           fleck_fail_memory(error, NULL);
}

const fleck_frame_plan *fleck_planner_draw(fleck_planner *planner, const fleck_draw_list *list,
                                           const fleck_plan_target *target,
                                           const fleck_draw_options *options, fleck_error *error)
{
    fleck_planner_begin(planner, target, options);
    planner->draws++;
    planner->draw_calls = 0;
    planner->uploaded_bytes = 0;

    if (plan_list(planner, list, error))
        return fleck_planner_finish(planner);

    fleck_planner_reset(planner, NULL);
    return NULL;
}
