// Viewers: what sleeps and thins, and that nothing pops.
#include "rig.h"

#define FIRE FLOW(100) "'shape':{'type':'cone'},'start':{'lifetime':1,'speed':1,'size':0.2}"
#define BLAST                                                                                      \
    BURST(50)                                                                                      \
    "'start':{'lifetime':2,'speed':0,'size':0.5},'modules':[{'type':'force','acceleration':[0,-1," \
    "0]}]"

// One instance at `z`, in a world whose viewer looks along -Z.
static scene watched(fleck_effect *effect, float z)
{
    scene stage = scene_in(NULL, effect);
    fleck_instance_kill(stage.world, stage.instance);
    look_along_z(stage.world, -1);
    stage.instance = fleck_play(stage.world, effect, fleck_at(0, 0, z));
    return stage;
}

static bool sleeps(const scene *stage)
{
    return instance_stats(stage->world, stage->instance).asleep;
}

TEST(what_no_viewer_sees_sleeps)
{
    // In sight, behind the eye, and past the far plane.
    const float places[] = {-10, 10, -110};
    for (int i = 0; i < 3; i++) {
        scene stage = watched(effect_of(FIRE), places[i]);
        step_world(stage.world, 2);
        assert_int_equal(sleeps(&stage), i > 0);
        assert_int_equal(world_stats(stage.world).asleep, i > 0);
        assert_near((double)world_stats(stage.world).particles, i ? 0 : 100, 1);
        assert_near(instance_stats(stage.world, stage.instance).time, 2, 1e-6);
        scene_end(&stage);
    }
}

TEST(a_fire_that_comes_into_view_is_already_burning)
{
    scene stage = watched(effect_of(FIRE), 10);
    step_world(stage.world, 30);
    look_along_z(stage.world, 1);
    assert_near(run(&stage, 1 / 60.0, 60), 100, 1);
    assert_share(stage, p->age < 0.5F, 0.5, 0.03);
    // Each has flown for its age from where the instance stands.
    for (int i = 0; i < stage.count; i++) {
        const fleck_vec3 at = stage.particles[i].position;
        assert_near(length_of(fleck_xyz(at.x, at.y, at.z - 10)), stage.particles[i].age, 1e-3);
    }
    scene_end(&stage);
}

TEST(a_fire_that_was_lit_unseen_has_only_grown_for_its_time)
{
    scene stage = watched(effect_of(FIRE), 10);
    step_world(stage.world, 0.5);
    look_along_z(stage.world, 1);
    assert_near(run(&stage, 0.1, 60), 60, 1);
    scene_end(&stage);
}

TEST(fires_that_wake_together_are_not_twins)
{
    scene stage = watched(effect_of(FIRE), 10);
    const fleck_instance first = stage.instance,
                         second = fleck_play(stage.world, stage.effect, fleck_at(0, 0, 10));
    step_world(stage.world, 30);
    look_along_z(stage.world, 1);
    step_world(stage.world, 1 / 60.0);

    double sums[2] = {0};
    for (int which = 0; which < 2; which++) {
        stage.instance = which ? second : first;
        for (int i = look(&stage, 0) - 1; i >= 0; i--)
            sums[which] += stage.particles[i].position.x * stage.particles[i].age;
    }
    assert_true(fabs(sums[0] - sums[1]) > 0.01);
    scene_end(&stage);
}

TEST(a_blast_wakes_at_its_age_and_one_that_ended_is_gone)
{
    // Seen at first and then not, or never seen.
    for (int seen = 0; seen < 2; seen++) {
        scene stage = watched(effect_of(BLAST), seen ? -10.F : 10.F);
        step_world(stage.world, 0.25);
        look_along_z(stage.world, seen ? 1.F : -1.F);
        step_world(stage.world, 0.75);
        assert_true(sleeps(&stage));

        look_along_z(stage.world, seen ? -1.F : 1.F);
        assert_int_equal(run(&stage, 0.5, 60), 50);
        assert_near(stage.particles[0].age, 1.5, 1e-4);
        assert_near(stage.particles[0].position.y, -1.5 * 1.5 / 2, 1e-3);

        look_along_z(stage.world, seen ? 1.F : -1.F);
        step_world(stage.world, 0.4);
        assert_true(fleck_instance_alive(stage.world, stage.instance));
        step_world(stage.world, 0.2);
        assert_false(fleck_instance_alive(stage.world, stage.instance));
        scene_end(&stage);
    }
}

TEST(particles_that_fly_into_view_are_seen)
{
    scene stage =
        watched(effect_of(BURST(1) "'start':{'lifetime':5,'speed':0,'velocity':[0,0,-10]}"), 20);
    assert_int_equal(run(&stage, 3, 60), 1);
    assert_near(stage.particles[0].position.z, -10, 1e-3);
    scene_end(&stage);
}

TEST(a_sleeper_that_is_moved_into_view_wakes_there)
{
    scene stage = watched(effect_of(FIRE), 300);
    step_world(stage.world, 3);
    fleck_instance_teleport(stage.world, stage.instance, fleck_at(0, 0, -10));
    assert_near(run(&stage, 1 / 60.0, 60), 100, 1);
    assert_share(stage, fabsf(p->position.z + 10) < 1, 1, 0);
    scene_end(&stage);
}

TEST(a_stopped_sleeper_ends)
{
    scene stage = watched(effect_of(FIRE), 10);
    step_world(stage.world, 3);
    fleck_instance_stop(stage.world, stage.instance);
    step_world(stage.world, 2.5);
    assert_int_equal(world_stats(stage.world).instances, 0);
    scene_end(&stage);
}

TEST(any_viewer_keeps_it_awake_and_with_none_all_run)
{
    scene stage = watched(effect_of(FIRE), 10);
    const fleck_camera behind = camera_along_z(1);
    assert_true(fleck_world_set_viewer(stage.world, FLECK_MAX_VIEWERS - 1, &behind));
    step_world(stage.world, 2);
    assert_false(sleeps(&stage));

    fleck_world_set_viewer(stage.world, FLECK_MAX_VIEWERS - 1, NULL);
    step_world(stage.world, 0.1);
    assert_true(sleeps(&stage));
    fleck_world_set_viewer(stage.world, 0, NULL);
    assert_near(run(&stage, 0.1, 60), 100, 1);
    scene_end(&stage);
}

TEST(an_effect_says_what_happens_when_it_is_unseen)
{
    const char *const format = "{'detail':{'unseen':'%s'},'emitters':[{" FIRE "}]}";
    scene stage = watched(effect_of(format, "run"), 10);
    assert_near(run(&stage, 2, 60), 100, 1);
    scene_end(&stage);

    stage = watched(effect_of(format, "pause"), -10);
    step_world(stage.world, 0.5);
    look_along_z(stage.world, 1);
    step_world(stage.world, 5);
    look_along_z(stage.world, -1);
    assert_near(run(&stage, 0.1, 60), 60, 1);
    scene_end(&stage);

    stage = watched(effect_of(format, "kill"), 10);
    step_world(stage.world, 0.1);
    assert_false(fleck_instance_alive(stage.world, stage.instance));
    scene_end(&stage);
}

TEST(an_effect_sets_its_own_distances)
{
    const char *const text =
        "{'detail':{'full_distance':10,'max_distance':50},'emitters':[{" FIRE "}]}";
    const float places[] = {-9, -30, -60};
    int counts[3];
    for (int i = 0; i < 3; i++) {
        scene stage = watched(effect_of("%s", text), places[i]);
        counts[i] = run(&stage, 3, 60);
        scene_end(&stage);
    }
    assert_near(counts[0], 100, 1);
    assert_in_range(counts[1], 10, 80);
    assert_int_equal(counts[2], 0);
}

TEST(what_is_small_on_the_screen_thins_and_keeps_its_coverage)
{
    // A pixel at 90 units is a tenth of a unit, and this ball is about three of them across.
    const char *const ball = FLOW(
        2000) "'shape':{'type':'sphere','radius':0.1},'start':{'lifetime':1,'speed':0,'size':0.02}";
    double areas[2];
    for (int far = 0; far < 2; far++) {
        scene stage = watched(effect_of("%s", ball), far ? -90.F : -10.F);
        step_world(stage.world, 3);
        const fleck_camera camera = camera_along_z(-1);
        const fleck_draw_list *list = fleck_view_draw(stage.view, stage.world, &camera);
        areas[far] = (double)list->record_count *
                     pow(fleck_half_to_float(fleck_list_record(list, 0)->size[0]), 2);
        assert_int_equal(world_stats(stage.world).thinning, far);
        assert_int_equal(world_stats(stage.world).thinned > 0, far);
        assert_true(far ? list->record_count < 1000 : list->record_count >= 1999);
        scene_end(&stage);
    }
    assert_near(areas[1] / areas[0], 1, 0.15);
}

TEST(a_viewer_that_is_not_finite_changes_nothing)
{
    scene stage = watched(effect_of(FIRE), -10);
    fleck_camera camera = camera_along_z(1);
    assert_false(fleck_world_set_viewer(stage.world, -1, &camera));
    assert_false(fleck_world_set_viewer(stage.world, FLECK_MAX_VIEWERS, &camera));
    camera.view[5] = NAN;
    assert_false(fleck_world_set_viewer(stage.world, 0, &camera));
    camera = camera_along_z(1);
    camera.projection[0] = INFINITY;
    assert_false(fleck_world_set_viewer(stage.world, 0, &camera));
    assert_near(run(&stage, 2, 60), 100, 1);
    scene_end(&stage);
}

TEST(sleepers_come_back_from_a_snapshot)
{
    scene stage = watched(effect_of(FIRE), 10);
    fleck_effect *effects[] = {stage.effect, effect_of(BLAST)};
    const fleck_instance blast = fleck_play(stage.world, effects[1], fleck_at(0, 0, -10));
    step_world(stage.world, 0.5);
    look_along_z(stage.world, 1);
    fleck_play(stage.world, effects[0], fleck_at(0, 0, -20));
    step_world(stage.world, 0.5);

    const size_t size = fleck_world_save(stage.world, FLECK_SNAPSHOT_FILE, NULL, 0);
    void *bytes = malloc(size);
    fleck_world_save(stage.world, FLECK_SNAPSHOT_FILE, bytes, size);
    fleck_world *other = fleck_world_create(NULL, NULL);
    assert_true(fleck_world_restore(other, bytes, size, effects, 2, NULL));
    assert_int_equal(fleck_world_hash(other), fleck_world_hash(stage.world));

    look_along_z(other, -1);
    step_world(other, 0.5);
    assert_int_equal(world_stats(other).asleep, 1);
    assert_near((double)world_stats(other).particles, 150, 1);
    assert_near(instance_stats(other, blast).time, 1.5, 1e-6);
    free(bytes);
    fleck_world_destroy(other);
    fleck_effect_release(effects[1]);
    scene_end(&stage);
}

TEST(a_prewarmed_effect_is_warmed_once_and_sleepers_hold_no_particles)
{
    scene stage =
        watched(effect_of("'prewarm':2," FLOW(1000) "'start':{'lifetime':1,'speed':1}"), -10);
    const size_t before = world_stats(stage.world).bytes;
    for (int i = 0; i < 100; i++)
        fleck_play(stage.world, stage.effect, fleck_at(0, 0, 50));
    assert_near(run(&stage, 1 / 60.0, 60), 1000, 1);
    // A particle takes at least 36 bytes.
    assert_true(world_stats(stage.world).bytes - before < 100 * 1000 * 36 / 10);
    scene_end(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_no_viewer_sees_sleeps),
        cmocka_unit_test(a_fire_that_comes_into_view_is_already_burning),
        cmocka_unit_test(a_fire_that_was_lit_unseen_has_only_grown_for_its_time),
        cmocka_unit_test(fires_that_wake_together_are_not_twins),
        cmocka_unit_test(a_blast_wakes_at_its_age_and_one_that_ended_is_gone),
        cmocka_unit_test(particles_that_fly_into_view_are_seen),
        cmocka_unit_test(a_sleeper_that_is_moved_into_view_wakes_there),
        cmocka_unit_test(a_stopped_sleeper_ends),
        cmocka_unit_test(any_viewer_keeps_it_awake_and_with_none_all_run),
        cmocka_unit_test(an_effect_says_what_happens_when_it_is_unseen),
        cmocka_unit_test(an_effect_sets_its_own_distances),
        cmocka_unit_test(what_is_small_on_the_screen_thins_and_keeps_its_coverage),
        cmocka_unit_test(a_viewer_that_is_not_finite_changes_nothing),
        cmocka_unit_test(sleepers_come_back_from_a_snapshot),
        cmocka_unit_test(a_prewarmed_effect_is_warmed_once_and_sleepers_hold_no_particles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
