// Draw lists made by hand, and their pictures. A picture is 100 pixels square and shows x and y
// from -5 to 5, seen from z = 10. The tests here are linked to each back end in turn.
#ifndef PIXELS_RIG_H
#define PIXELS_RIG_H

#include "testing.h"

#include "fleck/gl.h"

#include <string.h>

enum { SIDE = 100, MAX_RECORDS = 128 };

#define ORIGIN ((fleck_vec3){0, 0, 0})
#define WHITE ((fleck_color){1, 1, 1, 1})

typedef struct rig {
    int api; // OpenGL's: a context_api, a renderer and a canvas
    fleck_gl *renderer;
    fleck_gl_canvas *canvas;
    struct offscreen *other; // or any other back end

    // The others take what they share with these.
    fleck_gl_look look;
    fleck_gl_options options;
    fleck_draw_list list;
    fleck_record records[MAX_RECORDS];
    fleck_extra extras[MAX_RECORDS];
    fleck_values values[MAX_RECORDS];
    fleck_layers layers[MAX_RECORDS];
    fleck_material materials[MAX_RECORDS];
    fleck_batch batches[MAX_RECORDS];
    uint8_t pixels[SIDE][SIDE][4];
    int warning_count;
    char warning[256]; // the last
} rig;

// Gives each test a new rig, in gamma space on black.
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

// Runs the tests on the back end; with OpenGL, on each kind of context that there is here.
// Compiling is slow, so they share a renderer unless RIG_RENEWS is true. So two images that differ
// must have different ids in all of a program.
#ifndef RIG_RENEWS
#define RIG_RENEWS false
#endif
#define RUN_ON_EACH_API(tests) rig_run(tests, sizeof(tests) / sizeof *(tests), RIG_RENEWS)
int rig_run(const struct CMUnitTest *tests, size_t count, bool renews);

// Red and green above blue and yellow, each a square of `cell` texels, up to 64.
const fleck_image *quarters_image(int cell);
// White, with alpha rising from left to right.
const fleck_image *ramp_image(void);
// One texel, from a string of four bytes.
#define TEXEL_IMAGE(id, bytes)             \
    {                                      \
        id, 1, 1, (const uint8_t *)(bytes) \
    }
// Its red is 256·u, and its green 256·v.
const fleck_image *uv_image(void);

fleck_half half_of(float value);
void set_halves(fleck_half *halves, fleck_color values, int count);
void set_camera(rig *r, const fleck_camera *camera);
void set_perspective(rig *r); // the same view of the plane z = 0

// Adds a plain white square with a material and a batch of its own, both at the record's index.
fleck_material *add_quad(rig *r, fleck_vec3 at, float size, fleck_color color);

// Makes the list one layered square that fills the picture, with u to the right and v downward. So
// a pixel's u is (column + 0.5) / 100.
typedef enum square_kind { AS_QUAD, AS_MESH, AS_SEGMENT, SQUARE_KINDS } square_kind;
fleck_layers *set_square(rig *r, square_kind kind, fleck_color color);
#define FOR_EACH_KIND(kind) for (square_kind kind = AS_QUAD; (kind) < SQUARE_KINDS; (kind)++)

// Makes the material of that index a layered one, with values. Nothing changes until they are set.
fleck_layers *add_layers(rig *r, int index);

void draw(rig *r);
bool try_draw(rig *r, fleck_error *error);
void render(rig *r); // begins the picture, draws, and ends it

// Each back end has these.

bool open_renderer(rig *r);
bool close_renderer(rig *r); // false if the API has complained
// Call it first, for a renderer that has drawn nothing.
void renew_renderer(rig *r);

void begin(rig *r);
void follow_camera(rig *r, const fleck_camera *camera); // its conventions of depth; before `begin`
void set_columns(rig *r, int first, int count);         // the viewport; after `begin`
bool draw_list(rig *r, const fleck_draw_list *list, fleck_error *error);
void end(rig *r);
void check_api(void); // fails if it has an error pending

bool prepare(rig *r, const fleck_preparation *preparation, fleck_error *error); // after `begin`
bool set_shader(rig *r, const char *name, const char *source, fleck_error *error);
// A square one, as a material's `texture` names it. It is the first of the game's shaders too.
uint64_t make_game_texture(rig *r, const fleck_image *image);
int max_texture_side(const rig *r);
fleck_render_stats measure_renderer(const rig *r);

#define assert_mentions(text, part)                      \
    do {                                                 \
        if (!strstr(text, part))                         \
            fail_msg("\"%s\" lacks \"%s\"", text, part); \
    } while (0)

// Three white squares, at columns 20, 50 and 80: behind the wall, soft by 4 at 1 in front of it,
// and plain. The assertion wants them black, a quarter grey, and white.
void add_depth_probes(rig *r);
#define assert_depth_probes(r)                  \
    do {                                        \
        assert_pixel(r, 20, 50, 0, 0, 0);       \
        assert_pixel(r, 50, 50, 64, 64, 64);    \
        assert_pixel(r, 80, 50, 255, 255, 255); \
    } while (0)

// Red from column 50 on, under a haze from column 30 to 69 that reads 10 pixels to its right.
void add_haze_over_red(rig *r);
#define assert_haze_over_red(r)             \
    do {                                    \
        assert_pixel(r, 36, 50, 0, 0, 0);   \
        assert_pixel(r, 43, 50, 255, 0, 0); \
        assert_pixel(r, 66, 50, 255, 0, 0); \
    } while (0)

int count_lit(const rig *r);

// Within 2 of 255, as 8-bit textures allow.
#define assert_pixel(r, column, row, red, green, blue) \
    check_pixel((r)->pixels[row][column], (const int[]){red, green, blue}, __FILE__, __LINE__)
void check_pixel(const uint8_t *pixel, const int *expected, const char *file, int line);

#endif
