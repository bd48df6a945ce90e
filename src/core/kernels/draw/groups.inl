// Small instances of one effect are copied into one block and drawn together, so that the cost of
// each phase's start, and of a last vector that is half empty, is paid once.

enum { MAX_GROUP_PIECES = 64, GROUP_ROOM = FLECK_BLOCK + FLECK_MAX_LANES };

typedef struct {
    int count, particles;
    const fleck_piece *pieces[MAX_GROUP_PIECES];
} piece_group;

static FLECK_INLINE bool fits_group(const piece_group *group, const fleck_piece *piece)
{
    const fleck_source *last = group->pieces[group->count - 1]->source, *source = piece->source;
    return group->count < MAX_GROUP_PIECES && group->particles + piece->count <= FLECK_BLOCK &&
           source->material == last->material &&
           piece->offset - group->pieces[0]->offset < UINT32_MAX / 8 &&
           ((source->like_last && source == last + 1) || sources_are_alike(last, source));
}

// Copies the vectors of three columns.
static FLECK_INLINE void join_three(float *to, const float *from, size_t stride)
{
    wide3_store_at(to, to + GROUP_ROOM, to + 2 * GROUP_ROOM, load_columns(from, stride));
}

static FLECK_INLINE void append_to_block(fleck_store *joined, const fleck_source *part, bool local,
                                         bool velocities)
{
    const size_t stride = (size_t)part->stride;
    const float *from = part->data, *const end = from + part->count;
    const wide now = wide_splat(part->now);
    float *const first = joined->data + joined->count;
    for (float *to = first; from < end; from += WIDE_LANES, to += WIDE_LANES) {
        if (local)
            wide3_store_at(to, to + GROUP_ROOM, to + 2 * GROUP_ROOM,
                           wide3_point(&part->uniforms->matrix, load_columns(from, stride)));
        else
            join_three(to, from, stride);
        if (velocities)
            join_three(to + FLECK_VELOCITY * GROUP_ROOM, from + FLECK_VELOCITY * stride, stride);
        // Each instance has its own clock, so here all count from the present.
        wide_store(to + FLECK_BORN * GROUP_ROOM,
                   wide_sub(wide_load(from + FLECK_BORN * stride), now));
        wide_store(to + FLECK_LIFETIME * GROUP_ROOM, wide_load(from + FLECK_LIFETIME * stride));
        bits_store((uint32_t *)to + FLECK_KEY * GROUP_ROOM,
                   bits_load((const uint32_t *)from + FLECK_KEY * stride));
    }
    for (int column = FLECK_KEY + 1; column < joined->width; column++)
        FOR_LANES(i, part->count)
            bits_store((uint32_t *)first + column * GROUP_ROOM + i,
                       bits_load((const uint32_t *)part->data + column * stride + i));
    joined->count += part->count;
}

// The particles of the pieces that come next are fetched while a block is drawn.
static void queue_prefetches(fleck_prefetch_queue *prefetches, const fleck_piece *next, int count,
                             int width)
{
    for (int i = 0; i < count && next[i].source->stride <= FLECK_SMALL_STORE; i++) {
        const fleck_source *part = next[i].source;
        add_prefetches(prefetches, part->data, 3 * part->stride / 16);
        add_prefetches(prefetches, part->data + FLECK_BORN * part->stride,
                       (width - FLECK_BORN) * part->stride / 16);
    }
    // The last loop's part must be a whole one.
    for (int i = 1; i < FLECK_PREFETCHES_PER_LOOP; i++)
        add_prefetches(prefetches, prefetches, 1);
}

// Lists the places of a group's records: in the output if they were ranked, or else from its first.
static FLECK_INLINE void list_places(uint32_t *places, const piece_group *group,
                                     const fleck_output *output)
{
    const wide_bits steps = wide_to_bits(wide_scale(wide_steps(), FLECK_PLACES_PER_ROW));
    const uint32_t *ranked = FLECK_SHORTCUTS ? output->places : NULL;
    for (int member = 0; member < group->count; member++) {
        const fleck_piece *piece = group->pieces[member];
        const size_t offset = piece->offset, row = offset - group->pieces[0]->offset;
        const int count = piece->count;
        FOR_LANES(i, count)
            bits_store(places + i, ranked ? bits_load(ranked + offset + i)
                                          : bits_add(steps, bits_splat((uint32_t)(row + i) *
                                                                       FLECK_PLACES_PER_ROW)));
        places += count;
    }
}

// Hands the sorter each piece's records.
static void sort_group(const piece_group *group, const fleck_store *joined,
                       const fleck_frustum *frustum, fleck_output output)
{
    fleck_sort_keys keys;
    for (int member = 0, first = 0; member < group->count;
         first += group->pieces[member++]->count) {
        const fleck_piece *piece = group->pieces[member];
        const fleck_source *source = piece->source;
        fleck_particle_block block = open_block(source->uniforms, source->state, source->store);
        select_particles(&block, 0, piece->count);
        for (int axis = 0; axis < 3; axis++)
            block.position[axis] = store_at(joined, axis) + first;
        keys.count = piece->count;
        keys.all_visible = true;
        output.count = piece->offset;
        sort_quads(&keys, &block, source, frustum, &output);
    }
}

// Draws a group and empties it. `end` is that of all the pieces.
static FLECK_NOINLINE void draw_group(piece_group *group, const fleck_piece *end,
                                      const fleck_frustum *frustum, fleck_output output)
{
    const fleck_piece *first = group->pieces[0], *last = group->pieces[group->count - 1];
    fleck_source source = *first->source;
    output.count = first->offset;
    if (group->count == 1) {
        draw_quads(&source, frustum, 0, source.count, &output, NULL);
        group->count = group->particles = 0;
        return;
    }

    _Alignas(64) float columns[FLECK_JOINED_COLUMNS][GROUP_ROOM];
    fleck_store joined = {.data = columns[0],
                          .columns = source.store->columns,
                          .stride = GROUP_ROOM,
                          .width = source.store->width};
    for (int i = 0; i < group->count; i++)
        append_to_block(&joined, group->pieces[i]->source, source.state->emitter->local,
                        source.render->plan.reads_velocity);
    source.store = &joined;
    source.now = 0;
    source.in_world = true;

    if (end - last > 1)
        source_prefetch(last[1].source);
    const bool adjacent = last - first + 1 == group->count;
    fleck_prefetch_queue prefetches;
    prefetches.count = prefetches.done = 0;
    if (!output.cached)
        queue_prefetches(&prefetches, last + 1, (int)FLECK_MIN(group->count + 1, end - last - 1),
                         joined.width);
    uint32_t places[GROUP_ROOM];
    fleck_output own = output;
    own.sorter = NULL;
    if (!adjacent) {
        list_places(places, group, &output);
        own.places = places;
        own.count = 0;
        own.first_placed = output.places ? 0 : first->offset;
    }
    draw_quads(&source, frustum, 0, joined.count, &own, &prefetches);
    if (output.sorter)
        sort_group(group, &joined, frustum, output);
    group->count = group->particles = 0;
}
