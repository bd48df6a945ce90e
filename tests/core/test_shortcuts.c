// The step takes shortcuts where it can. Each is set beside the long way, and must give its bits.
#include "rig.h"

// A hash of all the states and lists of some uneven steps. Adds the particles at the end to
// `total`. A world with a clock times births apart from updates, so its newborn get a pass of their
// own.
static uint64_t play(fleck_effect *effect, uint32_t seed, bool timed, size_t *total)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.clock = timed ? stopped_clock : NULL;
    scene stage = scene_in(&definition, fleck_effect_retain(effect));
    uint64_t hash = 0;
    for (uint32_t frame = 0; frame < 40; frame++) {
        if (seed % 2)
            fleck_instance_move(stage.world, stage.instance, fleck_at((float)frame / 10, 0, 0));
        fleck_world_step(stage.world, 0.04 * fleck_random(seed, frame));
        hash = hash_list(hash ^ fleck_world_hash(stage.world), draw(&stage));
    }
    *total += world_stats(stage.world).particles;
    scene_end(&stage);
    return hash;
}

static void check_newborn(fleck_effect *effect, uint32_t seed, size_t *total)
{
    if (play(effect, seed, false, total) != play(effect, seed, true, total))
        fail_msg("effect %u differs with a pass for its newborn", seed);
    fleck_effect_release(effect);
}

TEST(the_newborn_of_random_effects_can_go_along_with_the_others)
{
    size_t total = 0;
    for (uint32_t seed = 0; seed < 60; seed++)
        check_newborn(random_effect(seed), seed, &total);
    assert_true(total > 2000);
}

TEST(so_can_those_that_die_or_bounce_in_their_first_step)
{
    const char *const modules[] = {"{'type':'drag','coefficient':0}",
                                   "{'type':'drag','coefficient':40}",
                                   "{'type':'noise'},{'type':'drag','coefficient':2}",
                                   "{'type':'collide','bounce':0.5,'life_loss':0.3}",
                                   "{'type':'kill','inside':{'min':[-9,-9,-9],'max':[9,0.01,9]}}"};
    for (uint32_t seed = 0; seed < 30; seed++) {
        size_t total = 0;
        check_newborn(
            effect_of("'emission':{'rate':%u,'jitter':1},'shape':{'position':[0,0.02,0]},"
                      "'start':{'lifetime':{'min':0,'max':0.3},'speed':3},'modules':[" GRAVITY
                      ",%s]",
                      100 + 25 * seed, modules[seed % 5]),
            seed, &total);
        assert_true(total > 0);
    }
}

// A second collider, which nothing reaches, sends the first the way that any collider can go.
static scene over_a_floor(uint32_t seed, bool with_another)
{
    const char *const responses[] = {
        "'bounce':{'min':0.2,'max':0.7},'friction':0.25", "'life_loss':1",
        "'friction':{'min':0,'max':0.5},'life_loss':0.1,'radius_scale':1,'min_speed':1"};
    return scene_of(
        "{'emitters':[{'emission':{'rate':%u},'shape':{'position':[0,1,0]},"
        "'start':{'lifetime':{'min':0.5,'max':%u},'speed':3,'size':{'min':0.1,'max':0.2}},"
        "'modules':[" GRAVITY ",{'type':'drag','coefficient':%u},"
        "{'type':'collide','normal':[%g,1,0],%s},%s"
        "{'type':'spawn','emitter':'splash','on':'collision','inherit':{'velocity':1}}]},"
        "{'name':'splash','shape':{'type':'cone'},'start':{'lifetime':0.3,'speed':1}}]}",
        40 + 30 * seed, 1 + seed % 4, seed % 5 / 3, seed % 2 * 0.2, responses[seed % 3],
        with_another ? "{'type':'collide','position':[0,-900,0]}," : "");
}

TEST(a_floor_bounces_few_or_many_particles_as_any_collider_does)
{
    for (uint32_t seed = 0; seed < 24; seed++) {
        scene quick = over_a_floor(seed, false), general = over_a_floor(seed, true);
        run(&quick, 2.5, 60);
        run(&general, 2.5, 60);
        for (int emitter = 0; emitter < 2; emitter++) {
            assert_int_equal(look(&quick, emitter), look(&general, emitter));
            assert_true(quick.count > 0);
            for (int i = 0; i < quick.count; i++) {
                const fleck_particle *own = &quick.particles[i], *other = &general.particles[i];
                assert_vector(own->position, other->position.x, other->position.y,
                              other->position.z, 0);
                assert_vector(own->velocity, other->velocity.x, other->velocity.y,
                              other->velocity.z, 0);
                assert_near(own->age, other->age, 0);
            }
        }
        scene_end(&quick);
        scene_end(&general);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_newborn_of_random_effects_can_go_along_with_the_others),
        cmocka_unit_test(so_can_those_that_die_or_bounce_in_their_first_step),
        cmocka_unit_test(a_floor_bounces_few_or_many_particles_as_any_collider_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
