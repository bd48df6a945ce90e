#include "distortion.h"

#include "core/base/maths.h"
#include "core/base/support.h"
#include "halves.h"

// A larger batch is taken to cover the viewport.
enum { MAX_BOUNDED_RECORDS = 128 };

// In normalized device x and y, which run from -1 to 1 over the viewport.
typedef struct ndc_rect {
    float min[2], max[2];
} ndc_rect;

// Clip x, y and w: of the world's axes and origin, and of the corners of a view-space box about a
// sphere of radius 1.
typedef struct projector {
    float columns[4][3];
    float corners[3][8];
} projector;

// Of a sphere about the record's position that holds its quad.
static float bounding_radius(const fleck_record *record, const fleck_material *material)
{
    float radius = material->snap;
    for (int axis = 0; axis < 2; axis++) {
        float size = half_magnitude(record->size[axis]);
        radius += size * (0.5F + fabsf(material->pivot[axis]));
    }
    return radius;
}

static projector projector_of(const fleck_draw_list *list)
{
    static const int clip_rows[3] = {0, 1, 3};
    const float *view = list->view;
    projector result = {0};

    for (int axis = 0; axis < 4; axis++) {
        float scale =
            axis < 3 ? vec3_length(fleck_xyz(view[axis], view[4 + axis], view[8 + axis])) : 0;
        for (int row = 0; row < 3; row++) {
            float element = list->projection[4 * axis + clip_rows[row]];
            for (int column = 0; column < 4; column++)
                result.columns[column][row] += element * view[4 * column + axis];
            for (int corner = 0; corner < 8; corner++)
                result.corners[row][corner] += element * ((corner & (1 << axis)) ? scale : -scale);
        }
    }
    return result;
}

// Widens `bounds` by what a record covers and reads. False if that is not known.
static bool include_record(const fleck_draw_list *list, const projector *camera,
                           const fleck_record *record, ndc_rect *bounds)
{
    const fleck_material *material = fleck_list_material(list, record->material);
    if (material->mesh || material->form == FLECK_FORM_SEGMENT || material->min_pixels > 0)
        return false;

    float radius = bounding_radius(record, material);
    float aspect = FLECK_MAX(1.0F, (float)list->height / (float)list->width);
    float max_shift = 2 * fabsf(material->distortion) * aspect;

    float centre[3];
    for (int row = 0; row < 3; row++) {
        centre[row] = camera->columns[3][row];
        for (int axis = 0; axis < 3; axis++)
            centre[row] += camera->columns[axis][row] * record->position[axis];
    }

    for (int corner = 0; corner < 8; corner++) {
        float w = centre[2] + radius * camera->corners[2][corner];
        if (!(w > 0))
            return false;

        for (int axis = 0; axis < 2; axis++) {
            float ndc = (centre[axis] + radius * camera->corners[axis][corner]) / w;
            bounds->min[axis] = FLECK_MIN(bounds->min[axis], ndc - max_shift);
            bounds->max[axis] = FLECK_MAX(bounds->max[axis], ndc + max_shift);
        }
    }
    return true;
}

static ndc_rect bound_batch(const fleck_draw_list *list, const fleck_batch *batch)
{
    const ndc_rect whole = {{-1, -1}, {1, 1}};
    if (batch->gpu || batch->count > MAX_BOUNDED_RECORDS)
        return whole;

    const projector camera = projector_of(list);
    ndc_rect bounds = {{1, 1}, {-1, -1}};
    for (size_t i = 0; i < batch->count; i++)
        if (!include_record(list, &camera, fleck_list_record(list, batch->first + i), &bounds))
            return whole;
    return bounds;
}

void fleck_distortion_bounds(const fleck_draw_list *list, const fleck_batch *batch,
                             const fleck_plan_target *target, int rect[4])
{
    ndc_rect bounds = bound_batch(list, batch);
    if (target->rows_from_top)
        bounds = (ndc_rect){{bounds.min[0], -bounds.max[1]}, {bounds.max[0], -bounds.min[1]}};

    // With a margin for filtering and rounding.
    for (int axis = 0; axis < 2; axis++) {
        float size = (float)target->viewport[2 + axis];
        float low = (bounds.min[axis] + 1) / 2 * size - 2;
        float high = (bounds.max[axis] + 1) / 2 * size + 3;
        int start = (int)FLECK_CLAMP(low, 0.0F, size), end = (int)FLECK_CLAMP(high, 0.0F, size);
        rect[axis] = target->viewport[axis] + start;
        rect[2 + axis] = FLECK_MAX(end - start, 0);
    }
}
