// One whole set of kernels, over the file from simd/ that was included before this one. An .inl
// file is a part of that one unit, and uses those above it here.
// clang-format off
#include "core/effect/expression.h"
#include "shapes/common.h"

#include "simd/numbers.inl"
#include "simd/vectors.inl"

#include "values/lanes.inl"
#include "values/marks.inl"
#include "values/turns.inl"
#include "values/curves.inl"
#include "values/operations.inl"
#include "values/expression.inl"
#include "values/evaluate.inl"
#include "values/block.inl"
#include "values/spaces.inl"
#include "values/game_module.inl"
#include "values/phases.inl"
#include "values/look.inl"

#include "step/integrator.inl"
#include "step/bounds.inl"
#include "step/ballistic.inl"
#include "step/update.inl"
#include "step/spawn.inl"
#include "step/events.inl"
#include "step/sweep.inl"
#include "step/height_fields.inl"

#include "draw/interpolate.inl"
#include "draw/cull.inl"
#include "draw/records.inl"
#include "draw/material_values.inl"
#include "draw/poses.inl"
#include "draw/quads.inl"
#include "draw/strips.inl"
#include "draw/trail_samples.inl"
#include "draw/trail_points.inl"
#include "draw/trails.inl"
#include "draw/ribbons.inl"
#include "draw/groups.inl"
#include "draw/pieces.inl"
#include "draw/read.inl"
#include "draw/lights.inl"
#if !WIDE_RECORDS
#include "draw/order.inl"
#include "draw/rank.inl"
#include "draw/fetch.inl"
#endif

#include "shapes/helpers.inl"
#include "modules/helpers.inl"
// clang-format on

// The build writes this: an #include for each line of shapes/list.inl and modules/list.inl.
#include "listed.inl"

#define MODULE(name) &WIDE_NAME(name##_hooks),
#define SHAPE(name) &WIDE_NAME(name##_hooks),

// In the order of the catalog, which the same lists make.
static const kernel_hooks *const all_modules[] = {
#include "modules/list.inl"
};

static const kernel_hooks *const all_shapes[] = {
#include "shapes/list.inl"
};

static const kernel_hooks *module_hooks(int type)
{
    FLECK_ASSERT(type >= 0 && type < FLECK_COUNT_OF(all_modules));
    return all_modules[type];
}

static const kernel_hooks *shape_hooks(int type)
{
    FLECK_ASSERT(type >= 0 && type < FLECK_COUNT_OF(all_shapes));
    return all_shapes[type];
}

const fleck_kernels WIDE_NAME(fleck_kernels) = {
    .lanes = WIDE_LANES,
    .prepare = prepare_kernel,
    .spawn = spawn_kernel,
    .update = update_kernel,
    .events = events_kernel,
    .enclose = enclose_kernel,
    .backfill = backfill_kernel,
    .read = read_kernel,
    .lights = lights_kernel,
    .find_spheres = find_spheres_kernel,
    .cut_box = cut_box_kernel,
    .draw = draw_kernel,
#if !WIDE_RECORDS
    .rank = !FLECK_SHORTCUTS ? NULL : rank_kernel,
    .order = order_kernel,
    .fetch = fetch_kernel,
    .mark_batches = mark_batches_kernel,
#endif
};
