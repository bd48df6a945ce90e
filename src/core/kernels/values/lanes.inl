// The values of a block, one for each particle or one for all, and prefetches for the loops over
// them.

// A loop's part of the prefetch queue, or NULL.
static FLECK_INLINE const void *const *take_prefetches(const fleck_particle_block *block)
{
#ifdef FLECK_WASM
    (void)block;
    return NULL;
#else
    fleck_prefetch_queue *prefetches = block->prefetches;
    if (!prefetches || prefetches->done + FLECK_PREFETCHES_PER_LOOP > prefetches->count)
        return NULL;
    prefetches->done += block->count / 8;
    return prefetches->lines + prefetches->done - block->count / 8;
#endif
}

static FLECK_INLINE void run_prefetches(const void *const *lines, int i)
{
    if (lines && i % 8 == 0)
        FLECK_PREFETCH_FAR(lines[(unsigned)i / 8]);
    if (lines && WIDE_LANES == 16)
        FLECK_PREFETCH_FAR(lines[(unsigned)i / 8 + 1]);
}

static FLECK_INLINE wide lanes_at(const fleck_lanes *lanes, int i)
{
    return wide_load(lanes->value + (i & lanes->mask));
}

// The same, but quicker, where a set that specializes has made sure that each has its own value.
static FLECK_INLINE wide lanes_own(const fleck_lanes *lanes, int i)
{
    FLECK_ASSERT(lanes->mask || !WIDE_SPECIALIZES);
    return WIDE_SPECIALIZES ? wide_load(lanes->value + i) : lanes_at(lanes, i);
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

static FLECK_INLINE bool lanes3_vary(const fleck_lanes lanes[3])
{
    return lanes[0].mask | lanes[1].mask | lanes[2].mask;
}

static FLECK_INLINE bool lanes_are(const fleck_lanes *lanes, float value)
{
    return !lanes->mask && lanes->value[0] == value;
}

static FLECK_INLINE bool lanes3_are_zero(const fleck_lanes lanes[3])
{
    return lanes_are(&lanes[0], 0) && lanes_are(&lanes[1], 0) && lanes_are(&lanes[2], 0);
}

// A recording gives this mask to one value for all that follows parameters. It counts as varied.
#define LANES_OF_PARAMETERS (-2)

// For work that is left out if lanes_are(lanes, value), and would round if it were not: a recording
// always does it, and then takes what was there `before`.
static FLECK_INLINE wide3 unless_lanes_are(const fleck_lanes *lanes, float value, wide3 before,
                                           wide3 after)
{
    if (!WIDE_RECORDS || lanes->mask != LANES_OF_PARAMETERS)
        return after;
    return wide3_select(wide_greater(wide_splat(lanes->value[0] == value), wide_zero()), before,
                        after);
}

static BLOCK_INLINE void copy_values(float *to, const float *from, int count)
{
    FOR_LANES(i, count)
        wide_store(to + i, wide_load(from + i));
}

static BLOCK_INLINE void fill_values(float *to, float value, int count)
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
    if (factor != 1 || WIDE_RECORDS)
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
    if (term->mask && !lanes->mask && WIDE_SPECIALIZES) {
        const wide even = lanes_at(lanes, 0);
        FOR_LANES(i, count)
            wide_store(lanes->value + i, wide_add(even, wide_load(term->value + i)));
        lanes->mask = -1;
        return;
    }
    if (term->mask)
        lanes_spread(lanes, count);
    FOR_LANES(i, lanes->mask ? count : 1)
        wide_store(lanes->value + i, wide_add(wide_load(lanes->value + i), lanes_at(term, i)));
}

static void lanes_mix(fleck_lanes *lanes, const fleck_lanes *other, const float *fraction,
                      int count)
{
    if (!(lanes->mask | other->mask) && !WIDE_RECORDS) {
        const wide from = lanes_at(lanes, 0), span = wide_sub(lanes_at(other, 0), from);
        lanes->mask = -1;
        FOR_LANES(i, count)
            wide_store(lanes->value + i, wide_mul_add(span, wide_load(fraction + i), from));
        return;
    }
    float *values = lanes_spread(lanes, count);
    FOR_LANES(i, count)
        wide_store(values + i,
                   wide_mix(wide_load(values + i), lanes_at(other, i), wide_load(fraction + i)));
}

static FLECK_INLINE wide block_random(const fleck_particle_block *block, int i, uint32_t salt)
{
    return wide_random(bits_load(block->key + i), salt);
}

static void sample_randoms(float *values, const fleck_particle_block *block, uint32_t salt)
{
    const uint32_t *keys = block->key;
    FOR_LANES(i, block->count)
        wide_store(values + i, wide_random(bits_load(keys + i), salt));
}
