// Turns each particle's velocity and keeps its speed.
typedef struct {
    fleck_scalar speed;
    fleck_vector axis;
    int space;
} steer_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(steer) = {
    FLECK_FIELD(SCALAR, steer_module, speed, .unit = "°/s",
                .help = "How fast the velocity turns, by the right-hand rule."),
    FLECK_AXIS_FIELD(steer_module, "What the velocity turns about."),
    FLECK_SPACE_FIELD(steer_module, FLECK_INSTANCE_SPACE),
};

FLECK_MODULE(steer, "Bends each particle's path and keeps its speed.",
             .ties_in_world = FLECK_TIED_TO_AXES, .phase = FLECK_PHASE_LIMIT,
             .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_MIDDLE_AGE | FLECK_NEEDS_START);
#else
FLECK_KERNEL(steer)(const steer_module *steer, fleck_particle_block *block)
{
    fleck_lanes speed, axis[3];
    evaluate_over(&speed, &steer->speed, block, block->motion->middle_x);
    evaluate_axis(axis, &steer->axis, steer->space, block);
    FOR_LANES(i, block->count) {
        wide turns =
            wide_scale(wide_mul(lanes_at(&speed, i), wide_load(block->step + i)), 1.F / 360);
        wide3 start = wide3_load(block->motion->start, i),
              move = wide3_sub(wide3_load(block->position, i), start);
        wide3_store(block->velocity, i,
                    wide3_turn(wide3_load(block->velocity, i), lanes3_at(axis, i), turns));
        // The chord of an arc lies at half its turn.
        wide3_store(
            block->position, i,
            wide3_add(start, wide3_turn(move, lanes3_at(axis, i), wide_scale(turns, 0.5F))));
    }
}
#endif
