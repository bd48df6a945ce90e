// What a view leaves out, and how it groups the rest.
#include "rig.h"

static const fleck_draw_list *draw_ahead(scene *stage)
{
    const fleck_camera camera = camera_along_z(-1);
    return fleck_view_draw(stage->view, stage->world, &camera);
}

static void replace_view(scene *stage, const fleck_view_definition *definition)
{
    fleck_view_destroy(stage->view);
    stage->view = fleck_view_create(definition, NULL);
}

TEST(all_six_planes_cull)
{
    scene stage = scene_of(BURST(
        7) "'start':{'speed':0,'size':0.01},'shape':{'type':'points','spacing':'even','points':["
           "[0,0,-50],[0,0,-0.05],[0,0,-101],[31,0,-50],[-31,0,-50],[0,31,-50],[0,-31,-50]]}");
    assert_int_equal(run(&stage, 0.1, 60), 7);
    const fleck_draw_list *list = draw_ahead(&stage);
    assert_int_equal(list->record_count, 1);
    assert_near(fleck_list_record(list, 0)->position[2], -50, 0);
    scene_end(&stage);
}

TEST(torches_behind_the_camera_do_not_put_out_the_one_in_front)
{
    scene stage = scene_of(BURST(1) "'start':{'speed':0},'light':{'count':1,'range':3}");
    fleck_instance_kill(stage.world, stage.instance);
    for (int i = 0; i < 16; i++)
        fleck_play(stage.world, stage.effect, fleck_at((float)i, 0, 10));
    // One that is behind but reaches in, a far one and a near one.
    const float places[] = {2.5F, -80, -10};
    for (int i = 0; i < 3; i++)
        fleck_play(stage.world, stage.effect, fleck_at(0, 0, places[i]));
    step_world(stage.world, 0.1);
    assert_int_equal(draw_ahead(&stage)->light_count, 3);
    assert_near(fleck_list_light(draw_ahead(&stage), 2)->position.z, -80, 0);

    fleck_view_definition definition = fleck_view_defaults();
    definition.max_lights = 2;
    replace_view(&stage, &definition);
    const fleck_draw_list *list = draw_ahead(&stage);
    assert_int_equal(list->light_count, 2);
    assert_near(fleck_list_light(list, 0)->position.z + fleck_list_light(list, 1)->position.z, -7.5,
                0);
    scene_end(&stage);
}

#define CLOUD \
    BURST(300) "'start':{'speed':0},'shape':{'type':'sphere','radius':5,'position':[0,0,-30]}"

TEST(opaque_records_come_first_where_there_is_a_depth_buffer)
{
    // Neither, a view that asks for it, and a world with a viewer.
    for (int way = 0; way < 3; way++) {
        scene stage =
            scene_of("{'emitters':[{" CLOUD "},{" CLOUD
                     ",'render':{'type':'mesh','mesh':'builtin:cube','blend':'opaque'}},{" CLOUD
                     ",'render':{'type':'mesh','mesh':'builtin:rock','blend':'opaque'}}]}");
        fleck_play(stage.world, stage.effect, fleck_at(0, 0, -1));
        fleck_view_definition definition = fleck_view_defaults();
        definition.opaque_first = way == 1;
        replace_view(&stage, &definition);
        if (way == 2)
            look_along_z(stage.world, -1);
        step_world(stage.world, 0.1);

        const fleck_draw_list *list = draw_ahead(&stage);
        assert_int_equal(list->record_count, 1800);
        assert_true(way ? list->batch_count == 3 : list->batch_count > 1000);
        size_t next = 0;
        for (int i = 0; i < list->batch_count; i++) {
            const fleck_batch *batch = fleck_list_batch(list, i);
            const fleck_material *shared = fleck_list_material(list, batch->material);
            assert_true(batch->first == next && batch->extras == (shared->mesh != NULL));
            assert_true(!way || (shared->blend == FLECK_BLEND_OPAQUE) == (i < 2));
            for (; next < batch->first + batch->count; next++)
                assert_ptr_equal(
                    fleck_list_material(list, fleck_list_record(list, next)->material)->mesh,
                    shared->mesh);
        }
        assert_int_equal(next, 1800);
        scene_end(&stage);
    }
}

TEST(records_at_the_eye_and_behind_it_are_in_order_too)
{
    scene stage = scene_of(BURST(5000) "'start':{'speed':0,'size':200},'shape':{'type':'box','size'"
                                       ":[1,1,100],'position':[0,0,-45]}");
    step_world(stage.world, 0.1);
    const fleck_draw_list *list = draw_ahead(&stage);
    assert_int_equal(list->record_count, 5000);
    for (size_t i = 1; i < list->record_count; i++)
        assert_true(fleck_list_record(list, i - 1)->position[2] <=
                    fleck_list_record(list, i)->position[2]);
    scene_end(&stage);
}

// The distance from a point to the nearest of a list's segments.
static double distance_to_segments(const fleck_draw_list *list, const float *point)
{
    double nearest = INFINITY;
    for (size_t i = 0; i < list->record_count; i++) {
        const float *from = fleck_list_record(list, i)->position,
                    *to = fleck_list_extra(list, i)->segment.end;
        double along = 0, length = 1e-30, gap = 0;
        for (int axis = 0; axis < 3; axis++) {
            along += (point[axis] - from[axis]) * (to[axis] - from[axis]);
            length += pow(to[axis] - from[axis], 2);
        }
        for (int axis = 0; axis < 3; axis++)
            gap += pow(from[axis] + (to[axis] - from[axis]) * fmin(fmax(along / length, 0), 1) -
                           point[axis],
                       2);
        nearest = fmin(gap, nearest);
    }
    return sqrt(nearest);
}

TEST(trails_lose_only_the_points_that_do_not_show)
{
    // From nearly straight to tightly curved. A pixel at 30 units is 0.035 of one.
    const int pulls[] = {0, 10, 20, 200};
    for (int i = 0; i < 4; i++) {
        scene stage =
            scene_of(BURST(150) "'shape':{'type':'sphere','position':[0,0,-30]},'start':{'lifetime'"
                                ":5,'speed':3,'size':0.1},"
                                "'modules':[{'type':'force','acceleration':[0,%d,0]}],'render':{'"
                                "type':'trail','trail':{'lifetime':0.3,'segments':8}}",
                     pulls[i]);
        step_world(stage.world, 0.35);
        fleck_view_definition definition = fleck_view_defaults();
        definition.trail_tolerance = 0;
        fleck_view *exact = fleck_view_create(&definition, NULL);
        const fleck_camera camera = camera_along_z(-1);
        const fleck_draw_list *all = fleck_view_draw(exact, stage.world, &camera),
                              *few = draw_ahead(&stage);

        assert_true(all->record_count >= 150 * 8);
        assert_true(i < 3 ? few->record_count < all->record_count * 2 / 3
                          : few->record_count == all->record_count);
        for (size_t k = 0; k < all->record_count; k += 7)
            assert_true(distance_to_segments(few, fleck_list_record(all, k)->position) < 0.035);
        fleck_view_destroy(exact);
        scene_end(&stage);
    }
}

TEST(trails_keep_the_points_that_their_colours_need)
{
    scene stage = scene_of(BURST(
        150) "'shape':{'type':'sphere','position':[0,0,-30]},'start':{'lifetime':5,'speed':3},"
             "'render':{'type':'trail','trail':{'lifetime':0.3,'segments':8,'color':{'alphas':[[0,"
             "0],[0.2,1],[0.4,0]]}}}");
    step_world(stage.world, 0.35);
    assert_true(draw_ahead(&stage)->record_count >= 150 * 8);
    scene_end(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_six_planes_cull),
        cmocka_unit_test(torches_behind_the_camera_do_not_put_out_the_one_in_front),
        cmocka_unit_test(opaque_records_come_first_where_there_is_a_depth_buffer),
        cmocka_unit_test(records_at_the_eye_and_behind_it_are_in_order_too),
        cmocka_unit_test(trails_lose_only_the_points_that_do_not_show),
        cmocka_unit_test(trails_keep_the_points_that_their_colours_need),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
