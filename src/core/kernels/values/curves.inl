// Curves and gradients, taken a block at a time. A short one's terms are picked from registers, and
// a long one's are read by rows. Both give the same bits.

// The index of the last of `size` rising values, a power of two, that is at most `x`.
static FLECK_INLINE wide_bits search_rising(const float *values, int size, wide x)
{
    wide_bits index = bits_splat(0);
    for (int reach = size / 2; reach; reach /= 2) {
        wide_bits further = bits_add(index, bits_splat(reach));
        wide_mask within = wide_at_most(wide_gather(values, further), x);
        index = wide_as_bits(wide_select(within, bits_as_wide(further), bits_as_wide(index)));
    }
    return index;
}

// In this file `channels`, `degree` and `few` are constants wherever a function is inlined. `few`
// is 0, or a number of segments up to four that the curve does not pass.
static FLECK_INLINE wide curve_term(const float *table, wide_bits index, int few)
{
    if (few)
        return wide_lookup_four(table, index);
    return wide_lookup(table, index);
}

static FLECK_INLINE void short_curve_loop(fleck_lanes *out, const fleck_curve *curve,
                                          const float *xs, const fleck_particle_block *block,
                                          int channels, int degree, int few)
{
    const float *knots = curve->knots, *terms = curve->terms;
    const int segments = few ? few : curve->segments;
    // A loop can keep a copy in registers, and would load the original again after each store.
    float own_knots[4], own_terms[4 * 4 * FLECK_SHORT_CURVE];
    if (WIDE_SPECIALIZES && few) {
        knots = memcpy(own_knots, knots, sizeof own_knots);
        FLECK_UNROLL
        for (int term = 0; term < 4 * channels; term++)
            if (term % 4 <= degree)
                memcpy(own_terms + term * FLECK_SHORT_CURVE, terms + term * FLECK_SHORT_CURVE,
                       sizeof own_knots);
        terms = own_terms;
    }
    const void *const *prefetches = take_prefetches(block);
    FOR_LANES(i, block->count) {
        run_prefetches(prefetches, i);
        wide x = wide_load(xs + i);
        wide_bits index = bits_splat(0);
        for (int knot = 1; knot < segments; knot++)
            index = bits_count_if(index, wide_at_most(wide_splat(knots[knot]), x));
        x = wide_sub(x, curve_term(knots, index, few));
        FLECK_UNROLL
        for (int channel = 0; channel < channels; channel++) {
            wide sum = wide_zero();
            FLECK_UNROLL
            for (int power = degree; power >= 0; power--) {
                wide term =
                    curve_term(terms + (channel * 4 + power) * FLECK_SHORT_CURVE, index, few);
                sum = power == degree ? term : wide_mul_add(sum, x, term);
            }
            wide_store(out[channel].value + i, sum);
        }
    }
}

// For each x, where its segment's row starts, and how far past that segment's knot it is. A loop
// for each phase keeps many lanes' loads under way at once.
static void find_segments(uint32_t *rows, float *past, const fleck_curve *curve, const float *xs,
                          int count, int row_floats)
{
    if (!curve->cells) {
        FOR_LANES(i, count) {
            const wide x = wide_load(xs + i);
            const wide_bits segment =
                search_rising(curve->knots, curve->stride, wide_clamp(x, 0, 1));
            bits_store(rows + i, bits_mul(segment, bits_splat(row_floats)));
            wide_store(past + i, wide_sub(x, wide_gather(curve->knots, segment)));
        }
        return;
    }
    const float *cells = curve->cells, cell_count = (float)curve->cell_count;
    FOR_LANES(i, count)
        bits_store(rows + i, bits_left(wide_to_bits(wide_scale(wide_clamp(wide_load(xs + i), 0, 1),
                                                               cell_count)),
                                       2));
    FOR_LANES(i, count) {
        wide cell[4];
        wide_load_rows(cells, rows + i, cell);
        const wide x = wide_load(xs + i), held = wide_clamp(x, 0, 1);
        const wide_mask second = wide_at_most(cell[1], held), third = wide_at_most(cell[2], held);
        bits_store(rows + i,
                   bits_mul(bits_count_if(bits_count_if(wide_to_bits(cell[3]), second), third),
                            bits_splat(row_floats)));
        wide_store(past + i,
                   wide_sub(x, wide_select(third, cell[2], wide_select(second, cell[1], cell[0]))));
    }
}

static FLECK_INLINE void long_curve_loop(fleck_lanes *out, const fleck_curve *curve,
                                         const float *xs, const fleck_particle_block *block,
                                         int channels, int degree)
{
    const int powers = degree + 1, row_floats = FLECK_MAX(channels * powers, 4);
    const float *table = curve->rows;
    _Alignas(64) uint32_t rows[FLECK_BLOCK];
    _Alignas(64) float past[FLECK_BLOCK];
    find_segments(rows, past, curve, xs, block->count, row_floats);
    const void *const *prefetches = take_prefetches(block);
    FOR_LANES(i, block->count) {
        run_prefetches(prefetches, i);
        const wide x = wide_load(past + i);
        wide terms[4];
        FLECK_UNROLL
        for (int channel = 0; channel < channels; channel++) {
            const int first = channel * powers % 4;
            if (!first)
                wide_load_rows(table + channel * powers, rows + i, terms);
            wide sum = terms[first + degree];
            FLECK_UNROLL
            for (int power = degree - 1; power >= 0; power--)
                sum = wide_mul_add(sum, x, terms[first + power]);
            wide_store(out[channel].value + i, sum);
        }
    }
}

static FLECK_INLINE void curve_loop(fleck_lanes *out, const fleck_curve *curve, const float *xs,
                                    const fleck_particle_block *block, int channels, int degree)
{
    if (curve->segments <= 3 && !WIDE_SMALL_CODE)
        short_curve_loop(out, curve, xs, block, channels, degree, 3);
    else if (curve->segments <= 4)
        short_curve_loop(out, curve, xs, block, channels, degree, 4);
    else if (curve->segments <= FLECK_SHORT_CURVE && !WIDE_SMALL_CODE)
        short_curve_loop(out, curve, xs, block, channels, degree, 0);
    else
        long_curve_loop(out, curve, xs, block, channels, degree);
    for (int channel = 0; channel < channels; channel++)
        out[channel].mask = -1;
}

static void evaluate_curve(fleck_lanes *out, const fleck_curve *curve, const float *xs,
                           const fleck_particle_block *block)
{
    fleck_curve alpha;
    if (WIDE_SPECIALIZES && curve->only_fades && curve->segments <= FLECK_SHORT_CURVE) {
        for (int channel = 0; channel < 3; channel++)
            lanes_fill(out++, curve->terms[4 * channel * FLECK_SHORT_CURVE]);
        alpha = *curve;
        alpha.channels = 1;
        alpha.terms += 4 * 3 * FLECK_SHORT_CURVE;
        curve = &alpha;
    }
    if (curve->channels == 1 && curve->degree == 1)
        curve_loop(out, curve, xs, block, 1, 1);
    else if (curve->channels == 1)
        curve_loop(out, curve, xs, block, 1, 3);
    else if (curve->degree == 1)
        curve_loop(out, curve, xs, block, 4, 1);
    else
        curve_loop(out, curve, xs, block, 4, 3);
}
