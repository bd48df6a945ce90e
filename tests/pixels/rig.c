#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

static void keep_warning(void *user, const char *place, const char *message)
{
    (void)place;
    rig *r = user;
    r->warning_count++;
    snprintf(r->warning, sizeof r->warning, "%s", message);
}

void set_camera(rig *r, const fleck_camera *camera)
{
    memcpy(r->list.view, camera->view, sizeof camera->view);
    memcpy(r->list.projection, camera->projection, sizeof camera->projection);
    r->list.perspective = camera->projection[15] == 0;
}

static fleck_camera camera_at_ten(void)
{
    fleck_camera camera = fleck_camera_defaults(SIDE, SIDE);
    fleck_camera_look_at(&camera, fleck_xyz(0, 0, 10), fleck_xyz(0, 0, 0), fleck_xyz(0, 1, 0));
    fleck_camera_orthographic(&camera, 10, 0, 20);
    return camera;
}

void set_perspective(rig *r)
{
    fleck_camera camera = camera_at_ten();
    fleck_camera_perspective(&camera, 53.130102F, 1, 100); // 2·atan(5 / 10)
    set_camera(r, &camera);
}

int rig_set_up(void **state)
{
    rig *r = calloc(1, sizeof *r);
    *state = r;
    if (!r || !open_renderer(r))
        return -1;

    r->options = fleck_gl_defaults();
    r->options.warn = keep_warning;
    r->options.warn_user = r;
    r->look = fleck_gl_look_defaults();
    r->look.color_space = FLECK_GAMMA;
    r->look.background.a = 1;
    r->list = (fleck_draw_list){.records = r->records,
                                .record_stride = sizeof *r->records,
                                .extras = r->extras,
                                .extra_stride = sizeof *r->extras,
                                .values = r->values,
                                .value_stride = sizeof *r->values,
                                .materials = r->materials,
                                .material_stride = sizeof *r->materials,
                                .batches = r->batches,
                                .batch_stride = sizeof *r->batches,
                                .light_stride = sizeof(fleck_light),
                                .width = SIDE,
                                .height = SIDE,
                                .eye = {0, 0, 10},
                                .right = {1, 0, 0},
                                .up = {0, 1, 0},
                                .forward = {0, 0, -1}};
    fleck_camera camera = camera_at_ten();
    set_camera(r, &camera);
    return 0;
}

int rig_tear_down(void **state)
{
    const bool clean = close_renderer(*state);
    free(*state);
    return clean ? 0 : -1;
}

const fleck_image *quarters_image(int cell)
{
    static const uint8_t colors[4][4] = {
        {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 0, 255}};
    static uint8_t pixels[128 * 128][4];
    static fleck_image image;
    int side = cell * 2;
    for (int i = 0; i < side * side; i++)
        memcpy(pixels[i], colors[i / side / cell * 2 + i % side / cell], 4);
    image = (fleck_image){1000 + (uint64_t)cell, side, side, pixels[0]};
    return &image;
}

const fleck_image *ramp_image(void)
{
    static uint8_t pixels[256][4];
    static const fleck_image image = {2, 256, 1, pixels[0]};
    memset(pixels, 255, sizeof pixels);
    for (int i = 0; i < 256; i++)
        pixels[i][3] = (uint8_t)i;
    return &image;
}

const fleck_image *uv_image(void)
{
    static uint8_t pixels[64][64][4];
    static const fleck_image image = {3, 64, 64, pixels[0][0]};
    for (int row = 0; row < 64; row++)
        for (int column = 0; column < 64; column++)
            memcpy(pixels[row][column],
                   (uint8_t[]){(uint8_t)(4 * column + 2), (uint8_t)(4 * row + 2), 0, 255}, 4);
    return &image;
}

fleck_half half_of(float value)
{
    int exponent;
    float fraction = frexpf(fabsf(value), &exponent);
    long bits = value == 0 ? 0 : (exponent + 13) * 1024 + lrintf(fraction * 2048);
    return (fleck_half)(bits | (value < 0 ? 0x8000 : 0));
}

void set_halves(fleck_half *halves, fleck_color values, int count)
{
    const float parts[4] = {values.r, values.g, values.b, values.a};
    for (int i = 0; i < count; i++)
        halves[i] = half_of(parts[i]);
}

fleck_material *add_quad(rig *r, fleck_vec3 at, float size, fleck_color color)
{
    static const fleck_image white = {1, 1, 1, (const uint8_t *)"\xFF\xFF\xFF\xFF"};
    int index = r->list.material_count++;
    r->list.batch_count++;
    r->list.record_count++;
    r->records[index] = (fleck_record){
        {at.x, at.y, at.z}, {half_of(size), half_of(size)}, .material = (uint16_t)index};
    set_halves(r->records[index].color, color, 4);
    r->extras[index].pose.right[0] = r->extras[index].pose.up[1] = 1;
    r->extras[index].pose.depth = size;
    r->batches[index] = (fleck_batch){.first = (size_t)index, .count = 1, .material = index};
    r->materials[index] = (fleck_material){.image = &white,
                                           .region = {0, 0, 1, 1},
                                           .columns = 1,
                                           .rows = 1,
                                           .frames = 1,
                                           .uv_scale = {1, 1},
                                           .emissive = 1};
    return &r->materials[index];
}

fleck_layers *add_layers(rig *r, int index)
{
    const fleck_uv_map plain = {.scale = {1, 1}};
    r->layers[index] = (fleck_layers){.uv = plain,
                                      .warp_uv = plain,
                                      .detail_uv = plain,
                                      .mask_uv = plain,
                                      .fresnel_power = 1,
                                      .normal_strength = 1};
    r->values[index] = (fleck_values){0};
    r->materials[index].layers = &r->layers[index];
    r->materials[index].has_values = true;
    return &r->layers[index];
}

fleck_layers *set_square(rig *r, square_kind kind, fleck_color color)
{
    static const fleck_mesh_vertex corners[] = {{{-0.5F, -0.5F, 0}, {0, 0, 1}, {0, 1}},
                                                {{0.5F, -0.5F, 0}, {0, 0, 1}, {1, 1}},
                                                {{0.5F, 0.5F, 0}, {0, 0, 1}, {1, 0}},
                                                {{-0.5F, 0.5F, 0}, {0, 0, 1}, {0, 0}}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    static const fleck_mesh square = {4, 4, 6, corners, indices, NULL};

    r->list.record_count = 0;
    r->list.batch_count = r->list.material_count = 0;
    r->extras[0] = (fleck_extra){0};
    fleck_material *material = add_quad(r, ORIGIN, 10, color);
    material->form = kind == AS_SEGMENT ? FLECK_FORM_SEGMENT : FLECK_FORM_POSE;
    material->mesh = kind == AS_MESH ? &square : NULL;

    if (kind == AS_SEGMENT) {
        r->records[0].position[0] = -5;
        r->records[0].size[0] = half_of(1);
        r->extras[0] = (fleck_extra){.segment = {.end = {5, 0, 0}}};
        r->extras[0].segment.side[1] = r->extras[0].segment.end_side[1] = half_of(5);
        set_halves(r->extras[0].segment.end_color, color, 4);
    }
    return add_layers(r, 0);
}

bool try_draw(rig *r, fleck_error *error)
{
    r->list.color_space = r->look.color_space;
    for (int i = 0; i < r->list.batch_count; i++) {
        r->batches[i].extras = r->materials[i].form != FLECK_FORM_CAMERA;
        r->batches[i].values |= r->materials[i].has_values;
    }
    return draw_list(r, &r->list, error);
}

void draw(rig *r)
{
    // The renderer would clear an error of the test's own.
    check_api();

    fleck_error error;
    if (!try_draw(r, &error))
        fail_msg("%s", error.message);
    check_api();
}

void render(rig *r)
{
    begin(r);
    draw(r);
    end(r);
}

void add_depth_probes(rig *r)
{
    add_quad(r, fleck_xyz(-3, 0, -1), 2, WHITE);
    add_quad(r, fleck_xyz(0, 0, 1), 2, WHITE)->soft = 4;
    add_quad(r, fleck_xyz(3, 0, 1), 2, WHITE);
}

void add_haze_over_red(rig *r)
{
    add_quad(r, fleck_xyz(2.5F, 0, 0), 5, (fleck_color){1, 0, 0, 1});

    fleck_material *haze = add_quad(r, fleck_xyz(0, 0, 1), 4, WHITE);
    haze->image = ramp_image();
    haze->distortion = 0.4F; // a slope of 1 gives a quarter of 40 pixels
    r->batches[r->list.batch_count - 1].layer = 1;
}

int count_lit(const rig *r)
{
    int count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const uint8_t *pixel = r->pixels[i / SIDE][i % SIDE];
        count += pixel[0] || pixel[1] || pixel[2];
    }
    return count;
}

void check_pixel(const uint8_t *pixel, const int *expected, const char *file, int line)
{
    static const char *const names[] = {"red", "green", "blue"};
    for (int i = 0; i < 3; i++)
        check_near(pixel[i], expected[i], 2, names[i], file, line);
}
