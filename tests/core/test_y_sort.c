// The 2D camera, the order by y, and lists that are taken in parts.
#include "rig.h"

// Two particles, 30 above and 30 below the instance. More of its render may follow.
#define PAIR                                                 \
    "{'dimensions':2,'emitters':[{" BURST(                   \
        2) "'shape':{'type':'line','start':[0,-30,0],'end':" \
           "[0,30,0],'spacing':'even'},'start':{'speed':0,'size':4},'render':{%s}}]}"

// Instances of the pair at x = 0, 1 and 2, and at y = 20, 0 and 10.
static scene three_pairs(bool y_down, const char *render)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.y_down = y_down;
    scene stage = scene_in(&definition, effect_of(PAIR, render));
    fleck_instance_teleport(stage.world, stage.instance, fleck_at(0, 20, 0));
    fleck_play(stage.world, stage.effect, fleck_at(1, 0, 0));
    fleck_play(stage.world, stage.effect, fleck_at(2, 10, 0));
    fleck_world_step(stage.world, 0.1);
    return stage;
}

static const fleck_draw_list *draw_by(scene *stage, fleck_sort_order order)
{
    fleck_camera camera = fleck_camera_defaults(400, 400);
    assert_true(fleck_camera_2d(&camera, stage->world, fleck_xyz(5, 7, 0), 2));
    camera.sort = order;
    const fleck_draw_list *list = fleck_view_draw(stage->view, stage->world, &camera);
    assert_false(list->incomplete);
    return list;
}

// The x of each record as a digit, which names its instance. It goes through the batches.
static const char *instances_in(const fleck_draw_list *list)
{
    static char digits[64];
    size_t count = 0;
    for (int i = 0; i < list->batch_count; i++) {
        const fleck_batch *batch = fleck_list_batch(list, i);
        assert_int_equal(batch->first, count);
        for (; count < batch->first + batch->count; count++)
            digits[count] = (char)('0' + (int)fleck_list_record(list, count)->position[0]);
    }
    assert_int_equal(count, list->record_count);
    digits[count] = 0;
    return digits;
}

static const char *behind(scene *stage, int layer, float y)
{
    return instances_in(fleck_view_take_behind(stage->view, layer, fleck_xyz(0, y, 0)));
}

TEST(what_is_lower_in_the_picture_is_in_front)
{
    scene stage = three_pairs(true, "");
    assert_string_equal(instances_in(draw_by(&stage, FLECK_SORT_BY_DEPTH)), "001122");
    assert_string_equal(instances_in(draw_by(&stage, FLECK_SORT_EFFECTS_BY_Y)), "112200");
    assert_string_equal(instances_in(draw_by(&stage, FLECK_SORT_PARTICLES_BY_Y)), "120120");
    scene_end(&stage);

    stage = three_pairs(false, "'blend':'additive'");
    assert_string_equal(instances_in(draw_by(&stage, FLECK_SORT_EFFECTS_BY_Y)), "002211");
    assert_string_equal(instances_in(draw_by(&stage, FLECK_SORT_PARTICLES_BY_Y)), "021021");
    scene_end(&stage);
}

TEST(whole_effects_keep_their_own_order_among_particles_that_go_by_y)
{
    scene stage = three_pairs(true, "'sort':'newest_first'");
    fleck_effect *loose = effect_of(PAIR, "'sort':'y'");
    fleck_play(stage.world, loose, fleck_at(3, 35, 0));
    fleck_effect_release(loose);
    fleck_world_step(stage.world, 0.1);

    const fleck_draw_list *list = draw_by(&stage, FLECK_SORT_EFFECTS_BY_Y);
    assert_string_equal(instances_in(list), "11322003");
    assert_near(fleck_list_record(list, 0)->position[1], -30, 0);
    scene_end(&stage);
}

TEST(a_list_is_taken_up_to_each_sprite)
{
    scene stage = three_pairs(true, "");
    draw_by(&stage, FLECK_SORT_PARTICLES_BY_Y); // at -30, -20, -10, 30, 40 and 50
    assert_string_equal(behind(&stage, 0, -99), "");
    assert_string_equal(behind(&stage, 0, -10), "12");
    assert_int_equal(fleck_view_triangles(stage.view)->index_count, 12);
    assert_string_equal(behind(&stage, 0, -50), "");
    assert_string_equal(behind(&stage, 0, NAN), "");
    assert_string_equal(behind(&stage, 0, 35), "01");
    assert_string_equal(instances_in(fleck_view_take_rest(stage.view)), "20");
    assert_string_equal(instances_in(fleck_view_take_rest(stage.view)), "");

    draw_by(&stage, FLECK_SORT_BY_DEPTH);
    assert_int_equal(fleck_view_triangles(stage.view)->index_count, 36);
    assert_string_equal(behind(&stage, 0, 35), "");
    assert_string_equal(instances_in(fleck_view_take_rest(stage.view)), "001122");
    assert_string_equal(instances_in(fleck_view_take_rest(stage.view)), "");
    scene_end(&stage);
}

TEST(layers_come_before_y)
{
    scene stage = three_pairs(true, "");
    fleck_instance_set_layer(stage.world, stage.instance, -1);
    for (int order = FLECK_SORT_EFFECTS_BY_Y; order <= FLECK_SORT_PARTICLES_BY_Y; order++) {
        draw_by(&stage, (fleck_sort_order)order);
        assert_string_equal(behind(&stage, -2, 99), "");
        assert_string_equal(behind(&stage, 0, -99), "00");
        assert_int_equal(strlen(behind(&stage, 1, -99)), 4);
    }
    scene_end(&stage);
}

static uint64_t hash_record(const fleck_draw_list *list, size_t index)
{
    const fleck_record *record = fleck_list_record(list, index);
    const uint64_t hash = fleck_hash_bytes(0, record, sizeof *record);
    if (fleck_list_material(list, record->material)->form == FLECK_FORM_CAMERA)
        return hash;
    return fleck_hash_bytes(hash, fleck_list_extra(list, index), sizeof(fleck_extra));
}

// Of the records and their extras, in any order. Each must be in a batch of its own mesh.
static uint64_t sum_records(const fleck_draw_list *list)
{
    uint64_t sum = 0;
    for (int i = 0; i < list->batch_count; i++) {
        const fleck_batch *batch = fleck_list_batch(list, i);
        for (size_t at = batch->first; at < batch->first + batch->count; at++) {
            const fleck_material *own =
                fleck_list_material(list, fleck_list_record(list, at)->material);
            assert_ptr_equal(own->mesh, fleck_list_material(list, batch->material)->mesh);
            assert_true(batch->extras || own->form == FLECK_FORM_CAMERA);
            sum += hash_record(list, at);
        }
    }
    return sum;
}

static void assert_between(const fleck_draw_list *list, float low, float high)
{
    for (size_t i = 0; i < list->record_count; i++) {
        const fleck_record *record = fleck_list_record(list, i);
        float y = record->position[1];
        if (fleck_list_material(list, record->material)->form == FLECK_FORM_SEGMENT)
            y = (y + fleck_list_extra(list, i)->segment.end[1]) / 2;
        assert_true(y > low - 1e-4F && y < high + 1e-4F);
    }
}

TEST(the_parts_of_a_busy_list_hold_each_record_once)
{
    scene stage = scene_of(BUSY_EFFECT);
    fleck_play(stage.world, stage.effect, fleck_at(1, 0.5F, 0));
    run(&stage, 1, 30);
    const uint64_t whole = sum_records(draw_by(&stage, FLECK_SORT_BY_DEPTH));
    assert_true(sum_records(draw_by(&stage, FLECK_SORT_EFFECTS_BY_Y)) == whole);

    // The game's buffer may not be read, so it is not used.
    static fleck_record buffer[1 << 16];
    fleck_view_set_buffer(stage.view, buffer, sizeof buffer);
    assert_ptr_not_equal(draw_by(&stage, FLECK_SORT_PARTICLES_BY_Y)->records, buffer);
    uint64_t sum = 0;
    int filled = 0;
    for (int row = 80; row > -80; row--) {
        const float y = (float)row / 8;
        const fleck_draw_list *part = fleck_view_take_behind(stage.view, 0, fleck_xyz(0, y, 0));
        assert_between(part, y, y + 0.125F);
        sum += sum_records(part);
        filled += part->record_count > 0;
    }
    assert_true(sum == whole && filled > 10);
    scene_end(&stage);
}

TEST(sorting_by_y_survives_any_failed_allocation_and_then_allocates_no_more)
{
    scene stage = scene_of(BUSY_EFFECT);
    run(&stage, 0.5, 30);
    fleck_camera camera = fleck_camera_defaults(100, 100);
    fleck_camera_2d(&camera, stage.world, fleck_xyz(0, 0, 0), 1);
    camera.sort = FLECK_SORT_PARTICLES_BY_Y;

    bool incomplete = true;
    for (long allowed = 1; incomplete; allowed++) {
        ledger book;
        fleck_view_definition definition = fleck_view_defaults();
        definition.allocator = ledger_allocator(&book);
        book.allowed = allowed;
        fleck_view *view = fleck_view_create(&definition, NULL);
        incomplete = fleck_view_draw(view, stage.world, &camera)->incomplete;
        assert_int_equal(fleck_view_take_behind(view, 0, fleck_xyz(0, 1, 0))->incomplete,
                         incomplete);
        assert_int_equal(fleck_view_take_rest(view)->record_count == 0, incomplete);
        if (!incomplete) {
            run(&stage, 0.5, 30);
            assert_false(fleck_view_draw(view, stage.world, &camera)->incomplete);
        }
        fleck_view_destroy(view);
        assert_int_equal(book.live, 0);
    }
    scene_end(&stage);
}

// The pixel of a position in the plane z = 0, counted from the top left.
static fleck_vec3 pixel_of(const fleck_camera *camera, float x, float y)
{
    const float *v = camera->view, *p = camera->projection;
    const float across = (v[0] * x + v[4] * y + v[12]) * p[0] + p[12];
    const float up = (v[1] * x + v[5] * y + v[13]) * p[5] + p[13];
    return fleck_xyz((1 + across) * (float)camera->width / 2, (1 - up) * (float)camera->height / 2,
                     0);
}

TEST(the_2d_camera_scrolls_and_zooms)
{
    for (int y_down = 0; y_down < 2; y_down++) {
        scene stage = three_pairs(y_down, "");
        fleck_camera camera = fleck_camera_defaults(800, 600);
        assert_true(fleck_camera_2d(&camera, stage.world, fleck_xyz(1000, 500, 0), 3));
        assert_vector(pixel_of(&camera, 1010, 520), 430, y_down ? 360 : 240, 0, 1e-3);

        const fleck_camera before = camera;
        assert_false(fleck_camera_2d(&camera, stage.world, fleck_xyz(NAN, 0, 0), 1));
        assert_false(fleck_camera_2d(&camera, stage.world, fleck_xyz(0, 0, 0), 0));
        assert_false(fleck_camera_2d(&camera, stage.world, fleck_xyz(0, 0, 0), INFINITY));
        assert_memory_equal(camera.view, before.view, sizeof camera.view);
        assert_memory_equal(camera.projection, before.projection, sizeof camera.projection);
        scene_end(&stage);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_lower_in_the_picture_is_in_front),
        cmocka_unit_test(whole_effects_keep_their_own_order_among_particles_that_go_by_y),
        cmocka_unit_test(a_list_is_taken_up_to_each_sprite),
        cmocka_unit_test(layers_come_before_y),
        cmocka_unit_test(the_parts_of_a_busy_list_hold_each_record_once),
        cmocka_unit_test(sorting_by_y_survives_any_failed_allocation_and_then_allocates_no_more),
        cmocka_unit_test(the_2d_camera_scrolls_and_zooms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
