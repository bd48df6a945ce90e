// Swept collisions.
#include "rig.h"

static scene thrown(const char *place, const char *velocity, const char *modules)
{
    return scene_of(BURST(1) "'events':{'collision':true},'shape':{'position':%s},'start':{'"
                             "lifetime':100,'velocity':%s},'modules':[%s]",
                    place, velocity, modules);
}

TEST(a_bounce_keeps_its_shares_and_travels_the_rest_of_the_step)
{
    scene stage =
        thrown("[0,1,0]", "[10,-100,0]", "{'type':'collide','bounce':0.5,'friction':0.2}");
    run(&stage, 0.03, 30);
    assert_vector(stage.particles[0].velocity, 8, 50, 0, 1e-4);
    assert_vector(stage.particles[0].position, 0.1 + 0.16, 1, 0, 1e-3);
    const fleck_event *event = fleck_world_event(stage.world, 0);
    assert_int_equal(event->kind, FLECK_EVENT_COLLISION);
    assert_vector(event->position, 0.1, 0, 0, 1e-3);
    assert_vector(event->velocity, 10, -100, 0, 1e-4);
    assert_vector(event->normal, 0, 1, 0, 0);
    assert_null(fleck_world_event(stage.world, 1));
    scene_end(&stage);
}

TEST(a_particle_comes_to_rest_without_jitter_or_events)
{
    const char *floors[] = {
        GRAVITY ",{'type':'collide','friction':0.3}", GRAVITY
        ",{'type':'collide','friction':0.3,'shape':'box','position':[0,-1,0],'size':[99,2,99]}"};
    for (int i = 0; i < 2; i++) {
        scene stage = thrown("[0,2,0]", "[1,0,0]", floors[i]);
        run(&stage, 6, 60);
        const fleck_vec3 place = stage.particles[0].position;
        assert_near(place.y, 0, 1e-4);
        for (int frame = 0; frame < 100; frame++) {
            run(&stage, 1 / 60.0, 60);
            assert_vector(stage.particles[0].position, place.x, place.y, 0, 1e-6);
            assert_vector(stage.particles[0].velocity, 0, 0, 0, 0);
            assert_null(fleck_world_event(stage.world, 0));
        }
        scene_end(&stage);
    }
}

TEST(a_particle_slides_down_a_slope_as_physics_says)
{
    // On 45° with no friction it speeds up at g·sin 45° along the slope.
    scene stage = thrown("[0,0,0]", "[0,0,0]", GRAVITY ",{'type':'collide','normal':[1,1,0]}");
    run(&stage, 2, 60);
    assert_vector(stage.particles[0].position, 10, -10, 0, 0.02);
    scene_end(&stage);
}

TEST(a_sphere_reflects_about_its_normal)
{
    scene stage = thrown("[-50,0.70710678,0]", "[1000,0,0]",
                         "{'type':'collide','shape':'sphere','bounce':1}");
    run(&stage, 0.1, 30);
    assert_vector(stage.particles[0].velocity, 0, 1000, 0, 1);
    scene_end(&stage);
}

TEST(a_particle_with_a_radius_bounces_that_much_sooner)
{
    scene stage =
        thrown("[0,3,0]", "[0,0,0]",
               GRAVITY ",{'type':'size','scale':4},{'type':'collide','radius_scale':0.5}");
    run(&stage, 9, 60);
    assert_near(stage.particles[0].position.y, 1, 1e-3);
    scene_end(&stage);
}

TEST(several_bounces_in_one_step_stay_between_two_walls)
{
    // 7.3 units between walls 1 apart, from the middle.
    scene stage = thrown("[0.5,0,0]", "[219,0,0]",
                         "{'type':'collide','normal':[1,0,0],'bounce':1},{'type':'collide','"
                         "position':[1,0,0],'normal':[-1,0,0],'bounce':1}");
    run(&stage, 1 / 30.0, 30);
    assert_near(stage.particles[0].position.x, 0.2, 2e-3);
    assert_near(stage.particles[0].velocity.x, -219, 1e-2);
    scene_end(&stage);
}

TEST(nothing_escapes_a_closed_room)
{
    scene stage = scene_of(
        BURST(2000) "'shape':{'position':[0,1,0]},'start':{'lifetime':9,'speed':{'min':0,'max':"
                    "3000}},'modules':[" GRAVITY
                    ",{'type':'collide'},{'type':'collide','position':[0,2,0],'normal':[1,-2,0]},{'"
                    "type':'collide','position':[0,2,0],'normal':[-1,-2,1]},"
                    "{'type':'collide','position':[0,2,0],'normal':[-1,-2,-1],'bounce':1},{'type':'"
                    "collide','shape':'sphere','radius':0.5,'position':[1,0,0]}]");
    for (int frame = 0; frame < 60; frame++) {
        run(&stage, 1 / 30.0, 30);
        assert_share(stage,
                     p->position.y > -1e-3 && p->position.x - 2 * (p->position.y - 2) > -1e-3 &&
                         -p->position.x - 2 * (p->position.y - 2) - fabsf(p->position.z) > -1e-3,
                     1, 0);
    }
    scene_end(&stage);
}

TEST(each_bounce_takes_its_share_of_the_lifetime)
{
    scene stage = thrown("[0,1,0]", "[0,-1,0]", "{'type':'collide','life_loss':0.9}");
    assert_int_equal(run(&stage, 9.9, 60), 1);
    assert_int_equal(run(&stage, 0.2, 60), 0);
    scene_end(&stage);
}

TEST(a_slow_contact_raises_no_event)
{
    scene stage = thrown("[0,0.01,0]", "[0,-1,0]", "{'type':'collide','min_speed':1.5}");
    run(&stage, 1 / 60.0, 60);
    assert_near(stage.particles[0].velocity.y, 0.5, 1e-6);
    assert_null(fleck_world_event(stage.world, 0));
    scene_end(&stage);
}

// A wall at x = 5.
static void trace_wall(void *user, const fleck_segments *segments)
{
    for (int i = 0; i < segments->count; i++) {
        float from = segments->from[0][i], to = segments->to[0][i];
        if (from <= 5 && to > 5 && (5 - from) / (to - from) < segments->fraction[i]) {
            segments->fraction[i] = (5 - from) / (to - from);
            segments->normal[0][i] = -1;
            segments->surface[i] = *(uint32_t *)user;
        }
    }
}

TEST(the_scene_is_the_worlds_colliders_and_the_games_geometry)
{
    uint32_t brick = 77;
    fleck_world_definition definition = fleck_world_defaults();
    definition.trace = trace_wall;
    definition.trace_user = &brick;
    scene stage =
        scene_in(&definition,
                 effect_of(BURST(1) "'space':'local','events':{'collision':true},'start':{'"
                                    "lifetime':9,'velocity':[10,0,0]},"
                                    "'modules':[{'type':'collide','shape':'scene','bounce':1}]"));
    fleck_instance_teleport(stage.world, stage.instance, fleck_at(1, 0, 0));
    fleck_collider crate = fleck_collider_defaults(FLECK_COLLIDER_BOX);
    crate.full_size = fleck_xyz(9, 1, 9);
    crate.rotation = fleck_turn(fleck_xyz(0, 0, 1), 90);
    crate.surface = 5;
    assert_true(fleck_world_set_collider(stage.world, 63, &crate));
    fleck_world_step(stage.world, 1);
    assert_int_equal(fleck_world_event(stage.world, 0)->surface, 77);
    assert_vector(fleck_world_event(stage.world, 0)->position, 5, 0, 0, 1e-3);
    assert_int_equal(fleck_world_event(stage.world, 1)->surface, 5);
    look(&stage, 0);
    assert_near(stage.particles[0].position.x, 2, 1e-3);
    scene_end(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bounce_keeps_its_shares_and_travels_the_rest_of_the_step),
        cmocka_unit_test(a_particle_comes_to_rest_without_jitter_or_events),
        cmocka_unit_test(a_particle_slides_down_a_slope_as_physics_says),
        cmocka_unit_test(a_sphere_reflects_about_its_normal),
        cmocka_unit_test(a_particle_with_a_radius_bounces_that_much_sooner),
        cmocka_unit_test(several_bounces_in_one_step_stay_between_two_walls),
        cmocka_unit_test(nothing_escapes_a_closed_room),
        cmocka_unit_test(each_bounce_takes_its_share_of_the_lifetime),
        cmocka_unit_test(a_slow_contact_raises_no_event),
        cmocka_unit_test(the_scene_is_the_worlds_colliders_and_the_games_geometry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
