// Packs positions, sizes and colours into records.

static void convert_channel(fleck_lanes *channel, fleck_color_space target, int count)
{
    FOR_LANES(i, channel->mask ? count : 1) {
        wide value = wide_load(channel->value + i);
        value = target == FLECK_LINEAR ? wide_srgb_to_linear(value) : wide_linear_to_srgb(value);
        wide_store(channel->value + i, value);
    }
}

static void convert_colors(fleck_lanes color[3], fleck_color_space target, int count)
{
    for (int channel = 0; channel < 3; channel++)
        convert_channel(&color[channel], target, count);
}

static FLECK_INLINE wide as_half(wide value)
{
    return wide_clamp(value, -WIDE_MAX_HALF, WIDE_MAX_HALF);
}

// One of the two words of a record's colour, from its two channels.
static FLECK_INLINE wide pack_channels(wide low, wide high, int word)
{
    low = wide_max(low, wide_zero());
    high = wide_max(high, wide_zero());
#ifdef wide_cap_halves
    return wide_cap_halves(wide_pack_halves(low, high), word ? 0x3C007BFF : 0x7BFF7BFF);
#else
    return wide_pack_halves(wide_min(low, wide_splat(WIDE_MAX_HALF)),
                            wide_min(high, wide_splat(word ? 1 : WIDE_MAX_HALF)));
#endif
}

static FLECK_INLINE wide pack_color(const fleck_lanes color[4], int word, int i)
{
    return pack_channels(lanes_at(&color[2 * word], i), lanes_at(&color[2 * word + 1], i), word);
}

static FLECK_INLINE wide pack_rotation(wide degrees, uint32_t material)
{
    const wide turns = wide_scale(degrees, 1.F / 360);
    const wide angle = wide_mul_add(wide_sub(turns, wide_round(turns)), wide_splat(65536),
                                    wide_splat(WIDE_ROUNDER));
    return bits_as_wide(
        bits_or(bits_and(wide_as_bits(angle), bits_splat(0xFFFF)), bits_splat(material << 16)));
}

// Where a block's rows of one stream go: one after another from `rows` on, or each to its place.
typedef struct {
    void *rows;
    const uint32_t *places; // or NULL
    bool streaming;
} row_target;

// Rows that go to places all over the list are fetched so many ahead.
#define PLACES_AHEAD 32

// Writes the vector at `i` of `count` 32-byte rows, and nothing past the last.
static FLECK_INLINE void write_rows(row_target to, int i, int count, const wide words[8])
{
    char *first = to.rows;
    if (to.places && count - i >= PLACES_AHEAD + WIDE_LANES && WIDE_SPECIALIZES) {
        FLECK_UNROLL
        for (int lane = 0; lane < WIDE_LANES; lane++)
            FLECK_PREFETCH_FAR(row_at(first, to.places[i + PLACES_AHEAD + lane]));
    }
    if (count - i >= WIDE_LANES && (WIDE_SPECIALIZES || !to.places)) {
        if (to.places)
            wide_scatter_rows(first, to.places + i, words);
        else
            wide_store_rows(first + 32 * (size_t)i, words, to.streaming);
        return;
    }
    char rows[WIDE_LANES][32];
    wide_store_rows(rows, words, false);
    for (int row = 0; row < count - i && to.places; row++)
        wide_copy_row(row_at(first, to.places[i + row]), rows[row]);
    for (int row = 0; row < count - i && !to.places; row++)
        copy_row(first + 32 * (size_t)(i + row), rows[row], to.streaming);
}

// Each particle must have its own size and alpha, and if `tinted` its own colour. That and `square`
// are constants.
static FLECK_INLINE void records_loop(row_target records, const fleck_particle_block *block,
                                      uint32_t material, bool square, bool tinted)
{
    const fleck_block_look *look = block->look;
    const float *const position[3] = THREE_OF(block->position);
    const int count = block->count;
    const bool turned = !WIDE_SPECIALIZES || look->rotation.mask;
    const wide red_green = tinted ? wide_zero() : pack_color(look->color, 0, 0),
               blue = wide_load(look->color[2].value);
    wide rotation = pack_rotation(lanes_at(&look->rotation, 0), material);
    const void *const *prefetches = take_prefetches(block);
    FOR_LANES(i, count) {
        run_prefetches(prefetches, i);
        if (turned && i)
            rotation = pack_rotation(lanes_own(&look->rotation, i), material);
        const wide width = as_half(lanes_own(&look->size[0], i));
        const wide words[8] = {
            wide_load(position[0] + i),
            wide_load(position[1] + i),
            wide_load(position[2] + i),
            wide_pack_halves(width, square ? width : as_half(lanes_own(&look->size[1], i))),
            tinted ? pack_channels(lanes_own(&look->color[0], i), lanes_own(&look->color[1], i), 0)
                   : red_green,
            pack_channels(tinted ? lanes_own(&look->color[2], i) : blue,
                          lanes_own(&look->color[3], i), 1),
            rotation,
            lanes_at(&look->frame, i)};
        write_rows(records, i, count, words);
    }
}

static FLECK_NOINLINE void write_records(row_target records, const fleck_particle_block *block,
                                         uint32_t material)
{
    fleck_block_look *look = block->look;
    if (!WIDE_SPECIALIZES) {
        records_loop(records, block, material, look->square, true);
        return;
    }
    const bool tinted = lanes3_vary(look->color);
    for (int axis = 0; axis < (look->square ? 1 : 2); axis++)
        lanes_spread(&look->size[axis], block->count);
    for (int channel = tinted ? 0 : 3; channel < 4; channel++)
        lanes_spread(&look->color[channel], block->count);

    if (look->square && tinted)
        records_loop(records, block, material, true, true);
    else if (look->square)
        records_loop(records, block, material, true, false);
    else if (tinted)
        records_loop(records, block, material, false, true);
    else
        records_loop(records, block, material, false, false);
}

// Copies the records that waited in `keys` to the output, without those that do not show.
static void pass_on_records(fleck_output *output, const fleck_sort_keys *keys, bool backward,
                            const fleck_material *material)
{
    for (int n = 0; n < keys->count; n++) {
        int i = backward ? keys->count - 1 - n : n;
        if (!record_is_visible(keys, i))
            continue;
        if (material->form != FLECK_FORM_CAMERA)
            output->extras[output->count] = keys->extras[i];
        if (material->has_values)
            output->values[output->count] = keys->values[i];
        copy_row(output->records + output->count++, keys->records + i, output->streaming);
    }
}
