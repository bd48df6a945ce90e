// Emitters on the GPU in the life of a world: what the game changes, and what keeps them off it.
#include "rig.h"

#include <GLES3/gl3.h>

#define SPRAY "'start':{'lifetime':{'min':0.2,'max':0.7},'speed':3},'modules':[" GRAVITY "]"

TEST(after_preparing_no_move_parameter_tint_quality_or_camera_compiles_a_shader)
{
    twins pair = twins_of("{'parameters':{'power':0},'emitters':[{" FLOW(
        900) "'shape':{'type':'cone','spread':{'value':20,'times':'power'},'position':[0,0.5,0]},"
             "'start':{'lifetime':0.5,'speed':3},'render':[{},{'type':'trail'}],"
             "'modules':[{'type':'drag','friction':{'value':1,'times':'power'}},{'type':'spin','"
             "speed':{'value':9,'times':'power'}},"
             "{'type':'collide'},{'type':'spawn','emitter':'child'}]},"
             "{'name':'child','start':{'lifetime':{'min':0.1,'max':0.4}},'render':{'blend':'"
             "additive'}}]}");
    assert_true(fleck_compute_prepare(pair.gpu.world, pair.gpu.effect, pair.gpu.view, NULL));
    const int shaders = device_stats().shaders;

    for (int turn = 0; turn < 4; turn++) {
        FOR_TWINS(stage, pair) {
            fleck_transform where = fleck_at((float)turn, 0, 0);
            where.scale.x = turn == 2 ? -2 : 1;
            fleck_instance_move(stage->world, stage->instance, where);
            fleck_instance_set_number(stage->world, stage->instance, "power", (float)turn);
            fleck_instance_set_tint(stage->world, stage->instance,
                                    (fleck_color){1, 1, 1, turn % 2 ? 0.5F : 1});
            fleck_world_set_quality(stage->world, turn > 1 ? 0.5F : 1);
        }
        run_twins(&pair, 0.3, 0, 0);
        draw(&pair.gpu);
        const fleck_camera camera = camera_at(1, 2, 9);
        fleck_view_draw(pair.gpu.view, pair.gpu.world, &camera);
    }
    assert_same_particles(&pair, 0, 2e-3);
    assert_int_equal(world_stats(pair.gpu.world).thinned, world_stats(pair.cpu.world).thinned);
    assert_int_equal(device_stats().shaders, shaders);
    twins_end(&pair);
}

TEST(an_unseen_instance_sleeps_with_no_dispatch_and_wakes_full)
{
    scene stage = gpu_scene_in(NULL, effect_of(FLOW(1000) SPRAY));
    fleck_instance_teleport(stage.world, stage.instance, fleck_at(0, 0, 20));
    look_along_z(stage.world, 1);
    step_world(stage.world, 1);
    look_along_z(stage.world, -1);
    step_world(stage.world, 3);
    assert_true(instance_stats(stage.world, stage.instance).asleep);

    const uint64_t dispatches = device_stats().dispatches;
    step_world(stage.world, 1);
    assert_int_equal(device_stats().dispatches, dispatches);
    look_along_z(stage.world, 1);
    step_world(stage.world, 1.0 / 60);
    assert_near((double)emitter_stats(&stage, 0).particles, 450, 40);
    scene_end(&stage);
}

TEST(seeking_long_steps_and_a_shifted_origin_agree)
{
    twins pair = twins_of(FLOW(700) "'prewarm':1," SPRAY);
    FOR_TWINS(stage, pair)
        fleck_instance_seek(stage->world, stage->instance, 0.4);
    assert_same_particles(&pair, 0, 1e-4);

    FOR_TWINS(stage, pair) {
        fleck_world_step(stage->world, 1000.3);
        assert_true(fleck_world_shift_origin(stage->world, fleck_xyz(64, 0, -8)));
    }
    assert_same_particles(&pair, 0, 1e-3);
    fleck_box box;
    assert_true(fleck_instance_bounds(pair.gpu.world, pair.gpu.instance, 0, &box));
    assert_share(
        pair.gpu,
        p->position.x > box.min.x && p->position.x < box.max.x && box.max.x - box.min.x < 8, 1, 0);
    twins_end(&pair);
}

TEST(a_snapshot_brings_it_back_at_its_time_and_its_cpu_emitters_exactly)
{
    twins pair = twins_of("{'emitters':[{" FLOW(700) "'capacity':1000," SPRAY "},{" FLOW(
        90) "'light':{'count':1}," SPRAY "}]}");
    run_twins(&pair, 4, 0, 0);
    const uint64_t hash = fleck_world_hash(pair.gpu.world);
    static char bytes[1 << 16];
    const size_t size = fleck_world_save(pair.gpu.world, FLECK_SNAPSHOT_FILE, bytes, sizeof bytes);
    assert_true(size < sizeof bytes);

    step_world(pair.gpu.world, 0.3);
    assert_true(fleck_world_restore(pair.gpu.world, bytes, size, &pair.gpu.effect, 1, NULL));
    assert_int_equal(fleck_world_hash(pair.gpu.world), hash);
    assert_same_particles(&pair, 0, 1e-4);

    // A world with no compute replays it too.
    const int count = look(&pair.cpu, 0);
    assert_true(fleck_world_restore(pair.cpu.world, bytes, size, &pair.cpu.effect, 1, NULL));
    assert_int_equal(look(&pair.cpu, 0), count);
    run_twins(&pair, 0.2, 0, 0);
    assert_same_particles(&pair, 0, 1e-4);
    twins_end(&pair);
}

static void check_stays(const char *text, const char *cause)
{
    twins pair = twins_of("%s", text);
    const int warnings = device.warning_count;
    fleck_play(pair.gpu.world, pair.gpu.effect, fleck_at(0, 0, 0));
    run_twins(&pair, 0.5, 0, 0);
    assert_int_equal(device.warning_count, warnings);
    if (!strstr(device.warnings, "emitter \"kept\" runs on the CPU") ||
        !strstr(device.warnings, cause))
        fail_msg("\"%s\" does not name %s", device.warnings, cause);
    assert_false(emitter_stats(&pair.gpu, 0).on_gpu);
    assert_int_equal(look(&pair.gpu, 0), look(&pair.cpu, 0));
    twins_end(&pair);
}

TEST(what_cannot_go_runs_on_the_cpu_and_says_why_once)
{
    check_stays("'name':'kept'," FLOW(50) "'light':{'count':1}", "lights");
    check_stays("'name':'kept'," FLOW(50) "'render':{'type':'ribbon'}", "ribbon");
    check_stays("'name':'kept','emission':{'bursts':[{'count':9,'top_up':true}]}", "tops up");
    check_stays("{'emitters':[{" FLOW(
                    9) "'modules':[{'type':'spawn','emitter':'kept','on':'birth','follow':true}]},"
                       "{'name':'kept'}]}",
                "follow their parents");
    check_stays(
        "{'emitters':[{'name':'kept'," FLOW(50) "'modules':[{'type':'spawn','emitter':'band'}]},{'"
                                                "name':'band','render':{'type':'ribbon'}}]}",
        "sub-emitter \"band\"");
    check_stays("{'emitters':[{'name':'kept'," FLOW(50) "'render':{}},{'name':'dark'," FLOW(
                    9) "'render':{'blend':'multiply'}}]}",
                "together with \"dark\"");
}

static void widen(const fleck_block *block, void *user)
{
    (void)user;
    for (int i = 0; i < block->count; i++)
        block->size[0][i] = 7;
}

static void trace_nothing(void *calls, const fleck_segments *segments)
{
    (void)segments;
    ++*(int *)calls;
}

TEST(a_games_module_and_its_trace_function_keep_only_their_emitters_on_the_cpu)
{
    const fleck_module module = {.size = sizeof module,
                                 .table = {.name = "widen"},
                                 .stage = FLECK_STAGE_BIRTH,
                                 .writes = FLECK_WRITES_SIZE,
                                 .run = widen};
    fleck_effect_definition compiling = fleck_effect_defaults();
    compiling.modules = (const fleck_module *[]){&module};
    compiling.module_count = 1;
    int traces = 0;
    fleck_world_definition definition = fleck_world_defaults();
    definition.trace = trace_nothing;
    definition.trace_user = &traces;

    scene stage = gpu_scene_in(
        &definition,
        try_effect(&compiling, NULL,
                   "{'emitters':[{" FLOW(50) "'modules':[{'type':'widen'}]},"
                                             "{" FLOW(50) "'start':{'speed':1},'modules':[{'type':'"
                                                          "collide','shape':'scene'}]},{" FLOW(50)
                                                              SPRAY "}]}"));
    step_world(stage.world, 0.2);
    for (int i = 0; i < 3; i++)
        assert_int_equal(emitter_stats(&stage, i).on_gpu, i == 2);
    assert_true(look(&stage, 0) > 0 && stage.particles[0].size.x == 7 && traces > 0);
    assert_int_equal(device.warning_count, 2);
    assert_true(strstr(device.warnings, "a module of the game's") &&
                strstr(device.warnings, "trace function"));
    scene_end(&stage);
}

TEST(a_hot_reload_goes_on_with_the_new_effect)
{
    twins pair = twins_of(FLOW(700) SPRAY);
    fleck_effect *denser = effect_of(FLOW(1400) SPRAY);
    run_twins(&pair, 0.5, 0, 0);
    FOR_TWINS(stage, pair)
        assert_true(fleck_world_replace_effect(stage->world, stage->effect, denser, NULL));
    run_twins(&pair, 0.3, 0, 0);
    assert_in_range(assert_same_particles(&pair, 0, 1e-4), 580, 680);
    fleck_effect_release(denser);
    twins_end(&pair);
}

TEST(a_camera_that_sorts_by_y_and_detaching_take_it_to_the_cpu_at_its_time)
{
    for (int by_camera = 0; by_camera < 2; by_camera++) {
        twins pair = twins_of(FLOW(700) SPRAY);
        run_twins(&pair, 0.5, 0, 0);
        fleck_camera camera = camera_at(0, 0, 9);
        camera.sort = FLECK_SORT_PARTICLES_BY_Y;
        if (by_camera)
            fleck_view_draw(pair.gpu.view, pair.gpu.world, &camera);
        else
            assert_true(fleck_world_attach_compute(pair.gpu.world, NULL, NULL));

        run_twins(&pair, 0.1, 0, 0);
        assert_false(emitter_stats(&pair.gpu, 0).on_gpu);
        assert_int_equal(device.warning_count, by_camera);
        assert_int_equal(look(&pair.gpu, 0), look(&pair.cpu, 0));
        twins_end(&pair);
    }
}

TEST(threads_leave_the_gpu_to_the_one_that_steps)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.threads = 3;
    twins pair = twins_in(&definition, effect_of("{'emitters':[{" FLOW(700) SPRAY "},{" FLOW(
                                           30000) "'light':{'count':1}," SPRAY "}]}"));
    FOR_TWINS(stage, pair)
        for (int i = 0; i < 3; i++)
            fleck_play(stage->world, stage->effect, fleck_at(0, 0, 0));
    run_twins(&pair, 0.5, 0, 0);
    assert_same_particles(&pair, 0, 1e-4);
    twins_end(&pair);
}

// What a camera at (0, 10, 0) that looks down sees of a floor at y = 0 which covers x < 0.
static GLuint half_a_floor(fleck_camera *camera)
{
    enum { SIDE = 64 };
    *camera = fleck_camera_defaults(SIDE, SIDE);
    fleck_camera_look_at(camera, fleck_xyz(0, 10, 0), fleck_xyz(0, 0, 0), fleck_xyz(0, 0, -1));
    fleck_camera_perspective(camera, 90, 1, 100);
    static float depths[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        depths[i] = i % SIDE < SIDE / 2 ? (1 - 1.F / 10) / (1 - 1.F / 100) : 1;

    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, SIDE, SIDE, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, depths);
    return texture;
}

TEST(particles_bounce_off_the_depth_buffer_and_fall_past_its_edge)
{
    scene stage = gpu_scene_in(
        NULL, effect_of(BURST(400) "'shape':{'type':'box','size':[8,0,8],'position':[0,1.25,0]},'"
                                   "start':{'lifetime':9,'speed':0},"
                                   "'modules':[" GRAVITY
                                   ",{'type':'collide','shape':'scene','bounce':0.8}]"));
    fleck_camera camera;
    fleck_depth_collider collider = fleck_depth_collider_defaults();
    fleck_error error;
    collider.texture = half_a_floor(&camera);
    assert_false(fleck_world_set_depth_collider(stage.world, &collider, &error));
    assert_non_null(strstr(error.message, "camera"));
    collider.camera = &camera;
    assert_true(fleck_world_set_depth_collider(stage.world, &collider, &error));
    glDeleteTextures(1, (GLuint[]){(GLuint)collider.texture});

    // They land after 0.5 s at 5 units/s, and 0.4 s later are at the top of a bounce at 4.
    step_world(stage.world, 0.9);
    emitter_stats(&stage, 0);
    assert_int_equal(look(&stage, 0), 400);
    for (const fleck_particle *p = stage.particles; p < stage.particles + stage.count; p++)
        assert_near(p->position.y, p->position.x < 0 ? 0.8 : 1.25 - 5 * 0.81, 0.02);
    scene_end(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            after_preparing_no_move_parameter_tint_quality_or_camera_compiles_a_shader),
        cmocka_unit_test(an_unseen_instance_sleeps_with_no_dispatch_and_wakes_full),
        cmocka_unit_test(seeking_long_steps_and_a_shifted_origin_agree),
        cmocka_unit_test(a_snapshot_brings_it_back_at_its_time_and_its_cpu_emitters_exactly),
        cmocka_unit_test(what_cannot_go_runs_on_the_cpu_and_says_why_once),
        cmocka_unit_test(a_games_module_and_its_trace_function_keep_only_their_emitters_on_the_cpu),
        cmocka_unit_test(a_hot_reload_goes_on_with_the_new_effect),
        cmocka_unit_test(a_camera_that_sorts_by_y_and_detaching_take_it_to_the_cpu_at_its_time),
        cmocka_unit_test(threads_leave_the_gpu_to_the_one_that_steps),
        cmocka_unit_test(particles_bounce_off_the_depth_buffer_and_fall_past_its_edge),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
