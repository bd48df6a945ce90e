// Draws trails, one in each lane. A trail is its head, the samples of the ring that are young
// enough, and a tail between the last of those and the next.

// A vector of trails, as seconds before now. Samples between `first` and `last` are points.
typedef struct {
    wide age, head, tail, first, last;
    wide_mask shown;
} trail_span;

static FLECK_INLINE trail_span measure_trail(const trail_samples *samples,
                                             const fleck_particle_block *block, int i)
{
    const wide age = wide_load(block->age + i), margin = wide_splat(samples->margin);
    const wide head = wide_max(wide_sub(age, wide_load(block->lifetime + i)), wide_zero()),
               tail = wide_min(age, wide_splat(samples->lifetime));
    return (trail_span){age,
                        head,
                        tail,
                        wide_add(head, margin),
                        wide_sub(tail, margin),
                        mask_and(mask_first(block->count - i),
                                 wide_greater(wide_sub(tail, head), wide_splat(1e-6F)))};
}

// The oldest sample is never a point: it only leads to the tail.
static FLECK_INLINE wide_mask is_trail_point(const trail_samples *samples, const trail_span *span,
                                             int k)
{
    const wide ago = wide_splat(k + 1 < samples->count ? samples->ago[k] : FLECK_FAR);
    return mask_and(wide_less(span->first, ago), wide_less(ago, span->last));
}

static FLECK_INLINE void count_segments(uint32_t counts[WIDE_LANES], const trail_samples *samples,
                                        const trail_span *span)
{
    wide_bits count = bits_splat(1);
    for (int k = 0; k < samples->count; k++)
        count = bits_count_if(count, is_trail_point(samples, span, k));
    bits_store(counts, wide_as_bits(wide_where(span->shown, bits_as_wide(count))));
}

// Point 0 is the head, and point k + 1 stands for sample k. Where that is no point of a lane's
// trail, it repeats the one before it.
typedef struct {
    _Alignas(64) float position[3][MAX_TRAIL_POINTS * WIDE_LANES];
    float x[MAX_TRAIL_POINTS * WIDE_LANES], u[MAX_TRAIL_POINTS * WIDE_LANES];
    float half_width[MAX_TRAIL_POINTS * WIDE_LANES], color[2][MAX_TRAIL_POINTS * WIDE_LANES];
    wide3 across[MAX_TRAIL_POINTS]; // of the segment that starts at this point
    strip_joint joints[MAX_TRAIL_POINTS];
    wide_mask valid[MAX_TRAIL_POINTS]; // the lanes in which a segment ends at this point
    wide_bits segments;
    int color_mask; // of a point's index: 0 if all have the head's colour
    int count;
} trail_points;

static FLECK_INLINE void trace_trails(trail_points *points, const trail_samples *samples,
                                      const trail_span *span, const fleck_particle_block *block,
                                      int i)
{
    const float *ring = block_extra(block, block->emitter->plan.ring_column) + i;
    const wide per_second = wide_ratio(wide_one(), span->tail);
    wide3 position = wide3_load(block->position, i);
    wide ago = span->head;
    wide_mask open = span->shown; // the tail is still to come
    wide3_store(points->position, 0, position);
    wide_store(points->x, wide_clamp(wide_mul(ago, per_second), 0, 1));

    wide_bits segments = bits_splat(0);
    int k = 0;
    for (; mask_any(open); k++) {
        const bool oldest = k + 1 == samples->count;
        const wide3 sample = load_sample(samples, block, ring, k);
        prefetch_sample(samples, block, ring + TRAILS_AHEAD, k);
        const wide sample_ago = wide_splat(samples->ago[k]);
        const wide_mask inside = mask_and(open, is_trail_point(samples, span, k));
        const wide_mask ends = oldest ? open : mask_and(open, wide_at_most(span->last, sample_ago));
        if (mask_any(ends)) {
            // The tail lies toward the first sample that is at least as old.
            const int next = oldest ? k : k + 1;
            const wide_mask reached = wide_at_most(span->tail, sample_ago);
            const wide3 beyond =
                wide3_select(reached, sample, load_sample(samples, block, ring, next));
            const wide beyond_ago = wide_min(
                wide_select(reached, sample_ago, wide_splat(samples->ago[next])), span->age);
            const wide fraction =
                wide_clamp(wide_ratio(wide_sub(span->tail, ago), wide_sub(beyond_ago, ago)), 0, 1);
            position = wide3_select(ends, wide3_mix(position, beyond, fraction), position);
            ago = wide_select(ends, span->tail, ago);
            open = mask_and(open, mask_not(ends));
        }
        position = wide3_select(inside, sample, position);
        ago = wide_select(inside, sample_ago, ago);

        wide3_store(points->position, (k + 1) * WIDE_LANES, position);
        wide_store(points->x + (k + 1) * WIDE_LANES, wide_clamp(wide_mul(ago, per_second), 0, 1));
        points->valid[k + 1] = mask_or(inside, ends);
        segments = bits_count_if(segments, points->valid[k + 1]);
    }
    points->count = k + 1;
    points->segments = segments;
}

// How far each particle has come, in the space of the simulation.
static wide distance_at_head(const trail_samples *samples, const trail_span *span,
                             const fleck_particle_block *block, int i)
{
    const fleck_emitter_plan *plan = &block->emitter->plan;
    const float *ring = block_extra(block, plan->ring_column) + i;
    wide distance = wide_zero();
    for (int k = samples->count - 1; k >= 0; k--) {
        const wide so_far =
            wide_load(block_extra(block, plan->ring_distance_column + samples->index[k]) + i);
        const wide3 gap =
            wide3_sub(wide3_load(block->position, i), load_sample(samples, block, ring, k));
        distance = wide_select(wide_at_most(span->head, wide_splat(samples->ago[k])),
                               wide_add(so_far, wide3_length(gap)), distance);
    }
    return distance;
}

// `behind` is how far the head is from where an anchored texture starts.
static void tile_trails(trail_points *points, wide behind, wide tile)
{
    const wide tiles = wide_clamp(wide_div(wide_negate(behind), tile), -4e6F, 0);
    wide u = wide_sub(tiles, wide_floor(tiles));
    wide_store(points->u, u);
    for (int at = WIDE_LANES; at < points->count * WIDE_LANES; at += WIDE_LANES) {
        const wide3 segment = wide3_sub(wide3_load(points->position, at),
                                        wide3_load(points->position, at - WIDE_LANES));
        u = wide_add(u, wide_div(wide3_length(segment), tile));
        wide_store(points->u + at, u);
    }
}

static void repeat_lanes(fleck_lanes *to, const fleck_lanes *from, int i, int count)
{
    const wide value = lanes_at(from, i);
    to->mask = from->mask;
    FOR_LANES(at, from->mask ? count : 1)
        wide_store(to->value + at, value);
}

static void shade_trails(trail_points *points, const fleck_particle_block *block, int i,
                         const fleck_source *source, const fleck_frustum *frustum)
{
    const fleck_trail *trail = &source->render->trail;
    const int entries = points->count * WIDE_LANES;
    _Alignas(64) uint32_t keys[FLECK_BLOCK];
    fleck_particle_block part = *block;
    part.key = keys;
    if ((trail->width.is.depends | trail->color.is.depends) & FLECK_BY_KEY)
        FOR_LANES(at, FLECK_MIN(entries, FLECK_BLOCK))
            bits_store(keys + at, bits_load(block->key + i));

    points->color_mask = trail->color.is.depends & FLECK_BY_X ? -1 : 0;
    for (int first = 0; first < entries; first += FLECK_BLOCK) {
        strip_look look;
        part.count = FLECK_MIN(entries - first, FLECK_BLOCK);
        part.x = points->x + first;
        repeat_lanes(&look.width, &block->look->size[0], i, part.count);
        find_half_widths(points->half_width + first, &look, &part, source);
        if (first && !points->color_mask)
            continue;

        part.count = points->color_mask ? part.count : WIDE_LANES;
        for (int channel = 0; channel < 4; channel++)
            repeat_lanes(&look.color[channel], &block->look->color[channel], i, part.count);
        float *const colors[2] = {points->color[0] + first, points->color[1] + first};
        shade_points(colors, &look, &part, source, frustum);
    }
}

// Roots and quotients take long, and in short loops those of many points are under way at once.
static void join_trails(trail_points *points, const strip_plane *plane)
{
    const int last = points->count - 1;
    for (int point = 0; point < last; point++)
        points->across[point] =
            across_segment(plane, wide3_load(points->position, point * WIDE_LANES),
                           wide3_load(points->position, (point + 1) * WIDE_LANES));
    points->across[last] = wide3_of(0, 0, 0);

    points->joints[0].outgoing = wide3_scale(points->across[0], wide_load(points->half_width));
    for (int point = 1; point <= last; point++)
        points->joints[point] = join_segments(points->across[point - 1], points->across[point],
                                              wide_load(points->half_width + point * WIDE_LANES));
}

static FLECK_INLINE segment_end trail_point(const trail_points *points, const float *u, int point,
                                            wide3 side)
{
    const int at = point * WIDE_LANES;
    return (segment_end){wide3_load(points->position, at),
                         side,
                         wide_load(u + at),
                         {wide_load(points->color[0] + (at & points->color_mask)),
                          wide_load(points->color[1] + (at & points->color_mask))}};
}

// Where the segments of a source's trails go.
typedef struct {
    const fleck_source *source;
    const fleck_frustum *frustum;
    fleck_output *output;
    strip_plane plane;
    const fleck_values *values; // of the vector's particles, or NULL
    fleck_sort_keys keys;
} trail_writer;

// Where the next segment of each lane's trail goes, counted from the vector's first.
typedef struct {
    fleck_record *records;
    fleck_extra *extras;
    wide_bits ends;
    // Lanes with no segment write to the place of this one's last, and it writes there after them.
    // That costs less than a branch which is often guessed wrong.
    int last_lane;
    uint32_t spare;
} segment_places;

static FLECK_INLINE segment_places reserve_segments(fleck_output *output,
                                                    const trail_points *points,
                                                    const uint32_t counts[WIDE_LANES])
{
    uint32_t ends[WIDE_LANES], total = 0;
    for (int lane = 0; lane < WIDE_LANES; lane++)
        ends[lane] = total += counts[lane];
    const unsigned longest = mask_bits(points->valid[points->count - 1]);
    FLECK_ASSERT(longest);
    const int lane = fleck_lowest_bit(longest);
    output->count += total;
    return (segment_places){output->records + output->count - total,
                            output->extras + output->count - total, bits_load(ends), lane,
                            ends[lane] - counts[lane]};
}

// Puts the `valid` lanes' segments before those that their trails have so far.
static FLECK_INLINE void place_segments(segment_places *to, const segment_rows *rows,
                                        wide_mask valid)
{
    uint32_t places[WIDE_LANES];
    to->ends = bits_sub(to->ends, bits_count_if(bits_splat(0), valid));
    bits_store(places, wide_as_bits(wide_select(valid, bits_as_wide(to->ends),
                                                bits_as_wide(bits_splat(to->spare)))));
    FLECK_UNROLL
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        wide_copy_row(to->records + places[lane], rows->records + lane);
        wide_copy_row(to->extras + places[lane], rows->extras + lane);
    }
}

static FLECK_INLINE void pack_trail_segments(segment_rows *rows, const trail_points *points,
                                             int point, const fleck_source *source)
{
    const float *u = source->render->trail.uv == FLECK_UV_STRETCH ? points->x : points->u;
    const segment_end start = trail_point(points, u, point - 1, points->joints[point - 1].outgoing),
                      end = trail_point(points, u, point, points->joints[point].incoming);
    pack_segments(rows, &start, &end, source->material);
}

// Every segment of a trail has its particle's values. Those of `counts` were the last to be
// written.
static FLECK_NOINLINE void repeat_values(const trail_writer *writer,
                                         const uint32_t counts[WIDE_LANES])
{
    fleck_values *to = writer->output->values + writer->output->count;
    for (int lane = WIDE_LANES - 1; lane >= 0; lane--)
        for (uint32_t i = 0; i < counts[lane]; i++)
            *--to = writer->values[lane];
}

// A trail's segments lie together from the tail on, so that the head is on top.
static void write_trails(trail_writer *writer, const trail_points *points)
{
    uint32_t counts[WIDE_LANES];
    bits_store(counts, points->segments);
    segment_places places = reserve_segments(writer->output, points, counts);
    size_t ahead = (writer->output->count + 32) * sizeof(fleck_record);
    const char *records = (const char *)writer->output->records,
               *extras = (const char *)writer->output->extras;

    segment_rows rows;
    int point = 1;
    do {
        // The rows land all over the next few kilobytes, in no order that a processor foresees.
        for (int line = 0; line < (WIDE_LANES + 1) / 2; line++, ahead += 2 * sizeof(fleck_record)) {
            FLECK_PREFETCH(records + ahead);
            FLECK_PREFETCH(extras + ahead);
        }
        pack_trail_segments(&rows, points, point, writer->source);
        place_segments(&places, &rows, points->valid[point]);
    } while (++point < points->count);
    wide_copy_row(places.records + places.spare, rows.records + places.last_lane);
    wide_copy_row(places.extras + places.spare, rows.extras + places.last_lane);
    if (writer->values)
        repeat_values(writer, counts);
}

static void sort_trails(trail_writer *writer, const trail_points *points, wide_bits ranks)
{
    for (int point = 1; point < points->count; point++) {
        segment_rows rows;
        rows.values = writer->values;
        pack_trail_segments(&rows, points, point, writer->source);
        const wide3 middle =
            wide3_mix(wide3_load(points->position, (point - 1) * WIDE_LANES),
                      wide3_load(points->position, point * WIDE_LANES), wide_splat(0.5F));
        sort_segments(writer->output, &writer->keys, &rows, mask_bits(points->valid[point]), middle,
                      bits_or(bits_left(ranks, 7), bits_splat(127 - point)), writer->source,
                      writer->frustum);
    }
}

static FLECK_NOINLINE void draw_block_of_trails(trail_writer *writer, const trail_samples *samples,
                                                const fleck_particle_block *block,
                                                const drawing *drawn)
{
    const fleck_source *source = writer->source;
    const int uv = source->render->trail.uv;
    uint32_t ranks[FLECK_BLOCK];
    if (writer->output->sorter)
        find_birth_ranks(ranks, block);

    const bool has_values = source->render->plan.material.has_values;
    if (has_values)
        write_values(writer->keys.values, block, source->render);

    trail_points points;
    FOR_LANES(i, block->count) {
        writer->values = has_values ? writer->keys.values + i : NULL;
        const trail_span span = measure_trail(samples, block, i);
        if (!mask_any(span.shown))
            continue;
        trace_trails(&points, samples, &span, block, i);
        if (block->emitter->local)
            FOR_LANES(at, points.count * WIDE_LANES)
                wide3_store(points.position, at,
                            wide3_point(&drawn->matrix, wide3_load(points.position, at)));

        if (uv != FLECK_UV_STRETCH) {
            const wide behind =
                uv == FLECK_UV_ANCHORED ? distance_at_head(samples, &span, block, i) : wide_zero();
            tile_trails(&points,
                        wide_scale(behind, block->emitter->local ? block->uniforms->scale : 1),
                        trail_tile_length(source, lanes_at(&block->look->size[0], i)));
        }
        shade_trails(&points, block, i, source, writer->frustum);
        join_trails(&points, &writer->plane);
        if (writer->output->sorter)
            sort_trails(writer, &points, bits_load(ranks + i));
        else
            write_trails(writer, &points);
    }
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
        select_drawn(&drawn, &block, first, end);
        if (!output->counting) {
            prefetch_start_values(&block);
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
