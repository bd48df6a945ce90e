// Effects all the way to pixels and to plain triangles.
#include "scenes.h"

#include "fleck/instance.h"

#include <stdio.h>

RIG_TEST(fifty_interleaved_effects_take_at_most_four_calls)
{
    scene made = open_scene();
    for (int i = 0; i < 50; i++) {
        char fields[256];
        snprintf(fields, sizeof fields,
                 "'shape': {'type': 'sphere', 'radius': 3}, 'render': {'texture': 'builtin:%s', "
                 "'blend': '%s', 'facing': '%s'}",
                 fleck_builtin_name(FLECK_ASSET_IMAGE, i % 7), i % 2 ? "additive" : "alpha",
                 i % 3 ? "camera" : "vertical");
        play_burst(&made, 20, 0, fields);
    }
    fleck_world_step(made.world, 0.1);
    render_scene(r, &made);
    assert_in_range(measure_renderer(r).draw_calls, 1, 4);
    assert_true(count_lit(r) > 2000);
    close_scene(&made);
}

static void play_red_and_green(scene *made, int red_layer)
{
    fleck_instance red = play_burst(
        made, 1, -1,
        "'start': {'size': 4, 'color': [1, 0, 0, 0.5]}, 'render': {'texture': 'builtin:square'}");
    play_burst(
        made, 1, 1,
        "'start': {'size': 4, 'color': [0, 1, 0, 0.5]}, 'render': {'texture': 'builtin:disc'}");
    fleck_instance_set_layer(made->world, red, red_layer);
    fleck_world_step(made->world, 0.1);
}

RIG_TEST(each_camera_sorts_one_step_for_itself)
{
    scene made = open_scene();
    play_red_and_green(&made, 0);
    uint64_t hash = fleck_world_hash(made.world);
    begin(r);
    set_columns(r, 0, SIDE / 2);
    draw_scene(r, &made);
    fleck_camera_look_at(&made.camera, fleck_xyz(0, 0, -10), fleck_xyz(0, 0, 0),
                         fleck_xyz(0, 1, 0));
    set_columns(r, SIDE / 2, SIDE / 2);
    draw_scene(r, &made);
    end(r);
    assert_pixel(r, 25, 50, 64, 128, 0);
    assert_pixel(r, 75, 50, 128, 64, 0);
    assert_true(fleck_world_hash(made.world) == hash);
    close_scene(&made);
}

RIG_TEST(a_game_draws_between_two_ranges_of_layers)
{
    scene made = open_scene();
    play_red_and_green(&made, 1);
    add_quad(r, fleck_xyz(0, 0, 0), 4, (fleck_color){0, 0, 1, 0.5F});
    begin(r);
    made.camera.max_layer = 0;
    draw_scene(r, &made);
    draw(r);
    made.camera.min_layer = made.camera.max_layer = 1;
    draw_scene(r, &made);
    end(r);
    assert_pixel(r, 50, 50, 128, 32, 64);
    close_scene(&made);
}

RIG_TEST(the_first_frame_never_shows_at_the_end_of_a_life)
{
    scene made = open_scene();
    play_burst(&made, 1, 0,
               "'start': {'size': 8}, 'render': {'texture': 'quarters', 'flipbook': {'columns': 2, "
               "'rows': 2, 'blend': true}}");
    fleck_world_step(made.world, 0.9999);
    render_scene(r, &made);
    assert_pixel(r, 50, 50, 255, 255, 0);
    close_scene(&made);
}

TEST(indices_pass_65535_without_wrapping)
{
    scene made = open_scene();
    play_burst(&made, 20000, 0, "'shape': {'type': 'sphere'}");
    fleck_world_step(made.world, 0.1);
    fleck_view_draw(made.view, made.world, &made.camera);
    const fleck_triangles *triangles = fleck_view_triangles(made.view);
    assert_int_equal(triangles->vertex_count, 80000);
    assert_int_equal(triangles->run_count, 1);
    assert_int_equal(triangles->runs[0].index_count, 120000);
    for (size_t i = 0; i < triangles->index_count; i++)
        assert_int_equal(triangles->indices[i] / 4, i / 6);
    close_scene(&made);
}

TEST(a_plain_quad_has_its_corners_and_its_frame)
{
    scene made = open_scene();
    play_burst(&made, 1, 0,
               "'start': {'size': [2, 4], 'rotation': 90}, 'render': {'texture': 'quarters', "
               "'flipbook': {'columns': 2, 'rows': 2}}");
    fleck_world_step(made.world, 0.3);
    fleck_view_draw(made.view, made.world, &made.camera);
    const fleck_vertex *top_left = fleck_view_triangles(made.view)->vertices;
    assert_near(top_left->position[0], -2, 1e-3);
    assert_near(top_left->position[1], -1, 1e-3);
    assert_near(top_left->uv[0], 16.5 / 32, 1e-6);
    assert_near(top_left->uv[1], 0.5 / 32, 1e-6);
    close_scene(&made);
}

static bool covers(const fleck_triangles *triangles, float x, float y)
{
    for (size_t i = 0; i < triangles->index_count; i += 3) {
        int left = 0, right = 0;
        for (size_t k = 0; k < 3; k++) {
            const float *a = triangles->vertices[triangles->indices[i + k]].position;
            const float *b = triangles->vertices[triangles->indices[i + (k + 1) % 3]].position;
            float side = (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
            left += side > 0;
            right += side < 0;
        }
        if (!left != !right)
            return true;
    }
    return false;
}

RIG_TEST(plain_triangles_cover_what_the_shaders_do)
{
    static const char *const renders[] = {
        "'pivot': [0.5, -0.25]", "'facing': 'velocity', 'stretch': 0.5",
        "'facing': 'vertical'",  "'facing': 'none', 'snap': 1",
        "'min_pixels': 17",      "'type': 'mesh', 'mesh': 'builtin:shard'",
        "'type': 'trail'",       "'type': 'ribbon'"};
    for (size_t i = 0; i < sizeof renders / sizeof *renders; i++) {
        scene made = open_scene();
        char fields[256];
        snprintf(fields, sizeof fields,
                 "'start': {'speed': 6, 'size': [0.8, 2, 1], 'rotation': {'min': 0, 'max': 360}}, "
                 "'render': {'texture': 'builtin:square', %s}",
                 renders[i]);
        play_burst(&made, 4, 0, fields);
        for (int step = 0; step < 5; step++)
            fleck_world_step(made.world, 0.1);
        render_scene(r, &made);
        const fleck_triangles *triangles = fleck_view_triangles(made.view);
        int wrong = 0;
        for (int row = 0; row < SIDE; row++)
            for (int column = 0; column < SIDE; column++)
                wrong += covers(triangles, (float)column / 10 - 4.95F, 4.95F - (float)row / 10) !=
                         (r->pixels[row][column][0] > 0);
        if (count_lit(r) < 50 || wrong > 12)
            fail_msg("%s: %d pixels are lit, and %d differ", renders[i], count_lit(r), wrong);
        close_scene(&made);
    }
}

// Each name is that of a quarter of the atlas, whose handle is at `user`.
static bool resolve_quarter(void *user, const char *name, bool is_mask, fleck_game_texture *texture,
                            fleck_error *error)
{
    static const char *const names[] = {"red", "green", "blue", "yellow"};
    (void)is_mask;
    (void)error;
    for (int i = 0; i < 4; i++)
        if (!strcmp(name, names[i]))
            *texture =
                (fleck_game_texture){*(uint64_t *)user, 32, 32, {i % 2 * 16, i / 2 * 16, 16, 16}};
    return true;
}

RIG_TEST(textures_and_masks_come_from_the_games_atlas)
{
    // A mask is its red: at half alpha, red and yellow keep the whole particle, and blue none.
    static const struct {
        const char *render;
        int color[3];
    } cases[] = {
        {"'texture': 'green'", {0, 128, 0}},
        {"'texture': 'green', 'mask': 'yellow'", {0, 255, 0}},
        {"'texture': 'yellow', 'mask': 'blue'", {0, 0, 0}},
        {"'texture': 'builtin:square', 'mask': 'red'", {255, 255, 255}},
        {"'texture': 'blue', 'mask': 'builtin:square'", {0, 0, 255}},
    };
    enum { COUNT = sizeof cases / sizeof *cases };

    uint64_t atlas = make_game_texture(r, quarters_image(16));
    scene made = open_scene();
    made.definition.resolve = resolve_quarter;
    made.definition.resolve_user = &atlas;
    for (int i = 0; i < COUNT; i++) {
        char fields[256];
        snprintf(fields, sizeof fields,
                 "'start': {'size': 2, 'color': [1, 1, 1, 0.5]}, 'render': {%s}", cases[i].render);
        fleck_instance_teleport(made.world, play_burst(&made, 1, 0, fields),
                                fleck_at((float)(2 * i - 4), 0, 0));
    }
    fleck_world_step(made.world, 0.1);
    render_scene(r, &made);

    // Up to its corners, so nothing bleeds in from the next quarter.
    for (int i = 0; i < COUNT; i++) {
        const int *color = cases[i].color;
        assert_pixel(r, 20 * i, 40, color[0], color[1], color[2]);
        assert_pixel(r, 20 * i + 19, 59, color[0], color[1], color[2]);
    }
    close_scene(&made);
}

// A red square stands at y = 1 and a green one at y = -1, and both cover the middle. The game's
// sprite between them is a blue band across the picture.
RIG_TEST(the_games_sprite_goes_between_effects_that_are_sorted_by_y)
{
    scene made = open_scene();
    for (int i = 0; i < 2; i++) {
        char fields[256];
        snprintf(fields, sizeof fields,
                 "'start': {'speed': 0, 'size': 4, 'color': '%s'}, 'render': {'texture': "
                 "'builtin:square', 'facing': 'none'}",
                 i ? "#f00" : "#0f0");
        fleck_instance_teleport(made.world, play_burst(&made, 1, 0, fields),
                                fleck_at(i ? -1 : 1, i ? 1 : -1, 0));
    }
    fleck_world_step(made.world, 0.1);
    fleck_camera_2d(&made.camera, made.world, ORIGIN, 10);
    made.camera.sort = FLECK_SORT_EFFECTS_BY_Y;

    begin(r);
    fleck_view_draw(made.view, made.world, &made.camera);
    assert_true(draw_list(r, fleck_view_take_behind(made.view, 0, ORIGIN), NULL));
    add_quad(r, ORIGIN, 10, (fleck_color){0, 0, 1, 1});
    r->records[0].size[1] = half_of(1);
    draw(r);
    assert_true(draw_list(r, fleck_view_take_rest(made.view), NULL));
    end(r);

    assert_pixel(r, 30, 30, 255, 0, 0);
    assert_pixel(r, 30, 50, 0, 0, 255);
    assert_pixel(r, 50, 50, 0, 255, 0);
    close_scene(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(the_games_sprite_goes_between_effects_that_are_sorted_by_y),
        RIG_CASE(fifty_interleaved_effects_take_at_most_four_calls),
        RIG_CASE(each_camera_sorts_one_step_for_itself),
        RIG_CASE(a_game_draws_between_two_ranges_of_layers),
        RIG_CASE(the_first_frame_never_shows_at_the_end_of_a_life),
        cmocka_unit_test(indices_pass_65535_without_wrapping),
        cmocka_unit_test(a_plain_quad_has_its_corners_and_its_frame),
        RIG_CASE(plain_triangles_cover_what_the_shaders_do),
        RIG_CASE(textures_and_masks_come_from_the_games_atlas),
    };
    return RUN_ON_EACH_API(tests);
}
