// Motion as a speed and an angle over the life. The stored velocity only lends its direction, so
// the speed may pass through zero, and the angle is a position on a curve and not a sum of turns.
typedef struct {
    fleck_scalar speed, angle;
    fleck_vector axis;
    int space;
} heading_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(heading) = {
    FLECK_FIELD(SCALAR, heading_module, speed, FLECK_REACH(SPEED), .unit = "units/s",
                .help = "Moves the particle without being stored."),
    FLECK_FIELD(SCALAR, heading_module, angle, .unit = "°",
                .help = "From the direction of the stored velocity, which must not be zero."),
    FLECK_AXIS_FIELD(heading_module, "What the angle turns about."),
    FLECK_SPACE_FIELD(heading_module, FLECK_INSTANCE_SPACE),
};

FLECK_MODULE(heading, "Moves particles by a speed and an angle that follow curves.",
             .ties_in_world = FLECK_TIED_TO_AXES, .phase = FLECK_PHASE_FORCES,
             .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_MIDDLE_AGE | FLECK_NEEDS_START |
                      FLECK_MOVES_UNSTORED | FLECK_MAY_STOP);
#else
FLECK_KERNEL(heading)(const heading_module *heading, fleck_particle_block *block)
{
    fleck_lanes speed, angle, axis[3];
    evaluate_length(&speed, &heading->speed, block);
    evaluate(&angle, &heading->angle, block);
    evaluate_axis(axis, &heading->axis, heading->space, block);
    open_sums(block->motion->drift, block);
    FOR_LANES(i, block->count) {
        wide3 direction =
            wide3_turn(wide3_direction(wide3_load(block->velocity, i)), lanes3_at(axis, i),
                       wide_scale(lanes_at(&angle, i), 1.F / 360));
        add_to_sums(block->motion->drift, i, wide3_scale(direction, lanes_at(&speed, i)));
    }
}
#endif
