// What belongs to the world: steps, the budget, screen coordinates and the fixed step.
#include "rig.h"

TEST(a_bad_step_is_refused_and_changes_nothing)
{
    const double steps[] = {-1, NAN, INFINITY, 2e9};
    scene stage = scene_of(FLOW(100));
    run(&stage, 0.5, 60);
    uint64_t hash = fleck_world_hash(stage.world);
    for (int i = 0; i < FLECK_COUNT_OF(steps); i++)
        assert_false(fleck_world_step(stage.world, steps[i]));
    assert_true(fleck_world_hash(stage.world) == hash);
    scene_end(&stage);
}

TEST(standing_time_leaves_the_draw_list_as_it_is)
{
    fleck_record before[50];
    scene stage =
        scene_of(FLOW(100) "'start':{'speed':1,'spin':9},'modules':[{'type':'noise','scroll':1}]");
    run(&stage, 0.505, 60);
    assert_int_equal(draw(&stage)->record_count, 50);
    memcpy(before, draw(&stage)->records, sizeof before);
    for (int i = 0; i < 200; i++) {
        fleck_instance_set_time_scale(stage.world, stage.instance, i < 100 ? 1.F : 0.F);
        fleck_world_step(stage.world, i < 100 ? 0 : 0.1);
        assert_memory_equal(draw(&stage)->records, before, sizeof before);
    }
    scene_end(&stage);
}

TEST(all_instances_share_one_budget)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.particle_budget = 200;
    scene stage = scene_in(&definition, effect_of(BURST(150) "'start':{'lifetime':1}"));
    fleck_instance first = stage.instance;
    stage.instance = fleck_play(stage.world, stage.effect, fleck_at(0, 0, 0));
    assert_int_equal(run(&stage, 0.1, 60), 50);
    assert_int_equal(world_stats(stage.world).dropped, 100);
    fleck_instance_kill(stage.world, first);
    assert_int_equal(fleck_instance_emit(stage.world, stage.instance, 0, 500, NULL), 150);
    scene_end(&stage);
}

TEST(under_y_down_places_are_the_screens_and_effects_stay_upright)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.y_down = true;
    scene stage = scene_in(
        &definition,
        effect_of(
            "{'dimensions':2,'parameters':{'goal':[0,0]},'emitters':["
            "{" BURST(
                1) "'shape':{'position':[0,20]},'start':{'lifetime':9,'velocity':[3,30]},'modules':"
                   "[" GRAVITY "]},"
                   "{" BURST(
                       1) "'shape':{'position':[5,0]},'start':{'lifetime':9},'modules':[{'type':'"
                          "orbit','speed':90}]},"
                          "{" BURST(
                              1) "'start':{'lifetime':9},'modules':[{'type':'attract','space':'"
                                 "world','position':{'parameter':'goal'},'strength':2}]}]}"));
    fleck_instance_teleport(stage.world, stage.instance, fleck_at(400, 300, 0));
    fleck_instance_set_vector(stage.world, stage.instance, "goal", fleck_xyz(400, 500, 0));
    run(&stage, 1, 60);
    assert_vector(stage.particles[0].position, 403, 300 - 20 - 30 + 5, 0, 1e-2);
    assert_vector(stage.particles[0].velocity, 3, -20, 0, 1e-3);
    look(&stage, 1);
    assert_vector(stage.particles[0].position, 400, 295, 0, 1e-2);
    look(&stage, 2);
    assert_vector(stage.particles[0].position, 400, 301, 0, 1e-2);
    fleck_camera camera = fleck_camera_defaults(800, 600);
    fleck_camera_screen(&camera);
    const fleck_draw_list *list = fleck_view_draw(stage.view, stage.world, &camera);
    assert_int_equal(list->record_count, 3);
    assert_vector(list->up, 0, -1, 0, 0);
    scene_end(&stage);
}

static scene fixed_scene(const char *text)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.fixed_step = 0.1;
    return scene_in(&definition, effect_of("%s", text));
}

TEST(a_fixed_step_gives_the_same_bits_at_any_frame_rate)
{
    const double rates[] = {0.4, 30, 144, 77.7};
    uint64_t hashes[4];
    for (int i = 0; i < 4; i++) {
        scene stage = fixed_scene(FLOW(
            300) "'start':{'speed':3},'modules':[{'type':'noise'}," GRAVITY ",{'type':'collide'}]");
        fleck_effect *brief = effect_of(BURST(3) "'start':{'lifetime':2.65}");
        fleck_play(stage.world, brief, fleck_at(0, 0, 0));
        fleck_effect_release(brief);
        assert_true(run(&stage, 3.05, rates[i]) > 0);
        hashes[i] = fleck_world_hash(stage.world);
        assert_true(hashes[i] == hashes[0]);
        scene_end(&stage);
    }
}

TEST(between_fixed_steps_the_picture_is_that_of_a_step_ago)
{
    // Born at 0.25 and gone at 0.67, neither on a step.
    scene stage = fixed_scene("'loop':false,'emission':{'bursts':[{'time':0.25,'count':1}]},'start'"
                              ":{'lifetime':0.42,'velocity':[10,0,0]},"
                              "'modules':[{'type':'size','scale':{'from':0,'to':4.2}}]");
    for (int frame = 0; frame < 100; frame++) {
        fleck_world_step(stage.world, frame ? 0.01 : 0.005);
        const double age = frame * 0.01 + 0.005 - 0.1 - 0.25;
        const fleck_draw_list *list = draw(&stage);
        assert_int_equal(list->record_count, age > 0 && age < 0.42);
        if (list->record_count) {
            assert_near(fleck_list_record(list, 0)->position[0], 10 * age, 1e-4);
            assert_near(fleck_half_to_float(fleck_list_record(list, 0)->size[0]), 10 * age, 4e-3);
        }
    }
    assert_false(fleck_instance_alive(stage.world, stage.instance));
    scene_end(&stage);
}

TEST(local_particles_move_smoothly_with_their_instance_between_fixed_steps)
{
    scene stage = fixed_scene(BURST(1) "'space':'local','start':{'lifetime':9}");
    for (int frame = 1; frame < 40; frame++) {
        fleck_instance_move(stage.world, stage.instance, fleck_at((float)frame * 0.3F, 0, 0));
        fleck_world_step(stage.world, 0.03);
        if (frame > 3)
            assert_near(fleck_list_record(draw(&stage), 0)->position[0], frame * 0.3 - 1, 1e-4);
    }
    scene_end(&stage);
}

TEST(a_bad_definition_is_refused_with_its_cause)
{
    fleck_error error;
    fleck_world_definition definition = fleck_world_defaults();
    definition.threads = 0;
    assert_null(fleck_world_create(&definition, &error));
    assert_non_null(strstr(error.message, "threads"));
    definition = fleck_world_defaults();
    definition.simd = FLECK_SIMD_WASM;
    assert_null(fleck_world_create(&definition, &error));
    assert_int_equal(error.status, FLECK_ERROR_UNSUPPORTED);
}

TEST(a_definition_of_an_older_release_keeps_the_newer_defaults)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.size = offsetof(fleck_world_definition, threads);
    definition.threads = -5;
    fleck_world *world = fleck_world_create(&definition, NULL);
    assert_int_equal(world_stats(world).threads, 1);
    fleck_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_step_is_refused_and_changes_nothing),
        cmocka_unit_test(standing_time_leaves_the_draw_list_as_it_is),
        cmocka_unit_test(all_instances_share_one_budget),
        cmocka_unit_test(under_y_down_places_are_the_screens_and_effects_stay_upright),
        cmocka_unit_test(a_fixed_step_gives_the_same_bits_at_any_frame_rate),
        cmocka_unit_test(between_fixed_steps_the_picture_is_that_of_a_step_ago),
        cmocka_unit_test(local_particles_move_smoothly_with_their_instance_between_fixed_steps),
        cmocka_unit_test(a_bad_definition_is_refused_with_its_cause),
        cmocka_unit_test(a_definition_of_an_older_release_keeps_the_newer_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
