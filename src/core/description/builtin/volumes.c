// The built-in sheets of smoke and of a fireball, with their normals, motion and six-way lighting.
// A cloud is a few hundred balls, small ones rolling on large ones, seen as a field of heights.
#include "sprites.h"

#include <string.h>

enum {
    VOLUME_COLUMNS = 4,
    VOLUME_FRAMES = 16,
    VOLUME_TEXELS = SPRITE_VOLUME_SIDE * SPRITE_VOLUME_SIDE
};
enum { VOLUME_COLOR, VOLUME_NORMAL, VOLUME_MOTION, VOLUME_POSITIVE, VOLUME_NEGATIVE, VOLUME_MAPS };

// The default `strength` of motion vectors, as a fraction of a frame.
#define VOLUME_MOTION_STRENGTH 0.1F
#define VOLUME_TEXEL (2.F / SPRITE_VOLUME_SIDE)

// One frame. Until it is resolved, `height` and `motion` are sums weighted toward the front.
typedef struct volume_frame {
    float height[VOLUME_TEXELS], thickness[VOLUME_TEXELS], motion[2][VOLUME_TEXELS];
    float alpha[VOLUME_TEXELS], grain[VOLUME_TEXELS];
    float light[2][VOLUME_TEXELS]; // what reaches a texel along x and along y
} volume_frame;

_Static_assert(sizeof(volume_frame) <= SPRITE_SCRATCH * sizeof(float), "a frame fits the scratch");

typedef struct volume_ball {
    fleck_vec3 center, next; // in this frame and the next, before the cloud swells
    float radius;
} volume_ball;

typedef struct volume_clock {
    bool fire;
    float time, swell, next_swell;
} volume_clock;

static float volume_swell(bool fire, float time)
{
    const float rest = 1 - time;
    return fire ? 0.97F - 0.47F * rest * rest * rest : 0.97F - 0.3F * rest * rest;
}

static void volume_splat(volume_frame *frame, const volume_ball *ball, const volume_clock *clock)
{
    const fleck_vec3 center = vec3_scale(ball->center, clock->swell);
    const fleck_vec3 move = vec3_sub(vec3_scale(ball->next, clock->next_swell), center);
    const float radius = ball->radius * clock->swell, growth = clock->next_swell / clock->swell - 1;
    const int last = SPRITE_VOLUME_SIDE - 1;
    const int left = (int)((center.x - radius + 1) / VOLUME_TEXEL),
              right = (int)((center.x + radius + 1) / VOLUME_TEXEL);
    const int top = (int)((1 - center.y - radius) / VOLUME_TEXEL),
              bottom = (int)((1 - center.y + radius) / VOLUME_TEXEL);

    for (int row = FLECK_MAX(top, 0); row <= FLECK_MIN(bottom, last); row++) {
        const float y = 1 - ((float)row + 0.5F) * VOLUME_TEXEL - center.y;
        for (int column = FLECK_MAX(left, 0); column <= FLECK_MIN(right, last); column++) {
            const float x = ((float)column + 0.5F) * VOLUME_TEXEL - 1 - center.x;
            const float inside = FLECK_MAX(1 - (x * x + y * y) / (radius * radius), 0);
            const int at = row * SPRITE_VOLUME_SIDE + column;

            // The 16th root of a sum of 16th powers is a smooth maximum.
            float weight = 1 + (center.z + radius * sqrtf(inside)) / 2;
            for (int i = 0; i < 4; i++)
                weight *= weight;
            weight *= inside * inside;
            frame->height[at] += weight;
            frame->motion[0][at] += weight * (move.x + x * growth);
            frame->motion[1][at] += weight * (move.y + y * growth);
            frame->thickness[at] += radius * inside;
        }
    }
}

// A direction that turns outward and back, as the skin of a billow does.
static fleck_vec3 volume_rolled(fleck_vec3 direction, fleck_vec3 outward, float turns)
{
    const fleck_vec3 axis = vec3_unit(fleck_xyz(-outward.y, outward.x, 0), fleck_xyz(1, 0, 0));
    const sprite_point turn = sprite_direction(turns);
    return vec3_add(
        vec3_add(vec3_scale(direction, turn.x), vec3_scale(vec3_cross(axis, direction), turn.y)),
        vec3_scale(axis, vec3_dot(axis, direction) * (1 - turn.x)));
}

static void volume_grow(volume_frame *frame, const volume_ball *ball, const volume_clock *clock,
                        int depth, uint32_t key)
{
    static const int children[3] = {11, 7, 4};
    volume_splat(frame, ball, clock);

    for (int i = 0; depth < 3 && i < children[depth]; i++) {
        // The golden angle spreads them evenly over their parent.
        const uint32_t own = fleck_mix2(key, (uint32_t)i);
        const float z = 1 - (2 * (float)i + 1) / (float)children[depth], across = sqrtf(1 - z * z);
        const sprite_point around = sprite_direction(0.381966F * (float)i + fleck_sample(key, 0) +
                                                     0.1F * fleck_sample(own, 1));
        const fleck_vec3 direction = {around.x * across, around.y * across, z};
        const float reach = ball->radius * (0.74F + 0.24F * fleck_sample(own, 2)),
                    roll = depth ? 0.22F : 0;

        const volume_ball child = {
            vec3_add(ball->center,
                     vec3_scale(volume_rolled(direction, ball->center, roll * clock->time), reach)),
            vec3_add(ball->next,
                     vec3_scale(volume_rolled(direction, ball->center,
                                              roll * (clock->time + 1.F / VOLUME_FRAMES)),
                                reach)),
            ball->radius * (0.45F + 0.2F * fleck_sample(own, 3))};
        if (depth == 0 || child.center.z > -0.5F)
            volume_grow(frame, &child, clock, depth + 1, own);
    }
}

static void volume_resolve(volume_frame *frame, const volume_clock *clock)
{
    const float thinning = clock->time * clock->time;
    for (int at = 0; at < VOLUME_TEXELS; at++) {
        if (frame->thickness[at] <= 0)
            continue;
        const int row = at / SPRITE_VOLUME_SIDE, column = at % SPRITE_VOLUME_SIDE;
        const float x = ((float)column + 0.5F) * VOLUME_TEXEL - 1,
                    y = 1 - ((float)row + 0.5F) * VOLUME_TEXEL;
        const float grain = fleck_sprite_noise(x / clock->swell * 4, y / clock->swell * 4, 64, 64,
                                               3, 110 + clock->fire);

        float root = frame->height[at] + 0.1F;
        frame->motion[0][at] /= frame->height[at] + 1e-12F;
        frame->motion[1][at] /= frame->height[at] + 1e-12F;
        for (int i = 0; i < 4; i++)
            root = sqrtf(root);
        frame->height[at] = (root - 0.866F) * 2 + 0.012F * grain;
        frame->grain[at] = grain;

        const float density =
            frame->thickness[at] / clock->swell * (1 + (0.5F + 1.3F * thinning) * grain) *
                (clock->fire ? 7 - 5.6F * clock->time : 2.6F - 1.9F * clock->time) -
            0.25F * thinning;
        const float depth =
            FLECK_MAX(density, 0) * sprite_ramp(0.99F, 0.85F, FLECK_MAX(fabsf(x), fabsf(y)));
        frame->alpha[at] = 1 - 1 / (1 + depth * (0.4F + depth * (1 + depth)));
    }
}

// How much light reaches each texel from one side: hills shade what lies behind them.
static void volume_sweep(volume_frame *frame, int axis, bool from_start)
{
    const int along = axis ? SPRITE_VOLUME_SIDE : 1, across = axis ? 1 : SPRITE_VOLUME_SIDE;
    for (int line = 0; line < SPRITE_VOLUME_SIDE; line++) {
        float horizon = 0, crossed = 0;
        for (int i = 0; i < SPRITE_VOLUME_SIDE; i++) {
            const int at = line * across + (from_start ? i : SPRITE_VOLUME_SIDE - 1 - i) * along;
            horizon = FLECK_MAX(horizon - 0.3F * VOLUME_TEXEL, frame->height[at]);
            crossed += frame->alpha[at] * VOLUME_TEXEL;
            frame->light[axis][at] =
                1 / (1 + 4 * (horizon - frame->height[at]) + 1.1F * crossed * crossed);
        }
    }
}

// The height at an offset from a texel, within the frame.
static float volume_height(const volume_frame *frame, int at, int right, int up)
{
    const int column = FLECK_CLAMP(at % SPRITE_VOLUME_SIDE + right, 0, SPRITE_VOLUME_SIDE - 1),
              row = FLECK_CLAMP(at / SPRITE_VOLUME_SIDE - up, 0, SPRITE_VOLUME_SIDE - 1);
    return frame->height[row * SPRITE_VOLUME_SIDE + column];
}

// Thin smoke has little surface, so its normal leans less.
static fleck_vec3 volume_normal(const volume_frame *frame, int at)
{
    const float lean = frame->alpha[at] * 0.8F / (2 * VOLUME_TEXEL);
    return vec3_unit(
        fleck_xyz((volume_height(frame, at, -1, 0) - volume_height(frame, at, 1, 0)) * lean,
                  (volume_height(frame, at, 0, -1) - volume_height(frame, at, 0, 1)) * lean, 1),
        fleck_xyz(0, 0, 1));
}

// From 0 on a crest to 1 in a crease.
static float volume_crease(const volume_frame *frame, int at)
{
    const float around = volume_height(frame, at, 4, 1) + volume_height(frame, at, -4, -1) +
                         volume_height(frame, at, -1, 4) + volume_height(frame, at, 1, -4);
    return sprite_ramp(-0.05F, 0.09F, around / 4 - frame->height[at]);
}

// The crests cool first, and fire stays longest in the creases and the middle.
static float volume_heat(const volume_frame *frame, int at, const volume_clock *clock)
{
    const float core = sprite_unit(frame->thickness[at] / clock->swell);
    const float heat = 0.45F + 0.5F * core + 0.45F * volume_crease(frame, at) * core +
                       0.22F * frame->grain[at] - (clock->fire ? 1.45F : 2.2F) * clock->time;
    return sprite_unit(heat * 0.85F);
}

static void volume_texel(const volume_frame *frame, int at, int map, const volume_clock *clock,
                         float color[4])
{
    const fleck_vec3 normal = volume_normal(frame, at);
    const float alpha = frame->alpha[at], open = 1 - 0.4F * alpha * volume_crease(frame, at);
    const float sign = map == VOLUME_POSITIVE ? 1.F : -1.F;
    color[3] = 1;

    if (map == VOLUME_NORMAL) {
        color[0] = 0.5F + normal.x / 2;
        color[1] = 0.5F + normal.y / 2;
        color[2] = 0.5F + normal.z / 2;
    } else if (map == VOLUME_MOTION) {
        // A frame is two units across, and a channel's range stands for two strengths.
        color[0] = 0.5F + frame->motion[0][at] / (4 * VOLUME_MOTION_STRENGTH);
        color[1] = 0.5F + frame->motion[1][at] / (4 * VOLUME_MOTION_STRENGTH);
        color[2] = 0;
    } else if (map == VOLUME_COLOR) {
        const float heat = clock->fire ? volume_heat(frame, at, clock) : 0;
        const float grey = clock->fire ? (0.22F + 0.1F * normal.y) * open : open + 0.1F;
        color[0] = grey + sprite_ramp(0, 0.4F, heat);
        color[1] = grey * (1 - heat) + 0.95F * sprite_ramp(0.1F, 0.95F, heat);
        color[2] = grey * (1 - sprite_ramp(0, 0.3F, heat)) + 0.8F * sprite_ramp(0.6F, 1.1F, heat);
        color[3] = alpha;
    } else {
        const float through = 1 / (1 + 5 * frame->thickness[at] * alpha * alpha * alpha);
        color[0] = frame->light[0][at] * (0.7F + 0.42F * sign * normal.x) * (0.5F + open / 2);
        color[1] = frame->light[1][at] * (0.7F + 0.42F * sign * normal.y) * (0.5F + open / 2);
        color[2] = map == VOLUME_POSITIVE ? through : (0.55F + 0.4F * normal.z) * open;
        color[3] = map == VOLUME_POSITIVE ? alpha : volume_heat(frame, at, clock);
    }
}

static void volume_paint(const sprite_canvas *canvas, int variant)
{
    volume_frame *frame = (volume_frame *)canvas->scratch;
    const int map = variant % VOLUME_MAPS;
    const bool fire = variant >= VOLUME_MAPS;
    FLECK_ASSERT(canvas->side == VOLUME_COLUMNS * SPRITE_VOLUME_SIDE);

    for (int index = 0; index < VOLUME_FRAMES; index++) {
        const float time = (float)index / VOLUME_FRAMES;
        const volume_clock clock = {fire, time, volume_swell(fire, time),
                                    volume_swell(fire, time + 1.F / VOLUME_FRAMES)};
        memset(frame, 0, sizeof *frame);
        volume_grow(frame, &(volume_ball){.radius = 0.6F}, &clock, 0, fire ? 5 : 11);
        volume_resolve(frame, &clock);
        if (map >= VOLUME_POSITIVE) {
            volume_sweep(frame, 0, map == VOLUME_NEGATIVE);
            volume_sweep(frame, 1, map == VOLUME_POSITIVE);
        }

        for (int at = 0; at < VOLUME_TEXELS; at++) {
            const int row = index / VOLUME_COLUMNS * SPRITE_VOLUME_SIDE + at / SPRITE_VOLUME_SIDE,
                      column =
                          index % VOLUME_COLUMNS * SPRITE_VOLUME_SIDE + at % SPRITE_VOLUME_SIDE;
            float color[4];
            volume_texel(frame, at, map, &clock, color);
            for (int channel = 0; channel < 4; channel++)
                canvas->pixels[4 * (row * canvas->side + column) + channel] =
                    sprite_byte(color[channel]);
        }
    }
}

#define VOLUME_SHEET(name, variant)                                     \
    {                                                                   \
        name, VOLUME_COLUMNS *SPRITE_VOLUME_SIDE, volume_paint, variant \
    }

const sprite_painter fleck_volumes[] = {
    VOLUME_SHEET("billow", VOLUME_COLOR),
    VOLUME_SHEET("billow_normal", VOLUME_NORMAL),
    VOLUME_SHEET("billow_motion", VOLUME_MOTION),
    VOLUME_SHEET("billow_positive", VOLUME_POSITIVE),
    VOLUME_SHEET("billow_negative", VOLUME_NEGATIVE),
    VOLUME_SHEET("fireball", VOLUME_MAPS + VOLUME_COLOR),
    VOLUME_SHEET("fireball_normal", VOLUME_MAPS + VOLUME_NORMAL),
    VOLUME_SHEET("fireball_motion", VOLUME_MAPS + VOLUME_MOTION),
    VOLUME_SHEET("fireball_positive", VOLUME_MAPS + VOLUME_POSITIVE),
    VOLUME_SHEET("fireball_negative", VOLUME_MAPS + VOLUME_NEGATIVE),
    {NULL, 0, NULL, 0},
};
