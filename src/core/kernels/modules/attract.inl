// Pulls particles toward a position.
typedef struct {
    fleck_vector position, axis;
    fleck_scalar strength, radius, arrive;
    int space;
} attract_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(attract) = {
    FLECK_FIELD(VECTOR, attract_module, position, .unit = "units",
                .help = "What pulls. A parameter lets the game move it."),
    FLECK_FIELD(SCALAR, attract_module, strength, FLECK_REACH(ACCELERATION), .initial = {1},
                .unit = "units/s²", .help = "The pull at the centre; negative pushes away."),
    FLECK_FIELD(SCALAR, attract_module, radius, FLECK_AT_LEAST(0), .unit = "units",
                .help = "The pull fades evenly to nothing here; 0 for no limit."),
    FLECK_FIELD(VECTOR, attract_module, axis, .initial = {0, 1, 0}, .flags = FLECK_FLAG_OPTIONAL,
                .help = "With an axis it pulls toward that line, not toward the point."),
    FLECK_FIELD(SCALAR, attract_module, arrive, FLECK_AT_LEAST(0), .unit = "units",
                .help = "A particle that comes this near dies."),
    FLECK_SPACE_FIELD(attract_module, FLECK_INSTANCE_SPACE),
};

static bool attract_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    (void)emitter;
    const attract_module *attract = data;
    plan_position(reader, &attract->position, attract->space);
    return true;
}

FLECK_MODULE(attract, "Pulls particles toward a position.", .ties_in_world = FLECK_TIED_TO_POSITION,
             .phase = FLECK_PHASE_FORCES, .needs = FLECK_PUSHES_BY_POSITION, .plan = attract_plan);
#else
FLECK_KERNEL(attract)(const attract_module *attract, fleck_particle_block *block)
{
    fleck_lanes center[3], axis[3], strength, radius, arrive;
    evaluate_position(center, &attract->position, attract->space, block);
    evaluate_axis(axis, &attract->axis, attract->space, block);
    evaluate_length(&strength, &attract->strength, block);
    evaluate_length(&radius, &attract->radius, block);
    evaluate_length(&arrive, &attract->arrive, block);
    open_sums(block->motion->acceleration, block);
    FOR_LANES(i, block->count) {
        wide3 inward = wide3_sub(lanes3_at(center, i), wide3_load(block->motion->middle, i));
        if (attract->axis.given)
            inward = wide3_along(inward, lanes3_at(axis, i),
                                 wide_negate(wide3_dot(inward, lanes3_at(axis, i))));
        add_to_sums(block->motion->acceleration, i,
                    wide3_scale(push_away(inward, lanes_at(&radius, i)), lanes_at(&strength, i)));
        if (lanes_are(&arrive, 0))
            continue;
        // The nearest that it comes during the step, so that a fast one cannot jump past.
        wide3 half = wide3_scale(wide3_load(block->velocity, i),
                                 wide_scale(wide_load(block->step + i), 0.5F));
        wide when = wide_clamp(wide_ratio(wide3_dot(inward, half), wide3_dot(half, half)), -1, 1);
        end_lives(block, i,
                  wide_less(wide3_length(wide3_sub(inward, wide3_scale(half, when))),
                            lanes_at(&arrive, i)));
    }
}
#endif
