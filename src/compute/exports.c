// The exported copies of the functions that fleck/compute.h defines inline. The core exports its
// own.
#include "fleck/draw.h"

#undef FLECK_INLINE_API
#define FLECK_INLINE_API FLECK_API extern inline

#include "fleck/compute.h"
