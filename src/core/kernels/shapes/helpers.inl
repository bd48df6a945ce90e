// What the kernels of shapes are written with.

static FLECK_INLINE wide_bits pick_weighted(const weighted_list *list, wide fraction)
{
    return search_rising(list->starts, list->room, wide_clamp(fraction, 0, 1));
}

// From an array of rows of `row_floats` floats each.
static FLECK_INLINE wide3 gather_three(const float *rows, wide_bits row, int row_floats)
{
    wide_bits at = bits_mul(row, bits_splat(row_floats));
    return (wide3){wide_gather(rows, at), wide_gather(rows + 1, at), wide_gather(rows + 2, at)};
}

static FLECK_INLINE void put_birth(const fleck_particle_block *block, int i, wide3 position,
                                   wide3 direction)
{
    wide3_store(block->position, i, position);
    wide3_store(block->shape_output->direction, i, direction);
}

// The direction at `turns` from +X: in 3D toward -Z, and in 2D toward +Y.
static FLECK_INLINE wide3 round_direction(wide turns, bool flat)
{
    wide sine, cosine;
    wide_sine_cosine(turns, &sine, &cosine);
    return flat ? (wide3){cosine, sine, wide_zero()}
                : (wide3){cosine, wide_zero(), wide_negate(sine)};
}

// A radius between two others, such that positions are uniform in so many dimensions.
static inline wide uniform_radius(wide inner, wide outer, wide fraction, int dimensions)
{
    if (dimensions == 1)
        return wide_mix(inner, outer, fraction);
    wide larger = wide_max(inner, outer), ratio = wide_ratio(wide_min(inner, outer), larger);
    wide hollow = wide_snap(wide_mul(wide_mul(ratio, ratio), dimensions == 3 ? ratio : wide_one()));
    wide filled = wide_mix(hollow, wide_one(), fraction);
    return wide_mul(larger,
                    dimensions == 2 ? wide_sqrt(filled) : wide_power(filled, wide_splat(1.F / 3)));
}
