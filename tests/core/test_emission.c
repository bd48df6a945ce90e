// When particles are born.
#include "rig.h"

static const double RATES[] = {0.7, 7, 60, 144, 1000};

TEST(rates_and_bursts_give_the_same_particles_at_any_frame_rate)
{
    const char *text = "'duration':0.7,'emission':{'jitter':0.8,'rate':{'curve':[[0,10],[0.4,90],["
                       "1,0]],'interpolation':'smooth'},"
                       "'bursts':[{'time':0.2,'count':{'min':1,'max':6},'cycles':3,'interval':0.11,"
                       "'probability':0.7}]},"
                       "'start':{'lifetime':9,'speed':{'min':1,'max':2}}";
    scene reference = scene_of("%s", text);
    assert_true(run(&reference, 2.05, 60) > 100);
    for (int i = 0; i < FLECK_COUNT_OF(RATES); i++) {
        scene stage = scene_of("%s", text);
        assert_int_equal(run(&stage, 2.05, RATES[i]), reference.count);
        for (int k = 0; k < stage.count; k++) {
            assert_near(stage.particles[k].age, reference.particles[k].age, 1e-3);
            assert_near(stage.particles[k].velocity.x, reference.particles[k].velocity.x, 0);
        }
        scene_end(&stage);
    }
    scene_end(&reference);
}

TEST(a_particle_is_born_when_the_integral_reaches_its_number)
{
    // The rate is 50·t, so the k-th comes at √(k / 25).
    scene stage =
        scene_of("'duration':2,'emission':{'rate':{'from':0,'to':100}},'start':{'lifetime':9}");
    assert_int_equal(run(&stage, 1.5, 7), 56);
    for (int k = 1; k <= 56; k++)
        assert_near(stage.particles[k - 1].age, 1.5 - sqrt(k / 25.0), 1e-5);
    scene_end(&stage);
}

TEST(a_birth_at_the_very_end_of_a_step_belongs_to_it)
{
    for (int i = 0; i < FLECK_COUNT_OF(RATES); i++) {
        scene stage = scene_of(FLOW(0.7) "'start':{'lifetime':99}");
        assert_int_equal(run(&stage, 10, RATES[i]), 7);
        scene_end(&stage);
    }
}

TEST(jitter_brings_each_birth_forward_within_its_interval)
{
    scene stage = scene_of("'emission':{'rate':100,'jitter':0.5},'start':{'lifetime':99}");
    double early = 0;
    assert_int_equal(run(&stage, 10.001, 60), 1000);
    for (int k = 0; k < 1000; k++) {
        double share = (k + 1) - (10.001 - stage.particles[k].age) * 100;
        assert_near(share, 0.25, 0.251);
        early += share / 1000;
    }
    assert_near(early, 0.25, 0.02);
    scene_end(&stage);
}

TEST(a_rate_held_at_zero_banks_nothing)
{
    scene stage = scene_of(
        "{'parameters':{'on':0},'emitters':[{'emission':{'rate':{'value':100,'times':'on'}}}]}");
    assert_int_equal(run(&stage, 10, 60), 0);
    assert_true(fleck_instance_set_number(stage.world, stage.instance, "on", 1));
    assert_int_equal(run(&stage, 0.025, 40), 2);
    scene_end(&stage);
}

TEST(endless_cycles_stop_at_the_end_of_each_loop)
{
    scene stage = scene_of("'emission':{'bursts':[{'time':0.5,'count':1,'cycles':0,'interval':0.1}]"
                           "},'start':{'lifetime':9}");
    assert_int_equal(run(&stage, 2.25, 7), 10);
    scene_end(&stage);
}

TEST(a_full_pool_drops_and_counts_and_gives_no_number)
{
    scene stage = scene_of(
        "'capacity':10,'duration':1,'emission':{'bursts':[{'count':25}]},'start':{'lifetime':0.5}");
    assert_int_equal(run(&stage, 1.2, 60), 10);
    assert_int_equal(stage.particles[0].id, 10);
    assert_int_equal(world_stats(stage.world).dropped, 30);
    scene_end(&stage);
}

TEST(a_lifetime_that_is_not_positive_gives_no_particle)
{
    scene stage = scene_of(BURST(10000) "'start':{'lifetime':{'min':-300,'max':100}}");
    assert_near(run(&stage, 0.01, 60), 2500, 150);
    scene_end(&stage);
}

TEST(births_that_never_live_are_not_all_tried)
{
    // A billion a second, each already older than its lifetime, would never fill the pool.
    scene stage = scene_of(FLOW(1e9) "'capacity':100,'start':{'lifetime':1,'age':2}");
    assert_int_equal(run(&stage, 0.1, 10), 0);
    assert_in_range(world_stats(stage.world).dropped, 98000000, 99000000);
    scene_end(&stage);
}

TEST(a_long_step_keeps_all_the_survivors_of_a_crowd)
{
    // Of 3,000,000 births in the step, with lifetimes even over its length, half are left.
    scene stage = scene_of(FLOW(3e6) "'start':{'lifetime':{'min':0,'max':1}}");
    fleck_world_step(stage.world, 1);
    assert_near((double)world_stats(stage.world).particles, 1500000, 4000);
    assert_int_equal(world_stats(stage.world).dropped, 0);
    scene_end(&stage);
}

TEST(a_huge_step_keeps_numbers_and_instants)
{
    scene stage = scene_of(
        "'emission':{'rate':10,'bursts':[{'time':0.55,'count':5}]},'start':{'lifetime':0.32}");
    assert_int_equal(run(&stage, 5000.05, 1e-9), 3);
    assert_int_equal(stage.particles[2].id, 5000 * 15 - 1);
    assert_near(stage.particles[2].age, 0.05, 1e-5);
    scene_end(&stage);
}

TEST(ages_gather_no_rounding_over_a_long_life)
{
    scene stage = scene_of(BURST(1) "'start':{'lifetime':1000}");
    run(&stage, 100, 1000);
    assert_near(stage.particles[0].age, 100, 2e-5);
    scene_end(&stage);
}

TEST(a_period_repeats_the_picture)
{
    scene stage = scene_of("'emission':{'rate':33.3,'bursts':[{'count':3}]},'start':{'lifetime':1."
                           "3,'speed':{'min':1,'max':2}},"
                           "'modules':[{'type':'noise','scroll':1}]");
    fleck_play_definition play = fleck_play_defaults();
    play.period = 0.5;
    stage.instance = fleck_play_with(stage.world, stage.effect, &play, NULL);
    fleck_particle before[200];
    int count = run(&stage, 2.1, 30);
    assert_in_range(count, 40, 200);
    memcpy(before, stage.particles, (size_t)count * sizeof *before);
    assert_int_equal(run(&stage, 0.5, 30), count);
    for (int i = 0; i < count; i++)
        assert_vector(stage.particles[i].position, before[i].position.x, before[i].position.y,
                      before[i].position.z, 1e-3);
    scene_end(&stage);
}

TEST(a_burst_may_fire_in_the_first_loop_or_in_the_later_ones)
{
    scene stage = scene_of("'emission':{'bursts':[{'count':1,'loops':'first'},"
                           "{'time':0.25,'count':10,'loops':'later'}]},'start':{'lifetime':9}");
    assert_int_equal(run(&stage, 0.9, 60), 1);
    assert_int_equal(run(&stage, 2, 7), 21);
    scene_end(&stage);
}

TEST(a_burst_that_tops_up_keeps_a_least_count_beside_a_rate)
{
    for (int i = 0; i < FLECK_COUNT_OF(RATES); i++) {
        scene stage =
            scene_of("'emission':{'rate':5,'bursts':[{'count':40,'top_up':true,'cycles':0,"
                     "'interval':0.01}]},'start':{'lifetime':{'min':0.5,'max':1.5}}");
        for (int second = 0; second < 3; second++)
            assert_near(run(&stage, 1, RATES[i]), 42, 4.5);
        scene_end(&stage);
    }

    scene stage =
        scene_of("'emission':{'rate':100,'bursts':[{'time':0.5,'count':40,'top_up':true}]}");
    assert_int_equal(run(&stage, 0.605, 60), 60);
    scene_end(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_and_bursts_give_the_same_particles_at_any_frame_rate),
        cmocka_unit_test(a_particle_is_born_when_the_integral_reaches_its_number),
        cmocka_unit_test(a_birth_at_the_very_end_of_a_step_belongs_to_it),
        cmocka_unit_test(jitter_brings_each_birth_forward_within_its_interval),
        cmocka_unit_test(a_rate_held_at_zero_banks_nothing),
        cmocka_unit_test(endless_cycles_stop_at_the_end_of_each_loop),
        cmocka_unit_test(a_full_pool_drops_and_counts_and_gives_no_number),
        cmocka_unit_test(a_lifetime_that_is_not_positive_gives_no_particle),
        cmocka_unit_test(births_that_never_live_are_not_all_tried),
        cmocka_unit_test(a_long_step_keeps_all_the_survivors_of_a_crowd),
        cmocka_unit_test(a_huge_step_keeps_numbers_and_instants),
        cmocka_unit_test(ages_gather_no_rounding_over_a_long_life),
        cmocka_unit_test(a_period_repeats_the_picture),
        cmocka_unit_test(a_burst_may_fire_in_the_first_loop_or_in_the_later_ones),
        cmocka_unit_test(a_burst_that_tops_up_keeps_a_least_count_beside_a_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
