// An effect's own scale, speed and colours, and effects inside effects.
#include "rig.h"

#include "core/base/maths.h"

#include <stdio.h>

// `files` holds a name, its text, and so on up to NULL.
static bool fetch_text(void *files, fleck_description *description, fleck_asset_kind kind,
                       const char *name, fleck_error *error)
{
    for (const char *const *file = files; *file; file += 2) {
        char json[4096];
        if (strcmp(file[0], name) != 0)
            continue;
        snprintf(json, sizeof json, "%s", file[1]);
        for (char *quote = json; (quote = strchr(quote, '\'')) != NULL;)
            *quote = '"';
        return fleck_description_decode(description, kind, name, json, strlen(json), error);
    }
    return false;
}

static fleck_effect *try_files(fleck_error *error, const char *text, const char *const *files)
{
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fetch_text;
    definition.fetch_user = (void *)files;
    return try_effect(&definition, error, text);
}

static fleck_effect *files_effect(const char *text, const char *const *files)
{
    fleck_error error;
    fleck_effect *effect = try_files(&error, text, files);
    if (!effect)
        fail_msg("%s", error.message);
    return effect;
}

#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

// Uses most of what has a length or a time.
#define LIVELY                                                                                    \
    "'emitters':[{'name':'child','space':'local','start':{'lifetime':0.41371,'speed':1}},{'"      \
    "prewarm':"                                                                                   \
    "0.25,'delay':0.125,'inherit_velocity':0.5,'emission':{'rate':{'from':20,'to':50},"           \
    "'per_distance':3,'bursts':[{'time':0.3,'count':4}]},'shape':{'type':'circle','position':[0," \
    "1,0],'spacing':'sweep'},'start':{'lifetime':0.937,'speed':2,'spin':90,'size':{'expr':'1 + "  \
    "time'}},'modules':"                                                                          \
    "[" GRAVITY ",{'type':'noise','scroll':1},{'type':'spawn','emitter':'child','on':'life',"     \
    "'inherit':{'velocity':1}}],'render':[{'uv_scroll':[0.1,0]},{'type':'trail'}],'light':{"      \
    "'count':1}}]"

// Moves both alike, and compares their particles, their bounds and what they draw.
static void assert_twins(scene *a, scene *b, float scale_of_b)
{
    for (int frame = 0; frame < 180; frame++) {
        fleck_transform where = fleck_at((float)frame / 64, 0, 0);
        where.rotation = fleck_turn(fleck_xyz(0, 0, 1), (float)frame);
        fleck_instance_move(a->world, a->instance, where);
        where.scale = vec3_scale(where.scale, scale_of_b);
        fleck_instance_move(b->world, b->instance, where);
        fleck_world_step(a->world, 0.027);
        fleck_world_step(b->world, 0.027);
    }

    for (int emitter = 0; emitter < 2; emitter++) {
        assert_int_equal(look(a, emitter), look(b, emitter));
        assert_true(a->count > 10);
        for (int i = 0; i < a->count; i++) {
            const fleck_particle *p = &a->particles[i], *q = &b->particles[i];
            assert_vector(p->position, q->position.x, q->position.y, q->position.z, 2e-3);
            assert_vector(p->velocity, q->velocity.x, q->velocity.y, q->velocity.z, 2e-3);
            assert_near(p->size.x, q->size.x, 1e-3);
            assert_near(p->age, q->age, 1e-4);
        }
    }

    const fleck_draw_list *first = draw(a), *second = draw(b);
    assert_int_equal(first->record_count, second->record_count);
    assert_near(fleck_list_light(first, 0)->range, fleck_list_light(second, 0)->range, 0);
    assert_near(fleck_list_material(first, 1)->uv_offset[0],
                fleck_list_material(second, 1)->uv_offset[0], 1e-5);
    fleck_box boxes[2];
    fleck_instance_bounds(a->world, a->instance, -1, &boxes[0]);
    fleck_instance_bounds(b->world, b->instance, -1, &boxes[1]);
    assert_vector(boxes[0].max, boxes[1].max.x, boxes[1].max.y, boxes[1].max.z, 1e-2);
}

TEST(scale_and_speed_are_those_of_an_instance)
{
    for (int way = 0; way < 4; way++) {
        const float speed = way & 1 ? 4 : 0.5F;
        fleck_world_definition definition = fleck_world_defaults();
        definition.fixed_step = way & 2 ? 0.02 : 0;
        scene own = scene_in(&definition, effect_of("{'scale':2,'speed':%g," LIVELY "}", speed));
        scene given = scene_in(&definition, effect_of("{" LIVELY "}"));
        fleck_transform where = fleck_at(0, 0, 0);
        where.scale = fleck_xyz(2, 2, 2);
        fleck_instance_teleport(given.world, given.instance, where);
        fleck_instance_set_time_scale(given.world, given.instance, speed);

        assert_near(fleck_effect_about(own.effect)->duration * speed,
                    fleck_effect_about(given.effect)->duration, 1e-6);
        assert_twins(&own, &given, 2);
        scene_end(&own);
        scene_end(&given);
    }
}

TEST(uses_nest_their_places_times_and_colours)
{
    scene stage = scene_in(
        NULL,
        files_effect(
            "{'hue':120,'speed':2,'effects':[{'file':'mid.fleck.json','position':[10,0,0],'"
            "rotation':[0,0,90],'delay':1}]}",
            FILES(
                "mid.fleck.json",
                "{'scale':2,'effects':{'file':'in.json','position':[1,0,0],'tint':[0.5,1,1]}}",
                "in.json",
                "{'speed':3,'emitters':[{" BURST(
                    1) "'name':'a','start':{'lifetime':4,'velocity':[0,1,0],'color':[1,0,0]}}]}")));
    assert_string_equal(fleck_effect_emitter(stage.effect, 0)->name, "mid/in/a");
    assert_near(fleck_effect_about(stage.effect)->duration, 0.5 + 4.0 / 6, 1e-6);
    assert_int_equal(run(&stage, 0.49, 60), 0);
    assert_int_equal(run(&stage, 0.51, 60), 1);
    assert_vector(stage.particles[0].position, 10 - 6, 2, 0, 1e-4);
    assert_near(stage.particles[0].color.r, 0, 1e-6);
    assert_near(stage.particles[0].color.g, 0.5, 1e-6);

    run(&stage, 0.2, 60);
    assert_false(fleck_instance_alive(stage.world, stage.instance));
    scene_end(&stage);
}

TEST(a_hue_reaches_the_colour_of_a_trail_and_of_an_edge)
{
    scene stage =
        scene_of("{'parameters':{'turn':0},'hue':{'parameter':'turn'},'emitters':[{" BURST(
            1) "'start':{'speed':5},'render':{'type':'trail','trail':{'color':[1,0,0]},'erosion':0."
               "5,'edge':{'color':[0,2,0]}}}]}");
    fleck_instance_set_number(stage.world, stage.instance, "turn", 120);
    run(&stage, 0.5, 60);
    const fleck_draw_list *list = draw(&stage);
    assert_near(fleck_half_to_float(fleck_list_record(list, 0)->color[0]), 0, 1e-3);
    assert_near(fleck_half_to_float(fleck_list_record(list, 0)->color[1]), 1, 1e-3);
    assert_vector(vec3_of(fleck_list_material(list, 0)->layers->edge_color), 0, 0, 2, 1e-5);
    scene_end(&stage);
}

#define SIZED                                                                                    \
    "{'parameters':{'girth':{'value':1,'min':0,'max':9,'help':'Wide.'}},'emitters':[{'name':'a'" \
    "," BURST(1) "'start':{'size':{'expr':'girth'},'speed':{'min':1,'max':2}}}]}"

TEST(inner_parameters_are_set_tied_or_left_to_the_game)
{
    scene stage = scene_in(
        NULL,
        files_effect("{'parameters':{'power':2},'effects':[{'file':'a'},{'file':'a','parameters':{'"
                     "girth':5}},{'file':'a','parameters':{'girth':{'parameter':'power'}}}]}",
                     FILES("a", SIZED)));
    const fleck_parameter_info *girth = fleck_effect_parameter(stage.effect, 1);
    assert_int_equal(fleck_effect_about(stage.effect)->parameter_count, 3);
    assert_true(girth->has_min && girth->has_max && girth->max == 9);
    assert_string_equal(girth->help, "Wide.");
    assert_string_equal(fleck_effect_parameter(stage.effect, 2)->name, "a2/girth");

    assert_true(fleck_instance_set_number(stage.world, stage.instance, "a/girth", 3));
    assert_true(fleck_instance_set_number(stage.world, stage.instance, "power", 7));
    run(&stage, 0.1, 60);
    float last_speed = 0;
    for (int i = 0; i < 3; i++) {
        look(&stage, i);
        assert_near(stage.particles[0].size.x, 3 + 2 * i, 0);
        assert_true(stage.particles[0].velocity.y != last_speed);
        last_speed = stage.particles[0].velocity.y;
    }
    scene_end(&stage);
}

TEST(an_emitter_can_spawn_into_an_inner_effect)
{
    scene stage = scene_in(
        NULL,
        files_effect(
            "{'emitters':[{" BURST(1) "'start':{'lifetime':0.51,'velocity':[2,0,0]},'modules':[{'"
                                      "type':'spawn','emitter':'in/"
                                      "a','inherit':{'velocity':1}}]}],'effects':[{'file':'in','"
                                      "position':[0,5,0],'scale':3,'speed':2}]}",
            FILES("in",
                  "{'emitters':[{'name':'a','space':'local','start':{'velocity':[0,1,0]}}]}")));
    run(&stage, 0.76, 60);
    assert_int_equal(look(&stage, 1), 1);
    assert_vector(stage.particles[0].position, 1.52, 1.5, 0, 1e-4);
    scene_end(&stage);
}

TEST(an_inner_effect_that_stands_in_sight_keeps_its_instance_awake)
{
    for (int z = -50; z <= 50; z += 100) {
        char text[128];
        snprintf(text, sizeof text, "{'effects':[{'file':'in','position':[0,0,%d]}]}", z + 20);
        scene stage = scene_in(
            NULL, files_effect(text, FILES("in", "{'emitters':[{" FLOW(50) "'thin':false}]}")));
        fleck_instance_teleport(stage.world, stage.instance, fleck_at(0, 0, -20));
        look_along_z(stage.world, z > 0 ? 1 : -1);
        step_world(stage.world, 3);
        assert_near(look(&stage, 0), 50, 1);
        scene_end(&stage);
    }
}

TEST(a_file_that_only_gathers_others_has_their_dimensions)
{
    fleck_effect *effect =
        files_effect("{'effects':[{'file':'a'}]}", FILES("a", "{'dimensions':2,'emitters':[{}]}"));
    assert_int_equal(fleck_effect_about(effect)->dimensions, 2);
    assert_int_equal(fleck_effect_about(effect)->color_space, FLECK_GAMMA);
    fleck_effect_release(effect);
}

TEST(faults_name_the_use_the_inner_file_and_the_place_in_it)
{
    static const char *const files[] = {
        "a",     SIZED,
        "bad",   "{'emitters':[{'start':{'sise':1}}]}",
        "flat",  "{'dimensions':2,'emitters':[{}]}",
        "new",   "{'version':99,'novel':1}",
        "x/hen", "{'effects':[{'file':'../x/./hen'}]}",
        "egg",   "{'effects':[{'file':'test.fleck.json'}]}",
        "loop",  "{'emitters':[{'name':'a','modules':[{'type':'spawn','emitter':'a'}]}]}",
        NULL};
    static const char *const cases[][2] = {
        {"{'file':'a'},{'file':'bad'}", "effects[1]: bad: emitters[0].start: unknown key \"sise\""},
        {"{'file':'gone'}", "effects[0].file: \"gone\" is missing"},
        {"{'name':'a'}", "effects[0]: `file` is missing"},
        {"{'file':'a'},{'file':'a','name':'a'}", "effects[1]: the name \"a\" is already taken"},
        {"{'file':'a','parameters':{'grith':1}}",
         "effects[0].parameters: unknown parameter \"grith\"; did you mean \"girth\"?"},
        {"{'file':'a','parameters':{'girth':[1,2]}}",
         "effects[0].parameters.girth: expected a number"},
        {"{'file':'a','parameters':{'girth':{'parameter':'aim'}}}",
         "is a vector, and the inner one is a number"},
        {"{'file':'a'},{'file':'flat'}", "effects[1]: flat: it has 2 `dimensions`"},
        {"{'file':'new'}", "effects[0]: new: version: version 99 needs a newer Fleck"},
        {"{'file':'x/hen'}", "cycle: hen → hen"},
        {"{'file':'egg'}", "cycle: test.fleck.json → egg → test.fleck.json"},
        {"{'file':'loop'}", "effects[0]: loop: emitters[0]: sub-emitters form a cycle"},
        {"{'file':'a','scale':0}", "effects[0].scale: must be at least"},
    };
    for (int i = 0; i < FLECK_COUNT_OF(cases); i++) {
        char text[256];
        fleck_error error;
        snprintf(text, sizeof text, "{'parameters':{'aim':[1,2]},'effects':[%s]}", cases[i][0]);
        assert_null(try_files(&error, text, files));
        if (!strstr(error.message, cases[i][1]))
            fail_msg("%s", error.message);
    }
}

TEST(any_allocation_may_fail_while_files_are_read)
{
    fleck_effect *effect = NULL;
    for (long allowed = 0; !effect; allowed++) {
        ledger book;
        fleck_error error;
        fleck_effect_definition definition = fleck_effect_defaults();
        definition.allocator = ledger_allocator(&book);
        definition.fetch = fetch_text;
        definition.fetch_user = (void *)FILES("a", SIZED);
        book.allowed = allowed;
        effect =
            try_effect(&definition, &error,
                       "{'hue':9,'effects':[{'file':'a'},{'file':'a','parameters':{'girth':2}}]}");
        assert_true(effect || error.status == FLECK_ERROR_MEMORY);
        fleck_effect_release(effect);
        assert_int_equal(book.live, 0);
    }
}

// File N uses file N − 1 so many times, down to file 0.
static bool fetch_chain(void *uses, fleck_description *description, fleck_asset_kind kind,
                        const char *name, fleck_error *error)
{
    (void)kind;
    (void)error;
    fleck_node *root = fleck_description_add_material(description, name);
    if (*name == '0')
        fleck_node_set_empty(root, "emitters[+]", FLECK_NODE_OBJECT);
    for (int i = 0; *name != '0' && i < *(int *)uses; i++)
        fleck_node_set_text(root, "effects[+].file", (char[]){(char)(*name - 1), 0});
    return true;
}

TEST(depth_and_breadth_have_limits)
{
    int uses = 1;
    fleck_error error;
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fetch_chain;
    definition.fetch_user = &uses;
    fleck_effect *deepest = try_effect(&definition, &error, "{'effects':[{'file':'7'}]}");
    assert_non_null(deepest);
    fleck_effect_release(deepest);
    assert_null(try_effect(&definition, &error, "{'effects':[{'file':'8'}]}"));
    assert_non_null(strstr(error.message, "at most 8 deep"));

    uses = 30;
    assert_null(try_effect(&definition, &error, "{'effects':[{'file':'7'}]}"));
    assert_non_null(strstr(error.message, "too many"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scale_and_speed_are_those_of_an_instance),
        cmocka_unit_test(uses_nest_their_places_times_and_colours),
        cmocka_unit_test(a_hue_reaches_the_colour_of_a_trail_and_of_an_edge),
        cmocka_unit_test(inner_parameters_are_set_tied_or_left_to_the_game),
        cmocka_unit_test(an_emitter_can_spawn_into_an_inner_effect),
        cmocka_unit_test(an_inner_effect_that_stands_in_sight_keeps_its_instance_awake),
        cmocka_unit_test(a_file_that_only_gathers_others_has_their_dimensions),
        cmocka_unit_test(faults_name_the_use_the_inner_file_and_the_place_in_it),
        cmocka_unit_test(any_allocation_may_fail_while_files_are_read),
        cmocka_unit_test(depth_and_breadth_have_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
