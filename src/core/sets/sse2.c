// The kernels, compiled for SSE2.
#include "../kernels.h"

#include <string.h>

#ifdef FLECK_X86
#include <emmintrin.h>

#include "../wide/sse2.h"

#include "../kernels/all.h"
#endif
