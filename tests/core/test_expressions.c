// Expressions: their values against libm, their names, their bounds and their errors.
#include "rig.h"

#include <stdio.h>

// Worked out at load, for an instance, and for each particle.
static void check_value(const char *format, double a, double expected)
{
    static const char *const spellings[] = {"(%.9g)", "a", "(a + 0 * id)"};
    for (int way = 0; way < FLECK_COUNT_OF(spellings); way++) {
        char operand[64], text[256];
        snprintf(operand, sizeof operand, spellings[way], a);
        snprintf(text, sizeof text, format, operand);
        scene stage = scene_of("{'parameters':{'a':%.9g},'emitters':[{" BURST(
                                   1) "'start':{'rotation':{'expr':'%s'}}}]}",
                               a, text);
        assert_int_equal(run(&stage, 0.1, 60), 1);
        if (!(fabs(stage.particles[0].rotation - expected) <= 2e-5 * (1 + fabs(expected))))
            fail_msg("%s is %.9g and not %.9g", text, stage.particles[0].rotation, expected);
        scene_end(&stage);
    }
}

TEST(operators_bind_as_in_c_and_functions_are_those_of_glsl)
{
    static const double operands[] = {-7.25, -2, -0.5, 0, 0.375, 1, 3, 11.5};
    for (int i = 0; i < FLECK_COUNT_OF(operands); i++) {
        const double a = operands[i], t = fmin(fmax((a + 1) / 5, 0), 1);
        check_value("1 - %s * 3 - 8 / 4 / 2", a, -3 * a);
        check_value("-%s %% 3", a, fmod(-a, 3));
        check_value("5 %% %s", a, a == 0 ? 0 : fmod(5, a));
        check_value("6 / %s", a, a == 0 ? 0 : 6 / a);
        check_value("%s + 1 < 2 == 1", a, a < 1);
        check_value("%s >= 1 ? 4 : 0 ? 5 : 6", a, a >= 1 ? 4 : 6);
        check_value("!%s || 1 > 2 && 1 != 2", a, a == 0);
        check_value("sin(%s * pi)", a, sin(a * acos(-1)));
        check_value("cos(%s)", a, cos(a));
        check_value("abs(%s) + 1e-1 + .5", a, fabs(a) + 0.6);
        check_value("min(max(%s, -1), 2)", a, fmin(fmax(a, -1), 2));
        check_value("clamp(%s, -1, 2)", a, fmin(fmax(a, -1), 2));
        check_value("mix(2, 6, %s)", a, 2 + 4 * a);
        check_value("step(1, %s)", a, a >= 1);
        check_value("smoothstep(-1, 4, %s)", a, t * t * (3 - 2 * t));
        check_value("sqrt(%s)", a, sqrt(fmax(a, 0)));
        check_value("pow(%s, 3)", a, a * a * a);
        check_value("pow(%s, 0.5)", a, sqrt(fmax(a, 0)));
        check_value("pow(2, %s)", a, pow(2, a));
        check_value("exp(%s)", a, exp(a));
        check_value("floor(%s)", a, floor(a));
        check_value("fract(%s)", a, a - floor(a));
    }
    check_value("floor(%s) - 6000001", 6000001.5, 0);
    check_value("exp(%s) / exp(1000)", 1e9, 1);
}

TEST(a_sample_is_the_same_in_every_field_and_differs_by_its_number)
{
    scene stage = scene_of(BURST(4000) "'start':{'rotation':{'expr':'random(1)'},'size':[{'expr':"
                                       "'random(1)'},{'expr':'random(2)'}]}");
    run(&stage, 0.1, 60);
    assert_share(stage, p->rotation == p->size.x && p->size.x >= 0 && p->size.x < 1, 1, 1e-9);
    assert_share(stage, p->size.x < 0.5 && p->size.y < 0.5, 0.25, 0.03);
    scene_end(&stage);
}

TEST(noise_is_smooth_and_the_same_however_it_is_worked_out)
{
    scene stage =
        scene_of(BURST(4000) "'start':{'rotation':{'expr':'noise(id / 20 - 9, 0.3, -2.7)'},"
                             "'size':{'expr':'noise(5 / 20 - 9, 0.3, -2.7)'}}");
    run(&stage, 0.1, 60);
    assert_near(stage.particles[5].rotation, stage.particles[5].size.x, 1e-5);
    // The easing's steepest slope is 15/8, between samples that are at most 2 apart.
    for (int i = 1; i < stage.count; i++)
        assert_near(stage.particles[i].rotation, stage.particles[i - 1].rotation, 3.75 / 20);
    assert_share(stage, p->rotation > 0, 0.5, 0.12);
    scene_end(&stage);
}

TEST(time_is_that_of_each_birth_at_any_frame_rate)
{
    // The rate 20·t has given k births at √(k / 10).
    for (int fps = 7; fps < 200; fps *= 9) {
        scene stage = scene_of("'emission':{'rate':{'expr':'20 * time'}},'start':{'lifetime':99,"
                               "'rotation':{'expr':'time'}},'modules':[{'type':'size','scale':{"
                               "'expr':'time - age + lifetime * life'}}]");
        assert_int_equal(run(&stage, 5.01, fps), 251);
        for (int i = 0; i < stage.count; i++) {
            assert_near(stage.particles[i].rotation, sqrt((i + 1) / 10.0), 1e-4);
            assert_near(stage.particles[i].size.x, 5.01, 1e-4);
        }
        scene_end(&stage);
    }
}

TEST(positions_and_velocities_are_in_the_space_of_the_instance)
{
    for (int local = 0; local < 2; local++) {
        // A spring: x = cos 2t.
        scene stage = scene_of(
            BURST(1) "'space':'%s','shape':{'position':[1,0,0]},'start':{'lifetime':9},'modules':[{"
                     "'type':'force','space':'instance','acceleration':[{'expr':'-4 * x'},0,0]},{"
                     "'type':'color','color':[{'expr':'x'},{'expr':'vx'},{'expr':'speed'}]}]",
            local ? "local" : "world");
        fleck_transform where = fleck_at(50, 7, 0);
        where.rotation = fleck_turn(fleck_xyz(0, 0, 1), 90);
        where.scale = fleck_xyz(3, 3, 3);
        fleck_instance_teleport(stage.world, stage.instance, where);
        run(&stage, 1, 60);
        assert_vector(stage.particles[0].position, 50, 7 + 3 * cos(2), 0, 3e-3);
        assert_near(stage.particles[0].color.r, cos(2), 1e-3);
        assert_near(stage.particles[0].color.g, -2 * sin(2), 1e-3);
        assert_near(stage.particles[0].color.b, 2 * sin(2), 1e-3);
        scene_end(&stage);
    }
}

static double bounds_width(const scene *stage)
{
    fleck_box box;
    assert_true(fleck_instance_bounds(stage->world, stage->instance, -1, &box));
    return box.max.x - box.min.x;
}

TEST(bounds_follow_an_expression_and_a_lifetime_that_the_game_gives)
{
    scene stage = scene_of(BURST(1) "'start':{'lifetime':2},'modules':[{'type':'size','scale':{"
                                    "'expr':'1 + age + sin(x)'}}]");
    run(&stage, 0.1, 60);
    assert_near(bounds_width(&stage), 4 * sqrt(2), 0.01);

    const fleck_birth birth = {.size = sizeof birth, .given = FLECK_BIRTH_LIFETIME, .lifetime = 10};
    fleck_instance_emit(stage.world, stage.instance, 0, 1, &birth);
    run(&stage, 9, 60);
    assert_true(bounds_width(&stage) >= 10);
    scene_end(&stage);
}

TEST(a_light_follows_a_parameter_and_its_particle)
{
    scene stage = scene_of("{'parameters':{'heat':1},'emitters':[{" BURST(
        1) "'light':{'count':1,'intensity':{'expr':'heat * (1 - life)'},'range':{'parameter':'heat'"
           "}}}]}");
    fleck_instance_set_number(stage.world, stage.instance, "heat", 8);
    run(&stage, 0.25, 60);
    const fleck_light *light = fleck_list_light(draw(&stage), 0);
    assert_near(light->color[0], 6, 1e-4);
    assert_near(light->range, 8, 0);
    scene_end(&stage);
}

TEST(a_fault_is_refused_with_its_field_column_and_cause)
{
    static const char *const cases[][2] = {
        {"2 * heet", "column 5: unknown name \"heet\"; did you mean \"heat\"?"},
        {"sine(1)", "column 1: unknown function \"sine\"; did you mean \"sin\"?"},
        {"(1 + 2", "column 7: expected \")\", but the expression ends"},
        {"1 2", "column 3: expected an operator"},
        {"2 ^ 3", "pow(a, b)"},
        {"", "column 1: expected a number"},
        {"1 ? 2", "column 6: expected \":\""},
        {"1 + min(1)", "column 5: `min` takes 2 arguments, not 1"},
        {"1.2.3", "not a number"},
        {"1e99", "too large"},
        {"pi(1)", "not a function"},
        {"aim", "\"aim\" is not a number"},
        {"é + age", "column 5: `age` is not known here"},
    };
    for (int i = 0; i < FLECK_COUNT_OF(cases); i++) {
        char text[256];
        fleck_error error;
        snprintf(text, sizeof text,
                 "{'parameters':{'heat':1,'é':1,'aim':[1,2]},'emitters':[{'start':{'size':{'expr':"
                 "'%s'}}}]}",
                 cases[i][0]);
        assert_null(try_effect(NULL, &error, text));
        assert_string_equal(error.place, "emitters[0].start.size.expr");
        if (!strstr(error.message, cases[i][1]))
            fail_msg("%s", error.message);
    }
}

TEST(length_and_nesting_have_limits)
{
    char text[FLECK_MAX_EXPRESSION + 2] = "";
    for (int i = 0; i < FLECK_MAX_EXPRESSION; i++)
        text[i] = i % 2 && i + 1 < FLECK_MAX_EXPRESSION ? '+' : '1';
    assert_int_equal(fleck_expression_check(NULL, "", NULL, text, NULL), 0);
    text[FLECK_MAX_EXPRESSION] = ' ';
    assert_int_equal(fleck_expression_check(NULL, "", NULL, text, NULL), FLECK_MAX_EXPRESSION + 1);

    for (const char *sign = "(-!"; *sign; sign++) {
        fleck_error error;
        memset(text, *sign, FLECK_MAX_EXPRESSION);
        text[FLECK_MAX_EXPRESSION] = 0;
        assert_true(fleck_expression_check(NULL, "", NULL, text, &error));
        assert_non_null(strstr(error.message, "nested"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_in_c_and_functions_are_those_of_glsl),
        cmocka_unit_test(a_sample_is_the_same_in_every_field_and_differs_by_its_number),
        cmocka_unit_test(noise_is_smooth_and_the_same_however_it_is_worked_out),
        cmocka_unit_test(time_is_that_of_each_birth_at_any_frame_rate),
        cmocka_unit_test(positions_and_velocities_are_in_the_space_of_the_instance),
        cmocka_unit_test(bounds_follow_an_expression_and_a_lifetime_that_the_game_gives),
        cmocka_unit_test(a_light_follows_a_parameter_and_its_particle),
        cmocka_unit_test(a_fault_is_refused_with_its_field_column_and_cause),
        cmocka_unit_test(length_and_nesting_have_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
