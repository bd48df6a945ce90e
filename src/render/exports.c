// The exported copies of the functions that this library's headers define inline.
#include "fleck/draw.h"

#undef FLECK_INLINE_API
#define FLECK_INLINE_API FLECK_API extern inline

#include "fleck/frame_plan.h"
