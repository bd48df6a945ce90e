// Arithmetic that is built from the calls of any instruction set, and so is the same on all.

// Runs `i` over the vectors that hold `count` values; the last may have lanes to spare.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is the name that it declares
#define FOR_LANES(i, count) for (int i = 0, i##_end = (count); (i) < i##_end; (i) += WIDE_LANES)

// Runs `i` over `count` values one by one, in a loop so short that counting would be much of it.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FOR_UNROLLED(i, count) FLECK_UNROLL_FOUR for (ptrdiff_t i = 0; (i) < (count); (i)++)

#define wide_zero() wide_splat(0)
#define wide_one() wide_splat(1)
#define wide_greater(a, b) wide_less(b, a)
#define mask_any(mask) (mask_bits(mask) != 0)

// A set whose code is downloaded has fewer special forms of a loop, and calls what runs once for a
// block of particles.
#ifdef WIDE_SMALL_CODE
#define BLOCK_INLINE FLECK_NOINLINE
#else
#define WIDE_SMALL_CODE 0
#define BLOCK_INLINE FLECK_INLINE
#endif

// One set, in src/compute, records what a kernel does, to print it as a shader. So that playing
// compiles nothing, a recording must not branch on what the game can change: where a kernel does,
// to save time, it asks this too.
#ifndef WIDE_RECORDS
#define WIDE_RECORDS 0
// A splat of a word that, in a recording, only the GPU may know.
#define bits_broadcast(from) bits_splat(*(from))
// Says that gathers will read these words, which are not among the effect's own values.
#define wide_table(first, count, lasts) ((void)0)
#endif

// Whether a loop may have a second form for a common case. Both forms give the same bits.
#define WIDE_SPECIALIZES (!WIDE_SMALL_CODE && !WIDE_RECORDS)

#ifdef WIDE_LACKS_GATHER
static FLECK_INLINE wide wide_gather(const float *table, wide_bits index)
{
    uint32_t at[4];
    bits_store(at, index);
    const float values[4] = {table[at[0]], table[at[1]], table[at[2]], table[at[3]]};
    return wide_load(values);
}

#endif
#ifndef wide_lookup
#define wide_lookup wide_gather
#endif
#ifndef wide_lookup_four
#define wide_lookup_four wide_lookup
#endif

// As wide_gather, for indices that are in memory.
#ifndef wide_pick
#define wide_pick(table, indices) wide_gather(table, bits_load(indices))
#endif

// The value of a vector whose lanes are all alike.
#ifndef wide_first
#define wide_first wide_lowest
#endif

// `a` where the mask is set, or where it is not, and elsewhere 0.
#ifndef wide_where
#define wide_where(mask, a) wide_select(mask, a, wide_zero())
#define wide_unless(mask, a) wide_select(mask, wide_zero(), a)
#endif

#ifndef wide_equal
#define wide_equal(a, b) mask_and(wide_at_most(a, b), wide_at_most(b, a))
#endif

#ifndef wide_copy_row
// The 32 bytes of a record or an extra.
#define wide_copy_row(to, from) memmove(to, from, 32)
#endif

#ifndef WIDE_SCATTERS
// As wide_store_rows, but each lane's goes to `to` plus so many eight bytes as `places` gives,
// lowest lane first.
static FLECK_INLINE void wide_scatter_rows(void *to, const uint32_t *places, const wide words[8])
{
    _Alignas(64) char rows[WIDE_LANES][32];
    wide_store_rows(rows, words, false);
    FOR_UNROLLED(lane, WIDE_LANES)
    wide_copy_row((uint64_t *)to + places[lane], rows[lane]);
}
#endif

// 0, 1, 2 and so on.
static FLECK_INLINE wide wide_steps(void)
{
    static const float steps[FLECK_MAX_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                 8, 9, 10, 11, 12, 13, 14, 15};
    return wide_load(steps);
}

static FLECK_INLINE wide_mask mask_first(int count)
{
    return wide_less(wide_steps(), wide_splat((float)count));
}

static FLECK_INLINE wide wide_scale(wide a, float factor)
{
    return wide_mul(a, wide_splat(factor));
}

// a × b + c, rounded twice.
static FLECK_INLINE wide wide_mul_add(wide a, wide b, wide c)
{
    return wide_add(wide_mul(a, b), c);
}

static FLECK_INLINE wide wide_mix(wide a, wide b, wide fraction)
{
    return wide_mul_add(wide_sub(b, a), fraction, a);
}

static FLECK_INLINE wide wide_negate(wide a)
{
    return wide_sub(wide_zero(), a);
}

static FLECK_INLINE wide wide_abs(wide a)
{
    return bits_as_wide(bits_and(wide_as_bits(a), bits_splat(0x7FFFFFFF)));
}

// `a` with its sign turned where `sign` is negative.
static FLECK_INLINE wide wide_signed(wide a, wide sign)
{
    return bits_as_wide(
        bits_xor(wide_as_bits(a), bits_and(wide_as_bits(sign), bits_splat(0x80000000U))));
}

// NaN gives `low`.
static FLECK_INLINE wide wide_clamp(wide a, float low, float high)
{
    return wide_min(wide_max(a, wide_splat(low)), wide_splat(high));
}

// A quotient whose divisor is not negative, and may be 0.
static FLECK_INLINE wide wide_ratio(wide a, wide b)
{
    return wide_div(a, wide_max(b, wide_splat(1e-18F)));
}

// What has decayed this far is 0, so that nothing depends on the processor's denormal mode.
static FLECK_INLINE wide wide_snap(wide a)
{
    return wide_unless(wide_less(wide_abs(a), wide_splat(1e-12F)), a);
}

// Added to a number below 2^22, this leaves it rounded, and as an integer in the low bits.
#define WIDE_ROUNDER 0x1.8p23F

static FLECK_INLINE wide wide_round(wide a)
{
    return wide_sub(wide_add(a, wide_splat(WIDE_ROUNDER)), wide_splat(WIDE_ROUNDER));
}

static FLECK_INLINE wide_bits wide_to_bits(wide a)
{
    return bits_sub(wide_as_bits(wide_add(a, wide_splat(WIDE_ROUNDER))),
                    wide_as_bits(wide_splat(WIDE_ROUNDER)));
}

static FLECK_INLINE wide wide_floor(wide a)
{
    wide nearest = wide_round(a);
    return wide_select(wide_greater(nearest, a), wide_sub(nearest, wide_one()), nearest);
}

// From 0 up to `modulus`, for a whole `a`.
static FLECK_INLINE wide wide_modulo(wide a, float modulus)
{
    wide turns = wide_floor(wide_div(wide_add(a, wide_splat(0.5F)), wide_splat(modulus)));
    return wide_clamp(wide_sub(a, wide_scale(turns, modulus)), 0, modulus - 1);
}

static FLECK_INLINE wide_bits bits_mix(wide_bits bits)
{
    bits = bits_mul(bits_xor(bits, bits_right(bits, 16)), bits_splat(0x21F0AAADU));
    bits = bits_mul(bits_xor(bits, bits_right(bits, 15)), bits_splat(0x735A2D97U));
    return bits_xor(bits, bits_right(bits, 15));
}

// Uniform in [0, 1).
static FLECK_INLINE wide wide_random(wide_bits key, uint32_t salt)
{
    return wide_scale(wide_from_bits(bits_right(bits_mix(bits_xor(key, bits_splat(salt))), 8)),
                      0x1p-24F);
}

static FLECK_INLINE wide wide_polynomial(wide x, const float *terms, int count)
{
    wide sum = wide_splat(terms[count - 1]);
    FLECK_UNROLL
    for (int i = count - 2; i >= 0; i--)
        sum = wide_mul_add(sum, x, wide_splat(terms[i]));
    return sum;
}

// Within a quarter turn of 0.
static FLECK_INLINE wide wide_near_sine(wide turns)
{
    static const float series[] = {1,           -1.F / 6,     1.F / 120,
                                   -1.F / 5040, 1.F / 362880, -1 / 39916800.F};
    wide x = wide_scale(turns, (float)FLECK_TAU);
    return wide_mul(x, wide_polynomial(wide_mul(x, x), series, 6));
}

static inline void wide_sine_cosine(wide turns, wide *sine, wide *cosine)
{
    wide folded = wide_snap(wide_clamp(wide_sub(turns, wide_round(turns)), -0.5F, 0.5F));
    wide size = wide_abs(folded);
    *sine = wide_signed(wide_near_sine(wide_min(size, wide_sub(wide_splat(0.5F), size))), folded);
    *cosine = wide_near_sine(wide_sub(wide_splat(0.25F), size));
}

// The angle of (x, y) from +X, in turns from -0.5 to 0.5.
static inline wide wide_angle(wide y, wide x)
{
    static const float series[] = {1, -1.F / 3, 1.F / 5, -1.F / 7, 1.F / 9, -1.F / 11, 1.F / 13};
    wide across = wide_abs(x), up = wide_abs(y);
    wide tangent = wide_ratio(wide_min(across, up), wide_max(across, up));
    // The tangent of half the angle is at most 0.42, where the series is quick.
    wide half = wide_div(
        tangent, wide_add(wide_one(), wide_sqrt(wide_mul_add(tangent, tangent, wide_one()))));
    wide turns = wide_scale(wide_mul(half, wide_polynomial(wide_mul(half, half), series, 7)),
                            (float)(2 / FLECK_TAU));
    turns = wide_select(wide_greater(up, across), wide_sub(wide_splat(0.25F), turns), turns);
    turns = wide_select(wide_less(x, wide_zero()), wide_sub(wide_splat(0.5F), turns), turns);
    return wide_signed(turns, y);
}

// Below -30 it is 0.
static inline wide wide_exp(wide x)
{
    static const float series[] = {1,        1,         1.F / 2,   1.F / 6,
                                   1.F / 24, 1.F / 120, 1.F / 720, 1.F / 5040};
    wide held = wide_clamp(x, -30, 80), doublings = wide_round(wide_scale(held, 1.44269504F));
    wide rest = wide_add(wide_sub(held, wide_scale(doublings, 0.693359375F)),
                         wide_scale(doublings, 2.12194440e-4F));
    wide power = bits_as_wide(bits_left(bits_add(wide_to_bits(doublings), bits_splat(127)), 23));
    return wide_select(wide_less(x, wide_splat(-30)), wide_zero(),
                       wide_mul(wide_polynomial(rest, series, 8), power));
}

// Of a number that is held to at least 1e-30.
static inline wide wide_log(wide x)
{
    static const float series[] = {2, 2.F / 3, 2.F / 5, 2.F / 7, 2.F / 9};
    // Splits x into a power of two and a factor between √½ and √2.
    const uint32_t root_half = 0x3F3504F3;
    wide_bits shifted =
        bits_add(wide_as_bits(wide_max(x, wide_splat(1e-30F))), bits_splat(0x3F800000 - root_half));
    wide doublings = wide_sub(wide_from_bits(bits_right(shifted, 23)), wide_splat(127));
    wide factor =
        bits_as_wide(bits_add(bits_and(shifted, bits_splat(0x7FFFFF)), bits_splat(root_half)));
    wide ratio = wide_div(wide_sub(factor, wide_one()), wide_add(factor, wide_one()));
    return wide_mul_add(ratio, wide_polynomial(wide_mul(ratio, ratio), series, 5),
                        wide_scale(doublings, 0.693147181F));
}

static FLECK_INLINE wide wide_power(wide base, wide exponent)
{
    return wide_exp(wide_mul(wide_log(base), exponent));
}

// The two of base/maths.h, for a vector.
static inline wide wide_srgb_to_linear(wide value)
{
    const wide base = wide_scale(wide_add(value, wide_splat(0.055F)), 1 / 1.055F);
    return wide_select(wide_at_most(value, wide_splat(0.04045F)), wide_scale(value, 1 / 12.92F),
                       wide_power(base, wide_splat(2.4F)));
}

static inline wide wide_linear_to_srgb(wide value)
{
    const wide root = wide_power(value, wide_splat(1 / 2.4F));
    return wide_select(wide_at_most(value, wide_splat(0.0031308F)), wide_scale(value, 12.92F),
                       wide_mul_add(root, wide_splat(1.055F), wide_splat(-0.055F)));
}

#ifndef WIDE_HAS_HALVES
// Rounds to the nearest half float, and to even at a tie, as the instructions of other sets do.
static FLECK_INLINE wide_bits wide_to_halves(wide value)
{
    wide size = wide_abs(value);
    wide_bits bits = wide_as_bits(size), odd = bits_and(bits_right(bits, 13), bits_splat(1));
    wide_bits normal =
        bits_right(bits_add(bits_add(bits, bits_splat(0xFFFU - (112U << 23))), odd), 13);
    wide_bits tiny =
        bits_sub(wide_as_bits(wide_add(size, wide_splat(0.5F))), bits_splat(126U << 23));
    wide either = wide_select(wide_less(size, wide_splat(0x1p-14F)), bits_as_wide(tiny),
                              bits_as_wide(normal));
    return bits_or(wide_as_bits(either),
                   bits_and(bits_right(wide_as_bits(value), 16), bits_splat(0x8000)));
}
#endif

#define WIDE_MAX_HALF 65504.F

// Two half floats in each lane, `low` first in memory. They must be within ±WIDE_MAX_HALF.
#ifndef WIDE_PACKS_HALVES
static FLECK_INLINE wide wide_pack_halves(wide low, wide high)
{
    return bits_as_wide(bits_or(wide_to_halves(low), bits_left(wide_to_halves(high), 16)));
}
#endif
