// Turns each particle's position about the emitter. Unlike a force, this keeps the radius exactly.
typedef struct {
    fleck_scalar speed, radial, radius;
    fleck_vector position, axis;
    int about, space;
} orbit_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(orbit) = {
    FLECK_FIELD(SCALAR, orbit_module, speed, .unit = "°/s",
                .help = "Around the axis, by the right-hand rule."),
    FLECK_AXIS_FIELD(orbit_module, "What particles go around."),
    FLECK_FIELD(SCALAR, orbit_module, radial, FLECK_REACH(SPEED), .unit = "units/s",
                .help = "The speed away from the centre; inward it stops there."),
    FLECK_FIELD(SCALAR, orbit_module, radius, FLECK_REACH(LENGTH),
                FLECK_AT_LEAST_AND(0, FLECK_FLAG_OPTIONAL), .initial = {1}, .unit = "units",
                .help = "Holds the particle at this distance from the axis, in place of `radial`."),
    FLECK_FIELD(VECTOR, orbit_module, position, FLECK_REACH(LENGTH), .unit = "units",
                .help = "Moves the centre from the emitter."),
    FLECK_FIELD(CHOICE, orbit_module, about, FLECK_CHOICES("emitter", "birth"),
                .help = "The centre: where the emitter stands now, or where it, or the parent, "
                        "stood at the birth."),
    FLECK_SPACE_FIELD(orbit_module, FLECK_INSTANCE_SPACE),
};

static bool orbit_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    (void)reader;
    emitter->plan.columns |= ((orbit_module *)data)->about ? FLECK_COLUMNS(FLECK_CENTER, 3) : 0;
    return true;
}

FLECK_MODULE(orbit, "Turns particles about the emitter, keeping their radius.",
             .ties_in_world = FLECK_TIED_TO_AXES, .phase = FLECK_PHASE_MOVE,
             .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_MIDDLE_AGE | FLECK_MOVES_UNSTORED |
                      FLECK_MAY_STOP,
             .plan = orbit_plan);
#else
typedef struct {
    const fleck_lanes *axis, *center, *radial;
    const fleck_lanes *radius; // or NULL
    const block_turns *turns;
} orbit_moves;

// `shared` is a constant, which says that all have one axis and one centre.
static FLECK_INLINE void orbit_move(const fleck_particle_block *block, const orbit_moves *moves,
                                    bool shared)
{
    float *const positions[3] = THREE_OF(block->position);
    const wide3 first_axis = lanes3_at(moves->axis, 0), first_center = lanes3_at(moves->center, 0);
    FOR_LANES(i, block->count) {
        const wide3 offset = wide3_sub(wide3_load(positions, i),
                                       shared ? first_center : lanes3_at(moves->center, i));
        wide3_store(
            positions, i,
            turned_at(moves->turns, i, offset, shared ? first_axis : lanes3_at(moves->axis, i)));
    }

    const bool spreads = !lanes_are(moves->radial, 0);
    FOR_LANES(i, block->count) {
        wide3 offset = wide3_load(positions, i);
        if (moves->radius) {
            // A held particle stays just off the axis, so that it keeps its bearing.
            const wide3 axis = shared ? first_axis : lanes3_at(moves->axis, i),
                        along = wide3_scale(axis, wide3_dot(offset, axis));
            offset = wide3_along(along, wide3_direction(wide3_sub(offset, along)),
                                 wide_max(lanes_at(moves->radius, i), wide_splat(1e-4F)));
        } else if (spreads) {
            const wide distance = wide_mul_add(lanes_at(moves->radial, i),
                                               wide_load(block->step + i), wide3_length(offset));
            offset = unless_lanes_are(
                moves->radial, 0, offset,
                wide3_scale(wide3_direction(offset), wide_max(distance, wide_zero())));
        }
        wide3_store(
            positions, i,
            wide3_add(shared ? first_center : lanes3_at(moves->center, i), wide3_snap(offset)));
    }
}

FLECK_KERNEL(orbit)(const orbit_module *orbit, fleck_particle_block *block)
{
    fleck_lanes speed, radial, radius, axis[3], center[3];
    evaluate_length(&radius, &orbit->radius, block);
    const float *end_xs = block->x;
    block->x = block->motion->middle_x;
    evaluate(&speed, &orbit->speed, block);
    evaluate_length(&radial, &orbit->radial, block);
    evaluate_axis(axis, &orbit->axis, orbit->space, block);
    block->x = end_xs;
    find_centers(center, block, orbit->about);
    shift_centers(center, &orbit->position, orbit->space, block);
    block_turns turns;
    find_turns(&turns, &speed, block->step, block->count);
    const orbit_moves moves = {axis, center, &radial, orbit->radius.is.given ? &radius : NULL,
                               &turns};
    if (WIDE_SPECIALIZES && !lanes3_vary(axis) && !lanes3_vary(center))
        orbit_move(block, &moves, true);
    else
        orbit_move(block, &moves, false);
}
#endif
