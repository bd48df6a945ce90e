// The forms of scalars, vectors and colours, and the modules that change the look.
#include "rig.h"

#include <stdio.h>

// The one particle of an effect, at a share of its life.
static fleck_particle at_life(double x, const char *start, const char *modules)
{
    scene stage =
        scene_of("{'color_space':'gamma','parameters':{'two':2,'tint':[0.5,1,0,0.5],'aim':[1,2,3]},"
                 "'emitters':[{" BURST(1) "'attributes':{'mass':3},'start':{%s},'modules':[%s]}]}",
                 start, modules);
    assert_int_equal(run(&stage, x, 60), 1);
    fleck_particle particle = stage.particles[0];
    scene_end(&stage);
    return particle;
}

static double scale_at(double x, const char *scalar)
{
    char module[2048];
    snprintf(module, sizeof module, "{'type':'size','scale':%s}", scalar);
    return at_life(x, "", module).size.x;
}

TEST(curves_follow_their_keys)
{
    assert_near(scale_at(0.1, "{'curve':[[0.2,4],[0.6,8]]}"), 4, 1e-5);
    assert_near(scale_at(0.5, "{'curve':[[0.2,4],[0.6,8]]}"), 7, 1e-5);
    assert_near(scale_at(0.9, "{'curve':[[0.2,4],[0.6,8]]}"), 8, 1e-5);
    assert_near(scale_at(0.5, "{'curve':[[-1,0],[3,8]]}"), 3, 1e-5);
    assert_near(scale_at(0.5, "{'curve':[[0,1],[0.4,2],[0.6,3]],'interpolation':'step'}"), 2, 0);
    // Hermite with flat ends is 3x² − 2x³.
    assert_near(scale_at(0.25, "{'curve':[[0,0,0,0],[1,1,0,0]],'interpolation':'smooth'}"), 0.15625,
                1e-5);
    assert_near(scale_at(0.5, "{'from':2,'to':6,'curve':[[0,0],[1,0.5]]}"), 3, 1e-5);
}

TEST(a_long_curve_is_as_exact_as_a_short_one)
{
    char curve[2000] = "{'curve':[";
    for (int i = 0; i <= 100; i++)
        snprintf(curve + strlen(curve), sizeof curve - strlen(curve), "[%g,%d]%s", i / 100.0, i * i,
                 i < 100 ? "," : "]}");
    assert_near(scale_at(0.375, curve), (37 * 37 + 38 * 38) / 2.0, 1e-2);
}

TEST(every_particle_finds_its_segment_however_the_keys_crowd)
{
    // Steps of x², and a gradient along the line x. The first keys lie as close as `crowding` says.
    for (int crowding = 1; crowding <= 4; crowding++) {
        enum { KEYS = 30 };
        char steps[2000] = "", markers[3000] = "";
        double places[KEYS];
        for (int i = 0; i < KEYS; i++) {
            places[i] = (float)pow(i / (KEYS - 1.0), crowding);
            snprintf(steps + strlen(steps), sizeof steps - strlen(steps), "[%.9g,%d],", places[i],
                     i * i);
            snprintf(markers + strlen(markers), sizeof markers - strlen(markers),
                     "[%.9g,[%.9g,%d,0]],", places[i], places[i], i);
        }
        scene stage =
            scene_of(FLOW(5000) "'modules':[{'type':'size','scale':{'interpolation':'step','curve':"
                                "[%s]}},{'type':'color','color':{'colors':[%s]}}]",
                     steps, markers);
        assert_int_equal(run(&stage, 1.0001, 60), 5000);
        for (const fleck_particle *p = stage.particles; p < stage.particles + stage.count; p++) {
            int key = 0;
            while (places[key + 1] <= p->age)
                key++;
            assert_near(p->size.x, key * key, 0);
            assert_near(p->color.r, p->age, 1e-6);
            assert_near(p->color.g, key + (p->age - places[key]) / (places[key + 1] - places[key]),
                        1e-4);
        }
        scene_end(&stage);
    }
}

TEST(parameters_and_attributes_stand_in_and_multiply)
{
    assert_near(scale_at(0.5, "{'parameter':'two'}"), 2, 0);
    assert_near(scale_at(0.5, "{'value':{'value':5,'times':'two'},'times':'mass'}"), 30, 0);
    assert_near(scale_at(0.5, "{'value':5,'times':'two','clamp':[0,7]}"), 7, 0);
    assert_vector(at_life(0.5, "'velocity':{'parameter':'aim','times':'two'}", "").position, 1, 2,
                  3, 1e-5);
    fleck_color color = at_life(0.5, "'color':{'value':'#fff','times':'tint'}", "").color;
    assert_near(color.r + color.a, 1, 0);
    color = at_life(0.5, "'color':{'value':[1,0.5,0,0.5],'times':'two'}", "").color;
    assert_near(color.r, 2, 0);
    assert_near(color.a, 0.5, 0);
}

TEST(a_start_value_keeps_the_parameter_that_it_was_born_with)
{
    scene stage = scene_of("{'parameters':{'big':1},'emitters':[{" FLOW(
        1) "'start':{'lifetime':9,'size':{'parameter':'big'}}}]}");
    run(&stage, 1.5, 60);
    fleck_instance_set_number(stage.world, stage.instance, "big", 4);
    assert_int_equal(run(&stage, 1, 60), 2);
    assert_near(stage.particles[0].size.x, 1, 0);
    assert_near(stage.particles[1].size.x, 4, 0);
    scene_end(&stage);
}

TEST(a_start_curve_is_taken_at_the_instant_of_birth)
{
    scene stage =
        scene_of("'duration':2," FLOW(10) "'start':{'lifetime':9,'size':{'from':0,'to':20}}");
    assert_int_equal(run(&stage, 2.55, 3), 25);
    for (int k = 1; k <= 25; k++)
        assert_near(stage.particles[k - 1].size.x, k % 20, 1e-4);
    scene_end(&stage);
}

TEST(values_with_one_seed_share_their_draw)
{
    scene stage = scene_of(BURST(100) "'start':{'size':{'min':1,'max':2,'seed':'weight'},'speed':{'"
                                      "min':20,'max':10,'seed':'weight'}}");
    run(&stage, 0.1, 60);
    assert_share(stage, fabs(length_of(p->velocity) - (30 - 10 * p->size.x)) < 1e-4, 1, 0);
    assert_share(stage, p->size.x < 1.5, 0.5, 0.15);
    scene_end(&stage);
}

TEST(random_colours_are_picked_or_lie_on_a_line)
{
    scene stage = scene_of(BURST(9000) "'start':{'color':{'pick':['#f00','#0f0','#00f']}}");
    run(&stage, 0.1, 60);
    assert_share(stage, p->color.g == 1 && p->color.r == 0, 1 / 3.0, 0.02);
    assert_share(stage, p->color.r + p->color.g + p->color.b == 1, 1, 0);
    scene_end(&stage);
    stage =
        scene_of(BURST(9000) "'start':{'color':{'sample':{'colors':[[0,[0,1,0]],[1,[1,0,0]]]}}}");
    run(&stage, 0.1, 60);
    assert_share(stage, fabsf(p->color.r + p->color.g - 1) < 1e-6, 1, 0);
    assert_share(stage, p->color.r < 0.25, 0.25, 0.02);
    scene_end(&stage);
}

TEST(appearance_modules_multiply_and_add)
{
    fleck_particle p =
        at_life(0.5, "'size':[2,4],'color':[1,0,0,0.5],'rotation':5,'spin':10",
                "{'type':'size','scale':3},{'type':'size','scale':[1,0.5]},{'type':'opacity','"
                "alpha':{'from':1,'to':0}},"
                "{'type':'color','color':{'from':[1,1,1],'to':[3,3,3]}},{'type':'hue','shift':120},"
                "{'type':'spin','speed':30},{'type':'rotation','angle':{'from':0,'to':100}}");
    assert_vector(p.size, 6, 6, 6, 1e-5);
    assert_vector(fleck_xyz(p.color.r, p.color.g, p.color.b), 0, 2, 0, 1e-5);
    assert_near(p.color.a, 0.25, 1e-6);
    assert_near(p.rotation, 5 + 5 + 15 + 50, 1e-3);
}

TEST(a_spin_by_speed_is_summed)
{
    fleck_particle p =
        at_life(0.5, "'speed':5",
                "{'type':'spin','speed':{'from':0,'to':100,'by':'speed','range':[0,10]}}");
    assert_near(p.rotation, 25, 1e-3);
}

TEST(an_aligned_particle_turns_its_top_to_its_direction)
{
    scene stage =
        scene_of("{'dimensions':2,'emitters':[{" BURST(500) "'start':{'speed':1,'align':true}}]}");
    run(&stage, 0.1, 60);
    assert_share(stage,
                 hypot(p->velocity.x + sin(p->rotation * M_PI / 180),
                       p->velocity.y - cos(p->rotation * M_PI / 180)) < 1e-5,
                 1, 0);
    scene_end(&stage);
}

TEST(the_hue_model_of_godot_tints_white)
{
    scene stage = scene_of(BURST(1) "'modules':[{'type':'hue','shift':90,'model':'godot'}]");
    run(&stage, 0.5, 60);
    assert_near(stage.particles->color.r, 1.987, 1e-3);
    assert_near(stage.particles->color.g, 1.076, 1e-3);
    assert_near(stage.particles->color.b, 0, 0);
    scene_end(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(curves_follow_their_keys),
        cmocka_unit_test(a_long_curve_is_as_exact_as_a_short_one),
        cmocka_unit_test(every_particle_finds_its_segment_however_the_keys_crowd),
        cmocka_unit_test(parameters_and_attributes_stand_in_and_multiply),
        cmocka_unit_test(a_start_value_keeps_the_parameter_that_it_was_born_with),
        cmocka_unit_test(a_start_curve_is_taken_at_the_instant_of_birth),
        cmocka_unit_test(values_with_one_seed_share_their_draw),
        cmocka_unit_test(random_colours_are_picked_or_lie_on_a_line),
        cmocka_unit_test(appearance_modules_multiply_and_add),
        cmocka_unit_test(a_spin_by_speed_is_summed),
        cmocka_unit_test(an_aligned_particle_turns_its_top_to_its_direction),
        cmocka_unit_test(the_hue_model_of_godot_tints_white),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
