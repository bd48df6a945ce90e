// Pushes particles around an axis.
typedef struct {
    fleck_vector position, axis;
    fleck_scalar strength, radius;
    int space;
} vortex_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(vortex) = {
    FLECK_FIELD(VECTOR, vortex_module, position, .unit = "units", .help = "A point on the axis."),
    FLECK_FIELD(SCALAR, vortex_module, strength, FLECK_REACH(ACCELERATION), .initial = {1},
                .unit = "units/s²", .help = "The push at the axis, by the right-hand rule."),
    FLECK_FIELD(SCALAR, vortex_module, radius, FLECK_AT_LEAST(0), .unit = "units",
                .help = "The push fades evenly to nothing this far from the axis; 0 for no limit."),
    FLECK_AXIS_FIELD(vortex_module, "What particles are pushed around."),
    FLECK_SPACE_FIELD(vortex_module, FLECK_INSTANCE_SPACE),
};

static bool vortex_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    (void)emitter;
    const vortex_module *vortex = data;
    plan_position(reader, &vortex->position, vortex->space);
    return true;
}

FLECK_MODULE(vortex, "Pushes particles around an axis.", .ties_in_world = FLECK_TIED_TO_POSITION,
             .phase = FLECK_PHASE_FORCES, .needs = FLECK_PUSHES_BY_POSITION, .plan = vortex_plan);
#else
FLECK_KERNEL(vortex)(const vortex_module *vortex, fleck_particle_block *block)
{
    fleck_lanes center[3], axis[3], strength, radius;
    evaluate_position(center, &vortex->position, vortex->space, block);
    evaluate_axis(axis, &vortex->axis, vortex->space, block);
    evaluate_length(&strength, &vortex->strength, block);
    evaluate_length(&radius, &vortex->radius, block);
    open_sums(block->motion->acceleration, block);
    FOR_LANES(i, block->count) {
        wide3 offset = wide3_sub(wide3_load(block->motion->middle, i), lanes3_at(center, i));
        add_to_sums(block->motion->acceleration, i,
                    wide3_scale(push_around(offset, lanes3_at(axis, i), lanes_at(&radius, i)),
                                lanes_at(&strength, i)));
    }
}
#endif
