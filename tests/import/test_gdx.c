// libGDX.
#include "rig.h"

#include <stdio.h>
#include <string.h>

#define STEADY(title, value) "- " title " - \nhighMin: " #value "\nhighMax: " #value "\n"
#define TIMELINE(from, to)                                 \
    "scalingCount: 2\nscaling0: " #from "\nscaling1: " #to \
    "\ntimelineCount: 2\ntimeline0: 0.0\ntimeline1: 1.0\n"
#define START(name, delay)                                                         \
    name "\n- Delay -\n" delay "\n- Duration - \nlowMin: 1000.0\nlowMax: 1000.0\n" \
         "- Count - \nmin: 0\nmax: 500\n" STEADY("Emission", 40.0) STEADY("Life", 2000.0)
#define OPTIONS(more) "- Options - \nattached: false\nadditive: true\n" more "\n"

static const char two_emitters[] = START("drift", "active: false") STEADY("Scale", 8.0)
    STEADY("Velocity", 100.0) TIMELINE(1.0, 0.0) STEADY("Angle", 90.0) STEADY(
        "Wind",
        30.0) "- Gravity - \nactive: false\n"
              "- Tint - \ncolorsCount: 6\ncolors0: 1\ncolors1: 0\ncolors2: 0\ncolors3: 0\ncolors4: "
              "0\ncolors5: 1\n"
              "timelineCount: 2\ntimeline0: 0.0\ntimeline1: 0.5\n" STEADY("Transparency",
                                                                          1.0) TIMELINE(1.0, 0.0)
                  OPTIONS("continuous: false") "- Image Path -\nC:\\art\\tall.png\n\n\n" START(
                      "drift", "active: true\nlowMin: 500.0\nlowMax: 500.0") STEADY("X Scale", 8.0)
                      OPTIONS(
                          "continuous: true\nspriteMode: animated") "- Image Paths "
                                                                    "-\ntall.png\nother.png\n\n";

TEST(velocity_follows_its_timeline_and_wind_is_a_velocity)
{
    write_png("tall.png", 1, 3, 0xFFFFFFFF);
    write_text("a.p", two_emitters);
    const played *result = play("a.p", 1.2, 0);
    assert_in_range(result->count, 40, 41); // one at the start, and the last at the very end
    assert_string_equal(text_at(result, "emitters[0].render.blend"), "additive");
    FOR_PARTICLES(p, result) {
        assert_near(p->position.x, 30 * p->age, 0.01);
        assert_near(p->position.y, 100 * p->age - 25 * p->age * p->age, 0.02);
        assert_near(p->size.y, 24, 1e-4);
        assert_near(p->color.b, fmin(p->age, 1), 0.001);
        assert_near(p->color.a, 1 - p->age / 2, 0.001);
    }
}

TEST(a_delay_comes_again_in_each_cycle_and_sprites_become_a_flipbook)
{
    write_png("tall.png", 1, 3, 0xFFFFFFFF);
    write_png("other.png", 1, 3, 0xFF0000FF);
    write_text("a.p", two_emitters);
    const played *result = play("a.p", 1.95, 1);
    assert_in_range(result->count, 41, 42); // the first, and those of 61 or 62 frames
    assert_string_equal(text_at(result, "emitters[1].name"), "drift 2");
    assert_int_equal(texture_at(result, "emitters[1].render.texture")->width, 2);
    FOR_PARTICLES(p, result) {
        assert_near(p->age, 0.95, 0.501);
        if (fabs(p->age - 1.0) > 0.01)
            assert_near(p->frame, p->age > 1, 0);
    }
}

TEST(an_angle_timeline_steers_each_particle_and_its_sprite_from_its_own_draw)
{
    write_text(
        "a.p",
        START("flame", "active: false") STEADY(
            "Velocity",
            100.0) "- Angle - \nlowMin: 90\nlowMax: 90\nhighMin: 30\nhighMax: 150\n" TIMELINE(1.0,
                                                                                              0.0)
            STEADY("Rotation", 0) TIMELINE(1.0, 1.0) OPTIONS("aligned: true"));
    const played *result = play("a.p", 1.5, 0);
    double widest = 0;
    FOR_PARTICLES(p, result) {
        // The angle runs evenly from a draw to 90, so the path is an arc, and its chord lies
        // midway.
        double first = 90 + (p->rotation - 90) / (1 - p->age / 2);
        assert_near(atan2(p->position.y, (double)p->position.x) * 180 / acos(-1),
                    (first + p->rotation) / 2, 0.05);
        widest = fmax(widest, fabs(first - 90));
    }
    assert_near(widest, 55, 5.01);
}

TEST(the_top_side_of_an_ellipse_is_its_lower_half)
{
    write_text("a.p", START("rim", "active: false") "- Spawn Shape - \nshape: ellipse\nedges: "
                                                    "true\nside: top\n" STEADY("Spawn Width", 40)
                                                        STEADY("Spawn Height", 10) OPTIONS(""));
    const played *result = play("a.p", 1, 0);
    FOR_PARTICLES(p, result) {
        assert_near(hypot(p->position.x / 20.0, p->position.y / 5.0), 1, 1e-3);
        assert_true(p->position.y <= 1e-3);
    }
}

TEST(a_cut_or_a_bad_value_is_refused_with_its_line)
{
    write_text("a.p", START("a", "active: maybe") OPTIONS(""));
    assert_import_fails("a.p", "line 3: active");
    write_text("a.p", START("a", "active: false"));
    assert_import_fails("a.p", "line 15: the file is cut off");
    write_text("a.p", two_emitters);
    assert_true(refusals_of_cuts("a.p") > (int)strlen(two_emitters) * 8 / 10);
}

TEST(a_sprite_is_found_in_a_folder_of_images_or_in_an_atlas)
{
    write_text("game/effects/a.p", two_emitters);
    write_png("game/Images/Tall.PNG", 1, 3, 0xFFFFFFFF);
    assert_int_equal(
        texture_at(play("game/effects/a.p", 0, 0), "emitters[0].render.texture")->height, 3);

    static const char *const regions[] = {
        "  rotate: true\n  xy: 1, 1\n  size: 1, 2\n  orig: 2, 4\n  offset: 1, 0\n",
        "bounds:1,1,1,2\noffsets:1,0,2,4\nrotate:90\n"};
    write_text("packed/effects/a.p", two_emitters);
    write_png("packed/page.png", 3, 2, 0xFFFFFFFF);
    for (int i = 0; i < 2; i++) {
        write_format("packed/all.atlas", "\npage.png\nsize: 3,2\nfx/tall\n%s", regions[i]);
        const fleck_image *image =
            texture_at(play("packed/effects/a.p", 0, 0), "emitters[0].render.texture");
        assert_int_equal(image->width * image->height, 8);
        for (int pixel = 0; pixel < 8; pixel++) // the lower half of the right column
            assert_int_equal(image->pixels[4 * pixel + 3], pixel == 5 || pixel == 7 ? 255 : 0);
    }
}

// One emitter, whose Duration is in milliseconds.
static const played *play_emitter(int duration, int least, const char *sections,
                                  const char *options, double seconds)
{
    write_format("a.p",
                 "a\n- Delay -\nactive: false\n- Duration -\nlowMin: %d\nlowMax: %d\n"
                 "- Count -\nmin: %d\nmax: 500\n%s" OPTIONS("%s"),
                 duration, duration, least, sections, options);
    return play("a.p", seconds, 0);
}

TEST(emission_lasts_whole_frames_and_starts_with_one_particle)
{
    // The first frame is 16 ms long.
    assert_int_equal(
        play_emitter(1, 0, STEADY("Emission", 3000) STEADY("Life", 2000), "", 1)->count, 49);
    assert_int_equal(
        play_emitter(20, 0, STEADY("Emission", 1000) STEADY("Life", 2000), "", 1)->count, 34);

    // A loop does not repeat the first particle.
    assert_int_equal(
        play_emitter(100, 0, STEADY("Emission", 1) STEADY("Life", 5000), "continuous: true", 0.9)
            ->count,
        1);
}

TEST(the_least_count_is_kept_beside_the_rate)
{
    const char *sections = STEADY("Emission", 20) STEADY("Life", 1000);
    assert_in_range(play_emitter(3000, 50, sections, "continuous: true", 0.5)->count, 59, 60);
    assert_in_range(play_emitter(3000, 50, sections, "continuous: true", 1.06)->count, 50, 52);
    assert_int_equal(play_emitter(500, 50, sections, "", 1.6)->count, 0);
}

TEST(time_that_passed_at_a_rate_of_zero_is_emitted_at_once)
{
    // Half a second of silence and half a second at 100 a second, after the first particle.
    const played *result = play_emitter(
        1000, 0,
        STEADY("Emission", 100) "scaling0: 0\nscaling1: 0\nscaling2: 1\n"
                                "timeline0: 0\ntimeline1: 0.5\ntimeline2: 0.501\n" STEADY("Life",
                                                                                          2000),
        "", 1.1);
    assert_in_range(result->count, 99, 103);
}

TEST(aligned_adds_the_angle_only_where_libgdx_sets_the_rotation)
{
    static const struct {
        const char *sections;
        double rotation;
    } cases[] = {
        {STEADY("Velocity", 9) STEADY("Angle", 40), 40},
        {STEADY("Velocity", 9) STEADY("Angle", 40) TIMELINE(1, 1) STEADY("Rotation", 5), 5},
        {STEADY("Angle", 40), 0},
        {STEADY("Angle", 40) STEADY("Rotation", 5), 45},
        {STEADY("Angle", 40) STEADY("Rotation", 5) TIMELINE(1, 1), 5},
    };
    for (int i = 0; i < FLECK_COUNT_OF(cases); i++) {
        char sections[1024];
        snprintf(sections, sizeof sections, STEADY("Life", 1000) "%s", cases[i].sections);
        const played *result = play_emitter(100, 0, sections, "aligned: true", 0.5);
        FOR_PARTICLES(p, result)
            assert_near(remainder(p->rotation - cases[i].rotation, 360), 0, 0.01);
    }
}

TEST(a_life_offset_moves_a_particle_and_an_unknown_key_is_warned_of)
{
    const played *result = play_emitter(100, 0,
                                        STEADY("Life", 1000) STEADY("Life Offset", 500)
                                            STEADY("Velocity", 100) "wobble: 2\n",
                                        "", 0.25);
    assert_string_equal(result->warnings, "a: Image Paths;a: Velocity.wobble;");
    assert_near(result->particles->position.x, 75, 0.01);
}

TEST(of_two_nearby_images_the_first_by_name_is_taken)
{
    // Whichever was made first, and so whatever the folder's own order.
    static const char *const folders[] = {"textures", "gfx", "sprites",
                                          "images",   "img", "particles"};
    for (int first = 0; first < FLECK_COUNT_OF(folders); first++) {
        char path[64];
        for (int i = 0; i < FLECK_COUNT_OF(folders); i++) {
            int index = (first + i) % FLECK_COUNT_OF(folders);
            snprintf(path, sizeof path, "%d/game/%s/tall.png", first, folders[index]);
            write_png(path, 1 + index, 1, 0xFFFFFFFF);
        }
        snprintf(path, sizeof path, "%d/game/a.p", first);
        write_text(path, two_emitters);
        assert_int_equal(texture_at(play(path, 0, 0), "emitters[0].render.texture")->width, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(velocity_follows_its_timeline_and_wind_is_a_velocity),
        SCRATCH_CASE(a_delay_comes_again_in_each_cycle_and_sprites_become_a_flipbook),
        SCRATCH_CASE(an_angle_timeline_steers_each_particle_and_its_sprite_from_its_own_draw),
        SCRATCH_CASE(the_top_side_of_an_ellipse_is_its_lower_half),
        SCRATCH_CASE(a_cut_or_a_bad_value_is_refused_with_its_line),
        SCRATCH_CASE(a_sprite_is_found_in_a_folder_of_images_or_in_an_atlas),
        SCRATCH_CASE(emission_lasts_whole_frames_and_starts_with_one_particle),
        SCRATCH_CASE(the_least_count_is_kept_beside_the_rate),
        SCRATCH_CASE(time_that_passed_at_a_rate_of_zero_is_emitted_at_once),
        SCRATCH_CASE(aligned_adds_the_angle_only_where_libgdx_sets_the_rotation),
        SCRATCH_CASE(a_life_offset_moves_a_particle_and_an_unknown_key_is_warned_of),
        SCRATCH_CASE(of_two_nearby_images_the_first_by_name_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
