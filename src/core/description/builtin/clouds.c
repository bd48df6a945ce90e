// The built-in textures that are made of noise: smoke, flames and the tiling noise.
#include "sprites.h"

#define FOR_RUN(i) for (int i = 0; (i) < SPRITE_RUN; (i)++) // NOLINT(bugprone-macro-parentheses)

typedef struct noise_points {
    float x[SPRITE_RUN], y[SPRITE_RUN];
} noise_points;

typedef struct noise_values {
    float at[SPRITE_RUN];
} noise_values;

// Gradient noise within about ±0.7 that repeats every `period` cells, a power of two.
static noise_values noise_gradient(const noise_points *points, uint32_t period, uint32_t seed)
{
    const uint32_t wrap = period - 1, salt = (seed + 1) << 20;
    noise_values values;
    FOR_RUN(i) {
        // The bias makes truncation round down.
        const int column = (int)(points->x[i] + 1024) - 1024,
                  row = (int)(points->y[i] + 1024) - 1024;
        const float u = points->x[i] - (float)column, v = points->y[i] - (float)row;
        const uint32_t left = (uint32_t)column & wrap, right = (uint32_t)(column + 1) & wrap;
        const uint32_t below = ((uint32_t)row & wrap) << 10 ^ salt;
        const uint32_t above = ((uint32_t)(row + 1) & wrap) << 10 ^ salt;

        const float low_left = noise_corner(left ^ below, u, v);
        const float low_right = noise_corner(right ^ below, u - 1, v);
        const float high_left = noise_corner(left ^ above, u, v - 1);
        const float high_right = noise_corner(right ^ above, u - 1, v - 1);

        const float low = low_left + (low_right - low_left) * noise_fade(u);
        const float high = high_left + (high_right - high_left) * noise_fade(u);
        values.at[i] = low + (high - low) * noise_fade(v);
    }
    return values;
}

// Octaves of noise. Neighbouring ones drift opposite ways, so the pattern churns and does not
// slide.
static noise_values noise_clouds(noise_points points, float drift, uint32_t period, uint32_t seed)
{
    noise_values sum = {{0}};
    float weight = 1;
    for (uint32_t octave = 0; octave < 4; octave++) {
        noise_points drifted = points;
        FOR_RUN(i)
            drifted.x[i] += drift;
        const noise_values values = noise_gradient(&drifted, period << octave, seed + octave);

        FOR_RUN(i) {
            sum.at[i] += weight * values.at[i];
            points.x[i] = points.x[i] * 2 + 0.37F;
            points.y[i] = points.y[i] * 2 + 0.61F;
        }
        drift *= -1.3F;
        weight *= 0.52F;
    }
    return sum;
}

// A lumpy cloud that swells, churns, and with time thins into wisps.
static void paint_puff(const sprite_run *at, float swell, float thinning, float alpha[SPRITE_RUN])
{
    const float y = at->y / swell, drift = at->time * 0.55F;
    float x[SPRITE_RUN], body[SPRITE_RUN];
    int covered = 0;
    FOR_RUN(i) {
        x[i] = at->x[i] / swell;
        body[i] = 1 - (x[i] * x[i] + y * y) * 1.45F;
        covered += (body[i] > -0.75F) & (at->x[i] * at->x[i] + at->y * at->y < 1);
    }
    if (!covered)
        return;

    noise_points across, upward, warped;
    FOR_RUN(i) {
        across.x[i] = x[i] * 1.7F + 3.3F;
        across.y[i] = y * 1.7F - drift;
        upward.x[i] = x[i] * 1.7F + drift;
        upward.y[i] = y * 1.7F + 7.7F;
    }
    const noise_values warp_x = noise_gradient(&across, 256, 40);
    const noise_values warp_y = noise_gradient(&upward, 256, 41);
    FOR_RUN(i) {
        warped.x[i] = x[i] * 2.3F + warp_x.at[i] * 0.6F;
        warped.y[i] = y * 2.3F + warp_y.at[i] * 0.6F;
    }
    const noise_values lumps = noise_clouds(warped, drift, 64, 12);

    FOR_RUN(i) {
        const float density = body[i] * (1 - thinning) + lumps.at[i] * 0.75F - thinning * 0.12F;
        alpha[i] = sprite_ramp(-0.22F, 1.2F, density) *
                   sprite_ramp(0.99F, 0.72F, sprite_length(at->x[i], at->y)) *
                   sprite_ramp(-0.75F, 0.1F, body[i]);
    }
}

void fleck_paint_smoke(const sprite_run *at, float alpha[SPRITE_RUN])
{
    paint_puff(at, 1, 0.08F, alpha);
}

void fleck_paint_smoke_sheet(const sprite_run *at, float alpha[SPRITE_RUN])
{
    const float rest = 1 - at->time;
    paint_puff(at, 1.05F - 0.42F * rest * rest, 0.9F * at->time * at->time, alpha);
}

// A tongue of fire. The noise rises by a whole period as time goes from 0 to 1, so a sheet loops.
void fleck_paint_flame(const sprite_run *at, float alpha[SPRITE_RUN])
{
    const float height = (at->y + 1) / 2, rise = at->y * 0.9F - at->time * 2;
    const float width = 1.85F * sqrtf(height) * (1.02F - height) + 0.001F;
    noise_points points;
    FOR_RUN(i) {
        points.x[i] = at->x[i] * 1.3F + 0.4F;
        points.y[i] = rise;
    }
    const noise_values sway = noise_gradient(&points, 2, 21);

    // An octave stays within ±1, so the licks, whose weights add up to 1.93, stay within ±2.
    float x[SPRITE_RUN], body[SPRITE_RUN];
    int covered = 0;
    FOR_RUN(i) {
        x[i] = at->x[i] + sway.at[i] * 0.62F * height;
        body[i] = 1 - x[i] * x[i] / (width * width) * 0.8F - height * 0.55F;
        covered += body[i] + 2 * height * 1.3F > 0;
        points.x[i] = x[i] * 3.1F;
        points.y[i] = rise * 2;
    }
    if (!covered)
        return;

    const noise_values licks = noise_clouds(points, 0, 4, 25);
    const float tip = sprite_ramp(1, 0.75F, height);
    FOR_RUN(i)
        alpha[i] = sprite_ramp(0, 0.85F, body[i] + licks.at[i] * height * 1.3F) *
                   sprite_ramp(0.01F, 0.3F, height - 0.5F * x[i] * x[i]) * tip *
                   sprite_ramp(1, 0.8F, fabsf(at->x[i]));
}

// Tiles both ways, and spreads its values widely so that erosion proceeds evenly.
void fleck_paint_noise(const sprite_run *at, float alpha[SPRITE_RUN])
{
    noise_points points;
    FOR_RUN(i) {
        points.x[i] = at->x[i] * 2;
        points.y[i] = at->y * 2;
    }
    const noise_values clouds = noise_clouds(points, 0, 4, 3);

    FOR_RUN(i) {
        const float value = 2.6F * clouds.at[i];
        alpha[i] = 0.5F + 0.56F * value / sqrtf(1 + value * value);
    }
}
