// Scalar maths with the same bits on every machine. Of libm the core uses only what IEEE 754
// defines exactly: square root, floor, ceiling and absolute value.
#ifndef FLECK_MATHS_H
#define FLECK_MATHS_H

#include "platform.h"

#include "fleck/base.h"

#include <math.h>

#define FLECK_TAU 6.283185307179586

// Angles are in turns, which reduce exactly.
double fleck_sine(double turns);
double fleck_cosine(double turns);
double fleck_exp(double x);
double fleck_log(double x); // x > 0

// The sRGB transfer function, each way. kernels/simd/numbers.inl has it over `wide`.
FLECK_API double fleck_srgb_to_linear(double value);
FLECK_API double fleck_linear_to_srgb(double value);

static inline uint32_t fleck_mix(uint32_t bits)
{
    bits = (bits ^ (bits >> 16)) * 0x21F0AAADU;
    bits = (bits ^ (bits >> 15)) * 0x735A2D97U;
    return bits ^ (bits >> 15);
}

static inline uint32_t fleck_mix2(uint32_t a, uint32_t b)
{
    return fleck_mix(fleck_mix(a + 0x9E3779B9U) ^ b);
}

// Uniform in [0, 1), as wide_random gives it. `salt` must be well mixed.
static inline float fleck_sample(uint32_t key, uint32_t salt)
{
    return (float)(fleck_mix(key ^ salt) >> 8) * 0x1p-24F;
}

static inline fleck_vec3 vec3_of(const float parts[3])
{
    return (fleck_vec3){parts[0], parts[1], parts[2]};
}

static inline bool vec3_equal(fleck_vec3 a, fleck_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline fleck_vec3 vec3_add(fleck_vec3 a, fleck_vec3 b)
{
    return (fleck_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline fleck_vec3 vec3_sub(fleck_vec3 a, fleck_vec3 b)
{
    return (fleck_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline fleck_vec3 vec3_scale(fleck_vec3 a, float factor)
{
    return (fleck_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline fleck_vec3 vec3_mix(fleck_vec3 a, fleck_vec3 b, float fraction)
{
    return vec3_add(a, vec3_scale(vec3_sub(b, a), fraction));
}

static inline fleck_vec3 vec3_abs(fleck_vec3 a)
{
    return (fleck_vec3){fabsf(a.x), fabsf(a.y), fabsf(a.z)};
}

static inline float vec3_dot(fleck_vec3 a, fleck_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline fleck_vec3 vec3_cross(fleck_vec3 a, fleck_vec3 b)
{
    return (fleck_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float vec3_length(fleck_vec3 a)
{
    return sqrtf(vec3_dot(a, a));
}

// `otherwise` stands in for a vector that is too short to have a direction.
static inline fleck_vec3 vec3_unit(fleck_vec3 a, fleck_vec3 otherwise)
{
    float length = vec3_length(a);
    return length > 1e-12F ? vec3_scale(a, 1 / length) : otherwise;
}

// An affine map: the images of the three axes and of the origin.
typedef struct fleck_affine {
    fleck_vec3 x, y, z, origin;
} fleck_affine;

#define FLECK_IDENTITY ((fleck_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

static inline fleck_vec3 affine_vector(const fleck_affine *matrix, fleck_vec3 vector)
{
    return vec3_add(vec3_add(vec3_scale(matrix->x, vector.x), vec3_scale(matrix->y, vector.y)),
                    vec3_scale(matrix->z, vector.z));
}

static inline fleck_vec3 affine_point(const fleck_affine *matrix, fleck_vec3 point)
{
    return vec3_add(affine_vector(matrix, point), matrix->origin);
}

static inline float affine_determinant(const fleck_affine *matrix)
{
    return vec3_dot(vec3_cross(matrix->x, matrix->y), matrix->z);
}

static inline bool transforms_equal(const fleck_transform *a, const fleck_transform *b)
{
    const fleck_quat p = a->rotation, q = b->rotation;
    return vec3_equal(a->position, b->position) && vec3_equal(a->scale, b->scale) && p.x == q.x &&
           p.y == q.y && p.z == q.z && p.w == q.w;
}

FLECK_API fleck_affine fleck_affine_of(const fleck_transform *transform);
fleck_affine fleck_affine_euler(fleck_vec3 degrees); // about the fixed axes: X, then Y, then Z
FLECK_API fleck_affine fleck_affine_multiply(const fleck_affine *outer, const fleck_affine *inner);
FLECK_API fleck_affine
fleck_affine_inverse(const fleck_affine *matrix); // all zeros if there is none
fleck_transform fleck_transform_mix(const fleck_transform *a, const fleck_transform *b,
                                    float fraction);

#endif
