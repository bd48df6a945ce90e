// Values, taken a block at a time.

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
