// Three ways of slowing down: in proportion to the speed, to its square, and at a fixed rate.
typedef struct {
    fleck_scalar coefficient, quadratic, friction;
} drag_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(drag) = {
    FLECK_FIELD(SCALAR, drag_module, coefficient, FLECK_AT_LEAST(0), .unit = "/s",
                .help = "The k of dv/dt = a − k·v."),
    FLECK_FIELD(SCALAR, drag_module, quadratic, FLECK_AT_LEAST(0), .unit = "/unit",
                .help = "Adds this times the speed to k, as air does."),
    FLECK_FIELD(SCALAR, drag_module, friction, FLECK_AT_LEAST(0), .unit = "units/s²",
                .help = "A constant slowing that stops at rest."),
};

static bool drag_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    const drag_module *drag = data;
    const bool linear = scalar_is(&drag->quadratic, 0) && scalar_is(&drag->friction, 0);
    plan_summed(emitter, drag->coefficient.is.depends | drag->quadratic.is.depends |
                             drag->friction.is.depends);
    emitter->plan.needs |= linear ? 0 : FLECK_NEEDS_SUBSTEPS;
    reader->folded = linear && !drag->coefficient.is.depends;
    emitter->plan.needs |= reader->folded ? 0 : FLECK_MAY_STOP;
    emitter->plan.steady_drag += reader->folded ? (float)drag->coefficient.value : 0;
    return true;
}

FLECK_MODULE(drag, "Slows particles down.", .phase = FLECK_PHASE_FORCES, .plan = drag_plan);
#else
FLECK_KERNEL(drag)(const drag_module *drag, fleck_particle_block *block)
{
    fleck_motion *motion = block->motion;
    fleck_lanes values;
    increase_by(&motion->drag, &drag->coefficient, block);
    evaluate_length(&values, &drag->friction, block);
    lanes_add(&motion->friction, &values, block->count);
    if (scalar_is(&drag->quadratic, 0))
        return;
    evaluate(&values, &drag->quadratic, block);
    float *sum = lanes_spread(&motion->drag, block->count);
    FOR_LANES(i, block->count) {
        wide step = wide_load(block->step + i);
        wide k =
            wide_ratio(wide_mul(lanes_at(&values, i), wide3_length(wide3_load(block->velocity, i))),
                       wide_splat(block->unit));
        // Alone it gives v′ = v / (1 + k·t). This is the linear drag that does the same.
        wide z = wide_mul(k, step);
        wide gentle = wide_mul(k, wide_mul_add(z, wide_splat(-0.5F), wide_one()));
        k = wide_select(wide_less(z, wide_splat(0.01F)), gentle,
                        wide_ratio(wide_log(wide_add(wide_one(), z)), step));
        wide_store(sum + i, wide_add(wide_load(sum + i), k));
    }
}
#endif
