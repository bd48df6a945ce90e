// Quality, priorities, and the budgets of particles, instances and time.
#include "rig.h"

#define SCENERY FLOW(1000) "'start':{'lifetime':1}"

static fleck_instance play_as(fleck_world *world, fleck_effect *effect, float z, int priority,
                              bool essential)
{
    fleck_play_definition definition = fleck_play_defaults();
    definition.transform = fleck_at(0, 0, z);
    definition.priority = priority;
    definition.essential = essential;
    return fleck_play_with(world, effect, &definition, NULL);
}

static scene at_quality(float quality, const char *text)
{
    scene stage = scene_of("%s", text);
    assert_true(fleck_world_set_quality(stage.world, quality));
    run(&stage, 0.5, 60);
    return stage;
}

TEST(a_lower_quality_is_a_subset_of_a_higher)
{
    const char *const text =
        FLOW(8000) "'shape':{'type':'sphere'},'start':{'lifetime':1,'speed':{'min':1,'max':2}}";
    scene low = at_quality(0.25F, text), high = at_quality(0.6F, text);
    assert_near(low.count, 1000, 100);
    assert_near(high.count, 2400, 100);
    assert_int_equal(world_stats(low.world).thinned + (uint64_t)low.count, 4000);
    for (int i = 0, j = 0; i < low.count; i++) {
        while (j < high.count - 1 && high.particles[j].id < low.particles[i].id)
            j++;
        assert_int_equal(low.particles[i].id, high.particles[j].id);
        assert_memory_equal(&low.particles[i].position, &high.particles[j].position,
                            sizeof(fleck_vec3));
    }
    scene_end(&low);
    scene_end(&high);
}

TEST(some_births_are_never_thinned)
{
    const struct {
        const char *text;
        int count;
    } cases[] = {{BURST(40) "'start':{'lifetime':1}", 1},
                 {BURST(40) "'thin':false,'start':{'lifetime':1}", 40},
                 {BURST(40) "'render':{'type':'ribbon'},'start':{'lifetime':1}", 40},
                 {BURST(40) "'events':{'death':true},'start':{'lifetime':1}", 40},
                 {BURST(40) "'min_quality':0.1,'thin':false,'start':{'lifetime':1}", 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scene stage = at_quality(0, cases[i].text);
        assert_int_equal(stage.count, cases[i].count);
        scene_end(&stage);
    }
}

TEST(scenery_never_costs_a_muzzle_flash)
{
    fleck_effect *flash = effect_of(BURST(20) "'start':{'lifetime':0.05}");
    // By its priority, by being essential, or with a viewer by being a one-shot.
    for (int way = 0; way < 3; way++) {
        scene stage = scene_of(SCENERY);
        fleck_world_set_budget(stage.world, 300);
        if (way == 2)
            look_along_z(stage.world, -1);
        step_world(stage.world, 1);
        for (int shot = 0; shot < 100; shot++) {
            const fleck_instance id = play_as(stage.world, flash, -5, way == 0, way == 1);
            step_world(stage.world, 1 / 60.0);
            assert_int_equal(instance_stats(stage.world, id).particles, 20);
            assert_in_range(world_stats(stage.world).particles, 250, 300);
            step_world(stage.world, 0.1);
        }
        assert_true(world_stats(stage.world).dropped > 0);
        scene_end(&stage);
    }
    fleck_effect_release(flash);
}

TEST(a_budget_that_is_lowered_takes_from_the_lowest_priority)
{
    scene stage = scene_of(SCENERY);
    const fleck_instance high = play_as(stage.world, stage.effect, 0, 1, false);
    step_world(stage.world, 2);
    fleck_world_set_budget(stage.world, 1200);
    step_world(stage.world, 1 / 60.0);
    assert_near((double)instance_stats(stage.world, high).particles, 1000, 1);
    assert_in_range(world_stats(stage.world).particles, 1150, 1200);

    fleck_world_set_budget(stage.world, SIZE_MAX);
    step_world(stage.world, 1.1);
    assert_near((double)world_stats(stage.world).particles, 2000, 2);
    scene_end(&stage);
}

TEST(a_cap_on_instances_keeps_the_most_significant)
{
    scene stage = scene_of("{'detail':{'max_instances':2},'emitters':[{" SCENERY "}]}");
    fleck_world *world = stage.world;
    fleck_instance_kill(world, stage.instance);
    look_along_z(world, -1);
    const fleck_instance near = play_as(world, stage.effect, -5, 0, false),
                         far = play_as(world, stage.effect, -50, 0, false);
    assert_false(fleck_instance_alive(world, play_as(world, stage.effect, -60, 0, false)));

    const fleck_instance middle = play_as(world, stage.effect, -20, 0, false);
    assert_true(fleck_instance_alive(world, near) && fleck_instance_alive(world, middle));
    assert_false(fleck_instance_alive(world, far));

    assert_true(fleck_instance_alive(world, play_as(world, stage.effect, -90, 1, false)));
    assert_false(fleck_instance_alive(world, middle));
    assert_int_equal(world_stats(world).refused, 3);
    scene_end(&stage);
}

TEST(a_time_budget_lowers_detail_until_the_frame_fits)
{
    // A machine on which a particle costs a microsecond.
    scene stage = scene_of(SCENERY);
    for (int frame = 0; frame < 900; frame++) {
        step_world(stage.world, 1 / 60.0);
        assert_true(fleck_world_fit_time(
            stage.world, (double)world_stats(stage.world).particles * 1e-6, 400e-6));
        if (frame > 600)
            assert_in_range(world_stats(stage.world).particles, 300, 450);
    }
    assert_near(world_stats(stage.world).quality, 0.38, 0.08);

    assert_true(fleck_world_fit_time(stage.world, 0, 0));
    assert_near(run(&stage, 1.1, 60), 1000, 1);
    scene_end(&stage);
}

TEST(numbers_that_are_not_finite_change_nothing)
{
    scene stage = scene_of(SCENERY);
    const float bad[] = {NAN, INFINITY, -1};
    for (int i = 0; i < 3; i++) {
        assert_false(fleck_world_set_quality(stage.world, bad[i]));
        assert_false(fleck_world_fit_time(stage.world, bad[i], 1));
        assert_false(fleck_world_fit_time(stage.world, 1, bad[i]));
    }
    assert_false(fleck_world_set_quality(stage.world, 1.5F));
    assert_near(run(&stage, 2, 60), 1000, 1);
    scene_end(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lower_quality_is_a_subset_of_a_higher),
        cmocka_unit_test(some_births_are_never_thinned),
        cmocka_unit_test(scenery_never_costs_a_muzzle_flash),
        cmocka_unit_test(a_budget_that_is_lowered_takes_from_the_lowest_priority),
        cmocka_unit_test(a_cap_on_instances_keeps_the_most_significant),
        cmocka_unit_test(a_time_budget_lowers_detail_until_the_frame_fits),
        cmocka_unit_test(numbers_that_are_not_finite_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
