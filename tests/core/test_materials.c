// Layered materials in the draw list: the third stream, the layers, and what shares a batch.
#include "rig.h"

#include <stdio.h>

#define HALF fleck_half_to_float
#define RISING "{'from':0,'to':1}"

static const fleck_material *material_of(const fleck_draw_list *list, size_t record)
{
    return fleck_list_material(list, fleck_list_record(list, record)->material);
}

TEST(a_plain_material_has_no_layers_and_no_third_stream)
{
    scene stage = scene_of(BURST(1) "'render':{'uv_offset':[0.25,0],'emissive':3,'wrap':'clamp'}");
    run(&stage, 0.5, 60);
    const fleck_draw_list *list = draw(&stage);
    const fleck_material *material = material_of(list, 0);
    assert_true(!list->values && !material->layers && !material->repeat);
    assert_true(material->uv_offset[0] == 0.25F && material->emissive == 3);
    assert_true(!fleck_list_batch(list, 0)->values && !fleck_list_batch(list, 0)->layered);
    scene_end(&stage);
}

TEST(values_follow_the_life)
{
    scene stage = scene_of(BURST(1) "'start':{'lifetime':2},'render':{'erosion':" RISING
                                    ",'uv_offset':[{'from':3,'to':4},-0.125],'additive':0.5,"
                                    "'emissive':{'from':0,'to':8},'custom':[7,{'from':0,'to':-4}],"
                                    "'warp':{'texture':'builtin:smoke','strength':0.375}}");
    run(&stage, 0.5, 60);
    const fleck_draw_list *list = draw(&stage);
    const fleck_values *values = fleck_list_values(list, 0);
    assert_near(values->age, 0.5, 1e-5);
    assert_near(HALF(values->erosion), 0.25, 1e-3);
    assert_near(HALF(values->uv_offset[0]), 0.25, 1e-3); // less whole turns, since it repeats
    assert_near(HALF(values->uv_offset[1]), 0.875, 0);
    assert_true(HALF(values->additive) == 0.5F && HALF(values->warp) == 0.375F);
    assert_true(HALF(values->custom[0]) == 7 && HALF(values->custom[3]) == 0);
    assert_near(HALF(values->custom[1]), -1, 1e-3);
    assert_near(HALF(fleck_list_record(list, 0)->color[0]) * material_of(list, 0)->emissive, 2,
                2e-3);
    scene_end(&stage);
}

// Each particle's `custom` is its own size, so a row that went astray shows.
#define SIZED "{'min':1,'max':2,'seed':'s'}"
#define SCATTERED "'shape':{'type':'box','size':[150,150,50]},"

TEST(values_stay_with_their_records_through_culling_grouping_and_every_sort)
{
    static const char *const sorts[] = {"depth", "newest_first", "none", "y"};
    for (int trial = 0; trial < 16; trial++) {
        scene stage = scene_of(
            "{'emitters':[{'emission':{'rate':%d},%s'start':{'size':" SIZED "},'render':{'sort':"
            "'%s','custom':[" SIZED "]}},{" BURST(9) "'shape':{'type':'sphere'},'render':[{},"
                                                     "{'type':'mesh','mesh':'builtin:cube'}]}]}",
            trial & 4 ? 3000 : 20, trial & 8 ? SCATTERED : "'shape':{'type':'sphere'},",
            sorts[trial % 4]);
        for (int i = 0; i < 3; i++)
            fleck_play(stage.world, stage.effect, fleck_at(0, (float)i, 0));
        run(&stage, 0.5, 60);
        draw(&stage);
        fleck_camera camera = fleck_camera_defaults(100, 100);
        fleck_camera_look_at(&camera, fleck_xyz(0, 0, 100), fleck_xyz(0, 0, 0), fleck_xyz(0, 1, 0));
        fleck_camera_orthographic(&camera, 100, 1, 200);
        camera.sort = trial % 4 == 3 ? FLECK_SORT_EFFECTS_BY_Y : FLECK_SORT_BY_DEPTH;
        const fleck_draw_list *list = fleck_view_draw(stage.view, stage.world, &camera);

        int checked = 0;
        for (int i = 0; i < list->batch_count; i++) {
            const fleck_batch *batch = fleck_list_batch(list, i);
            for (size_t at = batch->first; at < batch->first + batch->count; at++) {
                if (!material_of(list, at)->has_values)
                    continue;
                assert_true(batch->values);
                assert_int_equal(fleck_list_values(list, at)->custom[0],
                                 fleck_list_record(list, at)->size[0]);
                checked++;
            }
        }
        assert_true(checked > 5);
        scene_end(&stage);
    }
}

TEST(every_segment_of_a_trail_has_its_particles_values)
{
    for (int sorted = 0; sorted < 2; sorted++) {
        scene stage = scene_of(
            FLOW(100) "'shape':{'type':'sphere'},'start':{'speed':3,'color':[" SIZED ",1,1]},"
                      "'render':{'type':'trail','sort':'%s','custom':[" SIZED "]}",
            sorted ? "depth" : "none");
        run(&stage, 0.6, 60);
        const fleck_draw_list *list = draw(&stage);
        assert_true(list->record_count > 300);
        for (size_t i = 0; i < list->record_count; i++)
            assert_int_equal(fleck_list_values(list, i)->custom[0],
                             fleck_list_record(list, i)->color[0]);
        scene_end(&stage);
    }
}

TEST(a_segment_of_a_ribbon_has_the_values_of_both_its_particles)
{
    scene stage = scene_of(FLOW(10) "'start':{'velocity':[1,0,0]},"
                                    "'render':{'type':'ribbon','erosion':" RISING "}");
    run(&stage, 0.75, 60);
    const fleck_draw_list *list = draw(&stage);
    assert_true(list->record_count >= 6);
    // At one unit a second for one second, x is both the age and the fraction of the life.
    for (size_t i = 0; i < list->record_count; i++) {
        const fleck_values *values = fleck_list_values(list, i);
        assert_near(HALF(values->erosion), fleck_list_record(list, i)->position[0], 1e-3);
        assert_near(HALF(values->end_erosion), fleck_list_extra(list, i)->segment.end[0], 1e-3);
        assert_near(HALF(values->age_span), 0.1, 1e-3);
    }
    scene_end(&stage);
}

TEST(only_a_games_shader_parts_sorted_materials)
{
    static const char *const seconds[] = {"'erosion':0.5,'ramp':'#f00'", "'shader':'ghost'"};
    for (int i = 0; i < 2; i++) {
        scene stage =
            scene_of(BURST(50) "'shape':{'type':'sphere'},'render':[{},{%s}]", seconds[i]);
        run(&stage, 0.1, 60);
        const fleck_draw_list *list = draw(&stage);
        assert_int_equal(list->batch_count, i ? 100 : 1);
        assert_true(fleck_list_batch(list, i)->values);
        assert_int_equal(fleck_list_batch(list, 0)->layered, !i);
        scene_end(&stage);
    }
}

TEST(layers_scroll_by_time_or_say_how_they_scroll_by_age)
{
    for (int by_age = 0; by_age < 2; by_age++) {
        scene stage = scene_of(BURST(1) "'render':{'uv_scroll':[3,0],'wrap':'border','detail':{"
                                        "'texture':'builtin:smoke','uv_scroll':[0,2.5]},"
                                        "'uv_scroll_by':'%s'}",
                               by_age ? "age" : "time");
        run(&stage, 0.5, 60);
        const fleck_layers *layers = material_of(draw(&stage), 0)->layers;
        assert_near(layers->uv.offset[0], by_age ? 0 : 1.5, 1e-5);
        assert_near(layers->uv.per_age[0], by_age ? 3 : 0, 0);
        assert_near(layers->detail_uv.offset[1], by_age ? 0 : 0.25, 1e-5);
        assert_near(layers->detail_uv.per_age[1], by_age ? 2.5 : 0, 0);
        scene_end(&stage);
    }
}

TEST(a_bright_ramp_keeps_its_brightness_in_its_scale)
{
    scene stage = scene_of(BURST(1) "'render':{'ramp':{'from':[0,0,0,0],'to':[4,2,0,1]}}");
    run(&stage, 0.1, 60);
    const fleck_ramp *ramp = &material_of(draw(&stage), 0)->layers->ramp;
    assert_near(ramp->scale, 4, 0);
    // 188 is a half in sRGB.
    assert_memory_equal(ramp->image->pixels + 4 * (ramp->image->width - 1),
                        ((uint8_t[]){255, 188, 0, 255}), 4);
    scene_end(&stage);
}

TEST(an_edge_takes_its_colour_from_each_instance)
{
    scene stage = scene_of("{'parameters':{'hot':[2,1,0,1]},'emitters':[{" BURST(
        1) "'render':{'erosion':0.5,'edge':{'color':{'parameter':'hot'}}}}]}");
    fleck_instance other = fleck_play(stage.world, stage.effect, fleck_at(0, 0, 1));
    fleck_instance_set_color(stage.world, other, "hot", (fleck_color){0, 1, 5, 1});
    run(&stage, 0.1, 60);
    const fleck_draw_list *list = draw(&stage);
    assert_near(material_of(list, 0)->layers->edge_color[0], 2, 0);
    assert_near(material_of(list, 1)->layers->edge_color[2], 5, 0);
    scene_end(&stage);
}

TEST(triangles_keep_the_offset_and_fade_what_would_erode)
{
    scene stage = scene_of(BURST(1) "'render':{'erosion':" RISING ",'uv_offset':[" RISING ",0]}");
    run(&stage, 0.25, 60);
    draw(&stage);
    const fleck_vertex *corner = fleck_view_triangles(stage.view)->vertices;
    assert_near(corner->uv[0], 0.25, 1e-3);
    assert_near(corner->color[3], 0.75, 1e-3);
    scene_end(&stage);
}

TEST(triangles_have_the_colour_of_the_middle_of_a_ramp)
{
    scene stage = scene_of(BURST(1) "'render':{'ramp':{'colors':[[0,[2,0,0]],[1,[2,1,0]]]}}");
    run(&stage, 0.25, 60);
    draw(&stage);
    const float *color = fleck_view_triangles(stage.view)->vertices->color;
    assert_near(color[0], 2, 0.02);
    assert_near(color[1], 0.5, 0.02);
    assert_near(color[2], 0, 0);
    scene_end(&stage);
}

TEST(faults_of_a_material_are_named)
{
    static const char *const cases[][2] = {
        {"'ramp':{'min':'#f00','max':'#00f'}", "render.ramp: this is the same for all"},
        {"'custom':[1,2,3,4,5]", "render.custom: 5 are too many"},
        {"'uv_offset':[1,2,3]", "render.uv_offset: expected 2 parts"},
        {"'warp':{'strength':1}", "render.warp: `texture` is missing"},
        {"'decal':1,'blend':'opaque'", "render.decal: a decal can be neither"},
        {"'erosion':2", "render.erosion"},
    };
    for (int i = 0; i < FLECK_COUNT_OF(cases); i++) {
        char text[200];
        fleck_error error;
        snprintf(text, sizeof text, "'render':{%s}", cases[i][0]);
        assert_null(try_effect(NULL, &error, text));
        assert_non_null(strstr(error.message, cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_material_has_no_layers_and_no_third_stream),
        cmocka_unit_test(values_follow_the_life),
        cmocka_unit_test(values_stay_with_their_records_through_culling_grouping_and_every_sort),
        cmocka_unit_test(every_segment_of_a_trail_has_its_particles_values),
        cmocka_unit_test(a_segment_of_a_ribbon_has_the_values_of_both_its_particles),
        cmocka_unit_test(only_a_games_shader_parts_sorted_materials),
        cmocka_unit_test(layers_scroll_by_time_or_say_how_they_scroll_by_age),
        cmocka_unit_test(a_bright_ramp_keeps_its_brightness_in_its_scale),
        cmocka_unit_test(an_edge_takes_its_colour_from_each_instance),
        cmocka_unit_test(triangles_keep_the_offset_and_fade_what_would_erode),
        cmocka_unit_test(triangles_have_the_colour_of_the_middle_of_a_ramp),
        cmocka_unit_test(faults_of_a_material_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
