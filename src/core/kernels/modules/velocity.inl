// Motion that leaves the stored velocity as it is.
typedef struct {
    fleck_vector velocity;
    fleck_scalar scale;
    int space;
} velocity_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(velocity) = {
    FLECK_FIELD(VECTOR, velocity_module, velocity, FLECK_REACH(SPEED), .unit = "units/s",
                .help = "Moves the particle without being stored."),
    FLECK_FIELD(SCALAR, velocity_module, scale, FLECK_REACH(FACTOR), .initial = {1},
                .help = "Multiplies the particle's whole move, its own velocity included."),
    FLECK_SPACE_FIELD(velocity_module, FLECK_INSTANCE_SPACE),
};

FLECK_MODULE(velocity, "Moves particles directly, or speeds their motion up and down.",
             .ties_in_world = FLECK_TIED_TO_AXES, .phase = FLECK_PHASE_FORCES,
             .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_MIDDLE_AGE | FLECK_NEEDS_START |
                      FLECK_MOVES_UNSTORED | FLECK_MAY_STOP);
#else
FLECK_KERNEL(velocity)(const velocity_module *module, fleck_particle_block *block)
{
    fleck_lanes velocity[3];
    evaluate_direction(velocity, &module->velocity, module->space, block);
    for (int axis = 0; axis < 3; axis++)
        lanes_add(&block->motion->drift[axis], &velocity[axis], block->count);
    multiply_by(&block->motion->speed_scale, &module->scale, block);
}
#endif
