// The forms in which the editor shows a value, and conversions between them. Most stand for one
// fleck_syntax; two curves and separate axes are common nestings of those.
#ifndef EDITOR_VALUES_H
#define EDITOR_VALUES_H

#include "fleck/effect.h"

typedef enum value_kind { VALUE_SCALAR, VALUE_VECTOR, VALUE_COLOR } value_kind;

typedef enum value_form {
    FORM_CONSTANT,
    FORM_RANGE,
    FORM_CURVE, // of a colour: a gradient
    FORM_TWO_CURVES,
    FORM_PARTS, // a list whose axes or channels have forms of their own
    FORM_FROM_TO,
    FORM_PICK,
    FORM_SAMPLE,
    FORM_EXPRESSION,
    FORM_PARAMETER,
} value_form;

// What a value is, and what stands for it while it is left out.
typedef struct value_type {
    value_kind kind;
    double initial[4];
    fleck_color_space space;
} value_type;

// These look through {"value": …}, which only carries a `times`.
value_form value_form_of(const fleck_node *value);
bool value_is_vector(const fleck_node *value, const fleck_node *parameters);

// Keeps as much as the new form can hold, and `times`, `seed` and `comment`. A value that becomes
// FORM_PARAMETER takes the name `parameter`. FORM_PARTS makes three equal axes of a scalar.
void value_convert(fleck_node *value, const value_type *type, value_form form,
                   const char *parameter);

// A factor is a parameter or an attribute that multiplies a value. Each has a layer of its own:
// {"value": {"value": 2, "times": "heat"}, "times": "mass"}.
bool value_has_factor(const fleck_node *value, const char *name);
void value_add_factor(fleck_node *value, const value_type *type, const char *name);
void value_remove_factor(fleck_node *value, const char *name);
// Takes away a layer that carries nothing.
void value_unwrap(fleck_node *value);

// Multiplies each axis or channel, in any form. A number is multiplied by the first.
void value_scale(fleck_node *value, const double factors[4], const fleck_node *parameters,
                 fleck_color_space space);
// The one number that stands best for a scalar.
double value_typical(const fleck_node *value, const fleck_node *parameters);

// A parameter's value, within the object that may hold its limits.
fleck_node *parameter_value(const fleck_node *parameter);
// Sets "min", "max" or "help", whose node is returned; the parameter becomes an object for it.
fleck_node *parameter_describe(fleck_node *parameter, const char *key);
value_kind parameter_kind(const fleck_node *parameter);

#endif
