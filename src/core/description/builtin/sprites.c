// The basic built-in textures. Each is white, and a function gives its alpha at (x, y), which run
// from -1 to 1 with +y at the top. In a sheet, `time` runs from 0 to 1 over the frames.
#include "sprites.h"

#include "core/description/node.h"

#include <string.h>

enum { SPRITE_MAX_SIDE = 256 }; // of a frame

// Half the width of a crisp edge: about a texel of a sprite of 128.
#define SPRITE_EDGE 0.014F

// Covers where a signed distance is negative.
static float sprite_inside(float distance)
{
    return sprite_ramp(SPRITE_EDGE, -SPRITE_EDGE, distance);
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
    return (sprite_point){at.x - twice * normal_x, at.y - twice * normal_y};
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
    return 1 - clear * (1 - 0.6F * sprite_glow((sprite_point){at.x * 1.5F, at.y * 1.5F}));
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
    sprite_point half = {fabsf(at.x - 0.1F * (at.y * at.y - 0.4F)), at.y};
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
    at = sprite_fold((sprite_point){fabsf(at.x), fabsf(at.y)}, 0.8660254F, -0.5F);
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
    sprite_point at = sprite_fold((sprite_point){fabsf(x), y}, 0.809017F, -0.587785F);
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

static const struct sprite {
    const char *name;
    float (*alpha)(sprite_point at);
    int side, columns;           // of a frame, in texels; of a square sheet
    bool dithered;               // its faint, even halo would show bands when it is bright
    fleck_paint_function *paint; // in place of `alpha`
} sprite_table[] = {
    {"soft", sprite_soft, 128, 1, true, NULL},
    {"square", sprite_square, 4, 1, false, NULL},
    {"disc", sprite_disc, 128, 1, false, NULL},
    {"ring", sprite_ring, 256, 1, true, NULL},
    {"spark", sprite_spark, 64, 1, false, NULL},
    {"star", sprite_star, 128, 1, true, NULL},
    {"smoke", NULL, 128, 1, false, fleck_paint_smoke},
    {"glow", sprite_glow, 128, 1, true, NULL},
    {"flame", NULL, 128, 1, false, fleck_paint_flame},
    {"streak", sprite_streak, 64, 1, false, NULL},
    {"beam", sprite_beam, 64, 1, false, NULL},
    {"shockwave", sprite_shockwave, 256, 1, true, NULL},
    {"bubble", sprite_bubble, 128, 1, false, NULL},
    {"leaf", sprite_leaf, 128, 1, false, NULL},
    {"snowflake", sprite_snowflake, 128, 1, false, NULL},
    {"star5", sprite_star5, 128, 1, false, NULL},
    {"coin", sprite_coin, 128, 1, false, NULL},
    {"heart", sprite_heart, 128, 1, false, NULL},
    {"noise", NULL, 128, 1, false, fleck_paint_noise},
    {"smoke_sheet", NULL, 96, 4, false, fleck_paint_smoke_sheet},
    {"flame_sheet", NULL, 96, 4, false, fleck_paint_flame},
};

// The painters are numbered after the table above. NULL past the last.
static const sprite_painter *sprite_painter_at(int index)
{
    const sprite_painter *const lists[] = {fleck_emblems, fleck_patterns, fleck_volumes};
    int at = FLECK_COUNT_OF(sprite_table);
    for (int i = 0; i < FLECK_COUNT_OF(lists); i++)
        for (const sprite_painter *painter = lists[i]; painter->name; painter++, at++)
            if (at == index)
                return painter;
    return NULL;
}

const char *fleck_sprite_name(int index)
{
    if (index < FLECK_COUNT_OF(sprite_table))
        return sprite_table[index].name;
    const sprite_painter *painter = sprite_painter_at(index);
    return painter ? painter->name : NULL;
}

// Writes the alpha of one frame's part of a row of the sheet.
static void sprite_paint_row(const struct sprite *sprite, const float *xs, int first_column,
                             int row, uint8_t *pixels)
{
    const int side = sprite->side, frame = row / side * sprite->columns + first_column / side;
    sprite_run at = {.y = 1 - (float)(row % side * 2 + 1) / (float)side,
                     .time = (float)frame / (float)(sprite->columns * sprite->columns)};

    for (int start = 0; start < side; start += SPRITE_RUN) {
        const int count = FLECK_MIN(side - start, SPRITE_RUN);
        float alpha[SPRITE_RUN] = {0};
        memcpy(at.x, xs + start, sizeof at.x);
        if (sprite->paint)
            sprite->paint(&at, alpha);
        else
            for (int i = 0; i < count; i++)
                alpha[i] = sprite->alpha((sprite_point){at.x[i], at.y});

        for (int i = 0; i < count; i++) {
            // Steps of irrational size spread the thresholds evenly over any patch.
            const int column = first_column + start + i;
            const uint32_t noise = (uint32_t)column * 0xC13FA9A9U + (uint32_t)row * 0x91E10DA6U;
            const float threshold = sprite->dithered ? (float)(noise >> 24) / 256 : 0.5F;
            pixels[column * 4 + 3] = (uint8_t)(int)(sprite_unit(alpha[i]) * 255 + threshold);
        }
    }
}

static void sprite_paint_sheet(const struct sprite *sprite, uint8_t *pixels)
{
    const int side = sprite->side, whole = side * sprite->columns;
    float xs[SPRITE_MAX_SIDE] = {0};
    FLECK_ASSERT(side <= SPRITE_MAX_SIDE);
    for (int i = 0; i < side; i++)
        xs[i] = (float)(i * 2 + 1) / (float)side - 1;

    for (int row = 0; row < whole; row++)
        for (int column = 0; column < whole; column += side)
            sprite_paint_row(sprite, xs, column, row, pixels + (size_t)row * (size_t)whole * 4);
}

void fleck_sprite_fill(const sprite_canvas *canvas, sprite_shader *shader)
{
    const float texel = 2 / (float)canvas->side;
    uint8_t *pixel = canvas->pixels;
    for (int row = 0; row < canvas->side; row++) {
        for (int column = 0; column < canvas->side; column++) {
            float color[4] = {1, 1, 1, 1};
            shader(
                (sprite_point){((float)column + 0.5F) * texel - 1, 1 - ((float)row + 0.5F) * texel},
                color);
            for (int channel = 0; channel < 4; channel++)
                *pixel++ = sprite_byte(color[channel]);
        }
    }
}

static bool sprite_run_painter(const sprite_painter *painter, uint8_t *pixels,
                               const fleck_allocator *allocator)
{
    const sprite_canvas canvas = {pixels, painter->side,
                                  fleck_allocate(allocator, SPRITE_SCRATCH * sizeof(float))};
    if (!canvas.scratch)
        return false;

    painter->paint(&canvas, painter->variant);
    fleck_release(allocator, canvas.scratch, SPRITE_SCRATCH * sizeof(float));
    return true;
}

bool fleck_sprite_add(fleck_description *description, int index, const char *name,
                      fleck_error *error)
{
    const sprite_painter *painter = sprite_painter_at(index);
    const int whole =
        painter ? painter->side : sprite_table[index].side * sprite_table[index].columns;
    const size_t bytes = (size_t)whole * (size_t)whole * 4;
    fleck_owner *owner;
    uint8_t *pixels = fleck_owner_create(&description->allocator, bytes, &owner);
    if (!pixels)
        return fleck_fail_memory(error, NULL);

    for (size_t i = 0; i < bytes; i += 4)
        memcpy(pixels + i, (const uint8_t[]){255, 255, 255, 0}, 4);
    if (!painter) {
        sprite_paint_sheet(&sprite_table[index], pixels);
    } else if (!sprite_run_painter(painter, pixels, &description->allocator)) {
        fleck_owner_release(owner);
        return fleck_fail_memory(error, NULL);
    }

    const uint32_t counts[2] = {(uint32_t)whole, (uint32_t)whole};
    fleck_content content = fleck_content_view(FLECK_ASSET_IMAGE, counts, pixels);
    content.owner = owner;
    const bool added =
        fleck_description_add_content(description, FLECK_ASSET_IMAGE, name, &content, error);
    fleck_owner_release(owner);
    return added;
}
