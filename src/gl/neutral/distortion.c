#include "distortion.h"

#include "core/base/maths.h"
#include "core/base/support.h"

// A larger batch is taken to cover the viewport.
enum { MAX_BOUNDED_RECORDS = 256 };

// Of a sphere about the record's position that holds its quad.
static float bounding_radius(const fleck_record *record, const fleck_material *material)
{
    float radius = material->snap;
    for (int axis = 0; axis < 2; axis++) {
        float size = fabsf(fleck_half_to_float(record->size[axis]));
        radius += size * (0.5F + fabsf(material->pivot[axis]));
    }
    return radius;
}

// Projects a corner of the view-space box about a sphere. The bits of `corner` choose its sides.
static void project_corner(const fleck_draw_list *list, const float centre[3], float radius,
                           int corner, float clip[4])
{
    const float *view = list->view, *projection = list->projection;
    float point[3];

    for (int i = 0; i < 3; i++) {
        fleck_vec3 row = fleck_xyz(view[i], view[4 + i], view[8 + i]);
        float offset = (corner & (1 << i)) ? radius : -radius;
        point[i] = vec3_dot(row, vec3_of(centre)) + view[12 + i] + offset * vec3_length(row);
    }

    for (int i = 0; i < 4; i++)
        clip[i] = projection[i] * point[0] + projection[4 + i] * point[1] +
                  projection[8 + i] * point[2] + projection[12 + i];
}

// Widens `bounds` by what a record covers and reads. False if that is not known.
static bool include_record(const fleck_draw_list *list, const fleck_record *record,
                           ndc_rect *bounds)
{
    const fleck_material *material = fleck_list_material(list, record->material);
    if (material->mesh || material->form == FLECK_FORM_SEGMENT || material->min_pixels > 0)
        return false;

    float radius = bounding_radius(record, material);
    float aspect = FLECK_MAX(1.0F, (float)list->height / (float)list->width);
    float max_shift = 2 * fabsf(material->distortion) * aspect;

    for (int corner = 0; corner < 8; corner++) {
        float clip[4];
        project_corner(list, record->position, radius, corner, clip);
        if (!(clip[3] > 0))
            return false;

        for (int axis = 0; axis < 2; axis++) {
            float ndc = clip[axis] / clip[3];
            bounds->min[axis] = FLECK_MIN(bounds->min[axis], ndc - max_shift);
            bounds->max[axis] = FLECK_MAX(bounds->max[axis], ndc + max_shift);
        }
    }
    return true;
}

ndc_rect fleck_distortion_bounds(const fleck_draw_list *list, const fleck_batch *batch)
{
    if (batch->count > MAX_BOUNDED_RECORDS)
        return WHOLE_VIEWPORT;

    ndc_rect bounds = {{1, 1}, {-1, -1}};
    for (size_t i = 0; i < batch->count; i++)
        if (!include_record(list, fleck_list_record(list, batch->first + i), &bounds))
            return WHOLE_VIEWPORT;
    return bounds;
}
