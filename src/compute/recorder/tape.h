// A recording of what a kernel does to one particle: a list of instructions, each of which names
// the earlier ones that it reads. What the host knows is worked out at once and becomes a uniform,
// so a kernel is recorded again for each dispatch, and a recording's hash finds its shader.
#ifndef FLECK_TAPE_H
#define FLECK_TAPE_H

#include "core/base/assert.h"
#include "core/base/buffer.h"
#include "core/base/macros.h"

#include <string.h>

// Every value is a word of 32 bits. A mask is 0 or 1.
typedef enum fleck_tape_operation {
    FLECK_TAPE_LITERAL,
    FLECK_TAPE_UNIFORM,
    FLECK_TAPE_THREAD,

    FLECK_TAPE_ADD,
    FLECK_TAPE_SUBTRACT,
    FLECK_TAPE_MULTIPLY,
    FLECK_TAPE_DIVIDE,
    FLECK_TAPE_ROOT,
    FLECK_TAPE_MIN,
    FLECK_TAPE_MAX,
    FLECK_TAPE_LESS,
    FLECK_TAPE_AT_MOST,
    FLECK_TAPE_FROM_INTEGER,
    FLECK_TAPE_PACK_HALVES,

    FLECK_TAPE_BITS_ADD,
    FLECK_TAPE_BITS_SUBTRACT,
    FLECK_TAPE_BITS_MULTIPLY,
    FLECK_TAPE_BITS_DIVIDE,
    FLECK_TAPE_BITS_AND,
    FLECK_TAPE_BITS_OR,
    FLECK_TAPE_BITS_XOR,
    FLECK_TAPE_BITS_LEFT,
    FLECK_TAPE_BITS_RIGHT,
    FLECK_TAPE_BITS_LESS,
    FLECK_TAPE_BITS_COUNT,

    FLECK_TAPE_MASK_AND,
    FLECK_TAPE_MASK_OR,
    FLECK_TAPE_MASK_NOT,
    FLECK_TAPE_SELECT,

    // From here on, where an instruction stands matters.
    FLECK_TAPE_PAIR,       // two words for FLECK_TAPE_STORE_FOUR
    FLECK_TAPE_LOAD,       // address
    FLECK_TAPE_VARIABLE,   // its first value
    FLECK_TAPE_GET,        // variable
    FLECK_TAPE_SET,        // variable, value
    FLECK_TAPE_STORE,      // address, value
    FLECK_TAPE_STORE_FOUR, // address in fours of words, pair, pair
    FLECK_TAPE_ATOMIC_ADD, // address, value; it gives what was there
    FLECK_TAPE_ATOMIC_MAX,
    FLECK_TAPE_ATOMIC_OR,
    FLECK_TAPE_IF, // mask
    FLECK_TAPE_LOOP,
    FLECK_TAPE_WHILE, // leaves the loop unless the mask is set
    FLECK_TAPE_END,
    FLECK_TAPE_OPERATIONS,
} fleck_tape_operation;

// Instruction 0 is the literal 0, which stands for the inputs that an operation does not have.
typedef struct fleck_tape_instruction {
    uint16_t operation, buffer;
    uint32_t inputs[3];
    uint32_t value; // of a literal or a uniform
} fleck_tape_instruction;

#define FLECK_MAX_TAPE (1 << 17)

typedef struct fleck_tape {
    const fleck_allocator *allocator;
    fleck_buffer memory;
    fleck_tape_instruction *instructions;
    uint32_t count, room;
    uint64_t hash;       // of all but the uniforms' values
    fleck_buffer rows;   // words that the kernel reads by index, and that last for one dispatch
    const char *refusal; // why the recording is of no use, or NULL
} fleck_tape;

void fleck_tape_open(fleck_tape *tape);
void fleck_tape_release(fleck_tape *tape);
void fleck_tape_refuse(fleck_tape *tape, const char *cause);

// Each returns the index of its instruction.
uint32_t fleck_tape_value(fleck_tape *tape, uint32_t word, bool literal);
uint32_t fleck_tape_add(fleck_tape *tape, fleck_tape_operation operation, int buffer, uint32_t a,
                        uint32_t b, uint32_t c);
// Returns the index of the first among the rows' words.
uint32_t fleck_tape_add_rows(fleck_tape *tape, const void *words, size_t count);

// Kernels keep values in arrays of floats. There, a value that only the GPU will know is a
// signalling NaN that holds its instruction's index, so it survives any copy. Arithmetic on the
// host would make it quiet, and reading that refuses the recording.
uint32_t fleck_tape_box(const fleck_tape *tape, uint32_t instruction);
uint32_t fleck_tape_unbox(fleck_tape *tape, uint32_t word, bool literal);

// The result of an operation from FLECK_TAPE_ADD to FLECK_TAPE_SELECT, with the CPU's bits.
uint32_t fleck_evaluate(fleck_tape_operation operation, uint32_t a, uint32_t b, uint32_t c);

static inline bool operation_is_arithmetic(int operation)
{
    return operation >= FLECK_TAPE_ADD && operation <= FLECK_TAPE_SELECT;
}

static inline bool instruction_is_known(const fleck_tape_instruction *instruction)
{
    return instruction->operation <= FLECK_TAPE_UNIFORM;
}

static inline uint32_t word_of(float value)
{
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    return word;
}

static inline float float_of(uint32_t word)
{
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

#endif
