#include "constants.h"

#include "core/base/maths.h"
#include "core/base/support.h"
#include "records.h"

#include <float.h>
#include <string.h>

static void fill_camera(draw_constants *constants, const fleck_draw_list *list)
{
    memcpy(constants->view, list->view, sizeof list->view);
    memcpy(constants->projection, list->projection, sizeof list->projection);
    constants->eye = list->eye;
    constants->right = list->right;
    constants->up = list->up;
    constants->forward = list->forward;
    constants->perspective = list->perspective;
    constants->height = (float)list->height;

    bool mirrors = vec3_dot(vec3_cross(list->up, list->right), list->forward) < 0;
    constants->handedness = mirrors ? -1.0F : 1.0F;
}

static void add_light(draw_constants *constants, const fleck_light *light)
{
    int index = (int)constants->light_count;
    if (index == FLECK_RENDER_MAX_LIGHTS)
        return;

    constants->lights[index].position = light->position;
    constants->lights[index].range = light->range;
    memcpy(constants->lights[index].color, light->color, sizeof light->color);
    constants->light_count++;
}

static void fill_lights(draw_constants *constants, const fleck_draw_list *list,
                        const fleck_draw_options *options)
{
    constants->toward_sun = vec3_unit(options->toward_sun, fleck_xyz(0, 1, 0));
    memcpy(constants->sun_color, &options->sun_color, sizeof options->sun_color);
    constants->decal_planes = options->decal_planes ? 1 : 0;
    memcpy(constants->ambient_color, &options->ambient_color, sizeof options->ambient_color);

    if (options->lights)
        for (int i = 0; i < FLECK_MIN(options->light_count, FLECK_RENDER_MAX_LIGHTS); i++)
            add_light(constants, &options->lights[i]);
    for (int i = 0; i < FLECK_MIN(list->light_count, FLECK_RENDER_MAX_LIGHTS); i++)
        add_light(constants, fleck_list_light(list, i));
}

static void fill_depth(draw_constants *constants, const fleck_plan_target *target, bool tested)
{
    if (tested)
        constants->depth_order = target->reversed_depth ? -1 : 1;

    constants->depth_bias = target->depth_bits == 16 ? 2e-5F : 2e-7F;

    float ndc_start = target->zero_to_one ? 0 : -1;
    float span = target->depth_range[1] - target->depth_range[0];
    constants->ndc_scale = span != 0 ? (1 - ndc_start) / span : 0;
    constants->ndc_offset = ndc_start - target->depth_range[0] * constants->ndc_scale;

    if (constants->depth_order < 0)
        constants->far_depth = fminf(target->depth_range[0], target->depth_range[1]);
    else
        constants->far_depth = fmaxf(target->depth_range[0], target->depth_range[1]);
}

void fleck_constants_fill(draw_constants *constants, const fleck_draw_list *list,
                          const fleck_draw_options *options, const fleck_plan_target *target)
{
    *constants = (draw_constants){.gamma = list->color_space == FLECK_GAMMA ? 1.0F : 0.0F};
    for (int i = 0; i < 4; i++)
        constants->viewport[i] = (float)target->viewport[i];
    constants->clip_y_scale = target->flips_y ? -1.0F : 1.0F;
    constants->clip_z_scale = target->remaps_depth ? 0.5F : 1.0F;
    constants->clip_z_offset = target->remaps_depth ? 0.5F : 0.0F;

    fill_camera(constants, list);
    fill_lights(constants, list, options);
    fill_depth(constants, target, options->depth_test);
}

void fleck_constants_fit_oit(draw_constants *constants, const fleck_draw_list *list, int first,
                             int end)
{
    depth_span all = {FLT_MAX, -FLT_MAX};
    for (int index = first; index < end; index++) {
        const fleck_batch *batch = fleck_list_batch(list, index);
        if (batch->gpu) {
            all.nearest = FLECK_MIN(fleck_list_gpu_records(list, batch)->nearest, all.nearest);
            all.farthest = FLECK_MAX(fleck_list_gpu_records(list, batch)->farthest, all.farthest);
        }
        fleck_span_batch(&all, list, batch);
    }

    const float nearest = list->perspective ? FLECK_MAX(all.nearest, 0.0F) : all.nearest;
    const float span = all.farthest - nearest;
    constants->oit_nearest = nearest;
    constants->oit_scale = span > fabsf(all.farthest) * 1e-4F ? 1 / span : 0;
}
