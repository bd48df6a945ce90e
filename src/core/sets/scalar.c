// The kernels, compiled for one lane.
#include "../kernels.h"

#include <string.h>

#include "../wide/scalar.h"

#include "../kernels/all.h"
