// Typed sums, expressions, factors, parameters, and what is tried or kept beside an effect.
#include "opening.h"

#include "editor/model/arithmetic.h"
#include "editor/model/bake_settings.h"
#include "editor/model/cost.h"
#include "editor/model/curve.h"
#include "editor/model/expressions.h"
#include "editor/model/names.h"
#include "editor/model/stage.h"
#include "editor/model/values.h"

TEST(a_typed_sum_is_worked_out_or_refused_whole)
{
    static const struct {
        const char *text;
        double value;
    } sums[] = {{"1.5*2", 3},     {" 1 + 2 * 3 ", 7}, {"(1+2)*3", 9}, {"-2^2", -4}, {"1,5/3", 0.5},
                {"0.1+0.2", 0.3}, {"*2", 20},         {"/4+1", 3.5},  {"+=5", 15},  {"-=2*2", 6},
                {"-5", -5},       {"1e-3", 0.001},    {"8/2/2", 2},   {"2--1", 3}};
    static const char *const faults[] = {"",    "1.5*", "2x",    "(1",  "1/0",
                                         "1 2", "nan",  "1e999", "x^0", "*"};
    double result;
    for (int i = 0; i < FLECK_COUNT_OF(sums); i++) {
        assert_true(arithmetic_evaluate(sums[i].text, 10, &result));
        assert_near(result, sums[i].value, 0);
    }
    for (int i = 0; i < FLECK_COUNT_OF(faults); i++)
        assert_false(arithmetic_evaluate(faults[i], 10, &result));
}

TEST(completion_offers_what_the_place_allows_and_knows_every_built_in_name)
{
    document *doc =
        open_text("a.json", "{'parameters': {'agility': 1, 'a b': 1}, 'emitters': [{}]}");
    completions found;
    expression_complete(document_root(doc), "emitters[0].start.size", NULL, "2*agx+1", 4, &found);
    assert_int_equal(found.count, 1);
    assert_true(found.start == 2 && found.end == 5);
    expression_complete(document_root(doc), "emitters[0].modules[0].x", NULL, "ag", 2, &found);
    assert_int_equal(found.count, 2);
    assert_string_equal(found.names[1], "age");
    expression_complete(document_root(doc), "emitters[0].modules[0].x", NULL, "", 0, &found);
    for (int i = 1; i < found.count; i++)
        assert_non_null(expression_help(found.names[i]));
    assert_int_equal(expression_offset("é+火x", 4), 6);
    document_destroy(doc);
}

static fleck_particle first_particle(document *doc)
{
    assert_sound(doc);
    preview play = preview_defaults();
    preview_follow(&play, doc);
    preview_seek(&play, 0.5);
    fleck_particle particle;
    assert_int_equal(fleck_emitter_read(play.sim.world, simulation_first(&play.sim), 0, 0, 1,
                                        &particle, sizeof particle),
                     1);
    preview_release(&play);
    return particle;
}

TEST(factors_add_up_and_outlast_a_change_of_form)
{
    document *doc =
        open_text("a.json", "{'parameters': {'a': 2, 'b': 3, 'c': 5}, 'emitters': [{"
                            "'emission': {'bursts': [{'count': 1}]}, 'start': {'size': 7}}]}");
    const value_type type = {VALUE_SCALAR, {1}, FLECK_LINEAR};
    fleck_node *size = fleck_node_find(emitter_at(doc, 0), "start.size");
    value_add_factor(size, &type, "a");
    value_add_factor(size, &type, "b");
    value_add_factor(size, &type, "c");
    assert_near(first_particle(doc).size.x, 210, 1e-3);
    value_convert(size, &type, FORM_CURVE, NULL);
    value_convert(size, &type, FORM_EXPRESSION, NULL);
    value_remove_factor(size, "b");
    assert_near(first_particle(doc).size.x, 70, 1e-3);
    value_convert(size, &type, FORM_CONSTANT, NULL);
    value_remove_factor(size, "a");
    value_remove_factor(size, "c");
    assert_tree(size, "7");
    document_destroy(doc);
}

TEST(a_curve_keeps_its_shape_under_any_multiplier)
{
    document *doc = open_text("a.json", "{'emitters': [{'emission': {'bursts': [{'count': 1}]},"
                                        " 'modules': [{'type': 'size', 'scale': {'interpolation':"
                                        " 'smooth', 'curve': [[0, 1, 0, 8], [1, 3, 0, 0]]}}]}]}");
    fleck_node *scale = fleck_node_find(emitter_at(doc, 0), "modules[0].scale");
    static const double multipliers[] = {4, 0, 0.25, 1};
    for (int i = 0; i < FLECK_COUNT_OF(multipliers); i++) {
        curve_set_multiplier(scale, multipliers[i]);
        assert_int_equal(value_form_of(scale), FORM_CURVE);
        // Halfway, a Hermite piece is the mean of its ends plus an eighth of its slopes'
        // difference.
        assert_near(first_particle(doc).size.x, 3 * multipliers[i], 0.01);
    }
    assert_false(document_modified(doc));
    document_destroy(doc);
}

TEST(selected_keys_move_as_one_and_stop_together)
{
    curve line = {.count = 3,
                  .keys = {{.x = 0.1, .y = {1}, .selected = true},
                           {.x = 0.3, .y = {2}, .selected = true},
                           {.x = 0.5, .y = {5}}}};
    double shift[2] = {0.9, -4};
    curve_limit_shift(&line, 0, 9, shift);
    assert_int_equal(curve_shift_selected(&line, 0, shift), 1);
    assert_true(line.keys[1].x == 0.8 && line.keys[2].x == 1 && line.keys[2].y[0] == 1);
    curve_remove_selected(&line);
    assert_true(line.count == 1 && line.keys[0].y[0] == 5);
}

static const char *const wired =
    "{'parameters': {'e5': {'value': 2, 'min': 0}, 'other': 3, 'paint': [1, 0.5, 0.25, 0.5],"
    "  'push': [1, 2, 3]}, 'hue': {'expr': 'e5 - 2'},"
    " 'effects': [{'file': 'in.json', 'parameters': {'n': {'parameter': 'e5'}}}],"
    " 'emitters': [{'emission': {'bursts': [{'count': 1}]}, 'attributes': {'mass': 4},"
    "  'start': {'lifetime': {'parameter': 'other', 'times': 'e5'},"
    "   'size': {'min': 1, 'max': 2, 'times': 'e5'}, 'velocity': {'parameter': 'push', 'times': "
    "'e5'},"
    "   'color': {'value': '#ff8040', 'times': 'paint'}, 'rotation': {'expr': '1e5 / 1e4 * e5 + "
    "mass'}},"
    "  'modules': [{'type': 'size', 'scale': {'curve': [[0, 1], [1, 2]], 'times': 'mass'}},"
    "   {'type': 'color', 'color': {'colors': [[0, '#ffffff'], [1, '#808080']], 'times': 'e5'}}],"
    "  'render': {'material': 'look.json'}},"
    " {'attributes': {'e5': 9}, 'start': {'size': {'expr': 'e5'}}}]}";

static document *open_wired(void)
{
    write_text("in.json", "{'parameters': {'n': 1}, 'emitters': [{}]}");
    write_text("look.json", "{'emissive': {'expr': 'e5'}}");
    return open_text("a.json", wired);
}

TEST(renaming_a_parameter_rewrites_what_reads_it)
{
    document *doc = open_wired();
    fleck_node *root = document_root(doc);
    fleck_error error;
    assert_false(named_rename(doc, root, "parameters", 0, "two words", &error));
    assert_holds(error.message, "one word");
    assert_false(named_rename(doc, root, "parameters", 0, "mass", NULL));
    assert_true(named_rename(doc, root, "parameters", 0, "熱", NULL));
    assert_sound(doc);
    assert_at(doc, "emitters[0].start.rotation.expr", "'1e5 / 1e4 * 熱 + mass'");
    assert_at(doc, "emitters[1].start.size.expr", "'e5'");
    document_destroy(doc);
}

TEST(deleting_a_parameter_or_an_attribute_changes_no_particle)
{
    document *doc = open_wired();
    const fleck_particle before = first_particle(doc);
    for (int i = 0; i < 5; i++) {
        if (i < 4)
            named_remove(doc, document_root(doc), "parameters", 0);
        else
            assert_int_equal(named_remove(doc, emitter_at(doc, 0), "attributes", 0), 2);
        const fleck_particle after = first_particle(doc);
        assert_near(after.lifetime, 6, 1e-5);
        assert_near(after.position.z, 3, 1e-4);
        assert_near(after.rotation, 24, 1e-3);
        assert_near(after.size.x, before.size.x, 1e-3);
        assert_near(after.color.g, before.color.g, 1e-3);
        assert_near(after.color.a, 0.5, 1e-3);
    }
    assert_int_equal(doc->step, 5);
    assert_null(fleck_node_find(document_root(doc), "parameters"));
    document_destroy(doc);
}

TEST(every_layer_and_every_mesh_starts_valid)
{
    document *doc = document_create(3);
    emitter_add(doc, EMITTER_MESH);
    const fleck_table *table = emitter_field("render")->table;
    for (int i = 0; i < table->field_count; i++) {
        const fleck_field *field = &table->fields[i];
        const bool has_switch = field->kind == FLECK_FIELD_GROUP ||
                                field->kind == FLECK_FIELD_COLOR ||
                                field->kind == FLECK_FIELD_SCALAR;
        fleck_node *render = fleck_node_find(emitter_at(doc, 0), "render");
        if (!has_switch || !(field->flags & FLECK_FLAG_OPTIONAL) ||
            !field_applies(table, field, render, false))
            continue;
        field_start(field, render, field->name, false);
        assert_sound(doc);
        fleck_node_remove(fleck_node_find(render, field->name));
    }
    for (const char *const *shape = table_field(fleck_mesh_table(), "shape")->choices; *shape;
         shape++) {
        mesh_set_shape(emitter_at(doc, 0), "render.mesh", *shape);
        assert_sound(doc);
    }
    document_destroy(doc);
}

static size_t count_particles(const preview *play)
{
    return simulation_measure(&play->sim).particles;
}

TEST(trials_change_what_plays_and_not_the_document)
{
    document *doc =
        open_text("a.json", "{'parameters': {'a=b': 100}, 'detail': {'max_distance': 900},"
                            " 'emitters': [{'emission': {'rate': {'parameter': 'a=b'}}}]}");
    preview play = preview_defaults();
    preview_follow(&play, doc);
    preview_seek(&play, 2.005);
    preview_try(&play, fleck_effect_parameter(play.effect, 0), (float[4]){1000});
    assert_in_range(count_particles(&play), 999, 1001);
    play.quality = 0.5;
    preview_seek(&play, 2.005);
    assert_in_range(count_particles(&play), 440, 560);
    play.quality = 1;
    play.distance = 800; // where a unit is about one pixel
    preview_seek(&play, 2.005);
    assert_in_range(count_particles(&play), 50, 400);
    play.distance = 1000;
    preview_seek(&play, 2.005);
    assert_true(preview_instance(&play).asleep);

    play.distance = 0;
    preview_try(&play, fleck_effect_parameter(play.effect, 0), NULL);
    assert_in_range(count_particles(&play), 99, 101);
    assert_false(document_modified(doc));
    preview_release(&play);
    document_destroy(doc);
}

TEST(a_range_loops_and_a_frame_has_its_cost)
{
    document *doc = open_text(
        "a.json",
        "{'dimensions': 2, 'emitters': [{'emission': {'bursts': [{'count': 6}]}, 'loop': false,"
        " 'start': {'lifetime': 9}, 'render': [{}, {'blend': 'multiply', 'layer': 1}]}]}");
    preview play = preview_defaults();
    preview_follow(&play, doc);
    play.loop[0] = 1;
    play.loop[1] = 1.5;
    for (int i = 0; i < 20; i++) {
        preview_advance(&play, 0.1);
        assert_true(play.sim.time >= 1 && play.sim.time <= 1.5);
    }

    // Twelve quads of a quarter of the picture, in two blends.
    const fleck_camera camera = fleck_camera_defaults(64, 64);
    cost frame = {0};
    cost_measure(&frame, &play, &camera);
    assert_near(frame.overdraw, 3, 1e-3);
    assert_int_equal(frame.draw_calls, 2);
    assert_true(frame.step_seconds > 0);
    cost_release(&frame);
    preview_release(&play);
    document_destroy(doc);
}

TEST(bake_settings_move_with_the_effect_and_bad_ones_are_held)
{
    write_text("there/keep", "");
    document *doc =
        open_text("a.json", "{'editor': {'bake': {'width': -3, 'fps': 'x'}}, 'emitters': [{}]}");
    const orbit camera = orbit_defaults(3);
    bake_settings settings = bake_settings_read(doc, "a", &camera);
    assert_true(settings.width == 1 && settings.fps == 30);
    settings.frames = 12;
    bake_settings_write(doc, &settings);
    assert_true(document_save(doc, "there/b.json", NULL));
    document_destroy(doc);

    doc = document_open("there/b.json", false, NULL);
    settings = bake_settings_read(doc, "b", &camera);
    assert_near(settings.frames, 12, 0);
    assert_holds(settings.output, "there/a_baked.png");
    document_destroy(doc);
}

TEST(the_stage_is_remembered)
{
    stage set = stage_load();
    set.sky = SKY_NIGHT;
    set.sun_height = 90;
    stage_store(&set);
    set = stage_load();
    assert_int_equal(set.sky, SKY_NIGHT);
    assert_near(stage_sunlight(&set).toward_sun.y, 1, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EDITOR_CASE(a_typed_sum_is_worked_out_or_refused_whole),
        EDITOR_CASE(completion_offers_what_the_place_allows_and_knows_every_built_in_name),
        EDITOR_CASE(factors_add_up_and_outlast_a_change_of_form),
        EDITOR_CASE(a_curve_keeps_its_shape_under_any_multiplier),
        EDITOR_CASE(selected_keys_move_as_one_and_stop_together),
        EDITOR_CASE(renaming_a_parameter_rewrites_what_reads_it),
        EDITOR_CASE(deleting_a_parameter_or_an_attribute_changes_no_particle),
        EDITOR_CASE(every_layer_and_every_mesh_starts_valid),
        EDITOR_CASE(trials_change_what_plays_and_not_the_document),
        EDITOR_CASE(a_range_loops_and_a_frame_has_its_cost),
        EDITOR_CASE(bake_settings_move_with_the_effect_and_bad_ones_are_held),
        EDITOR_CASE(the_stage_is_remembered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
