#include "arithmetic.h"

#include "file/internal.h"

#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 64 };

// A fault makes a NaN, which then runs through the rest.
typedef struct calculator {
    const char *at;
    int depth;
} calculator;

static double read_sum(calculator *reader);

static bool take(calculator *reader, const char *sign)
{
    reader->at += strspn(reader->at, " \t");
    if (strncmp(reader->at, sign, strlen(sign)) != 0)
        return false;
    reader->at += strlen(sign);
    return true;
}

static double read_operand(calculator *reader)
{
    if (take(reader, "(")) {
        const double inner = read_sum(reader);
        return take(reader, ")") ? inner : NAN;
    }

    double number;
    const char *end = fleck_number_read(reader->at, true, &number);
    if (!end)
        return NAN;
    reader->at = end;
    return number;
}

static double read_power(calculator *reader)
{
    if (reader->depth == MAX_DEPTH)
        return NAN;

    reader->depth++;
    double value;
    if (take(reader, "-")) {
        value = -read_power(reader);
    } else {
        value = read_operand(reader);
        if (take(reader, "^")) {
            const double exponent = read_power(reader);
            value = isnan(value + exponent) ? NAN : pow(value, exponent);
        }
    }
    reader->depth--;
    return value;
}

static double continue_product(calculator *reader, double value)
{
    for (;;) {
        if (take(reader, "*=") || take(reader, "*"))
            value *= read_power(reader);
        else if (take(reader, "/=") || take(reader, "/"))
            value /= read_power(reader);
        else
            return value;
    }
}

static double continue_sum(calculator *reader, double value)
{
    for (;;) {
        if (take(reader, "+=") || take(reader, "+"))
            value += continue_product(reader, read_power(reader));
        else if (take(reader, "-=") || take(reader, "-"))
            value -= continue_product(reader, read_power(reader));
        else
            return value;
    }
}

static double read_sum(calculator *reader)
{
    return continue_sum(reader, continue_product(reader, read_power(reader)));
}

bool arithmetic_goes_on(const char *text)
{
    text += strspn(text, " \t");
    return text[0] == '*' || text[0] == '/' || (text[0] && text[1] == '=');
}

bool arithmetic_evaluate(const char *text, double current, double *result)
{
    calculator reader = {text, 0};
    const double value = arithmetic_goes_on(text)
                             ? continue_sum(&reader, continue_product(&reader, current))
                             : read_sum(&reader);
    if (!isfinite(value) || reader.at[strspn(reader.at, " \t")])
        return false;

    *result = fleck_number_round(value, 12) + 0.0;
    return true;
}
