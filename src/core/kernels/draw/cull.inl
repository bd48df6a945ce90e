// Finds the particles that a camera sees, and the keys that sort them.

// A block as it is drawn: between fixed steps it shows a moment before the last one's end.
static FLECK_INLINE wide_mask is_shown(const fleck_particle_block *block, int i, wide age)
{
    return mask_and(wide_at_most(wide_zero(), age), wide_less(age, wide_load(block->lifetime + i)));
}

static FLECK_INLINE wide depth_of(const fleck_frustum *frustum, wide3 position)
{
    return wide3_dot(wide3_sub(position, wide3_splat(frustum->eye)), wide3_splat(frustum->forward));
}

// Marks the particles that are alive at the drawn moment, and near enough to what the camera sees.
static int find_visible(fleck_sort_keys *keys, const fleck_particle_block *block,
                        const fleck_source *source, const fleck_frustum *frustum)
{
    const float pixels = source->render->plan.material.min_pixels;
    mark_writer marked = {0};
    FOR_LANES(i, block->count) {
        wide3 position = wide3_load(block->position, i);
        wide reach = wide_splat(source->radius + pixels * frustum->pixel[0]);
        if (pixels > 0)
            reach = wide_mul_add(wide_abs(depth_of(frustum, position)),
                                 wide_splat(pixels * frustum->pixel[1]), reach);
        wide_mask visible = is_shown(block, i, wide_load(block->age + i));
        for (unsigned planes = source->planes; planes; planes &= planes - 1) {
            const float *plane = frustum->planes[fleck_lowest_bit(planes)];
            visible = mask_and(
                visible, wide_at_most(wide_negate(reach),
                                      wide_add(wide3_dot(position, wide3_splat(vec3_of(plane))),
                                               wide_splat(plane[3]))));
        }
        add_marks(&marked, keys->visible, i, block->count - i, visible);
    }
    return marked.count;
}

// The same where all of the source is in sight, from its columns alone.
static int find_alive(fleck_sort_keys *keys, const fleck_particle_block *block, float now)
{
    // Of the living, only those that are not born yet are hidden, and few blocks have any.
    wide latest = wide_splat(now);
    FOR_LANES(i, block->count)
        latest = wide_max(wide_load(block->born + i), latest);
    if (block->store == &block->state->live && wide_highest(latest) <= now)
        return block->count;

    mark_writer marked = {0};
    FOR_LANES(i, block->count)
        add_marks(&marked, keys->visible, i, block->count - i,
                  is_shown(block, i, wide_sub(wide_splat(now), wide_load(block->born + i))));
    return marked.count;
}

// What orders a source's particles at one depth: their birth numbers, counted back from the newest.
static void find_birth_ranks(uint32_t *ranks, const fleck_particle_block *block)
{
    const uint32_t *ids = (const uint32_t *)block_column(block, FLECK_ID),
                   *numbers = ids ? ids : block->key;
    const wide_bits next =
        bits_splat((uint32_t)block->state->births + (ids ? 0 : block->state->key_offset));
    FOR_LANES(i, block->count)
        bits_store(ranks + i, bits_sub(bits_load(numbers + i), next));
}

static FLECK_INLINE void put_depth(fleck_sort_keys *keys, int i, wide depth, const fleck_bins *bins)
{
    depth = wide_add(wide_clamp(depth, -FLECK_FAR, FLECK_FAR), wide_zero()); // which leaves no -0
    wide turned = bits_as_wide(bits_xor(wide_as_bits(depth), bits_splat(0x7FFFFFFF)));
    bits_store(keys->key + i,
               wide_as_bits(wide_select(wide_less(depth, wide_zero()), depth, turned)));
    bits_store(keys->bin + i,
               wide_to_bits(wide_clamp(
                   wide_scale(wide_sub(wide_splat(bins->farthest), depth), bins->per_unit), 0,
                   FLECK_SORT_BINS - 1)));
}

static void rank_quads(fleck_sort_keys *keys, const fleck_particle_block *block,
                       const fleck_source *source, const fleck_frustum *frustum,
                       const fleck_bins *bins)
{
    // Lingering particles are older than the living.
    const uint32_t first =
        (uint32_t)block->first + (source->store == &source->state->live ? FLECK_MAX_PARTICLES : 0);
    FOR_LANES(i, block->count)
        put_depth(keys, i,
                  source->by_depth ? depth_of(frustum, wide3_load(block->position, i))
                                   : wide_splat(source->depth),
                  bins);
    if (source->by_depth)
        find_birth_ranks(keys->tie, block);
    else
        FOR_LANES(i, block->count)
            bits_store(keys->tie + i, bits_xor(bits_add(wide_to_bits(wide_steps()),
                                                        bits_splat(first + (uint32_t)i)),
                                               bits_splat(source->reversed ? ~0U : 0)));
}

static void find_spheres_kernel(const float *const spheres[4], int count,
                                const fleck_frustum *frustum, uint64_t *found)
{
    for (int first = 0; first < count; first += 64) {
        uint64_t bits = 0;
        for (int i = 0; i < 64; i += WIDE_LANES) {
            const wide3 center = wide3_load(spheres, first + i);
            wide nearest = wide_splat(FLECK_FAR);
            FLECK_UNROLL
            for (int side = 0; side < FLECK_PLANES; side++) {
                const float *plane = frustum->planes[side];
                nearest = wide_min(
                    wide_add(wide3_dot(center, wide3_splat(vec3_of(plane))), wide_splat(plane[3])),
                    nearest);
            }
            bits |= (uint64_t)mask_bits(
                        wide_at_most(wide_negate(wide_load(spheres[3] + first + i)), nearest))
                    << i;
        }
        found[first / 64] |= bits;
    }
}
