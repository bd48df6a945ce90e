// One whole set of kernels, over the header from wide/ that was included before this one. The
// files that it gathers are parts of that one unit, and so include nothing themselves.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../wide/numbers.h"

#include "../wide/vectors.h"

#include "lanes.c"

#include "curves.c"

#include "evaluate.c"

#include "slice.c"

#include "look.c"

#include "update.c"

#include "birth.c"
#include "harvest.c"
#include "records.c"
#include "strips.c"
#include "trace.c"

#include "pieces.c"

#include "define.h"

// The build writes this: an #include for each line of shapes/list.h and modules/list.h.
#include "listed.h"
// NOLINTEND(bugprone-suspicious-include)

#define MODULE(name) &WIDE_NAME(name##_type),
#define SHAPE(name) &WIDE_NAME(name##_type),

static const fleck_module_type *const all_modules[] = {
#include "../modules/list.h"
};

static const fleck_shape_type *const all_shapes[] = {
#include "../shapes/list.h"
};

static const fleck_module_type *built_in_module(int type)
{
    return all_modules[type];
}

static const fleck_shape_type *built_in_shape(int type)
{
    return all_shapes[type];
}

const fleck_kernels WIDE_NAME(fleck_kernels) = {
    .modules = all_modules,
    .shapes = all_shapes,
    .module_count = FLECK_COUNT_OF(all_modules),
    .shape_count = FLECK_COUNT_OF(all_shapes),
    .bear = bear_kernel,
    .update = update_kernel,
    .harvest = harvest_kernel,
    .enclose = enclose_kernel,
    .backfill = backfill_kernel,
    .read = read_kernel,
    .draw = draw_kernel,
};
