// What the built-in textures share.
#ifndef FLECK_SPRITES_H
#define FLECK_SPRITES_H

#include "builtin.h"

// Texels side by side. Noise is worked out a run at a time, in loops that a compiler vectorises.
enum { SPRITE_RUN = 16 };

typedef struct sprite_run {
    float x[SPRITE_RUN], y, time;
} sprite_run;

// The textures that are made of noise. Each is given an `alpha` of zeros.
typedef void fleck_paint_function(const sprite_run *at, float alpha[SPRITE_RUN]);
fleck_paint_function fleck_paint_smoke, fleck_paint_smoke_sheet, fleck_paint_flame,
    fleck_paint_noise;

static inline float sprite_unit(float value)
{
    return FLECK_CLAMP(value, 0.0F, 1.0F);
}

// Smoothly 0 at `from` and 1 at `to`, in either order.
static inline float sprite_ramp(float from, float to, float value)
{
    float fraction = sprite_unit((value - from) / (to - from));
    return fraction * fraction * (3 - 2 * fraction);
}

static inline float sprite_length(float x, float y)
{
    return sqrtf(x * x + y * y);
}

#endif
