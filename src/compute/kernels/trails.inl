// One segment of one trail. The CPU walks along a trail and keeps its points; here each segment has
// a thread, which finds the four points around it by their numbers.

// What a thread may draw. The words of its rows are boxed.
typedef struct {
    fleck_record record;
    fleck_extra extra;
    fleck_values values;
    wide_mask shown;
    wide3 center;
    wide radius;
} candidate;

typedef struct {
    const recorded_particle *particle;
    const fleck_particle_block *block;
    const drawing *drawn;
    trail_samples samples;
    trail_span span;
    // Point 0 is the head, the next `inside` are samples from `first` on, and then comes the tail.
    wide first, inside;
    wide3 tail;
} trail_path;

static wide sample_ago(const trail_path *path, wide k)
{
    return wide_add(wide_splat(path->samples.ago[0]),
                    wide_scale(k, (float)path->block->emitter->plan.ring_interval));
}

// How many intervals before the newest sample an instant is.
static wide samples_before(const trail_path *path, wide ago)
{
    const float interval = (float)path->block->emitter->plan.ring_interval;
    return wide_clamp(
        wide_div(wide_sub(ago, wide_splat(path->samples.ago[0])), wide_splat(interval)), -1, 1000);
}

static wide wide_ceiling(wide a)
{
    return wide_negate(wide_floor(wide_negate(a)));
}

static wide_bits sample_index(const trail_path *path, wide k)
{
    const int size = path->block->emitter->plan.ring_size;
    const wide_bits back = wide_to_bits(wide_clamp(k, 0, (float)(path->samples.count - 1)));
    return bits_modulo(bits_sub(bits_splat(path->samples.index[0] + size), back), size);
}

// In the space of the simulation. Past either end, a point is that end.
static wide3 path_point(const trail_path *path, wide point, wide *ago)
{
    const wide k = wide_add(path->first, wide_sub(point, wide_one()));
    const wide_mask head = wide_at_most(point, wide_zero()),
                    tail = wide_greater(point, path->inside);
    *ago =
        wide_select(head, path->span.head, wide_select(tail, path->span.tail, sample_ago(path, k)));
    return wide3_select(
        head, wide3_load(path->block->position, 0),
        wide3_select(tail, path->tail, load_ring_point(path->particle, sample_index(path, k))));
}

static wide3 drawn_point(const trail_path *path, wide point, wide *ago)
{
    const wide3 position = path_point(path, point, ago);
    return path->block->emitter->local ? wide3_point(&path->drawn->matrix, position) : position;
}

static void find_path(trail_path *path, const fleck_source *source)
{
    find_trail_samples(&path->samples, source, path->drawn->lag);
    const trail_span *span = &path->span;
    path->span = measure_trail(&path->samples, path->block, 0);

    const float oldest = (float)(path->samples.count - 1);
    const wide end = wide_clamp(wide_ceiling(samples_before(path, span->last)), 0, oldest);
    path->first =
        wide_clamp(wide_add(wide_floor(samples_before(path, span->first)), wide_one()), 0, oldest);
    path->inside = wide_max(wide_sub(end, path->first), wide_zero());

    // The tail lies from the last point toward the first sample that is at least as old.
    wide ago;
    path->tail = wide3_of(0, 0, 0);
    const wide3 last = path_point(path, path->inside, &ago);
    const wide beyond = wide_select(wide_at_most(span->tail, sample_ago(path, end)), end,
                                    wide_min(wide_add(end, wide_one()), wide_splat(oldest)));
    const wide beyond_ago = wide_min(sample_ago(path, beyond), span->age);
    path->tail = wide3_mix(
        last, load_ring_point(path->particle, sample_index(path, beyond)),
        wide_clamp(wide_ratio(wide_sub(span->tail, ago), wide_sub(beyond_ago, ago)), 0, 1));
}

// The tiles of the texture from its start to a point.
static wide tiles_at(const trail_path *path, const fleck_source *source, wide tile, wide point)
{
    const fleck_particle_block *block = path->block;
    wide tiles = wide_zero(), ago;
    if (source->render->trail.uv == FLECK_UV_ANCHORED) {
        const wide_bits index =
            sample_index(path, wide_ceiling(samples_before(path, path->span.head)));
        const wide3 gap =
            wide3_sub(wide3_load(block->position, 0), load_ring_point(path->particle, index));
        const wide behind =
            wide_add(buffer_load(FLECK_POOL_BUFFER, ring_distance_address(path->particle, index)),
                     wide3_length(gap));
        tiles = wide_clamp(
            wide_div(wide_scale(behind, block->emitter->local ? -block->uniforms->scale : -1),
                     tile),
            -4e6F, 0);
    }

    float sum;
    uint32_t counter;
    wide_scope segments = {0};
    wide_store(&sum, wide_sub(tiles, wide_floor(tiles)));
    scope_carry(&segments, &sum);
    const wide start = wide_from_bits(
        scope_count(&segments, &counter, bits_splat(0), wide_to_bits(point), bits_splat(1)));
    const wide3 segment = wide3_sub(drawn_point(path, wide_add(start, wide_one()), &ago),
                                    drawn_point(path, start, &ago));
    wide_store(&sum, wide_add(wide_load(&sum), wide_div(wide3_length(segment), tile)));
    scope_end(&segments);
    return wide_load(&sum);
}

// Gives an end its colour, and returns half its width.
static wide shade_end(segment_end *end, const fleck_particle_block *block,
                      const fleck_draw_inputs *inputs)
{
    float x, half_width, words[2];
    fleck_particle_block point = *block;
    wide_store(&x, end->u);
    point.x = &x;

    strip_look look;
    const trail_row only = {0};
    repeat_lanes(&look.width, &block->look->size[0], &only, 1);
    for (int channel = 0; channel < 4; channel++)
        repeat_lanes(&look.color[channel], &block->look->color[channel], &only, 1);
    find_half_widths(&half_width, &look, &point, inputs->source);
    shade_points((float *const[]){&words[0], &words[1]}, &look, &point, inputs->source,
                 inputs->frustum);
    end->color[0] = wide_load(&words[0]);
    end->color[1] = wide_load(&words[1]);
    return wide_load(&half_width);
}

static wide3 across_trail(const strip_plane *plane, wide3 start, wide3 end)
{
    const strip_plane chosen = {wide3_select(mask_splat(plane->faces_eye),
                                             wide3_sub(plane->eye_or_normal, start),
                                             plane->eye_or_normal),
                                false, plane->hand};
    return across_segment(&chosen, start, end);
}

// Segment 0 starts at the head.
static void find_segment(candidate *found, const recorded_particle *particle,
                         fleck_particle_block *block, const fleck_source *source,
                         const fleck_draw_inputs *inputs, wide segment)
{
    const fleck_render *render = source->render;
    drawing drawn;
    open_drawing(&drawn, block, true);
    select_drawn(&drawn, block, 0, 1);
    find_strip_look(block, render, inputs->frustum);
    if (render->plan.material.has_values)
        write_values((row_target){.rows = &found->values}, block, render);
    trail_path path = {.particle = particle, .block = block, .drawn = &drawn};
    find_path(&path, source);

    wide3 points[4], across[3];
    wide agos[4];
    const strip_plane plane = find_strip_plane(block, &drawn, render, inputs->frustum);
    for (int i = 0; i < 4; i++)
        points[i] = drawn_point(&path, wide_add(segment, wide_splat(i - 1)), &agos[i]);
    for (int i = 0; i < 3; i++)
        across[i] = across_trail(&plane, points[i], points[i + 1]);

    segment_end ends[2];
    wide widest = wide_zero();
    for (int i = 0; i < 2; i++) {
        ends[i].position = points[i + 1];
        ends[i].u = wide_clamp(wide_ratio(agos[i + 1], path.span.tail), 0, 1);
        const wide half_width = shade_end(&ends[i], block, inputs);
        const strip_joint joint = join_segments(across[i], across[i + 1], half_width);
        ends[i].side = i ? joint.incoming : joint.outgoing;
        widest = wide_max(wide_abs(half_width), widest);
    }

    const wide length = wide3_length(wide3_sub(points[2], points[1]));
    if (render->trail.uv != FLECK_UV_STRETCH) {
        const wide tile = trail_tile_length(source, lanes_at(&block->look->size[0], 0));
        ends[0].u = tiles_at(&path, source, tile, segment);
        ends[1].u = wide_add(ends[0].u, wide_div(length, tile));
    }

    segment_rows rows;
    pack_segments(&rows, &ends[0], &ends[1], source->material);
    memcpy(&found->record, rows.records, sizeof found->record);
    memcpy(&found->extra, rows.extras, sizeof found->extra);
    found->shown = mask_and(path.span.shown, wide_at_most(segment, path.inside));
    found->center = wide3_mix(points[1], points[2], wide_splat(0.5F));
    found->radius = wide_mul_add(widest, wide_splat(FLECK_MAX_MITRE), wide_scale(length, 0.5F));
    block->look = NULL;
}
