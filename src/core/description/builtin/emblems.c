// The built-in textures of combat and magic: slashes, bursts, cracks, runes and pixel art.
#include "sprites.h"

// Raises the alpha under a line whose half width goes from `widths[0]` to `widths[1]`. A faint
// halo as wide as `halo` lies about it.
static void emblem_stroke(const sprite_canvas *canvas, sprite_point from, sprite_point to,
                          const float widths[2], float halo)
{
    const float scale = (float)canvas->side / 2,
                reach = FLECK_MAX(widths[0], widths[1]) + halo + 2 / scale;
    const int left = (int)((FLECK_MIN(from.x, to.x) - reach + 1) * scale),
              right = (int)((FLECK_MAX(from.x, to.x) + reach + 1) * scale),
              top = (int)((1 - FLECK_MAX(from.y, to.y) - reach) * scale),
              bottom = (int)((1 - FLECK_MIN(from.y, to.y) + reach) * scale);
    const float run = to.x - from.x, rise = to.y - from.y,
                squared = run * run + rise * rise + 1e-9F;

    for (int row = FLECK_MAX(top, 0); row <= FLECK_MIN(bottom, canvas->side - 1); row++) {
        for (int column = FLECK_MAX(left, 0); column <= FLECK_MIN(right, canvas->side - 1);
             column++) {
            const float x = ((float)column + 0.5F) / scale - 1 - from.x,
                        y = 1 - ((float)row + 0.5F) / scale - from.y;
            const float along = sprite_unit((x * run + y * rise) / squared);
            const float distance = sprite_length(x - run * along, y - rise * along) - widths[0] -
                                   (widths[1] - widths[0]) * along;
            const float glow = 0.22F * sprite_bell(FLECK_MAX(distance, 0) / halo);
            const uint8_t alpha = sprite_byte(FLECK_MAX(0.5F - distance * scale, glow));
            uint8_t *pixel =
                canvas->pixels + 4 * ((size_t)row * (size_t)canvas->side + (size_t)column);
            pixel[3] = FLECK_MAX(pixel[3], alpha);
        }
    }
}

static sprite_point emblem_step(sprite_point from, sprite_point direction, float distance)
{
    return (sprite_point){from.x + direction.x * distance, from.y + direction.y * distance};
}

static sprite_point emblem_polar(float radius, float turns)
{
    return emblem_step((sprite_point){0, 0}, sprite_direction(turns), radius);
}

// A crack wanders outward, thins, and sometimes forks.
static void emblem_crack(const sprite_canvas *canvas, sprite_point from, float turns, float width,
                         uint32_t key)
{
    for (uint32_t step = 0; width > 0.002F; step++) {
        const float heading = turns + 0.2F * (fleck_sample(key, 3 * step) - 0.5F);
        const sprite_point to = emblem_step(from, sprite_direction(heading),
                                            0.05F + 0.06F * fleck_sample(key, 3 * step + 1));
        const float radius = sprite_length(to.x, to.y);
        if (radius > 0.93F)
            return;

        const float widths[2] = {width,
                                 FLECK_MIN(width * 0.86F - 0.0006F, 0.05F * (0.95F - radius))};
        emblem_stroke(canvas, from, to, widths, 0.01F + 2 * width);
        const float fork = fleck_sample(key, 3 * step + 2);
        if (fork < 0.36F)
            emblem_crack(canvas, to, turns + (fork < 0.18F ? 0.14F : -0.14F), width * 0.5F,
                         fleck_mix2(key, step));
        from = to;
        width = widths[1];
    }
}

static void emblem_cracks(const sprite_canvas *canvas, int count)
{
    for (int i = 0; i < count; i++) {
        const uint32_t key = fleck_mix((uint32_t)i + 7);
        emblem_crack(canvas, (sprite_point){0, 0},
                     ((float)i + 0.5F * fleck_sample(key, 99)) / (float)count,
                     0.018F + 0.014F * fleck_sample(key, 98), key);
    }
}

// A rune is a path through a grid of three columns and five rows. A letter names a point, by rows
// from the top left, and a space lifts the pen.
static const char *const emblem_rune_paths[16] = {
    "bn dfj", "amo dfj",   "nbf hl", "aoh cmh", "bdhfb hn", "macg",    "bk gi mko", "mbo gi",
    "cgo bh", "ac bk jnl", "mafco",  "bgnib",   "mafgo",    "acg gim", "am cgo",    "amcoa"};

static void emblem_rune(const sprite_canvas *canvas, int rune, sprite_point middle, sprite_point up,
                        float half_height)
{
    const float widths[2] = {half_height * 0.1F, half_height * 0.1F};
    const sprite_point right = {up.y, -up.x};
    sprite_point last = middle;
    bool down = false;
    for (const char *letter = emblem_rune_paths[rune % 16]; *letter; letter++) {
        const int column = (*letter - 'a') % 3 - 1, row = 2 - (*letter - 'a') / 3;
        const sprite_point next =
            emblem_step(emblem_step(middle, right, (float)column * half_height * 0.55F), up,
                        (float)row * half_height / 2);
        if (down && *letter != ' ')
            emblem_stroke(canvas, last, next, widths, half_height * 0.4F);
        down = *letter != ' ';
        last = next;
    }
}

static void emblem_runes(const sprite_canvas *canvas, int columns)
{
    const float cell = 2 / (float)columns;
    for (int row = 0; row < columns; row++)
        for (int column = 0; column < columns; column++)
            emblem_rune(
                canvas, row * columns + column,
                (sprite_point){((float)column + 0.5F) * cell - 1, 1 - ((float)row + 0.5F) * cell},
                (sprite_point){0, 1}, cell * 0.3F);
}

// Joins every `skip`th of so many corners on a circle. Many corners make the circle itself.
static void emblem_polygon(const sprite_canvas *canvas, sprite_point middle, float radius,
                           int corners, int skip, float width)
{
    for (int i = 0; i < corners; i++) {
        const float turns = 0.25F + (float)i / (float)corners;
        emblem_stroke(
            canvas, emblem_step(middle, sprite_direction(turns), radius),
            emblem_step(middle, sprite_direction(turns + (float)skip / (float)corners), radius),
            (const float[]){width, width}, 0.025F);
    }
}

static void emblem_rune_ring(const sprite_canvas *canvas, int runes)
{
    const sprite_point middle = {0, 0};
    emblem_polygon(canvas, middle, 0.96F, 96, 1, 0.008F);
    emblem_polygon(canvas, middle, 0.925F, 96, 1, 0.003F);
    emblem_polygon(canvas, middle, 0.745F, 96, 1, 0.005F);
    for (int i = 0; i < runes; i++) {
        const sprite_point up = sprite_direction((float)i / (float)runes);
        emblem_rune(canvas, i * 7, emblem_step(middle, up, 0.835F), up, 0.055F);
    }
}

static void emblem_sigil(const sprite_canvas *canvas, int points)
{
    const sprite_point middle = {0, 0};
    emblem_polygon(canvas, middle, 0.95F, 96, 1, 0.005F);
    emblem_polygon(canvas, middle, 0.95F, points, 3, 0.007F);
    emblem_polygon(canvas, middle, 0.95F, points, 1, 0.003F);
    emblem_polygon(canvas, middle, 0.2F, 48, 1, 0.007F);
    emblem_rune(canvas, 4, middle, (sprite_point){0, 1}, 0.12F);
    for (int i = 0; i < points; i++) {
        const float turns = 0.25F + ((float)i + 0.5F) / (float)points;
        emblem_polygon(canvas, emblem_polar(0.62F, turns), 0.125F, 32, 1, 0.004F);
        emblem_rune(canvas, 2 * i + 1, emblem_polar(0.62F, turns), sprite_direction(turns), 0.068F);
    }
}

// Spikes of uneven length. The alpha rises toward the middle, so that erosion shrinks it.
static void emblem_burst(sprite_point at, float color[4])
{
    enum { SPIKES = 11 };
    static const float directions[SPIKES][3] = {
        {1, 0.05F, 0.98F},      {0.8F, 0.6F, 0.62F},    {0.37F, 0.93F, 0.9F},
        {-0.1F, 0.99F, 0.58F},  {-0.62F, 0.78F, 0.97F}, {-0.97F, 0.24F, 0.66F},
        {-0.95F, -0.3F, 0.92F}, {-0.6F, -0.8F, 0.56F},  {-0.15F, -0.99F, 0.95F},
        {0.4F, -0.92F, 0.6F},   {0.79F, -0.61F, 0.8F}};
    color[3] = 0;
    for (int i = 0; i < SPIKES; i++) {
        const float along = at.x * directions[i][0] + at.y * directions[i][1],
                    across = fabsf(at.x * directions[i][1] - at.y * directions[i][0]);
        const float depth = 1 - (along > 0 ? along / directions[i][2] : -6 * along) - across * 6.5F;
        color[3] = FLECK_MAX(color[3], depth * 1.3F);
    }
}

// For a ring: its tip is on the right, its sharp edge at the top, and fibres trail behind.
static void emblem_slash(sprite_point at, float color[4])
{
    const float u = (at.x + 1) / 2, v = (1 - at.y) / 2;
    const float depth = 0.05F + 7.5F * u * u * (1 - u) * 0.82F;
    const float fibres = fleck_sprite_noise(u * 1.5F, v * 13, 64, 64, 3, 90);
    const float body = sprite_unit(1 - v / depth);
    color[3] =
        (body * body * 0.75F + body * (0.3F + 0.55F * fibres) + 0.5F * sprite_bell(v / 0.12F)) *
        sprite_ramp(0, 0.03F, v) * sprite_ramp(0, 0.55F, u) * sprite_ramp(1, 0.95F, u);
}

// A cartoon cloud of round lobes. Its red is its shading, and its alpha rises inward.
static void emblem_puff(sprite_point at, float color[4])
{
    // From the back to the front.
    static const float lobes[][3] = {{0.1F, 0.48F, 0.46F}, {-0.52F, 0.26F, 0.36F},
                                     {0.58F, 0.1F, 0.36F}, {-0.05F, 0.02F, 0.58F},
                                     {0.4F, -0.42F, 0.4F}, {-0.42F, -0.4F, 0.46F}};
    float shade = 0.3F;
    color[3] = 0;
    for (int i = 0; i < FLECK_COUNT_OF(lobes); i++) {
        const float x = (at.x - lobes[i][0]) / lobes[i][2], y = (at.y - lobes[i][1]) / lobes[i][2];
        const float inside = 1 - x * x - y * y;
        if (inside <= 0)
            continue;
        color[3] += 0.8F * inside * (1 - color[3]);
        shade = 0.42F + 0.36F * y - 0.2F * x + 0.25F * sqrtf(inside) + 0.12F * at.y;
    }
    color[0] = color[1] = color[2] = shade;
}

// A ragged blot, for burns and stains.
static void emblem_scorch(sprite_point at, float color[4])
{
    const float radius = sprite_length(at.x, at.y) + 1e-6F;
    const float rays = fleck_sprite_noise(at.x / radius * 4, at.y / radius * 4, 64, 64, 3, 94);
    const float grain = fleck_sprite_noise(at.x * 5, at.y * 5, 64, 64, 3, 98);
    color[3] = sprite_ramp(0.9F, 0.15F, radius * (1 + 0.35F * rays) + 0.13F * grain) *
               sprite_ramp(1, 0.8F, radius);
}

// Round at the top, which leads, and pointed behind.
static void emblem_drop(sprite_point at, float color[4])
{
    const float tail = sprite_unit((at.y + 0.96F) / 1.41F), head = FLECK_MAX(at.y - 0.45F, 0);
    const float inside =
        0.5F * tail * (1.5F - 0.5F * tail * tail) - sprite_length(at.x * 0.6F, head);
    color[3] = sprite_ramp(0, 0.05F, inside);
    color[0] = color[1] = color[2] =
        0.78F + 0.4F * sprite_bell(sprite_length(at.x + 0.25F, at.y - 0.55F) / 0.4F);
}

// Sixteen frames of 32 pixels: a ball of fire that swells, hollows and breaks up. Its red is its
// heat.
static void emblem_pixel_blast(sprite_point at, float color[4])
{
    const float column = floorf((at.x + 1) * 2), row = floorf((1 - at.y) * 2);
    const float time = (row * 4 + column + 0.5F) / 16, rest = 1 - time;
    const float x = ((at.x + 1) * 2 - column) * 2 - 1, y = 1 - ((1 - at.y) * 2 - row) * 2;
    const float swell = 0.88F - 0.62F * rest * rest * rest * rest;
    const float lumps =
        fleck_sprite_noise(x / swell * 2.2F, y / swell * 2.2F - time, 64, 64, 1, 102);
    const float radius = sprite_length(x, y) / swell - 0.25F * lumps;
    const float hollow = sprite_length(x, y + 0.3F) / swell + 0.8F * lumps - (time - 0.45F) * 3.1F;

    color[3] = radius < 0.95F && (hollow > 0 || time < 0.4F) ? 1 : 0;
    color[0] = color[1] = color[2] =
        1.3F - 0.5F * radius * radius - 1.35F * time + 0.3F * lumps + 0.1F * y;
}

// Four frames of 9 pixels: a dot that opens into a cross, and leaves its four tips.
static void emblem_pixel_sparkle(sprite_point at, float color[4])
{
    const int column = (int)((at.x + 1) * 9), row = (int)((1 - at.y) * 9);
    const int frame = row / 9 * 2 + column / 9;
    const int x = FLECK_MAX(column % 9 - 4, 4 - column % 9),
              y = FLECK_MAX(row % 9 - 4, 4 - row % 9);
    static const int arms[4][2] = {{0, 1}, {0, 3}, {1, 3}, {3, 3}};
    const bool on_arm = x * y == 0 && x + y >= arms[frame][0] && x + y <= arms[frame][1];
    color[3] = on_arm || (frame == 1 && x * y == 1) ? 1 : 0;
}

static sprite_shader *const emblem_shaders[] = {
    emblem_burst, emblem_slash,       emblem_puff,         emblem_scorch,
    emblem_drop,  emblem_pixel_blast, emblem_pixel_sparkle};

static void emblem_paint(const sprite_canvas *canvas, int variant)
{
    fleck_sprite_fill(canvas, emblem_shaders[variant]);
}

const sprite_painter fleck_emblems[] = {
    {"burst", 256, emblem_paint, 0},        {"slash", 256, emblem_paint, 1},
    {"puff", 256, emblem_paint, 2},         {"scorch", 128, emblem_paint, 3},
    {"drop", 64, emblem_paint, 4},          {"pixel_blast", 128, emblem_paint, 5},
    {"pixel_sparkle", 18, emblem_paint, 6}, {"cracks", 384, emblem_cracks, 9},
    {"runes", 256, emblem_runes, 4},        {"rune_ring", 512, emblem_rune_ring, 32},
    {"sigil", 512, emblem_sigil, 7},        {NULL, 0, NULL, 0},
};
