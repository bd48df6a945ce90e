// An effect's material fields, all the way to pixels; and getting ready for effects.
#include "scenes.h"

#include <stdio.h>
#include <stdlib.h>

// At 0.5 s each covers the middle of the picture, where v is a half.
static const char *const shapes[] = {
    "'start': {'speed': 0, 'size': 10}, 'render': {",
    "'start': {'speed': 0, 'size': 10}, 'render': {'type': 'mesh', 'mesh': 'builtin:quad', ",
    ("'shape': {'position': [-4, 0, 0]}, 'start': {'speed': 0, 'velocity': [16, 0, 0], 'size': "
     "10}, "
     "'render': {'type': 'trail', 'trail': {'lifetime': 1}, "),
    ("'shape': {'position': [-4, 0, 0]}, 'start': {'speed': 0, 'size': 10, 'velocity': [{'expr': "
     "'id * 16'}, 0, 0]}, "
     "'render': {'type': 'ribbon', "),
};
enum { RIBBON = 3 };

RIG_TEST(each_field_reaches_quads_meshes_trails_and_ribbons)
{
    // With a scale of 0, only offsets say where a texture is read.
#define AT_OFFSET "'texture': 'uv', 'uv_scale': [0, 0], "
#define HALF_MASK \
    "'texture': 'builtin:square', 'mask': 'ramp', 'mask_scale': [0, 0], 'mask_scroll': [1, 0], "
    static const struct {
        const char *fields;
        int color[3];
    } cases[] = {
        {AT_OFFSET "'uv_offset': [0.25, 1.75]", {64, 192, 0}},
        {AT_OFFSET "'uv_offset': [0.25, 1.75], 'wrap': 'clamp'", {64, 254, 0}},
        {AT_OFFSET "'uv_offset': [0.25, 1.75], 'wrap': 'border'", {0, 0, 102}},
        {AT_OFFSET
         "'uv_offset': [0.5, 0.5], 'warp': {'texture': 'builtin:square', 'strength': 0.25}",
         {192, 192, 0}},
        {"'texture': 'builtin:square', 'detail': {'texture': 'uv', 'uv_scale': [0, 0], "
         "'uv_scroll': [0.5, 1]}",
         {64, 128, 0}},
        {AT_OFFSET "'uv_offset': [0.5, 0.5], 'ramp': '#00ff80'", {0, 255, 128}},
        {HALF_MASK "'erosion': 0.625, 'erosion_softness': 1", {64, 64, 140}},
        {HALF_MASK "'erosion': 0.25, 'erosion_softness': 0.5, 'cutout': true", {128, 128, 179}},
        {HALF_MASK
         "'erosion': 0.25, 'erosion_softness': 0.001, 'edge': {'width': 0.5, 'color': '#f00'}",
         {255, 128, 128}},
        {"'texture': 'builtin:square', 'fresnel': {'color': '#408000'}", {64, 128, 0}},
        {"'texture': 'builtin:square', 'emissive': 0.25, 'additive': 0.5", {64, 64, 115}},
    };
#undef AT_OFFSET
#undef HALF_MASK

    r->look.background.b = 0.4F;
    for (size_t i = 0; i < sizeof cases / sizeof *cases * 4; i++) {
        char fields[512];
        snprintf(fields, sizeof fields, "%s%s}", shapes[i % 4], cases[i / 4].fields);
        scene made = open_scene();
        play_burst(&made, i % 4 == RIBBON ? 2 : 1, 0, fields);
        for (int step = 0; step < 8; step++)
            fleck_world_step(made.world, 1.0 / 16);
        render_scene(r, &made);
        close_scene(&made);

        const uint8_t *pixel = r->pixels[50][50];
        for (int channel = 0; channel < 3; channel++)
            if (abs(pixel[channel] - cases[i / 4].color[channel]) > 2)
                fail_msg("%s gives (%d, %d, %d)", fields, pixel[0], pixel[1], pixel[2]);
    }
}

RIG_TEST(a_prepared_effect_compiles_and_uploads_nothing_in_play)
{
    renew_renderer(r);
    scene made = open_scene();
    play_burst(&made, 4, 0,
               "'start': {'speed': 2}, 'render': [{'texture': 'quarters'}, {'texture': 'uv', "
               "'soft': 1, 'facing': 'velocity'}, "
               "{'type': 'mesh', 'mesh': 'builtin:rock', 'blend': 'opaque'}]");
    fleck_preparation preparation = fleck_preparation_defaults(&made.effect, 1);
    preparation.color_space = FLECK_GAMMA;

    begin(r);
    assert_true(prepare(r, &preparation, NULL));
    const fleck_render_stats ready = measure_renderer(r);
    assert_true(ready.pipelines >= 2 && ready.uploaded_bytes > 64 * 64 * 4);

    fleck_world_step(made.world, 0.5);
    draw_scene(r, &made);
    assert_int_equal(measure_renderer(r).pipelines, ready.pipelines);
    assert_int_equal(measure_renderer(r).uploaded_bytes, 0);
    end(r);
    assert_true(count_lit(r) > 100);
    close_scene(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(each_field_reaches_quads_meshes_trails_and_ribbons),
        RIG_CASE(a_prepared_effect_compiles_and_uploads_nothing_in_play),
    };
    return RUN_ON_EACH_API(tests);
}
