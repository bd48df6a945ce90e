// Allocation: none when pools are fixed, a clean error when it fails, and no creep.
#include "rig.h"

TEST(with_fixed_pools_stepping_and_drawing_never_allocate)
{
    for (int threads = 1; threads <= 3; threads += 2) {
        ledger book;
        fleck_world_definition definition = fleck_world_defaults();
        fleck_view_definition view = fleck_view_defaults();
        definition.allocator = view.allocator = ledger_allocator(&book);
        view.trail_tolerance = 0;
        definition.threads = threads;
        definition.fixed_step = threads == 3 ? 0.02 : 0;
        scene stage = scene_in(&definition, effect_of(BUSY_EFFECT));
        fleck_view_destroy(stage.view);
        stage.view = fleck_view_create(&view, NULL);
        // The first list sizes the view's buffers, though there is nothing in it yet.
        assert_int_equal(draw(&stage)->record_count, 0);
        const long before = book.made;
        for (int frame = 0; frame < 120; frame++) {
            fleck_world_step(stage.world, 1 / 60.0);
            draw(&stage);
        }
        assert_true(draw(&stage)->record_count > 5000);
        assert_int_equal(book.made, before);
        scene_end(&stage);
        assert_true(book.live == 0 && book.bytes == 0);
    }
}

// Goes through most of the API. True if nothing ran out.
static bool use_everything(fleck_allocator allocator)
{
    static char snapshot[1 << 20];
    fleck_error error = {.status = FLECK_OK};
    fleck_effect_definition loading = fleck_effect_defaults();
    fleck_world_definition definition = fleck_world_defaults();
    fleck_view_definition viewing = fleck_view_defaults();
    loading.allocator = definition.allocator = viewing.allocator = allocator;
    definition.threads = 2;
    fleck_effect *effects[2] = {
        try_effect(&loading, &error, BUSY_EFFECT),
        try_effect(&loading, &error,
                   FLOW(20000) "'render':{'type':'trail'},'start':{'lifetime':0.05}")};
    fleck_world *world = fleck_world_create(&definition, &error);
    fleck_view *view = fleck_view_create(&viewing, &error);
    bool whole = effects[0] && effects[1] && world && view;
    if (whole) {
        fleck_birth birth = fleck_birth_defaults();
        birth.given = FLECK_BIRTH_COLOR;
        fleck_instance first = fleck_play_with(world, effects[0], NULL, &error);
        fleck_play_with(world, effects[1], NULL, &error);
        fleck_world_step(world, 0.1);
        fleck_instance_emit(world, first, 1, 3, &birth);
        size_t size = fleck_world_save(world, FLECK_SNAPSHOT_FILE, snapshot, sizeof snapshot);
        assert_true(size <= sizeof snapshot);
        fleck_world_replace_effect(world, effects[0], effects[1], &error);
        uint64_t hash = fleck_world_hash(world);
        assert_true(fleck_world_restore(world, snapshot, size, effects, 2, &error) ||
                    fleck_world_hash(world) == hash);
        whole = !fleck_view_draw(view, world, NULL)->incomplete && fleck_view_triangles(view) &&
                !world_stats(world).shed;
    }
    assert_true(error.status == FLECK_OK ||
                (error.status == FLECK_ERROR_MEMORY && strstr(error.message, "memory")));
    fleck_view_destroy(view);
    fleck_world_destroy(world);
    fleck_effect_release(effects[0]);
    fleck_effect_release(effects[1]);
    return whole && error.status == FLECK_OK;
}

TEST(each_allocation_can_fail_cleanly)
{
    ledger book;
    assert_true(use_everything(ledger_allocator(&book)));
    const long all = book.made;
    assert_true(all > 50);
    for (long allowed = 0; allowed < all; allowed++) {
        fleck_allocator allocator = ledger_allocator(&book);
        book.allowed = allowed;
        assert_false(use_everything(allocator));
        assert_true(book.live == 0 && book.bytes == 0);
    }
}

TEST(a_world_at_its_cap_sheds_new_particles_and_says_so)
{
    ledger book;
    fleck_world_definition definition = fleck_world_defaults();
    definition.allocator = ledger_allocator(&book);
    definition.memory_cap = 1 << 20;
    scene stage = scene_in(&definition, effect_of(FLOW(100000) "'start':{'lifetime':9}"));
    assert_in_range(run(&stage, 1.000005, 60), 10000, 30000);
    fleck_world_stats stats = world_stats(stage.world);
    assert_int_equal(stats.shed, 100000 - stage.count);
    assert_true(stats.dropped == 0 && stats.bytes == book.bytes && book.bytes <= 1 << 20);
    scene_end(&stage);
}

TEST(a_million_plays_and_stops_end_with_the_memory_of_the_warm_up)
{
    scene stage =
        scene_of("'emission':{'rate':60,'bursts':[{'count':3}]},'start':{'lifetime':0.04}");
    fleck_instance_kill(stage.world, stage.instance);
    fleck_instance playing[100] = {0};
    size_t warm = 0;
    for (int frame = 0; frame < 10000; frame++) {
        for (int i = 0; i < 100; i++) {
            (i % 2 ? fleck_instance_stop : fleck_instance_kill)(stage.world, playing[i]);
            playing[i] = fleck_play(stage.world, stage.effect, fleck_at(0, 0, 0));
        }
        fleck_world_step(stage.world, 1 / 60.0);
        warm = frame == 100 ? world_stats(stage.world).bytes : warm;
    }
    assert_true(world_stats(stage.world).particles >= 400);
    assert_int_equal(world_stats(stage.world).bytes, warm);
    scene_end(&stage);
}

TEST(a_plain_emitter_takes_under_forty_bytes_a_particle)
{
    scene stage = scene_of(
        FLOW(50000) "'start':{'lifetime':{'min':1.5,'max':2.5},'spin':{'min':-9,'max':9},'size':{'"
                    "min':1,'max':2}},'modules':[{'type':'size','scale':{'from':1,'to':0}}]");
    assert_near(run(&stage, 6, 10), 100000, 1000);
    assert_true(world_stats(stage.world).bytes < 40 * (size_t)stage.count);
    scene_end(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_fixed_pools_stepping_and_drawing_never_allocate),
        cmocka_unit_test(each_allocation_can_fail_cleanly),
        cmocka_unit_test(a_world_at_its_cap_sheds_new_particles_and_says_so),
        cmocka_unit_test(a_million_plays_and_stops_end_with_the_memory_of_the_warm_up),
        cmocka_unit_test(a_plain_emitter_takes_under_forty_bytes_a_particle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
