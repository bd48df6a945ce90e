// Snapshots that are restored after their effects were patched.
#include "rig.h"

// It has a trail, children and a parameter, so that a snapshot has columns of every kind.
static fleck_effect *fire_of(const char *name, const char *color, int rate)
{
    return effect_of("{'name':'%s','parameters':{'heat':1},'emitters':[{'name':'flame','emission':{"
                     "'rate':%d},'start':{'speed':1,'color':'%s','size':{'parameter':'heat'}},"
                     "'render':{'type':'trail'},'modules':[{'type':'spawn','emitter':'ash','on':"
                     "'life'}]},{'name':'ash','start':{'lifetime':0.2}}]}",
                     name, rate, color);
}

typedef struct save_file {
    unsigned char bytes[1 << 18];
    size_t size;
    fleck_changed_instance changes[8];
    int change_count;
    fleck_effect *chosen;
    fleck_error error;
} save_file;

static save_file *save_to_file(const fleck_world *world, fleck_snapshot_kind kind)
{
    static save_file file;
    file.size = fleck_world_save(world, kind, file.bytes, sizeof file.bytes);
    file.chosen = NULL;
    assert_true(file.size <= sizeof file.bytes);
    return &file;
}

static void note_change(void *user, const fleck_changed_instance *changed)
{
    save_file *file = user;
    assert_true(file->change_count < FLECK_COUNT_OF(file->changes));
    file->changes[file->change_count++] = *changed;
}

static fleck_effect *choose_effect(void *user, const fleck_changed_instance *proposed)
{
    const save_file *file = user;
    return file->chosen ? file->chosen : proposed->effect;
}

static bool load_tolerantly(fleck_world *world, save_file *file, fleck_effect **effects, int count)
{
    const fleck_restore_definition definition = {sizeof definition, effects,     count, true,
                                                 choose_effect,     note_change, file};
    file->change_count = 0;
    return fleck_world_restore_with(world, file->bytes, file->size, &definition, &file->error);
}

static fleck_instance_stats stats_of(const fleck_world *world, fleck_instance instance)
{
    fleck_instance_stats stats = {.size = sizeof stats};
    assert_true(fleck_instance_measure(world, instance, &stats));
    return stats;
}

static void release_all(fleck_effect **effects, int count)
{
    for (int i = 0; i < count; i++)
        fleck_effect_release(effects[i]);
}

TEST(the_strict_way_names_the_effect_that_is_changed_or_missing)
{
    const char *const names[] = {"Torch", ""}, *const told[] = {"\"Torch\"", "\"flame\""};
    for (int i = 0; i < 2; i++) {
        scene stage = scene_in(NULL, fire_of(names[i], "#ff8000", 20)),
              patched = scene_in(NULL, fire_of(names[i], "#ff8100", 20)), other = scene_of(FLOW(1));
        run(&stage, 1, 60);
        save_file *file = save_to_file(stage.world, FLECK_SNAPSHOT_FILE);
        const uint64_t hash = fleck_world_hash(patched.world);
        assert_false(
            fleck_world_restore(patched.world, file->bytes, file->size, NULL, 0, &file->error));
        assert_non_null(strstr(file->error.message, told[i]));
        assert_true(fleck_world_hash(patched.world) == hash);

        assert_false(
            fleck_world_restore_with(other.world, file->bytes, file->size, NULL, &file->error));
        assert_non_null(strstr(file->error.message, i ? "2 emitters" : "missing: \"Torch\""));
        scene_end(&stage);
        scene_end(&patched);
        scene_end(&other);
    }
}

TEST(changed_instances_go_on_missing_ones_end_and_the_rest_are_whole)
{
    fleck_effect *before[] = {fire_of("Torch", "#f00", 20), fire_of("Lamp", "#0f0", 20),
                              fire_of("Hearth", "#00f", 20)};
    fleck_effect *after[] = {before[2], fire_of("Torch", "#fff", 50)};
    scene stage = scene_in(NULL, fleck_effect_retain(before[2])), loaded = scene_of(FLOW(1));
    fleck_play_definition play = fleck_play_defaults();
    play.user = 42;
    play.transform = fleck_at(1, 2, 3);
    const fleck_instance lamp = fleck_play_with(stage.world, before[1], &play, NULL),
                         torch = fleck_play_with(stage.world, before[0], &play, NULL);
    fleck_instance_set_number(stage.world, torch, "heat", 3);
    run(&stage, 2, 60);

    save_file *file = save_to_file(stage.world, FLECK_SNAPSHOT_FILE);
    assert_true(load_tolerantly(loaded.world, file, after, 2));
    assert_int_equal(file->change_count, 2);
    assert_string_equal(file->changes[0].name, "Lamp");
    assert_null(file->changes[0].effect);
    assert_memory_equal(&file->changes[0].instance, &lamp, sizeof lamp);
    assert_int_equal(file->changes[0].user, 42);
    assert_ptr_equal(file->changes[1].effect, after[1]);
    assert_memory_equal(&file->changes[1].instance, &torch, sizeof torch);
    assert_false(fleck_instance_alive(loaded.world, lamp));

    const fleck_instance_stats stats = stats_of(loaded.world, torch);
    assert_near(stats.time, 2, 1e-9);
    assert_int_equal(stats.seed, stats_of(stage.world, torch).seed);
    assert_vector(stats.transform.position, 1, 2, 3, 0);
    loaded.instance = torch;
    assert_near(look(&loaded, 0), 50, 1);
    assert_share(loaded, p->color.g == 1 && p->size.x == 3, 1, 0);

    // The ended id is not given again, and the untouched instance has the same particles.
    fleck_play(loaded.world, after[1], fleck_at(0, 0, 0));
    assert_false(fleck_instance_alive(loaded.world, lamp));
    loaded.instance = stage.instance;
    assert_int_equal(run(&loaded, 0.5, 60), run(&stage, 0.5, 60));
    for (int i = 0; i < stage.count; i++)
        assert_memory_equal(&loaded.particles[i], &stage.particles[i],
                            offsetof(fleck_particle, frame));
    file = save_to_file(loaded.world, FLECK_SNAPSHOT_FILE);
    assert_true(fleck_world_restore(stage.world, file->bytes, file->size, after, 2, NULL));

    release_all(before, 3);
    fleck_effect_release(after[1]);
    scene_end(&stage);
    scene_end(&loaded);
}

TEST(settings_follow_their_names_through_a_patch_that_moves_everything)
{
    scene stage =
        scene_of("{'name':'A','parameters':{'kept':1,'left':2},'emitters':[{'name':'a'," FLOW(
            10) "'start':{'lifetime':2}}]}");
    scene loaded = scene_of(
        "{'name':'A','parameters':{'new':9,'left':5,'kept':1},'emitters':[{'name':'b','attributes':"
        "{'x':1}},{'name':'a'," FLOW(10) "'start':{'lifetime':2,'size':[{'parameter':'kept'},{"
                                         "'parameter':'left'},{'parameter':'new'}]}}]}");
    fleck_instance_set_number(stage.world, stage.instance, "kept", 7);
    fleck_instance_set_texture(stage.world, stage.instance, 0, 99);
    run(&stage, 3, 60);
    fleck_instance_stop(stage.world, stage.instance);
    run(&stage, 1.5, 60);
    fleck_instance_pause(stage.world, stage.instance, true);

    assert_true(
        load_tolerantly(loaded.world, save_to_file(stage.world, FLECK_SNAPSHOT_FILE), NULL, 0));
    assert_int_equal(look(&loaded, 1), stage.count);
    assert_vector(loaded.particles[0].size, 7, 5, 9, 0);
    assert_int_equal(fleck_list_material(draw(&loaded), 0)->texture, 99);
    assert_true(stats_of(loaded.world, loaded.instance).stopped);
    assert_true(stats_of(loaded.world, loaded.instance).paused);
    scene_end(&stage);
    scene_end(&loaded);
}

TEST(a_doubtful_effect_ends_unless_the_game_chooses)
{
    scene stage = scene_in(NULL, fire_of("", "#f00", 20)), loaded = scene_of(FLOW(1));
    fleck_effect *after[] = {fire_of("", "#0f0", 20), fire_of("", "#00f", 20)};
    run(&stage, 1, 60);
    save_file *file = save_to_file(stage.world, FLECK_SNAPSHOT_FILE);
    assert_true(load_tolerantly(loaded.world, file, after, 2));
    assert_false(fleck_instance_alive(loaded.world, stage.instance));
    assert_true(load_tolerantly(loaded.world, file, after, 1));
    assert_ptr_equal(stats_of(loaded.world, stage.instance).effect, after[0]);

    file->chosen = after[1];
    assert_true(load_tolerantly(loaded.world, file, after, 2));
    assert_ptr_equal(stats_of(loaded.world, stage.instance).effect, after[1]);

    // One that is saved as it is cannot be what another has become.
    fleck_play(stage.world, after[0], fleck_at(0, 0, 0));
    assert_true(
        load_tolerantly(loaded.world, save_to_file(stage.world, FLECK_SNAPSHOT_FILE), after, 2));
    assert_ptr_equal(stats_of(loaded.world, stage.instance).effect, after[1]);
    release_all(after, 2);
    scene_end(&stage);
    scene_end(&loaded);
}

static void watch(fleck_world *world, float x)
{
    fleck_camera camera = fleck_camera_defaults(800, 800);
    fleck_camera_look_at(&camera, fleck_xyz(x, 0, 20), fleck_xyz(x, 0, 0), fleck_xyz(0, 1, 0));
    fleck_camera_orthographic(&camera, 20, 0, 100);
    assert_true(fleck_world_set_viewer(world, 0, &camera));
}

TEST(sleepers_are_restored_both_ways_and_wake_at_their_time)
{
    for (int patched = 0; patched < 2; patched++) {
        fleck_effect *before = fire_of("Torch", "#f00", 20),
                     *after = fire_of("Torch", "#f00", patched ? 50 : 20);
        fleck_world *world = fleck_world_create(NULL, NULL);
        scene loaded = scene_of(FLOW(1));
        watch(world, 0);
        // One is never seen, one is seen and left, and one is left while it is retriggered.
        fleck_instance ids[3];
        for (int i = 0; i < 3; i++)
            ids[i] = fleck_play(world, before, fleck_at(i ? 0 : 900, 0, 0));
        fleck_world_step(world, 0.5);
        fleck_instance_retrigger(world, ids[2]);
        watch(world, -5000);
        for (int i = 0; i < 5; i++)
            fleck_world_step(world, 0.5);

        save_file *file = save_to_file(world, FLECK_SNAPSHOT_FILE);
        assert_int_equal(world_stats(world).asleep, 3);
        assert_true(fleck_world_restore(loaded.world, file->bytes, file->size, &after, 1, NULL) !=
                    patched);
        assert_true(load_tolerantly(loaded.world, file, &after, 1));
        assert_int_equal(file->change_count, patched * 3);
        assert_true(patched || fleck_world_hash(loaded.world) == fleck_world_hash(world));
        assert_true(stats_of(loaded.world, ids[0]).asleep);

        fleck_world_step(loaded.world, 0.25);
        for (int i = 0; i < 3; i++) {
            loaded.instance = ids[i];
            assert_near(stats_of(loaded.world, ids[i]).time, 3.25, 1e-6);
            assert_near(look(&loaded, 0), patched ? 50 : 20, 1);
        }

        assert_true(load_tolerantly(world, file, NULL, 0));
        scene empty = scene_of(FLOW(1));
        assert_true(load_tolerantly(empty.world, file, NULL, 0));
        fleck_world_step(empty.world, 0.25);
        assert_int_equal(world_stats(empty.world).instances, 0);
        scene_end(&empty);
        scene_end(&loaded);
        fleck_world_destroy(world);
        fleck_effect_release(before);
        fleck_effect_release(after);
    }
}

static void pose_at(scene *stage, float y)
{
    const fleck_vec3 corners[] = {{0, y, 0}, {0, y, 1}, {1, y, 0}};
    const fleck_mesh_pose pose = {.size = sizeof pose, .positions = corners, .vertex_count = 3};
    assert_true(fleck_instance_set_mesh(stage->world, stage->instance, &pose, NULL));
}

#define POSED(rate)                       \
    "{'name':'Posed','emitters':[{" FLOW( \
        rate) "'inherit_velocity':1,'shape':{'type':'mesh','file':'builtin:cube'}}]}"

TEST(the_games_mesh_is_saved_in_the_middle_of_its_move)
{
    ledger book;
    fleck_world_definition definition = fleck_world_defaults();
    definition.fixed_step = 0.04;
    scene stage = scene_in(&definition, effect_of(POSED(100))),
          patched = scene_in(&definition, effect_of(POSED(200)));
    definition.allocator = ledger_allocator(&book);
    scene loaded = scene_in(&definition, effect_of(POSED(100)));
    for (int frame = 0; frame < 3; frame++) {
        pose_at(&stage, 10 + (float)frame);
        fleck_world_step(stage.world, 0.05);
    }
    save_file *file = save_to_file(stage.world, FLECK_SNAPSHOT_MEMORY);
    run(&stage, 0.2, 20);

    long made = 0;
    for (int round = 0; round < 3; round++) {
        made = book.made;
        assert_true(fleck_world_restore(loaded.world, file->bytes, file->size, NULL, 0, NULL));
        run(&loaded, 0.2, 20);
        assert_true(fleck_world_hash(loaded.world) == fleck_world_hash(stage.world));
    }
    assert_int_equal(book.made, made);

    assert_true(load_tolerantly(patched.world, file, NULL, 0));
    assert_near(look(&patched, 0), 24, 1);
    assert_share(patched, p->position.y == 12, 1, 0);
    scene_end(&stage);
    scene_end(&loaded);
    scene_end(&patched);
    assert_int_equal(book.live, 0);
}

TEST(a_snapshot_of_very_many_effects_still_knows_each)
{
    fleck_effect *before[70], *after[70];
    fleck_instance ids[140];
    fleck_world *world = fleck_world_create(NULL, NULL);
    const char *const format = "{'name':'%d','emitters':[{'emission':{'rate':%d}}]}";
    for (int i = 0; i < 70; i++) {
        before[i] = effect_of(format, i, 1 + i);
        after[i] = effect_of(format, i, 100 + i);
    }
    for (int i = 0; i < 140; i++)
        ids[i] = fleck_play(world, before[i % 70], fleck_at(0, 0, 0));
    const save_file *file = save_to_file(world, FLECK_SNAPSHOT_FILE);
    fleck_world_destroy(world);

    world = fleck_world_create(NULL, NULL);
    const fleck_restore_definition definition = {
        .size = sizeof definition, .effects = after, .effect_count = 70, .tolerant = true};
    assert_true(fleck_world_restore_with(world, file->bytes, file->size, &definition, NULL));
    for (int i = 0; i < 140; i++)
        assert_ptr_equal(stats_of(world, ids[i]).effect, after[i % 70]);
    fleck_world_destroy(world);
    release_all(before, 70);
    release_all(after, 70);
}

// A patched effect, a posed one that is patched too, and one that is missing.
static save_file *save_a_little_of_all(fleck_effect *after[2])
{
    scene stage = scene_of(POSED(10));
    fleck_effect *before[] = {fire_of("Torch", "#f00", 5), fire_of("Lamp", "#0f0", 5)};
    pose_at(&stage, 1);
    for (int i = 0; i < 2; i++)
        fleck_play(stage.world, before[i], fleck_at(0, 0, 0));
    run(&stage, 0.25, 20);
    save_file *file = save_to_file(stage.world, FLECK_SNAPSHOT_MEMORY);
    release_all(before, 2);
    scene_end(&stage);

    after[0] = effect_of(POSED(11));
    after[1] = fire_of("Torch", "#fff", 5);
    return file;
}

TEST(damage_is_refused_or_harmless_the_tolerant_way_too)
{
    fleck_effect *after[2];
    save_file *file = save_a_little_of_all(after);
    scene stage = scene_of(FLOW(1));
    int refused = 0;
    for (size_t at = 0; at < file->size; at++) {
        const unsigned char was = file->bytes[at];
        const uint64_t hash = fleck_world_hash(stage.world);
        file->bytes[at] = at % 3 ? 0xFF : 0x7F;
        if (load_tolerantly(stage.world, file, after, 2)) {
            fleck_world_step(stage.world, 0.02);
        } else {
            assert_true(fleck_world_hash(stage.world) == hash);
            assert_int_equal(file->change_count, 0);
            refused++;
        }
        file->bytes[at] = was;
    }
    assert_true(refused > 100);
    release_all(after, 2);
    scene_end(&stage);
}

TEST(running_out_of_memory_leaves_the_world_as_it_was_and_leaks_nothing)
{
    fleck_effect *after[2];
    save_file *file = save_a_little_of_all(after);
    int refused = 0;
    for (int allowed = 0; allowed < 30; allowed++) {
        ledger book;
        fleck_world_definition definition = fleck_world_defaults();
        definition.allocator = ledger_allocator(&book);
        scene stage = scene_in(&definition, effect_of(FLOW(1)));
        const uint64_t hash = fleck_world_hash(stage.world);
        book.allowed = book.made + allowed;
        if (load_tolerantly(stage.world, file, after, 2)) {
            assert_int_equal(world_stats(stage.world).instances, 2);
        } else {
            assert_int_equal(file->error.status, FLECK_ERROR_MEMORY);
            assert_true(fleck_world_hash(stage.world) == hash);
            refused++;
        }
        scene_end(&stage);
        assert_int_equal(book.live, 0);
    }
    assert_in_range(refused, 3, 29);
    release_all(after, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_strict_way_names_the_effect_that_is_changed_or_missing),
        cmocka_unit_test(changed_instances_go_on_missing_ones_end_and_the_rest_are_whole),
        cmocka_unit_test(settings_follow_their_names_through_a_patch_that_moves_everything),
        cmocka_unit_test(a_doubtful_effect_ends_unless_the_game_chooses),
        cmocka_unit_test(sleepers_are_restored_both_ways_and_wake_at_their_time),
        cmocka_unit_test(the_games_mesh_is_saved_in_the_middle_of_its_move),
        cmocka_unit_test(a_snapshot_of_very_many_effects_still_knows_each),
        cmocka_unit_test(damage_is_refused_or_harmless_the_tolerant_way_too),
        cmocka_unit_test(running_out_of_memory_leaves_the_world_as_it_was_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
