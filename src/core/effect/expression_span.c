// Bounds a program by interval arithmetic. Rounding keeps order, so for exact operations it is
// enough to round the ends as a result is. The others are widened by more than their error.
#include "expression.h"

#include "core/base/support.h"

static const fleck_span ANY_SPAN = {-FLECK_HUGE, FLECK_HUGE};

// What estimates take for the values that have no bound.
#define USUAL_IDS 1000
#define USUAL_EXTENT 10

static double span_size(fleck_span span)
{
    return FLECK_MAX(-span.low, span.high);
}

static bool span_has_zero(fleck_span span)
{
    return span.low <= 0 && span.high >= 0;
}

static fleck_span span_union(fleck_span a, fleck_span b)
{
    return (fleck_span){FLECK_MIN(a.low, b.low), FLECK_MAX(a.high, b.high)};
}

static fleck_span absolute_span(fleck_span span)
{
    const double least = span_has_zero(span) ? 0 : FLECK_MIN(fabs(span.low), fabs(span.high));
    return (fleck_span){least, span_size(span)};
}

// The exponentials of a span of logarithms. Below -30 they are 0.
static fleck_span exponential_span(fleck_span span)
{
    const double low = span.low - 1e-4, high = span.high + 1e-4;
    return (fleck_span){low < -30 ? 0 : fleck_exp(FLECK_MIN(low, 80)),
                        fleck_exp(FLECK_CLAMP(high, -30, 80))};
}

static fleck_span power_span(fleck_span base, fleck_span exponent)
{
    const fleck_span size = absolute_span(base);
    const fleck_span logarithms = {fleck_log(FLECK_MAX(size.low, FLECK_LEAST_RESULT)),
                                   fleck_log(FLECK_MAX(size.high, FLECK_LEAST_RESULT))};
    fleck_span result = exponential_span(fleck_span_product(logarithms, exponent));
    if (base.low <= 0)
        result.low = 0;

    const bool may_be_odd =
        exponent.low != exponent.high || fabs(exponent.low - 2 * floor(exponent.low / 2)) == 1;
    if (base.low < 0 && may_be_odd)
        result.low = -result.high;
    return result;
}

static fleck_span quotient_span(fleck_span a, fleck_span b)
{
    if (!span_has_zero(b))
        return fleck_span_hull(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
    if (span_size(a) == 0 || span_size(b) == 0)
        return (fleck_span){0, 0};
    return (fleck_span){a.low >= 0 && b.low >= 0 ? 0 : ANY_SPAN.low, ANY_SPAN.high};
}

static fleck_span remainder_span(fleck_span a, fleck_span b)
{
    const double most = FLECK_MIN(span_size(b), span_size(a) * (1 + 1e-6));
    return (fleck_span){a.low < 0 ? -most : 0, a.high > 0 ? most : 0};
}

static fleck_span mix_span(fleck_span a, fleck_span b, fleck_span fraction)
{
    const fleck_span exact = fleck_span_blend(a, b, fraction);
    const double error = 4e-7 * (span_size(a) + span_size(b)) * (1 + span_size(fraction));
    return (fleck_span){exact.low - error, exact.high + error};
}

static fleck_span span_of_operation(fleck_operation operation, const fleck_span *operands)
{
    const int count = operand_count(operation);
    const fleck_span a = operands[0], b = operands[count > 1], c = operands[count - 1];
    switch (operation) {
    case FLECK_OP_NEGATE:
        return (fleck_span){-a.high, -a.low};
    case FLECK_OP_ABS:
        return absolute_span(a);
    case FLECK_OP_FLOOR:
        return (fleck_span){floor(a.low), floor(a.high)};
    case FLECK_OP_SQRT:
        return (fleck_span){sqrt(FLECK_MAX(a.low, 0)), sqrt(FLECK_MAX(a.high, 0))};
    case FLECK_OP_EXP:
        return exponential_span(a);
    case FLECK_OP_SIN:
    case FLECK_OP_COS:
    case FLECK_OP_NOISE:
        return (fleck_span){-1, 1};
    case FLECK_OP_ADD:
        return (fleck_span){a.low + b.low, a.high + b.high};
    case FLECK_OP_SUBTRACT:
        return (fleck_span){a.low - b.high, a.high - b.low};
    case FLECK_OP_MULTIPLY:
        return fleck_span_product(a, b);
    case FLECK_OP_DIVIDE:
        return quotient_span(a, b);
    case FLECK_OP_REMAINDER:
        return remainder_span(a, b);
    case FLECK_OP_MIN:
        return (fleck_span){FLECK_MIN(a.low, b.low), FLECK_MIN(a.high, b.high)};
    case FLECK_OP_MAX:
        return (fleck_span){FLECK_MAX(a.low, b.low), FLECK_MAX(a.high, b.high)};
    case FLECK_OP_POW:
        return power_span(a, b);
    case FLECK_OP_SELECT:
        if (!span_has_zero(a))
            return b;
        return span_size(a) == 0 ? c : span_union(b, c);
    case FLECK_OP_CLAMP:
        return (fleck_span){FLECK_MIN(FLECK_MAX(a.low, b.low), c.low),
                            FLECK_MIN(FLECK_MAX(a.high, b.high), c.high)};
    case FLECK_OP_MIX:
        return mix_span(a, b, c);
    default:
        return (fleck_span){0, 1}; // truth values, `fract`, `random` and `smoothstep`
    }
}

static double longest_life(const fleck_program *program, const fleck_unknowns *unknowns)
{
    if (unknowns->max_life > 0)
        return unknowns->max_life;
    return FLECK_MAX(fleck_scalar_span(program->lifetime, unknowns).high, 0);
}

static fleck_span span_of_load(const fleck_program *program, const fleck_instruction *instruction,
                               const fleck_unknowns *unknowns)
{
    const bool usual = unknowns->usual_time > 0;
    const double extent = usual ? USUAL_EXTENT : FLECK_HUGE;
    const int index = instruction->index;
    switch (instruction->operation) {
    case FLECK_OP_CONSTANT:
        return (fleck_span){instruction->value, instruction->value};
    case FLECK_OP_PARAMETER:
        if (!unknowns->parameters)
            return ANY_SPAN;
        return (fleck_span){unknowns->parameters[index], unknowns->parameters[index]};
    case FLECK_OP_ATTRIBUTE:
        return unknowns->attributes ? unknowns->attributes[index] : ANY_SPAN;
    case FLECK_OP_TIME:
        return usual ? (fleck_span){0, unknowns->usual_time} : ANY_SPAN;
    case FLECK_OP_ID:
        return (fleck_span){0, usual ? USUAL_IDS : FLECK_EXPRESSION_IDS};
    case FLECK_OP_AGE:
    case FLECK_OP_LIFETIME:
        return (fleck_span){0, longest_life(program, unknowns) * (1 + 1e-6)};
    case FLECK_OP_LIFE:
        return (fleck_span){0, 1};
    case FLECK_OP_SPEED:
        return (fleck_span){0, extent};
    default:
        return (fleck_span){-extent, extent};
    }
}

fleck_span fleck_program_span(const fleck_program *program, const fleck_unknowns *unknowns)
{
    fleck_span stack[FLECK_EXPRESSION_STACK] = {{0, 0}};
    int height = 0;
    for (const fleck_instruction *at = program->code; at < program->code + program->length; at++) {
        const fleck_operation operation = (fleck_operation)at->operation;
        const int count = operand_count(operation);
        FLECK_ASSERT(height >= count && height - count < FLECK_EXPRESSION_STACK);
        fleck_span *top = stack + height - count;
        height += 1 - count;

        const fleck_span span =
            count ? span_of_operation(operation, top) : span_of_load(program, at, unknowns);
        *top = (fleck_span){fleck_held_result(span.low), fleck_held_result(span.high)};
    }
    return stack[0];
}
