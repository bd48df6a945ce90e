// Half floats, for loops over every record.
#ifndef FLECK_RENDER_HALVES_H
#define FLECK_RENDER_HALVES_H

#include "fleck/draw.h"

#include <string.h>

// The exponent's bias goes from 15 to 127. Zero and subnormals come out up to 2^-15 too large.
static inline float half_magnitude(fleck_half half)
{
    uint32_t bits = ((uint32_t)(half & 0x7FFF) << 13) + (112U << 23);
    float magnitude;
    memcpy(&magnitude, &bits, sizeof magnitude);
    return magnitude;
}

#endif
