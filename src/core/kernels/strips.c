// Turns trails and ribbons into segments. Both are strips of points, from head to tail.

// Up to a block of points: a part of a long strip, or several short ones. Point i has entry i + 1
// of `place`. A point's side depends on its neighbours, so a strip's end stands twice.
typedef struct {
    float place[3][FLECK_BLOCK + 2 * FLECK_WIDEST];
    float x[FLECK_BLOCK], u[FLECK_BLOCK + FLECK_WIDEST];
    uint32_t key[FLECK_BLOCK];
    fleck_lanes width, color[4]; // of the particles
    int count;
    // What shade_strips finds.
    float sides[3][FLECK_BLOCK + FLECK_WIDEST], colors[2][FLECK_BLOCK + FLECK_WIDEST];
} strip;

// The points that are one strip, or one part of it.
typedef struct {
    int first, count;
    uint32_t tie; // of its first segment; nearer the tail is lower
} strip_run;

static void set_strip_point(strip *points, int entry, fleck_vec3 place)
{
    points->place[0][entry] = place.x;
    points->place[1][entry] = place.y;
    points->place[2][entry] = place.z;
}

static fleck_vec3 strip_point(const strip *points, int entry)
{
    return fleck_xyz(points->place[0][entry], points->place[1][entry], points->place[2][entry]);
}

// The width and colour that each particle hands its strip.
static void find_strip_look(fleck_slice *slice, const fleck_trail *trail)
{
    const fleck_player *player = slice->player;
    const float tint[4] = {player->tint.r, player->tint.g, player->tint.b, player->tint.a};
    find_look(slice, NULL);
    if (!trail->inherit_width)
        lanes_fill(&slice->look->size[0], player->scale);
    for (int channel = 0; channel < 4 && !trail->inherit_color; channel++)
        lanes_fill(&slice->look->color[channel], tint[channel]);
}

// Gives a run its u, after so many `tiles`. Returns the tiles at its end.
static float map_strip(strip *points, strip_run run, float tiles, const fleck_source *source)
{
    const fleck_trail *trail = &source->render->trail;
    if (!trail->uv)
        return 0;
    points->u[run.first] = tiles - floorf(tiles);
    for (int i = run.first + 1; i < run.first + run.count; i++) {
        float tile = trail->tile_length > 0 ? (float)trail->tile_length * source->player->scale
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
                       const fleck_lens *lens)
{
    FOR_LANES(i, points->count) {
        wide3 place = wide3_load(points->place, i + 1);
        wide3 facing = faces_eye && lens->perspective
                           ? wide3_direction(wide3_sub(wide3_splat(lens->eye), place))
                           : wide3_splat(pose->z);
        wide3 before =
            wide3_direction(wide3_cross(facing, wide3_sub(place, wide3_load(points->place, i))));
        wide3 after = wide3_direction(
            wide3_cross(facing, wide3_sub(wide3_load(points->place, i + 2), place)));
        wide3 sum = wide3_add(before, after);
        wide spread = wide_max(wide3_dot(sum, before), wide3_dot(sum, after));
        // Where it doubles back, the two sides cancel.
        wide3 side = wide3_select(
            wide_greater(spread, wide_splat(1e-3F)),
            wide3_scale(wide3_direction(sum), wide_min(wide_ratio(wide3_length(sum), spread),
                                                       wide_splat(FLECK_LONGEST_MITRE))),
            before);
        wide3_store(points->sides, i,
                    wide3_scale(side, wide_scale(as_half(lanes_at(&points->width, i)), 0.5F)));
    }
}

static void shade_strips(strip *points, const fleck_slice *owner, const drawing *drawn,
                         const fleck_source *source, const fleck_lens *lens)
{
    const fleck_render *render = source->render;
    const int count = points->count;
    fleck_slice slice = *owner;
    slice.count = count;
    slice.x = points->x;
    slice.key = points->key;
    points->width.mask = -1;
    for (int channel = 0; channel < 4; channel++)
        points->color[channel].mask = -1;
    if (!render->trail.uv)
        copy_values(points->u, points->x, count);
    multiply_by(&points->width, &render->trail.width, &slice);
    multiply_by_paint(points->color, &render->trail.color, &slice);
    if (source->player->effect->color_space != (int)lens->color_space)
        convert_colors(points->color, lens->color_space, count);
    const fleck_affine pose = shared_pose(owner, drawn, render, lens);
    find_sides(points, &pose,
               render->facing != FLECK_FACE_HORIZONTAL && render->facing != FLECK_FACE_NONE, lens);
    FOR_LANES(i, count) {
        wide words[2];
        pack_color(points->color, i, true, words);
        wide_store(points->colors[0] + i, words[0]);
        wide_store(points->colors[1] + i, words[1]);
    }
}

static void write_segments(const strip *points, strip_run run, const fleck_source *source,
                           const fleck_lens *lens, fleck_output *output)
{
    fleck_made made;
    made.count = run.count - 1;
    made.all_visible = true;
    FOR_LANES(i, made.count) {
        const int at = run.first + i;
        wide3 start = wide3_load(points->place, at + 1), end = wide3_load(points->place, at + 2);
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
            wide_store_rows(made.records + i, record, false);
            wide_store_rows(made.extras + i, extra, false);
            continue;
        }
        store_rows_exactly(output->records + output->count + i, record, made.count - i, false);
        store_rows_exactly(output->extras + output->count + i, extra, made.count - i, false);
        put_depth(&made, i,
                  source->by_depth ? depth_of(lens, wide3_mix(start, end, wide_splat(0.5F)))
                                   : wide_splat(source->depth),
                  &output->bins);
        bits_store(made.tie + i,
                   bits_sub(bits_splat(run.tie - (uint32_t)i), wide_to_bits(wide_steps())));
    }
    if (output->sorter) {
        fleck_sorter_add(output, &made);
        output->count += (size_t)made.count;
    } else {
        // From the tail, so that the head lies on top.
        pass_on_records(output, &made, true, true);
    }
}

// What the trails of a slice have in common.
typedef struct {
    const fleck_slice *slice;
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
    const fleck_emitter *emitter = all->slice->emitter;
    const double age = all->slice->age[i], margin = emitter->ring_interval / 16;
    trail_span span = {age, FLECK_MAX(age - all->slice->lifetime[i], 0),
                       FLECK_MIN(age, all->lifetime), 0, 0};
    if (!(span.tail - span.head > 1e-6))
        return span;
    span.newest = ring_sample(emitter, all->now - span.head - margin);
    const int64_t oldest =
        FLECK_MAX(ring_sample(emitter, all->now - span.tail + margin), all->kept) + 1;
    span.count = 2 + (int)FLECK_CLAMP(span.newest - oldest + 1, 0, emitter->ring_size);
    return span;
}

// Writes particle i's places and shares of the length, from point `first` on.
static void trace_trail(strip *points, int first, const trailing *all, int i,
                        const trail_span *span)
{
    const fleck_slice *slice = all->slice;
    const fleck_emitter *emitter = slice->emitter;
    const size_t stride = (size_t)slice->store->stride;
    const float *ring = slice_extra(slice, emitter->ring_column) + i;
    const double now = all->now, interval = emitter->ring_interval, tail = span->tail;
    const int last = first + span->count - 1, columns = 3 * emitter->ring_size;
    double ago = span->head, sample = (double)span->newest;
    set_strip_point(points, first + 1,
                    fleck_xyz(slice->position[0][i], slice->position[1][i], slice->position[2][i]));
    points->x[first] = (float)(ago / tail);
    int column = ring_column_of(emitter, span->newest) - emitter->ring_column;
    for (int point = first + 1; point < last; point++) {
        FLECK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            points->place[axis][point + 1] = ring[(column + axis) * stride];
        column = (column ? column : columns) - 3;
        ago = now - sample-- * interval;
        points->x[point] = (float)(ago / tail);
    }
    const int64_t next = FLECK_MAX(ring_sample(emitter, now - tail), all->kept);
    const float *beyond = slice_extra(slice, ring_column_of(emitter, next)) + i;
    const double share =
        (tail - ago) / FLECK_MAX(FLECK_MIN(now - (double)next * interval, span->age) - ago, 1e-9);
    set_strip_point(points, last + 1,
                    vec3_mix(strip_point(points, last),
                             fleck_xyz(beyond[0], beyond[stride], beyond[2 * stride]),
                             (float)FLECK_CLAMP(share, 0, 1)));
    points->x[last] = 1;
}

// Appends particle i's trail, with both ends doubled.
static strip_run add_trail(strip *points, const trailing *all, int i, const trail_span *span)
{
    const fleck_look *look = &all->drawn->look;
    const int first = points->count + 1, count = span->count;
    trace_trail(points, first, all, i, span);
    for (int entry = first + 1; entry <= first + count && all->slice->emitter->local; entry++)
        set_strip_point(points, entry,
                        affine_point(&all->drawn->frame, strip_point(points, entry)));
    set_strip_point(points, first, strip_point(points, first + 1));
    set_strip_point(points, first + count + 1, strip_point(points, first + count));
    fill_values(points->width.value + first, lane_at(&look->size[0], i), count);
    for (int channel = 0; channel < 4; channel++)
        fill_values(points->color[channel].value + first, lane_at(&look->color[channel], i), count);
    FOR_LANES(point, count)
        bits_store(points->key + first + point, bits_splat(all->slice->key[i]));
    points->count += count + 2;
    return (strip_run){first, count, 0};
}

// A trail is short, so as many as fit a block go through each stage together.
static void draw_block_of_trails(strip *points, const trailing *all, const fleck_source *source,
                                 const fleck_lens *lens, fleck_output *output)
{
    const fleck_slice *slice = all->slice;
    const int room = FLECK_BLOCK - FLECK_WIDEST - (slice->emitter->ring_size + 4);
    uint32_t ranks[FLECK_BLOCK];
    find_birth_ranks(ranks, slice);
    for (int i = 0; i < slice->count;) {
        strip_run runs[FLECK_BLOCK / 4];
        int run_count = 0;
        for (points->count = 0; i < slice->count && points->count <= room; i++) {
            const trail_span span = measure_trail(all, i);
            if (!span.count)
                continue;
            runs[run_count] = add_trail(points, all, i, &span);
            runs[run_count].tie = ranks[i] << 7 | 127;
            map_strip(points, runs[run_count++], 0, source);
        }
        FOR_LANES(point, points->count)
            wide_store(points->x + point, wide_clamp(wide_load(points->x + point), 0, 1));
        shade_strips(points, slice, all->drawn, source, lens);
        for (int run = 0; run < run_count; run++)
            write_segments(points, runs[run], source, lens, output);
    }
}

static void draw_trails(const fleck_source *source, const fleck_lens *lens, int first, int count,
                        fleck_output *output)
{
    drawing drawn;
    strip points;
    if (!output->counting)
        memset(&points, 0, sizeof points);
    fleck_slice slice = open_slice(lens->world, source->player, source->stream, source->store);
    open_drawing(&drawn, &slice, true);
    const trailing all = {
        &slice, &drawn, source->player->time - drawn.lag, source->render->trail.lifetime,
        ring_sample(slice.emitter, source->player->time) - slice.emitter->ring_size + 1};
    for (const int end = first + count; first < end; first += FLECK_BLOCK) {
        aim_drawing(&drawn, &slice, first, end);
        for (int i = 0; i < slice.count && output->counting; i++) {
            const int length = measure_trail(&all, i).count;
            output->count += (size_t)FLECK_MAX(length - 1, 0);
        }
        if (output->counting)
            continue;
        find_strip_look(&slice, &source->render->trail);
        draw_block_of_trails(&points, &all, source, lens, output);
    }
}

// A ribbon's particle, in the view's scratch.
typedef struct {
    fleck_vec3 place;
    float width, color[4];
    int32_t older;  // the next in its ribbon, or -1
    int32_t length; // of the ribbon from here on; 0 unless this is its head
} ribbon_knot;

// Links each shown particle to the one before it in its burst, or of its parent, through a hash
// table of each group's newest. With no `looks`, widths and colours are left out.
static void link_ribbons(ribbon_knot *knots, int32_t *table, fleck_slice *slice, drawing *drawn,
                         const fleck_trail *looks)
{
    const int count = slice->store->count;
    const uint32_t *groups = (const uint32_t *)store_column(slice->store, FLECK_GROUP),
                   size = 2 * (uint32_t)count;
    memset(table, 0xFF, size * sizeof *table);
    for (int first = 0; first < count; first += FLECK_BLOCK) {
        aim_drawing(drawn, slice, first, count);
        place_in_world(drawn, slice);
        if (looks)
            find_strip_look(slice, looks);
        for (int i = 0; i < slice->count; i++) {
            ribbon_knot *knot = &knots[first + i];
            *knot = (ribbon_knot){
                .place = {slice->position[0][i], slice->position[1][i], slice->position[2][i]},
                .older = -1};
            for (int channel = 0; channel < 4 && looks; channel++)
                knot->color[channel] = lane_at(&drawn->look.color[channel], i);
            knot->width = looks ? lane_at(&drawn->look.size[0], i) : 0;
            if (!(slice->age[i] >= 0))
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

static void draw_ribbons(const fleck_source *source, const fleck_lens *lens, fleck_output *output)
{
    const int count = source->store->count;
    const uint32_t *groups = (const uint32_t *)store_column(source->store, FLECK_GROUP);
    ribbon_knot *knots = (ribbon_knot *)(output->scratch + source->scratch);
    drawing drawn;
    strip points = {0};
    fleck_slice slice = open_slice(lens->world, source->player, source->stream, source->store);
    open_drawing(&drawn, &slice, true);
    link_ribbons(knots, (int32_t *)(knots + count), &slice, &drawn,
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
            set_strip_point(&points, 0, knots[before].place);
            for (int i = 0; i < points.count; i++) {
                if (i) {
                    before = at;
                    at = knots[at].older;
                }
                set_strip_point(&points, i + 1, knots[at].place);
                points.x[i] = (float)(done + i) / (float)(length - 1);
                points.key[i] = fleck_mix2(groups[head], source->stream->key_base);
                points.width.value[i] = knots[at].width;
                for (int channel = 0; channel < 4; channel++)
                    points.color[channel].value[i] = knots[at].color[channel];
            }
            set_strip_point(&points, points.count + 1,
                            knots[knots[at].older >= 0 ? knots[at].older : at].place);
            tiles = map_strip(&points, run, tiles, source);
            shade_strips(&points, &slice, &drawn, source, lens);
            write_segments(&points, run, source, lens, output);
        }
    }
    output->count += output->counting ? segments : 0;
}
