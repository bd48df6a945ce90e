// Values taken one at a time. kernels/values/evaluate.inl takes them a block at a time.
#include "expression.h"

#include "core/base/support.h"

double fleck_curve_at(const fleck_curve *curve, int channel, double x)
{
    int segment = 0;
    for (int reach = curve->stride / 2; reach; reach /= 2)
        segment += curve->knots[segment + reach] <= x ? reach : 0;
    const float *terms = curve->terms + channel * 4 * curve->stride + segment;
    double sum = 0;
    for (int power = curve->degree; power >= 0; power--)
        sum = sum * (x - curve->knots[segment]) + terms[power * curve->stride];
    return sum;
}

static double form_at(const fleck_scalar *scalar, const fleck_moment *moment)
{
    const fleck_value *is = &scalar->is;
    const double x = moment->x;
    switch (is->form) {
    case FLECK_PARAMETER:
        return moment->parameters[is->parameter];
    case FLECK_RANGE:
        return scalar->value + scalar->span * fleck_sample(moment->key, is->salt);
    case FLECK_CURVE:
        return fleck_curve_at(is->curve, 0, x);
    case FLECK_EXPRESSION:
        return fleck_program_at(scalar->program, moment);
    case FLECK_NESTED:
        return fleck_scalar_when(scalar->ends, moment);
    case FLECK_BETWEEN:
    case FLECK_FROM_TO: {
        double a = fleck_scalar_when(&scalar->ends[0], moment);
        double b = fleck_scalar_when(&scalar->ends[1], moment);
        if (is->form == FLECK_BETWEEN)
            return a + (b - a) * fleck_sample(moment->key, is->salt);
        return a + (b - a) * (is->curve ? fleck_curve_at(is->curve, 0, x) : x);
    }
    default:
        return scalar->value;
    }
}

double fleck_scalar_when(const fleck_scalar *scalar, const fleck_moment *moment)
{
    double value = form_at(scalar, moment);
    if (scalar->is.times_parameter)
        value *= moment->parameters[scalar->is.times_parameter - 1];
    return scalar->clamped ? FLECK_CLAMP(value, scalar->low, scalar->high) : value;
}

double fleck_scalar_at(const fleck_scalar *scalar, double x, uint32_t key, const float *parameters)
{
    return fleck_scalar_when(scalar, &(fleck_moment){x, 0, key, parameters});
}

static void color_form_at(const fleck_color_value *color, double x, const float *parameters,
                          float channels[4])
{
    const fleck_curve *curve = color->is.curve;
    if (color->choices) {
        fleck_color_at(&color->choices[0], x, parameters, channels);
        if (color->is.form != FLECK_FROM_TO)
            return;

        float to[4];
        fleck_color_at(&color->choices[1], x, parameters, to);
        const float fraction = (float)(curve ? fleck_curve_at(curve, 0, x) : x);
        for (int i = 0; i < 4; i++)
            channels[i] += (to[i] - channels[i]) * fraction;
        return;
    }

    for (int i = 0; i < 4; i++) {
        if (color->is.form == FLECK_CURVE)
            channels[i] = (float)fleck_curve_at(curve, i, x);
        else if (color->is.form == FLECK_PARAMETER)
            channels[i] = parameters[color->is.parameter + i];
        else if (color->channels)
            channels[i] = (float)fleck_scalar_at(&color->channels[i], x, 0, parameters);
        else
            channels[i] = color->value[i];
    }
}

void fleck_color_at(const fleck_color_value *color, double x, const float *parameters,
                    float channels[4])
{
    const fleck_value *is = &color->is;
    color_form_at(color, x, parameters, channels);
    for (int i = 0; is->times_parameter && i < (is->times_color ? 4 : 3); i++)
        channels[i] *= parameters[is->times_parameter - 1 + (is->times_color ? i : 0)];
}

fleck_span fleck_span_hull(double a, double b, double c, double d)
{
    double low = FLECK_MIN(a, b), high = FLECK_MAX(a, b);
    return (fleck_span){FLECK_MIN(low, FLECK_MIN(c, d)), FLECK_MAX(high, FLECK_MAX(c, d))};
}

fleck_span fleck_span_product(fleck_span a, fleck_span b)
{
    return fleck_span_hull(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
}

static fleck_span parameter_span(int index, const fleck_unknowns *unknowns)
{
    if (!unknowns->parameters)
        return (fleck_span){-FLECK_HUGE, FLECK_HUGE};
    return (fleck_span){unknowns->parameters[index], unknowns->parameters[index]};
}

// a·(1 − t) + b·t is linear in each of the three, so its extremes are at their ends.
fleck_span fleck_span_blend(fleck_span a, fleck_span b, fleck_span fraction)
{
    const double fractions[2] = {fraction.low, fraction.high};
    fleck_span at[2];
    for (int i = 0; i < 2; i++) {
        fleck_span from = fleck_span_product(a, (fleck_span){1 - fractions[i], 1 - fractions[i]});
        fleck_span to = fleck_span_product(b, (fleck_span){fractions[i], fractions[i]});
        at[i] = (fleck_span){from.low + to.low, from.high + to.high};
    }
    return fleck_span_hull(at[0].low, at[0].high, at[1].low, at[1].high);
}

static fleck_span form_span(const fleck_scalar *scalar, const fleck_unknowns *unknowns)
{
    const fleck_curve *curve = scalar->is.curve;
    fleck_span of_curve = curve ? (fleck_span){curve->low, curve->high} : (fleck_span){0, 1};
    switch (scalar->is.form) {
    case FLECK_PARAMETER:
        return parameter_span(scalar->is.parameter, unknowns);
    case FLECK_CURVE:
        return of_curve;
    case FLECK_EXPRESSION:
        return fleck_program_span(scalar->program, unknowns);
    case FLECK_NESTED:
        return fleck_scalar_span(scalar->ends, unknowns);
    case FLECK_BETWEEN:
    case FLECK_FROM_TO:
        return fleck_span_blend(fleck_scalar_span(&scalar->ends[0], unknowns),
                                fleck_scalar_span(&scalar->ends[1], unknowns), of_curve);
    default:
        return fleck_span_hull(scalar->value, scalar->value, scalar->value,
                               scalar->value + scalar->span);
    }
}

fleck_span fleck_scalar_span(const fleck_scalar *scalar, const fleck_unknowns *unknowns)
{
    fleck_span span = form_span(scalar, unknowns);
    if (scalar->is.times_parameter)
        span = fleck_span_product(span, parameter_span(scalar->is.times_parameter - 1, unknowns));
    if (scalar->is.times_attribute)
        span = fleck_span_product(span, unknowns->attributes
                                            ? unknowns->attributes[scalar->is.times_attribute - 1]
                                            : (fleck_span){-FLECK_HUGE, FLECK_HUGE});
    if (!scalar->clamped)
        return span;
    return (fleck_span){FLECK_CLAMP(span.low, scalar->low, scalar->high),
                        FLECK_CLAMP(span.high, scalar->low, scalar->high)};
}

double fleck_vector_reach(const fleck_vector *vector, int axis, const fleck_unknowns *unknowns)
{
    fleck_span span = fleck_scalar_span(&vector->part[axis], unknowns);
    return FLECK_MAX(-span.low, span.high);
}
