#include "framing.h"

#include "core/base/maths.h"
#include "core/base/support.h"

#include <float.h>
#include <stdlib.h>

enum { MOST_SPOTS = 1 << 16, SAMPLES_A_MOMENT = 2000 };

// A ball round a record, along the camera's axes.
typedef struct spot {
    float at[3], radius;
    bool extreme; // the farthest of its moment in some direction, and so no fair sample
} spot;

struct framing {
    fleck_vec3 axes[3];
    fleck_view *view;
    fleck_camera camera;
    int count, moments;
    double area; // of all records of all moments
    spot spots[MOST_SPOTS];
    float sorted[MOST_SPOTS];
    float mesh_radii[UINT16_MAX + 1]; // by material
};

framing *framing_create(const orbit *camera)
{
    fleck_view_definition unsorted = fleck_view_defaults();
    unsorted.cull = false;
    unsorted.transparency = FLECK_TRANSPARENCY_OIT;
    framing *frame = calloc(1, sizeof *frame);
    if (!frame)
        return NULL;
    orbit_axes(camera, frame->axes);
    frame->camera = orbit_camera(camera, 512, 512);
    frame->view = fleck_view_create(&unsorted, NULL);
    if (frame->view)
        return frame;
    free(frame);
    return NULL;
}

void framing_destroy(framing *frame)
{
    if (frame)
        fleck_view_destroy(frame->view);
    free(frame);
}

static float halves_length(const fleck_half parts[3])
{
    return vec3_length(fleck_xyz(fleck_half_to_float(parts[0]), fleck_half_to_float(parts[1]),
                                 fleck_half_to_float(parts[2])));
}

// False for a record that cannot be seen.
static bool spot_of(const framing *frame, const fleck_draw_list *list, size_t index, spot *result)
{
    const fleck_record *record = fleck_list_record(list, index);
    const fleck_material *material = fleck_list_material(list, record->material);
    fleck_vec3 at = vec3_of(record->position);
    float alpha = fleck_half_to_float(record->color[3]);
    float width = fabsf(fleck_half_to_float(record->size[0]));
    float height = fabsf(fleck_half_to_float(record->size[1]));
    float offset = hypotf(width * material->pivot[0], height * material->pivot[1]);
    float radius = offset + (record->rotation ? hypotf(width, height) : fmaxf(width, height)) / 2;
    if (material->form == FLECK_FORM_SEGMENT) {
        const fleck_extra *extra = fleck_list_extra(list, index);
        fleck_vec3 end = vec3_of(extra->segment.end);
        radius = vec3_length(vec3_sub(end, at)) / 2 +
                 fmaxf(halves_length(extra->segment.side), halves_length(extra->segment.end_side));
        alpha = fmaxf(alpha, fleck_half_to_float(extra->segment.end_color[3]));
        at = vec3_mix(at, end, 0.5F);
    } else if (material->mesh) {
        float depth = fabsf(fleck_list_extra(list, index)->pose.depth);
        radius = offset + frame->mesh_radii[record->material] * fmaxf(fmaxf(width, height), depth);
    }
    *result = (spot){
        {vec3_dot(at, frame->axes[0]), vec3_dot(at, frame->axes[1]), vec3_dot(at, frame->axes[2])},
        radius,
        false};
    return alpha > 0 && (radius > 0 || material->min_pixels > 0) &&
           fabsf(result->at[0]) + fabsf(result->at[1]) + fabsf(result->at[2]) + radius < 1e18F;
}

static float reach_of(const spot *ball, int side)
{
    return ball->radius + (side & 1 ? ball->at[side / 2] : -ball->at[side / 2]);
}

static void keep(framing *frame, spot ball)
{
    // When full, every other sample goes. Extremes stay while they take less than half the room.
    if (frame->count == MOST_SPOTS) {
        frame->count = 0;
        for (int i = 0; i < MOST_SPOTS; i++)
            if (i & 1 || (frame->spots[i].extreme && frame->count < MOST_SPOTS / 2))
                frame->spots[frame->count++] = frame->spots[i];
    }
    frame->spots[frame->count++] = ball;
}

void framing_add(framing *frame, const fleck_world *world)
{
    if (!frame)
        return;
    const fleck_draw_list *list = fleck_view_draw(frame->view, world, &frame->camera);
    for (int i = 0; i < list->material_count; i++) {
        const fleck_mesh *mesh = fleck_list_material(list, i)->mesh;
        frame->mesh_radii[i] = 0;
        for (uint32_t k = 0; mesh && k < mesh->vertex_count; k++)
            frame->mesh_radii[i] =
                fmaxf(frame->mesh_radii[i], vec3_length(vec3_of(mesh->vertices[k].position)));
    }
    size_t stride = list->record_count / SAMPLES_A_MOMENT + 1, seen = 0;
    spot ball, extremes[6] = {0};
    for (size_t i = 0; i < list->record_count; i++) {
        if (!spot_of(frame, list, i, &ball))
            continue;
        for (int side = 0; side < 6; side++)
            if (!seen || reach_of(&ball, side) > reach_of(&extremes[side], side))
                extremes[side] = ball;
        frame->area += 2.0 * ball.radius * ball.radius;
        if (seen++ % stride == 0)
            keep(frame, ball);
    }
    for (int side = 0; seen && side < 6; side++) {
        extremes[side].extreme = true;
        keep(frame, extremes[side]);
    }
    frame->moments += seen > 0;
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// How far the samples reach on one side, but for the farthest `share` of them.
static float usual_reach(framing *frame, int side, float share)
{
    int count = 0;
    for (int i = 0; i < frame->count; i++)
        if (!frame->spots[i].extreme || i == 0)
            frame->sorted[count++] = reach_of(&frame->spots[i], side);
    qsort(frame->sorted, (size_t)count, sizeof *frame->sorted, compare_floats);
    return frame->sorted[count - 1 - (int)((float)count * share)];
}

static void drop_strays(framing *frame, bool whole)
{
    float reaches[6], span = 0;
    for (int side = 0; side < 6; side++)
        reaches[side] = usual_reach(frame, side, 0.05F);
    for (int side = 0; side < 6; side += 2)
        span = fmaxf(span, reaches[side] + reaches[side + 1]);
    int count = 0;
    for (int i = 0; i < frame->count; i++) {
        // By the ball's near side, so that one large flash among small sparks stays.
        const spot *ball = &frame->spots[i];
        bool near = true;
        for (int side = 0; side < 6; side++)
            near = near && reach_of(ball, side) - 2 * ball->radius <=
                               reaches[side] + span * (whole ? 8.0F : 0.75F);
        if (near)
            frame->spots[count++] = *ball;
    }
    frame->count = count ? count : frame->count;
}

// The nearest camera whose four side planes clear every ball.
static void fit_spots(const framing *frame, float margin, float aspect, orbit *camera)
{
    bool flat = camera->ortho_height > 0;
    float tangent = tanf(camera->fov_degrees * (float)(FLECK_TAU / 720)) / margin;
    const float slopes[3] = {flat ? 0 : tangent * aspect, flat ? 0 : tangent, 0};
    float middle[3], half[3];
    for (int axis = 0; axis < 3; axis++) {
        // Relative to one ball, which keeps the digits of a small effect far from the origin.
        const float *origin = frame->spots[0].at;
        float low = FLT_MAX, high = -FLT_MAX, secant = hypotf(1, slopes[axis]);
        for (int i = 0; i < frame->count; i++) {
            const spot *ball = &frame->spots[i];
            float reach = ball->radius * secant + (ball->at[2] - origin[2]) * slopes[axis];
            low = fminf(low, ball->at[axis] - origin[axis] - reach);
            high = fmaxf(high, ball->at[axis] - origin[axis] + reach);
        }
        middle[axis] = origin[axis] + (low + high) / 2;
        half[axis] = (high - low) / 2;
    }
    fleck_affine axes = {frame->axes[0], frame->axes[1], frame->axes[2], {0, 0, 0}};
    camera->target = affine_vector(&axes, vec3_of(middle));
    float size =
        flat ? 2 * margin * fmaxf(half[0] / aspect, half[1])
             : fmaxf(half[0] / slopes[0], half[1] / slopes[1]) + frame->spots[0].at[2] - middle[2];
    if (!(size > 0))
        return;
    camera->distance = flat ? fmaxf(size, half[2]) : fmaxf(size, half[2] * 1.05F);
    camera->ortho_height = flat ? size : 0;
}

bool framing_fit(framing *frame, bool whole, int width, int height, orbit *camera)
{
    if (!frame || !frame->count)
        return false;
    float aspect = (float)width / (float)height;
    drop_strays(frame, whole);
    fit_spots(frame, whole ? 1.03F : 1.1F, aspect, camera);

    // Specks that would all fall between the pixels show nothing, so go close to the largest.
    double pixel = orbit_span(camera) / (float)height;
    spot largest = frame->spots[0];
    for (int i = 1; i < frame->count; i++)
        largest = frame->spots[i].radius > largest.radius ? frame->spots[i] : largest;
    if (largest.radius > 0 && largest.radius < pixel * 0.75 &&
        frame->area / frame->moments < 12 * pixel * pixel) {
        frame->spots[0] = largest;
        frame->count = 1;
        fit_spots(frame, fmaxf((float)height / 6, 1), aspect, camera);
    }
    return true;
}

void framing_fit_plan(const stage_plan *plan, int width, int height, orbit *camera)
{
    enum { MOMENTS = 24 };
    fleck_effect_info all = stage_summary(plan);
    double length = fmin(all.duration + (all.endless ? all.lifetime : 0), 12);
    stage scene;
    if (!stage_open(&scene, plan, NULL))
        return;
    framing *frame = framing_create(camera);
    for (int i = 0; i < MOMENTS; i++) {
        // Short steps first, where a flash would be.
        stage_step(&scene, length * (2 * i + 1) / (MOMENTS * MOMENTS));
        framing_add(frame, scene.world);
    }
    framing_fit(frame, false, width, height, camera);
    framing_destroy(frame);
    stage_close(&scene);
}
