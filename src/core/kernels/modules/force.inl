// An acceleration, such as gravity.
typedef struct {
    fleck_vector acceleration;
    int space;
} force_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(force) = {
    FLECK_FIELD(VECTOR, force_module, acceleration, FLECK_REACH(ACCELERATION), .unit = "units/s²",
                .help = "Gravity on Earth is [0, -9.8, 0]."),
    FLECK_SPACE_FIELD(force_module, FLECK_WORLD_SPACE),
};

static bool force_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    const force_module *force = data;
    fleck_vec3 *steady = &emitter->plan.steady_forces[force->space];
    plan_summed(emitter, force->acceleration.depends);
    if (force->space == FLECK_WORLD_SPACE &&
        !(scalar_is(&force->acceleration.part[0], 0) && scalar_is(&force->acceleration.part[2], 0)))
        emitter->plan.ties |= FLECK_TIED_TO_AXES;
    reader->folded = !force->acceleration.depends;
    if (reader->folded)
        *steady = vec3_add(*steady, vector_uniform(&force->acceleration, NULL));
    return true;
}

FLECK_MODULE(force, "Accelerates particles. A constant force is exact at any frame rate.",
             .phase = FLECK_PHASE_FORCES, .plan = force_plan);
#else
FLECK_KERNEL(force)(const force_module *force, fleck_particle_block *block)
{
    fleck_lanes acceleration[3];
    evaluate_direction(acceleration, &force->acceleration, force->space, block);
    for (int axis = 0; axis < 3; axis++)
        lanes_add(&block->motion->acceleration[axis], &acceleration[axis], block->count);
}
#endif
