// Modules of the game's own.
#include "rig.h"

static const fleck_field FIELDS[] = {
    {.name = "amount", .kind = FLECK_FIELD_SCALAR, .initial = {1}, .flags = FLECK_FLAG_HAS_MIN},
    {.name = "tint", .kind = FLECK_FIELD_COLOR, .initial = {1, 1, 1, 1}},
    {.name = "frame", .kind = FLECK_FIELD_INTEGER},
};

// Adds `amount` to the width, for each second if time passes; sets green and the frame; counts its
// runs.
static void swell(const fleck_block *block, void *user)
{
    (void)user;
    float amount[FLECK_BLOCK], *runs = fleck_block_attribute(block, "runs");
    fleck_block_field(block, 0, 0, amount);
    fleck_block_field(block, 1, 1, block->color[1]);
    fleck_block_field(block, 2, 0, block->frame);
    assert_null(block->rotation);
    for (int i = 0; i < block->count; i++) {
        block->size[0][i] += amount[i] * (block->step[i] > 0 ? block->step[i] : 1);
        if (runs)
            runs[i]++;
    }
}

static fleck_effect *with_module(fleck_module *module, fleck_stage stage, const char *text,
                                 fleck_error *error)
{
    *module = (fleck_module){.size = sizeof *module,
                             .table = {.name = "swell", .fields = FIELDS, .field_count = 3},
                             .stage = stage,
                             .writes = FLECK_WRITES_SIZE | FLECK_WRITES_COLOR | FLECK_WRITES_FRAME,
                             .run = swell};
    const fleck_module *modules[] = {module};
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.modules = modules;
    definition.module_count = 1;
    return try_effect(&definition, error, text);
}

TEST(a_games_module_writes_any_column_at_any_stage)
{
    // At birth the start width of 1 gains 4; in motion, 4 for each of 0.5 s; when drawn, 4 after
    // the size module.
    const double widths[] = {10, 6, 6};
    for (fleck_stage when = FLECK_STAGE_BIRTH; when <= FLECK_STAGE_APPEARANCE; when++) {
        fleck_module module;
        scene stage =
            scene_in(NULL, with_module(&module, when,
                                       BURST(300) "'render':{'flipbook':{'columns':4}},"
                                                  "'modules':[{'type':'size','scale':2},{'type':'"
                                                  "Swell','amount':4,'tint':[1,0.25,1],'frame':6}]",
                                       NULL));
        run(&stage, 0.5, 60);
        assert_share(stage,
                     fabs(p->size.x - widths[when]) < 1e-4 && p->size.y == 2 &&
                         p->color.g == 0.25F && p->frame == 2,
                     1, 0);
        fleck_box box;
        assert_true(fleck_instance_bounds(stage.world, stage.instance, 0, &box) &&
                    box.max.x >= widths[when] / 2);
        scene_end(&stage);
    }
}

TEST(a_games_module_reads_and_writes_attributes)
{
    fleck_module module;
    scene stage = scene_in(
        NULL, with_module(&module, FLECK_STAGE_MOVE,
                          BURST(1) "'attributes':{'runs':100},'modules':[{'type':'swell'}]", NULL));
    run(&stage, 0.5, 60);
    assert_near(fleck_emitter_attribute(stage.world, stage.instance, 0, 0)[0], 130, 0);
    scene_end(&stage);
}

TEST(a_games_module_is_checked_like_a_built_in_one)
{
    fleck_module module;
    fleck_error error;
    assert_null(
        with_module(&module, FLECK_STAGE_MOVE, "'modules':[{'type':'swell','amuont':1}]", &error));
    assert_non_null(strstr(error.message, "did you mean \"amount\"?"));
    assert_null(
        with_module(&module, FLECK_STAGE_MOVE, "'modules':[{'type':'swell','amount':-1}]", &error));
    assert_string_equal(error.place, "emitters[0].modules[0].amount");
    assert_null(with_module(&module, (fleck_stage)9, "'loop':true", &error));
    assert_int_equal(error.status, FLECK_ERROR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_games_module_writes_any_column_at_any_stage),
        cmocka_unit_test(a_games_module_reads_and_writes_attributes),
        cmocka_unit_test(a_games_module_is_checked_like_a_built_in_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
