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
    float *const positions[3] = THREE_OF(block->position);
    FOR_LANES(i, block->count)
        wide3_store(positions, i,
                    turned_at(&turns, i, wide3_sub(wide3_load(positions, i), lanes3_at(center, i)),
                              lanes3_at(axis, i)));

    // Until the last loop, the positions are offsets from the centre.
    if (orbit->radius.is.given) {
        FOR_LANES(i, block->count) {
            // A held particle stays just off the axis, so that it keeps its bearing.
            const wide3 offset = wide3_load(positions, i),
                        along =
                            wide3_scale(lanes3_at(axis, i), wide3_dot(offset, lanes3_at(axis, i)));
            wide3_store(positions, i,
                        wide3_along(along, wide3_direction(wide3_sub(offset, along)),
                                    wide_max(lanes_at(&radius, i), wide_splat(1e-4F))));
        }
    } else if (!lanes_are(&radial, 0)) {
        FOR_LANES(i, block->count) {
            const wide3 offset = wide3_load(positions, i);
            const wide distance = wide_mul_add(lanes_at(&radial, i), wide_load(block->step + i),
                                               wide3_length(offset));
            wide3_store(positions, i,
                        unless_lanes_are(
                            &radial, 0, offset,
                            wide3_scale(wide3_direction(offset), wide_max(distance, wide_zero()))));
        }
    }
    FOR_LANES(i, block->count)
        wide3_store(positions, i,
                    wide3_add(lanes3_at(center, i), wide3_snap(wide3_load(positions, i))));
}
#endif
