// The kernels, compiled for SSE2.
#include "core/kernels/kernels.h"

#include <string.h>

#ifdef FLECK_X86
#include <emmintrin.h>

#include "sse2.inl"

#include "core/kernels/all.inl"
#endif
