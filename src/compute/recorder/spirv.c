// Writes a program as a compute shader of SPIR-V 1.0, so that Vulkan needs no compiler. It says
// what glsl.c does. The names of numbers are those of the SPIR-V specification.
#include "program.h"

// clang-format off
enum {
    OP_EXT_INST_IMPORT = 11, OP_EXT_INST = 12, OP_MEMORY_MODEL = 14, OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16, OP_CAPABILITY = 17, OP_TYPE_VOID = 19, OP_TYPE_BOOL = 20,
    OP_TYPE_INT = 21, OP_TYPE_FLOAT = 22, OP_TYPE_VECTOR = 23, OP_TYPE_ARRAY = 28,
    OP_TYPE_RUNTIME_ARRAY = 29, OP_TYPE_STRUCT = 30, OP_TYPE_POINTER = 32, OP_TYPE_FUNCTION = 33,
    OP_CONSTANT = 43, OP_FUNCTION = 54, OP_FUNCTION_END = 56, OP_VARIABLE = 59, OP_LOAD = 61,
    OP_STORE = 62, OP_ACCESS_CHAIN = 65, OP_DECORATE = 71, OP_MEMBER_DECORATE = 72,
    OP_COMPOSITE_CONSTRUCT = 80, OP_COMPOSITE_EXTRACT = 81, OP_CONVERT_S_TO_F = 111,
    OP_BITCAST = 124, OP_I_ADD = 128, OP_F_ADD = 129, OP_I_SUB = 130, OP_F_SUB = 131,
    OP_I_MUL = 132, OP_F_MUL = 133, OP_U_DIV = 134, OP_F_DIV = 136, OP_LOGICAL_OR = 166,
    OP_LOGICAL_AND = 167, OP_LOGICAL_NOT = 168, OP_SELECT = 169, OP_I_NOT_EQUAL = 171,
    OP_U_LESS_THAN = 176, OP_F_ORD_LESS_THAN = 184, OP_F_ORD_GREATER_THAN = 186,
    OP_F_ORD_LESS_THAN_EQUAL = 188, OP_SHIFT_RIGHT_LOGICAL = 194, OP_SHIFT_LEFT_LOGICAL = 196,
    OP_BITWISE_OR = 197, OP_BITWISE_XOR = 198, OP_BITWISE_AND = 199, OP_BIT_COUNT = 205,
    OP_ATOMIC_I_ADD = 234, OP_ATOMIC_U_MAX = 239, OP_ATOMIC_OR = 241, OP_LOOP_MERGE = 246,
    OP_SELECTION_MERGE = 247, OP_LABEL = 248, OP_BRANCH = 249, OP_BRANCH_CONDITIONAL = 250,
    OP_RETURN = 253,
};
enum { CAPABILITY_SHADER = 1, ADDRESSING_LOGICAL = 0, MEMORY_GLSL450 = 1, MODEL_GL_COMPUTE = 5, MODE_LOCAL_SIZE = 17 };
enum { STORAGE_INPUT = 1, STORAGE_UNIFORM = 2, STORAGE_FUNCTION = 7 };
enum {
    BLOCK = 2, BUFFER_BLOCK = 3, ARRAY_STRIDE = 6, BUILT_IN = 11, NON_WRITABLE = 24, BINDING = 33,
    DESCRIPTOR_SET = 34, OFFSET = 35, NO_CONTRACTION = 42,
};
enum { NUM_WORKGROUPS = 24, GLOBAL_INVOCATION_ID = 28, GLSL_SQRT = 31, GLSL_PACK_HALF_2X16 = 58 };

// The ids that every shader has. Those of the program's instructions and then of the rest follow.
enum {
    ID_GLSL = 1, ID_MAIN, ID_VOID, ID_MAIN_TYPE, ID_BOOL, ID_WORD, ID_FLOAT, ID_TWO_FLOATS,
    ID_TWO_WORDS, ID_THREE_WORDS, ID_FOUR_WORDS, ID_TO_LOCAL, ID_TO_INPUT, ID_TO_WORD, ID_TO_FOUR,
    ID_INVOCATION, ID_GROUPS, ID_GROUP_THREADS,
    // Each of these blocks has three: its array, its struct, and a pointer to that.
    ID_WORD_BLOCK, ID_FOUR_BLOCK = ID_WORD_BLOCK + 3, ID_UNIFORM_BLOCK = ID_FOUR_BLOCK + 3,
    ID_BINDINGS = ID_UNIFORM_BLOCK + 3,
    ID_NUMBERS = ID_BINDINGS + FLECK_BUFFERS + 1, // constants from 0 up
    ID_INSTRUCTIONS = ID_NUMBERS + FLECK_MAX_UNIFORMS / 4 + 1,
};
// clang-format on

#define MAGIC 0x07230203
#define VERSION 0x00010000
#define FOUR_LETTERS(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (uint32_t)(d) << 24)

// Operations that are one instruction, with the types of its inputs.
static const struct {
    uint16_t opcode;
    const char *inputs;
} plain_forms[FLECK_TAPE_OPERATIONS] = {
    [FLECK_TAPE_ADD] = {OP_F_ADD, "ff"},
    [FLECK_TAPE_SUBTRACT] = {OP_F_SUB, "ff"},
    [FLECK_TAPE_MULTIPLY] = {OP_F_MUL, "ff"},
    [FLECK_TAPE_DIVIDE] = {OP_F_DIV, "ff"},
    [FLECK_TAPE_LESS] = {OP_F_ORD_LESS_THAN, "ff"},
    [FLECK_TAPE_AT_MOST] = {OP_F_ORD_LESS_THAN_EQUAL, "ff"},
    [FLECK_TAPE_FROM_INTEGER] = {OP_CONVERT_S_TO_F, "u"},
    [FLECK_TAPE_BITS_ADD] = {OP_I_ADD, "uu"},
    [FLECK_TAPE_BITS_SUBTRACT] = {OP_I_SUB, "uu"},
    [FLECK_TAPE_BITS_MULTIPLY] = {OP_I_MUL, "uu"},
    [FLECK_TAPE_BITS_DIVIDE] = {OP_U_DIV, "uu"},
    [FLECK_TAPE_BITS_AND] = {OP_BITWISE_AND, "uu"},
    [FLECK_TAPE_BITS_OR] = {OP_BITWISE_OR, "uu"},
    [FLECK_TAPE_BITS_XOR] = {OP_BITWISE_XOR, "uu"},
    [FLECK_TAPE_BITS_LEFT] = {OP_SHIFT_LEFT_LOGICAL, "uu"},
    [FLECK_TAPE_BITS_RIGHT] = {OP_SHIFT_RIGHT_LOGICAL, "uu"},
    [FLECK_TAPE_BITS_LESS] = {OP_U_LESS_THAN, "uu"},
    [FLECK_TAPE_BITS_COUNT] = {OP_BIT_COUNT, "u"},
    [FLECK_TAPE_MASK_AND] = {OP_LOGICAL_AND, "bb"},
    [FLECK_TAPE_MASK_OR] = {OP_LOGICAL_OR, "bb"},
    [FLECK_TAPE_MASK_NOT] = {OP_LOGICAL_NOT, "b"},
    [FLECK_TAPE_PAIR] = {OP_COMPOSITE_CONSTRUCT, "uu"},
};

typedef struct writer {
    const fleck_tape_program *program;
    const fleck_allocator *allocator;
    fleck_buffer *code;
    uint32_t next_id;
    bool failed;
} writer;

static void write_words(writer *out, uint32_t opcode, const uint32_t *operands, size_t bytes)
{
    const uint32_t first = (uint32_t)(bytes / sizeof first + 1) << 16 | opcode;
    out->failed |= !fleck_buffer_append(out->code, out->allocator, &first, sizeof first) ||
                   (bytes && !fleck_buffer_append(out->code, out->allocator, operands, bytes));
}

#define WRITE(out, opcode, ...)                               \
    write_words(out, opcode, (const uint32_t[]){__VA_ARGS__}, \
                sizeof((const uint32_t[]){__VA_ARGS__}))

// Writes an instruction whose operands start with a type and a new id, which it returns.
static uint32_t write_value(writer *out, uint32_t opcode, uint32_t *operands, size_t bytes)
{
    operands[1] = out->next_id++;
    write_words(out, opcode, operands, bytes);
    return operands[1];
}

#define VALUE(out, opcode, type, ...)                            \
    write_value(out, opcode, (uint32_t[]){type, 0, __VA_ARGS__}, \
                sizeof((uint32_t[]){type, 0, __VA_ARGS__}))

static uint32_t type_id(char type)
{
    if (type == 'f')
        return ID_FLOAT;
    if (type == 'p')
        return ID_TWO_WORDS;
    return type == 'b' ? ID_BOOL : ID_WORD;
}

static uint32_t input_as(writer *out, uint32_t index, char wanted)
{
    const fleck_tape_instruction *input = &out->program->instructions[index];
    const char type = fleck_result_type(out->program, index);
    uint32_t id = ID_INSTRUCTIONS + index;
    if (input->operation == FLECK_TAPE_UNIFORM) {
        const uint32_t pointer =
            VALUE(out, OP_ACCESS_CHAIN, ID_TO_WORD, ID_BINDINGS + FLECK_BUFFERS, ID_NUMBERS,
                  ID_NUMBERS + input->value / 4, ID_NUMBERS + input->value % 4);
        id = VALUE(out, OP_LOAD, ID_WORD, pointer);
    }
    if (type == wanted)
        return id;

    if (type == 'f')
        id = VALUE(out, OP_BITCAST, ID_WORD, id);
    else if (type == 'b')
        id = VALUE(out, OP_SELECT, ID_WORD, id, ID_NUMBERS + 1, ID_NUMBERS);
    if (wanted == 'f')
        return VALUE(out, OP_BITCAST, ID_FLOAT, id);
    return wanted == 'b' ? VALUE(out, OP_I_NOT_EQUAL, ID_BOOL, id, ID_NUMBERS) : id;
}

// What the instruction's first input is the address of.
static uint32_t point_into_buffer(writer *out, const fleck_tape_instruction *instruction)
{
    const uint32_t address = input_as(out, instruction->inputs[0], 'u'),
                   type = instruction->operation == FLECK_TAPE_STORE_FOUR ? ID_TO_FOUR : ID_TO_WORD;
    return VALUE(out, OP_ACCESS_CHAIN, type, ID_BINDINGS + instruction->buffer, ID_NUMBERS,
                 address);
}

static void write_thread(writer *out, uint32_t result)
{
    const uint32_t invocation = VALUE(out, OP_LOAD, ID_THREE_WORDS, ID_INVOCATION),
                   groups = VALUE(out, OP_LOAD, ID_THREE_WORDS, ID_GROUPS),
                   column = VALUE(out, OP_COMPOSITE_EXTRACT, ID_WORD, invocation, 0),
                   row = VALUE(out, OP_COMPOSITE_EXTRACT, ID_WORD, invocation, 1),
                   groups_across = VALUE(out, OP_COMPOSITE_EXTRACT, ID_WORD, groups, 0),
                   across = VALUE(out, OP_I_MUL, ID_WORD, groups_across, ID_GROUP_THREADS),
                   above = VALUE(out, OP_I_MUL, ID_WORD, row, across);
    WRITE(out, OP_I_ADD, ID_WORD, result, column, above);
}

static void write_arithmetic(writer *out, uint32_t index)
{
    const fleck_tape_instruction *instruction = &out->program->instructions[index];
    const int operation = instruction->operation;
    const char type = fleck_result_type(out->program, index);
    const char *inputs = operation == FLECK_TAPE_ROOT ? "f" : "ff";
    if (plain_forms[operation].inputs)
        inputs = plain_forms[operation].inputs;
    else if (operation == FLECK_TAPE_SELECT)
        inputs = type == 'f' ? "bff" : "buu";

    uint32_t operands[5] = {type_id(type), ID_INSTRUCTIONS + index};
    size_t count = 0;
    for (; inputs[count]; count++)
        operands[2 + count] = input_as(out, instruction->inputs[count], inputs[count]);
    const uint32_t result = operands[1], a = operands[2], b = operands[3];

    if (operation == FLECK_TAPE_ROOT) {
        WRITE(out, OP_EXT_INST, ID_FLOAT, result, ID_GLSL, GLSL_SQRT, a);
    } else if (operation == FLECK_TAPE_PACK_HALVES) {
        const uint32_t both = VALUE(out, OP_COMPOSITE_CONSTRUCT, ID_TWO_FLOATS, a, b);
        WRITE(out, OP_EXT_INST, ID_WORD, result, ID_GLSL, GLSL_PACK_HALF_2X16, both);
    } else if (operation == FLECK_TAPE_MIN || operation == FLECK_TAPE_MAX) {
        const uint32_t first =
            VALUE(out, operation == FLECK_TAPE_MIN ? OP_F_ORD_LESS_THAN : OP_F_ORD_GREATER_THAN,
                  ID_BOOL, a, b);
        WRITE(out, OP_SELECT, ID_FLOAT, result, first, a, b);
    } else {
        write_words(out, operation == FLECK_TAPE_SELECT ? OP_SELECT : plain_forms[operation].opcode,
                    operands, (2 + count) * sizeof *operands);
    }
}

static void write_buffer_access(writer *out, uint32_t index)
{
    const fleck_tape_instruction *instruction = &out->program->instructions[index];
    const uint32_t result = ID_INSTRUCTIONS + index, pointer = point_into_buffer(out, instruction);
    if (instruction->operation == FLECK_TAPE_LOAD) {
        WRITE(out, OP_LOAD, ID_WORD, result, pointer);
        return;
    }

    const uint32_t value = instruction->operation == FLECK_TAPE_STORE_FOUR
                               ? VALUE(out, OP_COMPOSITE_CONSTRUCT, ID_FOUR_WORDS,
                                       ID_INSTRUCTIONS + instruction->inputs[1],
                                       ID_INSTRUCTIONS + instruction->inputs[2])
                               : input_as(out, instruction->inputs[1], 'u');
    if (instruction->operation < FLECK_TAPE_ATOMIC_ADD) {
        WRITE(out, OP_STORE, pointer, value);
        return;
    }

    // Their scope is the device, which is 1, and they order nothing else.
    const uint32_t atomics[] = {OP_ATOMIC_I_ADD, OP_ATOMIC_U_MAX, OP_ATOMIC_OR};
    WRITE(out, atomics[instruction->operation - FLECK_TAPE_ATOMIC_ADD], ID_WORD, result, pointer,
          ID_NUMBERS + 1, ID_NUMBERS, value);
}

static void write_variable_access(writer *out, uint32_t index)
{
    const fleck_tape_instruction *instruction = &out->program->instructions[index];
    const uint32_t own = ID_INSTRUCTIONS + index, named = ID_INSTRUCTIONS + instruction->inputs[0];
    if (instruction->operation == FLECK_TAPE_GET) {
        WRITE(out, OP_LOAD, ID_WORD, own, named);
        return;
    }

    const bool sets = instruction->operation == FLECK_TAPE_SET;
    const uint32_t value = input_as(out, instruction->inputs[sets], 'u');
    WRITE(out, OP_STORE, sets ? named : own, value);
}

// Starts a block that is entered if the instruction's mask is set.
static void write_branch(writer *out, uint32_t index, uint32_t otherwise)
{
    const fleck_tape_instruction *instruction = &out->program->instructions[index];
    const uint32_t mask = input_as(out, instruction->inputs[0], 'b');
    if (instruction->operation == FLECK_TAPE_IF)
        WRITE(out, OP_SELECTION_MERGE, otherwise, 0);
    WRITE(out, OP_BRANCH_CONDITIONAL, mask, ID_INSTRUCTIONS + index, otherwise);
    WRITE(out, OP_LABEL, ID_INSTRUCTIONS + index);
}

static void write_jump(writer *out, uint32_t to, uint32_t next)
{
    WRITE(out, OP_BRANCH, to);
    WRITE(out, OP_LABEL, next);
}

// Returns the index of the scope's end. `exit` is the label after the innermost loop.
static uint32_t write_scope(writer *out, uint32_t index, uint32_t exit)
{
    for (; index < out->program->count; index++) {
        const int operation = out->program->instructions[index].operation;
        if (operation == FLECK_TAPE_END)
            break;

        if (operation == FLECK_TAPE_IF) {
            const uint32_t after = out->next_id++;
            write_branch(out, index, after);
            index = write_scope(out, index + 1, exit);
            write_jump(out, after, after);
        } else if (operation == FLECK_TAPE_LOOP) {
            const uint32_t head = ID_INSTRUCTIONS + index, body = out->next_id++,
                           again = out->next_id++, after = out->next_id++;
            write_jump(out, head, head);
            WRITE(out, OP_LOOP_MERGE, after, again, 0);
            write_jump(out, body, body);
            index = write_scope(out, index + 1, after);
            write_jump(out, again, again);
            write_jump(out, head, after);
        } else if (operation == FLECK_TAPE_WHILE) {
            FLECK_ASSERT(exit);
            write_branch(out, index, exit);
        } else if (operation == FLECK_TAPE_THREAD) {
            write_thread(out, ID_INSTRUCTIONS + index);
        } else if (operation >= FLECK_TAPE_VARIABLE && operation <= FLECK_TAPE_SET) {
            write_variable_access(out, index);
        } else if (operation >= FLECK_TAPE_LOAD) {
            write_buffer_access(out, index);
        } else if (operation >= FLECK_TAPE_ADD) {
            write_arithmetic(out, index);
        }
    }
    return index;
}

static void write_preamble(writer *out)
{
    WRITE(out, OP_CAPABILITY, CAPABILITY_SHADER);
    WRITE(out, OP_EXT_INST_IMPORT, ID_GLSL, FOUR_LETTERS('G', 'L', 'S', 'L'),
          FOUR_LETTERS('.', 's', 't', 'd'), FOUR_LETTERS('.', '4', '5', '0'), 0);
    WRITE(out, OP_MEMORY_MODEL, ADDRESSING_LOGICAL, MEMORY_GLSL450);
    WRITE(out, OP_ENTRY_POINT, MODEL_GL_COMPUTE, ID_MAIN, FOUR_LETTERS('m', 'a', 'i', 'n'), 0,
          ID_INVOCATION, ID_GROUPS);
    WRITE(out, OP_EXECUTION_MODE, ID_MAIN, MODE_LOCAL_SIZE, FLECK_GROUP_THREADS, 1, 1);
}

static void write_decorations(writer *out, const fleck_buffer_use *uses)
{
    WRITE(out, OP_DECORATE, ID_INVOCATION, BUILT_IN, GLOBAL_INVOCATION_ID);
    WRITE(out, OP_DECORATE, ID_GROUPS, BUILT_IN, NUM_WORKGROUPS);
    for (uint32_t block = ID_WORD_BLOCK; block <= ID_UNIFORM_BLOCK; block += 3) {
        WRITE(out, OP_DECORATE, block, ARRAY_STRIDE, block == ID_WORD_BLOCK ? 4U : 16U);
        WRITE(out, OP_DECORATE, block + 1, block == ID_UNIFORM_BLOCK ? BLOCK : BUFFER_BLOCK);
        WRITE(out, OP_MEMBER_DECORATE, block + 1, 0, OFFSET, 0);
    }

    for (uint32_t binding = 0; binding <= FLECK_BUFFERS; binding++) {
        if (binding < FLECK_BUFFERS && !uses[binding].used)
            continue;
        WRITE(out, OP_DECORATE, ID_BINDINGS + binding, DESCRIPTOR_SET, 0);
        WRITE(out, OP_DECORATE, ID_BINDINGS + binding, BINDING, binding);
        if (binding < FLECK_BUFFERS && !uses[binding].written)
            WRITE(out, OP_DECORATE, ID_BINDINGS + binding, NON_WRITABLE);
    }

    // This is GLSL's `precise`.
    for (uint32_t i = 0; i < out->program->count; i++) {
        const int operation = out->program->instructions[i].operation;
        if (operation >= FLECK_TAPE_ADD && operation <= FLECK_TAPE_DIVIDE)
            WRITE(out, OP_DECORATE, ID_INSTRUCTIONS + i, NO_CONTRACTION);
    }
}

static void write_types(writer *out)
{
    WRITE(out, OP_TYPE_VOID, ID_VOID);
    WRITE(out, OP_TYPE_FUNCTION, ID_MAIN_TYPE, ID_VOID);
    WRITE(out, OP_TYPE_BOOL, ID_BOOL);
    WRITE(out, OP_TYPE_INT, ID_WORD, 32, 0);
    WRITE(out, OP_TYPE_FLOAT, ID_FLOAT, 32);
    WRITE(out, OP_TYPE_VECTOR, ID_TWO_FLOATS, ID_FLOAT, 2);
    WRITE(out, OP_TYPE_VECTOR, ID_TWO_WORDS, ID_WORD, 2);
    WRITE(out, OP_TYPE_VECTOR, ID_THREE_WORDS, ID_WORD, 3);
    WRITE(out, OP_TYPE_VECTOR, ID_FOUR_WORDS, ID_WORD, 4);
    WRITE(out, OP_TYPE_POINTER, ID_TO_LOCAL, STORAGE_FUNCTION, ID_WORD);
    WRITE(out, OP_TYPE_POINTER, ID_TO_INPUT, STORAGE_INPUT, ID_THREE_WORDS);
    WRITE(out, OP_TYPE_POINTER, ID_TO_WORD, STORAGE_UNIFORM, ID_WORD);
    WRITE(out, OP_TYPE_POINTER, ID_TO_FOUR, STORAGE_UNIFORM, ID_FOUR_WORDS);
}

static void write_globals(writer *out, const fleck_buffer_use *uses)
{
    const fleck_tape_program *program = out->program;
    const uint32_t fours = program_uniform_fours(program);
    for (uint32_t number = 0; number <= FLECK_MAX(fours, 3); number++)
        WRITE(out, OP_CONSTANT, ID_WORD, ID_NUMBERS + number, number);
    WRITE(out, OP_CONSTANT, ID_WORD, ID_GROUP_THREADS, FLECK_GROUP_THREADS);
    for (uint32_t i = 0; i < program->count; i++)
        if (program->instructions[i].operation == FLECK_TAPE_LITERAL)
            WRITE(out, OP_CONSTANT, ID_WORD, ID_INSTRUCTIONS + i, program->instructions[i].value);

    WRITE(out, OP_TYPE_RUNTIME_ARRAY, ID_WORD_BLOCK, ID_WORD);
    WRITE(out, OP_TYPE_RUNTIME_ARRAY, ID_FOUR_BLOCK, ID_FOUR_WORDS);
    WRITE(out, OP_TYPE_ARRAY, ID_UNIFORM_BLOCK, ID_FOUR_WORDS, ID_NUMBERS + fours);
    for (uint32_t block = ID_WORD_BLOCK; block <= ID_UNIFORM_BLOCK; block += 3) {
        WRITE(out, OP_TYPE_STRUCT, block + 1, block);
        WRITE(out, OP_TYPE_POINTER, block + 2, STORAGE_UNIFORM, block + 1);
    }

    WRITE(out, OP_VARIABLE, ID_TO_INPUT, ID_INVOCATION, STORAGE_INPUT);
    WRITE(out, OP_VARIABLE, ID_TO_INPUT, ID_GROUPS, STORAGE_INPUT);
    WRITE(out, OP_VARIABLE, ID_UNIFORM_BLOCK + 2, ID_BINDINGS + FLECK_BUFFERS, STORAGE_UNIFORM);
    for (uint32_t binding = 0; binding < FLECK_BUFFERS; binding++)
        if (uses[binding].used)
            WRITE(out, OP_VARIABLE,
                  uses[binding].in_fours ? ID_FOUR_BLOCK + 2U : ID_WORD_BLOCK + 2U,
                  ID_BINDINGS + binding, STORAGE_UNIFORM);
}

static void write_main(writer *out)
{
    const uint32_t start = out->next_id++;
    WRITE(out, OP_FUNCTION, ID_VOID, ID_MAIN, 0, ID_MAIN_TYPE);
    WRITE(out, OP_LABEL, start);
    for (uint32_t i = 0; i < out->program->count; i++)
        if (out->program->instructions[i].operation == FLECK_TAPE_VARIABLE)
            WRITE(out, OP_VARIABLE, ID_TO_LOCAL, ID_INSTRUCTIONS + i, STORAGE_FUNCTION);

    write_scope(out, 0, 0);
    write_words(out, OP_RETURN, NULL, 0);
    write_words(out, OP_FUNCTION_END, NULL, 0);
}

bool fleck_write_spirv(const fleck_tape_program *program, const fleck_allocator *allocator,
                       fleck_buffer *code)
{
    FLECK_ASSERT(!code->used);
    const uint32_t header[5] = {MAGIC, VERSION};
    writer out = {program, allocator, code, ID_INSTRUCTIONS + program->count,
                  !fleck_buffer_append(code, allocator, header, sizeof header)};
    fleck_buffer_use uses[FLECK_BUFFERS];
    fleck_find_buffer_uses(program, uses);

    write_preamble(&out);
    write_decorations(&out, uses);
    write_types(&out);
    write_globals(&out, uses);
    write_main(&out);
    if (!out.failed)
        ((uint32_t *)code->data)[3] = out.next_id; // the header's bound on ids
    return !out.failed;
}
