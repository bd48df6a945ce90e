// Plans what effects will need, ahead of their play: their uploads and their pipelines.
#include "materials.h"
#include "pipelines.h"

#include <string.h>

// A mesh that is prepared stays until it has been drawn.
#define NOT_YET_DRAWN (UINT64_MAX / 2)

// Makes a list of the effects' materials, with no records.
static bool list_materials(fleck_planner *planner, const fleck_preparation *preparation)
{
    planner->materials.used = 0;
    for (int i = 0; i < preparation->effect_count; i++) {
        const fleck_material *material;
        for (int index = 0; (material = fleck_effect_material(preparation->effects[i], index));
             index++)
            if (!fleck_buffer_append(&planner->materials, &planner->allocator, material,
                                     sizeof *material))
                return false;
    }

    planner->old_list = false;
    planner->list =
        (fleck_draw_list){.materials = planner->materials.data,
                          .material_count = COUNT_IN(planner->materials, fleck_material),
                          .material_stride = sizeof(fleck_material),
                          .record_stride = sizeof(fleck_record),
                          .extra_stride = sizeof(fleck_extra),
                          .value_stride = sizeof(fleck_values),
                          .color_space = preparation->color_space,
                          .transparency = preparation->transparency};
    return true;
}

static bool want_pipeline(fleck_planner *planner, fleck_pipeline pipeline, fleck_plan_image target)
{
    const fleck_plan_step *steps = planner->steps.data;
    for (int i = 0; i < COUNT_IN(planner->steps, fleck_plan_step); i++)
        if (memcmp(&steps[i].pipeline, &pipeline, sizeof pipeline) == 0)
            return true;

    const fleck_plan_step step = {
        .kind = FLECK_STEP_DRAW, .target = target, .pipeline = pipeline, .batch = -1, .mesh = -1};
    return fleck_add_step(planner, &step);
}

static uint32_t own_variant(const fleck_material *material)
{
    uint32_t variant = fleck_material_variant(material);
    if (material->form != FLECK_FORM_CAMERA)
        variant |= FLECK_VARIANT_EXTRAS;
    if (material->has_values)
        variant |= FLECK_VARIANT_VALUES;
    return variant;
}

// The bits that the materials which can share its batch may add.
static uint32_t neighbours_variant(const fleck_draw_list *list, const fleck_material *material)
{
    uint32_t variant = 0;
    for (int i = 0; i < list->material_count; i++) {
        const fleck_material *other = fleck_list_material(list, i);
        if (fleck_material_stage(other) == fleck_material_stage(material) &&
            !other->mesh == !material->mesh && !other->shader == !material->shader)
            variant |= own_variant(other);
    }
    return variant;
}

static bool can_occur(uint32_t variant)
{
    return (!(variant & FLECK_VARIANT_VOLUME) || (variant & FLECK_VARIANT_LAYERED)) &&
           (!(variant & FLECK_VARIANT_LAYERED) || (variant & FLECK_VARIANT_RICH));
}

static bool want_material(fleck_planner *planner, const fleck_material *material)
{
    uint32_t own = own_variant(material);
    const uint32_t optional = neighbours_variant(&planner->list, material) & ~own;
    fleck_plan_image target = FLECK_IMAGE_TARGET;

    if (planner->list.transparency == FLECK_TRANSPARENCY_OIT && !planner->options.overdraw &&
        !planner->target.one_pass && fleck_material_stage(material) == STAGE_ACCUMULATE) {
        if (!want_pipeline(planner, fleck_screen_pipeline(FLECK_SCREEN_COMPOSITE), target))
            return false;
        own |= FLECK_VARIANT_OIT;
        target = FLECK_IMAGE_SUMS;
    }

    // Subtracting 1 and masking steps down through every subset of the optional bits.
    for (uint32_t subset = optional;; subset = (subset - 1) & optional) {
        if (can_occur(own | subset) &&
            !want_pipeline(planner, fleck_particle_pipeline(planner, material, own | subset),
                           target))
            return false;
        if (!subset)
            return true;
    }
}

static bool plan_preparation(fleck_planner *planner, const fleck_preparation *preparation,
                             fleck_error *error)
{
    for (int i = 0; i < preparation->effect_count; i++)
        if (!preparation->effects || !preparation->effects[i])
            return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                              "effect %d of those to prepare is NULL", i);

    if (!list_materials(planner, preparation))
        return fleck_fail_memory(error, NULL);
    if (!fleck_plan_uploads(planner, NOT_YET_DRAWN, error))
        return false;

    for (int i = 0; i < planner->list.material_count; i++)
        if (!want_material(planner, fleck_list_material(&planner->list, i)))
            return fleck_fail_memory(error, NULL);
    return true;
}

const fleck_frame_plan *fleck_planner_prepare(fleck_planner *planner,
                                              const fleck_preparation *preparation,
                                              const fleck_plan_target *target,
                                              const fleck_draw_options *options, fleck_error *error)
{
    fleck_preparation ours = fleck_preparation_defaults(NULL, 0);
    fleck_adopt(&ours, sizeof ours, preparation);
    fleck_planner_begin(planner, target, options);
    planner->target.reversed_depth = ours.reversed_depth;

    if (plan_preparation(planner, &ours, error))
        return fleck_planner_finish(planner);

    fleck_planner_reset(planner, NULL);
    return NULL;
}
