// The rig on Vulkan or on SDL's GPU API.
#include "rig_offscreen.h"

#ifdef HAS_GLSLANG
#include "fleck/glslang.h"
#define COMPILER fleck_glslang_compile
#else
#define COMPILER NULL
#endif

static offscreen *kept;
static bool reversed_depth;

int rig_run(const struct CMUnitTest *tests, size_t count, bool renews)
{
    assert_false(renews);
    const int failures = _cmocka_run_group_tests("offscreen", tests, count, NULL, NULL);
    if (kept)
        kept->close(kept);
    return failures;
}

bool open_renderer(rig *r)
{
    fleck_error error;
    if (!kept)
        kept = open_back_end(COMPILER, &error);
    if (!kept)
        print_error("%s\n", error.message);

    r->other = kept;
    reversed_depth = false;
    return kept != NULL;
}

bool close_renderer(rig *r)
{
    destroy_game_texture(r);
    return true;
}

void renew_renderer(rig *r)
{
    kept->close(kept);
    kept = NULL;
    assert_true(open_renderer(r));
}

// The validation layer prints its own complaints.
void check_api(void)
{
}

void follow_camera(rig *r, const fleck_camera *camera)
{
    (void)r;
    reversed_depth = camera->reversed_depth;
}

void begin(rig *r)
{
    const fleck_gl_look *look = &r->look;
    const fleck_color color = look->background;
    const offscreen_frame frame = {
        SIDE,
        SIDE,
        {sizeof frame.look, look->color_space, look->supersample, look->bloom,
         look->bloom_threshold, look->exposure, look->tone_map, look->overdraw},
        {color.r * color.a, color.g * color.a, color.b * color.a, color.a},
        reversed_depth};

    fleck_error error;
    if (!r->other->begin(r->other, &frame, &error))
        fail_msg("%s", error.message);
    set_columns(r, 0, 0);
}

fleck_draw_options shared_options(const rig *r)
{
    const fleck_gl_options *given = &r->options;
    fleck_draw_options options = fleck_draw_defaults();
    options.overdraw = given->overdraw;
    options.toward_sun = given->toward_sun;
    options.sun_color = given->sun_color;
    options.ambient_color = given->ambient_color;
    options.warn = given->warn;
    options.warn_user = given->warn_user;
    options.uniforms = given->uniforms;
    options.uniform_bytes = given->uniform_bytes;
    options.decal_planes = given->decal_planes;
    return options;
}

bool draw_list(rig *r, const fleck_draw_list *list, fleck_error *error)
{
    const fleck_draw_options options = shared_options(r);
    return r->other->draw(r->other, list, &options, error);
}

void end(rig *r)
{
    fleck_error error;
    if (!r->other->read(r->other, r->pixels[0][0], &error))
        fail_msg("%s", error.message);
}

fleck_render_stats measure_renderer(const rig *r)
{
    fleck_render_stats stats = {.size = sizeof stats};
    r->other->measure(r->other, &stats);
    return stats;
}
