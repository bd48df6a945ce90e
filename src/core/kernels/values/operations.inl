// The operations of expressions. effect/expression.h says what becomes of each result.

static FLECK_INLINE wide held_result(wide value)
{
    const wide held = wide_clamp(value, -FLECK_HUGE, FLECK_HUGE);
    return wide_unless(wide_less(wide_abs(held), wide_splat(FLECK_LEAST_RESULT)), held);
}

static FLECK_INLINE wide_mask is_true(wide value)
{
    return wide_greater(wide_abs(value), wide_zero());
}

static FLECK_INLINE wide as_truth(wide_mask mask)
{
    return wide_where(mask, wide_one());
}

// Unlike wide_floor, of any number. From 2^23 on, all floats are whole.
static FLECK_INLINE wide floor_of_any(wide value)
{
    const wide whole = wide_splat(0x1p23F), size = wide_abs(value);
    const wide nearest = wide_signed(wide_sub(wide_add(size, whole), whole), value);
    return wide_select(wide_less(size, whole),
                       wide_sub(nearest, as_truth(wide_greater(nearest, value))), value);
}

static FLECK_INLINE wide quotient_or_zero(wide a, wide b)
{
    return wide_where(is_true(b), wide_div(a, wide_select(is_true(b), b, wide_one())));
}

// With the sign of `a`, as in C. The quotient may have been rounded up to a whole number.
static wide signed_remainder(wide a, wide b)
{
    const wide size = wide_abs(a), modulus = wide_abs(b);
    wide rest = wide_sub(size, wide_mul(modulus, floor_of_any(quotient_or_zero(size, modulus))));
    rest = wide_add(rest, wide_where(wide_less(rest, wide_zero()), modulus));
    return wide_signed(wide_min(wide_max(rest, wide_zero()), modulus), a);
}

// A negative base has a power only for a whole exponent.
static wide signed_power(wide base, wide exponent)
{
    const wide half = wide_scale(exponent, 0.5F);
    const wide_mask negative = wide_less(base, wide_zero());
    const wide_mask odd = wide_less(floor_of_any(half), half);
    const wide_mask broken = wide_less(floor_of_any(exponent), exponent);

    wide power = wide_power(wide_abs(base), exponent);
    power = wide_select(mask_and(negative, odd), wide_negate(power), power);
    power = wide_unless(mask_and(negative, broken), power);
    return wide_select(is_true(base), power, as_truth(mask_not(is_true(exponent))));
}

static wide smooth_step_between(wide from, wide to, wide at)
{
    const wide span = wide_sub(to, from);
    const wide t = wide_snap(wide_clamp(quotient_or_zero(wide_sub(at, from), span), 0, 1));
    const wide eased = wide_mul(wide_mul(t, t), wide_sub(wide_splat(3), wide_add(t, t)));
    return wide_select(is_true(span), wide_min(eased, wide_one()), as_truth(wide_at_most(to, at)));
}

static FLECK_INLINE wide on_lattice(wide at)
{
    return wide_clamp(at, -FLECK_MAX_LATTICE, FLECK_MAX_LATTICE);
}

// Value noise: a sample at each corner of the cell, blended by 6t⁵ − 15t⁴ + 10t³.
static wide lattice_noise(const wide at[3])
{
    static const uint32_t primes[3] = {FLECK_LATTICE_X, FLECK_LATTICE_Y, FLECK_LATTICE_Z};
    static const float easing[] = {0, 0, 0, 10, -15, 6};
    wide_bits key = bits_splat(0);
    wide weights[3], samples[8];
    for (int axis = 0; axis < 3; axis++) {
        const wide held = on_lattice(at[axis]), cell = wide_floor(held);
        const wide t = wide_max(wide_sub(held, cell), wide_splat(1e-6F));
        key = bits_add(key, bits_mul(wide_to_bits(cell), bits_splat(primes[axis])));
        weights[axis] = wide_polynomial(t, easing, 6);
    }

    for (uint32_t corner = 0; corner < 8; corner++) {
        const uint32_t offset =
            (corner & 1) * primes[0] + (corner >> 1 & 1) * primes[1] + (corner >> 2) * primes[2];
        samples[corner] = wide_random(bits_add(key, bits_splat(offset)), FLECK_RANDOM_SALT);
    }
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 4 >> axis; i++)
            samples[i] = wide_snap(wide_mix(samples[2 * i], samples[2 * i + 1], weights[axis]));
    return wide_clamp(wide_mul_add(samples[0], wide_splat(2), wide_splat(-1)), -1, 1);
}

static wide sine_or_cosine(wide radians, bool wants_sine)
{
    const wide turns = wide_scale(radians, (float)(1 / FLECK_TAU));
    wide sine, cosine;
    wide_sine_cosine(wide_where(wide_less(wide_abs(turns), wide_splat(0x1p22F)), turns), &sine,
                     &cosine);
    return wide_clamp(wants_sine ? sine : cosine, -1, 1);
}

static FLECK_INLINE wide apply_to_one(fleck_operation operation, wide a, const uint32_t *keys)
{
    switch (operation) {
    case FLECK_OP_NEGATE:
        return wide_negate(a);
    case FLECK_OP_NOT:
        return as_truth(mask_not(is_true(a)));
    case FLECK_OP_ABS:
        return wide_abs(a);
    case FLECK_OP_FLOOR:
        return floor_of_any(a);
    case FLECK_OP_FRACT:
        return wide_sub(a, floor_of_any(a));
    case FLECK_OP_SQRT:
        return wide_sqrt(wide_max(a, wide_zero()));
    case FLECK_OP_EXP:
        return wide_exp(a);
    case FLECK_OP_RANDOM: {
        const wide_bits number = bits_add(wide_to_bits(wide_floor(on_lattice(a))), bits_splat(1));
        return wide_random(bits_xor(bits_load(keys), bits_mix(number)), FLECK_RANDOM_SALT);
    }
    default:
        return sine_or_cosine(a, operation == FLECK_OP_SIN);
    }
}

static FLECK_INLINE wide apply_to_two(fleck_operation operation, wide a, wide b)
{
    switch (operation) {
    case FLECK_OP_ADD:
        return wide_add(a, b);
    case FLECK_OP_SUBTRACT:
        return wide_sub(a, b);
    case FLECK_OP_MULTIPLY:
        return wide_mul(a, b);
    case FLECK_OP_DIVIDE:
        return quotient_or_zero(a, b);
    case FLECK_OP_REMAINDER:
        return signed_remainder(a, b);
    case FLECK_OP_MIN:
        return wide_min(a, b);
    case FLECK_OP_MAX:
        return wide_max(a, b);
    case FLECK_OP_POW:
        return signed_power(a, b);
    case FLECK_OP_LESS:
        return as_truth(wide_less(a, b));
    case FLECK_OP_AT_MOST:
        return as_truth(wide_at_most(a, b));
    case FLECK_OP_GREATER:
        return as_truth(wide_less(b, a));
    case FLECK_OP_AT_LEAST:
        return as_truth(wide_at_most(b, a));
    case FLECK_OP_EQUAL:
        return as_truth(mask_and(wide_at_most(a, b), wide_at_most(b, a)));
    case FLECK_OP_UNEQUAL:
        return as_truth(mask_or(wide_less(a, b), wide_less(b, a)));
    case FLECK_OP_AND:
        return as_truth(mask_and(is_true(a), is_true(b)));
    default:
        return as_truth(mask_or(is_true(a), is_true(b)));
    }
}

static FLECK_INLINE wide apply_to_three(fleck_operation operation, const wide operands[3])
{
    const wide a = operands[0], b = operands[1], c = operands[2];
    switch (operation) {
    case FLECK_OP_SELECT:
        return wide_select(is_true(a), b, c);
    case FLECK_OP_CLAMP:
        return wide_min(wide_max(a, b), c);
    case FLECK_OP_MIX:
        return wide_add(a, wide_mul(wide_sub(b, a), c));
    case FLECK_OP_SMOOTHSTEP:
        return smooth_step_between(a, b, c);
    default:
        return lattice_noise(operands);
    }
}
