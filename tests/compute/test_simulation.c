// Particles on the GPU, beside the same effect on the CPU.
#include "rig.h"

#include <stdio.h>

#define VARIED "'start':{'lifetime':{'min':0.2,'max':0.7},'speed':{'min':2,'max':4}}"
#define CHILD "{'name':'child','start':{'lifetime':{'min':2,'max':9},'speed':1}}"

TEST(a_fountain_has_the_same_births_and_follows_its_parabola)
{
    twins pair = twins_of(FLOW(
        30000) "'start':{'lifetime':0.5,'speed':0,'velocity':[0,5,0]},'modules':[" GRAVITY "]");
    // Each life ends on a birth's instant, and the run passes a change of epoch.
    run_twins(&pair, 4.25, 0, 0);
    assert_in_range(assert_same_particles(&pair, 0, 1e-4), 14999, 15001);
    for (const fleck_particle *p = pair.gpu.particles; p < pair.gpu.particles + pair.gpu.count; p++)
        assert_near(p->position.y, 5 * p->age - 5 * p->age * p->age, 1e-4);
    assert_int_equal(emitter_stats(&pair.gpu, 0).births, emitter_stats(&pair.cpu, 0).births);
    twins_end(&pair);
}

TEST(rates_that_change_jitter_and_go_by_distance_give_the_same_births)
{
    twins pair = twins_of(
        "'duration':0.73,'emission':{'rate':{'curve':[[0,0],[0.5,40000],[1,3000]]},'jitter':0.8,"
        "'per_distance':70,'bursts':[{'time':0.31,'count':5000}]},'inherit_velocity':0.5,"
        "'shape':{'type':'circle','spacing':'even'},"
        "'start':{'lifetime':9,'speed':{'curve':[[0,1],[0.5,3],[1,1]]}}");
    run_twins(&pair, 1, 3, 50);
    assert_true(assert_same_particles(&pair, 0, 1e-3) > 20000);
    twins_end(&pair);
}

TEST(a_full_pool_drops_the_same_births)
{
    twins pair = twins_of(FLOW(9000) "'capacity':700," VARIED);
    run_twins(&pair, 1.5, 0, 0);
    assert_int_equal(assert_same_particles(&pair, 0, 1e-4), 700);
    assert_int_equal(emitter_stats(&pair.gpu, 0).dropped, emitter_stats(&pair.cpu, 0).dropped);
    assert_int_equal(world_stats(pair.gpu.world).shed, 0);
    twins_end(&pair);
}

TEST(a_period_repeats_its_keys_though_births_were_dropped)
{
    twins pair = twins_of(FLOW(3000) "'capacity':500," VARIED);
    fleck_play_definition play = fleck_play_defaults();
    play.period = 0.4;
    FOR_TWINS(stage, pair)
        stage->instance = fleck_play_with(stage->world, stage->effect, &play, NULL);
    run_twins(&pair, 1.1, 0, 0);
    assert_same_particles(&pair, 0, 1e-4);
    twins_end(&pair);
}

TEST(meshes_long_curves_noise_expressions_and_a_start_age_agree)
{
    twins pair =
        twins_of(FLOW(2000) "'shape':{'type':'mesh','file':'builtin:sphere'},'start':{'lifetime':1,"
                            "'age':{'min':0,'max':0.1}},"
                            "'modules':[{'type':'noise','scroll':0.5},{'type':'thrust','"
                            "acceleration':{'expr':'2 * sin(time) + age'}},"
                            "{'type':'drag','coefficient':{'curve':[[0,0],[0.1,1],[0.2,0],[0.3,2],["
                            "0.4,0],[0.5,1],[0.6,0],[0.7,3],[0.8,0],[0.9,1],[1,0]]}}]");
    run_twins(&pair, 0.7, 1, 0);
    assert_same_particles(&pair, 0, 1e-3);
    twins_end(&pair);
}

TEST(the_worlds_forces_and_moving_colliders_act_and_compile_nothing)
{
    twins pair = twins_of(
        FLOW(600) "'shape':{'position':[0,1,0]},'start':{'lifetime':2,'speed':2},"
                  "'modules':[" GRAVITY
                  ",{'type':'world_forces'},{'type':'collide','shape':'scene','friction':0.2}]");
    run_twins(&pair, 0.1, 0, 0);
    emitter_stats(&pair.gpu, 0);
    const int shaders = device_stats().shaders;

    const fleck_force wind = fleck_force_defaults(FLECK_FORCE_WIND);
    fleck_collider floor = fleck_collider_defaults(FLECK_COLLIDER_PLANE);
    for (int frame = 0; frame < 40; frame++) {
        floor.position.y = (float)frame / 200;
        FOR_TWINS(stage, pair) {
            fleck_world_set_force(stage->world, 3, &wind);
            fleck_world_set_collider(stage->world, 7, &floor);
        }
        run_twins(&pair, 1.0 / 60, 0, 0);
    }
    assert_same_particles(&pair, 0, 2e-3);
    assert_share(pair.gpu, p->position.y >= floor.position.y, 1, 0);
    assert_share(pair.gpu, p->age > 0.6 && p->velocity.y > 0, 0.15, 0.1);
    assert_int_equal(device_stats().shaders, shaders);
    twins_end(&pair);
}

static void check_children(const char *spawn, const char *space)
{
    twins pair =
        twins_of("{'emitters':[{" FLOW(300) "'space':'%s','shape':{'position':[0,0.5,0]}," VARIED
                                            ",'modules':[" GRAVITY
                                            ",{'type':'collide'},{'type':'spawn','emitter':'child',"
                                            "'inherit':{'velocity':0.5,'size':1},%s}]}," CHILD "]}",
                 space, spawn);
    run_twins(&pair, 0.8, 2, 30);
    assert_true(assert_same_particles(&pair, 1, 2e-3) > 100);
    assert_int_equal(world_stats(pair.gpu.world).shed, 0);
    twins_end(&pair);
}

TEST(children_are_born_at_births_deaths_and_collisions_and_along_lives)
{
    check_children("'on':'death','count':{'min':0,'max':9}", "world");
    check_children("'on':'birth','probability':0.7", "world");
    check_children("'on':'collision','count':3", "world");
    check_children("'on':'life','rate':90,'count':2,'probability':0.5", "local");
}

// No position decides a birth in these, so every child must have the CPU's id.
#define BRIEF_CHILD "{'name':'child','start':{'lifetime':{'min':0,'max':0.3},'speed':1}}"
#define BRIEF "'start':{'lifetime':{'min':0,'max':0.1},'speed':2}"
#define ON(event) "{'type':'spawn','emitter':'child','on':'" #event "','rate':70,'probability':0.4}"

static void check_ids(const char *effect, int emitter, double fixed_step)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.fixed_step = fixed_step;
    twins pair = twins_in(&definition, effect_of("%s", effect));
    for (int i = 0; i < 3; i++) {
        run_twins(&pair, 0.15, 0, 0);
        assert_true(assert_same_particles(&pair, emitter, 1e-4) > 20);
    }
    twins_end(&pair);
}

TEST(children_have_the_cpus_ids_however_their_parents_die)
{
    static const char *const parents[] = {
        FLOW(40000) BRIEF, FLOW(9000) BRIEF ",'render':{'type':'trail','trail':{'segments':3}}",
        FLOW(9000) BRIEF ",'render':{'sort':'oldest_first'}",
        "'emission':{'rate':900,'bursts':[{'count':3000}]},'start':{'lifetime':0.105}"};
    for (int i = 0; i < FLECK_COUNT_OF(parents); i++) {
        char effect[512];
        snprintf(effect, sizeof effect,
                 "{'emitters':[{%s,'modules':[" ON(death) "]}," BRIEF_CHILD "]}", parents[i]);
        check_ids(effect, 1, 0);
        if (i == 0)
            check_ids(effect, 1, 1.0 / 50);
    }
}

TEST(children_of_several_modules_and_parents_have_the_cpus_ids)
{
    check_ids("{'emitters':[{" FLOW(40000) BRIEF
              ",'modules':[" ON(death) "," ON(life) "," ON(birth) "]}," BRIEF_CHILD "]}",
              1, 0);
    check_ids("{'emitters':[{" FLOW(2000) BRIEF ",'modules':[" ON(death) "]},"
                                                                         "{" FLOW(2000) BRIEF
              ",'light':{'count':1},'modules':[" ON(death) "]},"
                                                           "{" FLOW(2000) BRIEF
              ",'modules':[{'type':'spawn','emitter':'middle'}," ON(
                  birth) "]},"
                         "{'name':'middle'," BRIEF
                         ",'modules':[" ON(death) "]},"
                                                  "{'name':'child','capacity':700," FLOW(
                                                      500) "'start':{'lifetime':0.205}}]}",
              4, 0);
}

TEST(a_parent_on_the_cpu_has_children_on_the_gpu)
{
    twins pair = twins_of(
        "{'emitters':[{" BURST(5) VARIED
        ",'light':{'count':1},'modules':[{'type':'spawn','emitter':'child','count':300}]}," CHILD
        "]}");
    run_twins(&pair, 0.8, 0, 0);
    assert_false(emitter_stats(&pair.gpu, 0).on_gpu);
    assert_int_equal(assert_same_particles(&pair, 1, 1e-4), 1500);
    twins_end(&pair);
}

// Crowded cells are sampled by the order of their birds, so this flock is sparse.
TEST(a_flock_steers_by_the_same_neighbours)
{
    twins pair = twins_of(BURST(3000) "'shape':{'type':'box','size':[20,20,20],'randomize':1},'"
                                      "start':{'lifetime':9,'speed':1},"
                                      "'modules':[{'type':'flock','separation':4,'alignment':3}]");
    run_twins(&pair, 0.3, 0, 0);
    assert_same_particles(&pair, 0, 0.02);
    assert_share(pair.gpu, fabs(length_of(p->velocity) - 1) > 0.05, 0.6, 0.3);
    twins_end(&pair);
}

TEST(particles_emitted_by_hand_take_what_is_given)
{
    twins pair = twins_of(FLOW(200) VARIED);
    run_twins(&pair, 0.2, 0, 0);
    fleck_birth birth = fleck_birth_defaults();
    birth.given = FLECK_BIRTH_POSITION | FLECK_BIRTH_COLOR | FLECK_BIRTH_LIFETIME;
    birth.position = fleck_xyz(50, 0, 0);
    birth.color = (fleck_color){0.25F, 0, 0, 1};
    birth.lifetime = 3;
    FOR_TWINS(stage, pair)
        assert_int_equal(fleck_instance_emit(stage->world, stage->instance, 0, 600, &birth), 600);

    assert_same_particles(&pair, 0, 1e-4);
    run_twins(&pair, 1.5, 0, 0);
    assert_same_particles(&pair, 0, 1e-3);
    assert_share(pair.gpu, p->color.r == 0.25F && p->position.x > 40, 600.0 / pair.gpu.count, 1e-9);
    twins_end(&pair);
}

TEST(events_come_late_but_all_come_in_order)
{
    twins pair = twins_of(BURST(200) VARIED ",'events':{'death':true}");
    fleck_event events[2][200];
    int counts[2] = {0, 0};
    for (int frame = 0; frame < 70; frame++) {
        run_twins(&pair, 1.0 / 60, 0, 0);
        // A device may be any number of steps behind.
        fleck_compute_wait(pair.gpu.world);
        for (int side = 0; side < 2; side++) {
            const fleck_event *event;
            for (int i = 0; (event = fleck_world_event(side ? pair.gpu.world : pair.cpu.world, i));
                 i++, counts[side]++)
                events[side][event->particle] = *event;
        }
        assert_true(counts[1] <= counts[0]);
    }

    assert_int_equal(counts[1], 200);
    for (int i = 0; i < 200; i++) {
        const fleck_event *expected = &events[0][i], *actual = &events[1][i];
        assert_int_equal(actual->kind, FLECK_EVENT_DEATH);
        assert_int_equal(actual->instance.generation, pair.gpu.instance.generation);
        assert_vector(actual->position, expected->position.x, expected->position.y,
                      expected->position.z, 1e-4);
    }
    assert_false(fleck_instance_alive(pair.gpu.world, pair.gpu.instance));
    twins_end(&pair);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fountain_has_the_same_births_and_follows_its_parabola),
        cmocka_unit_test(rates_that_change_jitter_and_go_by_distance_give_the_same_births),
        cmocka_unit_test(a_full_pool_drops_the_same_births),
        cmocka_unit_test(a_period_repeats_its_keys_though_births_were_dropped),
        cmocka_unit_test(meshes_long_curves_noise_expressions_and_a_start_age_agree),
        cmocka_unit_test(the_worlds_forces_and_moving_colliders_act_and_compile_nothing),
        cmocka_unit_test(children_are_born_at_births_deaths_and_collisions_and_along_lives),
        cmocka_unit_test(children_have_the_cpus_ids_however_their_parents_die),
        cmocka_unit_test(children_of_several_modules_and_parents_have_the_cpus_ids),
        cmocka_unit_test(a_parent_on_the_cpu_has_children_on_the_gpu),
        cmocka_unit_test(a_flock_steers_by_the_same_neighbours),
        cmocka_unit_test(particles_emitted_by_hand_take_what_is_given),
        cmocka_unit_test(events_come_late_but_all_come_in_order),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
