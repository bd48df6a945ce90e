// Children that follow their parents, and beams that fork.
#include "rig.h"

#include "core/base/maths.h"

// Parents leave the origin along +X at 1, 2, 3 … units a second. Each has one child, which rises.
static fleck_effect *followers(const char *child_space, const char *more)
{
    return effect_of(
        "{'emitters':[{'name':'child','space':'%s','start':{'lifetime':5,'velocity':[0,1,0]},'"
        "render':[{},{"
        "'type':'trail'}]},{" BURST(
            40) "'start':{'lifetime':{'expr':'id %% 2 ? 0.51 : 3'},'velocity':[{'expr':'id + "
                "1'},0,0]"
                "},'modules':[{'type':'spawn','emitter':'child','on':'birth','follow':true%s}]}]}",
        child_space, more);
}

TEST(a_child_moves_with_its_own_parent_until_that_dies)
{
    for (int way = 0; way < 4; way++) {
        scene stage = scene_in(NULL, followers(way & 1 ? "local" : "world", ""));
        fleck_instance_teleport(stage.world, stage.instance, fleck_at(0, 0, 9));
        assert_int_equal(run(&stage, 1, way & 2 ? 7 : 144), 40);
        for (int i = 0; i < 40; i++)
            assert_vector(stage.particles[i].position, (i + 1) * (i % 2 ? 0.51 : 1), 1, 9, 1e-3);

        fleck_box box;
        fleck_instance_bounds(stage.world, stage.instance, 0, &box);
        assert_true(box.max.x >= 39);
        scene_end(&stage);
    }
}

TEST(a_child_can_end_with_its_parent)
{
    scene stage = scene_in(NULL, followers("world", ",'end_with_parent':true"));
    assert_int_equal(run(&stage, 0.5, 60), 40);
    assert_int_equal(run(&stage, 1 / 60.0, 60), 20);
    assert_share(stage, p->id % 2 == 0, 1, 1e-9);
    scene_end(&stage);
}

TEST(followers_go_on_through_a_shift_of_the_origin)
{
    scene stage = scene_in(NULL, followers("world", ""));
    run(&stage, 0.25, 60);
    assert_true(fleck_world_shift_origin(stage.world, fleck_xyz(100, 0, 0)));
    run(&stage, 0.75, 60);
    const float child = stage.particles[0].position.x;
    look(&stage, 1);
    assert_near(child, stage.particles[0].position.x, 1e-3);
    scene_end(&stage);
}

#define BOLT(count, more)                                                     \
    BURST(count)                                                              \
    "'shape':{'type':'line','spacing':'even','end':[10,0,0],'jitter':1," more \
    "},'render':{'type':'ribbon'}"

TEST(a_bolt_keeps_its_ends_and_is_straight_between_its_bends)
{
    scene stage = scene_of(BOLT(33, "'octaves':3"));
    run(&stage, 0.1, 60);
    assert_vector(stage.particles[0].position, 0, 0, 0, 1e-5);
    assert_vector(stage.particles[32].position, 10, 0, 0, 1e-5);
    for (int i = 1; i < 32; i++) {
        const fleck_particle *p = &stage.particles[i];
        const fleck_vec3 between = vec3_mix(p[-1].position, p[1].position, 0.5F);
        assert_int_equal(length_of(vec3_sub(p->position, between)) > 1e-4, i % 4 == 0);
        assert_true(hypotf(p->position.y, p->position.z) <= 1.25);
    }
    scene_end(&stage);
}

TEST(each_branch_is_a_thinner_ribbon_that_starts_on_a_particle_of_its_parent)
{
    scene stage = scene_of(BOLT(300, "'octaves':6,'branches':15"));
    assert_int_equal(run(&stage, 0.1, 60), 300);
    assert_int_equal(draw(&stage)->record_count, 300 - 16);

    // So a fork is a particle that lies on an earlier one of twice its size.
    int forks[4] = {0};
    for (const fleck_particle *p = stage.particles; p < stage.particles + 300; p++) {
        bool starts = false;
        for (const fleck_particle *q = stage.particles; q < p; q++)
            starts |=
                q->size.x == 2 * p->size.x && length_of(vec3_sub(p->position, q->position)) < 1e-4;
        forks[(int)-log2f(p->size.x)] += starts;
    }
    assert_memory_equal(forks, ((int[]){0, 4, 8, 3}), sizeof forks);
    scene_end(&stage);
}

TEST(branches_give_way_when_particles_are_few)
{
    for (int count = 1; count < 70; count++) {
        scene stage = scene_of("'emission':{'bursts':[{'count':%d}]},'shape':{'type':'line',"
                               "'spacing':'even','branches':28,'branch_length':1}",
                               count);
        assert_int_equal(run(&stage, 0.1, 60), count);
        assert_share(stage, length_of(p->position) <= 4, 1, 1e-9);
        scene_end(&stage);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_moves_with_its_own_parent_until_that_dies),
        cmocka_unit_test(a_child_can_end_with_its_parent),
        cmocka_unit_test(followers_go_on_through_a_shift_of_the_origin),
        cmocka_unit_test(a_bolt_keeps_its_ends_and_is_straight_between_its_bends),
        cmocka_unit_test(each_branch_is_a_thinner_ribbon_that_starts_on_a_particle_of_its_parent),
        cmocka_unit_test(branches_give_way_when_particles_are_few),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
