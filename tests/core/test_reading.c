// What compiling refuses and warns of, and how it says so.
#include "rig.h"

#include <stdio.h>

static void expect_refusal(const char *text, const char *place, const char *cause)
{
    fleck_error error;
    assert_null(try_effect(NULL, &error, text));
    assert_string_equal(error.place, place);
    if (!strstr(error.message, cause) || strncmp(error.message, "test.fleck.json: ", 17) != 0)
        fail_msg("\"%s\" lacks the file or \"%s\"", error.message, cause);
}

TEST(a_wrong_name_is_refused_with_the_nearest)
{
    expect_refusal("'modules':[{'type':'nosie'}]", "emitters[0].modules[0]",
                   "unknown module \"nosie\"; did you mean \"noise\"?");
    expect_refusal("'start':{'size':{'mni':1,'max':2}}", "emitters[0].start.size",
                   "did you mean \"min\"?");
    expect_refusal("'render':[{},{'blend':'add'}]", "emitters[0].render[1].blend", "additive");
    expect_refusal("'render':{'texture':'builtin:smoek'}", "emitters[0].render.texture",
                   "did you mean \"smoke\"?");
    expect_refusal("'name':'stars','modules':[{'type':'spawn','emitter':'star'}]",
                   "emitters[0].modules[0].emitter", "did you mean \"stars\"?");
    expect_refusal(
        "{'parameters':{'heat':1},'emitters':[{'start':{'speed':{'value':1,'times':'Heat'}}}]}",
        "emitters[0].start.speed.times", "\"heat\"");
}

TEST(a_value_of_the_wrong_kind_or_range_is_refused)
{
    expect_refusal("'start':{'speed':'fast'}", "emitters[0].start.speed",
                   "expected a number, not \"fast\"");
    expect_refusal("'start':{'speed':'1,5'}", "emitters[0].start.speed", "expected a number");
    expect_refusal("'start':{'speed':{'min':1}}", "emitters[0].start.speed", "`max` is missing");
    expect_refusal("'start':{'velocity':[1]}", "emitters[0].start.velocity", "2 or 3 parts");
    expect_refusal("'start':{'color':'#12345'}", "emitters[0].start.color", "a colour");
    expect_refusal("'start':{'size':{'curve':[]}}", "emitters[0].start.size.curve", "needs a key");
    expect_refusal("'start':{'lifetime':{'min':-2,'max':0}}", "emitters[0].start.lifetime",
                   "positive");
    expect_refusal("'shape':{'type':'cone','angle':181}", "emitters[0].shape.angle", "at most 180");
    expect_refusal("'capacity':2.5", "emitters[0].capacity", "whole number");
    expect_refusal("'loop':'perhaps'", "emitters[0].loop", "true or false");
    expect_refusal("'modules':[{'type':'wrap','size':{'min':1,'max':2}}]",
                   "emitters[0].modules[0].size", "same for all particles");
    expect_refusal("'render':{'type':'mesh'}", "emitters[0].render", "`mesh` is missing");
}

TEST(an_effect_that_cannot_be_played_is_refused)
{
    expect_refusal("{'emitters':[{'name':'a'},{'name':'a'}]}", "emitters[1]", "already taken");
    expect_refusal("{'emitters':[]}", "emitters", "at least one");
    expect_refusal("{'version':2,'novelty':1}", "version", "needs a newer Fleck");
    expect_refusal("'name':'self','modules':[{'type':'spawn','emitter':'self'}]", "emitters[0]",
                   "\"self\" → \"self\"");
    expect_refusal("{'emitters':[{'name':'b'},{" BURST(
                       9000) "'modules':[{'type':'spawn','emitter':'b','count':9000}]}]}",
                   "emitters[0]", "16777216");
}

static bool fetch_blank(void *user, fleck_description *description, fleck_asset_kind kind,
                        const char *name, fleck_error *error)
{
    (void)user;
    static const uint8_t clear[4] = {255, 255, 255, 0};
    static const fleck_mesh_vertex in_a_line[3] = {
        {.position = {0, 0, 0}}, {.position = {1, 0, 0}}, {.position = {2, 0, 0}}};
    static const uint32_t corners[3] = {0, 1, 2};
    if (kind == FLECK_ASSET_MESH)
        return fleck_description_add_mesh(description, name,
                                          &(fleck_mesh){0, 3, 3, in_a_line, corners, NULL}, error);
    if (kind == FLECK_ASSET_IMAGE)
        return !strncmp(name, "art/", 4) &&
               fleck_description_add_image(description, name, &(fleck_image){0, 1, 1, clear},
                                           error);
    fleck_node *material = fleck_description_add_material(description, name);
    fleck_node_set_text(material, "texture", "puff.png");
    fleck_node_set_text(material, "blend", "additive");
    fleck_node_set_number(material, "emissive", 3);
    return true;
}

TEST(a_shape_with_nothing_to_emit_from_is_refused)
{
    fleck_error error;
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fetch_blank;
    assert_null(try_effect(&definition, &error, "'shape':{'type':'mesh','file':'art/line.obj'}"));
    assert_non_null(strstr(error.message, "emitters[0].shape.file: the mesh has no area"));
    assert_null(try_effect(&definition, &error, "'shape':{'type':'image','file':'art/clear.png'}"));
    assert_non_null(strstr(error.message, "emitters[0].shape.file: the image has no opaque pixel"));
}

TEST(a_render_wins_over_its_material_whose_paths_are_its_own)
{
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.fetch = fetch_blank;
    scene stage =
        scene_in(NULL, try_effect(&definition, NULL,
                                  BURST(1) "'render':{'material':'art/fire.json','emissive':5}"));
    run(&stage, 0.1, 60);
    const fleck_material *material = fleck_list_material(draw(&stage), 0);
    assert_true(material->blend == FLECK_BLEND_ADDITIVE && material->emissive == 5 &&
                material->image->width == 1);
    scene_end(&stage);
}

static uint64_t hash_of(const char *text)
{
    scene stage = scene_of("%s", text);
    assert_true(run(&stage, 0.5, 60) > 0);
    uint64_t hash = fleck_world_hash(stage.world);
    scene_end(&stage);
    return hash;
}

TEST(untidy_spellings_and_pinned_seeds_change_no_particle)
{
    assert_true(
        hash_of(FLOW(50) "'start':{'speed':{'min':0.1,'max':25}},'modules':[{'type':'drag','"
                         "coefficient':{'min':1,'max':2}}]") ==
        hash_of(
            "'name':'renamed','seed':'emitter1','EMISSION':{'Rate':' 5e1 "
            "','comment':7},'loop':'TRUE','delay':null,'start':{'speed':{'min':'+25','max':'.1'}},"
            "'modules':[{'type':'drag','enabled':false,'seed':3},{'type':'Drag','seed':'drag1','"
            "coefficient':{'value':{'min':1,'max':2}}}]"));
}

static void keep_warning(void *user, const char *place, const char *message)
{
    snprintf(user, 600, "%s: %s", place, message);
}

TEST(what_will_surprise_is_warned_of)
{
    const char *cases[][2] = {
        {FLOW(100) "'capacity':10", "emitters[0].capacity: a capacity of 10 is too small"},
        {"'loop':true", "shows nothing"},
        {FLOW(1) "'start':{'size':0}", "its size is 0"},
        {"'emission':{'bursts':[{'time':1,'count':1}]}", "bursts[0]: it never fires"},
        {FLOW(1) "'start':{'speed':null}", "emitters[0].start: `speed` is null"},
        {FLOW(100) "'capacity':100", NULL}};
    for (int i = 0; i < FLECK_COUNT_OF(cases); i++) {
        char warning[600] = "";
        fleck_effect_definition definition = fleck_effect_defaults();
        definition.warn = keep_warning;
        definition.warn_user = warning;
        fleck_effect_release(try_effect(&definition, NULL, cases[i][0]));
        assert_true(cases[i][1] ? strstr(warning, cases[i][1]) != NULL : !*warning);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_name_is_refused_with_the_nearest),
        cmocka_unit_test(a_value_of_the_wrong_kind_or_range_is_refused),
        cmocka_unit_test(an_effect_that_cannot_be_played_is_refused),
        cmocka_unit_test(a_shape_with_nothing_to_emit_from_is_refused),
        cmocka_unit_test(a_render_wins_over_its_material_whose_paths_are_its_own),
        cmocka_unit_test(untidy_spellings_and_pinned_seeds_change_no_particle),
        cmocka_unit_test(what_will_surprise_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
