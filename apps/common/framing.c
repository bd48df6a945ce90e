#include "framing.h"

#include "core/base/maths.h"
#include "core/base/support.h"

#include <float.h>
#include <stdlib.h>

enum { MAX_SPHERES = 1 << 16, SAMPLES_PER_MOMENT = 2000 };

// The bounding sphere of a record, along the camera's axes.
typedef struct sphere {
    float center[3], radius;
    bool extreme; // the farthest of its moment in some direction, and so no fair sample
} sphere;

struct framing {
    fleck_vec3 axes[3];
    fleck_view *view;
    fleck_camera camera;
    int count, moments;
    double area; // of all records of all moments
    sphere spheres[MAX_SPHERES];
    float sorted[MAX_SPHERES];
    float mesh_radii[UINT16_MAX + 1]; // by material
};

framing *framing_create(const orbit *camera)
{
    fleck_view_definition unsorted = fleck_view_defaults();
    unsorted.cull = false;
    unsorted.transparency = FLECK_TRANSPARENCY_OIT;
    framing *framer = calloc(1, sizeof *framer);
    if (!framer)
        return NULL;
    orbit_axes(camera, framer->axes);
    framer->camera = orbit_camera(camera, 512, 512);
    framer->view = fleck_view_create(&unsorted, NULL);
    if (framer->view)
        return framer;
    free(framer);
    return NULL;
}

void framing_destroy(framing *framer)
{
    if (framer)
        fleck_view_destroy(framer->view);
    free(framer);
}

static float halves_length(const fleck_half parts[3])
{
    return vec3_length(fleck_xyz(fleck_half_to_float(parts[0]), fleck_half_to_float(parts[1]),
                                 fleck_half_to_float(parts[2])));
}

// False for a record that cannot be seen.
static bool bounding_sphere(const framing *framer, const fleck_draw_list *list, size_t index,
                            sphere *result)
{
    const fleck_record *record = fleck_list_record(list, index);
    const fleck_material *material = fleck_list_material(list, record->material);
    fleck_vec3 center = vec3_of(record->position);
    float alpha = fleck_half_to_float(record->color[3]);
    float width = fabsf(fleck_half_to_float(record->size[0]));
    float height = fabsf(fleck_half_to_float(record->size[1]));
    float offset = hypotf(width * material->pivot[0], height * material->pivot[1]);
    float radius = offset + (record->rotation ? hypotf(width, height) : fmaxf(width, height)) / 2;
    if (material->form == FLECK_FORM_SEGMENT) {
        const fleck_extra *extra = fleck_list_extra(list, index);
        fleck_vec3 end = vec3_of(extra->segment.end);
        radius = vec3_length(vec3_sub(end, center)) / 2 +
                 fmaxf(halves_length(extra->segment.side), halves_length(extra->segment.end_side));
        alpha = fmaxf(alpha, fleck_half_to_float(extra->segment.end_color[3]));
        center = vec3_mix(center, end, 0.5F);
    } else if (material->mesh) {
        float depth = fabsf(fleck_list_extra(list, index)->pose.depth);
        radius = offset + framer->mesh_radii[record->material] * fmaxf(fmaxf(width, height), depth);
    }
    *result = (sphere){{vec3_dot(center, framer->axes[0]), vec3_dot(center, framer->axes[1]),
                        vec3_dot(center, framer->axes[2])},
                       radius,
                       false};
    return alpha > 0 && (radius > 0 || material->min_pixels > 0) &&
           fabsf(result->center[0]) + fabsf(result->center[1]) + fabsf(result->center[2]) + radius <
               1e18F;
}

static float extent_of(const sphere *bounds, int side)
{
    return bounds->radius + (side & 1 ? bounds->center[side / 2] : -bounds->center[side / 2]);
}

static void add_sample(framing *framer, sphere bounds)
{
    // When full, every other sample goes. Extremes stay while they take less than half the room.
    if (framer->count == MAX_SPHERES) {
        framer->count = 0;
        for (int i = 0; i < MAX_SPHERES; i++)
            if (i & 1 || (framer->spheres[i].extreme && framer->count < MAX_SPHERES / 2))
                framer->spheres[framer->count++] = framer->spheres[i];
    }
    framer->spheres[framer->count++] = bounds;
}

void framing_add(framing *framer, const fleck_world *world)
{
    if (!framer)
        return;
    const fleck_draw_list *list = fleck_view_draw(framer->view, world, &framer->camera);
    for (int i = 0; i < list->material_count; i++) {
        const fleck_mesh *mesh = fleck_list_material(list, i)->mesh;
        framer->mesh_radii[i] = 0;
        for (uint32_t k = 0; mesh && k < mesh->vertex_count; k++)
            framer->mesh_radii[i] =
                fmaxf(framer->mesh_radii[i], vec3_length(vec3_of(mesh->vertices[k].position)));
    }

    size_t stride = list->record_count / SAMPLES_PER_MOMENT + 1, seen = 0;
    sphere bounds, extremes[6] = {0};
    for (size_t i = 0; i < list->record_count; i++) {
        if (!bounding_sphere(framer, list, i, &bounds))
            continue;
        for (int side = 0; side < 6; side++)
            if (!seen || extent_of(&bounds, side) > extent_of(&extremes[side], side))
                extremes[side] = bounds;
        framer->area += 2.0 * bounds.radius * bounds.radius;
        if (seen % stride == 0)
            add_sample(framer, bounds);
        seen++;
    }
    if (!seen)
        return;

    for (int side = 0; side < 6; side++) {
        extremes[side].extreme = true;
        add_sample(framer, extremes[side]);
    }
    framer->moments++;
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// How far the samples reach on one side, but for the farthest `fraction` of them.
static float usual_extent(framing *framer, int side, float fraction)
{
    int count = 0;
    for (int i = 0; i < framer->count; i++)
        if (!framer->spheres[i].extreme || i == 0)
            framer->sorted[count++] = extent_of(&framer->spheres[i], side);
    qsort(framer->sorted, (size_t)count, sizeof *framer->sorted, compare_floats);
    return framer->sorted[count - 1 - (int)((float)count * fraction)];
}

static void drop_outliers(framing *framer, bool keep_all)
{
    float extents[6], span = 0;
    for (int side = 0; side < 6; side++)
        extents[side] = usual_extent(framer, side, 0.05F);
    for (int side = 0; side < 6; side += 2)
        span = fmaxf(span, extents[side] + extents[side + 1]);
    int count = 0;
    for (int i = 0; i < framer->count; i++) {
        // By the sphere's near side, so that one large flash among small sparks stays.
        const sphere *bounds = &framer->spheres[i];
        bool near = true;
        for (int side = 0; side < 6; side++)
            near = near && extent_of(bounds, side) - 2 * bounds->radius <=
                               extents[side] + span * (keep_all ? 8.0F : 0.75F);
        if (near)
            framer->spheres[count++] = *bounds;
    }
    if (count)
        framer->count = count;
}

// The nearest camera whose four side planes clear every sphere.
static void fit_spheres(const framing *framer, float margin, float aspect, orbit *camera)
{
    bool flat = camera->ortho_height > 0;
    float tangent = tanf(camera->fov_degrees * (float)(FLECK_TAU / 720)) / margin;
    const float slopes[3] = {flat ? 0 : tangent * aspect, flat ? 0 : tangent, 0};
    float middle[3], half[3];
    for (int axis = 0; axis < 3; axis++) {
        // Relative to one sphere, which keeps the digits of a small effect far from the origin.
        const float *origin = framer->spheres[0].center;
        float low = FLT_MAX, high = -FLT_MAX, secant = hypotf(1, slopes[axis]);
        for (int i = 0; i < framer->count; i++) {
            const sphere *bounds = &framer->spheres[i];
            float extent = bounds->radius * secant + (bounds->center[2] - origin[2]) * slopes[axis];
            low = fminf(low, bounds->center[axis] - origin[axis] - extent);
            high = fmaxf(high, bounds->center[axis] - origin[axis] + extent);
        }
        middle[axis] = origin[axis] + (low + high) / 2;
        half[axis] = (high - low) / 2;
    }
    fleck_affine axes = {framer->axes[0], framer->axes[1], framer->axes[2], {0, 0, 0}};
    camera->target = affine_vector(&axes, vec3_of(middle));
    float size = flat ? 2 * margin * fmaxf(half[0] / aspect, half[1])
                      : fmaxf(half[0] / slopes[0], half[1] / slopes[1]) +
                            framer->spheres[0].center[2] - middle[2];
    if (!(size > 0))
        return;
    camera->distance = flat ? fmaxf(size, half[2]) : fmaxf(size, half[2] * 1.05F);
    camera->ortho_height = flat ? size : 0;
}

bool framing_fit(framing *framer, bool keep_all, int width, int height, orbit *camera)
{
    if (!framer || !framer->count)
        return false;
    float aspect = (float)width / (float)height;
    drop_outliers(framer, keep_all);
    fit_spheres(framer, keep_all ? 1.03F : 1.1F, aspect, camera);

    // Specks that would all fall between the pixels show nothing, so go close to the largest.
    double pixel = orbit_span(camera) / (float)height;
    sphere largest = framer->spheres[0];
    for (int i = 1; i < framer->count; i++)
        largest = framer->spheres[i].radius > largest.radius ? framer->spheres[i] : largest;
    if (largest.radius > 0 && largest.radius < pixel * 0.75 &&
        framer->area / framer->moments < 12 * pixel * pixel) {
        framer->spheres[0] = largest;
        framer->count = 1;
        fit_spheres(framer, fmaxf((float)height / 6, 1), aspect, camera);
    }
    return true;
}

void framing_fit_plan(const simulation_plan *plan, int width, int height, orbit *camera)
{
    enum { MOMENTS = 24 };
    fleck_effect_info all = simulation_summary(plan);
    double length = fmin(all.duration + (all.endless ? all.lifetime : 0), 12);
    const simulation_plan sketch = simulation_sketch(plan);
    simulation sim;
    if (!simulation_open(&sim, &sketch, NULL))
        return;
    framing *framer = framing_create(camera);
    for (int i = 0; i < MOMENTS; i++) {
        // Short steps first, where a flash would be.
        simulation_step(&sim, length * (2 * i + 1) / (MOMENTS * MOMENTS));
        framing_add(framer, sim.world);
    }
    framing_fit(framer, false, width, height, camera);
    framing_destroy(framer);
    simulation_close(&sim);
}
