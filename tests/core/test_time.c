// Long steps, seeks, start ages and fixed steps.
#include "rig.h"

// Counts the calls of the world's clock, which follow the substeps that are simulated.
static double counting_clock(void *calls)
{
    return (double)++*(long *)calls;
}

static scene counted_scene(long *calls, double fixed_step, fleck_effect *effect)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.fixed_step = fixed_step;
    definition.clock = counting_clock;
    definition.clock_user = calls;
    return scene_in(&definition, effect);
}

TEST(a_long_step_under_a_fixed_step_skips_and_leaves_the_same_particles)
{
    long calls = 0, skipping_calls = 0;
    const char *text = FLOW(97) "'start':{'speed':3},'modules':[" GRAVITY ",{'type':'noise'}]";
    scene whole = counted_scene(&calls, 0.02, effect_of("%s", text)),
          skipping = counted_scene(&skipping_calls, 0.02, effect_of("%s", text));
    const int count = run(&whole, 60, 50);
    assert_int_equal(run(&skipping, 60, 1.0 / 60), count);
    for (int i = 0; i < count; i++) {
        const fleck_vec3 expected = whole.particles[i].position;
        assert_int_equal(skipping.particles[i].id, whole.particles[i].id);
        assert_vector(skipping.particles[i].position, expected.x, expected.y, expected.z, 1e-3);
    }
    assert_true(skipping_calls * 40 < calls);
    scene_end(&whole);
    scene_end(&skipping);
}

TEST(an_instance_that_cannot_skip_does_not_hold_up_one_that_can)
{
    long calls = 0;
    scene stage = counted_scene(&calls, 0.02, effect_of(FLOW(100) "'start':{'lifetime':0.5}"));
    fleck_effect *lasting = effect_of(BURST(1) "'start':{'lifetime':1000,'velocity':[1,0,0]}");
    const fleck_instance other = fleck_play(stage.world, lasting, fleck_at(0, 0, 0));
    fleck_instance_set_time_scale(stage.world, stage.instance, 0.5F);
    assert_int_equal(run(&stage, 100, 0.01), 50);
    assert_int_equal(stage.particles[49].id, 4999);

    stage.instance = other;
    look(&stage, 0);
    assert_near(stage.particles->position.x, 100, 0.01);
    scene_end(&stage);
    fleck_effect_release(lasting);
}

TEST(a_seek_skips_when_a_lifetime_follows_a_parameter_or_an_attribute)
{
    const char *const lifetimes[] = {"{'value':1,'times':'life'}", "{'value':1,'times':'own'}"};
    for (int i = 0; i < 2; i++) {
        long calls = 0;
        scene stage =
            counted_scene(&calls, 0,
                          effect_of("{'parameters':{'life':1},'emitters':[{" FLOW(
                                        10) "'attributes':{'own':{'parameter':'life'}},'start':{'"
                                            "lifetime':%s},'modules':[{'type':'noise'}]}]}",
                                    lifetimes[i]));
        fleck_instance_set_number(stage.world, stage.instance, "life", 2);
        fleck_instance_seek(stage.world, stage.instance, 86400.05);
        assert_int_equal(look(&stage, 0), 20);
        // Twelve seconds are replayed at 60 steps a second, each with a few calls.
        assert_in_range(calls, 720, 720 * 12);
        scene_end(&stage);
    }
}

TEST(a_long_step_keeps_particles_that_were_born_under_a_longer_lifetime)
{
    scene stage = scene_of("{'parameters':{'life':100},'emitters':[{" BURST(
        5) "'start':{'lifetime':{'parameter':'life'}}}]}");
    run(&stage, 0.1, 60);
    fleck_instance_set_number(stage.world, stage.instance, "life", 1);
    assert_int_equal(run(&stage, 50, 0.02), 5);
    scene_end(&stage);
}

TEST(a_long_prewarm_under_a_fixed_step_takes_the_memory_of_the_steady_state)
{
    size_t bytes[2];
    for (int i = 0; i < 2; i++) {
        fleck_world_definition definition = fleck_world_defaults();
        definition.fixed_step = 1.0 / 60;
        scene stage = scene_in(
            &definition,
            effect_of(FLOW(20000) "'prewarm':%g,'start':{'lifetime':{'min':0.5,'max':1.5}}",
                      i * 3.4));
        run(&stage, 3, 60);
        fleck_emitter_stats stats = {.size = sizeof stats};
        fleck_emitter_measure(stage.world, stage.instance, 0, &stats);
        bytes[i] = stats.bytes;
        scene_end(&stage);
    }
    assert_near((double)bytes[1] / (double)bytes[0], 1, 0.05);
}

TEST(a_start_age_is_lived)
{
    // A pull of constant strength a holds a circle of radius r at the speed √(a·r).
    scene stage = scene_of(BURST(50) "'shape':{'position':[4,0,0]},'start':{'lifetime':9,'age':{'"
                                     "min':0,'max':5},'velocity':[0,6,0]},"
                                     "'modules':[{'type':'attract','strength':9}]");
    assert_int_equal(run(&stage, 0.1, 60), 50);
    for (const fleck_particle *p = stage.particles; p < stage.particles + 50; p++)
        assert_vector(p->position, 4 * cos(1.5 * p->age), 4 * sin(1.5 * p->age), 0, 0.03);
    scene_end(&stage);
}

TEST(a_particle_with_a_start_age_has_its_trail_and_has_met_the_floor)
{
    scene stage = scene_of(
        BURST(1) "'shape':{'position':[0,1,0]},'start':{'lifetime':9,'age':3,'velocity':[2,0,0]},"
                 "'modules':[" GRAVITY ",{'type':'collide','bounce':0}],'render':{'type':'trail'}");
    run(&stage, 0.01, 100);
    assert_vector(stage.particles->position, 6.02, 0, 0, 0.01);
    assert_near(fleck_list_extra(draw(&stage), 0)->segment.end[0], 6.02 - 2 * 0.5, 0.01);
    scene_end(&stage);
}

TEST(a_particle_at_rest_keeps_its_direction)
{
    const char *const brakes[] = {
        "{'type':'drag','friction':8}", "{'type':'drag','coefficient':30}",
        "{'type':'collide','normal':[1,0,0],'position':[-0.5,0,0],'bounce':0}",
        "{'type':'limit_speed','speed':{'curve':[[0,4],[0.1,0]]}}",
        "{'type':'velocity','scale':{'curve':[[0,1],[0.1,0]]}}"};
    for (int i = 0; i < FLECK_COUNT_OF(brakes); i++) {
        scene stage = scene_of(BURST(1) "'start':{'lifetime':9,'velocity':[-4,0,0]},'modules':[%s],"
                                        "'render':{'facing':'velocity'}",
                               brakes[i]);
        run(&stage, 3, 60);
        const float *top = fleck_list_extra(draw(&stage), 0)->pose.up;
        assert_vector(fleck_xyz(top[0], top[1], top[2]), -1, 0, 0, 1e-5);
        scene_end(&stage);
    }
}

TEST(between_fixed_steps_a_ballistic_particle_is_on_its_path)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.fixed_step = 0.1;
    scene stage = scene_in(
        &definition,
        effect_of(
            BURST(1) "'start':{'lifetime':0.95,'size':0.001,'velocity':[8,0,0]},'modules':[" GRAVITY
                     ",{'type':'drag','coefficient':2}]"));
    run(&stage, 0.1, 10);
    for (int frame = 1; frame * 0.013 < 0.95; frame++) {
        fleck_world_step(stage.world, 0.013);
        const double time = frame * 0.013, gone = (1 - exp(-2 * time)) / 2;
        const fleck_draw_list *list = draw(&stage);
        assert_int_equal(list->record_count, 1);
        const float *drawn = fleck_list_record(list, 0)->position;
        assert_vector(fleck_xyz(drawn[0], drawn[1], drawn[2]), 8 * gone, -5 * (time - gone), 0,
                      1e-4);

        fleck_box box;
        assert_true(fleck_instance_bounds(stage.world, stage.instance, 0, &box));
        assert_true(box.min.x <= drawn[0] && box.max.y >= drawn[1]);
    }
    scene_end(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_step_under_a_fixed_step_skips_and_leaves_the_same_particles),
        cmocka_unit_test(an_instance_that_cannot_skip_does_not_hold_up_one_that_can),
        cmocka_unit_test(a_seek_skips_when_a_lifetime_follows_a_parameter_or_an_attribute),
        cmocka_unit_test(a_long_step_keeps_particles_that_were_born_under_a_longer_lifetime),
        cmocka_unit_test(a_long_prewarm_under_a_fixed_step_takes_the_memory_of_the_steady_state),
        cmocka_unit_test(a_start_age_is_lived),
        cmocka_unit_test(a_particle_with_a_start_age_has_its_trail_and_has_met_the_floor),
        cmocka_unit_test(a_particle_at_rest_keeps_its_direction),
        cmocka_unit_test(between_fixed_steps_a_ballistic_particle_is_on_its_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
