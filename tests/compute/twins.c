#include "rig.h"

#include "compute/world.h"

const char QUADS_AND_MESHES[] =
    "{'emitters':[{" FLOW(400) CLOUD ",'render':{'erosion':{'curve':[[0,0],[1,0.8]]},"
                                     "'uv_offset':[{'expr':'0.3 * sin(9 * age + x)'},0]}},"
                                     "{" FLOW(90) CLOUD
    ",'render':{'type':'mesh','mesh':'builtin:cube','blend':'opaque','lit':true}},"
    "{" BURST(
        1) "'start':{'lifetime':9,'size':5},'render':{'type':'mesh','mesh':'builtin:sphere','layer'"
           ":1,"
           "'texture':'builtin:noise','ramp':{'colors':[[0.3,'#ff0000c0'],[0.7,'#0000ffc0']]}}}]}";

scene gpu_scene_in(const fleck_world_definition *definition, fleck_effect *effect)
{
    scene stage = {.effect = effect,
                   .world = fleck_world_create(definition, NULL),
                   .view = fleck_view_create(NULL, NULL)};
    device.warnings[0] = 0;
    device.warning_count = 0;
    assert_true(fleck_world_attach_compute(stage.world, device.compute, NULL));
    stage.instance = fleck_play(stage.world, effect, fleck_at(0, 0, 0));
    return stage;
}

twins twins_in(const fleck_world_definition *definition, fleck_effect *effect)
{
    const scene cpu = scene_in(definition, fleck_effect_retain(effect));
    return (twins){cpu, gpu_scene_in(definition, effect)};
}

void twins_end(twins *pair)
{
    FOR_TWINS(stage, *pair)
        scene_end(stage);
}

void run_twins(twins *pair, double seconds, float speed, float degrees_a_second)
{
    FOR_TWINS(stage, *pair) {
        for (int frame = 0; frame < (int)(seconds * 60 + 0.5); frame++) {
            const bool moves = speed != 0 || degrees_a_second != 0;
            const float time =
                moves ? (float)instance_stats(stage->world, stage->instance).time + 1.F / 60 : 0;
            fleck_transform where = fleck_at(speed * time, 0, 0);
            where.rotation = fleck_turn(fleck_xyz(0, 0, 1), degrees_a_second * time);
            if (moves)
                fleck_instance_move(stage->world, stage->instance, where);
            fleck_world_step(stage->world, 1.0 / 60);
        }
    }
}

fleck_emitter_stats emitter_stats(const scene *stage, int emitter)
{
    fleck_emitter_stats stats = {.size = sizeof stats};
    fleck_compute_wait(stage->world);
    assert_true(fleck_emitter_measure(stage->world, stage->instance, emitter, &stats));
    return stats;
}

int assert_same_particles(twins *pair, int emitter, double tolerance)
{
    if (!emitter_stats(&pair->gpu, emitter).on_gpu)
        fail_msg("%s", device.warnings);
    const bool is_child = effect_emitter(pair->cpu.effect, emitter)->plan.is_child;
    const int count = look(&pair->cpu, emitter);
    assert_int_equal(look(&pair->gpu, emitter), count);
    assert_true(count > 0);

    for (int i = 0; i < count; i++) {
        const fleck_particle *expected = &pair->cpu.particles[i], *actual = &pair->gpu.particles[i];
        assert_int_equal(actual->id, expected->id);
        assert_near(actual->lifetime, expected->lifetime, 1e-5);
        assert_near(actual->age, expected->age, is_child ? tolerance : 1e-5);
        assert_vector(actual->position, expected->position.x, expected->position.y,
                      expected->position.z, tolerance);
        assert_vector(actual->velocity, expected->velocity.x, expected->velocity.y,
                      expected->velocity.z, 10 * tolerance);
        assert_vector(actual->size, expected->size.x, expected->size.y, expected->size.z,
                      tolerance);
        assert_near(actual->color.r, expected->color.r, tolerance);
        assert_near(actual->color.a, expected->color.a, tolerance);
    }
    return count;
}

static void read_rows(const scene *stage, uint64_t buffer, void *to, size_t words)
{
    const fleck_device_buffer from = {.handle = buffer, .bytes = words * sizeof(uint32_t)};
    assert_true(!buffer ||
                fleck_fetch_words((fleck_gpu_world *)stage->world->gpu, &from, 0, to, words));
    fleck_leave_gpu((fleck_gpu_world *)stage->world->gpu);
}

drawn_records read_records(const scene *stage, const fleck_camera *camera)
{
    const fleck_draw_list *list = fleck_view_draw(stage->view, stage->world, camera);
    assert_false(list->incomplete);
    drawn_records drawn = {0};
    for (int i = 0; i < list->batch_count; i++) {
        const fleck_batch *batch = fleck_list_batch(list, i);
        const fleck_gpu_records *gpu = batch->gpu ? fleck_list_gpu_records(list, batch) : NULL;
        uint32_t command[2] = {0, (uint32_t)batch->count};
        if (gpu)
            read_rows(stage, gpu->command, command, 2);

        const size_t first = drawn.count, count = command[1];
        drawn.count += count;
        drawn.records = realloc(drawn.records, (drawn.count + 1) * sizeof *drawn.records);
        drawn.extras = realloc(drawn.extras, (drawn.count + 1) * sizeof *drawn.extras);
        assert_true(drawn.records && drawn.extras);
        if (gpu) {
            read_rows(stage, gpu->records, drawn.records + first,
                      count * FLECK_WORDS(fleck_record));
            read_rows(stage, gpu->extras, drawn.extras + first, count * FLECK_WORDS(fleck_extra));
        } else {
            memcpy(drawn.records + first, fleck_list_record(list, batch->first),
                   count * sizeof *drawn.records);
            if (batch->extras)
                memcpy(drawn.extras + first, fleck_list_extra(list, batch->first),
                       count * sizeof *drawn.extras);
        }
    }
    return drawn;
}

void free_records(drawn_records *drawn)
{
    free(drawn->records);
    free(drawn->extras);
}

static void assert_same_halves(const fleck_half *actual, const fleck_half *expected, int count,
                               double tolerance)
{
    for (int i = 0; i < count; i++)
        assert_near(fleck_half_to_float(actual[i]), fleck_half_to_float(expected[i]),
                    tolerance + 2e-3 * fabsf(fleck_half_to_float(expected[i])));
}

static void assert_same_extra(const fleck_extra *actual, const fleck_extra *expected,
                              fleck_form form, double tolerance)
{
    for (int axis = 0; axis < 3 && form != FLECK_FORM_CAMERA; axis++) {
        if (form == FLECK_FORM_SEGMENT)
            assert_near(actual->segment.end[axis], expected->segment.end[axis], tolerance);
        else
            assert_near(actual->pose.up[axis], expected->pose.up[axis], tolerance);
    }
    if (form == FLECK_FORM_SEGMENT) {
        assert_same_halves(actual->segment.side, expected->segment.side, 3, 10 * tolerance);
        assert_same_halves(actual->segment.end_side, expected->segment.end_side, 3, 10 * tolerance);
        assert_same_halves(actual->segment.end_color, expected->segment.end_color, 4, tolerance);
    }
}

size_t assert_same_records(twins *pair, const fleck_camera *camera, double tolerance)
{
    drawn_records cpu = read_records(&pair->cpu, camera), gpu = read_records(&pair->gpu, camera);
    const fleck_draw_list *list = fleck_view_draw(pair->gpu.view, pair->gpu.world, camera);
    if (!list->gpu_count)
        fail_msg("the GPU drew nothing: %s", device.warnings);
    assert_int_equal(gpu.count, cpu.count);

    for (size_t i = 0; i < cpu.count && i < gpu.count; i++) {
        const fleck_record *expected = &cpu.records[i], *actual = &gpu.records[i];
        for (int axis = 0; axis < 3; axis++)
            assert_near(actual->position[axis], expected->position[axis], tolerance);
        assert_same_halves(actual->size, expected->size, 2, tolerance);
        assert_same_halves(actual->color, expected->color, 4, tolerance);
        assert_near((int16_t)(actual->rotation - expected->rotation), 0, 2);
        assert_near(actual->frame, expected->frame, 10 * tolerance);
        assert_same_extra(&gpu.extras[i], &cpu.extras[i],
                          fleck_list_material(list, actual->material)->form, tolerance);
    }
    free_records(&cpu);
    free_records(&gpu);
    return cpu.count;
}

fleck_camera camera_at(float x, float y, float z)
{
    fleck_camera camera = fleck_camera_defaults(96, 96);
    fleck_camera_look_at(&camera, fleck_xyz(x, y, z), fleck_xyz(0, 0, 0), fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 60, 0.1F, 200);
    return camera;
}
