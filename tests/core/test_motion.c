// The modules that move particles, against closed forms.
#include "rig.h"

// One particle's state after a time.
static fleck_particle flown(double seconds, double fps, const char *place, const char *velocity,
                            const char *modules)
{
    scene stage = scene_of(
        BURST(1) "'shape':{'position':%s},'start':{'lifetime':999,'velocity':%s},'modules':[%s]",
        place, velocity, modules);
    assert_int_equal(run(&stage, seconds, fps), 1);
    fleck_particle particle = stage.particles[0];
    scene_end(&stage);
    return particle;
}

TEST(force_and_drag_are_exact_at_any_step)
{
    const double rates[] = {0.3, 7, 1000}, k = 0.8, decay = exp(-k * 3);
    for (int i = 0; i < 3; i++) {
        fleck_particle p =
            flown(3, rates[i], "[0,0,0]", "[4,0,0]",
                  GRAVITY ",{'type':'drag','coefficient':0.5},{'type':'drag','coefficient':0.3}");
        assert_vector(p.velocity, 4 * decay, -10 / k * (1 - decay), 0, 1e-3);
        assert_vector(p.position, 4 * (1 - decay) / k, -10 / k * (3 - (1 - decay) / k), 0, 2e-3);
    }
}

TEST(a_force_may_follow_a_curve)
{
    // a = t, so v = t²/2 and x = t³/6.
    fleck_particle p = flown(3, 2, "[0,0,0]", "[0,0,0]",
                             "{'type':'force','acceleration':[{'from':0,'to':999},0,0]}");
    assert_near(p.velocity.x, 4.5, 1e-3);
    assert_near(p.position.x, 4.5, 2e-3);
}

TEST(quadratic_drag_slows_as_one_over_time)
{
    fleck_particle p = flown(2, 60, "[0,0,0]", "[10,0,0]", "{'type':'drag','quadratic':0.5}");
    assert_near(p.velocity.x, 10 / 11.0, 1e-3);
    assert_near(p.position.x, log(11) / 0.5, 5e-3);
    assert_near(
        flown(9, 60, "[0,0,0]", "[0,0,0]", GRAVITY ",{'type':'drag','quadratic':0.1}").velocity.y,
        -10, 0.05);
}

TEST(friction_stops_a_particle_and_holds_it_against_a_weaker_force)
{
    fleck_particle p = flown(5, 60, "[0,0,0]", "[3,4,0]", "{'type':'drag','friction':2.5}");
    assert_vector(p.position, 3, 4, 0, 1e-3);
    assert_vector(
        flown(5, 60, "[0,0,0]", "[0,0,0]", GRAVITY ",{'type':'drag','friction':11}").position, 0, 0,
        0, 1e-6);
}

TEST(the_velocity_module_moves_and_scales_without_storing)
{
    fleck_particle p =
        flown(2, 7, "[0,0,0]", "[4,0,0]", "{'type':'velocity','velocity':[0,2,0],'scale':0.5}");
    assert_vector(p.position, 4, 2, 0, 1e-4);
    assert_vector(p.velocity, 4, 0, 0, 0);
}

TEST(a_speed_limit_limits_the_move_too)
{
    assert_vector(flown(2, 7, "[0,0,0]", "[30,40,0]", "{'type':'limit_speed','speed':5}").position,
                  6, 8, 0, 1e-4);
    assert_near(
        flown(0.1, 30, "[0,0,0]", "[13,0,0]", "{'type':'limit_speed','speed':5,'dampen':0.5}")
            .velocity.x,
        6, 1e-4);
}

TEST(a_steady_pull_keeps_a_circular_orbit)
{
    // v² / r is the pull; ten turns take 20π seconds.
    const char *pulls[] = {"{'type':'attract','strength':2}",
                           "{'type':'radial','acceleration':-2}"};
    for (int i = 0; i < 2; i++)
        assert_vector(flown(20 * M_PI, 60, "[2,0,0]", "[0,2,0]", pulls[i]).position, 2, 0, 0, 0.01);
}

TEST(an_attractor_with_an_axis_pulls_toward_the_line)
{
    assert_vector(
        flown(0.1, 60, "[5,7,0]", "[0,0,0]", "{'type':'attract','strength':3,'axis':[0,1,0]}")
            .velocity,
        -0.3, 0, 0, 1e-5);
}

TEST(a_particle_dies_on_arrival_however_fast)
{
    scene stage = scene_of(BURST(1) "'start':{'velocity':[500,0,0]},'modules':[{'type':'attract','"
                                    "position':[20,0,0],'strength':0,'arrive':0.1}]");
    assert_int_equal(run(&stage, 0.033, 60), 1);
    assert_int_equal(run(&stage, 0.017, 60), 0);
    scene_end(&stage);
}

TEST(a_vortex_pushes_by_the_right_hand_rule_and_fades)
{
    assert_vector(
        flown(0.01, 100, "[1,5,0]", "[0,0,0]", "{'type':'vortex','strength':8,'radius':4}")
            .velocity,
        0, 0, -0.06, 1e-5);
}

TEST(an_orbit_turns_and_spirals)
{
    assert_vector(
        flown(1, 7, "[2,0,0]", "[0,0,0]", "{'type':'orbit','speed':90,'radial':1}").position, 0, 0,
        -3, 1e-4);
    assert_vector(
        flown(1, 7, "[2,3,0]", "[0,0,0]", "{'type':'orbit','speed':180,'radius':5}").position, -5,
        3, 0, 1e-4);
    assert_vector(
        flown(1, 7, "[2,0,0]", "[0,0,0]", "{'type':'orbit','speed':180,'position':[3,0,0]}")
            .position,
        4, 0, 0, 1e-4);
}

TEST(steering_draws_a_circle)
{
    // Half a turn of a circle whose radius is v / ω.
    fleck_particle p =
        flown(2, 60, "[0,0,0]", "[1,0,0]", "{'type':'steer','speed':90,'axis':[0,0,1]}");
    assert_vector(p.position, 0, 4 / M_PI, 0, 1e-3);
    assert_vector(p.velocity, -1, 0, 0, 1e-4);
}

TEST(thrust_speeds_a_particle_up_along_its_way)
{
    assert_vector(flown(2, 7, "[0,0,0]", "[3,4,0]", "{'type':'thrust','acceleration':5}").position,
                  12, 16, 0, 1e-3);
}

TEST(a_heading_moves_at_an_angle_to_the_stored_velocity)
{
    assert_vector(
        flown(2, 7, "[0,0,0]", "[1,0,0]", "{'type':'heading','speed':3,'angle':90}").position, 2, 0,
        -6, 1e-4);
}

TEST(wrap_brings_a_particle_in_at_the_other_side)
{
    assert_vector(flown(1, 60, "[0,0,0]", "[23,-1,9]", "{'type':'wrap','size':[10,10,0]}").position,
                  3, -1, 9, 1e-3);
}

TEST(a_kill_box_catches_what_passes_through_within_a_step)
{
    scene stage = scene_of(BURST(1) "'start':{'velocity':[900,0,0]},'modules':[{'type':'kill','"
                                    "inside':{'min':[20,-1,-1],'max':[20.1,1,1]}}]");
    assert_int_equal(run(&stage, 1 / 60.0, 60), 1);
    assert_int_equal(run(&stage, 1 / 60.0, 60), 0);
    scene_end(&stage);
}

TEST(the_worlds_forces_push_only_emitters_that_opt_in)
{
    scene stage =
        scene_of("{'emitters':[{" BURST(1) "'shape':{'position':[5,0,0]},'modules':[{'type':'world_"
                                           "forces','scale':2}]},{" BURST(1) "}]}");
    fleck_force wind = fleck_force_defaults(FLECK_FORCE_WIND),
                blast = fleck_force_defaults(FLECK_FORCE_BLAST);
    wind.direction = fleck_xyz(0, 0, 7);
    blast.strength = 6;
    blast.radius = 10;
    assert_true(fleck_world_set_force(stage.world, 0, &wind) &&
                fleck_world_set_force(stage.world, 31, &blast));
    assert_false(fleck_world_set_force(stage.world, 32, &wind));
    run(&stage, 0.01, 100);
    assert_vector(stage.particles[0].velocity, 0.06, 0, 0.02, 1e-6);
    fleck_world_set_force(stage.world, 31, NULL);
    run(&stage, 0.01, 100);
    assert_vector(stage.particles[0].velocity, 0.06, 0, 0.04, 1e-6);
    look(&stage, 1);
    assert_vector(stage.particles[0].velocity, 0, 0, 0, 0);
    scene_end(&stage);
}

// The noise's velocity at a place, from one short step.
static fleck_vec3 flow_at(int dimensions, int quality, int octaves, fleck_vec3 place)
{
    scene stage =
        scene_of("{'dimensions':%d,'emitters':[{" BURST(
                     1) "'shape':{'position':[%.9g,%.9g,%.9g]},'render':{'type':'none','texture':'"
                        "builtin:square'},"
                        "'modules':[{'type':'noise','strength':100,'quality':%d,'octaves':%d}]}]}",
                 dimensions, place.x, place.y, place.z, quality, octaves);
    run(&stage, 0.01, 100);
    fleck_vec3 moved = stage.particles[0].position;
    scene_end(&stage);
    return fleck_xyz(moved.x - place.x, moved.y - place.y, dimensions == 2 ? 0 : moved.z - place.z);
}

TEST(noise_has_the_strength_that_it_is_given)
{
    const int kinds[][3] = {{2, 3, 1}, {3, 1, 1}, {3, 2, 1}, {3, 3, 1}, {3, 3, 4}};
    for (int kind = 0; kind < FLECK_COUNT_OF(kinds); kind++) {
        double squares = 0;
        for (uint32_t i = 0; i < 1000; i++)
            squares +=
                pow(length_of(flow_at(kinds[kind][0], kinds[kind][1], kinds[kind][2],
                                      fleck_xyz(99 * fleck_random(i, 0), 99 * fleck_random(i, 1),
                                                99 * fleck_random(i, 2)))),
                    2);
        assert_near(sqrt(squares / 1000), 1, 0.07);
    }
}

TEST(full_noise_has_no_divergence)
{
    const float h = 0.002F;
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        double divergence = 0, slopes = 0;
        for (uint32_t i = 0; i < 50; i++) {
            float x = 3 * fleck_random(i, 0), y = 3 * fleck_random(i, 1),
                  z = 3 * fleck_random(i, 2);
            double dx = flow_at(dimensions, 3, 1, fleck_xyz(x + h, y, z)).x -
                        flow_at(dimensions, 3, 1, fleck_xyz(x - h, y, z)).x;
            double dy = flow_at(dimensions, 3, 1, fleck_xyz(x, y + h, z)).y -
                        flow_at(dimensions, 3, 1, fleck_xyz(x, y - h, z)).y;
            double dz = flow_at(dimensions, 3, 1, fleck_xyz(x, y, z + h)).z -
                        flow_at(dimensions, 3, 1, fleck_xyz(x, y, z - h)).z;
            divergence += fabs(dx + dy + dz);
            slopes += fabs(dx) + fabs(dy) + fabs(dz);
        }
        assert_near(divergence / slopes, 0, 0.005);
    }
}

// Two birds half a radius apart, one of them flying along Z; the first one's change of velocity.
static fleck_vec3 flock_pull(const char *weights)
{
    scene stage =
        scene_of("'start':{'lifetime':9},'modules':[{'type':'flock','radius':2,%s}]", weights);
    fleck_birth birth = fleck_birth_defaults();
    birth.given = FLECK_BIRTH_POSITION | FLECK_BIRTH_VELOCITY;
    const fleck_vec3 places[] = {{0.7F, 0, 0}, {1.7F, 0, 0}, {9, 0, 0}};
    for (int i = 0; i < 3; i++) {
        birth.position = places[i];
        birth.velocity.z = (float)i;
        fleck_instance_emit(stage.world, stage.instance, 0, 1, &birth);
    }
    run(&stage, 0.01, 100);
    fleck_vec3 velocity = stage.particles[0].velocity;
    scene_end(&stage);
    return velocity;
}

TEST(a_bird_heeds_only_those_within_its_radius)
{
    assert_vector(flock_pull("'cohesion':3,'alignment':0,'separation':0"), 0.03, 0, 0, 1e-6);
    assert_vector(flock_pull("'cohesion':0,'alignment':5,'separation':0"), 0, 0, 0.05, 1e-6);
    // The push is radius × (1 − distance / radius)².
    assert_vector(flock_pull("'cohesion':0,'alignment':0,'separation':4"), -0.02, 0, 0, 1e-6);
}

TEST(a_spiral_passes_through_its_centre)
{
    scene stage = scene_of(BURST(
        1) "'shape':{'direction':[1,0,0]},'start':{'speed':0.001,'lifetime':2},"
           "'modules':[{'type':'spiral','axis':[0,0,1],'speed':60,'radius':{'from':2,'to':-2}}]");
    run(&stage, 0.5, 60);
    assert_vector(stage.particles->position, sqrt(0.75), 0.5, 0, 1e-4);
    run(&stage, 1, 7);
    assert_vector(stage.particles->position, 0, -1, 0, 1e-4);
    scene_end(&stage);
}

TEST(a_large_flock_keeps_each_birds_own_values)
{
    // So many are put in the order of their grid at each step. These birds do not steer.
    scene stage = scene_of(
        BURST(9000) "'shape':{'type':'sphere','radius':10,'from':'surface'},'start':{'lifetime':5,'"
                    "speed':2},"
                    "'modules':[{'type':'flock','separation':0,'alignment':0,'cohesion':0}]");
    assert_int_equal(run(&stage, 0.05, 60), 9000);
    const fleck_vec3 before = stage.particles[1234].position;
    assert_int_equal(run(&stage, 0.2, 60), 9000);
    assert_share(stage,
                 p->id == (uint64_t)(p - stage.particles) &&
                     fabs(length_of(p->position) - 10.5) < 1e-3,
                 1, 0);
    const double grown = 10.5 / 10.1;
    assert_vector(stage.particles[1234].position, before.x * grown, before.y * grown,
                  before.z * grown, 1e-3);
    scene_end(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(force_and_drag_are_exact_at_any_step),
        cmocka_unit_test(a_force_may_follow_a_curve),
        cmocka_unit_test(quadratic_drag_slows_as_one_over_time),
        cmocka_unit_test(friction_stops_a_particle_and_holds_it_against_a_weaker_force),
        cmocka_unit_test(the_velocity_module_moves_and_scales_without_storing),
        cmocka_unit_test(a_speed_limit_limits_the_move_too),
        cmocka_unit_test(a_steady_pull_keeps_a_circular_orbit),
        cmocka_unit_test(an_attractor_with_an_axis_pulls_toward_the_line),
        cmocka_unit_test(a_particle_dies_on_arrival_however_fast),
        cmocka_unit_test(a_vortex_pushes_by_the_right_hand_rule_and_fades),
        cmocka_unit_test(an_orbit_turns_and_spirals),
        cmocka_unit_test(steering_draws_a_circle),
        cmocka_unit_test(thrust_speeds_a_particle_up_along_its_way),
        cmocka_unit_test(a_heading_moves_at_an_angle_to_the_stored_velocity),
        cmocka_unit_test(wrap_brings_a_particle_in_at_the_other_side),
        cmocka_unit_test(a_kill_box_catches_what_passes_through_within_a_step),
        cmocka_unit_test(the_worlds_forces_push_only_emitters_that_opt_in),
        cmocka_unit_test(noise_has_the_strength_that_it_is_given),
        cmocka_unit_test(full_noise_has_no_divergence),
        cmocka_unit_test(a_bird_heeds_only_those_within_its_radius),
        cmocka_unit_test(a_spiral_passes_through_its_centre),
        cmocka_unit_test(a_large_flock_keeps_each_birds_own_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
