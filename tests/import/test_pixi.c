// PixiJS.
#include "rig.h"

#include <stdio.h>
#include <string.h>

static void write_behaviors(const char *settings, const char *behaviors)
{
    write_format("a.json", "{'lifetime': {'min': 2, 'max': 2}, %s, 'behaviors': [%s]}", settings,
                 behaviors);
}

TEST(an_old_configuration_moves_clockwise_with_y_down)
{
    write_text(
        "a.json",
        "{'alpha': {'start': 1, 'end': 0}, 'scale': {'start': '1', 'end': 2},"
        "'color': {'start': '#ff0000', 'end': '0x0000ff'}, 'speed': {'start': 100, 'end': 0},"
        "'startRotation': {'min': 30, 'max': 30}, 'rotationSpeed': {'min': 10, 'max': 10},"
        "'lifetime': {'min': 2, 'max': 2}, 'frequency': 0.01, 'blendMode': 'ADD',"
        "'spawnType': 'rect', 'spawnRect': {'x': 5, 'y': 7, 'w': 0, 'h': 0}, 'wobble': 3}");
    const played *result = play("a.json", 1.005, 0);
    assert_int_equal(result->count, 100);
    assert_string_equal(result->warnings, "texture;wobble;");
    assert_string_equal(text_at(result, "emitters[0].render.blend"), "additive");
    FOR_PARTICLES(p, result) {
        double distance = 100 * p->age - 25 * p->age * p->age;
        assert_near(p->position.x, 5 + distance * sqrt(3) / 2, 0.02);
        assert_near(p->position.y, -7 - distance / 2, 0.02);
        assert_near(remainder(p->rotation + 30 + 10 * p->age, 360), 0, 0.05);
        assert_near(p->size.x, 50 + 25 * p->age, 0.01);
        assert_near(p->color.b, p->age / 2, 0.001);
        assert_near(p->color.a, 1 - p->age / 2, 0.001);
    }
}

TEST(the_wave_that_would_use_up_the_lifetime_is_not_emitted)
{
    write_behaviors(
        "'frequency': 0.1, 'emitterLifetime': 0.31, 'particlesPerWave': 3",
        "{'type': 'spawnBurst', 'config': {'start': 90, 'spacing': 45, 'distance': 10}}");
    const played *result = play("a.json", 1, 0);
    assert_int_equal(result->count, 9);
    double sum[2] = {0, 0};
    FOR_PARTICLES(p, result) {
        sum[0] += p->position.x;
        sum[1] += p->position.y;
    }
    // Down, down and left, and left.
    assert_near(sum[0], -30 * (1 + sqrt(0.5)), 0.01);
    assert_near(sum[1], -30 * (1 + sqrt(0.5)), 0.01);
}

TEST(an_ease_remaps_the_age_and_a_stepped_list_holds)
{
    write_behaviors("'frequency': 0.01",
                    "{'type': 'scale', 'config': {'scale': {'list': [{'time': 0, 'value': 0}, "
                    "{'time': 1, 'value': 1}],"
                    " 'ease': [{'s': 0, 'cp': 0, 'e': 1}]}}},"
                    "{'type': 'color', 'config': {'color': {'isStepped': true, 'list': [{'time': "
                    "0, 'value': 'ff0000'},"
                    " {'time': 0.5, 'value': '00ff00'}, {'time': 1, 'value': '000000'}]}}}");
    const played *result = play("a.json", 1.905, 0);
    FOR_PARTICLES(p, result) {
        assert_near(p->size.x, 50 * pow(p->age / 2, 2), 0.25);
        assert_near(p->color.g, p->age > 1, 0);
    }
}

TEST(a_path_is_followed)
{
    write_behaviors("'frequency': 0.01",
                    "{'type': 'movePath', 'config': {'path': 'sin(x / 20) * -(5 + 5)',"
                    " 'speed': {'list': [{'time': 0, 'value': 50}]}}}");
    const played *result = play("a.json", 1.9, 0);
    assert_string_equal(result->warnings, "movePath;texture;");
    FOR_PARTICLES(p, result) {
        assert_near(p->position.x, 50 * p->age, 0.3);
        assert_near(p->position.y, 10 * sin(2.5 * p->age), 0.7);
    }
}

TEST(frames_of_an_atlas_are_cut_out_at_their_own_size)
{
    write_png("sheet.png", 16, 16, 0xFF8000FF);
    write_text(
        "sheet.json",
        "{'frames': {'wing': {'frame': {'x': 0, 'y': 0, 'w': 6, 'h': 2}},"
        "'hull': {'frame': {'x': 8, 'y': 0, 'w': 2, 'h': 4}}}, 'meta': {'image': 'sheet.png'}}");
    write_behaviors("'frequency': 0.5",
                    "{'type': 'textureOrdered', 'config': {'textures': ['wing', 'hull']}}");
    const played *result = play("a.json", 1.2, 0);
    assert_string_equal(result->warnings, "");
    const fleck_image *sheet = texture_at(result, "emitters[0].render.texture");
    int covered = 0;
    for (int i = 0; i < sheet->width * sheet->height; i++)
        covered += sheet->pixels[4 * i + 3] != 0;
    assert_int_equal(covered, 6 * 2 + 2 * 4);
    FOR_PARTICLES(p, result) {
        assert_near(p->size.x * 10 + p->size.y, 64, 0);
        assert_near(p->frame, (double)(p->id % 2), 0);
    }
}

TEST(a_number_that_is_null_is_warned_of)
{
    write_text("a.json",
               "{'lifetime': {'min': 2, 'max': 2}, 'frequency': 0.01, 'maxParticles': null}");
    assert_holds(play("a.json", 1, 0)->warnings, "maxParticles;");
}

TEST(faults_are_refused)
{
    write_behaviors("'frequency': 'often'", "");
    assert_import_fails("a.json", "frequency must be a finite number");
    write_behaviors("'frequency': 1", "{'type': 'colorStatic', 'config': {'color': 'red'}}");
    assert_import_fails("a.json", "not a hex colour");
    int size = (int)strlen(read_text("a.json"));
    assert_int_equal(refusals_of_cuts("a.json"), size);
}

TEST(configurations_inside_an_object_become_emitters)
{
    write_png("images/dot.png", 6, 6, 0xFFFFFFFF);
    write_text(
        "a.json",
        "{'fire': {'lifetime': {'min': 1, 'max': 1}, 'frequency': 0.1},"
        "'more': {'smoke': {'lifetime': {'min': 2, 'max': 2}, 'frequency': 0.01, 'behaviors':"
        "[{'type': 'textureSingle', 'config': {'texture': 'dot'}}]}}}");
    const played *result = play("a.json", 0.505, 1);
    assert_string_equal(result->warnings, "fire: texture;");
    assert_int_equal(result->count, 50);
    assert_near(result->particles->size.x, 6, 0);
}

TEST(a_list_of_two_keys_is_never_stepped_and_both_eases_apply)
{
    write_behaviors(
        "'frequency': 0.01, 'ease': [{'s': 0, 'cp': 0, 'e': 1}]",
        "{'type': 'alpha', 'config': {'alpha': {'isStepped': true, 'ease': [{'s': 0, 'cp': 0, 'e': "
        "1}], 'list': [{'time': 0, 'value': 1}, {'time': 1, 'value': 0}]}}}");
    const played *result = play("a.json", 1.9, 0);
    FOR_PARTICLES(p, result)
        assert_near(p->color.a, 1 - pow(p->age / 2, 4), 0.005);
}

TEST(the_start_rotation_turns_particles_from_the_direction_of_a_ring)
{
    write_behaviors("'frequency': 0.01",
                    "{'type': 'spawnShape', 'config': {'type': 'circle', 'data': {'radius': 30, "
                    "'innerRadius': 30, 'affectRotation': true}}},"
                    "{'type': 'rotationStatic', 'config': {'min': 90, 'max': 90}},"
                    "{'type': 'moveAcceleration', 'config': {'minStart': 40, 'maxStart': 40, "
                    "'accel': {'x': 0, 'y': 0}}}");
    const played *result = play("a.json", 1, 0);
    assert_string_equal(result->warnings, "texture;");
    FOR_PARTICLES(p, result) // clockwise along the rim
        assert_near(p->position.x * p->velocity.y - p->position.y * p->velocity.x, -30 * 40, 0.1);
}

TEST(each_particle_of_a_wave_has_its_own_chance)
{
    static const double chances[] = {0.05, 0.3, 0.9};
    for (int i = 0; i < FLECK_COUNT_OF(chances); i++) {
        char settings[128];
        snprintf(settings, sizeof settings,
                 "'frequency': 0.002, 'particlesPerWave': 4, 'maxParticles': 4000, 'spawnChance': "
                 "%d.0e-2",
                 (int)round(100 * chances[i]));
        write_behaviors(settings, "");
        assert_near(play("a.json", 1.999, 0)->count, 4000 * chances[i],
                    4 * sqrt(4000 * chances[i] * (1 - chances[i])));
    }
}

TEST(a_speed_that_starts_at_zero_never_moves_and_a_short_emitter_never_emits)
{
    write_behaviors("'frequency': 0.1", "{'type': 'moveSpeed', 'config': {'speed': {'list': "
                                        "[{'time': 0, 'value': 0}, {'time': 1, 'value': 90}]}}}");
    const played *result = play("a.json", 1, 0);
    assert_holds(result->warnings, "speed;");
    FOR_PARTICLES(p, result)
        assert_near(p->position.x, 0, 0);

    write_behaviors("'frequency': 0.1, 'emitterLifetime': 0.1", "");
    result = play("a.json", 1, 0);
    assert_holds(result->warnings, "emitterLifetime;");
    assert_int_equal(result->count, 0);
}

TEST(the_spin_of_each_particle_accelerates_alike_whatever_its_lifetime)
{
    write_text(
        "a.json",
        "{'lifetime': {'min': 1, 'max': 4}, 'frequency': 0.01, 'rotationAcceleration': 100}");
    const played *result = play("a.json", 1, 0);
    FOR_PARTICLES(p, result)
        assert_near(remainder(p->rotation + 50 * p->age * p->age, 360), 0, 0.1);
}

TEST(chains_are_not_joined)
{
    write_behaviors(
        "'frequency': 0.01",
        "{'type': 'spawnShape', 'config': {'type': 'polygonalChain', 'data': "
        "[[{'x': 0, 'y': 5}, {'x': 9, 'y': 5}], [{'x': 0, 'y': -5}, {'x': 9, 'y': -5}]]}}");
    const played *result = play("a.json", 1, 0);
    FOR_PARTICLES(p, result)
        assert_near(fabsf(p->position.y), 5, 0);
}

TEST(an_unread_key_is_warned_of_at_any_depth)
{
    write_behaviors("'frequency': 1, 'pos': {'x': 0, 'y': 0, 'z': 3}, 'emit': false",
                    "{'type': 'alpha', 'config': {'jitter': 0, 'alpha': {'list': [{'time': 0, "
                    "'value': 1, 'tangent': 2}]}}},"
                    "{'type': 'alphaStatic', 'config': {'alpha': 1}}");
    assert_string_equal(play("a.json", 0, 0)->warnings,
                        "texture;alpha.jitter;alpha.alpha.list.tangent;alphaStatic;pos.z;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(an_old_configuration_moves_clockwise_with_y_down),
        SCRATCH_CASE(the_wave_that_would_use_up_the_lifetime_is_not_emitted),
        SCRATCH_CASE(an_ease_remaps_the_age_and_a_stepped_list_holds),
        SCRATCH_CASE(a_path_is_followed),
        SCRATCH_CASE(frames_of_an_atlas_are_cut_out_at_their_own_size),
        SCRATCH_CASE(a_number_that_is_null_is_warned_of),
        SCRATCH_CASE(faults_are_refused),
        SCRATCH_CASE(configurations_inside_an_object_become_emitters),
        SCRATCH_CASE(a_list_of_two_keys_is_never_stepped_and_both_eases_apply),
        SCRATCH_CASE(the_start_rotation_turns_particles_from_the_direction_of_a_ring),
        SCRATCH_CASE(each_particle_of_a_wave_has_its_own_chance),
        SCRATCH_CASE(a_speed_that_starts_at_zero_never_moves_and_a_short_emitter_never_emits),
        SCRATCH_CASE(the_spin_of_each_particle_accelerates_alike_whatever_its_lifetime),
        SCRATCH_CASE(chains_are_not_joined),
        SCRATCH_CASE(an_unread_key_is_warned_of_at_any_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
