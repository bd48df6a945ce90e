// Colliders that move: nothing tunnels, a lift carries and a bat strikes.
#include "rig.h"

#define STILL_AT(x, y) BURST(1) "'shape':{'position':[" #x "," #y ",0]},'start':{'lifetime':9},"
#define SCENE(bounce) "{'type':'collide','shape':'scene','bounce':" #bounce "}"

static const double FRAME_RATES[] = {20, 60, 144};

TEST(a_rising_box_of_the_world_carries_a_particle)
{
    for (int i = 0; i < 6; i++) {
        fleck_world_definition definition = fleck_world_defaults();
        definition.fixed_step = i < 3 ? 0 : 0.01;
        scene stage =
            scene_in(&definition,
                     effect_of(STILL_AT(0, 0.05) "'modules':[" GRAVITY
                                                 ",{'type':'drag','coefficient':%d}," SCENE(0) "]",
                               i % 2 * 6));
        fleck_collider lift = fleck_collider_defaults(FLECK_COLLIDER_BOX);
        lift.full_size = fleck_xyz(4, 0.1F, 4);
        fleck_world_set_collider(stage.world, 0, &lift);

        const double fps = FRAME_RATES[i % 3];
        for (int frame = 1; frame <= fps; frame++) {
            lift.position.y = (float)(4 * frame / fps);
            fleck_world_set_collider(stage.world, 0, &lift);
            fleck_world_step(stage.world, 1 / fps);
        }
        assert_int_equal(look(&stage, 0), 1);
        assert_vector(stage.particles->position, 0, 4.05, 0, 0.01);
        assert_vector(stage.particles->velocity, 0, 4, 0, 0.05);
        scene_end(&stage);
    }
}

// A ball of speed u sends a particle at rest off at u × (1 + bounce).
TEST(a_ball_strikes_whatever_moves_it)
{
    const char *const colliders[] = {
        "'shape':'sphere','radius':0.2", "'shape':'scene'",
        "'shape':'sphere','radius':0.2,'space':'world','position':{'parameter':'ball'}"};
    for (int i = 0; i < 9; i++) {
        scene stage = scene_of("{'parameters':{'ball':[0,0,0]},'emitters':[{" STILL_AT(
                                   5, 0) "'modules':[{'type':'collide','bounce':0.5,%s}]}]}",
                               colliders[i / 3]);
        fleck_collider ball = fleck_collider_defaults(FLECK_COLLIDER_SPHERE);
        ball.radius = 0.2F;
        const double fps = FRAME_RATES[i % 3];
        for (int frame = 0; frame <= fps; frame++) {
            ball.position.x = (float)(30 * frame / fps);
            fleck_world_set_collider(stage.world, 0, &ball);
            fleck_instance_set_vector(stage.world, stage.instance, "ball", ball.position);
            fleck_instance_move(stage.world, stage.instance,
                                fleck_at(i < 3 ? ball.position.x : 0, 0, 0));
            fleck_world_step(stage.world, 1 / fps);
        }
        look(&stage, 0);
        assert_vector(stage.particles->velocity, 45, 0, 0, 0.01);
        assert_near(stage.particles->position.x, 5 + 45 * (1 - 4.8 / 30), 0.02);
        scene_end(&stage);
    }
}

TEST(a_swinging_bat_strikes_at_the_speed_of_the_point_that_hits)
{
    scene stage = scene_of(
        STILL_AT(0, 2) "'modules':[{'type':'collide','shape':'box','size':[6,0.02,1],'bounce':1}]");
    fleck_transform bat = fleck_at(0, 0, 0);
    for (int frame = 0; frame <= 14; frame++) {
        bat.rotation = fleck_turn(fleck_xyz(0, 0, 1), (float)frame * 7);
        fleck_instance_move(stage.world, stage.instance, bat);
        fleck_world_step(stage.world, 0.01);
    }
    // 700° a second, two units out, and twice that after an elastic bounce.
    const double speed = 2 * 2 * 700 * M_PI / 180;
    look(&stage, 0);
    assert_near(stage.particles->velocity.x, -speed, 0.02 * speed);
    scene_end(&stage);
}

TEST(a_local_particle_is_stopped_by_a_thin_wall_that_its_instance_passes)
{
    scene stage =
        scene_of(STILL_AT(0, 0) "'space':'local','modules':[{'type':'collide','shape':'box','space'"
                                ":'world','position':[3,0,0],'size':[0.1,9,9],'bounce':0}]");
    for (int frame = 0; frame < 8; frame++) {
        fleck_instance_move(stage.world, stage.instance, fleck_at((float)frame * 0.8F, 0, 0));
        fleck_world_step(stage.world, 0.02);
    }
    look(&stage, 0);
    assert_near(stage.particles->position.x, 2.95, 0.01);
    scene_end(&stage);
}

TEST(a_collider_whose_slot_was_emptied_jumps)
{
    scene stage = scene_of(STILL_AT(5, 0) "'modules':[" SCENE(1) "]");
    fleck_collider ball = fleck_collider_defaults(FLECK_COLLIDER_SPHERE);
    fleck_world_set_collider(stage.world, 0, &ball);
    run(&stage, 0.1, 60);
    fleck_world_set_collider(stage.world, 0, NULL);
    ball.position.x = 10;
    fleck_world_set_collider(stage.world, 0, &ball);
    run(&stage, 0.1, 60);
    assert_vector(stage.particles->position, 5, 0, 0, 0);
    scene_end(&stage);
}

TEST(a_snapshot_keeps_a_move_that_is_still_to_come)
{
    scene stage = scene_of(STILL_AT(5, 0) "'modules':[" SCENE(1) "]");
    fleck_collider ball = fleck_collider_defaults(FLECK_COLLIDER_SPHERE);
    fleck_world_set_collider(stage.world, 0, &ball);
    run(&stage, 0.1, 60);
    ball.position.x = 10;
    fleck_world_set_collider(stage.world, 0, &ball);

    char bytes[4096];
    const size_t size = fleck_world_save(stage.world, FLECK_SNAPSHOT_FILE, bytes, sizeof bytes);
    run(&stage, 1, 60);
    assert_true(fleck_world_restore(stage.world, bytes, size, NULL, 0, NULL));
    run(&stage, 0.02, 50);
    assert_near(stage.particles->velocity.x, 2 * 10 / 0.02, 0.1);
    scene_end(&stage);
}

TEST(a_moving_kill_box_jumps_over_nothing)
{
    scene stage = scene_of(
        STILL_AT(5, 0) "'modules':[{'type':'kill','inside':{'min':[-0.1,-1,-1],'max':[0.1,1,1]}}]");
    assert_int_equal(run(&stage, 0.1, 60), 1);
    fleck_instance_move(stage.world, stage.instance, fleck_at(9, 0, 0));
    assert_int_equal(run(&stage, 0.02, 50), 0);
    scene_end(&stage);
}

TEST(wrapped_rain_does_not_appear_under_a_roof)
{
    scene stage = scene_of(FLOW(3000) "'shape':{'type':'box','size':[10,0,10],'position':[0,4.9,0]}"
                                      ",'start':{'lifetime':1.1,'velocity':[0,-9,0]},"
                                      "'modules':[{'type':'collide','shape':'scene','life_loss':1},"
                                      "{'type':'wrap','size':10}]");
    fleck_collider roof = fleck_collider_defaults(FLECK_COLLIDER_BOX);
    roof.position = fleck_xyz(20, 3, 0);
    roof.full_size = fleck_xyz(20, 0.2F, 40);
    fleck_world_set_collider(stage.world, 0, &roof);

    int outside = 0;
    for (int frame = 0; frame < 180; frame++) {
        fleck_instance_move(stage.world, stage.instance, fleck_at((float)frame * 0.1F, 0, 0));
        for (int i = run(&stage, 1.0 / 60, 60) - 1; i >= 0; i--) {
            const fleck_vec3 drop = stage.particles[i].position;
            assert_false(drop.x > 10.01F && drop.y < 2.9F);
            outside += drop.y < 0;
        }
    }
    assert_true(outside > 10000);
    scene_end(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rising_box_of_the_world_carries_a_particle),
        cmocka_unit_test(a_ball_strikes_whatever_moves_it),
        cmocka_unit_test(a_swinging_bat_strikes_at_the_speed_of_the_point_that_hits),
        cmocka_unit_test(a_local_particle_is_stopped_by_a_thin_wall_that_its_instance_passes),
        cmocka_unit_test(a_collider_whose_slot_was_emptied_jumps),
        cmocka_unit_test(a_snapshot_keeps_a_move_that_is_still_to_come),
        cmocka_unit_test(a_moving_kill_box_jumps_over_nothing),
        cmocka_unit_test(wrapped_rain_does_not_appear_under_a_roof),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
