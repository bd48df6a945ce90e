#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

static context_api current_api;

int rig_run(const struct CMUnitTest *tests, size_t count)
{
    static const char *const names[API_COUNT] = {"GL core", "GL compatibility", "ES 3", "WebGL 2"};
    int failures = 0;

    for (current_api = 0; current_api < API_COUNT; current_api++) {
        if (!context_supports(current_api))
            continue;
        print_message("On %s:\n", names[current_api]);
        failures += _cmocka_run_group_tests(names[current_api], tests, count, NULL, NULL);
    }
    return failures;
}

bool is_desktop(const rig *r)
{
    return r->api == API_CORE || r->api == API_COMPATIBILITY;
}

bool has_extension(const char *name)
{
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);

    for (int i = 0; i < count; i++)
        if (strcmp((const char *)glGetStringi(GL_EXTENSIONS, i), name) == 0)
            return true;
    return false;
}

void load_function(void *pointer, const char *name)
{
    void *address = context_loader(name);
    assert_non_null(address);
    memcpy(pointer, &address, sizeof address);
}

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
    fleck_error error;
    rig *r = calloc(1, sizeof *r);
    *state = r;
    if (!r || !context_open(current_api))
        return -1;

    r->api = current_api;
    r->renderer = fleck_gl_create(context_loader, NULL, &error);
    if (!r->renderer) {
        print_error("%s\n", error.message);
        return -1;
    }

    r->canvas = fleck_gl_canvas_create(r->renderer, NULL);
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

    GLenum code = glGetError();
    context_close();
    return code == GL_NO_ERROR ? 0 : -1;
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

void begin(rig *r)
{
    fleck_error error;
    if (!fleck_gl_canvas_begin(r->canvas, SIDE, SIDE, &r->look, &error))
        fail_msg("%s", error.message);
}

bool try_draw(rig *r, fleck_error *error)
{
    r->list.color_space = r->look.color_space;
    for (int i = 0; i < r->list.batch_count; i++)
        r->batches[i].extras = r->materials[i].form != FLECK_FORM_CAMERA;
    return fleck_gl_draw_with(r->renderer, &r->list, &r->options, error);
}

void draw(rig *r)
{
    // The renderer would clear an error of the test's own.
    assert_int_equal(glGetError(), GL_NO_ERROR);

    fleck_error error;
    if (!try_draw(r, &error))
        fail_msg("%s", error.message);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

void end(rig *r)
{
    fleck_gl_canvas_end(r->canvas);
    fleck_gl_canvas_read(r->canvas, r->pixels[0][0]);

    fleck_error error;
    if (!fleck_gl_canvas_check(r->canvas, &error))
        fail_msg("%s", error.message);
}

void render(rig *r)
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
