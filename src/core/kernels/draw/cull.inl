// Finds the particles that a camera sees, and the keys that sort them.

static FLECK_INLINE wide depth_of(const fleck_frustum *frustum, wide3 position)
{
    return wide3_dot(wide3_sub(position, wide3_splat(frustum->eye)), wide3_splat(frustum->forward));
}

// Of the living, only those that are not born yet are hidden, and few blocks have any.
static bool all_are_alive(const fleck_particle_block *block, float now)
{
    if (block->store != &block->state->live)
        return false;
    wide latest = wide_splat(now);
    FOR_LANES(i, block->count)
        latest = wide_max(wide_load(block->born + i), latest);
    return wide_highest(latest) <= now;
}

// How far each particle is inside the nearest of the `planes`. Returns the least, or less.
static float find_insides(float *insides, const fleck_particle_block *block, unsigned planes,
                          const fleck_frustum *frustum)
{
    const float *const positions[3] = {block->position[0], block->position[1], block->position[2]};
    wide least = wide_splat(FLECK_FAR);
    for (bool first = true; planes; planes &= planes - 1, first = false) {
        const float *plane = frustum->planes[fleck_lowest_bit(planes)];
        const wide3 normal = wide3_splat(vec3_of(plane));
        const wide offset = wide_splat(plane[3]);
        FOR_LANES(i, block->count) {
            const wide inside = wide_add(wide3_dot(wide3_load(positions, i), normal), offset);
            wide_store(insides + i, first ? inside : wide_min(inside, wide_load(insides + i)));
            least = wide_min(inside, least);
        }
    }
    return wide_lowest(least);
}

// Marks the particles that are alive at the drawn moment, and near enough to what the camera sees.
// If that is all of them, it may only count them.
static int find_visible(fleck_sort_keys *keys, const fleck_particle_block *block,
                        const fleck_source *source, const fleck_frustum *frustum, float now)
{
    const float pixels = source->render->plan.material.min_pixels,
                radius = source->radius + pixels * frustum->pixel[0];
    _Alignas(64) float insides[FLECK_BLOCK];
    const bool cut = find_insides(insides, block, source->planes, frustum) < -radius;
    if (!cut && all_are_alive(block, now))
        return block->count;

    mark_writer marked = {0};
    FOR_LANES(i, block->count) {
        const wide age = wide_sub(wide_splat(now), wide_load(block->born + i));
        wide_mask visible = mask_and(wide_at_most(wide_zero(), age),
                                     wide_less(age, wide_load(block->lifetime + i)));
        wide reach = wide_splat(radius);
        if (cut && pixels > 0)
            reach = wide_mul_add(wide_abs(depth_of(frustum, wide3_load(block->position, i))),
                                 wide_splat(pixels * frustum->pixel[1]), reach);
        if (cut)
            visible = mask_and(visible, wide_at_most(wide_negate(reach), wide_load(insides + i)));
        add_marks(&marked, keys->visible, i, block->count - i, visible);
    }
    return marked.count;
}

// What orders a source's particles at one depth: their birth numbers, counted back from the newest.
static BLOCK_INLINE void find_birth_ranks(uint32_t *ranks, const fleck_particle_block *block)
{
    const uint32_t *ids = (const uint32_t *)block_column(block, FLECK_ID),
                   *numbers = ids ? ids : block->key;
    const wide_bits next =
        bits_splat((uint32_t)block->state->births + (ids ? 0 : block->state->key_offset));
    FOR_LANES(i, block->count)
        bits_store(ranks + i, bits_sub(bits_load(numbers + i), next));
}

// The `record` of the entries of a vector of a source's records, from index `first` on.
static FLECK_INLINE wide_bits number_entries(const fleck_source *source, size_t first)
{
    return bits_add(wide_to_bits(wide_steps()), bits_splat((uint32_t)first | entry_flags(source)));
}

// Where the sorter's keys for some records go.
typedef struct {
    fleck_entry *entries;
    uint32_t *bins;
    fleck_bins scale;
} key_target;

static FLECK_INLINE void put_entries(key_target to, int i, wide depth, wide_bits records)
{
    depth = wide_clamp(depth, -FLECK_FAR, FLECK_FAR);
    wide_store_pairs(to.entries + i, wide_negate(depth), bits_as_wide(records));
    if (FLECK_SHORTCUTS && to.scale.per_unit > 0)
        bits_store(to.bins + i, wide_to_bits(wide_clamp(
                                    wide_scale(wide_sub(wide_splat(to.scale.farthest), depth),
                                               to.scale.per_unit),
                                    0, FLECK_SORT_BINS - 1)));
}

static FLECK_INLINE key_target keys_for_sorter(fleck_sort_keys *keys, const fleck_output *output)
{
    return (key_target){keys->entries, keys->bin, output->bins};
}

// Where the ties of a source's quads come from: their birth numbers, or else their slots.
typedef struct {
    const uint32_t *numbers; // or NULL
    uint32_t first, turn;
} tie_source;

static FLECK_INLINE tie_source open_ties(const fleck_source *source)
{
    const fleck_emitter_state *state = source->state;
    if (source->by_depth) {
        const uint32_t *ids = (const uint32_t *)store_column(source->store, FLECK_ID);
        return (tie_source){ids ? ids : (const uint32_t *)store_at(source->store, FLECK_KEY),
                            0 - (uint32_t)state->births - (ids ? 0 : state->key_offset), 0};
    }
    // Lingering particles are older than the living.
    return (tie_source){NULL, source->store == &state->live ? FLECK_MAX_PARTICLES : 0,
                        source->reversed ? ~0U : 0};
}

// For the vector at a `slot` of the store.
static FLECK_INLINE wide_bits ties_at(const tie_source *from, int slot)
{
    const wide_bits numbers = from->numbers
                                  ? bits_load(from->numbers + slot)
                                  : bits_add(wide_to_bits(wide_steps()), bits_splat(slot));
    return bits_xor(bits_add(numbers, bits_splat(from->first)), bits_splat(from->turn));
}

// Hands the sorter the block's records, which were just written at the output's `count`.
static void sort_quads(fleck_sort_keys *keys, const fleck_particle_block *block,
                       const fleck_source *source, const fleck_frustum *frustum,
                       const fleck_output *output)
{
    const float *const positions[3] = THREE_OF(block->position);
    const wide3 eye = wide3_splat(frustum->eye), forward = wide3_splat(frustum->forward);
    const key_target to = keys_for_sorter(keys, output);
    const tie_source ties = open_ties(source);
    const int first = block->first;
    wide_bits records = number_entries(source, output->count);
    FOR_LANES(i, block->count) {
        put_entries(to, i,
                    ties.numbers ? wide3_dot(wide3_sub(wide3_load(positions, i), eye), forward)
                                 : wide_splat(source->depth),
                    records);
        bits_store(keys->tie + i, ties_at(&ties, first + i));
        records = bits_add(records, bits_splat(WIDE_LANES));
    }
    output->sort(output, keys);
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

static int cut_box_kernel(const fleck_plane_columns *planes, const fleck_box *box, float radius)
{
    const wide3 high = wide3_splat(box->max),
                middle = wide3_mix(wide3_splat(box->min), high, wide_splat(0.5F)),
                half = wide3_sub(high, middle);
    unsigned cutting = 0, beyond = 0;
    FOR_LANES(i, FLECK_PLANES) {
        const wide3 normal = wide3_load(planes->parts, i);
        const wide inside = wide_add(
                       wide_add(wide3_dot(normal, middle), wide_load(planes->parts[3] + i)),
                       wide_splat(radius)),
                   reach = wide3_dot(
                       (wide3){wide_abs(normal.x), wide_abs(normal.y), wide_abs(normal.z)}, half);
        beyond |= mask_bits(wide_less(wide_add(inside, reach), wide_zero())) << i;
        cutting |= mask_bits(wide_less(inside, reach)) << i;
    }
    const unsigned all = (1U << FLECK_PLANES) - 1;
    return beyond & all ? FLECK_OUT_OF_SIGHT : (int)(cutting & all);
}
