// Fetches records to the list in the order of their entries, and finds where its batches start.

#define FETCH_AHEAD 48

_Static_assert(FETCH_AHEAD <= FLECK_ORDER_MARGIN, "entries are read past the last");

// An entry's row of a stream. Multiplying drops its flags.
static FLECK_INLINE const void *row_of(const void *stream, fleck_entry entry)
{
    return (const uint64_t *)stream + (uint32_t)(entry.record * 4);
}

// The flags are constants.
static FLECK_INLINE void fetch_records(const fleck_sorted *sorted, size_t first,
                                       const fleck_record *from, const fleck_entry *entries,
                                       int count, bool streaming, bool tagged)
{
    fleck_record *to = sorted->streams.records + first;
    uint16_t *materials = tagged ? sorted->materials + first : NULL;
    uint32_t *tags = tagged ? sorted->tags + first : NULL;
    const fleck_material_kind *kinds = sorted->kinds;
    for (int i = 0; i < FETCH_AHEAD; i++)
        FLECK_PREFETCH(row_of(from, entries[i]));
    FOR_UNROLLED(i, count)
    {
        const fleck_record *record = row_of(from, entries[i]);
        const uint16_t material = record->material;
        FLECK_PREFETCH(row_of(from, entries[i + FETCH_AHEAD]));
        if (streaming)
            copy_row(to + i, record, true);
        else
            wide_copy_row(to + i, record);
        if (tagged) {
            materials[i] = material;
            tags[i] = kind_tag(kinds + material);
        }
    }
}

// An entry with no extra gets the first one, which is soon in the cache.
static FLECK_INLINE const void *extra_of(const fleck_extra *extras, fleck_entry entry)
{
    return row_of(extras, (fleck_entry){0, entry.record & -(entry.record >> 31)});
}

static FLECK_INLINE void fetch_all_extras(fleck_extra *to, const fleck_extra *from,
                                          const fleck_entry *entries, int count, bool streaming)
{
    _Static_assert(FLECK_ENTRY_EXTRAS == 1U << 31, "extra_of reads the top bit");
    FOR_UNROLLED(i, count)
    {
        FLECK_PREFETCH(extra_of(from, entries[i + FETCH_AHEAD]));
        if (streaming)
            copy_row(to + i, extra_of(from, entries[i]), true);
        else
            wide_copy_row(to + i, extra_of(from, entries[i]));
    }
}

// Fetches the rows of those of up to 64 entries that have a flag.
static BLOCK_INLINE void fetch_flagged(void *to, const void *from, const fleck_entry *entries,
                                       int count, uint32_t flag)
{
    uint64_t found = 0;
    FOR_LANES(i, count) {
        const wide_bits records = wide_as_bits(wide_load_evens(&entries[i].key + 1));
        const wide flagged = wide_from_bits(bits_right(bits_and(records, bits_splat(flag)), 1));
        found |= (uint64_t)mask_bits(wide_greater(flagged, wide_zero())) << i;
    }
    for (found &= UINT64_MAX >> (64 - count); found; found &= found - 1) {
        const size_t i = (size_t)fleck_lowest_bit(found);
        wide_copy_row((fleck_extra *)to + i, row_of(from, entries[i]));
    }
}

static void fetch_kernel(const fleck_sorted *sorted, size_t first, const fleck_streams *from,
                         const fleck_entry *entries, int count)
{
    if (WIDE_SMALL_CODE)
        fetch_records(sorted, first, from->records, entries, count, false, sorted->tags != NULL);
    else if (sorted->streaming && sorted->tags)
        fetch_records(sorted, first, from->records, entries, count, true, true);
    else if (sorted->streaming)
        fetch_records(sorted, first, from->records, entries, count, true, false);
    else if (sorted->tags)
        fetch_records(sorted, first, from->records, entries, count, false, true);
    else
        fetch_records(sorted, first, from->records, entries, count, false, false);

    const fleck_streams to = sorted->streams;
    const bool all_extras = WIDE_SPECIALIZES && to.extras && sorted->many_extras;
    if (all_extras && sorted->streaming)
        fetch_all_extras(to.extras + first, from->extras, entries, count, true);
    else if (all_extras)
        fetch_all_extras(to.extras + first, from->extras, entries, count, false);
    for (int i = 0; i < count && to.extras && !all_extras; i += 64)
        fetch_flagged(to.extras + first + i, from->extras, entries + i, FLECK_MIN(count - i, 64),
                      FLECK_ENTRY_EXTRAS);
    for (int i = 0; i < count && to.values; i += 64)
        fetch_flagged(to.values + first + i, from->values, entries + i, FLECK_MIN(count - i, 64),
                      FLECK_ENTRY_VALUES);
}

static void mark_batches_kernel(const uint32_t *tags, int count, uint64_t *starts, uint64_t *extras)
{
    for (int first = 0; first < count; first += 64, tags += 64) {
        uint64_t changed = 0, posed = 0;
        FLECK_UNROLL_FOUR
        for (int i = 0; i < 64; i += WIDE_LANES) {
            const wide_bits tag = bits_load(tags + i),
                            change = bits_xor(tag, bits_load(tags + i - 1));
            changed |= (uint64_t)mask_bits(wide_greater(
                           wide_from_bits(bits_and(change, bits_splat(0xFFFF))), wide_zero()))
                       << i;
            posed |= (uint64_t)mask_bits(wide_greater(
                         wide_from_bits(bits_and(tag, bits_splat(0x10000))), wide_zero()))
                     << i;
        }
        const uint64_t used = UINT64_MAX >> (64 - FLECK_MIN(count - first, 64));
        *starts++ = changed & used;
        *extras++ = posed & used;
    }
}
