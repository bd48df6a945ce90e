// Unity's shapes, and the modules that move particles.
#include "prefabs.h"

#include <stdio.h>

static const played *play_modules(int speed, const char *modules)
{
    char system[1024];
    snprintf(system, sizeof system, "  InitialModule: {startSpeed: {scalar: %d}}\n%s\n", speed,
             modules);
    write_system(DEFAULT_MATERIAL, system);
    return play("a.prefab", 1.01, 0);
}

static double length_of(fleck_vec3 vector)
{
    return hypot(hypot(vector.x, (double)vector.y), vector.z);
}

TEST(a_flattened_box_still_emits_along_its_z)
{
    static const char *const shapes[] = {"  ShapeModule: {type: 5, m_Scale: {x: 4, y: 2, z: 0}}",
                                         "  ShapeModule: {type: 5, m_Scale: {x: 4, y: 0, z: 0}}",
                                         "  ShapeModule: {type: 5, boxX: 4, boxY: 2, boxZ: 0}"};
    for (int i = 0; i < 3; i++) {
        const played *result = play_modules(3, shapes[i]);
        FOR_PARTICLES(p, result) {
            assert_near(p->position.x, 0, 2);
            assert_near(p->position.y, 0, 1);
            assert_near(p->position.z, -3 * p->age, 1e-4);
        }
    }
}

TEST(round_shapes_lie_about_z)
{
    const played *result = play_modules(0, "  ShapeModule: {type: 3, radius: 2}");
    FOR_PARTICLES(p, result) {
        assert_near(length_of(p->position), 2, 1e-4);
        assert_true(p->position.z <= 0);
    }
    result = play_modules(
        0, "  ShapeModule: {type: 17, radius: {value: 3}, donutRadius: 1, radiusThickness: 0}");
    FOR_PARTICLES(p, result)
        assert_near(hypot(hypot(p->position.x, (double)p->position.y) - 3, p->position.z), 1, 1e-3);
    result = play_modules(2, "  ShapeModule: {type: 12, radius: {value: 3}}");
    FOR_PARTICLES(p, result) {
        assert_near(p->position.x, 0, 3);
        assert_near(p->position.y, 2 * p->age, 1e-4);
    }
}

TEST(an_arc_is_swept_at_its_speed)
{
    // A circle's rim, and a filled cone's base. Both start at +X and go toward +Y.
    static const char *const shapes[] = {
        "  ShapeModule: {type: 10, radiusThickness: 0, arc: {value: 360, mode: 1, speed: {scalar: "
        "0.25}}}",
        "  ShapeModule: {type: 4, arc: {value: 180, mode: 1, speed: {scalar: 0.25}}}"};
    for (int i = 0; i < 2; i++) {
        const played *result = play_modules(0, shapes[i]);
        FOR_PARTICLES(p, result)
            assert_near(atan2(p->position.y, (double)p->position.x), (1.01 - p->age) * acos(0),
                        2e-3);
    }
}

TEST(an_orbit_is_in_radians_by_the_left_hand_rule)
{
    const played *result =
        play_modules(0, "  ShapeModule: {type: 0, radius: 0, m_Position: {x: 2}}\n"
                        "  VelocityModule: {orbitalY: {scalar: 1}}");
    FOR_PARTICLES(p, result) { // +X turns toward Unity's -Z
        assert_near(p->position.x, 2 * cos((double)p->age), 1e-3);
        assert_near(p->position.z, 2 * sin((double)p->age), 1e-3);
    }
}

TEST(speed_is_limited_and_dragged)
{
    const played *result =
        play_modules(9, "  ClampVelocityModule: {dampen: 1, magnitude: {scalar: 2}}");
    FOR_PARTICLES(p, result)
        assert_near(length_of(p->velocity), 2, 1e-4);
    result = play_modules(9, "  ClampVelocityModule: {drag: {scalar: 2}}");
    FOR_PARTICLES(p, result)
        assert_near(length_of(p->velocity), 9 * exp(-2.0 * p->age), 1e-3);
}

TEST(size_follows_the_speed_and_spin_is_clockwise)
{
    const played *result = play_modules(
        3, "  SizeBySpeedModule: {range: {x: 2, y: 6}, curve: {minMaxState: 1, scalar: 8, "
           "maxCurve: {m_Curve:\n"
           "    [{time: 0, value: 0, outSlope: 1}, {time: 1, value: 1, inSlope: 1}]}}}\n"
           "  RotationModule: {curve: {scalar: 1}}");
    FOR_PARTICLES(p, result) {
        assert_near(p->size.x, 2, 0.02);
        assert_near(p->rotation, -57.2958 * p->age, 0.01);
    }
}

TEST(a_plane_bounces_particles)
{
    const played *result = play_modules(
        0, "  VelocityModule: {enabled: 0}\n  ForceModule: {y: {scalar: -200}}\n"
           "  CollisionModule: {type: 0, m_Planes: [{fileID: 9}], m_Bounce: {scalar: 0}}\n"
           "--- !u!4 &9\nTransform:\n  m_Father: {fileID: 12}\n  m_LocalPosition: {y: -1}");
    assert_string_equal(result->warnings, "");
    FOR_PARTICLES(p, result)
        assert_near(p->position.y, fmax(-100.0 * p->age * p->age, -1), 0.01);
}

TEST(noise_keeps_its_strength_and_says_that_it_is_another)
{
    const played *result =
        play_modules(0, "  NoiseModule: {strength: {scalar: 3}, frequency: 2, damping: 0}");
    assert_string_equal(result->warnings, "A: NoiseModule;");
    assert_near(number_at(result, "emitters[0].modules[0].strength"), 6, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(a_flattened_box_still_emits_along_its_z),
        SCRATCH_CASE(round_shapes_lie_about_z),
        SCRATCH_CASE(an_arc_is_swept_at_its_speed),
        SCRATCH_CASE(an_orbit_is_in_radians_by_the_left_hand_rule),
        SCRATCH_CASE(speed_is_limited_and_dragged),
        SCRATCH_CASE(size_follows_the_speed_and_spin_is_clockwise),
        SCRATCH_CASE(a_plane_bounces_particles),
        SCRATCH_CASE(noise_keeps_its_strength_and_says_that_it_is_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
