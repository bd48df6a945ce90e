// Accelerates each particle along its own velocity. One at rest has no way to go, and stays.
typedef struct {
    fleck_scalar acceleration;
} thrust_module;

FLECK_FIELDS(thrust) = {
    FLECK_FIELD(SCALAR, thrust_module, acceleration, .unit = "units/s²",
                .help = "Along the velocity; negative brakes."),
};

FLECK_KERNEL(thrust)(const thrust_module *thrust, fleck_slice *slice)
{
    fleck_lanes acceleration;
    evaluate_length(&acceleration, &thrust->acceleration, slice);
    open_sums(slice->motion->acceleration, slice);
    FOR_LANES(i, slice->count) {
        wide3 way = wide3_direction(wide3_load(slice->velocity, i));
        add_to_sums(slice->motion->acceleration, i, wide3_scale(way, lanes_at(&acceleration, i)));
    }
}

FLECK_MODULE(thrust, "Speeds particles up along their own way, like a rocket.",
             .phase = FLECK_ACCUMULATE, .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_MIDDLE_AGE);
