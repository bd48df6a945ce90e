// Runs an expression's program for a block, a vector at a time.

// What a program's names are read from.
typedef struct {
    const fleck_program *program;
    const fleck_particle_block *block;
    const float *xs;
    const float *position[3];
    fleck_affine position_matrix, velocity_matrix; // to the instance's space
} program_inputs;

static void open_program_inputs(program_inputs *inputs)
{
    const fleck_particle_block *block = inputs->block;
    const bool local = block->emitter->local;
    inputs->position_matrix = inputs->velocity_matrix = FLECK_IDENTITY;
    if (!(inputs->program->depends & (FLECK_BY_POSITION | FLECK_BY_SPEED)))
        return;

    const fleck_affine inward =
        fleck_affine_inverse(block->drawn_matrix ? block->drawn_matrix : &block->uniforms->matrix);
    if (!local || block->drawn_matrix)
        inputs->position_matrix = inward;
    if (!local)
        inputs->velocity_matrix = inward;

    // Forces are taken at the middle of the step.
    const bool midway = block->motion && block->x == block->motion->middle_x &&
                        (block->emitter->plan.needs & FLECK_NEEDS_MIDDLE);
    for (int axis = 0; axis < 3; axis++)
        inputs->position[axis] = midway ? block->motion->middle[axis] : block->position[axis];
}

static FLECK_INLINE wide program_lifetime(const fleck_particle_block *block, int i)
{
    return wide_max(wide_load(block->lifetime + i), wide_zero());
}

// At the instant that the block's x stands for.
static FLECK_INLINE wide program_age(const fleck_particle_block *block, int i)
{
    return wide_mul(wide_load(block->x + i), program_lifetime(block, i));
}

// Each particle has its own, so that no value depends on where steps end.
static wide program_time(const program_inputs *inputs, int i)
{
    const fleck_particle_block *block = inputs->block;
    const fleck_uniforms *uniforms = block->uniforms;
    if (inputs->program->occasion == FLECK_AT_BIRTH) {
        FLECK_ASSERT(block->shape_output);
        return wide_sub(wide_splat((float)uniforms->time),
                        wide_load(block->shape_output->left + i));
    }
    if (inputs->program->occasion != FLECK_IN_LIFE) {
        const double lag = environment_lag(uniforms->environment) * uniforms->last_step;
        return wide_splat((float)(uniforms->time - lag));
    }

    // The epoch is a whole number of seconds for the instance, which the rounding of `now` hides.
    const double speed = block->emitter->speed;
    const double epoch = floor((uniforms->time - uniforms->now) / speed + 0.5) * speed;
    return wide_add(wide_splat((float)epoch),
                    wide_add(wide_load(block->born + i), program_age(block, i)));
}

static FLECK_INLINE wide part_of(wide3 vector, int axis)
{
    if (axis == 0)
        return vector.x;
    return axis == 1 ? vector.y : vector.z;
}

static wide load_input(const program_inputs *inputs, const fleck_instruction *instruction, int i)
{
    const fleck_particle_block *block = inputs->block;
    const int index = instruction->index;
    switch (instruction->operation) {
    case FLECK_OP_PARAMETER:
        return wide_splat(block->uniforms->parameters[index]);
    case FLECK_OP_ATTRIBUTE:
        return wide_load(store_extra(block->store, block->emitter, index) + block->first + i);
    case FLECK_OP_TIME:
        return program_time(inputs, i);
    case FLECK_OP_ID: {
        FLECK_ASSERT(store_has(block->store, FLECK_ID));
        const uint32_t *ids = (const uint32_t *)store_column(block->store, FLECK_ID) + block->first;
        return wide_from_bits(bits_and(bits_load(ids + i), bits_splat(FLECK_EXPRESSION_IDS - 1)));
    }
    case FLECK_OP_AGE:
        return program_age(block, i);
    case FLECK_OP_LIFETIME:
        return program_lifetime(block, i);
    case FLECK_OP_LIFE:
        return wide_clamp(wide_load(inputs->xs + i), 0, 1);
    case FLECK_OP_POSITION:
        return part_of(wide3_point(&inputs->position_matrix, wide3_load(inputs->position, i)),
                       index);
    default: {
        const wide3 velocity =
            wide3_vector(&inputs->velocity_matrix, wide3_load(block->velocity, i));
        return instruction->operation == FLECK_OP_SPEED ? wide3_length(velocity)
                                                        : part_of(velocity, index);
    }
    }
}

// clang 14 pairs the scalar operations into vectors for WebAssembly, and then never finishes.
#if defined(FLECK_WASM) && WIDE_LANES == 1
#define PROGRAM_ATTRIBUTES __attribute__((optnone))
#else
#define PROGRAM_ATTRIBUTES FLECK_NOINLINE
#endif

static PROGRAM_ATTRIBUTES void evaluate_program(fleck_lanes *out, const fleck_program *program,
                                                const fleck_particle_block *block, const float *xs)
{
    program_inputs inputs = {.program = program, .block = block, .xs = xs};
    open_program_inputs(&inputs);

    const fleck_instruction *const end = program->code + program->length;
    wide stack[FLECK_EXPRESSION_STACK];
    for (int level = 0; level < FLECK_MIN(program->length, FLECK_EXPRESSION_STACK); level++)
        stack[level] = wide_zero();

    FOR_LANES(i, block->count) {
        int height = 0;
        for (const fleck_instruction *at = program->code; at < end; at++) {
            const fleck_operation operation = (fleck_operation)at->operation;
            const int count = operand_count(operation);
            FLECK_ASSERT(height >= count && height - count < FLECK_EXPRESSION_STACK);
            wide *top = stack + height - count;
            height += 1 - count;

            if (operation == FLECK_OP_CONSTANT)
                *top = wide_splat(at->value);
            else if (count == 0)
                *top = held_result(load_input(&inputs, at, i));
            else if (count == 1)
                *top = held_result(apply_to_one(operation, top[0], block->key + i));
            else if (count == 2)
                *top = held_result(apply_to_two(operation, top[0], top[1]));
            else
                *top = held_result(apply_to_three(operation, top));
        }
        wide_store(out->value + i, stack[0]);
    }
    out->mask = -1;
}
