// An acceleration, such as gravity.
typedef struct {
    fleck_vector acceleration;
    int space;
} force_module;

FLECK_FIELDS(force) = {
    FLECK_FIELD(VECTOR, force_module, acceleration, .unit = "units/s²",
                .help = "Gravity on Earth is [0, -9.8, 0]."),
    FLECK_SPACE_FIELD(force_module, FLECK_WORLD_SPACE),
};

FLECK_KERNEL(force)(const force_module *force, fleck_slice *slice)
{
    fleck_lanes acceleration[3];
    evaluate_arrow(acceleration, &force->acceleration, force->space, slice);
    for (int axis = 0; axis < 3; axis++)
        lanes_add(&slice->motion->acceleration[axis], &acceleration[axis], slice->count);
}

static bool force_fold(const void *data, fleck_slice *slice)
{
    const force_module *force = data;
    if (force->acceleration.depends & FLECK_BY_PARTICLE)
        return false;
    fleck_frame frame = space_frame(slice, force->space, false);
    fleck_vec3 *sum = &slice->motion->even_acceleration;
    *sum = vec3_add(*sum, frame_vector(&frame, vector_uniform(&force->acceleration,
                                                              slice->player->parameters)));
    return true;
}

static bool force_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    (void)reader;
    plan_summed(emitter, ((force_module *)data)->acceleration.depends);
    return true;
}

FLECK_MODULE(force, "Accelerates particles. A constant force is exact at any frame rate.",
             .phase = FLECK_ACCUMULATE, .fold = force_fold, .plan = force_plan);
