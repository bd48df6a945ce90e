// A view, and the camera as the kernels need it.
#include "view.h"

#include <string.h>

fleck_view *fleck_view_create(const fleck_view_definition *definition, fleck_error *error)
{
    fleck_view_definition own = fleck_view_defaults();
    fleck_adopt(&own, sizeof own, definition);
    if ((unsigned)own.color_space > FLECK_GAMMA ||
        (unsigned)own.transparency > FLECK_TRANSPARENCY_OIT) {
        fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                   "the view's `color_space` or `transparency` is unknown");
        return NULL;
    }
    fleck_view *view = fleck_allocate(&own.allocator, sizeof *view);
    if (!view) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }
    memset(view, 0, sizeof *view);
    view->definition = own;
    return view;
}

void fleck_view_destroy(fleck_view *view)
{
    if (!view)
        return;
    const fleck_allocator allocator = view->definition.allocator;
    fleck_release_shown_effects(view);
    fleck_buffer *const buffers[] = {&view->effects,
                                     &view->y_sort.entries[0],
                                     &view->y_sort.entries[1],
                                     &view->y_sort.sources,
                                     &view->y_sort.alone,
                                     &view->y_sort.rows,
                                     &view->y_sort.batches,
                                     &view->light_ranks,
                                     &view->gpu_records,
                                     &view->gpu_parts,
                                     &view->gpu_sources,
                                     &view->gpu_kinds,
                                     &view->material_kinds,
                                     &view->kind_table,
                                     &view->own_records,
                                     &view->extras,
                                     &view->values,
                                     &view->layers,
                                     &view->batches,
                                     &view->materials,
                                     &view->lights,
                                     &view->sources,
                                     &view->placed,
                                     &view->order,
                                     &view->pieces,
                                     &view->job_starts,
                                     &view->scratch,
                                     &view->record_materials,
                                     &view->record_tags,
                                     &view->material_table,
                                     &view->sorter.memory,
                                     &view->expansion.vertices,
                                     &view->expansion.indices,
                                     &view->expansion.runs};
    for (int i = 0; i < FLECK_COUNT_OF(buffers); i++)
        fleck_buffer_release(buffers[i], &allocator);
    fleck_release(&allocator, view, sizeof *view);
}

void fleck_view_set_buffer(fleck_view *view, void *records, size_t bytes)
{
    view->given_records = (uintptr_t)records % sizeof(float) ? NULL : records;
    view->given_bytes = bytes;
}

const fleck_draw_list *fleck_view_draw(fleck_view *view, const fleck_world *world,
                                       const fleck_camera *camera)
{
    fleck_camera own = fleck_camera_defaults(1, 1);
    fleck_adopt(&own, sizeof own, camera);
    const fleck_frustum *frustum = &view->frustum;
    fleck_draw_list *list = &view->list;
    view->world = world;
    view->frustum = fleck_frustum_of(&own);
    view->frustum.color_space = view->definition.color_space;
    *list = (fleck_draw_list){.record_stride = sizeof(fleck_record),
                              .extra_stride = sizeof(fleck_extra),
                              .value_stride = sizeof(fleck_values),
                              .batch_stride = sizeof(fleck_batch),
                              .material_stride = sizeof(fleck_material),
                              .light_stride = sizeof(fleck_light),
                              .color_space = frustum->color_space,
                              .transparency = view->definition.transparency,
                              .width = own.width,
                              .height = own.height,
                              .eye = frustum->eye,
                              .right = frustum->right,
                              .up = frustum->up,
                              .forward = frustum->forward,
                              .perspective = frustum->perspective,
                              .depth_zero_to_one = own.depth_zero_to_one,
                              .reversed_depth = own.reversed_depth};
    view->y_sort.order =
        (unsigned)own.sort <= FLECK_SORT_PARTICLES_BY_Y ? own.sort : FLECK_SORT_BY_DEPTH;
    view->y_sort.has_part = false;
    view->y_sort.records_taken = 0;
    view->y_sort.batches_taken = 0;
    memcpy(list->view, own.view, sizeof list->view);
    memcpy(list->projection, own.projection, sizeof list->projection);
    if (!fleck_gather(view, world, &own) || !fleck_draw_layers(view, world)) {
        list->record_count = 0;
        list->gpu_count = list->batch_count = list->material_count = list->light_count = 0;
        list->incomplete = true;
    }
    list->records = view->records;
    list->extras = demands(view, FLECK_HAS_EXTRAS) ? view->extras.data : NULL;
    list->values = demands(view, FLECK_HAS_VALUES) ? view->values.data : NULL;
    list->batches = view->batches.data;
    list->materials = view->materials.data;
    list->lights = view->lights.data;
    list->gpu_records = view->gpu_records.data;
    list->gpu_stride = sizeof(fleck_gpu_records);
    if (world->gpu)
        world->gpu->calls->end_draw(world->gpu);
    return list;
}

const fleck_triangles *fleck_view_triangles(fleck_view *view)
{
    const fleck_draw_list *list = view->y_sort.has_part ? &view->y_sort.part : &view->list;
    return fleck_expand(&view->expansion, &view->definition.allocator, list)
               ? &view->expansion.triangles
               : NULL;
}
