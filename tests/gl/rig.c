#include "rig.h"

#include <stdlib.h>
#include <string.h>

// Not the group's state, which cmocka would hand to each test in place of its rig.
static headless context;

static int open_context(void **state, bool embedded)
{
    fleck_error error;
    *state = NULL;
    if (headless_open(&context, embedded, &error))
        return 0;
    print_error("%s\n", error.message);
    return -1;
}

int rig_open_core(void **state)
{
    return open_context(state, false);
}

int rig_open_embedded(void **state)
{
    return open_context(state, true);
}

int rig_close(void **state)
{
    (void)state;
    headless_close(&context);
    return 0;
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
    fleck_error error;
    rig *r = calloc(1, sizeof *r);
    *state = r;
    if (!r)
        return -1;
    r->renderer = fleck_gl_create(headless_loader, NULL, &error);
    if (!r->renderer) {
        print_error("%s\n", error.message);
        return -1;
    }
    r->canvas = fleck_gl_canvas_create(r->renderer, NULL);
    r->options = fleck_gl_defaults();
    r->look = fleck_gl_look_defaults();
    r->look.color_space = FLECK_GAMMA;
    r->look.background.a = 1;
    r->list = (fleck_draw_list){.records = r->records,
                                .record_stride = sizeof *r->records,
                                .extras = r->extras,
                                .extra_stride = sizeof *r->extras,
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
    rig *r = *state;
    fleck_gl_canvas_destroy(r->canvas);
    fleck_gl_destroy(r->renderer);
    free(r);
    return glGetError() == GL_NO_ERROR ? 0 : -1;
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
    r->batches[index] = (fleck_batch){(size_t)index, 1, index, 0, false};
    r->materials[index] = (fleck_material){.image = &white,
                                           .region = {0, 0, 1, 1},
                                           .columns = 1,
                                           .rows = 1,
                                           .frames = 1,
                                           .uv_scale = {1, 1},
                                           .emissive = 1};
    return &r->materials[index];
}

void begin(rig *r)
{
    fleck_error error;
    if (!fleck_gl_canvas_begin(r->canvas, SIDE, SIDE, &r->look, &error))
        fail_msg("%s", error.message);
}

void draw(rig *r)
{
    fleck_error error;
    r->list.color_space = r->look.color_space;
    for (int i = 0; i < r->list.batch_count; i++)
        r->batches[i].extras = r->materials[i].form != FLECK_FORM_CAMERA;
    if (!fleck_gl_draw_with(r->renderer, &r->list, &r->options, &error))
        fail_msg("%s", error.message);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

void end(rig *r)
{
    fleck_gl_canvas_end(r->canvas);
    fleck_gl_canvas_read(r->canvas, r->pixels[0][0]);
}

void paint(rig *r)
{
    begin(r);
    draw(r);
    end(r);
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
