// Takes the scene's depth from the game, for collisions.
#include "world.h"

// Matrices here are column-major.
static void multiply(const double outer[16], const double inner[16], double product[16])
{
    for (int i = 0; i < 16; i++) {
        product[i] = 0;
        for (int k = 0; k < 4; k++)
            product[i] += outer[4 * k + i % 4] * inner[i / 4 * 4 + k];
    }
}

// By Gauss and Jordan's elimination. False if there is no inverse.
static bool invert(const double matrix[16], double inverse[16])
{
    double rows[4][8];
    for (int i = 0; i < 16; i++) {
        rows[i % 4][i / 4] = matrix[i];
        rows[i % 4][4 + i / 4] = i % 4 == i / 4;
    }

    for (int column = 0; column < 4; column++) {
        int pivot = column;
        for (int row = column + 1; row < 4; row++)
            if (fabs(rows[row][column]) > fabs(rows[pivot][column]))
                pivot = row;
        const double lead = rows[pivot][column];
        if (!(fabs(lead) > 1e-30 && fabs(lead) < 1e30))
            return false;

        for (int k = 0; k < 8; k++) {
            const double value = rows[pivot][k] / lead;
            rows[pivot][k] = rows[column][k];
            rows[column][k] = value;
        }
        for (int row = 0; row < 4; row++) {
            const double factor = row == column ? 0 : rows[row][column];
            for (int k = 0; k < 8; k++)
                rows[row][k] -= factor * rows[column][k];
        }
    }

    for (int i = 0; i < 16; i++)
        inverse[i] = rows[i % 4][4 + i / 4];
    return true;
}

// Positions are counted from the eye, so that floats stay fine far from the origin.
static bool find_depth_view(fleck_depth_view *found, const fleck_depth_collider *collider,
                            const fleck_camera *camera)
{
    double view[16], projection[16], to_world[16];
    for (int i = 0; i < 16; i++) {
        view[i] = camera->view[i];
        projection[i] = camera->projection[i];
    }
    if (!invert(view, to_world))
        return false;
    view[12] = view[13] = view[14] = 0;

    const double x = camera->width / 2.0, y = camera->height / 2.0,
                 z = camera->depth_zero_to_one ? 1 : 0.5;
    const double viewport[16] = {x, 0, 0, 0,     0, collider->rows_from_top ? -y : y, 0, 0, 0, 0, z,
                                 0, x, y, 1 - z, 1};
    double to_clip[16], to_screen[16], from_screen[16];
    multiply(projection, view, to_clip);
    multiply(viewport, to_clip, to_screen);
    if (!invert(to_screen, from_screen))
        return false;

    *found =
        (fleck_depth_view){.width = camera->width,
                           .height = camera->height,
                           .eye = {(float)to_world[12], (float)to_world[13], (float)to_world[14]},
                           .clear = camera->reversed_depth ? 0 : 1,
                           .thickness = collider->thickness,
                           .surface = collider->surface};
    for (int i = 0; i < 16; i++) {
        found->to_screen[i] = (float)to_screen[i];
        found->from_screen[i] = (float)from_screen[i];
    }
    return true;
}

static bool copy_depth(fleck_gpu_world *side, const fleck_depth_view *view, uint64_t texture,
                       fleck_error *error)
{
    const uint32_t size[4] = {(uint32_t)view->width, (uint32_t)view->height},
                   pixels = size[0] * size[1];
    if (!fleck_reserve_words(side->compute, &side->depth_buffer, pixels, false))
        return fleck_fail(error, FLECK_ERROR_MEMORY, NULL, NULL,
                          "the GPU has no memory for a copy of the depth");

    const fleck_dispatch dispatch = {.buffers = {&side->depth_buffer},
                                     .texture = texture,
                                     .uniforms = size,
                                     .uniform_bytes = sizeof size};
    return fleck_run_fixed(side->compute, FLECK_COPY_DEPTH_SHADER, dispatch,
                           whole_groups(pixels) / FLECK_GROUP_THREADS) ||
           fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL, "the depth cannot be copied: %s",
                      side->compute->fault);
}

bool fleck_world_set_depth_collider(fleck_world *world, const fleck_depth_collider *collider,
                                    fleck_error *error)
{
    fleck_gpu_world *side = (fleck_gpu_world *)world->gpu;
    if (side)
        side->depth = (fleck_depth_view){0};
    if (!collider)
        return true;
    if (!side || !can_compute(side->compute))
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "a depth collider needs compute shaders: %s",
                          side ? side->compute->lacks : "the world has none attached");

    fleck_depth_collider own = fleck_depth_collider_defaults();
    fleck_camera camera = fleck_camera_defaults(0, 0);
    fleck_adopt(&own, sizeof own, collider);
    fleck_adopt(&camera, sizeof camera, own.camera);
    fleck_depth_view view;
    if (!own.texture || !(own.thickness > 0))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "a depth collider needs a `texture`, and a `thickness` above 0");
    if (camera.width < 3 || camera.height < 3 || camera.width > 32768 || camera.height > 32768 ||
        !find_depth_view(&view, &own, &camera))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                          "a depth collider needs a `camera` of 3 to 32768 pixels a side, whose "
                          "matrices have inverses");

    const bool copied = copy_depth(side, &view, own.texture, error);
    if (copied)
        side->depth = view;
    fleck_leave_gpu(side);
    return copied;
}
