// Turns trails and ribbons into segments. Both are strips of points, from head to tail.

// Up to a block of points: a part of a long strip, or several short ones. Point i has entry i + 1
// of `position`. A point's side depends on its neighbours, so a strip's end stands twice.
typedef struct {
    float position[3][FLECK_BLOCK + 2 * FLECK_MAX_LANES];
    float x[FLECK_BLOCK], u[FLECK_BLOCK + FLECK_MAX_LANES];
    uint32_t key[FLECK_BLOCK];
    fleck_lanes width, color[4]; // of the particles
    int count;
    // What shade_strips finds.
    float sides[3][FLECK_BLOCK + FLECK_MAX_LANES], colors[2][FLECK_BLOCK + FLECK_MAX_LANES];
} strip;

// The points that are one strip, or one part of it.
typedef struct {
    int first, count;
    uint32_t tie; // of its first segment; nearer the tail is lower
} strip_run;

static void set_strip_point(strip *points, int entry, fleck_vec3 position)
{
    points->position[0][entry] = position.x;
    points->position[1][entry] = position.y;
    points->position[2][entry] = position.z;
}

static fleck_vec3 strip_point(const strip *points, int entry)
{
    return fleck_xyz(points->position[0][entry], points->position[1][entry],
                     points->position[2][entry]);
}

// The width and colour that each particle hands its strip.
static void find_strip_look(fleck_particle_block *block, const fleck_trail *trail)
{
    const fleck_uniforms *uniforms = block->uniforms;
    const float tint[4] = {uniforms->tint.r, uniforms->tint.g, uniforms->tint.b, uniforms->tint.a};
    find_look(block, NULL);
    if (!trail->inherit_width)
        lanes_fill(&block->look->size[0], uniforms->scale);
    for (int channel = 0; channel < 4 && !trail->inherit_color; channel++)
        lanes_fill(&block->look->color[channel], tint[channel]);
}

// Gives a run its u, after so many `tiles`. Returns the tiles at its end.
static float map_strip(strip *points, strip_run run, float tiles, const fleck_source *source)
{
    const fleck_trail *trail = &source->render->trail;
    if (!trail->uv)
        return 0;
    points->u[run.first] = tiles - floorf(tiles);
    for (int i = run.first + 1; i < run.first + run.count; i++) {
        float tile = trail->tile_length > 0 ? (float)trail->tile_length * source->uniforms->scale
                                            : fabsf(points->width.value[i]);
        points->u[i] = points->u[i - 1] +
                       vec3_length(vec3_sub(strip_point(points, i + 1), strip_point(points, i))) /
                           FLECK_MAX(tile, 1e-9F);
    }
    return points->u[run.first + run.count - 1];
}

// Half the width at each point, across the strip. At a turn it is the mitre, so that the edges
// stay parallel and nothing pinches; a sharp one is held to a few widths.
static void find_sides(strip *points, const fleck_affine *pose, bool faces_eye,
                       const fleck_frustum *frustum)
{
    FOR_LANES(i, points->count) {
        wide3 position = wide3_load(points->position, i + 1);
        wide3 facing = faces_eye && frustum->perspective
                           ? wide3_direction(wide3_sub(wide3_splat(frustum->eye), position))
                           : wide3_splat(pose->z);
        wide3 before = wide3_direction(
            wide3_cross(facing, wide3_sub(position, wide3_load(points->position, i))));
        wide3 after = wide3_direction(
            wide3_cross(facing, wide3_sub(wide3_load(points->position, i + 2), position)));
        wide3 sum = wide3_add(before, after);
        wide spread = wide_max(wide3_dot(sum, before), wide3_dot(sum, after));
        // Where it doubles back, the two sides cancel.
        wide3 side = wide3_select(
            wide_greater(spread, wide_splat(1e-3F)),
            wide3_scale(wide3_direction(sum), wide_min(wide_ratio(wide3_length(sum), spread),
                                                       wide_splat(FLECK_MAX_MITRE))),
            before);
        wide3_store(points->sides, i,
                    wide3_scale(side, wide_scale(as_half(lanes_at(&points->width, i)), 0.5F)));
    }
}

static void shade_strips(strip *points, const fleck_particle_block *owner, const drawing *drawn,
                         const fleck_source *source, const fleck_frustum *frustum)
{
    const fleck_render *render = source->render;
    const int count = points->count;
    fleck_particle_block block = *owner;
    block.count = count;
    block.x = points->x;
    block.key = points->key;
    points->width.mask = -1;
    for (int channel = 0; channel < 4; channel++)
        points->color[channel].mask = -1;
    if (!render->trail.uv)
        copy_values(points->u, points->x, count);
    multiply_by(&points->width, &render->trail.width, &block);
    multiply_by_color(points->color, &render->trail.color, &block);
    if (source->uniforms->color_space != frustum->color_space)
        convert_colors(points->color, frustum->color_space, count);
    const fleck_affine pose = shared_pose(owner, drawn, render, frustum);
    find_sides(points, &pose,
               render->facing != FLECK_FACE_HORIZONTAL && render->facing != FLECK_FACE_NONE,
               frustum);
    FOR_LANES(i, count) {
        wide words[2];
        pack_color(points->color, i, true, words);
        wide_store(points->colors[0] + i, words[0]);
        wide_store(points->colors[1] + i, words[1]);
    }
}

static void write_segments(const strip *points, strip_run run, const fleck_source *source,
                           const fleck_frustum *frustum, fleck_output *output)
{
    fleck_sort_keys keys;
    keys.count = run.count - 1;
    keys.all_visible = true;
    FOR_LANES(i, keys.count) {
        const int at = run.first + i;
        wide3 start = wide3_load(points->position, at + 1),
              end = wide3_load(points->position, at + 2);
        wide3 side = wide3_load(points->sides, at), end_side = wide3_load(points->sides, at + 1);
        wide u = wide_load(points->u + at);
        const wide record[8] = {
            start.x,
            start.y,
            start.z,
            wide_pack_halves(as_half(wide_sub(wide_load(points->u + at + 1), u)), wide_zero()),
            wide_load(points->colors[0] + at),
            wide_load(points->colors[1] + at),
            bits_as_wide(bits_splat((uint32_t)source->material << 16)),
            u};
        const wide extra[8] = {end.x,
                               end.y,
                               end.z,
                               wide_pack_halves(as_half(side.x), as_half(side.y)),
                               wide_pack_halves(as_half(side.z), as_half(end_side.x)),
                               wide_pack_halves(as_half(end_side.y), as_half(end_side.z)),
                               wide_load(points->colors[0] + at + 1),
                               wide_load(points->colors[1] + at + 1)};
        if (!output->sorter) {
            wide_store_rows(keys.records + i, record, false);
            wide_store_rows(keys.extras + i, extra, false);
            continue;
        }
        store_rows_exactly(output->records + output->count + i, record, keys.count - i, false);
        store_rows_exactly(output->extras + output->count + i, extra, keys.count - i, false);
        put_depth(&keys, i,
                  source->by_depth ? depth_of(frustum, wide3_mix(start, end, wide_splat(0.5F)))
                                   : wide_splat(source->depth),
                  &output->bins);
        bits_store(keys.tie + i,
                   bits_sub(bits_splat(run.tie - (uint32_t)i), wide_to_bits(wide_steps())));
    }
    if (output->sorter) {
        output->sort(output, &keys);
        output->count += (size_t)keys.count;
    } else {
        // From the tail, so that the head lies on top.
        pass_on_records(output, &keys, true, true);
    }
}

// What the trails of a block have in common.
typedef struct {
    const fleck_particle_block *block;
    const drawing *drawn;
    double now, lifetime;
    int64_t kept; // the oldest sample in the ring
} trailing;

// A trail is its head, the samples of the ring that are young enough, and a tail between the last
// of those and the next.
typedef struct {
    double age, head, tail; // as seconds before now
    int64_t newest;
    int count; // of points; 0 if there is no trail
} trail_span;

static FLECK_INLINE trail_span measure_trail(const trailing *all, int i)
{
    const fleck_emitter *emitter = all->block->emitter;
    const double age = all->block->age[i], margin = emitter->plan.ring_interval / 16;
    trail_span span = {age, FLECK_MAX(age - all->block->lifetime[i], 0),
                       FLECK_MIN(age, all->lifetime), 0, 0};
    if (!(span.tail - span.head > 1e-6))
        return span;
    span.newest = ring_sample(emitter, all->now - span.head - margin);
    const int64_t oldest =
        FLECK_MAX(ring_sample(emitter, all->now - span.tail + margin), all->kept) + 1;
    span.count = 2 + (int)FLECK_CLAMP(span.newest - oldest + 1, 0, emitter->plan.ring_size);
    return span;
}

// Writes particle i's positions and fractions of the length, from point `first` on.
static void trace_trail(strip *points, int first, const trailing *all, int i,
                        const trail_span *span)
{
    const fleck_particle_block *block = all->block;
    const fleck_emitter *emitter = block->emitter;
    const size_t stride = (size_t)block->store->stride;
    const float *ring = block_extra(block, emitter->plan.ring_column) + i;
    const double now = all->now, interval = emitter->plan.ring_interval, tail = span->tail;
    const int last = first + span->count - 1, columns = 3 * emitter->plan.ring_size;
    double ago = span->head, sample = (double)span->newest;
    set_strip_point(points, first + 1,
                    fleck_xyz(block->position[0][i], block->position[1][i], block->position[2][i]));
    points->x[first] = (float)(ago / tail);
    int column = ring_column_of(emitter, span->newest) - emitter->plan.ring_column;
    for (int point = first + 1; point < last; point++) {
        FLECK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            points->position[axis][point + 1] = ring[(column + axis) * stride];
        column = (column ? column : columns) - 3;
        ago = now - sample-- * interval;
        points->x[point] = (float)(ago / tail);
    }
    const int64_t next = FLECK_MAX(ring_sample(emitter, now - tail), all->kept);
    const float *beyond = block_extra(block, ring_column_of(emitter, next)) + i;
    const double fraction =
        (tail - ago) / FLECK_MAX(FLECK_MIN(now - (double)next * interval, span->age) - ago, 1e-9);
    set_strip_point(points, last + 1,
                    vec3_mix(strip_point(points, last),
                             fleck_xyz(beyond[0], beyond[stride], beyond[2 * stride]),
                             (float)FLECK_CLAMP(fraction, 0, 1)));
    points->x[last] = 1;
}

// Appends particle i's trail, with both ends doubled.
static strip_run add_trail(strip *points, const trailing *all, int i, const trail_span *span)
{
    const fleck_look *look = &all->drawn->look;
    const int first = points->count + 1, count = span->count;
    trace_trail(points, first, all, i, span);
    for (int entry = first + 1; entry <= first + count && all->block->emitter->local; entry++)
        set_strip_point(points, entry,
                        affine_point(&all->drawn->matrix, strip_point(points, entry)));
    set_strip_point(points, first, strip_point(points, first + 1));
    set_strip_point(points, first + count + 1, strip_point(points, first + count));
    fill_values(points->width.value + first, lane_at(&look->size[0], i), count);
    for (int channel = 0; channel < 4; channel++)
        fill_values(points->color[channel].value + first, lane_at(&look->color[channel], i), count);
    FOR_LANES(point, count)
        bits_store(points->key + first + point, bits_splat(all->block->key[i]));
    points->count += count + 2;
    return (strip_run){first, count, 0};
}

// A trail is short, so as many as fit a block go through each phase together.
static void draw_block_of_trails(strip *points, const trailing *all, const fleck_source *source,
                                 const fleck_frustum *frustum, fleck_output *output)
{
    const fleck_particle_block *block = all->block;
    const int room = FLECK_BLOCK - FLECK_MAX_LANES - (block->emitter->plan.ring_size + 4);
    uint32_t ranks[FLECK_BLOCK];
    find_birth_ranks(ranks, block);
    for (int i = 0; i < block->count;) {
        strip_run runs[FLECK_BLOCK / 4];
        int run_count = 0;
        for (points->count = 0; i < block->count && points->count <= room; i++) {
            const trail_span span = measure_trail(all, i);
            if (!span.count)
                continue;
            runs[run_count] = add_trail(points, all, i, &span);
            runs[run_count].tie = ranks[i] << 7 | 127;
            map_strip(points, runs[run_count++], 0, source);
        }
        FOR_LANES(point, points->count)
            wide_store(points->x + point, wide_clamp(wide_load(points->x + point), 0, 1));
        shade_strips(points, block, all->drawn, source, frustum);
        for (int run = 0; run < run_count; run++)
            write_segments(points, runs[run], source, frustum, output);
    }
}

static void draw_trails(const fleck_source *source, const fleck_frustum *frustum, int first,
                        int count, fleck_output *output)
{
    drawing drawn;
    strip points;
    if (!output->counting)
        memset(&points, 0, sizeof points);
    fleck_particle_block block = open_block(source->uniforms, source->state, source->store);
    open_drawing(&drawn, &block, true);
    const trailing all = {
        &block, &drawn, source->uniforms->time - drawn.lag, source->render->trail.lifetime,
        ring_sample(block.emitter, source->uniforms->time) - block.emitter->plan.ring_size + 1};
    for (const int end = first + count; first < end; first += FLECK_BLOCK) {
        select_drawn(&drawn, &block, first, end);
        for (int i = 0; i < block.count && output->counting; i++) {
            const int length = measure_trail(&all, i).count;
            output->count += (size_t)FLECK_MAX(length - 1, 0);
        }
        if (output->counting)
            continue;
        find_strip_look(&block, &source->render->trail);
        draw_block_of_trails(&points, &all, source, frustum, output);
    }
}

// A ribbon's particle, in the view's scratch.
typedef struct {
    fleck_vec3 position;
    float width, color[4];
    int32_t older;  // the next in its ribbon, or -1
    int32_t length; // of the ribbon from here on; 0 unless this is its head
} ribbon_knot;

// Links each shown particle to the one before it in its burst, or of its parent, through a hash
// table of each group's newest. With no `looks`, widths and colours are left out.
static void link_ribbons(ribbon_knot *knots, int32_t *table, fleck_particle_block *block,
                         drawing *drawn, const fleck_trail *looks)
{
    const int count = block->store->count;
    const uint32_t *groups = (const uint32_t *)store_column(block->store, FLECK_GROUP),
                   size = 2 * (uint32_t)count;
    memset(table, 0xFF, size * sizeof *table);
    for (int first = 0; first < count; first += FLECK_BLOCK) {
        select_drawn(drawn, block, first, count);
        transform_to_world(drawn, block);
        if (looks)
            find_strip_look(block, looks);
        for (int i = 0; i < block->count; i++) {
            ribbon_knot *knot = &knots[first + i];
            *knot = (ribbon_knot){
                .position = {block->position[0][i], block->position[1][i], block->position[2][i]},
                .older = -1};
            for (int channel = 0; channel < 4 && looks; channel++)
                knot->color[channel] = lane_at(&drawn->look.color[channel], i);
            knot->width = looks ? lane_at(&drawn->look.size[0], i) : 0;
            if (!(block->age[i] >= 0))
                continue;
            uint32_t at = (uint32_t)((uint64_t)fleck_mix(groups[first + i]) * size >> 32);
            while (table[at] >= 0 && groups[table[at]] != groups[first + i])
                at = at + 1 == size ? 0 : at + 1;
            knot->older = table[at];
            knot->length = 1;
            if (knot->older >= 0) {
                knot->length += knots[knot->older].length;
                knots[knot->older].length = 0;
            }
            table[at] = first + i;
        }
    }
}

static void draw_ribbons(const fleck_source *source, const fleck_frustum *frustum,
                         fleck_output *output)
{
    const int count = source->store->count;
    const uint32_t *groups = (const uint32_t *)store_column(source->store, FLECK_GROUP);
    ribbon_knot *knots = (ribbon_knot *)(output->scratch + source->scratch);
    drawing drawn;
    strip points = {0};
    fleck_particle_block block = open_block(source->uniforms, source->state, source->store);
    open_drawing(&drawn, &block, true);
    link_ribbons(knots, (int32_t *)(knots + count), &block, &drawn,
                 output->counting ? NULL : &source->render->trail);
    uint32_t segments = 0;
    for (int head = 0; head < count; head++) {
        const int length = knots[head].length;
        segments += (uint32_t)FLECK_MAX(length - 1, 0);
        float tiles = 0;
        // Each part begins with the last point of the one before.
        for (int done = 0, at = head, before = head; done + 1 < length && !output->counting;
             done += points.count - 1) {
            points.count = FLECK_MIN(length - done, FLECK_BLOCK);
            const strip_run run = {0, points.count, segments - (uint32_t)done};
            set_strip_point(&points, 0, knots[before].position);
            for (int i = 0; i < points.count; i++) {
                if (i) {
                    before = at;
                    at = knots[at].older;
                }
                set_strip_point(&points, i + 1, knots[at].position);
                points.x[i] = (float)(done + i) / (float)(length - 1);
                points.key[i] = fleck_mix2(groups[head], source->state->key_base);
                points.width.value[i] = knots[at].width;
                for (int channel = 0; channel < 4; channel++)
                    points.color[channel].value[i] = knots[at].color[channel];
            }
            set_strip_point(&points, points.count + 1,
                            knots[knots[at].older >= 0 ? knots[at].older : at].position);
            tiles = map_strip(&points, run, tiles, source);
            shade_strips(&points, &block, &drawn, source, frustum);
            write_segments(&points, run, source, frustum, output);
        }
    }
    output->count += output->counting ? segments : 0;
}
