// Draws ribbons: strips through the particles of one burst or one parent, newest first.

// A ribbon's particle, in the view's scratch.
typedef struct {
    fleck_vec3 position;
    float width, color[4];
    int32_t older;  // the next in its ribbon, or -1
    int32_t length; // of the ribbon from here on; 0 unless this is its head
} ribbon_knot;

// The values of `count` knots lie after them and their table.
static fleck_values *knot_values(ribbon_knot *knots, int count)
{
    return (fleck_values *)((float *)knots + (size_t)count * FLECK_RIBBON_FLOATS);
}

// Links each shown particle to the one before it in its burst, or of its parent, through a hash
// table of each group's newest. With no `render`, their looks are left out.
static void link_ribbons(ribbon_knot *knots, int32_t *table, fleck_particle_block *block,
                         drawing *drawn, const fleck_render *render, const fleck_frustum *frustum)
{
    const int count = block->store->count;
    const uint32_t *groups = (const uint32_t *)store_column(block->store, FLECK_GROUP),
                   size = 2 * (uint32_t)count;
    memset(table, 0xFF, size * sizeof *table);
    for (int first = 0; first < count; first += FLECK_BLOCK) {
        select_drawn(drawn, block, first, count);
        transform_to_world(drawn, block);
        if (render)
            find_strip_look(block, render, frustum);
        if (render && render->plan.material.has_values)
            write_values((row_target){.rows = knot_values(knots, count) + first}, block, render);
        for (int i = 0; i < block->count; i++) {
            ribbon_knot *knot = &knots[first + i];
            *knot = (ribbon_knot){
                .position = {block->position[0][i], block->position[1][i], block->position[2][i]},
                .older = -1};
            if (render) {
                for (int channel = 0; channel < 4; channel++)
                    knot->color[channel] = lane_at(&drawn->look.color[channel], i);
                knot->width = lane_at(&drawn->look.size[0], i);
            }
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

_Static_assert(sizeof(ribbon_knot) + 2 * sizeof(int32_t) <= FLECK_RIBBON_FLOATS * sizeof(float),
               "the scratch holds a knot and two entries of the table for each particle");

enum { RIBBON_ROOM = FLECK_BLOCK + 2 * FLECK_MAX_LANES };

// Up to a block of one ribbon's points. Point i has entry i + 1 of `position`, between its
// neighbours; a ribbon's end stands twice.
typedef struct {
    float position[3][RIBBON_ROOM];
    float x[RIBBON_ROOM], u[RIBBON_ROOM], half_width[RIBBON_ROOM], color[2][RIBBON_ROOM];
    float incoming[3][RIBBON_ROOM], outgoing[3][RIBBON_ROOM];
    uint32_t key[FLECK_BLOCK];
    strip_look look;
    const fleck_values *knot_values; // or NULL
    int knot[FLECK_BLOCK];
    int count;
} ribbon_part;

static void put_ribbon_point(ribbon_part *part, int entry, fleck_vec3 position)
{
    part->position[0][entry] = position.x;
    part->position[1][entry] = position.y;
    part->position[2][entry] = position.z;
}

// Gives the points their u, after so many `tiles`. Returns the tiles at the last.
static float tile_ribbon(ribbon_part *part, float tiles, const fleck_source *source)
{
    FOR_LANES(i, part->count) {
        const wide3 segment =
            wide3_sub(wide3_load(part->position, i + 1), wide3_load(part->position, i));
        wide_store(part->u + i,
                   wide_div(wide3_length(segment),
                            trail_tile_length(source, lanes_at(&part->look.width, i))));
    }
    part->u[0] = tiles - floorf(tiles);
    for (int i = 1; i < part->count; i++)
        part->u[i] += part->u[i - 1];
    return part->u[part->count - 1];
}

// The u of a ribbon's head.
static float first_tile(const fleck_source *source, int head)
{
    const fleck_emitter *emitter = source->state->emitter;
    if (source->render->trail.uv != FLECK_UV_ANCHORED)
        return 0;
    const float distance =
        store_extra(source->store, emitter, emitter->plan.ribbon_distance_column)[head];
    return -distance * (emitter->local ? source->uniforms->scale : 1) /
           wide_lowest(trail_tile_length(source, wide_one()));
}

// The values of the segments that start at point `first` and the next ones.
static FLECK_NOINLINE void join_values(fleck_values *values, const ribbon_part *part, int first,
                                       int count)
{
    float spans[WIDE_LANES] = {0};
    for (int i = 0; i < count; i++) {
        const fleck_values *end = &part->knot_values[part->knot[first + i + 1]];
        values[i] = part->knot_values[part->knot[first + i]];
        memcpy(values[i].end_uv_offset, end->uv_offset, sizeof end->uv_offset);
        values[i].end_erosion = end->erosion;
        spans[i] = end->age - values[i].age;
    }

    uint32_t halves[WIDE_LANES];
    bits_store(halves, wide_as_bits(wide_pack_halves(as_half(wide_load(spans)), wide_zero())));
    for (int i = 0; i < count; i++)
        values[i].age_span = (fleck_half)halves[i];
}

// `tie` is that of the first segment, and with no sorter its place in the output. Nearer the tail
// is lower, so that the head is on top.
static void write_ribbon(ribbon_part *part, uint32_t tie, const strip_plane *plane,
                         const fleck_source *source, const fleck_frustum *frustum,
                         fleck_output *output)
{
    FOR_LANES(i, part->count) {
        const wide3 position = wide3_load(part->position, i + 1);
        const strip_joint joint =
            join_segments(across_segment(plane, wide3_load(part->position, i), position),
                          across_segment(plane, position, wide3_load(part->position, i + 2)),
                          wide_load(part->half_width + i));
        wide3_store(part->incoming, i, joint.incoming);
        wide3_store(part->outgoing, i, joint.outgoing);
    }

    const float *u = source->render->trail.uv == FLECK_UV_STRETCH ? part->x : part->u;
    fleck_sort_keys keys;
    keys.count = 0;
    FOR_LANES(i, part->count - 1) {
        const int lanes = FLECK_MIN(part->count - 1 - i, WIDE_LANES);
        const segment_end start = {wide3_load(part->position, i + 1),
                                   wide3_load(part->outgoing, i),
                                   wide_load(u + i),
                                   {wide_load(part->color[0] + i), wide_load(part->color[1] + i)}};
        const segment_end end = {
            wide3_load(part->position, i + 2),
            wide3_load(part->incoming, i + 1),
            wide_load(u + i + 1),
            {wide_load(part->color[0] + i + 1), wide_load(part->color[1] + i + 1)}};
        segment_rows rows;
        pack_segments(&rows, &start, &end, source->material);
        rows.values = part->knot_values ? keys.values : NULL;
        if (rows.values)
            join_values(keys.values, part, i, lanes);
        if (output->sorter)
            sort_segments(output, &keys, &rows, (1U << lanes) - 1,
                          wide3_mix(start.position, end.position, wide_splat(0.5F)),
                          bits_sub(bits_splat(tie - (uint32_t)i), wide_to_bits(wide_steps())),
                          source, frustum);
        else
            for (int lane = 0; lane < lanes; lane++)
                copy_segment(output, output->count + tie - (size_t)(i + lane), &rows, lane);
    }
    if (keys.count)
        flush_segments(output, &keys);
}

// Fills a part from the knot `*at` on, of which `done` come before it, and leaves `*at` at its last
// point and `*before` at the one before that.
static void gather_ribbon(ribbon_part *part, const ribbon_knot *knots, int *at, int *before,
                          int done, int length)
{
    part->count = FLECK_MIN(length - done, FLECK_BLOCK);
    put_ribbon_point(part, 0, knots[*before].position);
    for (int i = 0; i < part->count; i++) {
        if (i) {
            *before = *at;
            *at = knots[*at].older;
        }
        FLECK_ASSERT(*at >= 0);
        put_ribbon_point(part, i + 1, knots[*at].position);
        part->knot[i] = *at;
        part->x[i] = (float)(done + i) / (float)(length - 1);
        part->look.width.value[i] = knots[*at].width;
        for (int channel = 0; channel < 4; channel++)
            part->look.color[channel].value[i] = knots[*at].color[channel];
    }
    const int after = knots[*at].older >= 0 ? knots[*at].older : *at;
    put_ribbon_point(part, part->count + 1, knots[after].position);

    part->look.width.mask = -1;
    for (int channel = 0; channel < 4; channel++)
        part->look.color[channel].mask = -1;
}

static FLECK_NOINLINE void draw_ribbons(const fleck_source *source, const fleck_frustum *frustum,
                                        fleck_output *output)
{
    const int count = source->store->count;
    const uint32_t *groups = (const uint32_t *)store_column(source->store, FLECK_GROUP);
    ribbon_knot *knots = (ribbon_knot *)(output->scratch + source->scratch);
    drawing drawn;
    fleck_particle_block block = open_block(source->uniforms, source->state, source->store);
    open_drawing(&drawn, &block, true);
    link_ribbons(knots, (int32_t *)(knots + count), &block, &drawn,
                 output->counting ? NULL : source->render, frustum);
    if (output->counting) {
        for (int head = 0; head < count; head++)
            output->count += (size_t)FLECK_MAX(knots[head].length - 1, 0);
        return;
    }

    const strip_plane plane = find_strip_plane(&block, &drawn, source->render, frustum);
    ribbon_part part = {0};
    if (source->render->plan.material.has_values)
        part.knot_values = knot_values(knots, count);
    float *const colors[2] = {part.color[0], part.color[1]};
    block.x = part.x;
    block.key = part.key;
    uint32_t segments = 0;
    for (int head = 0; head < count; head++) {
        const int length = knots[head].length;
        if (length < 2)
            continue;
        segments += (uint32_t)length - 1;
        FOR_LANES(i, FLECK_MIN(length, FLECK_BLOCK))
            bits_store(part.key + i, bits_splat(fleck_mix2(groups[head], source->state->key_base)));

        // Each part begins with the last point of the one before.
        float tiles = first_tile(source, head);
        for (int done = 0, at = head, before = head; done + 1 < length; done += part.count - 1) {
            gather_ribbon(&part, knots, &at, &before, done, length);
            if (source->render->trail.uv != FLECK_UV_STRETCH)
                tiles = tile_ribbon(&part, tiles, source);
            block.count = part.count;
            find_half_widths(part.half_width, &part.look, &block, source);
            shade_points(colors, &part.look, &block, source, frustum);
            write_ribbon(&part, segments - 1 - (uint32_t)done, &plane, source, frustum, output);
        }
    }
    if (!output->sorter)
        output->count += segments;
}
