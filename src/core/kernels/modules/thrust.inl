// Accelerates each particle along its own velocity. One at rest has no direction, and stays.
typedef struct {
    fleck_scalar acceleration;
} thrust_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(thrust) = {
    FLECK_FIELD(SCALAR, thrust_module, acceleration, FLECK_REACH(ACCELERATION), .unit = "units/s²",
                .help = "Along the velocity; negative brakes."),
};

FLECK_MODULE(thrust, "Speeds particles up along their velocity, like a rocket.",
             .phase = FLECK_PHASE_FORCES, .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_MIDDLE_AGE);
#else
FLECK_KERNEL(thrust)(const thrust_module *thrust, fleck_particle_block *block)
{
    fleck_lanes acceleration;
    evaluate_length(&acceleration, &thrust->acceleration, block);
    open_sums(block->motion->acceleration, block);
    FOR_LANES(i, block->count) {
        wide3 direction = wide3_direction(wide3_load(block->velocity, i));
        add_to_sums(block->motion->acceleration, i,
                    wide3_scale(direction, lanes_at(&acceleration, i)));
    }
}
#endif
