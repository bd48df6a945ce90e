// Expressions, compiled to programs for a stack. kernels/values/expression.inl runs them over
// `wide`, and expression.c runs and bounds them one value at a time.
//
// Every result is rounded to a float, held within ±FLECK_HUGE, and 0 if it is below
// FLECK_LEAST_RESULT. So none is infinite, NaN or denormal.
#ifndef FLECK_EXPRESSION_H
#define FLECK_EXPRESSION_H

#include "value.h"

#include "core/base/spelling.h"
#include "fleck/effect.h"

#define FLECK_LEAST_RESULT 1e-18F
#define FLECK_EXPRESSION_STACK 128
#define FLECK_EXPRESSION_IDS (1 << 24) // `id` wraps where floats stop counting
#define FLECK_MAX_LATTICE 4e6F         // of the arguments of `noise` and `random`

// In order of how many values they take from the stack.
typedef enum fleck_operation {
    FLECK_OP_CONSTANT,
    FLECK_OP_PARAMETER,
    FLECK_OP_ATTRIBUTE,
    FLECK_OP_TIME,
    FLECK_OP_ID,
    FLECK_OP_AGE,
    FLECK_OP_LIFETIME,
    FLECK_OP_LIFE,
    FLECK_OP_SPEED,
    FLECK_OP_POSITION,
    FLECK_OP_VELOCITY,

    FLECK_OP_NEGATE,
    FLECK_OP_NOT,
    FLECK_OP_ABS,
    FLECK_OP_FLOOR,
    FLECK_OP_FRACT,
    FLECK_OP_SQRT,
    FLECK_OP_EXP,
    FLECK_OP_SIN,
    FLECK_OP_COS,
    FLECK_OP_RANDOM,

    FLECK_OP_ADD,
    FLECK_OP_SUBTRACT,
    FLECK_OP_MULTIPLY,
    FLECK_OP_DIVIDE,
    FLECK_OP_REMAINDER,
    FLECK_OP_MIN,
    FLECK_OP_MAX,
    FLECK_OP_POW,
    FLECK_OP_LESS,
    FLECK_OP_AT_MOST, // which is `step` too
    FLECK_OP_GREATER,
    FLECK_OP_AT_LEAST,
    FLECK_OP_EQUAL,
    FLECK_OP_UNEQUAL,
    FLECK_OP_AND,
    FLECK_OP_OR,

    FLECK_OP_SELECT,
    FLECK_OP_CLAMP,
    FLECK_OP_MIX,
    FLECK_OP_SMOOTHSTEP,
    FLECK_OP_NOISE,
} fleck_operation;

static inline int operand_count(fleck_operation operation)
{
    return (operation >= FLECK_OP_NEGATE) + (operation >= FLECK_OP_ADD) +
           (operation >= FLECK_OP_SELECT);
}

typedef struct fleck_instruction {
    uint16_t operation;
    uint16_t index; // into the instance's floats or the attributes; or an axis
    float value;    // of a constant
} fleck_instruction;

// When a field is evaluated, which decides what its expression may read. Each may read all that
// those before it may, but that a birth has no `life`.
typedef enum fleck_occasion {
    FLECK_FOR_INSTANCE,
    FLECK_FOR_EMITTER,
    FLECK_ALONG_STRIP,
    FLECK_AT_BIRTH,
    FLECK_IN_LIFE,
} fleck_occasion;

typedef struct fleck_program {
    const fleck_instruction *code;
    int length;
    unsigned depends;
    fleck_occasion occasion;
    const fleck_scalar *lifetime; // the emitter's, which bounds `age`
} fleck_program;

// A parameter or an attribute.
typedef struct fleck_variable {
    const char *name;
    fleck_instruction load;
    bool is_number;
} fleck_variable;

enum { FLECK_MAX_VARIABLES = 256 + 32 };

// What an expression may name, besides what is built in.
typedef struct fleck_vocabulary {
    fleck_occasion occasion;
    int count;
    fleck_variable variables[FLECK_MAX_VARIABLES];
} fleck_vocabulary;

typedef struct fleck_parsed {
    fleck_instruction code[FLECK_MAX_EXPRESSION]; // each takes a character or more
    int length;
    unsigned depends;
    int column; // of a fault, from 1; else 0
    char cause[FLECK_CAUSE_BYTES];
} fleck_parsed;

bool fleck_parse_expression(const char *text, const fleck_vocabulary *vocabulary,
                            fleck_parsed *parsed);
// A fleck_name_function over a vocabulary: its numbers, and then what is built in.
const char *fleck_vocabulary_name(const void *vocabulary, int index);

// For a program that reads no particle.
double fleck_program_at(const fleck_program *program, const fleck_moment *moment);
// Holds whatever either way of running it can give.
fleck_span fleck_program_span(const fleck_program *program, const fleck_unknowns *unknowns);
// What a result becomes.
double fleck_held_result(double value);

// The salts of `random` and `noise`, and what a lattice point's three coordinates are hashed by.
#define FLECK_RANDOM_SALT 0x3C6EF372U
#define FLECK_LATTICE_X 0x8DA6B343U
#define FLECK_LATTICE_Y 0xD8163841U
#define FLECK_LATTICE_Z 0xCB1AB31FU

#endif
