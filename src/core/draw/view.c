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
    fleck_buffer *const buffers[] = {
        &view->effects,           &view->own_records,   &view->extras,
        &view->batches,           &view->materials,     &view->lights,
        &view->sources,           &view->order,         &view->pieces,
        &view->job_starts,        &view->scratch,       &view->record_materials,
        &view->material_table,    &view->sorter.memory, &view->expansion.vertices,
        &view->expansion.indices, &view->expansion.runs};
    for (int i = 0; i < FLECK_COUNT_OF(buffers); i++)
        fleck_buffer_release(buffers[i], &allocator);
    fleck_release(&allocator, view, sizeof *view);
}

void fleck_view_set_buffer(fleck_view *view, void *records, size_t bytes)
{
    view->given_records = (uintptr_t)records % sizeof(float) ? NULL : records;
    view->given_bytes = bytes;
}

static void find_planes(fleck_frustum *frustum, const fleck_camera *camera)
{
    float clip[4][4]; // the rows of projection × view
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            clip[row][column] = 0;
            for (int k = 0; k < 4; k++)
                clip[row][column] += camera->projection[4 * k + row] * camera->view[4 * column + k];
        }
    }
    // Near and far are left out: their planes depend on the renderer's convention for depth.
    for (int side = 0; side < 4; side++) {
        float *plane = frustum->planes[side];
        for (int k = 0; k < 4; k++)
            plane[k] = clip[3][k] + (side & 1 ? -clip[side / 2][k] : clip[side / 2][k]);
        float length = vec3_length(vec3_of(plane));
        for (int k = 0; k < 4; k++)
            plane[k] = length > 0 ? plane[k] / length : 0;
    }
    float pixel = 2 / (FLECK_MAX(vec3_length(vec3_of(clip[1])), 1e-20F) *
                       (float)FLECK_MAX(camera->height, 1));
    frustum->pixel[0] = frustum->perspective ? 0 : pixel;
    frustum->pixel[1] = frustum->perspective ? pixel : 0;
}

static fleck_frustum frustum_of(const fleck_view *view, const fleck_camera *camera)
{
    const float *matrix = camera->view, *projection = camera->projection;
    const fleck_affine inward = {vec3_of(matrix), vec3_of(matrix + 4), vec3_of(matrix + 8),
                                 vec3_of(matrix + 12)};
    const fleck_affine outward = fleck_affine_inverse(&inward);
    // A projection may turn the picture over, as one for screen coordinates does.
    fleck_frustum frustum = {

        .eye = outward.origin,
        .right =
            vec3_unit(vec3_scale(outward.x, projection[0] < 0 ? -1.F : 1.F), fleck_xyz(1, 0, 0)),
        .up = vec3_unit(vec3_scale(outward.y, projection[5] < 0 ? -1.F : 1.F), fleck_xyz(0, 1, 0)),
        .forward =
            vec3_unit(vec3_scale(outward.z, projection[11] > 0 ? 1.F : -1.F), fleck_xyz(0, 0, -1)),
        .perspective = projection[11] != 0,
        .color_space = view->definition.color_space};
    find_planes(&frustum, camera);
    return frustum;
}

const fleck_draw_list *fleck_view_draw(fleck_view *view, const fleck_world *world,
                                       const fleck_camera *camera)
{
    fleck_camera own = fleck_camera_defaults(1, 1);
    fleck_adopt(&own, sizeof own, camera);
    const fleck_frustum *frustum = &view->frustum;
    fleck_draw_list *list = &view->list;
    view->world = world;
    view->frustum = frustum_of(view, &own);
    *list = (fleck_draw_list){.record_stride = sizeof(fleck_record),
                              .extra_stride = sizeof(fleck_extra),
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
                              .perspective = frustum->perspective};
    memcpy(list->view, own.view, sizeof list->view);
    memcpy(list->projection, own.projection, sizeof list->projection);
    if (!fleck_gather(view, world, &own) || !fleck_draw_layers(view, world)) {
        list->record_count = 0;
        list->batch_count = list->material_count = list->light_count = 0;
        list->incomplete = true;
    }
    list->records = view->records;
    list->extras = view->demand.extras ? view->extras.data : NULL;
    list->batches = view->batches.data;
    list->materials = view->materials.data;
    list->lights = view->lights.data;
    return list;
}

const fleck_triangles *fleck_view_triangles(fleck_view *view)
{
    return fleck_expand(&view->expansion, &view->definition.allocator, &view->list)
               ? &view->expansion.triangles
               : NULL;
}
