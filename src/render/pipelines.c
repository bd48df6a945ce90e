#include "pipelines.h"

#include <string.h>

_Static_assert(sizeof(fleck_pipeline) == 24, "it has no padding");

enum {
    ZERO = FLECK_FACTOR_ZERO,
    ONE = FLECK_FACTOR_ONE,
    COLOR = FLECK_FACTOR_SOURCE_COLOR,
    NOT_COLOR = FLECK_FACTOR_ONE_MINUS_SOURCE_COLOR,
    NOT_ALPHA = FLECK_FACTOR_ONE_MINUS_SOURCE_ALPHA,
};

static const uint8_t add_factors[4] = {ONE, ONE, ZERO, ONE};
// Colours add up, and alpha keeps the product of the transparencies.
static const uint8_t sum_factors[4] = {ONE, ONE, ZERO, NOT_ALPHA};
static const uint8_t stage_factors[STAGE_COUNT][4] = {
    [STAGE_OPAQUE] = {ONE, NOT_ALPHA, ONE, NOT_ALPHA},
    [STAGE_DISTORT] = {ONE, NOT_ALPHA, ZERO, ONE},
    [STAGE_MULTIPLY] = {ZERO, COLOR, ONE, NOT_ALPHA},
    [STAGE_ACCUMULATE] = {ONE, NOT_ALPHA, ONE, NOT_ALPHA},
    [STAGE_SCREEN] = {ONE, NOT_COLOR, ZERO, ONE},
};

oit_stage fleck_material_stage(const fleck_material *material)
{
    if (material->distortion != 0)
        return STAGE_DISTORT;

    switch (material->blend) {
    case FLECK_BLEND_OPAQUE:
        return STAGE_OPAQUE;
    case FLECK_BLEND_MULTIPLY:
        return STAGE_MULTIPLY;
    case FLECK_BLEND_SCREEN:
        return STAGE_SCREEN;
    default:
        return STAGE_ACCUMULATE;
    }
}

static void set_factors(fleck_pipeline *pipeline, const uint8_t factors[4])
{
    pipeline->blends = true;
    memcpy(pipeline->factors, factors, sizeof pipeline->factors);
}

static void set_strides(fleck_pipeline *pipeline, const fleck_draw_list *list)
{
    FLECK_ASSERT(list->record_stride <= UINT16_MAX && list->extra_stride <= UINT16_MAX);
    pipeline->strides[FLECK_STREAM_RECORDS] = (uint16_t)list->record_stride;
    if (pipeline->variant & FLECK_VARIANT_EXTRAS)
        pipeline->strides[FLECK_STREAM_EXTRAS] = (uint16_t)list->extra_stride;
    if (pipeline->variant & FLECK_VARIANT_VALUES)
        pipeline->strides[FLECK_STREAM_VALUES] = (uint16_t)list->value_stride;
    if (pipeline->variant & FLECK_VARIANT_MESH)
        pipeline->strides[FLECK_STREAM_VERTICES] = sizeof(plan_vertex);
}

fleck_pipeline fleck_particle_pipeline(fleck_planner *planner, const fleck_material *material,
                                       uint32_t variant)
{
    const oit_stage stage = fleck_material_stage(material);
    fleck_pipeline pipeline = {.program = FLECK_PROGRAM_PARTICLES, .variant = variant};
    if (material->mesh)
        pipeline.variant |= FLECK_VARIANT_MESH;
    if (material->texture)
        pipeline.variant |= FLECK_VARIANT_GAME_TEXTURE;
    if (material->mask_texture)
        pipeline.variant |= FLECK_VARIANT_GAME_MASK;
    set_strides(&pipeline, &planner->list);

    if (planner->options.overdraw) {
        pipeline.variant |= FLECK_VARIANT_OVERDRAW;
        set_factors(&pipeline, add_factors);
    } else if (stage == STAGE_DISTORT) {
        pipeline.variant |= FLECK_VARIANT_DISTORT;
        set_factors(&pipeline, stage_factors[stage]);
    } else {
        fleck_choose_shader(planner, material->shader, &pipeline);
        set_factors(&pipeline, variant & FLECK_VARIANT_OIT ? sum_factors : stage_factors[stage]);
    }

    // Equal depths pass, since everything in a 2D game has the same. The sums have no depth buffer.
    if (planner->options.depth_test && !(variant & FLECK_VARIANT_OIT)) {
        pipeline.depth_test =
            planner->target.reversed_depth ? FLECK_DEPTH_GREATER_EQUAL : FLECK_DEPTH_LESS_EQUAL;
        pipeline.writes_depth = stage == STAGE_OPAQUE;
    }
    return pipeline;
}

fleck_pipeline fleck_screen_pipeline(fleck_screen_pass pass)
{
    fleck_pipeline pipeline = {.program = FLECK_PROGRAM_SCREEN, .variant = pass};
    if (pass == FLECK_SCREEN_COMPOSITE)
        set_factors(&pipeline, stage_factors[STAGE_ACCUMULATE]);
    else if (pass == FLECK_SCREEN_UPSAMPLE)
        set_factors(&pipeline, add_factors);
    return pipeline;
}

// By location in shaders/particle.vert, which reads extras and values as plain words.
#define ATTRIBUTE(stream, type, components, offset)                              \
    {                                                                            \
        FLECK_STREAM_##stream, FLECK_ATTRIBUTE_##type, components, offset, false \
    }
static const fleck_vertex_attribute particle_attributes[] = {
    ATTRIBUTE(RECORDS, FLOAT, 3, offsetof(fleck_record, position)),
    ATTRIBUTE(RECORDS, HALF, 2, offsetof(fleck_record, size)),
    ATTRIBUTE(RECORDS, HALF, 4, offsetof(fleck_record, color)),
    ATTRIBUTE(RECORDS, UINT16, 2, offsetof(fleck_record, rotation)),
    ATTRIBUTE(RECORDS, FLOAT, 1, offsetof(fleck_record, frame)),
    ATTRIBUTE(EXTRAS, UINT32, 4, 0),
    ATTRIBUTE(EXTRAS, UINT32, 4, 16),
    ATTRIBUTE(VALUES, UINT32, 4, 0),
    ATTRIBUTE(VALUES, UINT32, 4, 16),
    ATTRIBUTE(VERTICES, FLOAT, 3, offsetof(plan_vertex, base.position)),
    ATTRIBUTE(VERTICES, FLOAT, 3, offsetof(plan_vertex, base.normal)),
    ATTRIBUTE(VERTICES, FLOAT, 3, offsetof(plan_vertex, base.uv)),
    ATTRIBUTE(VERTICES, FLOAT, 4, offsetof(plan_vertex, color)),
};
#undef ATTRIBUTE

int fleck_pipeline_attributes(const fleck_pipeline *pipeline,
                              fleck_vertex_attribute attributes[FLECK_MAX_ATTRIBUTES])
{
    if (pipeline->program != FLECK_PROGRAM_PARTICLES)
        return 0;

    // Most APIs want a buffer for each input that a shader declares, whether or not it is read.
    for (int i = 0; i < FLECK_COUNT_OF(particle_attributes); i++) {
        attributes[i] = particle_attributes[i];
        if (!pipeline->strides[attributes[i].stream]) {
            attributes[i].stream = FLECK_STREAM_RECORDS;
            attributes[i].offset = 0;
            attributes[i].ignored = true;
        }
    }
    return FLECK_COUNT_OF(particle_attributes);
}
