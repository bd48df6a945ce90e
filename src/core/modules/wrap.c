// Keeps particles in a box about the instance: one that leaves a side comes in at the other.
typedef struct {
    fleck_vector size;
} wrap_module;

FLECK_FIELDS(wrap) = {
    FLECK_FIELD(
        SIZE, wrap_module, size, .initial = {10, 10, 10}, FLECK_AT_LEAST_AND(0, FLECK_FLAG_UNIFORM),
        .unit = "units",
        .help =
            "The box's full size, along the axes of the simulation; an axis of 0 does not wrap."),
};

static FLECK_INLINE void wrap_shift(float *values, wide shift)
{
    wide_store(values, wide_sub(wide_load(values), shift));
}

FLECK_KERNEL(wrap)(const wrap_module *wrap, fleck_slice *slice)
{
    const fleck_emitter *emitter = slice->emitter;
    fleck_lanes center[3];
    find_centers(center, slice, false);
    for (int axis = 0; axis < 3; axis++) {
        float size =
            scalar_uniform(&wrap->size.part[axis], slice->player->parameters) * slice->unit;
        FOR_LANES(i, size > 1e-9F ? slice->count : 0) {
            wide offset =
                wide_sub(wide_load(slice->position[axis] + i), lanes_at(&center[axis], i));
            wide boxes = wide_round(wide_div(offset, wide_splat(size))),
                 shift = wide_scale(boxes, size);
            if (!mask_any(wide_greater(wide_abs(boxes), wide_zero())))
                continue;
            // Its past goes with it, or it would be drawn streaking across the box.
            wrap_shift(slice->position[axis] + i, shift);
            wrap_shift(slice->motion->start[axis] + i, shift);
            if (store_has(slice->store, FLECK_PREVIOUS))
                wrap_shift(slice_column(slice, FLECK_PREVIOUS + axis) + i, shift);
            if (emitter->needs & FLECK_NEEDS_PATHS)
                wrap_shift(slice_scratch(slice, emitter->path_column + axis) + i, shift);
            for (int point = 0; point < emitter->ring_size; point++)
                wrap_shift(slice_extra(slice, emitter->ring_column + 3 * point + axis) + i, shift);
        }
    }
}

FLECK_MODULE(wrap, "Keeps particles in a box about the instance: weather that follows a camera.",
             .phase = FLECK_CONSTRAIN, .needs = FLECK_NEEDS_START);
