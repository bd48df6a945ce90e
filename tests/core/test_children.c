// Sub-emitters and events.
#include "rig.h"

static scene family(const char *parent, const char *spawn, const char *child)
{
    return scene_of(
        "{'emitters':[{" BURST(
            1) "%s,'modules':[{'type':'spawn','emitter':'child',%s]},{'name':'child',%s}]}",
        parent, spawn, child);
}

TEST(children_along_a_life_lie_on_the_parents_path)
{
    scene stage = family("'start':{'lifetime':1.05,'velocity':[10,0,0]}",
                         "'on':'life','rate':10}," GRAVITY, "'start':{'lifetime':9}");
    run(&stage, 2, 7);
    assert_int_equal(look(&stage, 1), 10);
    for (int k = 1; k <= 10; k++) {
        assert_vector(stage.particles[k - 1].position, k, -0.05 * k * k, 0, 1e-4);
        assert_near(stage.particles[k - 1].age, 2 - k / 10.0, 1e-5);
    }
    scene_end(&stage);
}

TEST(a_child_inherits_shares_of_velocity_colour_and_size)
{
    scene stage = family("'start':{'lifetime':0.5,'velocity':[8,0,0],'size':5,'color':[0,1,1,1]}",
                         "'inherit':{'velocity':0.25,'color':0.5,'size':1}}",
                         "'start':{'size':2,'velocity':[0,1,0]}");
    run(&stage, 1, 1);
    assert_int_equal(look(&stage, 1), 1);
    assert_vector(stage.particles[0].position, 5, 0.5, 0, 1e-5);
    assert_near(stage.particles[0].size.x, 10, 0);
    assert_near(stage.particles[0].color.r, 0.5, 0);
    scene_end(&stage);
}

TEST(on_a_collision_the_childs_up_is_the_normal)
{
    scene stage =
        family("'start':{'velocity':[10,0,0]}",
               "'on':'collision'},{'type':'collide','position':[2.5,0,0],'normal':[-1,0,0]}",
               "'shape':{'type':'cone','angle':0},'start':{'speed':2}");
    run(&stage, 0.5, 7);
    assert_int_equal(look(&stage, 1), 1);
    assert_vector(stage.particles[0].position, 2, 0, 0, 1e-3);
    scene_end(&stage);
}

TEST(a_death_by_collision_is_at_the_contact)
{
    scene stage = family(
        "'start':{'velocity':[10,0,0]}",
        "'on':'death'},{'type':'collide','position':[2.55,0,0],'normal':[-1,0,0],'life_loss':1}",
        "'loop':true");
    assert_int_equal(run(&stage, 0.5, 30), 0);
    assert_int_equal(look(&stage, 1), 1);
    assert_near(stage.particles[0].position.x, 2.55, 1e-3);
    assert_near(stage.particles[0].age, 0.245, 1e-4);
    scene_end(&stage);
}

TEST(a_local_parent_leaves_its_child_where_the_instance_was)
{
    scene stage = family("'space':'local','events':{'death':true},'start':{'lifetime':0.53}",
                         "'on':'death'}", "'loop':true");
    fleck_instance_move(stage.world, stage.instance, fleck_at(10, 0, 0));
    run(&stage, 1, 1);
    assert_int_equal(look(&stage, 1), 1);
    assert_vector(stage.particles[0].position, 5.3, 0, 0, 1e-5);
    assert_vector(fleck_world_event(stage.world, 0)->position, 5.3, 0, 0, 1e-5);
    scene_end(&stage);
}

TEST(three_generations_pass_within_one_step)
{
    const double rates[] = {1, 60};
    double sums[2] = {0};
    for (int i = 0; i < 2; i++) {
        scene stage = scene_of("{'emitters':[{'name':'c','start':{'speed':1}},"
                               "{'name':'b','start':{'lifetime':0.2,'speed':1},'modules':[{'type':'"
                               "spawn','emitter':'c','count':4}]},"
                               "{" FLOW(4) "'loop':false,'duration':0.3,'modules':[{'type':'spawn',"
                                           "'emitter':'b','on':'birth','count':3}]}]}");
        assert_int_equal(run(&stage, 1, rates[i]), 12);
        for (int k = 0; k < 12; k++) {
            assert_near(stage.particles[k].age, 0.55, 1e-5);
            sums[i] += stage.particles[k].position.x;
        }
        scene_end(&stage);
    }
    assert_near(sums[0], sums[1], 1e-4);
}

TEST(a_chance_is_drawn_for_each_event)
{
    scene stage = scene_of("{'emitters':[{'name':'child'},{" BURST(
        10000) "'modules':[{'type':'spawn','emitter':'child','on':'birth','probability':0.3,'count'"
               ":2}]}]}");
    assert_near(run(&stage, 0.1, 60), 6000, 300);
    scene_end(&stage);
}

TEST(events_say_who_and_where_and_can_be_muted)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.event_capacity = 4;
    scene stage = scene_in(&definition, effect_of("{'emitters':[{},{" FLOW(
                                            1) "'events':{'birth':true,'death':true},'start':{'"
                                               "lifetime':0.25,'velocity':[4,0,0]}}]}"));
    fleck_instance_kill(stage.world, stage.instance);
    fleck_play_definition play = fleck_play_defaults();
    play.user = 42;
    play.transform = fleck_at(0, 3, 0);
    stage.instance = fleck_play_with(stage.world, stage.effect, &play, NULL);
    fleck_world_step(stage.world, 1.5);
    const fleck_event *birth = fleck_world_event(stage.world, 0),
                      *death = fleck_world_event(stage.world, 1);
    assert_true(birth->kind == FLECK_EVENT_BIRTH && death->kind == FLECK_EVENT_DEATH &&
                death->user == 42 && death->emitter == 1 && death->particle == 0);
    assert_memory_equal(&death->instance, &stage.instance, sizeof stage.instance);
    assert_vector(birth->position, 0, 3, 0, 1e-6);
    assert_vector(death->position, 1, 3, 0, 1e-6);
    fleck_world_mute_events(stage.world, true);
    fleck_world_step(stage.world, 1);
    assert_null(fleck_world_event(stage.world, 0));
    fleck_world_mute_events(stage.world, false);
    fleck_instance_seek(stage.world, stage.instance, 5.5);
    assert_null(fleck_world_event(stage.world, 0));
    for (int i = 0; i < 2; i++)
        fleck_play(stage.world, stage.effect, fleck_at(0, 0, 0));
    fleck_world_step(stage.world, 1.3);
    assert_int_equal(world_stats(stage.world).dropped_events, 2);
    scene_end(&stage);
}

TEST(a_child_can_inherit_the_motion_that_is_seen)
{
    for (int seen = 0; seen < 2; seen++) {
        scene stage = scene_of("{'emitters':[{'name':'child','start':{'lifetime':9}},{" BURST(
                                   1) "'start':{'lifetime':0.51,'velocity':[0,2,0]},'modules':["
                                      "{'type':'velocity','velocity':[6,0,0]},{'type':'spawn','"
                                      "emitter':'child','inherit':{'%s':0.5}}]}]}",
                               seen ? "motion" : "velocity");
        assert_int_equal(run(&stage, 1, 60), 1);
        assert_vector(stage.particles->velocity, seen ? 3 : 0, 1, 0, 1e-3);
        scene_end(&stage);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(children_along_a_life_lie_on_the_parents_path),
        cmocka_unit_test(a_child_inherits_shares_of_velocity_colour_and_size),
        cmocka_unit_test(on_a_collision_the_childs_up_is_the_normal),
        cmocka_unit_test(a_death_by_collision_is_at_the_contact),
        cmocka_unit_test(a_local_parent_leaves_its_child_where_the_instance_was),
        cmocka_unit_test(three_generations_pass_within_one_step),
        cmocka_unit_test(a_chance_is_drawn_for_each_event),
        cmocka_unit_test(events_say_who_and_where_and_can_be_muted),
        cmocka_unit_test(a_child_can_inherit_the_motion_that_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
