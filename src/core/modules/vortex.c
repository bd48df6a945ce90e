// Pushes particles around an axis.
typedef struct {
    fleck_vector position, axis;
    fleck_scalar strength, radius;
    int space;
} vortex_module;

FLECK_FIELDS(vortex) = {
    FLECK_FIELD(VECTOR, vortex_module, position, .unit = "units", .help = "A point on the axis."),
    FLECK_FIELD(SCALAR, vortex_module, strength, .initial = {1}, .unit = "units/s²",
                .help = "The push at the axis, by the right-hand rule."),
    FLECK_FIELD(SCALAR, vortex_module, radius, FLECK_AT_LEAST(0), .unit = "units",
                .help = "The push fades evenly to nothing this far from the axis; 0 for no limit."),
    FLECK_AXIS_FIELD(vortex_module, "What particles are pushed around."),
    FLECK_SPACE_FIELD(vortex_module, FLECK_INSTANCE_SPACE),
};

FLECK_KERNEL(vortex)(const vortex_module *vortex, fleck_slice *slice)
{
    fleck_lanes center[3], axis[3], strength, radius;
    evaluate_place(center, &vortex->position, vortex->space, slice);
    evaluate_axis(axis, &vortex->axis, vortex->space, slice);
    evaluate_length(&strength, &vortex->strength, slice);
    evaluate_length(&radius, &vortex->radius, slice);
    open_sums(slice->motion->acceleration, slice);
    FOR_LANES(i, slice->count) {
        wide3 offset = wide3_sub(wide3_load(slice->motion->middle, i), lanes3_at(center, i));
        add_to_sums(slice->motion->acceleration, i,
                    wide3_scale(push_around(offset, lanes3_at(axis, i), lanes_at(&radius, i)),
                                lanes_at(&strength, i)));
    }
}

FLECK_MODULE(vortex, "Pushes particles around an axis.", .phase = FLECK_ACCUMULATE,
             .needs = FLECK_PUSHES_BY_PLACE);
