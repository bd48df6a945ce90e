// Values, taken a block at a time.

// A loop's share of the errands, or NULL.
static FLECK_INLINE const void *const *take_errands(const fleck_slice *slice)
{
    fleck_errands *errands = slice->errands;
    if (!errands || errands->done + FLECK_ERRAND_SHARE > errands->count)
        return NULL;
    errands->done += slice->count / 8;
    return errands->lines + errands->done - slice->count / 8;
}

static FLECK_INLINE void run_errands(const void *const *lines, int i)
{
    if (lines && i % 8 == 0)
        FLECK_PREFETCH_FAR(lines[i / 8]);
    if (lines && WIDE_LANES == 16)
        FLECK_PREFETCH_FAR(lines[i / 8 + 1]);
}

static FLECK_INLINE wide lanes_at(const fleck_lanes *lanes, int i)
{
    return wide_load(lanes->value + (i & lanes->mask));
}

// The same, but quicker where the caller knows that each particle has its own value.
static FLECK_INLINE wide lanes_read(const fleck_lanes *lanes, int i, bool varied)
{
    return varied ? wide_load(lanes->value + i) : lanes_at(lanes, i);
}

static FLECK_INLINE wide3 lanes3_at(const fleck_lanes lanes[3], int i)
{
    return (wide3){lanes_at(&lanes[0], i), lanes_at(&lanes[1], i), lanes_at(&lanes[2], i)};
}

static FLECK_INLINE float lane_at(const fleck_lanes *lanes, int i)
{
    return lanes->value[i & lanes->mask];
}

static FLECK_INLINE void lanes_fill(fleck_lanes *lanes, float value)
{
    wide_store(lanes->value, wide_splat(value));
    lanes->mask = 0;
}

static FLECK_INLINE bool lanes_are(const fleck_lanes *lanes, float value)
{
    return !lanes->mask && lanes->value[0] == value;
}

static FLECK_INLINE void copy_values(float *to, const float *from, int count)
{
    FOR_LANES(i, count)
        wide_store(to + i, wide_load(from + i));
}

static FLECK_INLINE void fill_values(float *to, float value, int count)
{
    FOR_LANES(i, count)
        wide_store(to + i, wide_splat(value));
}

static void lanes_load(fleck_lanes *lanes, const float *from, int count)
{
    copy_values(lanes->value, from, count);
    lanes->mask = -1;
}

static void lanes_store(float *to, const fleck_lanes *lanes, int count)
{
    FOR_LANES(i, count)
        wide_store(to + i, lanes_at(lanes, i));
}

// Gives each particle its own copy, to be written to.
static float *lanes_spread(fleck_lanes *lanes, int count)
{
    if (!lanes->mask)
        fill_values(lanes->value, lanes->value[0], count);
    lanes->mask = -1;
    return lanes->value;
}

static void lanes_scale(fleck_lanes *lanes, float factor, int count)
{
    if (factor != 1)
        FOR_LANES(i, lanes->mask ? count : 1)
            wide_store(lanes->value + i, wide_scale(wide_load(lanes->value + i), factor));
}

static void lanes_multiply(fleck_lanes *lanes, const fleck_lanes *factor, int count)
{
    if (!factor->mask) {
        lanes_scale(lanes, factor->value[0], count);
        return;
    }
    float *values = lanes_spread(lanes, count);
    FOR_LANES(i, count)
        wide_store(values + i, wide_mul(wide_load(values + i), wide_load(factor->value + i)));
}

static void lanes_add(fleck_lanes *lanes, const fleck_lanes *term, int count)
{
    if (term->mask)
        lanes_spread(lanes, count);
    FOR_LANES(i, lanes->mask ? count : 1)
        wide_store(lanes->value + i, wide_add(wide_load(lanes->value + i), lanes_at(term, i)));
}

static void lanes_mix(fleck_lanes *lanes, const fleck_lanes *other, const float *share, int count)
{
    float *values = lanes_spread(lanes, count);
    FOR_LANES(i, count)
        wide_store(values + i,
                   wide_mix(wide_load(values + i), lanes_at(other, i), wide_load(share + i)));
}

static FLECK_INLINE wide slice_random(const fleck_slice *slice, int i, uint32_t salt)
{
    return wide_random(bits_load(slice->key + i), salt);
}

static void draw_randoms(float *values, const fleck_slice *slice, uint32_t salt)
{
    FOR_LANES(i, slice->count)
        wide_store(values + i, slice_random(slice, i, salt));
}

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

// `most` is how many segments the curve can have: 4, FLECK_SHORT_CURVE, or 0 for any number.
static FLECK_INLINE wide curve_term(const float *table, wide_bits index, int most)
{
    if (most == 4)
        return wide_lookup_four(table, index);
    if (most)
        return wide_lookup(table, index);
    return wide_gather(table, index);
}

// The last three arguments are constants wherever this is inlined.
static FLECK_INLINE void curve_loop(fleck_lanes *out, const fleck_curve *curve, const float *xs,
                                    const fleck_slice *slice, int channels, int degree, int most)
{
    const float *knots = curve->knots, *terms = curve->terms;
    const int stride = most ? FLECK_SHORT_CURVE : curve->stride,
              segments = most == 4 ? 4 : curve->segments;
    const void *const *errands = take_errands(slice);
    FOR_LANES(i, slice->count) {
        run_errands(errands, i);
        wide x = wide_load(xs + i);
        wide_bits index = most ? bits_splat(0) : search_rising(knots, stride, x);
        for (int knot = 1; most && knot < segments; knot++)
            index = bits_count_if(index, wide_at_most(wide_splat(knots[knot]), x));
        x = wide_sub(x, curve_term(knots, index, most));
        FLECK_UNROLL
        for (int channel = 0; channel < channels; channel++) {
            wide sum = wide_zero();
            FLECK_UNROLL
            for (int power = degree; power >= 0; power--) {
                wide term = curve_term(terms + (channel * 4 + power) * stride, index, most);
                sum = power == degree ? term : wide_mul_add(sum, x, term);
            }
            wide_store(out[channel].value + i, sum);
        }
    }
}

static FLECK_INLINE void short_curve_loop(fleck_lanes *out, const fleck_curve *curve,
                                          const float *xs, const fleck_slice *slice, int most)
{
    if (curve->channels == 1 && curve->degree == 1)
        curve_loop(out, curve, xs, slice, 1, 1, most);
    else if (curve->channels == 1)
        curve_loop(out, curve, xs, slice, 1, 3, most);
    else if (curve->degree == 1)
        curve_loop(out, curve, xs, slice, 4, 1, most);
    else
        curve_loop(out, curve, xs, slice, 4, 3, most);
}

static void evaluate_curve(fleck_lanes *out, const fleck_curve *curve, const float *xs,
                           const fleck_slice *slice)
{
    if (curve->segments <= 4)
        short_curve_loop(out, curve, xs, slice, 4);
    else if (curve->stride == FLECK_SHORT_CURVE)
        short_curve_loop(out, curve, xs, slice, FLECK_SHORT_CURVE);
    else
        curve_loop(out, curve, xs, slice, curve->channels, curve->degree, 0);
    for (int channel = 0; channel < curve->channels; channel++)
        out[channel].mask = -1;
}

static void speeds_as_x(float *xs, const fleck_value *is, const fleck_slice *slice)
{
    float per_unit = 1 / FLECK_MAX(slice->unit, 1e-12F);
    FOR_LANES(i, slice->count) {
        wide speed = wide_scale(wide3_length(wide3_load(slice->velocity, i)), per_unit);
        wide_store(xs + i, wide_clamp(wide_scale(wide_sub(speed, wide_splat(is->speed_start)),
                                                 is->speed_scale),
                                      0, 1));
    }
}

// How far each particle is from the first end of a value to its second.
static const float *share_between(fleck_lanes *room, const fleck_value *is,
                                  const fleck_slice *slice, const float *xs)
{
    if (is->form == FLECK_BETWEEN)
        draw_randoms(room->value, slice, is->salt);
    else if (is->curve)
        evaluate_curve(room, is->curve, xs, slice);
    else
        return xs;
    return room->value;
}

static void apply_times(fleck_lanes *out, int channel, const fleck_value *is,
                        const fleck_slice *slice)
{
    if (is->times_parameter)
        lanes_scale(
            out,
            slice->player->parameters[is->times_parameter - 1 + (is->times_color ? channel : 0)],
            slice->count);
    if (is->times_attribute) {
        fleck_lanes attribute;
        lanes_load(&attribute,
                   store_extra(slice->store, slice->emitter, is->times_attribute - 1) +
                       slice->first,
                   slice->count);
        lanes_multiply(out, &attribute, slice->count);
    }
}

static void evaluate_over(fleck_lanes *out, const fleck_scalar *scalar, const fleck_slice *slice,
                          const float *xs);

static void evaluate_ends(fleck_lanes *out, const fleck_scalar *scalar, const fleck_slice *slice,
                          const float *xs)
{
    fleck_lanes other, share;
    evaluate_over(out, &scalar->ends[0], slice, xs);
    evaluate_over(&other, &scalar->ends[1], slice, xs);
    lanes_mix(out, &other, share_between(&share, &scalar->is, slice, xs), slice->count);
}

static void evaluate_over(fleck_lanes *out, const fleck_scalar *scalar, const fleck_slice *slice,
                          const float *xs)
{
    const fleck_value *is = &scalar->is;
    if (!(is->depends & FLECK_BY_PARTICLE)) {
        lanes_fill(out, scalar_uniform(scalar, slice->player->parameters));
        return;
    }
    float speeds[FLECK_BLOCK];
    if (is->by_speed) {
        speeds_as_x(speeds, is, slice);
        xs = speeds;
    }
    if (is->form == FLECK_RANGE) {
        wide low = wide_splat((float)scalar->value), span = wide_splat((float)scalar->span);
        const uint32_t *keys = slice->key, salt = is->salt;
        const void *const *errands = take_errands(slice);
        FOR_LANES(i, slice->count) {
            run_errands(errands, i);
            wide_store(out->value + i,
                       wide_mul_add(wide_random(bits_load(keys + i), salt), span, low));
        }
        out->mask = -1;
    } else if (is->form == FLECK_CURVE) {
        evaluate_curve(out, is->curve, xs, slice);
    } else if (is->form == FLECK_NESTED) {
        evaluate_over(out, scalar->ends, slice, xs);
    } else if (scalar->ends) {
        evaluate_ends(out, scalar, slice, xs);
    } else {
        lanes_fill(out, is->form == FLECK_PARAMETER ? slice->player->parameters[is->parameter]
                                                    : (float)scalar->value);
    }
    if (is->times_parameter || is->times_attribute)
        apply_times(out, 0, is, slice);
    if (scalar->clamped)
        FOR_LANES(i, out->mask ? slice->count : 1)
            wide_store(out->value + i,
                       wide_clamp(wide_load(out->value + i), scalar->low, scalar->high));
}

static FLECK_INLINE void evaluate(fleck_lanes *out, const fleck_scalar *scalar,
                                  const fleck_slice *slice)
{
    if (scalar->is.depends)
        evaluate_over(out, scalar, slice, slice->x);
    else
        lanes_fill(out, (float)scalar->value);
}

static void evaluate_vector(fleck_lanes out[3], const fleck_vector *vector,
                            const fleck_slice *slice)
{
    for (int axis = 0; axis < 3; axis++)
        evaluate(&out[axis], &vector->part[axis], slice);
}

static void multiply_by(fleck_lanes *lanes, const fleck_scalar *scalar, const fleck_slice *slice)
{
    if (lanes->mask) {
        fleck_lanes factor;
        evaluate(&factor, scalar, slice);
        lanes_multiply(lanes, &factor, slice->count);
    } else {
        float factor = lanes->value[0];
        evaluate(lanes, scalar, slice);
        lanes_scale(lanes, factor, slice->count);
    }
}

static void increase_by(fleck_lanes *lanes, const fleck_scalar *scalar, const fleck_slice *slice)
{
    if (lanes_are(lanes, 0)) {
        evaluate(lanes, scalar, slice);
    } else {
        fleck_lanes term;
        evaluate(&term, scalar, slice);
        lanes_add(lanes, &term, slice->count);
    }
}

static void paint_over(fleck_lanes out[4], const fleck_paint *paint, const fleck_slice *slice,
                       const float *xs);

static void paint_from_choices(fleck_lanes out[4], const fleck_paint *paint,
                               const fleck_slice *slice, const float *xs)
{
    fleck_lanes other[4], share;
    bool pick = paint->is.form == FLECK_PICK;
    if (pick)
        draw_randoms(share.value, slice, paint->is.salt);
    const float *shares = pick ? share.value : share_between(&share, &paint->is, slice, xs);
    paint_over(out, &paint->choices[0], slice, xs);
    for (int choice = 1; choice < paint->choice_count; choice++) {
        paint_over(other, &paint->choices[choice], slice, xs);
        wide threshold = wide_splat((float)choice / (float)paint->choice_count);
        for (int channel = 0; channel < 4; channel++) {
            float *values = lanes_spread(&out[channel], slice->count);
            FOR_LANES(i, slice->count) {
                wide mine = wide_load(values + i), theirs = lanes_at(&other[channel], i),
                     at = wide_load(shares + i);
                wide_store(values + i, pick ? wide_select(wide_less(at, threshold), mine, theirs)
                                            : wide_mix(mine, theirs, at));
            }
        }
    }
}

static void paint_over(fleck_lanes out[4], const fleck_paint *paint, const fleck_slice *slice,
                       const float *xs)
{
    const fleck_value *is = &paint->is;
    float own_xs[FLECK_BLOCK];
    if (is->form == FLECK_SAMPLE)
        draw_randoms(own_xs, slice, is->salt);
    else if (is->by_speed)
        speeds_as_x(own_xs, is, slice);
    xs = is->form == FLECK_SAMPLE || is->by_speed ? own_xs : xs;

    if (is->form == FLECK_CURVE) {
        evaluate_curve(out, is->curve, xs, slice);
    } else if (is->form == FLECK_SAMPLE || is->form == FLECK_NESTED) {
        paint_over(out, paint->choices, slice, xs);
    } else if (paint->choices) {
        paint_from_choices(out, paint, slice, xs);
    } else {
        const float *plain =
            is->form == FLECK_PARAMETER ? slice->player->parameters + is->parameter : paint->value;
        for (int channel = 0; channel < 4; channel++) {
            if (paint->channels)
                evaluate_over(&out[channel], &paint->channels[channel], slice, xs);
            else
                lanes_fill(&out[channel], plain[channel]);
        }
    }
    // A number makes a colour brighter, and leaves its alpha.
    if (is->times_parameter || is->times_attribute)
        for (int channel = 0; channel < (is->times_color ? 4 : 3); channel++)
            apply_times(&out[channel], channel, is, slice);
}

static FLECK_INLINE void evaluate_paint(fleck_lanes out[4], const fleck_paint *paint,
                                        const fleck_slice *slice)
{
    paint_over(out, paint, slice, slice->x);
}

static void multiply_by_paint(fleck_lanes color[4], const fleck_paint *paint,
                              const fleck_slice *slice)
{
    if (color[0].mask | color[1].mask | color[2].mask | color[3].mask) {
        fleck_lanes factor[4];
        evaluate_paint(factor, paint, slice);
        for (int channel = 0; channel < 4; channel++)
            lanes_multiply(&color[channel], &factor[channel], slice->count);
    } else {
        const float factor[4] = {color[0].value[0], color[1].value[0], color[2].value[0],
                                 color[3].value[0]};
        evaluate_paint(color, paint, slice);
        for (int channel = 0; channel < 4; channel++)
            lanes_scale(&color[channel], factor[channel], slice->count);
    }
}
