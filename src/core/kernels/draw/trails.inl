// Draws trails, one in each lane. A trail is its head, the samples of the ring that are young
// enough, and a tail between the last of those and the next.

enum { MAX_TRAIL_POINTS = FLECK_MAX_TRAIL_SEGMENTS + 3 };

// The samples that a source's trails may use, newest first.
typedef struct {
    int count;
    float lifetime;
    float margin; // a sample this near to an end, in seconds, is left out
    float ago[MAX_TRAIL_POINTS];
    int index[MAX_TRAIL_POINTS]; // in the ring
} trail_samples;

static void find_trail_samples(trail_samples *samples, const fleck_source *source, float lag)
{
    const fleck_emitter *emitter = source->state->emitter;
    const double now = source->uniforms->time - lag, interval = emitter->plan.ring_interval;
    const int64_t oldest =
        ring_sample(emitter, source->uniforms->time) - emitter->plan.ring_size + 1;
    samples->lifetime = (float)source->render->trail.lifetime;
    samples->margin = (float)interval / 16;
    samples->count = 0;

    int64_t sample = FLECK_MAX(ring_sample(emitter, now), oldest);
    int index = ring_index(emitter, sample);
    do {
        FLECK_ASSERT(samples->count < MAX_TRAIL_POINTS - 1);
        samples->ago[samples->count] = (float)(now - (double)sample * interval);
        samples->index[samples->count] = index;
        index = (index ? index : emitter->plan.ring_size) - 1;
    } while (samples->ago[samples->count++] < samples->lifetime && --sample >= oldest);
}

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
    unsigned valid[MAX_TRAIL_POINTS]; // a bit for each lane in which a segment ends at this point
    int count;
} trail_points;

static FLECK_INLINE wide3 load_sample(const trail_samples *samples,
                                      const fleck_particle_block *block, const float *ring, int k)
{
    const float *const columns[3] =
        THREE_COLUMNS(block, ring + 3 * (size_t)samples->index[k] * block->store->stride);
    return wide3_load(columns, 0);
}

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

    int k = 0;
    for (; mask_any(open); k++) {
        const bool oldest = k + 1 == samples->count;
        const wide3 sample = load_sample(samples, block, ring, k);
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
        points->valid[k + 1] = mask_bits(mask_or(inside, ends));
    }
    points->count = k + 1;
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

    for (int first = 0; first < entries; first += FLECK_BLOCK) {
        strip_look look;
        part.count = FLECK_MIN(entries - first, FLECK_BLOCK);
        part.x = points->x + first;
        repeat_lanes(&look.width, &block->look->size[0], i, part.count);
        for (int channel = 0; channel < 4; channel++)
            repeat_lanes(&look.color[channel], &block->look->color[channel], i, part.count);
        float *const colors[2] = {points->color[0] + first, points->color[1] + first};
        shade_points(points->half_width + first, colors, &look, &part, source, frustum);
    }
}

// Where the segments of a source's trails go.
typedef struct {
    const fleck_source *source;
    const fleck_frustum *frustum;
    fleck_output *output;
    strip_plane plane;
    fleck_sort_keys keys;
} trail_writer;

// With no sorter, a trail's segments lie together from the tail on, so that the head is on top.
static void write_trails(trail_writer *writer, const trail_points *points,
                         const uint32_t counts[WIDE_LANES], wide_bits ranks)
{
    fleck_output *output = writer->output;
    const fleck_output target = *output;
    const float *u = writer->source->render->trail.uv == FLECK_UV_STRETCH ? points->x : points->u;
    size_t ends[WIDE_LANES] = {0};
    if (!target.sorter)
        for (int lane = 0; lane < WIDE_LANES; lane++)
            ends[lane] = output->count += counts[lane];

    segment_end start = {.position = wide3_load(points->position, 0),
                         .u = wide_load(u),
                         .color = {wide_load(points->color[0]), wide_load(points->color[1])}};
    wide3 across =
        across_segment(&writer->plane, start.position, wide3_load(points->position, WIDE_LANES));
    start.side = wide3_scale(across, wide_load(points->half_width));
    for (int point = 1; point < points->count; point++) {
        const int at = point * WIDE_LANES;
        const wide3 position = wide3_load(points->position, at);
        const wide3 next = point + 1 < points->count
                               ? across_segment(&writer->plane, position,
                                                wide3_load(points->position, at + WIDE_LANES))
                               : wide3_of(0, 0, 0);
        const strip_joint joint = join_segments(across, next, wide_load(points->half_width + at));
        const segment_end end = {
            position,
            joint.incoming,
            wide_load(u + at),
            {wide_load(points->color[0] + at), wide_load(points->color[1] + at)}};
        segment_rows rows;
        pack_segments(&rows, &start, &end, writer->source->material);

        if (target.sorter) {
            const wide_bits ties = bits_or(bits_left(ranks, 7), bits_splat(127 - point));
            sort_segments(output, &writer->keys, &rows, points->valid[point],
                          wide3_mix(start.position, position, wide_splat(0.5F)), ties,
                          writer->source, writer->frustum);
        } else {
            for (unsigned valid = points->valid[point]; valid; valid &= valid - 1) {
                const int lane = fleck_lowest_bit(valid);
                copy_segment(&target, --ends[lane], &rows, lane);
            }
        }
        start = end;
        start.side = joint.outgoing;
        across = next;
    }
}

static FLECK_NOINLINE void draw_block_of_trails(trail_writer *writer, const trail_samples *samples,
                                                const fleck_particle_block *block,
                                                const drawing *drawn)
{
    const fleck_source *source = writer->source;
    const int uv = source->render->trail.uv;
    uint32_t ranks[FLECK_BLOCK], counts[WIDE_LANES];
    find_birth_ranks(ranks, block);

    trail_points points;
    FOR_LANES(i, block->count) {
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
        count_segments(counts, samples, &span);
        write_trails(writer, &points, counts, bits_load(ranks + i));
    }
}

static FLECK_NOINLINE void draw_trails(const fleck_source *source, const fleck_frustum *frustum,
                                       int first, int count, fleck_output *output)
{
    drawing drawn;
    fleck_particle_block block = open_block(source->uniforms, source->state, source->store);
    open_drawing(&drawn, &block, true);
    trail_samples samples;
    find_trail_samples(&samples, source, drawn.lag);

    trail_writer writer;
    writer.source = source;
    writer.frustum = frustum;
    writer.output = output;
    writer.plane = find_strip_plane(&block, &drawn, source->render, frustum);
    writer.keys.count = 0;

    for (const int end = first + count; first < end; first += FLECK_BLOCK) {
        select_drawn(&drawn, &block, first, end);
        if (!output->counting) {
            find_strip_look(&block, &source->render->trail);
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
