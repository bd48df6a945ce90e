// The compiled forms of the values in an effect: curves, scalars, vectors and colours.
#ifndef FLECK_VALUE_H
#define FLECK_VALUE_H

#include "core/base/maths.h"

// Up to so many segments, a curve's terms fit in registers and are picked by a permute.
#define FLECK_SHORT_CURVE 8

// A piecewise polynomial over x from 0 to 1. Gradients have four channels.
typedef struct fleck_curve {
    int segments, channels;
    int degree;         // 1 or 3
    int stride;         // of the arrays below: a power of two, FLECK_SHORT_CURVE or more
    const float *knots; // where each segment starts; past the last, above 1
    const float *terms; // [channel][power][stride], in x less the knot
    float low, high;    // of channel 0
    bool only_fades;    // it is a gradient of one colour, and only its alpha changes
    // A curve that is not short is read by rows of four floats. Row round(x × cell_count) of
    // `cells` has three knots in a row, of which the last at or below x starts its segment, and the
    // number of the first. There are no cells if knots lie too close for that.
    int cell_count;
    const float *cells;
    const float *rows; // [segment][channel][power up to the degree], at least four to a segment
} fleck_curve;

// What a value varies with.
enum {
    FLECK_BY_KEY = 1,
    FLECK_BY_X = 2,
    FLECK_BY_SPEED = 4,
    FLECK_BY_PARAMETER = 8,
    FLECK_BY_ATTRIBUTE = 16,
    // Only expressions have these four.
    FLECK_BY_CLOCK = 32,
    FLECK_BY_AGE = 64,
    FLECK_BY_POSITION = 128,
    FLECK_BY_ID = 256,
    FLECK_BY_TIME = FLECK_BY_X | FLECK_BY_SPEED | FLECK_BY_CLOCK | FLECK_BY_AGE | FLECK_BY_POSITION,
    FLECK_BY_PARTICLE = FLECK_BY_KEY | FLECK_BY_TIME | FLECK_BY_ATTRIBUTE | FLECK_BY_ID,
};

typedef enum fleck_value_form {
    FLECK_CONSTANT,
    FLECK_PARAMETER,
    FLECK_RANGE,
    FLECK_CURVE,
    FLECK_BETWEEN, // a random value between two values
    FLECK_FROM_TO,
    FLECK_NESTED, // another value, so that both can have a `times`
    FLECK_CHANNELS,
    FLECK_PICK,
    FLECK_SAMPLE,
    FLECK_EXPRESSION,
} fleck_value_form;

// What scalars and colours have in common.
typedef struct fleck_value {
    fleck_value_form form;
    unsigned depends;
    uint32_t salt;
    int parameter; // of FLECK_PARAMETER: an index into the instance's floats
    const fleck_curve *curve;
    bool by_speed;
    float speed_start, speed_scale;
    bool given;
    bool times_color;
    int times_parameter, times_attribute; // an index plus one, or 0
} fleck_value;

typedef struct fleck_scalar {
    fleck_value is;
    double value, span;
    const struct fleck_scalar *ends; // two; one if nested
    const struct fleck_program *program;
    bool clamped;
    float low, high;
} fleck_scalar;

typedef struct fleck_vector {
    fleck_scalar part[3];
    unsigned depends;
    bool given;
    bool same; // one random sample for all axes
} fleck_vector;

typedef struct fleck_color_value {
    fleck_value is;
    float value[4];
    const fleck_scalar *channels;
    const struct fleck_color_value *choices; // also the two ends, or what is nested or sampled
    int choice_count;
} fleck_color_value;

typedef struct fleck_span {
    double low, high;
} fleck_span;

// Products of values are held to this, so that they stay finite.
#define FLECK_HUGE 1e12F

static inline bool scalar_is(const fleck_scalar *scalar, double value)
{
    return !scalar->is.depends && scalar->value == value;
}

static inline bool scalar_is_parameter(const fleck_scalar *scalar)
{
    return scalar->is.form == FLECK_PARAMETER && !scalar->is.times_parameter &&
           !scalar->is.times_attribute;
}

double fleck_curve_at(const fleck_curve *curve, int channel, double x);

// What a value can vary with where no particle is at hand.
typedef struct fleck_moment {
    double x, time;
    uint32_t key;
    const float *parameters;
} fleck_moment;

double fleck_scalar_when(const fleck_scalar *scalar, const fleck_moment *moment);
// The same at time 0.
FLECK_API double fleck_scalar_at(const fleck_scalar *scalar, double x, uint32_t key,
                                 const float *parameters);

// For a colour that depends on x and parameters alone.
void fleck_color_at(const fleck_color_value *color, double x, const float *parameters,
                    float channels[4]);

static inline float scalar_uniform(const fleck_scalar *scalar, const float *parameters)
{
    return (float)(scalar->is.depends ? fleck_scalar_at(scalar, 0, 0, parameters) : scalar->value);
}

static inline fleck_vec3 vector_uniform(const fleck_vector *vector, const float *parameters)
{
    return (fleck_vec3){scalar_uniform(&vector->part[0], parameters),
                        scalar_uniform(&vector->part[1], parameters),
                        scalar_uniform(&vector->part[2], parameters)};
}

// What the unknowns of a value may be.
typedef struct fleck_unknowns {
    const float *parameters; // NULL: anything
    const fleck_span *attributes;
    double max_life; // 0: what the emitter's `start.lifetime` can be
    // Above 0 it asks for an estimate and no bound: `time` runs up to this, and the other values
    // that have no bound are of a usual size.
    double usual_time;
} fleck_unknowns;

fleck_span fleck_span_hull(double a, double b, double c, double d);
fleck_span fleck_span_product(fleck_span a, fleck_span b);
fleck_span fleck_span_blend(fleck_span a, fleck_span b, fleck_span fraction);

// Holds every value that the scalar can take.
FLECK_API fleck_span fleck_scalar_span(const fleck_scalar *scalar, const fleck_unknowns *unknowns);
double fleck_vector_reach(const fleck_vector *vector, int axis, const fleck_unknowns *unknowns);

#endif
