// Caps each particle's speed and keeps its direction.
typedef struct {
    fleck_scalar speed, dampen;
} limit_speed_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(limit_speed) = {
    FLECK_FIELD(SCALAR, limit_speed_module, speed, .initial = {10}, FLECK_AT_LEAST(0),
                .unit = "units/s", .help = "The highest speed that a particle may have."),
    FLECK_FIELD(SCALAR, limit_speed_module, dampen, .initial = {1}, FLECK_WITHIN(0, 1),
                .help = "The fraction of the excess speed that is taken off in each 1/30 s."),
};

FLECK_MODULE(limit_speed, "Caps the speed, after the forces.", .phase = FLECK_PHASE_LIMIT,
             .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_START | FLECK_MAY_STOP);
#else
FLECK_KERNEL(limit_speed)(const limit_speed_module *limit, fleck_particle_block *block)
{
    fleck_lanes caps, dampen;
    evaluate_length(&caps, &limit->speed, block);
    evaluate(&dampen, &limit->dampen, block);
    FOR_LANES(i, block->count) {
        wide step = wide_load(block->step + i), cap = lanes_at(&caps, i);
        wide kept = lanes_are(&dampen, 1) ? wide_zero()
                                          : wide_power(wide_sub(wide_one(), lanes_at(&dampen, i)),
                                                       wide_scale(step, 30));
        if (WIDE_RECORDS && dampen.mask == LANES_OF_PARAMETERS)
            kept = wide_where(wide_less(lanes_at(&dampen, i), wide_one()), kept);
        limit_motion(block, i, cap, kept);
    }
}
#endif
