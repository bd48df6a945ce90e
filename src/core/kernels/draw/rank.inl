// Finds where each quad belongs before any record is written, so that each can go straight to its
// place. It bins and compares as order.inl does, but moves only the keys: a record keeps the slot
// that its key went to, and looks its place up by that.

// The key of a record that does not show.
#define HIDDEN_KEY FLT_MAX
// In a place: that its record is part of a run which is still to be ordered.
#define IN_A_RUN 1U

_Static_assert(FLECK_PLACES_PER_ROW == 1 << 2, "a shift makes a place, and leaves room for a flag");

static FLECK_INLINE void find_depth_keys(float *keys, const float *const positions[3], int count,
                                         const fleck_frustum *frustum)
{
    const wide3 eye = wide3_splat(frustum->eye), forward = wide3_splat(frustum->forward);
    FOR_LANES(i, count)
        wide_store(keys + i, wide_negate(wide_clamp(
                                 wide3_dot(wide3_sub(wide3_load(positions, i), eye), forward),
                                 -FLECK_FAR, FLECK_FAR)));
}

// For a piece whose positions are not drawn as they are stored, or that may not all show.
static FLECK_NOINLINE void find_drawn_keys(float *keys, const fleck_piece *piece,
                                           const fleck_frustum *frustum)
{
    const fleck_source *source = piece->source;
    drawing drawn;
    fleck_sort_keys seen;
    fleck_particle_block block = open_block(source->uniforms, source->state, source->store);
    open_drawing(&drawn, &block, true);
    drawn.velocities = false;
    const int end = piece->first + piece->count;
    for (int first = piece->first; first < end; first += FLECK_BLOCK, keys += FLECK_BLOCK) {
        if (drawn.lag > 0)
            select_drawn(&drawn, &block, first, end);
        else
            select_particles(&block, first, end);
        transform_to_world(&drawn, &block);
        const float *const positions[3] = THREE_OF(block.position);
        if (source->by_depth)
            find_depth_keys(keys, positions, block.count, frustum);
        else
            fill_values(keys, 0 - source->depth, block.count);

        if (!source->partial ||
            find_visible(&seen, &block, source, frustum, drawn.now) == block.count)
            continue;
        for (int i = 0; i < block.count; i += 64)
            for (uint64_t bits =
                     ~seen.visible[i / 64] & UINT64_MAX >> (64 - FLECK_MIN(block.count - i, 64));
                 bits; bits &= bits - 1)
                keys[i + fleck_lowest_bit(bits)] = HIDDEN_KEY;
    }
}

static FLECK_INLINE void find_keys(float *keys, const fleck_piece *pieces, int count,
                                   const fleck_frustum *frustum)
{
    for (const fleck_piece *piece = pieces; piece < pieces + count; piece++) {
        const fleck_source *source = piece->source;
        const float *x = source->data + piece->first;
        const float *const positions[3] = {x, x + source->stride, x + 2 * (size_t)source->stride};
        // Between fixed steps, all sources are partial.
        if (source->by_depth && !source->partial && !source->state->emitter->local)
            find_depth_keys(keys + piece->offset, positions, piece->count, frustum);
        else
            find_drawn_keys(keys + piece->offset, piece, frustum);
    }
}

// Writes each key's bin, and counts them. Hidden ones get the bin after the `last`.
static FLECK_INLINE void count_keys(uint32_t *counts, uint32_t *bins, const float *keys, int count,
                                    int last)
{
    wide least = wide_splat(FLECK_FAR), most = wide_splat(-FLECK_FAR);
    FOR_LANES(i, count) {
        const wide key = wide_load(keys + i);
        least = wide_min(key, least);
        most = wide_max(
            wide_select(wide_less(key, wide_splat(HIDDEN_KEY)), key, wide_splat(-FLECK_FAR)), most);
    }
    const float lowest = wide_lowest(least), span = wide_highest(most) - lowest;
    const float per_unit = (float)(last - 1) / FLECK_MAX(span, 1e-18F);

    memset(counts - WIDE_LANES, 0, (size_t)(last + 2 + 2 * WIDE_LANES) * sizeof *counts);
    for (int first = 0; first < count;
         first += FLECK_BLOCK, keys += FLECK_BLOCK, bins += FLECK_BLOCK) {
        const int size = FLECK_MIN(count - first, FLECK_BLOCK);
        FOR_LANES(i, size)
            bits_store(bins + i,
                       wide_to_bits(wide_min(
                           wide_scale(wide_sub(wide_load(keys + i), wide_splat(lowest)), per_unit),
                           wide_splat((float)last + 1))));
        FOR_UNROLLED(i, size)
        counts[bins[i]]++;
    }
}

// Turns the keys' bins into their `slots` in `binned`, and copies them there. It goes by eights, as
// scatter_entries does by fours, and on into the margins.
static FLECK_INLINE void bin_keys(float *binned, uint32_t *slots, const float *keys, int count,
                                  uint32_t *starts)
{
    for (const float *end = keys + count; keys < end; keys += 8, slots += 8) {
        uint32_t own[8];
        FLECK_UNROLL
        for (int i = 0; i < 8; i++)
            own[i] = starts[slots[i]]++;
        FLECK_UNROLL
        for (int i = 0; i < 8; i++) {
            binned[own[i]] = keys[i];
            slots[i] = own[i];
        }
    }
}

// Lists the slot, as a run of no length, if it is the first with its key.
static FLECK_NOINLINE void note_tie(fleck_ordering *ordering, const float *binned, int slot)
{
    bool first = true;
    for (int away = 1; away < BIN_ENTRIES; away++)
        first &= binned[slot - away] != binned[slot];
    if (first)
        ordering->runs[ordering->run_count++] = (fleck_entry_run){(uint32_t)slot, 0};
}

// Finds the places of the slots between two, none of which is in a crowded bin.
static FLECK_INLINE void place_slots(uint32_t *places, fleck_ordering *ordering,
                                     const float *binned, int first, int end)
{
    wide_bits index = bits_add(wide_to_bits(wide_steps()), bits_splat(first));
    for (int i = first; i < end; i += WIDE_LANES) {
        wide_mask tied;
        bits_store(places + i,
                   bits_left(compare_neighbours(binned + i, index, BIN_ENTRIES - 1, &tied), 2));
        index = bits_add(index, bits_splat(WIDE_LANES));
        for (unsigned lanes = mask_bits(tied); lanes && i + fleck_lowest_bit(lanes) < end;
             lanes &= lanes - 1)
            note_tie(ordering, binned, i + fleck_lowest_bit(lanes));
    }
}

// Gives each of the `shown` slots its place, where the ordering's runs are the crowded bins. It
// adds the runs of one key to those.
static FLECK_INLINE void place_all_slots(uint32_t *places, fleck_ordering *ordering,
                                         const float *binned, int shown)
{
    const size_t crowded = ordering->run_count;
    for (size_t n = 0, done = 0; n <= crowded; n++) {
        const fleck_entry_run run =
            n < crowded ? ordering->runs[n] : (fleck_entry_run){(uint32_t)shown, 0};
        place_slots(places, ordering, binned, (int)done, (int)run.first);
        for (done = run.first; done < run.first + run.count; done++)
            places[done] = (uint32_t)done * FLECK_PLACES_PER_ROW | IN_A_RUN;
    }

    for (size_t n = crowded; n < ordering->run_count; n++) {
        const uint32_t slot = ordering->runs[n].first;
        fleck_entry_run run = {places[slot] / FLECK_PLACES_PER_ROW, 0};
        for (uint32_t other = slot; other < slot + BIN_ENTRIES; other++) {
            const bool tied = binned[other] == binned[slot];
            places[other] |= tied * IN_A_RUN;
            run.count += tied;
        }
        ordering->runs[n] = run;
    }
}

// Gives a piece's records the places of their slots, and those that are in runs entries and ties.
static FLECK_INLINE void look_up_places(const fleck_ranking *ranking, const fleck_piece *piece,
                                        const uint32_t *slot_places, const float *binned)
{
    const uint32_t *slots = ranking->room + piece->offset;
    uint32_t *places = ranking->places + piece->offset;
    FOR_LANES(i, piece->count) {
        const wide_bits found = wide_as_bits(wide_pick((const float *)slot_places, slots + i));
        bits_store(places + i, found);
        unsigned lanes = mask_bits(
            wide_greater(wide_from_bits(bits_and(found, bits_splat(IN_A_RUN))), wide_zero()));
        if (!lanes)
            continue;

        const tie_source ties = open_ties(piece->source);
        bits_store(ranking->ties + piece->offset + i, ties_at(&ties, piece->first + i));
        for (; lanes; lanes &= lanes - 1) {
            const int at = i + fleck_lowest_bit(lanes);
            if (at < piece->count)
                ranking->ordering->entries[places[at] / FLECK_PLACES_PER_ROW] =
                    (fleck_entry){binned[slots[at]], (uint32_t)(piece->offset + at)};
        }
    }
}

static size_t rank_kernel(const fleck_piece *pieces, int piece_count, const fleck_frustum *frustum,
                          const fleck_ranking *ranking)
{
    fleck_ordering *ordering = ranking->ordering;
    const int count = (int)pieces[piece_count - 1].offset + pieces[piece_count - 1].count,
              last = FLECK_MAX(count, 2);
    FLECK_ASSERT(count <= MAX_BINS && !ordering->run_count);
    // Each array is used again once it is done with.
    float *keys = (float *)ranking->places, *binned = (float *)ordering->room;
    uint32_t *slots = ranking->room, *counts = ordering->bins, *slot_places = counts;

    find_keys(keys, pieces, piece_count, frustum);
    fill_values(keys + count, HIDDEN_KEY, FLECK_MAX_LANES);
    count_keys(counts, slots, keys, count, last);
    const int shown = count - (int)counts[last + 1];
    counts[last + 1] = 0; // so that it is no run
    for (int i = 0; i < FLECK_MAX_LANES; i++) {
        slots[count + i] = (uint32_t)last + 1;
        binned[-1 - i] = -FLT_MAX;
        binned[count + i] = HIDDEN_KEY;
    }
    bin_keys(binned, slots, keys, count, find_starts(ordering, 0, last + 2));

    place_all_slots(slot_places, ordering, binned, shown);
    for (int slot = shown; slot < count + FLECK_MAX_LANES; slot++)
        slot_places[slot] = (uint32_t)shown * FLECK_PLACES_PER_ROW;
    for (int i = 0; i < piece_count; i++)
        look_up_places(ranking, &pieces[i], slot_places, binned);
    return (size_t)shown;
}
