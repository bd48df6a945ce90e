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
             .phase = FLECK_PHASE_CONSTRAIN, .needs = FLECK_NEEDS_START);
#else
static FLECK_INLINE void wrap_shift(float *values, wide shift)
{
    wide_store(values, wide_sub(wide_load(values), shift));
}

FLECK_KERNEL(wrap)(const wrap_module *wrap, fleck_particle_block *block)
{
    const fleck_emitter *emitter = block->emitter;
    fleck_lanes center[3];
    find_centers(center, block, false);
    for (int axis = 0; axis < 3; axis++) {
        float size =
            scalar_uniform(&wrap->size.part[axis], block->uniforms->parameters) * block->unit;
        FOR_LANES(i, size > 1e-9F ? block->count : 0) {
            wide offset =
                wide_sub(wide_load(block->position[axis] + i), lanes_at(&center[axis], i));
            wide boxes = wide_round(wide_div(offset, wide_splat(size))),
                 shift = wide_scale(boxes, size);
            if (!mask_any(wide_greater(wide_abs(boxes), wide_zero())))
                continue;
            // Its past goes with it, or it would be drawn streaking across the box.
            wrap_shift(block->position[axis] + i, shift);
            wrap_shift(block->motion->start[axis] + i, shift);
            if (store_has(block->store, FLECK_PREVIOUS))
                wrap_shift(block_column(block, FLECK_PREVIOUS + axis) + i, shift);
            if (emitter->plan.needs & FLECK_NEEDS_PATHS)
                wrap_shift(block_scratch(block, emitter->plan.path_column + axis) + i, shift);
            for (int point = 0; point < emitter->plan.ring_size; point++)
                wrap_shift(block_extra(block, emitter->plan.ring_column + 3 * point + axis) + i,
                           shift);
        }
    }
}
#endif
