#include "backdrop.h"

#include <math.h>
#include <string.h>

// One white row between two clear ones: filtering smooths the line's edges.
static const uint8_t profile[] = {255, 255, 255, 0, 255, 255, 255, 255, 255, 255, 255, 0};
static const fleck_image image = {.id = 1, .width = 1, .height = 3, .pixels = profile};
static const fleck_material material = {.image = &image,
                                        .region = {0, 0, 1, 1},
                                        .columns = 1,
                                        .rows = 1,
                                        .frames = 1,
                                        .uv_scale = {1, 1},
                                        .emissive = 1};

// For a value that is not negative.
static fleck_half to_half(float value)
{
    int exponent = 0;
    const float fraction = frexpf(fminf(value, 65504), &exponent);
    return value > 1e-4F ? (fleck_half)((exponent + 13) * 1024 + (int)lroundf(fraction * 2048)) : 0;
}

fleck_record backdrop_line(const float ends[2][2], fleck_color color)
{
    const float right = ends[1][0] - ends[0][0], up = ends[0][1] - ends[1][1];
    return (fleck_record){
        .position = {ends[0][0] + right / 2, ends[0][1] - up / 2, 0},
        .size = {to_half(hypotf(right, up)), to_half((float)image.height)},
        .color = {to_half(color.r), to_half(color.g), to_half(color.b), to_half(color.a)},
        .rotation = (uint16_t)lroundf(atan2f(up, right) / acosf(-1) * 32768)};
}

fleck_draw_list backdrop_list(const fleck_record *lines, size_t count, fleck_batch *batch,
                              const fleck_camera *camera, fleck_color_space space)
{
    fleck_camera screen = fleck_camera_defaults(camera->width, camera->height);
    fleck_camera_screen(&screen);
    *batch = (fleck_batch){.count = count};
    fleck_draw_list list = {.records = lines,
                            .record_count = count,
                            .record_stride = sizeof *lines,
                            .extra_stride = sizeof(fleck_extra),
                            .batches = batch,
                            .materials = &material,
                            .batch_count = count > 0,
                            .material_count = 1,
                            .batch_stride = sizeof *batch,
                            .material_stride = sizeof material,
                            .light_stride = sizeof(fleck_light),
                            .color_space = space,
                            .width = screen.width,
                            .height = screen.height,
                            .right = {1, 0, 0},
                            .up = {0, -1, 0},
                            .forward = {0, 0, -1}};
    memcpy(list.view, screen.view, sizeof list.view);
    memcpy(list.projection, screen.projection, sizeof list.projection);
    return list;
}
