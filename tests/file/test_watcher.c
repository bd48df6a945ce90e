// Hot reload. Each new version of a file has another size, so no test waits for the clock.
#include "scratch.h"

#include "fleck/fleck.h"

static size_t count_particles(const fleck_world *world)
{
    fleck_world_stats stats = {.size = sizeof stats};
    fleck_world_measure(world, &stats);
    return stats.particles;
}

TEST(instances_go_on_with_a_saved_effect_and_outlast_a_broken_one)
{
    write_text("fire.json", "{'emitters': [{'emission': {'rate': 10}}]}");
    fleck_watcher *watcher = fleck_watcher_create("fire.json", NULL, NULL, NULL);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_instance fire = fleck_play(world, fleck_watcher_effect(watcher), fleck_at(0, 0, 0));
    fleck_world_step(world, 0.555);
    assert_int_equal(fleck_watcher_poll(watcher, world, NULL), FLECK_WATCH_UNCHANGED);

    fleck_error error;
    write_text("fire.json", "{'emitters': [{'emission': {'rate': ");
    assert_int_equal(fleck_watcher_poll(watcher, world, &error), FLECK_WATCH_FAILED);
    assert_holds(error.message, "fire.json: 1:");
    assert_int_equal(fleck_watcher_poll(watcher, world, NULL), FLECK_WATCH_UNCHANGED);
    assert_int_equal(count_particles(world), 5);

    write_text("fire.json", "{'emitters': [{'emission': {'rate': 100}}]}");
    assert_int_equal(fleck_watcher_poll(watcher, world, NULL), FLECK_WATCH_RELOADED);
    fleck_watcher_destroy(watcher);
    fleck_world_step(world, 0.1);
    assert_true(fleck_instance_alive(world, fire));
    assert_int_equal(count_particles(world), 65);
    fleck_world_destroy(world);
}

TEST(an_inner_effect_and_its_own_assets_are_watched)
{
    write_text("fire.json", "{'effects': [{'file': 'parts/flame.json'}]}");
    write_text("parts/flame.json", "{'emitters': [{'render': {'material': 'art/hot.json'}}]}");
    write_text("parts/art/hot.json", "{'texture': 'dot.png'}");
    write_png("parts/art/dot.png", 1, 1, 0xFFFFFFFF);
    fleck_watcher *watcher = fleck_watcher_create("fire.json", NULL, NULL, NULL);
    assert_int_equal(fleck_watcher_poll(watcher, NULL, NULL), FLECK_WATCH_UNCHANGED);
    write_png("parts/art/dot.png", 64, 64, 0xFFFFFFFF);
    assert_int_equal(fleck_watcher_poll(watcher, NULL, NULL), FLECK_WATCH_RELOADED);

    write_text("parts/flame.json", "{'effects': [{'file': '../fire.json'}]}");
    assert_int_equal(fleck_watcher_poll(watcher, NULL, NULL), FLECK_WATCH_FAILED);
    write_text("parts/flame.json", "{'emitters': [{}, {}]}");
    assert_int_equal(fleck_watcher_poll(watcher, NULL, NULL), FLECK_WATCH_RELOADED);
    assert_int_equal(fleck_effect_about(fleck_watcher_effect(watcher))->emitter_count, 2);
    fleck_watcher_destroy(watcher);
}

TEST(an_asset_is_watched_also_while_it_is_missing)
{
    assert_null(fleck_watcher_create("fx/fire.json", NULL, NULL, NULL));
    write_text("fx/fire.json", "{'emitters': [{}]}");
    fleck_watcher *watcher = fleck_watcher_create("fx/fire.json", NULL, NULL, NULL);
    write_text("fx/fire.json", "{'emitters': [{'render': {'texture': 'dot.png'}}]}");
    assert_int_equal(fleck_watcher_poll(watcher, NULL, NULL), FLECK_WATCH_FAILED);
    write_png("fx/dot.png", 1, 1, 0);
    assert_int_equal(fleck_watcher_poll(watcher, NULL, NULL), FLECK_WATCH_RELOADED);
    assert_int_equal(fleck_watcher_poll(watcher, NULL, NULL), FLECK_WATCH_UNCHANGED);
    write_png("fx/dot.png", 32, 32, 0xFF00FFFF);
    assert_int_equal(fleck_watcher_poll(watcher, NULL, NULL), FLECK_WATCH_RELOADED);
    fleck_watcher_destroy(watcher);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(instances_go_on_with_a_saved_effect_and_outlast_a_broken_one),
        SCRATCH_CASE(an_inner_effect_and_its_own_assets_are_watched),
        SCRATCH_CASE(an_asset_is_watched_also_while_it_is_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
