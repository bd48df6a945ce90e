// The built-in assets, cameras and half floats, none of which need GL.
#include "testing.h"

#include "fleck/fleck.h"

#include <stdio.h>
#include <string.h>

static int alpha_at(const fleck_image *image, int column, int row)
{
    return image->pixels[(row * image->width + column) * 4 + 3];
}

static const fleck_image *add_texture(fleck_description *assets, const char *word)
{
    char name[64];
    snprintf(name, sizeof name, "builtin:%s", word);
    assert_true(fleck_description_add_builtin(assets, FLECK_ASSET_IMAGE, name, NULL));
    return fleck_description_image(assets, name);
}

// Sheets that are lit, and their maps, and the two channels of a warp.
static bool is_map(const char *word)
{
    return strstr(word, "billow") || strstr(word, "fireball") || !strcmp(word, "ripples");
}

static bool is_shaded(const char *word)
{
    return strstr("puff drop pixel_blast pixel_sparkle clouds streaks rays cells veins hexagons",
                  word) != NULL;
}

TEST(sprites_are_white_and_fade_before_their_border)
{
    fleck_description *assets = fleck_description_create("assets", NULL, NULL);
    int count = 0;
    for (const char *word; (word = fleck_builtin_name(FLECK_ASSET_IMAGE, count)); count++) {
        if (is_map(word))
            continue;
        const fleck_image *image = add_texture(assets, word);
        int most = 0, border = 0, last = image->width - 1;
        for (int i = 0; i < image->width * image->height; i++) {
            int column = i % image->width, row = i / image->width,
                alpha = alpha_at(image, column, row);
            const uint8_t *pixel = image->pixels + i * 4;
            if (pixel[0] != pixel[1] || pixel[0] != pixel[2] ||
                (pixel[0] != 255 && !is_shaded(word)))
                fail_msg("builtin:%s is not white", word);
            most = alpha > most ? alpha : most;
            border += column % last == 0 || row % last == 0 ? alpha : 0;
        }
        assert_true(most > 200);
        if (!strstr("square beam fade noise clouds streaks rays cells veins hexagons", word) &&
            border >= 4 * last * 16)
            fail_msg("builtin:%s reaches its border", word);
    }
    assert_true(count >= 7);
    fleck_description_destroy(assets);
}

TEST(noise_tiles_and_a_beam_is_even_along_its_length)
{
    fleck_description *assets = fleck_description_create("assets", NULL, NULL);
    const fleck_image *noise = add_texture(assets, "noise"), *beam = add_texture(assets, "beam");
    for (int i = 0, last = noise->width - 1; i <= last; i++) {
        assert_near(alpha_at(noise, 0, i), alpha_at(noise, last, i), 50);
        assert_near(alpha_at(noise, i, 0), alpha_at(noise, i, last), 50);
    }
    for (int row = 0; row < beam->height; row++)
        assert_int_equal(alpha_at(beam, 0, row), alpha_at(beam, beam->width / 2, row));
    fleck_description_destroy(assets);
}

TEST(an_unknown_name_lists_the_known_ones)
{
    fleck_description *assets = fleck_description_create("assets", NULL, NULL);
    fleck_error error;
    assert_false(fleck_description_add_builtin(assets, FLECK_ASSET_MESH, "builtin:soft", &error));
    assert_non_null(strstr(error.message, "builtin:soft"));
    assert_non_null(strstr(error.message, "cube"));
    fleck_description_destroy(assets);
}

// By the divergence theorem, which gives a positive volume only if the faces look outward.
static double volume_of(const char *name)
{
    fleck_description *assets = fleck_description_create("assets", NULL, NULL);
    assert_true(fleck_description_add_builtin(assets, FLECK_ASSET_MESH, name, NULL));
    const fleck_mesh *mesh = fleck_description_mesh(assets, name);
    double volume = 0;
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        const float *a = mesh->vertices[mesh->indices[i]].position;
        const float *b = mesh->vertices[mesh->indices[i + 1]].position;
        const float *c = mesh->vertices[mesh->indices[i + 2]].position;
        for (int k = 0; k < 3; k++)
            volume +=
                a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3]) / 6;
    }
    fleck_description_destroy(assets);
    return volume;
}

TEST(solids_are_one_unit_across_and_face_outward)
{
    assert_near(volume_of("builtin:cube"), 1, 1e-6);
    assert_near(volume_of("builtin:sphere"), 0.5236, 0.02);
    assert_true(volume_of("builtin:rock") > 0.1 && volume_of("builtin:shard") > 0.01);
}

static void assert_projects(const fleck_camera *camera, fleck_vec3 point, double x, double y,
                            double z)
{
    double at[4] = {point.x, point.y, point.z, 1};
    for (int pass = 0; pass < 2; pass++) {
        const float *matrix = pass ? camera->projection : camera->view;
        double next[4] = {0};
        for (int i = 0; i < 16; i++)
            next[i % 4] += matrix[i] * at[i / 4];
        memcpy(at, next, sizeof at);
    }
    assert_near(at[0] / at[3], x, 1e-5);
    assert_near(at[1] / at[3], y, 1e-5);
    assert_near(at[2] / at[3], z, 1e-5);
}

TEST(cameras_map_their_frustum_to_the_unit_cube)
{
    fleck_camera camera = fleck_camera_defaults(200, 100);
    fleck_camera_look_at(&camera, fleck_xyz(5, 0, 0), fleck_xyz(0, 0, 0), fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 90, 1, 9);
    assert_projects(&camera, fleck_xyz(4, 1, -2), 1, 1, -1);
    assert_projects(&camera, fleck_xyz(-4, -9, 0), 0, -1, 1);
    fleck_camera_look_at(&camera, fleck_xyz(0, 5, 0), fleck_xyz(0, 0, 0), fleck_xyz(0, 1, 0));
    fleck_camera_orthographic(&camera, 10, 0, 10);
    assert_projects(&camera, fleck_xyz(10, 0, -5), 1, 1, 0);
    fleck_camera_screen(&camera);
    assert_projects(&camera, fleck_xyz(0, 0, 0), -1, 1, 0);
    assert_projects(&camera, fleck_xyz(200, 100, 0), 1, -1, 0);
}

TEST(halves_widen_exactly)
{
    assert_near(fleck_half_to_float(0x3C00), 1, 0);
    assert_near(fleck_half_to_float(0xFBFF), -65504, 0);
    assert_near(fleck_half_to_float(0x0001), 0x1p-24, 0);
    assert_true(isinf(fleck_half_to_float(0x7C00)) && isnan(fleck_half_to_float(0x7E00)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sprites_are_white_and_fade_before_their_border),
        cmocka_unit_test(noise_tiles_and_a_beam_is_even_along_its_length),
        cmocka_unit_test(an_unknown_name_lists_the_known_ones),
        cmocka_unit_test(solids_are_one_unit_across_and_face_outward),
        cmocka_unit_test(cameras_map_their_frustum_to_the_unit_cube),
        cmocka_unit_test(halves_widen_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
