// Random levels, played with different viewers and with none.
#include "rig.h"

enum { SEEDS = 24, FRAMES = 150, KINDS = 6, KEPT = 16 };

typedef struct outcome {
    uint64_t essential; // hashes, ids and events of all frames
    uint64_t whole;     // hashes and lists
    size_t events, slept, thinned;
} outcome;

// Who plays: a server with no viewer, or a client that turns at random.
typedef struct machine {
    bool looks;
    uint32_t seed;
    float quality;
    int threads;
    fleck_simd simd;
} machine;

static float pick(uint32_t seed, uint32_t *count, float low, float high)
{
    return low + (high - low) * fleck_random(seed, (*count)++);
}

static void make_call(fleck_world *world, fleck_effect *const *effects, fleck_instance *ids,
                      uint32_t seed, uint32_t *count)
{
    fleck_instance *id = &ids[(int)pick(seed, count, 0, KEPT)];
    const float x = pick(seed, count, -30, 30), z = pick(seed, count, -120, 120),
                which = pick(seed, count, 0, KINDS);
    const int call = (int)pick(seed, count, 0, 14);
    fleck_play_definition definition = fleck_play_defaults();
    definition.transform = fleck_at(x, 0, z);
    definition.essential = call < 2;
    if (call < 6)
        *id = fleck_play_with(world, effects[(int)which], &definition, NULL);
    else if (call == 6)
        fleck_instance_move(world, *id, definition.transform);
    else if (call == 7)
        fleck_instance_teleport(world, *id, definition.transform);
    else if (call == 8)
        fleck_instance_stop(world, *id);
    else if (call == 9)
        fleck_instance_kill(world, *id);
    else if (call == 10)
        fleck_instance_retrigger(world, *id);
    else if (call == 11)
        fleck_instance_pause(world, *id, x > 0);
    else if (call == 12)
        fleck_instance_emit(world, *id, 0, 3, NULL);
    else
        fleck_instance_seek(world, *id, which / 4);
}

static void note_essentials(outcome *found, const fleck_world *world)
{
    const uint64_t hash = fleck_world_essential_hash(world);
    found->essential = fleck_hash_bytes(found->essential, &hash, sizeof hash);
    for (fleck_instance id = fleck_instance_next(world, (fleck_instance){0}); id.generation;
         id = fleck_instance_next(world, id)) {
        const fleck_instance_stats stats = instance_stats(world, id);
        assert_false(stats.essential && stats.asleep);
        if (stats.essential)
            found->essential = fleck_hash_bytes(found->essential, &id, sizeof id);
    }

    for (int i = 0; fleck_world_event(world, i); i++, found->events++) {
        const fleck_event *event = fleck_world_event(world, i);
        found->essential =
            fleck_hash_bytes(found->essential, &event->instance, sizeof event->instance);
        found->essential =
            fleck_hash_bytes(found->essential, &event->position, sizeof event->position);
    }
}

static outcome play_level(fleck_effect *const *effects, uint32_t seed, machine on)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.fixed_step = seed % 3 ? 0 : 0.02;
    definition.particle_budget = seed % 2 ? 1500 : 20000;
    definition.threads = on.threads;
    definition.simd = on.simd;
    fleck_world *world = fleck_world_create(&definition, NULL);
    fleck_view *view = fleck_view_create(NULL, NULL);
    fleck_world_set_quality(world, on.quality);

    outcome found = {0};
    fleck_instance ids[KEPT] = {{0}};
    uint32_t calls = 0;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        const fleck_camera camera =
            camera_along_z(fleck_random(on.seed, frame / 16) < 0.5F ? 1.F : -1.F);
        fleck_world_set_viewer(world, 0, on.looks && frame % 64 < 60 ? &camera : NULL);
        make_call(world, effects, ids, seed, &calls);
        fleck_world_step(world, pick(seed, &calls, 0.005F, 0.05F));

        note_essentials(&found, world);
        found.whole =
            hash_list(found.whole + fleck_world_hash(world), fleck_view_draw(view, world, &camera));
        found.slept += world_stats(world).asleep;
        assert_true(world_stats(world).particles <= definition.particle_budget);
    }
    found.thinned = (size_t)world_stats(world).thinned;
    fleck_view_destroy(view);
    fleck_world_destroy(world);
    return found;
}

TEST(essential_instances_are_the_same_on_a_server_and_its_clients)
{
    fleck_effect *effects[KINDS] = {
        effect_of("'prewarm':1," FLOW(
            200) "'start':{'lifetime':1,'speed':1},'modules':[{'type':'noise'}]"),
        effect_of(BURST(
            80) "'start':{'lifetime':{'min':0.2,'max':1},'speed':2},'render':{'type':'trail'}"),
        effect_of(BURST(
            30) "'start':{'lifetime':{'min':0.1,'max':0.6},'speed':2},'events':{'death':true}"),
        effect_of(
            "{'detail':{'max_instances':2},'emitters':[{" FLOW(50) "'start':{'lifetime':0.5}}]}")};
    outcome all = {0};
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        effects[4] = random_effect(seed);
        effects[5] = random_effect(seed + 1000);
        const outcome server =
                          play_level(effects, seed, (machine){false, 0, 1, 1, FLECK_SIMD_BEST}),
                      client = play_level(effects, seed,
                                          (machine){true, seed, 0.5F, 1, FLECK_SIMD_BEST}),
                      other =
                          play_level(effects, seed, (machine){true, ~seed, 1, 1, FLECK_SIMD_BEST}),
                      twin = play_level(effects, seed,
                                        (machine){true, seed, 0.5F, 2, FLECK_SIMD_SCALAR});
        if (client.essential != server.essential || other.essential != server.essential)
            fail_msg("seed %u: a viewer changed what is essential", seed);
        if (twin.whole != client.whole)
            fail_msg("seed %u: the same viewers gave other bits", seed);
        assert_int_not_equal(client.whole, server.whole);
        assert_int_equal(server.slept + server.thinned, 0);

        all.events += server.events;
        all.slept += client.slept;
        all.thinned += client.thinned;
        fleck_effect_release(effects[4]);
        fleck_effect_release(effects[5]);
    }
    assert_true(all.events > 1000 && all.slept > 1000 && all.thinned > 1000);
    for (int i = 0; i < 4; i++)
        fleck_effect_release(effects[i]);
}

// How many records' positions the camera sees.
static double count_in_sight(const fleck_draw_list *list)
{
    double count = 0;
    for (size_t i = 0; i < list->record_count; i++) {
        const float *at = fleck_list_record(list, i)->position, depth = at[2] * list->forward.z;
        count += depth > 0.1F && depth < 100 && fmaxf(fabsf(at[0]), fabsf(at[1])) < depth * 0.577F;
    }
    return count;
}

TEST(a_viewer_shows_as_much_as_none_also_just_after_a_turn)
{
    fleck_effect *effects[] = {
        effect_of(FLOW(60) "'shape':{'type':'cone'},'start':{'lifetime':{'min':1,'max':2},'speed':"
                           "3,'size':1}"),
        effect_of(BURST(100) "'shape':{'type':'sphere'},'start':{'lifetime':{'min':1,'max':2},'"
                             "speed':9,'size':1},'modules':[" GRAVITY ",{'type':'collide'}]")};
    fleck_world *worlds[] = {fleck_world_create(NULL, NULL), fleck_world_create(NULL, NULL)};
    fleck_view *view = fleck_view_create(NULL, NULL);
    uint32_t samples = 0;
    for (int frame = 0; frame < 400; frame++) {
        const fleck_camera camera = camera_along_z(frame / 50 % 2 ? 1.F : -1.F);
        const float x = pick(1, &samples, -60, 60), z = pick(1, &samples, -110, 110);
        double shown[2];
        fleck_world_set_viewer(worlds[1], 0, &camera);
        for (int i = 0; i < 2; i++) {
            fleck_play(worlds[i], effects[frame % 2], fleck_at(x, 0, z));
            step_world(worlds[i], 1 / 60.0);
            shown[i] = count_in_sight(fleck_view_draw(view, worlds[i], &camera));
        }
        assert_near(shown[1], shown[0], 0.03 * shown[0] + 3);
    }
    assert_true(world_stats(worlds[1]).particles < world_stats(worlds[0]).particles * 2 / 3);
    fleck_view_destroy(view);
    for (int i = 0; i < 2; i++) {
        fleck_world_destroy(worlds[i]);
        fleck_effect_release(effects[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(essential_instances_are_the_same_on_a_server_and_its_clients),
        cmocka_unit_test(a_viewer_shows_as_much_as_none_also_just_after_a_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
