// Curl noise: the curl of three fields of gradient noise on a simplex lattice, from their
// analytic derivatives.
typedef struct {
    fleck_scalar strength, frequency;
    double scroll;
    int octaves, quality, space;
    uint32_t salt;
    float gains[2]; // that make its root mean square 1: in space, and in the plane
} noise_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(noise) = {
    FLECK_FIELD(SCALAR, noise_module, strength, FLECK_REACH(SPEED), .initial = {1},
                .unit = "units/s", .help = "The root-mean-square speed that it adds."),
    FLECK_FIELD(SCALAR, noise_module, frequency, .initial = {1}, FLECK_AT_LEAST(0), .unit = "/unit",
                .help = "Higher makes smaller swirls."),
    FLECK_FIELD(INTEGER, noise_module, octaves, .initial = {1}, FLECK_WITHIN(1, 8),
                .help = "Each adds swirls of half the size and half the speed."),
    FLECK_FIELD(NUMBER, noise_module, scroll, .unit = "/s",
                .help = "How fast the field changes, in swirls a second."),
    FLECK_FIELD(INTEGER, noise_module, quality, .initial = {3}, FLECK_WITHIN(1, 3),
                .help = "3 is free of divergence, so nothing bunches up; 2 and 1 reuse samples "
                        "across axes and cost less."),
    FLECK_SPACE_FIELD(noise_module, FLECK_INSTANCE_SPACE),
};

static bool noise_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    noise_module *noise = data;
    noise->salt = fleck_mix2(emitter->salt, reader->salt);
    // The root mean square of noise_sample: in the plane, and then for each quality.
    static const float sizes[4] = {6.13e6F, 7.53e6F, 1.066e7F, 1.066e7F};
    // The octaves are unrelated, so their squares add: 1 + 1/4 + 1/16 + …
    const float power = (1 - 1 / (float)(1 << 2 * noise->octaves)) * 4 / 3;
    for (int flat = 0; flat < 2; flat++)
        noise->gains[flat] = 1 / (sizes[flat ? 0 : noise->quality] * sqrtf(power));

    plan_summed(emitter, noise->strength.is.depends | noise->frequency.is.depends);
    return true;
}

FLECK_MODULE(noise, "Stirs particles with swirls, as in air or water.", .phase = FLECK_PHASE_FORCES,
             .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_MIDDLE | FLECK_MOVES_UNSTORED,
             .plan = noise_plan);
#else
// One of nine numbers in ±2^31 that a corner's hash gives. Each is ruled by three bits of its own.
#define NOISE_PART(hash, index) wide_from_bits(bits_left(hash, 3 * (index)))

// A corner adds t⁴·(g·d) to a field, where d is the offset from it, t = ½ − |d|², and g its
// gradient. Its slope is t⁴·g − 8t³·(g·d)·d. The result is over 8, and `fields` is a constant.
static FLECK_INLINE wide3 noise_corner(wide3 sum, wide3 d, wide_bits hash, int fields)
{
    hash = bits_mul(bits_xor(hash, bits_right(hash, 15)), bits_splat(0x2C1B3C6DU));
    wide t = wide_max(wide_sub(wide_splat(0.5F), wide3_dot(d, d)), wide_zero());
    wide cube = wide_mul(wide_mul(t, t), t), eighth = wide_scale(t, 0.125F);
    wide3 a = {NOISE_PART(hash, 0), NOISE_PART(hash, 1), NOISE_PART(hash, 2)};
    wide3 b = {NOISE_PART(hash, 3), NOISE_PART(hash, 4), NOISE_PART(hash, 5)};
    wide3 c = {NOISE_PART(hash, 6), NOISE_PART(hash, 7), NOISE_PART(hash, 8)};
    wide3 steady, swirl;
    if (fields == 1) {
        steady = a;
        swirl = wide3_scale(d, wide_negate(wide3_dot(a, d)));
    } else if (fields == 2) {
        // Each axis takes a slope of one field less another of the other.
        wide along_a = wide3_dot(a, d), along_b = wide3_dot(b, d);
        steady = (wide3){wide_sub(a.y, b.z), wide_sub(a.z, b.x), wide_sub(a.x, b.y)};
        swirl = wide3_sub(wide3_scale((wide3){d.z, d.x, d.y}, along_b),
                          wide3_scale((wide3){d.y, d.z, d.x}, along_a));
    } else {
        steady = (wide3){wide_sub(c.y, b.z), wide_sub(a.z, c.x), wide_sub(b.x, a.y)};
        swirl = wide3_cross((wide3){wide3_dot(a, d), wide3_dot(b, d), wide3_dot(c, d)}, d);
    }
    return wide3_along(sum, wide3_along(swirl, steady, eighth), cube);
}

static FLECK_INLINE wide_bits bits_where(wide_mask mask, uint32_t value)
{
    return wide_as_bits(wide_where(mask, bits_as_wide(bits_splat(value))));
}

// Sums the four corners of the tetrahedron that holds each position.
static FLECK_INLINE wide3 noise_sample(wide3 position, uint32_t seed, int fields)
{
    const uint32_t primes[3] = {0x8DA6B343U, 0xD8163841U, 0xCB1AB31FU};
    // Rounding what is half a cell less gives the floor, or at a border either neighbour.
    wide skew = wide_mul_add(wide_add(wide_add(position.x, position.y), position.z),
                             wide_splat(1.F / 3), wide_splat(-0.5F));
    wide3 rounder = wide3_of(WIDE_ROUNDER, WIDE_ROUNDER, WIDE_ROUNDER);
    wide3 marked = wide3_add(wide3_add(position, (wide3){skew, skew, skew}), rounder),
          cell = wide3_sub(marked, rounder);
    wide unskew = wide_scale(wide_add(wide_add(cell.x, cell.y), cell.z), 1.F / 6);
    wide3 d = wide3_add(wide3_sub(position, cell), (wide3){unskew, unskew, unskew});
    wide_bits hash = bits_add(
        bits_add(bits_mul(wide_as_bits(marked.x), bits_splat(primes[0])),
                 bits_mul(wide_as_bits(marked.y), bits_splat(primes[1]))),
        bits_add(bits_mul(wide_as_bits(marked.z), bits_splat(primes[2])), bits_splat(seed)));

    // The second corner is a step along the largest axis, and the third along all but the least.
    wide_mask x_over_y = wide_at_most(d.y, d.x), y_over_z = wide_at_most(d.z, d.y),
              x_over_z = wide_at_most(d.z, d.x);
    const wide_mask steps[2][3] = {
        {mask_and(x_over_y, x_over_z), mask_and(mask_not(x_over_y), y_over_z),
         mask_not(mask_or(x_over_z, y_over_z))},
        {mask_or(x_over_y, x_over_z), mask_or(mask_not(x_over_y), y_over_z),
         mask_not(mask_and(x_over_z, y_over_z))}};
    wide3 sum = noise_corner(wide3_of(0, 0, 0), d, hash, fields);
    FLECK_UNROLL
    for (int corner = 0; corner < 2; corner++) {
        const wide_mask *step = steps[corner];
        wide stay = wide_splat((float)(corner + 1) / 6),
             go = wide_splat((float)(corner + 1) / 6 - 1);
        wide3 offset = {wide_select(step[0], go, stay), wide_select(step[1], go, stay),
                        wide_select(step[2], go, stay)};
        wide_bits moved =
            bits_add(bits_add(hash, bits_where(step[0], primes[0])),
                     bits_add(bits_where(step[1], primes[1]), bits_where(step[2], primes[2])));
        sum = noise_corner(sum, wide3_add(d, offset), moved, fields);
    }
    return noise_corner(sum, wide3_sub(d, wide3_of(0.5F, 0.5F, 0.5F)),
                        bits_add(hash, bits_splat(primes[0] + primes[1] + primes[2])), fields);
}

// What one octave is sampled with.
typedef struct {
    const fleck_lanes *strength, *frequency;
    fleck_vec3 origin, offset;
    float per_unit, gain;
    uint32_t seed;
} noise_octave;

static FLECK_INLINE void noise_loop(fleck_particle_block *block, const noise_octave *octave,
                                    int fields, bool flat)
{
    fleck_motion *motion = block->motion;
    const wide3 origin = wide3_splat(octave->origin), offset = wide3_splat(octave->offset);
    FOR_LANES(i, block->count) {
        wide3 position = wide3_along(
            offset, to_effect_axes(block, wide3_sub(wide3_load(motion->middle, i), origin)),
            wide_scale(lanes_at(octave->frequency, i), octave->per_unit));
        wide3 flow = noise_sample(position, octave->seed, fields);
        // In the plane, the curl of one field is its slope turned a quarter. In space, passing
        // the slopes round keeps them from gathering particles at the field's peaks.
        if (fields == 1)
            flow = flat ? (wide3){flow.y, wide_negate(flow.x), wide_zero()}
                        : (wide3){flow.y, flow.z, flow.x};
        add_to_sums(motion->drift, i,
                    wide3_scale(from_effect_axes(block, flow),
                                wide_scale(lanes_at(octave->strength, i), octave->gain)));
    }
}

// The field scrolls round a circle: one that closes in the instance's period, or else a wide one,
// so that coordinates stay small for ever.
static fleck_vec3 noise_scrolled(const noise_module *noise, const fleck_particle_block *block)
{
    const fleck_uniforms *uniforms = block->uniforms;
    const double wide_circle = 1024, period = uniforms->period;
    if (noise->scroll == 0)
        return fleck_xyz(0, 0, 0);
    const double time = uniforms->time - (double)uniforms->step / 2 +
                        (period > 0 ? 0 : block->emitter->prewarm),
                 around = noise->scroll * period,
                 turns = period > 0 ? noise->scroll * time / around
                                    : noise->scroll * time / wide_circle,
                 radius = period > 0 ? around / FLECK_TAU : wide_circle / FLECK_TAU;
    // From half the angle, where 1 − cos does not cancel.
    wide sines, cosines;
    wide_sine_cosine(wide_splat((float)((turns - floor(turns + 0.5)) / 2)), &sines, &cosines);
    const float sine = wide_first(sines), chord = (float)(2 * radius) * sine;
    const float ahead = chord * wide_first(cosines), aside = chord * sine;
    return block->flat ? fleck_xyz(aside, 0, ahead) : fleck_xyz(0, -ahead, aside);
}

FLECK_KERNEL(noise)(const noise_module *noise, fleck_particle_block *block)
{
    // First, since it is slow to come.
    const fleck_vec3 scrolled = noise_scrolled(noise, block);
    fleck_lanes strength, frequency;
    evaluate_length(&strength, &noise->strength, block);
    evaluate(&frequency, &noise->frequency, block);
    open_sums(block->motion->drift, block);
    fleck_affine space = space_matrix(block, noise->space, true);
    add_origin_offset(&space, block, NULL, noise->space);
    noise_octave octave = {&strength,
                           &frequency,
                           space.origin,
                           scrolled,
                           1 / FLECK_MAX(block->unit, 1e-9F),
                           noise->gains[block->flat],
                           fleck_mix2(block->uniforms->seed, noise->salt)};
    for (int i = 0; i < noise->octaves; i++) {
        if (WIDE_SMALL_CODE)
            noise_loop(block, &octave, block->flat ? 1 : noise->quality, block->flat);
        else if (block->flat || noise->quality == 1)
            noise_loop(block, &octave, 1, block->flat);
        else if (noise->quality == 2)
            noise_loop(block, &octave, 2, false);
        else
            noise_loop(block, &octave, 3, false);
        octave.offset = vec3_scale(octave.offset, 2);
        octave.per_unit *= 2;
        octave.gain /= 2;
        octave.seed = fleck_mix(octave.seed + 1);
    }
}
#endif
