// The layered material, on quads, meshes and the segments of trails and ribbons.
#include "rig.h"

static const fleck_image blue_to_red = {20, 2, 1, (const uint8_t *)"\0\0\xFF\xFF\xFF\0\0\xFF"};

static void set_offset(rig *r, float u, float v)
{
    r->values[0].uv_offset[0] = r->values[0].end_uv_offset[0] = half_of(u);
    r->values[0].uv_offset[1] = r->values[0].end_uv_offset[1] = half_of(v);
}

static fleck_layers *set_eroded_square(rig *r, square_kind kind, fleck_color color, float softness)
{
    fleck_layers *layers = set_square(r, kind, color);
    layers->erodes = true;
    r->materials[0].mask = ramp_image();
    r->materials[0].erosion_softness = softness;
    r->values[0].erosion = r->values[0].end_erosion = half_of(0.5F);
    return layers;
}

RIG_TEST(an_offset_moves_the_texture_which_clamps_repeats_or_ends)
{
    FOR_EACH_KIND(kind) {
        fleck_layers *layers = set_square(r, kind, WHITE);
        r->materials[0].image = uv_image();
        set_offset(r, 0.25F, -0.125F);
        render(r);
        assert_pixel(r, 25, 50, 129, 97, 0); // (0.505, 0.38)
        assert_pixel(r, 90, 50, 254, 97, 0); // u is 1.155

        r->materials[0].repeat = true;
        render(r);
        assert_pixel(r, 90, 50, 40, 97, 0);
        assert_pixel(r, 25, 2, 129, 230, 0); // v is -0.1

        r->materials[0].repeat = false;
        layers->border = true;
        render(r);
        assert_pixel(r, 25, 50, 129, 97, 0);
        assert_pixel(r, 90, 50, 0, 0, 0);
        assert_pixel(r, 25, 2, 0, 0, 0);
    }
}

RIG_TEST(the_texture_is_scaled_and_scrolls_by_age)
{
    FOR_EACH_KIND(kind) {
        set_square(r, kind, WHITE)->uv =
            (fleck_uv_map){{0.5F, 0.25F}, {0.125F, 0}, {0, 0.25F}, false};
        r->materials[0].image = uv_image();
        r->values[0].age = 2;
        render(r);
        assert_pixel(r, 50, 50, 97, 160, 0); // (0.2525 + 0.125, 0.126 + 0.5)
    }
}

RIG_TEST(values_run_along_a_segment)
{
    fleck_layers *layers = set_square(r, AS_SEGMENT, WHITE);
    layers->uv = (fleck_uv_map){.per_age = {0, 0.25F}};
    r->materials[0].image = uv_image();
    r->values[0] =
        (fleck_values){.age = 1, .end_uv_offset = {half_of(0.5F)}, .age_span = half_of(2)};
    render(r);
    assert_pixel(r, 75, 50, 97, 161, 0); // 0.755 of the way: u is 0.3775, and the age 2.51

    // A white texel is left by (1 − erosion) · 2 with a softness of 1.
    set_square(r, AS_SEGMENT, WHITE)->erodes = true;
    r->materials[0].erosion_softness = 1;
    r->values[0].end_erosion = half_of(1);
    render(r);
    assert_pixel(r, 25, 50, 255, 255, 255);
    assert_pixel(r, 75, 50, 125, 125, 125);
}

RIG_TEST(polar_coordinates_turn_counter_clockwise_with_no_seam)
{
    FOR_EACH_KIND(kind) {
        set_square(r, kind, WHITE)->uv.polar = true;
        r->materials[0].image = uv_image();
        render(r);
        assert_pixel(r, 50, 25, 63, 125, 0); // 0.245 above the middle
        assert_pixel(r, 25, 50, 129, 125, 0);
        assert_pixel(r, 50, 74, 193, 125, 0);

        // A coarse mipmap along the seam would pull green toward 128.
        assert_pixel(r, 94, 49, 2, 228, 0);
        assert_pixel(r, 94, 50, 254, 228, 0);
    }
}

RIG_TEST(a_warp_shifts_by_its_red_and_green_as_they_are_stored)
{
    FOR_EACH_KIND(kind) {
        fleck_layers *layers = set_square(r, kind, WHITE);
        r->materials[0].image = layers->warp = uv_image();
        layers->warp_uv = (fleck_uv_map){.offset = {1.75F, 0}, .per_age = {0, 0.125F}};
        r->values[0].age = 2;
        r->values[0].warp = half_of(0.25F);

        // It is read at (0.75, 0.25), so the shift is (0.125, -0.125).
        for (int space = 0; space < 2; space++) {
            r->look.color_space = (fleck_color_space)space;
            render(r);
            assert_pixel(r, 50, 50, 162, 97, 0);
        }
    }
}

RIG_TEST(a_detail_multiplies_or_adds)
{
    static const fleck_image grey = TEXEL_IMAGE(21, "\x40\x40\x40\xFF");
    FOR_EACH_KIND(kind) {
        fleck_layers *layers = set_square(r, kind, WHITE);
        r->materials[0].image = &grey;
        layers->detail = uv_image();
        layers->detail_uv.scale[0] = 2;
        render(r);
        assert_pixel(r, 75, 25, 33, 16, 0); // a quarter of (131, 65, 0)

        layers->detail_adds = true;
        render(r);
        assert_pixel(r, 75, 25, 195, 129, 64);

        // Its alpha counts in both.
        layers->detail = ramp_image();
        render(r);
        assert_pixel(r, 75, 25, 194, 194, 194);
        layers->detail_adds = false;
        render(r);
        assert_pixel(r, 75, 25, 33, 33, 33);
    }
}

RIG_TEST(a_ramp_is_read_at_red_alpha_or_erosion)
{
    FOR_EACH_KIND(kind) {
        fleck_layers *layers = set_square(r, kind, WHITE);
        layers->ramp = (fleck_ramp){&blue_to_red, 1};
        r->materials[0].image = uv_image();
        for (int space = 0; space < 2; space++) {
            r->look.color_space = space ? FLECK_GAMMA : FLECK_LINEAR;
            render(r);
            assert_pixel(r, 25, 50, 65, 0, 190);
        }

        r->materials[0].image = ramp_image();
        layers->ramp_input = FLECK_RAMP_BY_ALPHA;
        render(r);
        assert_pixel(r, 74, 50, 142, 0, 48); // (0.746, 0, 0.254) × 0.746

        layers = set_eroded_square(r, kind, WHITE, 0.001F);
        layers->ramp = (fleck_ramp){&blue_to_red, 0.5F};
        layers->ramp_input = FLECK_RAMP_BY_EROSION;
        render(r);
        assert_pixel(r, 89, 50, 51, 0, 77); // half of (0.397, 0, 0.603)
    }
}

RIG_TEST(erosion_takes_the_place_of_alpha_which_fades)
{
    FOR_EACH_KIND(kind) {
        fleck_layers *layers = set_eroded_square(r, kind, (fleck_color){1, 1, 1, 0.5F}, 0.2F);
        render(r);
        assert_pixel(r, 39, 50, 0, 0, 0);
        assert_pixel(r, 49, 50, 61, 61, 61); // (0.495 − 1 + 0.5 × 1.2) / 0.2, and half of that
        assert_pixel(r, 70, 50, 128, 128, 128);

        layers->mask_uv = (fleck_uv_map){.scale = {2, 1}, .per_age = {0.25F, 0}};
        r->values[0].age = 1;
        render(r);
        assert_pixel(r, 30, 50, 128, 128, 128); // the mask is 0.86
        assert_pixel(r, 45, 50, 0, 0, 0);       // and 0.16
    }
}

RIG_TEST(the_eroding_edge_has_its_own_colour)
{
    FOR_EACH_KIND(kind) {
        fleck_layers *layers = set_eroded_square(r, kind, WHITE, 0.001F);
        layers->edge_width = 0.4F;
        memcpy(layers->edge_color, (const float[]){1, 0, 0, 1}, sizeof layers->edge_color);
        render(r);
        assert_pixel(r, 45, 50, 0, 0, 0);
        assert_pixel(r, 70, 50, 255, 131, 131); // 0.206 of the 0.4
        assert_pixel(r, 95, 50, 255, 255, 255);

        r->values[0].erosion = r->values[0].end_erosion = 0;
        render(r);
        assert_pixel(r, 10, 50, 255, 255, 255);
    }
}

RIG_TEST(a_cutout_is_solid_above_the_erosion)
{
    FOR_EACH_KIND(kind) {
        set_eroded_square(r, kind, WHITE, 0.2F)->cutout = true;
        r->materials[0].image = ramp_image();
        r->materials[0].mask = NULL;
        render(r);
        assert_pixel(r, 45, 50, 0, 0, 0);
        assert_pixel(r, 59, 50, 122, 122, 122); // (0.595 − 0.5) / 0.2
        assert_pixel(r, 75, 50, 255, 255, 255);
    }
}

RIG_TEST(fresnel_follows_the_angle_of_view)
{
    for (square_kind kind = AS_QUAD; kind <= AS_MESH; kind++) {
        fleck_layers *layers = set_square(r, kind, WHITE);
        layers->fresnel = (fleck_ramp){&blue_to_red, 1};
        layers->fresnel_power = 2;
        render(r);
        assert_pixel(r, 50, 50, 0, 0, 255);

        // Turned by 60 degrees, from the front and from the back: (1 − 0.5)².
        for (int side = -1; side <= 1; side += 2) {
            r->extras[0].pose.right[0] = 0.5F * (float)side;
            r->extras[0].pose.right[2] = 0.8660254F;
            render(r);
            assert_pixel(r, 50, 50, 64, 0, 191);
        }
    }

    // A segment is round, so its sides are its rim.
    set_square(r, AS_SEGMENT, WHITE)->fresnel = (fleck_ramp){&blue_to_red, 1};
    render(r);
    assert_pixel(r, 50, 50, 0, 0, 255);
    assert_pixel(r, 50, 0, 108, 0, 147); // its normal is (0, 0.99, 0.7) there
}

RIG_TEST(the_additive_share_covers_less_sorted_or_not)
{
    r->look.background = (fleck_color){0.4F, 0.4F, 0.4F, 1};
    FOR_EACH_KIND(kind) {
        set_square(r, kind, (fleck_color){0.5F, 0, 0, 0.8F});
        for (int i = 0; i < 4; i++) {
            const float share = i / 2 ? 1 : 0.25F;
            const int behind = i / 2 ? 102 : 41; // 0.4 × (1 − 0.8 × (1 − share))
            r->values[0].additive = half_of(share);
            r->list.transparency = (fleck_transparency)(i % 2);
            render(r);
            assert_pixel(r, 50, 50, 102 + behind, behind, behind);
        }
    }
}

RIG_TEST(a_plain_particle_is_unchanged_in_a_layered_batch)
{
    set_eroded_square(r, AS_QUAD, WHITE, 0.001F)->uv.polar = true;
    fleck_material *plain = add_quad(r, fleck_xyz(-2.5F, 0, 0), 5, WHITE);
    plain->image = uv_image();
    plain->uv_offset[1] = 0.25F;
    memset(&r->values[1], 0x3C, sizeof r->values[1]); // they are not defined
    r->list.batch_count = 1;
    r->batches[0].count = 2;
    render(r);
    assert_pixel(r, 25, 50, 131, 195, 0);
    assert_pixel(r, 75, 50, 255, 255, 255);
}

RIG_TEST(a_mesh_culls_either_side_however_it_is_mirrored)
{
    fleck_layers *layers = set_square(r, AS_MESH, WHITE);
    for (int i = 0; i < 8; i++) {
        const bool culls_front = i & 1, turned_away = i & 2, mirrored = i & 4;
        layers->cull = culls_front ? FLECK_CULL_FRONT : FLECK_CULL_BACK;
        r->extras[0].pose.right[0] = turned_away ? -1 : 1;
        r->records[0].size[0] = half_of(mirrored ? -10 : 10);
        render(r);
        assert_int_equal(count_lit(r), culls_front == turned_away ? SIDE * SIDE : 0);
    }
}

RIG_TEST(vertex_colours_multiply_in_the_colour_space)
{
    static const uint8_t colors[4][4] = {
        {255, 128, 0, 255}, {255, 128, 0, 0}, {255, 128, 0, 0}, {255, 128, 0, 255}};
    set_square(r, AS_MESH, (fleck_color){0.5F, 1, 1, 1});
    fleck_mesh mesh = *r->materials[0].mesh;
    mesh.id = 22;
    mesh.colors = colors[0];
    r->materials[0].mesh = &mesh;
    r->materials[0].layers = NULL;
    render(r);
    assert_pixel(r, 24, 50, 96, 97, 0); // the alpha is 0.755

    r->look.color_space = FLECK_LINEAR;
    render(r);
    assert_pixel(r, 24, 50, 165, 112, 0); // 0.3775 and 0.163, encoded
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(an_offset_moves_the_texture_which_clamps_repeats_or_ends),
        RIG_CASE(the_texture_is_scaled_and_scrolls_by_age),
        RIG_CASE(values_run_along_a_segment),
        RIG_CASE(polar_coordinates_turn_counter_clockwise_with_no_seam),
        RIG_CASE(a_warp_shifts_by_its_red_and_green_as_they_are_stored),
        RIG_CASE(a_detail_multiplies_or_adds),
        RIG_CASE(a_ramp_is_read_at_red_alpha_or_erosion),
        RIG_CASE(erosion_takes_the_place_of_alpha_which_fades),
        RIG_CASE(the_eroding_edge_has_its_own_colour),
        RIG_CASE(a_cutout_is_solid_above_the_erosion),
        RIG_CASE(fresnel_follows_the_angle_of_view),
        RIG_CASE(the_additive_share_covers_less_sorted_or_not),
        RIG_CASE(a_plain_particle_is_unchanged_in_a_layered_batch),
        RIG_CASE(a_mesh_culls_either_side_however_it_is_mirrored),
        RIG_CASE(vertex_colours_multiply_in_the_colour_space),
    };
    return RUN_ON_EACH_API(tests);
}
