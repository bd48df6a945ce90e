// Each API, and a device that lacks something.
#include "rig.h"

#include "compute/compute.h"

#include <GLES3/gl31.h>

#define FOUNTAIN(rate)                         \
    "'name':'water','simulation':'gpu'," FLOW( \
        rate) "'start':{'lifetime':{'min':0.5,'max':1},'speed':3},'modules':[" GRAVITY "]"

TEST(opengl_es_3_1_runs_and_draws_the_same)
{
    setenv("MESA_GLES_VERSION_OVERRIDE", "3.1", 1);
    open_device(TEST_ES, NULL);
    twins pair = twins_of("{'emitters':[{" FLOW(
        100) "'shape':{'type':'mesh','file':'builtin:cube','position':[0,1,0]},"
             "'start':{'lifetime':{'min':0.2,'max':0.6},'speed':2},'modules':[" GRAVITY
             ",{'type':'noise'},{'type':'collide'},"
             "{'type':'spawn','emitter':'child','count':2}]},{'name':'child','start':{'lifetime':{'"
             "min':1,'max':2}}},"
             "{" FLOW(50) "'light':{'count':1}}]}");
    run_twins(&pair, 0.7, 1, 0);
    const fleck_camera camera = camera_at(3, 4, 30);
    assert_same_particles(&pair, 0, 1e-3);
    assert_true(assert_same_records(&pair, &camera, 1e-3) > 100);
    twins_end(&pair);

    pair = twins_of("%s", QUADS_AND_MESHES);
    run_twins(&pair, 1, 0, 0);
    assert_same_picture(&pair, FLECK_TRANSPARENCY_SORT);
    twins_end(&pair);
    close_device();
}

TEST(only_emitters_that_ask_go_and_their_children_with_them)
{
    const fleck_compute_definition definition = fleck_compute_defaults();
    open_device(TEST_GL, &definition);
    scene stage =
        gpu_scene_in(NULL, effect_of("{'emitters':[{'simulation':'gpu','modules':[{'type':'spawn','"
                                     "emitter':'child'}]},{'name':'child'},{}]}"));
    for (int i = 0; i < 3; i++)
        assert_int_equal(emitter_stats(&stage, i).on_gpu, i < 2);
    assert_int_equal(device.warning_count, 0);
    scene_end(&stage);
    close_device();
}

TEST(a_large_dispatch_reaches_every_thread)
{
    open_device(TEST_GL, NULL);
    check_rows_of_workgroups();
    close_device();
}

TEST(the_games_bindings_are_left_as_they_were)
{
    open_device(TEST_GL, NULL);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_UNIFORM_BUFFER, buffer);
    glBufferData(GL_UNIFORM_BUFFER, 1024, NULL, GL_STATIC_DRAW);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 1, buffer, 256, 64);
    glBindBufferBase(GL_UNIFORM_BUFFER, FLECK_BUFFERS, buffer);
    scene stage = gpu_scene_in(NULL, effect_of(FOUNTAIN(100)));
    step_world(stage.world, 0.1);
    draw(&stage);
    scene_end(&stage);

    GLint found[5];
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 1, &found[0]);
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, FLECK_BUFFERS, &found[1]);
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_START, 1, &found[2]);
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 0, &found[3]);
    glGetIntegerv(GL_CURRENT_PROGRAM, &found[4]);
    assert_memory_equal(found, ((GLint[]){(GLint)buffer, (GLint)buffer, 256, 0, 0}), sizeof found);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    close_device();
}

TEST(past_the_memory_cap_births_are_shed_and_counted)
{
    fleck_compute_definition definition = fleck_compute_defaults();
    definition.memory_cap = 200000;
    open_device(TEST_GL, &definition);
    scene stage = gpu_scene_in(NULL, effect_of(FOUNTAIN(20000)));
    step_world(stage.world, 0.4);

    const fleck_emitter_stats stats = emitter_stats(&stage, 0);
    assert_in_range(stats.particles, 1000, 200000 / 68);
    assert_int_equal(stats.particles + world_stats(stage.world).shed, 8000);
    assert_int_equal(device.warning_count, 1);
    assert_non_null(strstr(device.warnings, "\"water\""));
    scene_end(&stage);
    close_device();
}

TEST(a_pool_past_the_devices_limit_is_refused_by_name)
{
    open_device(TEST_GL, NULL);
    device.compute->device->max_buffer_bytes = 1 << 20;
    scene stage = gpu_scene_in(NULL, effect_of(FOUNTAIN(100000)));
    assert_false(emitter_stats(&stage, 0).on_gpu);
    assert_non_null(
        strstr(device.warnings, "\"water\" runs on the CPU: its 75000 particles are more than"));
    scene_end(&stage);

    // And so is one that a parameter takes past it, with no birth lost.
    stage = gpu_scene_in(
        NULL, effect_of("{'parameters':{'n':1},'emitters':[{'name':'water','start':{'lifetime':1},"
                        "'emission':{'rate':{'value':1000,'times':'n'}}}]}"));
    assert_true(emitter_stats(&stage, 0).on_gpu);
    fleck_instance_set_number(stage.world, stage.instance, "n", 100);
    step_world(stage.world, 0.5);
    assert_int_equal(emitter_stats(&stage, 0).particles, 50000);
    assert_int_equal(device.warning_count, 1);
    assert_non_null(strstr(device.warnings, "\"water\" runs on the CPU: its 100000 particles"));
    scene_end(&stage);
    close_device();
}

static const fleck_device_calls *real_calls;
static int reads_put_off;

// Stands for a GPU that is always so many reads behind, and may not be waited for.
static bool read_late(fleck_device *gpu, fleck_device_buffer *readable, size_t offset, void *to,
                      size_t bytes, bool wait)
{
    assert_false(wait);
    return ++reads_put_off % 7 == 0 && real_calls->read(gpu, readable, offset, to, bytes, true);
}

TEST(no_frame_waits_and_a_gpu_that_lags_loses_nothing)
{
    open_device(TEST_GL, NULL);
    twins pair = twins_of(
        "{'emitters':[{" FLOW(3000) "'start':{'lifetime':{'min':0.1,'max':0.6},'speed':2},"
                                    "'modules':[{'type':'spawn','emitter':'child','count':4}]},{'"
                                    "name':'child','start':{'lifetime':{'min':0.3,'max':0.9}}}]}");
    real_calls = device.compute->device->calls;
    fleck_device_calls late = *real_calls;
    late.read = read_late;
    device.compute->device->calls = &late;
    for (int frame = 0; frame < 12; frame++) {
        run_twins(&pair, 0.1, 0, 0);
        draw(&pair.gpu);
    }

    device.compute->device->calls = real_calls;
    assert_same_particles(&pair, 0, 1e-4);
    assert_same_particles(&pair, 1, 1e-4);
    twins_end(&pair);
    close_device();
}

static uint64_t refuse_shader(fleck_device *gpu, const void *code, size_t bytes, char *log,
                              size_t log_size)
{
    return real_calls->compile(gpu, code, bytes > 5000 ? 100 : bytes, log, log_size);
}

TEST(a_refused_shader_or_a_lost_context_leaves_it_playing_on_the_cpu)
{
    for (int lost = 0; lost < 2; lost++) {
        open_device(TEST_GL, NULL);
        real_calls = device.compute->device->calls;
        fleck_device_calls refusing = *real_calls;
        refusing.compile = refuse_shader;
        device.compute->device->calls = lost ? real_calls : &refusing;

        twins pair = twins_of(FOUNTAIN(500));
        run_twins(&pair, 0.2, 0, 0);
        if (lost)
            fleck_compute_abandon(device.compute);
        run_twins(&pair, 0.1, 0, 0);
        assert_false(emitter_stats(&pair.gpu, 0).on_gpu);
        assert_int_equal(look(&pair.gpu, 0), look(&pair.cpu, 0));
        assert_int_equal(device.warning_count, 1);
        assert_non_null(
            strstr(device.warnings, lost ? "CPU: the device was lost" : "CPU: the driver refused"));
        twins_end(&pair);
        close_device();
    }
}

TEST(memory_may_run_out_at_any_allocation)
{
    ledger book = {.allowed = 1L << 30};
    fleck_compute_definition definition = fleck_compute_defaults();
    definition.allocator = ledger_allocator(&book);
    open_device(TEST_GL, &definition);
    fleck_effect *effect = effect_of(FOUNTAIN(500));

    // The first turn compiles, and has all that it asks for.
    for (long allowed = -1; allowed < 16; allowed++) {
        book.allowed = allowed < 0 ? book.allowed : book.made + allowed;
        scene stage = scene_in(NULL, fleck_effect_retain(effect));
        if (fleck_world_attach_compute(stage.world, device.compute, NULL)) {
            step_world(stage.world, 0.1);
            const fleck_draw_list *list = fleck_view_draw(stage.view, stage.world, NULL);
            assert_true(list->batch_count || list->incomplete || world_stats(stage.world).shed);
        }
        scene_end(&stage);
    }
    fleck_effect_release(effect);
    close_device();
    assert_int_equal(book.live, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opengl_es_3_1_runs_and_draws_the_same),
        cmocka_unit_test(only_emitters_that_ask_go_and_their_children_with_them),
        cmocka_unit_test(a_large_dispatch_reaches_every_thread),
        cmocka_unit_test(the_games_bindings_are_left_as_they_were),
        cmocka_unit_test(past_the_memory_cap_births_are_shed_and_counted),
        cmocka_unit_test(a_pool_past_the_devices_limit_is_refused_by_name),
        cmocka_unit_test(no_frame_waits_and_a_gpu_that_lags_loses_nothing),
        cmocka_unit_test(a_refused_shader_or_a_lost_context_leaves_it_playing_on_the_cpu),
        cmocka_unit_test(memory_may_run_out_at_any_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
