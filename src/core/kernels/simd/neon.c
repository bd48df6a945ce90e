// The kernels, compiled for NEON.
#include "core/kernels/kernels.h"

#include <string.h>

#ifdef FLECK_NEON
#include <arm_neon.h>

#include "neon.inl"

#include "core/kernels/all.inl"
#endif
