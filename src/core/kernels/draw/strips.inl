// What trails and ribbons share. Both are strips of points from head to tail, drawn as segments.

// The width and colour that each particle hands its strip.
static void find_strip_look(fleck_particle_block *block, const fleck_render *render,
                            const fleck_frustum *frustum)
{
    const fleck_trail *trail = &render->trail;
    const fleck_uniforms *uniforms = block->uniforms;
    find_untinted_look(block, NULL);
    if (!trail->inherit_width)
        lanes_fill(&block->look->size[0], uniforms->scale);
    for (int channel = 0; channel < 4 && !trail->inherit_color; channel++)
        lanes_fill(&block->look->color[channel], 1);
    // An effect's hue turns the trail's own colour too, so then the tints wait for shade_points.
    if (!block->emitter->grade)
        tint_color(block->look->color, block);
    if (render->emissive.is.depends)
        apply_emissive(block, render, uniforms->color_space, frustum);
}

// How a strip lies: facing the eye, or flat across a normal.
typedef struct {
    wide3 eye_or_normal;
    bool faces_eye;
    float hand; // -1 in a left-handed world, where a cross product points the other way
} strip_plane;

static strip_plane find_strip_plane(const fleck_particle_block *block, const drawing *drawn,
                                    const fleck_render *render, const fleck_frustum *frustum)
{
    const float hand = block->uniforms->environment->left_handed ? -1.F : 1.F;
    if (frustum->perspective && render->facing != FLECK_FACE_HORIZONTAL &&
        render->facing != FLECK_FACE_NONE)
        return (strip_plane){wide3_splat(frustum->eye), true, hand};
    return (strip_plane){wide3_splat(shared_pose(block, drawn, render, frustum).z), false, hand};
}

// The unit vector across a segment; zero if the segment has no length.
static FLECK_INLINE wide3 across_segment(const strip_plane *plane, wide3 start, wide3 end)
{
    const wide3 facing =
        plane->faces_eye ? wide3_sub(plane->eye_or_normal, start) : plane->eye_or_normal;
    const wide3 across = wide3_cross(facing, wide3_sub(end, start));
    const wide length = wide3_length(across);
    const wide3 unit = wide3_scale(across, wide_div(wide_splat(plane->hand), length));
    // The zeros have no sign, like those after a trail's last point.
    const wide_mask has_length = wide_greater(length, wide_splat(1e-9F));
    return (wide3){wide_where(has_length, unit.x), wide_where(has_length, unit.y),
                   wide_where(has_length, unit.z)};
}

// Half the width at a point, for the segment that ends there and for the one that starts there.
typedef struct {
    wide3 incoming, outgoing;
} strip_joint;

// Both segments share the mitre, so that their edges stay parallel and nothing pinches. Where that
// would be a needle, at a hairpin or a reversal, each ends square.
static FLECK_INLINE strip_joint join_segments(wide3 before, wide3 after, wide half_width)
{
    const wide spread = wide_add(wide_one(), wide3_dot(before, after));
    const wide3 mitre = wide3_scale(wide3_add(before, after), wide_div(half_width, spread));
    const wide_mask sharp = wide_less(spread, wide_splat(2 / (FLECK_MAX_MITRE * FLECK_MAX_MITRE)));
    if (!mask_any(sharp))
        return (strip_joint){mitre, mitre};
    return (strip_joint){wide3_select(sharp, wide3_scale(before, half_width), mitre),
                         wide3_select(sharp, wide3_scale(after, half_width), mitre)};
}

// Points of strips, with the widths and colours that their particles hand them.
typedef struct {
    fleck_lanes width, color[4];
} strip_look;

static FLECK_INLINE wide half_of_width(wide width)
{
    // A mitre of this width still fits a half float.
    const float widest = 2 * WIDE_MAX_HALF / (FLECK_MAX_MITRE + 0.01F);
    return wide_scale(wide_clamp(width, -widest, widest), 0.5F);
}

// These two multiply by the trail's own width and colour, at the `x` and `key` of the points'
// block.
static void find_half_widths(float *half_widths, strip_look *look,
                             const fleck_particle_block *points, const fleck_source *source)
{
    multiply_by(&look->width, &source->render->trail.width, points);
    FOR_LANES(i, points->count)
        wide_store(half_widths + i, half_of_width(lanes_at(&look->width, i)));
}

static void shade_points(float *const colors[2], strip_look *look,
                         const fleck_particle_block *points, const fleck_source *source,
                         const fleck_frustum *frustum)
{
    multiply_by_color(look->color, &source->render->trail.color, points);
    if (points->emitter->grade)
        tint_color(look->color, points);
    if (source->uniforms->color_space != frustum->color_space)
        convert_colors(look->color, frustum->color_space, points->count);

    FOR_LANES(i, points->count) {
        wide_store(colors[0] + i, pack_color(look->color, 0, i));
        wide_store(colors[1] + i, pack_color(look->color, 1, i));
    }
}

// The length of one tile, where the particle's width is `width`.
static FLECK_INLINE wide trail_tile_length(const fleck_source *source, wide width)
{
    const fleck_trail *trail = &source->render->trail;
    wide length = wide_abs(width);
    if (trail->tile_length > 0)
        length = wide_splat((float)trail->tile_length * source->uniforms->scale);
    else if (trail->uv == FLECK_UV_ANCHORED)
        length = wide_splat(source->uniforms->scale);
    return wide_max(length, wide_splat(1e-9F));
}

// One end of a segment.
typedef struct {
    wide3 position, side;
    wide u, color[2];
} segment_end;

typedef struct {
    _Alignas(64) fleck_record records[WIDE_LANES];
    fleck_extra extras[WIDE_LANES];
    const fleck_values *values; // of each lane, or NULL
} segment_rows;

static FLECK_INLINE void pack_segment_record(wide words[8], const segment_end *start,
                                             const segment_end *end, uint32_t material)
{
    words[0] = start->position.x;
    words[1] = start->position.y;
    words[2] = start->position.z;
    words[3] = wide_pack_halves(as_half(wide_sub(end->u, start->u)), wide_zero());
    words[4] = start->color[0];
    words[5] = start->color[1];
    words[6] = bits_as_wide(bits_splat(material << 16));
    words[7] = start->u;
}

static FLECK_INLINE void pack_segment_extra(wide words[8], const segment_end *start,
                                            const segment_end *end)
{
    words[0] = end->position.x;
    words[1] = end->position.y;
    words[2] = end->position.z;
    words[3] = wide_pack_halves(start->side.x, start->side.y);
    words[4] = wide_pack_halves(start->side.z, end->side.x);
    words[5] = wide_pack_halves(end->side.y, end->side.z);
    words[6] = end->color[0];
    words[7] = end->color[1];
}

static BLOCK_INLINE void pack_segments(segment_rows *rows, const segment_end *start,
                                       const segment_end *end, uint32_t material)
{
    wide words[8];
    pack_segment_record(words, start, end, material);
    wide_store_rows(rows->records, words, false);
    pack_segment_extra(words, start, end);
    wide_store_rows(rows->extras, words, false);
}

static FLECK_INLINE void copy_segment(const fleck_output *output, size_t to,
                                      const segment_rows *rows, int lane)
{
    wide_copy_row(output->records + to, rows->records + lane);
    wide_copy_row(output->extras + to, rows->extras + lane);
    if (rows->values)
        output->values[to] = rows->values[lane];
}

// Gives the sorter the segments that wait in `keys`.
static void flush_segments(fleck_output *output, fleck_sort_keys *keys)
{
    keys->all_visible = true;
    output->sort(output, keys);
    output->count += (size_t)keys->count;
    keys->count = 0;
}

// Adds the lanes of `valid` to those that wait for the sorter.
static FLECK_INLINE void sort_segments(fleck_output *output, fleck_sort_keys *keys,
                                       const segment_rows *rows, unsigned valid, wide3 middle,
                                       wide_bits ties, const fleck_source *source,
                                       const fleck_frustum *frustum)
{
    if (keys->count + WIDE_LANES > FLECK_BLOCK)
        flush_segments(output, keys);
    const int first = keys->count;
    put_entries(keys_for_sorter(keys, output), first,
                source->by_depth ? depth_of(frustum, middle) : wide_splat(source->depth),
                number_entries(source, output->count + (size_t)first));
    bits_store(keys->tie + first, ties);

    for (; valid; valid &= valid - 1) {
        const int lane = fleck_lowest_bit(valid), to = keys->count++;
        keys->entries[to].key = keys->entries[first + lane].key;
        keys->bin[to] = keys->bin[first + lane];
        keys->tie[to] = keys->tie[first + lane];
        copy_segment(output, output->count + (size_t)to, rows, lane);
    }
}
