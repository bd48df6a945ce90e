// Trails and ribbons.
#include "rig.h"

#include "core/effect/effect.h"

// Adds up a list of segments.
typedef struct extent {
    double length, least_x, most_x;
} extent;

static extent measure(const fleck_draw_list *list)
{
    extent found = {0, 1e9, -1e9};
    for (size_t i = 0; i < list->record_count; i++) {
        const float *start = fleck_list_record(list, i)->position,
                    *end = fleck_list_extra(list, i)->segment.end;
        found.length +=
            length_of(fleck_xyz(end[0] - start[0], end[1] - start[1], end[2] - start[2]));
        found.least_x = fmin(found.least_x, fminf(start[0], end[0]));
        found.most_x = fmax(found.most_x, fmaxf(start[0], end[0]));
    }
    return found;
}

static fleck_vec3 side_of(const fleck_half halves[3])
{
    return fleck_xyz(fleck_half_to_float(halves[0]), fleck_half_to_float(halves[1]),
                     fleck_half_to_float(halves[2]));
}

TEST(a_trail_grows_follows_and_outlives_its_particle)
{
    scene stage = scene_of(BURST(1) "'start':{'lifetime':1.01,'velocity':[10,0,0]},'render':{'type'"
                                    ":'trail','trail':{'lifetime':0.5}}");
    for (int frame = 1; frame <= 35; frame++) {
        const double now = frame * 0.043, head = 10 * fmin(now, 1.01),
                     tail = 10 * fmax(now - 0.5, 0);
        fleck_world_step(stage.world, 0.043);
        extent found = measure(draw(&stage));
        assert_near(found.most_x, head, 1e-4);
        assert_near(found.least_x, tail, 1e-4);
        assert_near(found.length, head - tail, 1e-4);
    }
    assert_true(fleck_instance_alive(stage.world, stage.instance));
    fleck_world_step(stage.world, 0.01);
    assert_false(fleck_instance_alive(stage.world, stage.instance));
    scene_end(&stage);
}

TEST(many_trails_keep_apart)
{
    // Each flies straight out at 10 a second, so its trail is the part of a ray from 5 to 10.
    const char *blends[] = {"alpha", "additive"};
    for (int blend = 0; blend < 2; blend++) {
        scene stage = scene_of(BURST(700) "'start':{'lifetime':9,'speed':10},'render':{'type':'"
                                          "trail','blend':'%s','trail':{'segments':%d}}",
                               blends[blend], blend ? 64 : 3);
        run(&stage, 1, 60);
        const fleck_draw_list *list = draw(&stage);
        assert_near(measure(list).length, 700 * 5, 0.01);
        for (size_t i = 0; i < list->record_count; i++) {
            const float *start = fleck_list_record(list, i)->position;
            assert_near(length_of(fleck_xyz(start[0], start[1], start[2])),
                        10 - 5 * fleck_list_record(list, i)->frame, 1e-3);
        }
        scene_end(&stage);
    }
}

TEST(width_and_colour_run_from_head_to_tail)
{
    scene stage = scene_of(BURST(1) "'start':{'lifetime':9,'size':4,'velocity':[10,0,0]},"
                                    "'render':{'type':'trail','trail':{'lifetime':1,'width':{'from'"
                                    ":1,'to':0},'color':{'alphas':[[0,1],[1,0]]}}}");
    run(&stage, 2.02, 60);
    const fleck_draw_list *list = draw(&stage);
    assert_true(list->record_count >= 16);
    for (size_t i = 0; i < list->record_count; i++) {
        const fleck_record *record = fleck_list_record(list, i);
        const double x = (20.2 - record->position[0]) / 10;
        assert_near(length_of(side_of(fleck_list_extra(list, i)->segment.side)), 2 * (1 - x), 2e-3);
        assert_near(fleck_half_to_float(record->color[3]), 1 - x, 1e-3);
        assert_near(record->frame, x, 1e-4);
    }
    scene_end(&stage);
}

TEST(a_trail_can_have_a_width_and_a_colour_of_its_own)
{
    scene stage = scene_of(BURST(1) "'start':{'lifetime':9,'size':0.01,'color':[0,1,0],'velocity':["
                                    "10,0,0]},'render':{'type':'trail','trail':{'width':6,'color':["
                                    "1,0,0],'inherit_width':false,'inherit_color':false}}");
    fleck_instance_set_tint(stage.world, stage.instance, (fleck_color){0.5F, 1, 1, 1});
    run(&stage, 1, 60);
    const fleck_draw_list *list = draw(&stage);
    assert_near(length_of(side_of(fleck_list_extra(list, 0)->segment.side)), 3, 0);
    assert_vector(side_of(fleck_list_record(list, 0)->color), 0.5, 0, 0, 0);
    fleck_box bounds;
    assert_true(fleck_instance_bounds(stage.world, stage.instance, -1, &bounds) &&
                bounds.max.y >= 3);
    scene_end(&stage);
}

TEST(a_ribbon_keeps_its_width_round_a_corner)
{
    scene stage =
        scene_of(BURST(3) "'shape':{'type':'points','points':[[0,0],[10,0],[10,10]],'connect':true,"
                          "'spacing':'even'},'start':{'size':2},'render':{'type':'ribbon'}");
    run(&stage, 0.1, 60);
    const fleck_draw_list *list = draw(&stage);
    assert_int_equal(list->record_count, 2);
    // The mitre of a right angle is √2 half widths long, and both segments share it.
    fleck_vec3 mitre = side_of(fleck_list_extra(list, 0)->segment.side);
    assert_near(fabsf(mitre.x) + fabsf(mitre.y), 2, 1e-3);
    assert_near(mitre.x + mitre.y, 0, 1e-3);
    assert_memory_equal(fleck_list_extra(list, 0)->segment.side,
                        fleck_list_extra(list, 1)->segment.end_side, 6);
    scene_end(&stage);
}

TEST(each_burst_and_each_parent_has_a_ribbon_of_its_own)
{
    scene stage = scene_of("'emission':{'bursts':[{'count':600,'cycles':3}]},'shape':{'type':'line'"
                           ",'end':[20,0,0],'spacing':'even'},'start':{'velocity':[0,9,0]},"
                           "'render':{'type':'ribbon','blend':'additive'}");
    run(&stage, 0.5, 60);
    assert_int_equal(draw(&stage)->record_count, 3 * 599);
    assert_near(measure(draw(&stage)).length, 60, 1e-3);
    scene_end(&stage);
    stage = scene_of("{'emitters':[{'name':'tail','render':{'type':'ribbon'}},{" BURST(
        7) "'start':{'speed':10},'render':[],'modules':[{'type':'spawn','emitter':'tail','on':'"
           "life','rate':10}]}]}");
    run(&stage, 0.55, 60);
    assert_int_equal(draw(&stage)->record_count, 7 * 4);
    assert_near(measure(draw(&stage)).length, 7 * 4, 1e-3);
    scene_end(&stage);
}

TEST(trails_that_long_outlive_their_particles_limit_the_substeps)
{
    // 50,000 are alive, but 2,500,000 trails are kept, and a long step may visit 200,000,000.
    fleck_effect *effect =
        effect_of(FLOW(10000) "'start':{'lifetime':5},'modules':[{'type':'noise'}],'render':{'type'"
                              ":'trail','trail':{'lifetime':245}}");
    assert_in_range(effect->plan.max_substeps, 8, 80);
    fleck_effect_release(effect);
}

TEST(heads_and_trails_share_one_batch)
{
    scene stage = scene_of(
        BURST(40) "'start':{'speed':9},'render':[{'type':'trail'},{'texture':'builtin:star'}]");
    run(&stage, 0.5, 60);
    assert_true(draw(&stage)->record_count > 40 * 16);
    assert_int_equal(draw(&stage)->batch_count, 1);
    scene_end(&stage);
}

TEST(a_hairpin_and_a_reversal_keep_their_width)
{
    const char *const paths[] = {"[[-9,1],[9,0],[-9,-1]]", "[[-9,0],[9,0],[0,0]]"};
    for (int i = 0; i < 2; i++) {
        scene stage = scene_of(BURST(3) "'shape':{'type':'points','points':%s,'spacing':'even'},'"
                                        "start':{'size':2},'render':{'type':'ribbon'}",
                               paths[i]);
        run(&stage, 0.1, 60);
        const fleck_draw_list *list = draw(&stage);
        assert_int_equal(list->record_count, 2);
        for (size_t segment = 0; segment < 2; segment++) {
            const fleck_extra *extra = fleck_list_extra(list, segment);
            const fleck_vec3 side = side_of(extra->segment.side);
            assert_near(length_of(side), 1, 1e-3);
            assert_vector(side_of(extra->segment.end_side), side.x, side.y, 0, 1e-3);
        }
        scene_end(&stage);
    }
}

TEST(a_trail_that_bounces_straight_back_does_not_twist)
{
    scene stage =
        scene_of(BURST(1) "'shape':{'position':[0,2,0]},'start':{'size':2,'velocity':[0,-9,0]},'"
                          "modules':[{'type':'collide','bounce':1}],'render':{'type':'trail'}");
    run(&stage, 0.4, 60);
    const fleck_draw_list *list = draw(&stage);
    assert_true(list->record_count > 10);
    for (size_t i = 0; i < list->record_count; i++) {
        const fleck_extra *extra = fleck_list_extra(list, i);
        assert_near(side_of(extra->segment.side).x * side_of(extra->segment.end_side).x, 1, 1e-3);
    }
    scene_end(&stage);
}

TEST(no_ribbon_bridges_a_jump)
{
    const char *const effects[] = {FLOW(100) "'render':{'type':'ribbon'}",
                                   "{'emitters':[{'name':'tail','render':{'type':'ribbon'}},{'loop'"
                                   ":false,'space':'local','emission':{'bursts':[{'count':1}]},"
                                   "'start':{'lifetime':9},'render':[],'modules':[{'type':'spawn','"
                                   "emitter':'tail','on':'life','rate':100}]}]}"};
    for (int i = 0; i < 4; i++) {
        scene stage = scene_of("%s", effects[i / 2]);
        run(&stage, 0.2, 60);
        if (i % 2) {
            fleck_instance_stop(stage.world, stage.instance);
            fleck_instance_move(stage.world, stage.instance, fleck_at(20, 0, 0));
            fleck_instance_retrigger(stage.world, stage.instance);
        } else {
            fleck_instance_teleport(stage.world, stage.instance, fleck_at(20, 0, 0));
        }
        run(&stage, 0.2, 60);
        const extent found = measure(draw(&stage));
        assert_near(found.most_x - found.least_x, 20, 0);
        assert_near(found.length, 0, 0);
        scene_end(&stage);
    }
}

TEST(an_ample_capacity_changes_no_record)
{
    // The parameter takes the deaths far past what the pool was laid out for.
    for (int i = 0; i < 2; i++) {
        uint64_t hashes[2];
        for (int fixed = 0; fixed < 2; fixed++) {
            scene stage =
                scene_of("{'parameters':{'life':1},'emitters':[{%s'emission':{'rate':%d},'start':{'"
                         "speed':3,'lifetime':{'min':0.1,'max':1,'times':'life'}},"
                         "'render':{'type':'trail','trail':{'lifetime':0.9}}}]}",
                         fixed ? "'capacity':620," : "", i ? 20000 : 1000);
            fleck_instance_set_number(stage.world, stage.instance, "life", i ? 0.01F : 1);
            run(&stage, 2, 60);
            assert_int_equal(world_stats(stage.world).dropped, 0);
            hashes[fixed] = hash_list(0, draw(&stage));
            scene_end(&stage);
        }
        assert_true(hashes[0] == hashes[1]);
    }
}

TEST(an_anchored_texture_stays_where_it_was_laid)
{
    const char *const emitters[] = {
        BURST(1) "'start':{'lifetime':2,'velocity':[7,0,0]},'render':{'type':'trail'",
        "'emission':{'per_distance':3},'render':{'type':'ribbon'"};
    for (int i = 0; i < 2; i++) {
        scene stage = scene_of("%s,'trail':{'uv':'anchored','tile_length':2}}", emitters[i]);
        const double first = i ? 1.0 / 3 : 0;
        for (int frame = 1; frame < 100; frame++) {
            fleck_instance_move(stage.world, stage.instance,
                                fleck_at((float)(i * frame) * 0.17F, 0, 0));
            fleck_world_step(stage.world, 0.023);
            const fleck_draw_list *list = draw(&stage);
            assert_true(frame < 5 || list->record_count > 0);
            for (size_t segment = 0; segment < list->record_count; segment++) {
                const fleck_record *record = fleck_list_record(list, segment);
                assert_near(remainder(record->frame + (record->position[0] - first) / 2, 1), 0,
                            1e-3);
            }
        }
        scene_end(&stage);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trail_grows_follows_and_outlives_its_particle),
        cmocka_unit_test(many_trails_keep_apart),
        cmocka_unit_test(width_and_colour_run_from_head_to_tail),
        cmocka_unit_test(a_trail_can_have_a_width_and_a_colour_of_its_own),
        cmocka_unit_test(a_ribbon_keeps_its_width_round_a_corner),
        cmocka_unit_test(each_burst_and_each_parent_has_a_ribbon_of_its_own),
        cmocka_unit_test(trails_that_long_outlive_their_particles_limit_the_substeps),
        cmocka_unit_test(heads_and_trails_share_one_batch),
        cmocka_unit_test(a_hairpin_and_a_reversal_keep_their_width),
        cmocka_unit_test(a_trail_that_bounces_straight_back_does_not_twist),
        cmocka_unit_test(no_ribbon_bridges_a_jump),
        cmocka_unit_test(an_ample_capacity_changes_no_record),
        cmocka_unit_test(an_anchored_texture_stays_where_it_was_laid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
