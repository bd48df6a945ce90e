// Forms, textures and flipbooks.
#include "rig.h"

static fleck_material *add_flipbook(rig *r, float size, int cell)
{
    fleck_material *material = add_quad(r, ORIGIN, size, WHITE);
    material->image = quarters_image(cell);
    material->columns = material->rows = 2;
    material->frames = 4;
    return material;
}

RIG_TEST(a_texture_is_upright_turns_counter_clockwise_and_mirrors)
{
    add_quad(r, ORIGIN, 8, WHITE)->image = quarters_image(16);
    render(r);
    assert_pixel(r, 30, 30, 255, 0, 0);
    assert_pixel(r, 30, 70, 0, 0, 255);
    assert_int_equal(count_lit(r), 6400);
    r->records[0].rotation = 16384;
    render(r);
    assert_pixel(r, 30, 70, 255, 0, 0);
    r->records[0].rotation = 0;
    r->records[0].size[0] = half_of(-8);
    render(r);
    assert_pixel(r, 70, 30, 255, 0, 0);
}

RIG_TEST(the_pivot_stands_at_the_snapped_position)
{
    fleck_material *material = add_quad(r, fleck_xyz(0.7F, 1.4F, 0), 2, WHITE);
    material->pivot[0] = material->pivot[1] = 0.5F;
    material->snap = 1;
    render(r);
    assert_int_equal(count_lit(r), 400);
    assert_pixel(r, 59, 40, 255, 255, 255);
    assert_pixel(r, 40, 59, 255, 255, 255);
}

RIG_TEST(a_far_speck_keeps_its_min_pixels)
{
    set_perspective(r);
    add_quad(r, fleck_xyz(0, 0, -50), 0.01F, WHITE)->min_pixels = 4;
    render(r);
    assert_int_equal(count_lit(r), 16);
}

RIG_TEST(an_axis_quad_leads_with_its_top)
{
    fleck_material *material = add_quad(r, ORIGIN, 8, WHITE);
    material->image = quarters_image(16);
    material->form = FLECK_FORM_AXIS;
    memcpy(r->extras[0].pose.up, (const float[]){1, 0, 0}, sizeof(float[3]));
    render(r);
    assert_pixel(r, 70, 30, 255, 0, 0);
    assert_pixel(r, 70, 70, 0, 255, 0);
}

RIG_TEST(a_screen_camera_keeps_textures_upright)
{
    fleck_camera camera = fleck_camera_defaults(SIDE, SIDE);
    fleck_camera_screen(&camera);
    set_camera(r, &camera);
    r->list.up.y = -1;
    fleck_material *material = add_quad(r, fleck_xyz(30, 20, 0), 20, WHITE);
    material->image = quarters_image(16);
    r->extras[0].pose.up[1] = -1;
    for (material->form = FLECK_FORM_CAMERA; material->form <= FLECK_FORM_POSE; material->form++) {
        render(r);
        assert_pixel(r, 24, 14, 255, 0, 0);
        assert_pixel(r, 36, 26, 255, 255, 0);
    }
}

RIG_TEST(a_tapering_segment_keeps_its_middle_straight)
{
    fleck_material *material = add_quad(r, fleck_xyz(-5, 0, 0), 0.5F, WHITE);
    material->image = quarters_image(64);
    material->nearest = true;
    material->form = FLECK_FORM_SEGMENT;
    fleck_extra *extra = &r->extras[0];
    *extra = (fleck_extra){.segment = {.end = {5, 0, 0}}};
    set_halves(extra->segment.side, (fleck_color){0, 4, 0, 0}, 3);
    set_halves(extra->segment.end_side, (fleck_color){0, 1, 0, 0}, 3);
    set_halves(extra->segment.end_color, (fleck_color){1, 1, 1, 0}, 4);
    render(r);
    assert_near(count_lit(r), 5000, 50);
    assert_pixel(r, 49, 49, 129, 0, 0);
    assert_pixel(r, 49, 50, 0, 0, 129);
}

RIG_TEST(a_mesh_is_posed_and_scaled)
{
    static const fleck_mesh_vertex corners[] = {{{0, 0, 0}, {0, 0, 1}, {0, 0}},
                                                {{0, 0, 1}, {0, 0, 1}, {0, 0}},
                                                {{0, 1, 0}, {0, 0, 1}, {0, 0}}};
    static const uint32_t indices[] = {0, 1, 2};
    static const fleck_mesh wedge = {5, 3, 3, corners, indices, NULL};
    fleck_material *material = add_quad(r, ORIGIN, 4, WHITE);
    material->mesh = &wedge;
    material->form = FLECK_FORM_POSE;
    // Its +X points away, so its +Z points to the right.
    r->extras[0] = (fleck_extra){.pose = {{0, 0, -1}, {0, 1, 0}, 2}};
    render(r);
    assert_near(count_lit(r), 400, 20);
    assert_pixel(r, 52, 20, 255, 255, 255);
}

RIG_TEST(a_lit_solid_hides_its_far_side)
{
    fleck_description *assets = fleck_description_create("assets", NULL, NULL);
    r->options.sun_color = fleck_xyz(0, 0, 0);
    r->options.ambient_color = fleck_xyz(1, 1, 1);
    fleck_material *material = add_quad(r, ORIGIN, 8, (fleck_color){1, 1, 1, 0.5F});
    material->form = FLECK_FORM_POSE;
    material->lit = true;
    const char *const names[] = {"builtin:cube", "builtin:sphere", "builtin:rock", "builtin:shard",
                                 "builtin:quad"};
    for (int i = 0; i < 10; i++) {
        assert_true(fleck_description_add_builtin(assets, FLECK_ASSET_MESH, names[i / 2], NULL));
        material->mesh = fleck_description_mesh(assets, names[i / 2]);
        r->records[0].size[0] = half_of(i & 1 ? -8 : 8);
        render(r);
        assert_pixel(r, 50, 50, 128, 128, 128);
    }
    fleck_description_destroy(assets);
}

// A red pane in front and a green one behind, in that order. They face outward, or with `inward`
// each other.
static const fleck_mesh *panes_mesh(bool inward)
{
    static const fleck_mesh_vertex corners[] = {
        {.position = {-1, -1, 0.5F}},  {.position = {1, -1, 0.5F}},  {.position = {0, 1, 0.5F}},
        {.position = {-1, -1, -0.5F}}, {.position = {1, -1, -0.5F}}, {.position = {0, 1, -0.5F}}};
    static const uint8_t colors[6][4] = {{255, 0, 0, 255}, {255, 0, 0, 255}, {255, 0, 0, 255},
                                         {0, 255, 0, 255}, {0, 255, 0, 255}, {0, 255, 0, 255}};
    static const uint32_t indices[2][6] = {{0, 1, 2, 3, 5, 4}, {0, 2, 1, 3, 4, 5}};
    static const fleck_mesh meshes[2] = {{30, 6, 6, corners, indices[0], colors[0]},
                                         {31, 6, 6, corners, indices[1], colors[0]}};
    return &meshes[inward];
}

RIG_TEST(a_blended_mesh_draws_its_far_side_first)
{
    fleck_material *material = add_quad(r, fleck_xyz(-2.5F, 0, 0), 2, (fleck_color){1, 1, 1, 0.5F});
    fleck_material *light = add_quad(r, fleck_xyz(2.5F, 0, 0), 2, (fleck_color){1, 1, 1, 0.25F});
    material->form = light->form = FLECK_FORM_POSE;
    light->blend = FLECK_BLEND_ADDITIVE;
    r->list.batch_count = 1;
    r->batches[0].count = 2;

    for (int i = 0; i < 8; i++) {
        const bool turned = i & 2;
        material->mesh = light->mesh = panes_mesh(i & 1);
        r->extras[0].pose.right[0] = turned ? -1 : 1;
        r->records[0].size[0] = half_of(i & 4 ? -2 : 2);
        render(r);
        assert_pixel(r, 25, 50, turned ? 64 : 128, turned ? 128 : 64, 0);
        assert_pixel(r, 75, 50, 64, 64, 0); // each face once
    }
}

RIG_TEST(frames_never_bleed_at_any_size)
{
    static const int colors[4][3] = {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {255, 255, 0}};
    static const int cells[] = {1, 3, 16, 37, 63};
    fleck_material *material = add_flipbook(r, 1, 1);
    for (int i = 0; i < 5 * 4 * 4; i++) {
        const int *color = colors[i % 4];
        material->image = quarters_image(cells[i / 16]);
        r->records[0].frame = (float)(i % 4);
        r->records[0].rotation = (uint16_t)(i * 7919);
        r->records[0].size[0] = r->records[0].size[1] = half_of(7 / powf(3.3F, (float)(i / 4 & 3)));
        render(r);
        assert_true(count_lit(r) > 0);
        for (int k = 0; k < SIDE * SIDE; k++) {
            const uint8_t *pixel = r->pixels[k / SIDE][k % SIDE];
            if (pixel[0] || pixel[1] || pixel[2])
                assert_pixel(r, k % SIDE, k / SIDE, color[0], color[1], color[2]);
        }
    }
}

RIG_TEST(a_frame_blends_toward_the_next)
{
    add_flipbook(r, 8, 16);
    r->records[0].frame = 1.25F;
    render(r);
    assert_pixel(r, 50, 50, 0, 191, 64);
}

RIG_TEST(a_small_quad_shows_its_textures_mean)
{
    static uint8_t stripes[64 * 64][4];
    for (int i = 0; i < 64 * 64; i++)
        memset(stripes[i], i % 4 ? 0 : 255, 4);
    const fleck_image image = {9, 64, 64, stripes[0]};
    add_quad(r, ORIGIN, 0.6F, WHITE)->image = &image;
    render(r);
    assert_pixel(r, 50, 50, 64, 64, 64);
}

RIG_TEST(a_thin_streak_stays_sharp_along_its_length)
{
    add_quad(r, ORIGIN, 8, WHITE)->image = quarters_image(32);
    r->records[0].size[0] = half_of(0.2F);
    render(r);
    assert_pixel(r, 49, 45, 255, 0, 0);
    assert_pixel(r, 49, 54, 0, 0, 255);
}

RIG_TEST(a_region_scrolls_and_repeats_with_crisp_texels)
{
    fleck_material *material = add_quad(r, ORIGIN, 8, WHITE);
    material->image = quarters_image(1);
    material->region[3] = 0.5F; // red and green
    material->nearest = material->repeat = true;
    material->uv_scale[0] = 2;
    material->uv_offset[0] = 0.5F;
    render(r);
    assert_pixel(r, 29, 85, 0, 255, 0);
    assert_pixel(r, 30, 85, 255, 0, 0);
    assert_pixel(r, 50, 15, 0, 255, 0);
}

RIG_TEST(many_textures_share_one_call_as_the_atlas_grows)
{
    enum { COUNT = 100, MAX_SIDE = 300 };
    static fleck_image images[COUNT];
    static uint8_t pixels[MAX_SIDE * MAX_SIDE * 4 + COUNT * 4];
    // Each image begins one texel later, and shows its first texel.
    memset(pixels, 255, sizeof pixels);
    for (int i = 0; i < COUNT; i++) {
        int column = i % 10, row = i / 10;
        pixels[i * 4] = (uint8_t)(i * 2);
        images[i] = (fleck_image){100 + (uint64_t)i, 1 + i * 97 % MAX_SIDE, 1 + i * 53 % MAX_SIDE,
                                  pixels + i * 4};
        fleck_material *material =
            add_quad(r, fleck_xyz((float)column - 4.5F, 4.5F - (float)row, 0), 1, WHITE);
        material->image = &images[i];
        material->blend = i & 1 ? FLECK_BLEND_ADDITIVE : FLECK_BLEND_ALPHA;
        material->uv_scale[0] = material->uv_scale[1] = 0;
        r->list.batch_count = 1;
        r->batches[0].count = (size_t)i + 1;
        if (i % 33 == 0)
            render(r);
    }
    for (int i = 0; i < COUNT; i++)
        assert_pixel(r, i % 10 * 10 + 5, i / 10 * 10 + 5, i * 2, 255, 255);
    assert_int_equal(measure_renderer(r).draw_calls, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(a_texture_is_upright_turns_counter_clockwise_and_mirrors),
        RIG_CASE(the_pivot_stands_at_the_snapped_position),
        RIG_CASE(a_far_speck_keeps_its_min_pixels),
        RIG_CASE(an_axis_quad_leads_with_its_top),
        RIG_CASE(a_screen_camera_keeps_textures_upright),
        RIG_CASE(a_tapering_segment_keeps_its_middle_straight),
        RIG_CASE(a_mesh_is_posed_and_scaled),
        RIG_CASE(a_lit_solid_hides_its_far_side),
        RIG_CASE(a_blended_mesh_draws_its_far_side_first),
        RIG_CASE(frames_never_bleed_at_any_size),
        RIG_CASE(a_frame_blends_toward_the_next),
        RIG_CASE(a_small_quad_shows_its_textures_mean),
        RIG_CASE(a_thin_streak_stays_sharp_along_its_length),
        RIG_CASE(a_region_scrolls_and_repeats_with_crisp_texels),
        RIG_CASE(many_textures_share_one_call_as_the_atlas_grows),
    };
    return RUN_ON_EACH_API(tests);
}
