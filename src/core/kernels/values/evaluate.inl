// Values, taken a block at a time.

static void speeds_as_x(float *xs, const fleck_value *is, const fleck_particle_block *block)
{
    float per_unit = 1 / FLECK_MAX(block->unit, 1e-12F);
    FOR_LANES(i, block->count) {
        wide speed = wide_scale(wide3_length(wide3_load(block->velocity, i)), per_unit);
        wide_store(xs + i, wide_clamp(wide_scale(wide_sub(speed, wide_splat(is->speed_start)),
                                                 is->speed_scale),
                                      0, 1));
    }
}

// How far each particle is from the first end of a value to its second.
static const float *fraction_between(fleck_lanes *room, const fleck_value *is,
                                     const fleck_particle_block *block, const float *xs)
{
    if (is->form == FLECK_BETWEEN)
        sample_randoms(room->value, block, is->salt);
    else if (is->curve)
        evaluate_curve(room, is->curve, xs, block);
    else
        return xs;
    return room->value;
}

static void apply_times(fleck_lanes *out, int channel, const fleck_value *is,
                        const fleck_particle_block *block)
{
    if (is->times_parameter)
        lanes_scale(
            out,
            block->uniforms->parameters[is->times_parameter - 1 + (is->times_color ? channel : 0)],
            block->count);
    if (is->times_attribute) {
        fleck_lanes attribute;
        lanes_load(&attribute,
                   store_extra(block->store, block->emitter, is->times_attribute - 1) +
                       block->first,
                   block->count);
        lanes_multiply(out, &attribute, block->count);
    }
}

static void evaluate_over(fleck_lanes *out, const fleck_scalar *scalar,
                          const fleck_particle_block *block, const float *xs);

static void evaluate_ends(fleck_lanes *out, const fleck_scalar *scalar,
                          const fleck_particle_block *block, const float *xs)
{
    fleck_lanes other, fraction;
    for (int end = 0; end < 2; end++) {
        if (scalar->ends[end].is.depends)
            evaluate_over(end ? &other : out, &scalar->ends[end], block, xs);
        else
            lanes_fill(end ? &other : out, (float)scalar->ends[end].value);
    }
    lanes_mix(out, &other, fraction_between(&fraction, &scalar->is, block, xs), block->count);
}

static void evaluate_over(fleck_lanes *out, const fleck_scalar *scalar,
                          const fleck_particle_block *block, const float *xs)
{
    const fleck_value *is = &scalar->is;
    if (!(is->depends & FLECK_BY_PARTICLE)) {
        lanes_fill(out, scalar_uniform(scalar, block->uniforms->parameters));
        // Nothing may be left out of a recording for the value that a parameter has now.
        if (WIDE_RECORDS && is->depends)
            out->mask = LANES_OF_PARAMETERS;
        return;
    }
    float speeds[FLECK_BLOCK];
    if (is->by_speed) {
        speeds_as_x(speeds, is, block);
        xs = speeds;
    }
    if (is->form == FLECK_RANGE) {
        wide low = wide_splat((float)scalar->value), span = wide_splat((float)scalar->span);
        const uint32_t *keys = block->key, salt = is->salt;
        const void *const *prefetches = take_prefetches(block);
        FOR_LANES(i, block->count) {
            run_prefetches(prefetches, i);
            wide_store(out->value + i,
                       wide_mul_add(wide_random(bits_load(keys + i), salt), span, low));
        }
        out->mask = -1;
    } else if (is->form == FLECK_CURVE) {
        evaluate_curve(out, is->curve, xs, block);
    } else if (is->form == FLECK_NESTED) {
        evaluate_over(out, scalar->ends, block, xs);
    } else if (is->form == FLECK_EXPRESSION) {
        evaluate_program(out, scalar->program, block, xs);
    } else if (scalar->ends) {
        evaluate_ends(out, scalar, block, xs);
    } else {
        lanes_fill(out, is->form == FLECK_PARAMETER ? block->uniforms->parameters[is->parameter]
                                                    : (float)scalar->value);
    }
    if (is->times_parameter || is->times_attribute)
        apply_times(out, 0, is, block);
    if (scalar->clamped)
        FOR_LANES(i, out->mask ? block->count : 1)
            wide_store(out->value + i,
                       wide_clamp(wide_load(out->value + i), scalar->low, scalar->high));
}

static BLOCK_INLINE void evaluate(fleck_lanes *out, const fleck_scalar *scalar,
                                  const fleck_particle_block *block)
{
    if (scalar->is.depends)
        evaluate_over(out, scalar, block, block->x);
    else
        lanes_fill(out, (float)scalar->value);
}

static void evaluate_vector(fleck_lanes out[3], const fleck_vector *vector,
                            const fleck_particle_block *block)
{
    for (int axis = 0; axis < 3; axis++)
        evaluate(&out[axis], &vector->part[axis], block);
}

static void multiply_by(fleck_lanes *lanes, const fleck_scalar *scalar,
                        const fleck_particle_block *block)
{
    if (lanes->mask) {
        fleck_lanes factor;
        evaluate(&factor, scalar, block);
        lanes_multiply(lanes, &factor, block->count);
    } else {
        float factor = lanes->value[0];
        evaluate(lanes, scalar, block);
        lanes_scale(lanes, factor, block->count);
    }
}

static void increase_by(fleck_lanes *lanes, const fleck_scalar *scalar,
                        const fleck_particle_block *block)
{
    if (lanes_are(lanes, 0)) {
        evaluate(lanes, scalar, block);
    } else {
        fleck_lanes term;
        evaluate(&term, scalar, block);
        lanes_add(lanes, &term, block->count);
    }
}

static void evaluate_color_over(fleck_lanes out[4], const fleck_color_value *color,
                                const fleck_particle_block *block, const float *xs);

static FLECK_INLINE bool color_is_plain(const fleck_color_value *color)
{
    return !color->is.depends && !color->choices && !color->channels &&
           color->is.form != FLECK_CURVE;
}

// What lanes_mix gives for each channel, in one loop.
static FLECK_INLINE void mix_plain_colors(fleck_lanes out[4], const float first[4],
                                          const float second[4], const float *fractions, int count)
{
    wide from[4], span[4];
    FLECK_UNROLL
    for (int channel = 0; channel < 4; channel++) {
        from[channel] = wide_splat(first[channel]);
        span[channel] = wide_splat(second[channel] - first[channel]);
        out[channel].mask = -1;
    }
    FOR_LANES(i, count) {
        const wide fraction = wide_load(fractions + i);
        FLECK_UNROLL
        for (int channel = 0; channel < 4; channel++)
            wide_store(out[channel].value + i,
                       wide_mul_add(span[channel], fraction, from[channel]));
    }
    for (int channel = 0; channel < 4; channel++)
        if (first[channel] == second[channel])
            lanes_fill(&out[channel], first[channel]);
}

static void evaluate_color_choices(fleck_lanes out[4], const fleck_color_value *color,
                                   const fleck_particle_block *block, const float *xs)
{
    fleck_lanes other[4], fraction;
    bool pick = color->is.form == FLECK_PICK;
    if (pick)
        sample_randoms(fraction.value, block, color->is.salt);
    const float *fractions =
        pick ? fraction.value : fraction_between(&fraction, &color->is, block, xs);
    if (WIDE_SPECIALIZES && !pick && color->choice_count == 2 &&
        color_is_plain(&color->choices[0]) && color_is_plain(&color->choices[1])) {
        mix_plain_colors(out, color->choices[0].value, color->choices[1].value, fractions,
                         block->count);
        return;
    }
    evaluate_color_over(out, &color->choices[0], block, xs);
    for (int choice = 1; choice < color->choice_count; choice++) {
        evaluate_color_over(other, &color->choices[choice], block, xs);
        wide threshold = wide_splat((float)choice / (float)color->choice_count);
        for (int channel = 0; channel < 4; channel++) {
            if (!pick) {
                lanes_mix(&out[channel], &other[channel], fractions, block->count);
                continue;
            }
            float *values = lanes_spread(&out[channel], block->count);
            FOR_LANES(i, block->count)
                wide_store(values + i,
                           wide_select(wide_less(wide_load(fractions + i), threshold),
                                       wide_load(values + i), lanes_at(&other[channel], i)));
        }
    }
}

static void evaluate_color_over(fleck_lanes out[4], const fleck_color_value *color,
                                const fleck_particle_block *block, const float *xs)
{
    const fleck_value *is = &color->is;
    float own_xs[FLECK_BLOCK];
    if (is->form == FLECK_SAMPLE)
        sample_randoms(own_xs, block, is->salt);
    else if (is->by_speed)
        speeds_as_x(own_xs, is, block);
    xs = is->form == FLECK_SAMPLE || is->by_speed ? own_xs : xs;

    if (is->form == FLECK_CURVE) {
        evaluate_curve(out, is->curve, xs, block);
    } else if (is->form == FLECK_SAMPLE || is->form == FLECK_NESTED) {
        evaluate_color_over(out, color->choices, block, xs);
    } else if (color->choices) {
        evaluate_color_choices(out, color, block, xs);
    } else {
        const float *plain = is->form == FLECK_PARAMETER
                                 ? block->uniforms->parameters + is->parameter
                                 : color->value;
        for (int channel = 0; channel < 4; channel++) {
            if (color->channels)
                evaluate_over(&out[channel], &color->channels[channel], block, xs);
            else
                lanes_fill(&out[channel], plain[channel]);
        }
    }
    // A number makes a colour brighter, and leaves its alpha.
    if (is->times_parameter || is->times_attribute)
        for (int channel = 0; channel < (is->times_color ? 4 : 3); channel++)
            apply_times(&out[channel], channel, is, block);
}

static BLOCK_INLINE void evaluate_color(fleck_lanes out[4], const fleck_color_value *color,
                                        const fleck_particle_block *block)
{
    evaluate_color_over(out, color, block, block->x);
}

static void multiply_by_color(fleck_lanes color[4], const fleck_color_value *value,
                              const fleck_particle_block *block)
{
    if (color[0].mask | color[1].mask | color[2].mask | color[3].mask) {
        fleck_lanes factor[4];
        evaluate_color(factor, value, block);
        for (int channel = 0; channel < 4; channel++)
            lanes_multiply(&color[channel], &factor[channel], block->count);
    } else {
        const float factor[4] = {color[0].value[0], color[1].value[0], color[2].value[0],
                                 color[3].value[0]};
        evaluate_color(color, value, block);
        for (int channel = 0; channel < 4; channel++)
            lanes_scale(&color[channel], factor[channel], block->count);
    }
}
