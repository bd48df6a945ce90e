// The box of the particles that a pass goes over.

typedef struct {
    wide3 low, high;
} bounds_accumulator;

static FLECK_INLINE bounds_accumulator open_bounds(void)
{
    return (bounds_accumulator){wide3_of(FLECK_FAR, FLECK_FAR, FLECK_FAR),
                                wide3_of(-FLECK_FAR, -FLECK_FAR, -FLECK_FAR)};
}

// `left` is how many particles there are from this vector on.
static FLECK_INLINE void include_positions(bounds_accumulator *found, wide3 position, int left)
{
    wide3 low = position, high = position;
    if (left < WIDE_LANES) {
        low = wide3_select(mask_first(left), position, found->low);
        high = wide3_select(mask_first(left), position, found->high);
    }
    found->low = (wide3){wide_min(low.x, found->low.x), wide_min(low.y, found->low.y),
                         wide_min(low.z, found->low.z)};
    found->high = (wide3){wide_max(high.x, found->high.x), wide_max(high.y, found->high.y),
                          wide_max(high.z, found->high.z)};
}

static FLECK_INLINE void close_bounds(const bounds_accumulator *found, fleck_box *box)
{
    box_include(box, &(fleck_box){{wide_lowest(found->low.x), wide_lowest(found->low.y),
                                   wide_lowest(found->low.z)},
                                  {wide_highest(found->high.x), wide_highest(found->high.y),
                                   wide_highest(found->high.z)}});
}

// The positions other than the present one that particles are drawn at: a step ago, and in trails.
static void include_history(bounds_accumulator *found, const fleck_store *store,
                            const fleck_emitter *emitter, int first, int count)
{
    for (int point = store_has(store, FLECK_PREVIOUS) ? -1 : 0; point < emitter->plan.ring_size;
         point++) {
        const float *x = first + (point < 0 ? store_column(store, FLECK_PREVIOUS)
                                            : store_extra(store, emitter,
                                                          emitter->plan.ring_column + 3 * point));
        const float *const columns[3] = {x, x + store->stride, x + 2 * (size_t)store->stride};
        FOR_LANES(i, count)
            include_positions(found, wide3_load(columns, i), count - i);
    }
}

static void enclose_kernel(const fleck_store *store, const fleck_emitter *emitter, fleck_box *box)
{
    bounds_accumulator found = open_bounds();
    const float *const positions[3] = {store_at(store, 0), store_at(store, 1), store_at(store, 2)};
    FOR_LANES(i, store->count)
        include_positions(&found, wide3_load(positions, i), store->count - i);
    include_history(&found, store, emitter, 0, store->count);
    close_bounds(&found, box);
}

// The highest of `count` values, and at least `least`.
static float highest_size(const float *values, int count, float least)
{
    wide highest = wide_splat(least);
    FOR_LANES(i, count)
        highest = wide_max(
            wide_select(mask_first(count - i), wide_abs(wide_load(values + i)), highest), highest);
    return wide_highest(highest);
}
