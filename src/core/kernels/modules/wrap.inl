// Keeps particles in a box about the instance: one that leaves a side comes in at the other.
typedef struct {
    fleck_vector size;
} wrap_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(wrap) = {
    FLECK_FIELD(
        SIZE, wrap_module, size, .initial = {10, 10, 10}, FLECK_AT_LEAST_AND(0, FLECK_FLAG_UNIFORM),
        .unit = "units",
        .help =
            "The box's full size, along the axes of the simulation; an axis of 0 does not wrap."),
};

FLECK_MODULE(wrap, "Keeps particles in a box about the instance: weather that follows a camera.",
             .phase = FLECK_PHASE_CONSTRAIN, .needs = FLECK_NEEDS_START | FLECK_MOVES_TRAILS,
             .ties = FLECK_TIED_TO_AXES);
#else
static FLECK_INLINE void wrap_shift(float *first, size_t stride, wide3 shift)
{
    float *const columns[3] = {first, first + stride, first + 2 * stride};
    wide3_store(columns, 0, wide3_sub(wide3_load(columns, 0), shift));
}

// Moves particles back by `shift`. Their past goes with them, or it would streak across the box.
static void wrap_move(const fleck_particle_block *block, int i, wide3 shift)
{
    const fleck_emitter_plan *plan = &block->emitter->plan;
    const size_t stride = (size_t)block->store->stride;
    wrap_shift(block->position[0] + i, stride, shift);
    wrap_shift(block->motion->start[0] + i, FLECK_BLOCK, shift);
    if (store_has(block->store, FLECK_PREVIOUS))
        wrap_shift(block_column(block, FLECK_PREVIOUS) + i, stride, shift);
    if (plan->needs & FLECK_NEEDS_PATHS)
        wrap_shift(block_scratch(block, plan->path_column) + i, stride, shift);
    for (int point = 0; point < plan->ring_size; point++)
        wrap_shift(block_extra(block, plan->ring_column + 3 * point) + i, stride, shift);
}

// A particle that has `wrapped` may be where it could never have flown, such as under a roof. It is
// put back along its line of flight, at the first thing that it would have met.
static FLECK_NOINLINE void wrap_shelter(fleck_particle_block *block, const float *wrapped,
                                        float diagonal)
{
    sweep_set sweeps;
    FOR_LANES(i, block->count) {
        const wide3 position = wide3_load(block->position, i),
                    move = wide3_sub(position, wide3_load(block->motion->start, i));
        const wide steps =
            wide_min(wide_ratio(wide_load(block->age + i), wide_load(block->step + i)),
                     wide_ratio(wide_splat(diagonal), wide3_length(move)));
        open_sweep(&sweeps, i, wide3_along(position, move, wide_negate(steps)),
                   wide_where(mask_first(block->count - i), wide_load(wrapped + i)));
    }
    trace_colliders(&sweeps, block);

    FOR_LANES(i, block->count) {
        const wide fraction = wide_load(sweeps.fraction + i);
        // A line that starts inside something solid says nothing of where the particle came from.
        const wide_mask blocked = mask_and(wide_at_most(fraction, wide_one()),
                                           wide_at_most(wide_load(sweeps.depth + i), wide_zero()));
        if (!mask_any(blocked))
            continue;
        const wide3 position = wide3_load(block->position, i);
        const wide3 stop =
            wide3_along(wide3_mix(wide3_load(sweeps.from, i), position, fraction),
                        wide3_load(sweeps.normal, i), wide_splat(1e-3F * block->unit));
        wrap_move(block, i, wide3_select(blocked, wide3_sub(position, stop), wide3_of(0, 0, 0)));
    }
}

static FLECK_INLINE wide wrap_excess(wide offset, float size)
{
    if (!(size > 1e-9F) && !WIDE_RECORDS)
        return wide_zero();
    // Adding 0 leaves no -0, so that a shift of nothing changes nothing.
    const wide excess =
        wide_add(wide_scale(wide_round(wide_div(offset, wide_splat(size))), size), wide_zero());
    return WIDE_RECORDS ? wide_where(wide_greater(wide_splat(size), wide_splat(1e-9F)), excess)
                        : excess;
}

FLECK_KERNEL(wrap)(const wrap_module *wrap, fleck_particle_block *block)
{
    const fleck_vec3 size =
        vec3_scale(vector_uniform(&wrap->size, block->uniforms->parameters), block->unit);
    const fleck_vec3 box =
        block->game_axes ? upright_sizes(block->uniforms->environment, size) : size;
    fleck_lanes center[3];
    find_centers(center, block, false);

    float wrapped[FLECK_BLOCK];
    bool any = false;
    FOR_LANES(i, block->count) {
        const wide3 offset = wide3_sub(wide3_load(block->position, i), lanes3_at(center, i));
        const wide3 shift = {wrap_excess(offset.x, box.x), wrap_excess(offset.y, box.y),
                             wrap_excess(offset.z, box.z)};
        wide_store(wrapped + i, wide3_reach(shift));
        if (mask_any(wide_greater(wide3_reach(shift), wide_zero()))) {
            wrap_move(block, i, shift);
            any = true;
        }
    }

    // An axis that does not wrap sets no limit.
    const bool closed = size.x > 0 && size.y > 0 && (size.z > 0 || block->flat);
    if (any && emitter_has_phase(block->emitter, FLECK_PHASE_COLLIDE))
        wrap_shelter(block, wrapped, closed ? vec3_length(size) : FLECK_HUGE);
}
#endif
