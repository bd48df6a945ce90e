// The kernels, compiled for one lane.
#include "core/kernels/kernels.h"

#include <string.h>

#include "scalar.inl"

#include "core/kernels/all.inl"
