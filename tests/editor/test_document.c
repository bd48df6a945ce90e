// History, commands and the preview, with no window.
#include "opening.h"

#include "editor/model/preview.h"

static const char *const rocket =
    "{'parameters': {'heat': 2}, 'emitters': ["
    " {'name': 'rocket', 'emission': {'rate': {'value': 20, 'times': 'heat'}},"
    "  'start': {'lifetime': 0.4, 'speed': {'min': 1, 'max': 5}}, 'modules': ["
    "   {'type': 'size', 'scale': {'min': 1, 'max': 2}},"
    "   {'type': 'size', 'scale': {'min': 4, 'max': 16}},"
    "   {'type': 'spawn', 'emitter': 'sparks', 'count': 3}]},"
    " {'name': 'sparks', 'start': {'speed': {'min': 1, 'max': 2}}}]}";

static preview play_at(document *doc, double seconds)
{
    preview play = preview_defaults();
    document_sync(doc, false);
    assert_string_equal(doc->error.message, "");
    preview_follow(&play, doc);
    preview_seek(&play, seconds);
    return play;
}

// A number that any change to an emitter's draws would move.
static double signature(const preview *play, const char *emitter)
{
    fleck_particle particles[256];
    const size_t count = fleck_emitter_read(play->sim.world, simulation_first(&play->sim),
                                            fleck_effect_find_emitter(play->effect, emitter), 0,
                                            256, particles, sizeof particles[0]);
    assert_true(count > 0);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += particles[i].position.x + 3 * particles[i].position.y + particles[i].size.x;
    return sum;
}

static double signature_at(document *doc, const char *emitter)
{
    preview play = play_at(doc, 1);
    const double sum = signature(&play, emitter);
    preview_close(&play);
    return sum;
}

TEST(a_drag_is_one_step_and_a_new_edit_ends_the_redo)
{
    document *doc = open_text("a.json", rocket);
    for (int i = 1; i <= 30; i++) {
        fleck_node_set_number(document_root(doc), "emitters[0].delay", i);
        document_sync(doc, true);
    }
    document_sync(doc, false);
    assert_true(document_modified(doc));
    document_undo(doc);
    assert_false(document_modified(doc) || document_can_undo(doc));
    document_redo(doc);
    assert_near(number_at(doc, "emitters[0].delay"), 30, 0);
    document_undo(doc);
    set_number(doc, "emitters[0].delay", 7);
    assert_false(document_can_redo(doc));
    document_destroy(doc);
}

TEST(every_module_and_shape_starts_valid_and_all_of_it_undoes)
{
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        document *doc = document_create(dimensions);
        emitter_add(doc, EMITTER_STREAM);
        for (int i = 0; fleck_module_table(i); i++) {
            module_add(doc, 0, fleck_module_table(i));
            document_sync(doc, false);
            assert_string_equal(doc->error.message, "");
            module_remove(emitter_at(doc, 0), 0);
        }
        for (int i = 0; fleck_shape_table(i); i++) {
            shape_set_type(emitter_at(doc, 0), fleck_shape_table(i), dimensions == 2);
            document_sync(doc, false);
            assert_string_equal(doc->error.message, "");
        }
        while (document_can_undo(doc))
            document_undo(doc);
        assert_false(document_modified(doc));
        assert_null(doc->effect);
        document_destroy(doc);
    }
}

TEST(renaming_and_reordering_change_no_particle)
{
    document *doc = open_text("a.json", rocket);
    const double parent = signature_at(doc, "rocket"), child = signature_at(doc, "sparks");
    assert_false(emitter_rename(doc, 0, "sparks", NULL));
    assert_true(emitter_rename(doc, 0, "shell", NULL) && emitter_rename(doc, 1, "stars", NULL));
    module_move(emitter_at(doc, 0), 0, 1);
    fleck_node_reorder(emitter_at(doc, 0), 1);
    assert_near(signature_at(doc, "shell"), parent, 1e-3);
    assert_near(signature_at(doc, "stars"), child, 1e-3);
    module_move(emitter_at(doc, 1), 0, 1);
    assert_null(fleck_node_find(emitter_at(doc, 1), "modules[0].seed"));
    emitter_remove(doc, 0);
    assert_near(signature_at(doc, "shell"), parent, 1e-3);
    document_destroy(doc);
}

TEST(a_copy_draws_apart_and_a_paste_brings_its_parameters)
{
    document *doc = open_text("a.json", rocket), *other = document_create(3);
    module_remove(emitter_at(doc, 0), 2);
    const bool first[FLECK_MAX_EMITTERS] = {true};
    assert_int_equal(emitters_duplicate(doc, first, NULL), 1);
    assert_true(fabs(signature_at(doc, "rocket") - signature_at(doc, "rocket2")) > 1e-3);
    assert_true(emitter_rename(doc, emitter_add(doc, EMITTER_STREAM), "first", NULL));
    assert_true(emitter_rename(doc, emitter_add(doc, EMITTER_STREAM), "second", NULL));
    assert_true(fabs(signature_at(doc, "first") - signature_at(doc, "second")) > 1e-3);
    fleck_description *clip = through_text(clip_emitters(doc, first));
    assert_null(clip_parse("a shopping list"));
    assert_int_equal(paste_emitters(other, NULL, NULL), -1);
    assert_int_equal(paste_emitters(other, fleck_description_root(clip), NULL), 0);
    assert_near(signature_at(other, "rocket"), signature_at(doc, "rocket"), 0);
    fleck_description_destroy(clip);
    document_destroy(doc);
    document_destroy(other);
}

TEST(a_muted_parent_still_spawns_and_the_file_does_not_know)
{
    document *doc = open_text("a.json", rocket);
    const double child = signature_at(doc, "sparks");
    document_mark(doc, "solo", "sparks", true);
    assert_near(signature_at(doc, "sparks"), child, 1e-3);
    assert_false(document_modified(doc));
    preview play = play_at(doc, 1);
    fleck_view_definition definition = fleck_view_defaults();
    definition.cull = false;
    fleck_view *view = fleck_view_create(&definition, NULL);
    const fleck_camera camera = fleck_camera_defaults(64, 64);
    assert_int_equal(fleck_view_draw(view, play.sim.world, &camera)->record_count,
                     preview_measure(&play, "sparks").particles);
    fleck_view_destroy(view);
    preview_close(&play);
    document_destroy(doc);
}

TEST(an_edit_shows_at_the_same_instant_and_a_fault_leaves_the_last_good_effect)
{
    document *doc = open_text("a.json", rocket);
    preview play = play_at(doc, 0.31);
    assert_int_equal(preview_measure(&play, "rocket").particles, 12); // 40 a second
    set_number(doc, "parameters.heat", 4);
    preview_follow(&play, doc);
    assert_int_equal(preview_measure(&play, "rocket").particles, 24);
    set_number(doc, "emitters[1].duration", -1);
    preview_follow(&play, doc);
    assert_non_null(document_fault(doc, "emitters[1].duration"));
    assert_null(document_fault(doc, "emitters[0]"));
    assert_int_equal(preview_measure(&play, "rocket").particles, 24);
    assert_true(document_remove_fault(doc));
    set_number(doc, "emitters[0].lopo", 1);
    assert_true(document_remove_fault(doc));
    document_sync(doc, false);
    assert_int_equal(doc->error.status, FLECK_OK);
    assert_int_equal(emitter_count(doc), 2);
    preview_close(&play);
    document_destroy(doc);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EDITOR_CASE(a_drag_is_one_step_and_a_new_edit_ends_the_redo),
        EDITOR_CASE(every_module_and_shape_starts_valid_and_all_of_it_undoes),
        EDITOR_CASE(renaming_and_reordering_change_no_particle),
        EDITOR_CASE(a_copy_draws_apart_and_a_paste_brings_its_parameters),
        EDITOR_CASE(a_muted_parent_still_spawns_and_the_file_does_not_know),
        EDITOR_CASE(an_edit_shows_at_the_same_instant_and_a_fault_leaves_the_last_good_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
