// The GPU's records, beside those that the CPU draws of the same effect.
#include "rig.h"

TEST(a_sorted_cloud_has_the_cpus_order)
{
    twins pair =
        twins_of(FLOW(9000) CLOUD
                 ",'modules':[{'type':'color','color':{'colors':[[0,'#ff0000'],[1,'#0000ff']]}}]");
    const fleck_camera camera = camera_at(0, 0, 30);
    run_twins(&pair, 1, 0, 0);
    drawn_records drawn = read_records(&pair.gpu, &camera);
    assert_int_equal(drawn.count, emitter_stats(&pair.cpu, 0).particles);
    for (size_t i = 1; i < drawn.count; i++)
        assert_true(30 - drawn.records[i].position[2] <= 30 - drawn.records[i - 1].position[2]);
    free_records(&drawn);
    twins_end(&pair);
}

// Lights keep an emitter on the CPU.
TEST(billboards_and_segments_of_both_sides_and_of_all_instances_take_one_order)
{
    twins pair = twins_of(
        "{'emitters':[{" FLOW(60) CLOUD ",'render':{'facing':'velocity'}},{" FLOW(50) CLOUD
        ",'light':{'count':1},"
        "'render':[{'type':'trail','trail':{'segments':4}},{'sort':'oldest_first'}]},{" FLOW(40)
            CLOUD ",'render':{'sort':'newest_first'}}]}");
    FOR_TWINS(stage, pair)
        fleck_play(stage->world, stage->effect, fleck_at(0, 1, 1));
    run_twins(&pair, 1, 0, 0);
    const fleck_camera camera = camera_at(10, 5, 30);
    assert_true(assert_same_records(&pair, &camera, 1e-4) > 300);
    assert_int_equal(fleck_view_draw(pair.gpu.view, pair.gpu.world, &camera)->batch_count, 1);
    twins_end(&pair);
}

TEST(flat_effects_keep_the_order_of_their_emitters_and_births_whatever_their_blends)
{
    twins pair = twins_of("{'dimensions':2,'emitters':[{" FLOW(300) CLOUD "},{" FLOW(
        50) CLOUD ",'light':{'count':1},'render':{'blend':'multiply'}},{" FLOW(200) CLOUD "}]}");
    run_twins(&pair, 1, 0, 0);
    const fleck_camera camera = camera_at(0, 0, 30);
    assert_true(assert_same_records(&pair, &camera, 1e-4) > 200);
    twins_end(&pair);
}

TEST(what_the_camera_cannot_see_is_culled_and_nothing_else)
{
    twins pair = twins_of(BURST(20000) "'shape':{'type':'box','size':[100,0,0]},'start':{'lifetime'"
                                       ":9,'speed':0,'size':1},'render':{'blend':'additive'}");
    run_twins(&pair, 0.1, 0, 0);
    const fleck_camera camera = camera_at(0, 0, 10);
    drawn_records drawn = read_records(&pair.gpu, &camera);

    // The picture's edge is at 10 tan 30°, and a corner reaches √½ across that plane.
    const double reach = 10 / sqrt(3) + sqrt(0.5) * 2 / sqrt(3);
    emitter_stats(&pair.gpu, 0);
    look(&pair.gpu, 0);
    assert_share(pair.gpu, fabsf(p->position.x) < reach, (double)drawn.count / 20000, 1e-4);
    for (size_t i = 0; i < drawn.count; i++)
        assert_true(fabsf(drawn.records[i].position[0]) < reach + 1e-3);
    free_records(&drawn);
    twins_end(&pair);
}

static void check_trails(const char *uv, const char *space, double fixed_step)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.fixed_step = fixed_step;
    twins pair = twins_in(
        &definition,
        effect_of(
            FLOW(23) "'space':'%s','start':{'lifetime':{'min':0.3,'max':0.8},'speed':5,'size':0.2},"
                     "'modules':[" GRAVITY "],"
                     "'render':{'type':'trail','trail':{'lifetime':0.41,'segments':7,'uv':'%s',"
                     "'width':{'curve':[[0,1],[1,0.2]]},'color':{'colors':[[0,'#ffffff'],[1,'#"
                     "ff0000']]}}}",
            space, uv));
    run_twins(&pair, 1.3, 1, 20);
    const fleck_camera camera = camera_at(10, 5, 40);
    assert_true(assert_same_records(&pair, &camera, 1e-3) > 50);
    assert_same_particles(&pair, 0, 1e-3);
    twins_end(&pair);
}

TEST(trails_have_the_same_segments_and_outlive_their_particles)
{
    check_trails("stretch", "world", 0);
    check_trails("anchored", "local", 0.045);
}

TEST(between_fixed_steps_particles_are_drawn_where_they_were)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.fixed_step = 0.07;
    twins pair = twins_in(&definition, effect_of(FLOW(300) CLOUD ",'modules':[" GRAVITY "]"));
    const fleck_camera camera = camera_at(10, 5, 40);
    for (int i = 0; i < 3; i++) {
        run_twins(&pair, 0.4, 0, 0);
        assert_same_records(&pair, &camera, 1e-4);
    }
    twins_end(&pair);
}

TEST(quads_meshes_and_values_make_the_same_picture_sorted_and_with_oit)
{
    twins pair = twins_of("%s", QUADS_AND_MESHES);
    run_twins(&pair, 1, 0, 0);
    assert_same_picture(&pair, FLECK_TRANSPARENCY_SORT);
    assert_same_picture(&pair, FLECK_TRANSPARENCY_OIT);
    twins_end(&pair);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sorted_cloud_has_the_cpus_order),
        cmocka_unit_test(billboards_and_segments_of_both_sides_and_of_all_instances_take_one_order),
        cmocka_unit_test(
            flat_effects_keep_the_order_of_their_emitters_and_births_whatever_their_blends),
        cmocka_unit_test(what_the_camera_cannot_see_is_culled_and_nothing_else),
        cmocka_unit_test(trails_have_the_same_segments_and_outlive_their_particles),
        cmocka_unit_test(between_fixed_steps_particles_are_drawn_where_they_were),
        cmocka_unit_test(quads_meshes_and_values_make_the_same_picture_sorted_and_with_oit),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
