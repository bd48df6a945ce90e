// Runs a program for one value: of an instance, or of an emitter's rates and bursts.
#include "expression.h"

#include "core/base/support.h"

double fleck_held_result(double value)
{
    const float rounded = (float)FLECK_CLAMP(value, -FLECK_HUGE, FLECK_HUGE);
    return fabsf(rounded) < FLECK_LEAST_RESULT ? 0 : rounded;
}

static double held_quotient(double a, double b)
{
    return b == 0 ? 0 : fleck_held_result(a / b);
}

// With the sign of `a`, as in C.
static double remainder_of(double a, double b)
{
    const double size = fabs(a), modulus = fabs(b);
    const double rest = modulus == 0 ? 0 : size - modulus * floor(size / modulus);
    return FLECK_CLAMP(rest, 0, modulus) * (a < 0 ? -1 : 1);
}

static double power_of(double base, double exponent)
{
    if (base == 0)
        return exponent == 0;
    if (base < 0 && exponent != floor(exponent))
        return 0;

    const double logarithm = exponent * fleck_log(fabs(base));
    const double size = logarithm < -30 ? 0 : fleck_exp(FLECK_MIN(logarithm, 80));
    return base < 0 && exponent / 2 != floor(exponent / 2) ? -size : size;
}

static uint32_t lattice_cell(double at)
{
    return (uint32_t)(int32_t)floor(FLECK_CLAMP(at, -FLECK_MAX_LATTICE, FLECK_MAX_LATTICE));
}

// Value noise: a sample at each corner of the cell, blended by 6t⁵ − 15t⁴ + 10t³.
static double value_noise(const double at[3])
{
    static const uint32_t primes[3] = {FLECK_LATTICE_X, FLECK_LATTICE_Y, FLECK_LATTICE_Z};
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        uint32_t key = 0;
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            const double held = FLECK_CLAMP(at[axis], -FLECK_MAX_LATTICE, FLECK_MAX_LATTICE);
            const double t = held - floor(held), eased = t * t * t * (t * (t * 6 - 15) + 10);
            const uint32_t side = (uint32_t)corner >> axis & 1;
            key += (lattice_cell(held) + side) * primes[axis];
            weight *= side ? eased : 1 - eased;
        }
        sum += weight * fleck_sample(key, FLECK_RANDOM_SALT);
    }
    return FLECK_CLAMP(2 * sum - 1, -1, 1);
}

static double smooth_step(double from, double to, double at)
{
    if (from == to)
        return at >= to;
    const double ratio = (at - from) / (to - from), t = FLECK_CLAMP(ratio, 0, 1);
    return t * t * (3 - 2 * t);
}

static double operate_on_one(fleck_operation operation, double a, uint32_t key)
{
    switch (operation) {
    case FLECK_OP_NEGATE:
        return -a;
    case FLECK_OP_NOT:
        return a == 0;
    case FLECK_OP_ABS:
        return fabs(a);
    case FLECK_OP_FLOOR:
        return floor(a);
    case FLECK_OP_FRACT:
        return a - floor(a);
    case FLECK_OP_SQRT:
        return a > 0 ? sqrt(a) : 0;
    case FLECK_OP_EXP:
        return a < -30 ? 0 : fleck_exp(FLECK_MIN(a, 80));
    case FLECK_OP_SIN:
        return fleck_sine(a / FLECK_TAU);
    case FLECK_OP_COS:
        return fleck_cosine(a / FLECK_TAU);
    default:
        FLECK_ASSERT(operation == FLECK_OP_RANDOM);
        return fleck_sample(key ^ fleck_mix(lattice_cell(a) + 1), FLECK_RANDOM_SALT);
    }
}

static double operate_on_two(fleck_operation operation, double a, double b)
{
    switch (operation) {
    case FLECK_OP_ADD:
        return a + b;
    case FLECK_OP_SUBTRACT:
        return a - b;
    case FLECK_OP_MULTIPLY:
        return a * b;
    case FLECK_OP_DIVIDE:
        return held_quotient(a, b);
    case FLECK_OP_REMAINDER:
        return remainder_of(a, b);
    case FLECK_OP_MIN:
        return FLECK_MIN(a, b);
    case FLECK_OP_MAX:
        return FLECK_MAX(a, b);
    case FLECK_OP_POW:
        return power_of(a, b);
    case FLECK_OP_LESS:
        return a < b;
    case FLECK_OP_AT_MOST:
        return a <= b;
    case FLECK_OP_GREATER:
        return a > b;
    case FLECK_OP_AT_LEAST:
        return a >= b;
    case FLECK_OP_EQUAL:
        return a == b;
    case FLECK_OP_UNEQUAL:
        return a != b;
    case FLECK_OP_AND:
        return a != 0 && b != 0;
    default:
        FLECK_ASSERT(operation == FLECK_OP_OR);
        return a != 0 || b != 0;
    }
}

static double operate_on_three(fleck_operation operation, const double operands[3])
{
    const double a = operands[0], b = operands[1], c = operands[2];
    switch (operation) {
    case FLECK_OP_SELECT:
        return a != 0 ? b : c;
    case FLECK_OP_CLAMP:
        return FLECK_MIN(FLECK_MAX(a, b), c);
    case FLECK_OP_MIX:
        return a + (b - a) * c;
    case FLECK_OP_SMOOTHSTEP:
        return smooth_step(a, b, c);
    default:
        FLECK_ASSERT(operation == FLECK_OP_NOISE);
        return value_noise(operands);
    }
}

static double load_at(const fleck_instruction *instruction, const fleck_moment *moment)
{
    if (instruction->operation == FLECK_OP_PARAMETER)
        return moment->parameters[instruction->index];
    if (instruction->operation == FLECK_OP_TIME)
        return moment->time;
    return instruction->operation == FLECK_OP_LIFE ? moment->x : instruction->value;
}

double fleck_program_at(const fleck_program *program, const fleck_moment *moment)
{
    double stack[FLECK_EXPRESSION_STACK] = {0};
    int height = 0;
    for (const fleck_instruction *at = program->code; at < program->code + program->length; at++) {
        const fleck_operation operation = (fleck_operation)at->operation;
        const int count = operand_count(operation);
        FLECK_ASSERT(height >= count && height - count < FLECK_EXPRESSION_STACK);
        double *top = stack + height - count;
        height += 1 - count;

        if (count == 0)
            *top = load_at(at, moment);
        else if (count == 1)
            *top = operate_on_one(operation, top[0], moment->key);
        else if (count == 2)
            *top = operate_on_two(operation, top[0], top[1]);
        else
            *top = operate_on_three(operation, top);
        *top = fleck_held_result(*top);
    }
    return stack[0];
}
