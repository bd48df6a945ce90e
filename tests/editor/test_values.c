// Curves, colours, the forms of values, and the handles.
#include "opening.h"

#include "core/base/maths.h"
#include "editor/model/curve.h"
#include "editor/model/gizmo.h"
#include "editor/model/preview.h"
#include "editor/model/values.h"

static double draw(uint32_t *seed)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 8U) / 16777216.0;
}

TEST(the_editor_draws_the_curve_that_the_engine_plays)
{
    document *doc = open_text("a.json", "{'emitters': [{'emission': {'rate': 50},"
                                        " 'modules': [{'type': 'size', 'scale': {}}]}]}");
    preview play = preview_defaults();
    uint32_t seed = 7;
    for (int round = 0; round < 30; round++) {
        curve line;
        curve_preset(round % 8, 2, &line);
        line.style = round % 3 ? CURVE_SMOOTH : CURVE_LINEAR;
        for (int i = 0; i < 3; i++)
            line.keys[curve_insert(&line, 0.2 * (i + 1) + 0.05 * draw(&seed))].y[0] = draw(&seed);
        fleck_node *node = fleck_node_find(emitter_at(doc, 0), "modules[0].scale");
        curve_write(node, &line);
        curve_read(node, &line);
        document_sync(doc, false);
        preview_follow(&play, doc);
        preview_seek(&play, 1.5);
        fleck_particle particles[40];
        assert_int_equal(fleck_emitter_read(play.sim.world, simulation_first(&play.sim), 0, 0, 40,
                                            particles, sizeof particles[0]),
                         40);
        for (int i = 0; i < 40; i++)
            assert_near(particles[i].size.x, curve_at(&line, 0, particles[i].age), 0.01);
    }
    preview_close(&play);
    document_destroy(doc);
}

TEST(a_key_that_passes_another_stays_selected)
{
    curve line;
    curve_preset(1, 10, &line);
    assert_int_equal(curve_insert(&line, 0.25), 1);
    assert_near(line.keys[1].y[0], 2.5, 0);
    assert_int_equal(curve_move(&line, 0, 0.5), 1);
    assert_near(line.keys[1].y[0], 0, 0);
    for (int i = 0; i < 5; i++)
        curve_remove(&line, 0);
    assert_int_equal(line.count, 1);
}

TEST(colours_are_written_as_hex_unless_they_are_brighter_than_white)
{
    document *doc = document_create(3);
    fleck_node *root = document_root(doc);
    swatch shown = {{1, 128 / 255.F, 0, 1}, 1};
    color_write(root, "c", FLECK_LINEAR, swatch_color(shown, FLECK_LINEAR));
    assert_string_equal(node_text_at(root, "c", ""), "#ff8000");
    shown.intensity = 4;
    color_write(root, "c", FLECK_LINEAR, swatch_color(shown, FLECK_LINEAR));
    assert_near(number_at(doc, "c[1]"), 4 * 0.21586, 1e-3); // sRGB 128 in linear light
    shown = swatch_of(color_read(fleck_node_find(root, "c"), FLECK_LINEAR, (fleck_color){0}),
                      FLECK_LINEAR);
    assert_near(shown.intensity, 4, 0);
    assert_near(shown.rgba[1] * 255, 128, 0.05);
    document_destroy(doc);
}

TEST(each_form_turns_into_each_other_and_keeps_its_factor)
{
    static const struct {
        const char *path, *parameter;
        value_kind kind;
        int count;
        value_form forms[7];
    } kinds[] = {
        {"start.speed",
         "n",
         VALUE_SCALAR,
         6,
         {FORM_CONSTANT, FORM_RANGE, FORM_CURVE, FORM_TWO_CURVES, FORM_FROM_TO, FORM_PARAMETER}},
        {"start.velocity", "v", VALUE_VECTOR, 3, {FORM_CONSTANT, FORM_RANGE, FORM_PARAMETER}},
        {"start.color",
         "c",
         VALUE_COLOR,
         7,
         {FORM_CONSTANT, FORM_RANGE, FORM_CURVE, FORM_TWO_CURVES, FORM_PICK, FORM_SAMPLE,
          FORM_PARAMETER}},
    };
    document *doc = open_text(
        "a.json", "{'parameters': {'n': 1, 'v': [1, 2, 3], 'c': '#f00'}, 'emitters': [{}]}");
    for (int k = 0; k < 3; k++) {
        const value_type type = {kinds[k].kind, {1, 1, 1, 1}, FLECK_LINEAR};
        fleck_node *value = fleck_node_at(emitter_at(doc, 0), kinds[k].path);
        value_add_factor(value, &type, "n");
        for (int pair = 0; pair < kinds[k].count * kinds[k].count; pair++) {
            const value_form to = kinds[k].forms[pair % kinds[k].count];
            value_convert(value, &type, kinds[k].forms[pair / kinds[k].count], kinds[k].parameter);
            value_convert(value, &type, to, kinds[k].parameter);
            document_sync(doc, false);
            assert_string_equal(doc->error.message, "");
            assert_int_equal(value_form_of(value), to);
            assert_string_equal(node_text_at(value, "times", ""), "n");
        }
    }
    fleck_node *range = fleck_node_set_range(emitter_at(doc, 0), "start.spin", 2, 5);
    value_convert(range, &(value_type){0}, FORM_TWO_CURVES, NULL);
    assert_near(node_number_at(range, "min.curve[1][1]", 0), 2, 0);
    assert_near(node_number_at(range, "max.curve[0][1]", 0), 5, 0);
    document_destroy(doc);
}

static void ignore_line(void *user, fleck_vec3 from, fleck_vec3 to, int axis)
{
    (void)user, (void)from, (void)to, (void)axis;
}

TEST(a_handle_sits_on_the_turned_and_scaled_face_of_a_box)
{
    document *doc =
        open_text("a.json", "{'emitters': [{'shape': {'type': 'box', 'size': [2, 1, 1],"
                            " 'rotation': [0, 0, 90], 'scale': 3, 'position': [5, 0]}}]}");
    fleck_node *shape = fleck_node_find(emitter_at(doc, 0), "shape");
    const gizmo subject = {.holder = emitter_field("shape"),
                           .object = shape,
                           .space = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}},
                           .line = ignore_line};
    gizmo_handle handles[MAX_HANDLES];
    assert_int_equal(gizmo_handles(&subject, TOOL_SIZE, 1, handles), 3);
    assert_near(handles[0].position.x, 5, 1e-5);
    assert_near(handles[0].position.y, 3, 1e-5);
    // Dragged by 1.5, the face is there.
    handle_set(&subject, shape, handles, handle_value(&subject, handles) + 1.5 * handles[0].gain);
    gizmo_handles(&subject, TOOL_SIZE, 1, handles);
    assert_near(handles[0].position.y, 4.5, 1e-5);
    document_destroy(doc);
}

TEST(a_mesh_has_its_handles_where_the_engine_draws_its_rim)
{
    document *doc = open_text(
        "a.json",
        "{'scale': 2, 'emitters': [{'emission': {'bursts': [{'count': 1}]},"
        " 'shape': {'position': [1, 0, 0]},"
        " 'start': {'size': 1.5, 'rotation': 20, 'orientation': [-55, 10, -22]},"
        " 'render': {'type': 'mesh', 'facing': 'none', 'mesh': {'shape': 'ring', 'arc': 200,"
        " 'radius': 3, 'inner_radius': 1, 'segments': 4}}}]}");
    const fleck_node *emitter = emitter_at(doc, 0), *render = fleck_node_find(emitter, "render");
    const gizmo shape = {.holder = emitter_field("shape"),
                         .object = fleck_node_find(emitter, "shape"),
                         .space = {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}, {0, 0, 0}}};
    const gizmo mesh = {.holder = table_field(emitter_field("render")->table, "mesh"),
                        .object = fleck_node_find(render, "mesh"),
                        .space = gizmo_particle_space(&shape, emitter, render, NULL)};
    gizmo_handle handles[MAX_HANDLES];
    assert_int_equal(gizmo_handles(&mesh, TOOL_MOVE, 1, handles), 3);

    preview play = preview_defaults();
    preview_follow(&play, doc);
    preview_seek(&play, 0.1);
    fleck_view_definition definition = fleck_view_defaults();
    definition.cull = false;
    fleck_view *view = fleck_view_create(&definition, NULL);
    const fleck_camera camera = fleck_camera_defaults(64, 64);
    fleck_view_draw(view, play.sim.world, &camera);
    const fleck_triangles *drawn = fleck_view_triangles(view);
    for (int i = 0; i < 3; i++) {
        float nearest = 1e9F;
        for (size_t k = 0; k < drawn->vertex_count; k++)
            nearest = fminf(nearest, vec3_length(vec3_sub(vec3_of(drawn->vertices[k].position),
                                                          handles[i].position)));
        assert_near(nearest, 0, 0.01);
    }
    fleck_view_destroy(view);
    preview_release(&play);
    document_destroy(doc);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EDITOR_CASE(the_editor_draws_the_curve_that_the_engine_plays),
        EDITOR_CASE(a_key_that_passes_another_stays_selected),
        EDITOR_CASE(colours_are_written_as_hex_unless_they_are_brighter_than_white),
        EDITOR_CASE(each_form_turns_into_each_other_and_keeps_its_factor),
        EDITOR_CASE(a_handle_sits_on_the_turned_and_scaled_face_of_a_box),
        EDITOR_CASE(a_mesh_has_its_handles_where_the_engine_draws_its_rim),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
