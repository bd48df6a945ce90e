// The kernels, compiled for NEON.
#include "../kernels.h"

#include <string.h>

#ifdef FLECK_NEON
#include <arm_neon.h>

#include "../wide/neon.h"

#include "../kernels/all.h"
#endif
