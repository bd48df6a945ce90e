// What a shader in any language must know of a program.
#include "program.h"

static char type_of_operation(int operation)
{
    switch (operation) {
    case FLECK_TAPE_LESS:
    case FLECK_TAPE_AT_MOST:
    case FLECK_TAPE_BITS_LESS:
    case FLECK_TAPE_MASK_AND:
    case FLECK_TAPE_MASK_OR:
    case FLECK_TAPE_MASK_NOT:
        return 'b';
    case FLECK_TAPE_PAIR:
        return 'p';
    case FLECK_TAPE_SET:
    case FLECK_TAPE_STORE:
    case FLECK_TAPE_STORE_FOUR:
    case FLECK_TAPE_IF:
    case FLECK_TAPE_LOOP:
    case FLECK_TAPE_WHILE:
    case FLECK_TAPE_END:
        return 0;
    default:
        return operation >= FLECK_TAPE_ADD && operation <= FLECK_TAPE_FROM_INTEGER ? 'f' : 'u';
    }
}

// A choice is between floats only if both are results of arithmetic. Other words may be any bits,
// which a float need not keep.
char fleck_result_type(const fleck_tape_program *program, uint32_t index)
{
    const fleck_tape_instruction *all = program->instructions, *instruction = &all[index];
    if (instruction->operation == FLECK_TAPE_SELECT &&
        type_of_operation(all[instruction->inputs[1]].operation) == 'f' &&
        type_of_operation(all[instruction->inputs[2]].operation) == 'f')
        return 'f';
    return type_of_operation(instruction->operation);
}

void fleck_find_buffer_uses(const fleck_tape_program *program, fleck_buffer_use uses[FLECK_BUFFERS])
{
    memset(uses, 0, FLECK_BUFFERS * sizeof *uses);
    for (uint32_t i = 0; i < program->count; i++) {
        const int operation = program->instructions[i].operation;
        const bool writes = operation >= FLECK_TAPE_STORE && operation <= FLECK_TAPE_ATOMIC_OR;
        fleck_buffer_use *use = &uses[program->instructions[i].buffer];
        use->used |= writes || operation == FLECK_TAPE_LOAD;
        use->written |= writes;
        use->in_fours |= operation == FLECK_TAPE_STORE_FOUR;
    }
}
