// How Godot's particles are drawn.
#include "rig.h"

typedef struct settings {
    const char *material_type, *material, *mesh_type, *mesh, *process, *node;
} settings;

static const char *or_else(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

// A Godot 4 node in 3D. "up" is a curve from 0 to 1, and "art" an image of 8 by 4 pixels.
static const played *play_scene(settings scene)
{
    write_png("art.png", 8, 4, 0xFFFFFFFF);
    write_format(
        "a.tscn",
        "[gd_scene format=3]\n[ext_resource type='Texture2D' path='res://art.png' id='art']\n"
        "[sub_resource type='Curve' id='c']\n_data = [Vector2(0, 0), 0, 1, 0, 0, Vector2(1, 1), 1, "
        "0, 0, 0]\n"
        "[sub_resource type='CurveTexture' id='up']\ncurve = SubResource('c')\n"
        "[sub_resource type='CurveXYZTexture' id='tall']\ncurve_y = SubResource('c')\n"
        "[sub_resource type='Shader' id='code']\ncode = 'render_mode blend_add; MODELVIEW_MATRIX = "
        "m;'\n"
        "[sub_resource type='%s' id='look']\n%s\n[sub_resource type='%s' id='mesh']\nmaterial = "
        "SubResource('look')\n%s\n"
        "[sub_resource type='ParticleProcessMaterial' id='p']\ngravity = Vector3(0, 0, 0)\n%s\n"
        "[node name='A' type='GPUParticles3D']\nprocess_material = SubResource('p')\ndraw_pass_1 = "
        "SubResource('mesh')\n%s\n",
        or_else(scene.material_type, "StandardMaterial3D"), or_else(scene.material, ""),
        or_else(scene.mesh_type, "QuadMesh"), or_else(scene.mesh, ""), or_else(scene.process, ""),
        or_else(scene.node, ""));
    return play("a.tscn", 0.93, 0);
}

TEST(the_billboard_decides_whether_scale_and_angle_show)
{
    static const struct {
        const char *material;
        double size, rotation;
    } cases[] = {{"", 3, 0},
                 {"billboard_mode = 1", 1, 0},
                 {"billboard_mode = 3", 1, -20},
                 {"billboard_mode = 3\nbillboard_keep_scale = true", 3, -20}};
    for (int i = 0; i < FLECK_COUNT_OF(cases); i++) {
        const played *result = play_scene((settings){
            .material = cases[i].material,
            .process = "scale_min = 3.0\nscale_max = 3.0\nangle_min = 20.0\nangle_max = 20.0"});
        assert_string_equal(result->warnings, "");
        assert_near(result->particles->size.x, cases[i].size, 0);
        assert_near(result->particles->rotation, cases[i].rotation, 0);
    }
}

TEST(a_plain_quad_turns_with_its_node_unless_it_is_aligned)
{
    const played *result = play_scene(
        (settings){.node = "transform = Transform3D(0, 0, 1, 0, 1, 0, -1, 0, 0, 0, 0, 0)"});
    assert_near(number_at(result, "emitters[0].start.orientation[1]"), 90, 1e-3);
    result = play_scene((settings){.mesh_type = "PlaneMesh"});
    assert_near(number_at(result, "emitters[0].start.orientation[0]"), -90, 0);
    assert_near(result->particles->size.x, 2, 0);
    result = play_scene((settings){.node = "transform_align = 3"});
    assert_string_equal(text_at(result, "emitters[0].render.facing"), "velocity");
}

TEST(scale_follows_a_curve_for_each_axis_and_the_speed)
{
    const played *result =
        play_scene((settings){.process = "scale_curve = SubResource('tall')\n"
                                         "initial_velocity_min = 2.0\ninitial_velocity_max = "
                                         "2.0\nscale_over_velocity_max = 8.0\n"
                                         "scale_over_velocity_curve = SubResource('up')"});
    FOR_PARTICLES(p, result) {
        assert_near(p->size.x, 0, 0);
        assert_near(p->size.y, p->age / 4, 0.005);
    }
}

TEST(colours_are_linear_and_an_emission_curve_brightens_them)
{
    const played *result = play_scene((settings){
        .material = "vertex_color_use_as_albedo = true\nalbedo_color = Color(0.5, 1, 1, "
                    "0.5)\ntransparency = 1",
        .process = "emission_curve = SubResource('up')\nalpha_curve = SubResource('up')"});
    FOR_PARTICLES(p, result) {
        assert_near(p->color.r, 0.214 * (1 + p->age), 0.002);
        assert_near(p->color.a, p->age / 2, 0.003);
    }
}

TEST(a_solid_mesh_has_its_size_and_is_lit_and_opaque)
{
    const played *result =
        play_scene((settings){.mesh_type = "SphereMesh", .mesh = "radius = 2.0\nheight = 3.0"});
    assert_string_equal(text_at(result, "emitters[0].render.mesh"), "builtin:sphere");
    assert_string_equal(text_at(result, "emitters[0].render.blend"), "opaque");
    assert_near(number_at(result, "emitters[0].render.lit"), 1, 0);
    assert_near(result->particles->size.x, 4, 0);
    assert_near(result->particles->size.y, 3, 0);
}

TEST(a_shader_gives_its_blend_its_texture_and_its_frames)
{
    const played *result = play_scene((settings){
        "ShaderMaterial",
        "shader = SubResource('code')\nshader_parameter/texture_albedo = ExtResource('art')\n"
        "shader_parameter/particles_anim_h_frames = 4",
        .process = "anim_speed_min = 2.0\nanim_speed_max = 2.0"});
    assert_string_equal(result->warnings, "A: material;");
    assert_string_equal(text_at(result, "emitters[0].render.blend"), "additive");
    assert_int_equal(texture_at(result, "emitters[0].render.texture")->width, 8);
    FOR_PARTICLES(p, result)
        assert_near(p->frame, fmin(floor(8.0 * p->age), 3), 0);
}

TEST(a_gradient_texture_is_painted_and_has_the_filter_of_the_project)
{
    write_text("project.godot", "[rendering]\ntextures/canvas_textures/default_texture_filter=0\n");
    write_text("a.tscn", "[gd_scene format=3]\n[sub_resource type='Gradient' id='g']\n"
                         "[sub_resource type='GradientTexture2D' id='t']\ngradient = "
                         "SubResource('g')\nwidth = 5\nheight = 5\n"
                         "fill = 1\nfill_from = Vector2(0.5, 0.5)\nfill_to = Vector2(1, 0.5)\n"
                         "[node name='A' type='CPUParticles2D']\ntexture = SubResource('t')\n");
    const played *result = play("a.tscn", 0.1, 0);
    const uint8_t *middle_row =
        texture_at(result, "emitters[0].render.texture")->pixels + 2 * 5 * 4;
    static const uint8_t levels[] = {255, 128, 0, 128, 255};
    for (int x = 0; x < 5; x++)
        assert_int_equal(middle_row[4 * x], levels[x]);
    assert_string_equal(text_at(result, "emitters[0].render.filter"), "nearest");
    assert_near(result->particles->size.x, 5, 0);
}

TEST(godot_3_0_keeps_the_grid_in_the_node_and_the_filter_beside_the_texture)
{
    write_png("art.png", 8, 4, 0xFFFFFFFF);
    write_text("art.png.import", "[params]\nflags/filter=false\n");
    write_text("a.tscn",
               "[gd_scene format=2]\n[ext_resource path='res://art.png' type='Texture' id=1]\n"
               "[sub_resource type='ParticlesMaterial' id=1]\nanim_offset = 0.5\n"
               "[node name='A' type='Particles2D']\nprocess_material = SubResource( 1 )\ntexture = "
               "ExtResource( 1 )\nh_frames = 4\n");
    const played *result = play("a.tscn", 0.1, 0);
    assert_string_equal(result->warnings, "");
    assert_string_equal(text_at(result, "emitters[0].render.filter"), "nearest");
    assert_near(result->particles->size.x, 2, 0);
    assert_near(result->particles->frame, 2, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(the_billboard_decides_whether_scale_and_angle_show),
        SCRATCH_CASE(a_plain_quad_turns_with_its_node_unless_it_is_aligned),
        SCRATCH_CASE(scale_follows_a_curve_for_each_axis_and_the_speed),
        SCRATCH_CASE(colours_are_linear_and_an_emission_curve_brightens_them),
        SCRATCH_CASE(a_solid_mesh_has_its_size_and_is_lit_and_opaque),
        SCRATCH_CASE(a_shader_gives_its_blend_its_texture_and_its_frames),
        SCRATCH_CASE(a_gradient_texture_is_painted_and_has_the_filter_of_the_project),
        SCRATCH_CASE(godot_3_0_keeps_the_grid_in_the_node_and_the_filter_beside_the_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
