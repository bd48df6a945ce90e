// Godot 3 and 4.
#include "rig.h"

#include <stdio.h>

TEST(a_2d_node_has_y_down_and_follows_its_parents)
{
    for (int format = 2; format <= 3; format++) {
        write_format(
            "a.tscn",
            "[gd_scene format=%d]\n\n[node name='Root' type='Node2D']\nposition = Vector2( 10, 20 "
            ")\n"
            "rotation = 1.5707964\nmodulate = Color(1, 0.5, 1, 1)\n\n"
            "[node name='Sparks' type='CPUParticles2D' parent='.']\nposition = Vector2(5, 0)\n"
            "amount = 100\nlifetime = 2.0\nspread = 0.0\n%s\n",
            format,
            format == 2 ? "initial_velocity = 50.0\nlinear_accel = 0"
                        : "initial_velocity_min = 50.0\ninitial_velocity_max = 50.0");
        const played *result = play("a.tscn", 1.01, 0);
        assert_int_equal(result->count, 50);
        assert_string_equal(result->warnings, "");
        // The quarter turn sends +X down. Godot 3 is in local space, where its gravity turns too.
        FOR_PARTICLES(p, result) {
            double fall = p->age * p->age / 2;
            assert_near(p->position.x, 10 - (format == 2 ? 98 * fall : 0), 0.01);
            assert_near(p->position.y, -25 - 50 * p->age - (format == 3 ? 980 * fall : 0), 0.01);
            assert_near(p->color.g, 0.5, 0);
        }
    }
}

TEST(accelerations_act_along_the_velocity_and_about_the_node)
{
    static const char *const settings[] = {"linear_accel = 20.0", "radial_accel = 20.0",
                                           "damping = 4.0\nlinear_accel = 24.0"};
    for (int i = 0; i < FLECK_COUNT_OF(settings); i++) {
        write_format("a.tscn",
                     "[gd_scene format=2]\n[node name='A' type='CPUParticles2D']\nposition = "
                     "Vector2(300, 0)\n"
                     "spread = 180.0\ngravity = Vector2(0, 0)\ninitial_velocity = "
                     "10.0\nspeed_scale = 2.0\n%s\n",
                     settings[i]);
        const played *result = play("a.tscn", 0.9, 0);
        FOR_PARTICLES(p, result)
            assert_near(hypot(p->position.x - 300.0, p->position.y),
                        20 * p->age + 40 * p->age * p->age, 0.05);
    }
}

TEST(curves_and_gradients_come_from_resource_files_and_add_or_multiply)
{
    write_text("game/project.godot", "");
    write_png("game/art/dot.png", 8, 4, 0xFFFFFFFF);
    write_text(
        "game/art/ramp.tres",
        "[gd_resource type='GradientTexture' format=2]\n[sub_resource type='Gradient' id=1]\n"
        "colors = PoolColorArray( 1, 0, 0, 1, 0, 0, 1, 0 )\n[resource]\ngradient = SubResource( 1 "
        ")\n");
    for (int godot4 = 0; godot4 < 2; godot4++) {
        write_format(
            "game/fx/a.tscn",
            "[gd_scene format=%d]\n[ext_resource path='res://art/ramp.tres' id=1]\n[ext_resource "
            "path='res://art/dot.png' id='2_x']\n"
            "[sub_resource type='Curve' id=1]\n_data = [ Vector2( 0, 0 ), 0.0, 0.0, 0, 0,\n "
            "Vector2( 1, 1 ), 2.0, 0.0, 0, 0 ]\n"
            "[sub_resource type='CurveTexture' id=2]\ncurve = SubResource( 1 )\n"
            "[sub_resource type='Particle%sMaterial' id=3]\n%s\nangle_curve = SubResource(2)\n"
            "scale_curve = SubResource(2)\ncolor_ramp = ExtResource(1)\n"
            "[node name='A' type='%sParticles2D']\namount = 40\nprocess_material = "
            "SubResource(3)\ntexture = ExtResource('2_x')\n",
            2 + godot4, godot4 ? "Process" : "s",
            godot4 ? "angle_min = 30.0\nangle_max = 30.0" : "angle = 30.0", godot4 ? "GPU" : "");
        const played *result = play("game/fx/a.tscn", 0.99, 0);
        assert_string_equal(result->warnings, "");
        FOR_PARTICLES(p, result) {
            double curve = p->age * p->age;
            assert_near(p->rotation, godot4 ? 30 * curve : 30 + curve, 0.01);
            assert_near(p->size.y, 4 * curve, 0.001);
            assert_near(p->color.b, p->age, 0.001);
            assert_near(p->color.a, 1 - p->age, 0.001);
        }
    }
}

static const char fireworks[] =
    "[gd_scene format=3 uid='uid://a']\n"
    "[sub_resource type='ParticleProcessMaterial' id='up']\ndirection = Vector3(0, 1, 0)\nspread = "
    "0.0\n"
    "initial_velocity_min = 4.0\ninitial_velocity_max = 4.0\ngravity = Vector3(0, 0, 0)\n"
    "sub_emitter_mode = 2\nsub_emitter_amount_at_end = 3\nflatness = 0.5\n"
    "[sub_resource type='ParticleProcessMaterial' id='ring']\nemission_shape = "
    "6\nemission_ring_axis = Vector3(1, 0, 0)\n"
    "emission_ring_height = 0.0\nemission_ring_radius = 2.0\nemission_ring_inner_radius = "
    "2.0\ngravity = Vector3(0, 0, 0)\n"
    "[sub_resource type='QuadMesh' id='quad']\nsize = Vector2(0.5, 0.25)\n"
    "[node name='Rocket' type='GPUParticles3D' groups=['a']]\nmetadata/x = {&'k': Array[int]([1]), "
    "2: PackedByteArray(1, 2), 3: Object(Key,'a':1)}\n"
    "transform = Transform3D(1, 0, 0, 0, 0, -1, 0, 1, 0, 7, 0, 0)\namount = 5\none_shot = "
    "true\nexplosiveness = 1.0\n"
    "sub_emitter = NodePath('Stars')\nprocess_material = SubResource('up')\ndraw_pass_1 = "
    "SubResource('quad')\n"
    "[node name='Stars' type='GPUParticles3D' parent='.']\namount = 100\nlifetime = 5.0\n"
    "process_material = SubResource('ring')\ndraw_pass_1 = SubResource('quad')\n";

TEST(a_sub_emitter_bears_its_shape_where_its_parent_dies)
{
    write_text("a.tscn", fireworks);
    const played *result = play("a.tscn", 1.5, 1);
    assert_int_equal(result->count, 15);
    assert_string_equal(result->warnings, "");
    FOR_PARTICLES(p, result) { // the transform lays +Y along +Z
        assert_near(p->position.x, 7, 1e-3);
        assert_near(hypot(p->position.y, p->position.z - 4.0), 2, 1e-3);
        assert_near(p->size.y, 0.25, 0);
    }
}

TEST(a_value_outside_a_range_costs_a_warning)
{
    write_text("a.tscn",
               "[gd_scene format=2]\n[node name='A' type='CPUParticles2D']\ndamping = -5.0\n");
    assert_string_equal(play("a.tscn", 0, 0)->warnings, "A: drag.friction;");
}

TEST(faults_are_refused)
{
    write_text("a.tscn", "[gd_scene format=3]\n[node name='A' type='Node2D']\n");
    assert_import_fails("a.tscn", "no particle node");
    write_text("a.tscn",
               "[gd_scene format=3]\n[node name='A' type='CPUParticles2D']\ngravity = Vector2(0, ");
    assert_import_fails("a.tscn", "line 3: the file is cut off");
    write_text("a.tscn", "[gd_scene format=3]\n[node name='A' type='CPUParticles2D']\ncolor_ramp = "
                         "SubResource(4)\n");
    assert_import_fails("a.tscn", "color_ramp refers to SubResource 4");
    write_text("a.tscn", fireworks);
    assert_true(refusals_of_cuts("a.tscn") > (int)sizeof fireworks * 9 / 10);
}

TEST(an_instanced_scene_takes_its_place_and_its_overrides)
{
    write_text("inner.tscn",
               "[gd_scene format=2]\n[node name='Root' type='Node2D']\nposition = Vector2(9, 9)\n"
               "[node name='Arm' type='Node2D' parent='.']\nposition = Vector2(0, 5)\n"
               "[node name='Puff' type='CPUParticles2D' parent='Arm']\namount = 3\nexplosiveness = "
               "1.0\ngravity = Vector2(0, 0)\n");
    write_text(
        "a.tscn",
        "[gd_scene format=2]\n[ext_resource path='res://inner.tscn' id=1]\n"
        "[ext_resource path='res://lost.tscn' id=2]\n[ext_resource path='res://a.tscn' id=3]\n"
        "[node name='Level' type='Node2D']\n"
        "[node name='One' parent='.' instance=ExtResource( 1 )]\nposition = Vector2(100, 0)\n"
        "[node name='Puff' parent='One/Arm' index='0']\namount = 7\n"
        "[node name='Two' parent='.' instance=ExtResource( 1 )]\n"
        "[node name='Lost' parent='.' instance=ExtResource( 2 )]\n"
        "[node name='Again' parent='.' instance=ExtResource( 3 )]\n");
    for (int i = 0; i < 2; i++) {
        const played *result = play("a.tscn", 0.5, i);
        assert_string_equal(result->warnings, "Lost;");
        assert_string_equal(text_at(result, "emitters[2].name"), "");
        assert_int_equal(result->count, i ? 3 : 7);
        assert_near(result->particles->position.x, i ? 9 : 100, 0);
        assert_near(result->particles->position.y, i ? -14 : -5, 0);
    }
}

// A Godot 4 GPU node without gravity. "one" is a curve that is 1 along Y alone.
static const played *play_process(const char *dimensions, const char *settings)
{
    write_format(
        "a.tscn",
        "[gd_scene format=3]\n[sub_resource type='Curve' id='c']\n_data = [Vector2(0, 1), 0, 0, 0, "
        "0]\n"
        "[sub_resource type='CurveXYZTexture' id='one']\ncurve_y = SubResource('c')\n"
        "[sub_resource type='ParticleProcessMaterial' id='p']\ngravity = Vector3(0, 0, 0)\nspread "
        "= 0.0\n%s\n"
        "[node name='A' type='GPUParticles%s']\namount = 50\nprocess_material = SubResource('p')\n"
        "[node name='Wall' type='GPUParticlesCollisionBox3D' parent='.']\n"
        "transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 4, 0, 0)\n",
        settings, dimensions);
    return play("a.tscn", 0.95, 0);
}

#define SPEED_10 "initial_velocity_min = 10.0\ninitial_velocity_max = 10.0\n"

TEST(curves_by_axis_drive_an_orbit_and_a_drift)
{
    const played *result =
        play_process("3D", "emission_shape_offset = Vector3(2, 0, 0)\norbit_velocity_min = 0.25\n"
                           "orbit_velocity_max = 0.25\norbit_velocity_curve = SubResource('one')");
    FOR_PARTICLES(p, result)
        assert_near(p->position.z, -2 * sin(p->age * acos(0)), 1e-3);
    result = play_process("2D", "directional_velocity_min = 6.0\ndirectional_velocity_max = 6.0\n"
                                "directional_velocity_curve = SubResource('one')");
    FOR_PARTICLES(p, result)
        assert_near(p->position.y, -6 * p->age, 1e-3);
}

TEST(damping_as_friction_grows_with_the_square_of_the_speed)
{
    const played *result = play_process(
        "3D",
        SPEED_10 "particle_flag_damping_as_friction = true\ndamping_min = 2.0\ndamping_max = 2.0");
    FOR_PARTICLES(p, result)
        assert_near(p->velocity.x, 10 / (1 + p->age), 0.05);
}

TEST(a_box_of_the_scene_stops_particles)
{
    const played *result = play_process("3D", SPEED_10 "collision_mode = 1");
    FOR_PARTICLES(p, result)
        assert_near(p->position.x, fmin(10 * p->age, 3), 0.01);
}

TEST(boxes_spheres_and_points_have_their_sizes)
{
    const played *result = play_process("3D", "emission_shape = 2\nemission_sphere_radius = 3.0");
    FOR_PARTICLES(p, result)
        assert_near(hypot(hypot(p->position.x, (double)p->position.y), p->position.z), 3, 1e-3);
    result = play_process("2D", "emission_shape = 3\nemission_box_extents = Vector3(5, 0, 9)");
    assert_near(number_at(result, "emitters[0].shape.size[0]"), 10, 0);
    write_text(
        "a.tscn",
        "[gd_scene format=2]\n[node name='A' type='CPUParticles2D']\ngravity = Vector2(0, 0)\n"
        "emission_shape = 3\nemission_points = PoolVector2Array( 1, 2, 3, 6 )\n");
    result = play("a.tscn", 0.9, 0);
    FOR_PARTICLES(p, result) {
        assert_near(fabs(p->position.x - 2.0), 1, 0);
        assert_near(p->position.y, -2 * p->position.x, 0);
    }
}

TEST(a_node_of_the_other_dimension_is_kept_switched_off)
{
    for (int first = 2; first <= 3; first++) {
        write_format("a.tscn",
                     "[gd_scene format=3]\n[sub_resource type='BoxMesh' id='box']\n[node name='A' "
                     "type='CPUParticles%dD']\n"
                     "[node name='B' type='CPUParticles%dD' parent='.']\nemission_shape = 1\n%s",
                     first, 5 - first,
                     first == 2 ? "mesh = SubResource('box')\ndirection = Vector3(0, 0, 1)\n" : "");
        const played *result = play("a.tscn", 0.5, 1);
        assert_int_equal(result->count, 0);
        assert_near(number_at(result, "emitters[1].enabled"), 0, 0);
        assert_holds(result->warnings, "B: CPUParticles");
    }
}

// Forty particles of a Godot 4 GPU node, halfway through their life of 2 s. "rise" is a curve from
// 0 to 100.
static const played *play_2d(const char *process, const char *node)
{
    write_format(
        "a.tscn",
        "[gd_scene format=3]\n[sub_resource type='Curve' id='c']\n"
        "_data = [Vector2(0, 0), 0, 100, 0, 0, Vector2(1, 100), 100, 0, 0, 0]\n"
        "[sub_resource type='CurveTexture' id='rise']\ncurve = SubResource('c')\n"
        "[sub_resource type='ParticleProcessMaterial' id='m']\nparticle_flag_disable_z = true\n"
        "gravity = Vector3(0, 0, 0)\nspread = 0.0\n%s\n"
        "[node name='A' type='GPUParticles2D']\namount = 40\nlifetime = 2.0\nexplosiveness = 1.0\n"
        "process_material = SubResource('m')\n%s\n",
        process, node);
    return play("a.tscn", 1, 0);
}

TEST(the_hue_turns_as_in_godot_and_before_the_modulation)
{
    const played *result = play_2d("hue_variation_min = 0.25\nhue_variation_max = 0.25",
                                   "modulate = Color(0.5, 1, 1, 1)");
    assert_string_equal(result->warnings, "");
    assert_near(result->particles->color.r, 1.987 / 2, 0.002);
    assert_near(result->particles->color.g, 1.076, 0.002);
}

TEST(the_velocity_limit_slows_the_move_and_keeps_the_velocity)
{
    // The limit is 50 t, and it reaches a speed of 20 at 0.4 s.
    static const int speeds[] = {200, 20};
    static const double distances[] = {25, 4 + 12};
    for (int i = 0; i < 2; i++) {
        char process[256];
        snprintf(process, sizeof process,
                 "initial_velocity_min = %d\ninitial_velocity_max = %d\nvelocity_limit_curve = "
                 "SubResource('rise')",
                 speeds[i], speeds[i]);
        const played *result = play_2d(process, "");
        assert_near(result->particles->position.x, distances[i], 0.1);
        assert_near(result->particles->velocity.x, speeds[i], 0);
    }
}

TEST(radial_velocity_leaves_the_pivot_in_every_direction)
{
    const played *result = play_2d("radial_velocity_min = 100\nradial_velocity_max = 100", "");
    int left = 0;
    FOR_PARTICLES(p, result) {
        assert_near(hypotf(p->position.x, p->position.y), 100, 2);
        left += p->position.x < 0;
    }
    assert_in_range(left, 10, 30);

    result = play_2d(
        "radial_velocity_min = 10\nradial_velocity_max = 10\nvelocity_pivot = Vector3(0, 50, 0)",
        "");
    assert_near(result->particles->position.y, 10, 0.2);
}

TEST(a_sprite_turns_with_its_node_only_in_local_space)
{
    const char *angle = "angle_min = 10\nangle_max = 10";
    assert_near(play_2d(angle, "rotation = 1.5707963")->particles->rotation, 10, 0.01);
    assert_near(play_2d(angle, "rotation = 1.5707963\nlocal_coords = true")->particles->rotation,
                -80, 0.01);
    assert_near(
        number_at(play_2d("", "local_coords = true"), "emitters[0].render.turn_with_instance"), 1,
        0);
    assert_true(isnan(number_at(play_2d("", ""), "emitters[0].render.turn_with_instance")));
    assert_near(play_2d(angle, "scale = Vector2(-1, 1)\nlocal_coords = true")->particles->rotation,
                -10, 0.01);
}

TEST(a_hidden_node_is_switched_off_unless_all_are_hidden)
{
    const played *result = play_2d("", "visible = false");
    assert_string_equal(result->warnings, "A: visible;");
    assert_int_equal(result->count, 40);

    write_text("a.tscn", "[gd_scene format=3]\n[node name='Shown' type='CPUParticles2D']\n"
                         "[node name='Group' type='Node2D' parent='.']\nvisible = false\n[node "
                         "name='Inner' type='CPUParticles2D' parent='Group']\n");
    result = play("a.tscn", 1, 1);
    assert_string_equal(result->warnings, "Inner: visible;");
    assert_int_equal(result->count, 0);
}

TEST(unread_properties_of_nodes_resources_and_attractors_are_warned_of)
{
    const played *result =
        play_2d("turbulence_noise_scale = 2.0\nemission_sphere_radius = 3.0\nnew_thing = false",
                "interp_to_end = 0.5\nvisibility_rect = Rect2(0, 0, 1, 1)");
    assert_string_equal(result->warnings, "A: interp_to_end;A: new_thing;");

    write_text(
        "a.tscn",
        "[gd_scene format=3]\n[sub_resource type='Gradient' id='g']\ninterpolation_color_space = "
        "2\n"
        "[sub_resource type='GradientTexture1D' id='t']\ngradient = SubResource('g')\n"
        "[sub_resource type='QuadMesh' id='q']\nflip_faces = true\n"
        "[sub_resource type='ParticleProcessMaterial' id='m']\ncolor_ramp = SubResource('t')\n"
        "[node name='A' type='GPUParticles3D']\nprocess_material = SubResource('m')\ndraw_pass_1 = "
        "SubResource('q')\n"
        "[node name='Pull' type='GPUParticlesAttractorSphere3D' parent='.']\ndirectionality = "
        "1.0\nattenuation = 1.0\n");
    assert_string_equal(
        play("a.tscn", 0, 0)->warnings,
        "A: Pull.directionality;A: gradient.interpolation_color_space;A: draw_pass_1.flip_faces;");
}

TEST(a_cpu_node_replaces_short_lives_and_flatness_makes_a_fan)
{
    write_text("a.tscn", "[gd_scene format=3]\n[node name='A' type='CPUParticles3D']\namount = "
                         "100\nlifetime_randomness = 0.9\n"
                         "flatness = 1.0\ngravity = Vector3(0, 0, 0)\ninitial_velocity_min = "
                         "1.0\ninitial_velocity_max = 1.0\n");
    assert_in_range(play("a.tscn", 0.5, 0)->count, 48, 52);
    const played *result = play("a.tscn", 2.5, 0);
    assert_in_range(result->count, 97, 100);
    double widest = 0;
    FOR_PARTICLES(p, result) {
        assert_near(p->velocity.y, 0, 1e-5);
        widest = fmax(widest, fabsf(p->velocity.z));
    }
    assert_near(widest, sqrt(0.5) - 0.03, 0.031);
}

TEST(a_nearly_explosive_node_keeps_its_amount)
{
    write_text("a.tscn", "[gd_scene format=3]\n[node name='A' type='CPUParticles2D']\namount = "
                         "500\nexplosiveness = 0.99\n");
    assert_near(play("a.tscn", 0.5, 0)->count, 500, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(a_2d_node_has_y_down_and_follows_its_parents),
        SCRATCH_CASE(accelerations_act_along_the_velocity_and_about_the_node),
        SCRATCH_CASE(curves_and_gradients_come_from_resource_files_and_add_or_multiply),
        SCRATCH_CASE(a_sub_emitter_bears_its_shape_where_its_parent_dies),
        SCRATCH_CASE(a_value_outside_a_range_costs_a_warning),
        SCRATCH_CASE(faults_are_refused),
        SCRATCH_CASE(an_instanced_scene_takes_its_place_and_its_overrides),
        SCRATCH_CASE(curves_by_axis_drive_an_orbit_and_a_drift),
        SCRATCH_CASE(damping_as_friction_grows_with_the_square_of_the_speed),
        SCRATCH_CASE(a_box_of_the_scene_stops_particles),
        SCRATCH_CASE(boxes_spheres_and_points_have_their_sizes),
        SCRATCH_CASE(a_node_of_the_other_dimension_is_kept_switched_off),
        SCRATCH_CASE(the_hue_turns_as_in_godot_and_before_the_modulation),
        SCRATCH_CASE(the_velocity_limit_slows_the_move_and_keeps_the_velocity),
        SCRATCH_CASE(radial_velocity_leaves_the_pivot_in_every_direction),
        SCRATCH_CASE(a_sprite_turns_with_its_node_only_in_local_space),
        SCRATCH_CASE(a_hidden_node_is_switched_off_unless_all_are_hidden),
        SCRATCH_CASE(unread_properties_of_nodes_resources_and_attractors_are_warned_of),
        SCRATCH_CASE(a_cpu_node_replaces_short_lives_and_flatness_makes_a_fan),
        SCRATCH_CASE(a_nearly_explosive_node_keeps_its_amount),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
