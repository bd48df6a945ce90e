// What the built-in textures share.
#ifndef FLECK_SPRITES_H
#define FLECK_SPRITES_H

#include "builtin.h"

// From -1 to 1 across a texture or a frame, with +y at the top.
typedef struct sprite_point {
    float x, y;
} sprite_point;

// A square texture that is being painted. It starts white and clear.
typedef struct sprite_canvas {
    uint8_t *pixels;
    int side;
    float *scratch; // SPRITE_SCRATCH floats
} sprite_canvas;

enum { SPRITE_VOLUME_SIDE = 128, SPRITE_SCRATCH = 8 * SPRITE_VOLUME_SIDE * SPRITE_VOLUME_SIDE };

// A texture that paints a whole canvas, in one of its `variant`s.
typedef struct sprite_painter {
    const char *name;
    int side;
    void (*paint)(const sprite_canvas *canvas, int variant);
    int variant;
} sprite_painter;

// Each list ends at one with no name.
extern const sprite_painter fleck_patterns[], fleck_emblems[], fleck_volumes[];

// Sets every texel's red, green, blue and alpha, which start at 1, by a function.
typedef void sprite_shader(sprite_point at, float color[4]);
void fleck_sprite_fill(const sprite_canvas *canvas, sprite_shader *shader);

// Octaves of gradient noise, within about ±1. It repeats after so many units each way.
float fleck_sprite_noise(float x, float y, int period_x, int period_y, int octaves, uint32_t seed);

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

// Close to a Gaussian, but exactly 0 from |offset| = 1 on.
static inline float sprite_bell(float offset)
{
    float rest = sprite_unit(1 - offset * offset);
    return rest * rest * rest;
}

// The slope at a corner of the lattice, times the offset from that corner.
static inline float noise_corner(uint32_t cell, float u, float v)
{
    const uint32_t bits = fleck_mix(cell);
    return ((float)(int)(bits & 0xFFFF) * 0x1p-15F - 1) * u +
           ((float)(int)(bits >> 16) * 0x1p-15F - 1) * v;
}

static inline float noise_fade(float fraction)
{
    return fraction * fraction * fraction * (fraction * (fraction * 6 - 15) + 10);
}

static inline uint8_t sprite_byte(float value)
{
    return (uint8_t)(int)(sprite_unit(value) * 255 + 0.5F);
}

// The unit vector at so many turns from +x.
static inline sprite_point sprite_direction(float turns)
{
    return (sprite_point){(float)fleck_cosine(turns), (float)fleck_sine(turns)};
}

#endif
