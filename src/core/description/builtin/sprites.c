// The built-in textures. Each is white, and a function gives its alpha at (x, y), which run from
// -1 to 1 with +y at the top. In a sheet, `time` runs from 0 to 1 over the frames.
#include "builtin.h"

#include "core/description/node.h"

#include <string.h>

typedef struct sprite_point {
    float x, y, time;
} sprite_point;

// Half the width of a crisp edge: about a texel of a sprite of 128.
#define SPRITE_EDGE 0.014F

static float sprite_unit(float value)
{
    return FLECK_CLAMP(value, 0.0F, 1.0F);
}

// Smoothly 0 at `from` and 1 at `to`, in either order.
static float sprite_ramp(float from, float to, float value)
{
    float fraction = sprite_unit((value - from) / (to - from));
    return fraction * fraction * (3 - 2 * fraction);
}

// Close to a Gaussian, but exactly 0 from |offset| = 1 on.
static float sprite_bell(float offset)
{
    float rest = sprite_unit(1 - offset * offset);
    return rest * rest * rest;
}

// Covers where a signed distance is negative.
static float sprite_inside(float distance)
{
    return sprite_ramp(SPRITE_EDGE, -SPRITE_EDGE, distance);
}

static float sprite_length(float x, float y)
{
    return sqrtf(x * x + y * y);
}

// The distance to a stroke that leaves (0, start) by the vector (run, rise).
static float sprite_stroke(sprite_point at, float start, float run, float rise)
{
    float y = at.y - start;
    float along = sprite_unit((at.x * run + y * rise) / (run * run + rise * rise));
    return sprite_length(at.x - run * along, y - rise * along);
}

// Mirrors a point across the line through the origin with this unit normal, if it is in front.
static sprite_point sprite_fold(sprite_point at, float normal_x, float normal_y)
{
    float twice = 2 * FLECK_MAX(at.x * normal_x + at.y * normal_y, 0.0F);
    return (sprite_point){at.x - twice * normal_x, at.y - twice * normal_y, at.time};
}

// Gradient noise within about ±0.7 that repeats every `period` cells, a power of two.
static float sprite_noise(float x, float y, uint32_t period, uint32_t seed)
{
    // The bias makes truncation round down.
    int column = (int)(x + 1024) - 1024, row = (int)(y + 1024) - 1024;
    float u = x - (float)column, v = y - (float)row, corners[4];
    for (int i = 0; i < 4; i++) {
        int right = i & 1, above = i >> 1;
        uint32_t cell = ((uint32_t)(column + right) & (period - 1)) |
                        ((uint32_t)(row + above) & (period - 1)) << 10;
        uint32_t bits = fleck_mix(cell ^ (seed + 1) << 20);
        corners[i] = ((float)(bits & 0xFFFF) * 0x1p-15F - 1) * (u - (float)right) +
                     ((float)(bits >> 16) * 0x1p-15F - 1) * (v - (float)above);
    }
    u = u * u * u * (u * (u * 6 - 15) + 10);
    v = v * v * v * (v * (v * 6 - 15) + 10);
    float low = corners[0] + (corners[1] - corners[0]) * u;
    float high = corners[2] + (corners[3] - corners[2]) * u;
    return low + (high - low) * v;
}

// Octaves of noise. Neighbouring ones drift opposite ways, so the pattern churns and does not
// slide.
static float sprite_clouds(float x, float y, float drift, uint32_t period, uint32_t seed)
{
    float sum = 0, weight = 1;
    for (uint32_t octave = 0; octave < 4; octave++) {
        sum += weight * sprite_noise(x + drift, y, period << octave, seed + octave);
        x = x * 2 + 0.37F;
        y = y * 2 + 0.61F;
        drift *= -1.3F;
        weight *= 0.52F;
    }
    return sum;
}

static float sprite_soft(sprite_point at)
{
    return sprite_bell(sprite_length(at.x, at.y));
}

static float sprite_square(sprite_point at)
{
    (void)at;
    return 1;
}

static float sprite_disc(sprite_point at)
{
    return sprite_inside(sprite_length(at.x, at.y) - 1 + SPRITE_EDGE);
}

static float sprite_ring(sprite_point at)
{
    float offset = sprite_length(at.x, at.y) - 0.82F;
    return 0.8F * sprite_bell(offset / 0.085F) + 0.3F * sprite_bell(offset / 0.18F);
}

// A hot lozenge that still reads as a spark when it is stretched along its motion.
static float sprite_spark(sprite_point at)
{
    float core = sprite_unit(1 - sprite_length(at.x * 1.5F, 0.06F) - fabsf(at.y) * 0.92F);
    return 1.7F * core * core + 0.22F * sprite_soft(at);
}

static float sprite_ray(float along, float across, float reach)
{
    float rest = sprite_unit(1 - fabsf(along) / reach);
    return rest * sprite_bell(across / (0.025F + 0.2F * reach * rest * rest * rest));
}

static float sprite_glow(sprite_point at)
{
    float squared = at.x * at.x + at.y * at.y, rest = sprite_unit(1 - squared);
    return 1.05F * rest * rest / (1 + 22 * squared);
}

static float sprite_star(sprite_point at)
{
    float a = (at.x + at.y) * 0.7071F, b = (at.x - at.y) * 0.7071F;
    float clear = (1 - sprite_unit(1.3F * sprite_ray(at.x, at.y, 1))) *
                  (1 - sprite_unit(1.3F * sprite_ray(at.y, at.x, 1))) *
                  (1 - 0.6F * sprite_ray(a, b, 0.55F)) * (1 - 0.6F * sprite_ray(b, a, 0.55F));
    return 1 - clear * (1 - 0.6F * sprite_glow((sprite_point){at.x * 1.5F, at.y * 1.5F, 0}));
}

// A lumpy cloud that swells, churns, and with time thins into wisps.
static float sprite_puff(sprite_point at, float swell, float thinning)
{
    float radius = sprite_length(at.x, at.y);
    if (radius >= 1)
        return 0;
    float x = at.x / swell, y = at.y / swell, drift = at.time * 0.55F;
    float warp_x = sprite_noise(x * 1.7F + 3.3F, y * 1.7F - drift, 256, 40);
    float warp_y = sprite_noise(x * 1.7F + drift, y * 1.7F + 7.7F, 256, 41);
    float lumps = sprite_clouds(x * 2.3F + warp_x * 0.6F, y * 2.3F + warp_y * 0.6F, drift, 64, 12);
    float body = 1 - (x * x + y * y) * 1.45F;
    float density = body * (1 - thinning) + lumps * 0.75F - thinning * 0.12F;
    return sprite_ramp(-0.22F, 1.2F, density) * sprite_ramp(0.99F, 0.72F, radius) *
           sprite_ramp(-0.75F, 0.1F, body);
}

static float sprite_smoke(sprite_point at)
{
    return sprite_puff(at, 1, 0.08F);
}

static float sprite_smoke_sheet(sprite_point at)
{
    float rest = 1 - at.time;
    return sprite_puff(at, 1.05F - 0.42F * rest * rest, 0.9F * at.time * at.time);
}

// A tongue of fire. The noise rises by a whole period as time goes from 0 to 1, so a sheet loops.
static float sprite_flame(sprite_point at)
{
    float height = (at.y + 1) / 2, rise = at.y * 0.9F - at.time * 2;
    float x = at.x + sprite_noise(at.x * 1.3F + 0.4F, rise, 2, 21) * 0.62F * height;
    float licks = sprite_clouds(x * 3.1F, rise * 2, 0, 4, 25);
    float width = 1.85F * sqrtf(height) * (1.02F - height) + 0.001F;
    float body = 1 - x * x / (width * width) * 0.8F - height * 0.55F + licks * height * 1.3F;
    return sprite_ramp(0, 0.85F, body) * sprite_ramp(0.01F, 0.3F, height - 0.5F * x * x) *
           sprite_ramp(1, 0.75F, height) * sprite_ramp(1, 0.8F, fabsf(at.x));
}

// A head at the top, and a tail that thins behind it.
static float sprite_streak(sprite_point at)
{
    float tail = sprite_unit((at.y + 1) / 1.5F);
    float head = FLECK_MAX(at.y - 0.4F, 0.0F) / 0.6F;
    return 1.25F * tail * sprite_bell(sprite_length(at.x / (0.25F + 0.5F * tail), head));
}

// The same all along u, for trails and beams.
static float sprite_beam(sprite_point at)
{
    return 0.6F * sprite_bell(at.y) + 0.45F * sprite_bell(at.y / 0.4F);
}

static float sprite_shockwave(sprite_point at)
{
    float radius = sprite_length(at.x, at.y), wake = sprite_unit((radius - 0.35F) / 0.57F);
    return wake * wake * wake * wake * sprite_ramp(0.99F, 0.91F, radius);
}

static float sprite_bubble(sprite_point at)
{
    float squared = at.x * at.x + at.y * at.y;
    float shine = sprite_bell(sprite_length(at.x + 0.38F, at.y - 0.45F) / 0.3F);
    float bounce = sprite_bell(sprite_length(at.x - 0.42F, at.y + 0.5F) / 0.36F);
    return (0.07F + 0.75F * squared * squared * squared + 1.3F * shine + 0.25F * bounce) *
           sprite_disc(at);
}

static float sprite_leaf(sprite_point at)
{
    sprite_point half = {fabsf(at.x - 0.1F * (at.y * at.y - 0.4F)), at.y, 0};
    float along = sprite_unit((at.y + 0.68F) / 1.64F);
    float width = 2.25F * along * (1 - along) * (1.3F - 0.75F * along);
    float blade = sprite_inside((half.x - width) * 0.75F + SPRITE_EDGE);
    float veins = sprite_stroke(half, -0.7F, 0, 1.5F);
    for (int i = 0; i < 4; i++) {
        float reach = 0.38F - 0.06F * (float)i;
        float vein = sprite_stroke(half, -0.52F + 0.28F * (float)i, reach, reach * 0.9F);
        veins = FLECK_MIN(veins, vein + 0.006F);
    }
    float stem = sprite_inside(sprite_stroke(half, -0.94F, 0, 0.36F) - 0.024F);
    return FLECK_MAX(stem, blade * (1 - 0.35F * sprite_inside(veins - 0.014F)));
}

static float sprite_snowflake(sprite_point at)
{
    // Twelve mirror images of the wedge between +y and 30° from it.
    at = sprite_fold((sprite_point){fabsf(at.x), fabsf(at.y), 0}, 0.8660254F, -0.5F);
    at.x = fabsf(at.x);
    float distance = sprite_stroke(at, 0, 0, 0.92F) - 0.008F;
    static const float branches[3][2] = {{0.3F, 0.17F}, {0.5F, 0.22F}, {0.71F, 0.13F}};
    for (int i = 0; i < 3; i++) {
        float branch = sprite_stroke(at, branches[i][0], branches[i][1], branches[i][1] * 0.62F);
        distance = FLECK_MIN(distance, branch);
    }
    return sprite_inside(FLECK_MIN(distance - 0.032F, at.y - 0.15F));
}

// The signed distance to a five-pointed star whose tips are at radius 1.
static float sprite_five_points(float x, float y)
{
    sprite_point at = sprite_fold((sprite_point){fabsf(x), y, 0}, 0.809017F, -0.587785F);
    at = sprite_fold(at, -0.809017F, -0.587785F);
    return fabsf(at.x) * 0.9063F + (at.y - 1) * 0.4226F;
}

static float sprite_star5(sprite_point at)
{
    return sprite_inside(sprite_five_points(at.x, at.y + 0.06F));
}

static float sprite_coin(sprite_point at)
{
    float face = sprite_inside(sprite_length(at.x, at.y) - 0.78F);
    float stamp = sprite_inside(sprite_five_points(at.x / 0.62F, at.y / 0.62F) * 0.62F);
    return sprite_disc(at) * (1 - 0.3F * face * (1 - stamp));
}

// A square on its corner, with a half disc on each upper side.
static float sprite_heart(sprite_point at)
{
    float x = fabsf(at.x), y = at.y + 0.1F;
    float lobe = sprite_length(x - 0.39F, y - 0.39F) - 0.5515F;
    return sprite_inside(FLECK_MIN(lobe, (x + fabsf(y) - 0.78F) * 0.7071F));
}

// Tiles both ways, and spreads its values widely so that erosion proceeds evenly.
static float sprite_tiling_noise(sprite_point at)
{
    float value = 2.6F * sprite_clouds(at.x * 2, at.y * 2, 0, 4, 3);
    return 0.5F + 0.56F * value / sqrtf(1 + value * value);
}

static const struct sprite {
    const char *name;
    float (*alpha)(sprite_point at);
    int side, columns; // of a frame, in texels; of a square sheet
    bool dithered;     // its faint, even halo would show bands when it is bright
} sprite_table[] = {
    {"soft", sprite_soft, 128, 1, true},
    {"square", sprite_square, 4, 1, false},
    {"disc", sprite_disc, 128, 1, false},
    {"ring", sprite_ring, 256, 1, true},
    {"spark", sprite_spark, 64, 1, false},
    {"star", sprite_star, 128, 1, true},
    {"smoke", sprite_smoke, 128, 1, false},
    {"glow", sprite_glow, 128, 1, true},
    {"flame", sprite_flame, 128, 1, false},
    {"streak", sprite_streak, 64, 1, false},
    {"beam", sprite_beam, 64, 1, false},
    {"shockwave", sprite_shockwave, 256, 1, true},
    {"bubble", sprite_bubble, 128, 1, false},
    {"leaf", sprite_leaf, 128, 1, false},
    {"snowflake", sprite_snowflake, 128, 1, false},
    {"star5", sprite_star5, 128, 1, false},
    {"coin", sprite_coin, 128, 1, false},
    {"heart", sprite_heart, 128, 1, false},
    {"noise", sprite_tiling_noise, 128, 1, false},
    {"smoke_sheet", sprite_smoke_sheet, 96, 4, false},
    {"flame_sheet", sprite_flame, 96, 4, false},
};

const char *fleck_sprite_name(int index)
{
    return index < FLECK_COUNT_OF(sprite_table) ? sprite_table[index].name : NULL;
}

bool fleck_sprite_add(fleck_description *description, int index, const char *name,
                      fleck_error *error)
{
    const struct sprite *sprite = &sprite_table[index];
    int side = sprite->side, whole = side * sprite->columns;
    size_t bytes = (size_t)whole * (size_t)whole * 4;
    const fleck_allocator *allocator = &description->allocator;
    uint8_t *pixels = fleck_allocate(allocator, bytes);
    if (!pixels)
        return fleck_fail_memory(error, NULL);
    memset(pixels, 255, bytes);
    for (int row = 0; row < whole; row++) {
        for (int column = 0; column < whole; column++) {
            int frame = row / side * sprite->columns + column / side;
            sprite_point at = {(float)(column % side * 2 + 1) / (float)side - 1,
                               1 - (float)(row % side * 2 + 1) / (float)side,
                               (float)frame / (float)(sprite->columns * sprite->columns)};
            // Steps of irrational size spread the thresholds evenly over any patch.
            uint32_t noise = (uint32_t)column * 0xC13FA9A9U + (uint32_t)row * 0x91E10DA6U;
            float threshold = sprite->dithered ? (float)(noise >> 24) / 256 : 0.5F;
            pixels[(row * whole + column) * 4 + 3] =
                (uint8_t)floorf(sprite_unit(sprite->alpha(at)) * 255 + threshold);
        }
    }
    fleck_image image = {0, whole, whole, pixels};
    bool added = fleck_description_add_image(description, name, &image, error);
    fleck_release(allocator, pixels, bytes);
    return added;
}
