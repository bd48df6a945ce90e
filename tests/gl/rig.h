// A context, a renderer and a canvas, and draw lists made by hand. The picture is 100 pixels square
// and shows x and y from -5 to 5, seen from z = 10.
#ifndef RIG_H
#define RIG_H

#include "testing.h"

#include "context.h"

#include <GLES3/gl3.h>
#include <string.h>

enum { SIDE = 100, MAX_RECORDS = 128 };

#define ORIGIN ((fleck_vec3){0, 0, 0})
#define WHITE ((fleck_color){1, 1, 1, 1})

typedef struct rig {
    context_api api;
    fleck_gl *renderer;
    fleck_gl_canvas *canvas;
    fleck_gl_look look;
    fleck_gl_options options;
    fleck_draw_list list;
    fleck_record records[MAX_RECORDS];
    fleck_extra extras[MAX_RECORDS];
    fleck_material materials[MAX_RECORDS];
    fleck_batch batches[MAX_RECORDS];
    uint8_t pixels[SIDE][SIDE][4];
    int warning_count;
    char warning[256]; // the last
} rig;

// Gives each test a new context and rig, in gamma space on black.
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

// Runs the tests on each kind of context that there is here.
#define RUN_ON_EACH_API(tests) rig_run(tests, sizeof(tests) / sizeof *(tests))
int rig_run(const struct CMUnitTest *tests, size_t count);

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
bool try_draw(rig *r, fleck_error *error);
void end(rig *r);
void render(rig *r); // begins the canvas, draws, and ends it

bool is_desktop(const rig *r);
bool has_extension(const char *name);

// Loads a function that GLES3/gl3.h lacks into a pointer of the same name.
#define LOAD_GL(result, name, parameters)                              \
    result(*name) parameters; /* NOLINT(bugprone-macro-parentheses) */ \
    load_function(&(name), #name)
void load_function(void *pointer, const char *name);

#define assert_mentions(text, part)                      \
    do {                                                 \
        if (!strstr(text, part))                         \
            fail_msg("\"%s\" lacks \"%s\"", text, part); \
    } while (0)

int count_lit(const rig *r);

// Within 2 of 255, as 8-bit textures allow.
#define assert_pixel(r, column, row, red, green, blue) \
    check_pixel((r)->pixels[row][column], (const int[]){red, green, blue}, __FILE__, __LINE__)
void check_pixel(const uint8_t *pixel, const int *expected, const char *file, int line);

#endif
