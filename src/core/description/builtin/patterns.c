// The built-in textures that tile: masks, details and warps.
#include "sprites.h"

static uint32_t pattern_cell(int column, int row, int period_x, int period_y, uint32_t seed)
{
    const int x = (column % period_x + period_x) % period_x,
              y = (row % period_y + period_y) % period_y;
    return (uint32_t)x ^ (uint32_t)y << 10 ^ (seed + 1) << 20;
}

static float pattern_octave(float x, float y, int period_x, int period_y, uint32_t seed)
{
    const int column = (int)(x + 1024) - 1024, row = (int)(y + 1024) - 1024;
    const float u = x - (float)column, v = y - (float)row;
    const uint32_t low_cell = pattern_cell(column, row, period_x, period_y, seed),
                   high_cell = pattern_cell(column + 1, row + 1, period_x, period_y, seed);
    const uint32_t across = (low_cell ^ high_cell) & 1023;

    const float low_left = noise_corner(low_cell, u, v),
                low_right = noise_corner(low_cell ^ across, u - 1, v);
    const float high_left = noise_corner(high_cell ^ across, u, v - 1),
                high_right = noise_corner(high_cell, u - 1, v - 1);
    const float low = low_left + (low_right - low_left) * noise_fade(u);
    const float high = high_left + (high_right - high_left) * noise_fade(u);
    return low + (high - low) * noise_fade(v);
}

float fleck_sprite_noise(float x, float y, int period_x, int period_y, int octaves, uint32_t seed)
{
    float sum = 0, weight = 1.3F;
    for (int octave = 0; octave < octaves; octave++) {
        sum += weight * pattern_octave(x, y, period_x << octave, period_y << octave,
                                       seed + (uint32_t)octave);
        x = x * 2 + 0.37F;
        y = y * 2 + 0.61F;
        weight *= 0.5F;
    }
    return sum;
}

// Spreads noise over 0 to 1 about evenly, so that erosion proceeds at a steady pace.
static float pattern_spread(float noise)
{
    const float value = 2.2F * noise;
    return 0.5F + 0.56F * value / sqrtf(1 + value * value);
}

static void pattern_grey(float color[4], float value)
{
    color[0] = color[1] = color[2] = value;
}

static void pattern_clouds(sprite_point at, float color[4])
{
    pattern_grey(color, pattern_spread(fleck_sprite_noise(at.x * 2, at.y * 2, 4, 4, 5, 50)));
}

static void pattern_ripples(sprite_point at, float color[4])
{
    color[0] = pattern_spread(fleck_sprite_noise(at.x * 2, at.y * 2, 4, 4, 2, 60));
    color[1] = pattern_spread(fleck_sprite_noise(at.x * 2 + 0.5F, at.y * 2 + 0.5F, 4, 4, 2, 64));
    color[2] = 0.5F;
}

// Long along u.
static float pattern_fibres(float along, float across)
{
    return pattern_spread(fleck_sprite_noise(along, across * 6, 2, 12, 3, 70));
}

static void pattern_streaks(sprite_point at, float color[4])
{
    pattern_grey(color, pattern_fibres(at.x, at.y));
}

static void pattern_rays(sprite_point at, float color[4])
{
    pattern_grey(color, pattern_fibres(at.y, at.x));
}

// The distances to the nearest two of some scattered points, in cells.
static void pattern_voronoi(sprite_point at, float distances[2])
{
    enum { CELLS = 5 };
    const float x = (at.x + 1) * CELLS / 2, y = (at.y + 1) * CELLS / 2;
    distances[0] = distances[1] = 2;
    for (int row = (int)(y + 1) - 2; row <= (int)(y + 1); row++) {
        for (int column = (int)(x + 1) - 2; column <= (int)(x + 1); column++) {
            const uint32_t cell = pattern_cell(column, row, CELLS, CELLS, 80);
            const float distance =
                sprite_length((float)column + 0.1F + 0.8F * fleck_sample(cell, 1) - x,
                              (float)row + 0.1F + 0.8F * fleck_sample(cell, 2) - y);
            distances[1] = FLECK_MIN(distances[1], FLECK_MAX(distance, distances[0]));
            distances[0] = FLECK_MIN(distances[0], distance);
        }
    }
}

// As a mask, it opens round holes that grow and join.
static void pattern_cells(sprite_point at, float color[4])
{
    float distances[2];
    pattern_voronoi(at, distances);
    pattern_grey(color, distances[0] * 1.25F);
}

// A net of bright lines, as of light under water.
static void pattern_veins(sprite_point at, float color[4])
{
    float distances[2];
    pattern_voronoi(
        (sprite_point){at.x + 0.07F * fleck_sprite_noise(at.x * 3, at.y * 3, 6, 6, 2, 84),
                       at.y + 0.07F * fleck_sprite_noise(at.x * 3, at.y * 3, 6, 6, 2, 88)},
        distances);
    const float gap = distances[1] - distances[0];
    color[3] = (0.55F + 0.6F * distances[0]) / (1 + 9 * gap + 60 * gap * gap);
}

// Four across, in four rows. They are regular where the texture is 1.155 times as wide as high.
static void pattern_hexagons(sprite_point at, float color[4])
{
    const float root = 1.7320508F;
    float edge = 1;
    for (int lattice = 0; lattice < 2; lattice++) {
        const float u = at.x * 2 + 0.5F * (float)lattice, v = at.y + 0.5F * (float)lattice;
        const float x = fabsf(u - floorf(u) - 0.5F), y = fabsf(v - floorf(v) - 0.5F) * root;
        edge = FLECK_MIN(edge, FLECK_MAX(x, (x + y * root) / 2));
    }
    color[3] =
        0.06F + 0.3F * sprite_ramp(0.25F, 0.5F, edge) + 0.64F * sprite_ramp(0.455F, 0.48F, edge);
}

// Clear at the top and solid at the bottom.
static void pattern_fade(sprite_point at, float color[4])
{
    color[3] = (1 - at.y) / 2 * 1.016F - 0.008F;
}

static sprite_shader *const pattern_shaders[] = {pattern_clouds,   pattern_ripples, pattern_streaks,
                                                 pattern_rays,     pattern_cells,   pattern_veins,
                                                 pattern_hexagons, pattern_fade};

static void pattern_paint(const sprite_canvas *canvas, int variant)
{
    fleck_sprite_fill(canvas, pattern_shaders[variant]);
}

const sprite_painter fleck_patterns[] = {
    {"clouds", 256, pattern_paint, 0},
    {"ripples", 128, pattern_paint, 1},
    {"streaks", 256, pattern_paint, 2},
    {"rays", 256, pattern_paint, 3},
    {"cells", 256, pattern_paint, 4},
    {"veins", 256, pattern_paint, 5},
    {"hexagons", 256, pattern_paint, 6},
    {"fade", 64, pattern_paint, 7},
    {NULL, 0, NULL, 0},
};
