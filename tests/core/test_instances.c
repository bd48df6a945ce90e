// Playing and steering instances.
#include "rig.h"

#define STIRRED FLOW(200) "'start':{'speed':1},'modules':[{'type':'noise','scroll':2}]"

static uint64_t births(const scene *stage)
{
    fleck_emitter_stats stats = {.size = sizeof stats};
    assert_true(fleck_emitter_measure(stage->world, stage->instance, 0, &stats));
    return stats.births;
}

TEST(a_one_shot_frees_itself_and_its_id_goes_dead)
{
    scene stage = scene_of(BURST(10) "'start':{'lifetime':0.1}");
    fleck_instance old = stage.instance;
    fleck_transform doubled = fleck_at(0, 0, 0);
    doubled.scale = fleck_xyz(2, 2, 2);
    fleck_instance_teleport(stage.world, old, doubled);
    fleck_instance_set_tint(stage.world, old, (fleck_color){1, 0, 0, 1});
    run(&stage, 0.2, 60);
    assert_false(fleck_instance_alive(stage.world, old));
    assert_int_equal(world_stats(stage.world).instances, 0);

    stage.instance = fleck_play(stage.world, stage.effect, fleck_at(0, 0, 0));
    assert_int_equal(stage.instance.index, old.index);
    fleck_instance_kill(stage.world, old);
    fleck_instance_stop(stage.world, old);
    fleck_instance_set_tint(stage.world, old, (fleck_color){0, 0, 0, 0});
    fleck_instance_restart(stage.world, (fleck_instance){0});
    assert_int_equal(run(&stage, 0.05, 60), 10);
    assert_share(stage, p->size.x == 1 && p->color.g == 1, 1, 0);
    scene_end(&stage);
}

TEST(a_one_shot_can_be_restarted_in_the_frame_in_which_it_ends)
{
    scene stage = scene_of(BURST(10) "'start':{'lifetime':0.04}");
    for (int i = 0; i < 100; i++) {
        assert_int_equal(run(&stage, 1 / 60.0, 60), 10);
        while (fleck_instance_alive(stage.world, stage.instance))
            fleck_world_step(stage.world, 1 / 60.0);
        assert_int_equal(births(&stage), 10);
        fleck_instance_restart(stage.world, stage.instance);
    }
    scene_end(&stage);
}

TEST(a_retrigger_leaves_the_live_ones_alone)
{
    scene stage = scene_of(BURST(10) "'start':{'speed':1}");
    run(&stage, 0.5, 60);
    fleck_instance_retrigger(stage.world, stage.instance);
    assert_int_equal(run(&stage, 0.25, 60), 20);
    assert_near(stage.particles[9].age, 0.75, 1e-6);
    assert_near(stage.particles[10].age, 0.25, 1e-6);
    assert_true(stage.particles[0].velocity.x != stage.particles[10].velocity.x);
    scene_end(&stage);
}

TEST(stop_lets_the_particles_live_out_and_pause_holds_them)
{
    scene stage = scene_of(FLOW(10) "'start':{'lifetime':1}");
    run(&stage, 0.55, 60);
    fleck_instance_pause(stage.world, stage.instance, true);
    assert_int_equal(run(&stage, 5, 60), 5);
    fleck_instance_pause(stage.world, stage.instance, false);
    fleck_instance_stop(stage.world, stage.instance);
    fleck_instance_set_time_scale(stage.world, stage.instance, 0.5F);
    assert_int_equal(run(&stage, 1.6, 60), 2);
    run(&stage, 0.4, 60);
    assert_false(fleck_instance_alive(stage.world, stage.instance));
    scene_end(&stage);
}

TEST(a_teleport_leaves_nothing_along_the_jump)
{
    scene stage = scene_of(
        "'inherit_velocity':1,'emission':{'rate':600,'per_distance':5},'start':{'lifetime':9}");
    run(&stage, 0.1, 60);
    fleck_instance_teleport(stage.world, stage.instance, fleck_at(100, 0, 0));
    run(&stage, 0.1, 60);
    fleck_instance_stop(stage.world, stage.instance);
    fleck_instance_move(stage.world, stage.instance, fleck_at(200, 0, 0));
    fleck_instance_retrigger(stage.world, stage.instance);
    assert_int_equal(run(&stage, 0.1, 60), 180);
    assert_share(stage, fmodf(p->position.x, 100) == 0 && length_of(p->velocity) == 0, 1, 0);
    scene_end(&stage);
}

TEST(a_turning_instance_emits_along_its_arc)
{
    scene stage = scene_of(FLOW(100) "'shape':{'position':[2,0,0]}");
    fleck_transform turned = fleck_at(0, 0, 0);
    turned.rotation = fleck_turn(fleck_xyz(0, 0, 1), 90);
    fleck_instance_move(stage.world, stage.instance, turned);
    assert_int_equal(run(&stage, 0.1, 10), 10);
    assert_share(stage, fabs(length_of(p->position) - 2) < 1e-5, 1, 0);
    assert_vector(stage.particles[4].position, sqrt(2), sqrt(2), 0, 1e-5);
    scene_end(&stage);
}

TEST(prewarmed_particles_are_there_on_the_first_frame_at_scale)
{
    scene stage = scene_of("'prewarm':5.05," FLOW(
        10) "'shape':{'position':[1,0,0]},'start':{'lifetime':2},'modules':[" GRAVITY "]");
    fleck_transform where = fleck_at(100, 0, 0);
    where.scale = fleck_xyz(2, 2, 2);
    stage.instance = fleck_play(stage.world, stage.effect, where);
    assert_int_equal(look(&stage, 0), 20);
    assert_share(stage,
                 p->position.x == 102 && p->size.x == 2 &&
                     fabsf(p->position.y + 10 * p->age * p->age) < 1e-3,
                 1, 0);
    scene_end(&stage);
}

TEST(a_parameter_set_before_the_first_step_counts_in_the_prewarm)
{
    scene stage = scene_of("{'parameters':{'n':1},'emitters':[{'prewarm':5.001,'emission':{'rate':{"
                           "'value':10,'times':'n'}}}]}");
    fleck_instance_set_number(stage.world, stage.instance, "n", 3);
    assert_false(fleck_instance_set_number(stage.world, stage.instance, "N", 3));
    assert_int_equal(run(&stage, 0.001, 60), 30);
    scene_end(&stage);
}

TEST(a_negative_scale_mirrors)
{
    scene stage = scene_of("{'dimensions':2,'emitters':[{" BURST(
        1) "'shape':{'position':[0,20]},'start':{'lifetime':9,'velocity':[3,4]}}]}");
    fleck_transform mirrored = fleck_at(0, 0, 0);
    mirrored.scale.x = -1;
    fleck_instance_teleport(stage.world, stage.instance, mirrored);
    run(&stage, 1, 60);
    assert_vector(stage.particles[0].position, -3, 24, 0, 1e-4);
    scene_end(&stage);
}

TEST(two_plays_differ_and_a_new_world_repeats_them)
{
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        scene stage = scene_of(STIRRED);
        fleck_instance second = fleck_play(stage.world, stage.effect, fleck_at(0, 0, 0));
        run(&stage, 0.1, 60);
        float first_x = stage.particles[0].velocity.x;
        fleck_instance next = fleck_instance_next(stage.world, stage.instance);
        assert_memory_equal(&next, &second, sizeof next);
        stage.instance = second;
        look(&stage, 0);
        assert_true(stage.particles[0].velocity.x != first_x);
        hashes[i] = fleck_world_hash(stage.world);
        scene_end(&stage);
    }
    assert_true(hashes[0] == hashes[1]);
}

TEST(restart_and_seek_give_the_bits_of_the_first_run)
{
    scene stage = scene_of(STIRRED);
    run(&stage, 5, 60);
    uint64_t first = fleck_world_hash(stage.world);
    fleck_instance_restart(stage.world, stage.instance);
    assert_true(fleck_world_hash(stage.world) != first);
    run(&stage, 5, 60);
    assert_true(fleck_world_hash(stage.world) == first);
    run(&stage, 1, 7);
    fleck_instance_seek(stage.world, stage.instance, 5);
    assert_true(fleck_world_hash(stage.world) == first);
    fleck_instance_seek(stage.world, stage.instance, 1e6 + 0.0025);
    assert_int_equal(look(&stage, 0), 200);
    scene_end(&stage);
}

TEST(the_game_can_emit_by_hand_with_values_of_its_own)
{
    scene stage = scene_of(
        BURST(3) "'capacity':6,'space':'local','start':{'lifetime':9,'size':{'min':1,'max':2},'"
                 "color':{'pick':['#f00','#0f0']}},'modules':[{'type':'size','scale':2}]");
    fleck_instance_teleport(stage.world, stage.instance, fleck_at(50, 0, 0));
    run(&stage, 0.1, 60);
    const fleck_particle before = stage.particles[1];
    fleck_birth birth = fleck_birth_defaults();
    birth.given = FLECK_BIRTH_POSITION | FLECK_BIRTH_VELOCITY | FLECK_BIRTH_LIFETIME |
                  FLECK_BIRTH_WIDTH | FLECK_BIRTH_COLOR;
    birth.position = fleck_xyz(1, 2, 3);
    birth.velocity = fleck_xyz(2, 0, 0);
    birth.lifetime = 100;
    birth.width = 7;
    birth.color = (fleck_color){0, 0, 1, 0.5F};
    assert_int_equal(fleck_instance_emit(stage.world, stage.instance, 0, 5, &birth), 3);
    assert_int_equal(run(&stage, 0.5, 60), 6);
    assert_vector(stage.particles[5].position, 2, 2, 3, 1e-3);
    assert_true(stage.particles[5].size.x == 14 && stage.particles[5].color.b == 1 &&
                stage.particles[5].lifetime == 100);
    assert_true(stage.particles[1].size.x == before.size.x &&
                stage.particles[1].color.r == before.color.r);
    assert_int_equal(run(&stage, 50, 1 / 50.0), 3);
    scene_end(&stage);
}

TEST(a_kept_instance_waits_for_the_game)
{
    scene stage = scene_of("'loop':false");
    fleck_play_definition play = fleck_play_defaults();
    play.keep = true;
    stage.instance = fleck_play_with(stage.world, stage.effect, &play, NULL);
    run(&stage, 3, 60);
    assert_int_equal(world_stats(stage.world).instances, 1);
    assert_int_equal(fleck_instance_emit(stage.world, stage.instance, 0, 2, NULL), 2);
    fleck_instance_stop(stage.world, stage.instance);
    run(&stage, 1.1, 60);
    assert_int_equal(world_stats(stage.world).instances, 0);
    scene_end(&stage);
}

TEST(instances_outlive_the_games_hold_on_their_effect_and_can_change_it)
{
    const char *text = "{'parameters':{'n':1},'emitters':[{'emission':{'rate':{'value':%d,'times':'"
                       "n'}},'start':{'lifetime':9}}]}";
    scene stage = scene_of(text, 10);
    const fleck_effect *old = stage.effect;
    fleck_effect_release(stage.effect);
    fleck_instance_set_number(stage.world, stage.instance, "n", 2);
    assert_int_equal(run(&stage, 1.01, 60), 20);
    stage.effect = effect_of(text, 30);
    assert_true(fleck_world_replace_effect(stage.world, old, stage.effect, NULL));
    assert_int_equal(look(&stage, 0), 60);
    scene_end(&stage);
}

TEST(numbers_that_are_not_finite_are_ignored)
{
    scene stage = scene_of("{'parameters':{'n':1},'emitters':[{" FLOW(10) "}]}");
    run(&stage, 0.5, 60);
    uint64_t hash = fleck_world_hash(stage.world);
    fleck_instance_move(stage.world, stage.instance, fleck_at(NAN, 0, 0));
    fleck_instance_teleport(stage.world, stage.instance, fleck_at(0, INFINITY, 0));
    fleck_instance_set_time_scale(stage.world, stage.instance, -1);
    fleck_instance_seek(stage.world, stage.instance, NAN);
    assert_false(fleck_instance_set_number(stage.world, stage.instance, "n", NAN));
    assert_false(fleck_instance_alive(stage.world,
                                      fleck_play(stage.world, stage.effect, fleck_at(NAN, 0, 0))));
    assert_true(fleck_world_hash(stage.world) == hash);
    scene_end(&stage);
}

// Each turn of a period takes a substep, and a late clock cannot tell two turns apart.
TEST(huge_steps_of_a_short_period_come_to_an_end)
{
    for (int late = 0; late < 2; late++) {
        scene stage = scene_of("'start':{'lifetime':%g}", late ? 0.001 : 1e9);
        fleck_instance_kill(stage.world, stage.instance);
        fleck_play_definition play = fleck_play_defaults();
        play.period = 0.001;
        play.keep = true;
        const fleck_instance loop = fleck_play_with(stage.world, stage.effect, &play, NULL);
        fleck_instance_emit(stage.world, loop, 0, 1, NULL);
        const int steps = late ? 30000 : 1;
        for (int i = 0; i < steps; i++)
            fleck_world_step(stage.world, 1e9);
        fleck_instance_stats stats = {.size = sizeof stats};
        assert_true(fleck_instance_measure(stage.world, loop, &stats));
        assert_near(stats.time, steps * 1e9, 1);
        scene_end(&stage);
    }
}

TEST(a_reload_reaches_a_stopped_and_a_retriggered_instance)
{
    scene stage = scene_of(BURST(50) "'start':{'lifetime':1,'size':1}");
    fleck_effect *newer = effect_of(BURST(50) "'start':{'lifetime':1,'size':2}");
    const fleck_instance retriggered = stage.instance;
    run(&stage, 0.9, 60);
    fleck_instance_retrigger(stage.world, retriggered);
    const fleck_instance stopped = fleck_play(stage.world, stage.effect, fleck_at(0, 0, 0));
    run(&stage, 0.3, 60);
    fleck_instance_retrigger(stage.world, retriggered);
    fleck_instance_stop(stage.world, stopped);
    assert_int_equal(run(&stage, 0.3, 60), 100);

    assert_true(fleck_world_replace_effect(stage.world, stage.effect, newer, NULL));
    assert_int_equal(look(&stage, 0), 100);
    assert_near(stage.particles[0].size.x, 2, 0);
    assert_near(stage.particles[0].age, 0.6, 1e-4);
    assert_near(stage.particles[99].age, 0.3, 1e-4);

    stage.instance = stopped;
    assert_int_equal(look(&stage, 0), 50);
    assert_near(stage.particles->size.x, 1, 0);
    fleck_instance_restart(stage.world, stopped);
    assert_int_equal(run(&stage, 0.1, 60), 50);
    assert_near(stage.particles->size.x, 2, 0);
    scene_end(&stage);
    fleck_effect_release(newer);
}

TEST(instances_can_be_killed_and_played_while_they_are_walked)
{
    scene stage = scene_of(FLOW(10) "'name':'old'");
    fleck_effect *other = effect_of(FLOW(10) "'name':'new'");
    for (int i = 1; i < 40; i++)
        fleck_play(stage.world, stage.effect, fleck_at(0, 0, 0));

    int killed = 0;
    for (fleck_instance id = fleck_instance_next(stage.world, (fleck_instance){0}); id.generation;
         id = fleck_instance_next(stage.world, id)) {
        fleck_instance_stats stats = {.size = sizeof stats};
        assert_true(fleck_instance_measure(stage.world, id, &stats));
        if (stats.effect == other)
            continue;
        fleck_instance_kill(stage.world, id);
        if (killed++ % 4)
            fleck_play(stage.world, other, fleck_at(0, 0, 0));
    }
    assert_int_equal(killed, 40);
    assert_int_equal(world_stats(stage.world).instances, 30);
    scene_end(&stage);
    fleck_effect_release(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_one_shot_frees_itself_and_its_id_goes_dead),
        cmocka_unit_test(a_one_shot_can_be_restarted_in_the_frame_in_which_it_ends),
        cmocka_unit_test(a_retrigger_leaves_the_live_ones_alone),
        cmocka_unit_test(stop_lets_the_particles_live_out_and_pause_holds_them),
        cmocka_unit_test(a_teleport_leaves_nothing_along_the_jump),
        cmocka_unit_test(a_turning_instance_emits_along_its_arc),
        cmocka_unit_test(prewarmed_particles_are_there_on_the_first_frame_at_scale),
        cmocka_unit_test(a_parameter_set_before_the_first_step_counts_in_the_prewarm),
        cmocka_unit_test(a_negative_scale_mirrors),
        cmocka_unit_test(two_plays_differ_and_a_new_world_repeats_them),
        cmocka_unit_test(restart_and_seek_give_the_bits_of_the_first_run),
        cmocka_unit_test(the_game_can_emit_by_hand_with_values_of_its_own),
        cmocka_unit_test(a_kept_instance_waits_for_the_game),
        cmocka_unit_test(instances_outlive_the_games_hold_on_their_effect_and_can_change_it),
        cmocka_unit_test(numbers_that_are_not_finite_are_ignored),
        cmocka_unit_test(huge_steps_of_a_short_period_come_to_an_end),
        cmocka_unit_test(a_reload_reaches_a_stopped_and_a_retriggered_instance),
        cmocka_unit_test(instances_can_be_killed_and_played_while_they_are_walked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
