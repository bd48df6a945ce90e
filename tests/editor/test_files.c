// Opening, saving, assets, backups and recovery.
#include "opening.h"

#include "editor/model/autosave.h"
#include "editor/model/bake_settings.h"
#include "fleck/draw.h"

#include <unistd.h>

static const char *const plain = "{'emitters': [{'name': 'a', 'emission': {'rate': 5}}]}";

TEST(opening_and_saving_the_gallery_changes_no_particle)
{
    string_list gallery = {0};
    assert_true(list_effects(FLECK_SOURCE_DIR "/effects", &gallery, NULL));
    for (int i = 0; i < gallery.count; i++) {
        document *doc = document_open(gallery.items[i], i % 2, NULL);
        assert_true(doc && document_save(doc, "saved.json", NULL));
        assert_int_equal(hash_of(fleck_effect_load("saved.json", NULL, NULL)),
                         hash_of(fleck_effect_load(gallery.items[i], NULL, NULL)));
        document_destroy(doc);
    }
    string_list_release(&gallery);
}

TEST(saving_elsewhere_keeps_assets_and_comments_and_drops_defaults)
{
    write_png("art/dot.png", 2, 2, 0xffffffff);
    write_text("game/fx/keep", "");
    document *doc = open_text("art/a.json", "{'emitters': [{'comment': 'Mine.', 'loop': true,"
                                            " 'render': {'texture': 'dot.png'}}]}");
    set_number(doc, "emitters[0].delay", 1);
    assert_true(document_save(doc, "game/fx/b.json", NULL));
    assert_holds(read_text("game/fx/b.json"), "\"../../art/dot.png\"");
    assert_holds(read_text("game/fx/b.json"), "Mine.");
    assert_null(strstr(read_text("game/fx/b.json"), "loop"));
    document_undo(doc);
    assert_string_equal(doc->error.message, "");
    document_destroy(doc);
}

TEST(inner_effects_expressions_and_sliders_are_saved_without_loss)
{
    write_text("art/parts/in.json",
               "{'parameters': {'size': {'value': 1, 'min': 0, 'help': '5'}}, 'emitters': [{"
               "'emission': {'rate': {'expr': '50 * size'}}, 'render': {'type': 'mesh', 'mesh': {"
               "'shape': 'cylinder', 'top_radius': 0}}}]}");
    write_text("art/out.json", "{'scale': 2, 'effects': [{'file': 'parts/in.json', 'delay': 0.1,"
                               " 'parameters': {'size': 3}}]}");
    write_text("game/keep", "");
    static const char *const paths[] = {"art/out.json", "art/parts/in.json"};
    for (int i = 0; i < FLECK_COUNT_OF(paths); i++) {
        document *doc = document_open(paths[i], false, NULL);
        assert_true(doc && doc->effect && document_save(doc, "game/saved.json", NULL));
        assert_int_equal(hash_of(fleck_effect_load("game/saved.json", NULL, NULL)),
                         hash_of(fleck_effect_load(paths[i], NULL, NULL)));
        assert_holds(read_text("game/saved.json"),
                     i ? "\"help\": \"5\"" : "\"../art/parts/in.json");
        assert_int_equal(document_save(doc, paths[1], NULL), i);
        document_destroy(doc);
    }
    assert_holds(read_text("game/saved.json"), "\"top_radius\": 0");
}

TEST(comments_between_the_json_become_members)
{
    document *doc = open_text("a.json", "// By me.\n"
                                        "{'comment': [1], 'emitters': [\n"
                                        "  // Hot.\n"
                                        "  {'name': 'a // b', 'comment': 'Old.', 'modules': [\n"
                                        "    {'type': 'drag'}, // Slows.\n"
                                        "    /* Falls. */ {'type': 'force', /* Up? */},\n"
                                        "  ], 'start': {'size': /* Caf\xE9. */ 2}},\n"
                                        "]} //\n// End.");
    assert_true(document_save(doc, "a.json", NULL));
    document_destroy(doc);
    doc = document_open("a.json", false, NULL);
    const fleck_node *root = document_root(doc);
    assert_string_equal(doc->error.message, "");
    assert_holds(node_text_at(root, "comment", ""), "[1]");
    assert_holds(node_text_at(root, "comment", ""), "By me. End.");
    assert_string_equal(emitter_name(doc, 0), "a // b");
    assert_string_equal(node_text_at(root, "emitters[0].comment", ""), "Old. Hot. Café.");
    assert_string_equal(node_text_at(root, "emitters[0].modules[0].comment", ""), "Slows.");
    assert_string_equal(node_text_at(root, "emitters[0].modules[1].comment", ""), "Falls. Up?");
    document_destroy(doc);
}

TEST(a_failed_save_says_why_and_keeps_the_work)
{
    document *doc = open_text("a.json", plain);
    set_number(doc, "emitters[0].delay", 1);
    fleck_error error;
    assert_false(document_save(doc, "nowhere/b.json", &error));
    assert_holds(error.message, "nowhere/b.json");
    assert_true(document_modified(doc));
    write_text("a.json", "{'emitters': [{'name': 'theirs'}]}");
    assert_false(document_save(doc, "a.json", &error));
    assert_holds(read_text("a.json"), "theirs");
    assert_true(document_reload(doc, NULL));
    assert_string_equal(emitter_name(doc, 0), "theirs");
    document_undo(doc);
    assert_near(number_at(doc, "emitters[0].delay"), 1, 0);
    document_destroy(doc);
}

TEST(a_material_is_edited_in_place_undone_and_watched)
{
    write_png("looks/dot.png", 2, 2, 0xffffffff);
    write_text("looks/hot.json", "{'texture': 'dot.png', 'emissive': 2}");
    document *doc = open_text("a.json", plain);
    fleck_asset_kind kind;
    assert_false(file_is_asset("a.json", &kind));
    assert_true(file_is_asset("looks/hot.json", &kind));
    assert_true(emitter_take_asset(emitter_at(doc, 0), kind, "looks/hot.json", NULL));
    document_sync(doc, false);
    assert_string_equal(doc->error.message, "");
    fleck_path path;
    fleck_path_absolute("looks/hot.json", path);
    fleck_node_set_number(document_material(doc, path), "emissive", 5);
    assert_true(document_save(doc, "a.json", NULL));
    assert_holds(read_text(path), "\"emissive\": 5");
    assert_holds(read_text(path), "\"dot.png\"");
    document_undo(doc);
    assert_true(document_save(doc, "a.json", NULL));
    assert_holds(read_text(path), "\"emissive\": 2");
    write_text(path, "{'emissive': 33}");
    document_refresh_assets(doc);
    assert_near(node_number_at(document_material(doc, path), "emissive", 0), 33, 0);
    assert_false(document_modified(doc));
    document_destroy(doc);
}

TEST(a_dropped_mesh_is_drawn_and_a_broken_texture_is_refused)
{
    write_text("leaf.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_text("broken.png", "not a picture");
    document *doc = open_text("a.json", plain);
    fleck_error error;
    assert_false(emitter_take_asset(emitter_at(doc, 0), FLECK_ASSET_IMAGE, "broken.png", &error));
    assert_holds(error.message, "broken.png");
    assert_null(fleck_node_find(emitter_at(doc, 0), "render"));
    const bool taken = emitter_take_asset(emitter_at(doc, 0), FLECK_ASSET_MESH, "leaf.obj", &error);
#ifdef FLECK_HAS_ASSIMP
    assert_true(taken);
#else
    assert_int_equal(error.status, FLECK_ERROR_UNSUPPORTED);
#endif
    assert_true(document_save(doc, "a.json", NULL));
    assert_holds(read_text("a.json"),
                 taken ? "\"type\": \"mesh\", \"mesh\": \"leaf.obj\"" : "rate");
    document_destroy(doc);
}

TEST(a_foreign_effect_is_saved_with_its_texture_and_its_source_is_left_alone)
{
    write_png("theirs/dot.png", 2, 2, 0xffffffff);
    write_text("mine/keep", "");
    document *doc =
        open_text("theirs/a.pex",
                  "<particleEmitterConfig><texture name='dot.png'/><maxParticles value='9'/>"
                  "<particleLifeSpan value='1'/><duration value='-1'/></particleEmitterConfig>");
    assert_string_equal(doc->path, "");
    assert_string_equal(doc->error.message, "");
    assert_true(document_save(doc, "mine/a.json", NULL));
    assert_holds(read_text("mine/a.json"), "\"texture\": \"dot.png\"");
    assert_true(fleck_file_stamp("mine/dot.png").exists);
    assert_false(document_modified(doc));
    document_destroy(doc);
}

TEST(no_save_replaces_a_texture_a_material_or_the_file_that_was_imported)
{
    write_png("dot.png", 2, 2, 0xffffffff);
    write_text("hot.json", "{'texture': 'dot.png'}");
    assert_int_equal(link("dot.png", "twin.json"), 0);
    // The fault comes before the assets, so compiling never reads them.
    document *doc = open_text(
        "a.json", "{'emitters': [{'duration': -1}, {'render': {'material': 'hot.json'}}]}");
    fleck_node *render = fleck_node_find(emitter_at(doc, 1), "render");
    fleck_error error;
    assert_false(document_save(doc, "hot.json", &error));
    assert_holds(error.message, "would replace the input");
    assert_false(document_save(doc, "twin.json", NULL));
    assert_false(document_make_material(doc, render, "a.json", NULL));
    assert_holds(read_text("a.json"), "emitters");
    assert_true(document_save(doc, "b.json", NULL) && document_save(doc, "a.json", NULL));
    document_destroy(doc);

    doc = open_text("a.pex",
                    "<particleEmitterConfig><maxParticles value='9'/></particleEmitterConfig>");
    assert_false(document_save(doc, "./a.pex", NULL));
    assert_holds(read_text("a.pex"), "particleEmitterConfig");
    document_destroy(doc);
}

TEST(a_material_is_saved_only_with_its_effect)
{
    write_text("hot.json", "{'emissive': 2}");
    document *doc = open_text("a.json", "{'emitters': [{'render': {'material': 'hot.json'}}]}");
    fleck_path path;
    fleck_path_absolute("hot.json", path);
    fleck_node_set_number(document_material(doc, path), "emissive", 5);
    set_number(doc, "emitters[0].delay", NAN); // which JSON cannot hold
    assert_false(document_save(doc, "a.json", NULL));
    assert_holds(read_text("hot.json"), "2");

    set_number(doc, "emitters[0].delay", 1);
    assert_true(document_save(doc, "a.json", NULL));
    assert_holds(read_text("hot.json"), "5");
    document_destroy(doc);
}

TEST(work_is_offered_only_once_its_editor_is_gone)
{
    document *doc = open_text("a.json", plain);
    autosave first = {0}, second = {0};
    recovery_file recovery;
    set_number(doc, "emitters[0].delay", 3);
    assert_true(autosave_tick(&first, doc, 10, NULL));
    assert_false(recovery_find(doc->path, &recovery));
    close(first.lock); // as the system does for a process that dies
    assert_true(recovery_find(doc->path, &recovery));
    document *back = recovery_open(&recovery, &second, NULL);
    assert_string_equal(back->text, doc->text);
    assert_false(recovery_find(doc->path, &recovery));
    document_undo(back);
    assert_false(document_modified(back));
    autosave_close(&second);
    assert_int_equal(count_entries("state/fleck/recovery"), 0);
    document_destroy(doc);
    document_destroy(back);
}

TEST(backups_rotate_every_five_minutes_of_change)
{
    document *doc = open_text("a.json", plain);
    autosave saver = {0};
    for (int minute = 1; minute <= 100; minute++) {
        set_number(doc, "emitters[0].delay", FLECK_MIN(minute, 61));
        assert_true(autosave_tick(&saver, doc, 60 * minute, NULL));
    }
    fleck_path folder, path;
    assert_true(backup_folder(doc, folder, NULL));
    assert_int_equal(count_entries(folder), 10);
    fleck_path_format(path, "%s/1.fleck.json", folder);
    assert_holds(read_text(path), "\"delay\": 61");
    fleck_path_format(path, "%s/10.fleck.json", folder);
    assert_holds(read_text(path), "\"delay\": 16");
    autosave_close(&saver);
    document_destroy(doc);
}

TEST(a_backup_holds_its_materials_and_one_of_the_first_release_opens_too)
{
    write_png("dot.png", 2, 2, 0xffffffff);
    write_text("hot.json", "{'texture': 'dot.png', 'emissive': 2}");
    document *doc = open_text("a.json", "{'emitters': [{'render': {'material': 'hot.json'}}]}");
    fleck_path path;
    fleck_path_absolute("hot.json", path);
    fleck_node_set_number(document_material(doc, path), "emissive", 5);
    assert_true(document_write_backup(doc, "new.fleck.json", NULL));
    assert_true(fleck_node_save(document_root(doc), "old.fleck.json", NULL)); // as 0.1 wrote them
    document_destroy(doc);

    write_text("hot.json", "{'texture': 'dot.png', 'emissive': 9}");
    for (int old = 0; old < 2; old++) {
        doc = document_open(old ? "old.fleck.json" : "new.fleck.json", true, NULL);
        assert_true(doc && document_save(doc, "back.json", NULL));
        assert_null(fleck_node_find(document_root(doc), "editor"));
        document_destroy(doc);
        fleck_effect *effect = fleck_effect_load("back.json", NULL, NULL);
        assert_near(fleck_effect_material(effect, 0)->emissive, old ? 9 : 5, 0);
        assert_int_equal(fleck_effect_material(effect, 0)->image->width, 2);
        fleck_effect_release(effect);
    }
    assert_holds(read_text("hot.json"), "9");
}

TEST(the_backups_settings_and_presets_of_the_second_release_open)
{
#define RELEASED FLECK_SOURCE_DIR "/tests/compatibility/0.2/editor/"
    document *doc = document_open(RELEASED "backup.fleck.json", true, NULL);
    assert_sound(doc);
    assert_near(fleck_effect_material(doc->effect, 0)->emissive, 5, 0);
    const orbit camera = orbit_defaults(3);
    const bake_settings settings = bake_settings_read(doc, "glow", &camera);
    assert_true(settings.width == 64 && settings.angle == ANGLE_KEPT &&
                settings.camera.yaw_degrees == 30);

    fleck_description *presets = fleck_description_load(RELEASED "presets.json", NULL, NULL);
    const fleck_node *clip = fleck_node_find(fleck_description_root(presets), "presets[0].clip");
    assert_int_equal(paste_module(doc, 0, clip, NULL), 0);
    assert_near(number_at(doc, "parameters.grip"), 3, 0);
    fleck_description_destroy(presets);
    document_destroy(doc);
}

TEST(a_copy_is_saved_with_the_effects_inside_it)
{
    write_png("theirs/parts/dot.png", 2, 2, 0xffffffff);
    write_text("theirs/parts/look.json", "{'texture': 'dot.png'}");
    write_text("theirs/parts/in.json", "{'emitters': [{'render': {'material': 'look.json'}}]}");
    write_text("theirs/a.json",
               "{'effects': [{'file': 'parts/in.json'}, {'file': 'parts/in.json'}]}");
    write_text("mine/keep", "");
    document *doc = document_open("theirs/a.json", true, NULL);
    assert_true(doc && document_save(doc, "mine/a.json", NULL));
    document_destroy(doc);

    assert_true(fleck_system_rename("state", "gone") && fleck_system_rename("theirs", "lost"));
    fleck_effect *effect = fleck_effect_load("mine/a.json", NULL, NULL);
    assert_non_null(effect);
    assert_int_equal(fleck_effect_find_emitter(effect, "in2/emitter1"), 1);
    assert_int_equal(fleck_effect_material(effect, 1)->image->width, 2);
    fleck_effect_release(effect);
}

TEST(what_an_import_warns_of_is_saved_with_it)
{
    document *doc = open_text("a.pex", "<particleEmitterConfig><texture name='lost.png'/>"
                                       "<maxParticles value='9'/></particleEmitterConfig>");
    assert_true(document_save(doc, "a.json", NULL));
    document_destroy(doc);
    doc = document_open("a.json", false, NULL);
    assert_holds(node_text_at(document_root(doc), IMPORT_WARNINGS "[0]", ""), "lost.png");
    document_destroy(doc);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EDITOR_CASE(opening_and_saving_the_gallery_changes_no_particle),
        EDITOR_CASE(saving_elsewhere_keeps_assets_and_comments_and_drops_defaults),
        EDITOR_CASE(inner_effects_expressions_and_sliders_are_saved_without_loss),
        EDITOR_CASE(comments_between_the_json_become_members),
        EDITOR_CASE(a_failed_save_says_why_and_keeps_the_work),
        EDITOR_CASE(a_material_is_edited_in_place_undone_and_watched),
        EDITOR_CASE(a_dropped_mesh_is_drawn_and_a_broken_texture_is_refused),
        EDITOR_CASE(a_foreign_effect_is_saved_with_its_texture_and_its_source_is_left_alone),
        EDITOR_CASE(no_save_replaces_a_texture_a_material_or_the_file_that_was_imported),
        EDITOR_CASE(a_material_is_saved_only_with_its_effect),
        EDITOR_CASE(work_is_offered_only_once_its_editor_is_gone),
        EDITOR_CASE(backups_rotate_every_five_minutes_of_change),
        EDITOR_CASE(a_backup_holds_its_materials_and_one_of_the_first_release_opens_too),
        EDITOR_CASE(the_backups_settings_and_presets_of_the_second_release_open),
        EDITOR_CASE(a_copy_is_saved_with_the_effects_inside_it),
        EDITOR_CASE(what_an_import_warns_of_is_saved_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
