// Pushes particles away from the emitter, and around it.
typedef struct {
    fleck_scalar acceleration, tangential;
    fleck_vector position, axis;
    int about, space;
} radial_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(radial) = {
    FLECK_FIELD(SCALAR, radial_module, acceleration, FLECK_REACH(ACCELERATION), .unit = "units/s²",
                .help = "Away from the centre."),
    FLECK_FIELD(SCALAR, radial_module, tangential, FLECK_REACH(ACCELERATION), .unit = "units/s²",
                .help = "Around the axis, by the right-hand rule."),
    FLECK_AXIS_FIELD(radial_module, "What the tangential push goes around."),
    FLECK_FIELD(VECTOR, radial_module, position, .unit = "units",
                .help = "Moves the centre from the emitter."),
    FLECK_FIELD(CHOICE, radial_module, about, FLECK_CHOICES("emitter", "birth"),
                .help = "The centre: where the emitter stands now, or where it, or the parent, "
                        "stood at the birth."),
    FLECK_SPACE_FIELD(radial_module, FLECK_INSTANCE_SPACE),
};

static bool radial_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    (void)reader;
    emitter->plan.columns |= ((radial_module *)data)->about ? FLECK_COLUMNS(FLECK_CENTER, 3) : 0;
    return true;
}

FLECK_MODULE(radial, "Accelerates particles away from the emitter, and around it.",
             .ties_in_world = FLECK_TIED_TO_AXES, .phase = FLECK_PHASE_FORCES,
             .needs = FLECK_PUSHES_BY_POSITION, .plan = radial_plan);
#else
FLECK_KERNEL(radial)(const radial_module *radial, fleck_particle_block *block)
{
    fleck_lanes away, around, axis[3], center[3];
    evaluate_length(&away, &radial->acceleration, block);
    evaluate_length(&around, &radial->tangential, block);
    evaluate_axis(axis, &radial->axis, radial->space, block);
    find_centers(center, block, radial->about);
    shift_centers(center, &radial->position, radial->space, block);
    open_sums(block->motion->acceleration, block);
    FOR_LANES(i, block->count) {
        wide3 offset = wide3_sub(wide3_load(block->motion->middle, i), lanes3_at(center, i));
        wide3 push = wide3_scale(wide3_direction(offset), lanes_at(&away, i));
        if (!lanes_are(&around, 0))
            push = wide3_along(push, wide3_direction(wide3_cross(lanes3_at(axis, i), offset)),
                               lanes_at(&around, i));
        add_to_sums(block->motion->acceleration, i, push);
    }
}
#endif
