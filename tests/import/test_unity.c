// Unity.
#include "prefabs.h"

#include <stdio.h>

#include <string.h>

TEST(an_upright_cone_rises_and_its_curves_and_radians_carry_over)
{
    write_text("a.prefab",
               HEADER SYSTEM("-9", "Jet", UPRIGHT "  m_LocalPosition: {x: 50, y: 0, z: 0}", "")
                   STREAM
               "  InitialModule:\n    startLifetime: {scalar: 2}\n    startSpeed: {scalar: 6}\n"
               "    startSize: {scalar: 3}\n    startRotation: {scalar: 1.5707964}\n    "
               "gravityModifier: {scalar: 0.5}\n"
               "  ShapeModule: {enabled: 1, type: 4, angle: 0, radius: {value: 0}}\n"
               "  ForceModule: {enabled: 1, x: {scalar: 2}, y: {scalar: 4}, inWorldSpace: 0}\n"
               "  NoiseModule: {enabled: 0, strength: {scalar: 9}}\n  TriggerModule: {enabled: 1}\n"
               "  SizeModule:\n    enabled: 1\n    curve:\n      minMaxState: 1\n      scalar: 2\n "
               "     maxCurve:\n        m_Curve:\n"
               "        - {time: 0, value: 0, inSlope: 0, outSlope: 1}\n        - {time: 0.5, "
               "value: 0.5, inSlope: 1, outSlope: Infinity}\n"
               "        - {time: 1, value: 0, inSlope: 0, outSlope: 0}\n"
               "  ColorModule:\n    enabled: 1\n    gradient:\n      minMaxState: 1\n      "
               "maxGradient: {key0: {rgba: 4278190335},\n"
               "        key1: {r: 0, g: 1, b: 0, a: 0}, ctime0: 0, ctime1: 65535, atime0: 32768, "
               "atime1: 65535}\n");
    const played *result = play("a.prefab", 1.92, 0);
    assert_int_equal(result->count, 38);
    assert_string_equal(result->warnings, "Jet: m_Materials;Jet: TriggerModule;");
    FOR_PARTICLES(p, result) {
        double half_square = p->age * p->age / 2;
        assert_near(p->position.x, 2 * half_square, 1e-3);
        assert_near(p->position.y, 6 * p->age - 4.905 * half_square, 1e-3);
        assert_near(p->position.z, 4 * half_square, 1e-3); // the system's +Y is Unity's -Z
        assert_near(p->rotation, -90, 1e-3);
        assert_near(p->size.x, 3 * fmin(p->age, 1), 1e-3);
        assert_near(p->color.g, p->age / 2, 1e-3);
        assert_near(p->color.a, fmin(2 - p->age, 1), 1e-3);
    }
}

TEST(from_its_rim_a_cone_sends_all_at_its_full_angle)
{
    write_text("a.prefab", HEADER SYSTEM("1", "Skirt", "  m_LocalScale: {x: 2, y: 2, z: 2}", "")
                               STREAM "  scalingMode: 1\n  InitialModule: {startSpeed: "
                                      "{minMaxState: 3, minScalar: 1, scalar: 5}}\n"
                                      "  ShapeModule: {enabled: 1, type: 4, angle: 30, radius: "
                                      "{value: 1}, radiusThickness: 0}\n");
    const played *result = play("a.prefab", 1, 0);
    FOR_PARTICLES(p, result) {
        assert_near(hypot(p->position.x, (double)p->position.y), 2 - p->position.z / sqrt(3), 1e-3);
        assert_near(p->velocity.z, -6 * sqrt(3) / 2, 4 * sqrt(3) / 2);
        assert_near(p->size.x, 2, 0);
    }
}

static const char rocket[] = HEADER SYSTEM(
    "1", "Rocket", UPRIGHT,
    "  m_RenderMode: 5") "  looping: 0\n  InitialModule: {startLifetime: {scalar: 1}, "
                         "startSpeed: {scalar: 3}}\n"
                         "  EmissionModule: {enabled: 1, m_BurstCount: 1, cnt0: 2, "
                         "time0: 0}\n"
                         "  SubModule:\n    enabled: 1\n    subEmitters:\n    - "
                         "{emitter: {fileID: 24}, type: 2}\n" SYSTEM(
                             "2", "Stars", "  m_Father: {fileID: 12}",
                             "  m_Materials:\n  - {fileID: 2100000, guid: aaaa, type: "
                             "2}") "  InitialModule: {startSpeed: {scalar: 0}, startLifetime: "
                                   "{scalar: Infinity}}\n"
                                   "  EmissionModule:\n    enabled: 1\n    m_Bursts:\n  "
                                   "  - {time: 0, countCurve: {scalar: 7}}\n";

TEST(sub_emitters_and_materials_are_followed_by_id_and_guid)
{
    write_text("Game/ProjectSettings/ProjectSettings.asset", "  m_ActiveColorSpace: 1\n");
    write_text("Game/Assets/a/b/c/rocket.prefab", rocket);
    write_text("Game/Assets/Looks/glow.mat.meta", "fileFormatVersion: 2\nguid: aaaa\n");
    write_text("Game/Assets/Looks/glow.mat",
               HEADER "--- !u!21 &2100000\nMaterial:\n  m_Shader: {fileID: 200, guid: "
                      "0000000000000000f000000000000000}\n"
                      "  m_SavedProperties:\n    m_TexEnvs:\n    - _MainTex:\n        m_Texture: "
                      "{fileID: 2800000, guid: bbbb}\n"
                      "    m_Colors:\n    - _TintColor: {r: 0.5, g: 0.25, b: 0, a: 0.5}\n");
    write_text("Game/Assets/star.png.meta", "guid: bbbb\n");
    write_png("Game/Assets/star.png", 5, 5, 0xFFFFFFFF);
    const played *result = play("Game/Assets/a/b/c/rocket.prefab", 1.5, 1);
    assert_int_equal(result->count, 14);
    assert_string_equal(result->warnings, "");
    assert_string_equal(text_at(result, "emitters[1].render.blend"), "additive");
    assert_int_equal(texture_at(result, "emitters[1].render.texture")->width, 5);
    FOR_PARTICLES(p, result) {
        assert_near(p->position.y, 3, 1e-3);
        assert_near(p->color.g, 2 * 0.0509, 1e-3); // the tint as linear light, twice
    }
}

TEST(faults_are_refused)
{
    write_text("a.prefab", HEADER "--- !u!1 &1\nGameObject:\n  a: &b [1, 2]\n  c: [*b, *b]\n");
    assert_import_fails("a.prefab", "line 6: Unity writes no YAML alias");
    write_bytes("a.prefab", "\0\0\1\2 binary", 11);
    assert_import_fails("a.prefab", "Force Text");
    write_bytes("a.prefab", rocket, (size_t)(strstr(rocket, "--- !u!198 &24") - rocket));
    assert_import_fails("a.prefab", "cut off");
    write_text("a/b/c/a.prefab", rocket);
    assert_true(refusals_of_cuts("a/b/c/a.prefab") > (int)sizeof rocket * 3 / 4);
}

#define INSTANCE(id, guid, changes)                                                           \
    "--- !u!1001 &" id "\nPrefabInstance:\n  m_SourcePrefab: {fileID: 100100000, guid: " guid \
    "}\n"                                                                                     \
    "  m_Modification:\n" changes
#define CHANGE(target, path, value) \
    "    - {target: {fileID: " target ", guid: x}, propertyPath: '" path "', value: " value "}\n"

static void write_inner_prefab(void)
{
    write_text("inner.prefab.meta", "guid: aaaa\n");
    write_text("inner.prefab",
               HEADER SYSTEM("1", "Inner", "  m_Father: {fileID: 0}",
                             DEFAULT_MATERIAL) "  InitialModule: {startSpeed: {scalar: 1}}\n"
                                               "  EmissionModule: {m_Bursts: [{time: 0, "
                                               "countCurve: {scalar: 3}}]}\n");
}

TEST(a_nested_prefab_takes_its_place_and_its_changes)
{
    write_inner_prefab();
    write_text(
        "a.prefab",
        HEADER "--- !u!4 &7\nTransform:\n  m_LocalScale: {x: 2, y: 2, z: 2}\n" INSTANCE(
            "64", "aaaa",
            "    m_TransformParent: {fileID: 7}\n    m_Modifications:\n" CHANGE(
                "12", "m_LocalPosition.x", "5") CHANGE("14", "InitialModule.startSpeed.scalar", "4")
                CHANGE("14", "EmissionModule.m_Bursts.Array.size", "2")
                    CHANGE("14", "EmissionModule.m_Bursts.Array.data[1].countCurve.scalar", "10"))
            INSTANCE("128", "aaaa", "    m_RemovedGameObjects: [{fileID: 11, guid: aaaa}]\n")
                INSTANCE("256", "lost", "    m_Modifications: []\n"));
    const played *result = play("a.prefab", 0.5, 0);
    assert_int_equal(result->count, 13);
    assert_string_equal(result->warnings, "PrefabInstance;");
    assert_string_equal(text_at(result, "emitters[1].name"), "");
    FOR_PARTICLES(p, result) {
        assert_near(p->position.x, 10, 1e-4);
        assert_near(p->position.z, -2, 1e-4);
    }
}

TEST(a_variant_of_a_variant_finds_its_target_by_the_mixed_id)
{
    write_inner_prefab();
    write_text("middle.prefab.meta", "guid: bbbb\n");
    write_text("middle.prefab", HEADER INSTANCE("64", "aaaa", "    m_Modifications: []\n"));
    write_text("a.prefab", HEADER INSTANCE("5", "bbbb",
                                           "    m_Modifications:\n" // 78 is 64 XOR 14
                                           CHANGE("78", "InitialModule.startSpeed.scalar", "6")));
    assert_near(play("a.prefab", 0.5, 0)->particles->position.z, -3, 1e-4);
}

TEST(a_prefab_that_holds_itself_or_a_damaged_one_costs_a_warning)
{
    write_text("a.prefab.meta", "guid: aaaa\n");
    write_text("b.prefab.meta", "guid: bbbb\n");
    write_text("b.prefab", HEADER "--- !u!1 &1\nGameObject:\n  m_Name: [");
    write_text("a.prefab", HEADER SYSTEM("1", "A", "", DEFAULT_MATERIAL) STREAM
               "  InitialModule: {enabled: 1}\n" INSTANCE("64", "bbbb", "    m_Modifications: []\n")
                   INSTANCE("128", "aaaa", "    m_Modifications: []\n"));
    assert_string_equal(play("a.prefab", 0, 0)->warnings, "b.prefab;a.prefab;");
}

TEST(where_nothing_emits_the_emission_is_switched_on)
{
    static const char *const modules[] = {
        "{enabled: 0, rateOverTime: {scalar: 30}}", "{enabled: 1}",
        "{m_Bursts: [{countCurve: {scalar: 7}, probability: 0}]}"};
    static const int counts[] = {30, 10, 7};
    for (int i = 0; i < 3; i++) {
        write_format(
            "a.prefab",
            "%s" SYSTEM("1", "A", "",
                        DEFAULT_MATERIAL) "  InitialModule: {enabled: 1}\n  EmissionModule: %s\n",
            HEADER, modules[i]);
        const played *result = play("a.prefab", 1.01, 0);
        assert_int_equal(result->count, counts[i]);
        assert_string_equal(result->warnings, "A: EmissionModule;");
    }
}

TEST(particles_that_a_script_would_make_get_a_size_and_a_colour)
{
    write_text(
        "a.prefab",
        HEADER SYSTEM("1", "A", "",
                      DEFAULT_MATERIAL) "  EmissionModule: {enabled: 0}\n"
                                        "  InitialModule: {startSize: {scalar: 0}, startColor: "
                                        "{maxColor: {rgba: 16777215}}, inheritVelocity: 0.5}\n"
                                        "  moveWithTransform: 1\n");
    const played *result = play("a.prefab", 0.5, 0);
    assert_string_equal(result->warnings, "A: startSize;A: startColor;A: EmissionModule;");
    assert_near(result->particles->size.x * result->particles->color.a, 1, 0);
    assert_near(number_at(result, "emitters[0].inherit_velocity"), 0.5, 0);
    write_text("a.prefab",
               HEADER SYSTEM("1", "A", "",
                             "  m_RenderMode: 1") "  InitialModule: {startSize: {scalar: 0}}\n");
    assert_near(play("a.prefab", 0.5, 0)->particles->size.x, 1, 0);
}

TEST(a_sub_emitter_by_distance_counts_every_part_of_the_speed)
{
    write_text(
        "a.prefab",
        HEADER SYSTEM("1", "A", "",
                      "") "  InitialModule: {startSpeed: {scalar: 3}}\n"
                          "  VelocityModule: {x: {scalar: 4}}\n  EmissionModule: {m_Bursts: "
                          "[{countCurve: {scalar: 1}}]}\n"
                          "  SubModule: {subEmitters: [{emitter: {fileID: 24}, type: 0}]}\n" SYSTEM(
                              "2", "B", "", "") "  InitialModule: {enabled: 1}\n  EmissionModule: "
                                                "{rateOverDistance: {scalar: 2}}\n");
    assert_int_equal(play("a.prefab", 2.05, 1)->count, 20); // 2 a unit, at 5 units a second
}

TEST(a_field_that_is_not_read_and_not_at_its_default_is_warned_of)
{
    static const char *const cases[][3] = {
        {"", "  NoiseModule: {enabled: 0, sizeAmount: {minMaxState: 0, scalar: 1}}\n", ""},
        {"", "  NoiseModule: {enabled: 1, sizeAmount: {minMaxState: 0, scalar: 0, minScalar: 7}}\n",
         ""},
        {"", "  NoiseModule: {enabled: 1, sizeAmount: {minMaxState: 0, scalar: 1}}\n",
         "A: NoiseModule.sizeAmount;"},
        {"", "  ShapeModule: {enabled: 1, type: 5, boxThickness: {x: 1, y: 0, z: 0}}\n", ""},
        {"", "  ShapeModule: {enabled: 1, type: 15, boxThickness: {x: 1, y: 0, z: 0}}\n",
         "A: ShapeModule.boxThickness;"},
        {"", "  ShapeModule: {enabled: 1, type: 17, radiusThickness: 0.1}\n",
         "A: radiusThickness;"},
        {"", "  moveWithTransform: 2\n  moveWithCustomTransform: {fileID: 12}\n",
         "A: moveWithCustomTransform;"},
        {"", "  FutureModule: {enabled: 1, amount: 0}\n  futureFlag: 1\n",
         "A: FutureModule;A: futureFlag;"},
        {"  m_MinParticleSize: 0.1\n  m_AllowRoll: 1\n", "", "A: m_MinParticleSize;"},
        {"  m_MinParticleSize: 0\n  m_AllowRoll: 0\n", "", "A: m_AllowRoll;"},
    };
    for (int i = 0; i < FLECK_COUNT_OF(cases); i++) {
        char renderer[256];
        snprintf(renderer, sizeof renderer, DEFAULT_MATERIAL "%s", cases[i][0]);
        char system[256];
        snprintf(system, sizeof system, "  InitialModule: {}\n%s", cases[i][1]);
        write_system(renderer, system);
        assert_string_equal(play("a.prefab", 0, 0)->warnings, cases[i][2]);
    }
}

TEST(trails_forces_and_sorting_layers_take_their_settings)
{
    write_system(
        DEFAULT_MATERIAL "  m_SortingLayer: 2\n  m_SortingOrder: -3\n",
        "  InitialModule: {}\n"
        "  ExternalForcesModule: {enabled: 1, multiplierCurve: {minMaxState: 0, scalar: 0.1}}\n"
        "  TrailModule: {enabled: 1, dieWithParticles: 0, worldSpace: 1, textureMode: 1, "
        "textureScale: {x: 4, y: 1}}\n");
    const played *result = play("a.prefab", 0, 0);
    assert_holds(result->warnings, "A: TrailModule.dieWithParticles;A: TrailModule.worldSpace;");
    assert_near(number_at(result, "emitters[0].modules[0].scale"), 0.1, 0);
    assert_near(number_at(result, "emitters[0].render[0].layer"), 2 * 65536 - 3, 0);
    assert_near(number_at(result, "emitters[0].render[1].uv_scale[0]"), 4, 0);
}

TEST(a_mesh_emits_from_its_vertices)
{
    write_system(DEFAULT_MATERIAL,
                 "  InitialModule: {startSpeed: {scalar: 0}}\n  ShapeModule: {enabled: 1, type: 6, "
                 "placementMode: 0, "
                 "m_Mesh: {fileID: 10202, guid: 0000000000000000e000000000000000}}\n");
    const played *result = play("a.prefab", 1, 0);
    FOR_PARTICLES(p, result)
        assert_near(fabsf(p->position.x * p->position.y * p->position.z), 0.125, 1e-5);
}

TEST(an_inactive_object_is_switched_off_beside_an_active_one)
{
    write_text("a.prefab",
               HEADER SYSTEM("1", "A", "", DEFAULT_MATERIAL) "  InitialModule: {}\n" STREAM SYSTEM(
                   "2", "B\n  m_IsActive: 0", "  m_Father: {fileID: 12}",
                   DEFAULT_MATERIAL) "  InitialModule: {}\n" STREAM);
    const played *result = play("a.prefab", 1, 1);
    assert_string_equal(result->warnings, "B: m_IsActive;");
    assert_int_equal(result->count, 0);
}

TEST(a_child_inherits_the_motion_that_velocity_over_lifetime_gives)
{
    write_text(
        "a.prefab",
        HEADER SYSTEM(
            "1", "A", "",
            DEFAULT_MATERIAL) "  InitialModule: {startSpeed: {scalar: 0}, startLifetime: {scalar: "
                              "0.5}}\n" STREAM "  VelocityModule: {enabled: 1, x: {scalar: 4}}\n"
                              "  SubModule: {enabled: 1, subEmitters: [{emitter: {fileID: 24}, "
                              "type: 2}]}\n" SYSTEM(
                                  "2", "B", "  m_Father: {fileID: 12}",
                                  DEFAULT_MATERIAL) "  moveWithTransform: 1\n  InitialModule: "
                                                    "{startSpeed: {scalar: 0}}\n"
                                                    "  InheritVelocityModule: {enabled: 1, "
                                                    "m_Curve: {scalar: 0.5}}\n"
                                                    "  EmissionModule: {enabled: 1, m_Bursts: "
                                                    "[{countCurve: {scalar: 1}}]}\n");
    const played *result = play("a.prefab", 1, 1);
    FOR_PARTICLES(p, result)
        assert_near(p->velocity.x, 2, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(an_upright_cone_rises_and_its_curves_and_radians_carry_over),
        SCRATCH_CASE(from_its_rim_a_cone_sends_all_at_its_full_angle),
        SCRATCH_CASE(sub_emitters_and_materials_are_followed_by_id_and_guid),
        SCRATCH_CASE(faults_are_refused),
        SCRATCH_CASE(a_nested_prefab_takes_its_place_and_its_changes),
        SCRATCH_CASE(a_variant_of_a_variant_finds_its_target_by_the_mixed_id),
        SCRATCH_CASE(a_prefab_that_holds_itself_or_a_damaged_one_costs_a_warning),
        SCRATCH_CASE(where_nothing_emits_the_emission_is_switched_on),
        SCRATCH_CASE(particles_that_a_script_would_make_get_a_size_and_a_colour),
        SCRATCH_CASE(a_sub_emitter_by_distance_counts_every_part_of_the_speed),
        SCRATCH_CASE(a_field_that_is_not_read_and_not_at_its_default_is_warned_of),
        SCRATCH_CASE(trails_forces_and_sorting_layers_take_their_settings),
        SCRATCH_CASE(a_mesh_emits_from_its_vertices),
        SCRATCH_CASE(a_child_inherits_the_motion_that_velocity_over_lifetime_gives),
        SCRATCH_CASE(an_inactive_object_is_switched_off_beside_an_active_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
