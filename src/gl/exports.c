// The exported copies of the functions that fleck/gl.h defines inline. The other libraries
// export their own.
#include "fleck/render.h"

#undef FLECK_INLINE_API
#define FLECK_INLINE_API FLECK_API extern inline

#include "fleck/gl.h"
