// Draw lists: records, order, batches, culling and bounds.
#include "rig.h"

static float half_at(const fleck_half *halves, int index)
{
    return fleck_half_to_float(halves[index]);
}

TEST(a_record_holds_what_the_particle_shows)
{
    scene stage = scene_of(BURST(1) "'shape':{'position':[1,2,3]},'start':{'size':[2,0.5],'"
                                    "rotation':-90,'color':[4,0.5,0,0.25]},"
                                    "'render':{'flipbook':{'columns':4,'blend':true}}");
    run(&stage, 0.3, 60);
    const fleck_record *record = fleck_list_record(draw(&stage), 0);
    assert_vector(fleck_xyz(record->position[0], record->position[1], record->position[2]), 1, 2, 3,
                  0);
    assert_true(half_at(record->size, 0) == 2 && half_at(record->size, 1) == 0.5F &&
                record->rotation == 49152);
    assert_true(half_at(record->color, 0) == 4 && half_at(record->color, 1) == 0.5F &&
                half_at(record->color, 3) == 0.25F);
    assert_near(record->frame, 1.2, 1e-5);
    run(&stage, 0.699, 60);
    assert_near(fleck_list_record(draw(&stage), 0)->frame, 3, 0);
    scene_end(&stage);
}

TEST(a_particle_keeps_its_random_row_and_never_blends_into_the_next)
{
    scene stage = scene_of(BURST(3000) "'render':{'flipbook':{'columns':4,'rows':3,'mode':'fps','"
                                       "fps':10,'blend':true,'random_row':true}}");
    run(&stage, 0.55, 60); // five and a half frames, so once round and one and a half
    assert_share(stage, p->frame == 1, 1 / 3.0, 0.03);
    assert_share(stage, p->frame == 1 || p->frame == 5 || p->frame == 9, 1, 0);
    const float first = fleck_list_record(draw(&stage), 0)->frame;
    run(&stage, 0.2, 60);
    assert_near(fleck_list_record(draw(&stage), 0)->frame, first + 1.5, 1e-4);
    scene_end(&stage);
}

TEST(a_colour_is_held_to_what_a_record_can_say)
{
    scene stage = scene_of(BURST(1) "'start':{'color':[1e9,70000,0.5,1]}");
    fleck_instance_set_tint(stage.world, stage.instance, (fleck_color){1, 1, -1, 3});
    run(&stage, 0.1, 60);
    const fleck_half *color = fleck_list_record(draw(&stage), 0)->color;
    assert_vector(fleck_xyz(half_at(color, 0), half_at(color, 1), half_at(color, 2)), 65504, 65504,
                  0, 0);
    assert_near(half_at(color, 3), 1, 0);
    scene_end(&stage);
}

TEST(colours_are_converted_to_the_views_space)
{
    scene stage = scene_of(
        "{'color_space':'gamma','emitters':[{" BURST(1) "'start':{'color':[0.5,0.02,1,0.5]}}]}");
    run(&stage, 0.1, 60);
    const fleck_half *color = fleck_list_record(draw(&stage), 0)->color;
    assert_vector(fleck_xyz(half_at(color, 0), half_at(color, 1), half_at(color, 3)), 0.21404,
                  0.02 / 12.92, 0.5, 2e-4);
    scene_end(&stage);
}

TEST(all_effects_go_in_one_exact_order_of_depth)
{
    // Enough for many buckets, with a crowd so tight that its depths differ in the last bit, and a
    // stray.
    scene stage =
        scene_of("{'emitters':[{" BURST(60000) "'shape':{'type':'sphere','radius':40}},{" BURST(
            9000) "'shape':{'type':'box','size':[9,9,1e-4]},'render':{'blend':'additive'}},"
                  "{" BURST(1) "'shape':{'position':[0,0,-890]}}]}");
    fleck_play(stage.world, stage.effect, fleck_at(0, 0, 5));
    run(&stage, 0.1, 60);
    const fleck_draw_list *list = draw(&stage);
    assert_int_equal(list->record_count, 2 * 69001);
    assert_int_equal(list->batch_count, 1);
    for (size_t i = 1; i < list->record_count; i++)
        assert_true(100 - fleck_list_record(list, i - 1)->position[2] >=
                    100 - fleck_list_record(list, i)->position[2]);
    scene_end(&stage);
}

TEST(particles_at_one_depth_keep_the_order_of_their_births)
{
    const char *sorts[] = {"depth", "oldest_first", "newest_first"};
    for (int sort = 0; sort < 3; sort++) {
        // The youngest is the leftmost, and deaths keep making holes.
        scene stage = scene_of(FLOW(700) "'start':{'lifetime':{'min':0.1,'max':1},'velocity':[10,0,"
                                         "0]},'render':{'sort':'%s'}",
                               sorts[sort]);
        for (int frame = 0; frame < 90; frame++) {
            run(&stage, 1 / 60.0, 60);
            const fleck_draw_list *list = draw(&stage);
            assert_int_equal(list->record_count, stage.count);
            for (size_t i = 1; i < list->record_count; i++)
                assert_true((fleck_list_record(list, i - 1)->position[0] >
                             fleck_list_record(list, i)->position[0]) == (sort != 2));
        }
        scene_end(&stage);
    }
}

TEST(crowds_at_one_depth_go_by_play_and_then_by_birth)
{
    // Each instance has its own y, and its oldest particle is its rightmost.
    scene stage =
        scene_of(FLOW(9000) "'start':{'lifetime':{'min':0.1,'max':1},'velocity':[10,0,0]}");
    for (int y = 1; y < 3; y++)
        fleck_play(stage.world, stage.effect, fleck_at(0, (float)y, 0));
    run(&stage, 1.5, 60);
    const fleck_draw_list *list = draw(&stage);
    assert_int_equal(list->record_count, world_stats(stage.world).particles);
    assert_in_range(list->record_count, 14000, 16000);
    for (size_t i = 1; i < list->record_count; i++) {
        const float *before = fleck_list_record(list, i - 1)->position,
                    *after = fleck_list_record(list, i)->position;
        assert_true(before[1] == after[1] ? before[0] > after[0] : before[1] < after[1]);
    }
    scene_end(&stage);
}

TEST(the_order_is_layer_then_depth_then_play_then_emitter)
{
    // Each emitter's width is its place in the order.
    scene stage = scene_of("{'emitters':[{" BURST(
        1) "'start':{'size':6},'shape':{'position':[0,0,-9]},'render':{'layer':1}},"
           "{" BURST(1) "'start':{'size':5},'shape':{'position':[0,0,2]}},"
                        "{" BURST(
                            1) "'start':{'size':3}},"
                               "{" BURST(
                                   1) "'start':{'size':4},'shape':{'position':[0,0,30]},'render':{'"
                                      "sort':'oldest_first'}},"
                                      "{" BURST(
                                          1) "'start':{'size':2},'shape':{'position':[0,0,-1]},'"
                                             "render':{'type':'mesh','mesh':'builtin:cube'}},"
                                             "{" BURST(1) "'start':{'size':1},'shape':{'position':["
                                                          "0,0,-2]}}]}");
    run(&stage, 0.1, 60);
    const fleck_draw_list *list = draw(&stage);
    assert_int_equal(list->record_count, 6);
    for (int i = 0; i < 6; i++)
        assert_near(half_at(fleck_list_record(list, (size_t)i)->size, 0), i + 1, 0);
    assert_int_equal(list->batch_count, 3);
    assert_non_null(fleck_list_material(list, fleck_list_batch(list, 1)->material)->mesh);
    assert_near(fleck_list_extra(list, 1)->pose.depth, 2, 0);
    scene_end(&stage);
}

TEST(a_camera_draws_its_range_of_layers_and_the_games_texture)
{
    scene stage = scene_of(BURST(3));
    fleck_instance upper = fleck_play(stage.world, stage.effect, fleck_at(0, 0, 0));
    fleck_instance_set_layer(stage.world, upper, 4);
    fleck_instance_set_texture(stage.world, upper, -1, 99);
    run(&stage, 0.1, 60);
    assert_int_equal(draw(&stage)->batch_count, 2);
    fleck_camera camera = fleck_camera_defaults(9, 9);
    camera.min_layer = 1;
    const fleck_draw_list *list = fleck_view_draw(stage.view, stage.world, &camera);
    assert_int_equal(list->record_count, 3);
    assert_int_equal(fleck_list_material(list, fleck_list_record(list, 0)->material)->texture, 99);
    scene_end(&stage);
}

TEST(culling_keeps_exactly_what_could_show)
{
    const char *blends[] = {"alpha", "additive"};
    for (int i = 0; i < 2; i++) {
        scene stage = scene_of(BURST(20000) "'shape':{'type':'box','size':[400,10,10]},'start':{'"
                                            "size':2},'render':{'blend':'%s'}",
                               blends[i]);
        fleck_play(stage.world, stage.effect, fleck_at(0, 60, 0));
        run(&stage, 0.1, 60);
        uint64_t hash = fleck_world_hash(stage.world);
        assert_share(stage, fabsf(p->position.x) < 50 + sqrt(2),
                     (double)draw(&stage)->record_count / 20000, 1e-4);
        assert_true(fleck_world_hash(stage.world) == hash);
        scene_end(&stage);
    }
}

TEST(bounds_hold_a_turned_quad_far_from_its_emitter)
{
    scene stage =
        scene_of(BURST(1) "'start':{'lifetime':9,'size':2,'rotation':45,'velocity':[30,0,0]}");
    run(&stage, 1, 60);
    fleck_box box;
    assert_true(fleck_instance_bounds(stage.world, stage.instance, -1, &box));
    assert_true(box.min.x <= 30 - 1.4142 && box.max.x >= 30 + 1.4142 && box.max.y >= 1.4142);
    assert_near(box.max.x - box.min.x, 2 * sqrt(2), 0.01);
    scene_end(&stage);
}

TEST(a_quad_that_faces_its_velocity_stretches_along_the_motion_that_is_seen)
{
    scene stage =
        scene_of(BURST(1) "'start':{'velocity':[3,0,0]},'modules':[{'type':'velocity','velocity':["
                          "0,4,0]}],'render':{'facing':'velocity','stretch':2}");
    run(&stage, 0.1, 60);
    const fleck_draw_list *list = draw(&stage);
    const float *up = fleck_list_extra(list, 0)->pose.up;
    assert_vector(fleck_xyz(up[0], up[1], up[2]), 0.6, 0.8, 0, 1e-4);
    assert_near(half_at(fleck_list_record(list, 0)->size, 1), 11, 0.01);
    scene_end(&stage);
}

TEST(a_mesh_spins_about_its_own_axis_inside_its_orientation)
{
    // A quarter turn about Y takes +X to -Z, and the orientation's quarter turn about X takes that
    // to +Y.
    scene stage =
        scene_of(BURST(1) "'start':{'spin':180,'spin_axis':[0,1,0],'orientation':[90,0,0]},'render'"
                          ":{'type':'mesh','mesh':'builtin:cube','facing':'none'}");
    run(&stage, 0.5, 60);
    const fleck_draw_list *list = draw(&stage);
    const float *right = fleck_list_extra(list, 0)->pose.right,
                *up = fleck_list_extra(list, 0)->pose.up;
    assert_vector(fleck_xyz(right[0], right[1], right[2]), 0, 1, 0, 1e-5);
    assert_vector(fleck_xyz(up[0], up[1], up[2]), 0, 0, 1, 1e-5);
    assert_int_equal(fleck_list_record(list, 0)->rotation, 0);
    scene_end(&stage);
}

TEST(flips_go_by_their_chances)
{
    scene stage = scene_of(BURST(4000) "'render':{'flip':[0.25,1]}");
    run(&stage, 0.1, 60);
    const fleck_draw_list *list = draw(&stage);
    int across = 0;
    for (size_t i = 0; i < 4000; i++) {
        across += half_at(fleck_list_record(list, i)->size, 0) < 0;
        assert_near(half_at(fleck_list_record(list, i)->size, 1), -1, 0);
    }
    assert_near(across, 1000, 100);
    scene_end(&stage);
}

TEST(an_emitter_hands_over_a_few_lights)
{
    scene stage = scene_of(BURST(50) "'shape':{'position':[1,2,3]},'start':{'color':[1,0.5,0,0.5]},"
                                     "'light':{'count':3,'intensity':4,'range':7}");
    run(&stage, 0.1, 60);
    const fleck_draw_list *list = draw(&stage);
    assert_int_equal(list->light_count, 3);
    const fleck_light *light = fleck_list_light(list, 2);
    assert_vector(light->position, 1, 2, 3, 0);
    assert_vector(fleck_xyz(light->color[0], light->color[1], light->range), 2, 1, 7, 0);
    scene_end(&stage);
}

TEST(records_go_to_the_callers_buffer_if_they_fit)
{
    fleck_record buffer[21];
    memset(buffer, 0x5A, sizeof buffer);
    scene stage = scene_of(FLOW(100) "'render':{'blend':'additive'}");
    fleck_view_set_buffer(stage.view, buffer, 20 * sizeof *buffer);
    run(&stage, 0.195, 60);
    assert_ptr_equal(draw(&stage)->records, buffer);
    assert_true(buffer[18].material == 0 && buffer[19].material == 0x5A5A);
    run(&stage, 0.1, 60);
    assert_ptr_not_equal(draw(&stage)->records, buffer);
    scene_end(&stage);
}

// Where the top left of the first quad's texture is.
static fleck_vec3 top_left(scene *stage)
{
    run(stage, 0.1, 60);
    draw(stage);
    const float *corner = fleck_view_triangles(stage->view)->vertices[0].position;
    return fleck_xyz(corner[0], corner[1], corner[2]);
}

TEST(a_flat_sprite_is_mirrored_along_the_axes_of_its_instance)
{
    const float scales[][2] = {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    for (int i = 0; i < 4; i++) {
        scene stage = scene_of(
            "{'dimensions':2,'emitters':[{" BURST(1) "'start':{'size':[2,4],'rotation':90}}]}");
        fleck_transform mirror = fleck_at(0, 0, 0);
        mirror.scale = fleck_xyz(scales[i][0], scales[i][1], 1);
        fleck_instance_teleport(stage.world, stage.instance, mirror);
        assert_vector(top_left(&stage), -2 * scales[i][0], -1 * scales[i][1], 0, 1e-3);
        scene_end(&stage);
    }
}

TEST(a_local_sprite_can_turn_with_its_instance)
{
    for (int turns = 0; turns < 2; turns++) {
        scene stage = scene_of(
            "{'dimensions':2,'emitters':[{" BURST(
                1) "'space':'local','start':{'size':[2,4]},'render':{'turn_with_instance':%s}}]}",
            turns ? "true" : "false");
        fleck_transform turned = fleck_at(0, 0, 0);
        turned.rotation = fleck_turn(fleck_xyz(0, 0, 1), 90);
        fleck_instance_teleport(stage.world, stage.instance, turned);
        assert_vector(top_left(&stage), turns ? -2 : -1, turns ? -1 : 2, 0, 1e-3);
        scene_end(&stage);
    }
}

TEST(a_list_holds_its_effects_until_the_view_draws_again)
{
    ledger book;
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.allocator = ledger_allocator(&book);
    scene stage = scene_in(
        NULL, try_effect(&definition, NULL, BURST(1) "'render':{'texture':'builtin:square'}"));
    run(&stage, 0.1, 60);
    const fleck_draw_list *list = draw(&stage);

    fleck_effect *old = stage.effect;
    stage.effect = effect_of(BURST(1) "'name':'new'");
    assert_true(fleck_world_replace_effect(stage.world, old, stage.effect, NULL));
    fleck_effect_release(old);
    assert_true(book.live > 0);
    assert_int_equal(fleck_list_material(list, 0)->image->pixels[3], 255);
    draw(&stage);
    assert_int_equal(book.live, 0);
    scene_end(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_holds_what_the_particle_shows),
        cmocka_unit_test(a_particle_keeps_its_random_row_and_never_blends_into_the_next),
        cmocka_unit_test(a_colour_is_held_to_what_a_record_can_say),
        cmocka_unit_test(colours_are_converted_to_the_views_space),
        cmocka_unit_test(all_effects_go_in_one_exact_order_of_depth),
        cmocka_unit_test(particles_at_one_depth_keep_the_order_of_their_births),
        cmocka_unit_test(crowds_at_one_depth_go_by_play_and_then_by_birth),
        cmocka_unit_test(the_order_is_layer_then_depth_then_play_then_emitter),
        cmocka_unit_test(a_camera_draws_its_range_of_layers_and_the_games_texture),
        cmocka_unit_test(culling_keeps_exactly_what_could_show),
        cmocka_unit_test(bounds_hold_a_turned_quad_far_from_its_emitter),
        cmocka_unit_test(a_quad_that_faces_its_velocity_stretches_along_the_motion_that_is_seen),
        cmocka_unit_test(a_mesh_spins_about_its_own_axis_inside_its_orientation),
        cmocka_unit_test(flips_go_by_their_chances),
        cmocka_unit_test(an_emitter_hands_over_a_few_lights),
        cmocka_unit_test(records_go_to_the_callers_buffer_if_they_fit),
        cmocka_unit_test(a_flat_sprite_is_mirrored_along_the_axes_of_its_instance),
        cmocka_unit_test(a_local_sprite_can_turn_with_its_instance),
        cmocka_unit_test(a_list_holds_its_effects_until_the_view_draws_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
