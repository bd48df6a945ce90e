// The pipeline that draws a batch: its variant, blend, depth test and streams.
#ifndef FLECK_RENDER_PIPELINES_H
#define FLECK_RENDER_PIPELINES_H

#include "planner.h"

// With order-independent transparency, a layer's batches are drawn in this order.
typedef enum oit_stage {
    STAGE_OPAQUE,
    STAGE_DISTORT,
    STAGE_MULTIPLY,
    STAGE_ACCUMULATE,
    STAGE_SCREEN,
    STAGE_COUNT,
} oit_stage;

oit_stage fleck_material_stage(const fleck_material *material);

// For a batch of this material. `variant` has the bits that the batch's other materials may set,
// and FLECK_VARIANT_OIT if it is drawn to the sums.
fleck_pipeline fleck_particle_pipeline(fleck_planner *planner, const fleck_material *material,
                                       uint32_t variant);
fleck_pipeline fleck_screen_pipeline(fleck_screen_pass pass);

#endif
