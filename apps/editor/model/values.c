#include "values.h"

#include "arithmetic.h"
#include "core/base/support.h"
#include "curve.h"
#include "expressions.h"
#include "file/internal.h"
#include "tree.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const fleck_node *unwrapped(const fleck_node *value)
{
    const fleck_node *inner = fleck_node_find(value, "value");
    return inner ? unwrapped(inner) : value;
}

static const fleck_syntax *syntax_of(const fleck_node *value)
{
    return fleck_syntax_of(value, FLECK_VALUE_SCALAR | FLECK_VALUE_VECTOR | FLECK_VALUE_COLOR);
}

// The first or the second of the values that a form is made of; NULL if it is made of none.
static const fleck_node *inner_value(const fleck_node *value, bool second)
{
    const fleck_syntax *syntax = syntax_of(value);
    if (!syntax || curve_has_multiplier(value))
        return NULL;

    const fleck_syntax_key *key = &syntax->keys[second && syntax->keys[1].name ? 1 : 0];
    const fleck_node *inner = fleck_node_find(value, key->name);
    if (key->kind == FLECK_KEY_VALUES)
        return fleck_node_child(inner, 0);
    return key->kind == FLECK_KEY_VALUE ? inner : NULL;
}

value_form value_form_of(const fleck_node *value)
{
    value = unwrapped(value);
    if (fleck_node_kind_of(value) == FLECK_NODE_LIST) {
        for (int i = 0; i < fleck_node_count(value); i++)
            if (fleck_node_kind_of(fleck_node_child(value, i)) == FLECK_NODE_OBJECT)
                return FORM_PARTS;
    }
    const fleck_syntax *syntax = syntax_of(value);
    if (!syntax)
        return FORM_CONSTANT;

    switch (syntax->id) {
    case FLECK_SYNTAX_RANGE:
        if (value_form_of(inner_value(value, false)) == FORM_CURVE &&
            value_form_of(inner_value(value, true)) == FORM_CURVE)
            return FORM_TWO_CURVES;
        return FORM_RANGE;
    case FLECK_SYNTAX_FROM_TO:
        return curve_has_multiplier(value) ? FORM_CURVE : FORM_FROM_TO;
    case FLECK_SYNTAX_CURVE:
    case FLECK_SYNTAX_GRADIENT:
        return FORM_CURVE;
    case FLECK_SYNTAX_PICK:
        return FORM_PICK;
    case FLECK_SYNTAX_SAMPLE:
        return FORM_SAMPLE;
    case FLECK_SYNTAX_PARAMETER:
        return FORM_PARAMETER;
    case FLECK_SYNTAX_EXPRESSION:
        return FORM_EXPRESSION;
    default:
        return FORM_CONSTANT;
    }
}

value_kind parameter_kind(const fleck_node *parameter)
{
    parameter = unwrapped(parameter);
    if (fleck_node_text(parameter, NULL) || fleck_node_count(parameter) == 4)
        return VALUE_COLOR;
    return fleck_node_count(parameter) ? VALUE_VECTOR : VALUE_SCALAR;
}

bool value_is_vector(const fleck_node *value, const fleck_node *parameters)
{
    value = unwrapped(value);
    const char *name = node_text_at(value, "parameter", NULL);
    const fleck_node *end = inner_value(value, false);
    if (name)
        return parameter_kind(node_member(parameters, name)) != VALUE_SCALAR;
    return end ? value_is_vector(end, parameters) : fleck_node_kind_of(value) == FLECK_NODE_LIST;
}

// One of the two values that a form lies between, or else the value itself.
static const fleck_node *end_of(const fleck_node *value, bool high)
{
    const fleck_node *inner = inner_value(value, high);
    return inner ? end_of(inner, high) : value;
}

// The number that stands for a scalar: of a curve, the key that is farthest from zero.
static double level_of(const fleck_node *value, double otherwise)
{
    if (fleck_node_kind_of(value) == FLECK_NODE_LIST)
        return level_of(end_of(fleck_node_child(value, 0), true), otherwise);
    if (arithmetic_evaluate(node_text_at(value, "expr", ""), 0, &otherwise))
        return otherwise;

    const fleck_node *keys = fleck_node_find(value, "curve");
    double level = keys ? 0 : fleck_node_number(value, otherwise);
    for (int i = 0; i < fleck_node_count(keys); i++) {
        double y = node_number_at(fleck_node_child(keys, i), "[1]", 0);
        level = fabs(y) > fabs(level) ? y : level;
    }
    return level * curve_multiplier(value);
}

double value_typical(const fleck_node *value, const fleck_node *parameters)
{
    value = unwrapped(value);
    const char *name = node_text_at(value, "parameter", NULL);
    if (name)
        return level_of(unwrapped(node_member(parameters, name)), 1);
    if (!inner_value(value, false))
        return level_of(value, 1);
    return (value_typical(inner_value(value, false), parameters) +
            value_typical(inner_value(value, true), parameters)) /
           2;
}

static void write_constant(fleck_node *node, const char *path, const fleck_node *source,
                           const value_type *type)
{
    const double *initial = type->initial;
    if (type->kind == VALUE_SCALAR) {
        fleck_node_set_number(node, path, level_of(source, initial[0]));
    } else if (type->kind == VALUE_VECTOR) {
        double parts[3];
        for (int i = 0; i < 3; i++)
            parts[i] = level_of(fleck_node_kind_of(source) == FLECK_NODE_LIST
                                    ? end_of(fleck_node_child(source, i), true)
                                    : source,
                                initial[i]);
        fleck_node_set_numbers(node, path, parts, 3);
    } else {
        const fleck_node *marker = fleck_node_find(source, "colors[0][1]");
        color_write(node, path, type->space,
                    color_read(marker ? marker : source, type->space,
                               (fleck_color){(float)initial[0], (float)initial[1],
                                             (float)initial[2], (float)initial[3]}));
    }
}

static void write_curve(fleck_node *node, const char *path, const fleck_node *source,
                        const value_type *type)
{
    if (value_form_of(source) == FORM_CURVE) {
        fleck_node *copy = fleck_node_set_copy(node, path, source);
        fleck_node_remove(fleck_node_find(copy, "times"));
        return;
    }
    node = fleck_node_set_empty(node, path, FLECK_NODE_OBJECT);
    for (int x = 0; x <= 1; x++) {
        fleck_node *key = fleck_node_at(node, type->kind == VALUE_COLOR ? "colors[+]" : "curve[+]");
        fleck_node_set_number(key, "[+]", x);
        write_constant(key, "[+]", source, type);
    }
}

static void write_form(fleck_node *value, const fleck_node *old, const value_type *type,
                       value_form form, const char *parameter)
{
    const fleck_node *low = end_of(old, false), *high = end_of(old, true);
    const bool range = form == FORM_RANGE;
    value_type axes = *type;
    char number[32];
    switch (form) {
    case FORM_CONSTANT:
        write_constant(value, "", high, type);
        break;
    case FORM_RANGE:
    case FORM_FROM_TO:
        write_constant(value, range ? "min" : "from", low, type);
        write_constant(value, range ? "max" : "to", high, type);
        break;
    case FORM_CURVE:
    case FORM_SAMPLE:
        write_curve(value, form == FORM_SAMPLE ? "sample" : "", high, type);
        break;
    case FORM_TWO_CURVES:
        write_curve(value, "min", low, type);
        write_curve(value, "max", high, type);
        break;
    case FORM_PICK:
        write_constant(value, "pick[+]", low, type);
        write_constant(value, "pick[+]", high, type);
        break;
    case FORM_PARTS:
        axes.kind = VALUE_VECTOR;
        if (type->kind == VALUE_SCALAR && old)
            for (int i = 0; i < 3; i++)
                fleck_node_remove(
                    fleck_node_find(fleck_node_set_copy(value, "[+]", unwrapped(old)), "times"));
        else
            write_constant(value, "", high, &axes);
        break;
    case FORM_EXPRESSION:
        fleck_number_write(level_of(high, type->initial[0]), number);
        fleck_node_set_text(value, "expr", number);
        break;
    case FORM_PARAMETER:
        fleck_node_set_text(value, "parameter", parameter);
        break;
    }
}

static void add_layer(fleck_node *value)
{
    fleck_description *scratch = fleck_description_create("", NULL, NULL);
    if (fleck_node_set_copy(fleck_description_root(scratch), "value", value))
        fleck_node_set_copy(value, "", fleck_description_root(scratch));
    fleck_description_destroy(scratch);
}

// Gives a plain value an object around it, which can carry more.
static void wrap(fleck_node *value)
{
    if (fleck_node_kind_of(value) != FLECK_NODE_OBJECT)
        add_layer(value);
}

void value_convert(fleck_node *value, const value_type *type, value_form form,
                   const char *parameter)
{
    static const char *const carried[] = {"times", "seed", "comment"};
    while (fleck_node_kind_of(fleck_node_find(value, "value")) == FLECK_NODE_OBJECT)
        value = fleck_node_find(value, "value");

    fleck_description *scratch = fleck_description_create("", NULL, NULL);
    const fleck_node *old = fleck_node_kind_of(value) == FLECK_NODE_NULL
                                ? NULL
                                : fleck_node_set_copy(fleck_description_root(scratch), "v", value);
    write_form(fleck_node_set_empty(value, "", FLECK_NODE_NULL), old, type, form, parameter);
    for (int i = 0; i < FLECK_COUNT_OF(carried); i++) {
        if (fleck_node_find(old, carried[i])) {
            wrap(value);
            fleck_node_set_copy(value, carried[i], fleck_node_find(old, carried[i]));
        }
    }
    fleck_description_destroy(scratch);
}

bool value_has_factor(const fleck_node *value, const char *name)
{
    return value && (!strcmp(node_text_at(value, "times", ""), name) ||
                     value_has_factor(fleck_node_find(value, "value"), name));
}

void value_add_factor(fleck_node *value, const value_type *type, const char *name)
{
    if (fleck_node_kind_of(value) == FLECK_NODE_NULL)
        write_constant(value, "", NULL, type);
    if (fleck_node_find(value, "times"))
        add_layer(value);
    wrap(value);
    fleck_node_set_text(value, "times", name);
}

void value_unwrap(fleck_node *value)
{
    if (fleck_node_count(value) == 1 && fleck_node_find(value, "value"))
        fleck_node_set_copy(value, "", fleck_node_find(value, "value"));
}

void value_remove_factor(fleck_node *value, const char *name)
{
    if (!value)
        return;
    if (!strcmp(node_text_at(value, "times", ""), name))
        fleck_node_remove(fleck_node_find(value, "times"));
    else
        value_remove_factor(fleck_node_find(value, "value"), name);
    value_unwrap(value);
}

static void scale_number(fleck_node *number, double factor)
{
    fleck_node_set_number(number, "", fleck_number_round(fleck_node_number(number, 1) * factor, 9));
}

static void scale_expression(fleck_node *value, double factor)
{
    char number[32];
    fleck_path scaled;
    fleck_number_write(factor, number);
    fleck_path_format(scaled, "(%s) * %s", node_text_at(value, "expr", ""), number);
    fleck_node_set_text(value, "expr", scaled);
}

static void scale_gradient(fleck_node *value, const double factors[4], fleck_color_space space)
{
    gradient ramp;
    gradient_read(value, space, &ramp);
    for (int i = 0; i < ramp.colors.count; i++)
        for (int channel = 0; channel < 3; channel++)
            ramp.colors.keys[i].y[channel] *= factors[channel];
    for (int i = 0; i < ramp.alphas.count; i++)
        ramp.alphas.keys[i].y[0] *= factors[3];
    gradient_write(value, space, &ramp);
}

// A parameter that stays in use is multiplied by an expression, where one can name it.
static void scale_parameter(fleck_node *value, const double factors[4],
                            const fleck_node *parameters, fleck_color_space space)
{
    fleck_node *name = fleck_node_find(value, "parameter");
    const fleck_node *parameter = node_member(parameters, fleck_node_text(name, ""));
    if (!parameter)
        return;

    if (parameter_kind(parameter) == VALUE_SCALAR &&
        expression_can_name(fleck_node_text(name, ""))) {
        fleck_node_rename(name, "expr");
    } else {
        fleck_node_remove(name);
        fleck_node_set_copy(value, "value", parameter_value(parameter));
    }
    value_scale(value, factors, parameters, space);
}

static void scale_form(fleck_node *value, const fleck_syntax *syntax, const double factors[4],
                       const fleck_node *parameters, fleck_color_space space)
{
    curve line;
    switch (syntax->id) {
    case FLECK_SYNTAX_CURVE:
        curve_read(value, &line);
        curve_rescale(&line, factors[0]);
        curve_write(value, &line);
        return;
    case FLECK_SYNTAX_GRADIENT:
        scale_gradient(value, factors, space);
        return;
    case FLECK_SYNTAX_EXPRESSION:
        scale_expression(value, factors[0]);
        return;
    case FLECK_SYNTAX_PARAMETER:
        scale_parameter(value, factors, parameters, space);
        return;
    default:
        break;
    }

    for (const fleck_syntax_key *key = syntax->keys; key->name; key++) {
        fleck_node *inner = fleck_node_find(value, key->name);
        if (key->kind == FLECK_KEY_VALUE)
            value_scale(inner, factors, parameters, space);
        for (int i = 0; key->kind == FLECK_KEY_VALUES && i < fleck_node_count(inner); i++)
            value_scale(fleck_node_child(inner, i), factors, parameters, space);
    }
}

void value_scale(fleck_node *value, const double factors[4], const fleck_node *parameters,
                 fleck_color_space space)
{
    if (factors[0] == 1 && factors[1] == 1 && factors[2] == 1 && factors[3] == 1)
        return;

    if (fleck_node_kind_of(value) == FLECK_NODE_TEXT) {
        const fleck_color color = color_read(value, space, (fleck_color){1, 1, 1, 1});
        fleck_node_set_numbers(value, "", (double[]){color.r, color.g, color.b, color.a}, 4);
    }
    if (fleck_node_kind_of(value) == FLECK_NODE_NUMBER) {
        scale_number(value, factors[0]);
    } else if (fleck_node_kind_of(value) == FLECK_NODE_LIST) {
        if (fleck_node_count(value) == 3 && factors[3] != 1)
            fleck_node_set_number(value, "[+]", 1);
        for (int i = 0; i < FLECK_MIN(fleck_node_count(value), 4); i++)
            value_scale(fleck_node_child(value, i), (double[]){factors[i], 1, 1, 1}, parameters,
                        space);
    } else if (syntax_of(value)) {
        scale_form(value, syntax_of(value), factors, parameters, space);
    }
}

fleck_node *parameter_value(const fleck_node *parameter)
{
    return fleck_node_find(unwrapped(parameter), "");
}

fleck_node *parameter_describe(fleck_node *parameter, const char *key)
{
    wrap(parameter);
    return fleck_node_at(parameter, key);
}
