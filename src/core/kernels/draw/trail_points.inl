// The points of trails, one trail in each lane. A trail is its head, the samples of the ring that
// are young enough, and a tail between the last of those and the next.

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

// One point of each of a vector of trails. Point 0 is the head, and point k + 1 stands for sample
// k. Where that is no point of a lane's trail, it repeats the one before it.
typedef struct {
    int particle; // of the block, in the first lane
    int point;
    unsigned valid; // a bit for each lane in which a segment ends here
} trail_row;

enum { MAX_TRAIL_ROWS = MAX_TRAIL_POINTS, TRAIL_ROOM = (MAX_TRAIL_ROWS + 1) * WIDE_LANES };

// The rows of several vectors of trails, one after another, so that each loop over them is long.
typedef struct {
    _Alignas(64) float position[3][TRAIL_ROOM];
    float x[TRAIL_ROOM], u[TRAIL_ROOM];
    float half_width[TRAIL_ROOM], color[2][TRAIL_ROOM];
    // Of the segment that ends here: its number from 1 at the head, or 0; and its place in the
    // output. A head's `place` is the row after its trail's last.
    uint32_t rank[TRAIL_ROOM], place[TRAIL_ROOM];
    wide3 across[MAX_TRAIL_ROWS + 1]; // of the segment that ends at this row
    strip_joint joints[MAX_TRAIL_ROWS];
    trail_row rows[MAX_TRAIL_ROWS];
    int count;
} trail_points;

static FLECK_INLINE void put_trail_row(trail_points *points, int at, trail_row row, wide3 position,
                                       wide x)
{
    FLECK_ASSERT(at < MAX_TRAIL_ROWS);
    points->rows[at] = row;
    wide3_store(points->position, at * WIDE_LANES, position);
    wide_store(points->x + at * WIDE_LANES, wide_clamp(x, 0, 1));
}

// The first of the three columns of each of a block's samples.
typedef struct {
    const float *samples[MAX_TRAIL_POINTS];
    size_t stride;
} trail_ring;

static FLECK_INLINE void open_ring(trail_ring *ring, const trail_samples *samples,
                                   const fleck_particle_block *block)
{
    const float *first = block_extra(block, block->emitter->plan.ring_column);
    ring->stride = (size_t)block->store->stride;
    for (int k = 0; k < samples->count; k++)
        ring->samples[k] = first + 3 * (size_t)samples->index[k] * ring->stride;
}

// Adds the rows of a vector of trails, and returns how many segments each has.
static FLECK_INLINE wide_bits trace_trails(trail_points *points, const trail_samples *samples,
                                           const trail_ring *ring, const trail_span *span,
                                           const fleck_particle_block *block, int i)
{
    const size_t stride = ring->stride;
    const wide per_second = wide_ratio(wide_one(), span->tail);
    wide3 position = wide3_load(block->position, i);
    wide ago = span->head;
    wide_mask open = span->shown; // the tail is still to come
    const int first = points->count;

    put_trail_row(points, first, (trail_row){i, 0, 0}, position, wide_mul(ago, per_second));

    wide_bits segments = bits_splat(0);
    int k = 0;
    for (; mask_any(open); k++) {
        const bool oldest = k + 1 == samples->count;
        const float *columns = ring->samples[k] + i;
        const wide3 sample = load_columns(columns, stride);
        FLECK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            FLECK_PREFETCH(columns + axis * stride + TRAILS_AHEAD);
        const wide sample_ago = wide_splat(samples->ago[k]);
        const wide_mask inside = mask_and(open, is_trail_point(samples, span, k));
        const wide_mask ends = oldest ? open : mask_and(open, wide_at_most(span->last, sample_ago));
        if (mask_any(ends)) {
            // The tail lies toward the first sample that is at least as old.
            const int next = oldest ? k : k + 1;
            const wide_mask reached = wide_at_most(span->tail, sample_ago);
            const wide3 beyond =
                wide3_select(reached, sample, load_columns(ring->samples[next] + i, stride));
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

        const wide_mask valid = mask_or(inside, ends);
        segments = bits_count_if(segments, valid);
        bits_store(points->rank + (first + k + 1) * WIDE_LANES,
                   wide_as_bits(wide_where(valid, bits_as_wide(segments))));
        put_trail_row(points, first + k + 1, (trail_row){i, k + 1, mask_bits(valid)}, position,
                      wide_mul(ago, per_second));
    }
    points->count = first + k + 1;
    return segments;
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

// For the last vector, whose rows begin at `first`. `behind` is how far the head is from where an
// anchored texture starts.
static void tile_trails(trail_points *points, int first, wide behind, wide tile)
{
    const wide tiles = wide_clamp(wide_div(wide_negate(behind), tile), -4e6F, 0);
    wide u = wide_sub(tiles, wide_floor(tiles));
    wide_store(points->u + first * WIDE_LANES, u);
    for (int at = (first + 1) * WIDE_LANES; at < points->count * WIDE_LANES; at += WIDE_LANES) {
        const wide3 segment = wide3_sub(wide3_load(points->position, at),
                                        wide3_load(points->position, at - WIDE_LANES));
        u = wide_add(u, wide_div(wide3_length(segment), tile));
        wide_store(points->u + at, u);
    }
}

// Gives each of `count` points its particle's value.
static void repeat_lanes(fleck_lanes *to, const fleck_lanes *from, const trail_row *rows, int count)
{
    to->mask = from->mask;
    FOR_LANES(at, from->mask ? count : 1)
        wide_store(to->value + at, lanes_at(from, rows++->particle));
}

static FLECK_INLINE wide pack_product(const wide color[4], const fleck_lanes factor[4], int word,
                                      int i)
{
    return pack_channels(wide_mul(color[2 * word], wide_load(factor[2 * word].value + i)),
                         wide_mul(color[2 * word + 1], wide_load(factor[2 * word + 1].value + i)),
                         word);
}

// What find_half_widths and shade_points do to a part of the points, from `first` on, for a colour
// that need not be graded or converted.
static FLECK_INLINE void shade_plainly(trail_points *points, int first,
                                       const fleck_particle_block *part, const fleck_trail *trail)
{
    const fleck_block_look *look = part->look;
    const trail_row *rows = points->rows + first / WIDE_LANES;
    const int count = part->count;
    strip_look own;
    evaluate(&own.width, &trail->width, part);
    evaluate_color(own.color, &trail->color, part);
    const bool varies[2] = {own.color[0].mask | own.color[1].mask,
                            own.color[2].mask | own.color[3].mask};
    lanes_spread(&own.width, count);
    for (int channel = 0; channel < 4; channel++)
        if (varies[channel / 2])
            lanes_spread(&own.color[channel], count);

    wide width = wide_zero(), color[4] = {width, width, width, width}, packed[2] = {width, width};
    FOR_LANES(at, count) {
        const trail_row *row = rows++;
        if (!row->point || !at) {
            width = lanes_at(&look->size[0], row->particle);
            FLECK_UNROLL
            for (int channel = 0; channel < 4; channel++)
                color[channel] = lanes_at(&look->color[channel], row->particle);
            FLECK_UNROLL
            for (int word = 0; word < 2; word++)
                if (!varies[word])
                    packed[word] = pack_product(color, own.color, word, 0);
        }
        wide_store(points->half_width + first + at,
                   half_of_width(wide_mul(width, wide_load(own.width.value + at))));
        FLECK_UNROLL
        for (int word = 0; word < 2; word++)
            wide_store(points->color[word] + first + at,
                       varies[word] ? pack_product(color, own.color, word, at) : packed[word]);
    }
}

static void shade_trails(trail_points *points, const fleck_particle_block *block,
                         const fleck_source *source, const fleck_frustum *frustum)
{
    const fleck_trail *trail = &source->render->trail;
    _Alignas(64) uint32_t keys[FLECK_BLOCK];
    fleck_particle_block part = *block;
    part.key = keys;
    for (int first = 0; first < points->count * WIDE_LANES; first += FLECK_BLOCK) {
        const trail_row *rows = points->rows + first / WIDE_LANES;
        part.count = FLECK_MIN(points->count * WIDE_LANES - first, FLECK_BLOCK);
        part.x = points->x + first;
        if ((trail->width.is.depends | trail->color.is.depends) & FLECK_BY_KEY)
            FOR_LANES(at, part.count)
                bits_store(keys + at, bits_load(block->key + rows[at / WIDE_LANES].particle));
        if (WIDE_SPECIALIZES && !block->emitter->grade &&
            source->uniforms->color_space == frustum->color_space) {
            shade_plainly(points, first, &part, trail);
            continue;
        }

        strip_look look;
        repeat_lanes(&look.width, &block->look->size[0], rows, part.count);
        find_half_widths(points->half_width + first, &look, &part, source);
        for (int channel = 0; channel < 4; channel++)
            repeat_lanes(&look.color[channel], &block->look->color[channel], rows, part.count);
        float *const colors[2] = {points->color[0] + first, points->color[1] + first};
        shade_points(colors, &look, &part, source, frustum);
    }
}

// Asks for a vector of the `count` rows from `first` on.
static FLECK_INLINE void prefetch_rows(const void *first, int i, size_t count)
{
    if ((size_t)i >= count)
        return;
    FLECK_UNROLL
    for (int row = 0; row < WIDE_LANES; row += 2)
        FLECK_PREFETCH((const fleck_record *)first + i + row);
}

// Roots and quotients take long, and in short loops those of many points are under way at once.
// Meanwhile it fetches the memory of the output's last `segments`.
static void join_trails(trail_points *points, const strip_plane *given, const fleck_output *output,
                        size_t segments)
{
    const strip_plane plane = *given;
    const int count = points->count;
    const fleck_record *records = output->records + (output->count - segments);
    const fleck_extra *extras = output->extras + (output->count - segments);
    for (int row = 0; row < count; row++) {
        prefetch_rows(records, row * WIDE_LANES, segments);
        points->across[row] =
            points->rows[row].point
                ? across_segment(&plane, wide3_load(points->position, (row - 1) * WIDE_LANES),
                                 wide3_load(points->position, row * WIDE_LANES))
                : wide3_of(0, 0, 0);
    }
    points->across[count] = wide3_of(0, 0, 0);

    for (int row = 0; row < count; row++) {
        prefetch_rows(extras, row * WIDE_LANES, segments);
        const wide half_width = wide_load(points->half_width + row * WIDE_LANES);
        if (points->rows[row].point)
            points->joints[row] =
                join_segments(points->across[row], points->across[row + 1], half_width);
        else
            points->joints[row].outgoing = wide3_scale(points->across[row + 1], half_width);
    }
}
