// The box of the particles that a pass goes over.

typedef struct {
    wide3 low, high;
} bounds_accumulator;

static FLECK_INLINE bounds_accumulator open_bounds(void)
{
    return (bounds_accumulator){wide3_of(FLECK_FAR, FLECK_FAR, FLECK_FAR),
                                wide3_of(-FLECK_FAR, -FLECK_FAR, -FLECK_FAR)};
}

// `left` is how many particles there are from this vector on.
static FLECK_INLINE void include_positions(bounds_accumulator *found, wide3 position, int left)
{
    wide3 low = position, high = position;
    if (left < WIDE_LANES) {
        low = wide3_select(mask_first(left), position, found->low);
        high = wide3_select(mask_first(left), position, found->high);
    }
    found->low = (wide3){wide_min(low.x, found->low.x), wide_min(low.y, found->low.y),
                         wide_min(low.z, found->low.z)};
    found->high = (wide3){wide_max(high.x, found->high.x), wide_max(high.y, found->high.y),
                          wide_max(high.z, found->high.z)};
}

// Keeps the square of the highest speed.
static FLECK_INLINE void include_speeds(wide *fastest, wide3 velocity, int left)
{
    const wide square = wide3_dot(velocity, velocity);
    *fastest =
        wide_max(left < WIDE_LANES ? wide_where(mask_first(left), square) : square, *fastest);
}

static BLOCK_INLINE fleck_box close_bounds(const bounds_accumulator *found)
{
    return (fleck_box){
        {wide_lowest(found->low.x), wide_lowest(found->low.y), wide_lowest(found->low.z)},
        {wide_highest(found->high.x), wide_highest(found->high.y), wide_highest(found->high.z)}};
}

// The square of the second difference of paths through three samples. A gentle change of speed
// along a path does not count: it moves no edge.
static FLECK_INLINE wide path_bend(wide3 newest, wide3 middle, wide3 oldest)
{
    const wide3 chord = wide3_sub(newest, oldest),
                bend = wide3_sub(wide3_sub(newest, middle), wide3_sub(middle, oldest));
    const wide length = wide3_dot(chord, chord), along = wide3_dot(bend, chord),
               whole = wide3_dot(bend, bend);
    return wide_sub(whole, wide_where(wide_less(whole, wide_scale(length, 0.04F)),
                                      wide_div(wide_mul(along, along), length)));
}

// Includes the newest points of the block's trails, and returns the most that any of them bends.
static float include_trails(bounds_accumulator *found, const fleck_particle_block *block,
                            int points)
{
    const fleck_emitter *emitter = block->emitter;
    const fleck_uniforms *uniforms = block->uniforms;
    const int size = emitter->plan.ring_size;
    const int64_t newest = ring_sample(emitter, uniforms->time);
    const int newest_index = ring_index(emitter, newest);
    const float interval = (float)emitter->plan.ring_interval,
                newest_ago = (float)(uniforms->time - (double)newest * emitter->plan.ring_interval);

    wide most = wide_zero();
    FOR_LANES(i, block->count) {
        const wide age = wide_sub(wide_splat(uniforms->now), wide_load(block->born + i)),
                   dead_for = wide_sub(age, wide_load(block->lifetime + i));
        wide3 newer = wide3_of(0, 0, 0), middle = newer;
        for (int k = 0, index = newest_index; k < points; k++, index = (index ? index : size) - 1) {
            const float *const columns[3] =
                THREE_COLUMNS(block, block_extra(block, emitter->plan.ring_column + 3 * index));
            const wide3 older = wide3_load(columns, i);
            include_positions(found, older, block->count - i);
            for (int axis = 0; axis < 3; axis++)
                FLECK_PREFETCH(columns[axis] + i + 32);

            const float ago = newest_ago + (float)k * interval;
            const wide_mask lived = mask_and(wide_at_most(dead_for, wide_splat(ago - 2 * interval)),
                                             wide_at_most(wide_splat(ago), age));
            if (k >= 2)
                most = wide_max(wide_where(mask_and(lived, mask_first(block->count - i)),
                                           path_bend(newer, middle, older)),
                                most);
            newer = middle;
            middle = older;
        }
    }
    return wide_highest(most);
}

// Includes the positions other than the present one that particles are drawn at: a step ago, and in
// trails. Returns the trails' bend.
static float include_history(bounds_accumulator *found, const fleck_particle_block *block)
{
    if (store_has(block->store, FLECK_PREVIOUS)) {
        const float *const previous[3] = THREE_COLUMNS(block, block_column(block, FLECK_PREVIOUS));
        FOR_LANES(i, block->count)
            include_positions(found, wide3_load(previous, i), block->count - i);
    }
    // All the points of the newborn are where they were born, unless they have lived through some.
    const fleck_emitter_plan *plan = &block->emitter->plan;
    int points = block->state->substep.measured_points;
    if (block->newborn)
        points = plan->lives_start_age ? plan->ring_size : FLECK_MIN(points + 1, plan->ring_size);
    return points ? include_trails(found, block, points) : 0;
}

static void enclose_kernel(const fleck_uniforms *uniforms, fleck_emitter_state *state)
{
    fleck_uniforms room;
    uniforms = emitter_uniforms(uniforms, state->emitter, &room);
    bounds_accumulator found = open_bounds();
    fleck_particle_block block = open_block(uniforms, state, &state->lingering);
    for (int first = 0; first < state->lingering.count; first += FLECK_BLOCK) {
        select_particles(&block, first, state->lingering.count);
        FOR_LANES(i, block.count)
            include_positions(&found, wide3_load(block.position, i), block.count - i);
        const float bend = include_history(&found, &block);
        state->bend = FLECK_MAX(bend, state->bend);
    }
    const fleck_box box = close_bounds(&found);
    box_include(&state->bounds, &box);
}

// The highest of `count` values, and at least `least`.
static float highest_size(const float *values, int count, float least)
{
    wide highest = wide_splat(least);
    FOR_LANES(i, count)
        highest = wide_max(
            wide_select(mask_first(count - i), wide_abs(wide_load(values + i)), highest), highest);
    return wide_highest(highest);
}
