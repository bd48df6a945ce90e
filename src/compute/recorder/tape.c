#include "tape.h"

#define BOX_PATTERN 0x7FA00000U
#define BOX_QUIET 0x00400000U
#define BOX_INDEX 0x001FFFFFU

_Static_assert(FLECK_MAX_TAPE <= BOX_INDEX, "a box holds an instruction's index");

void fleck_tape_refuse(fleck_tape *tape, const char *cause)
{
    if (!tape->refusal)
        tape->refusal = cause;
}

static bool grow_tape(fleck_tape *tape)
{
    const uint32_t room = FLECK_MAX(2 * tape->room, 1024);
    if (room > FLECK_MAX_TAPE) {
        fleck_tape_refuse(tape, "it is too large for a shader");
        return false;
    }
    if (!fleck_buffer_reserve(&tape->memory, tape->allocator, room * sizeof *tape->instructions,
                              true)) {
        fleck_tape_refuse(tape, "memory ran out");
        return false;
    }

    tape->instructions = tape->memory.data;
    tape->room = room;
    return true;
}

static inline uint32_t append(fleck_tape *tape, fleck_tape_instruction instruction)
{
    if (tape->count == tape->room && !grow_tape(tape))
        return 0;
    tape->instructions[tape->count] = instruction;

    // An index takes 17 bits, so the whole shape of an instruction fits one number.
    uint64_t shape = (uint64_t)instruction.inputs[0] << 44 | (uint64_t)instruction.inputs[1] << 27 |
                     (uint64_t)instruction.inputs[2] << 10 | (uint64_t)instruction.buffer << 6;
    if (instruction.operation == FLECK_TAPE_LITERAL)
        shape = (uint64_t)instruction.value << 6;
    const uint64_t mixed = (tape->hash ^ shape ^ instruction.operation) * 0x9E3779B97F4A7C15U;
    tape->hash = mixed ^ mixed >> 29;
    return tape->count++;
}

void fleck_tape_open(fleck_tape *tape)
{
    tape->count = 0;
    tape->hash = 1;
    tape->rows.used = 0;
    tape->refusal = NULL;
    fleck_tape_value(tape, 0, true);
}

void fleck_tape_release(fleck_tape *tape)
{
    fleck_buffer_release(&tape->memory, tape->allocator);
    fleck_buffer_release(&tape->rows, tape->allocator);
}

uint32_t fleck_tape_value(fleck_tape *tape, uint32_t word, bool literal)
{
    return append(tape, (fleck_tape_instruction){.operation = literal ? FLECK_TAPE_LITERAL
                                                                      : FLECK_TAPE_UNIFORM,
                                                 .value = word});
}

uint32_t fleck_tape_add(fleck_tape *tape, fleck_tape_operation operation, int buffer, uint32_t a,
                        uint32_t b, uint32_t c)
{
    FLECK_ASSERT(a < tape->count && b < tape->count && c < tape->count);
    const fleck_tape_instruction *all = tape->instructions;
    if (operation_is_arithmetic(operation) && instruction_is_known(&all[a]) &&
        instruction_is_known(&all[b]) && instruction_is_known(&all[c])) {
        const bool literal = all[a].operation == FLECK_TAPE_LITERAL &&
                             all[b].operation == FLECK_TAPE_LITERAL &&
                             all[c].operation == FLECK_TAPE_LITERAL;
        return fleck_tape_value(
            tape, fleck_evaluate(operation, all[a].value, all[b].value, all[c].value), literal);
    }
    return append(tape,
                  (fleck_tape_instruction){(uint16_t)operation, (uint16_t)buffer, {a, b, c}, 0});
}

uint32_t fleck_tape_add_rows(fleck_tape *tape, const void *words, size_t count)
{
    const size_t first = tape->rows.used / sizeof(uint32_t);
    if (count &&
        !fleck_buffer_append(&tape->rows, tape->allocator, words, count * sizeof(uint32_t)))
        fleck_tape_refuse(tape, "memory ran out");
    return (uint32_t)first;
}

static bool looks_boxed(uint32_t word)
{
    return (word & 0x7FFFFFFFU & ~(BOX_QUIET | BOX_INDEX)) == BOX_PATTERN;
}

uint32_t fleck_tape_box(const fleck_tape *tape, uint32_t instruction)
{
    const fleck_tape_instruction *boxed = &tape->instructions[instruction];
    if (instruction_is_known(boxed) && !looks_boxed(boxed->value))
        return boxed->value;
    return BOX_PATTERN | instruction;
}

uint32_t fleck_tape_unbox(fleck_tape *tape, uint32_t word, bool literal)
{
    if (!looks_boxed(word))
        return fleck_tape_value(tape, word, literal);
    if ((word & ~BOX_INDEX) == BOX_PATTERN && (word & BOX_INDEX) < tape->count)
        return word & BOX_INDEX;
    fleck_tape_refuse(tape, "a module works on its particles one by one");
    return 0;
}
