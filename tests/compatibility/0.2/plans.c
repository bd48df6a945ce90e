// A back end of the game's own reads a frame plan, and the renderers' shared options.
#include "../0.1/expect.h"
#include "fleck/frame_plan.h"

static void check_draw(fleck_planner *planner, const fleck_frame_plan *plan,
                       const fleck_plan_step *step)
{
    EXPECT(step->target == FLECK_IMAGE_TARGET && step->first == 0 && step->count == 3 &&
           step->mesh < 0);
    EXPECT(step->pipeline.program == FLECK_PROGRAM_PARTICLES && step->pipeline.blends);
    EXPECT(step->pipeline.factors[1] == FLECK_FACTOR_ONE_MINUS_SOURCE_ALPHA);
    EXPECT(step->constants + step->constant_bytes <= plan->constant_bytes);
    EXPECT(plan->streams[FLECK_STREAM_RECORDS].bytes ==
           (size_t)3 * step->pipeline.strides[FLECK_STREAM_RECORDS]);

    fleck_vertex_attribute attributes[FLECK_MAX_ATTRIBUTES];
    EXPECT(fleck_pipeline_attributes(&step->pipeline, attributes) > 4);
    EXPECT(attributes[0].stream == FLECK_STREAM_RECORDS &&
           attributes[0].type == FLECK_ATTRIBUTE_FLOAT);

    size_t bytes;
    const char *code = fleck_planner_code(planner, &step->pipeline, FLECK_STAGE_FRAGMENT, &bytes);
    EXPECT(code && strlen(code) == bytes && strstr(code, "return f.custom;"));
}

int main(void)
{
    int blocks = 0;
    const fleck_allocator allocator = counting(&blocks);
    const fleck_plan_device device = {
        .size = sizeof device, .shaders = fleck_shaders_glsl(), .max_side = 4096, .max_layers = 16};
    fleck_planner *planner = fleck_planner_create(&device, &allocator, NULL);
    const fleck_plan_target target = {.size = sizeof target,
                                      .viewport = {0, 0, 64, 64},
                                      .depth_range = {0, 1},
                                      .has_color = true};
    const fleck_draw_options options = fleck_draw_defaults();

    fleck_effect *effect =
        effect_of("{\"emitters\": [{\"emission\": {\"bursts\": [{\"count\": 3}]}, \"render\": "
                  "{\"shader\": \"mine\", \"custom\": [1, 0, 0, 1]}}]}",
                  NULL);
    const fleck_preparation preparation = fleck_preparation_defaults(&effect, 1);
    const fleck_frame_plan *plan =
        fleck_planner_prepare(planner, &preparation, &target, &options, NULL);
    EXPECT(plan && plan->atlases[FLECK_LINEAR].is_new && plan->texel_upload_count > 0);
    EXPECT(plan->shortfall && strstr(plan->shortfall->message, "mine"));

    const fleck_shader shader =
        fleck_shader_defaults("mine", "vec4 fleck_material(fleck_fragment f) { return f.custom; }");
    EXPECT(fleck_planner_set_shader(planner, &shader, NULL, NULL));

    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_view *view = fleck_view_create(NULL, NULL);
    const fleck_camera camera = fleck_camera_defaults(64, 64);
    fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.1);
    plan =
        fleck_planner_draw(planner, fleck_view_draw(view, world, &camera), &target, &options, NULL);
    EXPECT(plan && !plan->shortfall && !plan->texel_upload_count && plan->table_height == 1);
    EXPECT(plan->step_count == 2 && fleck_frame_step(plan, 0)->kind == FLECK_STEP_PASS);
    check_draw(planner, plan, fleck_frame_step(plan, 1));

    fleck_render_stats stats = {.size = sizeof stats};
    fleck_planner_measure(planner, &stats);
    EXPECT(stats.draw_calls == 1 && stats.atlas_bytes > 0);

    const fleck_look look = fleck_look_defaults();
    plan = fleck_planner_picture(planner, &look, &target, NULL);
    EXPECT(plan &&
           fleck_frame_step(plan, plan->step_count - 1)->pipeline.variant == FLECK_SCREEN_RESOLVE);

    fleck_planner_destroy(planner);
    EXPECT(blocks == 0);
    fleck_view_destroy(view);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return 0;
}
