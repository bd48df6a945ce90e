// A block as it is drawn: in world space, and between fixed steps a moment before the last one's
// end.

typedef struct {
    fleck_lanes position[3], velocity[3];
    fleck_block_look look;
    _Alignas(64) float ages[FLECK_BLOCK];
    float xs[FLECK_BLOCK], progress[FLECK_BLOCK];
    fleck_affine matrix; // from the instance to the world
    float now, lag;
    bool velocities; // something will read them
} drawing;

static void open_drawing(drawing *drawn, fleck_particle_block *block, bool as_drawn)
{
    const fleck_uniforms *uniforms = block->uniforms;
    drawn->lag = as_drawn ? environment_lag(uniforms->environment) * (float)uniforms->last_step : 0;
    drawn->matrix = drawn->lag > 0 ? fleck_drawn_matrix(uniforms) : uniforms->matrix;
    drawn->now = uniforms->now - drawn->lag;
    drawn->velocities = true;
    block->look = &drawn->look;
}

// Ballistic particles keep no previous position: they go back along their paths, in closed form.
static void rewind_ballistic(drawing *drawn, fleck_particle_block *block)
{
    const float drag = block->emitter->plan.steady_drag;
    const float seconds = drag > 0 ? FLECK_MIN(drawn->lag, FLECK_MAX_REWIND / drag) : drawn->lag;
    const integrator back = integrator_of(wide_splat(drag), wide_splat(-seconds));
    const fleck_vec3 steady = steady_acceleration(block->uniforms, block->emitter);
    const float accelerations[3] = {steady.x, steady.y, steady.z};

    for (int axis = 0; axis < 3; axis++) {
        const float *position = block->position[axis], *velocity = block->velocity[axis];
        const wide pushed = wide_scale(back.second, accelerations[axis]),
                   gained = wide_scale(back.first, accelerations[axis]);
        float *to = block->position[axis] = drawn->position[axis].value;
        FOR_LANES(i, block->count) {
            wide_store(to + i, wide_add(wide_load(position + i),
                                        wide_mul_add(wide_load(velocity + i), back.first, pushed)));
        }
        if (!drawn->velocities)
            continue;
        to = block->velocity[axis] = drawn->velocity[axis].value;
        FOR_LANES(i, block->count)
            wide_store(to + i, wide_mul_add(wide_load(velocity + i), back.decay, gained));
    }
}

static BLOCK_INLINE void select_drawn(drawing *drawn, fleck_particle_block *block, int first,
                                      int end)
{
    select_particles(block, first, end);
    find_ages(block, drawn->now, drawn->ages, drawn->xs);
    if (WIDE_RECORDS ? block->uniforms->environment->fixed_step == 0 : !(drawn->lag > 0))
        return;
    if (block->emitter->plan.ballistic) {
        rewind_ballistic(drawn, block);
        return;
    }
    // The previous position is from the step's start or the birth, and the present one from its end
    // or the death.
    FOR_LANES(i, block->count) {
        wide age = wide_load(drawn->ages + i), at_end = wide_add(age, wide_splat(drawn->lag));
        wide began =
            wide_max(wide_sub(at_end, wide_splat((float)block->uniforms->last_step)), wide_zero());
        wide ended = wide_min(at_end, wide_load(block->lifetime + i));
        wide progress = wide_clamp(wide_ratio(wide_sub(age, began), wide_sub(ended, began)), 0, 1);
        if (WIDE_RECORDS)
            progress = wide_select(wide_greater(wide_splat(drawn->lag), wide_zero()), progress,
                                   wide_one());
        wide_store(drawn->progress + i, progress);
    }
    block->progress = drawn->progress;
    for (int axis = 0; axis < 3; axis++) {
        load_column(&drawn->position[axis], block, FLECK_POSITION + axis);
        block->position[axis] = drawn->position[axis].value;
        if (!drawn->velocities)
            continue;
        load_column(&drawn->velocity[axis], block, FLECK_VELOCITY + axis);
        block->velocity[axis] = drawn->velocity[axis].value;
    }
}

// Points the block's positions at their world-space values.
static BLOCK_INLINE void transform_to_world(drawing *drawn, fleck_particle_block *block)
{
    if (!block->emitter->local)
        return;
    float *const positions[3] = {drawn->position[0].value, drawn->position[1].value,
                                 drawn->position[2].value};
    const float *const local[3] = THREE_OF(block->position);
    const fleck_affine matrix = drawn->matrix;
    FOR_LANES(i, block->count)
        wide3_store(positions, i, wide3_point(&matrix, wide3_load(local, i)));
    for (int axis = 0; axis < 3; axis++)
        block->position[axis] = positions[axis];
    block->drawn_matrix = &drawn->matrix;
}
