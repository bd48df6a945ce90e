#include "maths.h"

#include "fleck/pool.h"

#include <string.h>

double fleck_sine(double turns)
{
    // Folded into a quarter turn each way, where twelve terms of the series reach full precision.
    double folded = turns - floor(turns + 0.5);
    if (fabs(folded) > 0.25)
        folded = (folded > 0 ? 0.5 : -0.5) - folded;
    if (fabs(folded) == 0.25)
        return folded * 4;
    double x = folded * FLECK_TAU, sum = 1;
    FLECK_UNROLL
    for (int n = 22; n >= 2; n -= 2)
        sum = 1 - sum * (x * x / (n * (n + 1)));
    return x * sum;
}

double fleck_cosine(double turns)
{
    return fleck_sine(turns + 0.25);
}

#define LN_2 0.6931471805599453

double fleck_exp(double x)
{
    if (!(x > -700))
        return 0;
    x = x < 700 ? x : 700;
    double doublings = floor(x / LN_2 + 0.5), rest = x - doublings * LN_2, sum = 1, power;
    for (int n = 14; n >= 1; n--)
        sum = 1 + sum * (rest / n);
    uint64_t bits = (uint64_t)(doublings + 1023) << 52;
    memcpy(&power, &bits, sizeof power);
    return sum * power;
}

double fleck_log(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    int doublings = (int)(bits >> 52) - 1023;
    bits = (bits & 0xFFFFFFFFFFFFFU) | (uint64_t)1023 << 52;
    memcpy(&x, &bits, sizeof x);
    // log x = 2 atanh((x - 1) / (x + 1))
    double ratio = (x - 1) / (x + 1), sum = 0;
    for (int n = 33; n >= 1; n -= 2)
        sum = 1.0 / n + sum * (ratio * ratio);
    return 2 * ratio * sum + doublings * LN_2;
}

double fleck_srgb_to_linear(double value)
{
    return value <= 0.04045 ? value / 12.92 : fleck_exp(2.4 * fleck_log((value + 0.055) / 1.055));
}

double fleck_linear_to_srgb(double value)
{
    return value <= 0.0031308 ? value * 12.92 : 1.055 * fleck_exp(fleck_log(value) / 2.4) - 0.055;
}

float fleck_random(uint32_t key, uint32_t salt)
{
    return fleck_sample(key, fleck_mix2(salt, 0));
}

fleck_quat fleck_turn(fleck_vec3 axis, float angle_degrees)
{
    double half_turns = (double)angle_degrees / 720;
    axis = vec3_scale(vec3_unit(axis, fleck_xyz(0, 1, 0)), (float)fleck_sine(half_turns));
    return (fleck_quat){axis.x, axis.y, axis.z, (float)fleck_cosine(half_turns)};
}

fleck_affine fleck_affine_of(const fleck_transform *transform)
{
    fleck_quat q = transform->rotation;
    float norm = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    float s = norm > 1e-20F ? 2 / norm : 0;
    fleck_vec3 x = {1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + q.z * q.w),
                    s * (q.x * q.z - q.y * q.w)};
    fleck_vec3 y = {s * (q.x * q.y - q.z * q.w), 1 - s * (q.x * q.x + q.z * q.z),
                    s * (q.y * q.z + q.x * q.w)};
    fleck_vec3 z = {s * (q.x * q.z + q.y * q.w), s * (q.y * q.z - q.x * q.w),
                    1 - s * (q.x * q.x + q.y * q.y)};
    return (fleck_affine){vec3_scale(x, transform->scale.x), vec3_scale(y, transform->scale.y),
                          vec3_scale(z, transform->scale.z), transform->position};
}

fleck_affine fleck_affine_euler(fleck_vec3 degrees)
{
    if (degrees.x == 0 && degrees.y == 0 && degrees.z == 0)
        return FLECK_IDENTITY;
    const double turns[3] = {(double)degrees.x / 360, (double)degrees.y / 360,
                             (double)degrees.z / 360};
    float s[3], c[3];
    for (int i = 0; i < 3; i++) {
        s[i] = (float)fleck_sine(turns[i]);
        c[i] = (float)fleck_cosine(turns[i]);
    }
    return (fleck_affine){
        {c[1] * c[2], c[1] * s[2], -s[1]},
        {s[0] * s[1] * c[2] - c[0] * s[2], s[0] * s[1] * s[2] + c[0] * c[2], s[0] * c[1]},
        {c[0] * s[1] * c[2] + s[0] * s[2], c[0] * s[1] * s[2] - s[0] * c[2], c[0] * c[1]},
        {0, 0, 0}};
}

fleck_affine fleck_affine_multiply(const fleck_affine *outer, const fleck_affine *inner)
{
    return (fleck_affine){affine_vector(outer, inner->x), affine_vector(outer, inner->y),
                          affine_vector(outer, inner->z), affine_point(outer, inner->origin)};
}

fleck_affine fleck_affine_inverse(const fleck_affine *matrix)
{
    float determinant = affine_determinant(matrix);
    float factor = fabsf(determinant) > 1e-24F ? 1 / determinant : 0;
    fleck_vec3 a = vec3_scale(vec3_cross(matrix->y, matrix->z), factor);
    fleck_vec3 b = vec3_scale(vec3_cross(matrix->z, matrix->x), factor);
    fleck_vec3 c = vec3_scale(vec3_cross(matrix->x, matrix->y), factor);
    fleck_affine inverse = {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {0, 0, 0}};
    inverse.origin = vec3_scale(affine_vector(&inverse, matrix->origin), -1);
    return inverse;
}

fleck_transform fleck_transform_mix(const fleck_transform *a, const fleck_transform *b,
                                    float fraction)
{
    if (fraction >= 1)
        return *b;
    fleck_quat p = a->rotation, q = b->rotation;
    // The shorter way round; fleck_affine_of needs no unit length.
    float sign = p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w < 0 ? -1.0F : 1.0F;
    fleck_quat rotation = {p.x + (sign * q.x - p.x) * fraction, p.y + (sign * q.y - p.y) * fraction,
                           p.z + (sign * q.z - p.z) * fraction,
                           p.w + (sign * q.w - p.w) * fraction};
    return (fleck_transform){vec3_mix(a->position, b->position, fraction), rotation,
                             vec3_mix(a->scale, b->scale, fraction)};
}
