// Points a block at particles, and finds their columns, ages and steps.

static BLOCK_INLINE fleck_particle_block open_block(const fleck_uniforms *uniforms,
                                                    const fleck_emitter_state *state,
                                                    const fleck_store *store)
{
    fleck_particle_block block;

    block.uniforms = uniforms;
    block.state = state;
    block.emitter = state->emitter;
    block.store = store;
    block.flat = uniforms->flat;
    block.game_axes = !state->emitter->local &&
                      (uniforms->environment->z_up || uniforms->environment->left_handed);
    block.newborn = false;
    block.newborn_from = FLECK_NONE_NEWBORN;
    block.max_step = state->emitter->plan.lives_start_age ? uniforms->step : FLECK_HUGE;
    block.unit = state->emitter->local ? 1 : uniforms->scale;
    block.age = block.x = block.step = block.progress = NULL;
    block.drawn_matrix = NULL;
    block.prefetches = NULL;
    block.motion = NULL;
    block.shape_output = NULL;
    block.events = NULL;
    block.look = NULL;
    return block;
}

// Points the block at up to a block of the particles from `first` to `end`.
static BLOCK_INLINE void select_particles(fleck_particle_block *block, int first, int end)
{
    FLECK_ASSERT(first >= 0 && first < end && end <= block->store->stride);
    block->first = first;
    block->count = FLECK_MIN(end - first, FLECK_BLOCK);
    FLECK_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        block->position[axis] = store_at(block->store, FLECK_POSITION + axis) + first;
        block->velocity[axis] = store_at(block->store, FLECK_VELOCITY + axis) + first;
    }
    block->born = store_at(block->store, FLECK_BORN) + first;
    block->lifetime = store_at(block->store, FLECK_LIFETIME) + first;
    block->key = (uint32_t *)store_at(block->store, FLECK_KEY) + first;
}

// NULL if the store has no such column.
static FLECK_INLINE float *block_column(const fleck_particle_block *block, int kind)
{
    return store_has(block->store, kind) ? store_column(block->store, kind) + block->first : NULL;
}

static FLECK_INLINE float *block_extra(const fleck_particle_block *block, int index)
{
    return store_extra(block->store, block->emitter, index) + block->first;
}

static FLECK_INLINE float *block_scratch(const fleck_particle_block *block, int index)
{
    FLECK_ASSERT(index >= 0 && index < block->emitter->plan.scratch_columns);
    return store_scratch(block->store, index) + block->first;
}

// Three columns in a row, from the first of them.
#define THREE_COLUMNS(block, first)                                                             \
    {                                                                                           \
        (first), (first) + (block)->store->stride, (first) + 2 * (size_t)(block)->store->stride \
    }

static FLECK_INLINE wide3 load_columns(const float *first, size_t stride)
{
    return (wide3){wide_load(first), wide_load(first + stride), wide_load(first + 2 * stride)};
}

// Asks for the start values that are stored of up to a block of particles, rather than wait for
// each column in turn.
static FLECK_INLINE void prefetch_start_values(const fleck_particle_block *block, int first,
                                               int end)
{
    const int columns = block->store->width - block->emitter->plan.extra_columns;
    for (int column = FLECK_KEY + 1; column < columns; column++)
        for (int i = first; i < FLECK_MIN(first + FLECK_BLOCK, end); i += 16)
            FLECK_PREFETCH(store_at(block->store, column) + i);
}

// Asks for up to a block of particles, where a store is too short for the processor to see a
// pattern in its reads.
static FLECK_INLINE void prefetch_particles(const fleck_store *store, int first, int end,
                                            bool velocities)
{
    for (int at = first;
         at < FLECK_MIN(first + FLECK_BLOCK, end) && store->count <= 16 * FLECK_BLOCK; at += 16)
        store_prefetch(store, at, velocities);
}

// A column as it is drawn: between fixed steps, part of the way from its previous value.
static void load_column(fleck_lanes *out, const fleck_particle_block *block, int kind)
{
    FLECK_ASSERT(store_has(block->store, kind));
    const float *current = store_column(block->store, kind) + block->first;
    if (block->progress && kind < FLECK_SPIN && store_has(block->store, FLECK_PREVIOUS + kind)) {
        const float *previous = block_column(block, FLECK_PREVIOUS + kind);
        FOR_LANES(i, block->count)
            wide_store(out->value + i, wide_mix(wide_load(previous + i), wide_load(current + i),
                                                wide_load(block->progress + i)));
        out->mask = -1;
    } else {
        lanes_load(out, current, block->count);
    }
}

// Keeps the columns that are drawn between fixed steps.
static void keep_previous(const fleck_particle_block *block)
{
    for (uint64_t kinds = (block->store->columns & FLECK_PREVIOUS_COLUMNS) >> FLECK_PREVIOUS; kinds;
         kinds &= kinds - 1) {
        int kind = fleck_lowest_bit(kinds);
        copy_values(block_column(block, FLECK_PREVIOUS + kind), block_column(block, kind),
                    block->count);
    }
}

// The ages at `now`, and as fractions of the lifetime.
static BLOCK_INLINE void find_ages(fleck_particle_block *block, float now, float *ages, float *xs)
{
    const float *born = block->born, *lifetime = block->lifetime;
    const void *const *prefetches = take_prefetches(block);
    FOR_LANES(i, block->count) {
        run_prefetches(prefetches, i);
        wide age = wide_sub(wide_splat(now), wide_load(born + i));
        wide_store(ages + i, age);
        wide_store(xs + i, wide_clamp(wide_div(age, wide_load(lifetime + i)), 0, 1));
    }
    block->age = ages;
    block->x = xs;
}

static FLECK_INLINE void find_ages_alone(fleck_particle_block *block, float now, float *ages)
{
    const float *born = block->born;
    FOR_LANES(i, block->count)
        wide_store(ages + i, wide_sub(wide_splat(now), wide_load(born + i)));
    block->age = ages;
    block->x = NULL;
}

// How many of the block's particles come before the newborn.
static FLECK_INLINE int count_older(const fleck_particle_block *block)
{
    if (block->newborn)
        return 0;
    return FLECK_SHORTCUTS ? FLECK_CLAMP(block->newborn_from - block->first, 0, FLECK_BLOCK)
                           : FLECK_BLOCK;
}

// The seconds from the start of each particle's step to the end of the substep.
static FLECK_INLINE wide step_span(const fleck_particle_block *block, int i)
{
    const int older = count_older(block) - i;
    if (older >= WIDE_LANES)
        return wide_splat(block->uniforms->step);
    const wide lived = wide_min(wide_load(block->age + i), wide_splat(block->max_step));
    return older > 0 ? wide_select(mask_first(older), wide_splat(block->uniforms->step), lived)
                     : lived;
}

// The seconds that each particle lives through in this step.
static BLOCK_INLINE void find_steps(fleck_particle_block *block, float *steps)
{
    const bool stops = (block->emitter->plan.needs & FLECK_NEEDS_DEATH_POSITION) ||
                       block->uniforms->environment->fixed_step > 0;
    const float *ages = block->age, *lifetimes = block->lifetime;
    const int count = block->count, older = count_older(block) & -WIDE_LANES;
    const wide whole = wide_splat(block->uniforms->step);
    const int plain = WIDE_SPECIALIZES && !stops ? FLECK_MIN(older, count) : 0;
    FOR_LANES(i, plain)
        wide_store(steps + i, wide_max(whole, wide_zero()));
    for (int i = plain; i < count; i += WIDE_LANES) {
        wide step = i < older ? whole : step_span(block, i);
        if (stops)
            step = wide_sub(step, wide_max(wide_sub(wide_load(ages + i), wide_load(lifetimes + i)),
                                           wide_zero()));
        wide_store(steps + i, wide_max(step, wide_zero()));
    }
    block->step = steps;
}

static void find_middle_xs(const fleck_particle_block *block, float *xs)
{
    const float *ages = block->age, *lifetimes = block->lifetime, *steps = block->step;
    FOR_LANES(i, block->count) {
        const wide lifetime = wide_load(lifetimes + i),
                   end = wide_min(wide_load(ages + i), lifetime);
        wide_store(xs + i,
                   wide_clamp(wide_div(wide_mul_add(wide_load(steps + i), wide_splat(-0.5F), end),
                                       lifetime),
                              0, 1));
    }
}
