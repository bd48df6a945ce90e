// The arithmetic of a PixiJS path: numbers, x, + - * /, brackets, and JavaScript's Math.
#include "import/pixi/pixi.h"

#include <math.h>
#include <string.h>

typedef struct calculator {
    const char *at;
    double x;
    int depth;
} calculator;

static bool take(calculator *sum, const char *word)
{
    sum->at += strspn(sum->at, " \t");
    bool found = fleck_starts_with(sum->at, word);
    sum->at += found ? strlen(word) : 0;
    return found;
}

static double read_sum(calculator *sum);

static double read_closed(calculator *sum)
{
    double value = read_sum(sum);
    return take(sum, ")") ? value : NAN;
}

static double read_factor(calculator *sum)
{
    static const struct {
        const char *name;
        double (*function)(double);
    } functions[] = {{"sin(", sin},    {"cos(", cos},   {"tan(", tan},     {"asin(", asin},
                     {"acos(", acos},  {"atan(", atan}, {"sqrt(", sqrt},   {"abs(", fabs},
                     {"exp(", exp},    {"log(", log},   {"floor(", floor}, {"ceil(", ceil},
                     {"round(", round}};
    if (++sum->depth > 256) // also bounds the work of a long expression
        return NAN;
    if (take(sum, "-"))
        return -read_factor(sum);
    if (take(sum, "("))
        return read_closed(sum);
    take(sum, "Math.");
    for (int i = 0; i < FLECK_COUNT_OF(functions); i++)
        if (take(sum, functions[i].name))
            return functions[i].function(read_closed(sum));
    if (take(sum, "pow(")) {
        double base = read_sum(sum);
        return take(sum, ",") ? pow(base, read_closed(sum)) : NAN;
    }
    if (take(sum, "x"))
        return sum->x;
    if (take(sum, "PI"))
        return FLECK_PI;
    double value = NAN;
    const char *end = fleck_number_read(sum->at, false, &value);
    sum->at = end ? end : sum->at;
    return value;
}

static double read_product(calculator *sum)
{
    double value = read_factor(sum);
    while (!isnan(value)) {
        if (take(sum, "*"))
            value *= read_factor(sum);
        else if (take(sum, "/"))
            value /= read_factor(sum);
        else
            break;
    }
    return value;
}

static double read_sum(calculator *sum)
{
    double value = read_product(sum);
    while (!isnan(value)) {
        if (take(sum, "+"))
            value += read_product(sum);
        else if (take(sum, "-"))
            value -= read_product(sum);
        else
            break;
    }
    return value;
}

double fleck_pixi_path_at(const char *expression, double x)
{
    calculator sum = {expression, x, 0};
    double value = read_sum(&sum);
    return take(&sum, "") && !*sum.at && fabs(value) < 1e9 ? value : NAN;
}
