// A context, a renderer and a canvas, and draw lists made by hand. The picture is 100 pixels square
// and shows x and y from -5 to 5, seen from z = 10.
#ifndef RIG_H
#define RIG_H

#include "testing.h"

#include "common/headless.h"

#include <GLES3/gl3.h>

enum { SIDE = 100, MOST_RECORDS = 128 };

typedef struct rig {
    fleck_gl *renderer;
    fleck_gl_canvas *canvas;
    fleck_gl_look look;
    fleck_gl_options options;
    fleck_draw_list list;
    fleck_record records[MOST_RECORDS];
    fleck_extra extras[MOST_RECORDS];
    fleck_material materials[MOST_RECORDS];
    fleck_batch batches[MOST_RECORDS];
    uint8_t pixels[SIDE][SIDE][4];
} rig;

// Gives each test a fresh rig, in gamma space on black.
#define RIG_TEST(name)             \
    static void name##_on(rig *r); \
    static void name(void **state) \
    {                              \
        name##_on(*state);         \
    }                              \
    static void name##_on(rig *r)
#define RIG_CASE(name) cmocka_unit_test_setup_teardown(name, rig_set_up, rig_tear_down)
int rig_set_up(void **state);
int rig_tear_down(void **state);

// Runs the tests on GL 3.3 core, and again on ES 3.
#define RUN_ON_BOTH(tests)                                                    \
    (cmocka_run_group_tests_name("GL 3.3", tests, rig_open_core, rig_close) + \
     cmocka_run_group_tests_name("ES 3", tests, rig_open_embedded, rig_close))
int rig_open_core(void **state);
int rig_open_embedded(void **state);
int rig_close(void **state);

// Red and green above blue and yellow, each a square of `cell` texels, up to 64.
const fleck_image *quarters_image(int cell);
// White, with alpha rising from left to right.
const fleck_image *ramp_image(void);

fleck_half half_of(float value);
void set_halves(fleck_half *halves, fleck_color values, int count);
void set_camera(rig *r, const fleck_camera *camera);
void set_perspective(rig *r); // the same view of the plane z = 0

// Adds a plain white square with a material and a batch of its own, both at the record's index.
fleck_material *add_quad(rig *r, fleck_vec3 at, float size, fleck_color color);

void begin(rig *r);
void draw(rig *r);
void end(rig *r);
void paint(rig *r); // all three

int count_lit(const rig *r);

// Within 2 of 255, as 8-bit textures allow.
#define assert_pixel(r, column, row, red, green, blue) \
    check_pixel((r)->pixels[row][column], (const int[]){red, green, blue}, __FILE__, __LINE__)
void check_pixel(const uint8_t *pixel, const int *expected, const char *file, int line);

#endif
