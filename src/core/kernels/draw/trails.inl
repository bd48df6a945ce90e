// Writes trails as segments, to the list or to the sorter.

// Where the segments of a source's trails go.
typedef struct {
    const fleck_source *source;
    const fleck_frustum *frustum;
    fleck_output *output;
    strip_plane plane;
    size_t first;                // the output's count before the rows that are waiting
    uint32_t ranks[FLECK_BLOCK]; // of the block's particles, for the sorter
    fleck_sort_keys keys;        // whose `values` are those of the block's particles
} trail_writer;

// The segments that end at a row.
static FLECK_INLINE void find_segment_ends(segment_end ends[2], const trail_points *points, int row,
                                           const float *u)
{
    FLECK_UNROLL
    for (int end = 0; end < 2; end++) {
        const int at = (row - 1 + end) * WIDE_LANES;
        ends[end] =
            (segment_end){wide3_load(points->position, at),
                          end ? points->joints[row].incoming : points->joints[row - 1].outgoing,
                          wide_load(u + at),
                          {wide_load(points->color[0] + at), wide_load(points->color[1] + at)}};
    }
}

static FLECK_INLINE const float *trail_us(const trail_points *points, const fleck_source *source)
{
    return source->render->trail.uv == FLECK_UV_STRETCH ? points->x : points->u;
}

static BLOCK_INLINE void pack_row(segment_rows *rows, segment_end ends[2],
                                  const trail_points *points, int row, const fleck_source *source)
{
    find_segment_ends(ends, points, row, trail_us(points, source));
    pack_segments(rows, &ends[0], &ends[1], source->material);
}

// Finds room for the last vector's `segments`, whose rows begin at `first`. A trail's lie together
// from the tail on, so that the head is on top.
static FLECK_INLINE void reserve_segments(trail_writer *writer, trail_points *points, int first,
                                          wide_bits segments)
{
    fleck_output *output = writer->output;
    uint32_t counts[WIDE_LANES], *ends = points->place + first * WIDE_LANES,
                                 total = (uint32_t)(output->count - writer->first);
    bits_store(counts, segments);
    FLECK_UNROLL
    for (int lane = 0; lane < WIDE_LANES; lane++)
        ends[lane] = total += counts[lane];

    // Every segment of a trail has its particle's values.
    const fleck_values *values = writer->keys.values + points->rows[first].particle;
    for (int lane = 0; lane < WIDE_LANES && writer->source->render->plan.material.has_values;
         lane++)
        for (uint32_t i = ends[lane] - counts[lane]; i < ends[lane]; i++)
            output->values[writer->first + i] = values[lane];
    output->count = writer->first + total;
}

// Gives each segment its place. Lanes with none get that of one in the last row, which is written
// last: that costs less than a branch which is often guessed wrong.
static FLECK_INLINE void place_segments(trail_points *points)
{
    _Static_assert(FLECK_PLACES_PER_ROW == 1 << 2, "a shift makes a place of a row");
    const int last = points->count - 1, lane = fleck_lowest_bit(points->rows[last].valid);
    FLECK_ASSERT(points->rows[last].valid);
    const uint32_t spare = points->place[(last - points->rows[last].point) * WIDE_LANES + lane] -
                           points->rank[last * WIDE_LANES + lane];
    wide_bits ends = bits_splat(0);
    for (int row = 0; row <= last; row++) {
        uint32_t *places = points->place + row * WIDE_LANES;
        if (!points->rows[row].point) {
            ends = bits_load(places);
            continue;
        }
        const wide_bits rank = bits_load(points->rank + row * WIDE_LANES);
        const wide found =
            wide_select(wide_greater(wide_from_bits(rank), wide_zero()),
                        bits_as_wide(bits_sub(ends, rank)), bits_as_wide(bits_splat(spare)));
        bits_store(places, bits_left(wide_as_bits(found), 2));
    }
}

static void write_trails(const trail_writer *writer, trail_points *points)
{
    fleck_record *records = writer->output->records + writer->first;
    fleck_extra *extras = writer->output->extras + writer->first;
    const float *u = trail_us(points, writer->source);
    const uint32_t material = writer->source->material;
    const int scattered = FLECK_SHORTCUTS ? points->count - 1 : 1;
    place_segments(points);

    // One loop for each stream leaves enough registers to turn a vector into rows.
    segment_end ends[2];
    wide words[8];
    for (int row = 1; row < scattered; row++) {
        if (!points->rows[row].valid)
            continue;
        find_segment_ends(ends, points, row, u);
        pack_segment_record(words, &ends[0], &ends[1], material);
        wide_scatter_rows(records, points->place + row * WIDE_LANES, words);
    }
    for (int row = 1; row < scattered; row++) {
        if (!points->rows[row].valid)
            continue;
        find_segment_ends(ends, points, row, u);
        pack_segment_extra(words, &ends[0], &ends[1]);
        wide_scatter_rows(extras, points->place + row * WIDE_LANES, words);
    }

    segment_rows rows;
    rows.values = NULL;
    for (int row = scattered; row < points->count; row++) {
        pack_row(&rows, ends, points, row, writer->source);
        for (unsigned valid = points->rows[row].valid; valid; valid &= valid - 1) {
            const int lane = fleck_lowest_bit(valid);
            copy_segment(writer->output,
                         writer->first +
                             points->place[row * WIDE_LANES + lane] / FLECK_PLACES_PER_ROW,
                         &rows, lane);
        }
    }
}

static void sort_trails(trail_writer *writer, const trail_points *points)
{
    const fleck_source *source = writer->source;
    for (int at = 1; at < points->count; at++) {
        const trail_row *row = &points->rows[at];
        if (!row->valid)
            continue;
        segment_end ends[2];
        segment_rows rows;
        rows.values =
            source->render->plan.material.has_values ? writer->keys.values + row->particle : NULL;
        pack_row(&rows, ends, points, at, source);
        sort_segments(writer->output, &writer->keys, &rows, row->valid,
                      wide3_mix(ends[0].position, ends[1].position, wide_splat(0.5F)),
                      bits_or(bits_left(bits_load(writer->ranks + row->particle), 7),
                              bits_splat(127 - row->point)),
                      source, writer->frustum);
    }
}

// Draws the rows that are waiting.
static void flush_trails(trail_writer *writer, trail_points *points,
                         const fleck_particle_block *block)
{
    shade_trails(points, block, writer->source, writer->frustum);
    join_trails(points, &writer->plane, writer->output, writer->output->count - writer->first);
    if (writer->output->sorter)
        sort_trails(writer, points);
    else
        write_trails(writer, points);
    writer->first = writer->output->count;
    points->count = 0;
}

static FLECK_NOINLINE void draw_block_of_trails(trail_writer *writer, const trail_samples *samples,
                                                const fleck_particle_block *block,
                                                const drawing *drawn)
{
    const fleck_source *source = writer->source;
    const int uv = source->render->trail.uv;
    if (writer->output->sorter)
        find_birth_ranks(writer->ranks, block);
    if (source->render->plan.material.has_values)
        write_values((row_target){.rows = writer->keys.values}, block, source->render);

    const fleck_affine matrix = drawn->matrix;
    const bool local = block->emitter->local;
    trail_ring ring;
    open_ring(&ring, samples, block);
    trail_points points;
    points.count = 0;
    writer->first = writer->output->count;
    FOR_LANES(i, block->count) {
        const trail_span span = measure_trail(samples, block, i);
        if (!mask_any(span.shown))
            continue;
        if (points.count &&
            points.count + samples->count + 1 > FLECK_MIN(FLECK_BLOCK / WIDE_LANES, MAX_TRAIL_ROWS))
            flush_trails(writer, &points, block);

        const int first = points.count;
        const wide_bits segments = trace_trails(&points, samples, &ring, &span, block, i);
        const int end = points.count * WIDE_LANES;
        for (int at = first * WIDE_LANES; at < end && local; at += WIDE_LANES)
            wide3_store(points.position, at, wide3_point(&matrix, wide3_load(points.position, at)));
        if (uv != FLECK_UV_STRETCH) {
            const wide behind =
                uv == FLECK_UV_ANCHORED ? distance_at_head(samples, &span, block, i) : wide_zero();
            tile_trails(&points, first,
                        wide_scale(behind, block->emitter->local ? block->uniforms->scale : 1),
                        trail_tile_length(source, lanes_at(&block->look->size[0], i)));
        }
        if (!writer->output->sorter)
            reserve_segments(writer, &points, first, segments);
    }
    if (points.count)
        flush_trails(writer, &points, block);
}

static FLECK_NOINLINE void draw_trails(fleck_piece *piece, const fleck_frustum *frustum,
                                       fleck_output *output)
{
    const fleck_source *source = piece->source;
    drawing drawn;
    fleck_particle_block block = open_block(source->uniforms, source->state, source->store);
    open_drawing(&drawn, &block, true);
    trail_samples samples;
    find_trail_samples(&samples, source, drawn.lag);
    if (!piece->trail_stride) {
        select_particles(&block, piece->first, piece->first + piece->count);
        piece->trail_stride = choose_trail_stride(&samples, source, &block);
    }
    if (piece->trail_stride > 1)
        thin_trail_samples(&samples, piece->trail_stride);

    for (int k = 0; k < samples.count && !output->counting; k++)
        for (int i = 0; i < TRAILS_AHEAD; i += 16)
            prefetch_sample(
                &samples, &block,
                store_extra(block.store, block.emitter, block.emitter->plan.ring_column) +
                    piece->first + i,
                k);

    trail_writer writer;
    writer.source = source;
    writer.frustum = frustum;
    writer.output = output;
    writer.plane = find_strip_plane(&block, &drawn, source->render, frustum);
    writer.keys.count = 0;

    for (int first = piece->first, end = first + piece->count; first < end; first += FLECK_BLOCK) {
        if (!output->counting && first == piece->first)
            prefetch_start_values(&block, first, end);
        select_drawn(&drawn, &block, first, end);
        if (!output->counting) {
            prefetch_start_values(&block, first + FLECK_BLOCK, end);

            find_strip_look(&block, source->render, frustum);
            draw_block_of_trails(&writer, &samples, &block, &drawn);
            continue;
        }
        FOR_LANES(i, block.count) {
            const trail_span span = measure_trail(&samples, &block, i);
            uint32_t counts[WIDE_LANES];
            count_segments(counts, &samples, &span);
            for (int lane = 0; lane < WIDE_LANES; lane++)
                output->count += counts[lane];
        }
    }
    if (writer.keys.count)
        flush_segments(output, &writer.keys);
}
