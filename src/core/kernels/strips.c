// Turns trails and ribbons into segments. Both are strips of points, from head to tail.

// Up to a block of a strip's points. Entry 0 is the point before them and the one after the last
// follows it, so that a long strip can be made in parts; at its ends those repeat the end point.
typedef struct {
    float place[3][FLECK_BLOCK + 2 * FLECK_WIDEST];
    float x[FLECK_BLOCK], u[FLECK_BLOCK + FLECK_WIDEST];
    uint32_t key[FLECK_BLOCK];
    fleck_lanes width, color[4]; // of the particles
    int count;
    uint32_t tie; // of its first segment; nearer the tail is lower
    float length; // tiles so far
} strip;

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

static void map_strip(strip *points, const fleck_render *render, float scale)
{
    if (!render->trail.uv) {
        copy_values(points->u, points->x, points->count);
        return;
    }
    points->u[0] = points->length - floorf(points->length);
    for (int i = 1; i < points->count; i++) {
        float tile = render->trail.tile_length > 0 ? (float)render->trail.tile_length * scale
                                                   : fabsf(lane_at(&points->width, i));
        points->u[i] = points->u[i - 1] +
                       vec3_length(vec3_sub(strip_point(points, i + 1), strip_point(points, i))) /
                           FLECK_MAX(tile, 1e-9F);
    }
    points->length = points->u[points->count - 1];
}

// Half the width at each point, across the strip. At a turn it is the mitre, so that the edges
// stay parallel and nothing pinches; a sharp one is held to a few widths.
static void find_sides(float sides[3][FLECK_BLOCK + FLECK_WIDEST], const strip *points,
                       const fleck_frame *pose, bool faces_eye, const fleck_lens *lens)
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
        wide3_store(sides, i,
                    wide3_scale(side, wide_scale(as_half(lanes_at(&points->width, i)), 0.5F)));
    }
}

static void draw_strip(strip *points, const fleck_slice *owner, const drawing *drawn,
                       const fleck_source *source, const fleck_lens *lens, fleck_output *output)
{
    const fleck_render *render = source->render;
    const int count = points->count;
    fleck_slice slice = *owner;
    slice.count = count;
    slice.x = points->x;
    slice.key = points->key;
    map_strip(points, render, source->player->scale);
    multiply_by(&points->width, &render->trail.width, &slice);
    multiply_by_paint(points->color, &render->trail.color, &slice);
    if (source->player->effect->color_space != (int)lens->color_space)
        convert_colors(points->color, lens->color_space, count);

    float sides[3][FLECK_BLOCK + FLECK_WIDEST], colors[2][FLECK_BLOCK + FLECK_WIDEST];
    const fleck_frame pose = shared_pose(owner, drawn, render, lens);
    find_sides(sides, points, &pose,
               render->facing != FLECK_FACE_HORIZONTAL && render->facing != FLECK_FACE_NONE, lens);
    FOR_LANES(i, count) {
        wide words[2];
        pack_color(points->color, i, false, words);
        wide_store(colors[0] + i, words[0]);
        wide_store(colors[1] + i, words[1]);
    }
    fleck_made made;
    made.count = count - 1;
    made.all_visible = true;
    FOR_LANES(i, made.count) {
        wide3 start = wide3_load(points->place, i + 1), end = wide3_load(points->place, i + 2);
        wide3 side = wide3_load(sides, i), end_side = wide3_load(sides, i + 1);
        wide u = wide_load(points->u + i);
        const wide record[8] = {
            start.x,
            start.y,
            start.z,
            wide_pack_halves(as_half(wide_sub(wide_load(points->u + i + 1), u)), wide_zero()),
            wide_load(colors[0] + i),
            wide_load(colors[1] + i),
            bits_as_wide(bits_splat((uint32_t)source->material << 16)),
            u};
        const wide extra[8] = {end.x,
                               end.y,
                               end.z,
                               wide_pack_halves(as_half(side.x), as_half(side.y)),
                               wide_pack_halves(as_half(side.z), as_half(end_side.x)),
                               wide_pack_halves(as_half(end_side.y), as_half(end_side.z)),
                               wide_load(colors[0] + i + 1),
                               wide_load(colors[1] + i + 1)};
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
                   bits_sub(bits_splat(points->tie - (uint32_t)i), wide_to_bits(wide_steps())));
    }
    if (output->sorter) {
        fleck_sorter_add(output, &made);
        output->count += (size_t)made.count;
    } else {
        // From the tail, so that the head lies on top.
        pass_on_records(output, &made, true, true);
    }
}

static fleck_vec3 ring_point(const fleck_slice *slice, int i, int64_t sample)
{
    const float *x = slice_extra(slice, ring_column_of(slice->emitter, sample)) + i;
    return fleck_xyz(x[0], x[slice->store->stride], x[2 * (size_t)slice->store->stride]);
}

// Particle i's trail: its head, the points of the ring that are young enough, and a tail between
// the last of those and the next. Returns how many points it has; with no `points` it only counts.
static int gather_trail(strip *points, const fleck_slice *slice, const drawing *drawn, int i,
                        double lifetime)
{
    const fleck_emitter *emitter = slice->emitter;
    const double now = slice->player->time - drawn->lag, interval = emitter->ring_interval;
    // As seconds before now.
    const double age = slice->age[i], head = FLECK_MAX(age - slice->lifetime[i], 0),
                 tail = FLECK_MIN(age, lifetime), margin = interval / 16;
    if (!(tail - head > 1e-6))
        return 0;
    const int64_t kept = ring_sample(emitter, slice->player->time) - emitter->ring_size + 1;
    const int64_t newest = ring_sample(emitter, now - head - margin),
                  oldest = FLECK_MAX(ring_sample(emitter, now - tail + margin) + 1, kept + 1);
    const int count = 2 + (int)FLECK_CLAMP(newest - oldest + 1, 0, emitter->ring_size);
    if (!points)
        return count;
    fleck_vec3 place = {slice->position[0][i], slice->position[1][i], slice->position[2][i]};
    double ago = head;
    for (int point = 0; point < count; point++) {
        if (point == count - 1) {
            int64_t sample = FLECK_MAX(ring_sample(emitter, now - tail), kept);
            double beyond = FLECK_MIN(now - (double)sample * interval, age),
                   share = (tail - ago) / FLECK_MAX(beyond - ago, 1e-9);
            place = vec3_mix(place, ring_point(slice, i, sample), (float)FLECK_CLAMP(share, 0, 1));
            ago = tail;
        } else if (point) {
            place = ring_point(slice, i, newest - point + 1);
            ago = now - (double)(newest - point + 1) * interval;
        }
        set_strip_point(points, point + 1,
                        emitter->local ? frame_point(&drawn->frame, place) : place);
        points->x[point] = (float)FLECK_CLAMP(ago / tail, 0, 1);
        points->key[point] = slice->key[i];
    }
    set_strip_point(points, 0, strip_point(points, 1));
    set_strip_point(points, count + 1, strip_point(points, count));
    return count;
}

static void draw_trails(const fleck_source *source, const fleck_lens *lens, int first, int count,
                        fleck_output *output)
{
    drawing drawn;
    strip points = {0};
    uint32_t ranks[FLECK_BLOCK];
    fleck_slice slice = open_slice(lens->world, source->player, source->stream, source->store);
    open_drawing(&drawn, &slice, true);
    for (const int end = first + count; first < end; first += FLECK_BLOCK) {
        aim_drawing(&drawn, &slice, first, end);
        if (!output->counting) {
            find_look(&slice, NULL);
            find_birth_ranks(ranks, &slice);
        }
        for (int i = 0; i < slice.count; i++) {
            points.count = gather_trail(output->counting ? NULL : &points, &slice, &drawn, i,
                                        source->render->trail.lifetime);
            if (output->counting || !points.count) {
                output->count += (size_t)FLECK_MAX(points.count - 1, 0);
                continue;
            }
            lanes_fill(&points.width, lane_at(&drawn.look.size[0], i));
            for (int channel = 0; channel < 4; channel++)
                lanes_fill(&points.color[channel], lane_at(&drawn.look.color[channel], i));
            points.tie = ranks[i] << 7 | 127;
            points.length = 0;
            draw_strip(&points, &slice, &drawn, source, lens, output);
        }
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
// table of each group's newest.
static void link_ribbons(ribbon_knot *knots, int32_t *table, fleck_slice *slice, drawing *drawn,
                         bool looks)
{
    const int count = slice->store->count;
    const uint32_t *groups = (const uint32_t *)store_column(slice->store, FLECK_GROUP),
                   size = 2 * (uint32_t)count;
    memset(table, 0xFF, size * sizeof *table);
    for (int first = 0; first < count; first += FLECK_BLOCK) {
        aim_drawing(drawn, slice, first, count);
        place_in_world(drawn, slice);
        if (looks)
            find_look(slice, NULL);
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
    link_ribbons(knots, (int32_t *)(knots + count), &slice, &drawn, !output->counting);
    uint32_t segments = 0;
    for (int head = 0; head < count; head++) {
        const int length = knots[head].length;
        segments += (uint32_t)FLECK_MAX(length - 1, 0);
        points.length = 0;
        // Each part begins with the last point of the one before.
        for (int done = 0, at = head, before = head; done + 1 < length && !output->counting;
             done += points.count - 1) {
            points.count = FLECK_MIN(length - done, FLECK_BLOCK);
            points.tie = segments - (uint32_t)done;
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
            points.width.mask = points.color[0].mask = points.color[1].mask = points.color[2].mask =
                points.color[3].mask = -1;
            set_strip_point(&points, points.count + 1,
                            knots[knots[at].older >= 0 ? knots[at].older : at].place);
            draw_strip(&points, &slice, &drawn, source, lens, output);
        }
    }
    output->count += output->counting ? segments : 0;
}
