// Caps each particle's speed and keeps its direction.
typedef struct {
    fleck_scalar speed, dampen;
} limit_speed_module;

FLECK_FIELDS(limit_speed) = {
    FLECK_FIELD(SCALAR, limit_speed_module, speed, .initial = {10}, FLECK_AT_LEAST(0),
                .unit = "units/s", .help = "The highest speed that a particle may have."),
    FLECK_FIELD(SCALAR, limit_speed_module, dampen, .initial = {1}, FLECK_WITHIN(0, 1),
                .help = "The share of the excess speed that is taken off in each 1/30 s."),
};

FLECK_KERNEL(limit_speed)(const limit_speed_module *limit, fleck_slice *slice)
{
    fleck_lanes caps, dampen;
    evaluate_length(&caps, &limit->speed, slice);
    evaluate(&dampen, &limit->dampen, slice);
    FOR_LANES(i, slice->count) {
        wide step = wide_load(slice->step + i), cap = lanes_at(&caps, i);
        wide kept = lanes_are(&dampen, 1) ? wide_zero()
                                          : wide_power(wide_sub(wide_one(), lanes_at(&dampen, i)),
                                                       wide_scale(step, 30));
        limit_motion(slice, i, cap, kept);
    }
}

FLECK_MODULE(limit_speed, "Caps the speed, after the forces.", .phase = FLECK_LIMIT,
             .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_START);
