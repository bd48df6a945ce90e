// Selections, clips, presets and the outline.
#include "opening.h"

#include "editor/model/presets.h"
#include "editor/model/preview.h"
#include "editor/model/search.h"
#include "editor/model/selection.h"

static const char *const pair =
    "{'emitters': ["
    " {'name': 'a', 'start': {'lifetime': {'min': 1, 'max': 2}, 'speed': 3},"
    "  'shape': {'type': 'sphere', 'position': [1, 2, 3]},"
    "  'modules': [{'type': 'spin', 'speed': 1}, {'type': 'drag', 'coefficient': 1}]},"
    " {'name': 'b', 'start': {'lifetime': {'min': 0.5, 'max': 9}, 'speed': 7},"
    "  'shape': {'type': 'box', 'position': [4, 5, 6]},"
    "  'modules': [{'type': 'drag', 'coefficient': 2, 'quadratic': 5}]},"
    " {'name': 'c', 'start': {'speed': 8}}]}";

// The first two, with the first as the lead.
static selection select_pair(document *doc)
{
    selection both = {0};
    selection_set(&both, 1);
    selection_toggle(&both, 0);
    selection_sync(&both, doc, false, (selection_change){0});
    return both;
}

static void edit(selection *emitters, document *doc, const char *path, double value, bool by_offset)
{
    fleck_node_set_number(emitter_at(doc, emitters->lead), path, value);
    selection_sync(emitters, doc, false, (selection_change){.by_offset = by_offset});
}

TEST(only_what_is_changed_goes_to_the_other_selected_emitters)
{
    document *doc = open_text("a.json", pair);
    selection both = select_pair(doc);
    assert_true(selection_differs(&both, doc, "emitters[0].modules[1].coefficient"));
    edit(&both, doc, "start.lifetime.max", 4, false);
    edit(&both, doc, "modules[1].coefficient", 6, false);
    edit(&both, doc, "modules[0].speed", 50, false);
    edit(&both, doc, "shape.radius", 2, false);
    edit(&both, doc, "shape.position[1]", 0, false);
    edit(&both, doc, "shape.position[0]", 11, true);
    edit(&both, doc, "render.emissive", 3, false);
    assert_at(doc, "emitters[1].start", "{'lifetime': {'min': 0.5, 'max': 4}, 'speed': 7}");
    assert_at(doc, "emitters[1].modules", "[{'type': 'drag', 'coefficient': 6, 'quadratic': 5}]");
    assert_at(doc, "emitters[1].shape", "{'type': 'box', 'position': [14, 0, 6]}");
    assert_at(doc, "emitters[1].render", "{'emissive': 3}");
    assert_at(doc, "emitters[2]", "{'name': 'c', 'start': {'speed': 8}}");
    assert_false(selection_differs(&both, doc, "emitters[0].modules[1].coefficient"));
    assert_int_equal(doc->step, 7);
    selection_release(&both);
    document_destroy(doc);
}

TEST(a_typed_product_goes_on_from_each_and_a_field_can_be_made_the_same)
{
    document *doc = open_text("a.json", pair);
    selection all = select_pair(doc);
    selection_add(&all, 2);
    selection_sync(&all, doc, false, (selection_change){0});
    fleck_node_set_number(emitter_at(doc, 2), "start.lifetime", 2);
    selection_sync(&all, doc, false, (selection_change){.operation = "*2"});
    assert_at(doc, "emitters[1].start.lifetime", "{'min': 1, 'max': 18}");

    selection_unify(&all, doc, "emitters[2].start.speed");
    assert_at(doc, "emitters[0].start", "{'lifetime': {'min': 2, 'max': 4}, 'speed': 8}");
    assert_int_equal(doc->step, 2);
    selection_release(&all);
    document_destroy(doc);
}

TEST(modules_come_and_go_in_all_and_undo_is_not_carried_over)
{
    document *doc = open_text("a.json", pair);
    selection both = select_pair(doc);
    module_move(emitter_at(doc, 0), 0, 1);
    selection_sync(&both, doc, false, (selection_change){0});
    assert_near(number_at(doc, "emitters[1].modules[0].coefficient"), 2, 0);
    module_remove(emitter_at(doc, 0), 0);
    selection_sync(&both, doc, false, (selection_change){0});
    module_duplicate(emitter_at(doc, 0), 0);
    selection_sync(&both, doc, false, (selection_change){0});
    assert_at(doc, "emitters[1].modules", "[{'type': 'spin', 'speed': 1}]");

    edit(&both, doc, "start.speed", 1, false);
    while (document_can_undo(doc)) {
        document_undo(doc);
        selection_sync(&both, doc, false, (selection_change){0});
    }
    assert_false(document_modified(doc));
    selection_release(&both);
    document_destroy(doc);
}

static const char *const family =
    "{'parameters': {'heat': 2, 'unused': 1}, 'emitters': ["
    " {'name': 'smoke', 'start': {'size': {'expr': 'heat / 2'}}},"
    " {'name': 'rocket', 'emission': {'rate': 5}, 'attributes': {'a': 1, 'b': {'expr': 'a * "
    "heat'}},"
    "  'modules': [{'type': 'spawn', 'emitter': 'stars'},"
    "              {'type': 'drag', 'coefficient': {'value': 1, 'times': 'b'}}]},"
    " {'name': 'other'},"
    " {'name': 'stars', 'modules': [{'type': 'spawn', 'emitter': 'smoke'}]}]}";

TEST(an_emitter_brings_its_sub_emitters_and_the_copies_spawn_into_each_other)
{
    document *doc = open_text("a.json", family);
    fleck_description *clip =
        through_text(clip_emitters(doc, (bool[FLECK_MAX_EMITTERS]){false, true}));
    assert_tree(fleck_node_find(fleck_description_root(clip), "parameters"), "{'heat': 2}");
    assert_int_equal(paste_emitters(doc, fleck_description_root(clip), NULL), 4);
    assert_sound(doc);

    static const char *const rows[] = {"rocket",  "stars",  "smoke", "other",
                                       "rocket2", "stars2", "smoke2"};
    assert_int_equal(doc->outline.count, 7);
    for (int i = 0; i < 7; i++) {
        assert_string_equal(doc->outline.rows[i].name, rows[i]);
        assert_int_equal(doc->outline.rows[i].depth, i % 4 % 3);
    }
    fleck_description_destroy(clip);
    document_destroy(doc);
}

TEST(a_module_brings_what_it_names_to_another_effect)
{
    document *doc = open_text("a.json", family), *other = open_text("b.json", pair);
    for (int module = 0; module < 2; module++) {
        fleck_description *clip = through_text(clip_module(doc, 1, module));
        assert_int_equal(paste_module(other, 2, fleck_description_root(clip), NULL), module);
        assert_sound(other);
        fleck_description_destroy(clip);
    }
    assert_int_equal(emitter_count(other), 5);
    assert_at(other, "parameters", "{'heat': 2}");
    assert_at(other, "emitters[2].attributes", "{'a': 1, 'b': {'expr': 'a * heat'}}");
    document_destroy(doc);
    document_destroy(other);
}

TEST(a_value_is_pasted_only_where_it_fits_and_compiles)
{
    document *doc = open_text("a.json", pair);
    const fleck_table *start = emitter_field("start")->table;
    fleck_description *clip =
        through_text(clip_value(doc, 0, table_field(start, "lifetime"),
                                fleck_node_find(emitter_at(doc, 0), "start.lifetime")));
    const fleck_node *range = fleck_description_root(clip);
    fleck_error error;
    assert_false(clip_fits(range, table_field(start, "color")));
    assert_false(paste_value(doc, 2, emitter_at(doc, 2), "duration", emitter_field("duration"),
                             range, &error));
    assert_holds(error.message, "number");
    assert_sound(doc);
    assert_false(document_modified(doc));
    assert_true(paste_value(doc, 2, emitter_at(doc, 2), "start.size", table_field(start, "size"),
                            range, NULL));
    assert_at(doc, "emitters[2].start.size", "{'min': 1, 'max': 2}");
    fleck_description_destroy(clip);

    // What is left out is copied as its default.
    clip = clip_value(doc, 2, table_field(start, "spin_axis"), NULL);
    assert_tree(fleck_node_find(fleck_description_root(clip), "value"), "[0, 0, 1]");
    fleck_description_destroy(clip);
    document_destroy(doc);
}

TEST(presets_keep_any_name_and_a_damaged_file_is_left_alone)
{
    document *doc = open_text("a.json", pair);
    fleck_description *clip = clip_module(doc, 0, 0);
    for (int i = 0; i < 3; i++)
        assert_true(presets_store(i ? "../炎 \"1\"" : "first", fleck_description_root(clip), NULL));
    fleck_description *file = presets_load(NULL);
    const fleck_node *presets = fleck_node_find(fleck_description_root(file), "presets");
    assert_int_equal(fleck_node_count(presets), 2);
    assert_string_equal(node_text_at(presets, "[1].name", ""), "../炎 \"1\"");
    assert_true(presets_remove(fleck_node_child(presets, 0), NULL));
    assert_null(strstr(read_text("state/fleck/presets.json"), "first"));

    write_text("state/fleck/presets.json", "{'presets': [");
    assert_false(presets_store("x", fleck_description_root(clip), NULL));
    assert_string_equal(read_text("state/fleck/presets.json"), "{\"presets\": [");
    fleck_description_destroy(file);
    fleck_description_destroy(clip);
    document_destroy(doc);
}

static size_t count_drawn(const document *doc)
{
    preview play = preview_defaults();
    preview_follow(&play, doc);
    preview_seek(&play, 0.1);
    fleck_view_definition definition = fleck_view_defaults();
    definition.cull = false;
    fleck_view *view = fleck_view_create(&definition, NULL);
    const fleck_camera camera = fleck_camera_defaults(64, 64);
    const size_t count = fleck_view_draw(view, play.sim.world, &camera)->record_count;
    fleck_view_destroy(view);
    preview_release(&play);
    return count;
}

TEST(each_use_of_an_inner_effect_has_rows_and_is_hidden_by_itself)
{
    write_png("parts/dot.png", 2, 2, 0xffffffff);
    write_text("parts/deep.json", "{'emitters': [{'emission': {'bursts': [{'count': 100}]},"
                                  " 'render': {'texture': 'dot.png'}}]}");
    write_text("parts/puff.fleck.json",
               "{'effects': [{'file': 'deep.json'}], 'emitters': ["
               " {'name': 'p', 'emission': {'bursts': [{'count': 10}]}}]}");
    document *doc = open_text("a.json", "{'emitters': [{'emission': {'bursts': [{'count': 1}]}}]}");
    for (int i = 0; i < 2; i++)
        assert_int_equal(part_add(doc, "parts/puff.fleck.json", NULL), i);
    assert_sound(doc);
    assert_int_equal(doc->outline.count, 9);
    for (int i = 0; i < 9; i++)
        assert_true(doc->outline.rows[i].file ||
                    fleck_effect_find_emitter(doc->effect, doc->outline.rows[i].name) >= 0);

    document_mark(doc, "muted", "puff2/deep/", true);
    assert_int_equal(count_drawn(doc), 121);
    document_mark(doc, "solo", "puff/", true);
    assert_int_equal(count_drawn(doc), 110);

    write_text("flat.json", "{'dimensions': 2, 'emitters': [{}]}");
    fleck_error error;
    assert_int_equal(part_add(doc, "flat.json", &error), -1);
    assert_holds(error.message, "dimensions");
    assert_int_equal(part_add(doc, "a.json", NULL), -1);
    part_remove(doc, 0);
    assert_sound(doc);
    assert_int_equal(doc->outline.count, 5);
    document_destroy(doc);
}

TEST(files_that_hold_each_other_have_an_outline_that_ends)
{
    write_text("b.json",
               "{'effects': [{'file': 'a.json'}, {'file': 'a.json'}, {'file': 'b.json'}]}");
    document *doc = open_text("a.json", "{'effects': [{'file': 'b.json'}, {'file': 'b.json'}]}");
    assert_holds(doc->error.message, "cycle");
    assert_in_range(doc->outline.count, 2, 2 * FLECK_MAX_EMITTERS);
    document_destroy(doc);
}

TEST(the_words_of_other_tools_find_what_they_mean)
{
    static const char *const cases[][2] = {
        {"gravity", "force"},     {"Wind", "force"},        {"turbulence", "noise"},
        {"collision", "collide"}, {"sub-emitter", "spawn"}, {"Sub emitter", "spawn"},
        {"trail", "render"},      {"colour", "color"},      {"size", "size"}};
    addition found[MAX_ADDITIONS];
    for (int i = 0; i < FLECK_COUNT_OF(cases); i++) {
        assert_true(search_additions(cases[i][0], found) > 0);
        assert_string_equal(found[0].type, cases[i][1]);
    }
    assert_int_equal(search_additions("xyzzy", found), 0);
    assert_true(search_finds_field(emitter_field("render"), "dissolve"));
    assert_false(search_finds_field(emitter_field("start"), "dissolve"));

    for (int kind = 0; kind < 6; kind++) {
        document *doc = document_create(2 + kind % 2);
        emitter_add(doc, (emitter_kind)(kind / 2));
        for (int i = search_additions("", found) - 1; i >= 0; i--) {
            fleck_path place;
            addition_apply(doc, 0, &found[i], place);
            assert_non_null(fleck_node_find(document_root(doc), place));
            assert_sound(doc);
            module_remove(emitter_at(doc, 0), 0);
        }
        document_destroy(doc);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EDITOR_CASE(only_what_is_changed_goes_to_the_other_selected_emitters),
        EDITOR_CASE(a_typed_product_goes_on_from_each_and_a_field_can_be_made_the_same),
        EDITOR_CASE(modules_come_and_go_in_all_and_undo_is_not_carried_over),
        EDITOR_CASE(an_emitter_brings_its_sub_emitters_and_the_copies_spawn_into_each_other),
        EDITOR_CASE(a_module_brings_what_it_names_to_another_effect),
        EDITOR_CASE(a_value_is_pasted_only_where_it_fits_and_compiles),
        EDITOR_CASE(presets_keep_any_name_and_a_damaged_file_is_left_alone),
        EDITOR_CASE(each_use_of_an_inner_effect_has_rows_and_is_hidden_by_itself),
        EDITOR_CASE(files_that_hold_each_other_have_an_outline_that_ends),
        EDITOR_CASE(the_words_of_other_tools_find_what_they_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
