// Sets each particle's position from a radius and an angle about the emitter. The stored velocity
// lends the direction that both are measured from, so the radius may pass through zero.
typedef struct {
    fleck_scalar radius, speed;
    fleck_vector axis;
    int about, space;
} spiral_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(spiral) = {
    FLECK_FIELD(SCALAR, spiral_module, radius, FLECK_REACH(LENGTH), .initial = {1}, .unit = "units",
                .help = "From the centre, along the stored velocity, which must not be zero. "
                        "Negative is the far side."),
    FLECK_FIELD(SCALAR, spiral_module, speed, .unit = "°/s",
                .help = "The angle from that direction is this times the age."),
    FLECK_AXIS_FIELD(spiral_module, "What particles go around."),
    FLECK_FIELD(CHOICE, spiral_module, about, FLECK_CHOICES("emitter", "birth"),
                .help = "The centre: where the emitter stands now, or where it, or the parent, "
                        "stood at the birth."),
    FLECK_SPACE_FIELD(spiral_module, FLECK_INSTANCE_SPACE),
};

static bool spiral_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    (void)reader;
    if (((spiral_module *)data)->about)
        emitter->plan.columns |= FLECK_COLUMNS(FLECK_CENTER, 3);
    return true;
}

FLECK_MODULE(spiral, "Holds particles on a spiral about the emitter, in place of all other motion.",
             .ties_in_world = FLECK_TIED_TO_AXES, .phase = FLECK_PHASE_MOVE,
             .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_MIDDLE_AGE | FLECK_MOVES_UNSTORED,
             .plan = spiral_plan);
#else
FLECK_KERNEL(spiral)(const spiral_module *spiral, fleck_particle_block *block)
{
    fleck_lanes radius, speed, axis[3], center[3];
    evaluate_length(&radius, &spiral->radius, block);
    evaluate(&speed, &spiral->speed, block);
    evaluate_axis(axis, &spiral->axis, spiral->space, block);
    find_centers(center, block, spiral->about);

    FOR_LANES(i, block->count) {
        wide degrees = wide_mul(lanes_at(&speed, i), wide_load(block->age + i));
        wide3 direction = wide3_turn(wide3_direction(wide3_load(block->velocity, i)),
                                     lanes3_at(axis, i), wide_scale(degrees, 1.F / 360));
        wide3 offset = wide3_scale(direction, lanes_at(&radius, i));
        wide3_store(block->position, i, wide3_add(lanes3_at(center, i), wide3_snap(offset)));
    }
}
#endif
